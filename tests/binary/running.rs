//! A command that is still running, to be talked to, interrupted or killed.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Run, SPIELMANN};

/// Only a command that hangs takes this long, however busy the machine is.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Running {
    pub child: Child,
    pub output: BufReader<ChildStdout>,
}

impl Running {
    /// The arguments are read by a shell, in which `$0` is Spielmann.
    pub fn start(folder: &Path, arguments: &str) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("exec \"$0\" {arguments}"), SPIELMANN]).current_dir(folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn send(&mut self, text: &str) {
        let _ = self.child.stdin.as_mut().unwrap().write_all(text.as_bytes());
    }

    /// Reads up to the line that holds this text.
    pub fn expect(&mut self, text: &str) {
        assert!((&mut self.output).lines().any(|line| line.unwrap().contains(text)), "{text}");
    }

    pub fn interrupt(&self) {
        let script = format!("kill -INT {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    /// Waits for the end, without closing the input or reading the output before it.
    pub fn wait(mut self) -> Run {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.output.read_to_string(&mut stdout).unwrap();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        Run { code: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
