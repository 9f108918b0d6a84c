"""Tables of names and sequences, as spreadsheets and scripts save them."""

import csv
import re
from itertools import product
from typing import NamedTuple

from colinea.io.dots import resolve_dots
from colinea.io.lines import (
    Contents,
    Line,
    LineError,
    Lines,
    residues_in,
    split_lines,
    without_comments,
)
from colinea.io.words import LONGEST_WORD, SAMPLE_LENGTH, is_spelled_as_words

_DELIMITERS = "\t,; "
_SEQUENCE_TITLE = re.compile(r"([a-z]++[ _.-])*?(seq|sequence|residue)s?", re.IGNORECASE)
# A column of names may have such a title too, and a row such a name.
_MOLECULE_TITLE = re.compile(
    r"(protein|peptide|nucleotide|amino acid)s?|dna|rna|cds|aa|nt", re.IGNORECASE
)
_NAME_TITLE = re.compile(r"(^|[ _.-]|seq)(id|name|header|accession|entry|taxon)$", re.IGNORECASE)
_RESIDUES = re.compile(r"[A-Za-z*?.~! -]++")
_LONG_RUN = re.compile(rf"[A-Za-z*.-]{{{LONGEST_WORD + 1}}}")
_MISSING = "NA"  # as R writes an empty cell
_SHORTEST_UNTITLED = 8  # a column of shorter cells may be codes, such as "USA" or "mRNA"
_MOST_TITLE_ROWS, _ROWS_JUDGED = 10, 100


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


def _rows(lines: Lines, delimiter: str) -> list[_Row]:
    """A quoted cell may hold line ends, and a row is known by its first line."""
    texts = (text.lstrip(" ") + "\n" for text in lines.texts)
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


def _is_long_sequence(cell: str) -> bool:
    return bool(_LONG_RUN.match(cell))


def _by_titles(index: int, cells: list[str]) -> _Columns | None:
    """The columns that this row names, if it is a row of titles."""
    filled = [k for k, cell in enumerate(cells) if cell]
    titled = [k for k in filled if _SEQUENCE_TITLE.fullmatch(cells[k])]
    if not titled and len(filled) == 2 and _MOLECULE_TITLE.fullmatch(cells[filled[1]]):
        titled = filled[1:]
    if not titled or len(cells) < 2 or any(map(_is_long_sequence, cells)):
        return None
    others = [k for k in range(len(cells)) if k != titled[-1]]
    names = [k for k in others if _NAME_TITLE.search(cells[k])]
    names += [k for k in others if cells[k]] + others
    return _Columns(index + 1, names[0], titled[-1], is_titled=True)


def _by_content(index: int, cells: list[str]) -> _Columns | None:
    """The columns of this row's name and sequence, if it has both."""
    filled = [k for k, cell in enumerate(cells) if cell]
    sequences = [k for k in filled if _is_long_sequence(cells[k])]
    if len(filled) == 2 and _is_sequence(cells[filled[1]]):
        sequences.append(filled[1])
    if len(filled) < 2 or not sequences:
        return None
    sequence = max(sequences, key=lambda k: (_is_sequence(cells[k]), len(cells[k])))
    name = next(k for k in filled if k != sequence)
    return _Columns(index, name, sequence, is_titled=False)


def _holds_sequences(rows: list[_Row], columns: _Columns) -> bool:
    """Any text has a line or two that could start a table, so half its rows must bear that out."""
    below = [cells[columns.sequence :] or [""] for _, cells in rows[columns.first_row :]]
    fitting = sum(_is_long_sequence(cell) or _is_sequence(cell) for cell, *_ in below)
    longest = max((len(cell) for cell, *_ in below), default=0)
    return 2 * fitting >= len(below) and (columns.is_titled or longest >= _SHORTEST_UNTITLED)


def _find_columns(lines: Lines) -> tuple[str, _Columns]:
    """Tries each delimiter for a row of titles, and then each for a first row of data."""
    tables = {delimiter: _rows(lines, delimiter) for delimiter in _DELIMITERS}
    for find, (delimiter, rows) in product((_by_titles, _by_content), tables.items()):
        for index, (line, cells) in enumerate(rows[:_MOST_TITLE_ROWS]):
            # Between spaces, any sentence with the word "sequence" would pass for titles.
            is_sentence = delimiter == " " and len(cells) > 2
            columns = None if is_sentence else find(index, cells)
            if columns and _holds_sequences(rows, columns):
                return delimiter, columns
            if _LONG_RUN.search(line.text):  # no sequence may be passed over as a title
                break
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
            raise LineError(
                line, "has more than two cells; title the columns 'name' and 'sequence'"
            )
        if sequence == _MISSING or is_spelled_as_words(sequence, usual):
            raise LineError(line, f"{sequence[:60]!r} looks like words, and not residues")
        # A name alone is an empty record, unless it is more like a sequence or a footer.
        if not sequence and (_LONG_RUN.search(name) or (line.text.strip() == name and " " in name)):
            raise LineError(line, "expected a name and its residues, in two cells")
        names.append(name.removeprefix(">"))
        sequences.append(residues_in(line, sequence))
    return names, sequences


def read_table(text: str) -> Contents:
    """Reads a column of names and one of sequences. Where there are more, titles say which.

    Cells are parted by tabs, commas, semicolons or spaces. A ">" before a name is dropped.
    """
    lines = without_comments(split_lines(text))
    delimiter, columns = _find_columns(lines[:_ROWS_JUDGED])
    names, sequences = _entries(_rows(lines, delimiter), columns)
    if delimiter == " " and len(set(names)) < len(names):
        raise ValueError(
            "names repeat, as in blocks of an alignment; start it with a line 'CLUSTAL'"
        )
    sequences, warnings = resolve_dots(sequences)
    return Contents(list(zip(names, sequences, strict=True)), warnings=warnings)
