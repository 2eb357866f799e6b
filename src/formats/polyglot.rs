//! Polyglot opening books, searched on disk so that their size costs no memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use shakmaty::CastlingSide;
use shakmaty::zobrist::{Zobrist64, ZobristValue};

use super::shakmaty_bridge as bridge;
use crate::chess::{Color, Game, Move, Role, Square, attacks};

const ENTRY_BYTES: u64 = 16;
/// The format has no magic number. Sorted keys at this many places are the next best sign.
const ORDER_SAMPLES: u64 = 256;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Polyglot book, or a damaged one: {0}")]
    Damaged(&'static str),
}

pub struct Book {
    file: File,
    entry_count: u64,
}

struct Entry {
    key: u64,
    move_bits: u16,
    weight: u16,
}

impl Book {
    pub fn open(path: &Path) -> Result<Self, BookError> {
        let file = super::open_regular_file(path)?;
        let length = file.metadata()?.len();
        if length == 0 || !length.is_multiple_of(ENTRY_BYTES) {
            return Err(BookError::Damaged("its length is not a whole number of entries"));
        }
        let book = Self { file, entry_count: length / ENTRY_BYTES };
        let places = (0..=ORDER_SAMPLES).map(|step| (book.entry_count - 1) * step / ORDER_SAMPLES);
        let keys = places.map(|place| Ok(book.entry(place)?.key));
        if !keys.collect::<io::Result<Vec<_>>>()?.is_sorted() {
            return Err(BookError::Damaged("its entries are out of order"));
        }
        Ok(book)
    }

    /// The book's legal moves at the end of the game, with their weights, which are not zero.
    pub fn moves(&self, game: &Game) -> Result<Vec<(Move, u16)>, BookError> {
        let (position, key) = (game.position(), key(game));
        let (mut first, mut end) = (0, self.entry_count);
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle)?.key < key { first = middle + 1 } else { end = middle }
        }
        let mut moves = Vec::new();
        for place in first..self.entry_count {
            let entry = self.entry(place)?;
            if entry.key != key {
                break;
            }
            let square = |shift: u16| Square::from_index((entry.move_bits >> shift) as u8);
            let promotion = Role::ALL.get(usize::from(entry.move_bits >> 12)).copied();
            let promotion = promotion.filter(|&role| role != Role::Pawn);
            let mv = position.move_between(square(6), square(0), promotion);
            moves.extend(mv.filter(|_| entry.weight > 0).map(|mv| (mv, entry.weight)));
        }
        Ok(moves)
    }

    fn entry(&self, place: u64) -> io::Result<Entry> {
        let (mut file, mut bytes) = (&self.file, [0; ENTRY_BYTES as usize]);
        file.seek(SeekFrom::Start(place * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        let (key, move_bits, weight) =
            ((bits >> 64) as u64, (bits >> 48) as u16, (bits >> 32) as u16);
        Ok(Entry { key, move_bits, weight })
    }
}

fn key(game: &Game) -> u64 {
    let position = game.position();
    let mut key = position.side_to_move().pick(Zobrist64::zobrist_for_white_turn(), Zobrist64(0));
    for (piece, square) in position.pieces() {
        let piece = bridge::role(piece.role()).of(bridge::color(piece.color()));
        key ^= Zobrist64::zobrist_for_piece(bridge::square(square), piece);
    }
    for color in Color::ALL {
        for rook in position.castling_rooks() & position.side(color) {
            let wing = CastlingSide::from_king_side(rook > position.king(color));
            key ^= Zobrist64::zobrist_for_castling_right(bridge::color(color), wing);
        }
    }
    if let Some(square) = en_passant(game) {
        key ^= Zobrist64::zobrist_for_en_passant_file(bridge::square(square).file());
    }
    key.0
}

/// Polyglot counts the square whenever a pawn stands ready, even a pinned one.
fn en_passant(game: &Game) -> Option<Square> {
    let (position, us) = (game.position(), game.position().side_to_move());
    let Some(last) = game.moves().last() else { return position.en_passant() };
    let is_double_step =
        position.role(Role::Pawn).contains(last.to()) && last.from().distance(last.to()) == 2;
    let skipped = last.to().offset(us.pawn_step());
    let has_capturer = (attacks::pawn(!us, skipped) & position.of(us, Role::Pawn)).any();
    (is_double_step && has_capturer).then_some(skipped)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn book_of(bytes: &[u8]) -> Result<Book, BookError> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        Book::open(file.path())
    }

    fn entry(key: u64, move_bits: u16, weight: u16) -> [u8; 16] {
        (u128::from(key) << 64 | u128::from(move_bits) << 48 | u128::from(weight) << 32)
            .to_be_bytes()
    }

    #[test]
    fn keys_match_the_published_examples() {
        for (moves, expected) in [
            ("", 0x463b_9618_1691_fc9c),
            ("e4 d5 e5 f5", 0x22a4_8b5a_8e47_ff78),
            ("e4 d5 e5 f5 Ke2 Kf7", 0x00fd_d303_c946_bdd9),
            ("a4 b5 h4 b4 c4 bxc3 Ra3", 0x5c3f_9b82_9b27_9560),
        ] {
            assert_eq!(key(&Game::parse("startpos", moves)), expected, "{moves}");
        }
    }

    #[test]
    fn a_pinned_pawn_still_counts_for_en_passant() {
        let game = Game::parse("8/8/8/8/kp5R/8/2P5/4K3 w - - 0 1", "c4");
        assert_eq!(
            (game.position().en_passant(), en_passant(&game)),
            (None, Square::from_name("c3"))
        );
    }

    #[test]
    fn castling_and_promotion_are_decoded_and_illegal_moves_dropped() {
        let game = Game::parse("4k3/P7/8/8/8/8/8/4K2R w K - 0 1", "");
        let (castle, knight, illegal) = (4 << 6 | 7, 1 << 12 | 48 << 6 | 56, 4 << 6 | 60);
        let entries = [(castle, 3), (knight, 2), (illegal, 9), (4 << 6 | 5, 0)];
        let book = book_of(&entries.map(|(mv, weight)| entry(key(&game), mv, weight)).concat());
        let moves = book.unwrap().moves(&game).unwrap();
        let named: Vec<_> =
            moves.iter().map(|&(mv, weight)| (game.position().legal_san(mv), weight)).collect();
        assert_eq!(named, [("O-O".to_owned(), 3), ("a8=N".to_owned(), 2)]);
    }

    #[test]
    #[ignore = "needs python-chess and its data"]
    fn moves_and_weights_agree_with_python_chess() {
        let path = Path::new(crate::TEST_TABLES).join("../../polyglot/performance.bin");
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/list_book.py");
        let listing =
            std::process::Command::new("python3").arg(script).arg(&path).output().unwrap();
        let (book, listing) =
            (Book::open(&path).unwrap(), String::from_utf8(listing.stdout).unwrap());
        assert_eq!(listing.lines().count(), 1000);
        for (moves, expected) in listing.lines().map(|line| line.split_once(';').unwrap()) {
            let game = Game::parse("startpos", moves);
            let show = |(mv, weight)| format!("{}:{weight}", game.position().legal_san(mv));
            assert_eq!(
                book.moves(&game).unwrap().into_iter().map(show).collect::<Vec<_>>().join(" "),
                expected
            );
        }
    }

    #[test]
    fn other_files_are_refused() {
        for bytes in [b"".as_slice(), b"1. e4 e5", &[entry(2, 0, 0), entry(1, 0, 0)].concat()] {
            assert!(matches!(book_of(bytes), Err(BookError::Damaged(_))));
        }
    }
}
