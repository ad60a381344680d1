"""Scripted duels between Ann (player_0) and Bob (player_1), with cards and actions by name."""

from collections import Counter

from salle.envs.duel.engine.flow import ask
from salle.envs.duel.engine.piles import add, find, remove, take
from salle.envs.duel.terms import FIRST_CARD, NO_CARD, Stage, Stream
from salle.envs.position import Position
from salle.envs.registry import load_game

ANNS_SPARE, BOBS_SPARE = "Rapiers lower 1 Feint", "Roses lower 1 Feint"


def opening(rules=(), seed=0, lockstep=True):
    """A duel as the engine starts it. `rules` is a game, or changes to the default one."""
    game = rules if hasattr(rules, "kernels") else load_game("duel", rules)
    return Script(Position.new(game, seed, lockstep=lockstep, record=True))


def melee(ann=(), bob=(), *, deck=(), rules=(), spares=True, lockstep=True):
    """The first pass, with Ann to attack, these hands, and `deck` as the next cards.

    Each also holds a spare card unless told not to, so that nobody is given a new hand unasked.
    """
    duel = opening(rules, lockstep=lockstep)
    state = duel.state
    for fighter, hand, spare in ((duel.ann, ann, ANNS_SPARE), (duel.bob, bob, BOBS_SPARE)):
        fighter.dealt = [*hand, spare] if spares else [*hand]
        fighter.record.status.has_initiative = fighter is duel.ann
        _move_all(fighter.record.hand, state.deck)
    for fighter in (duel.ann, duel.bob):
        duel.move(fighter.dealt, fighter.record.hand)
    state.board.stage = Stage.INTUITION
    state.result.length = 1
    ask(state, duel.game.rules[0])
    duel.position.refresh()
    duel.position.events.clear()
    duel.stack(*deck)
    return duel


def exchange(attack, defence, *, deck=(), rules=()):
    """Ann has attacked with one card, and Bob has defended with another."""
    return melee([attack], [defence], deck=deck, rules=rules).play(attack, defence)


def _move_all(source, target):
    while source.count:
        add(target, take(source, 0))


def _names(cards):
    return sorted(card.name for card in cards)


class Script:
    def __init__(self, position):
        self.position, self.game, self.state = position, position.game, position.state
        self.ann, self.bob = Fighter(self, 0), Fighter(self, 1)

    def play(self, *actions):
        """Play each action for whoever must act. An Intuition that is not named is declined."""
        for action in actions:
            view = self.game.view(self.position.observe())
            if view.decision == "intuition" and action not in view.actions:
                self.play("wait")
            self.position.step(self.game.action_names.index(action))
        return self

    def stack(self, *cards):
        """Fix the next cards to leave the deck. Those of an earlier call must be gone."""
        self._force_draws([cards], put_back=False)

    def stack_cuts(self, *cuts):
        """Fix the next cuts, each as Ann's card and Bob's."""
        self._force_draws(cuts, put_back=True)

    def dice(self, *pips):
        """Fix the dice of the next shots."""
        self.position.force(Stream.SHOT, *(pip - 1 for pip in pips))

    def contest(self, attacker_wins):
        """Fix the next contest of strength at the attacker's best throw, or the worst."""
        self.position.force(Stream.CONTEST, -1 if attacker_wins else 0)

    def odds(self, action, holds):
        """The exact chance that `holds(duel)` after the action."""
        outcomes = self.position.outcomes(self.game.action_names.index(action))
        return sum(chance for chance, position in outcomes if holds(Script(position)))

    def move(self, cards, pile):
        """Take cards from the deck and put them in another pile."""
        for kind in map(self.kind, cards):
            assert find(self.state.deck, kind) != NO_CARD, "that card is not in the deck"
            remove(self.state.deck, kind)
            add(pile, kind)

    def kind(self, card):
        return self.game.action_names.index(card) - FIRST_CARD

    def cards_in(self, pile):
        return _names(self.game.cards[kind] for kind in pile.cards[: pile.count])

    def events(self, happened):
        return [event for event in self.position.events if event.kind == happened]

    @property
    def ending(self):
        return self.game.endings[self.position.result.ending]

    def _force_draws(self, batches, put_back):
        deck = self.position.copy().state.deck
        for batch in batches:
            kinds = [self.kind(card) for card in batch]
            for card, kind in zip(batch, kinds, strict=True):
                assert find(deck, kind) != NO_CARD, f"{card} is not in the deck"
                self.position.force(Stream.DECK, find(deck, kind))
                remove(deck, kind)
            for kind in kinds if put_back else ():
                add(deck, kind)


class Fighter:
    """One seat. Public figures, such as `hit_points` and `max_hand`, come from its own view."""

    def __init__(self, script, seat):
        self.script, self.seat = script, seat
        self.record = script.state.fighters[seat]
        self.dealt = []

    def __getattr__(self, figure):
        return getattr(self.view.me, figure)

    @property
    def observation(self):
        return self.script.position.observe(self.seat)

    @property
    def view(self):
        return self.script.game.view(self.observation)

    @property
    def choices(self):
        """The legal actions, once the other has declined to play an Intuition."""
        foe = self.script.bob if self is self.script.ann else self.script.ann
        if foe.view.decision == "intuition":
            self.script.play("wait")
        return set(self.view.actions)

    @property
    def damage(self):
        return self.full_hit_points - self.hit_points

    @property
    def hand(self):
        return _names(self.view.hand)

    @property
    def gained(self):
        """The cards in hand that the script did not deal."""
        return sorted((Counter(self.hand) - Counter(self.dealt)).elements())

    @property
    def played(self):
        return _names(self.view.me.played)

    @property
    def known(self):
        return _names(self.view.known)

    @property
    def known_discards(self):
        return _names(self.view.discards)
