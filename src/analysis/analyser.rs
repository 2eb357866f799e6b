//! An engine set up for analysis: its lines, its endgame tables and its hash file.

use std::fs::{self, File};
use std::path::Path;

use super::AnalysisError;
use super::lines::Line;
use super::tablebase::Tablebases;
use crate::chess::{Game, Move, Position};
use crate::player::{EngineFault, Player, PlayerSpec};
use crate::search::{Bound, HashFileHeader, Limits, Report, Score};
use crate::support::StopHandle;
use crate::support::files::{self, FileError};

/// A mate within this many moves is better than any way to a capture, whatever its DTZ.
const SHORT_MATE: i32 = 3;

pub struct Analyser {
    engine: Player,
    tablebases: Option<Tablebases>,
    line_count: usize,
    /// The user has chosen the hash table's size.
    has_hash_size: bool,
}

/// The lines of a search that is still running.
pub struct Update<'a> {
    pub lines: &'a [Line],
    /// They have just all reached a new depth.
    pub finishes_depth: bool,
}

impl Analyser {
    /// `threads` yields to an option of the spec, and a `line_count` of 1 does too.
    pub fn start(
        spec: &PlayerSpec,
        threads: usize,
        line_count: usize,
    ) -> Result<Self, EngineFault> {
        let option = |wanted: &str| {
            let found = spec.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(wanted));
            found.map(|(_, value)| value.as_str())
        };
        let mut engine = spec.start()?;
        if threads > 1 && option("Threads").is_none() && engine.has_option("Threads") {
            engine.set_option("Threads", &threads.to_string())?;
        }
        if engine.has_option("UCI_ShowWDL") {
            engine.set_option("UCI_ShowWDL", "true")?;
        }
        if line_count > 1 {
            engine.set_option("MultiPV", &line_count.to_string())?;
        }
        let by_option = option("MultiPV").and_then(|count| count.parse().ok());
        let obeys_fifty_moves =
            !option("Syzygy50MoveRule").is_some_and(|it| it.eq_ignore_ascii_case("false"));
        Ok(Self {
            engine,
            tablebases: option("SyzygyPath").map(|path| Tablebases::open(path, obeys_fifty_moves)),
            line_count: by_option.filter(|_| line_count == 1).unwrap_or(line_count),
            has_hash_size: option("Hash").is_some(),
        })
    }

    /// Loads the file if there is one, and finds out before the work whether it can be saved.
    /// Returns what the engine said about the file.
    pub fn use_hash_file(&mut self, path: &Path) -> Result<Vec<String>, AnalysisError> {
        let not_text =
            || AnalysisError::Input(format!("{}: the name is not UTF-8", path.display()));
        files::check_writable(path).map_err(FileError::at(path))?;
        self.engine.set_option("Hash File", path.to_str().ok_or_else(not_text)?)?;
        let Some(length) = fs::metadata(path).ok().map(|file| file.len()).filter(|&it| it > 0)
        else {
            return Ok(Vec::new());
        };
        // A damaged file is reported by the engine, when it loads it.
        let header = HashFileHeader::read(&mut File::open(path).map_err(FileError::at(path))?);
        // A smaller table would drop entries, and saving it would then lose them for good.
        let saved_size = header.ok().and_then(|header| header.megabytes(length));
        if let Some(megabytes) = saved_size.filter(|&size| size > 0 && !self.has_hash_size) {
            self.engine.set_option("Hash", &megabytes.to_string())?;
        }
        Ok(self.engine.set_option_with_remarks("Load Hash", "")?)
    }

    pub fn save_hash_file(&mut self) -> Result<(), EngineFault> {
        self.engine.set_option("Save Hash", "")
    }

    /// The best lines, best first. After `stop` they are the best so far.
    pub fn best_lines(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &StopHandle,
        mut on_update: impl FnMut(Update),
    ) -> Result<Vec<Line>, EngineFault> {
        let moves = match &limits.moves[..] {
            [] => game.position().legal_moves().to_vec(),
            moves => moves.to_vec(),
        };
        let look_up = |&mv: &Move| Some((mv, self.tablebases.as_ref()?.after(game, mv)?));
        let results: Vec<_> = moves.iter().filter_map(look_up).collect();
        // An engine takes most wins as equal, so the tables choose among lines for every move.
        let is_in_tables = !moves.is_empty() && results.len() == moves.len();
        if is_in_tables {
            self.engine.set_option("MultiPV", &moves.len().to_string())?;
        }
        let (mover, line_count) = (game.position().side_to_move(), self.line_count);
        let searched_lines = if is_in_tables { moves.len() } else { line_count.min(moves.len()) };
        let arranged = |reports: &[Report]| {
            let line = |report: &Report| {
                let result = results.iter().find(|(mv, _)| report.line.first() == Some(mv));
                Line { report: report.clone(), tablebase: result.map(|&(_, result)| result) }
            };
            let mut lines: Vec<Line> = reports.iter().map(line).collect();
            if is_in_tables {
                lines.sort_by_key(|line| {
                    (short_mate(line), line.tablebase.map(|result| result.order(mover)))
                });
                lines.truncate(line_count);
            }
            lines
        };
        let mut finished_depth = 0;
        let reports = self.engine.best_lines(game, limits, stop, |reports| {
            let depth = common_depth(reports).filter(|_| reports.len() >= searched_lines);
            let finishes_depth = depth.is_some_and(|depth| depth > finished_depth);
            finished_depth = finished_depth.max(depth.unwrap_or(0));
            on_update(Update { lines: &arranged(reports), finishes_depth });
        })?;
        Ok(arranged(&reports))
    }

    /// The opponent's best line if the side to move could pass. `None` in check, or if stopped.
    pub fn threat(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &StopHandle,
    ) -> Result<Option<(Position, Line)>, EngineFault> {
        if position.is_check() || stop.is_stopped() {
            return Ok(None);
        }
        let passed = Game::from_position(position.after_pass());
        let limits = Limits { moves: Vec::new(), ..limits.clone() };
        match self.best_lines(&passed, &limits, stop, |_| {}) {
            Err(_) if stop.is_stopped() => Ok(None),
            lines => Ok(Some((*passed.position(), lines?.swap_remove(0)))),
        }
    }

    /// The engine's own choice from an empty hash table, as a test suite needs it.
    pub(super) fn solve(
        &mut self,
        position: Position,
        limits: &Limits,
        stop: &StopHandle,
    ) -> Result<Vec<Line>, EngineFault> {
        let game = Game::from_position(position);
        self.engine.new_game()?;
        let line = |report: Report| {
            let probe = self.tablebases.as_ref().zip(report.line.first());
            Line { tablebase: probe.and_then(|(tables, &mv)| tables.after(&game, mv)), report }
        };
        Ok(self.engine.finished_lines(&game, limits, stop)?.into_iter().map(line).collect())
    }
}

fn short_mate(line: &Line) -> i32 {
    match line.report.score {
        Score::Mate(moves @ 1..=SHORT_MATE) => moves,
        _ => i32::MAX,
    }
}

fn common_depth(reports: &[Report]) -> Option<u32> {
    let depth = reports.first()?.depth;
    reports.iter().all(|it| it.depth == depth && it.bound == Bound::Exact).then_some(depth)
}

/// The moves that `--only` and `--exclude` leave, or none if there is no restriction.
pub fn root_moves(
    position: &Position,
    only: &[Move],
    excluded: &[Move],
) -> Result<Vec<Move>, AnalysisError> {
    if only.is_empty() && excluded.is_empty() {
        return Ok(Vec::new());
    }
    let is_wanted = |mv: &Move| (only.is_empty() || only.contains(mv)) && !excluded.contains(mv);
    let moves: Vec<Move> = position.legal_moves().into_iter().filter(is_wanted).collect();
    if moves.is_empty() {
        return Err(AnalysisError::Input("--exclude leaves no move to analyse".to_owned()));
    }
    Ok(moves)
}
