//! Playing and replaying games in a terminal.
//!
//! `sitting` and `cursor` hold the state and know nothing of terminals. The screens, and the
//! line-by-line `plain` game, turn keys into calls on them.

mod cursor;
mod game_list;
mod plain;
mod play_screen;
mod replay_screen;
mod scoresheet;
mod sitting;
mod terminal;
mod thinker;
mod widgets;

pub use game_list::{GameList, describe};
pub use plain::play_plainly;
pub use play_screen::PlayScreen;
pub use replay_screen::ReplayScreen;
pub use scoresheet::Scoresheet;
pub use sitting::{Opponent, Sitting};
pub use terminal::show;
pub use thinker::Thinker;

#[derive(Debug, thiserror::Error)]
pub enum TuiError {
    #[error(transparent)]
    Terminal(#[from] std::io::Error),
    #[error(transparent)]
    Engine(#[from] crate::uci::EngineFault),
}
