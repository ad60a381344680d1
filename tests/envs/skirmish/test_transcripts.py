"""Golden games. After a deliberate change, run with UPDATE_TRANSCRIPTS=1 and read the diff."""

import os
import zlib
from pathlib import Path

import numpy as np
import pytest

from salle.envs import Position, load_game
from salle.envs.core.chance import derive
from tests.helpers import SCENARIOS

FOLDER = Path(__file__).parent / "transcripts"
MOST_LINES = 150


def playthrough(game, seed):
    """The story of a random game, as far as fits, then a checksum of all its observations."""
    position, checksum, step = Position.new(game, seed, record=True), 0, 0
    while not position.over:
        seen = position.observe()
        checksum = zlib.crc32(
            seen["observation"].tobytes() + seen["action_mask"].tobytes(), checksum
        )
        legal = np.flatnonzero(seen["action_mask"])
        position.step(legal[int(derive(seed, step)) % len(legal)])
        step += 1
    story = position.transcript()
    last_view = str(game.view(seen)).splitlines()
    return [*story[:MOST_LINES], "...", *last_view, story[-1], f"{step} steps, {checksum:08x}", ""]


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_seeded_game_reads_as_it_did(name):
    path = FOLDER / f"{name.partition(':')[2]}.txt"
    text = "\n".join(playthrough(load_game(name), seed=7))
    if os.environ.get("UPDATE_TRANSCRIPTS"):
        path.write_text(text)
    assert text == path.read_text()
