//! The kernels for WebAssembly's SIMD128.

use std::arch::wasm32::*;
use std::mem::transmute;

use super::{ACTIVATION_ONE, Block};

#[inline(always)]
fn vectors(block: &Block) -> [v128; 4] {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(block.0) }
}

#[inline(always)]
pub fn dot(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let (zero, one) = (i16x8_splat(0), i16x8_splat(ACTIVATION_ONE as i16));
    let mut total = zero;
    for side in 0..2 {
        for (sums, weights) in sums[side].iter().zip(weights[side]) {
            for (sum, weight) in vectors(sums).into_iter().zip(vectors(weights)) {
                let activation = i16x8_min(i16x8_max(sum, zero), one);
                total =
                    i32x4_add(total, i32x4_dot_i16x8(i16x8_mul(activation, weight), activation));
            }
        }
    }
    // SAFETY: both types are 16 bytes of plain integers.
    let lanes: [i32; 4] = unsafe { transmute(total) };
    lanes.into_iter().fold(0, i32::wrapping_add)
}
