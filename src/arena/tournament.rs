//! A match of two or more engines: pairs of games, on several boards at once.

use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use super::entrant::distinct_names;
use super::record::{GameId, GameSummary, record};
use super::referee::{PlayedGame, Referee};
use super::resume::{self, SavedGames};
use super::schedule::Pair;
use super::settings::{self, Settings};
use super::{Match, MatchError, Scoreboard};
use crate::chess::Position;
use crate::engine::Engine;
use crate::formats::pgn::{Dialect, GameFile};
use crate::nnue::Network;
use crate::player::Player;
use crate::support::files::FileError;
use crate::support::memory::OutOfMemory;
use crate::support::{StopHandle, parallel};

/// An open-ended match gives up after this many repeated pairs in a row, or a whole book of them.
const FEWEST_REPEATS: u64 = 20;

/// A match whose engines have all answered.
pub struct Tournament {
    series: Match,
    boards: Vec<Board>,
    ledger: Ledger,
    saved: SavedGames,
}

/// Where one game at a time is played.
pub(super) struct Board {
    /// One for each entrant. Only the two that are playing are running.
    pub seats: Vec<Option<Player>>,
    pub judge: Engine,
}

/// Where finished games go.
struct Ledger {
    scoreboard: Scoreboard,
    file: Option<(PathBuf, Settings)>,
}

enum Finished {
    Earlier(GameSummary),
    Now(PlayedGame),
}

impl Match {
    pub const USUAL_EVENT: &str = "Engine match";

    /// Starts each engine once. One that cannot even be set up is an error, and not a forfeit.
    /// `stop` ends the match at any time from now on.
    pub fn start(mut self, stop: &StopHandle) -> Result<Tournament, MatchError> {
        self.entrants.iter_mut().for_each(|entrant| entrant.player.abort = stop.clone());
        let mut boards = self.empty_boards()?;

        let start = self.openings.chess960_start().unwrap_or_else(Position::start);
        let mut own_names = Vec::new();
        for (index, entrant) in self.entrants.iter().enumerate() {
            let player = entrant.seated(&mut boards[0].seats[index])?;
            player.prepare_for(&start)?;
            own_names.push(player.name().to_owned());
            boards[0].keep_only(self.schedule.pair(0));
        }
        let scoreboard = Scoreboard::new(distinct_names(&self.entrants, &own_names)?, self.sprt);
        let ledger = Ledger { scoreboard, file: None };
        Ok(Tournament { series: self, boards, ledger, saved: SavedGames::new() })
    }

    pub(super) fn empty_boards(&self) -> Result<Vec<Board>, OutOfMemory> {
        let new_board = |_| {
            let seats = self.entrants.iter().map(|_| None).collect();
            Engine::for_self_play(Network::frozen()).map(|judge| Board { seats, judge })
        };
        (0..self.schedule.pair_count().clamp(1, self.boards as u64)).map(new_board).collect()
    }

    /// Plays those of the pair's games that are not saved. `None` if that was stopped.
    fn play_pair(
        &self,
        board: &mut Board,
        pair: Pair,
        saved: &SavedGames,
        stop: &StopHandle,
    ) -> Option<[Finished; 2]> {
        board.keep_only(pair);
        let opening = self.openings.for_round(pair.round, &mut board.judge);
        let mut finish = |game: usize| {
            if let Some(&summary) = saved.get(&GameId { pair: pair.number, game }) {
                return Some(Finished::Earlier(summary));
            }
            let seating = pair.seatings()[game];
            let entrants = seating.map(|index| &self.entrants[index]);
            let seats = board.seats.get_disjoint_mut(seating).expect("nobody plays against itself");
            Referee::new(entrants, opening.clone(), &self.adjudication, stop)
                .play(seats)
                .map(Finished::Now)
        };
        Some([finish(0)?, finish(1)?])
    }

    /// Whether the test has decided, or never will because every game is a repeat.
    fn is_over(&self, scoreboard: &Scoreboard) -> bool {
        scoreboard.is_decided() || self.is_exhausted(scoreboard)
    }

    fn is_exhausted(&self, scoreboard: &Scoreboard) -> bool {
        let most = FEWEST_REPEATS.max(self.openings.book.len() as u64);
        self.is_open_ended && scoreboard.repeats_in_a_row >= most
    }
}

impl Board {
    fn keep_only(&mut self, pair: Pair) {
        for (index, seat) in self.seats.iter_mut().enumerate() {
            seat.take_if(|_| !pair.players.contains(&index));
        }
    }
}

impl Tournament {
    pub fn scoreboard(&self) -> &Scoreboard {
        &self.ledger.scoreboard
    }

    /// Games will be added to this file.
    pub fn save_to(&mut self, path: &Path, warn: impl Fn(String)) -> Result<(), FileError> {
        let settings = self.use_file(path)?;
        let repeated = resume::repeated_games(path, &settings, self.series.schedule.pair_count());
        if let count @ 1.. = repeated.map_err(FileError::at(path))? {
            warn(format!(
                "{} already holds {count} games of this match, which this run will repeat; \
                 add --resume to go on from them, or choose another --seed",
                path.display()
            ));
        }
        Ok(())
    }

    /// As `save_to`, but the match's games in the file count, and are not played again.
    pub fn resume_from(&mut self, path: &Path, warn: impl Fn(String)) -> Result<(), FileError> {
        let settings = self.use_file(path)?;
        let ours = resume::Ours { settings: &settings, event: &self.series.event };
        self.saved = ours.saved_games(path).map_err(FileError::at(path))?;
        let (schedule, scoreboard) = (&self.series.schedule, &mut self.ledger.scoreboard);
        if self.saved.keys().any(|id| id.pair >= schedule.pair_count()) {
            let cause =
                "cannot resume the match in this file: it has more games than --games asks for";
            return Err(FileError::at(path)(io::Error::other(cause)));
        }
        if ours.remove_cut_off_games(path).map_err(FileError::at(path))? > 0 {
            warn(format!("{}: removed a half-written game", path.display()));
        }
        for pair in schedule.pairs_from(0) {
            match [0, 1].map(|game| self.saved.get(&GameId { pair: pair.number, game })) {
                [Some(&first), Some(&second)] if !self.series.is_over(scoreboard) => {
                    scoreboard.count(pair, [first, second]);
                }
                _ => break,
            }
        }
        warn(format!("{}: resuming after {} games", path.display(), self.saved.len()));
        Ok(())
    }

    fn use_file(&mut self, path: &Path) -> Result<Settings, FileError> {
        GameFile::check(path, Dialect::default())?;
        let settings = Settings::of(&self.series, self.scoreboard().names());
        self.ledger.file = Some((path.to_owned(), settings.clone()));
        Ok(settings)
    }

    /// Plays until the schedule is done, the test has decided, or the match is stopped. Pairs
    /// count in the schedule's order, since short games that came first would bias the test.
    pub fn play(
        &mut self,
        on_pair: impl Fn(&Scoreboard),
        warn: impl Fn(String),
    ) -> Result<(), MatchError> {
        let Self { series, boards, ledger, saved } = self;
        let (series, games_over) = (&*series, StopHandle::new());
        if !series.is_over(&ledger.scoreboard) {
            let pairs = series.schedule.pairs_from(ledger.scoreboard.pair_count());
            let play =
                |board: &mut Board, pair| (pair, series.play_pair(board, pair, saved, &games_over));
            let ending = parallel::map_in_order(boards, pairs, play, |(pair, games)| {
                let entered = games.map(|games| ledger.enter(pair, games, series, &warn));
                on_pair(&ledger.scoreboard);
                if matches!(entered, Some(Ok(()))) && !series.is_over(&ledger.scoreboard) {
                    return Continue(());
                }
                games_over.stop();
                Break(entered.unwrap_or(Ok(())))
            });
            ending?.transpose()?;
        }
        series.adjudication.tables.iter().flat_map(|it| it.new_failures()).for_each(&warn);
        ledger.scoreboard.results.repeat_warning().into_iter().for_each(&warn);
        if series.is_exhausted(&ledger.scoreboard) {
            warn(
                "the test cannot decide, since the games only repeat; give it more openings"
                    .to_owned(),
            );
        }
        Ok(())
    }
}

impl Ledger {
    /// Counts a pair even if it cannot be saved.
    fn enter(
        &mut self,
        pair: Pair,
        games: [Finished; 2],
        series: &Match,
        warn: impl Fn(String),
    ) -> Result<(), FileError> {
        let mut saving = Ok(());
        let summaries = [0, 1].map(|game| {
            let played = match &games[game] {
                Finished::Earlier(summary) => return *summary,
                Finished::Now(played) => played,
            };
            let (id, seating) = (GameId { pair: pair.number, game }, pair.seatings()[game]);
            let names = seating.map(|index| self.scoreboard.names()[index].as_str());
            if let Some(culprit) = played.ending.culprit() {
                warn(format!(
                    "round {}, {}: {}",
                    id.round(),
                    names[culprit.index()],
                    played.ending
                ));
            }
            let mut record =
                record(played, id, names, seating.map(|index| &series.entrants[index]));
            record.set_tag("Event", &series.event);
            if let Some((path, settings)) = self.file.as_ref().filter(|_| saving.is_ok()) {
                record.set_tag(settings::TAG, settings);
                saving = GameFile::add(path, &record);
            }
            GameSummary::of(&record).expect("a played game has a result")
        });
        self.scoreboard.count(pair, summaries);
        saving
    }
}
