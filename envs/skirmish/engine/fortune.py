"""How kind the dice have been. It changes nothing in a game, and no seat is shown it.

Each roll adds its stake times its surprise: 1 for a success or 0 for a failure, less the odds. The
stake is fixed before the die is looked at, so every tally averages 0 however anyone plays. A
trainer takes the tallies off what followed a choice, and so tells good play from good luck.
"""

from salle.envs.jit.decorators import rule
from salle.envs.skirmish.bitsets import has, size_of, within
from salle.envs.skirmish.engine.combat.attack_profile import AttackProfile
from salle.envs.skirmish.engine.derived_stats import injuries_left
from salle.envs.skirmish.engine.dice import chances
from salle.envs.skirmish.engine.sides import side_of
from salle.envs.skirmish.rules_record import Rules
from salle.envs.skirmish.state import State
from salle.envs.skirmish.terms import DIE, EFFECTS, FIRST_BARRIER, TAKES_OUT, Keyword, Stake


@rule
def surprise_of(die: int, bonus: int, defence: int) -> float:
    return (1.0 if die + bonus >= defence else 0.0) - chances(bonus, defence) / DIE


@rule
def tally(state: State, rules: Rules, stake: int, seat: int, gain: float) -> None:
    """Add what a seat has gained, as a share of its side. The tallies are red's."""
    side = side_of(state, seat)
    state.board.fortune[stake] += gain * (1 - 2 * side) / size_of(rules.sides[side].members)


@rule
def tally_attack(
    state: State, rules: Rules, blow: AttackProfile, target: int, surprise: float
) -> None:
    if target >= FIRST_BARRIER:
        tally(state, rules, Stake.BARRIER, blow.seat, surprise * (blow.injuries > 0))
        return
    if not blow.injuries or has(blow.keywords, EFFECTS):
        stake = Stake.PARRY if has(blow.keywords, Keyword.PARRY) else Stake.HINDRANCE
        tally(state, rules, stake, target, -surprise)
    if blow.injuries:
        most = rules.sheets[target].max_injuries
        injuries = most if has(blow.keywords, TAKES_OUT) else blow.injuries
        tally_injuries(state, rules, target, injuries, surprise)


@rule
def tally_injuries(state: State, rules: Rules, victim: int, injuries: int, surprise: float) -> None:
    """What is at stake is only what the turn's earlier hits have not done already."""
    moment, left = state.characters[victim].moment, injuries_left(state, rules, victim)
    due = max(0, moment.worst.injuries - moment.borne.injuries)
    after = min(left, injuries if rules.rulings.damage_cap else due + injuries)
    if after <= due or moment.worst.ko + moment.worst.kill > 0:
        return
    side = rules.sides[side_of(state, victim)]
    hunters = rules.sides[1 - rules.sheets[victim].side]
    members = size_of(side.members)
    lost = surprise * (after - due) * members
    tally(state, rules, Stake.INJURY, victim, -lost / side.full_health)
    tally(state, rules, Stake.DEFEAT, victim, -surprise * (after == left))
    if within(hunters.to_defeat | hunters.to_kill, victim):
        tally(state, rules, Stake.QUARRY, victim, -lost / left)
