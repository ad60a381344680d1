"""Tables as spreadsheets save them."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from salle.envs.errors import InputError, RulesWarning, nearest
from salle.envs.files.text import plain, read_text

_END = "END"  # an unclosed quotation mark would swallow the rows below it, and this with them
_NOTHING = ("", "-", "\N{EN DASH}", "\N{EM DASH}")
_DELIMITERS = ",;\t|"
# Two decimal places at most: "1,000" and "1.000" could be a thousand.
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,9})(?:[.,]0{1,2})?")
_FORMULA_STARTS = ("=", "+", "-", "@", "'")


class Columns(NamedTuple):
    required: Sequence[str]
    optional: Sequence[str]
    numeric: Sequence[str]

    @property
    def all(self) -> list[str]:
        return [*self.required, *self.optional]


def read_table(path: Path, columns: Columns) -> list[tuple[str, dict[str, Any]]]:
    """Each row's place for messages, and its cells by column. Empty cells are left out."""
    rows, header_at = _find_header(path, columns)
    header = rows[header_at]
    names = _name_columns(f"{path}: row {header_at + 1}", header, columns)
    unnamed = set()
    table = []
    for number, row in enumerate(rows[header_at + 1 :], header_at + 2):
        where = f"{path}: row {number}"
        if any(row[len(header) :]):
            raise InputError(f"{where}: has more cells than the header. Is a comma unquoted?")
        unnamed |= {index for index, cell in enumerate(row) if cell and not header[index]}
        filled = {index: cell for index, cell in enumerate(row) if cell not in _NOTHING}
        cells = {name: filled[index] for index, name in names.items() if index in filled}
        if cells and row != header:
            table.append((where, {name: _cell(name, cells[name], columns) for name in cells}))
    ignored = [
        f"'{title}'" if title else f"number {index + 1} (no title)"
        for index, title in enumerate(header)
        if index not in names and (title or index in unnamed)
    ]
    if ignored:
        warnings.warn(f"{path}: ignored columns: {', '.join(ignored)}.", RulesWarning, stacklevel=2)
    return table


def _find_header(path: Path, columns: Columns) -> tuple[list[list[str]], int]:
    """Split with the delimiter, and start at the row, that give the most known column names."""
    text = f"{read_text(path)}\n{_END}"
    best_count, best = 1, None
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [[cell.strip() for cell in row] for row in reader]
        except csv.Error as error:
            raise InputError(f"{path}: row {reader.line_num}: {error}.") from None
        for index, row in enumerate(rows):
            count = len({plain(cell) for cell in row} & {*columns.all})
            if count > best_count:
                best_count, best = count, (rows, index)
    if best is None:
        raise InputError(f"{path}: no header row. Its columns are {', '.join(columns.all)}.")
    if best[0][-1] != [_END]:
        raise InputError(f"{path}: row {len(best[0])}: a quotation mark is never closed.")
    best[0].pop()
    return best


def _name_columns(where: str, header: list[str], columns: Columns) -> dict[int, str]:
    titles = [plain(title) for title in header]
    names = {index: title for index, title in enumerate(titles) if title in columns.all}
    absent = [name for name in columns.all if name not in titles]
    allowed = f"Allowed: {', '.join(columns.all)}."
    for index, title in enumerate(titles):
        if index in names and titles.count(title) > 1:
            raise InputError(f"{where}: the column '{title}' appears twice.")
        guess = nearest(title, absent, cutoff=0.75) or nearest(title, columns.all, cutoff=0.85)
        if guess and index not in names:
            raise InputError(
                f"{where}: unknown column '{header[index]}'. Did you mean '{guess}'? {allowed}"
            )
    for name in columns.required:
        if name in absent:
            raise InputError(f"{where}: the column '{name}' is missing. {allowed}")
    return names


def _cell(name: str, text: str, columns: Columns) -> str | int:
    """Text that is no number stays text, for validation to refuse by name."""
    text = text[1:] if text.startswith(tuple(f"'{start}" for start in _FORMULA_STARTS)) else text
    number = _WHOLE_NUMBER.fullmatch(text) if name in columns.numeric else None
    return int(number[1]) if number else text


def write_table(rows: Iterable[Mapping[str, Any]], names: Sequence[str]) -> str:
    """CSV in which no text can be taken for a formula. `read_table` undoes the guard."""
    output = io.StringIO()
    writer = csv.DictWriter(output, names, lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({name: _guarded(value) for name, value in row.items()})
    return output.getvalue()


def _guarded(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
