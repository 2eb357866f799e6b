//! The kernels for NEON.

use std::arch::aarch64::*;
use std::mem::transmute;

pub use super::baseline::{difference, run, slider_attacks};
use super::{ACTIVATION_ONE, Block, LANES, QuadBlock, narrow_activations};
use crate::chess::Square;

#[inline(always)]
fn vectors(block: &Block) -> [int16x8_t; 4] {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(block.0) }
}

#[inline]
#[target_feature(enable = "neon")]
pub fn dot(accumulator: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(ACTIVATION_ONE as i16));
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for side in 0..2 {
        for (accumulator, weights) in accumulator[side].iter().zip(weights[side]) {
            for (sum, weight) in vectors(accumulator).into_iter().zip(vectors(weights)) {
                let activation = vminq_s16(vmaxq_s16(sum, zero), one);
                let weighted = vmulq_s16(activation, weight);
                low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(activation));
                high = vmlal_high_s16(high, weighted, activation);
            }
        }
    }
    vaddvq_s32(vaddq_s32(low, high))
}

#[inline]
#[target_feature(enable = "neon")]
pub fn bits_at(boards: &[u64; 8], square: Square) -> u8 {
    // SAFETY: both types are 64 bytes of plain integers.
    let bytes: [uint8x16_t; 4] = unsafe { transmute(*boards) };
    let weights = vcreate_u8(0x8040_2010_0804_0201);
    let places = vadd_u8(vcreate_u8(0x3830_2820_1810_0800), vdup_n_u8(square.rank()));
    let ranks = vqtbl4_u8(uint8x16x4_t(bytes[0], bytes[1], bytes[2], bytes[3]), places);
    vaddv_u8(vand_u8(vtst_u8(ranks, vdup_n_u8(1 << square.file())), weights))
}

#[inline]
#[target_feature(enable = "neon")]
pub fn project(accumulator: [&[Block]; 2], weights: &[QuadBlock]) -> [i32; LANES] {
    // Two neighbouring sums for each lane, which are added at the end.
    let mut totals = [vdupq_n_s32(0); LANES / 2];
    for ((own, other), weights) in
        accumulator[0].iter().zip(accumulator[1]).zip(weights.as_chunks::<16>().0)
    {
        for (activations, weights) in narrow_activations([own, other]).into_iter().zip(weights) {
            let activations = vreinterpretq_s8_s32(vdupq_n_s32(i32::from_le_bytes(activations)));
            // SAFETY: both types are 128 bytes of plain integers.
            let weights: [int8x16_t; 8] = unsafe { transmute(weights.0) };
            for part in 0..8 {
                let low = vmull_s8(vget_low_s8(activations), vget_low_s8(weights[part]));
                let high = vmull_high_s8(activations, weights[part]);
                totals[2 * part] = vpadalq_s16(totals[2 * part], low);
                totals[2 * part + 1] = vpadalq_s16(totals[2 * part + 1], high);
            }
        }
    }
    let totals: [int32x4_t; 8] =
        std::array::from_fn(|part| vpaddq_s32(totals[2 * part], totals[2 * part + 1]));
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute(totals) }
}

#[inline]
#[target_feature(enable = "neon")]
pub fn sum_dot([a, b, c]: [&Block; 3], other: &Block) -> i32 {
    let (a, b, c, other) = (vectors(a), vectors(b), vectors(c), vectors(other));
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for part in 0..4 {
        let sum = vaddq_s16(vaddq_s16(a[part], b[part]), c[part]);
        low = vmlal_s16(low, vget_low_s16(sum), vget_low_s16(other[part]));
        high = vmlal_high_s16(high, sum, other[part]);
    }
    vaddvq_s32(vaddq_s32(low, high))
}
