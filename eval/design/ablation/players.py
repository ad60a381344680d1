"""Those who play an experiment's games. One of them takes both sides, under any handicap."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from salle.agents.arena import luck_seeds
from salle.agents.loading import load
from salle.agents.neural.features import feature_extractor_for
from salle.agents.neural.network import Network
from salle.agents.registry import AGENT_FAMILIES
from salle.envs.records import Array, Doubles, Floats, Ints, Mask
from salle.training.recipes.bans import BriefedPlayer, Handicap

_FEWEST_APIECE = 32  # games; smaller batches are mostly overhead


class Asked(NamedTuple):
    """The pending decisions of one handicap's games."""

    handicap: Handicap
    observations: Floats
    masks: Mask
    seats: Ints


Chooser = Callable[[Sequence[Asked], Doubles], Ints]  # with one number of luck for each decision


class Player(ABC):
    name: str  # in the plural, as a finding says it
    effort: ClassVar[float]  # of a decision, as against a network's

    @abstractmethod
    def groups(self, handicaps: Sequence[Handicap]) -> Iterable[list[Handicap]]:
        """Those that it can be asked about at once."""

    @abstractmethod
    def chooser(self, group: Sequence[Handicap]) -> Chooser: ...

    def whole_games(self, handicap: Handicap, numbers: range, seed: int) -> Array | None:
        """Their results, if it has a quicker way than to be asked about each decision."""
        return None

    def shares(self, numbers: range, seed: int) -> list[tuple["Player", range]]:
        """Who plays which of these games."""
        return [(self, numbers)]


class Bot(Player):
    """A script reads the rules, so it makes up for a ban with no training."""

    effort = 0.5

    def __init__(self, bot: str):
        self.bot, self.name = bot, f"{bot} bots"

    def groups(self, handicaps: Sequence[Handicap]) -> Iterable[list[Handicap]]:
        return ([each] for each in handicaps)

    def chooser(self, group: Sequence[Handicap]) -> Chooser:
        bot = load(self.bot, group[0].game)
        return lambda asked, luck: bot.act_batch(asked[0].observations, asked[0].masks, luck)

    def whole_games(self, handicap: Handicap, numbers: range, seed: int) -> Array | None:
        compiled = AGENT_FAMILIES[handicap.game.family].compiled_matches
        if handicap.taboo or not compiled:
            return None
        bot, luck = load(self.bot, handicap.game), luck_seeds(seed, 0, np.array(numbers))
        return compiled()(handicap.game, (bot, bot), 0, seed, numbers.start, luck)


class Trained(Player):
    name, effort = "trained players", 1.0

    def __init__(self, network: Network):
        self.network = network

    def groups(self, handicaps: Sequence[Handicap]) -> Iterable[list[Handicap]]:
        """In each, the network is shown the same things. A ban changes no card or odds."""
        groups = defaultdict(list)
        for each in handicaps:
            shown, layout = feature_extractor_for(each.game), each.game.layout
            tables, catalogue = tuple(layout.tables.items()), layout.catalogue.tobytes()
            groups[*shown.scalars, *shown.planes, layout.size, tables, catalogue].append(each)
        return groups.values()

    def chooser(self, group: Sequence[Handicap]) -> Chooser:
        player = BriefedPlayer(self.network, group[0].game)
        notices = {each: each.notices(self.network) for each in group}

        def choose(asked: Sequence[Asked], luck: Doubles) -> Ints:
            shown = (
                (seen, masks, notices[own][seats], own.advisor(seen, masks))
                for own, seen, masks, seats in asked
            )
            observations, masks, told, advice = map(np.concatenate, zip(*shown, strict=True))
            return player.act(observations, masks, told, advice, luck)

        return choose


class Panel(Trained):
    """Several trained players, who share the games so that the whims of one count for less."""

    def __init__(self, members: Sequence[Trained]):
        super().__init__(members[0].network)
        self._members = members

    def shares(self, numbers: range, seed: int) -> list[tuple[Player, range]]:
        members, size = self._members, len(numbers)
        parts = max(1, min(len(members), size // _FEWEST_APIECE))
        return [
            (
                members[(seed + numbers.start + part) % len(members)],
                numbers[part * size // parts : (part + 1) * size // parts],
            )
            for part in range(parts)
        ]
