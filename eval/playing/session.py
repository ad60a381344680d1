"""One game after another, against opponents of the person's choosing."""

import logging
import secrets
from pathlib import Path

from salle.agents.agent import Agent
from salle.agents.levels import LEVELS
from salle.agents.loading import SEARCH, AgentSource, bot_names, load
from salle.envs.core.chance import check_seed
from salle.envs.display.presenter import Json
from salle.envs.errors import InputError, require_choice
from salle.envs.position import Position
from salle.envs.registry import GameSource, load_game
from salle.eval.playing.human_game import HumanGame
from salle.eval.replays.collecting import Shelf
from salle.eval.replays.win_estimate import STRONGEST, load_judge

DEFAULT_OPPONENT = "adept"
_SEED_BITS = 53  # so that any tool that reads JSON keeps the number exact

_log = logging.getLogger(__name__)


class Session:
    """A person's games, one after another, against opponents of their choosing.

    Moves are made on `human_game`, which `new_game` replaces. Call `close` at the end, or an
    unfinished game is not saved.

    Args:
        game: The rules, in any form that `load_game` takes.
        opponent: The first opponent, in any form that `salle.agents.load` takes.
        side: The index or name of the person's side in the first game.
        seed: With a seed, game n has the deal of pair n in a match on that seed. Without, each game
            has a fresh one.
        adviser: The agent that gives hints, and plays the moves that are delegated to it.
        replays: A folder in which to save each game.
        confirms: Whether a skirmish's turn waits, once it has all its orders, to be confirmed. The
            question then lists them as "orders", and has one option.

    Attributes:
        human_game: The `HumanGame` in hand.
        opponents: The names that `new_game` takes.

    Raises:
        InputError: An argument is not valid, or the folder cannot be written.
        RunError: The opponent failed to make its first move.
    """

    def __init__(
        self,
        game: GameSource,
        opponent: AgentSource = DEFAULT_OPPONENT,
        *,
        side: int | str = 0,
        seed: int | None = None,
        adviser: AgentSource = STRONGEST,
        replays: str | Path | None = None,
        confirms: bool = False,
    ):
        self.game = game = load_game(game)
        self._confirms = confirms
        self._seed = None if seed is None else check_seed(seed)
        side = game.side_index(side)
        self._shelf = None if replays is None else Shelf(replays)
        first, self._adviser = load(opponent, game, self._seed), load(adviser, game, self._seed)
        self._judge = load_judge(
            game, self._adviser if hasattr(self._adviser, "value") else STRONGEST
        )
        built_in = [*LEVELS, *bot_names(game), SEARCH]
        # Only these can be chosen later, so that no request can name a file or a module.
        self.opponents = list(dict.fromkeys([first.name, *built_in]))
        self._loaded: dict[str, Agent] = {first.name: first}
        self.results: list[Json] = []
        self._begun, self._is_filed = 0, False
        self.human_game = self._sit(first.name, side)

    def state(self) -> Json:
        """All that a page or a terminal needs. A game is filed when it is first seen to be over."""
        if self.human_game.over:
            self._file()
        return self.human_game.state() | {
            "family": self.game.family,
            "game": self.game.name,
            "description": self.game.settings["description"],
            "sides": self.game.sides,
            "side_names": self.human_game.presenter.side_names(),
            "opponents": self.opponents,
            "adviser": self._adviser.name,
            "is_first_move": self._begun == 1 and not self.human_game.has_moved,
            "saved": self.results[-1]["replay"] if self._is_filed else None,
        }

    def new_game(self, opponent: str, side: int | str) -> None:
        """File the game in hand, and start another.

        Args:
            opponent: One of the names in `opponents`. No other file or module can be named.
            side: The index or name of the person's side.

        Raises:
            InputError: The opponent or the side is unknown. The game in hand goes on.
        """
        require_choice("opponent", opponent, self.opponents)
        following = self._sit(opponent, self.game.side_index(side))
        self._file()
        self.human_game, self._is_filed = following, False

    def close(self) -> Json:
        """File the game in hand, and list all that were played.

        Returns:
            The name of the rules as "game", and "games", each with its "opponent", "side", "score",
            "seed", "row" and "replay". One that was not finished has a score of None.
        """
        self._file()
        return {"game": self.game.name, "games": self.results}

    def _sit(self, name: str, side: int) -> HumanGame:
        if name not in self._loaded:
            self._loaded[name] = load(name, self.game, self._seed)
        opponent = self._loaded[name]
        if name in (*LEVELS, *bot_names(self.game), SEARCH):
            opponent.act(Position.new(self.game, 0).observe())  # so that it compiles before play
        is_seeded = self._seed is not None
        seed = self._seed if self._seed is not None else secrets.randbits(_SEED_BITS)
        human_game = HumanGame(
            opponent,
            side,
            seed,
            self._begun * is_seeded,
            self._adviser,
            self._judge,
            self._confirms,
        )
        self._begun += 1
        return human_game

    def _file(self) -> None:
        human_game = self.human_game
        if self._is_filed or not (human_game.over or human_game.has_moved):
            return
        path = None
        if self._shelf:
            try:
                path = self._shelf.add(
                    human_game.replay if human_game.over else human_game.replay_so_far()
                )
            except InputError as error:  # the game itself can go on, and be saved from the page
                _log.error("salle: %s", error)
        self.results.append(
            {
                "opponent": human_game.opponent.name,
                "side": self.game.sides[human_game.side],
                "score": human_game.score,
                "seed": human_game.played.seed,
                "row": human_game.played.row,
                "replay": path and str(path),
            }
        )
        self._is_filed = True
