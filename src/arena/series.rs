//! A match: pairs of games with colours swapped, on several boards at once.

use std::ops::ControlFlow::{self, Break, Continue};

use rand::seq::SliceRandom;

use super::book::Opening;
use super::referee::{self, Conditions, Ending, PlayedGame, Seat};
use super::{Sprt, Tally};
use crate::chess::{Color, Game, Position};
use crate::engine::InlineEngine;
use crate::engine::openings::{self, Balance};
use crate::formats::pgn::PgnGame;
use crate::nnue::Network;
use crate::player::{EngineFault, Fault, PlayerSpec};
use crate::support::random::random_stream;
use crate::support::{interrupt, parallel};

pub enum Openings {
    /// Played in a shuffled order, and again when all have been.
    Listed(Vec<Opening>),
    /// A few random plies that leave the game even.
    Generated { is_chess960: bool },
}

pub struct Match {
    pub entrants: [PlayerSpec; 2],
    pub conditions: Conditions,
    pub openings: Openings,
    pub pairs: u64,
    pub sprt: Option<Sprt>,
    pub boards: usize,
    pub seed: u64,
}

/// Arrays hold the first entrant's figure, then the second's.
#[derive(Clone, Debug, Default)]
pub struct Standings {
    pub names: [String; 2],
    pub tally: Tally,
    /// Games lost by a crash, a hang, an illegal move or the clock.
    pub forfeits: [u64; 2],
    pub illegal_lines: [u64; 2],
}

/// A game that has just been counted.
pub struct Finished {
    pub record: PgnGame,
    /// A sentence about a forfeit.
    pub incident: Option<String>,
}

struct Board<'a> {
    seats: [Seat<'a>; 2],
    judge: Option<InlineEngine>,
}

impl Match {
    /// Plays until the pairs are done, the test has decided, `on_pair` breaks, or a signal comes.
    /// An engine that cannot even be set up is an error, and not a forfeit.
    pub fn play(
        mut self,
        mut on_pair: impl FnMut(&Standings, [Finished; 2]) -> ControlFlow<()>,
    ) -> Result<Standings, EngineFault> {
        if let Openings::Listed(games) = &mut self.openings {
            games.shuffle(&mut random_stream(self.seed, 0));
        }
        let new_board = |_| Board {
            seats: self.entrants.each_ref().map(Seat::new),
            judge: InlineEngine::new(Network::frozen()).ok(),
        };
        let mut boards: Vec<Board> =
            (0..self.pairs.clamp(1, self.boards as u64)).map(new_board).collect();
        let mut standings =
            Standings { names: self.introduce(&mut boards[0].seats)?, ..Standings::default() };

        let play_pair = |board: &mut Board, number| self.play_pair(board, number);
        parallel::map_in_order(&mut boards, 0..self.pairs, play_pair, |games| {
            if games.iter().any(|game| matches!(game.ending, Ending::Fault(_, Fault::Interrupted)))
            {
                return Break(());
            }
            let finished = standings.count(games, &self.conditions);
            on_pair(&standings, finished)?;
            let is_decided =
                self.sprt.is_some_and(|sprt| sprt.decision(&standings.tally).is_some());
            if is_decided || interrupt::is_requested() { Break(()) } else { Continue(()) }
        })?;
        Ok(standings)
    }

    /// Starts both engines once, and returns their names.
    fn introduce(&self, seats: &mut [Seat; 2]) -> Result<[String; 2], EngineFault> {
        let most_demanding = match &self.openings {
            Openings::Listed(games) => {
                games.iter().map(|opening| opening.start).find(Position::needs_chess960)
            }
            Openings::Generated { is_chess960 } => is_chess960.then(|| Position::chess960(0)),
        };
        let mut names = [String::new(), String::new()];
        for (seat, name) in seats.iter_mut().zip(&mut names) {
            let client = seat.client()?;
            client.prepare_for(&most_demanding.unwrap_or_else(Position::start))?;
            client.name().clone_into(name);
        }
        if names[0] == names[1] {
            names = [format!("{} (A)", names[0]), format!("{} (B)", names[1])];
        }
        Ok(names)
    }

    /// The first entrant has White in the first game.
    fn play_pair(&self, board: &mut Board, number: u64) -> [PlayedGame; 2] {
        let opening = match (&self.openings, &mut board.judge) {
            (Openings::Listed(games), _) => games[(number % games.len() as u64) as usize].game(),
            (Openings::Generated { is_chess960 }, Some(judge)) => {
                let mut random = random_stream(self.seed, number);
                let start = if *is_chess960 {
                    openings::random_chess960(&mut random)
                } else {
                    Position::start()
                };
                judge.new_game();
                openings::random_opening(&start, &mut random, judge, Balance::FOR_MATCHES)
            }
            (Openings::Generated { .. }, None) => Game::new(),
        };
        let [first, second] = &mut board.seats;
        let as_white = referee::play([first, second], &opening, &self.conditions);
        [as_white, referee::play([second, first], &opening, &self.conditions)]
    }
}

impl Standings {
    fn count(&mut self, games: [PlayedGame; 2], conditions: &Conditions) -> [Finished; 2] {
        self.tally.add_pair(
            Color::ALL.map(|color| games[color.index()].ending.verdict().half_points(color)),
        );
        Color::ALL.map(|first_has| {
            let (played, entrant) =
                (&games[first_has.index()], |color: Color| usize::from(color != first_has));
            let round = format!("{}.{}", self.tally.pair_count(), first_has.index() + 1);
            let mut record = record(played, conditions);
            record.set_tag("Round", &round);
            for color in Color::ALL {
                record.set_tag(color.pick("White", "Black"), &self.names[entrant(color)]);
                self.illegal_lines[entrant(color)] += played.illegal_lines[color.index()];
            }
            let incident = played.ending.culprit().map(|culprit| {
                self.forfeits[entrant(culprit)] += 1;
                format!("round {round}, {}: {}", self.names[entrant(culprit)], played.ending)
            });
            Finished { record, incident }
        })
    }
}

fn record(played: &PlayedGame, conditions: &Conditions) -> PgnGame {
    let mut record = PgnGame::from_game(&played.game);
    record.set_tag("Event", "Engine match");
    record.set_tag("Result", played.ending.verdict().result());
    record.set_tag(
        "TimeControl",
        conditions.time_control.map_or("-".to_owned(), |control| control.to_string()),
    );
    record.set_tag("Termination", played.ending.termination());
    for (ply, remark) in record.main_line.plies.iter_mut().rev().zip(played.remarks.iter().rev()) {
        ply.comments.push(remark.clone());
    }
    record.main_line.last_comments().push(played.ending.to_string());
    record
}
