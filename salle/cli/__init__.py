"""The command line. Nothing slow is imported until the arguments are known to be good."""

import gc
import json
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout

from salle.cli.arguments import build_parser

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130


def run() -> None:
    """The program. Imports make many lasting objects, and sweeping them slows start-up."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    _set_output(errors="replace")  # a name may have letters that the console lacks
    arguments = build_parser().parse_args(argv)

    from salle.cli import commands
    from salle.envs.errors import InputError, RunError

    logger, handler = logging.getLogger("salle"), logging.StreamHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        failure = None
        # What a user's strategy prints must not get into the JSON.
        with (
            warnings.catch_warnings(),
            redirect_stdout(sys.stderr if arguments.json else sys.stdout),
        ):
            warnings.showwarning = lambda message, *_: logger.warning("salle: note: %s", message)
            try:
                result, text = getattr(commands, arguments.command)(arguments)
            except commands.PartialAnswerError as partial:
                (result, text), failure = partial.answer, partial.reason
        _print(json.dumps(result) if arguments.json else text)
        if failure:
            raise failure
    except (InputError, RunError) as error:
        logger.error("salle: %s", error)
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except OSError as error:  # such as a full disk
        if error.errno is None:
            raise
        logger.error("salle: %s", error)
        return FAILED
    except KeyboardInterrupt as interrupt:
        logger.error(" ".join(["salle: stopped.", *getattr(interrupt, "__notes__", [])]))
        return INTERRUPTED
    finally:
        logger.removeHandler(handler)
    return 0


def _set_output(**options: str) -> None:
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(**options)


def _print(text: str) -> None:
    """In UTF-8 unless it goes to a terminal, so that redirected rules are valid TOML."""
    try:
        if not (sys.stdout and sys.stdout.isatty()):
            _set_output(encoding="utf-8", errors="replace")
        print(text, flush=True)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
