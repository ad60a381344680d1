"""Serving a page to this machine alone, until Ctrl-C."""

import logging
import os
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from salle.envs.errors import InputError

HOST = "127.0.0.1"
_LAST_PORT = 65535
_REDIRECT = (
    '<!doctype html><title>Salle</title><meta http-equiv="refresh" content="0;url={0}">'
    '<a href="{0}">Open Salle</a>'
)

_log = logging.getLogger(__name__)


def listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= _LAST_PORT:
        raise InputError(f"--port must be from 0 to {_LAST_PORT}, not {port}.")
    try:
        listener = socket.create_server((HOST, port or 0))
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]  # os.strerror lacks the codes of Windows
        raise InputError(f"Port {port} cannot be used ({reason}). Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener


def address_of(app: Any, listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}{app.root_path}/"


def serve(app: Any, listener: socket.socket, opens_browser: bool) -> None:
    import uvicorn

    address = address_of(app, listener)
    _log.info("The page is at %s (Ctrl-C stops).", address)
    config = uvicorn.Config(
        app, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=2
    )
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if opens_browser and _has_screen():
            link = stack.enter_context(_private_link(address))
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        elif opens_browser:
            _log.info("There is no screen to open it on. Forward the port, or use --terminal.")
        uvicorn.Server(config).run([listener])


@contextmanager
def _private_link(address: str) -> Iterator[str]:
    """A file that leads to the address, since every user can see a browser's command line."""
    # A browser that is a snap, as Ubuntu's is, cannot see the folder for temporary files.
    parent = Path.home() if (Path.home() / "snap").is_dir() else None
    with tempfile.TemporaryDirectory(prefix="salle-", dir=parent) as folder:
        file = Path(folder, "open.html")
        file.write_text(_REDIRECT.format(address), "utf-8")
        yield file.as_uri()


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
