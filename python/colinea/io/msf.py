"""GCG's MSF, in. Biopython's parsers refuse Kalign's files, whose lengths leave out the gaps."""

from colinea.data.records import split_header
from colinea.io.lines import Contents, LineError, split_lines, without_comments


def read_msf(text: str) -> Contents:
    """Reads the list of names and then the blocks, and checks each row's stated length."""
    lines = split_lines(text)
    end = next((k for k, line in enumerate(lines.texts) if line.lstrip() == "//"), None)
    if end is None:
        raise ValueError("no '//' ends its list of names")
    listed = [words for words in map(str.split, lines.texts[:end]) if words[0] == "Name:"]
    parts: dict[str, list[str]] = {words[1]: [] for words in listed}
    if len(parts) < len(listed):
        raise ValueError("a name is repeated")
    body = without_comments(lines[end + 1 :])
    for index, (name, residues) in enumerate(map(split_header, body.texts)):
        is_ruler = name.isdigit() and all(map(str.isdigit, residues.split()))
        if is_ruler:
            continue
        if name not in parts:
            raise LineError(body[index], f"{name!r} is not in the list of names")
        parts[name].append(residues)
    rows = ["".join("".join(each).split()) for each in parts.values()]
    width = max(map(len, rows), default=0)
    for words, row in zip(listed, rows, strict=True):
        # A row may leave out its last gaps, if its own length says so.
        length = int(words[words.index("Len:") + 1])
        if len(row) != length and not length < len(row) == width:
            raise ValueError(f"{words[1]!r} has {len(row)} columns, not the {length} stated")
    return Contents([(name, row.ljust(width, "-")) for name, row in zip(parts, rows, strict=True)])
