"""Sequences and alignments that come as Python objects. Their libraries are never imported."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from colinea.data.errors import InputError
from colinea.data.records import join_header
from colinea.data.residues import GAPS, StrayCharacterError, clean, is_clean
from colinea.data.sequence_type import SequenceType

# Classes of scikit-bio and Biotite that say what they hold.
_DECLARED: Mapping[str, SequenceType] = {"Protein": "protein", "ProteinSequence": "protein"}

_LIBRARIES = ("Bio", "skbio", "biotite")


def _library_classes(value: object) -> set[str]:
    """The names of its class and that one's bases, among those of the libraries."""
    kinds = type(value).__mro__
    return {kind.__name__ for kind in kinds if kind.__module__.partition(".")[0] in _LIBRARIES}


def text_of(sequence: Any) -> str:
    """Gives the letters of a string, bytes, an array, or another library's sequence or record."""
    if isinstance(sequence, str):
        return sequence
    sequence = getattr(sequence, "seq", sequence)
    if isinstance(sequence, str) or "Sequence" in _library_classes(sequence):
        return str(sequence)
    if isinstance(sequence, np.ndarray) and sequence.dtype.kind == "U" and sequence.ndim == 1:
        return "".join(sequence.tolist())
    if isinstance(sequence, bytes | bytearray) or hasattr(sequence, "__bytes__"):
        return bytes(sequence).decode("latin-1")
    raise InputError(f"expected a sequence, not {type(sequence).__name__}")


def cleaned(sequence: object, keep_gaps: bool, label: Callable[[], str]) -> bytes:
    """Gives a sequence's residues, checked. `label` names the sequence, should it be faulty."""
    if type(sequence) is bytes and is_clean(sequence):
        return sequence if keep_gaps else sequence.translate(None, GAPS)  # as readers give them
    try:
        return clean(text_of(sequence), keep_gaps)
    except StrayCharacterError as stray:
        raise InputError(f"{label()}, position {stray.index + 1}: {stray}") from None
    except ValueError as error:
        raise InputError(f"{label()}: {error}") from None


def _header(name: str, description: str) -> str:
    return join_header(name, "" if description == "<unknown description>" else description)


def header_of(record: Any) -> str:
    """Makes the FASTA header of a Biopython record."""
    return _header(str(record.id), getattr(record, "description", ""))


def _named(index: int, item: Any) -> tuple[str, object]:
    if isinstance(item, tuple | list) and len(item) == 2:
        return str(item[0]), item[1]
    if hasattr(item, "seq") and getattr(item, "id", None) not in (None, "<unknown id>"):
        return header_of(item), item
    if isinstance(metadata := getattr(item, "metadata", None), dict) and metadata.get("id"):
        return _header(str(metadata["id"]), metadata.get("description", "")), item
    return f"seq{index + 1}", item


def _is_one_sequence(value: object) -> bool:
    """Iterating it would give letters, each of which would pass for a sequence."""
    single = {"Seq", "MutableSeq", "SeqRecord", "Sequence"}
    return isinstance(value, bytes) or bool(_library_classes(value) & single)


def is_biopython_alignment(value: object) -> bool:
    """Tells whether it is a Bio.Align.Alignment or a MultipleSeqAlignment."""
    is_new = hasattr(value, "coordinates") and "Alignment" in _library_classes(value)
    return is_new or "MultipleSeqAlignment" in _library_classes(value)


def named_sequences(source: Iterable[Any]) -> Iterator[tuple[str, object]]:
    """Pairs each item of a collection with its name. The rows of an alignment keep their gaps."""
    given: Any = source
    if hasattr(given, "coordinates"):  # Bio.Align.Alignment
        source = [(_named(k, each)[0], given[k]) for k, each in enumerate(given.sequences)]
    elif hasattr(given, "get_gapped_sequences"):  # Biotite's
        source = given.get_gapped_sequences()
    elif hasattr(given, "items"):
        source = given.items()
    elif not isinstance(source, Iterable) or _is_one_sequence(source):
        raise InputError(
            f"expected a path or a collection of sequences, not {type(source).__name__}"
        )
    return (_named(index, item) for index, item in enumerate(source))


def declared_type(sequence: object) -> SequenceType | None:
    """Tells the type from the object's class, since a short peptide may spell only bases."""
    return _DECLARED.get(type(sequence).__name__)
