#!/usr/bin/env python3
"""Prints what a fit costs in time and memory, for each of the given builds. Needs Linux."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path


def fit(program: str, arguments: list[str]) -> tuple[float, float, float]:
    """Million samples, microseconds of CPU time for each, and the peak of resident GB."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "train", "fit", "-o", str(Path(folder) / "fit.nnue"), *arguments]
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert process.stdout
        said = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(said)
    millions = sum(map(int, re.findall(r"epoch \d+: (\d+) positions", said))) / 1e6
    return millions, (usage.ru_utime + usage.ru_stime) / millions, usage.ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", help="builds of Spielmann")
    parser.add_argument("--rounds", type=int, default=3, help="the median of these is shown")
    parser.add_argument(
        "--fit", nargs=argparse.REMAINDER, required=True, help="the arguments of `train fit`"
    )
    args = parser.parse_args()

    # The builds take turns, so that a slow spell of the machine falls on all.
    rounds = [[fit(program, args.fit) for program in args.programs] for _ in range(args.rounds)]
    for program, runs in zip(args.programs, zip(*rounds)):
        millions, microseconds, gigabytes = map(statistics.median, zip(*runs))
        print(f"{program}: {millions:.1f}M samples, {microseconds:.2f} us each, {gigabytes:.2f} GB")


if __name__ == "__main__":
    main()
