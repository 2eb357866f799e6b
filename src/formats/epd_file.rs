//! Files of positions, one EPD or FEN to a line.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::decoding;
use crate::chess::{Epd, EpdError};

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
    #[error("there is not enough free memory for more than {0} positions")]
    OutOfMemory(usize),
    #[error("the file holds no position")]
    Empty,
}

/// Every position of a file, of which there is at least one.
pub fn read_epd_file(path: &Path) -> Result<Vec<Epd>, EpdFileError> {
    let read = || {
        let file = std::fs::File::open(super::as_spelt_on_disk(path))?;
        if file.metadata()?.len() > MAX_BYTES { Err(Problem::TooLarge) } else { parse(file) }
    };
    read().map_err(|problem| EpdFileError { path: path.to_owned(), problem })
}

fn parse(input: impl Read + Send) -> Result<Vec<Epd>, Problem> {
    let mut bytes = Vec::new();
    if decoding::byte_text(input)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(Problem::TooLarge);
    }
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let (mut positions, mut may_be_title) = (Vec::new(), true);
    for (line, number) in bytes.split(|&byte| byte == line_end).zip(1..) {
        if line.len() > MAX_LINE_BYTES {
            return Err(Problem::LongLine(number));
        }
        let line = decoding::decode(line);
        // Editors leave a byte order mark at the start, and old ones Ctrl-Z at the end.
        let line = line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\x1a".contains(c));
        if line.is_empty() || line.starts_with(['#', '%', ';']) {
            continue;
        }
        let is_title = std::mem::take(&mut may_be_title) && line.matches('/').count() < 4;
        if !is_title {
            positions.try_reserve(1).map_err(|_| Problem::OutOfMemory(positions.len()))?;
            positions.push(line.parse().map_err(|cause| Problem::Line(number, cause))?);
        }
    }
    if positions.is_empty() { Err(Problem::Empty) } else { Ok(positions) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = "4k3/8/8/8/8/8/8/R3K3 w - - id \"Grün\";";

    #[test]
    fn files_as_editors_save_them_give_the_same_positions() {
        let expected: Vec<Epd> = vec![LINE.parse().unwrap(); 2];
        let plain = format!("{LINE}\n{LINE}");
        for bytes in [
            format!("\u{feff}My suite\r\n\r\n{LINE}\r\n# note\r\n{LINE}\r\n\x1a").into_bytes(),
            plain.replace('\n', "\r").into_bytes(),
            plain.chars().map(|letter| letter as u8).collect(),
            format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            plain.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(parse(bytes.as_slice()).unwrap(), expected);
        }
    }

    #[test]
    fn a_bad_line_is_named() {
        let error = parse(format!("{LINE}\n\n8/8 w").as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), "line 3: the board has 2 ranks, not 8");
        assert!(matches!(parse(b"only a title".as_slice()), Err(Problem::Empty)));
    }
}
