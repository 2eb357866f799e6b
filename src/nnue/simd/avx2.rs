//! The kernels for AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{ACTIVATION_ONE, Block};

pub fn is_detected() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub fn run<T>(job: impl FnOnce() -> T) -> T {
    job()
}

#[inline(always)]
fn vectors(block: &Block) -> [__m256i; 2] {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(block.0) }
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn dot(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ACTIVATION_ONE as i16));
    let mut total = zero;
    for side in 0..2 {
        for (sums, weights) in sums[side].iter().zip(weights[side]) {
            for (sum, weight) in vectors(sums).into_iter().zip(vectors(weights)) {
                let activation = _mm256_min_epi16(_mm256_max_epi16(sum, zero), one);
                let weighted = _mm256_mullo_epi16(activation, weight);
                total = _mm256_add_epi32(total, _mm256_madd_epi16(weighted, activation));
            }
        }
    }
    // SAFETY: both types are 32 bytes of plain integers.
    let lanes: [i32; 8] = unsafe { transmute(total) };
    lanes.into_iter().fold(0, i32::wrapping_add)
}
