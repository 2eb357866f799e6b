//! Proof-number search: the tree grows wherever the least work seems left to prove a mate.

use std::ops::Range;

use super::effort::{self, Guide};
use crate::chess::{Move, Position};
use crate::search::searcher::Search;
use crate::search::transposition::Entry;
use crate::search::{Bound, value};

const PROVED: f32 = 0.0;
const REFUTED: f32 = f32::INFINITY;
/// A line is followed until it looks this much harder than the next, which saves switching.
const PATIENCE: f32 = 1.2;
/// 16 MB.
const MAX_BRANCHES: usize = 1 << 20;

/// A move, and what is known of the position after it.
#[derive(Clone, Copy)]
struct Branch {
    /// `None` at the root.
    mv: Option<Move>,
    /// The proof number: the easiest move's for the attacker, the sum of all for the defender.
    effort: f32,
    /// Zero until the position has been expanded.
    first_child: u32,
    child_count: u16,
    /// Once proved: the plies from here to the mate.
    plies: u8,
}

impl Branch {
    fn new(mv: Option<Move>, effort: f32) -> Self {
        Self { mv, effort, first_child: 0, child_count: 0, plies: 0 }
    }

    fn children(self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }
}

/// An attempt to prove that the side to move at the root mates within so many plies.
pub struct Proof {
    max_plies: usize,
    tree: Vec<Branch>,
    guide: Guide,
    /// The tree is full of what cannot be dropped.
    is_stuck: bool,
}

impl Proof {
    pub fn new(max_plies: usize) -> Self {
        Self {
            max_plies,
            tree: vec![Branch::new(None, 1.0)],
            guide: Guide::new(max_plies),
            is_stuck: false,
        }
    }

    pub fn max_plies(&self) -> usize {
        self.max_plies
    }

    /// Works until the search has `stop_at` nodes, and returns the mating line if it is proved.
    pub fn advance(&mut self, search: &mut Search, stop_at: u64) -> Option<Vec<Move>> {
        let root = Place { index: 0, position: search.task.game.position(), ply: 0 };
        search.root_moves.current = 0;
        self.grow(search, stop_at, root, f32::MAX);
        while self.tree.len() > MAX_BRANCHES && !self.is_stuck {
            self.collect_garbage();
            self.grow(search, stop_at, root, f32::MAX);
        }
        (self.tree[0].effort == PROVED).then(|| {
            self.share(search, root);
            let line = std::iter::successors(Some(0), |&index| self.main_child(index));
            line.filter_map(|index| self.tree[index].mv).collect()
        })
    }

    /// Drops what is below refuted moves, and the fringe of open ones, which keep their efforts and
    /// are quick to expand again. Otherwise a full tree would end the attempt, and whether a proof
    /// came first would hang on as little as the order of equal moves.
    fn collect_garbage(&mut self) {
        let (mut kept, mut index) = (vec![self.tree[0]], 0);
        while let Some(&branch) = kept.get(index) {
            let children = &self.tree[branch.children()];
            let is_fringe = || children.iter().all(|child| child.first_child == 0);
            if branch.effort == REFUTED || branch.effort != PROVED && is_fringe() {
                kept[index] = Branch::new(branch.mv, branch.effort);
            } else if branch.first_child != 0 {
                let first_child = kept.len();
                kept.extend(
                    children.iter().filter(|it| branch.effort != PROVED || it.effort == PROVED),
                );
                kept[index].first_child = first_child as u32;
                kept[index].child_count = (kept.len() - first_child) as u16;
            }
            index += 1;
        }
        self.is_stuck = kept.len() > MAX_BRANCHES / 8 * 7;
        self.tree = kept;
    }

    /// Works below a place until it is settled, or its effort passes `limit`.
    fn grow(&mut self, search: &mut Search, stop_at: u64, place: Place, limit: f32) {
        if self.tree[place.index].first_child == 0 {
            self.expand(search, place);
        }
        while let Some((child, child_limit)) = self.weigh(place, limit) {
            if search.nodes >= stop_at || search.should_abort() || self.tree.len() > MAX_BRANCHES {
                return;
            }
            let Some(mv) = self.tree[child].mv else { return };
            search.keys.push(place.position.key());
            self.grow(search, stop_at, place.below(child, &place.position.after(mv)), child_limit);
            search.keys.pop();
        }
    }

    /// Brings a place's effort up to date. If it is open and within `limit`, gives the child to
    /// work on, and that child's limit.
    fn weigh(&mut self, place: Place, limit: f32) -> Option<(usize, f32)> {
        let (mut easiest, mut lowest, mut second_lowest, mut sum) = (0, REFUTED, REFUTED, 0.0);
        let children = self.tree[place.index].children();
        for (index, child) in children.clone().zip(&self.tree[children.clone()]) {
            sum += child.effort;
            if child.effort < lowest && (place.is_attack() || child.effort != PROVED) {
                (easiest, second_lowest, lowest) = (index, lowest, child.effort);
            } else {
                second_lowest = second_lowest.min(child.effort);
            }
        }
        let effort = if place.is_attack() || children.is_empty() { lowest } else { sum };
        self.tree[place.index].effort = effort;
        if effort == PROVED {
            self.conclude(place);
        }
        let child_limit = if place.is_attack() {
            limit.min(PATIENCE * second_lowest)
        } else {
            limit - (sum - lowest)
        };
        (effort != PROVED && effort <= limit).then_some((easiest, child_limit.max(lowest)))
    }

    fn conclude(&mut self, place: Place) {
        let Some(index) = self.main_child(place.index) else { return };
        let child = self.tree[index];
        self.tree[place.index].plies = child.plies + 1;
        if let Some(mv) = child.mv.filter(|_| place.is_attack()) {
            self.guide.learn(place.position, place.ply, mv, child.plies == 0);
        }
    }

    /// Of a proved place: the mating move or the longest defence.
    fn main_child(&self, index: usize) -> Option<usize> {
        let proved = self.tree[index].children().filter(|&child| self.tree[child].effort == PROVED);
        proved.max_by_key(|&child| self.tree[child].plies)
    }

    /// A drawn or stalemated place gets no children, which refutes it.
    fn expand(&mut self, search: &mut Search, place: Place) {
        let first_child = self.tree.len();
        // A checking move was already counted as a node, when its replies were counted.
        search.nodes += u64::from(place.is_attack() || !place.position.is_check());
        if place.ply == 0 || !search.is_draw(place.position, place.ply) {
            if place.is_attack() {
                self.add_attacks(search, place);
            } else {
                place.position.generate_all(&mut |mv| {
                    let effort = effort::defence(place.position, place.ply, mv);
                    self.tree.push(Branch::new(Some(mv), effort));
                });
            }
        }
        self.tree[place.index].first_child = first_child as u32;
        self.tree[place.index].child_count = (self.tree.len() - first_child) as u16;
    }

    fn add_attacks(&mut self, search: &mut Search, Place { position, ply, .. }: Place) {
        let (first_child, usual) = (self.tree.len(), effort::replies_without_check(position));
        for mv in position.legal_moves() {
            if ply == 0 && search.root_moves.open(mv).is_none() {
                continue;
            }
            let next = position.after(mv);
            let replies = next.is_check().then(|| next.count_legal_moves());
            search.nodes += u64::from(next.is_check());
            if replies == Some(0) {
                self.tree.truncate(first_child);
                return self.tree.push(Branch::new(Some(mv), PROVED));
            }
            if ply + 1 < self.max_plies {
                let replies = replies.map_or(usual, |count| count as f32);
                self.tree
                    .push(Branch::new(Some(mv), self.guide.attack(position, ply, mv, replies)));
            }
        }
    }

    /// Puts the proof in the hash table, so that the searches of the next moves carry it out.
    fn share(&self, search: &Search, place: Place) {
        let Some(main) = self.main_child(place.index) else { return };
        let mate = value::mate_in(place.ply + usize::from(self.tree[place.index].plies));
        let (value, bound) =
            if place.is_attack() { (mate, Bound::Lower) } else { (-mate, Bound::Upper) };
        let (best_move, depth) = (self.tree[main].mv, search.root_depth);
        let entry = Entry { best_move, value, depth, bound: Some(bound), was_pv: true };
        search.tt.store(place.position, place.ply, entry);
        for child in self.tree[place.index].children() {
            if let Branch { mv: Some(mv), effort: PROVED, .. } = self.tree[child] {
                self.share(search, place.below(child, &place.position.after(mv)));
            }
        }
    }
}

/// A branch of the tree, with the position that it stands for.
#[derive(Clone, Copy)]
struct Place<'a> {
    index: usize,
    position: &'a Position,
    ply: usize,
}

impl Place<'_> {
    fn is_attack(self) -> bool {
        self.ply.is_multiple_of(2)
    }

    fn below(self, index: usize, position: &Position) -> Place<'_> {
        Place { index, position, ply: self.ply + 1 }
    }
}
