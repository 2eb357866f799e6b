//! A fixed set of searches. Its node count identifies the search, and its time measures speed.

use std::fmt;
use std::time::Duration;

use web_time::Instant;

use super::{Engine, EngineError};
use crate::chess::Game;
use crate::nnue::Simd;
use crate::search::Limits;
use crate::support::StopHandle;

pub const DEFAULT_DEPTH: u32 = 13;

/// Openings, middlegames and endings from the engine's own games, one FEN to a line.
const POSITIONS: &str = include_str!("bench.fen");

pub struct Measurement {
    pub nodes: u64,
    pub elapsed: Duration,
}

impl fmt::Display for Measurement {
    /// OpenBench reads this line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let speed = self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6);
        write!(f, "{} nodes {speed:.0} nps", self.nodes)
    }
}

/// Searches with an engine of its own, so that no option changes the count.
pub fn run(depth: u32, simd: Simd, stop: &StopHandle) -> Result<Measurement, EngineError> {
    let (mut engine, limits) = (Engine::with_simd(simd)?, Limits::new().depth(depth));
    let (started, mut nodes) = (Instant::now(), 0);
    for fen in POSITIONS.lines() {
        let (game, mut searched) = (Game::from_position(fen.parse().map_err(EngineError::new)?), 0);
        engine.search(&game, &limits, stop, |report| searched = report.nodes);
        nodes += searched;
    }
    Ok(Measurement { nodes, elapsed: started.elapsed() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_simd_level_searches_the_same_nodes() {
        let count = |simd| run(8, simd, &StopHandle::new()).unwrap().nodes;
        let counts: Vec<u64> = Simd::available().into_iter().map(count).collect();
        assert!(counts[0] > 10_000 && counts.iter().all(|&count| count == counts[0]), "{counts:?}");
    }
}
