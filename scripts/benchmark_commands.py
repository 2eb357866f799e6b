#!/usr/bin/env python3
"""Times each way of using Spielmann from start to answer, on a small input and a large one."""

import argparse
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

# In each command, $ is the binary and DATA the folder of public test data. EXAMPLES is where
# `cargo build --release --examples` puts the library's.
KIWIPETE = "'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq'"
SMALL, LARGE = "DATA/pgn/chesscom.pgn", "DATA/pgn/twic-1000.pgn"
LONG_GAME = "position startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 250
MATCH = "$ match $ $ --nodes 1 --games"
CASES = {
    "UCI: depth 1; after 1,000 plies": [
        "echo go depth 1 | $",
        f"echo '{LONG_GAME}\ngo depth 1' | $",
    ],
    "UCI: 16 MB of hash; 4 GB": [
        "echo isready | $",
        "echo 'setoption name Hash value 4096\nisready' | $",
    ],
    "npm: depth 1; after 1,000 plies": [
        "echo go depth 1 | NPM",
        f"echo '{LONG_GAME}\ngo depth 1' | NPM",
    ],
    "library: print a position; search a game's moves to depth 10": [
        "EXAMPLES/board",
        "EXAMPLES/blunders DATA/pgn/lichess-analysis.pgn",
    ],
    "show: text; PNG": ["$ show", f"$ show {KIWIPETE} -o a.png"],
    "play: one move; 100 saved after 1,000 games": [
        "echo e4 | $ play --elo 1200",
        f"cat {LARGE} > a.pgn; printf 'e4\\nundo\\n%.0s' $(seq 100) | $ play --two-players --pgn a.pgn",
    ],
    "replay: a game; 1,000": [f"$ replay {SMALL}", f"$ replay {LARGE}"],
    "replay to GIF: 3 plies; a whole game": [
        "echo e4 e5 d4 | $ replay - -o a.gif",
        f"$ replay {LARGE} --game 3 -o a.gif",
    ],
    "analyse at depth 1: a position; 1,500": [
        "$ analyse --depth 1",
        "$ analyse DATA/suites/sts.epd --depth 1",
    ],
    "review at 100 nodes: a game; 20": [
        f"$ review {LARGE} --game 1 --nodes 100",
        f"$ review {LARGE} --last 20 --nodes 100",
    ],
    "practise: a puzzle of 300; of 1,500": [
        "echo skip | $ practise DATA/suites/wac.epd --record r",
        "echo skip | $ practise DATA/suites/sts.epd --record r",
    ],
    "match at 1 node: 2 games; 200": [f"{MATCH} 2", f"{MATCH} 200"],
    "ratings: 292 games; 1,000": ["$ ratings DATA/club/lichess-2025.pgn", f"$ ratings {LARGE}"],
    "train selfplay at 100 nodes: 1,000 positions; 20,000": [
        "$ train selfplay a.data --nodes 100 --positions 1000",
        "$ train selfplay a.data --nodes 100 --positions 20000",
    ],
    "perft: depth 1; 5": [f"$ perft 1 {KIWIPETE}", f"$ perft 5 {KIWIPETE}"],
}


def seconds(command: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        subprocess.run(["bash", "-c", command], cwd=folder, capture_output=True, check=True)
        return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--spielmann", type=Path, default=Path("target/release/spielmann"))
    parser.add_argument("--npm", type=Path, default=Path("target/npm/package/cli.js"))
    parser.add_argument("--only", default="", help="the rows whose titles have this")
    args = parser.parse_args()

    binary, data, npm = (
        shlex.quote(str(it.resolve())) for it in (args.spielmann, args.data, args.npm)
    )
    for title, commands in CASES.items():
        if args.only not in title:
            continue
        times = []
        for command in commands:
            words = {"$": binary, "NPM": f"node {npm}"}
            command = " ".join(words.get(it, it) for it in command.split(" ")).replace("DATA", data)
            command = command.replace("EXAMPLES", f'"$(dirname {binary})"/examples')
            times.append(statistics.median(seconds(command) for _ in range(3)))
        print(f"| {title} | {times[0]:.3f} | {times[1]:.3f} |", flush=True)


if __name__ == "__main__":
    main()
