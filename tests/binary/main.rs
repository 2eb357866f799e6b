//! The real binary, as GUIs, scripts and people use it.

mod analysis;
mod games;
#[cfg(unix)]
mod matches;
#[cfg(unix)]
mod other_engines;
mod practice;
mod reading;
#[cfg(unix)]
mod refereeing;
mod released;
mod review;
#[cfg(unix)]
mod running;
#[cfg(unix)]
mod saving;
#[cfg(unix)]
mod scripted;
#[cfg(unix)]
mod settings;
#[cfg(target_os = "linux")]
mod shortage;
#[cfg(unix)]
mod stopping;
#[cfg(unix)]
mod tournaments;
mod training;
#[cfg(unix)]
mod tuning;
mod uci;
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
    // The record of practice must never be the real one.
    let homes = ["HOME", "XDG_DATA_HOME", "APPDATA"].map(|name| (name, folder));
    finish(Command::new(SPIELMANN).args(arguments).current_dir(folder).envs(homes), input)
}

fn run(arguments: &str, input: &str) -> Run {
    run_in(Path::new("."), arguments, input)
}
