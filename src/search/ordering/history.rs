//! History heuristics: which moves have worked lately, to try them earlier and reduce them less.

use crate::chess::{Bitboard, Color, Move, Piece, Position, Role, Square};
use crate::search::tunables;
use crate::support::memory;

const LIMIT: i32 = 16_384;
const PAWN_SLOTS: usize = 512;

/// A piece and the square it moved to, as one index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    /// Stands for a null move, and for the moves before the root.
    pub const NONE: Self = Self((Piece::COUNT * Square::COUNT) as u16);
    pub const COUNT: usize = Self::NONE.index() + 1;

    pub fn new(position: &Position, mv: Move) -> Self {
        Self((position.mover(mv).index() * Square::COUNT + mv.to().index()) as u16)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// History gravity: moves a statistic by `bonus`, and by less as it nears `limit`.
#[inline(always)]
pub fn with_gravity(statistic: i16, bonus: i32, limit: i32) -> i16 {
    let (old, bonus) = (i32::from(statistic), bonus.clamp(-limit, limit));
    (old + bonus - old * bonus.abs() / limit) as i16
}

#[inline(always)]
fn apply_gravity(statistic: &mut i16, bonus: i32) {
    *statistic = with_gravity(*statistic, bonus, LIMIT);
}

/// One statistic for each square that a move could go to.
type BySquare = [i16; Square::COUNT];

pub struct Histories {
    /// By side, whether the origin is attacked, the origin, and whether the target is attacked.
    quiet: Box<[[[[BySquare; 2]; Square::COUNT]; 2]; 2]>,
    /// By the move, then its victim's role.
    noisy: Box<[[i16; 6]; PieceTo::COUNT]>,
    /// By an earlier move, then the piece that moves now.
    continuation: Box<[[BySquare; Piece::COUNT]; PieceTo::COUNT]>,
    /// By the pawn structure, then the piece that moves.
    pawn: Box<[[BySquare; Piece::COUNT]; PAWN_SLOTS]>,
}

/// The histories of one node's quiet moves, looked up once for them all.
pub struct QuietHistory<'a> {
    by_squares: &'a [[[BySquare; 2]; Square::COUNT]; 2],
    /// After the moves one, two and four plies ago.
    continuations: [&'a [BySquare; Piece::COUNT]; 3],
    by_pawns: &'a [BySquare; Piece::COUNT],
    threats: Bitboard,
    side: Color,
}

impl QuietHistory<'_> {
    /// What prunes and reduces the move.
    #[inline(always)]
    pub fn for_pruning(&self, piece: Piece, mv: Move) -> i32 {
        let after =
            |earlier: usize| i32::from(self.continuations[earlier][piece.index()][mv.to().index()]);
        self.by_squares(mv)
            + (after(0) * tunables::pruning_last_move()
                + after(1) * tunables::pruning_second_last_move())
                / 16
    }

    /// Weighs whole rows at once. That is quicker than move by move, and their cache misses overlap.
    #[inline(always)]
    pub fn for_ordering(&self) -> OrderingHistory<'_> {
        let [last, second_last, distant] = self.continuations;
        let weights = [
            tunables::ordering_last_move(),
            tunables::ordering_second_last_move(),
            tunables::ordering_distant_move(),
            tunables::ordering_pawns(),
        ];
        let mut quarters = [[0; Square::COUNT]; 6];
        for (role, quarters) in Role::ALL.into_iter().zip(&mut quarters) {
            let piece = Piece::new(self.side, role).index();
            #[allow(clippy::needless_range_loop)]
            for to in 0..Square::COUNT {
                // The high half of a product is one instruction.
                let weighed = |table: &[BySquare; Piece::COUNT], sixteenths: i32| {
                    ((i32::from(table[piece][to]) * i32::from((sixteenths << 10) as i16)) >> 16)
                        as i16
                };
                quarters[to] = weighed(last, weights[0])
                    + weighed(second_last, weights[1])
                    + weighed(distant, weights[2])
                    + weighed(self.by_pawns, weights[3]);
            }
        }
        OrderingHistory { history: self, quarters }
    }

    #[inline(always)]
    fn by_squares(&self, mv: Move) -> i32 {
        let attacked = |square| usize::from(self.threats.contains(square));
        let (from, to) = (mv.from(), mv.to());
        self.by_squares[attacked(from)][from.index()][attacked(to)][to.index()].into()
    }
}

pub struct OrderingHistory<'a> {
    history: &'a QuietHistory<'a>,
    /// By role: a quarter of the weighted sum of the histories that depend on it.
    quarters: [BySquare; 6],
}

impl OrderingHistory<'_> {
    #[inline(always)]
    pub fn of(&self, role: Role, mv: Move) -> i32 {
        self.history.by_squares(mv) + 4 * i32::from(self.quarters[role.index()][mv.to().index()])
    }
}

impl Histories {
    pub fn new() -> Self {
        Self {
            quiet: memory::boxed_array([[[[0; Square::COUNT]; 2]; Square::COUNT]; 2]),
            noisy: memory::boxed_array([0; 6]),
            continuation: memory::boxed_array([[0; Square::COUNT]; Piece::COUNT]),
            pawn: memory::boxed_array([[0; Square::COUNT]; Piece::COUNT]),
        }
    }

    pub fn clear(&mut self) {
        self.quiet.as_flattened_mut().as_flattened_mut().fill([[0; Square::COUNT]; 2]);
        self.noisy.fill([0; 6]);
        self.continuation.as_flattened_mut().as_flattened_mut().fill(0);
        self.pawn.as_flattened_mut().as_flattened_mut().fill(0);
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[PieceTo::new(position, mv).index()][victim_index(position, mv)].into()
    }

    /// `earlier` is the moves one, two and four plies ago.
    #[inline(always)]
    pub fn of_quiet_moves(
        &self,
        position: &Position,
        threats: Bitboard,
        earlier: [PieceTo; 3],
    ) -> QuietHistory<'_> {
        let after = |index: usize| &self.continuation[earlier[index].index()];
        QuietHistory {
            by_squares: &self.quiet[position.side_to_move().index()],
            continuations: [after(0), after(1), after(2)],
            by_pawns: &self.pawn[pawn_slot(position)],
            threats,
            side: position.side_to_move(),
        }
    }

    pub fn reward_pawns(&mut self, position: &Position, piece_to: PieceTo, bonus: i32) {
        let by_pawns = self.pawn[pawn_slot(position)].as_flattened_mut();
        apply_gravity(&mut by_pawns[piece_to.index()], bonus * 5 / 4);
    }

    pub fn reward_squares(&mut self, color: Color, threats: Bitboard, mv: Move, bonus: i32) {
        let attacked = |square| usize::from(threats.contains(square));
        let by_threat = &mut self.quiet[color.index()][attacked(mv.from())][mv.from().index()];
        apply_gravity(&mut by_threat[attacked(mv.to())][mv.to().index()], bonus * 5 / 4);
    }

    pub fn reward_continuation<const N: usize>(
        &mut self,
        earlier: [PieceTo; N],
        piece_to: PieceTo,
        bonus: i32,
    ) {
        for earlier in earlier.into_iter().filter(|&earlier| earlier != PieceTo::NONE) {
            apply_gravity(
                &mut self.continuation[earlier.index()].as_flattened_mut()[piece_to.index()],
                bonus,
            );
        }
    }

    pub fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        let by_victim = &mut self.noisy[PieceTo::new(position, mv).index()];
        apply_gravity(&mut by_victim[victim_index(position, mv)], bonus);
    }
}

#[inline(always)]
fn pawn_slot(position: &Position) -> usize {
    position.pawn_key() as usize % PAWN_SLOTS
}

/// A promotion without a capture takes the place of the king, which is never a victim.
#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.piece_at(mv.capture_square()).map_or(5, |victim| victim.role().index())
}
