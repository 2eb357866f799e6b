//! `spielmann match`

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::Status;
use super::console::{Bar, print, warn_once};
use super::inputs::{DialectArgs, LimitArgs};
use super::values::{count_up_to, name_and_value, number_in};
use crate::arena::{Conditions, Match, Openings, Sprt, Standings, read_book};
use crate::cli::warn;
use crate::formats::pgn::{Dialect, GameFile};
use crate::player::{PlayerSpec, TimeControl};
use crate::support::progress::Progress;
use crate::support::{interrupt, parallel};

const DEFAULT_CLOCK: &str = "8+0.08";
const DEFAULT_GAMES: u64 = 100;
const MOST_GAMES: u64 = 10_000_000;

/// Play two UCI engines against each other, and measure the difference
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        spielmann match spielmann /usr/games/toga2 --games 100 --clock 8+0.08 --pgn games.pgn")]
pub struct Args {
    /// The engine whose results are shown
    a: PathBuf,
    /// Its opponent
    b: PathBuf,
    /// Games to play, rounded up to whole pairs [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = count_up_to::<u64>(MOST_GAMES))]
    games: Option<u64>,
    /// Time control in seconds, such as 60+0.6 or 40/10 [default: 8+0.08 if no limit is given]
    #[arg(long, value_name = "CONTROL")]
    clock: Option<TimeControl>,
    #[command(flatten)]
    limits: LimitArgs,
    /// Start positions, as EPD or FEN lines, or games in a .pgn file [default: random, even ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    #[command(flatten)]
    dialect: DialectArgs,
    /// Generate the openings from Chess960 starts
    #[arg(long, conflicts_with = "openings")]
    chess960: bool,
    /// Set a UCI option of both engines; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option: Vec<(String, String)>,
    /// Set a UCI option of engine A
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option_a: Vec<(String, String)>,
    /// Set a UCI option of engine B
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option_b: Vec<(String, String)>,
    /// Games at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = count_up_to::<usize>(1024))]
    concurrency: Option<usize>,
    /// Stop once a sequential test has chosen between two Elo differences, such as 0,15
    #[arg(long, value_name = "ELO0,ELO1", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Play every game out, whatever the scores
    #[arg(long)]
    no_adjudication: bool,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Seed for the openings and their order
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let series = self.series()?;
        self.pgn.iter().try_for_each(|path| GameFile::check(path, Dialect::default()))?;
        let (bar, mut saving) = (Bar::new(), Ok(()));
        bar.begin("starting", 2 * series.pairs);
        interrupt::watch();
        let standings = series.play(|standings, games| {
            bar.advance(2 * standings.tally.pair_count());
            bar.set_label(&self.headline(standings));
            for game in games {
                game.incident.iter().for_each(|incident| bar.suspend(|| warn(incident)));
                saving = self.pgn.iter().try_for_each(|path| GameFile::add(path, &game.record));
                if saving.is_err() {
                    return Break(());
                }
            }
            Continue(())
        })?;
        drop(bar);
        print(if self.json { self.as_json(&standings) } else { self.summary(&standings) })?;
        saving?;
        Ok(Status::Done)
    }

    fn series(&self) -> Result<Match> {
        let entrant = |program: &PathBuf, own: &[(String, String)]| PlayerSpec {
            program: Some(program.clone()),
            abort: interrupt::watch(),
            on_remark: Some(warn_once),
            options: [&self.option, own].concat(),
            ..PlayerSpec::default()
        };
        let limits = self.limits.limits();
        let default_clock = DEFAULT_CLOCK.parse().ok().filter(|_| limits.is_none());
        let mut openings = Openings::Generated { is_chess960: self.chess960 };
        if let Some(path) = &self.openings {
            let (book, doubt) = read_book(path, self.dialect.dialect(), self.seed)?;
            doubt.inspect(|doubt| warn(format!("{}: {doubt}", path.display())));
            openings = Openings::Listed(book);
        }
        let default_games = if self.sprt.is_some() { MOST_GAMES } else { DEFAULT_GAMES };
        Ok(Match {
            entrants: [entrant(&self.a, &self.option_a), entrant(&self.b, &self.option_b)],
            conditions: Conditions {
                time_control: self.clock.or(default_clock),
                limits: limits.unwrap_or_default(),
                adjudicates: !self.no_adjudication,
            },
            openings,
            pairs: self.games.unwrap_or(default_games).div_ceil(2),
            sprt: self.sprt,
            boards: self.concurrency.unwrap_or_else(parallel::core_count),
            seed: self.seed,
        })
    }

    fn headline(&self, standings: &Standings) -> String {
        let ratio = self
            .sprt
            .map(|sprt| format!(", LLR {:+.2}", sprt.log_likelihood_ratio(&standings.tally)));
        format!("{}{}", standings.tally, ratio.unwrap_or_default())
    }

    fn summary(&self, standings: &Standings) -> String {
        let Standings { names: [a, b], tally, forfeits, illegal_lines } = standings;
        let mut text = format!(
            "{a} against {b}: {}\npairs worth 0 to 2 points: {:?}\n\
             forfeits: {} and {}; illegal lines: {} and {}",
            self.headline(standings),
            tally.pairs,
            forfeits[0],
            forfeits[1],
            illegal_lines[0],
            illegal_lines[1]
        );
        if let Some(sprt) = self.sprt {
            text +=
                &format!("\nSPRT [{}, {}]: {}", sprt.elo0, sprt.elo1, decision(sprt, standings));
        }
        text
    }

    fn as_json(&self, standings: &Standings) -> String {
        let tally = &standings.tally;
        let sprt = self.sprt.map(|it| {
            json!({ "llr": it.log_likelihood_ratio(tally), "decision": decision(it, standings) })
        });
        let [losses, draws, wins] = tally.games;
        json!({
            "engines": standings.names,
            "games": 2 * tally.pair_count(),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "pairs": tally.pairs,
            "score": tally.score(),
            "elo": tally.elo(),
            "elo_margin": tally.elo_margin(),
            "forfeits": standings.forfeits,
            "illegal_lines": standings.illegal_lines,
            "sprt": sprt,
        })
        .to_string()
    }
}

fn decision(sprt: Sprt, standings: &Standings) -> &'static str {
    sprt.decision(&standings.tally)
        .map_or("undecided", |has_passed| if has_passed { "passed" } else { "failed" })
}

fn sprt(text: &str) -> Result<Sprt, String> {
    let (elo0, elo1) = text.split_once(',').ok_or("expected two numbers, as in 0,15")?;
    let sprt =
        Sprt { elo0: number_in(-1000.0, 1000.0)(elo0)?, elo1: number_in(-1000.0, 1000.0)(elo1)? };
    if sprt.elo0 < sprt.elo1 {
        Ok(sprt)
    } else {
        Err("the first number must be the smaller".to_owned())
    }
}
