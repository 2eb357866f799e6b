//! The squares that each piece attacks, from tables built at compile time.
//!
//! Sliders use kindergarten bitboards: one multiplication gathers a line's six inner squares
//! into an index. The tables take 8 KB, so they leave the cache to the network.

use super::{Bitboard, Color, Piece, Role, Square};

/// A step in files and ranks.
type Step = (i8, i8);

const KNIGHT_STEPS: [Step; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const KING_STEPS: [Step; 8] =
    [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

const FILE_A: u64 = Bitboard::file(0).0;
const FILE_B: u64 = Bitboard::file(1).0;
/// Multiplying by this diagonal moves a2..a7 into the six highest bits.
const FILE_GATHERER: u64 = 0x0080_4020_1008_0400;

static KNIGHT: [u64; 64] = reach(&KNIGHT_STEPS, !0);
static KING: [u64; 64] = reach(&KING_STEPS, !0);
static PAWN: [[u64; 64]; 2] = [reach(&[(-1, 1), (1, 1)], !0), reach(&[(-1, -1), (1, -1)], !0)];
static DIAGONAL: [u64; 64] = reach(&[(1, 1), (-1, -1)], 0);
static ANTI_DIAGONAL: [u64; 64] = reach(&[(1, -1), (-1, 1)], 0);
static STRAIGHT: [u64; 64] = reach(&[(0, 1), (0, -1), (1, 0), (-1, 0)], 0);

/// By file and inner occupancy: the files attacked, repeated on every rank.
static ACROSS_FILES: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut entry = 0;
    while entry < 8 * 64 {
        let (file, inner) = (entry / 64, entry % 64);
        table[file][inner] = slide(file, &[(1, 0), (-1, 0)], (inner as u64) << 1) * FILE_A;
        entry += 1;
    }
    table
};

/// By rank and gathered occupancy: the squares attacked on the a-file.
static ALONG_FILE: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let inner_squares = FILE_A & !Bitboard::BACK_RANKS.0;
    let (mut entry, mut occupied) = (0, 0_u64);
    while entry < 8 * 64 {
        let rank = entry / 64;
        table[rank][gather(occupied, FILE_GATHERER)] =
            slide(rank * 8, &[(0, 1), (0, -1)], occupied);
        // Steps through every subset, and wraps round to the empty one.
        occupied = occupied.wrapping_sub(inner_squares) & inner_squares;
        entry += 1;
    }
    table
};

/// By two squares: the ray from the first through the second, to the edge of the board.
static RAY: [[u64; 64]; 64] = rays(false);
static BETWEEN: [[u64; 64]; 64] = rays(true);

/// Walks each step from `square` up to the edge, or to an occupied square, which is included.
const fn slide(square: usize, steps: &[Step], occupied: u64) -> u64 {
    let (mut reached, mut direction) = (0, 0);
    while direction < steps.len() {
        let (mut file, mut rank) = ((square % 8) as i8, (square / 8) as i8);
        loop {
            file += steps[direction].0;
            rank += steps[direction].1;
            if file < 0 || file > 7 || rank < 0 || rank > 7 {
                break;
            }
            reached |= 1 << (rank * 8 + file);
            if occupied >> (rank * 8 + file) & 1 != 0 {
                break;
            }
        }
        direction += 1;
    }
    reached
}

const fn reach(steps: &[Step], occupied: u64) -> [u64; 64] {
    let (mut table, mut square) = ([0; 64], 0);
    while square < 64 {
        table[square] = slide(square, steps, occupied);
        square += 1;
    }
    table
}

const fn rays(stop_short: bool) -> [[u64; 64]; 64] {
    let (mut table, mut entry) = ([[0; 64]; 64], 0);
    while entry < 64 * 8 {
        let (from, step) = (entry / 8, [KING_STEPS[entry % 8]]);
        let mut remaining = slide(from, &step, 0);
        while remaining != 0 {
            let to = remaining.trailing_zeros() as usize;
            let end = if stop_short { 1 << to } else { 0 };
            table[from][to] = slide(from, &step, end) & !end;
            remaining &= remaining - 1;
        }
        entry += 1;
    }
    table
}

const fn gather(occupied: u64, gatherer: u64) -> usize {
    (occupied.wrapping_mul(gatherer) >> 58) as usize
}

pub fn pawn(color: Color, square: Square) -> Bitboard {
    Bitboard(PAWN[color.index()][square.index()])
}

/// The attacks of all these pawns at once.
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    (pawns.west() | pawns.east()).forward(color)
}

pub fn knight(square: Square) -> Bitboard {
    Bitboard(KNIGHT[square.index()])
}

/// The attacks of all these knights at once.
#[inline(always)]
pub fn knights(knights: Bitboard) -> Bitboard {
    let (west, east) = (knights.west(), knights.east());
    let (one_file, two_files) = ((west | east).0, (west.west() | east.east()).0);
    Bitboard(one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8)
}

/// The squares next to any of these.
pub fn kings(kings: Bitboard) -> Bitboard {
    let beside = kings.west() | kings.east();
    beside | Bitboard((beside | kings).0 << 8 | (beside | kings).0 >> 8)
}

pub fn king(square: Square) -> Bitboard {
    Bitboard(KING[square.index()])
}

#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    let across = &ACROSS_FILES[usize::from(square.file())];
    let along = |line: u64| line & across[gather(occupied.0 & line, FILE_B)];
    Bitboard(along(DIAGONAL[square.index()]) | along(ANTI_DIAGONAL[square.index()]))
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (usize::from(square.file()), usize::from(square.rank()));
    let on_rank = ACROSS_FILES[file][(occupied.0 >> (rank * 8 + 1)) as usize & 63];
    let on_file = ALONG_FILE[rank][gather(occupied.0 >> file & FILE_A, FILE_GATHERER)];
    Bitboard(on_rank & 0xff << (rank * 8) | on_file << file)
}

/// A bishop's attacks on an empty board.
pub fn diagonals(square: Square) -> Bitboard {
    Bitboard(DIAGONAL[square.index()] | ANTI_DIAGONAL[square.index()])
}

/// A rook's attacks on an empty board.
pub fn straights(square: Square) -> Bitboard {
    Bitboard(STRAIGHT[square.index()])
}

#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role() {
        Role::Pawn => pawn(piece.color(), square),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => bishop(square, occupied) | rook(square, occupied),
        Role::King => king(square),
    }
}

/// The squares strictly between two squares of one line; empty if they share none.
pub fn between(from: Square, to: Square) -> Bitboard {
    Bitboard(BETWEEN[from.index()][to.index()])
}

/// The squares seen from `from` in the direction of `through`; empty if they share no line.
pub fn ray(from: Square, through: Square) -> Bitboard {
    Bitboard(RAY[from.index()][through.index()])
}
