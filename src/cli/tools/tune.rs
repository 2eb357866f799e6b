//! `spielmann tune`

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::console::{Bar, print};
use super::engine_match::{ConditionArgs, EngineArgs, MOST_GAMES, bad_usage};
use super::values::{Overwrite, count_up_to};
use crate::arena::Schedule;
use crate::arena::tuning::{Parameters, Tuning};
use crate::cli::warn;
use crate::support::interrupt;
use crate::support::progress::Progress;

/// Find better values for a UCI engine's options, by games against itself (SPSA)
#[derive(clap::Args)]
#[command(
    mut_arg("paths", |paths| paths.help("The engine's program")),
    mut_arg("option_a", |option| option.hide(true)),
    mut_arg("option_b", |option| option.hide(true)),
    after_help = "Example:\n  \
        spielmann tune ./engine --parameters start.txt -o tuned.txt --games 20000 --nodes 5000"
)]
pub struct Args {
    /// The options to tune, in OpenBench's lines: NAME, int, START, MIN, MAX, C_END, R_END
    #[arg(long, value_name = "FILE")]
    parameters: PathBuf,
    /// The file for the same lines with the tuned values; the same command goes on with a broken run
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Games in all, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = count_up_to::<u64>(MOST_GAMES))]
    games: u64,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    conditions: ConditionArgs,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let Ok([engine]) = <[_; 1]>::try_from(self.engine.entrants().map_err(bad_usage)?) else {
            return Err(bad_usage("tune needs one engine, as a path or with --engine".to_owned()));
        };
        let output = self.overwrite.replacement(&self.output)?;
        let (parameters, pairs) = (Parameters::read(&self.parameters)?, self.games.div_ceil(2));
        let series = self.conditions.series(vec![engine; 2], Schedule::round_robin(2, pairs))?;
        let mut tuning = Tuning::start(series, parameters, &self.output, &interrupt::watch())?;
        let pairs_before = tuning.spsa().pairs_done();
        if pairs_before > 0 {
            warn(format!("going on after {} games", 2 * pairs_before));
        }

        let bar = Bar::new();
        bar.begin("games", 2 * (pairs - pairs_before));
        let ending = tuning.play(
            |spsa| {
                bar.advance(2 * (spsa.pairs_done() - pairs_before));
                bar.set_heading(|| spsa.largest_changes());
            },
            |warning| bar.suspend(|| warn(warning)),
        );
        drop(bar);

        let (parameters, left) = (tuning.spsa().parameters(), pairs - tuning.spsa().pairs_done());
        // The file is written even if standard output is closed.
        let saving = if left == 0 { tuning.finish(output) } else { Ok(()) };
        let printed = print(parameters);
        ending?;
        saving?;
        printed?;
        if left > 0 {
            warn(format!("{} games are left; the same command goes on", 2 * left));
        }
        Ok(Status::Done)
    }
}
