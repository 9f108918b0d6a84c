"""Which characters of a typed or pasted sequence are residues."""

import re

GAPS = b"-.~!"  # the last is MACSE's mark for a frameshift
RESIDUES = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz*?"
_LAYOUT = b" \t\n\r\v\f0123456789"
_KEPT = RESIDUES + GAPS
_KNOWN = _KEPT + _LAYOUT
# What web pages and word processors put in place of plain spaces and hyphens.
_WIDE_SPACE = r"[^\S\x00-\x7f]|[\u200b\ufeff\xad]"
_DASH = r"[\u2010-\u2015\u2212]"

_BASES = b"ACGTURYKMBVDH"
_DNA_COMPLEMENTS, _RNA_COMPLEMENTS = (
    bytes.maketrans(_BASES + _BASES.lower(), partners + partners.lower())
    for partners in (b"TGCAAYRMKVBHD", b"UGCAAYRMKVBHD")
)


class StrayCharacterError(ValueError):
    """A character that is neither residue, gap nor layout, and where it is in the text."""

    def __init__(self, text: str, index: int) -> None:
        super().__init__(f"{text[index]!r} is not a residue or a gap")
        self.index = index


def is_clean(data: bytes, layout: bytes = b"", separators: bytes = b"") -> bool:
    """Tells whether a text needs no cleaning: it has only residues and gaps.

    It may also have any of the `layout` characters, and must have just these `separators`.
    """
    return data.translate(None, _KEPT + layout) == separators


def clean(text: str, keep_gaps: bool) -> bytes:
    """Removes a sequence's spaces and position numbers and, unless they are kept, its gaps.

    Raises StrayCharacterError at anything else that is no residue.
    """
    plain = text if text.isascii() else re.sub(_DASH, "-", re.sub(_WIDE_SPACE, " ", text))
    # "replace" would turn a foreign character into "?", which is a residue.
    data = plain.encode("ascii", "backslashreplace")
    others = data.translate(None, _KEPT)
    if keep_gaps and not others:
        return data
    if others.translate(None, _LAYOUT):
        index = next(i for i, c in enumerate(plain) if not c.isascii() or ord(c) not in _KNOWN)
        raise StrayCharacterError(text, index)
    return data.translate(None, _LAYOUT if keep_gaps else _LAYOUT + GAPS)


def reverse_complement(residues: bytes, is_rna: bool) -> bytes:
    """Gives the opposite strand, in the same case and with ambiguity codes.

    A sequence's own T or U counts for more than `is_rna`.
    """
    upper = residues.upper()
    has_uracil = b"T" not in upper and (is_rna or b"U" in upper)
    return residues[::-1].translate(_RNA_COMPLEMENTS if has_uracil else _DNA_COMPLEMENTS)
