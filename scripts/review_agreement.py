#!/usr/bin/env python3
"""Compares the errors that `spielmann review` finds with those of another engine as the judge.

The judge's scores are kept in the --cache file, since they take far longer than the review.
"""

import argparse
import io
import json
import math
import subprocess
from pathlib import Path

import chess
import chess.engine
import chess.pgn

MISTAKE, BLUNDER = 10.0, 15.0
Place = tuple[int, int]  # game and ply, both from 1


def first_games(path: Path, count: int) -> list[chess.pgn.Game]:
    games: list[chess.pgn.Game] = []
    with path.open(encoding="latin-1") as file:
        while len(games) < count and (game := chess.pgn.read_game(file)):
            games.append(game)
    return games


def judge(command: str, nodes: int, game: chess.pgn.Game) -> list[tuple[float, str]]:
    """White's winning chances in percent, and the best move, in each position of the game."""
    verdicts = []
    with chess.engine.SimpleEngine.popen_uci(command) as engine:
        for node in [game, *game.mainline()]:
            info = engine.analyse(node.board(), chess.engine.Limit(nodes=nodes))
            centipawns = info["score"].white().score(mate_score=10_000)
            best = info["pv"][0].uci() if info.get("pv") else ""
            verdicts.append((100 / (1 + math.exp(-0.00368 * centipawns)), best))
    return verdicts


def losses(game: chess.pgn.Game, verdicts: list[tuple[float, str]]) -> list[float]:
    result = []
    for node, (before, best), (after, _) in zip(game.mainline(), verdicts, verdicts[1:]):
        drop = before - after if node.turn() == chess.BLACK else after - before
        result.append(0.0 if node.move.uci() == best else drop)
    return result


def our_marks(spielmann: str, games: list[chess.pgn.Game]) -> dict[Place, str | None]:
    text = "".join(f"{game}\n\n" for game in games)
    command = [spielmann, "review", "-", "--json"]
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    reviews = [json.loads(line) for line in io.StringIO(output.stdout)]
    return {
        (review["game"], move["ply"]): move["mark"]
        for review in reviews
        for move in review.get("moves", [])
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--spielmann", default="target/release/spielmann")
    parser.add_argument("--judge", default="/usr/games/stockfish")
    parser.add_argument("--nodes", type=int, default=500_000)
    parser.add_argument("--games", type=int, default=30)
    args = parser.parse_args()

    games = first_games(args.pgn, args.games)
    cache = json.loads(args.cache.read_text()) if args.cache.exists() else {}
    loss: dict[Place, float] = {}
    for number, game in enumerate(games, 1):
        key = f"{args.judge} {args.nodes} {game.end().board().fen()}"
        if key not in cache:
            cache[key] = judge(args.judge, args.nodes, game)
            args.cache.write_text(json.dumps(cache))
        loss.update({(number, ply): it for ply, it in enumerate(losses(game, cache[key]), 1)})

    marks = our_marks(args.spielmann, games)
    theirs = [marks[place] in ("mistake", "blunder") for place in loss if loss[place] >= BLUNDER]
    ours = [loss[place] >= MISTAKE for place in marks if marks[place] == "blunder"]
    print(f"the judge's blunders that are our mistakes or blunders: {sum(theirs)} of {len(theirs)}")
    print(f"our blunders that are the judge's mistakes or blunders: {sum(ours)} of {len(ours)}")


if __name__ == "__main__":
    main()
