//! The kernels for AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{ACTIVATION_ONE, Block, LANDINGS, LANES, QuadBlock, STEPS, narrow_activations};
use crate::chess::Square;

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
pub fn dot(accumulator: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(ACTIVATION_ONE as i16));
    let mut total = zero;
    for side in 0..2 {
        for (accumulator, weights) in accumulator[side].iter().zip(weights[side]) {
            for (sum, weight) in vectors(accumulator).into_iter().zip(vectors(weights)) {
                let activation = _mm256_min_epi16(_mm256_max_epi16(sum, zero), one);
                let weighted = _mm256_mullo_epi16(activation, weight);
                total = _mm256_add_epi32(total, _mm256_madd_epi16(weighted, activation));
            }
        }
    }
    add_lanes(total)
}

#[inline(always)]
fn add_lanes(vector: __m256i) -> i32 {
    // SAFETY: both types are 32 bytes of plain integers.
    let lanes: [i32; 8] = unsafe { transmute(vector) };
    lanes.into_iter().fold(0, i32::wrapping_add)
}

/// One vector for each direction, with a lane for each set of sliders.
#[inline]
#[target_feature(enable = "avx2")]
pub fn slider_attacks(sliders: [[u64; 4]; 2], empty: u64) -> [[u64; 4]; 2] {
    let mut reached = [_mm256_setzero_si256(); 2];
    for (kind, direction) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let (step, landing) = (STEPS[kind][direction], LANDINGS[kind][direction]);
        let [a, b, c, d] = sliders[kind].map(u64::cast_signed);
        let count = |steps: u32| _mm_cvtsi32_si128((steps * step) as i32);
        let up = |bits, steps| _mm256_sll_epi64(bits, count(steps));
        let down = |bits, steps| _mm256_srl_epi64(bits, count(steps));
        let sliders = _mm256_setr_epi64x(a, b, c, d);
        let both = _mm256_or_si256(
            fill(sliders, empty, landing, up),
            fill(sliders, empty, landing >> step, down),
        );
        reached[kind] = _mm256_or_si256(reached[kind], both);
    }
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute(reached) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn fill(
    mut sliders: __m256i,
    empty: u64,
    landing: u64,
    shift: impl Fn(__m256i, u32) -> __m256i,
) -> __m256i {
    let landing = _mm256_set1_epi64x(landing.cast_signed());
    let mut open = _mm256_and_si256(_mm256_set1_epi64x(empty.cast_signed()), landing);
    for steps in [1, 2, 4] {
        sliders = _mm256_or_si256(sliders, _mm256_and_si256(open, shift(sliders, steps)));
        open = _mm256_and_si256(open, shift(open, steps));
    }
    _mm256_and_si256(landing, shift(sliders, 1))
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn difference([own, other]: [&[u64; 12]; 2], changed: u64, left: &mut [u64; 16]) -> u32 {
    // SAFETY: both types are 192 bytes of plain integers.
    let [own, other] = unsafe { transmute::<[[u64; 12]; 2], [[__m256i; 3]; 2]>([*own, *other]) };
    let (changed, mut empty) = (_mm256_set1_epi64x(changed.cast_signed()), 0);
    for part in 0..3 {
        let rest = _mm256_andnot_si256(_mm256_andnot_si256(changed, other[part]), own[part]);
        // SAFETY: both types are 32 bytes of plain integers.
        left.as_chunks_mut().0[part] = unsafe { transmute::<__m256i, [u64; 4]>(rest) };
        let is_empty = _mm256_cmpeq_epi64(rest, _mm256_setzero_si256());
        empty |= _mm256_movemask_pd(_mm256_castsi256_pd(is_empty)) << (4 * part);
    }
    empty.cast_unsigned() ^ 0xfff
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn bits_at(boards: &[u64; 8], square: Square) -> u8 {
    // SAFETY: both types are 64 bytes of plain integers.
    let [low, high]: [__m256i; 2] = unsafe { transmute(*boards) };
    let to_sign = _mm256_set1_epi64x(63 - square.index() as i64);
    let signs =
        |boards| _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_sllv_epi64(boards, to_sign)));
    (signs(low) | signs(high) << 4) as u8
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn project(accumulator: [&[Block]; 2], weights: &[QuadBlock]) -> [i32; LANES] {
    let (mut totals, ones) = ([_mm256_setzero_si256(); 4], _mm256_set1_epi16(1));
    for ((own, other), weights) in
        accumulator[0].iter().zip(accumulator[1]).zip(weights.as_chunks::<16>().0)
    {
        // A broadcast from memory is free, and one from a register is not.
        let activations = narrow_activations([own, other]);
        for (&activations, weights) in std::hint::black_box(&activations).iter().zip(weights) {
            let activations = _mm256_set1_epi32(i32::from_le_bytes(activations));
            // SAFETY: both types are 128 bytes of plain integers.
            let weights: [__m256i; 4] = unsafe { transmute(weights.0) };
            for part in 0..4 {
                let pairs = _mm256_maddubs_epi16(activations, weights[part]);
                totals[part] = _mm256_add_epi32(totals[part], _mm256_madd_epi16(pairs, ones));
            }
        }
    }
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute(totals) }
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn sum_dot([a, b, c]: [&Block; 3], other: &Block) -> i32 {
    let (a, b, c, other) = (vectors(a), vectors(b), vectors(c), vectors(other));
    let products = |half: usize| {
        let sum = _mm256_add_epi16(_mm256_add_epi16(a[half], b[half]), c[half]);
        _mm256_madd_epi16(sum, other[half])
    };
    add_lanes(_mm256_add_epi32(products(0), products(1)))
}
