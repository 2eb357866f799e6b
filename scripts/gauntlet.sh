#!/usr/bin/env bash
# Plays this tree against each installed engine of Debian's three, or those in OPPONENTS.
# Usage: [OPPONENTS="toga2 stockfish"] scripts/gauntlet.sh [options of `spielmann match`]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
cargo build --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
spielmann=$(mktemp)
trap 'rm -f "$spielmann"' EXIT
install -m 755 "$root/target/release/spielmann" "$spielmann"

PATH=$PATH:/usr/games
for name in ${OPPONENTS:-toga2 ethereal-chess stockfish}; do
    if ! opponent=$(command -v "$name"); then
        echo "$name is not installed" >&2
        continue
    fi
    settings=(--option Hash=16)
    case $name in
        *toga2) settings+=(--option-b OwnBook=false) ;;
        *ethereal*) settings+=(--option-b MoveOverhead=10) ;;
    esac
    "$spielmann" match "$spielmann" "$opponent" "${settings[@]}" "$@"
done
