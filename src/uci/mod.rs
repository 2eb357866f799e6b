//! The Universal Chess Interface, from both ends.
//!
//! As an engine: `server` reads commands and keeps searches stoppable, `executor` carries them
//! out in order. As a GUI: `client` drives any engine, and `any_engine` hides whose it is.

#[cfg(feature = "tools")]
mod any_engine;
#[cfg(feature = "tools")]
mod client;
mod command;
mod executor;
mod extras;
mod go;
#[cfg(feature = "tools")]
mod heard;
mod output;
mod position;
#[cfg(feature = "tools")]
mod process;
mod reply;
mod server;

#[cfg(feature = "tools")]
pub use any_engine::{AnyEngine, EngineChoice, EngineFault};
#[cfg(feature = "tools")]
pub use client::{Client, Fault, Request};
pub use command::is_command_word;
pub use server::{serve_arguments, serve_standard_input};
#[cfg(all(any(test, fuzzing), feature = "tools"))]
pub use {
    command::Command, heard::parse_info, heard::parse_option, position::parse as parse_position,
};
