//! The letters that other languages have for the pieces.

use std::borrow::Cow;
use std::str::FromStr;

use super::words::is_like_move;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceLetters {
    /// The language's ISO 639-1 code.
    pub code: &'static str,
    pub language: &'static str,
    /// King, queen, rook, bishop and knight.
    letters: &'static str,
}

impl PieceLetters {
    pub const ENGLISH: Self = Self::new("en", "English", "KQRBN");
    /// Its knight has the letter of the English pawn.
    pub const DUTCH: Self = Self::new("nl", "Dutch", "KDTLP");
    pub const ALL: [Self; 11] = [
        Self::ENGLISH,
        Self::new("de", "German", "KDTLS"),
        Self::new("es", "Spanish", "RDTAC"),
        Self::new("fr", "French", "RDTFC"),
        Self::new("it", "Italian", "RDTAC"),
        Self::DUTCH,
        Self::new("cs", "Czech", "KDVSJ"),
        Self::new("hu", "Hungarian", "KVBFH"),
        Self::new("pl", "Polish", "KHWGS"),
        Self::new("pt", "Portuguese", "RDTBC"),
        Self::new("sv", "Swedish", "KDTLS"),
    ];

    const fn new(code: &'static str, language: &'static str, letters: &'static str) -> Self {
        Self { code, language, letters }
    }

    /// A letter that the language lacks stays, and so counts as English.
    pub fn read(self, san: &str) -> Cow<'_, str> {
        translated(san, self, Self::ENGLISH)
    }

    pub fn write(self, san: &str) -> Cow<'_, str> {
        translated(san, Self::ENGLISH, self)
    }

    /// Whether a word begins with one of these letters that English lacks, or promotes to one.
    pub fn fits(self, word: &str) -> bool {
        let is_own = |it: char| self.letters.contains(it) && !Self::ENGLISH.letters.contains(it);
        word.contains(is_own) && is_like_move(word)
    }
}

fn translated(san: &str, from: PieceLetters, to: PieceLetters) -> Cow<'_, str> {
    if from.letters == to.letters {
        return san.into();
    }
    let letter = |old| from.letters.find(old).map_or(old, |it| to.letters.as_bytes()[it].into());
    san.chars().map(letter).collect()
}

impl FromStr for PieceLetters {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_named =
            |it: &Self| [it.code, it.language].iter().any(|it| it.eq_ignore_ascii_case(text));
        let codes = || Self::ALL.map(|it| it.code).join(", ");
        Self::ALL.into_iter().find(is_named).ok_or_else(|| format!("expected one of {}", codes()))
    }
}
