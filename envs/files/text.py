"""Reading a text file however an editor or a spreadsheet saved it."""

import codecs
import re
import unicodedata
from pathlib import Path

from salle.envs.errors import InputError, nearest

MAX_BYTES = 1_000_000


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        beside = [other.name for other in path.parent.glob(f"*{path.suffix}")]
        guess = nearest(path.name, beside, cutoff=0.7)
        hint = f" Did you mean '{guess}'?" if guess else ""
        raise InputError(f"{path}: there is no such file.{hint}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', error)}).") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes.")
    text = _decode(data)
    if text is None or "\0" in text:
        raise InputError(f"{path}: not a text file. Save a spreadsheet as CSV, and rules as UTF-8.")
    text = unicodedata.normalize("NFC", text).removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str | None:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if is_utf16 else ["utf-8-sig", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def plain(name: str) -> str:
    """A name without its letter case, spaces and hyphens, for comparing."""
    return re.sub(r"[\s_\-\u2010-\u2015]", "", name.casefold())
