"""What the readers of line-based formats take and give."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple, TypeAlias, overload

import numpy as np

from colinea.data.arrays import Indices
from colinea.data.markup import Markup
from colinea.data.residues import StrayCharacterError, clean, is_clean
from colinea.io.names import without_invisible

# A header, and its sequence or gapped row.
Entry: TypeAlias = tuple[str, str | bytes]

# "#1  ACGT" may be a row, so a comment's mark has a space or a rule after it, or just one word.
_COMMENT = re.compile(r"\s*+(#([\s#=-]|\S*+$)|```)")


class Line(NamedTuple):
    """A line that is not blank."""

    number: int  # in the file, from 1
    text: str


@dataclass(frozen=True)
class Lines:
    """Lines that are not blank, as their numbers and their texts.

    Making a `Line` takes longer than parsing one, so loops over a large file go through `texts`.
    """

    numbers: Indices
    texts: list[str]

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Line]:
        return map(Line, self.numbers.tolist(), self.texts)

    @overload
    def __getitem__(self, key: int) -> Line: ...
    @overload
    def __getitem__(self, key: slice) -> "Lines": ...
    def __getitem__(self, key: int | slice) -> "Line | Lines":
        if isinstance(key, slice):
            return Lines(self.numbers[key], self.texts[key])
        return Line(int(self.numbers[key]), self.texts[key])

    def where(self, is_kept: list[bool]) -> "Lines":
        """Selects the lines whose flag is true."""
        if all(is_kept):
            return self
        numbers = self.numbers[np.frombuffer(bytes(is_kept), np.bool_)]
        return Lines(numbers, list(compress(self.texts, is_kept)))


class LineError(ValueError):
    """A fault in one line."""

    def __init__(self, line: Line, cause: str) -> None:
        super().__init__(f"line {line.number}: {cause}")
        self.number = line.number


class Contents(NamedTuple):
    """What a file holds."""

    entries: Sequence[Entry]
    annotation: Markup | None = None
    warnings: Sequence[str] = ()


def tidy_text(text: str, start: int) -> str:
    """Gives what a reader takes: the text from `start`, without an editor's wide spaces.

    The lines above `start` are left blank, so that the others keep their numbers.
    """
    return "\n" * text.count("\n", 0, start) + without_invisible(text[start:]).replace("\xa0", " ")


def split_lines(text: str, first_number: int = 1) -> Lines:
    """Splits a text into lines, without blank ones or trailing spaces."""
    texts = list(map(str.rstrip, text.split("\n")))
    is_filled = np.frombuffer(bytes(map(bool, texts)), np.bool_)
    return Lines(is_filled.nonzero()[0] + first_number, list(filter(None, texts)))


def without_comments(lines: Lines) -> Lines:
    """Leaves out the lines that are comments after a "#", and Markdown's fences."""
    whole = "".join(lines.texts)
    if "#" not in whole and "`" not in whole:
        return lines
    return lines.where([not _COMMENT.match(text) for text in lines.texts])


def unindented(lines: Lines) -> Lines:
    """Removes the first line's indent from all."""
    first = lines.texts[0] if lines else ""
    if indent := first[: len(first) - len(first.lstrip())]:
        return Lines(lines.numbers, [text.removeprefix(indent) for text in lines.texts])
    return lines


def residues_in(line: Line, text: str) -> bytes:
    """Gives the residues and gaps of a part of the line, or names the line in an error."""
    try:
        return clean(text, keep_gaps=True)
    except StrayCharacterError as stray:
        raise LineError(line, str(stray)) from None


def all_residues_in(
    lines: Lines, texts: list[str], clean_one: Callable[[Line, str], bytes] = residues_in
) -> list[str]:
    """Gives the residues and gaps of a part of each line.

    If any part has more than those and spaces, `clean_one` takes each in turn.
    """
    data = "\n".join(texts).encode("ascii", "backslashreplace")
    if not is_clean(data, layout=b" \n"):
        return [clean_one(line, text).decode() for line, text in zip(lines, texts, strict=True)]
    return data.translate(None, b" ").decode().split("\n") if b" " in data else texts


def joined_blocks(parts: list[str], height: int) -> list[bytes]:
    """Makes whole rows of the residues of each line, in blocks of `height` lines."""
    return ["".join(parts[row::height]).encode() for row in range(height)]


def require_end(lines: Lines) -> None:
    """Refuses a file whose last line is not "//"."""
    if lines[-1].text.strip() != "//":
        raise ValueError("it does not end with '//', so it may be cut short")
