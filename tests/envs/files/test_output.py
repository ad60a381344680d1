import os
from pathlib import Path

import pytest

from salle.envs import InputError
from salle.envs.files import output
from salle.envs.files.output import Outputs, next_free_folder, write_atomically

pytestmark = pytest.mark.usefixtures("in_tmp")
NEW = {Path("a.json"): "new a", Path("b.csv"): "new b"}


def texts():
    return {path.name: path.read_text() for path in Path().iterdir()}


def test_a_file_that_appears_during_the_work_is_kept_and_so_is_the_result():
    outputs = Outputs(NEW, overwrite=False)
    Path("b.csv").write_text("mine")
    with pytest.raises(InputError, match=r"b\.csv appeared .* a-2\.json, b-2\.csv"):
        outputs.write(NEW)
    assert texts() == {"b.csv": "mine", "a-2.json": "new a", "b-2.csv": "new b"}


def test_nothing_is_replaced_until_every_new_file_is_whole(monkeypatch):
    for path in NEW:
        path.write_text("old")
    outputs, synced = Outputs(NEW, overwrite=True), []

    def full_at_the_second(_):
        if synced:
            raise OSError(28, "No space left on device")
        synced.append(True)

    monkeypatch.setattr(os, "fsync", full_at_the_second)
    with pytest.raises(InputError, match="No space"):
        outputs.write(NEW)
    assert texts() == {"a.json": "old", "b.csv": "old"}


def test_a_folder_is_tried_but_not_made_until_there_is_a_result(tmp_path):
    path = tmp_path / "new" / "deep" / "result.txt"
    outputs = Outputs([path], overwrite=False)
    assert not list(tmp_path.iterdir())
    outputs.write({path: "result"})
    assert path.read_text() == "result"
    for bad in (path / "below", tmp_path / "other" / ("long" * 100)):
        with pytest.raises(InputError, match="cannot be written"):
            Outputs([bad / "result.txt"], overwrite=False)


def test_a_folder_or_a_dangling_link_is_not_taken_for_a_free_name():
    Path("folder").mkdir()
    Path("link").symlink_to("elsewhere")
    with pytest.raises(InputError, match="is a folder"):
        Outputs([Path("folder")], overwrite=True)
    with pytest.raises(InputError, match="already exists"):
        Outputs([Path("link")], overwrite=False)
    assert [next_free_folder(Path(name)).name for name in ("folder", "link")] == [
        "folder",
        "link-2",
    ]


def test_a_replacement_waits_for_a_reader_that_holds_the_file(monkeypatch):
    replace, refusals = Path.replace, [PermissionError(13, "in use")] * 2

    def as_on_windows(partial, path):
        if refusals:
            raise refusals.pop()
        return replace(partial, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(output, "_SECONDS_FOR_READERS", 60)
    write_atomically(Path("policy"), "new")
    assert texts() == {"policy": "new"}
