//! The thread that unpacks: it goes through compressed streams and archives, to the files in them.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use zip::ZipArchive;

use super::message::Message;
use super::recognising::{Compression, HEAD_BYTES, is_named_as};

const CHUNK_BYTES: u64 = 1 << 16;
/// Enough for compressed files in a compressed archive in another archive.
const MOST_LAYERS: usize = 5;

/// Only the files of an archive that have one of `extensions` are passed on.
pub fn unpack_on_thread(
    mut input: impl Read + Send + 'static,
    extensions: &'static [&'static str],
) -> io::Result<Receiver<Message>> {
    let (output, messages) = mpsc::sync_channel(2);
    std::thread::Builder::new().spawn(move || {
        let unpacker = Unpacker { output, extensions };
        let unpack = std::panic::AssertUnwindSafe(|| unpacker.unpack(&mut input, None, 0));
        let ending =
            std::panic::catch_unwind(unpack).unwrap_or(Err(io::ErrorKind::InvalidData.into()));
        let _ = ending.map_err(|cause| unpacker.send(Message::Failure(cause)));
    })?;
    Ok(messages)
}

struct Unpacker {
    output: SyncSender<Message>,
    extensions: &'static [&'static str],
}

impl Unpacker {
    fn unpack(&self, input: &mut dyn Read, name: Option<&str>, layers: usize) -> io::Result<()> {
        let mut head = Vec::new();
        input.take(HEAD_BYTES).read_to_end(&mut head)?;
        let (compression, mut input) = (Compression::of(&head), head.as_slice().chain(input));
        let inner = |input: &mut dyn Read| self.unpack(input, name, layers + 1);
        match compression {
            None => self.pass_on(&mut input, name),
            Some(_) if layers == MOST_LAYERS => {
                Err(io::Error::other(format!("it is packed more than {MOST_LAYERS} times over")))
            }
            Some(Compression::Zstandard) => inner(&mut Zstandard::new(BufReader::new(input))),
            Some(Compression::Gzip) => inner(&mut flate2::read::MultiGzDecoder::new(input)),
            Some(Compression::Bzip2) => inner(&mut bzip2::read::MultiBzDecoder::new(input)),
            Some(Compression::Zip) => self.unpack_zip(&mut input, layers + 1),
            Some(Compression::Tar) => self.unpack_tar(&mut input, layers + 1),
            Some(Compression::Other(kind)) => {
                Err(io::Error::other(format!("{kind} is not supported")))
            }
        }
    }

    fn pass_on(&self, input: &mut dyn Read, name: Option<&str>) -> io::Result<()> {
        self.send(Message::File(name.map(str::to_owned)))?;
        loop {
            let mut bytes = Vec::with_capacity(CHUNK_BYTES as usize);
            let read = input.take(CHUNK_BYTES).read_to_end(&mut bytes);
            self.send(Message::Bytes(bytes))?;
            if read? == 0 {
                return Ok(());
            }
        }
    }

    /// All files are read if none has a wanted name.
    fn unpack_zip(&self, input: &mut dyn Read, layers: usize) -> io::Result<()> {
        // The index is at the end, and a pipe cannot go back from there.
        let mut packed = tempfile::spooled_tempfile(4 << 20);
        io::copy(input, &mut packed).and_then(|_| packed.flush()).and_then(|()| packed.rewind())?;
        let mut archive = ZipArchive::new(packed)?;
        let names = archive.file_names().map(|name| name.map(String::from));
        let mut files =
            Vec::from_iter(names.collect::<Result<Vec<_>, _>>()?.into_iter().enumerate());
        files.retain(|(_, name)| !name.ends_with('/') && !is_made_by_macos(name));
        let has_wanted = files.iter().any(|(_, name)| is_named_as(name, self.extensions));
        for (index, name) in files {
            if has_wanted && !is_named_as(&name, self.extensions) {
                self.send(Message::Skipped(name))?;
            } else {
                self.unpack(&mut archive.by_index(index)?, Some(&name), layers)?;
            }
        }
        Ok(())
    }

    fn unpack_tar(&self, input: &mut dyn Read, layers: usize) -> io::Result<()> {
        for file in tar::Archive::new(&mut *input).entries()? {
            let mut file = file?;
            let name = String::from_utf8_lossy(&file.path_bytes()).into_owned();
            if !file.header().entry_type().is_file() || is_made_by_macos(&name) {
                continue;
            } else if is_named_as(&name, self.extensions) {
                self.unpack(&mut file, Some(&name), layers)?;
            } else {
                self.send(Message::Skipped(name))?;
            }
        }
        // A checksum may follow, and so may a second archive that was joined to the first.
        let mut rest = BufReader::new(input);
        while let bytes @ [_, ..] = rest.fill_buf()? {
            let (zeros, count) = (bytes.iter().take_while(|&&byte| byte == 0).count(), bytes.len());
            rest.consume(zeros);
            if zeros < count {
                return self.unpack(&mut rest, None, layers);
            }
        }
        Ok(())
    }

    /// Fails once nobody is reading.
    fn send(&self, message: Message) -> io::Result<()> {
        self.output.send(message).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

/// A file's attributes, which macOS packs under the file's own extension.
fn is_made_by_macos(name: &str) -> bool {
    name.starts_with("__MACOSX/") || name.rsplit('/').next().is_some_and(|it| it.starts_with("._"))
}

/// The library reads one frame, and a file may have many.
struct Zstandard<R> {
    input: R,
    frame: FrameDecoder,
    is_in_frame: bool,
}

impl<R: BufRead> Zstandard<R> {
    fn new(input: R) -> Self {
        Self { input, frame: FrameDecoder::new(), is_in_frame: false }
    }

    fn begin_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.input) {
            Ok(()) => self.is_in_frame = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => drop(io::copy(&mut self.input.by_ref().take(length.into()), &mut io::sink())?),
            Err(cause) => return Err(io::Error::other(cause)),
        }
        Ok(())
    }
}

impl<R: BufRead> Read for Zstandard<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.is_in_frame {
                if self.input.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.begin_frame()?;
            } else if self.frame.can_collect() > 0 {
                return self.frame.read(buffer);
            } else if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.input, one_block).map_err(io::Error::other)?;
            } else {
                let stored = self.frame.get_checksum_from_data();
                if stored.is_some() && stored != self.frame.get_calculated_checksum() {
                    return Err(io::Error::other("the checksum is wrong"));
                }
                self.is_in_frame = false;
            }
        }
    }
}
