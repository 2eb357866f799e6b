//! Vector kernels, chosen at run time. All of them wrap on overflow, so all give the same integers.
#![allow(unsafe_code)]

use std::fmt;

use super::ACTIVATION_ONE;

/// One cache line of weights or sums.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Block(pub [i16; Block::LANES]);

impl Block {
    pub const LANES: usize = 32;
}

/// An instruction set that this processor has. Only `available` makes one, which is what
/// the unsafe calls below rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl Simd {
    /// The levels that this processor runs, slowest first.
    pub fn available() -> Vec<Self> {
        let levels = [
            Some(Level::Baseline),
            #[cfg(target_arch = "x86_64")]
            avx2::is_detected().then_some(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::is_detected().then_some(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("neon").then_some(Level::Neon),
        ];
        levels.into_iter().flatten().map(Self).collect()
    }

    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self(Level::Baseline))
    }

    /// Runs ordinary code compiled for this level. Only what is inlined into `job` benefits,
    /// so mark the closure and its callees `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, job: impl FnOnce() -> T) -> T {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this level exists only if `avx2::is_detected`.
            Level::Avx2 => unsafe { avx2::run(job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this level exists only if `avx512::is_detected`.
            Level::Avx512 => unsafe { avx512::run(job) },
            _ => run_plainly(job),
        }
    }

    /// The sum, over both rows, of each weight times the square of its clipped activation.
    #[inline(always)]
    pub(super) fn squared_relu_dot(self, sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
        match self.0 {
            Level::Baseline => baseline_dot(sums, weights),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this level exists only if `avx2::is_detected`.
            Level::Avx2 => unsafe { avx2::dot(sums, weights) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this level exists only if `avx512::is_detected`.
            Level::Avx512 => unsafe { avx512::dot(sums, weights) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: this level exists only if NEON was detected.
            Level::Neon => unsafe { neon::dot(sums, weights) },
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:?}", self.0).to_lowercase())
    }
}

/// Never inlined, so that a caller pays for no stack frame of the level that it does not run.
#[inline(never)]
fn run_plainly<T>(job: impl FnOnce() -> T) -> T {
    job()
}

#[inline(never)]
fn baseline_dot(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let mut total = 0_i32;
    for side in 0..2 {
        for (sums, weights) in sums[side].iter().zip(weights[side]) {
            for (&sum, &weight) in sums.0.iter().zip(&weights.0) {
                let activation = sum.clamp(0, ACTIVATION_ONE as i16);
                let weighted = i32::from(activation.wrapping_mul(weight));
                total = total.wrapping_add(weighted * i32::from(activation));
            }
        }
    }
    total
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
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
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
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
}

#[cfg(target_arch = "aarch64")]
mod neon {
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
}
