//! What a person has practised, and so when each puzzle is due. docs/formats.md has the format.
//!
//! The file is only ever added to, so two commands can share it and nothing in it can be lost.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use chrono::{Days, NaiveDate};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::puzzle::Puzzle;
use crate::chess::Epd;
use crate::support::files::{FileError, Locked, SharedFile};

const VERSION: u64 = 1;
/// About a million attempts.
const MAX_BYTES: u64 = 256 << 20;
/// In days, after a puzzle is solved at first sight.
const FIRST_GAP: u64 = 3;
const LONGEST_GAP: u64 = 365;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Solved,
    SolvedWithHint,
    Missed,
}

/// One line of the file. Puzzles are in EPD.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Line {
    Heading { spielmann_practice: u64 },
    Attempt { date: String, grade: Grade, puzzle: String },
    Game { game: String, puzzles: Vec<String> },
}

#[derive(Clone, Copy)]
struct Schedule {
    due: NaiveDate,
    gap: u64,
}

impl Schedule {
    /// Solving a puzzle before it is due shows nothing new.
    fn after(old: Option<Self>, grade: Grade, date: NaiveDate) -> Self {
        let gap = match (grade, old) {
            (Grade::Missed, _) => 0,
            (Grade::SolvedWithHint, _) => 1,
            (Grade::Solved, None) => FIRST_GAP,
            (Grade::Solved, Some(old)) if date < old.due => return old,
            (Grade::Solved, Some(old)) => (old.gap * 5 / 2 + 1).min(LONGEST_GAP),
        };
        Self { due: date.checked_add_days(Days::new(gap)).unwrap_or(date), gap }
    }
}

pub struct Record {
    /// `None` if nothing is to be saved.
    path: Option<PathBuf>,
    today: NaiveDate,
    /// Each puzzle once, in the order in which they came.
    puzzles: Vec<Puzzle>,
    keys: HashSet<String>,
    schedules: HashMap<String, Schedule>,
    games: HashMap<String, Vec<Puzzle>>,
}

impl Record {
    /// In the folder where the platform keeps a user's data.
    pub fn usual_path() -> Option<PathBuf> {
        let folders = etcetera::base_strategy::choose_native_strategy().ok()?;
        Some(folders.data_dir().join("spielmann").join("practice.jsonl"))
    }

    /// A file that is not there yet is an empty record.
    pub fn open(path: Option<PathBuf>) -> Result<Self, FileError> {
        Self::open_on(path, chrono::Local::now().date_naive())
    }

    fn open_on(path: Option<PathBuf>, today: NaiveDate) -> Result<Self, FileError> {
        let (puzzles, keys, schedules, games) = Default::default();
        let mut record = Self { path: path.clone(), today, puzzles, keys, schedules, games };
        if let Some(path) = path.filter(|path| path.exists()) {
            record.read(&path).map_err(FileError::at(&path))?;
        }
        Ok(record)
    }

    fn read(&mut self, path: &Path) -> io::Result<()> {
        let file = path.metadata()?;
        if !file.is_file() || file.len() > MAX_BYTES {
            return Err(io::Error::other(format!("not a file of at most {} MB", MAX_BYTES >> 20)));
        }
        let text = io::read_to_string(SharedFile::open(path)?)?;
        let lines = (1..)
            .zip(text.trim_start_matches('\u{feff}').lines())
            .filter(|(_, line)| !line.trim().is_empty());
        for (index, (number, line)) in lines.enumerate() {
            let problem = match (index, serde_json::from_str(line)) {
                (_, Ok(Line::Heading { spielmann_practice: VERSION })) => continue,
                (_, Ok(Line::Heading { .. })) => "the record needs a newer Spielmann".to_owned(),
                (0, _) => "not a record of practice".to_owned(),
                (_, Ok(line)) if self.take_in(&line).is_some() => continue,
                _ => format!("line {number} is damaged; mend it or delete it"),
            };
            return Err(io::Error::other(problem));
        }
        Ok(())
    }

    /// `None` if the line makes no sense.
    fn take_in(&mut self, line: &Line) -> Option<()> {
        match line {
            Line::Heading { .. } => {}
            Line::Attempt { date, grade, puzzle } => {
                let key = self.meet(puzzle)?.key();
                let old = self.schedules.get(&key).copied();
                self.schedules.insert(key, Schedule::after(old, *grade, date.parse().ok()?));
            }
            Line::Game { game, puzzles } => {
                let puzzles = puzzles.iter().map(|it| self.meet(it)).collect::<Option<_>>()?;
                self.games.insert(game.clone(), puzzles);
            }
        }
        Some(())
    }

    fn meet(&mut self, epd: &str) -> Option<Puzzle> {
        let puzzle = Puzzle::of(epd.parse().ok()?)?;
        if self.keys.insert(puzzle.key()) {
            self.puzzles.push(puzzle.clone());
        }
        Some(puzzle)
    }

    /// All that were ever tried, or found in a game.
    pub fn puzzles(&self) -> &[Puzzle] {
        &self.puzzles
    }

    /// `None` if the puzzle has never been tried.
    pub fn due_date(&self, puzzle: &Puzzle) -> Option<NaiveDate> {
        self.schedules.get(&puzzle.key()).map(|it| it.due)
    }

    pub fn is_due(&self, puzzle: &Puzzle) -> bool {
        self.due_date(puzzle).is_none_or(|due| due <= self.today)
    }

    /// `None` if the game has not been reviewed.
    pub(super) fn puzzles_of(&self, game: &str) -> Option<&[Puzzle]> {
        self.games.get(game).map(Vec::as_slice)
    }

    pub fn add_attempt(&mut self, puzzle: &Puzzle, grade: Grade) -> Result<(), FileError> {
        let (date, puzzle) = (self.today.to_string(), puzzle.epd.to_string());
        self.add(&Line::Attempt { date, grade, puzzle })
    }

    pub(super) fn add_game(&mut self, game: &str, puzzles: Vec<Epd>) -> Result<(), FileError> {
        let puzzles = puzzles.iter().map(Epd::to_string).collect();
        self.add(&Line::Game { game: game.to_owned(), puzzles })
    }

    /// A line that could not be read again is not written.
    fn add(&mut self, line: &Line) -> Result<(), FileError> {
        let (Some(()), Some(path)) = (self.take_in(line), &self.path) else { return Ok(()) };
        let append = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            let mut file = Locked::open(path)?;
            let length = file.length()?;
            let heading = serde_json::to_string(&Line::Heading { spielmann_practice: VERSION })?;
            let before = match file.read(length.saturating_sub(1)..length)?[..] {
                [] => heading + "\n",
                [b'\n'] => String::new(),
                _ => "\n".to_owned(),
            };
            file.append(format!("{before}{}\n", serde_json::to_string(line)?).as_bytes())
        };
        append().map_err(FileError::at(path))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const FIXTURE: &str = include_str!("../../tests/fixtures/version-1-practice.jsonl");

    fn open(path: &Path, date: &str) -> Result<Record, FileError> {
        Record::open_on(Some(path.to_owned()), date.parse().unwrap())
    }

    #[test]
    fn a_missed_puzzle_comes_back_at_once_and_a_solved_one_ever_later() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/practice.jsonl");
        let puzzle = Puzzle::of("6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;".parse().unwrap()).unwrap();
        for (day, grade, due) in [
            ("03-01", Grade::Solved, "03-04"),
            ("03-02", Grade::Solved, "03-04"),
            ("03-04", Grade::Solved, "03-12"),
            ("03-12", Grade::Solved, "04-02"),
            ("04-02", Grade::Missed, "04-02"),
            ("04-02", Grade::Solved, "04-03"),
            ("04-03", Grade::SolvedWithHint, "04-04"),
        ] {
            let day_text = format!("2027-{day}");
            open(&path, &day_text).unwrap().add_attempt(&puzzle, grade).unwrap();
            let record = open(&path, &day_text).unwrap();
            assert_eq!(record.due_date(&puzzle).unwrap().to_string(), format!("2027-{due}"));
            assert_eq!((record.is_due(&puzzle), record.puzzles().len()), (day == due, 1));
        }
    }

    #[test]
    fn version_1_opens_whole_as_an_editor_saves_it_and_can_be_added_to() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        for text in
            [FIXTURE.to_owned(), format!("\u{feff}{}", FIXTURE.trim().replace('\n', "\r\n"))]
        {
            fs::write(&path, text).unwrap();
            let mut record = open(&path, "2027-01-09").unwrap();
            let first = record.puzzles_of("0badcafe-6-w").unwrap()[0].clone();
            record.add_attempt(&first, Grade::Missed).unwrap();
            let record = open(&path, "2027-01-09").unwrap();
            let dates = record.puzzles().iter().map(|it| record.due_date(it).unwrap().to_string());
            assert_eq!(Vec::from_iter(dates), ["2027-01-09", "2027-01-05"]);
        }
    }

    #[test]
    fn another_file_a_newer_record_and_a_damaged_line_are_refused_by_name() {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        for (text, cause) in [
            ("1. e4 *".to_owned(), "not a record"),
            (FIXTURE.replace(":1}", ":2}"), "newer Spielmann"),
            (FIXTURE.replace("2027-01-04", "Monday"), "line 3 is damaged"),
        ] {
            fs::write(&path, text).unwrap();
            assert!(
                open(&path, "2027-01-09").err().unwrap().to_string().contains(cause),
                "{cause}"
            );
        }
    }
}
