//! Lines of text from files in whatever encoding and line ending they were saved with.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The two kinds of UTF-16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wide {
    LittleEndian,
    BigEndian,
}

impl Wide {
    /// What a file's first two bytes show: a byte order mark, or half a letter that is zero.
    pub fn of(text: &[u8]) -> Option<Self> {
        match text {
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(Self::LittleEndian),
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(Self::BigEndian),
            _ => None,
        }
    }

    /// As `of`, but refuses a file that is no text at all, which adding text would only damage.
    pub fn of_text(head: &[u8]) -> io::Result<Option<Self>> {
        let (wide, head) = (Self::of(head), &head[..head.len().min(1024)]);
        let has_zero = match wide {
            Some(_) => head.as_chunks().0.contains(&[0, 0]),
            None => head.contains(&0),
        };
        if has_zero { Err(io::Error::other("not a text file")) } else { Ok(wide) }
    }

    pub fn encoding(self) -> &'static Encoding {
        if self == Self::LittleEndian { UTF_16LE } else { UTF_16BE }
    }

    /// UTF-8 for `None`.
    pub fn encode(wide: Option<Self>, text: &str) -> Vec<u8> {
        match wide {
            None => text.as_bytes().to_vec(),
            Some(Self::LittleEndian) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(Self::BigEndian) => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The bytes of a text, with UTF-16 turned into UTF-8.
pub fn byte_text<'a>(mut input: impl Read + Send + 'a) -> io::Result<Box<dyn BufRead + Send + 'a>> {
    let mut head = Vec::new();
    input.by_ref().take(2).read_to_end(&mut head)?;
    let wide = Wide::of(&head).map(Wide::encoding);
    let whole = io::Cursor::new(head).chain(input);
    Ok(match wide {
        None => Box::new(BufReader::with_capacity(1 << 16, whole)),
        wide => {
            Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(wide).build(whole)))
        }
    })
}

/// Reads UTF-8 if it is valid, and otherwise the Windows superset of Latin-1. Deciding piece by
/// piece suits files that were joined from several sources.
pub fn decode(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(),
    }
}
