//! Searching a node's moves one after another, until one is good enough.

use std::ops::ControlFlow::{Break, Continue};

use super::node::{Best, Candidate, Node, NodeType, NonPv, Pv, Step, Tried};
use crate::chess::Move;
use crate::search::ordering::picker::{MovePicker, PickerBuffer};
use crate::search::searcher::Search;
use crate::search::transposition::Entry;
use crate::search::value::{self, DRAW, INFINITE};
use crate::search::{Bound, tunables};

impl Search<'_> {
    #[inline(always)]
    pub fn search_moves<K: NodeType>(&mut self, node: &mut Node) -> Step<Best> {
        self.stack[node.ply].threats = node.position.threats();
        let mut buffer = PickerBuffer::new();
        let mut picker = MovePicker::all(&mut buffer, node.hash_move, self.stack[node.ply].killer);
        let (mut best, mut tried) = (Best::new(-INFINITE), Tried::default());
        let (mut number, lesson) = (0, self.begin_lesson(node));

        while let Some(mv) = picker.next(self, node) {
            let is_closed = if K::IS_ROOT {
                self.root_moves.open(mv).is_none()
            } else {
                self.overlooks(node, mv)
            };
            if is_closed || Some(mv) == node.excluded {
                continue;
            }
            number += 1;
            let candidate = self.candidate(node, mv, number, picker.policy);
            lesson.inspect(|&lesson| self.add_label(lesson, node, candidate));
            if !K::IS_ROOT && self.should_prune(node, candidate, &mut best, &mut picker) {
                continue;
            }
            let value = if K::IS_ROOT {
                self.search_root_move::<K>(node, candidate, &best)
            } else {
                let extension = self.singular_extension::<K>(node, mv)?;
                self.stack[node.ply].number = number;
                self.search_move::<K>(node, candidate, node.depth - 1 + extension, &best)
            };
            if self.is_aborted {
                return Break(DRAW);
            }
            lesson.filter(|_| value > node.alpha).inspect(|&lesson| self.label_success(lesson, mv));
            if self.consider::<K>(node, &mut best, mv, value) {
                self.stack[node.ply].cutoffs += 1;
                self.learn_from_cutoff(node, mv, &tried);
                if !K::IS_ROOT {
                    best.value = value::softened_by_depth(best.value, node.beta, node.depth);
                }
                break;
            }
            if !K::IS_ROOT && best.mv == Some(mv) {
                node.reduce_after_alpha_raise();
            }
            tried.add(candidate);
            if !K::IS_ROOT && node.is_done_with_quiet_moves(&best, number, &picker) {
                picker.skip_quiet_moves();
            }
        }

        match number {
            0 if node.excluded.is_some() => Break(node.alpha),
            0 if node.position.is_check() => Break(value::mated_in(node.ply)),
            0 => Break(DRAW),
            _ => Continue(best),
        }
    }

    #[inline(always)]
    fn candidate(&self, node: &Node, mv: Move, number: i32, policy: i16) -> Candidate {
        let is_quiet = !node.position.is_noisy(mv);
        let (history, policy) = if is_quiet {
            (self.quiet_history(node).for_pruning(node.position.mover(mv), mv), policy.into())
        } else {
            (self.histories.noisy(node.position, mv), 0)
        };
        Candidate { mv, number, is_quiet, history, policy }
    }

    /// Principal variation search: a later move must first show, cheaply, that it beats alpha.
    #[inline(always)]
    fn search_move<K: NodeType>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        mut depth: i32,
        best: &Best,
    ) -> i32 {
        if candidate.number > 1 {
            // A cached evaluation skips the accumulator's update, which each child would repeat.
            self.accumulators.update(self.network, node.position);
        }
        let mut next = *node.position;
        self.play(&mut next, node.ply, candidate.mv);
        let scout = |depth, is_cut_node| {
            Node::zero_window(&next, node.ply + 1, depth, -node.alpha, is_cut_node)
        };
        let is_first = candidate.number == 1;
        let mut value = INFINITE;

        if node.depth >= 2 && candidate.number > 1 + i32::from(K::IS_ROOT) {
            let reduction = self.late_move_reduction::<K>(node, candidate, best, next.is_check());
            let reduced = (depth - reduction).max(1);
            self.stack[node.ply].reduction = depth - reduced;
            value = -self.search::<NonPv>(scout(reduced, true));
            self.stack[node.ply].reduction = 0;
            if value > node.alpha && reduced < depth {
                // The margin by which the move surprised decides how hard to look again.
                depth +=
                    i32::from(value > best.value + tunables::deeper_research_margin() + 2 * depth);
                depth -= i32::from(
                    value < best.value + tunables::shallower_research_margin() && !K::IS_ROOT,
                );
                if reduced < depth {
                    value = -self.search::<NonPv>(scout(depth, !node.is_cut_node));
                }
            }
        } else if !K::IS_PV || !is_first {
            let reduction = self.first_move_reduction::<K>(node, candidate, best, next.is_check());
            value = -self.search::<NonPv>(scout(depth - reduction, !node.is_cut_node));
        }

        if K::IS_PV && (is_first || value > node.alpha) {
            // Quiescence would lose sight of a mate, or a line, that is already known.
            let is_known = |entry: Entry| {
                value::is_mate(entry.value) || entry.depth >= tunables::pv_hash_move_depth()
            };
            let follows_line =
                Some(candidate.mv) == node.hash_move && node.entry.is_some_and(is_known);
            let depth = depth.max(follows_line.into());
            value =
                -self.search::<Pv>(Node::new(&next, node.ply + 1, depth, -node.beta, -node.alpha));
        }
        self.take_back();
        value
    }

    /// Takes a move's value into account, and tells whether it fails high.
    #[inline(always)]
    pub fn consider<K: NodeType>(
        &mut self,
        node: &mut Node,
        best: &mut Best,
        mv: Move,
        value: i32,
    ) -> bool {
        best.value = best.value.max(value);
        if value <= node.alpha {
            return false;
        }
        best.mv = Some(mv);
        best.raises += 1;
        if K::IS_PV {
            self.pv.extend(node.ply, mv);
        }
        if value < node.beta {
            node.alpha = value;
        }
        value >= node.beta
    }

    #[inline(always)]
    fn search_root_move<K: NodeType>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        best: &Best,
    ) -> i32 {
        self.report_current_move(candidate.mv, candidate.number);
        let (nodes_before, leaning) = (self.nodes, self.leaning(candidate.mv));
        let (alpha, beta) = (leaning.taken_from(node.alpha), leaning.taken_from(node.beta));
        let value =
            self.search_move::<K>(&Node { alpha, beta, ..*node }, candidate, node.depth - 1, best);
        let value = leaning.added_to(value);
        if !self.is_aborted {
            self.record_root_move(node, candidate, value, self.nodes - nodes_before);
        }
        value
    }

    fn record_root_move(&mut self, node: &Node, candidate: Candidate, value: i32, nodes: u64) {
        let Some(root_move) = self.root_moves.open(candidate.mv) else { return };
        root_move.nodes += nodes;
        if candidate.number > 1 && value <= node.alpha {
            return;
        }
        root_move.value = value;
        root_move.bound = Bound::of(value > node.alpha, value >= node.beta);
        root_move.depth = self.root_depth;
        root_move.selective_depth = self.selective_depth;
        self.pv.starting_at(1).clone_into(&mut root_move.continuation);
        self.best_move_changes += u32::from(candidate.number > 1 && self.root_moves.current == 0);
        self.root_moves.promote(candidate.mv);
    }
}
