//! The evaluation network (NNUE): pieces and threats as inputs, one hidden layer for each side,
//! and outputs chosen by piece count. Its `policy` rates quiet moves.

mod accumulator;
mod architecture;
mod file;
pub mod inputs;
mod network;
pub mod policy;
mod simd;
mod update;

pub use accumulator::Accumulators;
pub use architecture::{
    ACTIVATION_ONE, Architecture, ArchitectureError, OUTPUT_ONE, PIECE_INPUTS, SCALE, Tensor,
};
pub use file::NetworkError;
pub use network::Network;
pub use simd::{Simd, run_plainly};

#[cfg(test)]
pub mod tests;
