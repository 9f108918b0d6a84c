"""Headers as the short labels that stand beside the rows."""

import re
from collections.abc import Mapping, Sequence

from colinea.data.records import split_header

# A label that is cut keeps its end, which is often where names differ.
_LONGEST, _KEPT_AT_END = 36, 11
# Neither XML nor a font has room for a control code, or for a byte that was not UTF-8.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def _label(name: str) -> str:
    if len(name) > _LONGEST:
        name = f"{name[: _LONGEST - _KEPT_AT_END - 1]}…{name[-_KEPT_AT_END:]}"
    return _UNPRINTABLE.sub("?", " ".join(name.split()))


def row_labels(names: Sequence[str], notes: Mapping[int, str] = {}) -> list[str]:
    """Shortens headers to one line each, and appends any row's note in brackets.

    If some are too long, all lose their descriptions, unless those are what tells them apart.
    """
    if max(map(len, names)) > _LONGEST:
        identifiers = [split_header(name)[0] for name in names]
        if len(set(identifiers)) == len(set(names)):
            names = identifiers
    labels = list(map(_label, names))
    for row, note in notes.items():
        labels[row] += f" ({note})"
    return labels
