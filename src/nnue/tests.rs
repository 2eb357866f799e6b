use proptest::prelude::*;

use super::*;
use crate::chess::Position;
use crate::chess::tests::{random_games, seeded};

const VERSION_1: &[u8] = include_bytes!("../../tests/fixtures/version-1.nnue");

proptest! {
    #![proptest_config(seeded(40))]

    /// Evaluating only now and then makes the lazy updates span several plies.
    #[test]
    fn accumulators_equal_a_refresh(game in random_games(), stride in 1..5_usize, is_narrow: bool) {
        let narrow = || Network::from_bytes(VERSION_1).unwrap().into();
        let network = if is_narrow { narrow() } else { Network::embedded() };
        let positions = game.positions();
        for simd in Simd::available() {
            let mut accumulators = Accumulators::new(simd);
            accumulators.reset(&network, game.start(), game.moves().len());
            for (ply, &mv) in game.moves().iter().enumerate() {
                let next = &positions[ply + 1];
                accumulators.push(Change::new(&positions[ply], mv), next);
                if ply % stride == 0 {
                    prop_assert_eq!(accumulators.evaluate(&network, next), network.evaluate(next));
                }
            }
            for position in positions.iter().rev().skip(1) {
                accumulators.pop();
                let mirrored = network.evaluate(&position.flipped());
                prop_assert_eq!(accumulators.evaluate(&network, position), mirrored);
            }
        }
    }
}

#[test]
fn a_network_of_version_1_opens_whole() {
    let network = Network::from_bytes(VERSION_1).unwrap();
    let a_queen_up: Position = "3qk3/pppp4/8/8/8/8/PPPP4/4K3 b".parse().unwrap();
    assert_eq!(
        [Position::start(), a_queen_up].map(|position| network.evaluate(&position)),
        [9, 1836]
    );
    assert_eq!(network.to_bytes(), VERSION_1);
}

#[test]
fn damage_is_named() {
    let with = |place: usize, byte: u8| {
        let mut bytes = VERSION_1.to_vec();
        bytes[place] ^= byte;
        Network::from_bytes(&bytes).err()
    };
    assert!(matches!(with(0, 1), Some(NetworkError::NotANetwork)));
    assert!(matches!(with(8, 3), Some(NetworkError::Version(2))));
    assert!(matches!(with(12, 1), Some(NetworkError::Shape(_))));
    assert!(matches!(with(999, 1), Some(NetworkError::Checksum)));
    assert!(matches!(Network::from_bytes(&VERSION_1[..999]), Err(NetworkError::Length(_))));
}
