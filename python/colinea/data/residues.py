"""Which characters of a typed or pasted sequence are residues."""

import re
import string

GAPS = b"-.~"
RESIDUES = string.ascii_letters.encode() + b"*?"
_LAYOUT = (string.whitespace + string.digits).encode()
_KNOWN = RESIDUES + GAPS + _LAYOUT
# What web pages and word processors put in place of plain spaces and hyphens.
_WIDE_SPACE = re.compile(r"[^\S\x00-\x7f]|[\u200b\ufeff\xad]")
_DASH = re.compile(r"[\u2010-\u2015\u2212]")


class StrayCharacterError(ValueError):
    """A character that is neither residue, gap nor layout, and where it is in the text."""

    def __init__(self, text: str, index: int) -> None:
        super().__init__(f"{text[index]!r} is not a residue or a gap")
        self.index = index


def _without(text: str, dropped: bytes) -> bytes:
    plain = text if text.isascii() else _DASH.sub("-", _WIDE_SPACE.sub(" ", text))
    # "replace" would turn a foreign character into "?", which is a residue.
    data = plain.encode("ascii", "backslashreplace")
    if data.translate(None, _KNOWN):
        index = next(i for i, c in enumerate(plain) if not c.isascii() or ord(c) not in _KNOWN)
        raise StrayCharacterError(text, index)
    return data.translate(None, dropped)


def residues_in(text: str) -> bytes:
    """The text without its gaps, spaces and position numbers."""
    return _without(text, _LAYOUT + GAPS)


def row_in(text: str) -> bytes:
    """The text without its spaces and position numbers."""
    return _without(text, _LAYOUT)
