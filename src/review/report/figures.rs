//! How well some moves were played, as numbers and as a table.

use std::fmt;

use serde::Serialize;

use crate::chess::Color;
use crate::review::accuracy;
use crate::review::chances::Mark;
use crate::review::game::Review;
use crate::review::judgement::Judgement;
use crate::support::text::printable;

#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub games: u32,
    pub moves: u32,
    /// Each game's accuracy, times its moves.
    accuracy: f64,
    centipawns_lost: f64,
    /// Inaccuracies, mistakes and blunders.
    errors: [u32; 3],
}

/// A row of a summary. Without a move there is no mean.
#[derive(Serialize)]
pub struct Figures {
    name: String,
    pub games: u32,
    moves: u32,
    accuracy: Option<f64>,
    average_loss: Option<f64>,
    inaccuracies: u32,
    mistakes: u32,
    blunders: u32,
}

pub fn tenths(number: f64) -> f64 {
    (10.0 * number).round() / 10.0
}

impl Totals {
    /// Moves of one side in one game.
    pub fn add_game<'a>(&mut self, moves: impl Iterator<Item = &'a Judgement>) {
        let mut accuracies = Vec::new();
        for judgement in moves {
            let lost = judgement.best.capped_centipawns() - judgement.played.capped_centipawns();
            self.centipawns_lost += f64::from(lost.max(0));
            for (count, mark) in self.errors.iter_mut().zip(Mark::ERRORS) {
                *count += u32::from(judgement.mark == Some(mark));
            }
            accuracies.push(judgement.accuracy);
        }
        if !accuracies.is_empty() {
            self.games += 1;
            self.moves += accuracies.len() as u32;
            self.accuracy += accuracy::of_game(&accuracies) * accuracies.len() as f64;
        }
    }

    pub fn figures(&self, name: &str) -> Figures {
        let mean = |sum: f64| (self.moves > 0).then(|| tenths(sum / f64::from(self.moves)));
        let [inaccuracies, mistakes, blunders] = self.errors;
        Figures {
            name: name.to_owned(),
            games: self.games,
            moves: self.moves,
            accuracy: mean(self.accuracy),
            average_loss: mean(self.centipawns_lost),
            inaccuracies,
            mistakes,
            blunders,
        }
    }
}

impl Figures {
    /// White's and Black's.
    pub fn of_players(review: &Review) -> [Self; 2] {
        Color::ALL.map(|color| {
            let mut totals = Totals::default();
            totals.add_game(review.moves_by(color).map(|(_, it)| it));
            totals.figures(review.game.players()[color.index()])
        })
    }

    pub fn accuracy_text(&self) -> String {
        self.accuracy.map_or("-".to_owned(), |it| format!("{it:.1}%"))
    }

    fn cells(&self) -> Vec<String> {
        let loss = self.average_loss.map_or("-".to_owned(), |it| it.round().to_string());
        let means = [self.accuracy_text(), loss];
        let errors = [self.inaccuracies, self.mistakes, self.blunders].map(|it| it.to_string());
        [&[printable(&self.name), self.moves.to_string()][..], &means, &errors].concat()
    }
}

/// Cells as people read them, so that the terminal and the page agree.
#[derive(Serialize)]
pub struct Table {
    pub head: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn of_figures<'a>(
        title: &'static str,
        rows: impl IntoIterator<Item = &'a Figures>,
    ) -> Self {
        let head =
            vec![title, "Moves", "Accuracy", "Avg loss", "Inaccuracies", "Mistakes", "Blunders"];
        Self { head, rows: rows.into_iter().map(Figures::cells).collect() }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING).set_header(&self.head).add_rows(&self.rows);
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if index > 0 { 1 } else { 0 }, 0));
            if index > 0 {
                column.set_cell_alignment(comfy_table::CellAlignment::Right);
            }
        }
        f.write_str(&table.trim_fmt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_rounds_up_and_no_move_gives_a_dash() {
        let totals =
            Totals { games: 1, moves: 2, accuracy: 190.0, centipawns_lost: 13.0, errors: [0; 3] };
        assert_eq!(totals.figures("Ann").cells()[2..4], ["95.0%", "7"]);
        assert_eq!(Totals::default().figures("Bo").cells()[2..4], ["-", "-"]);
    }
}
