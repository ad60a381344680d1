"""The play page's server: what it tells, and what it refuses."""

import json

import httpx
import pytest

from salle.envs import Position
from salle.eval.playing import Session
from salle.eval.replays import load_replay
from salle.play.server import page_app, play_app
from tests.playing import questions

# Red is shut in a cell, from which neither the hall nor the attic can be seen.
CELL = {
    "format": 1,
    "extends": "skirmish:library",
    "blue": {"hold_out": 4},
    "characters": {
        "prisoner": {"side": "red", "profile": "swordsman", "zone": "cell"},
        "gaoler": {"side": "blue", "profile": "swordsman", "zone": "hall"},
    },
    "zones": {"cell": {}, "hall": {"exits": ["attic"]}, "attic": {}},
    "edges": {"cell door": {"between": ["cell", "hall"], "kind": "door"}},
}


class Visitor(httpx.Client):
    def __init__(self, serve, session):
        super().__init__(base_url=serve(play_app(session)), trust_env=False, timeout=None)
        self.session = session

    @property
    def state(self):
        return self.get("/api/state").json()

    def command(self, name, headers=None, **entries):
        command = {"stamp": self.session.human_game.stamp} | entries
        return self.post(f"/api/{name}", json=command, headers=headers)

    def play_first(self, **options):
        actions = self.state["question"]["options"][0]["actions"]
        return self.command("move", actions=actions, **options)

    def learns(self):
        """All that it can be told now, but for the stamp, which is random."""
        answers = self.state, self.command("hint").json()
        return [answer | {"stamp": ""} for answer in answers]


@pytest.fixture
def visitor(serve, duel):
    return Visitor(serve, Session(duel, "adept", seed=3))


def test_no_answer_depends_on_the_other_hand_or_the_deck(visitor):
    session, redealt = visitor.session, 0
    for seed, _ in enumerate(questions(session)):
        position = session.human_game.played.position
        true, learnt = position.state["words"].copy(), visitor.learns()
        other = Position.sample(session.game, position.observe(0), seed)
        redealt += (other.observe(1)["observation"] != position.observe(1)["observation"]).any()
        position.state["words"][:] = other.state["words"]
        assert visitor.learns() == learnt
        position.state["words"][:] = true
    assert redealt > 5


def test_the_story_names_no_card_that_the_opponent_hides(visitor):
    session, checked = visitor.session, 0
    for _ in questions(session):
        position, state = session.human_game.played.position, visitor.state
        own, other = (session.game.view(position.observe(seat)) for seat in range(2))
        # A card that was cut goes back into the deck.
        story = " ".join(text for _, text in state["story"] if " cut" not in text)
        if "shuffle" in story:  # from then on, a hidden card may have been seen before
            break
        held = {card.name for card in (*other.hand, other.me.table) if card}
        for name in held & {card.name for card in own.unseen if card.effect != "dodge"}:
            assert name not in story
            checked += 1
    assert checked > 10


def test_no_answer_depends_on_what_a_foe_does_out_of_sight(serve):
    def game_against(verb):
        def gaoler(view):
            wishes = [
                view.actions[name] for name in (verb, "attic", "hall") if name in view.actions
            ]
            return [*wishes, *view.actions.values()][0]

        visitor, learnt, zones = Visitor(serve, Session(CELL, gaoler, seed=0)), [], set()
        while visitor.state["question"]:
            learnt.append(visitor.learns())
            visitor.command("move", actions=[visitor.session.game.action_names.index("wait")])
            zones.add(
                int(visitor.session.human_game.played.position.state.characters[1].status.zone)
            )
        return learnt, zones

    (still, stayed), (roaming, visited) = game_against("wait"), game_against("move")
    assert len(still) >= 4
    assert still == roaming
    assert (stayed, visited) == ({1}, {1, 2})


@pytest.mark.parametrize("path", ["replay.json", "replay.html", "review"])
def test_what_shows_everything_waits_for_the_end(visitor, path):
    early = visitor.get(f"/api/{path}")
    assert early.status_code == 400
    assert "until the game is over" in early.json()["error"]


def test_a_finished_game_can_be_saved_and_takes_no_more_moves(serve, tmp_path):
    visitor = Visitor(serve, Session("duel:pocket", "greedy", seed=0))
    while visitor.state["question"]:
        visitor.play_first()
    (tmp_path / "game.json").write_bytes(visitor.get("/api/replay.json").content)
    assert load_replay(tmp_path / "game.json")["score"] == visitor.state["score"]
    assert visitor.command("move", actions=[0]).json() == {"error": "The game is over."}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example:8000"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(serve, visitor, headers):
    before = visitor.state
    answers = [
        visitor.play_first(headers=headers),
        visitor.get("/api/state", headers=headers),
        visitor.get(serve(page_app("A replay")), headers=headers),
    ]
    assert [(answer.status_code, *answer.json()) for answer in answers] == [(403, "error")] * 3
    assert visitor.state == before


def test_nothing_is_answered_without_the_token(serve, visitor):
    before, watching = visitor.state, serve(page_app("A replay"))
    assert visitor.get(watching).text == "A replay"
    own, other = visitor.base_url, httpx.URL(watching)
    routes = [(each.methods, each.path) for each in play_app(visitor.session).routes]
    assert len(routes) > 10
    for root in ("/", other.path, f"{own.path[:-2]}/", f"{own.path[:-1]}0/", "/%C3%A9/", "//"):
        for [method], path in routes:
            address = own.copy_with(path=root + path[1:])
            answer = visitor.request(method, address, json={"stamp": before["stamp"]})
            assert (answer.status_code, "whole address" in answer.text) == (403, True)
            assert own.path[1:-1] not in f"{answer.text}{answer.headers}"
    assert visitor.get(other.copy_with(path="/")).status_code == 403
    assert visitor.state == before


def test_a_forwarded_port_and_a_link_to_the_page_are_welcome(visitor):
    forwarded = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert visitor.play_first(headers=forwarded).status_code == 200
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert (
        "frame-ancestors 'none'"
        in visitor.get("/", headers=link).headers["content-security-policy"]
    )
    assert visitor.get("/api/state", headers=link).status_code == 403


def test_a_move_sent_twice_is_played_once(visitor):
    stamp = visitor.state["stamp"]
    after = visitor.play_first(stamp=stamp).json()
    again = visitor.play_first(stamp=stamp)
    assert again.status_code == 409
    assert "has moved on" in again.json()["error"]
    assert visitor.state == after


@pytest.mark.parametrize("name", ["duel", "skirmish"])
def test_a_bad_command_gets_a_clear_answer_and_changes_nothing(serve, name):
    visitor = Visitor(serve, Session(name, "adept", seed=3))
    before = visitor.state
    offered = [option["actions"] for option in before["question"]["options"]]
    illegal = min(set(range(200)) - {actions[0] for actions in offered})
    for command, entries, status, message in [
        ("move", {"actions": [illegal]}, 400, "not on offer"),
        ("move", {"actions": [-1]}, 400, "not on offer"),
        ("move", {"actions": [10**30]}, 400, "not on offer"),
        ("move", {"actions": offered[0] * 2}, 400, "not on offer"),
        ("move", {"actions": []}, 400, "No choice"),
        ("move", {"actions": offered[0], "count": 2}, 400, "not 2"),
        ("move", {"actions": [True]}, 422, "actions.0"),
        ("move", {}, 422, "actions"),
        ("move", {"actions": [0] * 9000}, 413, "at most"),
        ("undo", {}, 400, "nothing to take back"),
        ("select", {"seat": 5}, 400, "no choice to make"),
        ("new", {"opponent": "random", "side": 2}, 400, "side"),
        ("new", {"opponent": "mine:strategy", "side": 0}, 400, "Unknown opponent"),
    ]:
        answer = visitor.command(command, **entries)
        assert (answer.status_code, message in answer.json()["error"]) == (status, True), entries
        assert visitor.state == before


def test_a_command_must_be_json(visitor):
    command = json.dumps({"stamp": visitor.state["stamp"]})
    for content, media_type, status in (command, "text/plain", 415), ("{", "application/json", 422):
        answer = visitor.post(
            "/api/delegate", content=content, headers={"Content-Type": media_type}
        )
        assert (answer.status_code, *answer.json()) == (status, "error")
    assert not visitor.session.human_game.has_moved


def test_only_the_page_s_own_files_are_served(visitor):
    assert visitor.get("/static/play/page.js").headers["content-type"].startswith("text/javascript")
    for path in ("/static/play/..%2Fserver.py", "/static/viewer/page.html", "/docs"):
        assert visitor.get(path).status_code == 404
