//! The arguments of `position`, `move` and `undo`.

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
    #[error(transparent)]
    OnlyMove(MoveError),
    #[error("the form is: move e4 c5 ...")]
    NoMove,
    #[error("undo takes a number of moves, not {}", quoted(.0))]
    Count(String),
    #[error("there is no move to take back")]
    NothingToUndo,
    #[error("only {0} can be taken back")]
    TooFewToUndo(usize),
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
    Ok((extended(Game::from_position(start), words)?, repairs))
}

/// The game after `move`. Move numbers are skipped, so that a line of the table can be pasted.
pub fn play(game: &Game, arguments: &str) -> Result<Game, PositionError> {
    let moves: Vec<&str> =
        arguments.split_whitespace().map(without_number).filter(|it| !it.is_empty()).collect();
    match (extended(game.clone(), moves.iter().copied()), moves.len()) {
        (_, 0) => Err(PositionError::NoMove),
        (Err(PositionError::Move(_, cause)), 1) => Err(PositionError::OnlyMove(cause)),
        (result, _) => result,
    }
}

/// The game after `undo`, which may say how many plies.
pub fn undo(game: &Game, arguments: &str) -> Result<Game, PositionError> {
    let count: usize = match arguments.trim() {
        "" => 1,
        text => text.parse().map_err(|_| PositionError::Count(text.to_owned()))?,
    };
    match game.moves().len() {
        0 => return Err(PositionError::NothingToUndo),
        plies if plies < count => return Err(PositionError::TooFewToUndo(plies)),
        _ => {}
    }
    let mut game = game.clone();
    for _ in 0..count {
        game.undo();
    }
    Ok(game)
}

/// `e4` from `1.e4`, and nothing from `12...`.
pub fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}

fn extended<'a>(
    mut game: Game,
    moves: impl Iterator<Item = &'a str>,
) -> Result<Game, PositionError> {
    for (text, number) in moves.zip(1..) {
        if game.moves().len() >= MAX_PLIES {
            return Err(PositionError::TooLong);
        }
        game.push(
            game.position().parse_move(text).map_err(|cause| PositionError::Move(number, cause))?,
        );
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    fn fen(arguments: &str) -> String {
        parse(arguments, false).unwrap().0.position().to_string()
    }

    #[test]
    fn no_move_is_dropped_in_silence() {
        assert_eq!(parse("startpos moves e2e4  e7e5", false).unwrap().0.moves().len(), 2);
        let error = parse("startpos moves e2e4 x9y0 g1f3", false).unwrap_err().to_string();
        assert!(error.starts_with("move 2 of the list: 'x9y0'"), "{error}");
        assert_matches!(parse("startpos e2e4", false), Err(PositionError::Form(_)));
    }

    #[test]
    fn a_numbered_line_is_played_and_taken_back() {
        let game = play(&Game::new(), "1.e4 1... e5 2. Nf3 Nf6 3.Be2 Be7 4. 0-0").unwrap();
        assert_eq!(game.moves().len(), 7);
        assert_eq!(undo(&game, "5").unwrap(), Game::parse("startpos", "e4 e5"));
        assert_eq!(undo(&game, "8").unwrap_err().to_string(), "only 7 can be taken back");
        assert_matches!(undo(&game, "-1"), Err(PositionError::Count(_)));
        assert_matches!(play(&game, "4..."), Err(PositionError::NoMove));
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
