"""Several fighters in one seat."""

import pytest

from salle.envs.duel.state import sheet_of
from tests.envs.duel.scripted import BOBS_SPARE, exchange, melee, opening

HIT_FOR_SIX = ("Rapiers middle 6", "Rapiers upper 5")
TRIO = {"player_1.count": 3, "player_1.hit_points": 4, "player_1.max_hand": 2}
AVERAGED = ["new_draw", "fatigue", "skill", "strength", "dexterity", "intuition", "missile_skill"]


def bobs_sheet(duel):
    return sheet_of(duel.state, duel.game.rules[0], 1)


@pytest.mark.rule("Shared hand")
def test_a_group_is_dealt_one_hand_of_all_its_max_hands():
    duel = opening({"player_1.max_hand": 3, "player_1.allies.cat": {"max_hand": 5, "count": 2}})
    assert (duel.bob.members, duel.bob.max_hand, len(duel.bob.hand)) == (3, 13, 13)


@pytest.mark.rule("Averages")
@pytest.mark.parametrize("figure", AVERAGED)
def test_other_figures_are_averaged_and_rounded_down_and_again_when_one_falls(figure):
    allies = {"cat": {figure: 4}, "dan": {figure: 7}}
    rules = {f"player_1.{figure}": 3, "player_1.hit_points": 6, "player_1.allies": allies}
    assert getattr(bobs_sheet(melee(rules=rules)), figure) == 14 // 3
    assert getattr(bobs_sheet(exchange(*HIT_FOR_SIX, rules=rules)), figure) == 11 // 2


@pytest.mark.rule("Front wounds")
def test_wounds_go_to_the_front_member_whose_hit_points_are_their_own():
    rules = {"player_1.hit_points": 7, "player_1.allies.cat": {"hit_points": 20}}
    duel = exchange(*HIT_FOR_SIX, rules=rules)
    assert (duel.bob.members, duel.bob.hit_points) == (2, 1)


def test_the_next_member_steps_up_unhurt_and_the_duel_goes_on():
    rules = {"player_1.hit_points": 2, "player_1.allies.cat": {"hit_points": 3}}
    duel = exchange(*HIT_FOR_SIX, rules=rules)
    assert (duel.ending, duel.bob.members, duel.bob.hit_points) == ("running", 1, 3)


def test_the_group_draws_nothing_in_the_pass_in_which_one_fell():
    assert exchange(*HIT_FOR_SIX, rules=TRIO).bob.gained == []


def test_the_hand_shrinks_to_the_max_hands_of_those_left():
    attack, defence = HIT_FOR_SIX
    kept = ["Roses Dodge"] * 3 + ["Roses upper 6"]
    duel = melee([attack], [defence, *kept], rules=TRIO).play(attack, defence)
    assert (duel.bob.max_hand, duel.bob.view.decision) == (4, "discard")
    assert duel.play(BOBS_SPARE).bob.hand == kept


@pytest.mark.parametrize(("lost", "max_hand"), [(1, 3), (4, 1)])
def test_fatigue_stays_with_the_group_but_leaves_a_max_hand_of_one(lost, max_hand):
    attack, defence = HIT_FOR_SIX
    duel = melee([attack], [defence], rules=TRIO)
    duel.bob.record.status.fatigue_lost = lost
    assert duel.play(attack, defence).bob.max_hand == max_hand


@pytest.mark.rule("Last member")
def test_the_group_loses_when_its_last_member_falls():
    ann, bob = ["Rapiers middle 6", "Roses middle 6"], ["Rapiers upper 5", "Roses upper 5"]
    duel = melee(ann, bob, rules=TRIO | {"player_1.count": 2}).play(ann[0], bob[0])
    assert not duel.position.over
    duel.play(ann[1], bob[1])
    assert (duel.ending, duel.position.rewards) == ("killed", (1, -1))


@pytest.mark.rule("Front armour")
@pytest.mark.parametrize(
    ("front", "back", "damage"), [("cuirass", "none", 0), ("none", "cuirass", 6)]
)
def test_only_the_front_members_armour_protects(front, back, damage):
    rules = {"player_1.armour": front, "player_1.allies.cat": {"armour": back}}
    assert exchange(*HIT_FOR_SIX, deck=["Roses lower 4"], rules=rules).bob.damage == damage


@pytest.mark.rule("Front weapon")
@pytest.mark.parametrize(
    ("front", "back", "ending"), [("fists", "rapier", "knocked out"), ("rapier", "fists", "killed")]
)
def test_only_the_front_members_weapon_strikes(front, back, ending):
    rules = {"player_0.weapon": front, "player_0.allies.cat": {"weapon": back}}
    assert exchange(*HIT_FOR_SIX, rules=rules | {"player_1.hit_points": 6}).ending == ending


@pytest.mark.rule("Front missile weapon")
@pytest.mark.parametrize(
    ("front", "back", "choices"),
    [("pistol", "none", {"fire", "close"}), ("none", "pistol", {"close"})],
)
def test_only_the_front_members_missile_weapon_can_be_fired(front, back, choices):
    rules = {"player_1.missile_weapon": front, "player_1.allies.cat": {"missile_weapon": back}}
    assert opening(rules | {"player_0.missile_weapon": "pistol"}).bob.choices == choices


def test_the_next_member_brings_their_own_weapon_and_armour():
    rules = {
        "player_1.hit_points": 6,
        "player_1.allies.cat": {"weapon": "fists", "armour": "helmet"},
    }
    sheet = bobs_sheet(exchange(*HIT_FOR_SIX, rules=rules))
    assert (sheet.brawling, sheet.armour.upper, sheet.fatigue) == (True, 3, 7)


@pytest.mark.rule("Stepping up")
def test_the_next_member_is_armed_though_the_one_who_fell_was_not():
    duel = melee(["Rapiers middle 6"], rules=TRIO)
    duel.bob.record.status.disarmed = True
    duel.play("Rapiers middle 6", "take the hit")
    assert (duel.bob.members, duel.bob.disarmed) == (2, False)


@pytest.mark.rule("Void attack")
def test_a_stop_hit_that_fells_the_front_member_voids_the_attack_and_ends_the_pass():
    attack, stop_hit, answer = "Rapiers lower 6", "Rapiers upper 3 Stop-hit", "Rapiers middle 5"
    rules = {"player_0.count": 2, "player_0.hit_points": 3}
    duel = melee([attack, answer], [stop_hit], rules=rules).play(attack, stop_hit, answer)
    assert (duel.ann.members, duel.ann.view.passes, duel.ann.played) == (1, 1, [attack, answer])
    assert (duel.ann.has_initiative, duel.ann.called_line) == (True, None)
    assert (duel.bob.damage, duel.bob.hand) == (0, [BOBS_SPARE])
