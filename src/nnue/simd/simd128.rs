//! The kernels for WebAssembly's SIMD128.

use std::arch::wasm32::*;
use std::mem::transmute;

pub use super::baseline::{difference, run, slider_attacks};
use super::{ACTIVATION_ONE, Block, LANES, QuadBlock, narrow_activations};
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
pub fn bits_at(boards: &[u64; 8], square: Square) -> u8 {
    // SAFETY: both types are 64 bytes of plain integers.
    let boards: [v128; 4] = unsafe { transmute(*boards) };
    let signs = |part: usize| i64x2_bitmask(i64x2_shl(boards[part], 63 - square.index() as u32));
    signs(0) | signs(1) << 2 | signs(2) << 4 | signs(3) << 6
}

/// Half the lanes at a time, since the sums of all would not fit in the registers.
#[inline(always)]
pub fn project(accumulator: [&[Block]; 2], weights: &[QuadBlock]) -> [i32; LANES] {
    let mut projected = [i32x4_splat(0); LANES / 4];
    for (half, projected) in projected.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        // Two neighbouring sums for each lane, which are added at the end.
        let mut totals = [[i32x4_splat(0); 2]; 4];
        for ((own, other), weights) in
            accumulator[0].iter().zip(accumulator[1]).zip(weights.as_chunks::<16>().0)
        {
            for (activations, weights) in narrow_activations([own, other]).into_iter().zip(weights)
            {
                let activations =
                    u16x8_extend_low_u8x16(u32x4_splat(u32::from_le_bytes(activations)));
                // SAFETY: both types are 128 bytes of plain integers.
                let weights: [[v128; 4]; 2] = unsafe { transmute(weights.0) };
                for ([low, high], &weights) in totals.iter_mut().zip(&weights[half]) {
                    *low = i32x4_add(
                        *low,
                        i32x4_dot_i16x8(activations, i16x8_extend_low_i8x16(weights)),
                    );
                    *high = i32x4_add(
                        *high,
                        i32x4_dot_i16x8(activations, i16x8_extend_high_i8x16(weights)),
                    );
                }
            }
        }
        *projected = totals.map(|[low, high]| {
            i32x4_add(
                i32x4_shuffle::<0, 2, 4, 6>(low, high),
                i32x4_shuffle::<1, 3, 5, 7>(low, high),
            )
        });
    }
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute(projected) }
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
