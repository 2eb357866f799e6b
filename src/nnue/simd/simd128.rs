//! The kernels for WebAssembly's SIMD128.

use std::arch::wasm32::*;
use std::mem::transmute;

pub use super::baseline::run;
use super::{ACTIVATION_ONE, Block, LANDINGS, LANES, QuadBlock, STEPS};
use crate::chess::Square;

#[inline(always)]
fn vectors(block: &Block) -> [v128; 4] {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(block.0) }
}

#[inline(always)]
pub fn dot(accumulator: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let (zero, one) = (i16x8_splat(0), i16x8_splat(ACTIVATION_ONE as i16));
    let mut total = zero;
    for side in 0..2 {
        for (accumulator, weights) in accumulator[side].iter().zip(weights[side]) {
            for (sum, weight) in vectors(accumulator).into_iter().zip(vectors(weights)) {
                let activation = i16x8_min(i16x8_max(sum, zero), one);
                total =
                    i32x4_add(total, i32x4_dot_i16x8(i16x8_mul(activation, weight), activation));
            }
        }
    }
    add_lanes(total)
}

#[inline(always)]
fn add_lanes(vector: v128) -> i32 {
    // SAFETY: both types are 16 bytes of plain integers.
    let lanes: [i32; 4] = unsafe { transmute(vector) };
    lanes.into_iter().fold(0, i32::wrapping_add)
}

#[inline(always)]
pub fn slider_attacks(sliders: [[u64; 4]; 2], empty: u64) -> [[u64; 4]; 2] {
    // SAFETY: both types are 64 bytes of plain integers.
    let sliders: [[v128; 2]; 2] = unsafe { transmute(sliders) };
    let mut reached = [[u64x2_splat(0); 2]; 2];
    for (kind, direction) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let (step, landing) = (STEPS[kind][direction], LANDINGS[kind][direction]);
        for (reached, sliders) in reached[kind].iter_mut().zip(sliders[kind]) {
            let up = fill(sliders, empty, landing, |bits, steps| u64x2_shl(bits, steps * step));
            let down =
                fill(sliders, empty, landing >> step, |bits, steps| u64x2_shr(bits, steps * step));
            *reached = v128_or(*reached, v128_or(up, down));
        }
    }
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(reached) }
}

#[inline(always)]
fn fill(mut sliders: v128, empty: u64, landing: u64, shift: impl Fn(v128, u32) -> v128) -> v128 {
    let mut open = u64x2_splat(empty & landing);
    for steps in [1, 2, 4] {
        sliders = v128_or(sliders, v128_and(open, shift(sliders, steps)));
        open = v128_and(open, shift(open, steps));
    }
    v128_and(u64x2_splat(landing), shift(sliders, 1))
}

#[inline(always)]
pub fn difference(sets: [&[u64; 12]; 2], changed: u64, left: &mut [u64; 16]) -> u32 {
    // SAFETY: both types are 96 bytes of plain integers.
    let [own, other]: [[v128; 6]; 2] = sets.map(|sets| unsafe { transmute(*sets) });
    let mut empty = 0;
    for (part, left) in left.as_chunks_mut::<2>().0[..6].iter_mut().enumerate() {
        let sets = v128_andnot(own[part], v128_andnot(other[part], u64x2_splat(changed)));
        // SAFETY: both types are 16 bytes of plain integers.
        *left = unsafe { transmute::<v128, [u64; 2]>(sets) };
        empty |= u32::from(i64x2_bitmask(i64x2_eq(sets, u64x2_splat(0)))) << (2 * part);
    }
    empty ^ 0xfff
}

#[inline(always)]
pub fn bits_at(boards: &[u64; 8], square: Square) -> u8 {
    // SAFETY: both types are 64 bytes of plain integers.
    let boards: [v128; 4] = unsafe { transmute(*boards) };
    let signs = |part: usize| i64x2_bitmask(i64x2_shl(boards[part], 63 - square.index() as u32));
    signs(0) | signs(1) << 2 | signs(2) << 4 | signs(3) << 6
}

/// Most activations are zero, so only the pairs of neurons that have another are visited.
#[inline(never)]
pub fn project(accumulator: [&[Block]; 2], weights: &[QuadBlock]) -> [i32; LANES] {
    let (zero, one) = (i16x8_splat(0), i16x8_splat(ACTIVATION_ONE as i16));
    let mut totals = [zero; LANES / 4];
    // The mover's weights are the even bytes, and the opponent's the odd ones.
    for (blocks, shift) in accumulator.into_iter().zip([8, 0]) {
        for (block, weights) in blocks.iter().zip(weights.as_chunks::<{ LANES / 2 }>().0) {
            let narrow = |sums| u16x8_shr(i16x8_min(i16x8_max(sums, zero), one), 1);
            let activations = vectors(block).map(narrow);
            let bits = |part: usize| u32::from(i32x4_bitmask(i32x4_ne(activations[part], zero)));
            let mut active = bits(0) | bits(1) << 4 | bits(2) << 8 | bits(3) << 12;
            // SAFETY: both types are 64 bytes of plain integers.
            let pairs: [u32; LANES / 2] = unsafe { transmute(activations) };
            while active != 0 {
                let pair = active.trailing_zeros() as usize % (LANES / 2);
                active &= active - 1;
                // SAFETY: both types are 128 bytes of plain integers.
                let weights: &[v128; LANES / 4] = unsafe { transmute(&weights[pair]) };
                for (total, &weights) in totals.iter_mut().zip(weights) {
                    let weights = i16x8_shr(i16x8_shl(weights, shift), 8);
                    *total = i32x4_add(*total, i32x4_dot_i16x8(weights, u32x4_splat(pairs[pair])));
                }
            }
        }
    }
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute(totals) }
}

#[inline(always)]
pub fn sum_dot([a, b, c]: [&Block; 3], other: &Block) -> i32 {
    let (a, b, c, other) = (vectors(a), vectors(b), vectors(c), vectors(other));
    let mut total = i32x4_splat(0);
    for part in 0..4 {
        let sum = i16x8_add(i16x8_add(a[part], b[part]), c[part]);
        total = i32x4_add(total, i32x4_dot_i16x8(sum, other[part]));
    }
    add_lanes(total)
}
