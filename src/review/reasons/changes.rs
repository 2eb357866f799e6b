//! Where no tactic follows: what one line changes on the board, and the other does not.

use super::motif::Motif;
use super::variation::Variation;
use crate::chess::{Bitboard, Castling, Color, Position, Role, Square};

/// A change must hold up to the horizon, and come within this many plies: a later one is an
/// accident of the engine's line.
const SOON: usize = 3;
pub const HORIZON: usize = 10;

/// A change for the worse, for the side that suffers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// All pieces are traded, and the ending is lost or no longer won.
    PawnEnding,
    CastlingLost,
    /// The opponent has a new passed pawn on this file.
    PassedPawn(u8),
    /// The opponent's passed pawn gets to this square, at most two steps from promotion.
    PawnAdvances(Square),
}

impl Change {
    pub fn motif(self) -> Motif {
        match self {
            Self::PawnEnding => Motif::Trade,
            Self::CastlingLost => Motif::KingSafety,
            Self::PassedPawn(_) | Self::PawnAdvances(_) => Motif::PawnStructure,
        }
    }
}

/// The weightiest change that `loser` suffers in `line` and not in `other`, and the plies that
/// show it.
pub fn lasting_change(
    line: &Variation,
    other: &Variation,
    loser: Color,
) -> Option<(Change, usize)> {
    let end = line.len().min(HORIZON);
    let history: Vec<Vec<Change>> = (0..=end).map(|ply| changes(line, ply, loser)).collect();
    let elsewhere = [SOON + 1, SOON + 3, HORIZON].map(|ply| changes(other, ply, loser)).concat();
    let is_own = |change: &&Change| {
        !elsewhere.iter().any(|it| std::mem::discriminant(it) == std::mem::discriminant(change))
    };
    let since = |&change: &Change| {
        let ply = history.iter().rposition(|changes| !changes.contains(&change))? + 1;
        // The loser's own later moves are a choice, unless they take back or answer a check.
        let cause = line.at(ply - 1);
        let is_forced = ply == 1
            || cause.side_to_move() != loser
            || cause.is_check()
            || line.is_recapture(ply - 1);
        // A passed pawn that takes an exchange to come about is seldom the point of it.
        let soon = if matches!(change, Change::PassedPawn(_)) { SOON - 1 } else { SOON };
        (is_forced && ply <= soon && ply + 2 <= end).then_some((change, ply))
    };
    history[end].iter().filter(is_own).find_map(since)
}

/// What has become worse for `us` between the start of a line and this ply.
fn changes(line: &Variation, ply: usize, us: Color) -> Vec<Change> {
    let (start, now, them) = (line.at(0), line.at(ply), !us);
    let is_new = |test: &dyn Fn(&Position) -> bool| test(now) && !test(start);
    let has_castled = line.turns(us, 0..ply).any(|ply| Castling::of(line.moves[ply]).is_some());
    let needs_shelter = now.of(them, Role::Queen).any() && !has_castled;
    let [passed_before, passed] = [start, now].map(|it| passed_pawns(it, them));
    // A pawn that changes its file by a capture is no new passed pawn.
    let fresh =
        passed.into_iter().find(|it| (passed_before & Bitboard::file(it.file())).is_empty());
    let far = Bitboard::rank(them.relative_rank(5)) | Bitboard::rank(them.relative_rank(6));
    let runner = (passed & far).into_iter().next();
    [
        is_new(&|it| (it.non_pawn_pieces(us) | it.non_pawn_pieces(them)).is_empty())
            .then_some(Change::PawnEnding),
        (needs_shelter && is_new(&|it| (it.castling_rooks() & it.side(us)).is_empty()))
            .then_some(Change::CastlingLost),
        fresh
            .filter(|_| passed.len() > passed_before.len())
            .map(|it| Change::PassedPawn(it.file())),
        runner.filter(|_| (passed_before & far).is_empty()).map(Change::PawnAdvances),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The squares in front of these, as `color` sees it.
fn front_span(squares: Bitboard, color: Color) -> Bitboard {
    (0..7).fold(Bitboard::EMPTY, |span, _| (span | squares).forward(color))
}

fn passed_pawns(position: &Position, color: Color) -> Bitboard {
    let guarded = front_span(position.of(!color, Role::Pawn), !color);
    position.of(color, Role::Pawn) & !(guarded | guarded.west() | guarded.east())
}
