//! Another program, spoken to in lines. Nothing it does can block us, and nothing outlives us.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::PlayerSpec;
use crate::formats::decode;
use crate::support::files::FileError;
use crate::support::lines::bounded_lines;

/// How long a program gets to end by itself.
const FAREWELL: Duration = Duration::from_millis(300);

pub struct Process {
    /// Whether the program is in a state to end by itself.
    pub will_quit: bool,
    child: Child,
    to_child: Sender<String>,
    from_child: Receiver<(String, Instant)>,
}

impl Process {
    pub fn start(program: &Path, spec: &PlayerSpec) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(&spec.arguments);
        if let Some(folder) = &spec.folder {
            command.current_dir(folder);
        }
        let open_log = |path: &PathBuf| {
            let log = File::options().create(true).append(true).open(path);
            log.map(Stdio::from).map_err(|cause| io::Error::other(FileError::at(path)(cause)))
        };
        let errors = spec.error_log.as_ref().map_or_else(|| Ok(Stdio::null()), open_log)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        // In a group of its own, so that what a wrapper script starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((to_child, outbox), (inbox, from_child)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(64));
        let process = Self { will_quit: true, child, to_child, from_child };

        let (mut stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new()
            .spawn(move || outbox.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            bounded_lines(BufReader::new(stdout))
                .flatten()
                .try_for_each(|line| inbox.send((decode(&line), Instant::now())))
        })?;
        Ok(process)
    }

    /// A dead program shows in the next `receive`.
    pub fn send(&self, line: &str) {
        log::debug!("to {}: {line}", self.child.id());
        let _ = self.to_child.send(format!("{line}\n"));
    }

    /// A line, and when it arrived.
    pub fn receive(&self, timeout: Duration) -> Result<(String, Instant), RecvTimeoutError> {
        let received = self.from_child.recv_timeout(timeout)?;
        log::debug!("from {}: {}", self.child.id(), crate::support::text::printable(&received.0));
        Ok(received)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let deadline = Instant::now() + if self.will_quit { FAREWELL } else { Duration::ZERO };
        while deadline
            .checked_duration_since(Instant::now())
            .is_some_and(|left| self.receive(left).is_ok())
        {}
        // The child has not been waited for, so its number cannot have passed to another process.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
