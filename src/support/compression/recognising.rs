//! Recognising a compressed file by its first bytes or its name.

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::support::files::SharedFile;

/// Enough to recognise each format.
pub const HEAD_BYTES: u64 = 263;
const EXTENSIONS: [&str; 6] = ["zst", "gz", "bz2", "zip", "tar", "tgz"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Zstandard,
    Gzip,
    Bzip2,
    Zip,
    Tar,
    /// A format that we know by name, but do not unpack.
    Other(&'static str),
}

impl Compression {
    /// By the first bytes, since standard input has no name.
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            // Lichess's files begin with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstandard,
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, 0x41 | 0x72, ..] => Self::Bzip2,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Other("xz"),
            [b'7', b'z', 0xbc, 0xaf, ..] => Self::Other("7z"),
            [b'R', b'a', b'r', b'!', 0x1a, ..] => Self::Other("RAR"),
            _ if matches!(head.get(257..263), Some(b"ustar\0" | b"ustar "))
                && head.contains(&0) =>
            {
                Self::Tar
            }
            _ => return None,
        })
    }
}

/// Whether a name promises a compressed file.
pub fn is_compressed_name(path: &Path) -> bool {
    has_extension(path, &EXTENSIONS)
}

/// We write only plain text, which must neither get a compressed file's name nor replace one.
pub fn refuse_as_output(path: &Path) -> io::Result<()> {
    let mut head = Vec::new();
    if path.is_file() {
        SharedFile::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    if is_compressed_name(path) || Compression::of(&head).is_some() {
        let cause = "compressed files are only read; unpack it, or choose another name";
        return Err(io::Error::new(ErrorKind::InvalidInput, cause));
    }
    Ok(())
}

/// As `games.pgn` and `games.pgn.gz` are for `pgn`.
pub fn is_named_as(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let path = path.as_ref();
    has_extension(path, extensions)
        || is_compressed_name(path) && has_extension(path.with_extension(""), extensions)
}

fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let found = path.as_ref().extension().unwrap_or_default();
    extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted))
}
