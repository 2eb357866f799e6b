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
pub const VERSION_3: &[u8] = include_bytes!("../../tests/fixtures/version-3.nnue");
/// Its width takes tiles of every size on some level.
const RICH: Architecture =
    Architecture { width: 928, output_buckets: 4, king_buckets: 8, has_threats: true };

/// A small network that never changes, for tests that must not depend on the built-in one.
pub fn frozen() -> Arc<Network> {
    Network::from_bytes(VERSION_1).unwrap().with_policy(Network::frozen().policy()).into()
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
fn a_network_of_each_version_opens_whole_and_is_written_as_the_newest() {
    let a_queen_up: Position = "3qk3/pppp4/8/8/8/8/PPPP4/4K3 b".parse().unwrap();
    for (bytes, expected) in
        [(VERSION_1, [9, 1836]), (VERSION_2, [30, 2939]), (VERSION_3, [9, 1836])]
    {
        let network = Network::from_bytes(bytes).unwrap();
        assert!(bytes.ends_with(&network.checksum().to_le_bytes()));
        assert_eq!(network.policy().has_head(), bytes == VERSION_3);
        assert_eq!(network.to_bytes() == bytes, bytes == VERSION_3);
        for network in [Network::from_bytes(&network.to_bytes()).unwrap(), network] {
            assert_eq!([Position::start(), a_queen_up].map(|it| network.evaluate(&it)), expected);
        }
    }
}

#[test]
fn a_network_without_a_policy_borrows_the_built_in_tables() {
    let (old, tables) = (Network::from_bytes(VERSION_2).unwrap(), policy::PolicyTensor::Tables);
    assert_eq!(old.policy().integers(tables), Network::embedded().policy().integers(tables));
    assert!(old.learned_policy().is_none() && !old.policy().has_head());
}

#[test]
fn damage_is_named() {
    let refusal = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap().to_string();
    let resealed = |body: &[u8]| refusal(&[body, &crc32fast::hash(body).to_le_bytes()].concat());
    let with = |file: &[u8], place: usize, byte: u8| {
        let mut body = file[..file.len() - 4].to_vec();
        body[place] ^= byte;
        resealed(&body)
    };
    let place_of = |name: &[u8]| VERSION_3.windows(name.len()).position(|it| it == name).unwrap();
    let (outputs, vectors) = (place_of(b"output.weights"), place_of(b"policy.vectors"));
    for (refusal, cause) in [
        (with(VERSION_2, 0, 1), "not a Spielmann network"),
        (with(VERSION_2, 8, 6), "version 4 needs a newer"),
        (with(VERSION_2, 12, 1), "is not supported"),
        (with(VERSION_2, 20, 1), "is not supported"),
        (with(VERSION_2, 24, 1), "its length"),
        (with(VERSION_3, vectors, 1), "'qolicy.vectors' needs a newer"),
        (with(VERSION_3, vectors + 18, 0x80), "its length"),
        (with(VERSION_3, place_of(b"output.biases") - 2, 0x40), "out of range"),
        (resealed(&VERSION_3[..vectors - 1]), "'policy.vectors' is missing"),
        (resealed(&VERSION_3[..outputs - 1]), "'output.biases' is missing"),
        (
            resealed(&[&VERSION_3[..vectors - 1], &VERSION_3[12..]].concat()),
            "'pieces' is missing, repeated",
        ),
        (refusal(&VERSION_1[..999]), "cut off"),
    ] {
        assert!(refusal.contains(cause), "{refusal}, not {cause}");
    }
}
