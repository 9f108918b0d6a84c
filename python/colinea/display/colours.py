"""The colour schemes, wherever an alignment is shown."""

from typing import Literal, NamedTuple

from colinea.data.sequence_type import SequenceType
from colinea.display.panel import COMPARED, CONSERVED, LEVELS, MISALIGNED, UNKNOWN

INK, QUIET, FAINT, WHITE = "#1c2430", "#5b6675", "#b4bbc5", "#ffffff"
TRACK_COLOURS = {"Conservation": "#6c7fd8", "Confidence": "#3fa572"}
SCHEMES = ("residue", "conservation", "confidence", "agreement")


class _Class(NamedTuple):
    name: str
    background: str  # light enough for black letters
    ink: str  # for a letter on white, in a logo


# Clustal X's classes.
_PROTEIN = {
    "AILMFWV": _Class("hydrophobic", "#9dbdf5", "#3470d4"),
    "KR": _Class("positive", "#f59a90", "#d93a2b"),
    "DE": _Class("negative", "#dba2e0", "#a73fb3"),
    "NQST": _Class("polar", "#98e09d", "#279a45"),
    "HY": _Class("His, Tyr", "#8ad6d6", "#149a9e"),
    "C": _Class("Cys", "#f7bcc6", "#e8688a"),
    "G": _Class("Gly", "#f7bf8c", "#e8841f"),
    "P": _Class("Pro", "#ebe47c", "#b8a800"),
}
_NUCLEOTIDE = {
    "A": _PROTEIN["NQST"],
    "C": _PROTEIN["AILMFWV"],
    "G": _PROTEIN["G"],
    "TU": _PROTEIN["KR"],
}
_CONSENSUS = "#8c9cf0"
_DOUBTFUL, _CERTAIN = "#f2825b", "#7fcfa4"
_AGREES, _DIFFERS = "#9cc3f5", "#ffd92e"


class Scheme(NamedTuple):
    """A way to colour cells: `palette` has a colour for each value of what `by` names.

    A letter's value is its ASCII code. Conservation is the column's, in per cent, for a residue
    that matches the consensus, and 0 for any other.
    """

    by: Literal["letter", "conservation", "marks"]
    palette: list[str]
    legend: dict[str, str]  # a colour by its meaning


def _classes(kind: SequenceType) -> dict[str, _Class]:
    classes = _PROTEIN if kind == "protein" else _NUCLEOTIDE
    return {letter: each for letters, each in classes.items() for letter in letters}


def residue_colours(kind: SequenceType) -> dict[str, str]:
    """Gives the background of each upper-case letter. Ambiguous letters have none."""
    return {letter: each.background for letter, each in _classes(kind).items()}


def logo_colours(kind: SequenceType) -> dict[str, str]:
    """Gives the colour of each letter in a logo: a darker shade of its background."""
    return {letter: each.ink for letter, each in _classes(kind).items()}


def _tint(colour: str, strength: float) -> str:
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 - strength * (255 - channel)) for channel in channels).hex()


def _confidence_colour(marks: int) -> str:
    if (level := marks & UNKNOWN) > LEVELS:
        return WHITE
    lean = 2 * level / LEVELS - 1
    return _tint(_DOUBTFUL if lean < 0 else _CERTAIN, 0.15 + 0.85 * abs(lean))


def _agreement_colour(marks: int) -> str:
    if not marks & COMPARED:
        return WHITE
    return _tint(_DIFFERS if marks & MISALIGNED else _AGREES, 1 if marks & CONSERVED else 0.45)


def colour_schemes(kind: SequenceType) -> dict[str, Scheme]:
    """Builds each of SCHEMES for this type of sequence."""
    backgrounds, codes = residue_colours(kind), range(128)
    return {
        "residue": Scheme(
            "letter",
            [backgrounds.get(chr(code).upper(), WHITE) for code in codes],
            {each.name: each.background for each in _PROTEIN.values() if kind == "protein"},
        ),
        "conservation": Scheme(
            "conservation",
            [_tint(_CONSENSUS, percent / 100) for percent in range(101)],
            {"as the consensus": _CONSENSUS},
        ),
        "confidence": Scheme(
            "marks",
            list(map(_confidence_colour, codes)),
            {"doubtful": _DOUBTFUL, "certain": _CERTAIN},
        ),
        "agreement": Scheme(
            "marks",
            list(map(_agreement_colour, codes)),
            {"as the reference": _AGREES, "misaligned": _DIFFERS},
        ),
    }
