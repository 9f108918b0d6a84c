"""FASTA, as programs write it and as people paste it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes
from colinea.data.errors import InputError, warn_of_input
from colinea.data.records import check_length, check_single_lines, describe_record
from colinea.data.residues import GAPS, RESIDUES, StrayCharacterError, clean, is_clean
from colinea.io.sniffing import no_known_format
from colinea.io.streams import encode_text, require_room

if TYPE_CHECKING:
    from colinea.io.dot_brackets import Folded

_NOT_RESIDUES = bytes(range(256)).translate(None, RESIDUES)
# Files joined with `cat` keep their byte-order marks.
_HEADER = re.compile(r"\n[ \t\xa0\ufeff]*>")
# These are compiled only for a file that needs them.
_COMMENT = r"(?m)^[ \t]*+[;#].*"
# A line of one long word, or of upper-case blocks of ten, is no title.
_SEQUENCE_LINE = r"(?m)^[ \t\d]*+([A-Za-z*-]{20,}+|[A-Z]{10} [A-Z]{10}[A-Z ]*+)[ \t\d]*+$"


def parse_fasta(
    pieces: Iterable[str], source: str, keep_gaps: bool, folded: "dict[int, Folded]"
) -> Iterator[tuple[list[str], list[bytes]]]:
    """Parses a text that comes in pieces, and gives headers and sequences a batch at a time.

    A title above the first header is skipped. Dot-bracket lines under a sequence are put in
    `folded`, under the record's number.
    """
    reader = _Reader(source, keep_gaps, folded)
    unfinished = ["\n"]
    letters = characters = 0  # of the record that is being gathered
    for piece in pieces:
        # A piece is parsed when the next one comes, so a small file is one batch.
        if len(unfinished) > 1:
            if ">" in unfinished[-1] and _HEADER.search("".join(unfinished[-2:])):
                *finished, rest = _HEADER.split("".join(unfinished))
                unfinished, letters, characters = [rest], 0, 0
                names, sequences = reader.read(finished, is_last=False)
                if names:
                    yield names, sequences
            else:
                letters += len(encode_text(unfinished[-1]).translate(None, _NOT_RESIDUES))
                characters += len(unfinished[-1])
                record = f"{source}: record {reader.count + 1}"
                check_length(letters, record)
                require_room(characters, record)
        unfinished.append(piece)
    names, sequences = reader.read(_HEADER.split("".join(unfinished)), is_last=True)
    if names:
        yield names, sequences


def _unevenly_wrapped(data: bytes) -> set[int]:
    """The records, of those that ">" parts, whose lines are not all alike up to a shorter last."""
    codes = np.frombuffer(data + b">", np.uint8)
    ends = np.flatnonzero((codes == ord("\n")) | (codes == ord(">")))
    ends_record = codes[ends] == ord(">")
    lengths = np.diff(ends, prepend=-1) - 1
    # Blank lines between records are no part of either.
    is_last = ends_record.copy()
    is_last[:-1] |= ends_record[1:] & (lengths[1:] == 0)
    steps = np.diff(lengths)
    is_odd = ~is_last[:-1] & ((steps > 0) | ((steps < 0) & ~is_last[1:]))
    return set(np.searchsorted(np.flatnonzero(ends_record), np.flatnonzero(is_odd)).tolist())


class _Reader:
    """Takes the text between one ">" and the next, and counts records and lines for messages."""

    def __init__(self, source: str, keep_gaps: bool, folded: "dict[int, Folded]") -> None:
        self.source, self.keep_gaps, self.folded = source, keep_gaps, folded
        self.count = 0
        self.lines: int | None = None  # above the next header, once the title is read
        self.first_row: bytes | None = None
        self.dots_mean_identity: bool | None = None  # settled by the first batch that has dots

    def read(self, entries: list[str], is_last: bool) -> tuple[list[str], list[bytes]]:
        if self.lines is None:
            title, *entries = entries
            _check_title(title, bool(entries) or not is_last, self.source)
            self.lines = title.count("\n")
        if not entries:
            return [], []
        parts = [entry.partition("\n") for entry in entries]
        names = [part[0].rstrip() for part in parts]
        bodies = ">".join([part[2] for part in parts])
        data = encode_text(bodies)
        if is_clean(data, layout=b"\n", separators=b">" * (len(parts) - 1)):
            # As programs write it: nothing to clean but line ends, and so no work for each record.
            for index in sorted(_unevenly_wrapped(data)):
                self._clean(entries, index)
            data = data.replace(b"\n", b"")
        else:
            data = b">".join([self._clean(entries, index) for index in range(len(entries))])
        if self.first_row is None:
            self.first_row = data.partition(b">")[0]
        if b"." in data:
            data = b">".join(self._resolve_dots(self.first_row, names, data.split(b">")))
        if not self.keep_gaps:
            for gap in GAPS:
                data = data.replace(bytes([gap]), b"")
        self.count += len(entries)
        if not is_last:
            self.lines += bodies.count("\n") + len(parts) + sum(bool(part[1]) for part in parts)
        return names, data.split(b">")

    def _resolve_dots(self, first: bytes, names: list[str], rows: list[bytes]) -> list[bytes]:
        from colinea.io.dots import DOTS_NOTE, dots_mean_identity, spell_out

        if self.dots_mean_identity is None:
            self.dots_mean_identity = dots_mean_identity(first, rows if self.count else rows[1:])
            if self.dots_mean_identity:
                warn_of_input(f"{self.source}: {DOTS_NOTE}")
        if not self.dots_mean_identity:
            return rows
        for index, row in enumerate(rows):
            if len(row) != len(first):
                raise InputError(
                    f"{self.source}: {describe_record(self.count + index, names[index])}: is not "
                    "as long as the first row, for whose residues the dots stand"
                )
        return [spell_out(row, first) for row in rows]

    def _clean(self, entries: list[str], index: int) -> bytes:
        """A record's residues and gaps. Anything else is an error that names its line."""
        from colinea.io.dot_brackets import Folded, split_structure
        from colinea.io.words import find_words

        name, _, body = entries[index].partition("\n")

        def fault(lines_above: int, cause: str) -> InputError:
            above = (self.lines or 0) + sum(entry.count("\n") + 1 for entry in entries[:index])
            record = describe_record(self.count + index, name.rstrip())
            return InputError(f"{self.source}: {record}, line {above + 2 + lines_above}: {cause}")

        if ";" in body or "#" in body:
            body = re.sub(_COMMENT, "", body)
        body, structure = split_structure(body)
        try:
            sequence = clean(body, keep_gaps=True)
        except StrayCharacterError as stray:
            hint = "; a structure must be as long as its sequence" * (body[stray.index] == "(")
            raise fault(body.count("\n", 0, stray.index), f"{stray}{hint}") from None
        if structure:
            if len(structure) != len(sequence):
                raise fault(body.count("\n") + 1, "a structure must be as long as its sequence")
            self.folded[self.count + index] = Folded(sequence, structure)
        lines = body.split("\n")
        if (line := find_words(lines)) is not None:
            words = lines[line].strip()[:60]
            cause = "looks like words, or a header without its '>', and not like residues"
            raise fault(line, f"{words!r} {cause}")
        return sequence


def _check_title(title: str, has_records: bool, source: str) -> None:
    if not title.strip():
        return
    if not has_records:
        raise no_known_format(source)
    title = re.sub(_COMMENT, "", title)
    if orphan := re.search(_SEQUENCE_LINE, title):
        line = title.count("\n", 0, orphan.start())
        raise InputError(f"{source}: line {line}: looks like a sequence, but has no '>' header")
    marker = title.find(">")
    before_marker = title[:marker].rpartition("\n")[2]
    if marker >= 0 and not before_marker.strip("\"' \t"):
        line = title.count("\n", 0, marker)
        raise InputError(f"{source}: line {line}: a header must start with '>', not with a quote")


def write_fasta(alignment: Alignment, stream: BinaryIO, line_length: int = 60) -> None:
    """Writes whole headers and wrapped rows. A line length of 0 puts each row on one line."""
    check_single_lines(alignment.records)
    headers = (b">%b\n" % encode_text(name) for name in alignment.records.names)
    whole = max(1, alignment.width)
    line_length = min(line_length, whole) if line_length else whole
    write_rows(stream, headers, alignment.blocks(line_length))


def write_rows(stream: BinaryIO, openings: Iterator[bytes], blocks: Iterable[Codes]) -> None:
    """Writes each row of each block after its opening, such as a header or a padded name."""
    for block in blocks:
        parts: list[Any] = [None] * (2 * len(block))
        parts[::2], parts[1::2] = islice(openings, len(block)), block
        stream.write(b"".join(parts))
