//! Playing and replaying games, and practising, in a terminal.
//!
//! `session`, `cursor` and `practice` hold the state and know nothing of terminals. The screens, and the
//! line-by-line `plain` modes, turn keys into calls on them. `after_game` leads from a game to its review.

mod after_game;
mod background_engine;
mod cursor;
mod full_screen;
mod game_list;
mod move_entry;
mod plain;
mod play_screen;
mod practice;
mod practice_screen;
mod replay_screen;
mod scoresheet;
mod seating;
mod session;
mod study;
mod terminal;
mod widgets;

pub use after_game::{Coach, FrontEnd};
pub use background_engine::BackgroundEngine;
pub use full_screen::FullScreen;
pub use game_list::{GameList, ListRow, describe};
pub use plain::Plain;
pub use practice::Practice;
pub use practice_screen::PracticeScreen;
pub use replay_screen::ReplayScreen;
pub use scoresheet::Scoresheet;
pub use seating::{Seating, Sides};
pub use session::{Opponent, PlaySession};
pub use study::Destination;
pub use terminal::{Stage, show};

#[derive(Debug, thiserror::Error)]
pub enum TuiError {
    #[error(transparent)]
    Terminal(#[from] std::io::Error),
    #[error(transparent)]
    Engine(#[from] crate::player::EngineFault),
}
