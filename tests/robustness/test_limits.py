"""Each limit in docs/formats.md is enforced, and a full disk loses nothing."""

import errno
import os

import pytest

from salle.cli import main
from salle.envs import InputError, load_game
from salle.training import train

CARD = '{ suit = "Roses", line = "upper", value = 1, count = %d }'
TAVERN = 'extends = "skirmish"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#" * 1_000_001, "limit of 1,000,000 bytes"),
        ("x = " + "[" * 100_000, "not valid TOML"),
        ("[" + "a." * 5000 + "a]", "nested|unknown key"),
        ("max_passes = " + "9" * 5000, "not valid TOML|max_passes"),
        ("max_passes = 1000000000", "max_passes: must be"),
        (f"deck = [{CARD % 10**9}]", "count: must be"),
        (f"deck = [{', '.join([CARD % 1] * 900)}]", "128"),
        ("fighter.count = 1000000", "count: must be"),
        ('extends = "rules.toml"', "circle"),
        (TAVERN + 'characters."red archer".count = 1000000000', "count: must be"),
        (TAVERN + "".join(f"zones.z{n} = {{}}\n" for n in range(900)), "32"),
        (
            TAVERN
            + "".join(
                f'characters.c{n} = {{ side = "red", zone = "porch", count = 60 }}\n'
                for n in range(900)
            ),
            "64",
        ),
        (TAVERN + "zones.porch.items = [" + '"sword",' * 900 + "]", "384"),
        (TAVERN + 'characters."red archer".items = [' + '"sword",' * 900 + "]", "24"),
        (TAVERN + "".join(f'items.i{n}.kind = "gear"\n' for n in range(20_000)), "1,000"),
        (TAVERN + 'profiles = { a.profile = "b", b.profile = "a" }', "circle"),
    ],
    ids=lambda each: each[-24:],
)
def test_past_a_limit_a_file_is_refused(text, cause, tmp_path):
    (tmp_path / "rules.toml").write_text(f"format = 1\n{text}\n")
    with pytest.raises(InputError, match=cause):
        load_game(tmp_path / "rules.toml")


def test_extends_goes_only_so_deep(tmp_path):
    for depth in range(17):
        base = f"{depth - 1}.toml" if depth else "duel"
        (tmp_path / f"{depth}.toml").write_text(f'format = 1\nextends = "{base}"')
    assert load_game(tmp_path / "15.toml").deck == load_game("duel").deck
    with pytest.raises(InputError, match="more than 16 files deep"):
        load_game(tmp_path / "16.toml")


def test_a_full_disk_stops_a_run_and_leaves_its_files_as_they_were(
    tiny, in_tmp, monkeypatch, capsys
):
    def files():
        return {path.name: path.read_bytes() for path in in_tmp.iterdir() if path.is_file()}

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    train("duel", steps=256, settings=tiny, out=".")
    before, again = files(), ["train", "duel", "--out", ".", "--resume", "--steps", "512"]
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert main(again) != 0
    assert os.strerror(errno.ENOSPC) in capsys.readouterr().err
    assert files() == before
    assert main(again) == 0
