//! From bytes to text, by one rule for each file: a byte order mark; else UTF-8 where a line is
//! valid; else the one encoding that chardetng names for the file.
//!
//! The rule goes by lines because release 0.2 added games in UTF-8 to files in older encodings.

use std::collections::VecDeque;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::Encoding;
use crate::support::compression::Unpacked;
use crate::support::notice;
use crate::support::text::quoted;

const BLOCK_BYTES: usize = 1 << 16;
/// The guess is made from this much, counted from the first line that is not UTF-8.
const LOOK_AHEAD_BYTES: usize = 1 << 19;

/// A short text, such as a line from another program.
pub fn decode(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| guess(bytes).decode(bytes).0.into_owned(), str::to_owned)
}

/// The whole text of a small file.
pub fn decode_file(bytes: Vec<u8>) -> io::Result<String> {
    let mut decoder = Decoder::new(Unpacked::plain(io::Cursor::new(bytes)), None)?;
    let mut text = String::new();
    while decoder.read_into(&mut text)? {}
    Ok(text)
}

fn guess(bytes: &[u8]) -> Encoding {
    let mut detector = Box::new(EncodingDetector::new(Iso2022JpDetection::Deny));
    lines(bytes).filter(|line| !is_utf8(line)).for_each(|line| _ = detector.feed(line, false));
    Encoding::Standard(detector.guess(None, Utf8Detection::Deny))
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| b"\r\n".contains(byte))
}

fn is_utf8(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::utf8_valid_up_to(bytes) == bytes.len()
}

/// A run of bytes that can be decoded on its own.
struct Chunk {
    bytes: Vec<u8>,
    encoding: Encoding,
}

/// The text of a file, or of each file of an archive in turn.
pub struct Decoder {
    input: Unpacked,
    /// What notices call the input. Without a name there are none.
    pub name: Option<String>,
    chosen: Option<Encoding>,
    /// Read, but not yet cut into chunks.
    rest: Vec<u8>,
    /// Met while looking ahead, and due after `rest`.
    failure: Option<io::Error>,
    chunks: VecDeque<Chunk>,
    /// That of the byte order mark, or the user's choice.
    fixed: Option<Encoding>,
    guess: Option<Encoding>,
    /// Whether any bytes of the present file could not be decoded.
    pub is_malformed: bool,
}

impl Decoder {
    pub fn new(input: Unpacked, chosen: Option<Encoding>) -> io::Result<Self> {
        let (rest, chunks) = Default::default();
        let mut decoder = Self {
            input,
            name: None,
            chosen,
            rest,
            failure: None,
            chunks,
            fixed: None,
            guess: None,
            is_malformed: false,
        };
        decoder.begin_file().map(|()| decoder)
    }

    /// For a part of a file whose guess has been made.
    pub fn with_guess(mut self, guess: Encoding) -> Self {
        self.guess = Some(guess);
        self
    }

    /// Goes on from the end of one file of an archive, and tells whether there is another.
    pub fn next_file(&mut self) -> io::Result<bool> {
        let has_file = self.input.next_file()?;
        for name in std::mem::take(&mut self.input.skipped) {
            let notice = |input| format!("{input}: skipped {}, by its extension", quoted(&name));
            self.name.iter().map(notice).for_each(notice::tell);
        }
        if has_file { self.begin_file().map(|()| true) } else { Ok(false) }
    }

    /// The present file's name within its archive.
    pub fn member(&self) -> Option<&str> {
        self.input.name.as_deref()
    }

    /// Tells the user something about the present file.
    pub fn tell(&self, what: &str) {
        let member = self.member().map(|name| format!(": {}", quoted(name))).unwrap_or_default();
        self.name.iter().for_each(|name| notice::tell(format!("{name}{member}: {what}")));
    }

    /// The encoding of the text so far, apart from any lines in UTF-8.
    pub fn encoding(&self) -> Encoding {
        self.fixed.or(self.guess).unwrap_or(Encoding::UTF_8)
    }

    pub fn is_guessing(&self) -> bool {
        self.fixed.is_none()
    }

    /// Adds some text, and tells whether the present file had any left.
    pub fn read_into(&mut self, text: &mut String) -> io::Result<bool> {
        let Some(chunk) = self.next_chunk()? else { return Ok(false) };
        let (decoded, is_malformed) = chunk.encoding.decode(&chunk.bytes);
        *text += &decoded;
        self.is_malformed |= is_malformed;
        Ok(true)
    }

    fn begin_file(&mut self) -> io::Result<()> {
        self.rest.clear();
        self.input.by_ref().take(2).read_to_end(&mut self.rest)?;
        // Two bytes show only the marks of UTF-16. That of UTF-8 is a valid line's beginning.
        let marked = encoding_rs::Encoding::for_bom(&self.rest).map(|it| Encoding::Standard(it.0));
        (self.fixed, self.guess, self.is_malformed) = (marked.or(self.chosen), None, false);
        Ok(())
    }

    fn next_chunk(&mut self) -> io::Result<Option<Chunk>> {
        if self.chunks.is_empty() {
            let block = self.read_block()?;
            self.cut(block);
        }
        Ok(self.chunks.pop_front())
    }

    /// A block is empty only at the end, and never ends within a letter.
    fn read_block(&mut self) -> io::Result<Vec<u8>> {
        let end = loop {
            if let Some(end) = self.end_of_block().filter(|&end| end > 0) {
                break end;
            }
            let length = self.rest.len();
            self.rest.resize(length + BLOCK_BYTES, 0);
            let count =
                self.failure.take().map_or_else(|| self.input.read(&mut self.rest[length..]), Err);
            self.rest.truncate(length + count.as_ref().unwrap_or(&0));
            match count {
                Ok(0) => break length,
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        };
        let rest = self.rest.split_off(end);
        Ok(std::mem::replace(&mut self.rest, rest))
    }

    fn end_of_block(&self) -> Option<usize> {
        let last = |fits: fn(&u8) -> bool| self.rest.iter().rposition(fits);
        if let Some(encoding) = self.fixed.filter(|encoding| encoding.is_utf16()) {
            let end = self.rest.len() & !1;
            let is_big_endian = encoding == Encoding::Standard(encoding_rs::UTF_16BE);
            let high_byte = self.rest[end.checked_sub(1 + usize::from(is_big_endian))?];
            let is_half_letter = (0xd8..0xdc).contains(&high_byte);
            return Some(if is_half_letter { end - 2 } else { end });
        }
        let line_end = last(|byte| b"\r\n".contains(byte)).map(|end| end + 1);
        if line_end.is_some() || self.rest.len() < BLOCK_BYTES {
            return line_end;
        }
        // No encoding has a byte below the digits within a letter, and UTF-8 marks where one begins.
        let letter_start = || last(|byte| byte & 0xc0 != 0x80).filter(|&start| start > 0);
        let end = last(|&byte| byte < b'0').map(|end| end + 1).or_else(letter_start);
        end.or(Some(self.rest.len()))
    }

    fn cut(&mut self, block: Vec<u8>) {
        if self.fixed.is_some() || is_utf8(&block) {
            let chunk = Chunk { bytes: block, encoding: self.fixed.unwrap_or(Encoding::UTF_8) };
            return self.chunks.extend(Some(chunk).filter(|chunk| !chunk.bytes.is_empty()));
        }
        let guess = self.guess.unwrap_or_else(|| self.look_ahead(&block));
        self.guess = Some(guess);
        for line in lines(&block) {
            let encoding = if is_utf8(line) { Encoding::UTF_8 } else { guess };
            match self.chunks.back_mut().filter(|last| last.encoding == encoding) {
                Some(last) => last.bytes.extend(line),
                None => self.chunks.push_back(Chunk { bytes: line.to_vec(), encoding }),
            }
        }
    }

    /// The evidence is the same bytes however the input comes, so every reading guesses alike.
    fn look_ahead(&mut self, block: &[u8]) -> Encoding {
        let start: usize = lines(block).take_while(|line| is_utf8(line)).map(<[u8]>::len).sum();
        let more = self.input.by_ref().take(LOOK_AHEAD_BYTES as u64).read_to_end(&mut self.rest);
        self.failure = more.err();
        let mut evidence = [&block[start..], &self.rest].concat();
        if evidence.len() >= LOOK_AHEAD_BYTES {
            // Half a letter in UTF-8 would make its line count.
            let end = evidence[..LOOK_AHEAD_BYTES].iter().rposition(u8::is_ascii);
            evidence.truncate(end.unwrap_or(LOOK_AHEAD_BYTES));
        }
        guess(&evidence)
    }

    /// Where places in the decoded text are among the bytes, with the encoding known by then.
    /// The places must be in order, and between letters.
    pub fn byte_offsets(mut self, places: &[usize]) -> io::Result<Vec<(u64, Encoding)>> {
        let (mut found, mut text_start, mut byte_start) = (Vec::new(), 0, 0);
        while found.len() < places.len() {
            let Chunk { bytes, encoding } =
                self.next_chunk()?.ok_or(io::ErrorKind::UnexpectedEof)?;
            let text_end = text_start + encoding.decode(&bytes).0.len();
            let (mut lengths, mut read, mut written) = (encoding.lengths(&bytes), 0, text_start);
            while let Some(&place) = places.get(found.len()).filter(|&&place| place <= text_end) {
                while written < place
                    && let Some(length) = lengths.next()
                {
                    (read, written) = (read + 1, written + length);
                }
                found.push((byte_start + read, self.encoding()));
            }
            (text_start, byte_start) = (text_end, byte_start + bytes.len() as u64);
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(text: &str, name: &str) -> Vec<u8> {
        name.parse::<Encoding>().unwrap().encode(text).unwrap()
    }

    #[test]
    fn names_are_read_in_their_own_encoding() {
        for (text, encoding) in [
            ("[White \"Ботвинник, Михаил\"]\n", "windows-1251"),
            ("[White \"Dvořák, Čeněk\"]\n[Site \"Piešťany\"]\n", "windows-1250"),
            ("1. d4 { マスターの一手です } *\n", "shift-jis"),
            ("[White \"Hübner\"]\n", "latin-1"),
            ("{ Après ça, le cavalier gêne la dame: voilà l'idée }\n", "latin-1"),
        ] {
            assert_eq!(decode_file(encoded(text, encoding)).unwrap(), text);
        }
    }

    #[test]
    fn a_file_has_one_guess_however_long_it_is() {
        let filler = "1. e4 e5 *\n".repeat(LOOK_AHEAD_BYTES / 10);
        let text = format!("Perić\n{filler}Dvořák, Čeněk, Piešťany\nPerić\n{filler}Perić");
        let read = decode_file(encoded(&text, "windows-1250")).unwrap();
        let names = Vec::from_iter(read.lines().filter(|line| line.starts_with("Peri")));
        assert_eq!(names, [names[0]; 3]);
    }

    #[test]
    fn a_file_joined_from_two_encodings_is_read() {
        let bytes = ["\u{feff}Таль\n".as_bytes(), b"H\xfcbner\n", "Réti".as_bytes()].concat();
        assert_eq!(decode_file(bytes).unwrap(), "\u{feff}Таль\nHübner\nRéti");
    }

    #[test]
    fn no_letter_is_cut_and_every_place_is_found_again() {
        for (unit, name, is_chosen) in [
            ("aé𝄞", "utf-8", false),
            ("\u{feff}aé𝄞", "utf-16le", false),
            ("aé𝄞b", "utf-16be", true),
            ("マスターの一手です\n", "shift_jis", false),
            ("Jörg ░", "cp850", true),
        ] {
            let (text, encoding) = (unit.repeat(40_000), name.parse::<Encoding>().unwrap());
            let decoder = || {
                let input = Unpacked::plain(io::Cursor::new(encoded(&text, name)));
                Decoder::new(input, is_chosen.then_some(encoding)).unwrap()
            };
            let (mut reader, mut read) = (decoder(), String::new());
            while reader.read_into(&mut read).unwrap() {}
            assert!(read == text, "{name}");
            let counts = [1, 30_000, 40_000];
            assert_eq!(
                decoder().byte_offsets(&counts.map(|count| count * unit.len())).unwrap(),
                counts.map(|count| ((count * encoded(unit, name).len()) as u64, encoding))
            );
        }
    }
}
