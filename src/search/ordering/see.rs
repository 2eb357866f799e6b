//! Static exchange evaluation (SEE): who gains when both sides keep capturing on one square.

use crate::chess::{Bitboard, Move, MoveKind, Piece, Position, Role, attacks};

pub fn piece_value(role: Role) -> i32 {
    const VALUES: [i32; 6] = [100, 320, 330, 520, 980, 0];
    VALUES[role.index()]
}

/// The material that a move takes, with what a promotion adds.
#[inline(always)]
pub fn gain(position: &Position, mv: Move) -> i32 {
    let promotion = mv.promotion().map_or(0, |role| piece_value(role) - piece_value(Role::Pawn));
    position.victim(mv).map(Piece::role).map_or(0, piece_value) + promotion
}

/// Whether the mover ends the exchange at least `threshold` up. Either side may stop at any turn.
pub fn is_at_least(position: &Position, mv: Move, threshold: i32) -> bool {
    if mv.is(MoveKind::Castle) {
        return threshold <= 0;
    }
    // Always from the view of the side that captured last, were its piece then taken.
    let mut balance = gain(position, mv) - threshold;
    if balance < 0 {
        return false;
    }
    balance -= piece_value(mv.promotion().unwrap_or(position.mover(mv).role()));
    if balance >= 0 {
        return true;
    }

    let (us, target) = (position.side_to_move(), mv.to());
    let mut occupied = (position.occupied() ^ mv.from()) & !Bitboard::of(mv.capture_square());
    let held_by_pins = position.pinned() & !attacks::ray(position.king(us), target);
    let mut attackers = position.attackers(target, occupied);
    let mut side = !us;
    loop {
        attackers &= occupied;
        let own = attackers & position.side(side) & !held_by_pins;
        let Some(role) = Role::ALL.into_iter().find(|&role| (own & position.role(role)).any())
        else {
            return side != us;
        };
        if role == Role::King && (attackers & position.side(!side)).any() {
            return side != us;
        }
        balance = -balance - 1 - piece_value(role);
        if balance >= 0 {
            return side == us;
        }
        occupied ^= (own & position.role(role)).lowest();
        if matches!(role, Role::Pawn | Role::Bishop | Role::Queen) {
            attackers |= attacks::bishop(target, occupied) & position.diagonal_sliders();
        }
        if matches!(role, Role::Rook | Role::Queen) {
            attackers |= attacks::rook(target, occupied) & position.straight_sliders();
        }
        side = !side;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_have_their_exact_worth() {
        for (fen, text, expected) in [
            ("4k3/8/2p5/3p4/8/8/3R4/4K3 w", "Rxd5", 100 - 520),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "Rxd5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3QK3 w", "Rxd5", 100 - 520),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6", 100),
            ("4k3/4p3/8/8/7B/8/8/4RK2 w", "Rxe7", 100),
        ] {
            let position: Position = fen.parse().unwrap();
            let mv = position.parse_move(text).unwrap();
            assert!(
                is_at_least(&position, mv, expected) && !is_at_least(&position, mv, expected + 1),
                "{fen}"
            );
        }
    }
}
