"""`make ecosystem` runs this beside the environments' tests, to show what those ran against."""

import re
from importlib import import_module
from importlib.metadata import requires

import pytest


@pytest.mark.parametrize("name", ["gymnasium", "pettingzoo"])
def test_the_version_in_use_is_the_lowest_declared(name):
    [declared] = [each for each in requires("salle") if re.match(f"{name}[<>]", each)]
    assert import_module(name).__version__ == re.search(r">=([\d.]+)", declared)[1] + ".0"
