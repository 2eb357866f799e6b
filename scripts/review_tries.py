#!/usr/bin/env python3
"""Checks the verdicts of the page's "Try again" against reviews of games with those moves.

A refused move counts if a person might try it: if it does not simply give a piece away.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path

import chess
import chess.pgn
from review_agreement import GRAVE, first_games, our_moves

PAWNS = [0, 1, 3, 3, 5, 9, 100]


def gives_a_piece_away(board: chess.Board, move: chess.Move) -> bool:
    worth = PAWNS[board.piece_type_at(move.from_square) or 0]
    cost = worth - PAWNS[board.piece_type_at(move.to_square) or 0]
    after = board.copy()
    after.push(move)
    takers = [it.from_square for it in after.legal_moves if it.to_square == move.to_square]
    is_guarded = after.is_attacked_by(board.turn, move.to_square)
    return any(cost - is_guarded * PAWNS[after.piece_type_at(it) or 0] >= 2 for it in takers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the review.")
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--sample", type=int, default=400, help="moves of each verdict to review")
    args, flags = parser.parse_known_args()

    games = first_games(args.pgn, args.games, needs_scores=False)
    with tempfile.TemporaryDirectory() as folder:
        command = [args.spielmann, "review", "-", "--html", f"{folder}/a.html", *flags]
        subprocess.check_output(command, input="".join(f"{it}\n\n" for it in games), text=True)
        page = Path(folder, "a.html").read_text(encoding="utf-8")
    data = json.loads(re.findall('type="application/json">(.*)</script>', page)[0])

    tries: dict[bool, list[chess.pgn.Game]] = {True: [], False: []}
    for game, shown in zip(games, data["games"]):
        for node, step in zip(game.mainline(), shown["line"]["plies"]):
            board = node.parent.board()
            for attempt in step.get("tries", []):
                move = board.parse_san(attempt["san"])
                if move != node.move and (attempt["isGood"] or not gives_a_piece_away(board, move)):
                    trial = chess.pgn.Game.from_board(chess.Board(board.fen()))
                    trial.add_variation(move)
                    tries[attempt["isGood"]].append(trial)
    for is_good, trials in tries.items():
        sample = random.Random(1).sample(trials, min(args.sample, len(trials)))
        marks = [move["mark"] for move in our_moves(args.spielmann, sample, flags).values()]
        if is_good:
            title = "accepted; mistakes or blunders"
            wrong = sum(mark in GRAVE for mark in marks)
        else:
            title = "refused; unmarked"
            wrong = sum(mark in (None, "only_move") for mark in marks)
        print(f"{len(trials)} moves {title} by their own review: {wrong} of {len(sample)} tried")


if __name__ == "__main__":
    main()
