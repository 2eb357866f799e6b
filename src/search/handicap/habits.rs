//! The rules of thumb that club players follow, in evaluation units.

use crate::chess::{Bitboard, Game, Move, MoveKind, Position, Role};

const OPENING_MOVES: u32 = 15;

/// How much more a person likes a move than it deserves.
pub fn appeal(game: &Game, mv: Move) -> i32 {
    let position = game.position();
    let in_opening = position.fullmove_number() <= OPENING_MOVES;
    for_activity(game, mv)
        + for_the_king(position, mv)
        + if in_opening { for_development(position, mv) } else { 0 }
}

/// People take, check and attack, above all in answer to the last move, and dislike retreating.
fn for_activity(game: &Game, mv: Move) -> i32 {
    let (position, next) = (game.position(), game.position().after(mv));
    let (us, role) = (position.side_to_move(), position.mover(mv).role());
    let is_retreat = us.relative_rank(mv.to().rank()) < us.relative_rank(mv.from().rank());
    let takes_last_mover = game.moves().last().is_some_and(|last| last.to() == mv.to());
    let is_greater_target = |square| {
        next.piece_at(square).is_some_and(|target| target.role().pawns() > role.pawns())
            && next.attackers(square, next.occupied()).contains(mv.to())
    };
    let attacks = role != Role::King && next.side(!us).into_iter().any(is_greater_target);
    let flees = position.threats().contains(mv.from()) && role != Role::Pawn;
    when(position.is_noisy(mv), 90)
        + when(takes_last_mover, 50)
        + when(next.is_check(), 50)
        + when(attacks, 40)
        + when(flees, 30)
        - when(is_retreat && !flees, 30)
}

fn for_the_king(position: &Position, mv: Move) -> i32 {
    let rights = position.castling_rooks() & position.side(position.side_to_move());
    if mv.is(MoveKind::Castle) {
        130
    } else if position.mover(mv).role() == Role::King {
        -when(rights.any(), 120)
    } else {
        -when(rights.contains(mv.from()), 70)
    }
}

/// Centre pawns first, then knights and bishops, the king's before the queen's.
fn for_development(position: &Position, mv: Move) -> i32 {
    let us = position.side_to_move();
    let (file, from_rank) = (mv.to().file(), us.relative_rank(mv.from().rank()));
    let minors = position.of(us, Role::Knight) | position.of(us, Role::Bishop);
    let at_home = (minors & Bitboard::rank(us.relative_rank(0))).len() as i32;
    match position.mover(mv).role() {
        _ if position.is_noisy(mv) => 0,
        Role::Pawn if matches!(file, 3 | 4) && from_rank == 1 => {
            30 + when(us.relative_rank(mv.to().rank()) == 3, 15 * at_home)
        }
        Role::Pawn if file != 2 => -12 * at_home,
        Role::Knight if from_rank == 0 && matches!(file, 0 | 7) => -40,
        Role::Knight | Role::Bishop if from_rank == 0 => 45 + when(mv.from().file() > 4, 25),
        Role::Queen | Role::Rook => -10 * at_home,
        _ => 0,
    }
}

fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}
