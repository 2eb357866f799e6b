//! Correction history: how far the search has disagreed with the network in similar positions.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use crate::chess::{Bitboard, Color, Position, Role};
use crate::search::ordering::history::{PieceTo, with_gravity};
use crate::search::tunables;
use crate::support::memory;

const SLOTS: usize = 16_384;
const KINDS: usize = 6;
const LIMIT: i32 = 1024;

/// One table for each way of being similar, with both sides to move in each slot. A few threads
/// may share them; an update that another thread overwrites is simply lost.
pub struct Corrections(Box<[[[AtomicI16; 2]; SLOTS]; KINDS]>);

impl Corrections {
    pub fn new() -> Self {
        Self(memory::boxed_array_with(|| std::array::from_fn(|_| Default::default())))
    }

    pub fn clear(&self) {
        self.0.as_flattened().as_flattened().iter().for_each(|entry| entry.store(0, Relaxed));
    }

    /// Finds a position's entries, and starts loading them.
    #[inline(always)]
    pub fn look_up(&self, position: &Position, earlier: [PieceTo; 2]) -> Correction<'_> {
        let (slots, side) = (slots(position, earlier), position.side_to_move().index());
        let mut entries = [&self.0[0][0][0]; KINDS];
        for kind in 0..KINDS {
            entries[kind] = &self.0[kind][slots[kind] % SLOTS][side];
        }
        entries.into_iter().for_each(memory::prefetch);
        Correction(entries)
    }

    /// `error` is what the search found, less the corrected evaluation.
    pub fn learn(&self, position: &Position, earlier: [PieceTo; 2], depth: i32, error: i32) {
        let bonus =
            (error * depth * tunables::correction_rate() / 192).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, slot) in self.0.iter().zip(slots(position, earlier)) {
            let entry = &table[slot][position.side_to_move().index()];
            entry.store(with_gravity(entry.load(Relaxed), bonus, LIMIT), Relaxed);
        }
    }
}

/// One position's entry in each table.
pub struct Correction<'a>([&'a AtomicI16; KINDS]);

impl Correction<'_> {
    /// What to add to the network's evaluation.
    #[inline(always)]
    pub fn amount(&self) -> i32 {
        let (non_pawn, piece) = (tunables::non_pawn_correction(), tunables::piece_correction());
        let weights = [
            tunables::pawn_correction(),
            non_pawn,
            non_pawn,
            piece,
            piece,
            tunables::last_move_correction(),
        ];
        (0..KINDS).map(|kind| weights[kind] * i32::from(self.0[kind].load(Relaxed))).sum::<i32>()
            / 640
    }
}

/// Pawns, each side's other pieces, minor pieces, major pieces, and the last two moves.
#[inline(always)]
fn slots(position: &Position, earlier: [PieceTo; 2]) -> [usize; KINDS] {
    let scatter = |bits: u64| bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 50;
    let with_kings = |pieces: Bitboard| {
        let pieces = pieces | position.role(Role::King);
        scatter(
            pieces.0 ^ (pieces & position.side(Color::White)).0.rotate_left(29) ^ pieces.0 >> 32,
        )
    };
    [
        position.pawn_key(),
        position.non_pawn_key(Color::White),
        position.non_pawn_key(Color::Black),
        with_kings(position.role(Role::Knight) | position.role(Role::Bishop)),
        with_kings(position.straight_sliders()),
        scatter((earlier[0].index() * PieceTo::COUNT + earlier[1].index()) as u64),
    ]
    .map(|key| key as usize % SLOTS)
}
