//! History heuristics: which moves have worked lately, to try them earlier and reduce them less.

use crate::chess::{Bitboard, Color, Move, Piece, Position, Role, Square};
use crate::search::searcher::Search;
use crate::search::tree::node::{Node, Tried};
use crate::search::{tunables, value};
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

    fn reward_squares(&mut self, color: Color, threats: Bitboard, mv: Move, bonus: i32) {
        let attacked = |square| usize::from(threats.contains(square));
        let by_threat = &mut self.quiet[color.index()][attacked(mv.from())][mv.from().index()];
        apply_gravity(&mut by_threat[attacked(mv.to())][mv.to().index()], bonus * 5 / 4);
    }

    fn reward_continuation<const N: usize>(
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

    fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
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

fn bonus(depth: i32) -> i32 {
    (tunables::history_bonus() * depth).min(tunables::history_bonus_cap())
}

fn penalty(depth: i32) -> i32 {
    -(tunables::history_penalty() * depth).min(tunables::history_penalty_cap())
}

impl Search<'_> {
    #[inline(always)]
    pub fn quiet_history(&self, node: &Node) -> QuietHistory<'_> {
        let after = |distance| {
            &self.histories.continuation[self.stack.before(node.ply, distance).piece_to.index()]
        };
        QuietHistory {
            by_squares: &self.histories.quiet[node.position.side_to_move().index()],
            continuations: [after(1), after(2), after(4)],
            by_pawns: &self.histories.pawn[pawn_slot(node.position)],
            threats: self.stack[node.ply].threats,
            side: node.position.side_to_move(),
        }
    }

    /// Rewards the move that failed high, at the cost of those tried before it.
    pub fn learn_from_cutoff(&mut self, node: &Node, best: Move, tried: &Tried) {
        // A cutoff that the evaluation did not promise says more about the move.
        let depth = node.depth + i32::from(node.evaluation <= node.alpha);
        if node.position.is_noisy(best) {
            self.histories.reward_noisy(node.position, best, bonus(depth));
        } else {
            self.stack[node.ply].killer = Some(best);
            // The more moves failed before it, the more it was underrated.
            self.reward_quiet(
                node,
                best,
                bonus(depth) * (14 + tried.quiet.len().min(8) as i32) / 13,
            );
            // The later a move was tried, the less was expected of it.
            let mut penalty = penalty(depth);
            for &mv in &tried.quiet {
                self.reward_quiet(node, mv, penalty);
                penalty = penalty * tunables::history_penalty_fade() / 64;
            }
        }
        for &mv in &tried.noisy {
            self.histories.reward_noisy(node.position, mv, penalty(depth));
        }
        self.blame_early_move(node);
    }

    /// A hash cutoff stands in for the search that would have rewarded its move.
    pub fn learn_from_hash_cutoff(&mut self, node: &Node, best: Move) {
        if !node.position.is_noisy(best) {
            self.stack[node.ply].threats = node.position.threats();
            self.reward_quiet(node, best, bonus(node.depth) / 2);
        }
        self.blame_early_move(node);
    }

    /// The opponent's quiet move was thought among its best, and is refuted.
    fn blame_early_move(&mut self, node: &Node) {
        let parent = *self.stack.before(node.ply, 1);
        if node.ply > 1 && parent.played.is_some() && parent.played_quiet && parent.number <= 2 {
            let (earlier, penalty) = (self.stack.earlier_moves(node.ply - 1), penalty(node.depth));
            self.histories.reward_continuation(earlier, parent.piece_to, penalty * 2 / 3);
        }
    }

    /// No reply was good enough, so the opponent's last move was a good one.
    pub fn learn_from_fail_low(&mut self, node: &Node, best_value: i32) {
        let parent = *self.stack.before(node.ply, 1);
        let Some(mv) = parent.played.filter(|_| parent.played_quiet) else { return };
        let is_surprise = node.evaluation != value::NONE
            && best_value < node.evaluation - tunables::fail_low_surprise();
        let bonus = bonus(node.depth)
            * (5 + 5 * i32::from(is_surprise) + 2 * i32::from(node.is_cut_node))
            / 6;
        self.histories.reward_squares(!node.position.side_to_move(), parent.threats, mv, bonus);
        self.histories.reward_continuation(
            self.stack.earlier_moves(node.ply - 1),
            parent.piece_to,
            bonus,
        );
    }

    /// A quiet move that raised its side's evaluation is worth trying earlier.
    #[inline(always)]
    pub fn learn_from_evaluation(&mut self, node: &Node) {
        let parent = self.stack.before(node.ply, 1);
        let is_comparable = parent.played_quiet && parent.evaluation != value::NONE;
        if let Some(mv) = parent.played.filter(|_| is_comparable) {
            let gain = -node.evaluation - parent.evaluation + tunables::evaluation_history_offset();
            let bonus = gain
                .clamp(-tunables::evaluation_history_loss(), tunables::evaluation_history_gain())
                * tunables::evaluation_history()
                / 8;
            self.histories.reward_squares(!node.position.side_to_move(), parent.threats, mv, bonus);
        }
    }

    fn reward_quiet(&mut self, node: &Node, mv: Move, bonus: i32) {
        let (position, earlier) = (node.position, self.stack.earlier_moves(node.ply));
        self.histories.reward_squares(
            position.side_to_move(),
            self.stack[node.ply].threats,
            mv,
            bonus,
        );
        let piece_to = PieceTo::new(position, mv);
        self.histories.reward_continuation(earlier, piece_to, bonus);
        self.histories.reward_continuation(
            [self.stack.distant_move(node.ply)],
            piece_to,
            bonus / 2,
        );
        let by_pawns = self.histories.pawn[pawn_slot(position)].as_flattened_mut();
        apply_gravity(&mut by_pawns[piece_to.index()], bonus * 5 / 4);
    }
}
