//! Adding and removing inputs' rows, with the accumulator held in registers meanwhile.

use super::Network;
use super::inputs::{Delta, Perspective};
use super::simd::{Block, LANES};

/// One side's accumulator, and what changes in them.
#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub network: &'a Network,
    pub delta: &'a Delta,
    pub view: Perspective,
}

impl Update<'_> {
    /// `registers` is how many blocks the processor can hold.
    #[inline(always)]
    pub fn apply(&self, registers: usize, before: &[Block], after: &mut [Block]) {
        let mut done = 0;
        if registers >= 16 {
            done = self.tiles::<16>(done, before, after);
            done = self.tiles::<12>(done, before, after);
        }
        if registers >= 8 {
            done = self.tiles::<8>(done, before, after);
        }
        if registers >= 4 {
            done = self.tiles::<4>(done, before, after);
        } else {
            done = self.tiles::<2>(done, before, after);
        }
        self.tiles::<1>(done, before, after);
    }

    /// Does as many whole tiles as fit after the first `done` blocks, and returns the new count.
    #[inline(always)]
    fn tiles<const N: usize>(
        &self,
        mut done: usize,
        before: &[Block],
        after: &mut [Block],
    ) -> usize {
        let (Self { network, delta, view }, length) = (*self, before.len());
        while let Some(&(mut tile)) = before[done..].first_chunk::<N>() {
            let pieces = |row: usize| &network.piece_weights[row * length + done..][..N];
            let threats = |row: usize| &network.threat_weights[row * length + done..][..N];
            for input in &delta.added.pieces {
                let row = pieces(input.row(view));
                combine(&mut tile, |block| row[block].0, i16::wrapping_add);
            }
            for input in &delta.removed.pieces {
                let row = pieces(input.row(view));
                combine(&mut tile, |block| row[block].0, i16::wrapping_sub);
            }
            for input in &delta.added.threats {
                let row = threats(input.row(view));
                combine(&mut tile, |block| row[block].widened(), i16::wrapping_add);
            }
            for input in &delta.removed.threats {
                let row = threats(input.row(view));
                combine(&mut tile, |block| row[block].widened(), i16::wrapping_sub);
            }
            after[done..][..N].copy_from_slice(&tile);
            done += N;
        }
        done
    }
}

#[inline(always)]
fn combine<const N: usize>(
    tile: &mut [Block; N],
    weights: impl Fn(usize) -> [i16; LANES],
    operation: impl Fn(i16, i16) -> i16,
) {
    for (block, tile) in tile.iter_mut().enumerate() {
        let weights = weights(block);
        // With iterators, the checks of a test build would keep this from being vectorised.
        #[allow(clippy::needless_range_loop)]
        for lane in 0..LANES {
            tile.0[lane] = operation(tile.0[lane], weights[lane]);
        }
    }
}
