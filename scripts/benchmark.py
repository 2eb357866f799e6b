#!/usr/bin/env python3
"""Prints Spielmann's speed and footprint beside Stockfish's, both measured in this run.

Run it on an idle Linux machine with two cores or more.
"""

import argparse
import re
import statistics
import subprocess
import time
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


def search_speed(engine: Engine, threads: int, fen: str) -> float:
    """Million nodes a second. Each search starts afresh, since a filled table changes the speed."""
    engine.ask(f"setoption name Threads value {threads}\nucinewgame\nisready", "readyok")
    began = time.perf_counter()
    said = engine.ask(f"position fen {fen}\ngo movetime 200", "bestmove")
    return int(re.findall(r" nodes (\d+)", said)[-1]) / (time.perf_counter() - began) / 1e6


def search_speeds(engine: Engine) -> dict[str, float]:
    """One thread and two take turns, so that a slow spell of the machine falls on both."""
    pairs = [[search_speed(engine, threads, fen) for threads in (1, 2)] for fen in MIDDLEGAMES]
    one, two = (statistics.mean(speeds) for speeds in zip(*pairs))
    return {
        "million nodes/s, 1 thread": one,
        "million nodes/s, 2 threads": two,
        "gain from a second thread": two / one,
    }


def perft_seconds(engine: Engine) -> float:
    began = time.perf_counter()
    engine.ask("position startpos\ngo perft 6", "Nodes searched")
    return time.perf_counter() - began


def resident_megabytes(engine: Engine) -> float:
    engine.ask("go movetime 300", "bestmove")
    status = Path(f"/proc/{engine.process.pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def measure(program: str) -> dict[str, float]:
    began = time.perf_counter()
    engine = Engine(program)
    figures = {
        "start to readyok, ms": 1000 * (time.perf_counter() - began),
        "resident MB, 16 MB hash": resident_megabytes(engine),
        "perft 6, seconds": perft_seconds(engine),
        **search_speeds(engine),
    }
    engine.close()
    return figures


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
