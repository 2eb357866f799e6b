//! Ctrl-C and other requests to end, for work that must tidy up first.

use std::io::{self, Read};
use std::sync::{Once, OnceLock, mpsc};
use std::thread;
use std::time::Duration;

use crate::support::StopHandle;
use crate::support::files;

/// What shells report for a process ended by Ctrl-C.
pub const EXIT_CODE: u8 = 130;
/// How long a read or write may still take once the work is stopped.
const GRACE: Duration = Duration::from_millis(100);

static WATCHER: OnceLock<StopHandle> = OnceLock::new();

/// From now on a signal ends the process, but never in the middle of a save.
pub fn protect_saves() {
    static INSTALLED: Once = Once::new();
    let on_signal = || match WATCHER.get() {
        Some(stop) if !stop.is_stopped() => stop.stop(),
        _ => files::exit_between_changes(EXIT_CODE),
    };
    INSTALLED.call_once(|| {
        if let Err(error) = ctrlc::set_handler(on_signal) {
            log::warn!("signals will end the process at once: {error}");
        }
    });
}

/// From now on the first signal only stops the returned handle. A second ends the process.
pub fn watch() -> StopHandle {
    watch_with(&StopHandle::new()).clone()
}

/// As `watch`, for a handle that is already in use. The first handle given is the one that counts.
pub fn watch_with(stop: &StopHandle) -> &'static StopHandle {
    let stop = WATCHER.get_or_init(|| stop.clone());
    protect_saves();
    stop
}

/// The handle that a signal stops, once there is one.
pub fn watcher() -> Option<&'static StopHandle> {
    WATCHER.get()
}

pub fn is_requested() -> bool {
    watcher().is_some_and(StopHandle::is_stopped)
}

/// Does a read or write that may block for ever, and gives it up soon after `stop`.
pub fn unless_stopped<T: Send + 'static>(
    stop: &StopHandle,
    operation: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(operation()))?;
    loop {
        let was_stopped = stop.is_stopped();
        match receiver.recv_timeout(GRACE) {
            Ok(result) => return result,
            Err(mpsc::RecvTimeoutError::Timeout) if !was_stopped => {}
            Err(_) => return Err(io::Error::other("interrupted")),
        }
    }
}

/// A pipe or a terminal, whose silence does not outlast `stop`.
pub struct StoppableInput<R> {
    /// Lost with a read that was given up.
    input: Option<R>,
    stop: StopHandle,
}

impl<R> StoppableInput<R> {
    pub fn new(input: R, stop: &StopHandle) -> Self {
        Self { input: Some(input), stop: stop.clone() }
    }
}

impl<R: Read + Send + 'static> Read for StoppableInput<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut input = self.input.take().ok_or(io::ErrorKind::NotConnected)?;
        let mut bytes = vec![0; buffer.len()];
        let read = move || Ok((input.read(&mut bytes), input, bytes));
        let (count, input, bytes) = unless_stopped(&self.stop, read)?;
        self.input = Some(input);
        count.inspect(|&count| buffer[..count].copy_from_slice(&bytes[..count]))
    }
}
