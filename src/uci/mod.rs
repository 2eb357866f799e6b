//! The engine's end of the Universal Chess Interface.
//!
//! `stdio` reads lines, `server` keeps searches stoppable, and `executor` carries commands out in
//! order.

mod command;
#[cfg(feature = "tools")]
mod completion;
#[cfg(feature = "tools")]
mod editor;
mod executor;
mod extras;
mod go;
mod output;
mod position;
mod reply;
mod search_order;
mod server;
mod stdio;
mod table;
mod view;
#[cfg(target_family = "wasm")]
mod web;

pub use command::is_command_word;
pub use reply::{NAME, coordinates};
pub use stdio::{serve_arguments, serve_standard_input};
#[cfg(all(any(test, fuzzing), feature = "tools"))]
pub use {command::Command, position::parse as parse_position, position::play as play_moves};
