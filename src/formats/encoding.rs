//! An encoding of text: one of those that encoding_rs knows, or a DOS code page.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use encoding_rs::{UTF_16BE, UTF_16LE};
use oem_cp::code_table::{DECODING_TABLE_CP_MAP, ENCODING_TABLE_CP_MAP};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Standard(&'static encoding_rs::Encoding),
    /// By its number, which oem_cp must know.
    Dos(u16),
}

impl Encoding {
    pub const UTF_8: Self = Self::Standard(&encoding_rs::UTF_8_INIT);

    pub fn is_utf16(self) -> bool {
        self == Self::Standard(UTF_16LE) || self == Self::Standard(UTF_16BE)
    }

    /// What cannot be decoded becomes U+FFFD, and the flag tells whether there was any.
    pub fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        match self {
            Self::Standard(encoding) => encoding.decode_without_bom_handling(bytes),
            Self::Dos(page) => {
                let text = DECODING_TABLE_CP_MAP[&page].decode_string_lossy(bytes);
                let is_malformed = text.contains(char::REPLACEMENT_CHARACTER);
                (text.into(), is_malformed)
            }
        }
    }

    /// `None` if the encoding lacks one of the letters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Dos(page) => oem_cp::encode_string_checked(text, ENCODING_TABLE_CP_MAP[&page]),
            // The library reads UTF-16, but does not write it.
            Self::Standard(encoding) if self.is_utf16() => {
                let in_order =
                    if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
                Some(text.encode_utf16().flat_map(in_order).collect())
            }
            Self::Standard(encoding) => {
                let (bytes, _, lacks_letters) = encoding.encode(text);
                (!lacks_letters).then(|| bytes.into_owned())
            }
        }
    }

    /// For each of the bytes, how much longer it makes the decoded text.
    pub(super) fn lengths(self, bytes: &[u8]) -> Box<dyn Iterator<Item = usize> + '_> {
        let Self::Standard(encoding) = self else {
            return Box::new(bytes.chunks(1).map(move |byte| self.decode(byte).0.len()));
        };
        let mut decoder = encoding.new_decoder_without_bom_handling();
        Box::new(
            bytes.chunks(1).map(move |byte| decoder.decode_to_utf8(byte, &mut [0; 32], false).2),
        )
    }
}

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let named = |name: &str| encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        // People part the words of a name in any way: latin-1, utf_8, shift-jis.
        let spellings =
            ["-", "_", ""].map(|joint| name.to_lowercase().replace(['-', '_', ' '], joint));
        let page = ["cp", "ibm", "dos", "oem", ""]
            .iter()
            .find_map(|prefix| spellings[2].strip_prefix(prefix)?.parse().ok())
            .filter(|page| DECODING_TABLE_CP_MAP.contains_key(page));
        (named(name).or_else(|| spellings.iter().find_map(|name| named(name))).map(Self::Standard))
            .or(page.map(Self::Dos))
            .ok_or("expected a name such as utf-8, windows-1250, cp850, koi8-r, gbk or shift_jis")
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Standard(encoding) => f.write_str(encoding.name()),
            Self::Dos(page) => write!(f, "cp{page}"),
        }
    }
}
