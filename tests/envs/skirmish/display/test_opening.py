import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from salle.cli import main
from salle.envs import Position, load_game
from salle.envs.playbook import playbook_of
from salle.envs.skirmish.display.opening import first_turn, prospects_in


@pytest.mark.parametrize("name", ["tavern", "heist", "mill", "alley"])
def test_it_agrees_with_what_each_character_observes(name):
    game = load_game(f"skirmish:{name}")
    position, roles = Position.new(game, 0), game.names.roles
    for own in prospects_in(game, first_turn(game)):
        view = game.view(position.observe(roles.index(own["name"])))
        foes = [each for each in view.characters.values() if each.side != own["side"]]
        assert set(own["sees"]) == {each.role for each in foes if each.seen and each.standing}
        assert {each["target"] for each in own["hits"]} <= set(own["sees"])


def test_only_the_archers_can_hit_across_the_tavern_until_the_foe_is_a_charge_away(tavern):
    def blows(game):
        return {
            own["name"]: {each["means"] for each in own["hits"]}
            for own in playbook_of(game).opening().prospects
            if own["hits"] and own["side"] == "red"
        }

    assert blows(tavern) == {"red archer": {"bow"}}
    near = load_game(tavern, "characters.blue archer.zone=taproom")
    assert blows(near)["red swordsman"] == {"sword, charging"}


def test_the_picture_is_drawn_with_nothing_compiled(in_tmp):
    script = """
from salle.cli import main
from salle.envs.jit.decorators import _watcher
assert main(["rules", "skirmish:mill", "--picture", "map.png"]) == 0
assert not any(kernel.overloads for kernel in _watcher.kernels)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert np.array(Image.open("map.png")).std() > 10


@pytest.mark.parametrize(
    ("game", "file", "cause"), [("duel", "map.png", "has none"), ("skirmish", "map.svg", ".png")]
)
def test_a_picture_that_cannot_be_made_is_refused(game, file, cause, capsys, in_tmp):
    assert main(["rules", game, "--picture", file]) == 2
    assert cause in capsys.readouterr().err
