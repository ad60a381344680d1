"""Any game as a PettingZoo environment, turn by turn (AEC) or in parallel."""

from collections.abc import Container
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv

from salle.envs.adapters.base import RENDER_MODES, BaseEnv
from salle.envs.core.kernels import WAIT
from salle.envs.core.layout import BOUND
from salle.envs.errors import IllegalActionError, InputError, require_choice
from salle.envs.game import Game, Observation, action_number
from salle.envs.position import Position
from salle.envs.records import Array, Floats
from salle.envs.shaping import Shaping

Infos = dict[str, dict[str, Any]]


class _ShapedObservation(dict[str, Array]):
    """PettingZoo's bombardment test asks for an observation's shape even when it is a dict."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self["observation"].shape


class _Seated:
    """The parts of the two PettingZoo forms that are the same."""

    def __init__(
        self,
        table: BaseEnv,
        max_cycles: int | None,
        steps_a_cycle: int,
        compact_state: bool,
        shaping: Shaping,
    ):
        if max_cycles is not None and not (
            isinstance(max_cycles, int | np.integer) and max_cycles >= 1
        ):
            raise InputError(f"max_cycles is a whole number from 1 up, not {max_cycles!r}.")
        self.game = game = table.game
        self.render_mode = table.render_mode
        self.metadata = {
            "name": f"{game.family}_v0",
            "render_modes": list(RENDER_MODES),
            "render_fps": 1,
            "is_parallelizable": False,  # use parallel_env, not a conversion
        }
        self.possible_agents = list(game.seats)
        self.agents: list[str] = []
        self.observation_spaces = {agent: game.observation_space() for agent in game.seats}
        self.action_spaces = {agent: game.action_space() for agent in game.seats}
        state_size = game.state_layout.size if compact_state else game.layout.size * len(game.seats)
        self.state_space = spaces.Box(-BOUND, BOUND, (state_size,), np.float32)
        self._table, self._compact_state, self._shaping = table, compact_state, shaping
        self._seats = {agent: seat for seat, agent in enumerate(game.seats)}
        self._viewer = 0
        self._max_steps = None if max_cycles is None else int(max_cycles) * steps_a_cycle
        self._steps = 0

    @property
    def position(self) -> Position:
        """The whole game, hidden parts included."""
        return self._table.position

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[self._known(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._known(agent)]

    def action_name(self, action: int) -> str:
        """The name of the action with this number."""
        return self.game.action_name(action)

    def substitute_illegal_actions(self) -> None:
        """Carry on as if made with `illegal="substitute"`."""
        self._table.substitutes = True

    def state(self) -> Floats:
        """The compact state, or all the observation arrays in the order of `possible_agents`."""
        if self._compact_state:
            return np.asarray(self.game.compact(self.position._states)[0])
        return self._table.state()

    def render(self) -> str | Array | None:
        """The view of the seat that acts next, or that acted last."""
        return self._table.render(self._viewer)

    def close(self) -> None:
        """Nothing is held open."""

    def _known(self, agent: str) -> str:
        if agent not in self._seats:
            require_choice("agent", agent, self.possible_agents)
        return agent

    def _start(self, seed: int | None) -> Infos:
        # In a game where nobody ever has a choice, one forced move is left to be asked about.
        if self._table.reset(seed).observe()["action_mask"].sum() > 1:
            self._settle()
        self.agents, self._steps = list(self.possible_agents), 0
        if self._shaping:
            self._shaping.begin(self.position._states)
        return self._infos(())

    def _settle(self) -> None:
        """Play any moves that nobody is to be asked about."""

    def _has_stopped(self) -> bool:
        return self.position.over or self._steps == self._max_steps

    def _moved(self) -> None:
        if self.render_mode and not self.position.over:
            self._viewer = self.position.seat
        if self.render_mode == "human":
            self.render()

    def _outcome(self) -> tuple[dict[str, float], dict[str, bool], dict[str, bool]]:
        """Rewards, terminations and truncations."""
        position, seats = self.position, self.game.seats
        by_side, (terminated, truncated) = position.rewards, self._table.flags()
        rewards = [by_side[side] for side in position.side_of_seat]
        if self._shaping:
            shaped = self._shaping.rewards(position._states, np.array([position.over]))[0]
            rewards = (shaped + rewards).tolist()
        return (
            dict(zip(seats, rewards, strict=True)),
            dict.fromkeys(seats, terminated),
            dict.fromkeys(seats, truncated if position.over else self._steps == self._max_steps),
        )

    def _infos(self, substituted: Container[str]) -> Infos:
        position, self._alive = self.position, self.position.alive
        return {
            agent: self._table.info(side, agent in substituted) | {"alive": alive}
            for agent, side, alive in zip(
                self.game.seats, position.side_of_seat, self._alive, strict=True
            )
        }


class TurnEnv(_Seated, AECEnv[str, Observation, Any]):
    """PettingZoo's turn-by-turn (AEC) form, which `duel_v0.env` and `skirmish_v0.env` make.

    It asks one agent at a time, and only an agent that has a choice. So the order of turns can give
    away hidden facts; if agents can see that order, use `SimultaneousEnv`.

    Args:
        game: The rules, from `load_game`.
        render_mode: None, "ansi", "human" or "rgb_array".
        illegal: "raise" refuses an illegal action with `IllegalActionError`. "substitute" plays the
            first legal action instead, and sets `info["substituted"]`.
        flag_truncation: Whether a game that is cut off is truncated, and not terminated.
        max_cycles: Interrupts a game, as a truncation, after this many steps times the number of
            agents.
        compact_state: Whether `state()` is the true position, and not all the observations.
        shaping: The weight of a potential-based reward for injuries and objectives.

    Raises:
        InputError: An option is not valid.
    """

    def __init__(
        self,
        game: Game,
        render_mode: str | None = None,
        illegal: str = "raise",
        *,
        flag_truncation: bool = False,
        max_cycles: int | None = None,
        compact_state: bool = False,
        shaping: float = 0.0,
    ):
        table = BaseEnv(game, render_mode, illegal, flag_truncation)
        super().__init__(table, max_cycles, len(game.seats), compact_state, Shaping(game, shaping))
        self.agent_selection = self.possible_agents[0]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game: the first of `seed`, or the next of the last seed, or a fresh one."""
        self.infos = self._start(seed)
        self.rewards, self.terminations, self.truncations = self._outcome()
        self._cumulative_rewards = dict(self.rewards)
        self.agent_selection = self.possible_agents[self.position.seat]
        self._skip_agent_selection = None  # type: ignore[assignment]
        self._moved()

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        _ = self.position  # raises before the first reset, where the loop would quietly be empty
        return super().agent_iter(max_iter)

    def observe(self, agent: str) -> Observation:
        return _ShapedObservation(self._table.position.observe(self._seats.get(agent, agent)))

    def step(self, action: Any) -> None:
        """Play an action for `agent_selection`. After the end, each agent's action is None."""
        position = self.position
        if not self.agents:
            raise IllegalActionError("The game is over. Call reset().")
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        substituted = self._table.play(action, position.seat)
        self._steps += 1
        if self._table.substitutes:
            self.infos[mover] = self.infos[mover] | {"substituted": substituted}
        has_stopped = self._has_stopped()
        if has_stopped or position.alive != self._alive:
            self.infos = self._infos([a for a in self.agents if self.infos[a].get("substituted")])
        if has_stopped or self._shaping:
            self._cumulative_rewards[mover] = 0.0
            self.rewards, self.terminations, self.truncations = self._outcome()
            self._accumulate_rewards()
        self.agent_selection = self.possible_agents[0 if has_stopped else position.seat]
        self._moved()


class SimultaneousEnv(_Seated, ParallelEnv[str, Observation, Any]):
    """PettingZoo's parallel form, which the `parallel_env` of each game's module makes.

    By default it asks every agent at every step, so that the number of steps gives nothing away. An
    agent with nothing to do can only `wait`, and may be left out of the actions.

    Args:
        game: The rules, from `load_game`.
        render_mode: None, "ansi", "human" or "rgb_array".
        illegal: "raise" refuses an illegal action with `IllegalActionError`. "substitute" plays the
            first legal action instead, and sets `info["substituted"]`.
        flag_truncation: Whether a game that is cut off is truncated, and not terminated.
        max_cycles: Interrupts a game, as a truncation, after this many steps.
        padding: False leaves out the steps in which nobody has a choice, as `vector` does. How many
            steps an agent waits can then give hidden things away.
        compact_state: Whether `state()` is the true position, and not all the observations.
        shaping: The weight of a potential-based reward for injuries and objectives.
        gamma: The discount that the shaping assumes for each step.

    Raises:
        InputError: An option is not valid.
    """

    def __init__(
        self,
        game: Game,
        render_mode: str | None = None,
        illegal: str = "raise",
        *,
        flag_truncation: bool = False,
        max_cycles: int | None = None,
        padding: bool = True,
        compact_state: bool = False,
        shaping: float = 0.0,
        gamma: float = 1.0,
    ):
        table = BaseEnv(game, render_mode, illegal, flag_truncation, lockstep=bool(padding))
        super().__init__(table, max_cycles, 1, compact_state, Shaping(game, shaping, gamma))
        self._padding = padding

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        infos = self._start(seed)
        self._moved()
        return self._observe(), infos

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play an action for each agent. If any is refused, none is played."""
        pending = self.position.pending
        if not self.agents:
            raise IllegalActionError("The game is over. Call reset().")
        for agent in actions:
            require_choice("agent", agent, self.agents)
        # All are checked before any is played, so that an illegal one changes nothing.
        checked = {agent: self._check(agent, actions) for agent in self.agents}
        for seat in pending:
            self.position.step(checked[self.possible_agents[seat]][0], seat)
        self._settle()
        self._steps += 1
        infos = self._infos({agent for agent in checked if checked[agent][1]})
        if self._has_stopped():
            self.agents = []
        self._moved()
        return self._observe(), *self._outcome(), infos

    def _settle(self) -> None:
        """A position plays the forced moves of its first pending seat only."""
        position = self.position
        for seat in () if self._padding else position.pending[1:]:
            while seat in position.pending:
                mask = position.observe(seat)["action_mask"]
                if mask.sum() > 1:
                    break
                position.step(int(mask.argmax()), seat)

    def _observe(self) -> dict[str, Observation]:
        observations = {agent: self.position.observe(seat) for agent, seat in self._seats.items()}
        # A duel's attacker is shown its attacks even while the foe is asked about Intuition.
        for seat in () if self._padding else {*self._seats.values()} - {*self.position.pending}:
            mask = observations[self.possible_agents[seat]]["action_mask"]
            mask[:] = np.arange(len(mask)) == WAIT
        self._masks = {agent: seen["action_mask"].copy() for agent, seen in observations.items()}
        return observations

    def _check(self, agent: str, actions: dict[str, Any]) -> tuple[int, bool]:
        """The action to play, and whether it is a substitute."""
        action, mask = actions.get(agent, WAIT), self._masks[agent]
        if agent not in actions and mask[WAIT + 1 :].any():
            raise InputError(f"{agent} must act, but has no action.")
        number = action_number(action)
        if number is not None and self.game.allows(number, mask):
            return number, False
        if not self._table.may_replace(action):
            raise self.game.refusal(agent, action, mask)
        return int(mask.argmax()), True
