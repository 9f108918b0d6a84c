"""Dots that stand for "as in the first row", as MEGA, BioEdit and old PHYLIP files have them."""

from collections.abc import Sequence

import numpy as np

from colinea.data.arrays import Codes

DOTS_NOTE = "a dot is read as the first row's residue in its column, and not as a gap"

_DOT = ord(".")
# Rows share these without being alike, so programs write them out.
_TELLS = ~np.isin(np.arange(256), list(b"-~!.?NX"))
# Even unrelated proteins agree in 5% of their columns. This leaves room for a typist's slips.
_MOST_REPEATED = 0.02
_LEAST_DOTTED = 0.2


def _codes(row: bytes) -> Codes:
    return np.frombuffer(row, np.uint8)


def dots_mean_identity(first: bytes, others: Sequence[bytes]) -> bool:
    """Tells whether the rows' dots stand for the first row's residues, and are not gaps.

    If they do, a row with dots never spells out a residue that it shares with the first.
    """
    dotted = [row for row in others if b"." in row]
    if not dotted or b"." in first or any(len(row) != len(first) for row in others):
        return False
    cells = _codes(b"".join(dotted).upper()).reshape(len(dotted), -1)
    is_spelled = _TELLS[cells]
    if not is_spelled.any():
        # Beside rows that are spelled out, a row of dots alone is an empty one.
        return len(dotted) == len(others)
    repeated = (is_spelled & (cells == _codes(first.upper()))).sum()
    has_many_dots = (cells == _DOT).sum() >= _LEAST_DOTTED * is_spelled.sum()
    return bool(has_many_dots and repeated <= _MOST_REPEATED * is_spelled.sum())


def spell_out(row: bytes, first: bytes, mark: bytes = b".") -> bytes:
    """Replaces each mark with the first row's character in its column. The two are equally long."""
    if mark not in row:
        return row
    return np.where(_codes(row) == mark[0], _codes(first), _codes(row)).tobytes()


def resolve_dots(rows: list[bytes]) -> tuple[list[bytes], list[str]]:
    """Gives an alignment's rows with any dots for identity spelled out, and a warning if so."""
    if rows and dots_mean_identity(rows[0], rows[1:]):
        return [spell_out(row, rows[0]) for row in rows], [DOTS_NOTE]
    return rows, []
