#!/usr/bin/env python3
"""Compares the errors that `spielmann review` finds with those of a judge, by the same formulas.

The judge is the games' own [%eval] comments, or with --judge another engine. That one's scores are
kept in the --cache file, since they take far longer than the review.
"""

import argparse
import json
import math
import subprocess
from pathlib import Path
from typing import Any

import chess
import chess.engine
import chess.pgn

MISTAKE, BLUNDER = 10.0, 15.0
Place = tuple[int, int]  # game and ply, both from 1


def first_games(path: Path, count: int, needs_scores: bool) -> list[chess.pgn.Game]:
    games: list[chess.pgn.Game] = []
    with path.open(encoding="latin-1") as file:
        while len(games) < count and (game := chess.pgn.read_game(file)):
            if not needs_scores or any(node.eval() for node in game.mainline()):
                games.append(game)
    return games


def chances(centipawns: float) -> float:
    return 100 / (1 + math.exp(-0.00368 * centipawns))


def own_verdicts(game: chess.pgn.Game) -> list[tuple[float, str]]:
    """As `judge`, from the game's comments. A position without a score has NaN."""
    scores = (node.eval() for node in [game, *game.mainline()])
    return [(chances(it.white().score(mate_score=10_000)) if it else math.nan, "") for it in scores]


def judge(command: str, nodes: int, game: chess.pgn.Game) -> list[tuple[float, str]]:
    """White's winning chances in percent, and the best move, in each position of the game."""
    verdicts = []
    with chess.engine.SimpleEngine.popen_uci(command) as engine:
        for node in [game, *game.mainline()]:
            info = engine.analyse(node.board(), chess.engine.Limit(nodes=nodes))
            centipawns = info["score"].white().score(mate_score=10_000)
            best = info["pv"][0].uci() if info.get("pv") else ""
            verdicts.append((chances(centipawns), best))
    return verdicts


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the review.")
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--judge", help="a UCI engine")
    parser.add_argument("--judge-nodes", type=int, default=500_000)
    parser.add_argument("--cache", type=Path, default=Path("target/judge.json"))
    parser.add_argument("--games", type=int, default=30)
    args, flags = parser.parse_known_args()

    games = first_games(args.pgn, args.games, needs_scores=not args.judge)
    cache = json.loads(args.cache.read_text()) if args.cache.exists() else {}
    loss: dict[Place, float] = {}
    for number, game in enumerate(games, 1):
        key = f"{args.judge} {args.judge_nodes} {game.end().board().fen()}"
        if args.judge and key not in cache:
            cache[key] = judge(args.judge, args.judge_nodes, game)
            args.cache.write_text(json.dumps(cache))
        drops = enumerate(losses(game, cache[key] if args.judge else own_verdicts(game)), 1)
        loss.update({(number, ply): it for ply, it in drops if not math.isnan(it)})

    moves = our_moves(args.spielmann, games, flags)
    errors = {place for place, move in moves.items() if move["mark"] in ("mistake", "blunder")}
    rows = {
        "the judge's blunders that are our mistakes or blunders": [
            place in errors for place in loss if loss[place] >= BLUNDER
        ],
        "our blunders that are the judge's mistakes or blunders": [
            loss[place] >= MISTAKE for place in loss if moves[place]["mark"] == "blunder"
        ],
        "our mistakes and blunders with a reason": [bool(moves[it]["reason"]) for it in errors],
    }
    for title, hits in rows.items():
        print(f"{title}: {sum(hits)} of {len(hits)}")


if __name__ == "__main__":
    main()
