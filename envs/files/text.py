"""Reading a text file however an editor or a spreadsheet saved it."""

import re
import unicodedata
import warnings
from functools import lru_cache
from pathlib import Path

from salle.envs.errors import InputError, RulesWarning, nearest

MAX_BYTES = 1_000_000

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# One code page for each script. A few names are too little to tell two Latin ones apart: with
# Mac Roman here, a curly apostrophe in Windows-1252 is read as an accented letter.
_CODE_PAGES = ("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        beside = [other.name for other in path.parent.glob("*")]
        alike = [name for name in beside if Path(name).suffix == path.suffix]
        resaved = (name for name in sorted(beside) if Path(name).stem == path.stem)
        guess = nearest(path.name, alike, cutoff=0.7) or next(resaved, None)
        hint = f" Did you mean '{guess}'?" if guess else ""
        raise InputError(f"{path}: there is no such file.{hint}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', error)}).") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes.")
    return data


def read_text(path: Path, safe_formats: str = "UTF-8") -> str:
    """Bytes that are not Unicode are ambiguous, so the user is told how they were read."""
    import chardet  # slow to import

    data = read_bytes(path, MAX_BYTES)
    encoding = chardet.detect(
        data, max_bytes=MAX_BYTES, include_encodings=_UNICODE + _CODE_PAGES, no_match_encoding=None
    )["encoding"]
    try:
        if encoding is None or "\0" in (text := data.decode(encoding)):
            raise InputError(
                f"{path}: not a text file, or has control characters. Save it as {safe_formats}."
            )
    except UnicodeDecodeError:  # chardet overlooks only this fault
        raise InputError(f"{path}: ends in the middle of a character. Is it cut short?") from None
    text = unicodedata.normalize("NFC", text).removesuffix("\x1a")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not encoding.lower().startswith("utf") and (odd := re.search(r"[^\0-\x7f\s]", text)):
        warnings.warn(
            _doubt(path, encoding, text, odd.start(), safe_formats), RulesWarning, stacklevel=2
        )
    return text


def _doubt(path: Path, encoding: str, text: str, place: int, safe_formats: str) -> str:
    line = text.count("\n", 0, place) + 1
    before = re.split(r'[,;|"\t\n]', text[max(0, place - 30) : place])[-1]
    after = re.split(r'[,;|"\t\n]', text[place : place + 30])[0]
    return (
        f"{path}: is not Unicode throughout, so its encoding is a guess. As {encoding}, "
        f"line {line} has '{(before + after).strip()}'. Save it as {safe_formats}."
    )


@lru_cache(4096)  # loading a scenario asks thousands of times
def plain(name: str) -> str:
    """A name without its letter case, spaces and hyphens, for comparing."""
    return re.sub(r"[\s_\-\u2010-\u2015]", "", name.casefold())
