//! The evaluation network: 2 x 768 inputs, one hidden layer, and outputs chosen by piece count.

mod accumulator;
pub mod features;
mod file;
mod network;
mod simd;

pub use accumulator::{Accumulators, Change};
pub use file::NetworkError;
pub use network::{ACTIVATION_ONE, Network, OUTPUT_ONE, SCALE, Shape, ShapeError};
pub use simd::Simd;

#[cfg(test)]
mod tests;
