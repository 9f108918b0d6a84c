"""Tables of names and sequences, as spreadsheets and scripts save them."""

import csv
import re
from typing import NamedTuple

from colinea.io.dots import resolve_dots
from colinea.io.lines import Contents, Line, LineError, residues_in, without_comments
from colinea.io.words import LONGEST_WORD, SAMPLE_LENGTH, is_spelled_as_words

_DELIMITERS = "\t,; "
# The titles of a column of sequences, and then those that a column of names may have too.
_SEQUENCE_TITLES = (
    re.compile(r"([a-z]++[ _.-])*?(seq|sequence|residue)s?", re.IGNORECASE),
    re.compile(r"(protein|peptide|nucleotide|amino acid)s?|dna|rna|cds|aa|nt", re.IGNORECASE),
)
_NAME_TITLE = re.compile(r"(^|[ _.-]|seq)(id|name|header|accession|entry|taxon)$", re.IGNORECASE)
_RESIDUES = re.compile(r"[A-Za-z*?.~! -]++")
_LONG_RUN = re.compile(rf"[A-Za-z*.-]{{{LONGEST_WORD + 1}}}")
_MISSING = "NA"  # as R writes an empty cell
_LINES_SEARCHED = 100
_UNTITLED = "has more than two cells; title the columns 'name' and 'sequence'"


class NoTableError(ValueError):
    """The text is no table of sequences."""


class _Row(NamedTuple):
    line: Line
    cells: list[str]


class _Columns(NamedTuple):
    first_row: int
    name: int
    sequence: int
    is_titled: bool


def _rows(lines: list[Line], delimiter: str) -> list[_Row]:
    """A quoted cell may hold line ends, and a row is known by its first line."""
    texts = (line.text.lstrip(" ") + "\n" for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True)
    rows, start = [], 0
    # The limit is the process's, and less than a genome.
    limit = csv.field_size_limit(2**31 - 1)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                rows.append(_Row(lines[start], cells))
            start = reader.line_num
    finally:
        csv.field_size_limit(limit)
    return rows


def _is_sequence(cell: str) -> bool:
    return bool(_RESIDUES.fullmatch(cell.replace("\n", ""))) and not is_spelled_as_words(cell)


def _titled_columns(rows: list[_Row], delimiter: str) -> _Columns | None:
    """Finds a row of titles above the first long sequence."""
    for index, (line, cells) in enumerate(rows):
        if _LONG_RUN.search(line.text):
            break
        # Between spaces, any sentence with the word "sequence" would pass for titles.
        if len(cells) < 2 or (delimiter == " " and len(cells) > 2):
            continue
        for title in _SEQUENCE_TITLES:
            titled = [k for k, cell in enumerate(cells) if title.fullmatch(cell)]
            # Beside a short peptide, "protein" is a name.
            is_data = titled == [0] and len(cells) == 2 and _is_sequence(cells[1])
            if titled and not (is_data and not _NAME_TITLE.search(cells[1])):
                others = [k for k in range(len(cells)) if k != titled[-1]]
                names = [k for k in others if _NAME_TITLE.search(cells[k])]
                names += [k for k in others if cells[k]] + others
                return _Columns(index + 1, names[0], titled[-1], True)
    return None


def _untitled_columns(rows: list[_Row]) -> _Columns | None:
    """Finds the first row of a name and a sequence. The longer run of letters is the sequence."""
    for index, (line, cells) in enumerate(rows):
        filled = [k for k, cell in enumerate(cells) if cell]
        if len(filled) == 2:
            name, sequence = filled
            is_first_longer = len(cells[name]) > max(LONGEST_WORD, len(cells[sequence]))
            if is_first_longer and _is_sequence(cells[name]):
                return _Columns(index, sequence, name, False)
            if _is_sequence(cells[sequence]) or _LONG_RUN.search(cells[sequence]):
                return _Columns(index, name, sequence, False)
        if len(filled) > 2 and any(_LONG_RUN.match(cell) and _is_sequence(cell) for cell in cells):
            raise LineError(line, _UNTITLED)
        if _LONG_RUN.search(line.text):
            break
    return None


def _find_columns(lines: list[Line]) -> tuple[str, _Columns]:
    tables = {delimiter: _rows(lines, delimiter) for delimiter in _DELIMITERS}
    for delimiter, rows in tables.items():
        if columns := _titled_columns(rows, delimiter):
            return delimiter, columns
    for delimiter, rows in tables.items():
        if columns := _untitled_columns(rows):
            return delimiter, columns
    raise NoTableError


def _entries(rows: list[_Row], columns: _Columns) -> tuple[list[str], list[bytes]]:
    names, sequences = [], []
    rows = rows[columns.first_row :]
    size = max(columns.name, columns.sequence) + 1
    padded = [[*cells, *[""] * size] for _, cells in rows]
    longest = max((cells[columns.sequence] for cells in padded), key=len, default="")
    usual = frozenset(longest[:SAMPLE_LENGTH])
    for (line, _), cells in zip(rows, padded, strict=True):
        name, sequence = cells[columns.name], cells[columns.sequence]
        if not columns.is_titled and sum(map(bool, cells)) > bool(name) + bool(sequence):
            raise LineError(line, _UNTITLED)
        if sequence == _MISSING or is_spelled_as_words(sequence, usual):
            raise LineError(line, f"{sequence[:60]!r} looks like words, and not residues")
        # A name alone is an empty record, unless it is more like a sequence or a footer.
        if not sequence and (_LONG_RUN.search(name) or (line.text.strip() == name and " " in name)):
            raise LineError(line, "expected a name and its residues, in two cells")
        names.append(name.removeprefix(">"))
        sequences.append(residues_in(line, sequence))
    return names, sequences


def read_table(lines: list[Line]) -> Contents:
    """Reads a column of names and one of sequences. Where there are more, titles say which.

    Cells are parted by tabs, commas, semicolons or spaces. A ">" before a name is dropped.
    """
    lines = without_comments(lines)
    delimiter, columns = _find_columns(lines[:_LINES_SEARCHED])
    names, sequences = _entries(_rows(lines, delimiter), columns)
    if delimiter == " " and len(set(names)) < len(names):
        raise ValueError(
            "names repeat, as in blocks of an alignment; start it with a line 'CLUSTAL'"
        )
    sequences, warnings = resolve_dots(sequences)
    return Contents(list(zip(names, sequences, strict=True)), warnings=warnings)
