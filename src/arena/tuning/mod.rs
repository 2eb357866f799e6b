//! Tuning an engine's options: it plays pairs of games against itself with the `parameters` nudged
//! in opposite directions, and `spsa` moves them towards the winner's. A `journal` keeps the results.

mod journal;
mod parameters;
mod spsa;

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::sync::mpsc;

use self::journal::Journal;
pub use self::parameters::Parameters;
use self::spsa::{Spsa, Trial};
use super::referee::Referee;
use super::settings::Settings;
use super::tournament::Board;
use super::{Match, MatchError};
use crate::chess::{Color, Position};
use crate::support::files::{FileError, Replacement};
use crate::support::{StopHandle, parallel};

/// A run whose engine has accepted the parameters.
pub struct Tuning {
    /// Between two copies of one engine.
    series: Match,
    boards: Vec<Board>,
    spsa: Spsa,
    journal: Journal,
}

struct PlayedPair {
    /// Those of the side whose nudges were added, from 0 to 4.
    half_points: u8,
    forfeits: Vec<String>,
}

impl Tuning {
    /// Goes on from the journal beside `output`, if there is one. `stop` ends the run at any time.
    pub fn start(
        mut series: Match,
        parameters: Parameters,
        output: &Path,
        stop: &StopHandle,
    ) -> Result<Self, MatchError> {
        series.entrants.iter_mut().for_each(|entrant| entrant.player.abort = stop.clone());
        series.boards = series.boards.min(Spsa::LEAD as usize);
        check_engine(&series, &parameters)?;

        let pairs = series.schedule.pair_count();
        let settings = Settings::of(&series, &[])
            .with("parameters", parameters.exact_text())
            .with("games", (2 * pairs).to_string());
        let (journal, results) = Journal::open(output, &settings, pairs)?;
        let mut spsa = Spsa::new(parameters, pairs, series.openings.seed);
        results.into_iter().for_each(|half_points| spsa.learn(half_points));
        let boards = series.empty_boards()?;
        Ok(Self { series, boards, spsa, journal })
    }

    pub fn spsa(&self) -> &Spsa {
        &self.spsa
    }

    /// Plays until the run is stopped or done.
    pub fn play(
        &mut self,
        on_pair: impl Fn(&Spsa),
        warn: impl Fn(String),
    ) -> Result<(), MatchError> {
        let Self { series, boards, spsa, journal } = self;
        let (series, games_over) = (&*series, &StopHandle::new());
        let (planner, trials) = mpsc::channel();
        spsa.planned().for_each(|trial| planner.send(trial.clone()).unwrap_or_default());
        let pairs_left = series.schedule.pair_count() - spsa.pairs_done();
        let play = |board: &mut Board, trial| play_pair(series, board, &trial, games_over);
        // Dropping this closure drops the planner, which ends the wait of any idle board.
        let enter = move |pair: Option<PlayedPair>| {
            let Some(PlayedPair { half_points, forfeits }) = pair else { return Break(Ok(())) };
            forfeits.into_iter().for_each(&warn);
            if let Err(error) = journal.append(half_points) {
                games_over.stop();
                return Break(Err(error));
            }
            spsa.learn(half_points);
            let newest = spsa.planned().nth(Spsa::LEAD as usize - 1);
            newest.inspect(|&trial| planner.send(trial.clone()).unwrap_or_default());
            on_pair(spsa);
            Continue(())
        };
        let trials = trials.into_iter().take(pairs_left as usize);
        Ok(parallel::map_in_order(boards, trials, play, enter)?.unwrap_or(Ok(()))?)
    }

    /// The journal goes only once its result is safe.
    pub fn finish(self, output: Replacement) -> Result<(), FileError> {
        output.commit_with(self.spsa.parameters().to_string().as_bytes())?;
        self.journal.discard();
        Ok(())
    }
}

/// Tries both ends of each range, so that no value can be refused in the middle of the run.
fn check_engine(series: &Match, parameters: &Parameters) -> Result<(), MatchError> {
    let (entrant, mut seat) = (&series.entrants[0], None);
    let player = entrant.seated(&mut seat)?;
    player.prepare_for(&series.openings.chess960_start().unwrap_or_else(Position::start))?;
    for parameter in &parameters.0 {
        if entrant.player.options.iter().any(|(name, _)| parameter.is_named(name)) {
            return Err(MatchError::FixedAndTuned(parameter.name.clone()));
        }
        for end in [parameter.min, parameter.max] {
            player.set_option(&parameter.name, &parameter.spelt(end))?;
        }
    }
    Ok(())
}

/// `None` if the games were stopped.
fn play_pair(
    series: &Match,
    board: &mut Board,
    trial: &Trial,
    stop: &StopHandle,
) -> Option<PlayedPair> {
    let entrants = [0, 1].map(|side| series.entrants[side].with_options(&trial.options[side]));
    // An engine that fails here is started again by the referee, with the options.
    for (seat, options) in board.seats.iter_mut().zip(&trial.options) {
        seat.take_if(|it| options.iter().any(|(name, value)| it.set_option(name, value).is_err()));
    }
    let pair = series.schedule.pair(trial.number);
    let opening = series.openings.for_round(pair.round, &mut board.judge);
    let mut played = PlayedPair { half_points: 0, forfeits: Vec::new() };
    for (seating, color) in pair.seatings().into_iter().zip(Color::ALL) {
        let seats = board.seats.get_disjoint_mut(seating).expect("the seats differ");
        let entrants = seating.map(|side| &entrants[side]);
        let ending =
            Referee::new(entrants, opening.clone(), &series.adjudication, stop).play(seats)?.ending;
        played.half_points += ending.verdict().half_points(color);
        played
            .forfeits
            .extend(ending.culprit().map(|_| format!("pair {}: {ending}", pair.number + 1)));
    }
    Some(played)
}
