//! From bytes to text: chardetng names the encoding, and encoding_rs decodes.
//!
//! Each line that is not UTF-8 is decoded on its own, as files are often joined from several
//! sources.

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const BLOCK_BYTES: usize = 1 << 16;
/// Detection is slow, and more text than this would not change its mind.
const MOST_EVIDENCE_BYTES: usize = 1 << 18;
/// A text with fewer different non-ASCII bytes says too little about its language.
const ENOUGH_LETTERS: usize = 4;

/// A short text, such as a line from another program.
pub fn decode(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map(str::to_owned).unwrap_or_else(|_| {
        let mut detector = Detector::new();
        detector.feed(bytes);
        detector.guesses()[0].decode_without_bom_handling(bytes).0.into_owned()
    })
}

/// The whole text of a small file.
pub fn decode_file(bytes: &[u8]) -> io::Result<String> {
    let (mut decoder, mut text) = (Decoder::new(bytes, None)?, String::new());
    while let Some(piece) = decoder.next_piece()? {
        text += &piece.text();
    }
    Ok(text)
}

/// `None` if the encoding lacks one of the letters.
pub fn encode(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    // The library reads UTF-16, but does not write it.
    if is_utf16(encoding) {
        let in_order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Some(text.encode_utf16().flat_map(in_order).collect());
    }
    let (bytes, _, lacks_letters) = encoding.encode(text);
    (!lacks_letters).then(|| bytes.into_owned())
}

fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

struct Detector {
    library: Box<EncodingDetector>,
    letters: BTreeSet<u8>,
    bytes_seen: usize,
}

impl Detector {
    fn new() -> Self {
        let library = Box::new(EncodingDetector::new(Iso2022JpDetection::Deny));
        Self { library, letters: BTreeSet::new(), bytes_seen: 0 }
    }

    fn feed(&mut self, bytes: &[u8]) {
        if self.bytes_seen < MOST_EVIDENCE_BYTES {
            self.library.feed(bytes, false);
            self.letters.extend(bytes.iter().filter(|byte| !byte.is_ascii()));
            self.bytes_seen += bytes.len();
        }
    }

    /// The likelier first. PGN's standard is Latin-1, so on little evidence the library is told to
    /// expect a Western text, as it would from a French site.
    fn guesses(&self) -> [&'static Encoding; 2] {
        let [western, open] = [Some(b"fr".as_slice()), None]
            .map(|domain| self.library.guess(domain, Utf8Detection::Deny));
        if self.letters.len() < ENOUGH_LETTERS { [western, open] } else { [open, western] }
    }
}

/// A run of bytes that can be decoded on its own.
pub struct Piece {
    pub bytes: Vec<u8>,
    pub encoding: &'static Encoding,
}

impl Piece {
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        self.encoding.decode_without_bom_handling(&self.bytes).0
    }
}

/// Cuts a stream into pieces, and gives each its encoding.
pub struct Decoder<R> {
    input: R,
    /// Read, but not yet cut.
    rest: Vec<u8>,
    pieces: VecDeque<Piece>,
    /// The user's choice, or UTF-16.
    fixed: Option<&'static Encoding>,
    detector: Option<Detector>,
}

impl<R: Read> Decoder<R> {
    pub fn new(mut input: R, chosen: Option<&'static Encoding>) -> io::Result<Self> {
        let mut rest = Vec::new();
        input.by_ref().take(2).read_to_end(&mut rest)?;
        let marked = Encoding::for_bom(&rest).map(|(encoding, _)| encoding);
        // No library finds UTF-16 without its byte order mark.
        let unmarked = match rest[..] {
            [1..=255, 0] => Some(UTF_16LE),
            [0, 1..=255] => Some(UTF_16BE),
            _ => None,
        };
        let fixed = marked.or(chosen).or(unmarked);
        Ok(Self { input, rest, pieces: VecDeque::new(), fixed, detector: None })
    }

    /// The encoding of the text so far, apart from any lines in UTF-8.
    pub fn encoding(&self) -> &'static Encoding {
        self.fixed.or(self.detector.as_ref().map(|it| it.guesses()[0])).unwrap_or(UTF_8)
    }

    /// A sentence for the user, if the text so far fits two encodings.
    pub fn doubt(&self) -> Option<String> {
        let [taken, other] = self.detector.as_ref()?.guesses().map(Encoding::name);
        (taken != other)
            .then(|| format!("read as {taken}; if it is {other}, add --encoding {other}"))
    }

    pub fn next_piece(&mut self) -> io::Result<Option<Piece>> {
        if self.pieces.is_empty() {
            let block = self.read_block()?;
            self.cut(block);
        }
        Ok(self.pieces.pop_front())
    }

    /// A block is empty only at the end, and never ends within a letter.
    fn read_block(&mut self) -> io::Result<Vec<u8>> {
        let end = loop {
            let length = self.rest.len();
            self.rest.resize(length + BLOCK_BYTES, 0);
            let count = self.input.read(&mut self.rest[length..]);
            self.rest.truncate(length + count.as_ref().unwrap_or(&0));
            match count {
                Ok(0) => break length,
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
            if let Some(end) = self.end_of_block().filter(|&end| end > 0) {
                break end;
            }
        };
        let rest = self.rest.split_off(end);
        Ok(std::mem::replace(&mut self.rest, rest))
    }

    fn end_of_block(&self) -> Option<usize> {
        let last = |fits: fn(&u8) -> bool| self.rest.iter().rposition(fits);
        if let Some(encoding) = self.fixed.filter(|&encoding| is_utf16(encoding)) {
            let end = self.rest.len() & !1;
            let high_byte = self.rest[end.checked_sub(1 + usize::from(encoding == UTF_16BE))?];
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
        let is_utf8 = |bytes: &[u8]| Encoding::utf8_valid_up_to(bytes) == bytes.len();
        if self.fixed.is_some() || is_utf8(&block) {
            let piece = Piece { bytes: block, encoding: self.fixed.unwrap_or(UTF_8) };
            return self.pieces.extend(Some(piece).filter(|piece| !piece.bytes.is_empty()));
        }
        let lines = || block.split_inclusive(|byte| b"\r\n".contains(byte));
        let detector = self.detector.get_or_insert_with(Detector::new);
        lines().filter(|line| !is_utf8(line)).for_each(|line| detector.feed(line));
        let guess = self.encoding();
        for line in lines() {
            let encoding = if is_utf8(line) { UTF_8 } else { guess };
            match self.pieces.back_mut().filter(|last| last.encoding == encoding) {
                Some(last) => last.bytes.extend(line),
                None => self.pieces.push_back(Piece { bytes: line.to_vec(), encoding }),
            }
        }
    }

    /// Where places in the decoded text are among the bytes, with the encoding known by then.
    /// The places must be in order, and between letters.
    pub fn byte_offsets(mut self, places: &[usize]) -> io::Result<Vec<(u64, &'static Encoding)>> {
        let (mut found, mut text_start, mut byte_start) = (Vec::new(), 0, 0);
        while found.len() < places.len() {
            let piece = self.next_piece()?.ok_or(io::ErrorKind::UnexpectedEof)?;
            let text_end = text_start + piece.text().len();
            let mut decoder = piece.encoding.new_decoder_without_bom_handling();
            let (mut read, mut written) = (0, text_start);
            while let Some(&place) = places.get(found.len()).filter(|&&place| place <= text_end) {
                while written < place && read < piece.bytes.len() {
                    written +=
                        decoder.decode_to_utf8(&piece.bytes[read..=read], &mut [0; 32], false).2;
                    read += 1;
                }
                found.push((byte_start + read as u64, self.encoding()));
            }
            (text_start, byte_start) = (text_end, byte_start + piece.bytes.len() as u64);
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn read(bytes: &[u8], chosen: Option<&'static Encoding>) -> (String, Option<String>) {
        let mut decoder = Decoder::new(bytes, chosen).unwrap();
        let pieces = std::iter::from_fn(|| decoder.next_piece().unwrap());
        (pieces.map(|piece| piece.text().into_owned()).collect(), decoder.doubt())
    }

    #[test]
    fn names_are_read_in_their_own_encoding() {
        for (text, encoding) in [
            ("[White \"Ботвинник, Михаил\"]\n", WINDOWS_1251),
            ("[White \"Dvořák, Čeněk\"]\n[Site \"Piešťany\"]\n", WINDOWS_1250),
            ("1. d4 { マスターの一手です } *\n", SHIFT_JIS),
            ("[Site \"Tromsø\"]\n", WINDOWS_1252),
            ("[White \"Eugène\"]\n", WINDOWS_1252),
            ("1.\u{a0}e4\u{a0}e5 ± ½-½\n", WINDOWS_1252),
            ("{ Après ça, le cavalier gêne la dame: voilà l'idée }\n", WINDOWS_1252),
        ] {
            assert_eq!(read(&encode(text, encoding).unwrap(), None).0, text);
        }
    }

    #[test]
    fn too_little_text_is_doubted_and_the_users_choice_settles_it() {
        let bytes = encode("[White \"Ljubojević\"]\n", WINDOWS_1250).unwrap();
        assert!(read(&bytes, None).1.unwrap().ends_with("add --encoding windows-1250"));
        assert_eq!(read(&bytes, Some(WINDOWS_1250)), ("[White \"Ljubojević\"]\n".to_owned(), None));
    }

    #[test]
    fn a_file_joined_from_two_encodings_is_read() {
        let bytes = ["\u{feff}Таль\n".as_bytes(), b"H\xfcbner\n", "Réti".as_bytes()].concat();
        assert_eq!(read(&bytes, None).0, "\u{feff}Таль\nHübner\nRéti");
    }

    #[test]
    fn no_letter_is_cut_and_every_place_is_found_again() {
        for (unit, encoding) in [
            ("aé𝄞", UTF_8),
            ("aé𝄞", UTF_16LE),
            ("aé𝄞b", UTF_16BE),
            ("マスターの一手です\n", SHIFT_JIS),
        ] {
            let (text, unit_bytes) = (unit.repeat(40_000), encode(unit, encoding).unwrap().len());
            let bytes = encode(&text, encoding).unwrap();
            assert!(read(&bytes, None).0 == text, "{}", encoding.name());
            let counts = [0, 1, 30_000, 40_000];
            let decoder = Decoder::new(bytes.as_slice(), None).unwrap();
            assert_eq!(
                decoder.byte_offsets(&counts.map(|count| count * unit.len())).unwrap(),
                counts.map(|count| ((count * unit_bytes) as u64, encoding))
            );
        }
    }
}
