//! Moves as two squares, the way UCI spells them, and the errors of reading any move.

use std::fmt;

use super::{Castling, Move, Position, Role, Square};
use crate::support::text::quoted;

/// How castling is written in coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CastlingStyle {
    /// `e1g1`
    #[default]
    KingTwoSteps,
    /// `e1h1`, as Chess960 requires.
    KingTakesRook,
}

impl CastlingStyle {
    pub fn for_chess960(is_chess960: bool) -> Self {
        if is_chess960 { Self::KingTakesRook } else { Self::KingTwoSteps }
    }
}

/// Why a move was refused. It prints as a sentence for the user.
///
/// ```
/// let error = spielmann::Position::start().parse_move("Nf6").unwrap_err();
/// assert_eq!(error.to_string(), "'Nf6' is illegal: no knight can go to f6");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// This text is neither coordinates nor SAN.
    #[error("{} is not a move in coordinates (g1f3) or SAN (Nf3)", quoted(.0))]
    Unreadable(String),
    /// The rules forbid this move, for this reason.
    #[error("{text} is illegal: {1}", text = quoted(.0))]
    Illegal(String, String),
    /// This text fits all of these moves.
    #[error("{} is ambiguous: it could be {}", quoted(.0), .1.join(" or "))]
    Ambiguous(String, Vec<String>),
}

impl Move {
    /// The move as UCI writes it in standard chess.
    ///
    /// ```
    /// let position: spielmann::Position = "4k3/8/8/8/8/8/8/4K2R w K".parse()?;
    /// assert_eq!(position.parse_move("O-O")?.uci(), "e1g1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn uci(self) -> String {
        self.coordinates(CastlingStyle::KingTwoSteps)
    }

    /// The move as UCI writes it in Chess960, where castling is the king taking its rook.
    ///
    /// ```
    /// let position: spielmann::Position = "4k3/8/8/8/8/8/8/4K2R w K".parse()?;
    /// assert_eq!(position.parse_move("O-O")?.uci_chess960(), "e1h1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn uci_chess960(self) -> String {
        self.coordinates(CastlingStyle::KingTakesRook)
    }

    pub(crate) fn coordinates(self, style: CastlingStyle) -> String {
        // Off the standard squares, the king's target could read as a plain king move.
        let is_standard = |castling: &Castling| castling.king_from.file() == 4;
        let to = match Castling::of(self).filter(is_standard) {
            Some(castling) if style == CastlingStyle::KingTwoSteps => castling.king_to,
            _ => self.to(),
        };
        let mut text = format!("{}{to}", self.from());
        text.extend(self.promotion().map(|role| role.letter().to_ascii_lowercase()));
        text
    }
}

impl Position {
    /// Reads a legal move in coordinates (`g1f3`, `e1g1`, `e1h1`) or in SAN (`Nf3`, `O-O`).
    ///
    /// ```
    /// let position = spielmann::Position::start();
    /// assert_eq!(position.parse_move("g1f3")?, position.parse_move("Nf3")?);
    /// # Ok::<(), spielmann::MoveError>(())
    /// ```
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let Some(parts) = split_coordinates(text) else { return self.parse_san(text) };
        // `B1C3` is coordinates first and `B1c3` a bishop's move first, should both be legal.
        let by_bishop = text.starts_with('B').then(|| self.parse_san(text).ok()).flatten();
        match (self.find_move(text, parts), by_bishop) {
            (Ok(_), Some(mv)) if text.as_bytes()[2].is_ascii_lowercase() => Ok(mv),
            (Err(_), Some(mv)) => Ok(mv),
            (by_coordinates, _) => by_coordinates,
        }
    }

    /// The legal move between two squares, with castling spelt either way.
    pub(crate) fn move_between(
        &self,
        from: Square,
        to: Square,
        promotion: Option<Role>,
    ) -> Option<Move> {
        let (mut exact, mut castling) = (None, None);
        self.generate_all(&mut |mv: Move| {
            if mv.from() != from || mv.promotion() != promotion {
                return;
            }
            if mv.to() == to {
                exact = Some(mv);
            } else if from.distance(to) > 1 && Castling::of(mv).is_some_and(|it| it.king_to == to) {
                castling = Some(mv);
            }
        });
        exact.or(castling)
    }

    fn find_move(
        &self,
        text: &str,
        parts: (Square, Square, Option<Role>),
    ) -> Result<Move, MoveError> {
        let (from, to, promotion) = parts;
        let refusal = || MoveError::Illegal(text.to_owned(), self.why_illegal(from, to, promotion));
        self.move_between(from, to, promotion).ok_or_else(refusal)
    }

    /// Explains why no legal move joins two squares.
    pub(crate) fn why_illegal(&self, from: Square, to: Square, promotion: Option<Role>) -> String {
        let us = self.side_to_move();
        let Some(piece) = self.piece_at(from) else {
            return format!("there is no piece on {from}");
        };
        if piece.color() != us {
            format!("it is {us}'s move, and the {} on {from} is {}'s", piece.role(), !us)
        } else if promotion.is_some() && self.move_between(from, to, None).is_some() {
            "only a pawn on the last rank promotes".to_owned()
        } else if self.move_between(from, to, Some(Role::Queen)).is_some() {
            "the pawn must promote to a queen, rook, bishop or knight".to_owned()
        } else if self.reach(from).contains(to) {
            format!("{us}'s king would be in check")
        } else {
            format!("the {} on {from} cannot go to {to}", piece.role())
        }
    }

    /// Refuses a move that belongs to another position.
    pub(crate) fn require_legal(&self, mv: Move) -> Result<(), MoveError> {
        if self.is_legal(mv) {
            return Ok(());
        }
        let reason = self.why_illegal(mv.from(), mv.to(), mv.promotion());
        Err(MoveError::Illegal(format!("{mv:?}"), reason))
    }
}

fn split_coordinates(text: &str) -> Option<(Square, Square, Option<Role>)> {
    let (from, to) = (Square::from_name(text.get(..2)?)?, Square::from_name(text.get(2..4)?)?);
    let promotion = match text.as_bytes()[4..] {
        [] => None,
        [letter] => Some(Role::from_letter(letter.into())?),
        _ => return None,
    };
    Some((from, to, promotion))
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.coordinates(CastlingStyle::KingTakesRook))
    }
}
