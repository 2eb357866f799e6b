//! Finding a match's games in its PGN file.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::record::{GameId, GameSummary};
use super::settings::{self, Settings};
use crate::chess::Game;
use crate::formats::pgn::{Dialect, Entry, GameFile, PgnGame, Reader};

pub type SavedGames = HashMap<GameId, GameSummary>;

/// What the games of one match are known by.
pub struct Ours<'a> {
    pub settings: &'a Settings,
    pub event: &'a str,
}

impl Ours<'_> {
    /// It is an error if the file holds only other games.
    pub fn saved_games(&self, path: &Path) -> io::Result<SavedGames> {
        let (mut saved, mut last_other, mut has_others) = (SavedGames::new(), None, false);
        for entry in entries(path)? {
            let entry = entry?;
            has_others |= self.cut_off_length(&entry).is_none();
            match match_game(entry) {
                Some((found, record)) if self.settings.continues(&found) => {
                    if let Some((id, summary)) = GameId::of(&record).zip(GameSummary::of(&record)) {
                        saved.entry(id).or_insert(summary);
                    }
                }
                Some((other, _)) => last_other = Some(other),
                None => {}
            }
        }
        if !has_others || !saved.is_empty() {
            return Ok(saved);
        }
        Err(io::Error::other(match last_other {
            Some(other) => {
                format!(
                    "cannot resume the match in this file: {}",
                    self.settings.differences(&other)
                )
            }
            None => "none of its games is from a match that can be resumed".to_owned(),
        }))
    }

    /// A power cut can leave half a game. Returns how many there were.
    pub fn remove_cut_off_games(&self, path: &Path) -> io::Result<usize> {
        GameFile::remove(path, |entry| self.cut_off_length(entry))
    }

    /// How much of a game without a result this match has written, if any. The reader takes what
    /// somebody has typed after it for more moves, but a match writes no empty line among those.
    fn cut_off_length(&self, entry: &Entry) -> Option<usize> {
        let (text, mut model) = (entry.text(), PgnGame::undated(&Game::new()));
        model.set_tag("Event", self.event);
        let (tags, rest) = first_paragraph(text).filter(|_| !entry.is_finished)?;
        let tag = format!("[{} \"", settings::TAG);
        let settings = tags.split_once(&tag).and_then(|(_, rest)| Some(rest.split_once('"')?.0));
        let first_line = tags.split(['\r', '\n', '\0']).next()?;
        let is_ours = match settings {
            Some(found) => self.settings.continues(&Settings::from_tag(found)),
            None => model.to_string().starts_with(first_line) && !starts_with_move(rest),
        };
        let moves = first_paragraph(rest).filter(|_| starts_with_move(rest));
        is_ours.then(|| text.len() - moves.map_or(rest, |(_, after)| after).len())
    }
}

/// The text up to its first empty line, and what follows the space there. `None` if it is empty.
fn first_paragraph(text: &str) -> Option<(&str, &str)> {
    let ends = ["\n\n", "\r\r", "\n\r\n"].into_iter().filter_map(|gap| text.find(gap));
    let (first, rest) = text.split_at(ends.min().unwrap_or(text.len()));
    (!first.is_empty()).then_some((first, rest.trim_start()))
}

fn starts_with_move(text: &str) -> bool {
    let after_number = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    after_number.len() < text.len() && (after_number.is_empty() || after_number.starts_with('.'))
}

/// How many of the file's games a match of this many pairs would play again.
pub fn repeated_games(path: &Path, settings: &Settings, pairs: u64) -> io::Result<usize> {
    // New games can still be added after a part that cannot be read.
    let games = entries(path)?.map_while(Result::ok).filter_map(match_game);
    let is_repeated = |(found, record): &(Settings, PgnGame)| {
        settings.repeats(found) && GameId::of(record).is_some_and(|id| id.pair < pairs)
    };
    Ok(games.filter(is_repeated).count())
}

fn entries(path: &Path) -> io::Result<impl Iterator<Item = io::Result<Entry>>> {
    let reader = path.exists().then(|| Reader::open(path, Dialect::default()));
    Ok(reader.transpose()?.into_iter().flatten())
}

/// A whole game that a match has written.
fn match_game(entry: Entry) -> Option<(Settings, PgnGame)> {
    let record = entry.game.ok().filter(|_| entry.is_finished)?;
    Some((Settings::from_tag(record.tag(settings::TAG)?), record))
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
            adjudication: Adjudication {
                by_scores: Some(Rules::FOR_MATCHES),
                tables: None,
                max_moves: None,
            },
            event: Match::USUAL_EVENT.to_owned(),
            sprt: None,
            is_open_ended: false,
            boards: 1,
        };
        Settings::of(&series, &["Ann".to_owned(), "Bo".to_owned()])
    }

    fn saved_games(path: &Path, settings: &Settings) -> io::Result<SavedGames> {
        Ours { settings, event: Match::USUAL_EVENT }.saved_games(path)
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
        assert!(settings(1).differences(&Settings::from_tag("version:3")).contains("newer"));
    }

    #[test]
    fn a_match_of_version_2_is_resumed() {
        let saved = saved_games(FIXTURE.replace("version-1", "version-2").as_ref(), &settings(1));
        assert_eq!(saved.unwrap().len(), 2);
    }

    fn tidied(text: &str, seed: u64) -> String {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        std::fs::write(&path, text).unwrap();
        Ours { settings: &settings(seed), event: Match::USUAL_EVENT }
            .remove_cut_off_games(&path)
            .unwrap();
        std::fs::read_to_string(&path).unwrap()
    }

    #[test]
    fn a_game_that_is_cut_anywhere_is_removed_and_what_follows_it_stays() {
        let text = std::fs::read_to_string(FIXTURE).unwrap();
        let second = text.rfind("[Event").unwrap();
        for end in (second + 1..text.trim_end().len()).rev().step_by(3) {
            assert_eq!(
                tidied(&(text[..end].to_owned() + "\0\0\0"), 1).trim_end(),
                text[..second].trim_end()
            );
            for after in ["Some prose.", "[Event \"Club\"]\n\n1. e4 *"] {
                let kept = tidied(&format!("{}\n\n{after}", &text[..end]), 1);
                assert!(kept.starts_with(&text[..second]) && kept.ends_with(after), "{kept}");
            }
        }
    }

    #[test]
    fn a_whole_game_or_another_matchs_is_never_removed() {
        let text = std::fs::read_to_string(FIXTURE).unwrap();
        let (with_note, cut) = (format!("{} {{Mine}}", text.trim_end()), &text[..text.len() - 9]);
        for whole in
            [with_note, text.replace('\n', "\r"), text.clone() + "[Event \"Club\"]\n\n1. e4"]
        {
            assert_eq!(tidied(&whole, 1), whole);
        }
        assert_eq!(tidied(cut, 2), cut);
    }
}
