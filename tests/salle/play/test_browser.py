"""Whole games in real Chromium."""

from itertools import count

import pytest
from playwright.sync_api import expect

from salle.envs.display.presenter import without_details
from salle.eval.playing import Session
from salle.eval.replays import load_replay, replay_page
from salle.play import hosting
from salle.play.server import page_app, play_app
from tests.browser import PHONE
from tests.playing import HOSTILE, HOSTILE_DUEL, HOSTILE_SKIRMISH, replay_of


@pytest.fixture
def sit(page, serve):
    """Opens the page on a new session, and puts away the guide that greets a newcomer."""

    def start(game, opponent="adept", **options):
        session = Session(game, opponent, seed=3, confirms=True, **options)
        page.goto(serve(play_app(session)))
        expect(page.get_by_role("dialog")).to_contain_text("The aim")
        page.keyboard.press("Enter")
        return session

    return start


def act(page, deed, *arguments):
    """Do something that changes the game, and wait until the page shows it."""
    stamp = page.get_attribute("body", "data-stamp")
    deed(*arguments)
    page.wait_for_selector(f"body:not([data-stamp='{stamp}']):not([aria-busy])")


def by_mouse(page, number):
    """On the board where it can be, with every third choice from the list."""
    on_board = page.locator(".card.offered, .token.offered")
    choices = on_board if number % 3 and on_board.count() else page.locator("button.option")
    choices.first.click(position={"x": 8, "y": 8})


def by_keyboard(page, number):
    for key in ["1"] if number % 2 else ["ArrowDown", "ArrowDown", "ArrowUp", "Enter"]:
        page.keyboard.press(key)


def finish(page, session, choose=by_keyboard):
    for number in count():
        if session.human_game.over:
            break
        act(page, choose, page, number)
    page.wait_for_selector(".review:not([aria-busy])", timeout=600_000)  # the first one compiles


def is_too_wide(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize("choose", [by_mouse, by_keyboard])
@pytest.mark.parametrize("name", ["duel", "skirmish"])
def test_a_whole_game(page, sit, name, choose):
    session = sit(name)
    finish(page, session, choose)
    human_game = session.human_game
    expect(page.locator(".result")).to_contain_text(f"You score {human_game.score:.0%}")
    told = page.locator("#story li:not(:has(details)), #story summary")
    expect(told).to_have_text([line.text for line in without_details(session.state()["story"])])
    assert human_game.review
    expect(page.locator(".costly small")).to_have_text(
        [f"Better: {move['better']}" for move in human_game.review]
    )
    page.locator(".costly").first.press("Enter")
    expect(page.locator(".viewer .next")).to_contain_text(human_game.review[0]["played"])
    page.get_by_role("button", name="First step").click()
    page.keyboard.press(" ")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.go_back()
    expect(page.locator(".result")).to_be_visible()


def test_the_duel_shows_one_s_own_cards_and_the_called_line(page, sit):
    session = sit("duel", side=1)
    view = session.game.view(session.human_game.played.position.observe(1))
    shown = page.locator(".hand.near .card").evaluate_all("cards => cards.map(c => c.ariaLabel)")
    assert sorted(shown) == sorted(card.name for card in view.hand)
    expect(page.locator(".hand.far .card.back")).to_have_count(view.foe.hand_size)
    expect(page.locator(".blow .card.back + .call b")).to_have_text(view.foe.called_line)
    expect(page.locator(".plate.side-0")).to_contain_text("Initiative")
    expect(page.locator("button.option")).to_have_count(len(view.actions))


def test_a_hint_can_be_played(page, sit):
    session = sit("duel")
    hint = session.human_game.hint()
    page.keyboard.press("h")
    expect(page.locator(".hint")).to_contain_text(f"estimated score is {hint['score']:.0%}")
    act(page, page.locator(".suggestion").first.click)
    assert [session.human_game.played.choices[0].action] == hint["moves"][0]["actions"]


def test_troopers_are_sent_across_the_map_together(page, sit):
    sit("skirmish:gatehouse", "random", side="blue")
    act(page, page.get_by_role("button", name="Spear").first.click)
    act(page, page.select_option, "#group-size", "3")
    expect(page.locator("#choices h2")).to_be_focused()
    act(page, page.locator(".zone.offered", has_text="stairs").locator(".title").click)
    expect(page.locator(".member", has=page.locator(".order"))).to_contain_text("Guard ×3")  # noqa: RUF001
    act(page, page.keyboard.press, "b")
    expect(page.locator(".order")).to_have_count(0)


def test_a_reload_keeps_the_game_and_a_stale_tab_catches_up(page, sit):
    session = sit("duel")
    act(page, page.keyboard.press, "1")
    table = page.locator("#table").text_content()
    page.reload()
    expect(page.locator("#table")).to_have_text(table)
    expect(page.get_by_role("dialog")).to_be_hidden()
    session.human_game.delegate()  # as another tab would
    decisions = session.human_game.played.decisions
    act(page, page.keyboard.press, "1")
    expect(page.get_by_role("alert")).to_contain_text("has moved on")
    assert session.human_game.played.decisions == decisions


def test_a_game_is_saved_and_another_opponent_chosen(page, sit):
    session = sit("duel:pocket")
    finish(page, session)
    with page.expect_download() as download:
        page.get_by_role("link", name="Save replay").click()
    assert load_replay(download.value.path()) == session.human_game.replay
    page.get_by_role("button", name="Play again").click()
    page.select_option("[name=opponent]", "novice")
    page.select_option("[name=side]", "1")
    act(page, page.get_by_role("button", name="Start").click)
    assert (session.human_game.opponent.name, session.human_game.side) == ("novice", 1)


def test_a_replay_can_be_watched_from_its_server(page, serve):
    page.goto(serve(page_app(replay_page(replay_of("duel:pocket")))))
    page.keyboard.press("End")
    expect(page.locator(".next")).to_have_text("The end.")


def test_the_private_file_leads_to_the_game(page, serve):
    with hosting._private_link(serve(play_app(Session("duel", "greedy", seed=3)))) as link:
        page.goto(link)
        expect(page.get_by_role("dialog")).to_contain_text("The aim")


@pytest.mark.parametrize("rules", [HOSTILE_DUEL, HOSTILE_SKIRMISH], ids=["duel", "skirmish"])
def test_long_names_full_of_markup_stay_text_and_fit_a_phone(page, sit, rules):
    def check(part):
        expect(page.locator(part)).to_contain_text(HOSTILE)
        expect(page.locator("img")).to_have_count(0)
        assert not is_too_wide(page)

    page.set_viewport_size(PHONE)
    session = sit(rules, "random")
    page.keyboard.press("h")
    page.wait_for_selector(".hint")
    check("#board")
    check("#choices")
    finish(page, session, by_mouse)
    check("#story")
    page.get_by_role("button", name="Watch the replay").click()
    check(".viewer .board")


def test_a_click_on_a_token_does_not_fall_through_to_its_zone(page, sit):
    session = sit("skirmish:gatehouse", "random", side="blue")
    act(page, page.get_by_role("button", name="Spear").first.click)
    stamp = session.human_game.stamp
    tokens = page.locator(".zone.offered .token:not(.waiting):not(.offered)")
    assert tokens.count()
    tokens.first.click()
    page.keyboard.press("h")
    page.wait_for_selector(".hint")
    assert session.human_game.stamp == stamp


def test_a_slow_answer_says_what_it_waits_for(page, sit):
    sit("duel")
    page.route("**/api/move", lambda route: None)
    page.keyboard.press("1")
    expect(page.locator("#waiting")).to_have_text("Waiting for adept to choose…")


SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
  .filter((part) => part.checkVisibility())
  .filter((part) => [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
  .map((part) => parseFloat(getComputedStyle(part).fontSize)))"""


@pytest.mark.parametrize("name", ["duel:schools", "skirmish:gatehouse"])
def test_a_phone_shows_the_story_beside_the_choices_in_text_that_can_be_read(page, sit, name):
    page.set_viewport_size(PHONE)
    session = sit(name, "greedy")
    while not session.human_game.over:
        assert page.evaluate(SMALLEST_TEXT) >= 12
        expect(page.locator("#story .new").first).to_be_in_viewport()
        expect(page.locator("button.option").first).to_be_in_viewport()
        is_crowd = len(session.state()["question"]["waiting"]) > 1
        act(page, page.keyboard.press, "a" if is_crowd else "1")
    page.get_by_role("button", name="Watch the replay").click()
    page.get_by_role("button", name="Last step").click()
    for part in (".viewer .story .end", ".viewer .steps"):
        expect(page.locator(part)).to_be_in_viewport()
    assert page.evaluate(SMALLEST_TEXT) >= 12
