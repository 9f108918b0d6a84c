"""What the readers of line-based formats take and give."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple, TypeAlias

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


def tidy_lines(text: str, first_number: int) -> list[Line]:
    """Splits a text into lines, without blank ones or an editor's wide and trailing spaces."""
    texts = without_invisible(text).replace("\xa0", " ").split("\n")
    numbered = enumerate(map(str.rstrip, texts), first_number)
    return [Line(number, line) for number, line in numbered if line]


def without_comments(lines: Sequence[Line]) -> list[Line]:
    """Leaves out the lines that are comments after a "#", and Markdown's fences."""
    whole = "".join(map(itemgetter(1), lines))
    if "#" not in whole and "`" not in whole:
        return list(lines)
    return [line for line in lines if not _COMMENT.match(line.text)]


def unindented(lines: Sequence[Line]) -> list[Line]:
    """Removes the first line's indent from all."""
    first = lines[0].text if lines else ""
    indent = first[: len(first) - len(first.lstrip())]
    return [Line(n, text.removeprefix(indent)) for n, text in lines] if indent else list(lines)


def residues_in(line: Line, text: str) -> bytes:
    """Gives the residues and gaps of a part of the line, or names the line in an error."""
    try:
        return clean(text, keep_gaps=True)
    except StrayCharacterError as stray:
        raise LineError(line, str(stray)) from None


def all_residues_in(lines: Sequence[Line], texts: Sequence[str]) -> list[bytes]:
    """As `residues_in` for a part of each line, but in one pass if none needs cleaning."""
    data = "\n".join(texts).encode("ascii", "backslashreplace").replace(b" ", b"")
    if texts and is_clean(data, layout=b"\n"):
        return data.split(b"\n")
    return list(map(residues_in, lines, texts))


def require_end(lines: Sequence[Line]) -> None:
    """Refuses a file whose last line is not "//"."""
    if lines[-1].text.strip() != "//":
        raise ValueError("it does not end with '//', so it may be cut short")
