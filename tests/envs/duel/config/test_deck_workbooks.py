import contextlib
import io
import random
import warnings
import zipfile
from pathlib import Path

import odfdo
import openpyxl
import pytest

from salle.envs import InputError, RulesWarning, load_game

pytestmark = pytest.mark.usefixtures("in_tmp")
either_kind = pytest.mark.parametrize("kind", ["xlsx", "ods"])

HEADER = ["Suit", "Line", "Value", "Effect", "Qty", "Name"]
ROWS = [HEADER, ["Roses", "upper", 5.0, None, 9, "Выпад"], ["Roses", None, 0, "dodge", "3", 1812]]
DECK = [
    {"suit": "Roses", "line": "upper", "value": 5, "count": 9, "name": "Выпад"},
    {"suit": "Roses", "effect": "dodge", "count": 3, "name": "1812"},
]


def save(kind, **sheets):
    path = Path(f"cards.{kind}")
    if kind == "xlsx":
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
    else:
        book = odfdo.Document("spreadsheet")
        book.body.clear()
        for name, rows in sheets.items():
            table = odfdo.Table(name)
            table.set_values(rows)
            book.body.append(table)
    book.save(path)
    return path


def edit(path, old, new):
    """Put in the XML that a spreadsheet program writes, and these libraries do not."""
    source = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    parts = {name: source.read(name) for name in source.namelist()}
    assert any(old.encode() in part for part in parts.values())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old.encode(), new.encode()))
    return path


def with_count(kind, cell):
    """The deck, with this XML in place of the first card's count."""
    old = {
        "xlsx": '<c r="E2" t="n"><v>9</v></c>',
        "ods": odfdo.Cell(9).serialize(),
    }
    return edit(save(kind, Cards=ROWS), old[kind], cell)


def load(path, **keys):
    with warnings.catch_warnings(action="error"):
        return load_game({"deck": str(path), **keys}).settings["deck"]


@either_kind
def test_the_deck_is_found_among_sheets_titles_and_empty_cells(kind):
    rows = [["My deck"], [], *([None, *row] for row in ROWS)]
    totals = [["Suit", "Count"], ["Roses", 12]]
    assert load(save(kind, Totals=totals, Empty=[], Cards=rows)) == DECK


@either_kind
def test_of_several_decks_one_must_be_chosen(kind):
    path = save(kind, Old=ROWS[:2], New=ROWS)
    with pytest.raises(InputError, match=r"sheets 'Old' and 'New'.*sheet = "):
        load(path)
    assert load(path, sheet="new") == DECK
    with pytest.raises(InputError, match=r"unknown sheet 'Nwe'. Did you mean 'New'"):
        load(path, sheet="Nwe")


def test_a_hidden_sheet_is_read_only_by_name():
    path = save("xlsx", Old=[*ROWS, ROWS[1]], New=ROWS)
    edit(path, 'sheetId="1" state="visible"', 'sheetId="1" state="hidden"')
    assert load(path) == DECK
    assert load(path, sheet="Old")[0]["count"] == 18


@either_kind
def test_a_wrong_cell_is_named_by_sheet_and_row(kind):
    with pytest.raises(InputError, match=r"sheet 'Cards': row 4: value: .* not '2\.5'"):
        load(save(kind, Cards=[["Title"], [], HEADER, ["Roses", "upper", 2.5]]))


ODS_FORMULA = '<table:table-cell table:formula="of:=A1" {}><text:p>{}</text:p></table:table-cell>'


@pytest.mark.parametrize(
    ("kind", "cell"),
    [
        ("xlsx", '<c r="E2"><f>0.9/0.1</f><v>8.999999999999998</v></c>'),
        ("ods", ODS_FORMULA.format('office:value-type="float" office:value="9"', "9.000")),
    ],
)
def test_a_formula_gives_its_result(kind, cell):
    assert load(with_count(kind, cell)) == DECK


def test_a_formula_may_give_nothing():
    path = with_count("xlsx", '<c r="E2" t="str"><f>""</f><v></v></c>')
    assert "count" not in load(path, fighter={"max_hand": 2})[0]


@pytest.mark.parametrize(
    ("kind", "cell", "expected"),
    [
        ("xlsx", '<c r="E2" t="e"><f>X</f><v>#REF!</v></c>', "gives #REF!"),
        ("xlsx", '<c r="E2"><f>3*3</f><v/></c>', "has no stored result"),
        (
            "ods",
            ODS_FORMULA.format(
                'office:value-type="string" office:string-value="" calcext:value-type="error"',
                "#REF!",
            ),
            "gives #REF!",
        ),
        ("ods", '<table:table-cell table:formula="of:=3*3"/>', "has no stored result"),
    ],
)
def test_a_formula_without_a_result_is_no_empty_cell(kind, cell, expected):
    path = with_count(kind, cell)
    with pytest.raises(InputError, match=f"row 2: count: its formula {expected}"):
        load(path)
    keys = {"deck": str(path), "columns": {"count": False}, "fighter": {"max_hand": 1}}
    with pytest.warns(RulesWarning, match="ignored columns: 'Qty'"):
        load_game(keys, {"fighter.new_draw": 1})


@either_kind
def test_a_merged_cell_holds_for_each_row(kind):
    path = save(kind, Cards=[HEADER, ["Roses", "upper", 1, "feint", 6], [None, "lower", 1]])
    if kind == "xlsx":
        book = openpyxl.load_workbook(path)
        merge = book.active.merge_cells
    else:
        book = odfdo.Document(path)
        merge = book.body.tables[0].set_span
    for cells in ("A2:A3", "D2:D3", "E2:E3"):
        merge(cells)
    book.save(path)
    card = {"suit": "Roses", "value": 1, "effect": "feint", "count": 6}
    assert load(path) == [card | {"line": "upper"}, card | {"line": "lower"}]


def rows_below(kind, xml):
    end = "</sheetData>" if kind == "xlsx" else "</table:table>"
    return edit(save(kind, Cards=ROWS), end, xml + end)


ODS_BLOCK = (
    '<table:table-row table:number-rows-repeated="1048000"><table:table-cell {} '
    'table:number-columns-repeated="16384"/></table:table-row>'
)


def test_styling_that_runs_to_the_far_corner_is_no_obstacle():
    assert load(rows_below("ods", ODS_BLOCK.format('table:style-name="Default"'))) == DECK


@pytest.mark.parametrize(
    ("kind", "xml", "expected"),
    [
        ("xlsx", '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', "300,000 cells"),
        ("ods", ODS_BLOCK.format('office:value-type="float" office:value="1"'), "300,000 cells"),
        ("xlsx", '<mergeCell ref="A9:XFD1048576"/>', "are merged"),
        ("xlsx", " " * 10_000_000, "unpacks to more"),
        ("ods", " " * 10_000_000, "unpacks to more"),
    ],
    ids=["far cell", "repeated cells", "merged cells", "xlsx bomb", "ods bomb"],
)
def test_a_small_file_that_stands_for_a_huge_one_is_refused(kind, xml, expected):
    with pytest.raises(InputError, match=expected):
        load(rows_below(kind, xml))


@either_kind
def test_a_damaged_workbook_is_refused_or_unharmed(kind):
    path, luck = save(kind, Cards=ROWS), random.Random(0)
    whole = path.read_bytes()
    for data in (b"", b"suit,line,value", whole[:-100]):
        path.write_bytes(data)
        with pytest.raises(InputError, match=f"cannot be read as {kind}.*damaged"):
            load(path)
    for start in luck.sample(range(len(whole)), 20):
        path.write_bytes(whole[:start] + luck.randbytes(4) + whole[start + 4 :])
        with contextlib.suppress(InputError):
            assert load(path) == DECK


def test_a_workbook_in_the_wrong_place_or_form_is_explained():
    path = save("xlsx", Cards=ROWS)
    with pytest.raises(InputError, match=r'is a table, not rules. .* deck = "cards.xlsx"'):
        load_game(path)
    with pytest.raises(InputError, match=r"Did you mean 'cards.xlsx'"):
        load("cards.csv")
    with pytest.raises(InputError, match="Save it as xlsx"):
        load(path.rename("cards.xls"))
