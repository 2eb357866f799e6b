//! What a user should hear about a file, from places that have no way to print.

use std::sync::{Mutex, OnceLock};

use crate::support::locked;

static LISTENER: OnceLock<fn(&str)> = OnceLock::new();
/// Set while the notices must wait.
static WAITING: Mutex<Option<Vec<String>>> = Mutex::new(None);

/// Without a listener, as in a library, notices are dropped.
pub fn listen(listener: fn(&str)) {
    LISTENER.get_or_init(|| listener);
}

pub fn tell(notice: String) {
    match (&mut *locked(&WAITING), LISTENER.get()) {
        (Some(waiting), _) => waiting.push(notice),
        (None, Some(listener)) => listener(&notice),
        (None, None) => {}
    }
}

/// Notices wait until `job` has ended, since it uses the whole screen.
pub fn hold_during<T>(job: impl FnOnce() -> T) -> T {
    locked(&WAITING).get_or_insert_default();
    let result = job();
    let held = locked(&WAITING).take();
    held.into_iter().flatten().for_each(tell);
    result
}
