#!/usr/bin/env python3
"""Measures the npm package in Node, beside the native build and the lite build of npm's stockfish.

Install both packages in one folder first. See docs/embedding.md.
"""

import argparse
import gzip
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmark import Engine


def launcher(script: Path, folder: str) -> str:
    """A program with no arguments, as a match wants."""
    path = Path(folder) / script.stem
    path.write_text(f"#!/bin/sh\nexec node '{script.resolve()}'\n")
    path.chmod(0o755)
    return str(path)


def milliseconds_to_ready(program: str) -> float:
    began = time.perf_counter()
    engine = Engine(program)
    ready = time.perf_counter()
    engine.close()
    return 1000 * (ready - began)


def milliseconds_to_stop(program: str) -> float:
    engine = Engine(program)
    engine.ask("go infinite", "info depth 12 ")
    began = time.perf_counter()
    engine.ask("stop", "bestmove")
    stopped = time.perf_counter()
    engine.close()
    return 1000 * (stopped - began)


def bench_speed(command: list[str], commands: str = "") -> int:
    return int(subprocess.check_output(command, input=commands, text=True).split()[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("node_modules", type=Path)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("match", nargs=argparse.REMAINDER, help="options of `spielmann match`")
    args = parser.parse_args()
    ours = args.node_modules / "spielmann"
    [theirs] = args.node_modules.glob("stockfish/*/*-lite-single.js")
    downloads = [ours / "spielmann.js", theirs]
    with tempfile.TemporaryDirectory() as folder:
        programs = [launcher(script, folder) for script in (ours / "cli.js", theirs)]
        for program, script in zip(programs, downloads):
            files = [file.read_bytes() for file in (script, script.with_suffix(".wasm"))]
            size, packed = sum(map(len, files)), sum(len(gzip.compress(it)) for it in files)
            ready = statistics.median(milliseconds_to_ready(program) for _ in range(5))
            stop = max(milliseconds_to_stop(program) for _ in range(5))
            print(f"{script.name}: {size / 1e6:.2f} MB, {packed / 1e6:.2f} MB with gzip; ", end="")
            print(f"readyok after {ready:.0f} ms; stop within {stop:.0f} ms")
        native = [args.spielmann, "bench", "--simd", "avx2"]
        ratios = [bench_speed(programs[:1], "bench\n") / bench_speed(native) for _ in range(3)]
        print(f"speed in Node: {statistics.median(ratios):.2f} of native AVX2", flush=True)
        if args.match:
            subprocess.run([args.spielmann, "match", *programs, *args.match], check=True)


if __name__ == "__main__":
    main()
