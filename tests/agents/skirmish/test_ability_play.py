"""The bots and the network understand abilities and staples."""

import numpy as np
import pytest

from salle import agents
from salle.envs import batch, load_game
from salle.envs.entities import EntityRows
from tests.envs.skirmish.scripted import BLADE, blue, edge, gear, hazard, red, road, scene, trait
from tests.helpers import random_actions


def choice(fight, bot="tactician", after=()):
    position = fight.position.copy()
    position.state["lockstep"] = False
    for name in after:
        position.step(fight.game.action_names.index(name), 0)
    return fight.game.action_names[agents.load(bot, fight.game, 0).act(position.observe(0))]


@pytest.mark.parametrize("bot", ["tactician", "search:200"])
@pytest.mark.parametrize(("injuries", "drinks"), [(0, False), (4, True)])
def test_a_potion_is_drunk_when_it_is_needed(bot, injuries, drinks):
    potion = gear("potion", when="used", do="heal 4", uses=1)
    ann = red(max_injuries=6, injuries=injuries, items=[BLADE, potion])
    fight = scene(ann=ann, bob=blue(max_injuries=6))
    assert (choice(fight, bot) == "potion") == drinks


def test_thorns_are_avoided_while_there_is_another_foe():
    thorny = [trait("thorny", when="is hit", do="injure 1")]
    for order, wanted in (((thorny, []), "blue_1"), (([], thorny), "blue_0")):
        fight = scene(bob=blue(traits=order[0]), cat=blue(traits=order[1]))
        assert choice(fight, after=["attack"]) == wanted


def test_a_curse_is_tried_on_before_it_is_cast():
    def casts(keyword):
        curse = trait("curse", when="used", target="foe", do=f"inflict {keyword} for 3")
        slayer = trait("slayer", bonus="+15 vs Marked")
        return choice(scene(ann=red(traits=[curse, slayer]), bob=blue(defence=18))) == "curse"

    assert (casts("Marked"), casts("Deaf")) == (True, False)


def test_it_takes_the_door_that_opens_and_leaves_the_gas():
    zones = {"yard": {}, "lane": {"exits": ["gate"]}, "square": {"exits": ["gate"]}, "gate": {}}
    edges = {"a": edge("door", defence=15), "b": edge("door", "yard", "square", locked=False)}
    fight = scene(bob=blue("gate"), zones=zones, edges=edges)
    assert choice(fight, after=["move"]) == "square"
    gas = road(yard={"hazards": [hazard("gas", trigger=["Stay"], bonus=10)]})
    fight = scene(bob=blue("gate"), zones=gas, red={"hold_out": 5})
    assert choice(fight) == "move"


def test_a_name_changes_no_probability():
    def named(name):
        ability = {"when": "used", "target": "foe", "range": 2, "do": "inflict Blind for 2"}
        return load_game(
            "skirmish:alley", {f"abilities.{name}": ability, "profiles.standard.abilities": [name]}
        )

    one, other = named("flash"), named("dazzle")
    games, luck = batch(one, 64, seed=0), np.random.default_rng(0)
    for _ in range(12):
        games.step(random_actions(games.action_mask, luck))
    seen = games.observation, games.action_mask
    first, second = (
        agents.load("master", game).probabilities_batch(*seen) for game in (one, other)
    )
    assert np.array_equal(first, second)


def test_rules_with_and_without_abilities_can_share_entity_rows():
    names = "skirmish:alley", "skirmish:mill"
    shown = []
    for name in names:
        games = batch(name, 2, seed=0)
        shown.append(EntityRows(name, names)(games.observation, games.action_mask))
    assert {k: v.shape for k, v in shown[0].items()} == {k: v.shape for k, v in shown[1].items()}
