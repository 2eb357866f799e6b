//! Naming the tactic by which a line wins a piece.

use super::motif::Motif;
use super::variation::{Variation, captures, gain_on, passed, see};
use crate::chess::{Bitboard, Color, Move, Position, Role, Square, attacks};

/// How many of the winner's moves before the capture may have set it up.
const LONGEST_SETUP: usize = 2;

/// The tactic behind the capture at this ply. The line is the winner's from the ply `from`.
pub fn tactic(line: &Variation, from: usize, capture: usize) -> Option<Motif> {
    let winner = line.at(capture).side_to_move();
    let setups: Vec<usize> = line.turns(winner, from..capture).collect();
    let blows = setups.iter().rev().take(LONGEST_SETUP).map(|&ply| Blow { line, ply, capture });
    let tests: [(Motif, Test); 6] = [
        (Motif::DiscoveredAttack, |it| it.is_discovered_attack()),
        (Motif::Skewer, |it| it.is_skewer()),
        (Motif::Fork, |it| it.is_fork()),
        (Motif::Pin, |it| it.is_pin()),
        (Motif::TrappedPiece, |it| it.is_trap()),
        (Motif::RemovedDefender, |it| it.removes_defender()),
    ];
    let named = blows
        .filter(Blow::is_needed)
        .find_map(|blow| Some(tests.iter().find(|(_, test)| test(&blow))?.0));
    named.or_else(|| has_pinned_defender(line, capture).then_some(Motif::Pin))
}

/// The ply of a check or capture that the winner makes before taking back, within so many plies.
pub fn move_in_between(line: &Variation, from: usize, plies: usize) -> Option<usize> {
    let winner = line.at(from).side_to_move();
    line.turns(winner, from.max(1)..plies.min(from + 3)).find(|&ply| {
        let square = line.moves[ply - 1].to();
        let takes_there = |mv: &Move| mv.to() == square;
        line.victim(ply - 1).is_some()
            && !takes_there(&line.moves[ply])
            && captures(line.at(ply)).any(|mv| takes_there(&mv))
            && (line.at(ply + 1).is_check() || line.victim(ply).is_some())
            && line.moves.get(ply + 2).is_some_and(takes_there)
            && line.at(ply + 2).piece_at(square) == line.at(ply).piece_at(square)
    })
}

type Test = fn(&Blow) -> bool;

/// The winner's move at `ply`, which may be what makes the later `capture` work.
struct Blow<'a> {
    line: &'a Variation,
    ply: usize,
    capture: usize,
}

impl Blow<'_> {
    fn mv(&self) -> Move {
        self.line.moves[self.ply]
    }

    fn before(&self) -> &Position {
        self.line.at(self.ply)
    }

    fn after(&self) -> &Position {
        self.line.at(self.ply + 1)
    }

    /// Where the piece that will be taken stands at the blow.
    fn victim(&self) -> Square {
        let square = self.line.moves[self.capture].capture_square();
        self.line.square_before(square, self.capture, self.ply + 1)
    }

    /// Where the piece that will take it stands after the blow.
    fn taker(&self) -> Square {
        self.line.square_before(self.line.moves[self.capture].from(), self.capture, self.ply + 1)
    }

    fn victim_stays(&self) -> bool {
        self.victim() == self.line.moves[self.capture].to()
    }

    /// No tactic is behind the loss of a piece that could have been taken for nothing anyway.
    fn is_needed(&self) -> bool {
        gain_on(self.before(), self.victim()) < worth(self.before(), self.victim())
    }

    /// One piece attacks two that cannot be left to it, and takes one of them.
    fn is_fork(&self) -> bool {
        let (from, after) = (self.mv().to(), self.after());
        let targets = targets(after, from);
        let victim = self.victim();
        self.taker() == from
            && targets.contains(victim)
            && (targets ^ victim).into_iter().any(|other| {
                role_on(after, other) != Some(Role::Pawn) && is_at_stake(after, other, from)
            })
    }

    /// The piece in front must step aside, and the one behind it is taken.
    fn is_skewer(&self) -> bool {
        let (front, after) = (self.line.moves[self.ply + 1].from(), self.after());
        self.taker() == self.mv().to()
            && self.victim_stays()
            && behind(after, self.taker(), front) == Some(self.victim())
            && worth(after, front) > worth(after, self.victim())
    }

    /// The victim is attacked, and cannot leave the line to a greater piece.
    fn is_pin(&self) -> bool {
        let (victim, after) = (self.victim(), self.after());
        let joins_in = targets(after, self.mv().to()).contains(victim);
        let stays_on_line = pinners(after, victim).into_iter().any(|pinner| {
            attacks::ray(pinner, victim).contains(self.line.moves[self.capture].to())
                || self.line.moves[self.capture].to() == pinner
        });
        joins_in && stays_on_line
    }

    /// The move uncovers one attack while it makes another, or uncovers a check.
    fn is_discovered_attack(&self) -> bool {
        let (mv, after, victim) = (self.mv(), self.after(), self.victim());
        let sliders = after.side(self.before().side_to_move()) & !Bitboard::of(mv.to());
        sliders.into_iter().any(|slider| {
            let uncovered = targets(after, slider) & !targets(self.before(), slider);
            uncovered
                .into_iter()
                .filter(|&it| attacks::between(slider, it).contains(mv.from()))
                .any(|target| {
                    if target == victim {
                        let is_forcing = self.before().victim(mv).is_some()
                            || targets(after, mv.to())
                                .into_iter()
                                .any(|it| is_at_stake(after, it, mv.to()));
                        self.taker() == slider && is_forcing
                    } else {
                        self.taker() == mv.to()
                            && targets(after, mv.to()).contains(victim)
                            && is_at_stake(after, target, slider)
                    }
                })
        })
    }

    /// An attacked piece has no move that saves it, though it is not pinned.
    fn is_trap(&self) -> bool {
        let (victim, after) = (self.victim(), self.after());
        let is_attacked = passed(after).is_some_and(|it| gain_on(&it, victim) > 0);
        let mut escapes = after.legal_moves().into_iter().filter(|mv| mv.from() == victim);
        is_attacked
            && role_on(after, victim) != Some(Role::Pawn)
            && pinners(after, victim).is_empty()
            && escapes.all(|mv| see(after, mv) < 0)
    }

    /// A defender is taken, lured away or chased off, and then what it guarded is.
    fn removes_defender(&self) -> bool {
        let (mv, reply, victim) = (self.mv(), self.line.moves[self.ply + 1], self.victim());
        let loser = self.after().side_to_move();
        let guards = |position: &Position| attackers(position, victim, loser);
        let now = self.line.at(self.capture);
        let is_forced =
            reply.to() == mv.to() || targets(self.after(), mv.to()).contains(reply.from());
        let is_drawn_away = is_forced
            && guards(self.before()).contains(reply.from())
            && !guards(now).contains(reply.to());
        self.capture == self.ply + 2
            && self.victim_stays()
            && attackers(self.before(), victim, !loser).contains(self.taker())
            && (guards(self.before()).contains(mv.to()) || is_drawn_away)
            && gain_on(now, victim) > gain_on(self.before(), victim)
    }
}

/// Whether a capture works because each piece that could take back is pinned.
fn has_pinned_defender(line: &Variation, capture: usize) -> bool {
    let (after, square) = (line.at(capture + 1), line.moves[capture].to());
    let guards = attackers(after, square, after.side_to_move());
    let is_held = |guard| {
        pinners(after, guard)
            .into_iter()
            .any(|pinner| !attacks::ray(pinner, guard).contains(square) && pinner != square)
    };
    let is_retaken = line.moves.get(capture + 1).is_some_and(|reply| reply.to() == square);
    guards.any() && !is_retaken && guards.into_iter().all(is_held)
}

/// Whether a mate is by a rook or queen along the first rank, with the king shut in by its own side.
pub fn is_back_rank_mate(mate: &Position) -> bool {
    let loser = mate.side_to_move();
    let (king, home) = (mate.king(loser), Bitboard::rank(loser.relative_rank(0)));
    let exits = attacks::king(king) & !home;
    home.contains(king)
        && (mate.checkers() & home & mate.straight_sliders()).any()
        && (exits & !mate.side(loser)).len() <= 1
        && (exits & mate.of(loser, Role::Pawn)).any()
}

fn role_on(position: &Position, square: Square) -> Option<Role> {
    position.piece_at(square).map(|piece| piece.role())
}

/// In pawns, with the king above all.
fn worth(position: &Position, square: Square) -> i32 {
    role_on(position, square).map_or(0, |role| if role == Role::King { 100 } else { role.pawns() })
}

fn attackers(position: &Position, square: Square, color: Color) -> Bitboard {
    position.attackers(square, position.occupied()) & position.side(color)
}

/// The enemies that the piece on a square attacks.
pub fn targets(position: &Position, from: Square) -> Bitboard {
    position.piece_at(from).map_or(Bitboard::EMPTY, |piece| {
        attacks::of(piece, from, position.occupied()) & position.side(!piece.color())
    })
}

/// Whether a piece cannot be left to the attacker on `from`.
fn is_at_stake(position: &Position, square: Square, from: Square) -> bool {
    let is_loose = |color| attackers(position, square, color).is_empty();
    worth(position, square) > worth(position, from)
        || position.piece_at(square).is_some_and(|piece| is_loose(piece.color()))
}

/// The enemy that a slider would attack if the enemy on `front` stepped aside.
fn behind(position: &Position, slider: Square, front: Square) -> Option<Square> {
    let (piece, seen) = (position.piece_at(slider)?, targets(position, slider));
    let through =
        attacks::of(piece, slider, position.occupied() ^ front) & position.side(!piece.color());
    (through & !seen).into_iter().next().filter(|_| seen.contains(front))
}

/// The pieces that pin the one on `square` to its king, or to a greater piece that they would win.
fn pinners(position: &Position, square: Square) -> Bitboard {
    let pins = |&slider: &Square| {
        behind(position, slider, square).is_some_and(|back| {
            worth(position, back) > worth(position, square) && is_at_stake(position, back, slider)
        })
    };
    let enemies = position.attackers(square, position.occupied());
    enemies.into_iter().filter(pins).fold(Bitboard::EMPTY, |all, slider| all | slider)
}
