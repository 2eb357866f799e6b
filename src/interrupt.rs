//! Ctrl-C and other requests to end, for work that must tidy up first.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What shells report for a process ended by Ctrl-C.
pub const EXIT_CODE: u8 = 130;

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on the first signal only makes `is_requested` true. A second ends the process.
pub fn watch() {
    let installed = ctrlc::set_handler(|| {
        if IS_REQUESTED.swap(true, Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
    });
    if let Err(error) = installed {
        log::warn!("signals will end the process at once: {error}");
    }
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Relaxed)
}
