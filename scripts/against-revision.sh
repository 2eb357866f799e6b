#!/usr/bin/env bash
# Plays this tree against a git revision: by default a sequential test at 2+0.02.
# Usage: scripts/against-revision.sh REVISION [options of `spielmann match`]
set -euo pipefail

revision=${1:?usage: $0 REVISION [options of spielmann match]}
shift
[[ $# -gt 0 ]] || set -- --clock 2+0.02 --sprt 0,15 --option "Move Overhead=2"
root=$(cd "$(dirname "$0")/.." && pwd)
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT

# -m stamps the files with the present time, so that Cargo does not reuse another revision's build.
git -C "$root" archive "$revision" | tar -xm -C "$old"
cargo build --release --locked --no-default-features --manifest-path "$old/Cargo.toml" \
    --target-dir "$root/target/revision"
cargo build --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
# Copies, so that building again does not disturb the match.
cp "$root/target/revision/release/spielmann" "$old/old"
cp "$root/target/release/spielmann" "$old/new"
"$old/new" match --engine "cmd=$old/new" "name=Spielmann (this tree)" \
    --engine "cmd=$old/old" "name=Spielmann $(git -C "$root" rev-parse --short "$revision")" "$@"
