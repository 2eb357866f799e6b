//! A run's folder and its `run.json`, described in docs/formats.md.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::nnue::Network;
use crate::support::compression;
use crate::support::files::{self, FileError};
use crate::train::TrainError;

const VERSION: u32 = 2;

/// Version 1 lacks the last three, and has other fields that nothing needs now.
#[derive(Default, Serialize, Deserialize)]
pub struct State {
    version: u32,
    pub seed: u64,
    pub seconds: f64,
    pub core_seconds: f64,
    /// How many positions the starting network counts for; 0 if it is untrained.
    #[serde(default)]
    pub start_worth: u64,
    /// The generations up to this one were there before, and are never deleted.
    #[serde(default)]
    inherited_generations: u64,
    #[serde(default)]
    pub steps: u64,
    #[serde(default)]
    pub samples: u64,
}

/// No other run can use it until this is dropped.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn lock(path: &Path) -> Result<Self, TrainError> {
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join("run.lock")));
        let folder = Self { path: path.to_owned(), _lock: lock.map_err(FileError::at(path))? };
        if matches!(folder._lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(folder.complaint("another run is using this folder"));
        }
        Ok(folder)
    }

    pub fn start(&self) -> PathBuf {
        self.path.join("generation-000.nnue")
    }

    pub fn best(&self) -> PathBuf {
        self.path.join("best.nnue")
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.path.join("learner.checkpoint")
    }

    pub fn generation(&self, number: u64) -> PathBuf {
        self.path.join(format!("generation-{number:03}.data"))
    }

    /// `None` if no run has begun here.
    pub fn state(&self) -> Result<Option<State>, TrainError> {
        let path = self.path.join("run.json");
        let complaint = |problem: String| TrainError::Content(path.clone(), problem);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(FileError::at(&path))?,
        };
        let state: State =
            serde_json::from_slice(&bytes).map_err(|it| complaint(it.to_string()))?;
        match state.version {
            VERSION => Ok(Some(state)),
            1 => self.inheriting(state).map(Some),
            other => Err(complaint(format!("run format version {other} needs a newer Spielmann"))),
        }
    }

    pub fn begin(&self, start: &Network, seed: u64, start_worth: u64) -> Result<State, TrainError> {
        if self.best().exists() {
            return Err(self.complaint("it holds a best.nnue but no run.json; choose a new folder"));
        }
        files::write_atomically(&self.start(), &start.to_bytes())?;
        self.inheriting(State { seed, start_worth, ..State::default() })
    }

    fn inheriting(&self, state: State) -> Result<State, TrainError> {
        Ok(State { version: VERSION, inherited_generations: self.last_generation()?, ..state })
    }

    pub fn save(&self, state: &State) -> Result<(), FileError> {
        let json = serde_json::to_vec_pretty(state).expect("the state is plain numbers");
        files::write_atomically(&self.path.join("run.json"), &json)
    }

    /// The files with games: first those that the user has put here, then the run's own in order.
    pub fn game_files(&self) -> Result<Vec<PathBuf>, FileError> {
        let entries = fs::read_dir(&self.path).and_then(|it| it.collect::<Result<Vec<_>, _>>());
        let mut paths =
            Vec::from_iter(entries.map_err(FileError::at(&self.path))?.iter().map(|it| it.path()));
        // A kill can leave a generation's file before it has its header.
        paths.retain(|path| {
            let has_games = path.extension().is_some_and(|it| it == "data")
                || compression::holds(path, &["pgn"]);
            has_games && path.metadata().is_ok_and(|it| it.len() > 0)
        });
        paths.sort_by_cached_key(|path| (generation_of(path), path.clone()));
        Ok(paths)
    }

    /// 0 if there is none.
    pub fn last_generation(&self) -> Result<u64, FileError> {
        Ok(self.game_files()?.last().and_then(|it| generation_of(it)).unwrap_or(0))
    }

    /// Deletes the oldest games that this run has played, until the rest fit in `most_bytes`.
    pub fn trim(&self, state: &State, most_bytes: u64) -> Result<(), FileError> {
        let is_own = |path: &&PathBuf| generation_of(path) > Some(state.inherited_generations);
        let mut newer_bytes = 0;
        for path in self.game_files()?.iter().rev().filter(is_own) {
            newer_bytes += path.metadata().map_err(FileError::at(path))?.len();
            if newer_bytes > most_bytes {
                fs::remove_file(path).map_err(FileError::at(path))?;
            }
        }
        Ok(())
    }

    pub fn complaint(&self, problem: &str) -> TrainError {
        TrainError::Content(self.path.clone(), problem.to_owned())
    }
}

fn generation_of(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_prefix("generation-")?.strip_suffix(".data")?.parse().ok()
}
