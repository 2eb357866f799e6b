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
opponents=()
for name in ${OPPONENTS:-toga2 ethereal-chess stockfish}; do
    if ! command -v "$name" > /dev/null; then
        echo "$name is not installed" >&2
        continue
    fi
    opponents+=(--engine "cmd=$name")
    case $name in
        *toga2) opponents+=(option.OwnBook=false) ;;
        *ethereal*) opponents+=(option.MoveOverhead=10) ;;
    esac
done
"$spielmann" match "$spielmann" "${opponents[@]}" --gauntlet --option Hash=16 "$@"
