//! The files that a review writes.

use std::path::{Path, PathBuf};

use super::brief::{Brief, GoodMoves, MOST_ANSWERS};
use super::game::{Review, Source};
use super::notes::annotated;
use super::report::{Page, Summary, puzzles};
use crate::formats::pgn::{BadGame, Dialect, Entry, Revision};
use crate::support::files::{FileError, IncrementalFile, Replacement};

#[derive(Clone, Copy)]
pub struct OutputPaths<'a> {
    pub games: Option<&'a Path>,
    /// How `games` is written, if it is the input.
    pub in_place: Option<Dialect>,
    pub page: Option<&'a Path>,
    pub puzzles: Option<&'a Path>,
}

/// Where the annotated games go.
enum GamesOutput {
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
    pub summary: Summary,
    game_count: usize,
    pub has_bad_games: bool,
}

impl Outputs {
    pub fn open(paths: OutputPaths, player: Option<&str>) -> Result<Self, FileError> {
        let games = paths.games.map(|path| match paths.in_place {
            Some(dialect) => Revision::new(path, dialect).map(GamesOutput::InPlace),
            None => IncrementalFile::new(path).map(GamesOutput::Copy),
        });
        Ok(Self {
            games: games.transpose()?,
            puzzles: paths.puzzles.map(IncrementalFile::new).transpose()?,
            page: paths.page.map(Replacement::new).transpose()?.map(|file| (Page::default(), file)),
            player: player.map(str::to_owned),
            summary: Summary::new(player),
            game_count: 0,
            has_bad_games: false,
        })
    }

    /// Only the page and the puzzles repay the search for other good moves.
    pub fn brief(&self) -> Brief {
        let good_moves = match (&self.page, &self.puzzles) {
            (Some(_), _) => GoodMoves::ForEveryError,
            (None, Some(_)) => GoodMoves::ForPuzzles,
            (None, None) => GoodMoves::Never,
        };
        Brief { player: self.player.clone(), good_moves, is_for_practice: false }
    }

    pub fn has_files(&self) -> bool {
        self.games.is_some() || self.page.is_some() || self.puzzles.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.game_count == 0
    }

    pub fn add(
        &mut self,
        review: &Result<Review, BadGame>,
        source: &Source,
        entry: &Entry,
    ) -> Result<(), FileError> {
        match (&mut self.games, review) {
            (Some(GamesOutput::InPlace(revision)), Ok(review)) => {
                revision.replace(entry.number, entry.text(), annotated(review));
            }
            (Some(GamesOutput::Copy(file)), Ok(review)) => {
                file.append(annotated(review).to_string().as_bytes())?;
            }
            (Some(GamesOutput::Copy(file)), Err(_)) => {
                file.append(format!("{}\n\n", entry.source).as_bytes())?;
            }
            _ => {}
        }
        let player = self.player.as_deref();
        self.page.iter_mut().for_each(|(page, _)| page.add(review, source, player));
        self.game_count += 1;
        self.has_bad_games |= review.is_err();
        let Ok(review) = review else { return Ok(()) };
        self.summary.add(review);
        let lines: String =
            puzzles(review, player, MOST_ANSWERS).iter().map(|epd| format!("{epd}\n")).collect();
        self.puzzles.iter_mut().try_for_each(|file| file.append(lines.as_bytes()))
    }

    /// Saves each file, even if another fails, and none without a game. An unfinished review
    /// replaces no file: its games are merged into the input, or kept under the name that
    /// `on_set_aside` is given.
    pub fn close(self, is_finished: bool, on_set_aside: impl Fn(PathBuf)) -> Result<(), FileError> {
        if self.is_empty() {
            return Ok(());
        }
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
