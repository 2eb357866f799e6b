//! How games between engines begin and end, and how many are played at once.

use std::path::PathBuf;

use anyhow::Result;

use super::adjudication::AdjudicationArgs;
use crate::arena::{Book, Entrant, Match, Openings, Schedule};
use crate::cli::tools::inputs::DialectArgs;
use crate::cli::tools::values::count_up_to;
use crate::cli::warn;
use crate::support::parallel;

#[derive(clap::Args)]
pub struct ConditionArgs {
    /// Start positions, as EPD or FEN lines, or games in a .pgn file [default: random, even ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Use only this much of each game in the openings [default: 24]
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    #[command(flatten)]
    dialect: DialectArgs,
    /// Generate the openings from Chess960 starts
    #[arg(long, conflicts_with = "openings")]
    chess960: bool,
    /// Games at once [default: one for each core, or for two cores if an engine ponders]
    #[arg(long, value_name = "N", value_parser = count_up_to::<usize>(1024))]
    concurrency: Option<usize>,
    #[command(flatten)]
    adjudication: AdjudicationArgs,
    /// Seed for every random choice, such as the openings and their order
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl ConditionArgs {
    /// A match that plays the whole schedule.
    pub fn series(&self, entrants: Vec<Entrant>, schedule: Schedule) -> Result<Match> {
        let adjudication = self.adjudication.adjudication()?;
        let openings = match &self.openings {
            Some(path) => {
                let book =
                    Book { path, dialect: self.dialect.dialect(), plies: self.opening_plies };
                book.read(self.seed, warn)?
            }
            None => Openings::generated(self.chess960, self.seed),
        };
        let cores_a_game = 1 + usize::from(entrants.iter().any(|entrant| entrant.ponders));
        Ok(Match {
            schedule,
            entrants,
            openings,
            adjudication,
            sprt: None,
            is_open_ended: false,
            boards: self.concurrency.unwrap_or((parallel::core_count() / cores_a_game).max(1)),
        })
    }
}
