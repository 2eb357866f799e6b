//! The kernels for NEON.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{ACTIVATION_ONE, Block};

#[inline(always)]
fn vectors(block: &Block) -> [int16x8_t; 4] {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(block.0) }
}

#[inline]
#[target_feature(enable = "neon")]
pub fn dot(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(ACTIVATION_ONE as i16));
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for side in 0..2 {
        for (sums, weights) in sums[side].iter().zip(weights[side]) {
            for (sum, weight) in vectors(sums).into_iter().zip(vectors(weights)) {
                let activation = vminq_s16(vmaxq_s16(sum, zero), one);
                let weighted = vmulq_s16(activation, weight);
                low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(activation));
                high = vmlal_high_s16(high, weighted, activation);
            }
        }
    }
    vaddvq_s32(vaddq_s32(low, high))
}
