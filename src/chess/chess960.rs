//! Start positions.

use super::setup::Setup;
use super::{Bitboard, Color, Piece, Position, Role, Square};

const STANDARD_NUMBER: u16 = 518;

/// Scharnagl's ten placements of two knights on five free squares.
const KNIGHT_PLACES: [(usize, usize); 10] =
    [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)];

impl Position {
    pub(crate) const CHESS960_COUNT: u16 = 960;

    /// The position in which a game of standard chess begins.
    ///
    /// ```
    /// let fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    /// assert_eq!(spielmann::Position::start().to_string(), fen);
    /// ```
    pub fn start() -> Self {
        Self::chess960(STANDARD_NUMBER)
    }

    /// The Chess960 start with this Scharnagl number, from 0 to 959.
    ///
    /// ```
    /// use spielmann::Position;
    /// assert_eq!(Position::from_chess960(518), Some(Position::start()));
    /// assert_eq!(Position::from_chess960(960), None);
    /// ```
    pub fn from_chess960(number: u16) -> Option<Self> {
        (number < Self::CHESS960_COUNT).then(|| Self::chess960(number))
    }

    /// The Chess960 start with this Scharnagl number, taken modulo 960.
    pub(crate) fn chess960(number: u16) -> Self {
        let mut pieces = Vec::new();
        for (file, role) in (0..).zip(back_rank(usize::from(number % Self::CHESS960_COUNT))) {
            for color in Color::ALL {
                let on_rank = |rank| Square::new(file, color.relative_rank(rank));
                pieces.push((Piece::new(color, role), on_rank(0)));
                pieces.push((Piece::new(color, Role::Pawn), on_rank(1)));
            }
        }
        let setup = Setup {
            pieces,
            side_to_move: Color::White,
            castling: "KQkq".chars().collect(),
            en_passant: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        };
        setup.validate().expect("every start position is valid").0
    }

    /// Whether a castling right involves a king or rook off its square in standard chess.
    pub(crate) fn needs_chess960(&self) -> bool {
        Color::ALL.into_iter().any(|color| {
            let rooks = self.castling_rooks() & self.side(color);
            let inner_rooks = rooks & !(Bitboard::file(0) | Bitboard::file(7));
            inner_rooks.any() || rooks.any() && self.king(color).file() != 4
        })
    }
}

fn back_rank(number: usize) -> Vec<Role> {
    // Inserting in the reverse of Scharnagl's order makes each index count only the free squares.
    let mut roles = vec![Role::Rook, Role::King, Role::Rook];
    let (first_knight, second_knight) = KNIGHT_PLACES[number / 96];
    roles.insert(first_knight, Role::Knight);
    roles.insert(second_knight, Role::Knight);
    roles.insert(number / 16 % 6, Role::Queen);
    let (light_bishop, dark_bishop) = (number % 4 * 2 + 1, number / 4 % 4 * 2);
    roles.insert(light_bishop.min(dark_bishop), Role::Bishop);
    roles.insert(light_bishop.max(dark_bishop), Role::Bishop);
    roles
}
