"""FASTA, as programs write it and as people paste it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes
from colinea.data.errors import InputError
from colinea.data.records import Records, check_length, describe_record
from colinea.data.residues import GAPS, RESIDUES, StrayCharacterError, clean
from colinea.io.streams import encode_text

_NOT_RESIDUES = bytes(range(256)).translate(None, RESIDUES)
# Files joined with `cat` keep their byte-order marks.
_HEADER = re.compile(r"\n[ \t\xa0\ufeff]*>")
# These are compiled only for a file that needs them.
_COMMENT = r"(?m)^[ \t]*+;.*"
# A line of one long word, or of upper-case blocks of ten, is no title.
_SEQUENCE_LINE = r"(?m)^[ \t\d]*+([A-Za-z*-]{20,}+|[A-Z]{10} [A-Z]{10}[A-Z ]*+)[ \t\d]*+$"
# Such as "seq2" or "P12345", with sequence after it.
_UNMARKED_HEADER = r"(?m)^[ \t]*+[A-Za-z]{1,9}\d.*\n\s*+[A-Za-z]"


def parse_fasta(
    pieces: Iterable[str], source: str, keep_gaps: bool
) -> Iterator[tuple[list[str], list[bytes]]]:
    """Headers and sequences, a batch at a time. A title above the first header is skipped."""
    reader = _Reader(source, keep_gaps)
    unfinished, letters = ["\n"], 0
    for piece in pieces:
        # A piece is parsed when the next one comes, so a small file is one batch.
        if len(unfinished) > 1:
            if ">" in unfinished[-1] and _HEADER.search("".join(unfinished[-2:])):
                *finished, rest = _HEADER.split("".join(unfinished))
                unfinished, letters = [rest], 0
                if (batch := reader.read(finished, is_last=False))[0]:
                    yield batch
            else:
                letters += len(encode_text(unfinished[-1]).translate(None, _NOT_RESIDUES))
                check_length(letters, f"{source}: record {reader.count + 1}")
        unfinished.append(piece)
    if (batch := reader.read(_HEADER.split("".join(unfinished)), is_last=True))[0]:
        yield batch


class _Reader:
    """Takes the text between one ">" and the next, and counts records and lines for messages."""

    def __init__(self, source: str, keep_gaps: bool) -> None:
        self.source, self.keep_gaps = source, keep_gaps
        self.count = 0
        self.lines: int | None = None  # above the next header, once the title is read

    def read(self, entries: list[str], is_last: bool) -> tuple[list[str], list[bytes]]:
        if self.lines is None:
            title, *entries = entries
            _check_title(title, bool(entries) or not is_last, self.source)
            self.lines = title.count("\n")
        parts = [entry.partition("\n") for entry in entries]
        names = [part[0].rstrip() for part in parts]
        bodies = ">".join([part[2] for part in parts])
        data = encode_text(bodies)
        # As programs write it: nothing to clean but line ends, and so no work for each record.
        if data.translate(None, RESIDUES + GAPS + b"\n") == b">" * (len(parts) - 1) and parts:
            for dropped in b"\n" if self.keep_gaps else b"\n" + GAPS:
                data = data.replace(bytes([dropped]), b"")
            sequences = data.split(b">")
        else:
            sequences = [self._clean(entries, k, part[2]) for k, part in enumerate(parts)]
        self.count += len(entries)
        if not is_last:
            self.lines += bodies.count("\n") + len(parts) + sum(bool(part[1]) for part in parts)
        return names, sequences

    def _clean(self, entries: list[str], index: int, body: str) -> bytes:
        def fault(position: int, cause: str) -> InputError:
            above = (self.lines or 0) + sum(entry.count("\n") + 1 for entry in entries[:index])
            line = above + 2 + body.count("\n", 0, position)
            record = describe_record(self.count + index, entries[index].partition("\n")[0].rstrip())
            return InputError(f"{self.source}: {record}, line {line}: {cause}")

        if ";" in body:
            body = re.sub(_COMMENT, "", body)
        try:
            sequence = clean(body, self.keep_gaps)
        except StrayCharacterError as stray:
            raise fault(stray.index, str(stray)) from None
        has_layout = len(sequence) + body.count("\n") < len(body)
        if has_layout and (unmarked := re.search(_UNMARKED_HEADER, body)):
            raise fault(unmarked.start(), "looks like a header without its '>'")
        return sequence


def _check_title(title: str, has_records: bool, source: str) -> None:
    if not title.strip():
        return
    if not has_records:
        raise InputError(
            f"{source}: no sequences in a known format; in FASTA each follows a line that starts "
            "with '>'"
        )
    if orphan := re.search(_SEQUENCE_LINE, title):
        line = title.count("\n", 0, orphan.start())
        raise InputError(f"{source}: line {line}: looks like a sequence, but has no '>' header")
    if (marker := title.find(">")) >= 0 and not title[:marker].rpartition("\n")[2].strip("\"' \t"):
        line = title.count("\n", 0, marker)
        raise InputError(f"{source}: line {line}: a header must start with '>', not with a quote")


def check_single_lines(records: Records) -> None:
    joined = "".join(records.names)
    if "\n" in joined or "\r" in joined:
        index = next(k for k, name in enumerate(records.names) if "\n" in name or "\r" in name)
        raise InputError(f"{records.describe(index)}: names cannot span lines")


def write_fasta(alignment: Alignment, stream: BinaryIO, line_length: int = 60) -> None:
    """A line length of 0 puts each row on one line."""
    check_single_lines(alignment.records)
    headers = (b">%b\n" % encode_text(name) for name in alignment.records.names)
    whole = max(1, alignment.width)
    write_rows(stream, headers, alignment.blocks(min(line_length or whole, whole)))


def write_rows(stream: BinaryIO, openings: Iterator[bytes], blocks: Iterable[Codes]) -> None:
    """Each row of each block, after its opening."""
    for block in blocks:
        parts: list[Any] = [None] * (2 * len(block))
        parts[::2], parts[1::2] = islice(openings, len(block)), block
        stream.write(b"".join(parts))
