import numpy as np
import pytest

from salle.envs.playbook import RuleOption
from salle.eval.design.ablation.candidates import Candidate
from salle.eval.design.ablation.effect_intervals import Moments, across, screened
from salle.eval.design.ablation.experiments import Adaptation, Experiments
from salle.eval.design.ablation.pipeline import Pipeline
from salle.eval.design.ablation.verdicts import verdict_on
from salle.eval.design.budget import WorkBudget


def tally(luck, truth, games=400):
    return Moments.of(truth + luck.normal(0, 0.35, games))


@pytest.mark.parametrize("training_spread", [0.0, 0.02, 0.06])
def test_the_intervals_of_all_tactics_hold_together_however_much_training_varies(training_spread):
    luck, held, trials, tactics = np.random.default_rng(0), 0, 300, 6
    for _ in range(trials):
        runs = [
            [tally(luck, 0.1 + luck.normal(0, training_spread)) for _ in range(3)]
            for _ in range(tactics)
        ]
        intervals = [
            across(own, runs[:at] + runs[at + 1 :], tactics) for at, own in enumerate(runs)
        ]
        held += all(each["low"] < 0.1 < each["high"] for each in intervals)
    assert held / trials >= 0.93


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
    assert verdict_on(tactic, interval) == verdict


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
