//! How well each player did, over one game or many.

use std::fmt;

use serde::Serialize;

use super::Review;
use super::chances::{self, Mark};
use super::examiner::Judgement;
use super::reviewer::is_wanted;
use crate::chess::Color;
use crate::support::text::printable;

#[derive(Clone, Debug, Default)]
pub struct Totals {
    moves: u32,
    accuracy: f64,
    centipawns_lost: f64,
    /// Inaccuracies, mistakes and blunders.
    errors: [u32; 3],
}

/// A player's line in a summary.
#[derive(Serialize)]
pub struct Figures {
    name: String,
    moves: u32,
    accuracy: f64,
    average_loss: f64,
    inaccuracies: u32,
    mistakes: u32,
    blunders: u32,
}

impl Totals {
    fn add(&mut self, judgement: &Judgement) {
        let [best, played] =
            [&judgement.best, &judgement.played].map(|it| chances::capped_centipawns(it.score));
        self.moves += 1;
        self.accuracy += chances::accuracy(judgement.loss());
        self.centipawns_lost += f64::from((best - played).max(0));
        for (count, mark) in self.errors.iter_mut().zip(Mark::ERRORS) {
            *count += u32::from(judgement.mark == Some(mark));
        }
    }

    fn figures(&self, name: &str) -> Figures {
        let mean = |sum: f64| (10.0 * sum / f64::from(self.moves.max(1))).round() / 10.0;
        let [inaccuracies, mistakes, blunders] = self.errors;
        let (accuracy, average_loss) = (mean(self.accuracy), mean(self.centipawns_lost));
        Figures {
            name: name.to_owned(),
            moves: self.moves,
            accuracy,
            average_loss,
            inaccuracies,
            mistakes,
            blunders,
        }
    }
}

impl Review {
    pub(super) fn figures(&self, color: Color) -> Figures {
        let mut totals = Totals::default();
        self.by_player()
            .filter(|(_, it)| it.position.side_to_move() == color)
            .for_each(|(_, it)| totals.add(it));
        totals.figures(self.game.players()[color.index()])
    }

    /// A heading, and a line for each error of this player or of both.
    pub fn errors(&self, player: Option<&str>) -> Option<String> {
        let names = self.game.players();
        let [white, black] = names.map(printable);
        let mut text = format!("Game {}: {white} - {black}, {}", self.number, self.game.result());
        for (_, it) in
            self.by_player().filter(|(name, it)| it.is_error() && is_wanted(name, player))
        {
            let indent = "";
            text +=
                &format!("\n  {:<13} {}", it.position.san_line(&it.played.line[..1]), it.note()?);
            if it.reason.as_ref().is_some_and(|reason| reason.rests_on_refutation()) {
                text +=
                    &format!("\n{indent:16}Because of: {}", it.position.san_line(&it.played.line));
            }
            text += &format!("\n{indent:16}Better: {}", it.position.san_line(&it.best.line));
        }
        names.iter().any(|name| is_wanted(name, player)).then_some(text)
    }
}

/// The players in the order in which they first appear.
#[derive(Default)]
pub struct Summary(Vec<(String, Totals)>);

impl Summary {
    pub fn add(&mut self, review: &Review, player: Option<&str>) {
        for (name, judgement) in review.by_player().filter(|(name, _)| is_wanted(name, player)) {
            // Two players without names of their own are still two players.
            let [white, black] = review.game.players();
            let name = match judgement.position.side_to_move() {
                color if name == "?" => color.to_string(),
                color if white == black => format!("{name} ({color})"),
                _ => name.to_owned(),
            };
            let place =
                self.0.iter().rposition(|(known, _)| *known == name).unwrap_or(self.0.len());
            if place == self.0.len() {
                self.0.push((name, Totals::default()));
            }
            self.0[place].1.add(judgement);
        }
    }

    pub fn figures(&self) -> Vec<Figures> {
        self.0.iter().map(|(name, totals)| totals.figures(name)).collect()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<22} Moves  Accuracy  Avg loss  Inaccuracies  Mistakes  Blunders", "Player")?;
        for it in self.figures() {
            write!(f, "\n{:<22} {:>5}", printable(&it.name), it.moves)?;
            write!(f, " {:>8.1}% {:>9.0}", it.accuracy, it.average_loss)?;
            write!(f, " {:>13} {:>9} {:>9}", it.inaccuracies, it.mistakes, it.blunders)?;
        }
        Ok(())
    }
}
