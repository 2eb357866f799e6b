//! The engine as a whole: options, threads, and the choice of a move.

pub mod bench;
mod hash_file;
mod levels;
pub mod openings;
pub mod options;
pub mod perft;
mod self_play;
mod workers;

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use self::levels::Level;
use self::options::{Change, HAS_FILES, HashAction, Settings};
use self::workers::Workers;
use crate::chess::{Game, Move, Position};
use crate::formats::{self, Book, SyzygyFiles};
use crate::nnue::{Network, Simd};
use crate::search::{
    Limits, Report, Reservation, Score, SearchEvent, TablebaseProbe, Task, TranspositionTable,
    static_evaluation, wdl,
};
use crate::support::StopHandle;
use crate::support::memory::OutOfMemory;
use crate::support::random::Random;

/// A book move is searched this far, only to give it a score and a line.
const BOOK_MOVE_NODES: u64 = 4000;

/// Why the engine could not start, or refused an option. It prints as a sentence for the user.
///
/// ```
/// let error = spielmann::Engine::new()?.set_option("Threads", "many").unwrap_err();
/// assert_eq!(error.to_string(), "Threads takes a whole number from 1 to 1024, not 'many'");
/// # Ok::<(), spielmann::EngineError>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct EngineError(String);

impl EngineError {
    fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }

    fn about(path: &OsStr, cause: impl std::fmt::Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

/// The chess engine. It keeps its threads and what it has learned from one search to the next.
///
/// ```
/// use spielmann::{Engine, Game, Limits, StopHandle};
/// let game = Game::from_position("6k1/5ppp/8/8/8/8/8/R3K3 w".parse()?);
/// let best = Engine::new()?.search(&game, &Limits::new().depth(5), &StopHandle::new(), |_| {});
/// assert_eq!(game.position().san(best.unwrap())?, "Ra8#");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    settings: Settings,
    tt: Arc<TranspositionTable>,
    table_content: TableContent,
    workers: Workers,
    network: Arc<Network>,
    tablebases: Option<Arc<SyzygyFiles>>,
    book: Option<Book>,
    random: Random,
    /// Warnings for the user.
    notices: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TableContent {
    /// Clearing a large table takes time, which an untouched one need not cost.
    Nothing,
    /// A hash file's entries. They outlast the `ucinewgame` that a GUI sends before its first search.
    Loaded,
    /// A file's entries, and those of searches since.
    Resumed,
    Searched,
}

impl TableContent {
    fn is_from_file(self) -> bool {
        matches!(self, Self::Loaded | Self::Resumed)
    }
}

impl Engine {
    /// An engine with every option at its default: one thread, 16 MB of hash, full strength.
    ///
    /// ```
    /// assert!(spielmann::Engine::new().is_ok());
    /// ```
    pub fn new() -> Result<Self, EngineError> {
        Self::with_simd(Simd::fastest())
    }

    /// An engine that starts no thread, and searches on the one that calls it. The longest lines
    /// need about 2 MB of that thread's stack. It refuses more `Threads` than one.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let mut engine = Engine::on_calling_thread()?;
    /// let best = engine.search(&Game::new(), &Limits::new().depth(5), &StopHandle::new(), |_| {});
    /// assert!(best.is_some() && engine.set_option("Threads", "2").is_err());
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    pub fn on_calling_thread() -> Result<Self, EngineError> {
        Self::with_workers(Workers::on_calling_thread(Simd::fastest()))
    }

    pub(crate) fn with_simd(simd: Simd) -> Result<Self, EngineError> {
        Self::with_workers(if cfg!(target_family = "wasm") {
            Workers::on_calling_thread(simd)
        } else {
            Workers::new(simd).map_err(EngineError::new)?
        })
    }

    fn with_workers(workers: Workers) -> Result<Self, EngineError> {
        let megabytes = Settings::default().hash_megabytes;
        Self::assemble(workers, Network::embedded(), megabytes).map_err(EngineError::new)
    }

    fn assemble(
        workers: Workers,
        network: Arc<Network>,
        hash_megabytes: u64,
    ) -> Result<Self, OutOfMemory> {
        Ok(Self {
            settings: Settings { hash_megabytes, ..Settings::default() },
            tt: Arc::new(TranspositionTable::new(hash_megabytes)?),
            table_content: TableContent::Nothing,
            workers,
            network,
            tablebases: None,
            book: None,
            random: Random::from_rng(&mut rand::rng()),
            notices: Vec::new(),
        })
    }

    /// Sets one of the options in docs/options.md, by its UCI name in any case. After an error
    /// the old value stands.
    ///
    /// ```
    /// let mut engine = spielmann::Engine::new()?;
    /// engine.set_option("MultiPV", "3")?;
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    pub fn set_option(&mut self, name: &str, value: impl AsRef<OsStr>) -> Result<(), EngineError> {
        let mut wanted = self.settings.clone();
        match wanted.set(name, value.as_ref()).map_err(EngineError)? {
            Change::Button(HashAction::Clear) => self.forget(),
            Change::Button(_) if !HAS_FILES => {}
            Change::Button(HashAction::Save) => self.save_hash()?,
            Change::Button(HashAction::Load) => self.load_hash()?,
            Change::Value => self.prepare_for(&wanted)?,
        }
        self.settings = wanted;
        Ok(())
    }

    /// Forgets what earlier searches taught, so that the next one does not depend on them.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let (mut engine, mut nodes) = (Engine::new()?, [0, 0]);
    /// for count in &mut nodes {
    ///     engine.new_game();
    ///     let limits = Limits::new().depth(8);
    ///     engine.search(&Game::new(), &limits, &StopHandle::new(), |it| *count = it.nodes);
    /// }
    /// assert_eq!(nodes[0], nodes[1]);
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    pub fn new_game(&mut self) {
        if self.table_content != TableContent::Loaded {
            self.forget();
        }
    }

    /// Searches the game's last position until a limit is reached or `stop` is stopped, and
    /// returns the best move, or `None` if no move is legal. `on_report` is called at least once,
    /// on the calling thread.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let limits = Limits::new().nodes(10_000);
    /// let best = Engine::new()?.search(&Game::new(), &limits, &StopHandle::new(), |report| {
    ///     println!("depth {}: {}", report.depth, report.score);
    /// });
    /// assert!(best.is_some());
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopHandle,
        mut on_report: impl FnMut(&Report),
    ) -> Option<Move> {
        self.search_with_events(game, limits, stop, |event| {
            if let SearchEvent::Line(report) = event {
                on_report(&report);
            }
        })
    }

    /// Searches as `search` does, and returns the last word on each line, best first. There are as
    /// many as `MultiPV` asks for and moves allow, and never none.
    ///
    /// ```
    /// use spielmann::{Engine, Game, Limits, StopHandle};
    /// let mut engine = Engine::new()?;
    /// engine.set_option("MultiPV", "3")?;
    /// let lines = engine.best_lines(&Game::new(), &Limits::new().depth(5), &StopHandle::new());
    /// assert_eq!(lines.iter().map(|line| line.rank).collect::<Vec<_>>(), [1, 2, 3]);
    /// # Ok::<(), spielmann::EngineError>(())
    /// ```
    pub fn best_lines(&mut self, game: &Game, limits: &Limits, stop: &StopHandle) -> Vec<Report> {
        let mut lines = Vec::new();
        self.search(game, limits, stop, |report| report.file_among(&mut lines));
        lines
    }

    /// The static evaluation for the side to move: what the network makes of a position, without
    /// search. It has none for a check, and does not see what can be captured next.
    ///
    /// ```
    /// use spielmann::{Engine, Score};
    /// let score = Engine::new()?.evaluate(&"4k3/4p3/8/8/8/8/4P3/3QK3 b".parse()?);
    /// std::assert_matches!(score, Some(Score::Centipawns(..-100)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evaluate(&self, position: &Position) -> Option<Score> {
        let value = || static_evaluation(&self.network, position);
        (!position.is_check()).then(|| Score::from_value(value(), position))
    }

    /// As `search`, with what happens between the iterations too.
    pub(crate) fn search_with_events(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopHandle,
        mut on_event: impl FnMut(SearchEvent),
    ) -> Option<Move> {
        if game.position().count_legal_moves() == 0 {
            on_event(SearchEvent::Line(Report::of_finished_game(game.position())));
            return None;
        }
        let task = self.plan(game, limits.clone(), stop);
        self.table_content =
            if task.resumes { TableContent::Resumed } else { TableContent::Searched };
        self.tt.begin_search();
        self.tt.set_bias(game.position().side_to_move().pick(task.contempt, -task.contempt));
        let result = self.workers.search(task, self.settings.elo().is_none(), &mut on_event);
        self.notices.extend(self.tablebases.iter().flat_map(|files| files.new_failures()));
        result.map(|result| result.best_move)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn network(&self) -> &Arc<Network> {
        &self.network
    }

    pub(crate) fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    fn forget(&mut self) {
        if std::mem::replace(&mut self.table_content, TableContent::Nothing)
            != TableContent::Nothing
        {
            self.workers.clear(&self.tt);
        }
    }

    /// The levels are calibrated on a network of their own.
    fn network_in_use(&self) -> Arc<Network> {
        let is_level = self.settings.elo().is_some() && self.settings.eval_file.is_empty();
        if is_level { Network::frozen() } else { Arc::clone(&self.network) }
    }

    /// Loads and allocates whatever differs from the present settings.
    fn prepare_for(&mut self, wanted: &Settings) -> Result<(), EngineError> {
        if wanted.hash_megabytes != self.settings.hash_megabytes {
            let room =
                TranspositionTable::reserve(wanted.hash_megabytes, self.settings.hash_megabytes);
            let room = room.map_err(EngineError::new)?;
            // The old table goes first, so that the two never take memory together.
            self.tt = Arc::new(Reservation::placeholder().fill());
            self.forget();
            self.tt = Arc::new(room.fill());
        }
        self.workers.resize(wanted.threads as usize).map_err(EngineError::new)?;
        if HAS_FILES {
            self.open_files(wanted)?;
        }
        if !wanted.values_positions_like(&self.settings) {
            self.forget();
        }
        Ok(())
    }

    fn open_files(&mut self, wanted: &Settings) -> Result<(), EngineError> {
        if wanted.eval_file != self.settings.eval_file {
            self.network = load_network(&wanted.eval_file)?;
        }
        if wanted.book_file != self.settings.book_file {
            let path = Some(&wanted.book_file).filter(|path| !path.is_empty());
            let open = |path: &OsStr| {
                Book::open(Path::new(path)).map_err(|cause| EngineError::about(path, cause))
            };
            self.book = path.map(|path| open(path)).transpose()?;
        }
        #[cfg(not(target_family = "wasm"))]
        if wanted.syzygy_path != self.settings.syzygy_path {
            self.tablebases = (!wanted.syzygy_path.is_empty()).then(|| {
                let (files, messages) = SyzygyFiles::open(&wanted.syzygy_path);
                self.notices.extend(messages);
                Arc::new(files)
            });
        }
        Ok(())
    }

    fn plan(&mut self, game: &Game, limits: Limits, stop: &StopHandle) -> Task {
        let mut task = Task::new(game, limits, self.network_in_use(), Arc::clone(&self.tt));
        if !self.is_analysis(&task.limits) {
            let pawns = self.settings.whole_contempt() as f64 / 100.0;
            task.contempt = wdl::value_of(pawns, game.position());
            if let Some(mv) = self.book_move(game) {
                task.limits.moves = vec![mv];
                task.limits.soft_nodes = task.limits.depth.is_none().then_some(BOOK_MOVE_NODES);
            }
        }
        if let Some(level) = self.settings.elo().map(|elo| Level::new(elo, game.position())) {
            level.restrict(&mut task.limits);
            task.handicap = level.handicap(self.random.random());
        } else {
            task.tablebases = self.tablebase_probe().map(Arc::new);
        }
        Task {
            proves_mates: task.handicap.is_none(),
            resumes: self.table_content.is_from_file(),
            stop: stop.clone(),
            multi_pv: self.settings.multi_pv as usize,
            move_overhead: self.settings.move_overhead(),
            ..task
        }
    }

    fn is_analysis(&self, limits: &Limits) -> bool {
        self.settings.is_analysing
            || !limits.is_bounded()
            || limits.mate.is_some()
            || !limits.moves.is_empty()
            || self.settings.multi_pv > 1
    }

    fn book_move(&mut self, game: &Game) -> Option<Move> {
        if !HAS_FILES || !self.settings.own_book || game.position().needs_chess960() {
            return None;
        }
        let moves = self.book.as_ref()?.moves(game).inspect_err(|cause| {
            self.notices.push(EngineError::about(&self.settings.book_file, cause).0);
        });
        Some(
            moves.ok()?.choose_weighted(&mut self.random, |&(_, weight)| u64::from(weight)).ok()?.0,
        )
    }

    fn tablebase_probe(&self) -> Option<TablebaseProbe> {
        let files = Arc::clone(self.tablebases.as_ref()?);
        Some(TablebaseProbe {
            max_pieces: files.max_pieces().min(self.settings.syzygy_probe_limit as usize),
            files,
            min_depth: self.settings.syzygy_probe_depth as i32,
            obeys_fifty_moves: self.settings.syzygy_fifty_moves,
            hits: AtomicU64::new(0),
        })
    }
}

/// The built-in network for an empty path.
fn load_network(path: &OsStr) -> Result<Arc<Network>, EngineError> {
    if path.is_empty() {
        return Ok(Network::embedded());
    }
    let file = formats::open_regular_file(Path::new(path))
        .map_err(|cause| EngineError::about(path, cause))?;
    Network::read(file).map(Arc::new).map_err(|cause| EngineError::about(path, cause))
}

#[cfg(test)]
mod tests;
