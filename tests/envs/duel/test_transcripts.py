"""Golden games. After a deliberate change, run with UPDATE_TRANSCRIPTS=1 and read the diff."""

import os
import zlib
from pathlib import Path

import numpy as np
import pytest

from salle.envs import Position, load_game
from salle.envs.core.chance import derive
from tests.helpers import DUELS

FOLDER = Path(__file__).parent / "transcripts"


def playthrough(game, seed):
    position, lines, told, step = Position.new(game, seed, record=True), [], 0, 0
    while True:
        lines += position.transcript(start=told)
        told = len(position.events)
        if position.over:
            return [*lines, f"Rewards: {position.rewards}", ""]
        seen = position.observe()
        legal = np.flatnonzero(seen["action_mask"])
        action = legal[int(derive(seed, step)) % len(legal)]
        checksum = zlib.crc32(seen["observation"].tobytes())
        lines += [f"  | {line}" for line in str(game.view(seen)).splitlines()]
        lines.append(f"  > {game.action_names[action]} (observation {checksum:08x})")
        position.step(action)
        step += 1


@pytest.mark.parametrize("name", DUELS)
def test_a_seeded_game_reads_as_it_did(name):
    path = FOLDER / f"{name.replace(':', '-')}.txt"
    text = "\n".join(playthrough(load_game(name), seed=7))
    if os.environ.get("UPDATE_TRANSCRIPTS"):
        path.write_text(text)
    assert text == path.read_text()
