#!/usr/bin/env python3
"""Plays Spielmann against itself in every mode, and fails on any fault or growth in memory.

Run it on an idle Linux machine with two cores or more. It needs python-chess.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.engine

BASE, INCREMENT = 1.0, 0.01
CLOCK = f"--clock={BASE}+{INCREMENT}"
# The allocator may keep what the mate prover's tree once took.
ALLOWED_GROWTH_MB = 2.0


@dataclass
class Result:
    games: int
    faults: int
    memory: "Memory"


class Memory:
    """The resident megabytes of some engines, sampled as they play."""

    def __init__(self) -> None:
        self.samples: defaultdict[int, list[float]] = defaultdict(list)

    def sample(self, pids: list[int]) -> None:
        for pid in pids:
            found = re.search(r"VmRSS:\s*(\d+)", read_if_alive(Path(f"/proc/{pid}/status")))
            if found:
                self.samples[pid].append(int(found[1]) / 1024)

    def peaks(self) -> tuple[float, float]:
        """The highest of any engine in the first half of its life, and in the second."""
        lives = [life for life in self.samples.values() if len(life) >= 2]
        early = [size for life in lives for size in life[: len(life) // 2]]
        late = [size for life in lives for size in life[len(life) // 2 :]]
        return max(early, default=0), max(late, default=0)


def read_if_alive(path: Path) -> str:
    try:
        return path.read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def children(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for path in lists for child in read_if_alive(path).split()]


def play_match(program: str, games: int, options: list[str]) -> Result:
    command = [program, "match", program, program, f"--games={games}", "--json", *options]
    memory = Memory()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as referee:
        while referee.poll() is None:
            memory.sample(children(referee.pid))
            time.sleep(0.5)
        said, _ = referee.communicate()
    if referee.returncode != 0:
        sys.exit(f"the match failed: {' '.join(command)}")
    tally = json.loads(said)
    return Result(tally["games"], sum(tally["forfeits"]) + sum(tally["illegal_lines"]), memory)


def play_pondering(program: str, games: int) -> Result:
    """python-chess raises an error for a crash, a hang or an illegal move."""
    memory, faults, dice = Memory(), 0, random.Random(1)
    start = chess.engine.SimpleEngine.popen_uci
    with start(program) as black, start(program) as white:
        for number in range(games):
            board, clocks = chess.Board(), [BASE, BASE]
            while board.ply() < 6 and not board.is_game_over():
                board.push(dice.choice(list(board.legal_moves)))
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                limit = chess.engine.Limit(
                    black_clock=clocks[chess.BLACK],
                    white_clock=clocks[chess.WHITE],
                    black_inc=INCREMENT,
                    white_inc=INCREMENT,
                )
                began = time.monotonic()
                answer = (black, white)[board.turn].play(board, limit, game=number, ponder=True)
                clocks[board.turn] -= time.monotonic() - began
                if answer.move is None or clocks[board.turn] < 0:
                    print(f"game {number + 1}: no move in time at {board.fen()}", file=sys.stderr)
                    faults += 1
                    break
                clocks[board.turn] += INCREMENT
                board.push(answer.move)
            memory.sample([engine.transport.get_pid() for engine in (black, white)])
    return Result(games, faults, memory)


def modes(syzygy: str, book: str, start: str) -> dict[str, tuple[int, list[str] | None]]:
    """Each mode's percentage of the games, and its options of `spielmann match`."""
    to_the_end = "--no-adjudication"
    with_book = ["--option=OwnBook=true", f"--option=BookFile={book}", f"--openings={start}"]
    return {
        "plain": (35, [CLOCK]),
        "played out": (10, [CLOCK, to_the_end]),
        "Chess960": (15, [CLOCK, "--chess960"]),
        "tables": (10, [CLOCK, to_the_end, f"--option=SyzygyPath={syzygy}"]),
        "book": (5, [CLOCK, *with_book]),
        "no increment": (10, [f"--clock={BASE}", to_the_end]),
        "moves to go": (5, [f"--clock=40/{BASE}"]),
        "two threads": (5, [CLOCK, "--option=Threads=2", "--concurrency=1"]),
        "pondering": (5, None),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--games", type=int, default=2000, help="in all modes together")
    parser.add_argument("--syzygy", required=True, help="a folder of Syzygy tables")
    parser.add_argument("--book", required=True, help="a Polyglot book")
    args = parser.parse_args()

    has_failed = False
    print(f"{'':14}{'games':>6}{'faults':>8}{'MB early':>10}{'MB late':>9}")
    with tempfile.NamedTemporaryFile("w", suffix=".epd") as start:
        print(chess.STARTING_FEN, file=start, flush=True)
        for seed, (name, (share, options)) in enumerate(
            modes(args.syzygy, args.book, start.name).items()
        ):
            games = max(2, args.games * share // 100)
            if options is None:
                result = play_pondering(args.spielmann, games)
            else:
                result = play_match(args.spielmann, games, [*options, f"--seed={seed}"])
            early, late = result.memory.peaks()
            print(f"{name:14}{result.games:6}{result.faults:8}{early:10.1f}{late:9.1f}", flush=True)
            has_failed |= result.faults > 0 or late > early + ALLOWED_GROWTH_MB
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
