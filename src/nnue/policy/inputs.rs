//! What the policy knows of a quiet move, for the engine and the trainer alike.
//!
//! Each role has eight bitboards, filled once for the position. A square's bits in them are its
//! marks, and a move is described by the marks of its origin and its target.

use crate::chess::{Bitboard, Color, Piece, Position, Role, Square, attacks};
use crate::nnue::inputs::{Perspective, threats};
use crate::nnue::{Architecture, Simd};

/// The two lowest marks say how safe the square is for the role: unattacked (0), attacked and
/// defended (1), attacked and undefended (2), or attacked by a lesser piece (3).
pub const SAFETY: u8 = 3;
/// Bits 2 to 5 are for checking, attacking a larger piece, attacking a loose one, and defending a
/// hanging one. Bit 7 is for a square that two roles attack.
const GUARDS: u8 = 1 << 6;

/// The first row of each table. The columns are marks, unless a comment names others.
pub mod rows {
    /// By role, and whether the piece now guards another alone.
    pub const TARGET: u8 = 0;
    /// By role.
    pub const ORIGIN: u8 = TARGET + 6 * 2;
    /// By the largest other piece that hangs, and the origin's safety.
    pub const TARGET_WHILE_HANGING: u8 = ORIGIN + 6;
    /// By the node's outlook, and the largest enemy piece that hangs.
    pub const TARGET_IN_OUTLOOK: u8 = TARGET_WHILE_HANGING + 5 * 4;
    /// One row. Its columns are the outlook, the role and the origin's safety.
    pub const ORIGIN_IN_OUTLOOK: u8 = TARGET_IN_OUTLOOK + crate::nnue::policy::inputs::OUTLOOKS * 3;
    /// By role. The columns are the game's phase and the square.
    pub const TARGET_SQUARE: u8 = ORIGIN_IN_OUTLOOK + 1;
    /// Likewise.
    pub const ORIGIN_SQUARE: u8 = TARGET_SQUARE + 6;
    pub const COUNT: u8 = ORIGIN_SQUARE + 6;
}

/// The head has a vector for each role and target, origin, and six lowest marks of the target.
pub const VECTORS: usize = 3 * 6 * 64;

/// How far the evaluation is above alpha, at the borders between outlooks. A side that is ahead
/// needs a safe move, and one that is behind a threat. The last outlook is for a side in check.
const LEADS: [i32; 5] = [-150, -60, -15, 25, 90];
pub const OUTLOOKS: u8 = LEADS.len() as u8 + 2;

/// A place in the tables, which have 256 columns.
pub type Cell = u16;

#[inline(always)]
pub const fn cell(row: u8, column: u8) -> Cell {
    (row as u16) << 8 | column as u16
}

/// By role, a cache line of bitboards.
#[repr(align(64))]
struct Marks([[u64; 8]; 6]);

/// What attacks and defends what, as the side to move sees it.
pub struct Tactics {
    marks: Marks,
    /// The largest of our hanging pieces, if no other is as large.
    worst_hanging: Bitboard,
    /// The class of the largest hanging piece, and of the largest besides `worst_hanging`.
    hanging_classes: [u8; 2],
    pub outlook: u8,
    outlook_row: Cell,
    /// Turns and mirrors a square as for the piece inputs, and adds the phase above it.
    square_key: u8,
}

/// One side's attacks, and which of its pieces are in danger.
struct Side {
    by_role: [Bitboard; 6],
    once: Bitboard,
    /// By two roles or more.
    twice: Bitboard,
}

impl Side {
    #[inline(always)]
    fn new(attacks: &[u64; Piece::COUNT], color: Color) -> Self {
        let mut side =
            Self { by_role: [Bitboard::EMPTY; 6], once: Bitboard::EMPTY, twice: Bitboard::EMPTY };
        for role in Role::ALL {
            let attacks = Bitboard(attacks[Piece::new(color, role).index()]);
            side.by_role[role.index()] = attacks;
            side.twice |= side.once & attacks;
            side.once |= attacks;
        }
        side
    }

    /// By role: where this side attacks it with a lesser piece, or a pawn with a pawn.
    #[inline(always)]
    fn lesser(&self) -> [Bitboard; 6] {
        let [pawns, knights, bishops, rooks, ..] = self.by_role;
        let minors = pawns | knights | bishops;
        [pawns, pawns, pawns, minors, minors | rooks, Bitboard::EMPTY]
    }

    /// The squares on which this side could take at a profit.
    #[inline(always)]
    fn prey(&self, position: &Position, defended: Bitboard) -> Bitboard {
        let [_, pawns, _, minors, rooks, _] = self.lesser();
        self.once & !defended
            | pawns & !position.role(Role::Pawn)
            | minors & position.straight_sliders()
            | rooks & position.role(Role::Queen)
    }
}

impl Tactics {
    /// `lead` is the evaluation less alpha, which means nothing in check.
    #[inline(always)]
    pub fn new(simd: Simd, position: &Position, lead: i32) -> Self {
        let (us, attacks) = (position.side_to_move(), threats::attacks(simd, position));
        let (ours, theirs) = (Side::new(&attacks, us), Side::new(&attacks, !us));
        let pieces = |color| position.side(color) & !position.role(Role::King);
        let hanging = pieces(us) & theirs.prey(position, ours.once);
        let prey = pieces(!us) & ours.prey(position, theirs.once);
        let pressed = ours.once & !theirs.twice & !theirs.by_role[Role::Pawn.index()];
        let loose = pieces(!us) & (!theirs.once | pressed);
        let guarded_once = pieces(us) & theirs.once & !ours.twice & !hanging;
        let reach = Reach::new(simd, position, [loose, hanging, guarded_once]);

        let mut marks = [[0; 8]; 6];
        for (role, marks) in marks.iter_mut().enumerate() {
            // A piece attacks its own target, but a pawn does not.
            let by_others = if role == Role::Pawn.index() { ours.once } else { ours.twice };
            let defended = by_others | ours.once & position.occupied();
            let lesser = theirs.lesser()[role];
            let [checks, larger, loose, hanging, guards] = reach.0[role];
            *marks = [
                (lesser | theirs.once & defended).0,
                (lesser | theirs.once & !defended).0,
                checks,
                larger,
                loose,
                hanging,
                guards,
                theirs.twice.0,
            ];
        }

        let outlook = match position.is_check() {
            true => OUTLOOKS - 1,
            false => LEADS.iter().map(|&border| u8::from(lead > border)).sum(),
        };
        let (worst_class, worst) = largest(position, hanging);
        let worst_hanging = if worst.has_several() { Bitboard::EMPTY } else { worst };
        let flip = Perspective::new(us, position.king(us), Architecture::plain(0, 1)).square_flip();
        Self {
            marks: Marks(marks),
            worst_hanging,
            hanging_classes: [worst_class, largest(position, hanging ^ worst_hanging).0],
            outlook,
            outlook_row: cell(
                rows::TARGET_IN_OUTLOOK + 3 * outlook + largest(position, prey).0.min(2),
                0,
            ),
            square_key: flip | ((position.occupied().len() as u8 - 1) / 8) << 6,
        }
    }

    /// The cells that all moves of one piece share, and what else their inputs depend on.
    #[inline(always)]
    pub fn origin(&self, simd: Simd, role: Role, from: Square) -> ([Cell; 3], Origin) {
        let marks = simd.bits_at(&self.marks.0[role.index()], from);
        let (index, square, safety) =
            (role as u8, from.index() as u8 ^ self.square_key, marks & SAFETY);
        let left_hanging = self.hanging_classes[usize::from(self.worst_hanging.contains(from))];
        let cells = [
            cell(rows::ORIGIN + index, marks),
            cell(rows::ORIGIN_IN_OUTLOOK, (self.outlook * 6 + index) * 4 + safety),
            cell(rows::ORIGIN_SQUARE + index, square),
        ];
        let by_role = rows::TARGET + 2 * index + u8::from(marks & GUARDS != 0);
        let by_hanging = rows::TARGET_WHILE_HANGING + 4 * left_hanging + safety;
        let target_rows =
            [cell(by_role, 0), cell(by_hanging, 0), cell(rows::TARGET_SQUARE + index, 0)];
        (cells, Origin { role, square: square % 64, target_rows })
    }

    /// A move's other cells, and its three vectors.
    #[inline(always)]
    pub fn target(&self, simd: Simd, origin: &Origin, to: Square) -> ([Cell; 4], [usize; 3]) {
        let (role, rows) = (origin.role.index(), &origin.target_rows);
        let marks = Cell::from(simd.bits_at(&self.marks.0[role], to));
        let square = Cell::from(to.index() as u8 ^ self.square_key);
        let cells = [rows[0] | marks, rows[1] | marks, self.outlook_row | marks, rows[2] | square];
        let vector = |kind: usize, index: Cell| (6 * kind + role) * 64 + usize::from(index % 64);
        (cells, [vector(0, square), vector(1, origin.square.into()), vector(2, marks)])
    }
}

#[derive(Clone, Copy)]
pub struct Origin {
    pub role: Role,
    square: u8,
    target_rows: [Cell; 3],
}

impl Origin {
    /// Fills room that is yet to be written.
    pub const BLANK: Self = Self { role: Role::Pawn, square: 0, target_rows: [0; 3] };
}

/// The class of the largest of these pieces, from 0 for none to 4 for a queen, and those of it.
#[inline(always)]
fn largest(position: &Position, pieces: Bitboard) -> (u8, Bitboard) {
    let (mut class, mut largest) = (u8::from(pieces.any()), pieces);
    for at_least in
        [!position.role(Role::Pawn), position.straight_sliders(), position.role(Role::Queen)]
    {
        let these = pieces & at_least;
        class += u8::from(these.any());
        largest = std::hint::select_unpredictable(these.any(), these, largest);
    }
    (class, largest)
}

/// By role: from where it would attack the king, a larger enemy piece, and each of three sets.
struct Reach([[u64; 5]; 6]);

impl Reach {
    /// Attacks are mutual, so these are the squares that the role attacks from each set.
    #[inline(always)]
    fn new(simd: Simd, position: &Position, [a, b, c]: [Bitboard; 3]) -> Self {
        let (them, occupied) = (!position.side_to_move(), position.occupied());
        let (king, majors) =
            (position.king(them), position.side(them) & position.straight_sliders());
        let sets = [[majors.0, a.0, b.0, c.0], [position.of(them, Role::Queen).0, a.0, b.0, c.0]];
        let [diagonal, straight] = simd.slider_attacks(sets, !occupied.0);
        let (bishop, rook) = (attacks::bishop(king, occupied).0, attacks::rook(king, occupied).0);
        let pawns = |set| attacks::pawns(them, set).0;
        let (knights, kings) = (|set| attacks::knights(set).0, |set| attacks::kings(set).0);
        let queens = |set: usize| diagonal[set] | straight[set];
        let officers = position.non_pawn_pieces(them);
        Self([
            [attacks::pawn(them, king).0, pawns(officers), pawns(a), pawns(b), pawns(c)],
            [attacks::knight(king).0, knights(majors), knights(a), knights(b), knights(c)],
            [bishop, diagonal[0], diagonal[1], diagonal[2], diagonal[3]],
            [rook, straight[0], straight[1], straight[2], straight[3]],
            [bishop | rook, 0, queens(1), queens(2), queens(3)],
            [0, 0, kings(a), kings(b), kings(c)],
        ])
    }
}
