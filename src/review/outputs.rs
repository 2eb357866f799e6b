//! The files that a review writes.

use std::path::{Path, PathBuf};

use super::{Page, Review, Summary, annotated, puzzles};
use crate::formats::pgn::{BadGame, Entry, Revision};
use crate::support::files::{FileError, IncrementalFile, Replacement};

/// Where the annotated games go.
pub enum GamesOutput {
    /// Back among the other text of the input.
    InPlace(Revision),
    Copy(IncrementalFile),
}

pub struct Outputs {
    games: Option<GamesOutput>,
    puzzles: Option<IncrementalFile>,
    page: Option<(Page, Replacement)>,
    /// Whose puzzles and figures are wanted, if not everyone's.
    player: Option<String>,
    summary: Summary,
}

impl Outputs {
    pub fn new(
        games: Option<GamesOutput>,
        puzzles: Option<&Path>,
        page: Option<&Path>,
        player: Option<String>,
    ) -> Result<Self, FileError> {
        let puzzles = puzzles.map(IncrementalFile::new).transpose()?;
        let page = page.map(Replacement::new).transpose()?.map(|file| (Page::default(), file));
        Ok(Self { games, puzzles, page, player, summary: Summary::default() })
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub fn add(
        &mut self,
        review: &Result<Review, BadGame>,
        entry: &Entry,
    ) -> Result<(), FileError> {
        match (&mut self.games, review) {
            (Some(GamesOutput::InPlace(revision)), Ok(review)) => {
                revision.replace(entry.number, entry.text(), &annotated(review));
            }
            (Some(GamesOutput::Copy(file)), Ok(review)) => {
                file.append(annotated(review).to_string().as_bytes())?;
            }
            (Some(GamesOutput::Copy(file)), Err(_)) => {
                file.append(format!("{}\n\n", entry.source).as_bytes())?;
            }
            _ => {}
        }
        self.page.iter_mut().for_each(|(page, _)| page.add(review));
        let (Ok(review), player) = (review, self.player.as_deref()) else { return Ok(()) };
        self.summary.add(review, player);
        let lines: String = puzzles(review, player).iter().map(|epd| format!("{epd}\n")).collect();
        self.puzzles.iter_mut().try_for_each(|file| file.append(lines.as_bytes()))
    }

    /// Saves each file, even if another fails. An unfinished review replaces no file: its games
    /// are merged into the input, or kept under the name that `on_set_aside` is given.
    pub fn close(self, is_finished: bool, on_set_aside: impl Fn(PathBuf)) -> Result<(), FileError> {
        let games = self.games.map(|output| match output {
            GamesOutput::InPlace(revision) => revision.commit().map(|()| None),
            GamesOutput::Copy(file) => file.close(is_finished),
        });
        let puzzles = self.puzzles.map(|file| file.close(is_finished));
        let page = self.page.map(|(page, mut file)| {
            file.append(page.html(&self.summary).as_bytes())?;
            IncrementalFile::Replacing(file).close(is_finished)
        });
        let closed = [games, puzzles, page].into_iter().flatten();
        closed.map(|name| name.map(|name| name.map_or((), &on_set_aside))).fold(Ok(()), Result::and)
    }
}
