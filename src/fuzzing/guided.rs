//! libFuzzer's way in. `SPIELMANN_FUZZ` names the target.
#![allow(unsafe_code)]

use std::sync::LazyLock;

use super::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("SPIELMANN_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("SPIELMANN_FUZZ names a target")
});

libfuzzer_sys::fuzz_target!(
    init: std::fs::write("corpus/sample", (TARGET.sample)()).expect("there is a corpus folder"),
    |bytes: &[u8]| (TARGET.check)(bytes)
);
