#!/usr/bin/env python3
"""Prints the time of `ratings` beside that of `replay --list`, on games among many players.

The given games are repeated, with seeded players and results. Needs Linux.
"""

import argparse
import random
import re
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path


def write_games(source: Path, path: Path, games: int, players: int) -> None:
    dice = random.Random(1)
    elos = [dice.gauss(0, 200) for _ in range(players)]
    text = source.read_text(encoding="latin-1")
    movetexts = re.findall(r"^(1\..*?)\s(?:1-0|0-1|1/2-1/2)\s*$", text, re.MULTILINE | re.DOTALL)
    with path.open("w", encoding="latin-1") as file:
        for number in range(games):
            white, black = dice.sample(range(players), 2)
            expected = 1 / (1 + 10 ** ((elos[black] - elos[white]) / 400))
            result = ("0-1", "1/2-1/2", "1-0")[sum(dice.random() < expected for _ in range(2))]
            file.write(
                f'[Round "{number + 1}"]\n[White "Player {white}"]\n[Black "Player {black}"]\n'
                f'[Result "{result}"]\n\n{dice.choice(movetexts)} {result}\n\n'
            )


def cpu_seconds(command: list[str]) -> float:
    """A busy machine changes these little."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a PGN file of games from the usual start")
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=5, help="the median of these is shown")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "games.pgn"
        write_games(args.source, path, args.games, args.players)
        commands = [["ratings", str(path)], ["replay", str(path), "--list"]]
        # The commands take turns, so that a slow spell of the machine falls on both.
        rounds = [
            [cpu_seconds([args.spielmann, *command]) for command in commands]
            for _ in range(args.rounds)
        ]
    ratings, replay = map(statistics.median, zip(*rounds))
    print(f"ratings {ratings:.2f} s, replay --list {replay:.2f} s, ratio {ratings / replay:.2f}")


if __name__ == "__main__":
    main()
