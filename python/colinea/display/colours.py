"""The background colour of each residue, wherever an alignment is shown."""

from colinea.data.sequence_type import SequenceType

# Clustal X's classes, lightened so that black letters stay legible on them.
_PROTEIN = {
    "AILMFWV": "#9dbdf5",
    "KR": "#f59a90",
    "DE": "#dba2e0",
    "NQST": "#98e09d",
    "C": "#f7bcc6",
    "G": "#f7bf8c",
    "P": "#ebe47c",
    "HY": "#8ad6d6",
}
_NUCLEOTIDE = {"A": "#98e09d", "C": "#9dbdf5", "G": "#f7bf8c", "TU": "#f59a90"}


def residue_colours(sequence_type: SequenceType) -> dict[str, str]:
    """By upper-case letter. Ambiguous letters have none."""
    classes = _PROTEIN if sequence_type == "protein" else _NUCLEOTIDE
    return {letter: colour for letters, colour in classes.items() for letter in letters}
