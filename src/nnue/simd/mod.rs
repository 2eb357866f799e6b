//! Vector kernels, chosen at run time. All of them wrap on overflow, so all give the same integers.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;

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
