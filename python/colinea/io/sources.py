"""Everything that the library accepts as sequences or as an alignment."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import IO, Any, TypeAlias

from colinea.data.alignment import Alignment
from colinea.data.errors import InputError
from colinea.data.records import Records, describe_record
from colinea.data.residues import StrayCharacterError, residues_in, row_in
from colinea.io.fasta import parse_fasta
from colinea.io.streams import PathLike, read_text, source_name

# A FASTA path or open text file; a mapping from name to sequence; or an iterable of sequences,
# (name, sequence) pairs or Biopython records.
Source: TypeAlias = PathLike | IO[str] | Mapping[str, Any] | Iterable[Any]


def text_of(sequence: object) -> str:
    """The letters of a string, of bytes, or of a Biopython Seq or SeqRecord."""
    sequence = getattr(sequence, "seq", sequence)
    if isinstance(sequence, str):
        return sequence
    if isinstance(sequence, bytes | bytearray) or hasattr(sequence, "__bytes__"):
        return bytes(sequence).decode("latin-1")
    raise InputError(f"expected a sequence, not {type(sequence).__name__}")


def cleaned(sequence: object, clean: Callable[[str], bytes], label: Callable[[], str]) -> bytes:
    """`label` names the sequence, should it be faulty."""
    try:
        return clean(text_of(sequence))
    except StrayCharacterError as stray:
        raise InputError(f"{label()}, position {stray.index + 1}: {stray}") from None
    except InputError as error:
        raise InputError(f"{label()}: {error}") from None


def _header_of(record: Any) -> str:
    """A Biopython record's FASTA header. A parsed record's description starts with its id."""
    name, description = str(record.id), getattr(record, "description", "")
    if description in ("", "<unknown description>"):
        return name
    return description if description.split()[:1] == [name] else f"{name} {description}"


def _named(index: int, item: Any) -> tuple[str, object]:
    if isinstance(item, tuple | list) and len(item) == 2:
        return str(item[0]), item[1]
    if hasattr(item, "seq") and hasattr(item, "id"):
        return _header_of(item), item
    return f"seq{index + 1}", item


def _load(source: Source, clean: Callable[[str], bytes]) -> tuple[list[str], list[bytes], str]:
    if isinstance(source, str) and source.lstrip().startswith(">"):
        raise InputError("a string is taken as a path; wrap FASTA text in io.StringIO")
    if isinstance(source, str | os.PathLike):
        name = source_name(source)
        return *parse_fasta(read_text(source), name, clean), name
    if hasattr(source, "read"):
        name = str(getattr(source, "name", "input"))
        if not isinstance(text := source.read(), str):
            raise InputError(f"{name}: open the file in text mode, or pass its path")
        return *parse_fasta(text, name, clean), name
    items = source.items() if isinstance(source, Mapping) else source
    names: list[str] = []
    sequences = []

    def label() -> str:
        return f"input: {describe_record(len(names) - 1, names[-1])}"

    for index, item in enumerate(items):
        name, sequence = _named(index, item)
        names.append(name)
        sequences.append(cleaned(sequence, clean, label))
    return names, sequences, "input"


def load_records(source: Source) -> Records:
    """The sequences without any gaps that they had."""
    return source.records if isinstance(source, Alignment) else Records(*_load(source, residues_in))


def load_alignment(source: Source) -> Alignment:
    return source if isinstance(source, Alignment) else Alignment.of_rows(*_load(source, row_in))
