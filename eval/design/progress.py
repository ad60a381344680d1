"""Showing that a long piece of work is still going."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from salle.eval.design.budget import WorkBudget

_SECONDS_APART = 15
_logger = logging.getLogger("salle")


@contextmanager
def showing_progress(whole: WorkBudget) -> Iterator[None]:
    finished = threading.Event()

    def tell() -> None:
        while not finished.wait(_SECONDS_APART):
            left = f", {whole.left:.0f} s left at most" * whole.timed
            _logger.info("  %.0f%% done%s", 100 * min(1, whole.spent / whole.amount), left)

    teller = threading.Thread(target=tell, daemon=True)
    teller.start()
    try:
        yield
    finally:
        finished.set()
        teller.join()
