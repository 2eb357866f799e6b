#!/usr/bin/env python3
"""Fits the three constants of `Scale::of_spielmann` in src/review/chances.rs.

They bring the change in our winning chances, from each position to the next, closest to that of
the games' [%eval] comments. The marks are made of those changes.
"""

import argparse
import itertools
import math
from pathlib import Path

import chess
from review_agreement import FAR_BEYOND_WINNING, chances, counted_chances, first_games, timed_moves

# Our score in pawns, the phase, and the judge's chances.
Reading = tuple[float, float, float]
PAWNS = [0, 1, 3, 3, 5, 9, 0]


def phase(board: chess.Board) -> float:
    """As `WinModel::phase`: from 0 with little material to 1 with all of it."""
    material = sum(PAWNS[piece.piece_type] for piece in board.piece_map().values())
    return (min(max(material, 10), 78) - 10) / 68


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the review.")
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--cache", type=Path, default=Path("target/judge"))
    args, flags = parser.parse_known_args()

    steps: list[tuple[Reading, Reading]] = []
    for game in first_games(args.pgn, args.games, needs_scores=True):
        readings: list[Reading | None] = []
        for node, move in zip(game.mainline(), timed_moves(args, game, flags)[1]):
            ours, theirs = move["score"].get("cp"), node.eval()
            if ours is None or not theirs:
                readings.append(None)
            else:
                readings.append((ours / 100, phase(node.board()), counted_chances(theirs)))
        steps += [(old, new) for old, new in itertools.pairwise(readings) if old and new]

    def error(least: float, most: float, exponent: float) -> float:
        def excess(pawns: float, phase: float, target: float) -> float:
            factor = least + (most - least) * phase
            centipawns = min(100 * factor * abs(pawns) ** exponent, FAR_BEYOND_WINNING)
            return chances(math.copysign(centipawns, pawns)) - target

        return math.sqrt(sum((excess(*new) - excess(*old)) ** 2 for old, new in steps) / len(steps))

    grid = itertools.product(range(16, 61, 2), range(12, 29), range(14, 23))
    best = min(([number / 20 for number in it] for it in grid), key=lambda it: error(*it))
    print(f"factors: {best[:2]}, exponent: {best[2]}")
    print(
        f"{len(steps)} moves; their losses differ by {error(*best):.2f} points"
        f" (root mean square), and by {error(1, 1, 1):.2f} without a scale"
    )


if __name__ == "__main__":
    main()
