//! The kernels for AVX-512.

use std::arch::x86_64::*;
use std::mem::transmute;

pub use super::avx2::difference;
use super::{ACTIVATION_ONE, Block, LANDINGS, LANES, QuadBlock, STEPS, narrow_activations};
use crate::chess::Square;

/// VBMI2 is not used, but leaves out the older processors that slow down for wide vectors.
pub fn is_detected() -> bool {
    super::avx2::is_detected()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vnni")
        && is_x86_feature_detected!("avx512vbmi2")
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni,bmi1,bmi2,popcnt")]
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
pub fn dot(accumulator: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(ACTIVATION_ONE as i16));
    let mut total = zero;
    for side in 0..2 {
        for (accumulator, weights) in accumulator[side].iter().zip(weights[side]) {
            let activation = _mm512_min_epi16(_mm512_max_epi16(vector(accumulator), zero), one);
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

#[inline]
#[target_feature(enable = "avx512f")]
pub fn bits_at(boards: &[u64; 8], square: Square) -> u8 {
    // SAFETY: both types are 64 bytes of plain integers.
    let boards: __m512i = unsafe { transmute(*boards) };
    _mm512_test_epi64_mask(boards, _mm512_set1_epi64(1 << square.index()))
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub fn project(accumulator: [&[Block]; 2], weights: &[QuadBlock]) -> [i32; LANES] {
    // Four sums for each half, so that no product waits for the one before it.
    let mut totals = [[_mm512_setzero_si512(); 4]; 2];
    for ((own, other), weights) in
        accumulator[0].iter().zip(accumulator[1]).zip(weights.as_chunks::<16>().0)
    {
        // A broadcast from memory is free, and one from a register is not.
        let activations = narrow_activations([own, other]);
        let activations = std::hint::black_box(&activations);
        for place in 0..16 {
            let activations = _mm512_set1_epi32(i32::from_le_bytes(activations[place]));
            // SAFETY: both types are 128 bytes of plain integers.
            let weights: [__m512i; 2] = unsafe { transmute(weights[place].0) };
            for half in 0..2 {
                let total = &mut totals[half][place % 4];
                *total = _mm512_dpbusd_epi32(*total, activations, weights[half]);
            }
        }
    }
    let add = |[a, b, c, d]: [__m512i; 4]| {
        _mm512_add_epi32(_mm512_add_epi32(a, b), _mm512_add_epi32(c, d))
    };
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute([add(totals[0]), add(totals[1])]) }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
pub fn sum_dot([a, b, c]: [&Block; 3], other: &Block) -> i32 {
    let sum = _mm512_add_epi16(_mm512_add_epi16(vector(a), vector(b)), vector(c));
    _mm512_reduce_add_epi32(_mm512_madd_epi16(sum, vector(other)))
}
