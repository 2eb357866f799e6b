"""The packed npm package, installed in an empty folder, in Node and in Chromium."""

import functools
import http.server
import os
import subprocess
import threading
from pathlib import Path

import chess
import chess.engine
import pytest
from playwright.sync_api import expect, sync_playwright

BENCH = "bench 8"
# `ask` sends lines, and gives all that the engine says up to the line that matches.
CLIENT = """() => {
    const engine = new Worker("node_modules/spielmann/spielmann.js");
    window.heard = [];
    window.ask = (lines, last) => new Promise((resolve) => {
        heard = [];
        engine.onmessage = ({ data }) => {
            heard.push(data);
            if (data.match(last)) resolve([...heard]);
        };
        engine.postMessage(lines);
    });
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if "SPIELMANN_NPM_PACKAGE" not in os.environ:
        pytest.skip("needs SPIELMANN_NPM_PACKAGE, from scripts/build-npm.sh")
    package = Path(os.environ["SPIELMANN_NPM_PACKAGE"]).resolve(strict=True)
    folder = tmp_path_factory.mktemp("npm")
    subprocess.run(["npm", "install", "--offline", "--prefix", folder, package], check=True)
    return folder


@pytest.fixture(scope="module")
def native_count(spielmann):
    return subprocess.check_output([spielmann, BENCH], text=True).split()[0]


@pytest.fixture(scope="module")
def page(folder, installed):
    """Served with no special headers, so it has no shared memory."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=installed("chromium")).new_page()
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            assert page.evaluate("typeof SharedArrayBuffer") == "undefined"
            page.evaluate(CLIENT)
            yield page
        server.shutdown()


def ask(page, lines, last):
    return page.evaluate("([lines, last]) => ask(lines, last)", [lines, last])


def test_a_page_gets_the_native_bench_count_and_no_option_that_needs_files(page, native_count):
    options = "\n".join(ask(page, "uci", "^uciok"))
    assert "name Threads type spin default 1 min 1 max 1\n" in options
    assert "File" not in options and "Syzygy" not in options
    assert ask(page, BENCH, " nps")[-1].split()[0] == native_count


def test_a_page_plays_a_whole_game(page):
    board = chess.Board()
    while not board.is_game_over(claim_draw=True):
        moves = " ".join(move.uci() for move in board.move_stack)
        nodes = 5000 if board.turn else 100
        answer = ask(page, f"position startpos moves {moves}\ngo nodes {nodes}", "^bestmove")
        board.push_uci(answer[-1].split()[1])
    assert board.ply() > 10


def test_the_example_page_plays_a_whole_game_by_clicks(page):
    example, trouble = page.context.browser.new_page(), []
    example.on("pageerror", lambda error: trouble.append(error))
    example.goto(f"{page.url}node_modules/spielmann/example.html")
    example.fill("#level", "1600")
    example.click("text=New game")
    box = example.locator("cg-board").bounding_box()
    while example.inner_text("#status") == "Your move.":
        board, moves = chess.Board(), example.inner_text("#moves")
        for san in moves.split():
            if not san.endswith("."):
                board.push_san(san)
        # The king walks up the board, which soon ends any game.
        move = max(
            board.legal_moves, key=lambda it: (board.piece_type_at(it.from_square), it.to_square)
        )
        for square in (move.from_square, move.to_square):
            x, y = chess.square_file(square) + 0.5, 7.5 - chess.square_rank(square)
            example.mouse.click(box["x"] + box["width"] * x / 8, box["y"] + box["height"] * y / 8)
        expect(example.locator("#moves")).not_to_have_text(moves)
        expect(example.locator("#status")).not_to_have_text(
            "Spielmann is thinking.", timeout=30_000
        )
    assert example.inner_text("#status") in ("Spielmann wins.", "A draw.") and trouble == []
    example.close()


def test_a_page_stops_an_endless_search_and_is_answered_during_it(page):
    ask(page, "position startpos\ngo infinite", "^info depth 8 ")
    assert not any(line.startswith("bestmove") for line in ask(page, "isready", "^readyok"))
    assert ask(page, "stop", "^bestmove")[-1].split()[1] != "(none)"


@pytest.mark.parametrize(("go", "release"), [("infinite", "stop"), ("ponder depth 1", "ponderhit")])
def test_a_search_that_ends_early_keeps_its_move_until_it_is_asked(page, go, release):
    ask(page, f"position fen 7k/5Q2/6K1/8/8/8/8/8 b\ngo {go}", "^info depth 0")
    assert "bestmove (none)" not in ask(page, "d", "^Fen") + page.evaluate("heard")
    assert ask(page, release, "^bestmove")[-1] == "bestmove (none)"


def test_node_has_the_native_bench_count(folder, native_count):
    script = f"""const engine = require("spielmann").createEngine();
        engine.onmessage = (event) => console.log(event.data);
        engine.postMessage("{BENCH}");
        engine.close();"""
    said = subprocess.check_output(["node", "-e", script], cwd=folder, text=True)
    assert said.split()[0] == native_count


def test_node_plays_a_whole_game_with_pondering(folder):
    board, command = chess.Board(), str(folder / "node_modules/.bin/spielmann-wasm")
    with chess.engine.SimpleEngine.popen_uci(command) as engine:
        while not board.is_game_over(claim_draw=True):
            limit = chess.engine.Limit(nodes=5000 if board.turn else 100)
            board.push(engine.play(board, limit, ponder=True).move)
        with engine.analysis(chess.Board()) as analysis:
            assert any(info.get("depth") == 6 for info in analysis)
    assert board.ply() > 10
