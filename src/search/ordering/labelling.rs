//! Recording lessons during a search.

use super::lessons::{Label, Lesson};
use crate::chess::Move;
use crate::search::searcher::Search;
use crate::search::tree::node::{Candidate, Node};

impl Search<'_> {
    /// The number of this node's lesson, if one is recorded.
    #[inline(always)]
    pub fn begin_lesson(&mut self, node: &Node) -> Option<usize> {
        self.lessons.is_some().then(|| self.sample_lesson(node))?
    }

    /// Shallow nodes are so many that a part of them will do.
    #[cold]
    fn sample_lesson(&mut self, node: &Node) -> Option<usize> {
        let is_kept = ((node.position.key() ^ self.nodes) % 4) < node.depth as u64;
        let lessons = self.lessons.as_mut().filter(|_| is_kept && node.ply > 0)?;
        lessons.push(Lesson {
            position: *node.position,
            depth: node.depth,
            lead: node.evaluation - node.alpha,
            is_cut_node: node.is_cut_node,
            is_singular: node.excluded.is_some(),
            has_hash_move: node.hash_move.is_some(),
            hash_bound: node.entry.and_then(|entry| entry.bound),
            labels: Vec::new(),
        });
        Some(lessons.len() - 1)
    }

    /// Adds a move, as one that does not beat alpha.
    #[cold]
    pub fn add_label(&mut self, lesson: usize, node: &Node, candidate: Candidate) {
        let Candidate { mv, number, is_quiet, .. } = candidate;
        if is_quiet && Some(mv) != node.hash_move {
            let history =
                self.quiet_history(node).for_ordering().of(node.position.mover(mv).role(), mv);
            let is_killer = self.stack[node.ply].killer == Some(mv);
            let label = Label { mv, number, is_killer, history, beats_alpha: false };
            self.lessons.iter_mut().for_each(|lessons| lessons[lesson].labels.push(label));
        }
    }

    #[cold]
    pub fn label_success(&mut self, lesson: usize, mv: Move) {
        let last = self.lessons.as_mut().and_then(|lessons| lessons[lesson].labels.last_mut());
        last.into_iter().for_each(|label| label.beats_alpha |= label.mv == mv);
    }
}
