//! `spielmann practise`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::console::print;
use super::inputs::EncodingArg;
use super::values::Look;
use crate::analysis::puzzle::read_puzzles;
use crate::cli::warn;
use crate::engine::Engine;
use crate::support::interrupt;
use crate::tui::{self, Practice, PracticeScreen};

/// Solve the puzzles from a review, or any EPD positions with a best move
#[derive(clap::Args)]
#[command(
    alias = "practice",
    after_help = "Example:\n  \
        spielmann review games.pgn --player Ann --puzzles mine.epd\n  \
        spielmann practise mine.epd"
)]
pub struct Args {
    /// An EPD file whose positions have bm
    file: PathBuf,
    /// Go line by line, as when input is a pipe
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    text: EncodingArg,
    #[command(flatten)]
    look: Look,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (puzzles, skipped) = read_puzzles(&self.file, self.text.encoding)?;
        if skipped > 0 {
            warn(format!(
                "{}: positions skipped for want of a bm move: {skipped}",
                self.file.display()
            ));
        }
        let mut practice = Practice::new(puzzles, Engine::new()?, self.look.flip);
        if self.plain || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            tui::practise_plainly(&mut practice, io::stdin().lock(), io::stdout())?;
        } else {
            let mut screen = PracticeScreen::new(&mut practice, self.look.ascii);
            tui::show(&mut screen, &interrupt::watch()).map_err(super::from_tui)?;
        }
        print(practice.summary())?;
        Ok(Status::Done)
    }
}
