import subprocess

import pytest
from playwright.sync_api import sync_playwright

NAME = "</script><img src=x onerror=alert(1)><!--"
GAMES = f"""[White "{NAME}"]
1. e4 {{<b>bold</b>}} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qe2 a6 *

[White "Unreadable"]
1. e5 *

[White "Second"]
1. f3 e5 2. g4 Qh4# 0-1
"""


@pytest.fixture(scope="module")
def browser(installed):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed("chromium"))


@pytest.fixture
def page(browser, spielmann, tmp_path):
    command = [spielmann, "review", "-", "--nodes", "3000", "--html", tmp_path / "review.html"]
    assert subprocess.run(command, input=GAMES, text=True, check=False).returncode == 3
    page, trouble = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda it: it.url.endswith("review.html") or trouble.append(it.url))
    page.goto((tmp_path / "review.html").as_uri())
    yield page
    assert trouble == []


def current(page):
    return page.locator("#moves [aria-current]").inner_text()


def test_keys_buttons_and_moves_step_through_the_game(page):
    for key in ["ArrowRight"] * 3 + ["ArrowLeft"]:
        page.keyboard.press(key)
    assert current(page) == "e5"
    page.click("#last")
    page.click("#back")
    assert "misses mate in 1" in page.inner_text("#note")
    assert page.locator("#board .arrow").count() == 1
    page.click("#note >> text=4. Qxf7#")
    assert page.locator("#squares use").count() == 31
    page.click("#moves >> text=Nc6")
    assert current(page) == "Nc6"


def test_a_click_on_the_graph_goes_to_its_move(page):
    width = page.locator("#graph").bounding_box()["width"]
    page.click("#graph", position={"x": width * 6 / 8, "y": 20})
    assert current(page) == "Nf6??"


def test_markup_stays_text_and_nothing_is_wider_than_a_phone(page):
    page.click("#forward")
    assert NAME in page.inner_text("#players") and "<b>bold</b>" in page.inner_text("#note")
    assert page.locator("img, b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_other_games_can_be_chosen(page):
    page.select_option("#games", index=1)
    assert not page.is_visible("#board")
    page.select_option("#games", index=2)
    page.click("#last")
    assert current(page) == "Qh4#"
