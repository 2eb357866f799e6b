use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::inputs::{Delta, Perspective, Snapshot};
use super::*;
use crate::chess::tests::{random_games, seeded};
use crate::chess::{Color, Position, Role, attacks};

const VERSION_1: &[u8] = include_bytes!("../../tests/fixtures/version-1.nnue");
const VERSION_2: &[u8] = include_bytes!("../../tests/fixtures/version-2.nnue");
/// Its width takes tiles of every size on some level.
const RICH: Architecture =
    Architecture { width: 928, output_buckets: 4, king_buckets: 8, has_threats: true };

/// A small network that never changes, for tests that must not depend on the built-in one.
pub fn frozen() -> Arc<Network> {
    Network::from_bytes(VERSION_1).unwrap().into()
}

fn random_network() -> Arc<Network> {
    static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
        Arc::new(Network::from_tensors(RICH, |tensor| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(tensor as u64);
            (0..RICH.len(tensor)).map(|_| random.random_range(-30..=30)).collect()
        }))
    });
    Arc::clone(&NETWORK)
}

/// The threat rows as docs/formats.md numbers them, from one piece's attacks at a time.
fn threat_rows(position: &Position, side: Color) -> BTreeSet<usize> {
    let flip = side.pick(0, 56) ^ if position.king(side).file() >= 4 { 7 } else { 0 };
    let mut rows = BTreeSet::new();
    for (attacker, from) in position.pieces() {
        for to in attacks::of(attacker, from, position.occupied()) {
            if let Some(target) = position.piece_at(to).filter(|it| it.role() != Role::King) {
                rows.insert(
                    1536 * target.role().index()
                        + 256 * attacker.role().index()
                        + 128 * usize::from(target.color() != side)
                        + 64 * usize::from(attacker.color() != side)
                        + (to.index() ^ flip),
                );
            }
        }
    }
    rows
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn threats_are_what_the_pieces_attack(game in random_games()) {
        let (mut snapshot, mut delta) = (Snapshot::EMPTY, Delta::default());
        for (position, &simd) in game.positions().iter().zip(Simd::available().iter().cycle()) {
            snapshot.take(simd, position, RICH);
            delta.compare(simd, [&Snapshot::EMPTY, &snapshot], RICH);
            for (side, view) in Color::ALL.into_iter().zip(Perspective::both(position, RICH)) {
                let mut rows: Vec<_> = delta.added.threats.iter().map(|it| it.row(view)).collect();
                rows.sort_unstable();
                prop_assert_eq!(rows, Vec::from_iter(threat_rows(position, side)));
            }
        }
    }

    /// Evaluating only now and then makes an update span several plies.
    #[test]
    fn accumulators_equal_a_refresh(game in random_games(), stride in 1..5_usize) {
        let positions = game.positions();
        for simd in Simd::available() {
            // One stack for all, since it must notice that the network has changed.
            let mut accumulators = Accumulators::new(simd);
            for network in [random_network(), frozen(), Network::embedded()] {
                accumulators.reset(&network, game.start(), game.moves().len());
                for (ply, next) in positions.iter().enumerate().skip(1) {
                    accumulators.push();
                    if ply % stride == 0 {
                        let afresh = network.evaluate(next);
                        prop_assert_eq!(accumulators.evaluate(&network, next), afresh);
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
}

#[test]
fn a_network_of_each_version_opens_whole() {
    let a_queen_up: Position = "3qk3/pppp4/8/8/8/8/PPPP4/4K3 b".parse().unwrap();
    for (bytes, expected) in [(VERSION_1, [9, 1836]), (VERSION_2, [30, 2939])] {
        let network = Network::from_bytes(bytes).unwrap();
        assert_eq!([Position::start(), a_queen_up].map(|it| network.evaluate(&it)), expected);
        assert_eq!(network.to_bytes(), bytes);
        assert!(bytes.ends_with(&network.checksum().to_le_bytes()));
    }
}

#[test]
fn damage_is_named() {
    let with = |place: usize, byte: u8| {
        let mut bytes = VERSION_2.to_vec();
        bytes[place] ^= byte;
        Network::from_bytes(&bytes).err()
    };
    assert!(matches!(with(0, 1), Some(NetworkError::NotANetwork)));
    assert!(matches!(with(8, 1), Some(NetworkError::Version(3))));
    assert!(matches!(with(12, 1), Some(NetworkError::Architecture(_))));
    assert!(matches!(with(20, 1), Some(NetworkError::Architecture(_))));
    assert!(matches!(with(24, 2), Some(NetworkError::Inputs)));
    assert!(matches!(with(999, 1), Some(NetworkError::Checksum)));
    assert!(matches!(Network::from_bytes(&VERSION_1[..999]), Err(NetworkError::Length(_))));
}
