#!/usr/bin/env bash
# Measures the playing levels against Stockfish's, and against each other. See docs/levels.md.
# Usage: scripts/calibrate-levels.sh [options of `spielmann match`]
set -euo pipefail

spielmann=${SPIELMANN:-target/release/spielmann}
stockfish=${STOCKFISH:-/usr/games/stockfish}
shared=(--option UCI_LimitStrength=true --clock 8+0.08 "$@")

# Stockfish 15 picks a level's move at a fixed depth, so a depth limit just past that one saves
# most of the time. Pairs are Elo:depth.
for pair in ${AGAINST_STOCKFISH-1350:6 1500:6 2000:10 2500:15 2850:20}; do
    echo "level ${pair%:*} against Stockfish's"
    "$spielmann" match "$spielmann" "$stockfish" --option "UCI_Elo=${pair%:*}" \
        --depth "${pair#*:}" "${shared[@]}" | sed 2d
done
for elo in ${RUNGS-400 800 1200 1600 2000 2400}; do
    echo "level $((elo + 400)) against level $elo"
    "$spielmann" match "$spielmann" "$spielmann" --option-a "UCI_Elo=$((elo + 400))" \
        --option-b "UCI_Elo=$elo" "${shared[@]}" | sed 2d
done
