#!/usr/bin/env python3
"""Fits the two constants of `Scale::SPIELMANN` in src/review/chances.rs.

They bring the winning chances of our scores closest to those of the games' [%eval] comments.
"""

import argparse
import math
from pathlib import Path

from review_agreement import chances, first_games, our_moves

# Beyond this a score is a proven win, and says nothing about the scale.
LARGEST = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the review.")
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--games", type=int, default=30)
    args, flags = parser.parse_known_args()

    games = first_games(args.pgn, args.games, needs_scores=True)
    moves = our_moves(args.spielmann, games, flags)
    pairs: list[tuple[float, float]] = []
    for number, game in enumerate(games, 1):
        for ply, node in enumerate(game.mainline(), 1):
            ours, score = moves[number, ply]["score"].get("cp"), node.eval()
            theirs = score.white().score() if score else None
            if ours is not None and theirs is not None and max(abs(ours), abs(theirs)) < LARGEST:
                pairs.append((ours / 100, chances(theirs)))

    def error(factor: float, exponent: float) -> float:
        squares = (
            (chances(math.copysign(100 * factor * abs(pawns) ** exponent, pawns)) - target) ** 2
            for pawns, target in pairs
        )
        return math.sqrt(sum(squares) / len(pairs))

    grid = ((factor / 20, exponent / 20) for factor in range(6, 61) for exponent in range(10, 27))
    factor, exponent = min(grid, key=lambda it: error(*it))
    print(f"factor: {factor:.2f}, exponent: {exponent:.2f}")
    print(
        f"{len(pairs)} positions; chances differ by {error(factor, exponent):.1f} points"
        f" (root mean square), and by {error(1, 1):.1f} without a scale"
    )


if __name__ == "__main__":
    main()
