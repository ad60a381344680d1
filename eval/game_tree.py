"""Every way that a small game can go, as a table of the two sides' sequences of choices.

A seat's information set is all that it has been shown and all that it has played, so the table is
right even where a single observation forgets something.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from salle.envs.core.chance import MAX_FORCED
from salle.envs.core.kernels import NOBODY, WAIT
from salle.envs.errors import InputError
from salle.envs.events import Log
from salle.envs.game import Game
from salle.envs.records import Doubles, Floats, Ints, Mask, zeros
from salle.envs.registry import GameSource, load_game
from salle.eval.results import TreeSize

MAX_STEPS = 250_000  # of the engine: a few seconds' work
EMPTY = 0  # the sequence of a seat that has not chosen yet

_START = -1  # in place of an action

_Outcomes = dict[tuple[int, bytes], float]  # by the seat to act and the state


class InformationSet(NamedTuple):
    parent: int  # the seat's own sequence up to here
    view: int  # its row in `observations` and `masks`
    actions: Ints
    sequences: slice  # one for each action


@dataclass(frozen=True, eq=False)
class Choices:
    """All that one side may be asked. A set comes after the one that leads to it."""

    sets: list[InformationSet]
    observations: Floats
    masks: Mask

    @property
    def sequences(self) -> int:
        return int(self.sets[-1].sequences.stop) if self.sets else 1

    @property
    def recalls(self) -> bool:
        """Whether the observation alone tells the information sets apart."""
        return len(self.sets) == len(self.observations)


@dataclass(frozen=True, eq=False)
class GameTree:
    """Every way that a small game can go. `build_tree` makes it."""

    game: Game
    sides: tuple[Choices, Choices]
    nodes: int  # decisions and endings
    # A row for each kind of ending.
    sequences: Ints  # what each side must choose to reach it
    chances: Doubles  # its probability if they do
    rewards: Doubles  # to side 0

    def rewards_to(self, side: int) -> Doubles:
        return -self.rewards if side else self.rewards

    def size(self) -> TreeSize:
        return {
            "nodes": self.nodes,
            "information_sets": sum(len(side.sets) for side in self.sides),
            "observations": sum(len(side.observations) for side in self.sides),
        }


def build_tree(game: GameSource, max_steps: int = MAX_STEPS) -> GameTree:
    """Play out every deal and every choice of a small game.

    Args:
        game: Rules for one against one, such as "duel:pocket". The default duel is far too large.
        max_steps: The most steps of the engine to spend. The default takes a few seconds.

    Returns:
        The tree, which `exact_exploitability` and `Equilibrium` take in place of rules.

    Raises:
        InputError: The game has more than two seats, or takes more than `max_steps`.
    """
    game = load_game(game)
    if len(game.seats) != len(game.sides):
        raise InputError(
            f"{game.name} has {len(game.seats)} seats. Only one against one can be solved exactly, "
            "since allies do not share what they know. Try duel:pocket."
        )
    engine = _Engine(game, max_steps)
    memories = _Memory(), _Memory()
    endings: dict[tuple[int, int, float], float] = defaultdict(float)
    nodes = 0
    waiting = [(*node, chance, [EMPTY, EMPTY]) for node, chance in engine.openings().items()]
    while waiting:
        seat, state, chance, sequences = waiting.pop()
        nodes += 1
        if seat == NOBODY:
            endings[sequences[0], sequences[1], engine.reward(state)] += chance
            continue
        side = game.side_of_seat[seat]
        choice = memories[side].recall(sequences[side], *engine.observe(state, seat))
        for sequence, action in enumerate(choice.actions.tolist(), choice.sequences.start):
            onward = sequences.copy()
            onward[side] = sequence
            for node, share in engine.outcomes(state, seat, action).items():
                waiting.append((*node, chance * share, onward))
    return GameTree(
        game,
        (memories[0].choices(game), memories[1].choices(game)),
        nodes,
        sequences=np.array([ending[:2] for ending in endings], np.int64),
        chances=np.array(list(endings.values())),
        rewards=np.array([ending[2] for ending in endings]),
    )


class _Memory:
    """Numbers one side's observations, information sets and sequences as they turn up."""

    def __init__(self) -> None:
        self._views: dict[tuple[bytes, bytes], int] = {}
        self._sets: dict[tuple[int, int], InformationSet] = {}
        self._sequences = 1

    def recall(self, parent: int, observation: Floats, mask: Mask) -> InformationSet:
        view = self._views.setdefault((observation.tobytes(), mask.tobytes()), len(self._views))
        if (parent, view) not in self._sets:
            actions, first = np.flatnonzero(mask), self._sequences
            self._sequences += len(actions)
            sequences = slice(first, self._sequences)
            self._sets[parent, view] = InformationSet(parent, view, actions, sequences)
        return self._sets[parent, view]

    def choices(self, game: Game) -> Choices:
        rows = np.frombuffer(bytearray().join(row for row, _ in self._views), np.float32)
        masks = np.frombuffer(bytearray().join(mask for _, mask in self._views), np.int8)
        return Choices(
            list(self._sets.values()),
            rows.reshape(-1, game.layout.size),
            masks.reshape(-1, len(game.action_names)),
        )


class _Engine:
    """What `Position.outcomes` does, on bare states: many times faster, and equal ones merge."""

    def __init__(self, game: Game, max_steps: int):
        self._game, self._max_steps, self._steps = game, max_steps, 0
        self._states, self._logs = zeros(game.state_type), zeros(Log)
        self._scratch = zeros(game.scratch_type)
        self._row = np.zeros(game.layout.size, np.float32)
        self._mask = np.zeros(len(game.action_names), np.int8)
        self._canonicalize = game.canonicalizer(self._states)
        # Views into the state, made once because looking a field up is slow.
        self._bytes = self._states.view(np.uint8).data
        self._reward = self._states["result"]["reward"]
        chance_record = self._states["chance"]
        self._chance_bytes = chance_record.view(np.dtype((np.uint8, chance_record.itemsize)))[0]
        self._forced = chance_record["forced"][0].view(np.int16)
        self._forced_count = chance_record["forced_count"]
        self._free_stream, self._free_outcomes = (
            chance_record["free_stream"],
            chance_record["free_outcomes"],
        )

    def openings(self) -> _Outcomes:
        return self.outcomes(bytes(self._states.nbytes), NOBODY, _START)

    def outcomes(self, state: bytes, seat: int, action: int) -> _Outcomes:
        """Play; at the first roll that was left to luck, force each outcome and play again."""
        found: _Outcomes = defaultdict(float)
        trials: list[tuple[tuple[int, ...], int]] = [((), 1)]
        while trials:
            rolls, ways = trials.pop()
            self._steps += 1
            if max(self._steps, ways) > self._max_steps or len(rolls) > 2 * MAX_FORCED:
                raise self._too_large()
            following = self._play(state, seat, action, rolls)
            if sides := int(self._free_outcomes[0]):
                stream = int(self._free_stream[0])
                trials += [((*rolls, stream, side), ways * sides) for side in range(sides)]
            else:
                self._chance_bytes[:] = 0
                self._canonicalize()
                found[following, self._bytes.tobytes()] += 1 / ways
        return found

    def observe(self, state: bytes, seat: int) -> tuple[Floats, Mask]:
        self._bytes[:] = state
        game = self._game
        game.kernels.observe(self._states, game.rules, self._scratch, seat, self._row, self._mask)
        return self._row, self._mask

    def reward(self, state: bytes) -> float:
        self._bytes[:] = state
        return float(self._reward[0])

    def _play(self, state: bytes, seat: int, action: int, rolls: tuple[int, ...]) -> int:
        """`rolls` has a stream and an outcome for each roll that is fixed."""
        self._bytes[:] = state
        if rolls:
            self._forced[: len(rolls)] = rolls
            self._forced_count[0] = len(rolls) // 2
        kernels, rules = self._game.kernels, self._game.rules
        if action == _START:
            kernels.start(self._states, rules, self._logs)
            action = WAIT
        return kernels.act(self._states, rules, self._logs, seat, action, self._mask)

    def _too_large(self) -> InputError:
        return InputError(
            f"{self._game.name} is too large to solve exactly: playing it out in every way takes "
            f"over {self._max_steps:,} steps. Try duel:pocket, or start from its rules."
        )
