//! `spielmann match`, and the arguments that `spielmann tune` shares with it.

mod adjudication;
mod conditions;
mod engines;

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;

pub use self::conditions::ConditionArgs;
pub use self::engines::EngineArgs;
use super::Status;
use super::console::{self, Bar, print};
use super::values::{count_up_to, number_in};
use crate::arena::{EloModel, Match, Schedule, Scoreboard, Sprt};
use crate::cli::warn;
use crate::support::interrupt;
use crate::support::progress::Progress;

const DEFAULT_GAMES: u64 = 100;
pub const MOST_GAMES: u64 = 10_000_000;

/// Play UCI engines against each other, and measure the differences
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
        spielmann match spielmann /usr/games/toga2 --games 100 --clock 8+0.08 --pgn games.pgn\n  \
        spielmann match --engine cmd=./new name=New --engine cmd=./old name=Old tc=16+0.16\n  \
        spielmann match spielmann stockfish toga2 --games 20 --pgn games.pgn --resume")]
pub struct Args {
    #[command(flatten)]
    engines: EngineArgs,
    /// Games for each pairing, rounded up to whole pairs [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = count_up_to::<u64>(MOST_GAMES))]
    games: Option<u64>,
    /// The first engine plays each of the others [default: all play all]
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    conditions: ConditionArgs,
    /// Stop once a sequential test has chosen between two Elo differences, such as 0,15
    #[arg(long, value_name = "ELO0,ELO1", value_parser = bounds, allow_hyphen_values = true)]
    sprt: Option<(f64, f64)>,
    /// The scale of the test's bounds; fastchess and OpenBench default to normalized
    #[arg(long, value_name = "MODEL", value_parser = model(), default_value = "logistic", requires = "sprt")]
    sprt_model: EloModel,
    /// How often the test may pass although the lower bound is true
    #[arg(long, value_name = "RATE", value_parser = number_in(1e-6, 0.49), requires = "sprt")]
    #[arg(default_value_t = Sprt::USUAL_ERROR_RATE)]
    sprt_alpha: f64,
    /// How often it may fail although the upper bound is true
    #[arg(long, value_name = "RATE", value_parser = number_in(1e-6, 0.49), requires = "sprt")]
    #[arg(default_value_t = Sprt::USUAL_ERROR_RATE)]
    sprt_beta: f64,
    /// The games' Event tag
    #[arg(long, value_name = "NAME", default_value = Match::USUAL_EVENT)]
    event: String,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Go on with the match in the --pgn file, whose settings must be the same
    #[arg(long, requires = "pgn")]
    resume: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let series = self.series()?;
        let games = 2 * series.schedule.pair_count();
        let mut tournament = series.start(&interrupt::watch())?;
        match &self.pgn {
            Some(path) if self.resume => tournament.resume_from(path, warn)?,
            Some(path) => tournament.save_to(path, warn)?,
            None => {}
        }

        let (bar, pairs_before) = (Bar::new(), tournament.scoreboard().pair_count());
        bar.begin("starting", games - 2 * pairs_before);
        let show = |scoreboard: &Scoreboard| {
            bar.advance(2 * (scoreboard.pair_count() - pairs_before));
            bar.set_label(&scoreboard.headline());
            if !scoreboard.is_head_to_head() {
                bar.set_heading(|| scoreboard.results.ratings(&[]).standings_table());
            }
        };
        let ending = tournament.play(show, |warning| bar.suspend(|| warn(warning)));
        drop(bar);

        let scoreboard = tournament.scoreboard();
        print(if self.json { console::json(&scoreboard.json()) } else { scoreboard.to_string() })?;
        ending?;
        Ok(Status::Done)
    }

    fn series(&self) -> Result<Match> {
        let entrants = self.engines.entrants().map_err(bad_usage)?;
        if entrants.len() < 2 {
            let cause = "a match needs two engines or more, as paths or with --engine";
            return Err(bad_usage(cause.to_owned()));
        }
        if self.sprt.is_some() && entrants.len() > 2 {
            return Err(bad_usage("--sprt compares two engines, and no more".to_owned()));
        }
        let default_games = if self.sprt.is_some() { MOST_GAMES } else { DEFAULT_GAMES };
        let schedule = if self.gauntlet { Schedule::gauntlet } else { Schedule::round_robin };
        let schedule = schedule(entrants.len(), self.games.unwrap_or(default_games).div_ceil(2));
        Ok(Match {
            sprt: self.sprt.map(|(elo0, elo1)| Sprt {
                elo0,
                elo1,
                model: self.sprt_model,
                error_rates: [self.sprt_alpha, self.sprt_beta],
            }),
            event: self.event.clone(),
            is_open_ended: self.sprt.is_some() && self.games.is_none(),
            ..self.conditions.series(entrants, schedule)?
        })
    }
}

/// An error with the exit code of clap's own.
pub fn bad_usage(cause: String) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, cause + "\n").into()
}

fn bounds(text: &str) -> Result<(f64, f64), String> {
    let (elo0, elo1) = text.split_once(',').ok_or("expected two numbers, as in 0,15")?;
    let (elo0, elo1) = (number_in(-1000.0, 1000.0)(elo0)?, number_in(-1000.0, 1000.0)(elo1)?);
    if elo0 < elo1 {
        Ok((elo0, elo1))
    } else {
        Err("the first number must be the smaller".to_owned())
    }
}

fn model() -> impl TypedValueParser<Value = EloModel> {
    let names =
        [PossibleValue::new("logistic"), PossibleValue::new("normalized").alias("normalised")];
    PossibleValuesParser::new(names)
        .map(|name| if name == "logistic" { EloModel::Logistic } else { EloModel::Normalized })
}

/// A whole number in a `KEY=VALUE` word.
fn whole_number(key: &str, value: &str, least: u64, most: u64) -> Result<u64, String> {
    let number = value.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("{key} takes a whole number from {least} to {most}"))
}
