//! The kernels in plain Rust, for any processor.

use super::{ACTIVATION_ONE, Block, LANDINGS, LANES, QuadBlock, STEPS, narrow_activations};
use crate::chess::Square;

#[inline(never)]
pub fn dot(accumulator: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
    let mut total = 0_i32;
    for side in 0..2 {
        for (accumulator, weights) in accumulator[side].iter().zip(weights[side]) {
            for (&sum, &weight) in accumulator.0.iter().zip(&weights.0) {
                let activation = sum.clamp(0, ACTIVATION_ONE as i16);
                let weighted = i32::from(activation.wrapping_mul(weight));
                total = total.wrapping_add(weighted * i32::from(activation));
            }
        }
    }
    total
}

#[inline(always)]
pub fn slider_attacks(sliders: [[u64; 4]; 2], empty: u64) -> [[u64; 4]; 2] {
    let mut reached = [[0; 4]; 2];
    for (kind, direction) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let (step, landing) = (STEPS[kind][direction], LANDINGS[kind][direction]);
        for (reached, sliders) in reached[kind].iter_mut().zip(sliders[kind]) {
            *reached |= fill(sliders, empty, landing, |bits, steps| bits << (steps * step))
                | fill(sliders, empty, landing >> step, |bits, steps| bits >> (steps * step));
        }
    }
    reached
}

#[inline(always)]
fn fill(mut sliders: u64, empty: u64, landing: u64, shift: impl Fn(u64, u32) -> u64) -> u64 {
    let mut open = empty & landing;
    for steps in [1, 2, 4] {
        sliders |= open & shift(sliders, steps);
        open &= shift(open, steps);
    }
    landing & shift(sliders, 1)
}

#[inline(always)]
pub fn difference([own, other]: [&[u64; 12]; 2], changed: u64, left: &mut [u64; 16]) -> u32 {
    let mut non_empty = 0;
    for set in (0..12).rev() {
        left[set] = own[set] & (changed | !other[set]);
        non_empty = 2 * non_empty + u32::from(left[set] != 0);
    }
    non_empty
}

#[inline(always)]
pub fn bits_at(boards: &[u64; 8], square: Square) -> u8 {
    boards.iter().rfold(0, |bits, board| 2 * bits + (board >> square.index() & 1) as u8)
}

/// Most activations are zero, so only the others are visited.
#[inline(never)]
pub fn project(accumulator: [&[Block]; 2], weights: &[QuadBlock]) -> [i32; LANES] {
    let mut totals = [0; LANES];
    for ((own, other), weights) in
        accumulator[0].iter().zip(accumulator[1]).zip(weights.chunks(LANES / 2))
    {
        let activations = narrow_activations([own, other]);
        let activations = activations.as_flattened();
        let mut active = activations.iter().rfold(0, |bits, &it| 2 * bits + u64::from(it != 0));
        while active != 0 {
            let index = active.trailing_zeros() as usize;
            active &= active - 1;
            // Shifts pick one weight of each four, in a way that the compiler can vectorise.
            let shift = 24 - 8 * (index % 4);
            for (total, quad) in totals.iter_mut().zip(&weights[index / 4].0) {
                let weight = i32::from_le_bytes(quad.map(i8::cast_unsigned)) << shift >> 24;
                *total += weight * i32::from(activations[index]);
            }
        }
    }
    totals
}

#[inline(always)]
pub fn sum_dot([a, b, c]: [&Block; 3], other: &Block) -> i32 {
    let sum = |lane: usize| a.0[lane].wrapping_add(b.0[lane]).wrapping_add(c.0[lane]);
    (0..LANES)
        .map(|lane| i32::from(sum(lane)) * i32::from(other.0[lane]))
        .fold(0, i32::wrapping_add)
}

/// Never inlined, so that a caller pays for no stack frame of the level that it does not run.
#[inline(never)]
pub fn run<T>(job: impl FnOnce() -> T) -> T {
    job()
}
