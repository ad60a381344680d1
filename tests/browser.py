"""Real Chromium, and real servers for it to visit."""

import os
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 720}

_PATIENCE_MS = 60_000  # the machine may be busy
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_MISSING = (
    "The browser tests need Chromium. Put it on PATH, or run: .venv/bin/playwright install chromium"
)


@contextmanager
def chromium():
    """Without one the test is skipped, unless SALLE_REQUIRE_BROWSER is set."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, _PROGRAMS)), playwright.chromium.executable_path)
        if not Path(path).exists():
            (pytest.fail if os.getenv("SALLE_REQUIRE_BROWSER") else pytest.skip)(_MISSING)
        with playwright.chromium.launch(executable_path=path, args=_OFFLINE) as browser:
            yield browser


@contextmanager
def watched_page(browser, **options):
    """A page that fails its test if a script throws, or if it asks anything of the network."""
    faults = []

    def check(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:")):
            faults.append(request.url)

    with browser.new_context(**{"viewport": DESKTOP, "reduced_motion": "reduce"} | options) as tabs:
        tabs.set_default_timeout(_PATIENCE_MS)
        tabs.on("weberror", lambda error: faults.append(error.error))
        tabs.on("request", check)
        yield tabs.new_page()
    assert faults == []


@contextmanager
def serving(app):
    """The address of the app, on a free port."""
    import uvicorn

    from salle.play import hosting

    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    with hosting.listen(None) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield hosting.address_of(app, listener)
        finally:
            server.should_exit = True
            thread.join()
