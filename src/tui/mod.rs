//! Playing and replaying games in a terminal.
//!
//! `session` and `cursor` hold the state and know nothing of terminals. The screens, and the
//! line-by-line `plain` game, turn keys into calls on them.

mod background_engine;
mod cursor;
mod game_list;
mod plain;
mod play_screen;
mod replay_screen;
mod scoresheet;
mod session;
mod terminal;
mod widgets;

pub use background_engine::BackgroundEngine;
pub use game_list::{GameList, describe};
pub use plain::play_plainly;
pub use play_screen::PlayScreen;
pub use replay_screen::ReplayScreen;
pub use scoresheet::Scoresheet;
pub use session::{Opponent, PlaySession};
pub use terminal::show;

#[derive(Debug, thiserror::Error)]
pub enum TuiError {
    #[error(transparent)]
    Terminal(#[from] std::io::Error),
    #[error(transparent)]
    Engine(#[from] crate::player::EngineFault),
}
