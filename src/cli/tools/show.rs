//! `spielmann show`

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Status;
use super::console::{self, print};
use super::inputs::PositionArgs;
use super::values::{Look, Overwrite, extension};
use crate::chess::Square;
use crate::render::{self, Scene};

/// Draw a position, in the terminal or as a picture
#[derive(clap::Args)]
#[command(after_help = "Example:\n  spielmann show --moves e4 e5 Nf3 --arrow b8c6 -o board.png")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Draw an arrow such as g1f3, or a ring such as e4; may be repeated
    #[arg(long, value_name = "SQUARES", value_parser = arrow, value_delimiter = ',')]
    arrow: Vec<(Square, Square)>,
    #[command(flatten)]
    look: Look,
    /// Write a picture: a .svg or .png file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let game = self.position.game()?;
        let scene = Scene { arrows: self.arrow, ..Scene::of_game(&game, self.look.flip) };
        let Some(path) = &self.output else {
            print(console::board(&game, &scene, self.look.ascii))?;
            return Ok(Status::Done);
        };
        let bytes = match extension(path).as_str() {
            "svg" => render::svg::board(&scene).into_bytes(),
            "png" => render::png(&scene)?,
            _ => bail!("{}: the name must end in .svg or .png", path.display()),
        };
        self.overwrite.replacement(path)?.commit_with(&bytes)?;
        Ok(Status::Done)
    }
}

fn arrow(text: &str) -> Result<(Square, Square), &'static str> {
    let (from, to) = text.split_at_checked(2).unwrap_or_default();
    let to = if to.is_empty() { from } else { to.trim_start_matches('-') };
    Square::from_name(from).zip(Square::from_name(to)).ok_or("expected two squares, as in g1f3")
}
