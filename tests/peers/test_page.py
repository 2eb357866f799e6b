import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

FROZEN = Path(__file__).parents[2] / "src/nnue/frozen.nnue"
PHONE, PHONE_ON_ITS_SIDE = {"width": 360, "height": 740}, {"width": 740, "height": 360}
NAME = "</script><img src=x onerror=alert(1)><!--"
GAMES = f"""[White "{NAME}"] [Black "Ann"]
1. e4 {{<b>bold</b>}} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qe2 a6 *

[White "Unreadable"]
1. e5 *

[White "Second"] [Black "Ann"] [Date "2024.03.09"] [Round "7"]
1. f3 e5 2. g4 Qh4# 0-1

[White "Ann"] [Black "Bo"] [WhiteElo "1450"]
1. e4! {{[%clk 0:05:00] Best by test.}} c5 {{[%clk 0:04:58]}}
(1... e5 {{Solid.}} 2. Nf3 (2. f4!? exf4) Nc6 $14) 2. Qh5 {{[%clk 0:04:31]}} Nf6
3. Bc4 {{[%clk 0:00:09]}} Nxh5 0-1

[White "Ann"] [FEN "6k1/5ppp/8/3q4/8/2N1N3/5PPP/6K1 w - - 0 1"]
1. h3 *

[White "Ann"] [FEN "7k/4P1pp/8/8/8/8/1r4PP/7K w - - 0 1"]
1. g4 *

{"1. Nf3 Nf6 2. Ng1 Ng8 " * 15} *

[White "Ann"] [FEN "3k4/8/8/8/8/8/1r6/R3K3 w Q - 0 1"]
1. Kf1 {{[%cal Ga1a8,Rb2b1] [%csl Yd8]}} *

[White "Ann"] 1. e4 {{+0.31/12 0.10s}} e5 {{-0.25/11 0.09s}} 2. Nf3 {{+M17/9 0s}} *

[Event "No moves"] [FEN "4k3/8/8/8/8/8/8/Q3K3 w - - 0 1"] *
"""


@pytest.fixture(scope="module")
def browser(installed):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed("chromium"))


@pytest.fixture(scope="module")
def address(spielmann, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "review.html"
    command = [spielmann, "review", "-", "--nodes", "1500", "--player", "ann", "--html", path]
    command += ["--option", f"EvalFile={FROZEN}"]
    assert subprocess.run(command, input=GAMES, text=True, check=False).returncode == 3
    return path.as_uri()


@pytest.fixture
def page(browser, address):
    page, trouble = browser.new_page(viewport=PHONE), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda it: it.url.startswith(address) or trouble.append(it.url))
    page.goto(address)
    yield page
    page.close()
    assert trouble == []


def visit(page, game, move):
    page.goto(f"{page.url.partition('#')[0]}#game={game}&move={move}")
    expect(page.locator("#games")).to_have_value(str(game - 1))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def current(page, panel="#moves"):
    return page.locator(f"{panel} [aria-current]").evaluate("it => it.firstChild.textContent")


def piece_on(page, square):
    """With White at the bottom."""
    x, y = 100 * "abcdefgh".index(square[0]), 800 - 100 * int(square[1])
    pieces = page.locator(f'#squares use[x="{x}"][y="{y}"]')
    return pieces.get_attribute("href")[1:] if pieces.count() else None


def point_at(page, square):
    box = page.locator("#board").bounding_box()
    file, row = "abcdefgh".index(square[0]) + 0.5, 8.5 - int(square[1])
    return box["x"] + box["width"] * file / 8, box["y"] + box["height"] * row / 8


def click_squares(page, *squares):
    for square in squares:
        page.mouse.click(*point_at(page, square))


def test_keys_buttons_moves_and_the_graph_step_through_the_game(page):
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert current(page) == "e5"
    press(page, "End")
    page.click("#back")
    assert "misses mate in 1" in page.inner_text("#note")
    page.click("#previous-error")
    assert current(page) == "Nf6??"
    page.click("#moves >> text=Nc6")
    assert current(page) == "Nc6"
    width = page.locator("#graph").bounding_box()["width"]
    page.click("#graph", position={"x": width * 6 / 8, "y": 20})
    assert current(page) == "Nf6??"
    page.click("#errors >> text=3... Nf6")
    assert current(page) == "Nf6??" and "Previous error" in page.inner_text("#keys")


def test_markup_stays_text(page):
    page.click("#forward")
    assert NAME in page.inner_text("#players") and "<b>bold</b>" in page.inner_text("#note")
    assert page.locator("img, b").count() == 0


def test_reload_and_back_keep_the_game_and_the_move(page):
    press(page, "ArrowRight", "ArrowRight")
    page.select_option("#games", index=1)
    assert not page.is_visible("#board")
    page.select_option("#games", index=2)
    press(page, "End")
    page.reload()
    assert (current(page), page.input_value("#games")) == ("Qh4#", "2")
    page.go_back()
    page.go_back()
    expect(page.locator("#games")).to_have_value("0")
    press(page, "f")
    assert current(page) == "e5" and piece_on(page, "e4") == "wP"
    page.goto(page.url.partition("#")[0] + "#game=99&move=nowhere")
    expect(page.locator("#note")).to_have_text("Start")


def test_the_arrow_keys_step_through_a_line_and_the_page_says_so(page):
    visit(page, 4, 5)
    assert page.locator("#board .arrow.reply").count() == 1
    press(page, "r")
    assert current(page, "#note") == "3... Nxh5" and piece_on(page, "h5") == "bN"
    press(page, "ArrowLeft", "a")
    # The arrow of the better move is drawn before the error is played.
    assert page.locator("#board .arrow.better").count() == 1 and piece_on(page, "f1") == "wB"
    press(page, "ArrowRight", "ArrowRight")
    page.reload()
    assert page.url.endswith("5-better-2") and "In the better line" in page.inner_text("#note")
    press(page, "Escape")
    assert current(page) == "Bc4??" and "In the" not in page.inner_text("#note")


def test_an_annotated_game_keeps_its_variations_glyphs_and_clocks(page):
    visit(page, 4, 3)
    moves = page.inner_text("#moves")
    for text in ["e4!", "Best by test.", "1... e5", "Solid.", "2. f4!?", "Nc6 +=", "4:58"]:
        assert text in moves
    assert page.inner_text("#near").split() == ["Ann", "(1450)", "4:31"]
    assert page.inner_text("#far").split() == ["Bo", "4:58"]
    assert page.inner_text("#opening") == "B20 Sicilian Defense"
    page.click("#moves >> text=2. f4")
    press(page, "ArrowRight")
    assert current(page) == "exf4" and piece_on(page, "f4") == "bP"
    press(page, "ArrowLeft", "ArrowLeft")
    assert current(page) == "1... e5"


def test_an_error_is_tried_again_before_its_answer_is_shown(page):
    visit(page, 5, 1)
    assert "Better" not in page.inner_text("#note")
    page.click("text=Try again")
    click_squares(page, "h2", "h3")
    assert "move of the game" in page.inner_text("#note")
    click_squares(page, "g2", "g3")
    assert "better than g3" in page.inner_text("#note") and "xd5" not in page.inner_text("#note")
    page.mouse.move(*point_at(page, "c3"))
    page.mouse.down()
    page.mouse.move(*point_at(page, "d5"))
    page.mouse.up()
    assert "Yes, Ncxd5" in page.inner_text("#note") and piece_on(page, "d5") == "wN"
    press(page, "t")
    page.fill("#note input", "ned5")
    press(page, "Enter")
    assert "Yes, Nexd5" in page.inner_text("#note")


def test_a_promotion_that_is_tried_asks_for_the_piece(page):
    visit(page, 6, "1-try")
    click_squares(page, "e7", "e8")
    page.click("#note >> text=e8=Q#")
    assert "Yes" in page.inner_text("#note") and piece_on(page, "e8") == "wQ"


def test_the_graph_shows_a_blunder_on_the_first_move(page):
    visit(page, 5, 0)
    points = page.get_attribute("#graph polygon", "points").split()
    start, after = (float(point.split(",")[1]) for point in points[1:3])
    assert start < 45 < after


def test_a_players_games_open_from_their_side_with_a_summary(page):
    visit(page, 3, 0)
    assert page.inner_text("#near").strip() == "Ann"
    assert "Under 10 s" in page.inner_text("#summary")
    page.locator("#lessons >> text=Game 4, 3. Bc4").first.click()
    assert current(page) == "Bc4??"


def test_a_search_by_name_date_or_opening_shows_its_results_at_once(page):
    for words, title in [("2024.03 second", "round 7"), ("zzz", "No game"), ("sicil", "Ann - Bo")]:
        page.fill("#search", words)
        assert title in page.inner_text("#results") and page.locator("#results button").count() < 2
    page.click("#results button")
    assert page.input_value("#games") == "3" and not page.is_visible("#results")


def test_the_box_keeps_the_focus_and_takes_coordinates(page):
    visit(page, 6, 1)
    press(page, "t", *"g2g3", "Enter")
    assert "better than g3" in page.inner_text("#note")
    press(page, *"e7e8n", "Enter", *"fa")
    assert "better than e8=N" in page.inner_text("#note") and "flip" not in page.url
    assert page.input_value("#note input") == "fa"
    press(page, "Escape")
    assert page.url.endswith("move=1")


def test_the_king_and_then_its_rook_is_castling(page):
    visit(page, 8, "1-try")
    click_squares(page, "e1", "a1")
    assert "O-O-O+" in page.inner_text("#note")


def test_only_the_players_errors_are_listed_each_with_its_loss(page):
    errors = page.locator("#errors li").all_inner_texts()
    assert errors and all("..." in it and " points." in it for it in errors)
    press(page, *"eeeeee")
    assert current(page) != "Qe2??"
    assert page.locator("footer h2").first.inner_text() == "What to work on"


def test_a_variations_note_is_headed_by_the_move_shown(page):
    visit(page, 4, 2)
    page.click("#moves >> text=2. f4")
    assert page.inner_text("#note strong") == "2. f4!?"


def test_flipping_outlasts_a_reload(page):
    visit(page, 4, 1)
    press(page, "f")
    page.reload()
    assert page.inner_text("#near").split()[0] == "Bo"


def test_drawings_an_engines_comments_and_a_game_without_moves(page):
    visit(page, 8, 1)
    assert [page.locator(f"#board .{it}").count() for it in ("drawn", "ring")] == [2, 1]
    visit(page, 9, 0)
    assert page.locator("#moves .aside").count() == 0 and "+M17/9" in page.inner_text("#moves")
    visit(page, 10, 0)
    points = page.get_attribute("#graph polygon", "points").split()
    assert points[1].split(",")[1] == points[-2].split(",")[1]


def test_a_move_stays_under_the_pointer_and_differs_from_one_hovered(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, 7, 0)
    chosen, other = (page.locator(f'#moves [data-node="{ply}"]') for ply in (17, 15))
    place = chosen.bounding_box()
    chosen.click()
    assert chosen.bounding_box() == place
    other.hover()
    colour = "it => getComputedStyle(it).backgroundColor"
    assert chosen.evaluate(colour) != other.evaluate(colour)


@pytest.mark.parametrize("screen", [PHONE, PHONE_ON_ITS_SIDE])
def test_a_phone_shows_the_board_the_verdict_and_large_buttons_together(page, screen):
    page.set_viewport_size(screen)
    visit(page, 4, 5)
    for part in ["#board", "nav", "#note .blunder", "text=Try again"]:
        box = page.locator(part).first.bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= screen["height"], part
    assert page.evaluate("note.scrollHeight <= note.clientHeight") or screen != PHONE
    widths = [it.bounding_box()["width"] for it in page.locator("nav button:visible").all()]
    assert page.locator("#back").bounding_box()["width"] >= max(widths) - 1
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_coloured_text_has_enough_contrast(page, scheme):
    def luminance(name):
        script = "it => getComputedStyle(document.body).getPropertyValue(it)"
        digits = page.evaluate(script, f"--{name}")[1:].ljust(6, "f")
        parts = [((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(digits)]
        return 0.05 + 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]

    page.emulate_media(color_scheme=scheme)
    for text in ["only_move", "inaccuracy", "mistake", "blunder", "faint", "line"]:
        for ground in ["paper", "card", "hover"]:
            dark, light = sorted([luminance(text), luminance(ground)])
            assert light / dark >= 4.5, (text, ground)
