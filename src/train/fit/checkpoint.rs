//! The state of a fit after a window of data, from which a killed fit goes on.

use std::fs;
use std::path::{Path, PathBuf};

use super::trainer::Trainer;
use crate::support::files::FileError;
use crate::train::floats::{self, Loaded};

/// The last byte is the format's version.
const MAGIC: &[u8; 8] = b"SPMFIT\0\x04";

pub struct Checkpoint {
    path: PathBuf,
    label: Vec<u8>,
}

impl Checkpoint {
    /// `fingerprint` identifies the data, the settings and the start, which must match to go on.
    pub fn beside(network_path: &Path, fingerprint: u32) -> Self {
        let label = [MAGIC.as_slice(), &fingerprint.to_le_bytes()].concat();
        Self { path: Self::path(network_path), label }
    }

    pub fn path(network_path: &Path) -> PathBuf {
        network_path.with_added_extension("checkpoint")
    }

    pub fn save(&self, windows_done: usize, trainer: &mut Trainer) -> Result<(), FileError> {
        let numbers = trainer.numbers_mut().map(|number| *number);
        floats::save(&self.path, &self.label, numbers.chain([windows_done as f32]))
    }

    /// Returns the windows already done: none, if there is no whole checkpoint of this fit.
    pub fn restore(&self, trainer: &mut Trainer) -> Result<usize, FileError> {
        let count = trainer.numbers_mut().count();
        let Loaded::Numbers(numbers) = floats::load(&self.path, &self.label, count + 1)? else {
            return Ok(0);
        };
        trainer.numbers_mut().zip(&numbers).for_each(|(slot, &number)| *slot = number);
        Ok(numbers[count] as usize)
    }

    pub fn discard(self) {
        let _ = fs::remove_file(self.path);
    }
}
