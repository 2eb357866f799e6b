#!/usr/bin/env bash
# Measures the playing levels against Stockfish's, and against each other. See docs/levels.md.
# Usage: scripts/calibrate-levels.sh [options of `spielmann match`]
set -euo pipefail

spielmann=${SPIELMANN:-target/release/spielmann}
stockfish=${STOCKFISH:-/usr/games/stockfish}
shared=(--option UCI_LimitStrength=true "$@")

# Stockfish's higher levels need more time to reach the depth at which they choose their move.
for pair in ${AGAINST_STOCKFISH-1350:1+0.01 2000:1+0.01 2500:4+0.04}; do
    echo "level ${pair%:*} against Stockfish's, at ${pair#*:}"
    "$spielmann" match "$spielmann" "$stockfish" --option "UCI_Elo=${pair%:*}" \
        --clock "${pair#*:}" --option "Move Overhead=3" "${shared[@]}" | sed 2d
done
for elo in ${RUNGS-400 800 1200 1600 2000 2400}; do
    echo "level $((elo + 400)) against level $elo"
    "$spielmann" match "$spielmann" "$spielmann" --option-a "UCI_Elo=$((elo + 400))" \
        --option-b "UCI_Elo=$elo" --clock 60+1 "${shared[@]}" | sed 2d
done
