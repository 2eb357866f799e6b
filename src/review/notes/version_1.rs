//! The notes of release 0.1.0 had no delimiters, so they are known by their wording.

use crate::formats::pgn::prose;

/// How a note began, and its glyph.
const MARKS: [(&str, u8); 3] = [("Inaccuracy:", 6), ("Mistake:", 2), ("Blunder:", 4)];
const REASONS: [&str; 5] =
    ["allows ", "misses ", "loses ", "does not take back ", "the score goes from "];

/// The text up to the note that ends it. A note that the user has reworded stays.
pub fn before_note(text: &str) -> &str {
    let text = text.trim_end();
    let error = MARKS.iter().filter_map(|(mark, _)| text.rfind(mark)).max();
    let only_move = text.strip_suffix("move.").and_then(|it| it.trim_end().strip_suffix("Only"));
    error
        .filter(|_| text.ends_with("best."))
        .map(|start| &text[..start])
        .or(only_move)
        .unwrap_or(text)
}

/// The comment without a note whose command another program has stripped, and the note's glyph.
/// Such a note reads `Mark: reason. Move was best.`
pub fn split_off_bare_note(comment: &str) -> Option<(String, Option<u8>)> {
    MARKS.into_iter().find_map(|(mark, glyph)| {
        let (before, rest) = comment.split_once(mark)?;
        let (note, after) = rest.split_once("best.")?;
        let note = prose(note);
        let (reason, best) = note.strip_suffix(" was")?.split_once(". ")?;
        let is_ours = REASONS.iter().any(|start| reason.starts_with(start)) && !best.contains(' ');
        let rest = format!("{}{after}", before.trim_end()).trim().to_owned();
        is_ours.then_some((rest, Some(glyph)))
    })
}
