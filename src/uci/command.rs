//! From a line of bytes to a command.

use std::ffi::OsString;

use vampirc_uci::UciMessage;

use super::go::Go;
use super::position::without_number;
use crate::chess::{MoveError, Position};
use crate::engine::perft;
use crate::formats::decode;
use crate::support::lines::LongLine;
use crate::support::text::quoted;

pub const WORDS: [&str; 17] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "d",
    "eval",
    "flip",
    "bench",
    "genfens",
    "help",
];
/// These are everyday words, so they count only at the start of a line.
pub const FIRST_WORDS: [&str; 4] = ["move", "undo", "board", "exit"];

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    Uci,
    IsReady,
    SetOption {
        name: String,
        value: OsString,
    },
    NewGame,
    /// The text after the command's word, here and below.
    Position(String),
    Move(String),
    Undo(String),
    Go(Box<Go>),
    Perft(u8),
    Stop,
    PonderHit,
    Quit,
    Display,
    Evaluate,
    Flip,
    Bench(String),
    GenerateFens(String),
    Help,
    /// A blank line, `debug`, or `register`.
    Nothing,
    Unknown(String),
    /// A known command that cannot be carried out, with the reason.
    Refused(String),
    /// A line too long to be read.
    Overlong {
        is_position: bool,
    },
}

pub fn is_command_word(word: &str) -> bool {
    WORDS.iter().chain(&FIRST_WORDS).any(|known| known.eq_ignore_ascii_case(word))
}

impl Command {
    pub fn of_line(line: Result<Vec<u8>, LongLine>) -> Self {
        match line {
            Ok(line) => Self::parse(&line),
            Err(LongLine { head }) => {
                Self::Overlong { is_position: matches!(Self::parse(&head), Self::Position(_)) }
            }
        }
    }

    /// Unknown words before the command are skipped, as the specification asks.
    pub fn parse(line: &[u8]) -> Self {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        let mut rest = line;
        while !rest.is_empty() && !line.starts_with(b"#") {
            let is_first = rest.len() == line.len();
            let word = decode(take_word(&mut rest)).to_ascii_lowercase();
            if WORDS.contains(&&*word) || is_first && FIRST_WORDS.contains(&&*word) {
                return Self::known(&word, rest);
            }
        }
        if rest.is_empty() && !line.is_empty() {
            Self::Unknown(decode(line))
        } else {
            Self::Nothing
        }
    }

    /// At a terminal, a line that begins with a move needs no `move` before it.
    pub fn at_terminal(self) -> Self {
        let Self::Unknown(line) = &self else { return self };
        let first = line.split_whitespace().map(without_number).find(|word| !word.is_empty());
        match first.map(|word| Position::start().parse_move(word)) {
            None | Some(Err(MoveError::Unreadable(_))) => self,
            Some(_) => Self::Move(line.clone()),
        }
    }

    pub fn changes_position(&self) -> bool {
        matches!(
            self,
            Self::Position(_)
                | Self::Move(_)
                | Self::Undo(_)
                | Self::Flip
                | Self::Overlong { is_position: true }
        )
    }

    fn known(word: &str, rest: &[u8]) -> Self {
        match word {
            "position" => Self::Position(decode(rest)),
            "move" => Self::Move(decode(rest)),
            "undo" => Self::Undo(decode(rest)),
            "go" => go(&decode(rest)),
            "setoption" => set_option(rest),
            "d" | "board" => Self::Display,
            "exit" => Self::Quit,
            "eval" => Self::Evaluate,
            "flip" => Self::Flip,
            "bench" => Self::Bench(decode(rest)),
            "genfens" => Self::GenerateFens(decode(rest)),
            "help" => Self::Help,
            _ => match standard(word) {
                Some(UciMessage::Uci) => Self::Uci,
                Some(UciMessage::IsReady) => Self::IsReady,
                Some(UciMessage::UciNewGame) => Self::NewGame,
                Some(UciMessage::Stop) => Self::Stop,
                Some(UciMessage::PonderHit) => Self::PonderHit,
                Some(UciMessage::Quit) => Self::Quit,
                _ => Self::Nothing,
            },
        }
    }
}

fn standard(line: &str) -> Option<UciMessage> {
    vampirc_uci::parse_strict(&format!("{line}\n")).ok()?.pop()
}

fn go(arguments: &str) -> Command {
    let mut words = arguments.split_whitespace();
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case("perft")) {
        return Command::Go(Box::new(Go::parse(arguments)));
    }
    let depth = words.next().unwrap_or_default();
    match depth.parse() {
        Ok(depth @ 1..=perft::MAX_DEPTH) => Command::Perft(depth),
        _ => Command::Refused(format!(
            "go perft takes a depth from 1 to {}, not {}",
            perft::MAX_DEPTH,
            quoted(depth)
        )),
    }
}

/// The library reads up to the value, which stays bytes because a path need not be UTF-8.
fn set_option(mut rest: &[u8]) -> Command {
    let mut head = "setoption".to_owned();
    while !rest.is_empty() {
        match take_word(&mut rest) {
            word if word.eq_ignore_ascii_case(b"value") => break,
            word => head.extend([" ", &decode(word)]),
        }
    }
    match standard(&head) {
        Some(UciMessage::SetOption { name, .. }) => {
            Command::SetOption { name, value: os_string(rest) }
        }
        _ => Command::Refused("the form is: setoption name NAME value VALUE".to_owned()),
    }
}

/// `text` begins with a word, and afterwards begins with the next.
fn take_word<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let (word, rest) =
        text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()));
    *text = rest.trim_ascii_start();
    word
}

#[cfg(unix)]
fn os_string(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

#[cfg(not(unix))]
fn os_string(bytes: &[u8]) -> OsString {
    decode(bytes).into()
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[test]
    fn option_values_are_the_rest_of_the_line() {
        for (line, name, value) in [
            ("setoption name Move  Overhead value 64 ", "Move Overhead", "64"),
            ("setoption name SyzygyPath value", "SyzygyPath", ""),
            ("SetOption\tname Ponder VALUE True\r", "Ponder", "True"),
            ("setoption name Clear Hash", "Clear Hash", ""),
            ("setoption name BookFile value a  value b", "BookFile", "a  value b"),
        ] {
            let expected = Command::SetOption { name: name.to_owned(), value: value.into() };
            assert_eq!(Command::parse(line.as_bytes()), expected);
        }
    }

    #[test]
    fn everyday_words_and_bare_moves_are_understood() {
        let typed = |line: &str| Command::parse(line.as_bytes()).at_terminal();
        assert_eq!([typed("exit"), typed("Board")], [Command::Quit, Command::Display]);
        for line in ["e4", "12... Qxh2+ Kxh2", "O-O", "e7e8q"] {
            assert_eq!(typed(line), Command::Move(line.to_owned()));
        }
        for line in ["review games.pgn", "the exit", "42"] {
            assert_eq!(typed(line), Command::Unknown(line.to_owned()));
        }
    }

    #[test]
    fn noise_round_a_command_is_skipped() {
        assert_eq!(Command::parse(b"\xef\xbb\xbfuci\r"), Command::Uci);
        assert_eq!(Command::parse(b"joho \xff isready now"), Command::IsReady);
        assert_eq!(Command::parse(b"# do not quit"), Command::Nothing);
        assert_eq!(Command::parse(b"your move stop"), Command::Stop);
        assert_eq!(Command::parse(b"xboard"), Command::Unknown("xboard".to_owned()));
        assert_matches!(Command::parse(b"go perft 0"), Command::Refused(_));
    }
}
