//! The size of the table that a hash file was saved from. docs/formats.md has its header.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::search::HASH_FILE_MAGIC;

const HEADER_BYTES: usize = 24;
const CLUSTERS_IN_A_MEGABYTE: u64 = (1 << 20) / 32;

/// `None` for a file that is not ours or is damaged, which is for the engine to say.
pub fn table_megabytes(path: &Path) -> io::Result<Option<u64>> {
    let (file, mut header) = (File::open(path)?, Vec::new());
    let length = file.metadata()?.len();
    file.take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    let is_ours = header.len() == HEADER_BYTES && header.starts_with(&HASH_FILE_MAGIC[..]);
    let clusters = header.last_chunk().map(|&bytes| u64::from_le_bytes(bytes));
    // Even an empty cluster takes a byte.
    Ok(clusters.filter(|&count| is_ours && count < length).map(|it| it / CLUSTERS_IN_A_MEGABYTE))
}
