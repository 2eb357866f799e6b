"""Prints `moves;SAN:weight ...` for 1,000 positions of a book, as python-chess reads it.

A test in src/formats/polyglot.rs compares this with what Spielmann reads.
"""

import random
import sys

import chess
import chess.polyglot

rows, board, chance = {}, chess.Board(), random.Random(1)
with chess.polyglot.open_reader(sys.argv[1]) as book:
    while len(rows) < 1000:
        entries = list(book.find_all(board))
        if not entries or board.ply() > 60:
            board.reset()
            continue
        moves = " ".join(move.uci() for move in board.move_stack)
        listed = " ".join(f"{board.san(entry.move)}:{entry.weight}" for entry in entries)
        rows[board.epd()] = f"{moves};{listed}"
        board.push(chance.choice(entries).move)
print("\n".join(rows.values()))
