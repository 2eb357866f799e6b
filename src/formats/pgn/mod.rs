//! Portable Game Notation: read as people and programs really write it, written by the standard.
//!
//! `lexer` cuts text into tokens, `splitter` gathers them into games, `moves` checks the movetext
//! against the rules, `reader` hands on the resulting `tree`, and `writer` prints it.
//! `game_file` changes games within a file, for a game in play (`slot`) or a review (`revision`),
//! and `rewriting` keeps the bytes of what has not changed.

#[cfg(feature = "tools")]
mod clock;
#[cfg(feature = "tools")]
mod game_file;
mod lexer;
mod moves;
#[cfg(feature = "tools")]
mod names;
mod pieces;
mod reader;
#[cfg(feature = "tools")]
mod revision;
#[cfg(feature = "tools")]
mod rewriting;
#[cfg(feature = "tools")]
mod slot;
mod splitter;
mod tree;
mod words;
mod writer;

pub use pieces::PieceLetters;
pub use reader::{BadGame, Dialect, Entry, Reader};
pub use tree::{Line, PgnGame, Ply, prose};
pub use words::without_number;
#[cfg(feature = "tools")]
pub use {game_file::GameFile, names::name_key, names::name_words, revision::Revision, slot::Slot};

#[cfg(all(test, feature = "tools"))]
mod tests;
