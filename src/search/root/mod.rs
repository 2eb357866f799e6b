//! Iterative deepening with aspiration windows: the top of the search.

pub mod moves;
pub mod reporting;
mod resuming;
pub mod time;
pub mod vote;

use self::moves::RootMove;
use self::time::Confidence;
use crate::search::mate::Prover;
use crate::search::searcher::Search;
use crate::search::tree::node::{Node, Root};
use crate::search::value::{self, INFINITE, MATE, MAX_DEPTH};
use crate::search::{Bound, SearchResult, tunables};

/// How the best move and its value have fared over the iterations.
#[derive(Default)]
struct Trend {
    best: Option<SearchResult>,
    stability: usize,
    average_value: i32,
    /// Changes of the best move, of which each iteration forgets half.
    changes: f64,
}

impl Trend {
    fn record(&mut self, best: SearchResult) {
        let Some(previous) = self.best.replace(best) else {
            self.average_value = best.value;
            return;
        };
        self.stability = if previous.best_move == best.best_move { self.stability + 1 } else { 0 };
        self.average_value = (2 * self.average_value + best.value) / 3;
    }
}

impl Search<'_> {
    /// `last_value` is what the search of the move before came to.
    pub fn deepen(&mut self, last_value: Option<i32>) -> Option<SearchResult> {
        let line_count = self.task.multi_pv.max(1).min(self.root_moves.moves.len());
        if line_count == 0 {
            return None;
        }
        let (mut trend, mut prover, mut finished) =
            (Trend::default(), Prover::default(), Vec::new());
        let resumed_depth = self.resume(line_count);
        if resumed_depth.is_some() {
            self.root_moves.moves[..line_count].clone_into(&mut finished);
            self.report_lines(&finished);
            trend.record(finished[0].result());
        }
        for depth in resumed_depth.unwrap_or(0) + 1..=self.last_depth() {
            self.root_depth = depth;
            self.search_lines(line_count, &trend);
            if self.is_aborted {
                self.prefer_proved_mate(&prover);
                self.keep_partial_result(&mut finished);
                self.report_lines(&finished);
                break;
            }
            self.seek_mate(&mut prover);
            self.prefer_proved_mate(&prover);
            self.root_moves.moves[..line_count].clone_into(&mut finished);
            self.report_lines(&finished);
            trend.record(finished[0].result());
            trend.changes =
                trend.changes / 2.0 + f64::from(std::mem::take(&mut self.best_move_changes));
            if self.is_finished(&trend, last_value) {
                break;
            }
        }
        self.total_nodes();
        self.leave_bookmarks(&finished);
        finished.first().map(RootMove::result)
    }

    fn last_depth(&self) -> i32 {
        // A mate that has not shown by this depth is very unlikely to be there.
        let for_mate =
            self.task.limits.mate.map(|moves| moves.saturating_mul(4).saturating_add(16));
        self.task.limits.depth.or(for_mate).unwrap_or(u32::MAX).clamp(1, MAX_DEPTH as u32) as i32
    }

    fn search_lines(&mut self, line_count: usize, trend: &Trend) {
        for line in 0..line_count {
            self.root_moves.current = line;
            self.selective_depth = 0;
            self.search_with_aspiration(trend);
            if self.is_aborted {
                return;
            }
            self.root_moves.sort_finished();
        }
    }

    /// Tries a narrow window round the expected value first, and widens the side that fails.
    fn search_with_aspiration(&mut self, trend: &Trend) {
        let last = self.root_moves.best().value;
        // Values swing between odd and even depths, so their average is the better guess.
        let has_average = self.root_moves.current == 0
            && (last - trend.average_value).abs() < tunables::aspiration_average_margin();
        let expected = if has_average { (last + trend.average_value) / 2 } else { last };
        let mut width = tunables::aspiration_window() - (trend.stability.min(6) as i32 - 2)
            + expected * expected / tunables::aspiration_divisor();
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        if self.root_depth >= 4 && !value::is_decisive(expected) {
            (alpha, beta) = ((expected - width).max(-INFINITE), (expected + width).min(INFINITE));
        }
        let mut depth = self.root_depth;
        loop {
            self.root_window = beta - alpha;
            let value =
                self.search::<Root>(Node::new(self.task.game.position(), 0, depth, alpha, beta));
            if self.is_aborted || (alpha < value && value < beta) {
                return;
            }
            self.report_bound();
            if value <= alpha {
                (alpha, beta) = ((value - width).max(-INFINITE), (alpha + beta) / 2);
                depth = self.root_depth;
            } else {
                beta = (value + width).min(INFINITE);
                // A move that fails high is rarely refuted, so confirm it more cheaply.
                depth = if value::is_decisive(value) {
                    depth
                } else {
                    (depth - 1).max(self.root_depth - 3).max(1)
                };
            }
            width = (width + width / 2).min(2 * INFINITE);
        }
    }

    /// Keeps a move that the unfinished iteration has already proved better.
    /// Several lines are only ever shown as a whole set.
    fn keep_partial_result(&self, finished: &mut [RootMove]) {
        let (newest, [previous]) = (&self.root_moves.moves[0], finished) else { return };
        let is_new_best = newest.bound == Bound::Lower && newest.mv != previous.mv;
        if newest.depth == self.root_depth && (newest.bound == Bound::Exact || is_new_best) {
            previous.clone_from(newest);
        }
    }

    fn is_finished(&mut self, trend: &Trend, last_value: Option<i32>) -> bool {
        let (limits, best) = (&self.task.limits, &self.root_moves.moves[0]);
        let mate_in = value::moves_to_mate(best.value).map(i32::unsigned_abs);
        let has_found_mate =
            mate_in.zip(limits.mate).is_some_and(|(found, wanted)| found <= wanted);
        if has_found_mate || limits.soft_nodes.is_some_and(|limit| self.nodes >= limit) {
            return true;
        }
        if limits.clock.is_some() {
            let is_forced = self.root_moves.moves.len() == 1 && self.root_depth >= 6;
            let is_mate_settled =
                mate_in.is_some() && self.root_depth > 2 * (MATE - best.value.abs()) + 10;
            let confidence = Confidence {
                node_share: best.nodes as f64 / self.nodes.max(1) as f64,
                stability: trend.stability,
                changes: trend.changes,
                value_drop: trend.average_value - best.value,
                drop_since_last_move: last_value.map_or(0, |last| last - best.value),
            };
            self.has_thought_enough = is_forced
                || is_mate_settled
                || self.budget.is_enough(self.task.started.elapsed(), &confidence);
        }
        self.has_thought_enough && !self.task.stop.is_pondering()
    }
}
