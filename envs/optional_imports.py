"""Libraries that only some features need."""

from importlib.metadata import PackageNotFoundError, requires
from importlib.util import find_spec

from salle.envs.errors import InputError


def require_extra(purpose: str, extra: str, *modules: str) -> None:
    """Salle is not on PyPI, so the advice never has pip look it up by name."""
    if not (missing := [name for name in modules if not find_spec(name)]):
        return
    try:
        declared = [each.partition(";") for each in requires("salle") or ()]
    except PackageNotFoundError:
        declared = []
    wanted = [f'"{package.strip()}"' for package, _, marker in declared if f'"{extra}"' in marker]
    anywhere = f", or anywhere: pip install {' '.join(wanted)}" if wanted else ""
    raise InputError(
        f"{purpose} needs {' and '.join(missing)}. "
        f'In Salle\'s folder, run: pip install ".[{extra}]"{anywhere}'
    )
