#!/usr/bin/env python3
"""Compares the errors that `spielmann review` finds with those of a judge, by the same formulas.

The judge is the games' own [%eval] comments, or with --judge another engine. That one searches only
round the moves that a review calls mistakes or blunders. With --rival, that is enough to compare
the two reviews, but a blunder that both overlook goes uncounted. Results are kept in the --cache.
"""

import argparse
import functools
import hashlib
import json
import math
import os
import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn

MISTAKE, BLUNDER = 10.0, 15.0
GRAVE = ("mistake", "blunder")
FAR_BEYOND_WINNING = 600
Place = tuple[int, int]  # game and ply, both from 1


def first_games(path: Path, count: int, needs_scores: bool) -> list[chess.pgn.Game]:
    games: list[chess.pgn.Game] = []
    with path.open(encoding="latin-1") as file:
        while len(games) < count and (game := chess.pgn.read_game(file)):
            if any(node.eval() or not needs_scores for node in game.mainline()):
                games.append(game)
    return games


def chances(centipawns: float) -> float:
    return 100 / (1 + math.exp(-0.00368 * centipawns))


def counted_chances(score: chess.engine.PovScore) -> float:
    """White's, as the marks count them."""
    centipawns = score.white().score(mate_score=10_000)
    return chances(max(-FAR_BEYOND_WINNING, min(FAR_BEYOND_WINNING, centipawns)))


def own_verdicts(game: chess.pgn.Game) -> list[tuple[float, str]]:
    """As `judge`, from the game's comments. A position without a score has NaN."""
    scores = (node.eval() for node in [game, *game.mainline()])
    return [(counted_chances(it) if it else math.nan, "") for it in scores]


def judge(
    args: argparse.Namespace, game: chess.pgn.Game, plies: set[int]
) -> list[tuple[float, str]]:
    """White's winning chances in percent, and the best move, before and after these plies."""
    verdicts = []
    with chess.engine.SimpleEngine.popen_uci(args.judge) as engine:

        def search(board: chess.Board) -> tuple[float, str]:
            info = engine.analyse(board, chess.engine.Limit(nodes=args.judge_nodes), game=object())
            return counted_chances(info["score"]), info["pv"][0].uci() if info.get("pv") else ""

        for ply, node in enumerate([game, *game.mainline()]):
            key = f"{args.judge} {args.judge_nodes} {node.board().fen()}"
            work = functools.partial(search, node.board())
            verdicts.append(cached(args, key, work) if {ply, ply + 1} & plies else (math.nan, ""))
    return verdicts


def cached(args: argparse.Namespace, key: str, work: Callable[[], Any]) -> Any:
    file = args.cache / hashlib.sha256(key.encode()).hexdigest()
    if not file.exists():
        args.cache.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(work()))
    return json.loads(file.read_text())


def losses(game: chess.pgn.Game, verdicts: list[tuple[float, str]]) -> list[float]:
    result = []
    for node, (before, best), (after, _) in zip(game.mainline(), verdicts, verdicts[1:]):
        drop = before - after if node.turn() == chess.BLACK else after - before
        result.append(0.0 if node.move.uci() == best else drop)
    return result


def our_moves(spielmann: str, games: list[chess.pgn.Game], flags: list[str]) -> dict[Place, Any]:
    """The JSON of each move."""
    text = "".join(f"{game}\n\n" for game in games)
    command = [spielmann, "review", "-", "--json", *flags]
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return {
        (review["game"], move["ply"]): move
        for review in map(json.loads, output.stdout.splitlines())
        for move in review.get("moves", [])
    }


def timed_moves(args: argparse.Namespace, game: chess.pgn.Game, flags: list[str]) -> Any:
    """The seconds of CPU time that a game's review took, and its moves."""

    def work() -> tuple[float, list[Any]]:
        began = sum(os.times()[2:4])
        moves = list(our_moves(args.spielmann, [game], flags).values())
        return sum(os.times()[2:4]) - began, moves

    build = Path(args.spielmann).stat().st_mtime
    return cached(args, f"{build} {flags} {game}", work)


def report(moves: dict[Place, Any], loss: dict[Place, float]) -> None:
    errors = {place for place, move in moves.items() if move["mark"] in GRAVE}
    rows = {
        "the judge's blunders that are its mistakes or blunders": [
            place in errors for place in loss if loss[place] >= BLUNDER
        ],
        "its blunders that are the judge's mistakes or blunders": [
            loss[place] >= MISTAKE for place in loss if moves[place]["mark"] == "blunder"
        ],
        "its mistakes and blunders with a reason": [bool(moves[it]["reason"]) for it in errors],
    }
    for title, hits in rows.items():
        print(f"  {title}: {sum(hits)} of {len(hits)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the review.")
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--rival", help="the flags of a second review, in quotes")
    parser.add_argument("--judge", help="a UCI engine")
    parser.add_argument("--judge-nodes", type=int, default=2_000_000)
    parser.add_argument("--cache", type=Path, default=Path("target/judge"))
    parser.add_argument("--games", type=int, default=100)
    args, flags = parser.parse_known_args()

    reviews = {"The review": flags} | ({"The rival": shlex.split(args.rival)} if args.rival else {})
    moves: dict[str, dict[Place, Any]] = {name: {} for name in reviews}
    seconds = dict.fromkeys(reviews, 0.0)
    loss: dict[Place, float] = {}
    games = first_games(args.pgn, args.games, needs_scores=not args.judge)
    for number, game in enumerate(games, 1):
        grave: set[int] = set()
        for name, its_flags in reviews.items():
            time, its_moves = timed_moves(args, game, its_flags)
            seconds[name] += time
            moves[name].update({(number, move["ply"]): move for move in its_moves})
            grave.update(move["ply"] for move in its_moves if move["mark"] in GRAVE)
        verdicts = judge(args, game, grave) if args.judge else own_verdicts(game)
        drops = enumerate(losses(game, verdicts), 1)
        loss.update({(number, ply): it for ply, it in drops if not math.isnan(it)})
    for name in reviews:
        print(f"{name}, in {seconds[name]:.0f} s of CPU time:")
        report(moves[name], loss)


if __name__ == "__main__":
    main()
