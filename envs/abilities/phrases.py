"""Reading a phrase such as "damage +2" against the forms that a game allows.

In a form, N stands for a number from 1 up, +N for one with a sign, and any other word in capitals
for a name.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

MOST_AMOUNT = 99
_LONGEST = 200  # characters
_TYPOGRAPHY = str.maketrans(
    {"\u2212": "-", "\u2013": "-", "\u2018": "'", "\u2019": "'", "\u2264": "<=", "\u2265": ">="}
)
_GAP = r"[\s_'-]*"  # between any two letters of a form


class Phrase(NamedTuple):
    form: str
    amount: int = 0
    name: str = ""
    is_negated: bool = False

    def __str__(self) -> str:
        def filled(slot: re.Match[str]) -> str:
            return {"+N": f"{self.amount:+}", "N": str(self.amount)}.get(slot[0], self.name)

        return "not " * self.is_negated + re.sub(r"\+N|\b[A-Z]+\b", filled, self.form)

    @property
    def has_amount(self) -> bool:
        return bool(re.search(r"\bN\b", self.form))


def read_phrase(text: str, forms: Sequence[str], may_negate: bool = False) -> Phrase:
    """Raises `ValueError`, with the nearest right form, for pydantic to place."""
    if len(text) > _LONGEST:
        raise ValueError(f"a phrase has at most {_LONGEST} characters")
    typed = " ".join(text.translate(_TYPOGRAPHY).split())
    rest = re.sub(r"(?i)^not\s*", "", typed) if may_negate else typed
    nearest = max(forms, key=lambda form: _likeness(rest, form))
    for form in forms:
        found = _pattern(form).fullmatch(rest)
        parts = found.groupdict() if found else {}
        # "injuries 2" is not about a zone called "juries 2".
        if found and (parts.get("space") != "" or form == nearest):
            phrase = Phrase(
                form,
                int("".join(parts.get("amount", "0").split())),
                parts.get("name", ""),
                rest != typed,
            )
            return checked(phrase)
    guess = f"The nearest is '{nearest}'. " if _likeness(rest, nearest) > 0.4 else ""
    raise ValueError(f"'{typed}' is not a known phrase. {guess}Allowed: {', '.join(forms)}")


def checked(phrase: Phrase) -> Phrase:
    least = -MOST_AMOUNT if "+N" in phrase.form else 0 if "=" in phrase.form else 1
    if phrase.has_amount and not least <= phrase.amount <= MOST_AMOUNT:
        raise ValueError(f"the number in '{phrase}' must be from {least} to {MOST_AMOUNT}")
    return phrase


@cache
def _pattern(form: str) -> re.Pattern[str]:
    def part(word: str) -> str:
        if word in ("N", "+N"):
            return r"\s*(?P<amount>[+-]?\s*[0-9]{1,9})"
        if word.isupper():
            return r"(?P<space>\s*)(?P<name>[^<>=\s][^<>=]*?)"
        return _GAP + _GAP.join(map(re.escape, word.replace("'", "")))

    unit = r"(?:\s*turns?)?" * form.endswith("for N")
    return re.compile("".join(map(part, form.split())) + unit, re.IGNORECASE)


def _likeness(typed: str, form: str) -> float:
    """A name may be anything, so only as much of the phrase counts as the form has before it."""
    squeezed, fixed = (re.sub(r"[\s+]", "", each) for each in (typed.lower(), form))
    squeezed = re.sub(r"-?[0-9]+", "N", squeezed)
    if name := re.search(r"X|[A-Z]{2,}", fixed):
        fixed, squeezed = fixed[: name.start()], squeezed[: name.start()]
        return SequenceMatcher(None, squeezed, fixed).ratio() * len(fixed) / (len(fixed) + 1)
    return SequenceMatcher(None, squeezed, fixed).ratio()
