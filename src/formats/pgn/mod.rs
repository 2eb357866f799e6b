//! Portable Game Notation: read as people and programs really write it, written by the standard.
//!
//! `lexer` cuts bytes into tokens, `reader` gathers them into games, `moves` checks the movetext
//! against the rules, and `writer` prints the resulting `tree`.

mod appender;
mod lexer;
mod moves;
mod reader;
mod slot;
mod tree;
mod writer;

pub use appender::Appender;
pub use moves::without_number;
pub use reader::{BadGame, Entry, Reader};
pub use slot::Slot;
pub use tree::{Line, PgnGame, Ply, prose};

#[cfg(test)]
mod tests;
