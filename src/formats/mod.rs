//! Other people's file formats: PGN, EPD files, Polyglot books and Syzygy tables.

mod decoding;
mod encoding;
mod epd_file;
pub mod pgn;
mod polyglot;
mod shakmaty_bridge;
mod syzygy;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub use decoding::{decode, decode_file};
pub use encoding::Encoding;
pub use epd_file::{EpdFileError, EpdReader};
pub use polyglot::Book;
pub use syzygy::{Dtz, SyzygyFiles, Wdl};

/// A GUI may send a path in Latin-1 where the disk has UTF-8, or wrap it in quotes.
pub fn as_spelt_on_disk(path: &Path) -> PathBuf {
    let respelt = PathBuf::from(decode(path.as_os_str().as_encoded_bytes()).trim_matches('"'));
    if !path.exists() && respelt.exists() { respelt } else { path.to_owned() }
}

/// Refuses pipes and devices, which could keep the engine waiting for ever.
pub fn open_regular_file(path: &Path) -> io::Result<File> {
    let path = as_spelt_on_disk(path);
    if fs::metadata(&path)?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::other("not a file"))
    }
}
