//! Telling the caller how the search is going.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::moves::RootMove;
use crate::chess::Move;
use crate::search::evaluation::material::unscaled;
use crate::search::searcher::Search;
use crate::search::value::{DRAW, is_decisive};
use crate::search::{Bound, Report, Score, SearchEvent, wdl};

/// Until then only finished iterations are reported, so that fast games get no extra lines.
pub const QUIET_TIME: Duration = Duration::from_secs(3);

impl Search<'_> {
    pub(super) fn report_lines(&mut self, lines: &[RootMove]) {
        if self.listener.is_none() {
            return;
        }
        let progress = self.progress();
        for (root_move, rank) in lines.iter().zip(1..) {
            self.send(SearchEvent::Line(self.report_on(root_move, rank, &progress)));
        }
    }

    /// After a fail high or low. Several lines are only ever shown as a whole set.
    pub(super) fn report_bound(&mut self) {
        if self.task.multi_pv <= 1 && self.is_long() {
            let progress = self.progress();
            let report = self.report_on(self.root_moves.best(), 1, &progress);
            if report.bound != Bound::Exact {
                self.send(SearchEvent::Bound(report));
            }
        }
    }

    /// `number` counts from 1 among the moves that the current line may begin with.
    pub fn report_current_move(&mut self, mv: Move, number: i32) {
        if self.is_long() {
            let (depth, number) = (self.root_depth as u32, number as usize);
            self.send(SearchEvent::CurrentMove {
                depth,
                mv,
                number: self.root_moves.current + number,
            });
        }
    }

    fn is_long(&self) -> bool {
        self.listener.is_some() && self.task.started.elapsed() >= QUIET_TIME
    }

    fn send(&mut self, event: SearchEvent) {
        if let Some(listener) = &mut self.listener {
            listener(event);
        }
    }

    /// What the reports of all lines have in common.
    fn progress(&mut self) -> Report {
        Report {
            nodes: self.total_nodes(),
            elapsed: self.task.started.elapsed(),
            hashfull: self.tt.hashfull(),
            tablebase_hits: self.task.tablebases.as_ref().map_or(0, |it| it.hits.load(Relaxed)),
            ..Report::bare(Score::Centipawns(0))
        }
    }

    fn report_on(&self, root_move: &RootMove, rank: usize, progress: &Report) -> Report {
        let mut line = [&[root_move.mv], root_move.continuation.as_slice()].concat();
        line.truncate(self.task.game.playable_part(&line).0);
        let (value, position) = (root_move.known_value(), self.task.game.position());
        let is_in_tables = root_move.tablebase.value.is_some();
        let is_certain_draw =
            value == DRAW && (is_in_tables || position.is_insufficient_material());
        let is_certain = is_certain_draw || is_decisive(value);
        let value = if is_certain { value } else { unscaled(value, position) - self.task.contempt };
        Report {
            rank,
            depth: root_move.depth as u32,
            score: Score::from_value(value, position),
            line,
            bound: if is_in_tables { Bound::Exact } else { root_move.bound },
            wdl: Some(if is_certain_draw { [0, 1000, 0] } else { wdl::permille(value, position) }),
            selective_depth: root_move.selective_depth,
            ..*progress
        }
    }
}
