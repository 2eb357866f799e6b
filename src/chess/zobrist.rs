//! The random keys whose exclusive-or identifies a position.

use super::{Bitboard, Piece, Square};

pub const BLACK_TO_MOVE: u64 = random(0);

static PIECES: [[u64; 64]; Piece::COUNT] = {
    let (mut table, mut piece) = ([[0; 64]; Piece::COUNT], 0);
    while piece < Piece::COUNT {
        table[piece] = row(piece as u64 + 2);
        piece += 1;
    }
    table
};

/// Castling rooks and en-passant squares never share a rank, so one row serves both.
static RIGHTS: [u64; 64] = row(1);

/// The `index`-th output of the SplitMix64 generator.
const fn random(index: u64) -> u64 {
    let mut bits = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

const fn row(number: u64) -> [u64; 64] {
    let (mut keys, mut square) = ([0; 64], 0);
    while square < 64 {
        keys[square] = random(number * 64 + square as u64);
        square += 1;
    }
    keys
}

pub fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece.index()][square.index()]
}

pub fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ RIGHTS[rook.index()])
}

pub fn en_passant(square: Option<Square>) -> u64 {
    square.map_or(0, |square| RIGHTS[square.index()])
}
