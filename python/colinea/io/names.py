"""Records' names, in formats that cannot hold just any text."""

import re
from collections import Counter
from collections.abc import Sequence

from colinea.data.records import Records, split_header

_NEWICK_WORD = re.compile(r"[A-Za-z0-9_.|/+-]+")
# A word that a reader would take for markup, or for a line of conservation marks.
_MARKUP = re.compile(r"[#>]|//$|[*:.]*$|(CLUSTALW?|MUSCLE|PROBCONS|MSAPROBS|Kalign|Biopython)$")


def without_invisible(text: str) -> str:
    """Byte-order marks and zero-width spaces, which readers drop."""
    return text.replace("\ufeff", "").replace("\u200b", "")


def quoted(name: str, plain: re.Pattern[str] = _NEWICK_WORD) -> str:
    """As Newick and NEXUS quote it, unless it is plain."""
    return name if plain.fullmatch(name) else "'" + name.replace("'", "''") + "'"


def distinct_names(names: Sequence[str]) -> list[str]:
    """Repeats get _2, _3 and so on, passing over names that are taken."""
    taken, seen, distinct = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        if seen[name] > 1:
            while (new := f"{name}_{seen[name]}") in taken:
                seen[name] += 1
            taken.add(name := new)
        distinct.append(name)
    return distinct


def one_word_names(names: Sequence[str]) -> list[str]:
    """First words or, where they clash, whole names with underscores."""
    names = list(map(without_invisible, names))
    words = [split_header(name)[0] for name in names]
    counts = Counter(words)
    words = [
        word if counts[word] == 1 else "_".join(name.split())
        for word, name in zip(words, names, strict=True)
    ]
    return distinct_names(["_" + word if _MARKUP.match(word) else word for word in words])


def warn_of_changed_names(records: Records, written: Sequence[str], title: str) -> list[str]:
    changed = [k for k, name in enumerate(records.names) if name != written[k]]
    if not changed:
        return []
    more = " and so on" if len(changed) > 1 else ""
    return [
        f"{records.describe(*changed)}: {title} cannot hold the whole name, so it is written as "
        f"{written[changed[0]][:60]!r}{more}; FASTA keeps names whole"
    ]
