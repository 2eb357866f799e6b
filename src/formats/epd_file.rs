//! Files of positions, one EPD or FEN to a line, read as a stream.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Encoding;
use super::decoding::Decoder;
use crate::chess::{Epd, EpdError};
use crate::support::compression::Unpacked;
use crate::support::files::SharedFile;
use crate::support::text::{printable, quoted};

/// The largest opening books in use are under 200 MB.
const MAX_BYTES: u64 = 256 << 20;
const MAX_LINE_BYTES: usize = 1 << 16;

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct EpdFileError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {0}: {1}")]
    Line(usize, EpdError),
    #[error("line {0} is longer than {MAX_LINE_BYTES} bytes")]
    LongLine(usize),
    #[error("the file is larger than {} MB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the file holds no position")]
    Empty,
}

/// Gives at least one item. An error is the last.
pub struct EpdReader {
    path: PathBuf,
    decoder: Decoder,
    /// Decoded text, of which `place` bytes have been used.
    text: String,
    place: usize,
    bytes_read: u64,
    line_number: usize,
    may_be_title: bool,
    has_position: bool,
    has_ended: bool,
}

impl EpdReader {
    pub fn open(path: &Path, encoding: Option<Encoding>) -> Result<Self, EpdFileError> {
        let open = || {
            let on_disk = super::as_spelt_on_disk(path);
            let file = SharedFile::open(&on_disk)?;
            if fs::metadata(on_disk)?.len() > MAX_BYTES {
                return Err(Problem::TooLarge);
            }
            Ok(Self::new(path, file, encoding)?)
        };
        open().map_err(|problem| EpdFileError { path: path.to_owned(), problem })
    }

    fn new(
        path: &Path,
        input: impl Read + Send + 'static,
        encoding: Option<Encoding>,
    ) -> io::Result<Self> {
        let mut decoder = Decoder::new(Unpacked::new(input, &["epd", "fen"])?, encoding)?;
        decoder.name = Some(path.display().to_string());
        Ok(Self {
            path: path.to_owned(),
            decoder,
            text: String::new(),
            place: 0,
            bytes_read: 0,
            line_number: 0,
            may_be_title: true,
            has_position: false,
            has_ended: false,
        })
    }

    fn next_position(&mut self) -> Result<Option<Epd>, Problem> {
        loop {
            if let Some(epd) = self.next_in_file()? {
                self.has_position = true;
                return Ok(Some(epd));
            }
            if self.decoder.is_malformed {
                self.decoder.tell(&format!("some bytes are not {}", self.decoder.encoding()));
            }
            if !self.decoder.next_file()? {
                return if self.has_position { Ok(None) } else { Err(Problem::Empty) };
            }
            (self.line_number, self.may_be_title) = (0, true);
        }
    }

    fn next_in_file(&mut self) -> Result<Option<Epd>, Problem> {
        while let Some(line) = self.next_line()? {
            // Editors leave a byte order mark at the start, and old ones Ctrl-Z at the end.
            let is_blank = |c: char| c.is_whitespace() || "\u{feff}\x1a".contains(c);
            let line = self.text[line].trim_matches(is_blank);
            if line.is_empty() || line.starts_with(['#', '%', ';']) {
                continue;
            }
            let is_title = std::mem::take(&mut self.may_be_title) && line.matches('/').count() < 4;
            if !is_title {
                return line.parse().map(Some).map_err(|it| Problem::Line(self.line_number, it));
            }
            self.decoder.tell(&format!("skipped the title {}", quoted(line)));
        }
        Ok(None)
    }

    /// The next line's place in `text`.
    fn next_line(&mut self) -> Result<Option<std::ops::Range<usize>>, Problem> {
        self.line_number += 1;
        let mut is_last = false;
        loop {
            let rest = &self.text.as_bytes()[self.place..];
            let length = rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(rest.len());
            if length > MAX_LINE_BYTES {
                return Err(Problem::LongLine(self.line_number));
            }
            // A CR may be followed by an LF.
            if length + 1 < rest.len() || is_last {
                let line = self.place..self.place + length;
                let end = if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
                self.place += rest.len().min(length + end);
                return Ok((!rest.is_empty()).then_some(line));
            }
            is_last = !self.read_more()?;
        }
    }

    fn read_more(&mut self) -> Result<bool, Problem> {
        self.text.drain(..std::mem::take(&mut self.place));
        let length = self.text.len();
        let has_more = self.decoder.read_into(&mut self.text)?;
        self.bytes_read += (self.text.len() - length) as u64;
        if self.bytes_read > MAX_BYTES { Err(Problem::TooLarge) } else { Ok(has_more) }
    }
}

impl Iterator for EpdReader {
    type Item = Result<Epd, EpdFileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.has_ended { None } else { self.next_position().transpose() };
        self.has_ended = !matches!(next, Some(Ok(_)));
        let path = || {
            self.decoder.member().map_or(self.path.clone(), |name| self.path.join(printable(name)))
        };
        Some(next?.map_err(|problem| EpdFileError { path: path(), problem }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = "4k3/8/8/8/8/8/8/R3K3 w - - id \"Grün\";";

    fn parse(bytes: impl Into<Vec<u8>>) -> Result<Vec<Epd>, String> {
        let reader = EpdReader::new(Path::new("a"), io::Cursor::new(bytes.into()), None).unwrap();
        reader.collect::<Result<_, _>>().map_err(|error| error.to_string())
    }

    #[test]
    fn files_as_editors_save_them_give_the_same_positions() {
        let expected: Vec<Epd> = vec![LINE.parse().unwrap(); 2];
        let plain = format!("{LINE}\n{LINE}");
        for bytes in [
            format!("\u{feff}My suite\r\n\r\n{LINE}\r\n# note\r\n{LINE}\r\n\x1a").into_bytes(),
            plain.replace('\n', "\r").into_bytes(),
            plain.chars().map(|letter| letter as u8).collect(),
            format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(parse(bytes).unwrap(), expected);
        }
    }

    #[test]
    fn a_bad_line_is_named() {
        let error = parse(format!("{LINE}\r\n").repeat(5000) + "\r\n8/8 w").unwrap_err();
        assert_eq!(error, "a: line 5002: the board has 2 ranks, not 8");
        assert_eq!(parse("only a title").unwrap_err(), "a: the file holds no position");
    }
}
