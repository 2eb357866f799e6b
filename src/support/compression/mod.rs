//! Compressed files and archives, unpacked as a stream.

mod message;
mod recognising;
#[cfg(feature = "compression")]
mod unpacking;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::Receiver;

use self::message::Message;
use self::recognising::{Compression, HEAD_BYTES, is_named_as};
pub use self::recognising::{is_compressed_name, refuse_as_output};
#[cfg(feature = "compression")]
use self::unpacking::unpack_on_thread;

/// Enough for each but tar.
const SHORT_HEAD_BYTES: u64 = 10;
/// The names of further files that are skipped are not kept.
const MOST_SKIPPED: usize = 20;

pub type Stream<'a> = Box<dyn Read + Send + 'a>;

/// Whether a file is, or unpacks to, one with any of these extensions.
pub fn holds(path: &Path, extensions: &'static [&str]) -> bool {
    let in_archive = || {
        let first = Unpacked::new(File::open(path).ok()?, extensions).ok()?;
        Some(is_named_as(first.name.as_ref()?, extensions))
    };
    is_named_as(path, extensions) || path.is_file() && in_archive() == Some(true)
}

/// The input itself, or each of the files that it unpacks to. Reading ends with the present file.
pub struct Unpacked {
    /// The present file's, if it is in an archive.
    pub name: Option<String>,
    /// The files passed over so far.
    pub skipped: Vec<String>,
    /// All of a plain input, and otherwise the chunk at hand.
    bytes: Stream<'static>,
    /// A thread unpacks, and is held back when the reader is slower.
    messages: Option<Receiver<Message>>,
    /// The name of a file whose beginning has ended the present one.
    next_name: Option<Option<String>>,
}

impl Unpacked {
    /// Of an archive, the files with one of `extensions` are read.
    pub fn new(
        mut input: impl Read + Send + 'static,
        extensions: &'static [&str],
    ) -> io::Result<Self> {
        // A pipe may be slow to give more than it has already.
        let mut head = vec![0; HEAD_BYTES as usize];
        let count = input.read(&mut head)?;
        head.truncate(count);
        input
            .by_ref()
            .take(SHORT_HEAD_BYTES.saturating_sub(count as u64))
            .read_to_end(&mut head)?;
        let is_packed = Compression::of(&head).is_some();
        let input = io::Cursor::new(head).chain(input);
        if !is_packed {
            return Ok(Self::plain(input));
        }
        let messages = Some(unpack_on_thread(input, extensions)?);
        let mut unpacked = Self { messages, ..Self::plain(io::empty()) };
        unpacked.next_file()?;
        Ok(unpacked)
    }

    pub fn plain(input: impl Read + Send + 'static) -> Self {
        Self {
            name: None,
            skipped: Vec::new(),
            bytes: Box::new(input),
            messages: None,
            next_name: None,
        }
    }

    /// Goes on to the next file, and tells whether there is one.
    pub fn next_file(&mut self) -> io::Result<bool> {
        while self.receive()? {}
        self.bytes = Box::new(io::empty());
        Ok(self.next_name.take().map(|name| self.name = name).is_some())
    }

    /// Tells whether the present file may have more.
    fn receive(&mut self) -> io::Result<bool> {
        let messages = self.messages.as_ref().filter(|_| self.next_name.is_none());
        match messages.and_then(|messages| messages.recv().ok()) {
            None => return Ok(false),
            Some(Message::File(name)) => self.next_name = Some(name),
            Some(Message::Bytes(bytes)) => self.bytes = Box::new(io::Cursor::new(bytes)),
            Some(Message::Skipped(name)) if self.skipped.len() < MOST_SKIPPED => {
                self.skipped.push(name)
            }
            Some(Message::Skipped(_)) => {}
            Some(Message::Failure(cause)) => {
                return Err(io::Error::other(format!("cannot be unpacked: {cause}")));
            }
        }
        Ok(true)
    }
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.bytes.read(buffer)?;
            if count > 0 || buffer.is_empty() || !self.receive()? {
                return Ok(count);
            }
        }
    }
}

#[cfg(not(feature = "compression"))]
fn unpack_on_thread(_: impl Read, _: &[&str]) -> io::Result<Receiver<Message>> {
    Err(io::Error::other("it is compressed, and this build lacks the feature `compression`"))
}

#[cfg(all(test, feature = "compression"))]
mod tests {
    use std::io::Write;

    use super::*;

    fn unpack(bytes: Vec<u8>) -> io::Result<String> {
        let mut files = Unpacked::new(io::Cursor::new(bytes), &["pgn"])?;
        let mut text = io::read_to_string(&mut files)?;
        while files.next_file()? {
            text += &format!(" | {}", io::read_to_string(&mut files)?);
        }
        text.extend(files.skipped.iter().map(|name| format!(", not {name}")));
        Ok(text)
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
        let text = unpack(archive.finish().unwrap().into_inner()).unwrap();
        assert_eq!(text, "a.pgn | more/B.PGN, not readme.txt");
    }

    #[test]
    fn a_tar_gives_its_compressed_files_and_is_never_cut_off_in_silence() {
        let mut archive = tar::Builder::new(Vec::new());
        let [_, _, packed] = packed_three_ways("one");
        for (name, bytes) in [("1.pgn.bz2", &*packed), ("a.txt", b"no"), ("2.pgn", b"two")] {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            archive.append_data(&mut header, name, bytes).unwrap();
        }
        let bytes = archive.into_inner().unwrap();
        assert_eq!(unpack(bytes.clone()).unwrap(), "one | two, not a.txt");
        assert!(unpack(bytes.repeat(2)).unwrap().starts_with("one | two | one | two"));
        assert!(unpack(bytes[..5 * 512 + 2].to_vec()).is_err());
    }
}
