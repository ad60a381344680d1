import pytest

from salle.envs import load_game
from salle.envs.ladders import ladder, together
from salle.envs.playbook import playbook_of
from salle.envs.registry import variant


def edits(rules, changes):
    return {each.text: each for each in playbook_of(load_game(rules, changes)).edits()}


@pytest.mark.parametrize(
    ("rules", "change", "text"),
    [
        ("duel", "player_1.hit_points=24", "player_1.hit_points = 24"),
        ("duel", "cards.Roses middle 6.value=14", "Roses middle 14 in place of Roses middle 6"),
        ("skirmish", "items.sword.devastating=1", "items.sword.devastating = 1"),
        ("skirmish", "characters.blue archer.count=2", "characters.blue archer.count = 2"),
        ("skirmish:alley", "profiles.swordsman.defence=25", "profiles.swordsman.defence = 25"),
    ],
)
def test_an_edit_is_undone_both_in_full_and_by_the_top_of_its_ladder(rules, change, text):
    [(told, edit)] = edits(rules, change).items()
    assert told == text
    assert variant(edit.undone).plays_like(load_game(rules))
    assert variant(load_game(rules, change), edit.way_back()[-1]).plays_like(load_game(rules))


def test_edits_of_one_table_are_also_taken_together_and_labels_are_no_edits():
    found = edits("skirmish", ["items.sword.bonus=6", "items.sword.devastating=1", "description=x"])
    assert list(found)[-1] == "items.sword.bonus = 6 and items.sword.devastating = 1"
    assert len(found) == 3


def test_a_new_map_is_compared_with_the_library():
    scenario = {
        "extends": "skirmish:library",
        "characters": {
            side: {"side": side, "zone": "pit", "items": ["mace"]} for side in ("red", "blue")
        },
        "zones": {"pit": {}},
    }
    assert list(edits(scenario, "items.mace.bonus=9")) == ["items.mace.bonus = 9"]


def test_ladders_that_are_climbed_together_end_together():
    both = together([ladder("a", now=4, end=0), ladder("b", now=1, end=3), []])
    assert both == [["a=3", "b=2"], ["a=2", "b=2"], ["a=1", "b=3"], ["a=0", "b=3"]]
