"""Social injuries, being swayed, changing sides and recovering."""

import pytest

from tests.envs.skirmish.scripted import (
    BLADE,
    HIT,
    MISS,
    PUNCH_ANN,
    PUNCH_BOB,
    SHIRT,
    TROOPER,
    blue,
    curtains,
    gear,
    red,
    scene,
    weapon,
)

COIN = gear("coin")
MANNERS = ("friendly", "scary", "seductive", "deceptive")
TURNS, UNCAPPED = {"social_defeat": "turns"}, {"damage_cap": False}
BOTH_RULINGS = pytest.mark.parametrize("rulings", [{}, TURNS], ids=["removes", "turns"])


def say(target="bob", manner="friendly"):
    return f"{manner}, social attack, {target}"


def crowd(**given):
    """Ann and Cat against Bob and Dan."""
    return scene(**{"cat": red(), "dan": blue()} | given)


def swayed(manner="friendly", bob=None, **given):
    """Ann has just defeated Bob, who by default falls at one injury."""
    fight = crowd(bob=blue(**{"max_injuries": 1} | (bob or {})), **given)
    for _ in range(fight.bob.max_injuries):
        fight.turn(ann=say("bob", manner), dice=[HIT])
    assert not is_himself(fight)
    return fight


def is_himself(fight):
    return fight.bob.standing and fight.bob.side == "blue"


def sway_of(fighter):
    return [each.partition(" by ")[0] for each in fighter.conditions if " by " in each]


@pytest.mark.rule("One track")
def test_words_and_blows_add_up():
    fight = crowd().turn(ann=say(), dice=[HIT]).turn(ann=PUNCH_BOB, dice=[HIT])
    assert (fight.bob.injuries, fight.bob.standing) == (2, True)
    assert not fight.turn(ann=PUNCH_BOB, dice=[HIT]).bob.standing


@pytest.mark.rule("One cap")
@pytest.mark.parametrize(("lot", "is_social"), [(0, False), (1, True)])
def test_the_cap_lets_through_a_word_or_a_blow_by_lot(lot, is_social):
    bob = crowd().turn(ann=say(), cat=PUNCH_BOB, dice=[HIT, HIT], lots=[lot]).bob
    assert (bob.injuries, "social injuries: 1" in bob.conditions) == (1, is_social)


def test_a_worse_blow_shuts_out_a_word():
    fight = crowd(cat=red(items=[weapon("sledge", devastating=1)]))
    bob = fight.turn(ann=say(), cat="attack, sledge, bob", dice=[HIT, HIT]).bob
    assert (bob.injuries, bob.conditions) == (2, ())


def test_a_word_in_the_refund_adds_nothing_to_a_blow():
    fight = crowd().turn(ann=f"guard, everything, {say()}", cat=PUNCH_BOB, dice=[HIT] * 2, lots=[0])
    assert (fight.bob.injuries, fight.bob.conditions) == (1, ())


def test_without_the_cap_words_and_blows_all_count():
    bob = crowd(rulings=UNCAPPED).turn(ann=say(), cat=PUNCH_BOB, dice=[HIT, HIT]).bob
    assert (bob.injuries, bob.conditions) == (2, ("social injuries: 1",))


def test_without_the_cap_the_dice_say_which_came_last():
    def fate(lot):
        fight = crowd(bob=blue(max_injuries=2), rulings=UNCAPPED)
        return fight.turn(ann=say(), cat=PUNCH_BOB, dice=[HIT, HIT], lots=[lot]).bob.fate

    assert {fate(0), fate(1)} == {"swayed", "defeated"}


@pytest.mark.parametrize("rulings", [{}, UNCAPPED], ids=["capped", "uncapped"])
def test_the_dice_choose_between_two_victors(rulings):
    def sway(lot):
        fight = crowd(bob=blue(max_injuries=1), rulings=rulings)
        fight.turn(ann=say(), cat=say("bob", "scary"), dice=[HIT, HIT], lots=[lot])
        return fight.bob.conditions

    assert {sway(0), sway(1)} == {("befriended by red_0",), ("cowed by red_1",)}


@pytest.mark.rule("No shirt against words")
def test_a_shirt_is_not_offered_against_a_social_injury():
    bob = crowd(bob=blue(items=[SHIRT])).turn(ann=say(), dice=[HIT]).bob
    assert (bob.was_offered("block"), bob.injuries) == (None, 1)


def test_without_the_cap_a_shirt_blocks_the_blow_and_not_the_word():
    fight = crowd(bob=blue(items=[SHIRT]), rulings=UNCAPPED)
    fight.turn(ann=say(), cat=PUNCH_BOB, bob="wait, block injury", dice=[HIT, HIT])
    assert (fight.bob.injuries, fight.bob.conditions) == (1, ("social injuries: 1",))


@pytest.mark.rule("The last blow")
@pytest.mark.parametrize(
    ("first", "last", "fate", "sway"),
    [
        (say(), PUNCH_BOB, "defeated", []),
        (PUNCH_BOB, say(), "swayed", ["befriended"]),
        (say(), say("bob", "scary"), "swayed", ["cowed"]),
        (say(), say("bob", "seductive"), "swayed", ["seduced"]),
        (say(), say("bob", "deceptive"), "swayed", ["taken in"]),
    ],
)
def test_the_last_injury_decides_the_kind_of_defeat(first, last, fate, sway):
    fight = crowd(bob=blue(max_injuries=2)).turn(ann=first, dice=[HIT]).turn(ann=last, dice=[HIT])
    assert (fight.bob.fate, sway_of(fight.bob)) == (fate, sway)


@pytest.mark.rule("Healing")
def test_the_swayed_keep_only_their_normal_injuries():
    fight = crowd()
    for order in (say(), PUNCH_BOB, say()):
        fight.turn(ann=order, dice=[HIT])
    assert (fight.bob.fate, fight.bob.injuries) == ("swayed", 1)


@pytest.mark.rule("Swayed")
def test_the_swayed_decide_nothing_and_can_be_robbed_but_not_finished_off():
    fight = swayed(bob={"items": [BLADE]})
    assert "coup de grace" not in fight.ann.choices()
    fight.turn(ann="equip, blade, to hand")
    assert (fight.bob.was_offered("verb"), fight.ann.has("hand")) == (None, ["blade"])
    assert swayed(red={"defeat": "bob"}).winner == "red"


def test_swaying_the_last_enemy_wins():
    assert scene(bob=blue(max_injuries=1)).turn(ann=say(), dice=[HIT]).winner == "red"


def test_the_swayed_have_still_acted_in_their_last_turn():
    fight = crowd(bob=blue(max_injuries=1)).turn(ann=say(), bob=PUNCH_ANN, dice=[HIT, HIT])
    assert (fight.bob.fate, fight.ann.injuries) == ("swayed", 1)


@BOTH_RULINGS
def test_a_grabber_who_is_swayed_lets_go(rulings):
    fight = crowd(bob=blue(max_injuries=1), rulings=rulings)
    fight.turn(bob="grab, unarmed, cat", dice=[HIT]).turn(ann=say(), dice=[HIT])
    assert "grabbed" not in fight.cat.conditions


def test_two_who_sway_each_other_at_once_draw():
    fight = scene(ann=red(max_injuries=1), bob=blue(max_injuries=1))
    fight.turn(ann=say(), bob=say("ann"), dice=[HIT, HIT])
    assert (fight.position.over, fight.winner) == (True, None)


@pytest.mark.rule("Swayed again")
def test_a_second_defeat_by_the_same_side_replaces_the_first():
    fight = swayed(eve=blue())
    for speaker in (fight.cat, fight.dan):
        assert "bob" in speaker.choices("scary, social attack")
    fight.turn(cat=say("yard"), dice=[MISS, MISS])
    fight.turn(cat=say("bob", "scary"), dice=[HIT])
    assert (fight.bob.fate, fight.bob.conditions) == ("swayed", ("cowed by red_1",))


@pytest.mark.rule("Attacking the swayed")
@BOTH_RULINGS
def test_the_victors_side_can_assassinate_its_victim(rulings):
    fight = swayed(bob={"max_injuries": 2}, rulings=rulings)
    assert fight.turn(cat="assassinate, unarmed, bob", dice=[HIT]).bob.fate == "knocked out"


def test_its_own_side_cannot_wound_one_of_the_swayed():
    assert swayed().dan.choices("attack, unarmed") == {"ann", "cat"}


@pytest.mark.rule("Changing sides")
def test_a_convert_fights_for_the_victor_and_shares_its_reward():
    fight = swayed(dan=blue(max_injuries=1), rulings=TURNS)
    assert (fight.bob.side, fight.bob.choices("attack, unarmed")) == ("red", {"dan"})
    position = fight.turn(bob="attack, unarmed, dan", dice=[HIT]).position
    rewards = [position.rewards[side] for side in position.side_of_seat]
    assert [rewards[each.seat] for each in (fight.ann, fight.bob, fight.dan)] == [1, 1, -1]


def test_a_convert_guards_against_its_old_side():
    fight = swayed(rulings=TURNS).turn(bob="guard, everything", ann="move, lane", dan="move, lane")
    assert (fight.ann.zone, fight.dan.zone) == ("lane", "yard")


def test_two_who_convert_each_other_at_once_swap_sides():
    fight = crowd(ann=red(max_injuries=1), bob=blue(max_injuries=1), rulings=TURNS)
    fight.turn(ann=say(), bob=say("ann"), dice=[HIT, HIT])
    assert (fight.ann.side, fight.bob.side) == ("blue", "red")


def test_a_converted_trooper_leaves_its_group():
    fight = scene(bob=blue(count=3, **TROOPER), rulings=TURNS).turn(ann=say(), dice=[HIT])
    assert sorted(each.side for each in fight.all("bob")) == ["blue", "blue", "red"]
    assert fight.turn(ann=say("yard"), dice=[HIT]).winner == "red"


@pytest.mark.rule("Betrayal")
@BOTH_RULINGS
@pytest.mark.parametrize(("die", "injuries"), [(MISS, 0), (HIT, 1)])
def test_a_victim_who_survives_the_victors_attack_recovers(rulings, die, injuries):
    fight = swayed(bob={"max_injuries": 2}, rulings=rulings).turn(cat=PUNCH_BOB, dice=[die])
    assert (is_himself(fight), fight.bob.injuries, sway_of(fight.bob)) == (True, injuries, [])


def test_a_victim_who_does_not_survive_stays_down():
    assert swayed().turn(cat=PUNCH_BOB, dice=[HIT]).bob.fate == "defeated"


def test_a_victim_can_be_betrayed_in_the_refund_of_the_same_turn():
    fight = crowd(bob=blue(max_injuries=1))
    fight.turn(ann=say(), cat=f"guard, everything, {PUNCH_BOB}", dice=[HIT, MISS])
    assert is_himself(fight)


@pytest.mark.rule("Robbery")
@BOTH_RULINGS
@pytest.mark.parametrize(("die", "recovers"), [(MISS, True), (HIT, False)])
def test_a_victim_recovers_if_the_victors_are_caught_robbing_it(rulings, die, recovers):
    fight = swayed(bob={"pockets": [COIN]}, dan=blue("gate", social_defence=0), rulings=rulings)
    assert is_himself(fight.turn(cat="steal, coin", stealth=[die])) == recovers


@pytest.mark.rule("Won back")
@BOTH_RULINGS
def test_a_victims_own_side_can_talk_it_round(rulings):
    fight = swayed(bob={"max_injuries": 2}, rulings=rulings)
    assert not is_himself(fight.turn(dan=say(), dice=[HIT]))
    assert is_himself(fight.turn(dan=say(), dice=[HIT]))
    assert (fight.bob.injuries, sway_of(fight.bob)) == (0, [])


@pytest.mark.rule("Fear fades")
@BOTH_RULINGS
@pytest.mark.parametrize("manner", ["scary", "friendly"])
def test_only_fear_ends_with_the_victors_defeat(manner, rulings):
    fight = swayed(manner, ann=red(max_injuries=1), rulings=rulings)
    assert is_himself(fight.turn(dan=PUNCH_ANN, dice=[HIT])) == (manner == "scary")


@BOTH_RULINGS
def test_two_who_cow_each_other_at_once_both_recover(rulings):
    fight = crowd(ann=red(max_injuries=1), bob=blue(max_injuries=1), rulings=rulings)
    fight.turn(ann=say("bob", "scary"), bob=say("ann", "scary"), dice=[HIT, HIT])
    assert (fight.ann.standing, fight.ann.side, is_himself(fight)) == (True, "red", True)


@pytest.mark.rule("Weakness")
@BOTH_RULINGS
@pytest.mark.parametrize("manner", ["scary", "deceptive"])
def test_fear_ends_when_the_victor_has_one_injury_left(manner, rulings):
    fight = swayed(manner, rulings=rulings)
    recovered = [is_himself(fight.turn(dan=PUNCH_ANN, dice=[HIT])) for _ in range(2)]
    assert recovered == [False, manner == "scary"]


@pytest.mark.rule("Disillusion")
@pytest.mark.parametrize("manner", MANNERS)
def test_only_a_friendship_ends_when_the_victor_attacks_the_victims_friends(manner):
    fight = swayed(manner)
    assert not is_himself(fight.turn(cat="attack, unarmed, dan", dice=[MISS]))
    fight.turn(ann="attack, unarmed, dan", dice=[MISS])
    assert is_himself(fight) == (manner == "friendly")


def test_an_attack_out_of_sight_disillusions_nobody():
    fight = swayed(dan=blue("lane"), edges=curtains("yard lane"))
    fight.turn(ann="move, lane").turn(ann="attack, unarmed, dan", dice=[MISS], noises=[HIT])
    assert not is_himself(fight)


@pytest.mark.rule("One recovery")
@BOTH_RULINGS
def test_a_second_social_defeat_is_for_good(rulings):
    fight = swayed(rulings=rulings)
    assert is_himself(fight.turn(cat=PUNCH_BOB, dice=[MISS]))
    fight.turn(ann=say(), dice=[HIT])
    assert not is_himself(fight.turn(cat=PUNCH_BOB, dice=[MISS]))


def test_a_convert_who_cannot_recover_is_put_out_of_the_fight_instead():
    fight = swayed(rulings=TURNS).turn(dan=say(), dice=[HIT]).turn(ann=say(), dice=[HIT])
    assert fight.turn(dan=say(), dice=[HIT]).bob.fate == "swayed"
