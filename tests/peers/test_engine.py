import json
import os
import pty
import re
import select
import subprocess
from pathlib import Path

import chess
import chess.engine
import chess.polyglot
import chess.syzygy
import pytest
from chess.engine import Limit, SimpleEngine
from stockfish import Stockfish

BOOK = Path(__file__).parents[2] / "target/python-chess/data/polyglot/performance.bin"


@pytest.mark.parametrize("start", [None, 177])
def test_a_whole_game_with_pondering(spielmann, start):
    board = chess.Board() if start is None else chess.Board.from_chess960_pos(start)
    clocks, pondered = {chess.WHITE: 1.0, chess.BLACK: 1.0}, 0
    with SimpleEngine.popen_uci(spielmann) as white, SimpleEngine.popen_uci(spielmann) as black:
        while not board.is_game_over(claim_draw=True):
            limit = Limit(
                white_clock=clocks[chess.WHITE],
                black_clock=clocks[chess.BLACK],
                white_inc=0.02,
                black_inc=0.02,
            )
            answer = (white if board.turn else black).play(board, limit, ponder=True)
            # A fixed charge, so that the machine's speed does not matter.
            clocks[board.turn] *= 0.9
            assert answer.move in board.legal_moves
            board.push(answer.move)
            assert answer.ponder is None or answer.ponder in board.legal_moves
            pondered += answer.ponder is not None
    assert pondered > board.ply() / 2


def test_the_stock_options_of_lichess_bot(engine):
    stock = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "UCI_ShowWDL": True}
    engine.configure(stock | {"SyzygyPath": "./syzygy/"})
    limit = Limit(white_clock=0.001, black_clock=0.001, white_inc=2, black_inc=2)
    answer = engine.play(chess.Board(), limit, info=chess.engine.INFO_ALL)
    assert answer.info["pv"][0] == answer.move
    assert answer.info["wdl"].white().total() == 1000


def test_the_stockfish_wrapper(spielmann):
    wrapper = Stockfish(spielmann, depth=8)
    fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
    wrapper.set_fen_position(fen)
    assert wrapper.get_best_move() == "a1a8"
    assert wrapper.get_top_moves(3)[0]["Mate"] == 1
    assert len(wrapper.get_top_moves(3, num_nodes=5000)) == 3
    assert wrapper.get_evaluation() == {"type": "mate", "value": 1}
    assert wrapper.get_static_eval() > 0
    assert "| R |   |   |   | K |" in wrapper.get_board_visual()
    assert wrapper.get_fen_position() == fen
    replies = {}
    for move in (board := chess.Board(fen)).legal_moves:
        board.push(move)
        replies[move.uci()] = board.legal_moves.count()
        board.pop()
    assert wrapper.get_perft(2) == (sum(replies.values()), replies)
    assert wrapper.get_wdl_stats() == [1000, 0, 0]
    wrapper.set_skill_level(0)
    wrapper.set_fen_position(chess.STARTING_FEN)
    # A level stops long before the depth that is asked for.
    assert wrapper.get_best_move()
    assert int(wrapper.raw_stockfish_output(wrapper.get_best_move)[-2].split()[2]) < 8
    wrapper.set_fen_position(fen)
    wrapper.flip()
    assert wrapper.get_fen_position() == "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1"


def test_book_moves_are_drawn_by_weight_and_not_in_analysis(engine):
    path, board, draws = BOOK, chess.Board(), 600
    engine.configure({"OwnBook": True, "BookFile": str(path)})
    with chess.polyglot.open_reader(path) as book:
        weights = {entry.move: entry.weight for entry in book.find_all(board)}
    played = [engine.play(board, Limit(depth=1)).move for _ in range(draws)]
    assert set(played) <= set(weights)
    for move, weight in weights.items():
        assert played.count(move) / draws == pytest.approx(weight / sum(weights.values()), abs=0.1)
    assert len(engine.analyse(board, Limit(depth=2), multipv=20)) == 20


def test_tables_keep_every_result_and_win_against_stockfish(engine, data, installed):
    options = {"SyzygyPath": str(data / "syzygy")}
    engine.configure(options)
    tables = chess.syzygy.open_tablebase(options["SyzygyPath"])

    def result(board):
        if board.is_checkmate():
            return -1
        distance = tables.probe_dtz(board)
        in_time = abs(distance) + board.halfmove_clock <= 100
        return ((distance > 0) - (distance < 0)) * in_time

    with tables, SimpleEngine.popen_uci(installed("stockfish")) as defender:
        defender.configure(options | {"Hash": 1})
        for line in (data / "syzygy.epd").read_text().splitlines():
            board = chess.Board(line.split(";")[0])
            us, expected = board.turn, 1 if "result win" in line else -("result loss" in line)
            board.push(engine.play(board, Limit(nodes=2000)).move)
            assert -result(board) == expected, line
            while expected == 1 and not board.is_checkmate():
                assert board.halfmove_clock < 100 and not board.is_repetition(), line
                player = engine if board.turn == us else defender
                board.push(player.play(board, Limit(nodes=2000)).move)
            assert expected < 1 or board.turn != us, line


@pytest.mark.parametrize("terminal", ["xterm", "dumb"])
def test_analysis_follows_the_moves_typed_at_a_terminal(spielmann, terminal):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": terminal}
    process = subprocess.Popen(spielmann, stdin=theirs, stdout=theirs, env=environment)

    def answer(keys, awaited):
        os.write(ours, keys.encode())
        seen = ""
        while not re.search(awaited, seen, re.DOTALL):
            assert select.select([ours], [], [], 30)[0], seen
            seen += os.read(ours, 4096).decode()
        return seen

    try:
        answer("", "Type help")
        seen = answer("go infinite\n", r"for White.* 1\. ")
        seen += answer("move e4 c5 Nf3\n", r"Black to move.*for White.* 2\.\.\. ")
        seen += answer("move Ke3\n", "ERROR 'Ke3' is illegal")
        seen += answer("undo\nd\n", r"Fen: \S+/2p5/4P3/8/\S+ w ")
        if terminal == "xterm":
            seen += answer("mo\tQh\t\n", r"2\. Qh5: Black to move")
        seen += answer("stop\n", "bestmove")
        assert seen.count("bestmove") == 1
        os.write(ours, b"quit\n")
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_analyse_shows_the_tables_result_and_distance_best_first(spielmann, data):
    folder = str(data / "syzygy")
    with chess.syzygy.open_tablebase(folder) as tables:
        for line in (data / "syzygy.epd").read_text().splitlines():
            board = chess.Board(line.split(";")[0])
            flags = ["--depth", "2", "--lines", "3", "--json", "--option", f"SyzygyPath={folder}"]
            output = subprocess.check_output([spielmann, "analyse", board.fen(), *flags])
            best, sign = json.loads(output)["lines"][0], 1 if board.turn else -1
            distance = tables.probe_dtz(board)
            is_short_mate = 1 < sign * best["score"].get("mate", 0) <= 3
            if not is_short_mate and board.halfmove_clock < 99:
                # A table may round a distance down by one ply.
                assert abs(sign * best["dtz"] - distance) <= (distance != 0), line
            is_drawn = distance == 0 or abs(distance) + board.halfmove_clock > 100
            winner = "1-0" if sign * distance > 0 else "0-1"
            assert best["result"] == ("1/2-1/2" if is_drawn else winner), line
