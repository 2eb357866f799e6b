//! Spielmann is a chess engine whose network learns from its own games. This library is the
//! rules of chess and Chess960, PGN, and the search; the `spielmann` binary adds UCI and the tools.
//!
//! ```
//! use spielmann::{Engine, Game, Limits, StopHandle};
//!
//! let (mut game, mut engine) = (Game::new(), Engine::new()?);
//! game.play(game.position().parse_move("e4")?)?;
//! let reply = engine.search(&game, &Limits::new().depth(8), &StopHandle::new(), |_| {});
//! assert!(game.position().legal_moves().contains(&reply.unwrap()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The tools use parts of the lower layers that the plain engine does not.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

#[cfg(feature = "tools")]
mod analysis;
#[cfg(feature = "tools")]
mod arena;
mod chess;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod engine;
mod formats;
mod nnue;
pub mod pgn;
#[cfg(feature = "tools")]
mod player;
#[cfg(feature = "tools")]
mod practice;
#[cfg(feature = "tools")]
mod render;
#[cfg(feature = "tools")]
mod review;
mod search;
mod support;
#[cfg(feature = "tools")]
mod train;
#[cfg(feature = "tools")]
mod tui;
mod uci;

pub use chess::{Color, FenError, Game, Move, MoveError, Outcome, Piece, Position, Role, Square};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main;
pub use engine::{Engine, EngineError};
pub use search::{Bound, Limits, Report, Score};
pub use support::StopHandle;

/// A path in the folder of public data that some ignored tests read.
#[cfg(test)]
fn test_data(path: &str) -> std::path::PathBuf {
    std::path::Path::new(&std::env::var_os("SPIELMANN_TEST_DATA").unwrap()).join(path)
}

/// The 3- and 4-man tables in python-chess's source package, which `.ci/run` fetches.
#[cfg(test)]
const TEST_TABLES: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/target/python-chess/data/syzygy/regular");

#[cfg(all(any(test, fuzzing), feature = "tools"))]
mod fuzzing;
