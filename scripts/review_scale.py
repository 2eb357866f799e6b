#!/usr/bin/env python3
"""Fits the two constants of `Scale::SPIELMANN` in src/review/chances.rs.

They bring the change in our winning chances, from each position to the next, closest to that of
the games' [%eval] comments. The marks are made of those changes.
"""

import argparse
import itertools
import math
from pathlib import Path

from review_agreement import FAR_BEYOND_WINNING, chances, counted_chances, first_games, our_moves

Reading = tuple[float, float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the review.")
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--games", type=int, default=30)
    args, flags = parser.parse_known_args()

    games = first_games(args.pgn, args.games, needs_scores=True)
    moves = our_moves(args.spielmann, games, flags)
    # Our score in pawns and the judge's chances, before a move and after it.
    steps: list[tuple[Reading, Reading]] = []
    for number, game in enumerate(games, 1):
        scores = (moves[number, ply]["score"].get("cp") for ply in itertools.count(1))
        readings = [
            (ours / 100, counted_chances(theirs)) if ours is not None and theirs else None
            for theirs, ours in zip((node.eval() for node in game.mainline()), scores)
        ]
        steps += [(old, new) for old, new in itertools.pairwise(readings) if old and new]

    def error(factor: float, exponent: float) -> float:
        def excess(pawns: float, target: float) -> float:
            centipawns = min(100 * factor * abs(pawns) ** exponent, FAR_BEYOND_WINNING)
            return chances(math.copysign(centipawns, pawns)) - target

        return math.sqrt(sum((excess(*new) - excess(*old)) ** 2 for old, new in steps) / len(steps))

    grid = ((factor / 20, exponent / 20) for factor in range(6, 61) for exponent in range(10, 27))
    factor, exponent = min(grid, key=lambda it: error(*it))
    print(f"factor: {factor:.2f}, exponent: {exponent:.2f}")
    print(
        f"{len(steps)} moves; their losses differ by {error(factor, exponent):.1f} points"
        f" (root mean square), and by {error(1, 1):.1f} without a scale"
    )


if __name__ == "__main__":
    main()
