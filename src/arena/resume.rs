//! Finding a match's games in its PGN file.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::Path;

use super::record::{EVENT, GameId, GameSummary};
use super::settings::{self, Settings};
use crate::formats::pgn::{Dialect, Entry, PgnGame, Reader};
use crate::support::files::Locked;

/// No game between engines is longer.
const TAIL_BYTES: u64 = 1 << 20;

pub type SavedGames = HashMap<GameId, GameSummary>;

/// The games of the match with these settings. It is an error if the file holds only others.
pub fn saved_games(path: &Path, settings: &Settings) -> io::Result<SavedGames> {
    let (mut saved, mut last_other, mut is_empty) = (SavedGames::new(), None, true);
    for entry in entries(path)? {
        is_empty = false;
        match match_game(entry?) {
            Some((found, record)) if found == *settings => {
                if let Some((id, summary)) = GameId::of(&record).zip(GameSummary::of(&record)) {
                    saved.entry(id).or_insert(summary);
                }
            }
            Some((other, _)) => last_other = Some(other),
            None => {}
        }
    }
    if is_empty || !saved.is_empty() {
        return Ok(saved);
    }
    Err(io::Error::other(match last_other {
        Some(other) => {
            format!("cannot resume the match in this file: {}", settings.differences(&other))
        }
        None => "none of its games is from a match that can be resumed".to_owned(),
    }))
}

/// How many of the file's games a match of this many pairs would play again.
pub fn repeated_games(path: &Path, settings: &Settings, pairs: u64) -> io::Result<usize> {
    // What cannot be read is no reason not to add games behind it.
    let games = entries(path)?.map_while(Result::ok).filter_map(match_game);
    let is_repeated = |(found, record): &(Settings, PgnGame)| {
        settings.repeats(found) && GameId::of(record).is_some_and(|id| id.pair < pairs)
    };
    Ok(games.filter(is_repeated).count())
}

fn entries(path: &Path) -> io::Result<impl Iterator<Item = io::Result<Entry>>> {
    let reader = path.exists().then(|| Reader::new(File::open(path)?, Dialect::default()));
    Ok(reader.transpose()?.into_iter().flatten())
}

/// A whole game that a match has written.
fn match_game(entry: Entry) -> Option<(Settings, PgnGame)> {
    let is_whole = entry.text().lines().any(|line| ends_game(line.as_bytes()));
    let record = entry.game.ok().filter(|_| is_whole)?;
    Some((Settings::from_tag(record.tag(settings::TAG)?), record))
}

fn ends_game(line: &[u8]) -> bool {
    let is_tag = matches!(line, [b'[', first, ..] if first.is_ascii_alphabetic());
    let ends_with = |result: &&str| line.trim_ascii_end().ends_with(result.as_bytes());
    !is_tag && ["1-0", "0-1", "1/2-1/2", "*"].iter().any(ends_with)
}

/// A power cut can leave half a game, or zeros, at the end of the file. Tells whether it had.
pub fn remove_torn_game(path: &Path) -> io::Result<bool> {
    let mut file = Locked::open(path)?;
    let start = file.length()?.saturating_sub(TAIL_BYTES);
    let Some(kept) = whole_part(&file.read(start..u64::MAX)?) else { return Ok(false) };
    file.replace_end(start + kept as u64, b"", b" ").map(|()| true)
}

/// The length of what comes before a torn end. Only what a match has written counts as one.
fn whole_part(tail: &[u8]) -> Option<usize> {
    let first_line = format!("[Event \"{EVENT}\"]").into_bytes();
    let start = tail.windows(first_line.len()).rposition(|it| it == first_line)?;
    let text = &tail[..tail.iter().rposition(|&byte| byte != 0)? + 1];
    let lines = || text[start..].split(|&byte| byte == b'\n');
    if !lines().any(ends_game) {
        let is_alone = lines().skip(1).all(|line| !line.starts_with(b"[Event"));
        return is_alone.then_some(start);
    }
    let torn_line = lines().next_back().filter(|line| first_line.starts_with(line));
    Some(text.len() - torn_line.map_or(0, <[u8]>::len)).filter(|&length| length < tail.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::{Adjudication, Entrant, Match, Openings, Pace, Rules, Schedule};
    use crate::chess::{Color, Verdict};

    const FIXTURE: &str =
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1-match.pgn");

    fn settings(seed: u64) -> Settings {
        let mut entrant =
            Entrant { pace: Pace::default().or_default_clock(), ..Entrant::default() };
        entrant.player.options.push(("Hash".to_owned(), "8".to_owned()));
        let series = Match {
            entrants: vec![entrant; 2],
            schedule: Schedule::round_robin(2, 5),
            openings: Openings::generated(false, seed),
            adjudication: Adjudication { by_scores: Some(Rules::FOR_MATCHES), tables: None },
            sprt: None,
            is_open_ended: false,
            boards: 1,
        };
        Settings::of(&series, &["Ann".to_owned(), "Bo".to_owned()])
    }

    #[test]
    fn a_match_of_version_1_is_resumed_with_its_own_settings_only() {
        let saved = saved_games(FIXTURE.as_ref(), &settings(1)).unwrap();
        let second = saved[&GameId { pair: 0, game: 1 }];
        assert_eq!(
            (saved.len(), second.result.verdict, second.culprit, second.illegal_lines),
            (2, Verdict::Win(Color::Black), Some(Color::White), [3, 0])
        );
        let refusal = saved_games(FIXTURE.as_ref(), &settings(2)).unwrap_err().to_string();
        assert!(refusal.ends_with("it differs in the seed (1 then, 2 now)"), "{refusal}");
        assert!(settings(1).differences(&Settings::from_tag("version:2")).contains("newer"));
    }

    #[test]
    fn a_game_that_is_cut_anywhere_is_removed_and_nothing_else_is() {
        let text = std::fs::read(FIXTURE).unwrap();
        let second = text.windows(6).rposition(|it| it == b"[Event").unwrap();
        for end in second + 1..text.trim_ascii_end().len() {
            assert_eq!(whole_part(&text[..end]), Some(second), "{end}");
            assert_eq!(whole_part(&[&text[..end], &[0; 9]].concat()), Some(second), "{end}");
        }
        for after in ["", "Some prose.", "[Event \"Club\"]\n\n1. e4"] {
            assert_eq!(whole_part(&[&text, after.as_bytes()].concat()), None);
        }
    }
}
