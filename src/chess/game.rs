//! A position with the moves that led to it, and the ways a game ends.

use std::collections::HashSet;
use std::fmt;

use super::{Color, Move, MoveError, Position};

/// The halfmove clock at which the fifty-move rule applies.
const FIFTY_MOVES: u16 = 100;

/// How a game has ended on the board. Draws that could be claimed count as claimed.
///
/// ```
/// use spielmann::{Game, Outcome};
/// let game = Game::from_position("7k/5Q2/6K1/8/8/8/8/8 b".parse()?);
/// assert_eq!(game.outcome(), Some(Outcome::Stalemate));
/// # Ok::<(), spielmann::FenError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This side has given mate.
    Checkmate(Color),
    /// The side to move has no move and is not in check.
    Stalemate,
    /// The position has stood three times.
    Repetition,
    /// Fifty moves have passed without a capture or a pawn move.
    FiftyMoves,
    /// Neither side has the pieces to mate.
    InsufficientMaterial,
}

impl Outcome {
    /// The side that won, or `None` for a draw.
    ///
    /// ```
    /// use spielmann::{Color, Outcome};
    /// assert_eq!(Outcome::Checkmate(Color::Black).winner(), Some(Color::Black));
    /// ```
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate(winner) => Some(winner),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checkmate(winner) => write!(f, "{winner} wins by checkmate"),
            Self::Stalemate => f.write_str("Draw by stalemate"),
            Self::Repetition => f.write_str("Draw by threefold repetition"),
            Self::FiftyMoves => f.write_str("Draw by the fifty-move rule"),
            Self::InsufficientMaterial => f.write_str("Draw by insufficient material"),
        }
    }
}

/// A start position and the moves played from it.
///
/// ```
/// let mut game = spielmann::Game::new();
/// for text in ["f3", "e5", "g4", "Qh4"] {
///     game.play(game.position().parse_move(text)?)?;
/// }
/// assert_eq!(game.outcome().unwrap().to_string(), "Black wins by checkmate");
/// # Ok::<(), spielmann::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// One more than there are moves.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    /// A game of standard chess, before its first move.
    ///
    /// ```
    /// assert!(spielmann::Game::new().moves().is_empty());
    /// ```
    pub fn new() -> Self {
        Self::from_position(Position::start())
    }

    /// A game that begins in any position.
    ///
    /// ```
    /// let game = spielmann::Game::from_position("4k3/8/8/8/8/8/8/R3K3 b".parse()?);
    /// assert_eq!(game.position().side_to_move(), spielmann::Color::Black);
    /// # Ok::<(), spielmann::FenError>(())
    /// ```
    pub fn from_position(start: Position) -> Self {
        Self { positions: vec![start], moves: Vec::new() }
    }

    /// The position after the last move.
    ///
    /// ```
    /// assert_eq!(*spielmann::Game::new().position(), spielmann::Position::start());
    /// ```
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The moves played so far.
    ///
    /// ```
    /// assert_eq!(spielmann::Game::new().moves(), []);
    /// ```
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move if it is legal. Play may go on past a draw that nobody claimed.
    ///
    /// ```
    /// let mut game = spielmann::Game::new();
    /// let mv = game.position().parse_move("e4")?;
    /// game.play(mv)?;
    /// assert!(game.play(mv).is_err());
    /// # Ok::<(), spielmann::MoveError>(())
    /// ```
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        self.position().require_legal(mv).map(|()| self.push(mv))
    }

    /// Takes back the last move, and returns it.
    ///
    /// ```
    /// assert_eq!(spielmann::Game::new().undo(), None);
    /// ```
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// How the game has ended, or `None` while it goes on.
    ///
    /// ```
    /// assert_eq!(spielmann::Game::new().outcome(), None);
    /// ```
    pub fn outcome(&self) -> Option<Outcome> {
        outcome(self.position(), self.earlier_keys())
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn push(&mut self, mv: Move) {
        self.positions.push(self.position().after(mv));
        self.moves.push(mv);
    }

    pub(crate) fn start(&self) -> &Position {
        &self.positions[0]
    }

    /// The start, then the position after each move.
    pub(crate) fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The keys of the earlier positions that could still recur, oldest first.
    pub(crate) fn earlier_keys(&self) -> impl DoubleEndedIterator<Item = u64> {
        let plies = self.moves.len();
        let first = plies.saturating_sub(self.position().halfmove_clock().into());
        self.positions[first..plies].iter().map(Position::key)
    }

    /// Whether a position has stood twice since the last capture or pawn move.
    pub(crate) fn has_repeated(&self) -> bool {
        let mut seen = HashSet::from([self.position().key()]);
        self.earlier_keys().any(|key| !seen.insert(key))
    }

    /// How many of these legal moves can follow before the game ends, and whether it then has.
    /// The first always can, since a player may play on past a draw.
    pub(crate) fn playable_part(&self, line: &[Move]) -> (usize, bool) {
        let mut keys: Vec<u64> = self.earlier_keys().collect();
        let mut position = *self.position();
        for (index, &mv) in line.iter().enumerate() {
            keys.push(position.key());
            position = position.after(mv);
            if outcome(&position, keys.iter().copied()).is_some() {
                return (index + 1, true);
            }
        }
        (line.len(), false)
    }
}

#[cfg(test)]
impl Game {
    /// A game from a FEN, or `startpos`, and moves between spaces.
    pub(crate) fn parse(start: &str, moves: &str) -> Self {
        let mut game = if start == "startpos" {
            Self::new()
        } else {
            Self::from_position(start.parse().unwrap())
        };
        for text in moves.split_whitespace() {
            game.push(game.position().parse_move(text).unwrap());
        }
        game
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}

impl Position {
    /// Mate on the hundredth halfmove still counts as mate.
    pub(crate) fn is_fifty_move_draw(&self) -> bool {
        self.halfmove_clock() >= FIFTY_MOVES && !self.is_checkmate()
    }

    /// With the count towards the fifty-move rule at zero.
    pub(crate) fn with_count_restarted(mut self) -> Self {
        self.halfmove_clock = 0;
        self
    }
}

fn outcome(position: &Position, earlier_keys: impl Iterator<Item = u64>) -> Option<Outcome> {
    if position.count_legal_moves() == 0 {
        let winner = !position.side_to_move();
        Some(if position.is_check() { Outcome::Checkmate(winner) } else { Outcome::Stalemate })
    } else if position.is_insufficient_material() {
        Some(Outcome::InsufficientMaterial)
    } else if position.is_fifty_move_draw() {
        Some(Outcome::FiftyMoves)
    } else {
        let repeats = earlier_keys.filter(|&key| key == position.key()).count();
        (repeats >= 2).then_some(Outcome::Repetition)
    }
}
