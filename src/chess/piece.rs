//! Colours, roles, and the twelve pieces that they make.

use std::fmt;
use std::ops::Not;

/// One of the two sides.
///
/// ```
/// use spielmann::Color;
/// assert_eq!(!Color::White, Color::Black);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The side that moves first.
    White,
    /// The side that moves second.
    Black,
}

impl Color {
    pub(crate) const ALL: [Self; 2] = [Self::White, Self::Black];

    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    /// Picks the value that belongs to this side.
    pub(crate) fn pick<T>(self, white: T, black: T) -> T {
        match self {
            Self::White => white,
            Self::Black => black,
        }
    }

    /// Counts a rank from this side's end of the board.
    pub(crate) const fn relative_rank(self, rank: u8) -> u8 {
        rank ^ (7 * self as u8)
    }

    /// What a pawn's step adds to its square's index.
    pub(crate) const fn pawn_step(self) -> i8 {
        8 - 16 * self as i8
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        self.pick(Self::Black, Self::White)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.pick("White", "Black"))
    }
}

/// A kind of piece, whatever its colour. It prints as its English name.
///
/// ```
/// assert_eq!(spielmann::Role::Knight.to_string(), "knight");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    pub(crate) const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    /// The upper-case English initial.
    pub(crate) const fn letter(self) -> char {
        b"PNBRQK"[self.index()] as char
    }

    /// Reads an English initial of either case.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_uppercase())
    }

    /// The textbook value in pawns. A king cannot be traded, and counts nothing.
    pub(crate) const fn pawns(self) -> i32 {
        [1, 3, 3, 5, 9, 0][self.index()]
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pawn", "knight", "bishop", "rook", "queen", "king"][self.index()])
    }
}

/// A role with a colour.
///
/// ```
/// use spielmann::{Piece, Position, Square};
/// assert_eq!(Position::start().piece_at(Square::at(3, 7).unwrap()), Some(Piece::BlackQueen));
/// ```
// An enum, so that `Option<Piece>` is one byte and indexing needs no check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Piece {
    WhitePawn,
    BlackPawn,
    WhiteKnight,
    BlackKnight,
    WhiteBishop,
    BlackBishop,
    WhiteRook,
    BlackRook,
    WhiteQueen,
    BlackQueen,
    WhiteKing,
    BlackKing,
}

impl Piece {
    pub(crate) const COUNT: usize = 12;

    #[rustfmt::skip]
    pub(crate) const ALL: [Self; Self::COUNT] = [
        Self::WhitePawn, Self::BlackPawn, Self::WhiteKnight, Self::BlackKnight,
        Self::WhiteBishop, Self::BlackBishop, Self::WhiteRook, Self::BlackRook,
        Self::WhiteQueen, Self::BlackQueen, Self::WhiteKing, Self::BlackKing,
    ];

    pub(crate) const fn new(color: Color, role: Role) -> Self {
        Self::ALL[role.index() * 2 + color.index()]
    }

    pub(crate) const fn index(self) -> usize {
        self as usize
    }

    /// The side that it belongs to.
    ///
    /// ```
    /// assert_eq!(spielmann::Piece::BlackRook.color(), spielmann::Color::Black);
    /// ```
    pub const fn color(self) -> Color {
        if self.index().is_multiple_of(2) { Color::White } else { Color::Black }
    }

    /// Its kind.
    ///
    /// ```
    /// assert_eq!(spielmann::Piece::BlackRook.role(), spielmann::Role::Rook);
    /// ```
    pub const fn role(self) -> Role {
        // A `match` here compiles to a jump, which the processor often guesses wrong.
        Role::ALL[self.index() / 2]
    }

    /// The FEN letter: upper case for White.
    ///
    /// ```
    /// assert_eq!(spielmann::Piece::BlackKnight.letter(), 'n');
    /// ```
    pub fn letter(self) -> char {
        let letter = self.role().letter();
        self.color().pick(letter, letter.to_ascii_lowercase())
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.letter() == letter)
    }
}
