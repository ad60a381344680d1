"""Tests of the skirmish author's claims: python examples/claims/measure.py [CLAIM...]

Each prints scores or shares with 95% intervals. docs/claims.md reads them.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from salle import agents
from salle.envs import Game, Position, batch, load_game
from salle.envs.batching import Batch
from salle.envs.events import Event
from salle.envs.records import Ints
from salle.envs.skirmish.terms import FIRST_ATTACK, Decision, Happening, Move
from salle.eval import match
from salle.eval.intervals import Estimate, estimate

MOB = Path(__file__).with_name("mob.toml")
GAMES, WATCHED_GAMES = 1000, 200

Figures = Iterator[tuple[str, Estimate]]
Meddler = Callable[[Batch, Ints, Ints], Ints]  # given the tactician's actions in some rows


def red_score(game: Game, meddle: Meddler) -> Estimate:
    """Between tacticians, some of whose choices are overruled."""
    games, tactician = batch(game, GAMES, seed=0), agents.load("tactician", game, seed=0)
    rows = np.arange(GAMES)
    while len(rows):
        actions = tactician.act_batch(games.observation[rows], games.action_mask[rows])
        games.step(meddle(games, rows, actions), rows)
        rows = rows[~games.done[rows]]
    return estimate((games.reward[:, 0] + 1.0) / 2)


def under_orders(game: Game, orders: Callable[[int], Sequence[str]]) -> Estimate:
    """Each red seat takes the first of its orders that is on offer."""
    ranks = np.zeros((len(game.seats), len(game.action_names)))
    for seat in np.flatnonzero(np.array(game.side_of_seat) == 0):
        for rank, name in enumerate(reversed(orders(seat)), 1):
            ranks[seat, game.action_names.index(name)] = rank

    def obey(games: Batch, rows: Ints, actions: Ints) -> Ints:
        offered = ranks[games.seat[rows]] * games.action_mask[rows]
        return np.where(offered.any(axis=1), offered.argmax(axis=1), actions)

    return red_score(game, obey)


def turns(game: Game, red: str, blue: str) -> Iterator[list[list[Event]]]:
    """For each game, the events of each turn."""
    players = [agents.load(name, game, seed=0) for name in (red, blue)]
    for seed in range(WATCHED_GAMES):
        position, found = Position.new(game, seed, record=True), [[]]
        while not position.over:
            position.step(players[position.side_of_seat[position.seat]].act(position.observe()))
        for event in position.events:
            found += [[]] * (event.kind == Happening.TURN)
            found[-1].append(event)
        yield found


def ordinary_tavern(**rulings: object) -> Game:
    """With the usual Social Defence, which the built-in one raises to keep it a brawl."""
    names = load_game("skirmish").settings["characters"]
    usual = {name: {"social_defence": 10} for name in names}
    return load_game("skirmish", {"characters": usual, "rulings": rulings})


def share(outcomes: Sequence[bool]) -> Estimate:
    return estimate(np.array(outcomes, float))


def singly() -> Figures:
    for merged in (True, False):
        game = load_game(MOB, {"rulings.group_attacks": merged})
        yield "as a group" if merged else "singly", under_orders(game, lambda _: ["attack"])


def targets() -> Figures:
    game = load_game(
        MOB, {"characters.hero": {"count": 3, "profile": "standard", "max_injuries": 3}}
    )
    heroes = game.seats[-3:]
    yield "all on one", under_orders(game, lambda _: ["attack", *heroes])
    yield "spread", under_orders(game, lambda seat: ["attack", *np.roll(heroes, seat)])


def specials() -> Figures:
    game = load_game(MOB)
    yield "ten attack", under_orders(game, lambda _: ["attack"])
    for special in ("grab", "disarm", "parry", "knock"):
        orders = [[special, "attack"]] * 2 + [["attack"]] * 8
        yield f"two {special}", under_orders(game, orders.__getitem__)


def assassinate() -> Figures:
    for name in ("gatehouse", "bathhouse", "ballroom"):
        game, felled = load_game(f"skirmish:{name}"), []
        attack = game.action_names.index("assassinate") - FIRST_ATTACK
        for events in (turn for played in turns(game, "sneak", "tactician") for turn in played):
            fallen = {each.seat for each in events if each.kind == Happening.DEFEAT}
            blows = [e for e in events if e.kind == Happening.ATTACK and e.amount == attack]
            felled += [blow.subject in fallen for blow in blows]
        yield f"{name}, share of {len(felled)} that fell", share(felled)


def shirt() -> Figures:
    """Red keeps it for an injury that would put it out, or a special one. Blue tears at once."""

    def tear(games: Batch, rows: Ints, actions: Ints) -> Ints:
        game, seen, masks = games.game, games.observation[rows], games.action_mask[rows]
        for at in np.flatnonzero(game.decisions_of(seen) == Decision.BLOCK):
            me = game.view({"observation": seen[at], "action_mask": masks[at]}).me
            coming = [int(each.split()[-1]) for each in me.conditions if "injuries coming" in each]
            worst = max(np.flatnonzero(masks[at, : Move.BLOCK_KILL + 1]))
            is_grave = worst > Move.BLOCK_INJURY or me.injuries + sum(coming) >= me.max_injuries
            actions[at] = worst if is_grave or me.side == "blue" else Move.WAIT
        return actions

    for name in ("alley", "tavern"):
        yield f"{name}, keeping it", red_score(load_game(f"skirmish:{name}"), tear)


def alert() -> Figures:
    for bonus in (5, 0):
        game = ordinary_tavern(alert_bonus=bonus)
        yield f"charmer, with Alert worth +{bonus}", match(game, "charmer", "tactician", GAMES)


def sway() -> Figures:
    for name, game in ("tavern", ordinary_tavern()), ("ballroom", load_game("skirmish:ballroom")):
        returned = []
        for played in turns(game, "charmer", "tactician"):
            events = [each for turn in played for each in turn]
            back = {each.seat for each in events if each.kind == Happening.WON_BACK}
            swayed = {each.seat for each in events if each.kind == Happening.SWAYED}
            returned += [seat in back for seat in swayed]
        yield f"{name}, share of {len(returned)} swayed who came back", share(returned)
    for ruling in ("removes", "turns"):
        game = ordinary_tavern(social_defeat=ruling)
        yield f"charmer, when a defeat {ruling}", match(game, "charmer", "tactician", GAMES)


CLAIMS = {
    each.__name__: each for each in (singly, targets, specials, assassinate, shirt, alert, sway)
}

if __name__ == "__main__":
    if unknown := {*sys.argv[1:]} - {*CLAIMS}:
        sys.exit(f"There is no claim '{unknown.pop()}'. Choose from {', '.join(CLAIMS)}.")
    for claim in sys.argv[1:] or CLAIMS:
        for what, figure in CLAIMS[claim]():
            print(f"{claim}: {what}: " + "{score:.3f} ({low:.3f}-{high:.3f})".format(**figure))
