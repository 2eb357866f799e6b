//! Games to learn from, in a data file or in PGN whose comments hold the searches' scores.

use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::TrainError;
use super::data::{DataReader, DataWriter, GameRecord, Provenance};
use crate::chess::{Position, Verdict};
use crate::formats::pgn::{Dialect, PgnGame, Reader};
use crate::search::value::{MATE, MAX_EVALUATION};
use crate::search::wdl;
use crate::support::compression;
use crate::support::files::FileError;
use crate::support::progress::Progress;

/// Hands on each game of a file of either kind.
pub fn read(
    path: &Path,
    progress: &dyn Progress,
    mut on_game: impl FnMut(GameRecord) -> Result<(), FileError>,
) -> Result<(), TrainError> {
    if !compression::holds(path, &["pgn"]) {
        let mut reader = DataReader::open(path)?;
        while let Some(game) = reader.next_game()? {
            on_game(game)?;
        }
        return Ok(());
    }
    let (mut used, mut skipped) = (0, 0);
    for entry in Reader::open(path, Dialect::default()).map_err(FileError::at(path))?.telling(path)
    {
        match entry.map_err(FileError::at(path))?.game.ok().as_ref().and_then(scored_part) {
            Some(game) => on_game(game).map(|()| used += 1)?,
            None => skipped += 1,
        }
    }
    if used == 0 {
        let problem = "no finished game has scores, such as {+0.31/14}, after its moves";
        return Err(TrainError::Content(path.to_owned(), problem.to_owned()));
    } else if skipped > 0 {
        let why = "are unreadable, unfinished, forfeited or without scores";
        progress.note(&format!("{}: left out {skipped} games that {why}", path.display()));
    }
    Ok(())
}

/// Files of games as data files, which a fit can read in any order. PGN is converted, to
/// temporary files that last as long as this does.
#[derive(Default)]
pub struct DataFiles {
    pub paths: Vec<PathBuf>,
    converted: Vec<TempPath>,
}

impl DataFiles {
    pub fn of(paths: &[PathBuf], progress: &dyn Progress) -> Result<Self, TrainError> {
        let mut files = Self::default();
        for path in paths {
            if compression::holds(path, &["pgn"]) {
                let spare = NamedTempFile::new().map_err(FileError::at(&std::env::temp_dir()))?;
                let mut writer = DataWriter::open(spare.path(), Provenance::default(), |_| {})?;
                read(path, progress, |game| writer.append(&game))?;
                files.paths.push(spare.path().to_owned());
                files.converted.push(spare.into_temp_path());
            } else {
                files.paths.push(path.clone());
            }
        }
        Ok(files)
    }
}

/// The moves after the last one without a score, such as those after the book.
fn scored_part(game: &PgnGame) -> Option<GameRecord> {
    let verdict = Verdict::from_result(game.result())?;
    let is_fair = |ending: &str| ["normal", "adjudication"].contains(&&*ending.to_lowercase());
    let (positions, plies) = (game.positions(), &game.main_line.plies);
    let scored =
        plies.iter().zip(&positions).rev().map_while(|(ply, position)| {
            Some((ply.mv?, value_in(ply.comments.first()?, position)?))
        });
    let mut moves = Vec::from_iter(scored.take(GameRecord::MAX_MOVES));
    moves.reverse();
    let start = positions[plies.len() - moves.len()];
    (!moves.is_empty() && game.tag("Termination").is_none_or(is_fair)).then_some(GameRecord {
        start,
        moves,
        verdict,
    })
}

/// Reads `+0.31/14`, `-M5/20` or `#3/9`, which are for the side that moved.
fn value_in(comment: &str, position: &Position) -> Option<i16> {
    let (score, _) = comment.trim().split_once('/')?;
    let value = match score.split_once(['M', '#']) {
        Some(_) if score.contains('-') => -MATE,
        Some((sign, count)) => {
            (["", "+"].contains(&sign) && count.parse::<u16>().is_ok()).then_some(MATE)?
        }
        None => {
            let pawns = score.parse::<f64>().ok().filter(|pawns| pawns.is_finite())?;
            wdl::value_of(pawns, position).clamp(-MAX_EVALUATION, MAX_EVALUATION)
        }
    };
    Some(value as i16)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Option<Vec<i16>> {
        let record = scored_part(&Reader::of_bytes(text).next()?.ok()?.game.ok()?)?;
        assert_eq!(record.positions().len(), record.moves.len());
        Some(record.moves.iter().map(|&(_, value)| value).collect())
    }

    #[test]
    fn scores_are_read_after_the_book_and_only_from_fairly_finished_games() {
        let moves = "1. f3 {book} e5 {+1.00/9 0.1s} 2. g4 {-M2/5} Qh4# {+M1/3 0s, Black mates}";
        let pawn = wdl::value_of(1.0, &Position::start());
        assert_eq!(wdl::centipawns(pawn, &Position::start()), 100);
        assert_eq!(
            values(&format!("{moves} 0-1")),
            Some([pawn, -MATE, MATE].map(|it| it as i16).into())
        );
        assert_eq!(values(&format!("[Termination \"time forfeit\"] {moves} 0-1")), None);
        assert_eq!(
            [values("1. e4 {+0.10/3} *"), values("1. e4 {1/2 is fair?} e5 1-0")],
            [None, None]
        );
    }
}
