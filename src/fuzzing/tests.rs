//! Seeded manglings of each target's sample.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::TARGETS;
use crate::chess::tests::seeded;

/// Bytes that mean something in one format or another.
const TELLING: &[u8] = b"\0\n\r \"\\;%$!?()[]{}*.-/0189abghKQRNOxw#+=\xc2\xef\xff";

fn mangled(sample: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![prop::sample::select(TELLING), any::<u8>()];
    prop::collection::vec((any::<Index>(), 0..3_usize, prop::collection::vec(byte, 0..3)), 0..5)
        .prop_map(move |edits| {
            let mut bytes = sample.clone();
            for (place, removed, inserted) in edits {
                let start = place.index(bytes.len() + 1);
                bytes.splice(start..bytes.len().min(start + removed), inserted);
            }
            bytes
        })
}

#[test]
fn no_mangled_input_upsets_a_parser() {
    for target in TARGETS {
        let cases = if ["network", "data", "hash"].contains(&target.name) { 300 } else { 4000 };
        let outcome = TestRunner::new(seeded(cases)).run(&mangled((target.sample)()), |bytes| {
            (target.check)(&bytes);
            Ok(())
        });
        assert_eq!(outcome, Ok(()), "{}", target.name);
    }
}
