//! A file of floating-point numbers under a label: the form of checkpoints and of exact weights.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::support::files::{self, FileError};

/// `label` begins with the format's name and version, and says what the numbers belong to.
pub fn save(
    path: &Path,
    label: &[u8],
    numbers: impl Iterator<Item = f32>,
) -> Result<(), FileError> {
    let mut bytes = label.to_vec();
    numbers.for_each(|number| bytes.extend(number.to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    files::write_atomically(path, &bytes)
}

/// Whether a file of some other kind stands at `path`. These files' names are ours to choose, so
/// nobody has agreed to have it replaced.
pub fn is_taken(path: &Path) -> bool {
    let mut magic = [0; 6];
    let read = fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    path.exists() && (read.is_err() || ![b"SPMWGT", b"SPMFIT"].contains(&&magic))
}

pub enum Loaded {
    Absent,
    /// Damaged, or under another label.
    Unusable,
    Numbers(Vec<f32>),
}

pub fn load(path: &Path, label: &[u8], count: usize) -> Result<Loaded, FileError> {
    let length = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Loaded::Absent),
        found => found.map_err(FileError::at(path))?.len(),
    };
    if length != (label.len() + 4 * count + 4) as u64 {
        return Ok(Loaded::Unusable);
    }
    let bytes = fs::read(path).map_err(FileError::at(path))?;
    let numbers = bytes.split_last_chunk().and_then(|(checked, checksum)| {
        checked.strip_prefix(label).filter(|_| crc32fast::hash(checked).to_le_bytes() == *checksum)
    });
    let numbers = numbers.map(|bytes| bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)));
    let numbers =
        numbers.map(Vec::from_iter).filter(|numbers| numbers.iter().all(|it| it.is_finite()));
    Ok(numbers.map_or(Loaded::Unusable, Loaded::Numbers))
}
