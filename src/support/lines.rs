//! Reading lines from a program or a person, without trusting them to be short.

use std::io::{BufRead, Read};

pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A line that was skipped for its length.
#[derive(Debug, PartialEq, Eq)]
pub struct LongLine {
    /// Its first few bytes.
    pub head: Vec<u8>,
}

impl LongLine {
    pub const MESSAGE: &str = "a line of over 1 MiB was ignored";
}

/// The lines of the input as bytes, without their ends. An error in reading ends them.
pub fn bounded_lines(mut input: impl BufRead) -> impl Iterator<Item = Result<Vec<u8>, LongLine>> {
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let count =
            input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line).ok()?;
        if line.pop_if(|last| *last == b'\n').is_none() && count > MAX_LINE_BYTES {
            input.skip_until(b'\n').ok()?;
            return Some(Err(LongLine { head: line[..64].to_vec() }));
        }
        (count > 0).then_some(Ok(line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_skipped_whole() {
        let input = format!("a\n{0}\n{0}b\n\nlast", "x".repeat(MAX_LINE_BYTES));
        let lengths: Vec<_> =
            bounded_lines(input.as_bytes()).map(|line| line.ok().map(|it| it.len())).collect();
        assert_eq!(lengths, [Some(1), Some(MAX_LINE_BYTES), None, Some(0), Some(4)]);
    }
}
