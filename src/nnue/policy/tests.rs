use proptest::prelude::*;

use super::inputs::SAFETY;
use super::*;
use crate::chess::tests::{random_games, seeded};
use crate::chess::{Move, MoveKind, Position};
use crate::nnue::tests::VERSION_3;
use crate::nnue::{Accumulators, Network};

const UNATTACKED: u8 = 0;
const ATTACKED_BY_LESSER: u8 = 3;
const CHECKS: u8 = 1 << 2;

impl Network {
    /// A quiet move's logit, found as the search finds it.
    pub fn rate(&self, simd: Simd, position: &Position, lead: i32, mv: Move) -> i16 {
        let (policy, mut accumulators) = (self.policy(), Accumulators::new(simd));
        accumulators.reset(self, position, 0);
        let projected = policy.project(simd, accumulators.current(self, position));
        let tactics = Tactics::new(simd, position, lead);
        let origin = policy.rate_origin(simd, &tactics, position.mover(mv).role(), mv.from());
        policy.rate(
            simd,
            &tactics,
            projected.filter(|_| !position.is_check()).as_ref(),
            &origin,
            mv.to(),
        )
    }
}

/// The marks of a move's origin and target.
fn marks(position: &Position, mv: Move) -> [u8; 2] {
    let simd = Simd::fastest();
    let tactics = Tactics::new(simd, position, 0);
    let (cells, origin) = tactics.origin(simd, position.mover(mv).role(), mv.from());
    [cells[0] as u8, tactics.target(simd, &origin, mv.to()).0[0] as u8]
}

fn plain_quiet_moves(position: &Position) -> impl Iterator<Item = Move> {
    position
        .legal_moves()
        .into_iter()
        .filter(|&mv| mv.is(MoveKind::Normal) && !position.is_noisy(mv))
}

#[test]
fn marks_say_what_a_move_risks_attacks_and_defends() {
    // White's knight on h4 hangs, and only the queen guards the pawn on b2.
    let fen = "1r2r1k1/5ppp/3p1b2/n7/7N/2P5/1P1Q1PPP/1N3BK1 w";
    let position: Position = fen.parse().unwrap();
    for (text, origin, target) in [
        ("Qe3", 0b0101_0000, 0b0000_0011),
        ("Qg5", 0b0101_0000, 0b0011_0011),
        ("b4", 0b0000_0001, 0b0001_1001),
        ("g3", 0b0000_0000, 0b0010_0000),
        ("Nf3", 0b0000_0010, 0b0010_0000),
        ("Bc4", 0b0000_0000, 0b0000_0010),
    ] {
        let found = marks(&position, position.parse_move(text).unwrap());
        assert_eq!(
            found.map(|it| format!("{it:08b}")),
            [origin, target].map(|it| format!("{it:08b}")),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn checks_and_safety_agree_with_the_board(game in random_games()) {
        for position in game.positions() {
            for mv in plain_quiet_moves(position) {
                let [_, target] = marks(position, mv);
                let attackers = position.attackers(mv.to(), position.occupied()) & !position.side(position.side_to_move());
                prop_assert_eq!(target & CHECKS != 0, position.is_direct_check(mv));
                prop_assert_eq!(target & SAFETY == UNATTACKED, attackers.is_empty());
                let by_pawn = (attackers & position.role(Role::Pawn)).any();
                prop_assert!(!by_pawn || target & SAFETY == ATTACKED_BY_LESSER);
            }
        }
    }

    #[test]
    fn a_logit_is_the_same_on_every_level_and_for_either_colour(game in random_games(), lead in -200..200) {
        let network = Network::from_bytes(VERSION_3).unwrap();
        for position in game.positions().iter().step_by(7) {
            for mv in plain_quiet_moves(position) {
                let flip = |square: Square| Square::from_index(square.index() as u8 ^ 56);
                let flipped = Move::new(flip(mv.from()), flip(mv.to()), MoveKind::Normal);
                let expected = network.rate(Simd::available()[0], &position.flipped(), lead, flipped);
                for simd in Simd::available() {
                    prop_assert_eq!(network.rate(simd, position, lead, mv), expected);
                }
            }
        }
    }
}
