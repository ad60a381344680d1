"""`play` and `replay`. Each returns its result with the same in words."""

import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

import salle.eval
from salle.envs import InputError, load_game
from salle.envs.errors import RunError
from salle.eval.replays import load_replay, replay_page
from salle.eval.replays.transcripts import harmless


def play(arguments: Namespace) -> tuple[Any, str]:
    from salle.eval.playing import Session
    from salle.play import hosting, terminal

    _check_ways_to_show(arguments)
    game = load_game(arguments.game, arguments.set)

    def begin() -> Session:
        options = {name: getattr(arguments, name) for name in ("seed", "adviser", "replays")}
        try:
            return Session(
                game, arguments.opponent, side=arguments.side or 0, confirms=True, **options
            )
        except RunError as error:  # with no game to spoil, an agent's own message can be shown
            raise RunError(f"{error} {error.__cause__ or ''}".strip()) from error

    if arguments.terminal:
        session = begin()
        with _until_stopped():
            terminal.play(session)
    else:
        from salle.play.server import play_app  # FastAPI is slow to import

        with hosting.listen(arguments.port) as listener:
            session = begin()
            with _until_stopped():
                hosting.serve(play_app(session), listener, not arguments.no_browser)
    result = session.close()
    return result, "\n".join(map(_game_in_words, result["games"])) or "No game was played."


def replay(arguments: Namespace) -> tuple[Any, str]:
    _check_ways_to_show(arguments)
    result = salle.eval.replay(
        arguments.file,
        arguments.out,
        arguments.view,
        arguments.verify,
        overwrite=arguments.overwrite,
    )
    if result.get("difference"):
        raise RunError(
            harmless(
                f"{arguments.file} can still be watched, but today's engine plays it differently. "
                f"{result['difference']}"
            )
        )
    if arguments.out or arguments.verify:
        lines = [f"Wrote {arguments.out}"] * bool(arguments.out)
        return result, "\n".join(
            lines + ["Today's engine plays it the same way."] * arguments.verify
        )
    from salle.play import hosting, terminal_replay

    saved = load_replay(arguments.file)
    if arguments.terminal:
        terminal_replay.watch(saved, arguments.view)
    else:
        from salle.play.server import page_app

        with hosting.listen(arguments.port) as listener, _until_stopped():
            app = page_app(replay_page(saved, arguments.view))
            hosting.serve(app, listener, not arguments.no_browser)
    return result, ""


@contextmanager
def _until_stopped() -> Iterator[None]:
    """A dropped SSH connection or a `kill` acts as Ctrl-C, so the game in hand is still saved."""
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    caught = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]  # not under nohup
    for stop in caught:
        signal.signal(stop, _as_ctrl_c)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for stop in caught:
            signal.signal(stop, signal.SIG_DFL)


def _as_ctrl_c(_: int, frame: FrameType | None) -> None:
    """The server has a handler of its own, and could swallow an exception that was raised here."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)


def _check_ways_to_show(arguments: Namespace) -> None:
    if arguments.terminal and arguments.port is not None:
        raise InputError("--port is for the browser, so it does not go with --terminal.")


def _game_in_words(game: dict[str, Any]) -> str:
    score = "not finished" if game["score"] is None else f"you scored {game['score']:g}"
    saved = f". Replay: {game['replay']}" if game["replay"] else "."
    return f"As {game['side']} against {game['opponent']}: {score}{saved}"
