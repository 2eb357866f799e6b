import csv
import io
import subprocess

import chess.pgn
import pytest


def games(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def text_of(path):
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        return path.read_text(encoding="cp1252")


def words(node):
    return " ".join([*getattr(node, "starting_comments", []), *node.comments]).split()


def assert_keeps(original, written):
    """Every move, glyph and word of the original's tree is in the other."""
    pairs = [(original, written)]
    while pairs:
        old, new = pairs.pop()
        assert old.move == new.move and old.nags <= new.nags
        assert words(new)[: len(words(old))] == words(old)
        assert len(new.variations) >= len(old.variations)
        pairs += zip(old.variations, new.variations)


def expected_games(data):
    with (data / "pgn/expected.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["plies"] != "-"]
    return {row["file"]: [it for it in rows if it["file"] == row["file"]] for row in rows}


def test_python_chess_and_pgn_extract_read_what_we_write(spielmann, data, installed):
    for name, rows in expected_games(data).items():
        written = subprocess.check_output([spielmann, "replay", data / "pgn" / name], text=True)
        ours = games(written)
        assert [it.errors for it in ours] == [[]] * len(rows)
        assert [it.end().board().fen() for it in ours] == [row["final_fen"] for row in rows]
        # python-chess cannot read the original of this one.
        if name != "one-line-games.pgn":
            for original, game in zip(games(text_of(data / "pgn" / name)), ours, strict=True):
                assert_keeps(original, game)
                assert set(original.headers) <= set(game.headers)

        command = [installed("pgn-extract"), "--quiet", "--allownullmoves", "-C", "-V", "-w200"]
        extracted = subprocess.check_output(command, input=written.encode()).decode()
        moves = [list(it.mainline_moves()) for it in games(extracted)]
        assert moves == [list(it.mainline_moves()) for it in ours], name


@pytest.mark.parametrize(
    "name",
    ["annotated-long-comments", "chessbase-null-z0", "lichess-analysis", "lichess-database"],
)
def test_a_review_keeps_all_that_is_the_users(spielmann, data, tmp_path, name):
    source, output = data / "pgn" / f"{name}.pgn", tmp_path / "out.pgn"
    subprocess.check_output([spielmann, "review", source, "--nodes", "2000", "-o", output])
    for original, reviewed in zip(games(text_of(source)), games(text_of(output)), strict=True):
        assert reviewed.errors == [] and dict(original.headers) == dict(reviewed.headers)
        assert_keeps(original, reviewed)
        for old, new in zip(original.mainline(), reviewed.mainline(), strict=True):
            assert new.clock() == old.clock() and old.eval() in (None, new.eval())
            assert new.eval() is not None or not new.move or new.board().is_checkmate()
