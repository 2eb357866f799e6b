//! `spielmann perft`

use anyhow::Result;

use super::Status;
use super::console::print;
use super::inputs::PositionArgs;
use super::values::count_up_to;
use crate::chess::{CastlingStyle, Move};
use crate::engine::perft;
use crate::support::StopHandle;

/// Count the legal move sequences of a given length
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spielmann perft 5 --moves e4 e5")]
pub struct Args {
    /// Plies in each sequence
    #[arg(value_parser = count_up_to::<u8>(perft::MAX_DEPTH.into()))]
    depth: u8,
    #[command(flatten)]
    position: PositionArgs,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (position, stop) = (*self.position.game()?.position(), StopHandle::new());
        let style = CastlingStyle::for_chess960(position.needs_chess960());
        let show = |mv: Move, count| {
            if print(format!("{}: {count}", mv.coordinates(style))).is_err() {
                stop.stop();
            }
        };
        let total = perft::by_move(&position, self.depth, &stop, show);
        print(format!("\nNodes searched: {}", total.unwrap_or_default()))?;
        Ok(Status::Done)
    }
}
