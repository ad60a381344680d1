"""Hidden means hidden: dealing afresh what a character cannot see changes nothing that it gets."""

import numpy as np
import pytest

from salle import agents
from salle.envs import load_game, skirmish_v0
from salle.envs.jit.decorators import kernel
from salle.envs.skirmish.engine.derived_stats import refresh
from salle.envs.skirmish.engine.visible_stats import take_bearings
from salle.envs.skirmish.terms import MAX_CARRIED, NONE, Fate, Intent, Move, Slot
from tests.envs.skirmish.generated import generated_scenario
from tests.helpers import random_action, same

FURTIVE = [Move.HIDE, Move.SNEAK, Move.CONCEAL, Move.STEAL]


@kernel
def settle(states, rules):
    refresh(states[0], rules[0])
    take_bearings(states[0], rules[0])


def work_out_afresh(position):
    """As when the stage opened, and so without the drops and draws chosen since."""
    intents = position.state["items"]["intent"]
    chosen, intents[:] = intents.copy(), Intent.KEEP
    settle(position._states, position.game.rules)
    intents[:] = chosen


def furtive_action(mask, luck):
    """Plain random play seldom stays hidden for long."""
    weights = mask.astype(float)
    weights[FURTIVE] *= 6
    return int(luck.choice(len(mask), p=weights / weights.sum()))


def move_the_unseen(position, viewer, luck):
    """Returns how many of those moved were hiding in a zone that the viewer can see."""
    game, state = position.game, position.state
    view, status = game.view(position.observe(viewer)), state["characters"]["status"]
    overlooked = int(state["characters"]["memory"]["overlooks"][viewer])
    zones, lurkers = list(view.zones.values()), 0
    for seat, character in enumerate(view.characters.values()):
        is_held = status["holding"][seat] != NONE or seat in status["holding"][: len(game.seats)]
        if not (character.seen or is_held or character.fate == "expected"):
            is_hiding = overlooked >> seat & 1
            lurkers += zones[status["zone"][seat]].seen
            places = [index for index, zone in enumerate(zones) if is_hiding or not zone.seen]
            status["zone"][seat], status["energy"][seat] = luck.choice(places), luck.integers(2)
            if game.names.abilities:
                state["effects"]["words"][seat] = luck.integers(
                    2, size=state["effects"]["words"].shape[1]
                )
    return lurkers


def change_the_concealed(position, viewer, luck):
    """Each is used up, or goes to some enemy's pocket, or out of the game. Returns how many."""
    state, count = position.state, len(position.game.seats)
    status, items = state["characters"]["status"][:count], state["items"]
    foes = np.flatnonzero(
        (status["side"] != status["side"][viewer]) & (status["fate"] == Fate.STANDING)
    )
    concealed = np.flatnonzero((items["concealed"] != 0) & np.isin(items["holder"], foes))
    for item in concealed:
        change, foe = luck.integers(3), luck.choice(foes)
        if change == 0:
            items["expended"][item] ^= 1
        elif change == 1 and (items["holder"] == foe).sum() < MAX_CARRIED:
            items["holder"][item], items["slot"][item] = foe, Slot.POCKET
        else:
            items["holder"][item], items["slot"][item], items["zone"][item] = NONE, NONE, 0
    return len(concealed)


def all_that_it_gets(env, bots, with_picture):
    seen, *_, info = env.last()
    picture = env.game.draw(seen) if with_picture else np.zeros(0)
    choices = [bot.probabilities(seen).tobytes() for bot in bots]
    return dict(seen), (info, env.render(), picture.tobytes(), choices)


def redeal_in_random_play(game, steps):
    env, luck = skirmish_v0.env(game, "ansi"), np.random.default_rng(0)
    bots = [agents.load(name, game) for name in ("tactician", "sneak", "charmer")]
    env.reset(seed=0)
    lurkers = concealed = 0
    for step in range(steps):
        if env.position.over:
            env.reset()
        position = env.position
        true_state, with_picture = position._states.copy(), step % 100 == 50
        seen, rest = all_that_it_gets(env, bots, with_picture)
        lurkers += move_the_unseen(position, position.seat, luck)
        concealed += change_the_concealed(position, position.seat, luck)
        work_out_afresh(position)
        seen_again, rest_again = all_that_it_gets(env, bots, with_picture)
        assert same(seen, seen_again)
        assert rest == rest_again
        position._states[:] = true_state
        env.step(furtive_action(seen["action_mask"], luck))
    return lurkers, concealed


@pytest.mark.rule("Hidden means hidden")
@pytest.mark.parametrize("name", ["tavern", "heist", "ballroom", "bathhouse"])
def test_redealing_the_hidden_changes_no_observation_mask_info_rendering_or_bot(name):
    # In the tavern everyone is watched from the start, so nobody could hide.
    game = load_game(f"skirmish:{name}", {"rulings.hide_in_plain_sight": name == "tavern"})
    assert min(redeal_in_random_play(game, 400)) > 0


def test_nor_does_it_in_generated_scenarios():
    redealt = [redeal_in_random_play(generated_scenario(seed), 60) for seed in range(12)]
    assert np.sum(redealt, axis=0).min() > 20


def what_the_guard_gets(plan_of_thief, padding=True):
    """The guard waits for five turns, in sight of every zone, and the thief cannot fail a roll."""
    rules = {
        "extends": "skirmish:library",
        "max_turns": 5,
        "zones": {"yard": {"exits": ["lane", "well"]}, "lane": {"exits": ["well"]}, "well": {}},
        "traits": {"unseen": {"needs": ["Stealth"], "bonus": 30}},
        "characters": {
            "guard": {"side": "red", "zone": "yard", "starts": "calm"},
            "thief": {
                "side": "blue",
                "zone": "lane",
                "traits": ["unseen"],
                "pockets": ["letter", "jewel"],
            },
        },
    }
    env = skirmish_v0.parallel_env(rules, render_mode="ansi", padding=padding)
    (seen, infos), got = env.reset(seed=0), []
    while env.agents:
        mine, mask = seen["red_0"], seen["blue_0"]["action_mask"]
        if padding or mine["action_mask"].sum() > 1:
            got.append((*(each.tobytes() for each in mine.values()), infos["red_0"]))
        if mask[Move.HIDE]:
            verbs = [Move.HIDE] if env.position.state["board"]["turn"] == 1 else FURTIVE[:3]
            mask = mask * np.isin(np.arange(len(mask)), verbs)
        seen, *_, infos = env.step({"red_0": 0, "blue_0": plan_of_thief(mask)})
    return got, env.position.transcript([0])


def test_in_parallel_nothing_that_a_hidden_sneak_does_shows_in_the_run_of_steps():
    luck = np.random.default_rng(0)
    still = what_the_guard_gets(lambda mask: int(mask.argmax()))
    for _ in range(10):
        assert what_the_guard_gets(lambda mask: random_action(mask, luck)) == still


def test_nor_does_it_show_without_padding_in_the_steps_in_which_an_agent_acts():
    luck = np.random.default_rng(0)
    still = what_the_guard_gets(lambda mask: int(mask.argmax()), padding=False)
    assert len(still[0]) == 5
    for _ in range(10):
        assert what_the_guard_gets(lambda mask: random_action(mask, luck), False) == still
