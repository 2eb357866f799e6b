//! The kernels for AVX-512.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{ACTIVATION_ONE, Block};

/// VBMI2 is not used, but leaves out the older processors that slow down for wide vectors.
pub fn is_detected() -> bool {
    super::avx2::is_detected()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi2")
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2,popcnt")]
pub fn run<T>(job: impl FnOnce() -> T) -> T {
    job()
}

#[inline(always)]
fn vector(block: &Block) -> __m512i {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(block.0) }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
pub fn dot(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(ACTIVATION_ONE as i16));
    let mut total = zero;
    for side in 0..2 {
        for (sums, weights) in sums[side].iter().zip(weights[side]) {
            let activation = _mm512_min_epi16(_mm512_max_epi16(vector(sums), zero), one);
            let weighted = _mm512_mullo_epi16(activation, vector(weights));
            total = _mm512_add_epi32(total, _mm512_madd_epi16(weighted, activation));
        }
    }
    _mm512_reduce_add_epi32(total)
}
