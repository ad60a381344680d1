"""From the rules and from play to candidates, and what a ban on each does."""

import warnings
from pathlib import Path

import numpy as np
import pytest

from salle import agents
from salle.agents.arena import play_pairs, scores_of
from salle.envs import built_in_games, load_game
from salle.envs.playbook import playbook_of
from salle.envs.registry import variant
from salle.eval import planted
from salle.eval.design.ablation.experiments import Experiments
from salle.eval.design.ablation.paired_games import Pace, play
from salle.eval.design.ablation.players import Bot, Trained
from salle.eval.design.budget import WorkBudget
from salle.eval.design.findings.game_shape import comebacks, harm_in
from salle.eval.design.findings.strategy_guide import GuideFollower, fit_guide
from salle.training.recipes.bans import Handicap, Taboo
from salle.training.recipes.fine_tune import adapt
from salle.training.runs.run import Budget


def plenty():
    return WorkBudget(1e9, timed=False)


def watched(game, games):
    experiments = Experiments.untrained(game, seed=0)
    return experiments, experiments.survey(plenty(), games)


@pytest.fixture(scope="module")
def edited():
    return watched(load_game("duel", ["cards.Roses middle 6.value=14"]), 600)


def options(game):
    return {each.subject: each for each in playbook_of(game).options}


@pytest.mark.parametrize("name", ["duel:pistols", "skirmish:alley"])
def test_every_option_can_be_done_without_and_has_settings_that_change_the_rules(name):
    game = load_game(name)
    with warnings.catch_warnings(action="ignore"):
        for option in playbook_of(game).options:
            tried = [
                next(iter(option.without.values())),
                *(each[0] for each in option.weaken if each),
            ]
            for changes in tried[: 1 if option.is_core else 2]:
                assert load_game(game, changes).settings != game.settings, option.subject


@pytest.mark.parametrize("name", built_in_games())
def test_every_built_in_game_has_a_playbook(name):
    game = load_game(name)
    playbook = playbook_of(game)
    assert len(playbook.options) >= 3
    for ladders in (playbook.help_for(0), playbook.help_for(1), playbook.against_stalling()):
        assert not variant(game, next(filter(None, ladders))[-1]).plays_like(game)


def test_a_weapon_is_measured_against_the_next_best_and_not_against_bare_hands(tavern):
    sword = options(tavern)["sword"]
    kinds = load_game(tavern, sword.without[0]).names.kinds
    assert (kinds.count("sword"), kinds.count("mace")) == (1, 3)


def test_a_designers_own_things_are_candidates():
    edits = {
        "items.flail": {"kind": "weapon", "bonus": 2},
        "traits.lucky": {"bonus": 1},
        "zones.loft": {"exits": ["alley"]},
        "characters.red duellist": {"pockets": ["flail"], "traits": ["lucky"]},
    }
    found = options(load_game("skirmish:alley", edits))
    assert [found[name].kind for name in ("flail", "lucky", "loft")] == ["weapon", "trait", "zone"]
    assert list(found["lucky"].without) == [0]
    assert found["attack"].is_core
    assert not found["loft"].is_core


def test_only_the_edited_card_is_new_and_conditions_come_from_play(edited):
    experiments, _ = edited
    assert [each.option.subject for each in experiments.candidates if each.is_new] == [
        "Roses middle 14"
    ]
    [condition] = [
        each
        for each in experiments.candidates
        if each.parent == "desperate defence" and each.option.kind == "condition"
    ]
    assert condition.rate > 1.2 * experiments.named("desperate defence")[0].rate


def test_a_renamed_card_has_its_counterpart(duel, edited):
    stock, _ = watched(duel, 100)
    counterpart = edited[0].counterpart(stock.named("roses middle 6")[0], stock)
    assert counterpart.option.subject == "Roses middle 14"


def test_the_step_before_an_assassination_is_nominated_with_it():
    game = load_game(Path(planted.__file__).with_name("skirmish-ambush.toml"))
    game = variant(game, {"characters.blue duellist.zone": "west end"})  # or it ends a Charge
    experiments = Experiments.untrained(game, seed=0)
    experiments.survey(plenty(), 100)
    sequences = [
        each.option.subject for each in experiments.candidates if each.option.kind == "sequence"
    ]
    assert any(subject.endswith("then assassinate") for subject in sequences), sequences


def test_a_sequence_is_barred_only_after_its_first_step_and_for_one_side(duel):
    first, then = options(duel)["dodge"], options(duel)["desperate defence"]
    taboo = Taboo(then.actions, then.decisions, after=first.actions)
    player, main = (
        Trained(agents.load("master", duel).network),
        playbook_of(duel).main_decisions,
    )
    last, uses = {}, set()

    def watch(batch, rows, actions):
        decisions = duel.decisions_of(batch.observation[rows])
        for row, action, decision in zip(rows, actions, decisions, strict=True):
            seat = int(batch.seat[row])
            if action in then.actions and batch.action_mask[row].sum() > 1:
                uses.add((seat, last.get((row, seat)) in first.actions))
            if decision in main:
                last[row, seat] = action

    play([Handicap(duel, 0, taboo)], player, range(200), 0, plenty(), watch)
    assert uses == {(0, False), (1, False), (1, True)}


def test_games_are_the_same_whether_handicaps_are_played_together_or_apart(duel):
    player = Trained(agents.load("master", duel).network)
    bans = [Handicap(duel), *(Handicap(duel.intervene(0, ban), 0) for ban in ("dodge", "flee"))]
    together = Pace(1.0).play_all(bans, player, 0, WorkBudget(300, timed=False))
    for handicap, played in zip(bans, together, strict=True):
        [alone] = play([handicap], player, range(len(played.results)), 0, plenty())
        assert np.mean(alone.results["reward"] == played.results["reward"]) > 0.9
    assert together[1].scores(0).mean() < together[0].scores(0).mean() - 0.1


def test_adapting_teaches_both_sides_of_a_ban_and_leaves_the_first_player_alone(edited):
    experiments, _ = edited
    [tactic] = experiments.named("dodge")
    tactic.prepare(experiments.game)
    before = experiments.policy.network.second.clone()
    network = adapt(experiments.policy.network, tactic.handicaps, Budget(steps=1), seed=0).network
    flags = network.scalars[len(experiments.policy.network.scalars) :]
    assert flags.abs().sum(1).gt(0).tolist() == [True, True]
    assert tactic.handicaps[0].notices(network).tolist() == [[1, 0], [0, 1]]
    assert experiments.policy.network.second.equal(before)


def test_the_guide_agrees_with_the_player_and_beats_a_weak_bot(edited):
    experiments, survey = edited
    guide = fit_guide(survey)
    assert guide["agreement"] > 0.6
    players = GuideFollower(experiments.game, guide), agents.load("greedy", experiments.game)
    assert scores_of(play_pairs(experiments.game, players, 300, 0)).mean() > 0.55


def test_the_map_shows_where_the_harm_fell():
    guarded = load_game("duel", {"armours.helmet.upper": 30, "fighter.armour": ["helmet"]})
    _, survey = watched(guarded, 100)
    upper, middle, lower = harm_in(survey, plenty())[0]["places"]
    assert (upper["share"], middle["share"] + lower["share"]) == (0, pytest.approx(1))
    assert middle["by_winner"] > 0.5


def test_there_are_fewer_comebacks_in_a_lopsided_game(edited):
    _, lopsided = watched(
        load_game(
            "duel", {"player_1.hit_points": 2, "player_1.max_hand": 2, "player_1.new_draw": 2}
        ),
        300,
    )
    assert comebacks(lopsided)["from_behind"]["high"] < comebacks(edited[1])["from_behind"]["low"]


def test_a_social_attacks_chances_are_the_turns_on_which_one_could_talk():
    experiments = Experiments.untrained(load_game("skirmish"), seed=0)
    experiments.survey(plenty(), games=40)
    [talk], [manner] = experiments.named("social attack"), experiments.named("deceptive")
    assert talk.chances >= manner.chances > talk.uses > 0


def test_a_side_that_is_made_to_try_a_move_does_so_once_at_its_first_chance(duel):
    move = options(duel)["desperate defence"]
    taboo, first_chances = Taboo(move.actions, move.decisions, compels=True), {}
    later = set()

    def watch(batch, rows, actions):
        for row, action in zip(rows, actions, strict=True):
            if batch.action_mask[row, move.actions[0]] and batch.seat[row] == 0:
                if row in first_chances:
                    later.add(action in move.actions)
                first_chances.setdefault(row, action in move.actions)

    play([Handicap(duel, 0, taboo)], Bot("tactician"), range(100), 0, plenty(), watch)
    assert (set(first_chances.values()), later) == ({True}, {True, False})


def test_bots_play_the_same_games_compiled_or_step_by_step(duel):
    arguments = [Handicap(duel)], Bot("tactician"), range(5, 55), 0, plenty()
    [compiled], [stepped] = play(*arguments), play(*arguments, lambda *_: None)
    assert compiled.results.tobytes() == stepped.results.tobytes()


def test_every_adaptation_starts_from_the_level_and_not_from_the_first_player(duel, monkeypatch):
    experiments = Experiments.trained(duel, WorkBudget(1, timed=False), seed=0)
    level, starts = agents.load("master", duel).network, []
    assert not experiments.player.network.second.equal(level.second)

    def noted(network, *rest, **options):
        starts.append(network)
        return adapt(network, *rest, **options)

    monkeypatch.setattr("salle.eval.design.ablation.experiments.adapt", noted)
    experiments.learn_pace(plenty())
    experiments.adaptation(0, [], WorkBudget(1, timed=False))
    assert [each.second.equal(level.second) for each in starts] == [True]


def test_trained_players_can_play_rules_whose_observations_differ_in_one_go():
    games = [load_game("skirmish:alley", each) for each in ({}, {"items.sword.uses": 2})]
    assert games[0].layout.size != games[1].layout.size
    experiments = Experiments.untrained(games[0], seed=0)
    played = Pace(1e9).play_all([*map(Handicap, games)], experiments.player, 0, plenty())
    assert len(played) == 2


def test_an_ability_can_be_weakened_by_its_cost_its_range_or_everything_at_once():
    sling = {"kind": "gear", "when": "used", "target": "foe", "range": 2, "do": "injure 3"}
    edits = {"items.sling": sling, "characters.red duellist.pockets": ["sling"]}
    game = load_game("skirmish:alley", edits)
    tops = (variant(game, each[-1]).parsed.items["sling"] for each in options(game)["sling"].weaken)
    weakest = [(each.do, each.uses, each.range, each.energy) for each in tops]
    assert (["injure 3"], None, 2, 2) in weakest  # all the Energy that a character has
    assert (["injure 3"], None, 0, None) in weakest
    assert (["injure 1"], 1, 0, None) in weakest
