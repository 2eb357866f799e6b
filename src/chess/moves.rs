//! A move, packed into sixteen bits.

use std::num::NonZeroU16;

use super::{Role, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Normal = 1,
    /// Stored as the king taking its own rook, which is unambiguous in Chess960 too.
    Castle,
    EnPassant,
    PromoteToKnight,
    PromoteToBishop,
    PromoteToRook,
    PromoteToQueen,
}

impl MoveKind {
    pub const UNDERPROMOTIONS: [Self; 3] =
        [Self::PromoteToKnight, Self::PromoteToRook, Self::PromoteToBishop];
}

/// A move. It means something only in the [`Position`](crate::Position) that it came from,
/// which also reads and writes it.
///
/// ```
/// let position = spielmann::Position::start();
/// let mv = position.parse_move("g1f3")?;
/// assert_eq!(position.san(mv)?, "Nf3");
/// # Ok::<(), spielmann::MoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

impl Move {
    pub(crate) const fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        let bits = (kind as u16) << 12 | (from.index() as u16) << 6 | to.index() as u16;
        Self(NonZeroU16::new(bits).expect("no kind is zero"))
    }

    /// Training files store these bits, so their layout is fixed.
    pub(crate) const fn bits(self) -> u16 {
        self.0.get()
    }

    /// The result may be any move at all: check it with `Position::is_legal`.
    pub(crate) fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).filter(|_| matches!(bits >> 12, 1..=7)).map(Self)
    }

    /// For bits that `Move::bits` gave.
    #[inline(always)]
    pub(crate) fn from_known_bits(bits: u16) -> Self {
        Self(NonZeroU16::new(bits).unwrap_or(NonZeroU16::MAX))
    }

    /// The square that the piece leaves.
    ///
    /// ```
    /// assert_eq!(spielmann::Position::start().parse_move("e4")?.from().to_string(), "e2");
    /// # Ok::<(), spielmann::MoveError>(())
    /// ```
    pub const fn from(self) -> Square {
        Square::from_index((self.bits() >> 6) as u8)
    }

    /// The square that the piece reaches. For castling it is the rook's square.
    ///
    /// ```
    /// assert_eq!(spielmann::Position::start().parse_move("e4")?.to().to_string(), "e4");
    /// # Ok::<(), spielmann::MoveError>(())
    /// ```
    pub const fn to(self) -> Square {
        Square::from_index(self.bits() as u8)
    }

    pub(crate) const fn is(self, kind: MoveKind) -> bool {
        self.bits() >> 12 == kind as u16
    }

    /// What a pawn becomes, if the move promotes it.
    ///
    /// ```
    /// let position: spielmann::Position = "7k/P7/8/8/8/8/8/K7 w".parse()?;
    /// assert_eq!(position.parse_move("a8=R")?.promotion(), Some(spielmann::Role::Rook));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn promotion(self) -> Option<Role> {
        match self.bits() >> 12 {
            kind @ 4..=7 => Some(Role::ALL[kind as usize - 3]),
            _ => None,
        }
    }

    /// Where a captured piece would stand: en passant takes beside the pawn, not where it lands.
    pub(crate) const fn capture_square(self) -> Square {
        if self.is(MoveKind::EnPassant) {
            Square::new(self.to().file(), self.from().rank())
        } else {
            self.to()
        }
    }
}
