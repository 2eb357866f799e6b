//! Alpha-beta search for one thread.
//!
//! `root` deepens iteratively and keeps the time, `tree` searches each node, `ordering` hands it
//! the moves, and `evaluation` scores the leaves. `mate` is a second search, for forced mates.

mod evaluation;
mod handicap;
mod limits;
mod mate;
mod ordering;
mod report;
mod root;
mod searcher;
mod tablebase;
mod transposition;
mod tree;
pub mod tunables;
pub mod value;
pub mod wdl;

pub use evaluation::correction::Corrections;
pub use evaluation::{material, static_evaluation};
pub use handicap::Handicap;
pub use limits::{Clock, Limits};
pub use ordering::lessons::{Label, Lesson};
pub use ordering::see;
pub use report::{Bound, Report, Score, SearchEvent, SearchResult};
pub use root::vote::elect;
pub use searcher::{Searcher, Task};
pub use tablebase::TablebaseProbe;
pub use transposition::file::{HashFileError, Header as HashFileHeader};
pub use transposition::{Reservation, TranspositionTable};

#[cfg(test)]
mod tests;
