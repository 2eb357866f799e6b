#!/usr/bin/env python3
"""Prints the time and peak memory of `replay --list`, on plain and on compressed games.

The given games are repeated to make the larger files. Needs Linux, GNU time and zstd.
"""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path


def measure(program: str, games: Path) -> tuple[float, float]:
    """CPU seconds, which a busy machine changes little, and peak megabytes."""
    command = ["/usr/bin/time", "-f", "%U %S %M", program, "replay", str(games), "--list"]
    run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    user, system, kilobytes = map(float, run.stderr.split()[-3:])
    return user + system, kilobytes / 1024


def write_copies(text: bytes, copies: int, path: Path) -> list[Path]:
    with path.open("wb") as file:
        file.writelines(text + b"\n\n" for _ in range(copies))
    subprocess.run(["zstd", "-q", path], check=True)
    return [path, path.with_suffix(".pgn.zst")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="a PGN file of about 1,000 games")
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--other", help="another build, to compare on the plain files")
    parser.add_argument("--rounds", type=int, default=5, help="the median of these is shown")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        for copies in (10, 100):
            path = Path(folder) / f"{copies}-copies.pgn"
            plain, packed = write_copies(args.games.read_bytes(), copies, path)
            cases = [(args.spielmann, plain), (args.spielmann, packed)]
            cases += [(args.other, plain)] if args.other else []
            # The cases take turns, so that a slow spell of the machine falls on all.
            rounds = [[measure(*case) for case in cases] for _ in range(args.rounds)]
            for (program, file), results in zip(cases, zip(*rounds)):
                seconds, megabytes = map(statistics.median, zip(*results))
                print(f"{file.name:20}{seconds:6.2f} s{megabytes:6.1f} MB  {program}")


if __name__ == "__main__":
    main()
