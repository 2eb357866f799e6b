//! Showing text that came from outside the program.

const LONGEST_QUOTE: usize = 80;

/// Replaces control characters, so that the text cannot drive a terminal or break a line.
pub fn printable(text: &str) -> String {
    let stand_in = |c: char| if c.is_whitespace() { ' ' } else { char::REPLACEMENT_CHARACTER };
    text.chars().map(|c| if is_unprintable(c) { stand_in(c) } else { c }).collect()
}

/// A control character, or one that turns round the direction of the text after it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A short, printable copy of the text in quotes, for an error message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("'{}...'", printable(&text[..end])),
        None => format!("'{}'", printable(text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_never_survive() {
        assert_eq!(printable("a\x1b[2J\u{9b}\nü"), "a\u{fffd}[2J\u{fffd} ü");
        assert_eq!(printable("\u{202e}nnA\u{2067}"), "\u{fffd}nnA\u{fffd}");
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(quoted(&"é".repeat(500)), format!("'{}...'", "é".repeat(80)));
    }
}
