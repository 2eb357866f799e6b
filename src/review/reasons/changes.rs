//! Where no tactic follows: what one line changes on the board, and the other does not.

use super::motif::Motif;
use super::variation::Variation;
use crate::chess::{Bitboard, Castling, Color, Position, Role, Square, attacks};

/// A change must hold up to the horizon, and come within this many plies: a later one is an
/// accident of the engine's line.
const SOON: usize = 4;
pub const HORIZON: usize = 10;
/// A small change explains no greater fall in the score than this, in centipawns.
const SMALL_DROP: i32 = 200;

/// A change for the worse, for the side that suffers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// All pieces are traded, and the ending is lost or no longer won.
    PawnEnding,
    CastlingLost,
    ShelterBroken,
    /// The opponent has a new passed pawn on this file.
    PassedPawn(u8),
    /// The opponent's passed pawn gets to this square, at most two steps from promotion.
    PawnAdvances(Square),
    RookOnSeventh,
    /// An enemy knight stands where no pawn can ever attack it.
    Outpost(Square),
    QueensTraded,
    DoubledPawns(u8),
    IsolatedPawn(u8),
    BishopPairLost,
}

impl Change {
    pub fn motif(self) -> Motif {
        match self {
            Self::CastlingLost | Self::ShelterBroken => Motif::KingSafety,
            Self::PawnEnding | Self::QueensTraded | Self::BishopPairLost => Motif::Trade,
            Self::RookOnSeventh | Self::Outpost(_) => Motif::PieceActivity,
            _ => Motif::PawnStructure,
        }
    }

    pub fn is_small(self) -> bool {
        use Change::*;
        matches!(
            self,
            Outpost(_) | QueensTraded | DoubledPawns(_) | IsolatedPawn(_) | BishopPairLost
        )
    }
}

/// The changes that `loser` suffers in `line` and not in `other`, from the weightiest down, each
/// with the plies that show it. `drop` is how much worse the line is.
pub fn lasting_changes(
    line: &Variation,
    other: &Variation,
    loser: Color,
    drop: i32,
) -> Vec<(Change, usize)> {
    let end = line.len().min(HORIZON);
    let history: Vec<Vec<Change>> = (0..=end).map(|ply| changes(line, ply, loser)).collect();
    let elsewhere = [SOON, SOON + 2, HORIZON].map(|ply| changes(other, ply, loser)).concat();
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
        let is_fit = is_forced && (!change.is_small() || drop <= SMALL_DROP && ply < SOON);
        (is_fit && ply <= SOON && ply + 2 <= end).then_some((change, ply))
    };
    history[end].iter().filter(is_own).filter_map(since).collect()
}

/// What has become worse for `us` between the start of a line and this ply.
fn changes(line: &Variation, ply: usize, us: Color) -> Vec<Change> {
    let (start, now, them) = (line.at(0), line.at(ply), !us);
    let is_new = |test: &dyn Fn(&Position) -> bool| test(now) && !test(start);
    let has_castled = line.turns(us, 0..ply).any(|ply| Castling::of(line.moves[ply]).is_some());
    let is_attacked = now.of(them, Role::Queen).any();
    // A pawn that changes its file by a capture is no new passed or isolated pawn.
    let new_file = |pawns: &dyn Fn(&Position) -> Bitboard| {
        let fresh =
            pawns(now).into_iter().find(|it| (pawns(start) & Bitboard::file(it.file())).is_empty());
        fresh.filter(|_| pawns(now).len() > pawns(start).len()).map(Square::file)
    };
    let far = Bitboard::rank(them.relative_rank(5)) | Bitboard::rank(them.relative_rank(6));
    let runner = (passed_pawns(now, them) & far).into_iter().next();
    let outpost = outposts(now, them).into_iter().next();
    let seventh = Bitboard::rank(them.relative_rank(6));
    let bishops = |position: &Position, color| position.of(color, Role::Bishop).len();
    [
        is_new(&|it| (it.non_pawn_pieces(us) | it.non_pawn_pieces(them)).is_empty())
            .then_some(Change::PawnEnding),
        (is_attacked
            && !has_castled
            && is_new(&|it| (it.castling_rooks() & it.side(us)).is_empty()))
        .then_some(Change::CastlingLost),
        (is_attacked && is_shelter_broken(start, now, us)).then_some(Change::ShelterBroken),
        new_file(&|it| passed_pawns(it, them)).map(Change::PassedPawn),
        runner.filter(|_| (passed_pawns(start, them) & far).is_empty()).map(Change::PawnAdvances),
        is_new(&|it| (it.of(them, Role::Rook) & seventh).any()).then_some(Change::RookOnSeventh),
        outpost.filter(|_| outposts(start, them).is_empty()).map(Change::Outpost),
        is_new(&|it| it.role(Role::Queen).is_empty()).then_some(Change::QueensTraded),
        new_file(&|it| doubled_pawns(it, us)).map(Change::DoubledPawns),
        new_file(&|it| isolated_pawns(it, us)).map(Change::IsolatedPawn),
        (bishops(start, us) == 2 && bishops(now, us) == 1 && bishops(now, them) == 2)
            .then_some(Change::BishopPairLost),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Whether a king on a wing has fewer pawns on the two ranks in front of it than it had.
fn is_shelter_broken(start: &Position, now: &Position, us: Color) -> bool {
    let king = start.king(us);
    let front = (attacks::king(king) | king).forward(us) & !Bitboard::rank(king.rank());
    let shelter = |position: &Position| (position.of(us, Role::Pawn) & front).len();
    !(3..=4).contains(&king.file())
        && us.relative_rank(king.rank()) <= 1
        && shelter(now) < shelter(start)
}

/// The squares in front of these, as `color` sees it.
fn front_span(squares: Bitboard, color: Color) -> Bitboard {
    (0..7).fold(Bitboard::EMPTY, |span, _| (span | squares).forward(color))
}

fn passed_pawns(position: &Position, color: Color) -> Bitboard {
    let guarded = front_span(position.of(!color, Role::Pawn), !color);
    position.of(color, Role::Pawn) & !(guarded | guarded.west() | guarded.east())
}

fn doubled_pawns(position: &Position, color: Color) -> Bitboard {
    let pawns = position.of(color, Role::Pawn);
    pawns & front_span(pawns, color)
}

fn isolated_pawns(position: &Position, color: Color) -> Bitboard {
    let pawns = position.of(color, Role::Pawn);
    let files = pawns | front_span(pawns, color) | front_span(pawns, !color);
    pawns & !(files.west() | files.east())
}

/// Knights in the enemy's half that a pawn guards, and that no pawn can attack.
fn outposts(position: &Position, color: Color) -> Bitboard {
    let reach = front_span(position.of(!color, Role::Pawn), !color);
    let half = front_span(Bitboard::rank(color.relative_rank(3)), color);
    let guarded = attacks::pawns(color, position.of(color, Role::Pawn));
    position.of(color, Role::Knight) & half & guarded & !(reach.west() | reach.east())
}
