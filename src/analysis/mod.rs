//! Analysing positions: an engine's best lines, and test suites.

pub mod lines;
pub mod suite;
