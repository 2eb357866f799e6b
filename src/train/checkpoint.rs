//! The state of a fit after an epoch, from which a killed fit goes on.

use std::fs;
use std::path::{Path, PathBuf};

use super::Model;
use super::optimizer::Optimizer;
use crate::files::{self, FileError};

/// The last byte is the format's version.
const MAGIC: &[u8; 8] = b"SPMFIT\0\x01";

pub struct Checkpoint {
    path: PathBuf,
    /// Identifies the data, the settings and the start, all of which must match to go on.
    fingerprint: u32,
}

impl Checkpoint {
    pub fn beside(network_path: &Path, fingerprint: u32) -> Self {
        Self { path: network_path.with_added_extension("checkpoint"), fingerprint }
    }

    pub fn save(
        &self,
        epochs_done: u32,
        model: &Model,
        optimizer: &Optimizer,
    ) -> Result<(), FileError> {
        let mut bytes =
            [MAGIC.as_slice(), &self.fingerprint.to_le_bytes(), &epochs_done.to_le_bytes()]
                .concat();
        let numbers = [&model.parameters, &optimizer.momentum, &optimizer.variance];
        bytes.extend(numbers.into_iter().flatten().flat_map(|number| number.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        files::write_atomically(&self.path, &bytes)
    }

    /// Returns the epochs already done, or `None` if there is no whole checkpoint of this fit.
    pub fn restore(&self, model: &mut Model, optimizer: &mut Optimizer) -> Option<u32> {
        let bytes = fs::read(&self.path).ok()?;
        let (checked, checksum) = bytes.split_last_chunk()?;
        let ([fingerprint, epochs_done, numbers @ ..], []) =
            checked.strip_prefix(MAGIC)?.as_chunks()
        else {
            return None;
        };
        let is_ours = *fingerprint == self.fingerprint.to_le_bytes()
            && numbers.len() == 3 * model.parameters.len();
        if !is_ours || *checksum != crc32fast::hash(checked).to_le_bytes() {
            return None;
        }
        let slots = [&mut model.parameters, &mut optimizer.momentum, &mut optimizer.variance];
        for (slot, &number) in slots.into_iter().flatten().zip(numbers) {
            *slot = f32::from_le_bytes(number);
        }
        Some(u32::from_le_bytes(*epochs_done))
    }

    pub fn discard(self) {
        let _ = fs::remove_file(self.path);
    }
}
