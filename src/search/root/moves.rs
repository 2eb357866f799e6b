//! The moves at the root, each with the best line found for it.

use std::cmp::Reverse;

use crate::chess::{Game, Move};
use crate::search::tablebase::{TablebaseProbe, TablebaseRank};
use crate::search::value::{self, INFINITE};
use crate::search::{Bound, SearchResult};

#[derive(Clone)]
pub struct RootMove {
    pub mv: Move,
    /// `-INFINITE` unless a search has found this move best, however briefly.
    pub value: i32,
    pub bound: Bound,
    /// The moves that follow `mv`.
    pub continuation: Vec<Move>,
    pub depth: i32,
    pub selective_depth: usize,
    pub nodes: u64,
    pub tablebase: TablebaseRank,
}

impl RootMove {
    fn new(mv: Move) -> Self {
        Self {
            mv,
            value: -INFINITE,
            bound: Bound::Upper,
            continuation: Vec::new(),
            depth: 0,
            selective_depth: 0,
            nodes: 0,
            tablebase: TablebaseRank::default(),
        }
    }

    pub fn result(&self) -> SearchResult {
        SearchResult { best_move: self.mv, value: self.value, depth: self.depth }
    }

    /// The tables know better than the search, unless that has found a mate.
    pub fn known_value(&self) -> i32 {
        self.tablebase.value.filter(|_| !value::is_mate(self.value)).unwrap_or(self.value)
    }
}

/// Sorted best first. With MultiPV, the moves before `current` have their lines for this depth.
pub struct RootMoves {
    pub moves: Vec<RootMove>,
    pub current: usize,
}

impl RootMoves {
    /// The legal moves among `wanted`, or all of them if that leaves none.
    pub fn new(game: &Game, wanted: &[Move]) -> Self {
        let wants_all = !wanted.iter().any(|&mv| game.position().is_legal(mv));
        let mut moves = Vec::with_capacity(48);
        game.position().generate_all(&mut |mv| {
            if wants_all || wanted.contains(&mv) {
                moves.push(RootMove::new(mv));
            }
        });
        Self { moves, current: 0 }
    }

    /// Sorts the moves by what the tables say. Returns whether that alone ensures progress.
    pub fn rank(&mut self, game: &Game, tablebases: &TablebaseProbe) -> bool {
        let moves: Vec<Move> = self.moves.iter().map(|root_move| root_move.mv).collect();
        let Some((ranks, counts_distances)) = tablebases.rank_moves(game, &moves) else {
            return false;
        };
        for (root_move, tablebase) in self.moves.iter_mut().zip(ranks) {
            root_move.tablebase = tablebase;
        }
        self.moves.sort_by_key(|root_move| Reverse(root_move.tablebase.rank));
        counts_distances
    }

    /// The move expected to be best in the line now being searched.
    pub fn best(&self) -> &RootMove {
        &self.moves[self.current]
    }

    /// The entry of a move that the current line may begin with.
    pub fn open(&mut self, mv: Move) -> Option<&mut RootMove> {
        let rank = self.best().tablebase.rank;
        self.moves[self.current..].iter_mut().find(|it| it.mv == mv && it.tablebase.rank == rank)
    }

    /// Brings a move to the head of the open ones, keeping the order of the rest.
    pub fn promote(&mut self, mv: Move) {
        let open = &mut self.moves[self.current..];
        if let Some(index) = open.iter().position(|root_move| root_move.mv == mv) {
            open[..=index].rotate_right(1);
        }
    }

    /// A later line can turn out better than an earlier one.
    pub fn sort_finished(&mut self) {
        self.moves[..=self.current]
            .sort_by_key(|it| Reverse((it.known_value(), it.tablebase.rank, it.value)));
    }
}
