//! History heuristics: which moves have worked lately, to try them earlier and reduce them less.

use crate::chess::{Bitboard, Color, Move, Piece, Position, Square};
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

/// The histories of one piece's quiet moves, looked up once for all its targets.
pub struct QuietHistory<'a> {
    by_threat: &'a [BySquare; 2],
    continuations: [&'a BySquare; 2],
    threats: Bitboard,
}

impl QuietHistory<'_> {
    #[inline(always)]
    pub fn to(&self, to: Square) -> i32 {
        let [last, second_last] = self.continuations;
        let by_squares = &self.by_threat[usize::from(self.threats.contains(to))];
        i32::from(by_squares[to.index()])
            + i32::from(last[to.index()])
            + i32::from(second_last[to.index()])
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
    pub fn quiet(
        &self,
        piece: Piece,
        from: Square,
        threats: Bitboard,
        earlier: [PieceTo; 2],
    ) -> QuietHistory<'_> {
        let after = |earlier: PieceTo| &self.continuation[earlier.index()][piece.index()];
        QuietHistory {
            by_threat: &self.quiet[piece.color().index()][usize::from(threats.contains(from))]
                [from.index()],
            continuations: [after(earlier[0]), after(earlier[1])],
            threats,
        }
    }

    /// The histories that only order a piece's quiet moves, and prune or reduce none.
    #[inline(always)]
    pub fn for_ordering(
        &self,
        position: &Position,
        piece: Piece,
        distant: PieceTo,
    ) -> [&BySquare; 2] {
        [
            &self.pawn[pawn_slot(position)][piece.index()],
            &self.continuation[distant.index()][piece.index()],
        ]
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
        let is_surprise = node.evaluation != value::NONE && best_value < node.evaluation - 100;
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
            let gain = -node.evaluation - parent.evaluation + 20;
            let bonus = gain.clamp(-130, 180) * tunables::evaluation_history() / 8;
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
