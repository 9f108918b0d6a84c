"""Stockholm, in, with all its annotation. Biopython's readers drop tags that they do not know."""

from collections import defaultdict

from colinea.data.markup import Marks, Markup
from colinea.data.records import join_header, split_header
from colinea.io.lines import Contents, LineError, all_residues_in, require_end, split_lines

# The tag under which a plain comment is kept among the file's notes.
COMMENT = "#"


class _Markup:
    """Collects the markup lines, whose rows are known by name until all have been read."""

    def __init__(self) -> None:
        self.file: list[tuple[str, str]] = []
        self.rows: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        self.descriptions: defaultdict[str, list[str]] = defaultdict(list)
        # By row, or None for the columns; then by tag, a piece for each block.
        self.marks: defaultdict[str | None, dict[str, list[str]]] = defaultdict(dict)
        self.left_out: list[str] = []

    def add(self, text: str) -> None:
        kind, rest = split_header(text)
        name = None
        if kind in ("#=GS", "#=GR"):
            name, rest = split_header(rest)
        if kind in ("#=GF", "#=GS", "#=GC", "#=GR"):
            tag, value = split_header(rest)
        else:
            tag, value = COMMENT, text[1:].strip()
        if not tag or value.startswith("STOCKHOLM 1."):
            return
        if kind in ("#=GC", "#=GR"):
            self.marks[name].setdefault(tag, []).append(value)
        elif name is None:
            self.file.append((tag, value))
        elif tag == "DE":
            self.descriptions[name].append(value)
        else:
            self.rows[name].append((tag, value))

    def _whole_marks(self, name: str | None, width: int) -> Marks:
        marks = {}
        for tag, pieces in self.marks.pop(name, {}).items():
            line = "".join(pieces)
            if len(line) == width and line.isascii() and line.split() == [line]:
                marks[tag] = line
            else:
                self.left_out.append(f"{name or ''} {tag}".lstrip())
        return marks

    def finish(self, names: list[str], width: int) -> Markup | None:
        rows, residues = {}, {}
        for row, name in enumerate(names):
            if notes := self.rows.pop(name, None):
                rows[row] = tuple(notes)
            if name in self.marks and (marks := self._whole_marks(name, width)):
                residues[row] = marks
        markup = Markup(tuple(self.file), rows, self._whole_marks(None, width), residues)
        self.left_out += map(str, [*self.rows, *self.marks])
        # A count of the rows or a comment is all that some programs add, and no loss elsewhere.
        return markup if set(markup.tags()) - {"SQ", COMMENT} else None


def read_stockholm(text: str) -> Contents:
    """Reads one alignment, in any number of blocks. A row's description joins its name."""
    lines = split_lines(text)
    require_end(lines)
    markup, body = _Markup(), lines[1:-1]
    is_row: list[bool] = []
    names, texts = [], []
    for line in body.texts:
        words = line.split(None, 1)
        if is_markup := words[0][0] == "#":
            markup.add(line.lstrip())
        elif len(words) == 2:
            names.append(words[0])
            texts.append(words[1])
        elif words == ["//"]:
            raise ValueError("it holds several alignments; give one at a time")
        else:
            raise LineError(body[len(is_row)], "expected a one-word name and its residues")
        is_row.append(not is_markup)
    parts: defaultdict[str, list[str]] = defaultdict(list)
    for name, residues in zip(names, all_residues_in(body.where(is_row), texts), strict=True):
        parts[name].append(residues)
    rows = {name: "".join(pieces).encode() for name, pieces in parts.items()}
    if not rows:
        raise ValueError("it has no sequences")
    width = len(next(iter(rows.values())))
    entries = []
    for name, row in rows.items():
        if len(row) != width:
            raise ValueError(f"{name[:60]!r} has {len(row)} columns, but the first row has {width}")
        entries.append((join_header(name, " ".join(markup.descriptions.get(name, ()))), row))
    annotation = markup.finish(list(rows), width)
    warnings = []
    if markup.left_out:
        listed = ", ".join(repr(each[:60]) for each in markup.left_out[:5])
        warnings.append(f"annotation that does not fit the rows is left out: {listed}")
    return Contents(entries, annotation, warnings)
