//! How long-running work tells its caller where it stands.

pub trait Progress {
    /// A stage of `total` steps begins.
    fn begin(&self, stage: &str, total: u64);
    /// `done` steps of the stage are finished.
    fn advance(&self, done: u64);
    /// A line worth keeping.
    fn note(&self, line: &str);
}

#[cfg(any(test, fuzzing))]
pub struct Silent;

#[cfg(any(test, fuzzing))]
impl Progress for Silent {
    fn begin(&self, _: &str, _: u64) {}
    fn advance(&self, _: u64) {}
    fn note(&self, _: &str) {}
}
