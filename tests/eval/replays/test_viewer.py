"""The viewer in real Chromium, from a single file."""

import pytest
from playwright.sync_api import expect

from salle.eval.replays import embed_replay, replay_page, viewer_assets
from salle.eval.replays.reading import frames
from tests.browser import watched_page
from tests.playing import HOSTILE, replay_of


@pytest.fixture
def address_of(tmp_path):
    def write(html):
        (tmp_path / "page.html").write_text(html, "utf-8")
        return (tmp_path / "page.html").as_uri()

    return write


@pytest.mark.parametrize("name", ["duel", "skirmish:heist"])
def test_a_replay_steps_forwards_and_back_in_each_view(page, address_of, name):
    replay = replay_of(name)
    last, board = len(replay["steps"]) - 1, page.locator(".board")
    page.goto(address_of(replay_page(replay)))
    start = board.inner_html()
    for step in range(1, last + 1):
        page.keyboard.press("ArrowRight")
        expect(page.locator(".count")).to_have_text(f"{step} / {last}")
    assert board.inner_html() != start
    page.get_by_role("button", name="Step back").click()
    for viewer in range(3):
        page.locator(".views button").nth(viewer).click()
        shown = list(frames(replay, viewer))[:last]
        told = [line.text for frame in shown for line in frame.told]
        assert (
            page.locator(".story li:not(:has(*)), .story details > *").all_text_contents() == told
        )
        expect(page.locator(".graph polyline")).to_have_count(2 if viewer == 2 else 1)
    page.keyboard.press("Home")
    assert board.inner_html() == start


def test_a_side_s_view_hides_the_other_hand(page, address_of):
    page.goto(address_of(replay_page(replay_of("duel"), "player_1")))
    expect(page.locator(".hand.far .card.back")).to_have_count(6)
    expect(page.locator(".plate").last).to_contain_text("adept")
    page.keyboard.press("v")
    expect(page.locator(".hand .card.back")).to_have_count(0)
    expect(page.locator(".hand .card")).to_have_count(12)


def test_it_plays_by_itself_to_the_end(page, address_of):
    page.clock.install()
    page.goto(address_of(replay_page(replay_of("duel:pocket"))))
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    expect(page.locator(".next")).to_have_text("The end.")


def test_viewers_in_one_page_are_apart_and_open_where_they_are_told(page, address_of):
    duel, heist = replay_of("duel") | {"note": HOSTILE}, replay_of("skirmish:heist")
    viewers = embed_replay(duel, duel["steps"][5]["decision"]) + embed_replay(heist)
    page.goto(address_of(f"<!doctype html><meta charset=utf-8>{viewer_assets()}{viewers}"))
    page.locator(".viewer").last.press("ArrowRight")
    counts = [f"{step} / {len(each['steps']) - 1}" for step, each in ((5, duel), (1, heist))]
    expect(page.locator(".count")).to_have_text(counts)
    expect(page.locator(".note")).to_have_text(HOSTILE)


def test_without_scripts_it_is_a_transcript(browser, address_of):
    with watched_page(browser, java_script_enabled=False) as page:
        page.goto(address_of(replay_page(replay_of("duel"))))
        assert "Pass 1. You " in page.inner_text("body")
