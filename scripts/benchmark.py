#!/usr/bin/env python3
"""Prints Spielmann's speed and footprint beside Stockfish's, both measured in this run.

Run it on an idle Linux machine with two cores or more.
"""

import argparse
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

MIDDLEGAMES = (Path(__file__).parent.parent / "src/engine/bench.fen").read_text().splitlines()[4:16]


class Engine:
    def __init__(self, program: str) -> None:
        self.process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.ask("uci\nisready", "readyok")

    def ask(self, commands: str, last_word: str) -> str:
        """What the engine says, up to the line that begins with `last_word`."""
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            lines.append(line)
            if line.startswith(last_word):
                break
        return "".join(lines)

    def close(self) -> None:
        self.process.communicate("quit\n")


def search_speed(engine: Engine, threads: int) -> float:
    engine.ask(f"setoption name Threads value {threads}\nisready", "readyok")
    nodes, began = 0, time.perf_counter()
    for fen in MIDDLEGAMES:
        said = engine.ask(f"position fen {fen}\ngo movetime 200", "bestmove")
        nodes += int(re.findall(r" nodes (\d+)", said)[-1])
    return nodes / (time.perf_counter() - began) / 1e6


def perft_seconds(engine: Engine) -> float:
    began = time.perf_counter()
    engine.ask("position startpos\ngo perft 6", "Nodes searched")
    return time.perf_counter() - began


def resident_megabytes(engine: Engine) -> float:
    engine.ask("go movetime 300", "bestmove")
    status = Path(f"/proc/{engine.process.pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


MEASURES: dict[str, Callable[[Engine], float]] = {
    "resident MB, 16 MB hash": resident_megabytes,
    "perft 6, seconds": perft_seconds,
    "million nodes/s, 1 thread": lambda engine: search_speed(engine, 1),
    "million nodes/s, 2 threads": lambda engine: search_speed(engine, 2),
}


def measure(program: str) -> dict[str, float]:
    began = time.perf_counter()
    engine = Engine(program)
    figures = {"start to readyok, ms": 1000 * (time.perf_counter() - began)}
    figures |= {name: take(engine) for name, take in MEASURES.items()}
    engine.close()
    one, two = figures["million nodes/s, 1 thread"], figures["million nodes/s, 2 threads"]
    return figures | {"gain from a second thread": two / one}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--other", default="/usr/games/stockfish", help="or another build of ours")
    parser.add_argument("--rounds", type=int, default=3, help="the median of these is shown")
    args = parser.parse_args()

    rounds = [(measure(args.spielmann), measure(args.other)) for _ in range(args.rounds)]
    print(f"{'':28}{'Spielmann':>10}{Path(args.other).name:>12}{'ratio':>8}")
    for name in rounds[0][0]:
        ours, theirs = (statistics.median(it[side][name] for it in rounds) for side in (0, 1))
        print(f"{name:28}{ours:10.2f}{theirs:12.2f}{ours / theirs:8.2f}")


if __name__ == "__main__":
    main()
