//! The kernels in plain Rust, for any processor.

use super::{ACTIVATION_ONE, Block, LANDINGS, STEPS};

#[inline(never)]
pub fn dot(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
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
