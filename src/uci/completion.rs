//! What may follow the part of a command that has been typed.

use super::command::{FIRST_WORDS, WORDS};
use super::reply::LOG_OPTION;
use super::{go, position};
use crate::chess::{CastlingStyle, Game, Position};
use crate::engine::options::{Field, Settings};

/// `start` is where the text to be replaced begins.
#[derive(Debug, PartialEq, Eq)]
pub enum Completion {
    Words { start: usize, words: Vec<String> },
    Path { start: usize },
}

pub fn complete(typed: &str, position: Option<Position>) -> Completion {
    let start = typed.trim_end_matches(|letter: char| !letter.is_whitespace()).len();
    let (head, stem) = typed.split_at(start);
    let lower = head.to_ascii_lowercase();
    let (_, arguments) = head.trim_start().split_once(' ').unwrap_or_default();
    let words = match lower.split_whitespace().collect::<Vec<_>>()[..] {
        [] => fitting(WORDS.into_iter().chain(FIRST_WORDS), stem),
        ["setoption"] => fitting(["name"], stem),
        ["setoption", "name", ..] => return option(typed),
        ["position"] => fitting(["startpos", "fen"], stem),
        ["position", ref rest @ ..] if rest.contains(&"moves") => {
            let game = position::parse(arguments, true).ok();
            moves(game.map(|(game, _)| *game.position()), stem)
        }
        ["position", "startpos"] | ["position", "fen", _, ..] => fitting(["moves"], stem),
        ["move"] => moves(position, stem),
        ["move", ..] => {
            let play = |start| position::play(&Game::from_position(start), arguments).ok();
            moves(position.and_then(play).map(|game| *game.position()), stem)
        }
        ["go", ref rest @ ..] if rest.contains(&"searchmoves") => moves(position, stem),
        ["go", ..] => fitting(go::FLAGS.into_iter().chain(go::NUMBERED).chain(["perft"]), stem),
        _ => Vec::new(),
    };
    Completion::Words { start, words }
}

/// An option's name may have spaces, so it is completed as a whole.
fn option(typed: &str) -> Completion {
    let lower = typed.to_ascii_lowercase();
    let after = |word: &str| {
        lower.find(word).map(|index| typed.len() - typed[index + word.len()..].trim_start().len())
    };
    let name_start = after("name").unwrap_or(typed.len());
    let mut settings = Settings::default();
    let mut log_file = Default::default();
    let fields = settings.fields().into_iter().chain([(LOG_OPTION, Field::Path(&mut log_file))]);
    let Some(start) = after(" value ") else {
        let names = fields.map(|(name, field)| match field {
            Field::Button(_) => name.to_owned(),
            _ => format!("{name} value"),
        });
        let words = fitting(names, &typed[name_start..]);
        return Completion::Words { start: name_start, words };
    };
    let name = lower[name_start..].split(" value ").next().unwrap_or_default().trim();
    match fields.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, Field::Path(_))) => Completion::Path { start },
        Some((_, Field::Check(_))) => {
            Completion::Words { start, words: fitting(["true", "false"], &typed[start..]) }
        }
        _ => Completion::Words { start, words: Vec::new() },
    }
}

/// Legal moves in SAN or, if none begins so, in coordinates. Case tells a bishop from a b-pawn.
fn moves(position: Option<Position>, stem: &str) -> Vec<String> {
    let Some(position) = position else { return Vec::new() };
    let legal = position.legal_moves();
    let san = || legal.iter().map(|&mv| position.legal_san(mv));
    let mut words: Vec<String> = san().filter(|san| san.starts_with(stem)).collect();
    if words.is_empty() {
        let coordinates = legal.iter().map(|mv| mv.coordinates(CastlingStyle::default()));
        words = fitting(san().chain(coordinates), stem);
    }
    words.sort();
    words
}

fn fitting(words: impl IntoIterator<Item = impl Into<String>>, stem: &str) -> Vec<String> {
    let fits =
        |word: &String| word.get(..stem.len()).is_some_and(|it| it.eq_ignore_ascii_case(stem));
    let mut words: Vec<String> = words.into_iter().map(Into::into).filter(fits).collect();
    words.sort();
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_options_and_legal_moves_are_completed() {
        for (typed, start, words) in [
            ("u", 0, "uci,ucinewgame,undo"),
            ("go depth 9 move", 11, "movestogo,movetime"),
            ("setoption name hash", 15, "Hash File value,Hash value"),
            ("SetOption name  Save H", 16, "Save Hash"),
            ("setoption name Ponder value t", 28, "true"),
            ("setoption name value ", 21, ""),
            ("move N", 5, "Na3,Nc3,Nf3,Nh3"),
            ("move e4 e5 B", 11, "Ba6,Bb5,Bc4,Bd3,Be2"),
            ("move g1", 5, "g1f3,g1h3"),
            ("move e5 ", 8, ""),
            ("position startpos moves d4 nf", 27, "Nf6"),
            ("go searchmoves e4 d", 18, "d3,d4"),
            ("é\u{a0}é", 4, ""),
        ] {
            let words = words.split_terminator(',').map(str::to_owned).collect();
            let found = complete(typed, Some(Position::start()));
            assert_eq!(found, Completion::Words { start, words }, "{typed}");
        }
        let path = complete("setoption name Hash File value my a", None);
        assert_eq!(path, Completion::Path { start: 31 });
    }
}
