//! Vector kernels, chosen at run time. All of them wrap on overflow, so all give the same integers.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod baseline;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::fmt;

pub use self::baseline::run as run_plainly;
use super::ACTIVATION_ONE;
pub use super::architecture::LANES;
use crate::chess::{Bitboard, Square};

/// One cache line of weights, or of the accumulator.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Block(pub [i16; LANES]);

/// As many weights, of one byte each.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(32))]
pub struct NarrowBlock(pub [i8; LANES]);

impl NarrowBlock {
    #[inline(always)]
    pub fn widened(&self) -> [i16; LANES] {
        let mut lanes = [0; LANES];
        #[allow(clippy::needless_range_loop)]
        for lane in 0..LANES {
            lanes[lane] = self.0[lane].into();
        }
        lanes
    }
}

/// For each lane, the weights of four activations.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub struct QuadBlock(pub [[i8; 4]; LANES]);

/// In seven bits, so that two products with a byte fit in sixteen.
#[inline(always)]
pub fn narrow_activation(sum: i16) -> u8 {
    (sum.clamp(0, ACTIVATION_ONE as i16) >> 1) as u8
}

/// A block of each side's narrow activations, the mover's and the opponent's by turns.
#[inline(always)]
fn narrow_activations(accumulator: [&Block; 2]) -> [[u8; 4]; LANES / 2] {
    let narrow = |sum| u16::from(narrow_activation(sum));
    let mut pairs = [0_u16; LANES];
    #[allow(clippy::needless_range_loop)]
    for lane in 0..LANES {
        pairs[lane] =
            (narrow(accumulator[0].0[lane]) | narrow(accumulator[1].0[lane]) << 8).to_le();
    }
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { std::mem::transmute(pairs) }
}

/// For diagonal and then straight sliders, the two steps that lead up the board's numbering. The
/// other two directions are their opposites.
const STEPS: [[u32; 2]; 2] = [[9, 7], [8, 1]];
/// For each of those steps, the squares that it reaches without going round the edge.
const LANDINGS: [[u64; 2]; 2] =
    [[!Bitboard::file(0).0, !Bitboard::file(7).0], [!0, !Bitboard::file(0).0]];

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
    #[cfg(target_feature = "simd128")]
    Simd128,
}

/// Calls the level's own version of a function.
macro_rules! kernel {
    ($simd:ident, $name:ident $arguments:tt) => {
        // SAFETY: a level exists only if the processor has its instructions.
        #[allow(unused_unsafe)]
        unsafe {
            match $simd.0 {
                Level::Baseline => baseline::$name $arguments,
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => avx2::$name $arguments,
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => avx512::$name $arguments,
                #[cfg(target_arch = "aarch64")]
                Level::Neon => neon::$name $arguments,
                #[cfg(target_feature = "simd128")]
                Level::Simd128 => simd128::$name $arguments,
            }
        }
    };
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
            // WebAssembly cannot ask at run time.
            #[cfg(target_feature = "simd128")]
            Some(Level::Simd128),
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
        kernel!(self, run(job))
    }

    /// Like `run`, and the job gets the level as a constant, which rids it of the others' code.
    #[inline(always)]
    pub fn run_with_level<T>(self, job: impl FnOnce(Self) -> T) -> T {
        macro_rules! with {
            ($level:ident, $run:path) => {
                $run(
                    #[inline(always)]
                    move || job(Self(Level::$level)),
                )
            };
        }
        match self.0 {
            Level::Baseline => with!(Baseline, baseline::run),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this level exists only if `avx2::is_detected`.
            Level::Avx2 => unsafe { with!(Avx2, avx2::run) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: this level exists only if `avx512::is_detected`.
            Level::Avx512 => unsafe { with!(Avx512, avx512::run) },
            #[cfg(target_arch = "aarch64")]
            Level::Neon => with!(Neon, baseline::run),
            #[cfg(target_feature = "simd128")]
            Level::Simd128 => with!(Simd128, baseline::run),
        }
    }

    /// How many blocks of the accumulator its registers can hold.
    #[inline(always)]
    pub(super) fn registers(self) -> usize {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => 8,
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => 16,
            #[cfg(target_arch = "aarch64")]
            Level::Neon => 4,
            _ => 2,
        }
    }

    /// The attacks of four sets of diagonal sliders and four of straight ones, by Kogge-Stone
    /// fills, which take no branch.
    #[inline(always)]
    pub(super) fn slider_attacks(self, sliders: [[u64; 4]; 2], empty: u64) -> [[u64; 4]; 2] {
        kernel!(self, slider_attacks(sliders, empty))
    }

    /// Puts in `left` the squares of each own set that are `changed` or not in the other's. Returns
    /// a bit for each set that has any.
    #[inline(always)]
    pub(super) fn difference(
        self,
        sets: [&[u64; 12]; 2],
        changed: u64,
        left: &mut [u64; 16],
    ) -> u32 {
        kernel!(self, difference(sets, changed, left))
    }

    /// The square's bit of each of eight bitboards.
    #[inline(always)]
    pub(super) fn bits_at(self, boards: &[u64; 8], square: Square) -> u8 {
        kernel!(self, bits_at(boards, square))
    }

    /// For each lane, the sum of its weights times the narrow activations.
    #[inline(always)]
    pub(super) fn project(self, accumulator: [&[Block]; 2], weights: &[QuadBlock]) -> [i32; LANES] {
        kernel!(self, project(accumulator, weights))
    }

    /// The dot product of the sum of three blocks with another.
    #[inline(always)]
    pub(super) fn sum_dot(self, terms: [&Block; 3], other: &Block) -> i32 {
        kernel!(self, sum_dot(terms, other))
    }

    /// The sum, over both rows, of each weight times its SCReLU: the clipped activation, squared.
    #[inline(always)]
    pub(super) fn screlu_dot(self, accumulator: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
        kernel!(self, dot(accumulator, weights))
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:?}", self.0).to_lowercase())
    }
}
