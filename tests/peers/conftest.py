"""Spielmann with the programs that people use it with. See docs/development.md."""

import os
import shutil
from pathlib import Path

import chess.engine
import pytest


@pytest.fixture(scope="session")
def spielmann():
    return str(Path(os.environ.get("SPIELMANN", "target/release/spielmann")).resolve(strict=True))


@pytest.fixture(scope="session")
def data():
    if "SPIELMANN_TEST_DATA" not in os.environ:
        pytest.skip("needs SPIELMANN_TEST_DATA")
    return Path(os.environ["SPIELMANN_TEST_DATA"]).resolve(strict=True)


@pytest.fixture(scope="session")
def installed():
    """Finds a program, also where Debian keeps games."""

    def find(name):
        path = shutil.which(name, path=os.environ["PATH"] + os.pathsep + "/usr/games")
        return path or pytest.skip(f"needs {name}")

    return find


@pytest.fixture
def engine(spielmann):
    with chess.engine.SimpleEngine.popen_uci(spielmann) as engine:
        yield engine
