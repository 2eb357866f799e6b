//! Syzygy endgame tables: finding the files, and asking them about one position.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Mutex;
use std::{env, fs};

use shakmaty::Chess;
use shakmaty_syzygy::{MaybeRounded, ProbeError, SyzygyError, Tablebase};

use super::shakmaty_bridge;
use crate::chess::Position;
use crate::support::locked;

/// A result with perfect play, for the side to move.
pub use shakmaty_syzygy::Wdl;

/// The distance to zeroing, for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dtz {
    /// To the next capture, pawn move or mate: negative when losing, zero when drawn, and over
    /// 100 when the fifty-move rule comes first.
    pub plies: i32,
    /// Some tables count whole moves, and may then be one ply short.
    pub is_rounded: bool,
}

pub struct SyzygyFiles {
    library: Tablebase<Chess>,
    /// Each table that could not be read with the cause, and whether that has been reported.
    failures: Mutex<BTreeMap<String, bool>>,
}

impl SyzygyFiles {
    /// Opens what it can in folders listed as in `PATH`. The messages name each problem, and
    /// then count the tables.
    #[cfg(not(target_family = "wasm"))]
    pub fn open(folders: &OsStr) -> (Self, Vec<String>) {
        let (mut library, mut messages, mut counts) = (Tablebase::new(), Vec::new(), [0; 2]);
        for folder in env::split_paths(folders).filter(|folder| *folder != Path::new("")) {
            let entries = match fs::read_dir(super::as_spelt_on_disk(&folder)) {
                Ok(entries) => entries,
                Err(error) => {
                    messages.push(format!("skipped Syzygy folder {}: {error}", folder.display()));
                    continue;
                }
            };
            for path in entries.flatten().map(|entry| entry.path()) {
                let is_extension = |&known: &&str| path.extension().is_some_and(|it| it == known);
                let Some(kind) = ["rtbw", "rtbz"].iter().position(is_extension) else { continue };
                match library.add_file(&path) {
                    Ok(()) => counts[kind] += 1,
                    Err(error) => messages.push(format!("skipped {}: {error}", path.display())),
                }
            }
        }
        if counts != [0; 2] || messages.is_empty() {
            let ([wdl, dtz], pieces) = (counts, library.max_pieces());
            messages.push(format!(
                "found {wdl} WDL and {dtz} DTZ Syzygy tables, up to {pieces} pieces"
            ));
        }
        (Self { library, failures: Mutex::default() }, messages)
    }

    pub fn max_pieces(&self) -> usize {
        self.library.max_pieces()
    }

    /// The result, were the fifty-move clock at zero.
    pub fn result(&self, position: &Position) -> Option<Wdl> {
        self.noting(self.library.probe_wdl_after_zeroing(&shakmaty_bridge::position(position)?))
    }

    pub fn distance_to_zeroing(&self, position: &Position) -> Option<Dtz> {
        let distance =
            self.noting(self.library.probe_dtz(&shakmaty_bridge::position(position)?))?;
        let is_rounded = matches!(distance, MaybeRounded::Rounded(_));
        Some(Dtz { plies: distance.ignore_rounding().0, is_rounded })
    }

    /// One message for each unreadable table that has come to light since the last call.
    pub fn new_failures(&self) -> Vec<String> {
        let mut failures = locked(&self.failures);
        let unreported = failures.iter_mut().filter_map(|(table, is_reported)| {
            (!std::mem::replace(is_reported, true)).then_some(table)
        });
        unreported.map(|table| format!("the Syzygy {table}; playing without it")).collect()
    }

    fn noting<T>(&self, probe: Result<T, SyzygyError>) -> Option<T> {
        if let Err(SyzygyError::ProbeFailed { metric, material, error }) = &probe {
            let cause = match &**error {
                // The system's own refusal, such as too many open files, is no fault of the table.
                ProbeError::Read { error } if error.raw_os_error().is_some() => {
                    format!("cannot be read: {error}")
                }
                _ => "is damaged".to_owned(),
            };
            let mut failures = locked(&self.failures);
            failures.entry(format!("{metric} table {material} {cause}")).or_default();
        }
        probe.ok()
    }
}
