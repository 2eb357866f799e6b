//! The real binary, as GUIs, scripts and people use it.

#[cfg(feature = "tools")]
mod analysis;
#[cfg(feature = "tools")]
mod games;
#[cfg(all(unix, feature = "tools"))]
mod matches;
#[cfg(all(unix, feature = "tools"))]
mod other_engines;
#[cfg(feature = "tools")]
mod reading;
#[cfg(all(unix, feature = "tools"))]
mod refereeing;
#[cfg(feature = "tools")]
mod released;
#[cfg(feature = "tools")]
mod review;
#[cfg(all(unix, feature = "tools"))]
mod running;
#[cfg(all(unix, feature = "tools"))]
mod saving;
#[cfg(all(unix, feature = "tools"))]
mod scripted;
#[cfg(all(unix, feature = "tools"))]
mod settings;
#[cfg(all(target_os = "linux", feature = "tools"))]
mod shortage;
#[cfg(all(unix, feature = "tools"))]
mod stopping;
#[cfg(all(unix, feature = "tools"))]
mod tournaments;
#[cfg(feature = "tools")]
mod training;
#[cfg(all(unix, feature = "tools"))]
mod tuning;
mod uci;
#[cfg(feature = "tools")]
mod variety;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const SPIELMANN: &str = env!("CARGO_BIN_EXE_spielmann");

#[derive(Debug)]
struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs in `folder`. In the arguments a space parts words, and `~` stands for a space within one.
fn run_in(folder: &Path, arguments: &str, input: &str) -> Run {
    let arguments = arguments.split_whitespace().map(|word| word.replace('~', " "));
    finish(Command::new(SPIELMANN).args(arguments).current_dir(folder), input)
}

fn run(arguments: &str, input: &str) -> Run {
    run_in(Path::new("."), arguments, input)
}
