//! Chooses the built-in network: ours, or the file that `SPIELMANN_EVALFILE` names.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-env-changed=SPIELMANN_EVALFILE");
    let chosen = env::var_os("SPIELMANN_EVALFILE").filter(|path| !path.is_empty());
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let network = package.join(chosen.clone().unwrap_or("src/nnue/embedded.nnue".into()));
    if !std::fs::read(&network).is_ok_and(|bytes| is_whole_network(&bytes)) {
        println!("cargo::error={} is not a whole Spielmann network", network.display());
    }
    // Ours is named from its own folder, so that a copied checkout never builds in the original's.
    let included = if chosen.is_some() { network } else { "../embedded.nnue".into() };
    println!("cargo::rustc-env=SPIELMANN_EMBEDDED_NETWORK={}", included.display());
}

/// A bad file must fail the build, and not the first game.
fn is_whole_network(bytes: &[u8]) -> bool {
    bytes.split_last_chunk().is_some_and(|(checked, checksum)| {
        matches!(checked.strip_prefix(b"SPMNNUE\0"), Some([1..=3, 0, 0, 0, ..]))
            && crc32fast::hash(checked).to_le_bytes() == *checksum
    })
}
