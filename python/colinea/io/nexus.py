"""NEXUS, in, and the comment in which a written file keeps its whole headers.

Biopython's parser takes time in the square of the taxa, renames repeated ones, refuses some real
residues, such as selenocysteine, and stops at a fault in a tree or a set.
"""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote

from colinea.data.alphabets import NUCLEOTIDE
from colinea.io.dots import spell_out
from colinea.io.lines import Contents, split_lines

_QUOTED = r"""'[^'\n]*+'|"[^"\n]*+\""""
# A comment may hold others, one deep.
_QUOTED_OR_COMMENT = re.compile(rf"({_QUOTED})|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]")
_COMMAND = re.compile(rf"""\s*+(\w*+)((?:[^;'"]++|{_QUOTED}|['"])*+)(;|\Z)""")
_OPTION = re.compile(r"""(\w++)(?:\s*+=\s*+['"]?([^\s'"]++))?""")
# MrBayes states a type for each range of columns, as in mixed(dna:1-30,rna:31-70).
_MIXED = re.compile(r"\bmixed\s*+\(([^()]*+)\)", re.IGNORECASE)
_LABEL = re.compile(r"""\s*+(?:'((?:[^']|'')*+)'|"([^"]*+)"|(\S++))(.*)""")
_POLYMORPHISM = re.compile(r"[({]([A-Za-z,]++)[)}]")
_AMBIGUITY_CODES = {frozenset(bases): code for code, bases in NUCLEOTIDE.ambiguous.items()}
_NUCLEOTIDE_TYPES = ("dna", "rna", "nucleotide")
_HEADERS = "colinea headers 1"
# Brackets, quotes and semicolons are escaped, since programs heed them even in a comment.
_PLAIN = " |:,=/()+@"


def headers_comment(labels: Sequence[str], headers: Sequence[str]) -> str:
    """Words a comment with each label's whole header, where they differ. Programs skip it."""
    lines = [
        f"{label} ={quote(header, _PLAIN, errors='surrogateescape')}\n"
        for label, header in zip(labels, headers, strict=True)
        if label != header
    ]
    return f"[{_HEADERS}\n{''.join(lines)}]\n" if lines else ""


def _whole_headers(text: str) -> dict[str, str]:
    comment = text.partition(f"[{_HEADERS}\n")[2].partition("]")[0]
    entries = (line.strip().partition(" =") for line in comment.split("\n"))
    headers = {label: unquote(header, errors="surrogateescape") for label, _, header in entries}
    # An escaped line end would forge a record in any other format.
    return {label: re.sub(r"[\r\n]", " ", header) for label, header in headers.items()}


def _one_type(mixed: re.Match[str]) -> str:
    types: set[str] = set(re.findall(r"\b([a-z]++)\s*+:", mixed[1].lower()))
    if types <= set(_NUCLEOTIDE_TYPES):
        return "nucleotide"
    if len(types) > 1:
        raise ValueError(f"its matrix mixes {' and '.join(sorted(types))}; give one at a time")
    return types.pop()


def _matrix_and_options(text: str) -> tuple[str, dict[str, str]]:
    """The options are those of the DIMENSIONS and FORMAT commands above the matrix."""
    matrices: list[str] = []
    options: dict[str, str] = {}
    for command, rest, end in _COMMAND.findall(_QUOTED_OR_COMMENT.sub(r"\1", text)):
        if command.lower() == "matrix":
            if not end:
                raise ValueError("no ';' ends its matrix, so it may be cut short")
            matrices.append(rest)
        elif command.lower() in ("dimensions", "format") and not matrices:
            rest = _MIXED.sub(_one_type, rest)
            options |= {name.lower(): value for name, value in _OPTION.findall(rest)}
    if len(matrices) > 1:
        raise ValueError("it holds several matrices; give one at a time")
    if not matrices or options.get("datatype", "").lower() not in (*_NUCLEOTIDE_TYPES, "protein"):
        raise ValueError("it has no matrix of DNA, RNA or protein")
    if refused := options.keys() & {"transpose", "nolabels", "tokens"}:
        raise ValueError(f"its format has {min(refused).upper()}, which is not supported")
    if not (options.get("ntax", "").isdecimal() and options.get("nchar", "").isdecimal()):
        raise ValueError("it does not state NTAX and NCHAR")
    return matrices[0], options


def read_nexus(text: str) -> Contents:
    """Reads the one matrix of DNA, RNA or protein, interleaved or not. Other blocks are skipped."""
    text = "\n".join(split_lines(text).texts).lstrip()
    matrix, options = _matrix_and_options(text[len("#NEXUS") :])
    width, same = int(options["nchar"]), options.get("matchchar", "")[:1]
    names, rows = _rows(matrix, options)
    for name, row in zip(names, rows, strict=True):
        if len(row) != width:
            raise ValueError(f"{name!r} has {len(row)} columns, not the {width} stated")
    if same and rows:
        first, mark = rows[0].encode("ascii"), same.encode("ascii")
        rows = [spell_out(row.encode("ascii"), first, mark).decode() for row in rows]
    gap, headers = options.get("gap") or "-", _whole_headers(text)
    entries = zip(names, rows, strict=True)
    return Contents([(headers.get(name, name), row.replace(gap, "-")) for name, row in entries])


def _key(name: str) -> str:
    """NEXUS ignores case, and takes an underscore for a space."""
    return name.replace("_", " ").casefold()


def _row_named(name: str, expected: int, keys: dict[str, list[int]]) -> int | None:
    """The row that a later block continues. Rows of one name are told apart by their places."""
    rows = keys.get(_key(name), [])
    if len(rows) == 1:
        return rows[0]
    return expected if expected in rows else None


def _rows(matrix: str, options: dict[str, str]) -> tuple[list[str], list[str]]:
    count, width = int(options["ntax"]), int(options["nchar"])
    is_interleaved = options.get("interleave", "no").lower() != "no"
    codes = _AMBIGUITY_CODES if options["datatype"].lower() in _NUCLEOTIDE_TYPES else {}

    def code_of(found: re.Match[str]) -> str:
        """A set of bases, such as (AG), becomes its ambiguity code."""
        return codes.get(frozenset(found[1].upper().replace("U", "T")) - {","}, "?")

    def residues(text: str) -> str:
        joined = "".join(text.split())
        return _POLYMORPHISM.sub(code_of, joined) if "(" in joined or "{" in joined else joined

    names: list[str] = []
    parts: list[list[str]] = []
    keys: dict[str, list[int]] = {}
    lines = filter(str.strip, matrix.split("\n"))
    for number, line in enumerate(lines):
        label = _LABEL.match(line)
        assert label
        name = (label[1] or label[2] or label[3] or "").replace("''", "'")
        more = [residues(label[4])]
        # A row that is not interleaved may be wrapped, and any may start below its name.
        missing = not more[0] if is_interleaved else width - len(more[0])
        while missing > 0 and (line := next(lines, "")):
            more.append(residues(line))
            missing -= len(more[-1])
        if number < count:
            names.append(name)
            keys.setdefault(_key(name), []).append(number)
            parts.append(more)
        elif is_interleaved and (row := _row_named(name, number % count, keys)) is not None:
            parts[row] += more
        else:
            raise ValueError(
                f"{name[:60]!r} is not among the first {count} taxa, the number stated"
            )
    if len(names) != count:
        raise ValueError(f"it has {len(names)} taxa, not the {count} stated")
    return names, ["".join(each) for each in parts]
