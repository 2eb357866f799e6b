#!/usr/bin/env bash
# Builds target/pgo/spielmann with profile-guided optimisation, from a run of its own bench.
# Usage: [LLVM_PROFDATA=path] scripts/build-pgo.sh [options of `cargo build`]
# llvm-profdata must be of rustc's LLVM version: `rustup component add llvm-tools` installs it.
set -euo pipefail
cd "$(dirname "$0")/.."

host=$(rustc --print host-tuple)
merger=${LLVM_PROFDATA:-$(rustc --print sysroot)/lib/rustlib/$host/bin/llvm-profdata}
if ! command -v "$merger" > /dev/null; then
    echo "$merger is missing: run 'rustup component add llvm-tools', or set LLVM_PROFDATA" >&2
    exit 1
fi
profiles=$(mktemp -d)
trap 'rm -rf "$profiles"' EXIT

options=("$@")
build() {
    RUSTFLAGS="${RUSTFLAGS:-} $1" cargo build --release --locked --target "$host" \
        --target-dir target/pgo "${options[@]}"
}
build "-C profile-generate=$profiles"
"target/pgo/$host/release/spielmann" bench
"$merger" merge -o "$profiles/merged.profdata" "$profiles"/*.profraw
build "-C profile-use=$profiles/merged.profdata"
cp "target/pgo/$host/release/spielmann" target/pgo/
target/pgo/spielmann bench
