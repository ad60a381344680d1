"""The cells of an Excel or OpenDocument workbook, as text."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from salle.envs.errors import InputError
from salle.envs.files.text import read_bytes
from salle.envs.files.validation import find_name

MAX_BYTES = 50_000_000  # unpacked, with any pictures
MAX_XML_BYTES = 10_000_000
MAX_CELLS = 300_000

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods", ".xls", ".xlsb", ".numbers")
_READABLE = WORKBOOK_SUFFIXES[:3]
_RANGES = re.compile(rb'(?:mergeCell|hyperlink)\b[^<>]{0,500}?\bref="([A-Z]+\d+:[A-Z]+\d+)"')

Rows = list[list[str]]


class FailedFormula(str):
    """Why a cell has no value. That is a fault only if its column is read."""


_NEVER_CALCULATED = FailedFormula(
    "its formula has no stored result. Open the file in a spreadsheet program, and save it"
)


class _Sheet(NamedTuple):
    name: str
    is_visible: bool
    cells: int
    read: Callable[[], Rows]


def read_sheets(path: Path, chosen: str | None) -> dict[str, Rows]:
    """The rows of the chosen sheet, or else of each visible one, by its name."""
    suffix = path.suffix.lower()
    data = read_bytes(path, MAX_BYTES)
    if suffix not in _READABLE:
        raise InputError(f"{path}: {suffix} files cannot be read. Save it as xlsx, ods or CSV.")
    try:
        # openpyxl warns of the styles and extensions that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            _check_unpacked_size(path, data)
            sheets = list(_ods_sheets(data) if suffix == ".ods" else _xlsx_sheets(path, data))
            if chosen is not None:
                chosen = find_name(str(path), "sheet", chosen, [each.name for each in sheets])
            sheets = [s for s in sheets if (s.name == chosen if chosen else s.is_visible)]
            if sum(sheet.cells for sheet in sheets) > MAX_CELLS:
                raise InputError(
                    f"{path}: sheet '{max(sheets, key=lambda sheet: sheet.cells).name}' takes the "
                    f"workbook past the limit of {MAX_CELLS:,} cells. Delete its far rows and "
                    'columns, or name another in the rules file: sheet = "NAME"'
                )
            return {sheet.name: sheet.read() for sheet in sheets}
    except InputError:
        raise
    except Exception as error:  # on a damaged file, the libraries raise errors of every kind
        raise InputError(
            f"{path}: cannot be read as {suffix[1:]} ({str(error)[:100]}). It may be damaged, "
            "have a password, or be another kind of file. Save it again as xlsx, ods or CSV."
        ) from None


def _check_unpacked_size(path: Path, data: bytes) -> None:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    tables = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
    for what, counted, limit in (
        ("bytes", parts, MAX_BYTES),
        ("bytes of XML", tables, MAX_XML_BYTES),
    ):
        if sum(part.file_size for part in counted) > limit:
            raise InputError(
                f"{path}: unpacks to more than the limit of {limit:,} {what}. "
                "Save the one sheet by itself."
            )


def _text(value: Any) -> str:
    """A spreadsheet keeps 15 digits, so a formula's 2.9999999999999996 stands for 3."""
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)


def _spread(rows: Rows, row: int, column: int, height: int) -> None:
    """A cell that is merged down a column holds for each of its rows."""
    for below in rows[row + 1 : row + max(1, height)]:
        below += [""] * (column + 1 - len(below))
        below[column] = rows[row][column]


def _xlsx_sheets(path: Path, data: bytes) -> Iterator[_Sheet]:
    import openpyxl  # slow to import
    from openpyxl.worksheet.cell_range import CellRange

    # openpyxl makes an object for each cell of these ranges as it loads.
    archive = zipfile.ZipFile(io.BytesIO(data))
    found = (ref for part in archive.infolist() for ref in _RANGES.findall(archive.read(part)))
    sizes = (CellRange(ref.decode()).size for ref in found)
    if sum(size["rows"] * size["columns"] for size in sizes) > MAX_CELLS:
        raise InputError(f"{path}: more than {MAX_CELLS:,} cells are merged. Unmerge them.")
    results, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), data_only=data_only, keep_links=False)
        for data_only in (True, False)
    )
    for sheet in results.worksheets:
        read = partial(_xlsx_rows, sheet, formulas[sheet.title])
        size = sheet.max_row * sheet.max_column
        yield _Sheet(sheet.title, sheet.sheet_state == "visible", size, read)


def _xlsx_rows(results: Any, formulas: Any) -> Rows:
    def text(cell: Any) -> str:
        if cell.data_type == "e":
            return FailedFormula(f"its formula gives {cell.value}")
        is_blank = cell.value is None and cell.data_type == "n"  # a result of "" has another type
        if is_blank and formulas.cell(cell.row, cell.column).data_type == "f":
            return _NEVER_CALCULATED
        return _text(cell.value)

    rows = [[text(cell) for cell in row] for row in results.iter_rows()]
    for merged in results.merged_cells.ranges:
        _spread(rows, merged.min_row - 1, merged.min_col - 1, merged.size["rows"])
    return rows


def _ods_sheets(data: bytes) -> Iterator[_Sheet]:
    import odfdo  # slow to import

    document = odfdo.Document(io.BytesIO(data))
    for table in document.body.tables:
        table.rstrip(aggressive=True)  # styled empty cells often run to the sheet's far corner
        size = table.height * max(1, table.width)
        is_visible = document.get_table_displayed(table)
        yield _Sheet(table.name or "", is_visible, size, partial(_ods_rows, table))


def _ods_rows(table: Any) -> Rows:
    def text(cell: Any) -> str:
        shown = "\n".join(paragraph.inner_text for paragraph in cell.get_elements("text:p"))
        if cell.get_attribute("calcext:value-type") == "error":
            return FailedFormula(f"its formula gives {shown}")
        if cell.value is None and cell.formula and not cell.children:
            return _NEVER_CALCULATED
        return "" if cell.is_covered() else _text(cell.value) or shown

    cells = [list(row.iter_cells()) for row in table.iter_rows()]
    rows = [[text(cell) for cell in row] for row in cells]
    for row, each in enumerate(cells):
        for column, cell in enumerate(each):
            _spread(rows, row, column, cell.span_area()[1])
    return rows
