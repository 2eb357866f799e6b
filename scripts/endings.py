#!/usr/bin/env python3
"""Searches random endings without tables, and counts the scores that agree with Syzygy's result."""

import argparse
import random
from collections import Counter
from pathlib import Path

import chess
import chess.engine
import chess.syzygy

DRAWISH_CENTIPAWNS = 50


def random_position(material: str, generator: random.Random) -> chess.Board:
    """A legal position of a table such as KRvKP, in which the game is not over."""
    white, black = material.split("v")
    pieces = [chess.Piece.from_symbol(letter) for letter in white + black.lower()]
    while True:
        board = chess.Board(None)
        board.set_piece_map(dict(zip(generator.sample(chess.SQUARES, len(pieces)), pieces)))
        board.turn = generator.choice(chess.COLORS)
        if board.is_valid() and any(board.legal_moves):
            return board


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("syzygy", type=Path, help="a folder with the 3- and 4-man tables")
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--nodes", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each position that is misjudged")
    arguments = parser.parse_args()

    materials = sorted(path.stem for path in arguments.syzygy.glob("*.rtbw") if len(path.stem) <= 5)
    generator = random.Random(arguments.seed)
    seen: Counter[str] = Counter()
    right: Counter[str] = Counter()
    with (
        chess.syzygy.open_tablebase(str(arguments.syzygy)) as tables,
        chess.engine.SimpleEngine.popen_uci(arguments.spielmann) as engine,
    ):
        engine.configure({"Hash": 1})
        for number in range(arguments.positions):
            material = generator.choice(materials)
            board = random_position(material, generator)
            result = tables.probe_wdl(board)
            found = engine.analyse(board, chess.engine.Limit(nodes=arguments.nodes), game=number)
            score = found["score"].relative.score(mate_score=100_000)
            kind = "draws" if result == 0 else "wins and losses"
            is_drawish = abs(score) <= DRAWISH_CENTIPAWNS
            is_right = is_drawish if result == 0 else not is_drawish and score * result > 0
            seen[kind] += 1
            right[kind] += is_right
            if arguments.show and not is_right:
                print(f"{material} {board.fen()}: result {result}, score {score}")
    for kind, count in sorted(seen.items()):
        print(f"{kind}: {right[kind]} of {count} right ({right[kind] / count:.1%})")


if __name__ == "__main__":
    main()
