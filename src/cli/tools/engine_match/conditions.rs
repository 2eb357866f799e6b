//! How games between engines begin and end, and how many are played at once.

use std::path::PathBuf;

use anyhow::Result;

use super::adjudication::AdjudicationArgs;
use crate::arena::{Book, Entrant, Match, Openings, Order, Schedule};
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
    /// The order in which the openings are played
    #[arg(long, value_name = "ORDER", value_parser = ["random", "sequential"])]
    #[arg(default_value = "random", requires = "openings")]
    opening_order: String,
    /// Begin with this opening of that order, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "openings")]
    #[arg(value_parser = count_up_to::<usize>(u32::MAX.into()))]
    opening_start: usize,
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
                let order = Order {
                    is_sequential: self.opening_order == "sequential",
                    skipped: self.opening_start - 1,
                };
                let book = Book {
                    path,
                    dialect: self.dialect.dialect(),
                    plies: self.opening_plies,
                    order,
                };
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
            event: Match::USUAL_EVENT.to_owned(),
            sprt: None,
            is_open_ended: false,
            boards: self.concurrency.unwrap_or((parallel::core_count() / cores_a_game).max(1)),
        })
    }
}
