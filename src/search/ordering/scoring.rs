//! Guessing how good each move is, before it is searched.

use super::history::Histories;
use super::quiet_moves::QuietMoves;
use super::scored_moves::ScoredMoves;
use super::see;
use crate::chess::{Move, MoveSink, Position, Square};
use crate::nnue::policy::RatedOrigin;
use crate::nnue::policy::inputs::Tactics;
use crate::search::searcher::Search;
use crate::search::tree::node::Node;
use crate::search::tunables;

#[inline(always)]
pub fn score_noisy_moves(search: &Search, position: &Position, moves: &mut ScoredMoves) {
    search.simd.run(
        #[inline(always)]
        || {
            moves.clear();
            position.generate_noisy(&mut NoisyScorer {
                histories: search.histories,
                position,
                moves,
            });
            moves.seal();
        },
    );
}

struct NoisyScorer<'a> {
    histories: &'a Histories,
    position: &'a Position,
    moves: &'a mut ScoredMoves,
}

impl MoveSink for NoisyScorer<'_> {
    #[inline(always)]
    fn add(&mut self, mv: Move) {
        let score = tunables::ordering_victim() * see::gain(self.position, mv)
            + self.histories.noisy(self.position, mv);
        self.moves.add(mv, 0, score);
    }
}

#[inline(always)]
pub fn score_quiet_moves(search: &mut Search, node: &Node, moves: &mut ScoredMoves) {
    let (position, network) = (node.position, search.network);
    // Near the leaves of a deep search the histories know enough, and the head is not worth its time.
    let asks_head = 64 * node.depth >= tunables::policy_head_share() * search.root_depth
        && network.policy().has_head()
        && !position.is_check();
    if asks_head {
        search.accumulators.update(network, position);
    }
    search.simd.run_with_level(
        #[inline(always)]
        move |simd| {
            let (policy, mut quiet) = (network.policy(), QuietMoves::new());
            position.generate_quiet(search.stack[node.ply].threats, &mut quiet);
            let history = search.quiet_history(node);
            let history = history.for_ordering();
            let tactics = Tactics::new(simd, position, node.evaluation - node.alpha);
            let projected = match asks_head {
                true => policy.project(simd, search.accumulators.current(network, position)),
                false => None,
            };
            let mut origins = [RatedOrigin::BLANK; Square::COUNT];
            for from in quiet.origins {
                let Some(piece) = position.piece_at(from) else { continue };
                origins[from.index()] = policy.rate_origin(simd, &tactics, piece.role(), from);
            }
            moves.clear();
            for mv in quiet.moves() {
                let origin = &origins[mv.from().index()];
                let logit = policy.rate(simd, &tactics, projected.as_ref(), origin, mv.to());
                let score = history.of(origin.origin.role, mv)
                    + i32::from(logit) * tunables::ordering_policy();
                moves.add(mv, logit, score);
            }
            moves.seal();
        },
    );
}
