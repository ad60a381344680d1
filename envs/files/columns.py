"""Which column of a designer's table is which."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from salle.envs.errors import InputError, nearest
from salle.envs.files.text import plain

_MOST_LISTED = 16


class Column(NamedTuple):
    titles: Sequence[str] = ()  # the usual ones, besides its name
    required: bool = False
    numeric: bool = False
    words: Sequence[str] = ()  # what its cells may hold, if that is a list
    # Whether a column with this title and these cells might be it, if leaving it out does harm.
    might_be: Callable[[str, list[str]], bool] | None = None
    # A newer column. Older tables may have its title for notes, so it counts only beside this one,
    # and no title is taken for a slip for it.
    beside: str | None = None


class Columns:
    """The columns that a table may have, and the titles that its rules file gives them.

    A title of `False` in `chosen` says that the table has no such column.
    """

    def __init__(self, columns: Mapping[str, Column], chosen: Mapping[str, str | bool]):
        self.by_name, self._chosen = columns, chosen
        self._open = [name for name in columns if name not in chosen]
        self._usual = {_bare(t): name for name in self._open for t in (*columns[name].titles, name)}
        self._given = {plain(t): name for name, t in chosen.items() if isinstance(t, str)}

    def name_of(self, title: str) -> str | None:
        return self._given.get(plain(title)) or self._usual.get(_bare(title))

    def places(self, where: str, header: list[str]) -> dict[str, int]:
        """The index of each column that the header has."""
        places = {}
        named = {*map(self.name_of, header)}
        for name, column in self.by_name.items():
            if column.beside not in (None, *named):
                continue
            found = [index for index, title in enumerate(header) if self.name_of(title) == name]
            found = [index for index in found if plain(header[index]) == name] or found
            if len({plain(header[index]) for index in found}) > 1:
                first, second = (header[index] for index in found[:2])
                raise InputError(
                    f"{where}: both '{first}' and '{second}' could be the column '{name}'. "
                    + _advice({name: first})
                )
            if len(found) > 1:
                raise InputError(f"{where}: the column '{plain(header[found[0]])}' appears twice.")
            if found:
                places[name] = found[0]
        self._check_complete(where, header, places)
        return places

    def _check_complete(self, where: str, header: list[str], places: dict[str, int]) -> None:
        titles = [f"'{title[:40]}'" for title in header if title]
        listed = ", ".join(titles[:_MOST_LISTED]) + ", ..." * (len(titles) > _MOST_LISTED)
        for name, title in self._chosen.items():
            if title and name not in places:
                guess = nearest(str(title), filter(None, header))
                raise InputError(
                    f"{where}: no column has the title '{title}', which columns.{name} gives. "
                    + (f"Did you mean '{guess}'? " if guess else "")
                    + f"The titles are {listed}."
                )
        usual = [name for name in self._open if self.by_name[name].beside is None]
        absent = [name for name in usual if name not in places]
        for title in header:
            if self.name_of(title) or plain(title) in self.by_name:
                continue
            if guess := nearest(plain(title), absent, 0.75) or nearest(plain(title), usual, 0.85):
                raise InputError(
                    f"{where}: unknown column '{title}'. Did you mean '{guess}'? "
                    f"Allowed: {', '.join(self.by_name)}."
                )
        missing = [name for name in absent if self.by_name[name].required]
        if missing:
            names = " and ".join(f"'{name}'" for name in missing)
            fault = f"the columns {names} are" if missing[1:] else f"the column {names} is"
            raise InputError(
                f"{where}: {fault} missing. The titles are {listed}. "
                + _advice(dict.fromkeys(missing, "TITLE"))
            )

    def check_unread(self, where: str, title: str, cells: list[str], read: Sequence[str]) -> None:
        """Refuse to ignore a column that may be a missing one under a title of its own."""
        for name in self._open:
            might_be = self.by_name[name].might_be
            if name not in read and cells and might_be and might_be(title, cells):
                its = f"the column '{title}'" if title else "a column with no title"
                if_so = _advice({name: title}) if title else f"Give it the title '{name}'."
                raise InputError(
                    f"{where}: no column is titled '{name}', but {its} looks like it, with "
                    f"{', '.join(cell[:20] for cell in cells[:3])}. {if_so} "
                    f"If it is something else, write columns = {{ {name} = false }}."
                )


def _bare(title: str) -> str:
    """`Qty.`, `Value (1-6)` and `Effect:` without their trimmings."""
    return plain(re.sub(r"\([^()]*\)\s*$|[.:*?]", "", title))


def _advice(titles: Mapping[str, str]) -> str:
    pairs = ", ".join(f'{name} = "{" ".join(title.split())}"' for name, title in titles.items())
    return f"Say which is which in the rules file, below `deck`: columns = {{ {pairs} }}."
