//! A list of scored moves that gives up the best one first.

use arrayvec::ArrayVec;

use crate::chess::{MAX_MOVES, Move};

const LANES: usize = 8;
const PLACE_BITS: u32 = 9;
/// Stands for a move that has been taken, and pads the list to whole vectors.
const GONE: i32 = i32::MIN;

/// Most nodes need only a few moves, so selecting beats sorting.
pub struct ScoredMoves {
    /// Each with its policy.
    moves: ArrayVec<(Move, i16), MAX_MOVES>,
    /// A move's score above its place in the list, so that one vector maximum finds both.
    keys: ArrayVec<i32, { MAX_MOVES + LANES }>,
    left: usize,
}

impl ScoredMoves {
    #[inline(always)]
    pub fn new() -> Self {
        Self { moves: ArrayVec::new(), keys: ArrayVec::new(), left: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.moves.clear();
        self.keys.clear();
    }

    /// The score must fit in 23 bits.
    #[inline(always)]
    pub fn add(&mut self, mv: Move, policy: i16, score: i32) {
        self.keys.push(score << PLACE_BITS | self.keys.len() as i32);
        self.moves.push((mv, policy));
    }

    /// Ends the adding, and begins the taking.
    #[inline(always)]
    pub fn seal(&mut self) {
        self.left = self.moves.len();
        let _ = self.keys.try_extend_from_slice(&[GONE; LANES - 1]);
    }

    #[inline(always)]
    pub fn take_best(&mut self) -> Option<(Move, i16)> {
        self.left = self.left.checked_sub(1)?;
        let mut best = [GONE; LANES];
        for keys in self.keys.as_chunks::<LANES>().0 {
            // Keeps the compiler from vectorising across chunks, which is far slower.
            let keys = std::hint::black_box(keys);
            best = std::array::from_fn(|lane| best[lane].max(keys[lane]));
        }
        let place = (best.into_iter().fold(GONE, i32::max) & ((1 << PLACE_BITS) - 1)) as usize;
        self.keys[place] = GONE;
        Some(self.moves[place])
    }
}
