//! The arguments of `position`.

use crate::chess::{FenError, Game, MoveError, Position, Repair};
use crate::support::text::quoted;

/// The longest legal game has under 17,700 plies.
const MAX_PLIES: usize = 20_000;

#[derive(Debug, thiserror::Error)]
pub enum PositionError {
    #[error("position needs startpos or fen, and then only moves, not {}", quoted(.0))]
    Form(String),
    #[error("bad FEN: {0}")]
    Fen(#[from] FenError),
    #[error("move {0} of the list: {1}")]
    Move(usize, MoveError),
    #[error("the list has more than {MAX_PLIES} moves")]
    TooLong,
}

/// The game, and the rights that its FEN claimed in vain.
pub fn parse(arguments: &str, is_chess960: bool) -> Result<(Game, Vec<Repair>), PositionError> {
    let mut words = arguments.split_whitespace();
    let setup: Vec<&str> =
        words.by_ref().take_while(|word| !word.eq_ignore_ascii_case("moves")).collect();
    let (start, repairs) = match setup[..] {
        [word] if word.eq_ignore_ascii_case("startpos") => (Position::start(), Vec::new()),
        [word, ref fen @ ..] if word.eq_ignore_ascii_case("fen") => {
            let read = if is_chess960 { Position::from_fen } else { Position::from_standard_fen };
            read(&fen.join(" "))?
        }
        _ => return Err(PositionError::Form(setup.join(" "))),
    };
    let mut game = Game::from_position(start);
    for (text, number) in words.zip(1..) {
        if number > MAX_PLIES {
            return Err(PositionError::TooLong);
        }
        game.push(
            game.position().parse_move(text).map_err(|cause| PositionError::Move(number, cause))?,
        );
    }
    Ok((game, repairs))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fen(arguments: &str) -> String {
        parse(arguments, false).unwrap().0.position().to_string()
    }

    #[test]
    fn no_move_is_dropped_in_silence() {
        assert_eq!(parse("startpos moves e2e4  e7e5", false).unwrap().0.moves().len(), 2);
        let error = parse("startpos moves e2e4 x9y0 g1f3", false).unwrap_err().to_string();
        assert!(error.starts_with("move 2 of the list: 'x9y0'"), "{error}");
        assert!(matches!(parse("startpos e2e4", false), Err(PositionError::Form(_))));
    }

    #[test]
    fn outside_chess960_only_file_letters_castle_from_other_squares() {
        let rights = |letters: &str, is_chess960| {
            let arguments = format!("fen r3k3/8/8/8/8/8/8/R2K3R w {letters}");
            let (game, repairs) = parse(&arguments, is_chess960).unwrap();
            (game.position().castling_rooks().len(), repairs)
        };
        assert_eq!(rights("KQq", false), (1, vec![Repair::Castling('K'), Repair::Castling('Q')]));
        assert_eq!((rights("KQq", true), rights("HAq", false)), ((3, vec![]), (3, vec![])));
    }

    #[test]
    fn short_and_shredder_fens_are_read() {
        let board = "r3k2r/8/8/8/8/8/8/R3K2R";
        assert_eq!(fen(&format!("fen {board} w HAha - moves")), format!("{board} w KQkq - 0 1"));
        assert_eq!(fen(&format!("fen {board} b - - 3 10000")), format!("{board} b - - 3 10000"));
    }
}
