//! The standings and the crosstable, as text.

use std::fmt;

use comfy_table::{CellAlignment, Table, presets};

use super::fit::MOST_WITH_MARGINS;
use super::{Ratings, Standing};

/// A wider crosstable could not be read.
const MOST_IN_CROSSTABLE: usize = 24;

impl Ratings<'_> {
    pub fn standings_table(&self) -> String {
        let has_groups = self.group_count() > 1;
        let heading = ["", "Name", "Elo", "+/-", "Games", "Wins", "Draws", "Losses", "Score"];
        let heading = heading.into_iter().chain(has_groups.then_some("Group"));
        let whole =
            |elo: Option<f64>| elo.map_or("-".to_owned(), |it| (it.round() as i64).to_string());
        let row = |standing: &Standing| {
            let Standing { games, wins, draws, losses, group, .. } = *standing;
            let mut cells = vec![whole(standing.elo), whole(standing.elo_margin)];
            cells.extend([games, wins, draws, losses].map(|count| count.to_string()));
            cells.push(format!("{:.1}%", 100.0 * standing.score));
            cells.extend(group.filter(|_| has_groups).map(|group| group.to_string()));
            cells
        };
        self.table(heading.map(str::to_owned), row)
    }

    /// Each row's points and games against each column.
    fn crosstable(&self) -> String {
        let ranks = (1..=self.standings.len()).map(|rank| rank.to_string());
        let cell =
            |own: &Standing, other: &Standing| match self.results.between(own.player, other.player)
            {
                Some([losses, draws, wins]) => {
                    format!("{}/{}", wins as f64 + draws as f64 / 2.0, losses + draws + wins)
                }
                None => "-".to_owned(),
            };
        let row = |own: &Standing| self.standings.iter().map(|other| cell(own, other)).collect();
        self.table([String::new(), "Points against".to_owned()].into_iter().chain(ranks), row)
    }

    /// A row for each player: its rank, its name, and then `cells`.
    fn table(
        &self,
        heading: impl Iterator<Item = String>,
        cells: impl Fn(&Standing) -> Vec<String>,
    ) -> String {
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(heading.collect::<Vec<_>>());
        for (standing, rank) in self.standings.iter().zip(1_usize..) {
            table
                .add_row([vec![rank.to_string(), standing.name.clone()], cells(standing)].concat());
        }
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            column.set_cell_alignment(if index == 1 {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
        }
        table.trim_fmt()
    }
}

impl fmt::Display for Ratings<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.standings.len() <= MOST_IN_CROSSTABLE {
            writeln!(f, "{}\n", self.crosstable())?;
        }
        let origin = match self.anchors[..] {
            [] => "the average",
            [anchor] => &self.results.names()[anchor.player],
            _ => "the anchors",
        };
        writeln!(f, "{}\n", self.standings_table())?;
        let games = self.results.game_count_text();
        write!(f, "{games}. Logistic Elo, with 95% error bars against {origin}.")?;
        if self.standings.iter().any(|it| it.elo.is_none()) {
            f.write_str(
                "\nNo rating fits a player whose results are one-sided, such as a perfect score.",
            )?;
        }
        if self.group_count() > 1 {
            f.write_str("\nCompare ratings only within a group: between groups, one side or neither has scored.")?;
        }
        if self.standings.iter().any(|it| it.elo.is_some() && it.elo_margin.is_none()) {
            write!(f, "\nA group of over {MOST_WITH_MARGINS} players gets no error bars.")?;
        }
        Ok(())
    }
}
