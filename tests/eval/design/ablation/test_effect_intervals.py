import numpy as np
import pytest

from salle.envs.playbook import RuleOption
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import Moments, across, screened
from salle.eval.design.ablation.experiments import ADAPTATIONS, Adaptation, Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.verdicts import verdict_on
from salle.eval.design.budget import WorkBudget


def tally(luck, truth, games=400):
    return Moments.of(truth + luck.normal(0, 0.35, games))


@pytest.mark.parametrize("games", [30, 400])
@pytest.mark.parametrize("training_spread", [0.0, 0.02, 0.06, 0.18])
def test_an_interval_holds_however_much_training_varies(training_spread, games):
    """Each measure has its own spread, so the others' make no difference."""
    luck = np.random.default_rng(0)
    intervals = [
        across([tally(luck, luck.normal(0.1, training_spread), games) for _ in range(ADAPTATIONS)])
        for _ in range(2000)
    ]
    assert np.mean([each["low"] < 0.1 < each["high"] for each in intervals]) >= 0.94


def test_the_interval_of_bots_is_that_of_their_games():
    luck = np.random.default_rng(0)
    intervals = [across([tally(luck, 0.1, 30)]) for _ in range(2000)]
    assert 0.94 <= np.mean([each["low"] < 0.1 < each["high"] for each in intervals]) <= 0.97


def test_adaptations_that_disagree_are_not_rescued_by_more_games():
    luck = np.random.default_rng(0)
    interval = across([tally(luck, truth, 100_000) for truth in (0.0, 0.1, 0.2)])
    assert interval["low"] < 0 < 0.2 < interval["high"]


def test_screening_many_worthless_tactics_seldom_raises_one():
    luck = np.random.default_rng(1)
    raised = [any(screened(tally(luck, 0.0), 60)["low"] > 0 for _ in range(60)) for _ in range(100)]
    assert np.mean(raised) <= 0.06


@pytest.mark.parametrize(
    ("traits", "uses", "worth", "verdict"),
    [
        ({}, 50, (0.25, 0.02), "dominant"),
        ({"is_core": True}, 50, (0.45, 0.02), "core"),
        ({"is_habit": True}, 5, (0.25, 0.02), "strong"),
        ({}, 50, (0.16, 0.1), "strong"),
        ({}, 50, (0.1, 0.02), "strong"),
        ({}, 50, (0.05, 0.02), "fair"),
        ({}, 50, (0.0, 0.02), "weak"),
        ({}, 0, (0.0, 0.02), "dead"),
        ({}, 0, (0.0, 0.1), "undecided"),
        ({}, 50, (0.2, 0.25), "undecided"),
        ({}, 50, None, "untested"),
    ],
)
def test_a_verdict_follows_from_worth_and_use(traits, uses, worth, verdict):
    tactic = Candidate(
        RuleOption("move", "x", "x", {}, [1], **traits), (0,), chances=100, uses=uses
    )
    effect, reach = worth or (0, 0)
    interval = worth and {"effect": effect, "low": effect - reach, "high": effect + reach}
    no_help = {"effect": -0.1, "low": -0.2, "high": 0.0}
    assert verdict_on(tactic, interval, no_help) == verdict


@pytest.mark.parametrize("trial", [None, {"effect": 0.02, "low": 0.01, "high": 0.03}])
def test_nothing_is_dead_until_a_trial_of_it_has_been_no_help(trial):
    tactic = Candidate(RuleOption("move", "x", "x", {}, [1]), (0,), chances=100)
    assert verdict_on(tactic, {"effect": 0.0, "low": -0.01, "high": 0.01}, trial) == "undecided"


def test_a_placebo_that_seems_to_work_widens_every_interval(duel):
    experiments, luck = Experiments.untrained(duel, 0), np.random.default_rng(0)
    tactic = Candidate(experiments.playbook.options[0], (0, 1))
    own = [tally(luck, 0.2, 5000) for _ in range(3)]

    def low(placebo):
        effects = [
            {tactic.key: each, experiments.placebo.key: tally(luck, placebo, 5000)} for each in own
        ]
        pipeline = Pipeline(
            experiments, adaptations=[Adaptation(0, each, {}, {}) for each in effects]
        )
        return pipeline.worth(tactic)["low"]

    assert low(0.0) > 0.17
    assert low(0.1) < 0.12


def test_a_stage_that_runs_over_is_paid_for_by_the_later_ones():
    whole = WorkBudget(100, timed=False)
    parts = whole.divided(1, 0, 1, 2)
    next(parts).charge(steps=40)
    assert [next(parts).amount, next(parts).amount, whole.left] == [0, 20, 60]
