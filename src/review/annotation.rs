//! A review written into its game, and taken out again; and its puzzles as EPD.
//!
//! What we add carries a `[%review ...]` command, which viewers hide. It lists what is ours, so
//! that a later review removes exactly that, even from a comment that the user has added to.
//! Where another program has stripped that command, our notes are known by their exact form.

use super::Review;
use super::chances::Mark;
use super::examiner::Judgement;
use super::reviewer::is_wanted;
use crate::chess::{Epd, Move};
use crate::formats::pgn::{Line, PgnGame, Ply, prose};
use crate::search::Score;
use crate::support::text::printable;

const COMMAND: &str = "[%review ";
/// How each of our reasons begins.
const REASONS: [&str; 5] =
    ["allows ", "misses ", "loses ", "does not take back ", "the score goes from "];
const OUR_LINE: &str = "[%review line]";
/// The glyphs from `!` to "only move". A move has at most one of them, and the user's comes first.
const VERDICT_GLYPHS: std::ops::RangeInclusive<u8> = 1..=7;

pub fn annotated(review: &Review) -> PgnGame {
    let mut game = review.game.clone();
    for (ply, judgement) in game.main_line.plies.iter_mut().zip(&review.judgements) {
        judgement.iter().for_each(|judgement| annotate(ply, judgement));
    }
    game
}

fn annotate(ply: &mut Ply, judgement: &Judgement) {
    let (mut words, mut ours) = (Vec::new(), Vec::new());
    let has_own_score = ply.comments.iter().any(|comment| comment.contains("[%eval"));
    if let Some(score) = judgement.score_after().filter(|_| !has_own_score) {
        words.push(match score {
            Score::Centipawns(centipawns) => {
                format!("[%eval {:.2}]", f64::from(centipawns) / 100.0)
            }
            Score::Mate(moves) => format!("[%eval #{moves}]"),
        });
        ours.push("eval".to_owned());
    }
    // The user may have written a note as short as "Only move.", so that is never taken out.
    let is_new = |note: &String| !ply.comments.iter().any(|it| prose(it).ends_with(note.as_str()));
    if let Some(note) = judgement.note().filter(is_new) {
        words.push(note);
        ours.push("note".to_owned());
    }
    if let Some(mark) =
        judgement.mark.filter(|_| !ply.glyphs.iter().any(|glyph| VERDICT_GLYPHS.contains(glyph)))
    {
        ply.glyphs.insert(0, mark.glyph());
        ours.push(mark.glyph().to_string());
    }
    if !ours.is_empty() {
        ply.comments.push(format!("{} {COMMAND}{}]", words.join(" "), ours.join(",")));
    }
    if judgement.is_error() {
        add_line(ply, &judgement.best.line);
        if judgement.reason.as_ref().is_some_and(|reason| reason.rests_on_refutation())
            && judgement.played.line.len() > 1
        {
            add_line(ply, &judgement.played.line);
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
        let mut line = Line::of(moves);
        line.last_comments().push(OUR_LINE.to_owned());
        ply.variations.push(line);
    }
}

pub fn without_review(mut game: PgnGame) -> PgnGame {
    for ply in &mut game.main_line.plies {
        ply.variations.retain(|line| !is_our_untouched_line(line));
        ply.comments.retain_mut(|comment| {
            let Some((rest, glyph)) =
                split_off_ours(comment).or_else(|| split_off_bare_note(comment))
            else {
                return true;
            };
            ply.glyphs.retain(|&other| Some(other) != glyph);
            *comment = rest;
            !comment.is_empty()
        });
    }
    game
}

fn is_our_untouched_line(line: &Line) -> bool {
    let mut as_written = Line::of(&line.plies.iter().filter_map(|ply| ply.mv).collect::<Vec<_>>());
    as_written.last_comments().push(OUR_LINE.to_owned());
    *line == as_written
}

/// The comment without our part, and the glyph that came with that. A part that the user has
/// reworded is the user's.
fn split_off_ours(comment: &str) -> Option<(String, Option<u8>)> {
    let (before, command) = comment.split_once(COMMAND.trim_end())?;
    let (ours, after) = command.split_once(']')?;
    let (ours, mut before): (Vec<&str>, _) = (ours.trim().split(',').collect(), before.trim_end());
    if ours.contains(&"note") {
        let starts = Mark::ERRORS.map(|mark| {
            before.rfind(&format!("{}:", mark.name())).filter(|_| before.ends_with("best."))
        });
        let only_move = before
            .strip_suffix("move.")
            .and_then(|it| it.trim_end().strip_suffix("Only"))
            .map(str::len);
        before = before[..starts.into_iter().flatten().max().or(only_move).unwrap_or(before.len())]
            .trim_end();
    }
    let mut rest = before.to_owned();
    if let Some(start) = before.rfind("[%eval").filter(|_| ours.contains(&"eval")) {
        rest.replace_range(start..=start + before[start..].find(']')?, "");
    }
    Some((
        format!("{}{after}", rest.trim_end()).trim().to_owned(),
        ours.iter().find_map(|word| word.parse().ok()),
    ))
}

/// As `split_off_ours`, for a note whose command is gone: `Mark: reason. Move was best.`
fn split_off_bare_note(comment: &str) -> Option<(String, Option<u8>)> {
    Mark::ERRORS.into_iter().find_map(|mark| {
        let (before, rest) = comment.split_once(&format!("{}:", mark.name()))?;
        let (note, after) = rest.split_once("best.")?;
        let note = prose(note);
        let (reason, best) = note.strip_suffix(" was")?.split_once(". ")?;
        let is_ours = REASONS.iter().any(|start| reason.starts_with(start)) && !best.contains(' ');
        let rest = format!("{}{after}", before.trim_end()).trim().to_owned();
        is_ours.then_some((rest, Some(mark.glyph())))
    })
}

/// The positions in which this player, or anyone, missed one clearly best move.
pub fn puzzles(review: &Review, player: Option<&str>) -> Vec<Epd> {
    let [white, black] = review.game.players().map(printable);
    let puzzle = |(_, it): (&str, &Judgement)| {
        let [best, played] =
            [&it.best, &it.played].map(|opinion| it.position.legal_san(opinion.line[0]));
        let place = format!("game {}, move {}", review.number, it.position.fullmove_number());
        let story = format!(
            "{white} - {black}: {played} was played; best is {}",
            it.position.san_line(&it.best.line)
        );
        Epd::new(it.position).with("bm", best).with("id", place).with("c0", story)
    };
    review
        .by_player()
        .filter(|(name, it)| it.is_puzzle && is_wanted(name, player))
        .map(puzzle)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_words_leave_a_comment_that_was_merged_or_edited() {
        let ours = "[%eval -3.10] Blunder: loses a\nrook. Nf3 was best. [%review eval,note,4]";
        assert_eq!(split_off_ours(ours), Some((String::new(), Some(4))));
        assert_eq!(split_off_ours(&format!("Oops. {ours} Tired.")).unwrap().0, "Oops. Tired.");
        assert_eq!(
            split_off_ours("[%eval 0.10] my idea [%review eval]"),
            Some(("my idea".to_owned(), None))
        );
        assert_eq!(split_off_ours("[%eval 0.10] Blunder: mine. Nf3 was best."), None);
    }
}
