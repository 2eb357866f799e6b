//! The command line: UCI without arguments, and otherwise one of the subcommands in `tools`.

#[cfg(feature = "tools")]
mod tools;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::support::text::printable;
use crate::uci;

/// The whole program. It is public only for the binary's sake, and is not part of the API.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    survive_file_size_limit();
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let Some(first) = arguments.first().map(|first| first.to_string_lossy()) else {
        return exit_code(uci::serve_standard_input());
    };
    #[cfg(feature = "tune")]
    if first == "spsa" {
        return exit_code(io::stdout().write_all(crate::search::tunables::spsa_input().as_bytes()));
    }
    let is_subcommand = cfg!(feature = "tools") && ["bench", "help"].contains(&&*first);
    if !is_subcommand && first.split_whitespace().next().is_some_and(uci::is_command_word) {
        return exit_code(uci::serve_arguments(&arguments));
    }
    #[cfg(feature = "tools")]
    return tools::run();
    #[cfg(not(feature = "tools"))]
    exit_code(Err(io::Error::other(
        "this build has no subcommands; its arguments are UCI commands",
    )))
}

/// A write past `ulimit -f` then fails as on a full disk, and is taken back.
fn survive_file_size_limit() {
    #[cfg(unix)]
    {
        let unread = std::sync::Arc::<std::sync::atomic::AtomicBool>::default();
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, unread);
    }
}

fn exit_code(result: io::Result<()>) -> ExitCode {
    result.inspect_err(|error| warn(error)).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn warn(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "spielmann: {}", printable(&message.to_string()));
}
