#!/usr/bin/env bash
# Measures the playing levels against Stockfish's, and against each other. See docs/levels.md.
# Usage: scripts/calibrate-levels.sh [options of `spielmann match`]
set -euo pipefail

spielmann=${SPIELMANN:-target/release/spielmann}
stockfish=${STOCKFISH:-/usr/games/stockfish}
shared=(--option UCI_LimitStrength=true --no-adjudication "$@")

# Stockfish 15 picks a level's move in the iteration of depth 1 + level, and searching on changes
# little, so a depth just past that saves most of the time. Pairs are Elo:depth.
for pair in ${AGAINST_STOCKFISH-1500:5 2000:9 2500:14}; do
    echo "level ${pair%:*} against Stockfish's"
    "$spielmann" match "$spielmann" "$stockfish" --option "UCI_Elo=${pair%:*}" --depth "${pair#*:}" \
        "${shared[@]}" | sed -n 1p
done
for elo in ${RUNGS-400 800 1200 1600 2000 2400}; do
    echo "level $((elo + 400)) against level $elo"
    "$spielmann" match "$spielmann" "$spielmann" --option-a "UCI_Elo=$((elo + 400))" \
        --option-b "UCI_Elo=$elo" --depth 100 "${shared[@]}" | sed -n 1p
done
