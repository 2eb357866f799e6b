//! What a word of movetext looks like, before any position is known.

/// Drops `12`, `12.` or `...` from the front of a word.
pub fn without_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(['.', '…']);
    let is_number = after_dots.len() < after_digits.len() || !word.starts_with('0');
    if is_number { after_dots } else { word }
}

/// Whether a word begins with a move's number, and not with a date.
pub fn is_numbered(word: &str) -> bool {
    let rest = without_number(word);
    word.contains('.') && rest != word && !rest.starts_with(|it: char| it.is_ascii_digit())
}

/// Whether a word names a square or castles, in any language.
pub fn is_like_move(word: &str) -> bool {
    let word = without_number(word);
    let has_square = word.as_bytes().windows(2).any(|it| matches!(it, [b'a'..=b'h', b'1'..=b'8']));
    word.len() <= 10 && has_square || word.starts_with("O-O")
}
