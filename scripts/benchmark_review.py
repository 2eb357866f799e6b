#!/usr/bin/env python3
"""Times the default review of the first games of a file that have about 40 moves."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from review_agreement import first_games

PLIES = range(76, 85)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--games", type=int, default=3)
    parser.add_argument("--page", action="store_true", help="write the page and puzzles too")
    args = parser.parse_args()

    games = [it for it in first_games(args.pgn, 300, needs_scores=False) if it.end().ply() in PLIES]
    for game in games[: args.games]:
        with tempfile.TemporaryDirectory() as folder:
            command = [args.spielmann, "review", "-", "--threads", "2"]
            if args.page:
                command += ["--html", f"{folder}/a.html", "--puzzles", f"{folder}/a.epd"]
            cpu, wall = os.times().children_user, time.monotonic()
            subprocess.check_output(command, input=str(game), text=True)
            cpu, wall = os.times().children_user - cpu, time.monotonic() - wall
        print(f"{game.end().ply()} plies: {wall:.1f} s, and {cpu:.1f} s of CPU time")


if __name__ == "__main__":
    main()
