"""Keeping others out. Any page in the browser, and any user of the machine, can send requests.

Every path begins with a secret. A cookie would not keep it, as all of a host's ports get that.
"""

import re
import secrets
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, as SSH may forward one
_MAX_BODY = 10_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def secret_root() -> str:
    return f"/{secrets.token_hex(16)}"


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _refusal(request) or await answer(request)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def problem(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


def _refusal(request: Request) -> Response | None:
    headers = request.headers
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return problem(403, "This server answers only as 127.0.0.1 or localhost.")
    token, _, path = request.scope["path"].removeprefix("/").partition("/")
    if not secrets.compare_digest(f"/{token}".encode(), request.app.root_path.encode()):
        return problem(403, "Open the whole address that salle printed. It changes at each start.")
    is_link = not path and headers.get("sec-fetch-mode") == "navigate"
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if headers.get("origin", f"http://{host}") != f"http://{host}" or (is_foreign and not is_link):
        return problem(403, "This server does not answer other sites.")
    if request.method == "POST":
        if headers.get("content-type", "").partition(";")[0] != "application/json":
            return problem(415, "A command is sent as application/json.")
        length = headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _MAX_BODY:
            return problem(413, f"A command gives its length, which is at most {_MAX_BODY} bytes.")
    return None
