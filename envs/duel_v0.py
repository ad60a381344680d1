"""The card duel for PettingZoo: two fencers with hidden hands.

| Default rules     | duel                                  |
|-------------------|---------------------------------------|
| Agents            | 2: player_0, player_1                 |
| Actions           | Discrete(57)                          |
| Observation       | (545,) float32, from -512 to 512      |
| Action mask       | (57,) int8                            |
| State             | (1090,) float32                       |
| Cut off after     | 200 passes                            |

The sizes depend only on the number of kinds of card in the deck.

Actions and observations
------------------------
Actions 0 to 8 are the moves: wait, take the hit, desperate defence, pass initiative, re-engage,
flee, fire, reload and close. Each later action is one kind of card, which it plays or, when the
hand is too large, discards. `env.action_name(action)` gives the name.

An observation is a dict of "observation" and "action_mask". The array holds all that the agent
knows, memory included, so a policy needs no recurrence. `env.game.layout.slices` names its
columns, and `env.game.view(observation)` decodes it.

The mask
--------
It has 1 for each legal action and 0 for the rest, and is never empty. Most actions are illegal at
any moment, so a trainer should apply it. An agent that is not to act can only wait.

Rewards
-------
The only reward comes at the end: 1 for a win, -1 for a loss and 0 for a draw. By default a fencer
who flees gets -0.5, and the other 0.5.

Endings
-------
A game is terminated when a fencer is killed, is knocked out or has fled. It is terminated as a draw
when both fall, or when it is cut off.

Every info has "ending", an index into `env.game.endings` that is 0 until the end; "winner", an
index into `env.game.sides` or -1; "is_success", whether the agent's side has won; and "alive",
whether the agent is undefeated.

Arguments
---------
`env`, `raw_env` (the same function) and `parallel_env` take:

- `rules`: a built-in name such as "duel:armoured", a path, a dict or a `Game`.
- `render_mode`: None, "ansi", "human" or "rgb_array". Each shows one agent's view.
- `illegal`: "raise" refuses an illegal action with `IllegalActionError`, and changes nothing.
  "substitute" plays the first legal action instead, and sets `info["substituted"]`.
- `flag_truncation`: True reports the cut-off as a truncation, and not as a termination.
- `max_cycles`: interrupts a game, as a truncation, after this many steps of the parallel form.
  The turn-by-turn form gets that many steps times the number of agents.
- `compact_state`: True makes `state()` the true position, named by `env.game.state_layout`.
- `shaping`: the weight of a potential-based reward for injuries and objectives.

`parallel_env` also takes `gamma`, the discount that the shaping assumes, and `padding`. With
`padding=False`, someone has a choice in every step.

Example
-------
    from salle.envs import duel_v0

    env = duel_v0.env()
    env.reset(seed=0)
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, info = env.last()
        if terminated or truncated:
            env.step(None)
        else:
            env.step(env.action_space(agent).sample(observation["action_mask"]))
"""

from salle.envs.adapters.pettingzoo_env import SimultaneousEnv, TurnEnv
from salle.envs.registry import GameSource, load_family


def env(
    rules: GameSource | None = None,
    render_mode: str | None = None,
    illegal: str = "raise",
    *,
    flag_truncation: bool = False,
    max_cycles: int | None = None,
    compact_state: bool = False,
    shaping: float = 0.0,
) -> TurnEnv:
    """Make the turn-by-turn (AEC) form, which asks only an agent that has a choice.

    Args:
        rules: A duel, in any form that `load_game` takes. The default is "duel".
        render_mode: None, "ansi", "human" or "rgb_array".
        illegal: What an illegal action does: "raise", or "substitute" the first legal one.
        flag_truncation: Whether a game that is cut off is truncated, and not terminated.
        max_cycles: Interrupts a game after this many steps times the number of agents.
        compact_state: Whether `state()` is the true position, and not all the observations.
        shaping: The weight of a potential-based reward for injuries and objectives.

    Returns:
        The environment, to be reset before use. It checks its own calls and actions, so it needs no
        wrappers.

    Raises:
        InputError: The rules are not valid or are not a duel, or an option is not valid.
    """
    game = load_family("duel", rules)
    return TurnEnv(
        game,
        render_mode,
        illegal,
        flag_truncation=flag_truncation,
        max_cycles=max_cycles,
        compact_state=compact_state,
        shaping=shaping,
    )


def parallel_env(
    rules: GameSource | None = None,
    render_mode: str | None = None,
    illegal: str = "raise",
    *,
    flag_truncation: bool = False,
    max_cycles: int | None = None,
    padding: bool = True,
    compact_state: bool = False,
    shaping: float = 0.0,
    gamma: float = 1.0,
) -> SimultaneousEnv:
    """Make the parallel form, which asks every agent at every step.

    Args:
        rules: A duel, in any form that `load_game` takes. The default is "duel".
        render_mode: None, "ansi", "human" or "rgb_array".
        illegal: What an illegal action does: "raise", or "substitute" the first legal one.
        flag_truncation: Whether a game that is cut off is truncated, and not terminated.
        max_cycles: Interrupts a game after this many steps.
        padding: False leaves out the steps in which nobody has a choice. How many steps an agent
            waits can then give hidden things away.
        compact_state: Whether `state()` is the true position, and not all the observations.
        shaping: The weight of a potential-based reward for injuries and objectives.
        gamma: The discount that the shaping assumes for each step.

    Returns:
        The environment, to be reset before use. In many of its steps nobody has a choice, so to
        train, give `padding=False`.

    Raises:
        InputError: The rules are not valid or are not a duel, or an option is not valid.
    """
    game = load_family("duel", rules)
    return SimultaneousEnv(
        game,
        render_mode,
        illegal,
        flag_truncation=flag_truncation,
        max_cycles=max_cycles,
        padding=padding,
        compact_state=compact_state,
        shaping=shaping,
        gamma=gamma,
    )


raw_env = env
