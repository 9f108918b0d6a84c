"""FASTA, as programs write it and as people paste it."""

import re
from collections.abc import Callable
from typing import BinaryIO

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.errors import InputError
from colinea.data.records import describe_record
from colinea.data.residues import StrayCharacterError
from colinea.io.streams import encode_text

# Files joined with `cat` keep their byte-order marks.
_HEADER = re.compile(r"\n[ \t\xa0\ufeff]*>")
_COMMENT = re.compile(r"^[ \t]*;.*", re.MULTILINE)
# A line of one long word, or of upper-case blocks of ten, is no title.
_SEQUENCE_LINE = re.compile(r"^[ \t\d]*([A-Za-z*-]{20,}|[A-Z]{10} [A-Z]{10}[A-Z ]*)[ \t\d]*$", re.M)
# Such as "seq2" or "P12345", with sequence after it.
_UNMARKED_HEADER = re.compile(r"^[ \t]*[A-Za-z]{1,9}\d.*\n\s*[A-Za-z]", re.MULTILINE)


def parse_fasta(
    text: str, source: str, clean: Callable[[str], bytes]
) -> tuple[list[str], list[bytes]]:
    """Each record's header, and its lines after `clean`. A title above the first is skipped."""
    title, *entries = _HEADER.split("\n" + text)
    _check_title(title, bool(entries), source)
    names: list[str] = []
    sequences: list[bytes] = []

    def fault(line_in_body: int, cause: str) -> InputError:
        earlier = sum(entry.count("\n") + 1 for entry in entries[: len(sequences)])
        line = title.count("\n") + earlier + 2 + line_in_body
        record = describe_record(len(sequences), names[-1])
        return InputError(f"{source}: {record}, line {line}: {cause}")

    for entry in entries:
        header, _, body = entry.partition("\n")
        names.append(header.rstrip())
        if ";" in body:
            body = _COMMENT.sub("", body)
        try:
            sequence = clean(body)
        except StrayCharacterError as stray:
            raise fault(body.count("\n", 0, stray.index), str(stray)) from None
        has_layout = len(sequence) + body.count("\n") < len(body)
        if has_layout and (unmarked := _UNMARKED_HEADER.search(body)):
            raise fault(
                body.count("\n", 0, unmarked.start()), "looks like a header without its '>'"
            )
        sequences.append(sequence)
    return names, sequences


def _check_title(title: str, has_records: bool, source: str) -> None:
    if "\0" in title:
        raise InputError(f"{source}: is not UTF-8 text; save it as plain text in UTF-8")
    if not has_records and title.strip():
        raise InputError(
            f"{source}: no sequences; in FASTA each follows a line that starts with '>'"
        )
    if orphan := _SEQUENCE_LINE.search(title):
        line = title.count("\n", 0, orphan.start())
        raise InputError(f"{source}: line {line}: looks like a sequence, but has no '>' header")
    if (marker := title.find(">")) >= 0 and not title[:marker].rpartition("\n")[2].strip("\"' \t"):
        line = title.count("\n", 0, marker)
        raise InputError(f"{source}: line {line}: a header must start with '>', not with a quote")


def write_fasta(alignment: Alignment, stream: BinaryIO, line_length: int = 60) -> None:
    for index, name in enumerate(alignment.records.names):
        if "\n" in name or "\r" in name:
            raise InputError(f"{alignment.records.describe(index)}: FASTA names cannot span lines")
    names = iter(alignment.records.names)
    breaks = np.append(np.arange(line_length, alignment.width, line_length), alignment.width)
    for block in alignment.blocks():
        wrapped = np.insert(block, breaks, ord("\n"), axis=1)
        stream.write(
            b"".join(b">%b\n%b" % (encode_text(next(names)), row.tobytes()) for row in wrapped)
        )
