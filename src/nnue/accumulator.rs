//! The hidden layer's sums along a line of play, brought up to date only when they are needed.

use super::features::Perspective;
use super::network::{BIAS_ROW, Rows};
use super::simd::Block;
use super::{Network, Simd};
use crate::chess::{Castling, Color, Move, Piece, Position, Role, Square};

/// The built-in network's row length gets a copy of the code with its loops unrolled.
const USUAL_LENGTH: usize = 256 / Block::LANES;

type Placement = (Piece, Square);

/// What one move does to the board.
#[derive(Clone, Copy)]
pub enum Change {
    Root,
    Step { from: Placement, to: Placement },
    Capture { from: Placement, to: Placement, victim: Placement },
    Castle(Color, Castling),
}

impl Change {
    #[inline(always)]
    pub fn new(position: &Position, mv: Move) -> Self {
        let mover = position.mover(mv);
        if let Some(castling) = Castling::of(mv) {
            return Self::Castle(mover.color(), castling);
        }
        let arriving = mv.promotion().map_or(mover, |role| Piece::new(mover.color(), role));
        let (from, to) = ((mover, mv.from()), (arriving, mv.to()));
        match position.piece_at(mv.capture_square()) {
            Some(victim) => Self::Capture { from, to, victim: (victim, mv.capture_square()) },
            None => Self::Step { from, to },
        }
    }
}

#[derive(Clone, Copy)]
struct Ply {
    change: Change,
    perspectives: [Perspective; 2],
    is_computed: [bool; 2],
}

impl Ply {
    #[inline(always)]
    fn new(change: Change, position: &Position) -> Self {
        let perspective = |color| Perspective::new(color, position.king(color));
        let perspectives = [perspective(Color::White), perspective(Color::Black)];
        Self { change, perspectives, is_computed: [false; 2] }
    }
}

/// A stack with one entry for the root and one for each move made since.
pub struct Accumulators {
    simd: Simd,
    plies: Vec<Ply>,
    /// For each side, one row of sums per ply.
    sums: [Vec<Block>; 2],
}

impl Accumulators {
    pub fn new(simd: Simd) -> Self {
        Self { simd, plies: Vec::new(), sums: [Vec::new(), Vec::new()] }
    }

    /// Starts from `root`, with room for `max_moves` moves.
    pub fn reset(&mut self, network: &Network, root: &Position, max_moves: usize) {
        for sums in &mut self.sums {
            sums.resize((max_moves + 1) * network.rows().length, Block::default());
        }
        self.plies.clear();
        self.plies.push(Ply::new(Change::Root, root));
        self.evaluate(network, root);
    }

    #[inline(always)]
    pub fn push(&mut self, change: Change, after: &Position) {
        self.plies.push(Ply::new(change, after));
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.plies.pop();
    }

    /// The evaluation, for the side to move, of the position that the pushed moves lead to.
    pub fn evaluate(&mut self, network: &Network, position: &Position) -> i32 {
        self.simd.run(
            #[inline(always)]
            move || match network.rows() {
                rows @ Rows { length: USUAL_LENGTH, .. } => self.output(network, rows, position),
                rows => self.output(network, rows, position),
            },
        )
    }

    #[inline(always)]
    fn output(&mut self, network: &Network, rows: Rows, position: &Position) -> i32 {
        self.catch_up(rows, position, Color::White);
        self.catch_up(rows, position, Color::Black);
        let start = (self.plies.len() - 1) * rows.length;
        let sums = |color: Color| &self.sums[color.index()][start..][..rows.length];
        let us = position.side_to_move();
        network.output(self.simd, [sums(us), sums(!us)], position.occupied().len())
    }

    /// Replays the moves since the last computed ply, unless the king has changed sides since.
    #[inline(always)]
    fn catch_up(&mut self, rows: Rows, position: &Position, color: Color) {
        let (side, top, blocks) = (color.index(), self.plies.len() - 1, rows.length);
        let perspective = self.plies[top].perspectives[side];
        let mut known = top;
        while !self.plies[known].is_computed[side] {
            if known == 0 || self.plies[known - 1].perspectives[side] != perspective {
                refresh(
                    rows,
                    position,
                    perspective,
                    &mut self.sums[side][top * blocks..][..blocks],
                );
                self.plies[top].is_computed[side] = true;
                return;
            }
            known -= 1;
        }
        for ply in known + 1..top + 1 {
            let (before, after) = self.sums[side][(ply - 1) * blocks..].split_at_mut(blocks);
            update(rows, self.plies[ply].change, perspective, before, &mut after[..blocks]);
            self.plies[ply].is_computed[side] = true;
        }
    }
}

impl Network {
    /// The evaluation of one position from scratch, for the side to move.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let mut accumulators = Accumulators::new(Simd::fastest());
        accumulators.reset(self, position, 0);
        accumulators.evaluate(self, position)
    }
}

#[inline(always)]
fn refresh(rows: Rows, position: &Position, perspective: Perspective, sums: &mut [Block]) {
    sums.copy_from_slice(rows.get(BIAS_ROW));
    for square in position.occupied() {
        let Some(piece) = position.piece_at(square) else { continue };
        for (sum, weights) in sums.iter_mut().zip(rows.get(perspective.feature(piece, square))) {
            *sum = combine(*sum, [weights], []);
        }
    }
}

/// One pass over the row, whatever the move.
#[inline(always)]
fn update(
    rows: Rows,
    change: Change,
    perspective: Perspective,
    before: &[Block],
    after: &mut [Block],
) {
    let blocks = rows.length;
    let row = |(piece, square): Placement| rows.get(perspective.feature(piece, square));
    let before = &before[..blocks];
    match change {
        Change::Root => after.copy_from_slice(before),
        Change::Step { from, to } => {
            let (from, to) = (row(from), row(to));
            for block in 0..blocks {
                after[block] = combine(before[block], [&to[block]], [&from[block]]);
            }
        }
        Change::Capture { from, to, victim } => {
            let (from, to, victim) = (row(from), row(to), row(victim));
            for block in 0..blocks {
                after[block] = combine(before[block], [&to[block]], [&from[block], &victim[block]]);
            }
        }
        Change::Castle(color, castling) => {
            let (king, rook) = (Piece::new(color, Role::King), Piece::new(color, Role::Rook));
            let to = [row((king, castling.king_to)), row((rook, castling.rook_to))];
            let from = [row((king, castling.king_from)), row((rook, castling.rook_from))];
            for block in 0..blocks {
                after[block] =
                    combine(before[block], to.map(|row| &row[block]), from.map(|row| &row[block]));
            }
        }
    }
}

#[inline(always)]
fn combine<const ADDED: usize, const REMOVED: usize>(
    mut sums: Block,
    added: [&Block; ADDED],
    removed: [&Block; REMOVED],
) -> Block {
    for weights in added {
        for (sum, weight) in sums.0.iter_mut().zip(weights.0) {
            *sum = sum.wrapping_add(weight);
        }
    }
    for weights in removed {
        for (sum, weight) in sums.0.iter_mut().zip(weights.0) {
            *sum = sum.wrapping_sub(weight);
        }
    }
    sums
}
