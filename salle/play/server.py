"""The play page's server. Each command names the position that it is meant for, by its stamp."""

import logging
from collections.abc import Callable
from pathlib import Path
from threading import Lock

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, ConfigDict

from salle.envs.errors import InputError, RunError
from salle.eval.playing import HumanGame, Session, StaleMoveError
from salle.eval.replays import replay_page
from salle.eval.replays.collecting import file_stem
from salle.eval.replays.files import replay_text
from salle.eval.replays.html import VIEWER_FOLDER
from salle.play.origin_check import guard, problem, secret_root

_STATIC = Path(__file__).parent / "static"
# Given here, because some systems' own tables call a script plain text.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
_INLINE_ONLY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'none'"
)

_log = logging.getLogger(__name__)


class Command(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")
    stamp: str


class MoveCommand(Command):
    actions: list[int]
    count: int = 1


class Selection(Command):
    seat: int


class Gathering(Command):
    count: int


class NewGame(Command):
    opponent: str
    side: int


def page_app(page: str) -> FastAPI:
    """Serves one page that needs no other file."""
    app = _guarded_app()
    app.get("/")(lambda: HTMLResponse(page, headers={"Content-Security-Policy": _INLINE_ONLY}))
    return app


def play_app(session: Session) -> FastAPI:
    app, lock = _guarded_app(), Lock()
    _add_files(app)

    def obey(command: Command, deed: Callable[[HumanGame], None]) -> Response:
        with lock:
            session.human_game.check_stamp(command.stamp)
            deed(session.human_game)
            return JSONResponse(session.state())

    @app.get("/api/state")
    def state() -> Response:
        with lock:
            return JSONResponse(session.state())

    @app.post("/api/move")
    def move(command: MoveCommand) -> Response:
        return obey(command, lambda human_game: human_game.move(command.actions, command.count))

    @app.post("/api/select")
    def select(command: Selection) -> Response:
        return obey(command, lambda human_game: human_game.select(command.seat))

    @app.post("/api/gather")
    def gather(command: Gathering) -> Response:
        return obey(command, lambda human_game: human_game.gather(command.count))

    @app.post("/api/undo")
    def undo(command: Command) -> Response:
        return obey(command, HumanGame.undo)

    @app.post("/api/delegate")
    def delegate(command: Command) -> Response:
        return obey(command, HumanGame.delegate)

    @app.post("/api/new")
    def new_game(command: NewGame) -> Response:
        return obey(command, lambda _: session.new_game(command.opponent, command.side))

    @app.post("/api/hint")
    def hint(command: Command) -> Response:
        with lock:
            session.human_game.check_stamp(command.stamp)
            return JSONResponse(session.human_game.hint())

    def finished() -> HumanGame:
        """A finished game never changes, so slow work on it need not hold up the next."""
        with lock:
            session.human_game.require_end()
            return session.human_game

    @app.get("/api/review")
    def review() -> Response:
        return JSONResponse(finished().review)

    @app.get("/api/replay.json")
    def replay() -> Response:
        saved = finished().replay
        return _download(replay_text(saved), f"{file_stem(saved)}.json", "application/json")

    @app.get("/api/replay.html")
    def page() -> Response:
        saved = finished().replay
        return _download(replay_page(saved), f"{file_stem(saved)}.html", "text/html")

    return app


def _guarded_app() -> FastAPI:
    app = FastAPI(openapi_url=None, root_path=secret_root())
    app.middleware("http")(guard)

    @app.exception_handler(InputError)
    def refuse(_: Request, error: InputError) -> Response:
        return problem(409 if isinstance(error, StaleMoveError) else 400, str(error))

    @app.exception_handler(RunError)
    def fail(_: Request, error: RunError) -> Response:
        _log.error("salle: %s", error, exc_info=error.__cause__)
        return problem(500, f"{error} The terminal has the details.")

    @app.exception_handler(RequestValidationError)
    def misread(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return problem(422, f"Not a command: {'.'.join(map(str, first['loc']))}: {first['msg']}.")

    return app


def _add_files(app: FastAPI) -> None:
    """Only files listed at the start are served, so no path in a request reaches the disk."""
    files = {
        (prefix, path.name): (path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for prefix, folder in (("play", _STATIC), ("viewer", VIEWER_FOLDER))
        for path in folder.iterdir()
        if path.suffix in _MEDIA_TYPES
    }
    app.get("/")(lambda: HTMLResponse((_STATIC / "index.html").read_bytes()))

    @app.get("/static/{folder}/{name}")
    async def file(folder: str, name: str) -> Response:
        if (folder, name) not in files:
            return problem(404, "There is no such file.")
        content, media_type = files[folder, name]
        return Response(content, media_type=media_type)


def _download(content: str, name: str, media_type: str) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=disposition, media_type=media_type)
