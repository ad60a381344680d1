"""A deck that is kept in a spreadsheet, and the keys that say how to read it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from salle.envs.abilities.phrases import read_phrase
from salle.envs.duel.config.abilities import Ability
from salle.envs.duel.config.deck import EFFECTS, LINES, PlacedCard, place_cards
from salle.envs.duel.terms import MAX_CARDS
from salle.envs.errors import InputError, suggest
from salle.envs.files.columns import Column, Columns
from salle.envs.files.layers import Layer
from salle.envs.files.spreadsheet import read_table, whole_number
from salle.envs.files.text import plain
from salle.envs.files.validation import dotted

FILE_KEYS = ("columns", "sheet")

_SERIAL_TITLES = ("id", "cardid", "index", "row", "serial")
_FEWEST_SERIALS = 8  # so many different counts would be a strange deck
# `Number`, `No.`, `#` and `Type` are left out: each means different things in different decks.
_TITLES = {
    "suit": "suits, suite, card suit",
    "line": "lines, card line, attack line, line of attack",
    "value": "values, card value, val, rank, face value, pips",
    "effect": "effects, card effect, special, special effect, ability, special ability",
    "amount": "amt, effect amount, effect value",
    "count": "counts, card count, qty, quantity, copies, number of copies, no of copies, "
    "num copies, # of copies, # copies, number of cards, no of cards, # of cards, in deck, "
    "copies in deck, frequency, freq",
    "name": "names, card name, card, title, card title",
    "abilities": "named abilities",
    "when": "trigger",
    "if": "condition, conditions",
    "do": "do",
    "uses": "uses",
}


def read_deck(layers: list[Layer], depth: int, suits: list[str]) -> list[PlacedCard]:
    """The deck that the layer at this depth gives."""
    layer, deck = layers[depth], layers[depth].data["deck"]
    # A later layer, such as --set, may say how to read the file, until one has a deck of its own.
    end = next((i for i in range(depth + 1, len(layers)) if "deck" in layers[i].data), len(layers))
    if isinstance(deck, str):
        return _read_file(layers[:depth], layers[depth:end], suits)
    if not isinstance(deck, list):
        raise InputError(f"{layer.label}: deck: must be a spreadsheet's path, or a list of cards.")
    for each in layers[depth:end]:
        for key in FILE_KEYS:
            if key in each.data:
                raise InputError(f"{each.label}: {key}: is only for a deck that is in a file.")
    rows = [(f"{layer.label}: deck: row {number}", row) for number, row in enumerate(deck, 1)]
    return place_cards(rows, suits)


def _read_file(earlier: list[Layer], own: list[Layer], suits: list[str]) -> list[PlacedCard]:
    path = own[0].folder / own[0].data["deck"].replace("\\", "/")
    chosen = _chosen_titles(own)
    usual = _columns(suits, inherited=_chosen_titles(earlier))
    if not any("abilities" in layer.data for layer in (*earlier, *own)):
        chosen = {"abilities": False} | chosen  # there are none for it to name
    columns = Columns(usual, chosen)
    titles, rows = read_table(path, columns, _chosen_sheet(own))
    if not rows:
        raise InputError(f"{path}: no cards below the header.")
    try:
        return place_cards(rows, suits)
    except InputError as error:
        raise InputError(f"{error}{_hint(str(error), titles, chosen)}") from None


def _columns(suits: Sequence[str], inherited: Mapping[str, str | bool]) -> dict[str, Column]:
    """The titles that an extended game gave its deck count as usual ones for the next deck."""
    columns = {
        "suit": Column(required=True, words=suits),
        "line": Column(required=True, words=[line for line in LINES if line != "none"]),
        "value": Column(required=True, numeric=True),
        "effect": Column(words=[each for each in EFFECTS if each != "none"], might_be=_are_effects),
        "amount": Column(numeric=True),
        "count": Column(numeric=True, might_be=_are_counts),
        "name": Column(),
        "abilities": Column(beside="abilities"),
        "when": Column(beside="do"),
        "if": Column(beside="do"),
        "do": Column(beside="do", might_be=_are_deeds),
        "uses": Column(beside="do", numeric=True),
    }
    for name, column in columns.items():
        own = [title] if isinstance(title := inherited.get(name), str) else []
        columns[name] = column._replace(titles=[*_TITLES[name].split(", "), *own])
    return columns


def _are_counts(title: str, cells: list[str]) -> bool:
    numbers = [n for n in map(whole_number, cells) if n is not None and 0 <= n <= MAX_CARDS]
    are_serials = plain(title) in _SERIAL_TITLES or (
        len(set(numbers)) == len(numbers) >= _FEWEST_SERIALS
    )
    return 2 * len(numbers) >= len(cells) and set(numbers) != {1} and not are_serials


def _are_effects(_: str, cells: list[str]) -> bool:
    effects = {plain(effect) for effect in EFFECTS} - {"none"}
    filled = [plain(cell) for cell in cells if plain(cell) != "none"]
    return 2 * sum(cell.rstrip("0123456789") in effects for cell in filled) > len(filled)


def _are_deeds(_: str, cells: list[str]) -> bool:
    """Not if they are all printed effects too, as "Draw 2" is."""

    def is_deed(cell: str) -> bool:
        with suppress(ValueError):
            return bool(read_phrase(cell.split(";")[0], Ability.EFFECTS))
        return False

    return all(map(is_deed, cells)) and not _are_effects("", cells)


def _chosen_titles(layers: list[Layer]) -> dict[str, str | bool]:
    chosen: dict[str, str | bool] = {}
    for layer in layers:
        given = layer.data.get("columns", {})
        if not isinstance(given, Mapping):
            raise InputError(
                f'{layer.label}: columns: must be a table such as {{ count = "How many" }}.'
            )
        for name, title in given.items():
            _check_title(f"{layer.label}: {dotted(['columns', name])}", name, title)
        chosen |= given
        titles = [plain(title) for title in chosen.values() if isinstance(title, str)]
        if len(set(titles)) < len(titles):
            raise InputError(f"{layer.label}: columns: each column needs a title of its own.")
    return chosen


def _check_title(where: str, name: str, title: Any) -> None:
    if name not in _TITLES:
        if isinstance(title, str) and title in _TITLES:
            raise InputError(f'{where}: is the wrong way round. Write {title} = "{name}".')
        raise InputError(f"{where}: unknown key. {suggest(str(name), _TITLES)}")
    is_optional = not _columns([], {})[name].required
    if not (isinstance(title, str) and plain(title)) and not (title is False and is_optional):
        or_false = ", or false if there is no such column" * is_optional
        raise InputError(f"{where}: must be the column's title, in quotes{or_false}.")


def _chosen_sheet(layers: list[Layer]) -> str | None:
    for layer in reversed(layers):
        if "sheet" in layer.data:
            if not isinstance(layer.data["sheet"], str):
                raise InputError(f"{layer.label}: sheet: must be the sheet's name, in quotes.")
            return layer.data["sheet"]
    return None


def _hint(message: str, titles: Mapping[str, str], chosen: Mapping[str, str | bool]) -> str:
    """A bad cell may mean that a column was taken for the wrong one."""
    if ": amount: " in message and "amount" not in titles:
        return ' If a column has it, say which in the rules file: columns = { amount = "TITLE" }.'
    if ": amount: only" in message and "count" not in titles:
        return (
            f' If it is the number of copies, write columns = {{ count = "{titles["amount"]}" }}.'
        )
    for name, title in titles.items():
        if f": {name}: " in message and plain(title) != name and name not in chosen:
            return f" '{title}' was taken for this column; `columns` can name another."
    return ""
