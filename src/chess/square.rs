//! The 64 squares.

use std::fmt;

/// A square of the board. It prints as its name.
///
/// ```
/// let mv = spielmann::Position::start().parse_move("Nf3")?;
/// assert_eq!(mv.to().to_string(), "f3");
/// # Ok::<(), spielmann::MoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    pub(crate) const COUNT: usize = 64;

    pub(crate) const fn new(file: u8, rank: u8) -> Self {
        Self::from_index(rank * 8 + file)
    }

    /// a1 is 0, b1 is 1 and h8 is 63. Higher bits are ignored.
    pub(crate) const fn from_index(index: u8) -> Self {
        Self(index & 63)
    }

    /// The square on a file and a rank, each from 0 to 7.
    ///
    /// ```
    /// use spielmann::Square;
    /// assert_eq!(Square::at(4, 3).unwrap().to_string(), "e4");
    /// assert_eq!(Square::at(8, 0), None);
    /// ```
    pub fn at(file: u8, rank: u8) -> Option<Self> {
        (file < 8 && rank < 8).then(|| Self::new(file, rank))
    }

    /// Reads a name such as `e4`, in either case.
    ///
    /// ```
    /// assert_eq!(spielmann::Square::from_name("e4"), spielmann::Square::at(4, 3));
    /// ```
    pub fn from_name(name: &str) -> Option<Self> {
        let &[file, rank] = name.as_bytes() else { return None };
        Self::at(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'))
    }

    /// The mask changes nothing, but lets the compiler drop bounds checks.
    pub(crate) const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// The file, from 0 for a to 7 for h.
    ///
    /// ```
    /// assert_eq!(spielmann::Position::start().parse_move("e4")?.to().file(), 4);
    /// # Ok::<(), spielmann::MoveError>(())
    /// ```
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// The rank, from 0 for White's back rank to 7 for Black's.
    ///
    /// ```
    /// assert_eq!(spielmann::Position::start().parse_move("e4")?.to().rank(), 3);
    /// # Ok::<(), spielmann::MoveError>(())
    /// ```
    pub const fn rank(self) -> u8 {
        (self.0 >> 3) & 7
    }

    pub(crate) const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    pub(crate) const fn rank_digit(self) -> char {
        (b'1' + self.rank()) as char
    }

    pub(crate) const fn offset(self, step: i8) -> Self {
        Self::from_index(self.0.wrapping_add_signed(step))
    }

    /// The same file, as far from the other side's back rank.
    pub(crate) const fn flipped(self) -> Self {
        Self(self.0 ^ 56)
    }

    /// The number of king steps between two squares.
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank_digit())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
