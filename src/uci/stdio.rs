//! The server on standard input and output.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use super::output::Output;
use super::reply::NAME;
use super::server::Server;
use crate::support::lines::bounded_lines;

/// Speaks UCI until `quit` or the end of the input.
pub fn serve_standard_input() -> io::Result<()> {
    let is_on_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    if is_on_terminal {
        write_or_exit(&format!("{NAME}, a UCI chess engine. Type help for its commands.\n"));
        #[cfg(feature = "tools")]
        if let Some(editor) = super::editor::LineEditor::new() {
            return editor.serve();
        }
    }
    let mut server = Server::start(Arc::new(Output::new(write_or_exit)), is_on_terminal)?;
    let has_quit = bounded_lines(io::stdin().lock()).any(|line| server.accept(line).is_break());
    server.finish(has_quit);
    Ok(())
}

/// Takes each argument as a line, and lets every bounded search finish.
pub fn serve_arguments(lines: &[OsString]) -> io::Result<()> {
    let mut server = Server::start(Arc::new(Output::new(write_or_exit)), false)?;
    let _ = lines.iter().try_for_each(|line| server.accept(Ok(line.as_encoded_bytes().to_vec())));
    server.finish(false);
    Ok(())
}

/// Once nobody listens there is nothing left to do, so a closed pipe ends the process.
fn write_or_exit(lines: &str) {
    if io::stdout().write_all(lines.as_bytes()).is_err() {
        std::process::exit(0);
    }
}
