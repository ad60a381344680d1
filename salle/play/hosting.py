"""Serving a page to this machine alone, until Ctrl-C."""

import logging
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import Any

from salle.envs.errors import InputError

HOST = "127.0.0.1"
_LAST_PORT = 65535

_log = logging.getLogger(__name__)


def listen(port: int | None) -> socket.socket:
    if port is not None and not 0 <= port <= _LAST_PORT:
        raise InputError(f"--port must be from 0 to {_LAST_PORT}, not {port}.")
    try:
        listener = socket.create_server((HOST, port or 0))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(f"Port {port} cannot be used ({reason}). Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
    return listener


def address_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


def serve(app: Any, listener: socket.socket, opens_browser: bool) -> None:
    import uvicorn

    address = address_of(listener)
    _log.info("The page is at %s (Ctrl-C stops).", address)
    if opens_browser and _has_screen():
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    elif opens_browser:
        _log.info("There is no screen to open it on. Forward the port, or use --terminal.")
    config = uvicorn.Config(
        app, log_level="warning", ws="none", lifespan="off", timeout_graceful_shutdown=2
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
