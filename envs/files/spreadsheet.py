"""Tables as spreadsheets save them."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Any, NamedTuple

from salle.envs.errors import InputError, RulesWarning, nearest
from salle.envs.files.columns import Columns
from salle.envs.files.text import plain, read_text
from salle.envs.files.workbooks import WORKBOOK_SUFFIXES, FailedFormula, Rows, read_sheets

_END = "END"  # an unclosed quotation mark would swallow the rows below it, and this with them
_NOTHING = ("", "-", "\N{EN DASH}", "\N{EM DASH}")
_DELIMITERS = ",;\t|"
_BYTE_ORDER_MARK = "\ufeff"
_INVISIBLE = re.compile(r"[\ufeff\u200b\u2060]")  # from joining files, and pasting from the web
# Two decimal places at most: "1,000" and "1.000" could be a thousand. Copies may be "x2" or "2x".
_WHOLE_NUMBER = re.compile(r"(?:[xX\xd7] ?)?([+-]?\d{1,9})(?:[.,]0{1,2})?(?: ?[xX\xd7])?")
_FORMULA_STARTS = ("=", "+", "-", "@", "'")


class Table(NamedTuple):
    titles: dict[str, str]  # of each column that was read, by its name
    rows: list[tuple[str, dict[str, Any]]]  # a place for messages, and the cells that are filled


class _Grid(NamedTuple):
    where: str
    rows: Rows
    header_at: int
    known: int  # how many columns the header names


def read_table(path: Path, columns: Columns, sheet: str | None = None) -> Table:
    """Read the table in a CSV file or a workbook."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        grid = _in_workbook(path, columns, sheet)
    elif sheet is None:
        grid = _in_text(path, columns)
    else:
        raise InputError(f"{path}: has no sheet '{sheet}', because it is not xlsx or ods.")
    header = grid.rows[grid.header_at]
    places = columns.places(f"{grid.where}: row {grid.header_at + 1}", header)
    entries = list(_entries(grid, places, columns))
    table = [(where, _cells(where, row, places, columns)) for where, row in entries]
    ignored = []
    for index, title in enumerate(header):
        cells = [row[index] for _, row in entries if row[index] not in _NOTHING]
        if index not in places.values() and (title or cells):
            columns.check_unread(grid.where, title, cells, list(places))
            ignored.append(f"'{title}'" if title else f"number {index + 1} (no title)")
    if ignored:
        message = f"{grid.where}: ignored columns: {', '.join(ignored)}."
        warnings.warn(message, RulesWarning, stacklevel=2)
    return Table({name: header[index] for name, index in places.items()}, table)


def whole_number(cell: str) -> int | None:
    number = _WHOLE_NUMBER.fullmatch(cell)
    return int(number[1]) if number else None


def _in_text(path: Path, columns: Columns) -> _Grid:
    """Split with the delimiter that gives the best header."""
    text = f"{read_text(path, safe_formats='CSV in UTF-8, or as xlsx')}\n{_END}"
    grids = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            grids.append(_grid(str(path), list(reader), columns))
        except csv.Error as error:
            raise InputError(f"{path}: row {reader.line_num}: {error}.") from None
    grid = _best(path, grids, columns)
    if grid.rows[-1] != [_END]:
        raise InputError(f"{path}: row {len(grid.rows)}: a quotation mark is never closed.")
    return grid._replace(rows=grid.rows[:-1])


def _in_workbook(path: Path, columns: Columns, sheet: str | None) -> _Grid:
    grids = {}
    for name, rows in read_sheets(path, sheet).items():
        width = max(map(len, rows), default=0)
        rows = [row + [""] * (width - len(row)) for row in rows]
        if grid := _grid(f"{path}: sheet '{name}'", rows, columns):
            grids[name] = grid
    required = {name for name, column in columns.by_name.items() if column.required}
    whole = [
        name
        for name, grid in grids.items()
        if required <= set(map(columns.name_of, grid.rows[grid.header_at]))
    ]
    if len(whole) > 1:
        raise InputError(
            f"{path}: the sheets {' and '.join(map(repr, whole))} each have such a table. Put all "
            f'the rows on one, or choose one in the rules file, below `deck`: sheet = "{whole[0]}"'
        )
    return _best(path, [grids[name] for name in whole or grids], columns)


def _grid(where: str, rows: Rows, columns: Columns) -> _Grid | None:
    """The header names the most columns. Failing that, it is the widest row of other words."""
    rows = [[_tidy(cell) if cell else cell for cell in row] for row in rows]
    known = [len(set(map(columns.name_of, filter(None, row))) - {None}) for row in rows]
    if max(known, default=0) > 1:
        return _Grid(where, rows, known.index(max(known)), max(known))
    words = {plain(word) for column in columns.by_name.values() for word in column.words}
    widths = [
        0
        if any(plain(cell) in words or whole_number(cell) is not None for cell in row)
        else sum(map(bool, row))
        for row in rows
    ]
    return _Grid(where, rows, widths.index(max(widths)), 0) if max(widths, default=0) > 2 else None


def _best(path: Path, grids: Iterable[_Grid | None], columns: Columns) -> _Grid:
    best = max(filter(None, grids), key=lambda grid: grid.known, default=None)
    if best is None:
        raise InputError(
            f"{path}: no header row. Add one that gives each column its title: "
            f"{', '.join(columns.by_name)}."
        )
    return best


def _tidy(cell: str) -> str:
    if isinstance(cell, FailedFormula):
        return cell
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip()


def _entries(
    grid: _Grid, places: dict[str, int], columns: Columns
) -> Iterator[tuple[str, list[str]]]:
    """Every row but the titles. Sorting a whole sheet leaves entries above its header."""
    header = grid.rows[grid.header_at]
    padded = (row + [""] * (len(header) - len(row)) for row in grid.rows)
    for index, row in dropwhile(
        lambda each: each[0] < grid.header_at and not _is_entry(each[1], places, columns),
        enumerate(padded),
    ):
        where = f"{grid.where}: row {index + 1}" + " (above the header)" * (index < grid.header_at)
        if any(row[len(header) :]):
            raise InputError(f"{where}: has more cells than the header. Is a comma unquoted?")
        is_header = all(plain(row[place]) == plain(header[place]) for place in places.values())
        if not is_header and any(row[place] not in _NOTHING for place in places.values()):
            yield where, row


def _is_entry(row: list[str], places: dict[str, int], columns: Columns) -> bool:
    """Two cells suit their columns, and one is a word. A misspelt entry is no title either."""
    cells = [(columns.by_name[name], row[place]) for name, place in places.items()]
    words = sum(bool(nearest(cell[:100], column.words, cutoff=0.75)) for column, cell in cells)
    numbers = sum(column.numeric and whole_number(cell) is not None for column, cell in cells)
    return words > 0 and words + numbers > 1


def _cells(where: str, row: list[str], places: dict[str, int], columns: Columns) -> dict[str, Any]:
    """Text that is no number stays text, for validation to refuse by name."""
    cells: dict[str, Any] = {}
    for name, place in places.items():
        text = row[place]
        if isinstance(text, FailedFormula):
            raise InputError(f"{where}: {name}: {text}.")
        if text not in _NOTHING:
            text = text[1:] if text[0] == "'" and text[1:].startswith(_FORMULA_STARTS) else text
            number = whole_number(text) if columns.by_name[name].numeric else None
            cells[name] = text if number is None else number
    return cells


def write_table(rows: Iterable[Mapping[str, Any]], names: Sequence[str]) -> str:
    """CSV in which no text can be taken for a formula. `read_table` undoes the guard."""
    output = io.StringIO()
    output.write(_BYTE_ORDER_MARK)  # without it, Excel does not take the file for UTF-8
    writer = csv.DictWriter(output, names, lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({name: _guarded(value) for name, value in row.items()})
    return output.getvalue()


def _guarded(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
