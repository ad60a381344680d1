"""Playing in a terminal."""

from collections.abc import Callable
from itertools import groupby

from salle.envs.display.presenter import Json
from salle.envs.errors import InputError, RunError
from salle.eval.playing import Session
from salle.play.console import Screen, number_in
from salle.play.terminal_replay import watch


def play(session: Session) -> None:
    screen = Screen()
    while _Game(session, screen).play() and _wants_another(session, screen):
        session.new_game(session.human_game.opponent.name, 1 - session.human_game.side)


class _Game:
    def __init__(self, session: Session, screen: Screen):
        self._session, self._human_game, self._screen = session, session.human_game, screen
        self._told, self._odds_explained = 0, ""

    def play(self) -> bool:
        """False if the person quits."""
        state, screen = self._session.state(), self._screen
        screen.say(f"{state['game']}: {state['description']}", "bold")
        screen.say(f"{state['side_names'][state['side']]}: you, against {state['opponent']}.")
        if not self._session.results:
            screen.explain(state["setting"])
        while True:
            self._catch_up(state)
            if self._human_game.over:
                return True
            self._list(state["question"])
            while state["stamp"] == self._human_game.stamp:
                try:
                    if not self._obey(screen.ask(_keys(state["question"])), state):
                        return False
                except InputError as error:
                    screen.say(str(error), "red")
                except RunError as error:
                    screen.say(f"{error} {error.__cause__}", "red")
            state = self._session.state()

    def _catch_up(self, state: Json) -> None:
        if news := state["story"][self._told :]:
            self._screen.say()
            self._screen.tell(news)
            self._screen.show(state["family"], state["setting"], state["scene"])
        self._told = len(state["story"])

    def _list(self, question: Json) -> None:
        screen, numbered = self._screen, enumerate(question["options"], 1)
        screen.say()
        screen.say(question["prompt"], "bold")
        for order in question["orders"]:
            screen.say(f"  {order['who']}: {order['text']}. ", "", (order["warning"], "red"))
        for group, options in groupby(numbered, lambda entry: entry[1]["group"]):
            if group:
                screen.say(f" {group}", "cyan")
            for number, option in options:
                about = "~" * option["is_estimate"]
                odds = "" if option["odds"] is None else f" [{about}{option['odds']:.0%}]"
                screen.offer(
                    number,
                    (option["label"], "bold"),
                    (odds, "green"),
                    (f"  {option['warning']}".rstrip(), "red"),
                    (f"  {option['detail']}", "dim"),
                )
        has_odds = any(option["odds"] is not None for option in question["options"])
        if has_odds and question["odds_meaning"] != self._odds_explained:
            self._odds_explained = question["odds_meaning"]
            screen.say(self._odds_explained, "green")
        if fellows := len(question["fellows"]):
            screen.say(
                f"The odds are for all {fellows + 1} who are alike. 2x1 gives choice 2 to one."
            )

    def _obey(self, typed: str, state: Json) -> bool:
        human_game, screen, question = self._human_game, self._screen, state["question"]
        deeds: dict[str, Callable[[], None]] = {
            "h": lambda: self._advise(human_game.hint()),
            "b": human_game.undo,
            "a": human_game.delegate,
            "n": lambda: human_game.select(_next_seat(question)),
            "l": lambda: screen.show(state["family"], state["setting"], state["scene"]),
            "d": lambda: screen.tell(state["story"][state["first_new"] :], in_detail=True),
            "r": lambda: screen.explain(state["setting"]),
        }
        number, _, count = typed.partition("x")
        size = number_in(count) if count else len(question["fellows"]) + 1
        options = {str(at): option for at, option in enumerate(question["options"], 1)}
        if typed in deeds:
            deeds[typed]()
        elif number in options and size is not None:
            human_game.move(options[number]["actions"], size)
        elif typed != "q":
            raise InputError(f"Type a number from 1 to {len(options)}, or one of the letters.")
        return typed != "q"

    def _advise(self, hint: Json) -> None:
        self._screen.say(f"Your estimated score is {hint['score']:.0%}. {hint['adviser']} would:")
        for move in hint["moves"]:
            share = "" if move["probability"] is None else f"{move['probability']:.0%} "
            self._screen.say(f"  {share}{move['text']}", "yellow")


def _keys(question: Json) -> str:
    keys = ["A number", *["h hint"] * (not question["orders"]), *["b back"] * question["can_undo"]]
    keys += ["n next character", "a auto"] * (len(question["waiting"]) > 1)
    return ", ".join([*keys, "l look", "d details", "r rules", "q quit"])


def _next_seat(question: Json) -> int:
    asked, seats = question["seat"], [seat for seat, _ in question["waiting"]]
    others = [seat for seat in seats if seat not in (asked, *question["fellows"])] or seats
    return next((seat for seat in others if seat > asked), (others or [asked])[0])  # type: ignore[no-any-return]


def _wants_another(session: Session, screen: Screen) -> bool:
    human_game = session.human_game
    screen.say()
    screen.say(f"You score {human_game.score:g} of 1. Weighing your moves...", "bold")
    screen.say("The moves that cost most:" if human_game.review else "No move clearly cost you.")
    for move in human_game.review:
        played = f"  {move['cost']:.0%}  {move['when']}, {move['who']}: {move['played']}."
        screen.say(played, "", (f" Better: {move['better']}.", "yellow"))
    while (typed := screen.ask("n new game on the other side, w watch it again, q quit")) != "q":
        if typed == "n":
            return True
        if typed == "w":
            watch(human_game.replay, "all")
    return False
