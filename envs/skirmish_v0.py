"""The skirmish for PettingZoo: two sides of characters on a map of zones.

| Default rules     | skirmish:tavern                                |
|-------------------|------------------------------------------------|
| Agents            | 6: red_0, red_1, red_2, blue_0, blue_1, blue_2 |
| Actions           | Discrete(77)                                   |
| Observation       | (1813,) float32, from -512 to 512              |
| Action mask       | (77,) int8                                     |
| State             | (10878,) float32                               |
| Cut off after     | 40 turns                                       |

Each character is an agent. The sizes differ between scenarios, but are the same for all the agents
of one.

Actions and observations
------------------------
The actions are the verbs and other fixed choices, the attacks and abilities, then one for each
character, zone, item, door and object. An agent builds its order for a turn in a few steps, such as
an attack, a weapon and a target. `env.action_name(action)` gives the name.

An observation is a dict of "observation" and "action_mask". The array holds what the character
knows: some scalars and flags, then a row for each character, zone, item, door and object.
`env.game.layout` names its columns, and `env.game.view(observation)` decodes it.

The mask
--------
It has 1 for each legal action and 0 for the rest, and is never empty. Most actions are illegal at
any moment, so a trainer should apply it. Any order that it lets an agent begin can be completed.
An agent that is not to act can only wait.

Rewards
-------
The only reward comes at the end: 1 for every agent of the winning side, -1 for every agent of the
other, and 0 in a draw. A defeated character stays in `env.agents` until then, and gets its side's
reward. One that has changed sides gets the reward of the side that it ends on.

Endings
-------
A game is terminated when a side defeats all its foes or meets an objective of the scenario. If
both sides do so in one turn, or if it is cut off, it is terminated as a draw.

Every info has "ending", an index into `env.game.endings` that is 0 until the end; "winner", an
index into `env.game.sides` or -1; "is_success", whether the agent's side has won; and "alive",
whether the agent is undefeated.

Arguments
---------
`env`, `raw_env` (the same function) and `parallel_env` take:

- `rules`: a built-in name such as "skirmish:heist", a path, a dict or a `Game`.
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
    from salle.envs import skirmish_v0

    env = skirmish_v0.env()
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
        rules: A skirmish, in any form that `load_game` takes. The default is "skirmish:tavern".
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
        InputError: The rules are not valid or are not a skirmish, or an option is not valid.
    """
    game = load_family("skirmish", rules)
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
        rules: A skirmish, in any form that `load_game` takes. The default is "skirmish:tavern".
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
        InputError: The rules are not valid or are not a skirmish, or an option is not valid.
    """
    game = load_family("skirmish", rules)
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
