"""The wheel that SPIELMANN_WHEEL names, as a Python user without Rust meets it."""

import os
import subprocess
import sys

import chess
import pytest
from chess.engine import Limit, SimpleEngine


@pytest.mark.skipif("SPIELMANN_WHEEL" not in os.environ, reason="needs SPIELMANN_WHEEL")
def test_the_wheel_plays_a_game_with_nothing_else_on_the_path(tmp_path):
    subprocess.check_call([sys.executable, "-m", "venv", tmp_path])
    bare = {"PATH": str(tmp_path / "bin")}
    subprocess.check_call(["pip", "install", "--no-index", os.environ["SPIELMANN_WHEEL"]], env=bare)
    board = chess.Board()
    with SimpleEngine.popen_uci("spielmann", env=bare) as engine:
        while not board.is_game_over(claim_draw=True):
            board.push(engine.play(board, Limit(nodes=500)).move)
    assert board.ply() > 10
