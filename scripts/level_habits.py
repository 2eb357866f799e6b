#!/usr/bin/env python3
"""Measures how like a person the playing levels play. See docs/levels.md. Needs python-chess."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.engine
import chess.pgn

USUAL_FIRST_MOVES = {"e2e4", "d2d4", "c2c4", "g1f3"}
# A level ends its search by itself.
NO_LIMIT = chess.engine.Limit(time=60)


def habits(engine: chess.engine.SimpleEngine, games: int) -> str:
    """Of a level's games against itself. A side that is mated before it castles has not castled."""
    usual = castled = 0
    for number in range(games):
        board = chess.Board()
        while board.fullmove_number <= 14 and not board.is_game_over():
            move = engine.play(board, NO_LIMIT, game=number).move
            assert move
            castled += board.is_castling(move)
            board.push(move)
        usual += board.move_stack[0].uci() in USUAL_FIRST_MOVES
    return f"usual first move {usual / games:.0%}, castled by move 14 {castled / 2 / games:.0%}"


def club_games(path: Path) -> Iterator[chess.pgn.Game]:
    with path.open(encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            yield game


def agreement(engine: chess.engine.SimpleEngine, path: Path) -> str:
    """With the moves, after the fifth, of players rated 1100 to 1700."""
    same: list[bool] = []
    for game in club_games(path):
        board = game.board()
        for move in game.mainline_moves():
            rating = game.headers.get("WhiteElo" if board.turn else "BlackElo", "")
            if board.fullmove_number > 5 and rating.isdigit() and 1100 <= int(rating) <= 1700:
                same.append(engine.play(board, NO_LIMIT, game=game).move == move)
            board.push(move)
    return f"the player's move in {sum(same) / len(same):.1%} of {len(same)} positions"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path, nargs="?", help="rated games, for level 1400 to guess")
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--games", type=int, default=200)
    args = parser.parse_args()
    with chess.engine.SimpleEngine.popen_uci(args.spielmann) as engine:
        for level in (800, 1200, 1600):
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": level, "Hash": 1})
            print(f"level {level}: {habits(engine, args.games)}")
        if args.pgn:
            engine.configure({"UCI_Elo": 1400})
            print(f"level 1400: {agreement(engine, args.pgn)}")


if __name__ == "__main__":
    main()
