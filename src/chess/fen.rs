//! Forsyth-Edwards Notation, with X-FEN and Shredder castling.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::setup::{Setup, castling_rook};
use super::{Bitboard, Color, FenError, Piece, Position, Repair, Square};

impl Setup {
    fn from_fen(fen: &str) -> Result<Self, FenError> {
        let mut fields = fen.split_whitespace();
        let setup = Self {
            pieces: parse_board(fields.next().ok_or(FenError::Empty)?)?,
            side_to_move: field(fields.next(), "side to move", Color::White, parse_side)?,
            castling: field(fields.next(), "castling field", Vec::new(), parse_castling)?,
            en_passant: field(fields.next(), "en-passant square", None, parse_en_passant)?,
            halfmove_clock: field(fields.next(), "halfmove clock", 0, |text| text.parse().ok())?,
            fullmove_number: field(fields.next(), "move number", 1, |text| text.parse().ok())?,
        };
        match fields.next() {
            Some(extra) => Err(FenError::TrailingText(extra.to_owned())),
            None => Ok(setup),
        }
    }
}

impl Position {
    /// Reads a FEN, of which only the board is required, and lists the rights that were dropped.
    pub(crate) fn from_fen(fen: &str) -> Result<(Self, Vec<Repair>), FenError> {
        Setup::from_fen(fen)?.validate()
    }

    /// As `from_fen`, but `KQkq` mean only the castling of standard chess.
    pub(crate) fn from_standard_fen(fen: &str) -> Result<(Self, Vec<Repair>), FenError> {
        let mut setup = Setup::from_fen(fen)?;
        let dropped = setup.drop_chess960_castling();
        setup.validate().map(|(position, repairs)| (position, [dropped, repairs].concat()))
    }

    /// The first four FEN fields, which EPD shares.
    pub(crate) fn fen_without_counters(&self) -> String {
        let ranks: Vec<String> = (0..8).rev().map(|rank| self.rank_text(rank)).collect();
        let side = self.side_to_move().pick('w', 'b');
        let en_passant = self.en_passant().map_or("-".to_owned(), |square| square.to_string());
        format!("{} {side} {} {en_passant}", ranks.join("/"), self.castling_text())
    }

    fn rank_text(&self, rank: u8) -> String {
        let (mut text, mut gap) = (String::new(), 0);
        for square in Bitboard::rank(rank) {
            let piece = self.piece_at(square);
            gap += u8::from(piece.is_none());
            if gap > 0 && (piece.is_some() || square.file() == 7) {
                let _ = write!(text, "{}", std::mem::take(&mut gap));
            }
            text.extend(piece.map(Piece::letter));
        }
        text
    }

    /// X-FEN: a file letter only where `K` or `Q` would name another rook.
    fn castling_text(&self) -> String {
        let mut text = String::new();
        for color in Color::ALL {
            let rooks: Vec<Square> =
                (self.castling_rooks() & self.side(color)).into_iter().collect();
            for &rook in rooks.iter().rev() {
                let in_case = |letter: char| color.pick(letter.to_ascii_uppercase(), letter);
                let wing = in_case(if rook > self.king(color) { 'k' } else { 'q' });
                let is_outermost = castling_rook(self, wing) == Some(rook);
                text.push(if is_outermost { wing } else { in_case(rook.file_letter()) });
            }
        }
        if text.is_empty() { "-".to_owned() } else { text }
    }
}

impl FromStr for Position {
    type Err = FenError;

    /// Castling rights and an en-passant square that the board does not support are dropped.
    fn from_str(fen: &str) -> Result<Self, FenError> {
        Self::from_fen(fen).map(|(position, _)| position)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} {}",
            self.fen_without_counters(),
            self.halfmove_clock,
            self.fullmove_number
        )
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn field<T>(
    text: Option<&str>,
    name: &'static str,
    default: T,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<T, FenError> {
    text.map_or(Ok(default), |text| {
        parse(text).ok_or_else(|| FenError::Field(name, text.to_owned()))
    })
}

fn parse_board(board: &str) -> Result<Vec<(Piece, Square)>, FenError> {
    let rank_count = board.split('/').count();
    if rank_count != 8 {
        return Err(FenError::RankCount(rank_count));
    }
    let mut pieces = Vec::new();
    for (rank, text) in (0..8).rev().zip(board.split('/')) {
        let mut file = 0;
        for letter in text.chars() {
            if file >= 8 {
                return Err(FenError::RankLength(rank + 1));
            } else if let '1'..='9' = letter {
                file += letter as u8 - b'0';
            } else {
                let piece = Piece::from_letter(letter).ok_or(FenError::PieceLetter(letter))?;
                pieces.push((piece, Square::new(file, rank)));
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1));
        }
    }
    Ok(pieces)
}

fn parse_side(text: &str) -> Option<Color> {
    match text {
        "w" | "W" => Some(Color::White),
        "b" | "B" => Some(Color::Black),
        _ => None,
    }
}

fn parse_castling(text: &str) -> Option<Vec<char>> {
    let letters: Vec<char> = text.chars().filter(|&letter| letter != '-').collect();
    let is_right = |letter: &char| matches!(letter.to_ascii_lowercase(), 'k' | 'q' | 'a'..='h');
    (letters.len() <= 4 && letters.iter().all(is_right)).then_some(letters)
}

fn parse_en_passant(text: &str) -> Option<Option<Square>> {
    if text == "-" { Some(None) } else { Square::from_name(text).map(Some) }
}
