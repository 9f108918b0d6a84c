"""MEGA's format, in."""

import re

from colinea.io.dots import spell_out
from colinea.io.lines import Contents, LineError, residues_in, split_lines

# A comment, in brackets or quotes, or a command. Each may run over several lines.
_ASIDE = re.compile(r'\[[^\[\]]*+\]|"[^"]*+"|^[ \t]*+![^;]*+;?', re.MULTILINE)
_OPTION = re.compile(r"\b(\w++)\s*+=\s*+([^\s;]++)")
_LABEL = re.compile(r"\s*+#(\S++)(.*)")
_GROUP = re.compile(r"_?\{[^{}]*+\}$")


def read_mega(text: str) -> Contents:
    """Reads sequential or interleaved rows. A name that comes again continues its row."""
    lines = split_lines(text)
    options: dict[str, str] = {}

    def set_aside(found: re.Match[str]) -> str:
        if found[0].lstrip().lower().startswith("!format"):
            options.update((key.lower(), value) for key, value in _OPTION.findall(found[0]))
        return "\n" * found[0].count("\n")

    texts = _ASIDE.sub(set_aside, "\n".join(lines.texts[1:])).split("\n")
    if options.get("datatype", "").lower() == "distance":
        raise ValueError("it holds distances, and no sequences")
    gap = options.get("indel", "-")
    same = options.get("identical", options.get("matchchar", "."))
    names: dict[str, str] = {}  # as first written, by the name without its group
    parts: dict[str, list[bytes]] = {}
    key = None
    for line, part in zip(lines[1:], texts, strict=False):
        if label := _LABEL.match(part):
            key, part = _GROUP.sub("", label[1]), label[2]
            names.setdefault(key, label[1])
        if key is not None:  # an old file's title has no "!"
            residues = residues_in(line, part.replace(gap, "-").replace(same, "."))
            parts.setdefault(key, []).append(residues)
    if not parts:
        raise LineError(lines[-1], "the file ends before any '#' and name")
    rows = [b"".join(pieces) for pieces in parts.values()]
    for option, found in (("nseqs", len(rows)), ("nsites", len(rows[0]))):
        if options.get(option, str(found)) != str(found):
            raise ValueError(f"it states {option}={options[option]}, but has {found}")
    for name, row in zip(names.values(), rows, strict=True):
        if len(row) != len(rows[0]):
            raise ValueError(f"{name!r} has {len(row)} columns, but the first has {len(rows[0])}")
    whole = [spell_out(row, rows[0]) for row in rows]
    return Contents(list(zip(names.values(), whole, strict=True)))
