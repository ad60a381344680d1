"""`make ecosystem` runs this beside the environments' tests, to show what those ran against."""

import re
import sys
from importlib import import_module
from importlib.metadata import requires

import pytest


@pytest.mark.parametrize("name", ["gymnasium", "pettingzoo"])
def test_the_version_in_use_is_the_lowest_declared(name):
    [declared] = [each for each in requires("salle") if re.match(f"{name}[<>]", each)]
    lowest = re.search(r">=([\d.]+)", declared)[1]
    if (name, lowest) == ("pettingzoo", "1.25") and sys.version_info >= (3, 13):
        lowest = "1.26"  # the first that installs there
    assert import_module(name).__version__ == f"{lowest}.0"
