//! The kernels for AVX-512.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{ACTIVATION_ONE, Block, LANDINGS, STEPS};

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

/// One vector for each pair of a diagonal and a straight direction.
#[inline]
#[target_feature(enable = "avx512f")]
pub fn slider_attacks(sliders: [[u64; 4]; 2], empty: u64) -> [[u64; 4]; 2] {
    // SAFETY: both types are 64 bytes of plain integers.
    let vector = |halves: [[u64; 4]; 2]| unsafe { transmute::<_, __m512i>(halves) };
    let (sliders, empty) = (vector(sliders), _mm512_set1_epi64(empty.cast_signed()));
    let mut reached = _mm512_setzero_si512();
    for direction in 0..2 {
        let step = vector([[STEPS[0][direction].into(); 4], [STEPS[1][direction].into(); 4]]);
        let landing = vector([[LANDINGS[0][direction]; 4], [LANDINGS[1][direction]; 4]]);
        let up = fill(sliders, empty, landing, step, |bits, by| _mm512_sllv_epi64(bits, by));
        let landing = _mm512_srlv_epi64(landing, step);
        let down = fill(sliders, empty, landing, step, |bits, by| _mm512_srlv_epi64(bits, by));
        reached = _mm512_or_si512(reached, _mm512_or_si512(up, down));
    }
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(reached) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn fill(
    mut sliders: __m512i,
    empty: __m512i,
    landing: __m512i,
    step: __m512i,
    shift: impl Fn(__m512i, __m512i) -> __m512i,
) -> __m512i {
    let mut open = _mm512_and_si512(empty, landing);
    for by in [step, _mm512_slli_epi64::<1>(step), _mm512_slli_epi64::<2>(step)] {
        sliders = _mm512_or_si512(sliders, _mm512_and_si512(open, shift(sliders, by)));
        open = _mm512_and_si512(open, shift(open, by));
    }
    _mm512_and_si512(landing, shift(sliders, step))
}
