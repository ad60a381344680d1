"""Games in which one side must do without something, and a network that is told so."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch

from salle.agents.advisor import Advisor
from salle.agents.agent import sample
from salle.agents.neural.features import FeatureExtractor, Features, feature_extractor_for
from salle.agents.neural.network import Network, masked_probabilities
from salle.envs.batching import Batch
from salle.envs.core.kernels import NOBODY
from salle.envs.game import Game
from salle.envs.playbook import playbook_of
from salle.envs.records import Bools, Doubles, Floats, Ints, Mask


class Taboo(NamedTuple):
    """A ban that no rules file can state. It gives way where nothing else is legal."""

    actions: Sequence[int]
    decisions: Sequence[int]
    after: Sequence[int] = ()  # only if the seat's last main choice was one of these
    when: str = ""  # only in this situation of the playbook
    holds: bool = True  # or else only outside it
    compels: bool = False  # it bans everything else instead, at the first chance in each game


@dataclass(frozen=True, eq=False)
class Handicap:
    game: Game  # with whatever the rules can say of it
    side: int = NOBODY
    taboo: Taboo | None = None
    flag: str = ""  # under which both sides are told of it, if the network has learned that one

    def batch(self, size: int, seed: int, first_row: int = 0) -> Batch:
        if self.taboo:
            return _TabooBatch(self.game, size, seed, first_row, self.side, self.taboo)
        return Batch(self.game, size, seed, first_row)

    def extractor(self, network: Network) -> "_Briefed":
        return _Briefed(self, feature_extractor_for(self.game), network)

    @cached_property
    def advisor(self) -> Advisor:
        return Advisor(self.game)

    def notices(self, network: Network) -> Floats:
        """For each seat, the network's flag inputs. All are 0 if it has not learned this one."""
        known, (mine, theirs) = _flags_of(network), _flags(self.flag)
        own = [mine if side == self.side else theirs for side in self.game.side_of_seat]
        rows = [[flag == each for flag in known] for each in own]
        return np.array(rows, np.float32).reshape(len(own), len(known))


class BriefedPlayer:
    """A network that plays under several handicaps at once, told in each game which it has."""

    def __init__(self, network: Network, game: Game):
        self.game, self.network = game, network
        self._extractor = Handicap(game).extractor(network)
        with torch.no_grad():
            self._unfolded = network.unfold(self._extractor)

    @torch.no_grad()
    def act(
        self, observations: Floats, masks: Mask, notices: Floats, advice: Floats, luck: Doubles
    ) -> Ints:
        features = self._extractor.blank(len(masks))
        self._extractor.tell(observations, notices, features)
        logits, _ = self._unfolded(features, torch.from_numpy(advice))
        return sample(masked_probabilities(logits, torch.from_numpy(masks)).numpy() * masks, luck)


def with_flags(network: Network, flags: Sequence[str]) -> Network:
    """A copy to train, with an input of zero weight for each flag and role."""
    names = [name for flag in flags for name in _flags(flag)]
    shape, weights = network.shape, dict(network.state_dict())
    wider = Network(shape._replace(scalars=(*shape.scalars, *names)), torch.Generator())
    weights["scalars"] = torch.cat([weights["scalars"], torch.zeros(len(names), shape.width)])
    wider.load_state_dict(weights)
    return wider


def _flags(flag: str) -> tuple[str, str]:
    return f"me.without {flag}", f"foe.without {flag}"


def _flags_of(network: Network) -> list[str]:
    return [name for name in network.shape.scalars if name.startswith(_flags(""))]


class _Briefed(FeatureExtractor):
    def __init__(self, handicap: Handicap, plain: FeatureExtractor, network: Network):
        super().__init__(handicap.game)
        self.scalars, self.planes = [*_flags_of(network), *plain.scalars], plain.planes
        self.turn_column = plain.turn_column
        self._plain, self._seat = plain, self.layout.slices["seat"].start
        self._notices = handicap.notices(network)

    def blank(self, size: int) -> Features:
        features = self._plain.blank(size)
        width = self._notices.shape[1] + features.inputs.shape[1]
        return features._replace(inputs=torch.empty(size, width))

    def _write(self, observations: Floats, into: Features) -> None:
        self.tell(observations, self._notices[observations[:, self._seat].astype(int)], into)

    def tell(self, observations: Floats, notices: Floats, into: Features) -> None:
        flags, width = notices.shape[1], into.inputs.shape[1]
        plain = torch.empty(len(notices), width - flags) if flags else into.inputs
        self._plain.write(observations, into._replace(inputs=plain))
        if flags:
            torch.cat([torch.from_numpy(notices), plain], 1, out=into.inputs)


class _TabooBatch(Batch):
    def __init__(self, game: Game, size: int, seed: int, first_row: int, side: int, taboo: Taboo):
        self._side, self._taboo, self._playbook = side, taboo, playbook_of(game)
        self._follows = np.zeros((size, len(game.seats)), bool)
        self._is_banned = _among(taboo.actions, len(game.action_names))
        self._is_opener = _among(taboo.after, len(game.action_names))
        self._is_barred = _among(taboo.decisions, len(game.decisions))
        self._is_main = _among(self._playbook.main_decisions, len(game.decisions))
        self._decisions = np.zeros(size, np.int64)
        self._has_tried = np.zeros(size, bool)
        super().__init__(game, size, seed, first_row)

    def _play(self, rows: Ints, actions: Ints) -> int:
        seats = self.seat[rows]
        if (refused := super()._play(rows, actions)) != NOBODY:
            return refused
        if len(actions):
            main = self._is_main[self._decisions[rows]]
            self._follows[rows[main], seats[main]] = self._is_opener[actions[main]]
            self._follows[rows[self.done[rows]]] = self._has_tried[rows[self.done[rows]]] = False
        self._decisions = self.game.decisions_of(self.observation).astype(np.int64)
        self._forbid(rows[self._is_barred[self._decisions[rows]] & (self.side[rows] == self._side)])
        return NOBODY

    def _forbid(self, rows: Ints) -> None:
        taboo = self._taboo
        if taboo.after:
            rows = rows[self._follows[rows, self.seat[rows]]]
        rows = rows[self.action_mask[rows][:, self._is_banned].any(axis=1)]
        if taboo.compels:
            rows = rows[~self._has_tried[rows]]
            self.action_mask[rows] *= self._is_banned
            self._has_tried[rows] = True
            return
        if taboo.when and len(rows):
            situation = self._playbook.situations(self.observation[rows])[taboo.when]
            rows = rows[situation.holds == taboo.holds]
        left = self.action_mask[rows] * ~self._is_banned
        has_another = left.any(axis=1)
        self.action_mask[rows[has_another]] = left[has_another]


def _among(members: Sequence[int], size: int) -> Bools:
    return np.isin(np.arange(size), members)
