//! A review written into its game, and taken out again. docs/formats.md has the format.
//!
//! Our words stand in `[Spielmann: ...]`, which outlasts programs that strip commands. A
//! `[%review ...]` command, which viewers hide, lists the score and the glyph if they are ours.

mod version_1;

use std::ops::RangeInclusive;

use super::chances::Mark;
use super::game::Review;
use super::judgement::Judgement;
use crate::chess::Move;
use crate::formats::pgn::{Line, PgnGame, Ply};
use crate::search::Score;

const NOTE: &str = "[Spielmann:";
const COMMAND: &str = "[%review";
const SCORE: &str = "[%eval";
const OUR_LINE: &str = "[%review line]";
/// The glyphs from `!` to "only move". A move has at most one of them, and the user's comes first.
const VERDICT_GLYPHS: RangeInclusive<u8> = 1..=7;

pub fn annotated(review: &Review) -> PgnGame {
    let mut game = review.game.clone();
    for (ply, judgement) in review.moves() {
        annotate(&mut game.main_line.plies[ply - 1], judgement);
    }
    game
}

fn annotate(ply: &mut Ply, judgement: &Judgement) {
    let (mut words, mut ours) = (Vec::new(), Vec::new());
    let has_own_score = ply.comments.iter().any(|comment| comment.contains(SCORE));
    if let Some(score) = judgement.score_after().filter(|_| !has_own_score) {
        words.push(match score {
            Score::Centipawns(centipawns) => {
                format!("{SCORE} {:.2}]", f64::from(centipawns) / 100.0)
            }
            Score::Mate(moves) => format!("{SCORE} #{moves}]"),
        });
        ours.push("eval".to_owned());
    }
    words.extend(judgement.note().map(|note| format!("{NOTE} {note}]")));
    if let Some(mark) =
        judgement.mark.filter(|_| !ply.glyphs.iter().any(|glyph| VERDICT_GLYPHS.contains(glyph)))
    {
        ply.glyphs.insert(0, mark.glyph());
        ours.push(mark.glyph().to_string());
    }
    if !ours.is_empty() {
        words.push(format!("{COMMAND} {}]", ours.join(",")));
    }
    if !words.is_empty() {
        ply.comments.push(words.join(" "));
    }
    if judgement.is_error() {
        add_line(ply, &judgement.best.moves);
        if judgement.played.moves.len() > 1 {
            add_line(ply, &judgement.played.moves);
        }
    }
}

/// Unless the user has it already. A line without comments may be ours from an earlier review,
/// and counts if its first move is the same.
fn add_line(ply: &mut Ply, moves: &[Move]) {
    let is_known = |line: &Line| {
        let is_bare = line.plies.len() > 1
            && line.plies.iter().flat_map(|it| &it.comments).all(String::is_empty);
        let count = if is_bare { 1 } else { moves.len() };
        let old = line.plies.iter().map(|ply| ply.mv);
        old.take(count).eq(moves.iter().copied().map(Some).take(count))
    };
    if !ply.variations.iter().any(is_known) {
        ply.variations.push(our_line(moves));
    }
}

fn our_line(moves: &[Move]) -> Line {
    let mut line = Line::of(moves);
    line.last_comments().push(OUR_LINE.to_owned());
    line
}

/// For each ply, whether it may be a mistake or a blunder. An earlier review's notes rule most out.
pub fn possible_mistakes(game: &PgnGame) -> Vec<bool> {
    let has = |ply: &Ply, words: &[&str]| {
        ply.comments.iter().any(|comment| words.iter().any(|word| comment.contains(word)))
    };
    let plies = &game.main_line.plies;
    let reviewed = plies.iter().rposition(|ply| has(ply, &[NOTE, COMMAND])).map_or(0, |it| it + 1);
    let grave = [Mark::Mistake, Mark::Blunder].map(Mark::name);
    plies.iter().enumerate().map(|(index, ply)| index >= reviewed || has(ply, &grave)).collect()
}

/// The game as it was before any review. A line that the user has changed is the user's.
pub fn without_notes(mut game: PgnGame) -> PgnGame {
    for ply in &mut game.main_line.plies {
        ply.variations.retain(|line| {
            *line != our_line(&line.plies.iter().filter_map(|ply| ply.mv).collect::<Vec<_>>())
        });
        ply.comments.retain_mut(|comment| {
            let (rest, glyph) = split_off_ours(comment);
            ply.glyphs.retain(|&other| Some(other) != glyph);
            let was_only_ours = rest.is_empty() && !comment.is_empty();
            *comment = rest;
            !was_only_ours
        });
    }
    game
}

/// The comment without our parts, and the glyph that came with them.
fn split_off_ours(comment: &str) -> (String, Option<u8>) {
    let text =
        cut(comment, NOTE).map_or(comment.to_owned(), |(before, _, after)| join(before, after));
    let Some((before, listed, after)) = cut(&text, COMMAND) else {
        return version_1::split_off_bare_note(&text).unwrap_or((text, None));
    };
    let ours: Vec<&str> = listed.trim().split(',').collect();
    let before = if ours.contains(&"note") { version_1::before_note(before) } else { before };
    let before = match cut(before, SCORE).filter(|_| ours.contains(&"eval")) {
        Some((start, _, end)) => join(start, end),
        None => before.to_owned(),
    };
    (join(&before, after), ours.iter().find_map(|word| word.parse().ok()))
}

/// What stands before, within and after the last bracket that begins with `opener`.
fn cut<'a>(text: &'a str, opener: &str) -> Option<(&'a str, &'a str, &'a str)> {
    let (before, rest) = text.rsplit_once(opener)?;
    let (within, after) = rest.split_once(']')?;
    Some((before, within, after))
}

fn join(before: &str, after: &str) -> String {
    format!("{}{after}", before.trim_end()).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_parts_leave_a_comment_that_was_merged_or_added_to() {
        for ours in [
            "[%eval -3.10] [Spielmann:\nin any words at all] [%review eval,4]",
            "[%eval -3.10] Blunder: loses a\nrook. Nf3 was best. [%review eval,note,4]",
        ] {
            assert_eq!(split_off_ours(ours), (String::new(), Some(4)));
            assert_eq!(split_off_ours(&format!("Oops. {ours} Tired.")).0, "Oops. Tired.");
        }
        assert_eq!(split_off_ours("[%eval 0.10] my idea [%review eval]").0, "my idea");
        assert_eq!(split_off_ours("Oops. [Spielmann: Only move.]").0, "Oops.");
        for own in ["[%eval 0.10] Blunder: mine. Nf3 was best.", "Only move.", "[Spielmann: open"] {
            assert_eq!(split_off_ours(own), (own.to_owned(), None));
        }
    }
}
