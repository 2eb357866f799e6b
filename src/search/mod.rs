//! Alpha-beta search. Read `deepening` and then `alpha_beta`; the other files are their steps.

mod alpha_beta;
mod correction;
mod deepening;
mod depth;
mod evaluation;
mod exchange;
mod history;
mod limits;
mod mate;
pub mod memory;
mod move_loop;
mod node;
mod ordering;
pub mod outlook;
mod picker;
mod pruning;
mod quiescence;
mod ranking;
mod report;
mod root;
mod searcher;
mod stack;
mod stop;
mod table;
mod tablebase;
mod time;
pub mod tunables;
pub mod value;

pub use evaluation::{Blur, static_evaluation};
pub use limits::{Clock, Limits};
pub use memory::OutOfMemory;
pub use report::{Bound, Report, Score};
pub use searcher::{Conclusion, Searcher, Task};
pub use stop::StopHandle;
pub use table::Table;
pub use tablebase::Tablebases;
