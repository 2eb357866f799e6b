//! The engine's end of the Universal Chess Interface.
//!
//! `server` reads commands and keeps searches stoppable, and `executor` carries them out in order.

mod command;
mod executor;
mod extras;
mod go;
mod output;
mod position;
mod reply;
mod server;

pub use command::is_command_word;
pub use reply::{NAME, coordinates};
pub use server::{serve_arguments, serve_standard_input};
#[cfg(all(any(test, fuzzing), feature = "tools"))]
pub use {command::Command, position::parse as parse_position};
