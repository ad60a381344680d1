"""Playing a game again from its actions, and noting all that is needed to show it."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from salle.envs.display.playthrough import Playthrough, Round
from salle.envs.display.presenter import EVERYTHING, Json, StoryLine
from salle.envs.errors import IllegalActionError, InputError
from salle.envs.registry import GameSource, load_game
from salle.eval.replays.patches import difference
from salle.eval.replays.win_estimate import load_judge, scores_at
from salle.version import VERSION

if TYPE_CHECKING:
    from salle.agents.neural.policy import Policy

KIND, FORMAT = "salle replay", 2  # format 1 is the same, with no details in its story
VIEWERS = (0, 1, EVERYTHING)
_MOST_OPINIONS = 6  # seats of a side whose estimates are averaged


def record_replay(
    game: GameSource,
    seed: int,
    actions: Sequence[int],
    *,
    row: int = 0,
    players: Sequence[str] | None = None,
    judge: "Policy | None" = None,
    note: str = "",
    seats: Sequence[int] | None = None,
) -> Json:
    """Play a game again from its actions, and note all that is needed to show it.

    Args:
        game: The rules, in any form that `load_game` takes.
        seed: The seed of the batch, match or environment. Only its first game can be recorded: that
            of each row, or of each pair in a match.
        actions: The actions of both sides, in the order in which a batch asks for them. They may
            stop short of the end.
        row: The row of the batch, or the number of the pair in a match.
        players: A name for the player of each side. By default they are the sides' names.
        judge: A loaded policy, to estimate the score as the game goes.
        note: A line to show with the replay.
        seats: The seat that played each action, if they were played in another order.

    Returns:
        The replay as plain data.

    Raises:
        InputError: An action does not fit this game and seed, or `players` or `seats` has the wrong
            length.
    """
    game = load_game(game)
    players = [str(name) for name in (game.sides if players is None else players)]
    if len(players) != len(game.sides):
        raise InputError(f"Name a player for each of the two sides, not {len(players)}.")
    if seats is not None and len(seats) != len(actions):
        raise InputError(f"There are {len(actions)} actions, but {len(seats)} seats for them.")
    played = Playthrough(game, seed, int(row), players)
    steps = _Steps(played, judge and load_judge(game, judge))
    for number, action in enumerate(actions):
        try:
            played.play(played.position.seat if seats is None else int(seats[number]), int(action))
        except IllegalActionError as error:
            raise InputError(
                f"Decision {number} does not fit this game and seed: {error}"
            ) from None
        if not played.rounds[-1].choices:
            steps.close(played.rounds[-2])
    position, choices = played.position, played.choices
    replay = {
        "kind": KIND,
        "format": FORMAT,
        "version": VERSION,
        "family": game.family,
        "game": game.name,
        "sides": game.sides,
        "players": players,
        "note": note,
        "judge": judge and judge.name,
        "score": (position.rewards[0] + 1) / 2 if position.over else None,
        "seed": played.seed,
        "row": played.row,
        "seats": [choice.seat for choice in choices],
        "actions": [choice.action for choice in choices],
        "rules": game.settings,
        "setting": played.presenter.setting(),
        "steps": steps.steps,
    }
    return json.loads(json.dumps(replay))  # type: ignore[no-any-return]


class _Steps:
    """A step is a scene, the story that led to it, and the moves that were made from it."""

    def __init__(self, played: Playthrough, judge: "Policy | None"):
        self._played, self._judge = played, judge
        self._scenes: list[Json | None] = [None] * len(VIEWERS)
        self.steps: list[Json] = []
        self._open([played.prologue(viewer) for viewer in VIEWERS])

    def close(self, finished: Round) -> None:
        """A round in which nothing happened is part of the same step as the next."""
        step, presenter = self.steps[-1], self._played.presenter
        opening, sides = finished.opening, finished.opening.side_of_seat
        for seat, actions in finished.moves.items():
            text = presenter.move_in_words(opening, seat, actions)
            target = presenter.target_of(seat, actions)
            step["moves"].append([sides[seat], presenter.name_of(seat), text, target])
        for side in range(2):
            seats = [seat for seat in finished.moves if sides[seat] == side][:_MOST_OPINIONS]
            if self._judge and seats and step["estimates"][side] is None:
                scores = scores_at(self._judge, [opening.observe(seat) for seat in seats])
                step["estimates"][side] = round(float(scores.mean()), 3)
        if finished.events:
            self._open([self._played.told(-2, viewer) for viewer in VIEWERS])

    def _open(self, told: list[list[StoryLine]]) -> None:
        played = self._played
        scenes = [played.presenter.scene(played.outlook(viewer)) for viewer in VIEWERS]
        changes = list(map(difference, self._scenes, scenes))
        self._scenes = list(scenes)
        self.steps.append(
            {
                "decision": played.decisions,
                "told": _without_repeats(told),
                "changes": _without_repeats(changes),
                "moves": [],
                "estimates": [None, None],
            }
        )


def _without_repeats(by_viewer: list[Any]) -> list[Any]:
    """None for a side that knows it all."""
    whole = by_viewer[EVERYTHING]
    return [*(None if known == whole else known for known in by_viewer[:EVERYTHING]), whole]
