//! Compressed files, unpacked as a stream.

use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Seek, Write};
use std::path::Path;
use std::thread::{self, JoinHandle};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use zip::ZipArchive;

/// Enough to recognise each format.
pub const HEAD_BYTES: u64 = 10;
const EXTENSIONS: [&str; 4] = ["zst", "gz", "bz2", "zip"];

pub type Stream<'a> = Box<dyn Read + Send + 'a>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Zstandard,
    Gzip,
    Bzip2,
    Zip,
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
            _ => return None,
        })
    }
}

/// Whether a name promises a compressed file.
pub fn is_compressed_name(path: &Path) -> bool {
    has_extension(path, &EXTENSIONS)
}

/// Whether a file is, or unpacks to, one with any of these extensions.
pub fn holds(path: &Path, extensions: &[&str]) -> bool {
    let in_archive = || {
        let archive = ZipArchive::new(File::open(path).ok()?).ok()?;
        Some(archive.file_names().flatten().any(|name| has_extension(&*name, extensions)))
    };
    has_extension(path, extensions)
        || is_compressed_name(path) && has_extension(path.with_extension(""), extensions)
        || path.is_file() && in_archive() == Some(true)
}

fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let found = path.as_ref().extension().unwrap_or_default();
    extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted))
}

/// The input itself, or what it unpacks to. Of an archive, the files with one of `extensions`
/// are read in turn, or all if none has one.
pub fn unpacked(
    mut input: impl Read + Send + 'static,
    extensions: &'static [&str],
) -> io::Result<Stream<'static>> {
    let mut head = Vec::new();
    input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let compression = Compression::of(&head);
    let input = io::Cursor::new(head).chain(input);
    let Some(compression) = compression else { return Ok(Box::new(input)) };
    let (pipe, mut output) = io::pipe()?;
    let unpack = move || match compression {
        Compression::Zstandard => unpack_zstandard(BufReader::new(input), &mut output),
        Compression::Gzip => copy(flate2::read::MultiGzDecoder::new(input), &mut output),
        Compression::Bzip2 => copy(bzip2::read::MultiBzDecoder::new(input), &mut output),
        Compression::Zip => unpack_zip(input, extensions, &mut output),
        Compression::Other(name) => Err(io::Error::other(format!("{name} is not supported"))),
    };
    Ok(Box::new(Unpacking { pipe, thread: Some(thread::Builder::new().spawn(unpack)?) }))
}

/// A thread unpacks into a pipe, which holds it back when the reader is slower.
struct Unpacking {
    pipe: PipeReader,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl Read for Unpacking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Filling the buffer makes what follows independent of the other thread's timing.
        let wanted = buffer.len() as u64;
        let count = io::copy(&mut (&self.pipe).take(wanted), &mut &mut *buffer)? as usize;
        if let Some(thread) = self.thread.take_if(|_| count == 0 && !buffer.is_empty()) {
            let ended = thread.join().unwrap_or_else(|_| Err(io::ErrorKind::InvalidData.into()));
            ended.map_err(|cause| io::Error::other(format!("cannot be unpacked: {cause}")))?;
        }
        Ok(count)
    }
}

fn copy(input: impl Read, output: &mut impl Write) -> io::Result<()> {
    io::copy(&mut BufReader::with_capacity(1 << 16, input), output).map(drop)
}

/// The library reads one frame, and a file may have many.
fn unpack_zstandard(mut input: impl BufRead, output: &mut impl Write) -> io::Result<()> {
    let mut frame = FrameDecoder::new();
    while !input.fill_buf()?.is_empty() {
        let started = StreamingDecoder::new_with_decoder(&mut input, &mut frame);
        match started.map(|decoder| copy(decoder, output)) {
            Ok(copied) => {
                copied?;
                let stored = frame.get_checksum_from_data();
                if stored.is_some() && stored != frame.get_calculated_checksum() {
                    return Err(io::Error::other("the checksum is wrong"));
                }
            }
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => copy(input.by_ref().take(length.into()), &mut io::sink())?,
            Err(cause) => return Err(io::Error::other(cause)),
        }
    }
    Ok(())
}

fn unpack_zip(input: impl Read, extensions: &[&str], output: &mut impl Write) -> io::Result<()> {
    // An archive's index is at its end, and a pipe cannot go back from there.
    let mut packed = tempfile::spooled_tempfile(4 << 20);
    copy(input, &mut packed)?;
    packed.rewind()?;
    let mut archive = ZipArchive::new(packed)?;
    let (mut wanted, mut others) = (Vec::new(), Vec::new());
    for (index, name) in archive.file_names().enumerate() {
        match &*name? {
            name if name.ends_with('/') || name.starts_with("__MACOSX/") => {}
            name if has_extension(name, extensions) => wanted.push(index),
            _ => others.push(index),
        }
    }
    for (count, index) in if wanted.is_empty() { others } else { wanted }.into_iter().enumerate() {
        if count > 0 {
            output.write_all(b"\n\n")?;
        }
        copy(archive.by_index(index)?, output)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpack(bytes: Vec<u8>) -> io::Result<String> {
        io::read_to_string(unpacked(io::Cursor::new(bytes), &["pgn"])?)
    }

    fn packed_three_ways(text: &str) -> [Vec<u8>; 3] {
        let bytes_of = |mut reader: Stream| {
            let mut bytes = Vec::new();
            reader.read_to_end(&mut bytes).map(|_| bytes).unwrap()
        };
        let (text, level) = (text.as_bytes(), ruzstd::encoding::CompressionLevel::Fastest);
        [
            [
                b"\x50\x2a\x4d\x18\x02\0\0\0ab".to_vec(),
                ruzstd::encoding::compress_to_vec(text, level),
            ]
            .concat(),
            bytes_of(Box::new(flate2::read::GzEncoder::new(text, Default::default()))),
            bytes_of(Box::new(bzip2::read::BzEncoder::new(text, Default::default()))),
        ]
    }

    #[test]
    fn every_part_of_a_joined_file_is_read() {
        for (first, second) in packed_three_ways("one ").into_iter().zip(packed_three_ways("two")) {
            assert_eq!(unpack([first, second].concat()).unwrap(), "one two");
        }
    }

    #[test]
    fn a_cut_or_damaged_file_is_an_error() {
        for whole in packed_three_ways("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *") {
            let mut damaged = whole.clone();
            damaged[whole.len() - 12] ^= 1;
            for bytes in [whole[..whole.len() - 6].to_vec(), damaged] {
                assert!(unpack(bytes).unwrap_err().to_string().starts_with("cannot be unpacked"));
            }
        }
    }

    #[test]
    fn an_archive_gives_the_files_that_are_asked_for() {
        let mut archive = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        for name in ["readme.txt", "a.pgn", "__MACOSX/._a.pgn", "more/B.PGN"] {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(name.as_bytes()).unwrap();
        }
        assert_eq!(unpack(archive.finish().unwrap().into_inner()).unwrap(), "a.pgn\n\nmore/B.PGN");
    }
}
