//! A node's quiet moves in one flat list.
//!
//! The end of a loop over one piece's targets is a branch that the processor mostly guesses wrong,
//! and it then waits for that piece's histories before it asks for the next one's.

use crate::chess::{Bitboard, MAX_MOVES, Move, MoveKind, MoveSink, Square};

/// Moves are written in groups of this size, of which the surplus is overwritten later.
const BURST: usize = 8;

pub struct QuietMoves {
    bits: [u16; MAX_MOVES + BURST],
    count: usize,
    /// The pieces that have a move.
    pub origins: Bitboard,
}

impl QuietMoves {
    #[inline(always)]
    pub fn new() -> Self {
        Self { bits: [0; MAX_MOVES + BURST], count: 0, origins: Bitboard::EMPTY }
    }

    #[inline(always)]
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.bits[..self.count].iter().map(|&bits| Move::from_known_bits(bits))
    }

    #[inline(always)]
    fn add_each(&mut self, targets: Bitboard, mv: impl Fn(Square) -> Move) {
        let (mut left, mut place) = (targets.0, self.count);
        self.count += targets.len();
        loop {
            for bits in &mut self.bits[place..][..BURST] {
                *bits = mv(Bitboard(left).lowest()).bits();
                left &= left.wrapping_sub(1);
            }
            if left == 0 {
                return;
            }
            place += BURST;
        }
    }
}

impl MoveSink for QuietMoves {
    #[inline(always)]
    fn add(&mut self, mv: Move) {
        self.bits[self.count] = mv.bits();
        self.count += 1;
        self.origins |= mv.from();
    }

    #[inline(always)]
    fn add_piece_moves(&mut self, from: Square, targets: Bitboard) {
        self.add_each(targets, |to| Move::new(from, to, MoveKind::Normal));
        self.origins |= Bitboard(u64::from(targets.any()) << from.index());
    }

    #[inline(always)]
    fn add_pawn_moves(&mut self, step: i8, targets: Bitboard, kind: MoveKind) {
        self.add_each(targets, |to| Move::new(to.offset(-step), to, kind));
        self.origins |= Bitboard(targets.0.rotate_right(step as u32));
    }
}
