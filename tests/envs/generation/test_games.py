"""The generated games are the same everywhere, varied, free of warnings, and playable."""

import hashlib
import json
import warnings
from collections import Counter

import numpy as np
import pytest

from salle.envs import batch, load_game
from salle.envs.core.layout import BOUND
from salle.envs.registry import FAMILIES
from tests.helpers import random_actions

# If one changes, so have the games: choose the held-out lists again, and say so in the changelog.
DIGESTS = {
    "duel": "777314577eea0f96",
    "skirmish": "b9aab12f9a24b1af",
}


def files_of(family, numbers):
    return list(map(FAMILIES[family].generated().rules, numbers))


def keys_in(tables):
    return {key for table in tables for key in table}


def entries_of(files, table):
    return [entry for file in files for entry in file.get(table, {}).values()]


@pytest.fixture(scope="module")
def scenarios():
    return files_of("skirmish", range(500))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_games_are_pinned(family):
    text = json.dumps(files_of(family, [*range(100), 1_000_000, 10**30]))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == DIGESTS[family]


@pytest.mark.parametrize("family", FAMILIES)
def test_they_load_without_a_warning_and_have_a_line_of_description(family):
    with warnings.catch_warnings(action="error"):
        for number in range(150):
            description = load_game(f"{family}:generated-{number}").settings["description"]
            assert 20 < len(description) <= 100


def test_most_skirmishes_are_small_and_some_are_large_or_uneven(scenarios):
    sizes = []
    for scenario in scenarios:
        sides = Counter()
        for character in scenario["characters"].values():
            sides[character["side"]] += character.get("count", 1)
        sizes.append(sorted(sides.values()))
    fewer, more = np.transpose(sizes)
    assert (fewer.min(), more.max()) == (1, 30)
    assert 0.55 < np.mean((more >= 2) & (more <= 6)) < 0.75
    assert 0.15 < np.mean((more >= 8) & (more <= 15)) < 0.25
    assert 0.05 < np.mean(more > 15) < 0.12
    assert 0.1 < np.mean(more >= 3 * fewer) < 0.3
    assert {len(scenario["zones"]) for scenario in scenarios} >= {*range(2, 15)}


def test_the_skirmishes_have_every_kind_of_thing(scenarios):
    sides = [scenario.get(side, {}) for scenario in scenarios for side in ("red", "blue")]
    zones, edges = (entries_of(scenarios, table) for table in ("zones", "edges"))
    assert keys_in(sides) >= {"defeat", "kill", "reach", "carry", "hold_out", "peaceful", "banned"}
    assert keys_in(scenarios) >= {"items", "traits", "attacks", "hazards", "objects", "rulings"}
    assert keys_in(scenarios) >= {"abilities", "tie_break"}
    assert keys_in(zones) >= {"light", "hazards", "items", "off_limits", "surface", "below"}
    assert {zone.get("terrain") for zone in zones} == {None, "water", "underwater", "air"}
    assert {edge.get("kind") for edge in edges} == {None, "door", "wall", "climb", "drop", "gap"}
    characters = entries_of(scenarios, "characters")
    assert keys_in(characters) >= {"profile", "beat", "concealed", "max_injuries", "defence"}
    assert keys_in(characters) >= {"abilities", "arrives", "starts_hidden", "injuries"}
    assert {each.get("starts") for each in characters} == {None, "calm", "unready", "newly alert"}
    assert any("orator" in each.get("traits", ()) for each in characters)
    assert any("vs Undead" in str(item) for item in entries_of(scenarios, "items"))
    assert any(each.get("rulings", {}).get("social_defeat") == "turns" for each in scenarios)


def test_an_objective_is_shared_or_is_against_a_side_that_holds_out(scenarios):
    for scenario in scenarios:
        red, blue = (scenario.get(side, {}).keys() - {"banned"} for side in ("red", "blue"))
        assert red == blue or ("hold_out" in red) != ("hold_out" in blue)


def test_the_duels_have_every_kind_of_thing():
    duels = files_of("duel", range(200))
    assert keys_in(duels) >= {
        "cards",
        "weapons",
        "armours",
        "missile_weapons",
        "missiles",
        "abilities",
    }
    rulings = load_game("duel").parsed.rulings.model_dump()
    assert keys_in(duel.get("rulings", {}) for duel in duels) == rulings.keys()
    seats = [duel.get("player_1", {}) for duel in duels]
    assert keys_in(seats) >= {"count", "allies", "skill", "armour", "missile_weapon", "banned"}
    assert {len(duel["suits"]) for duel in duels if "suits" in duel} == {1, 2, 3, 4}
    decks = [duel["deck"] for duel in duels if "deck" in duel]
    sizes = [sum(card["count"] for card in deck) for deck in decks]
    assert min(sizes) < 25 < 100 < max(sizes)
    assert len({card.get("effect") for deck in decks for card in deck}) == 11


@pytest.mark.parametrize("number", range(24))
@pytest.mark.parametrize("family", FAMILIES)
def test_random_play_comes_to_an_end(family, number):
    games, luck = batch(f"{family}:generated-{number}", 1, seed=0), np.random.default_rng(0)
    for _ in range(50_000):
        games.step(random_actions(games.action_mask, luck))
        if games.done[0]:
            break
        assert np.abs(games.observation).max() <= BOUND
    assert games.done[0]
