"""Records' names, in formats that cannot hold just any text."""

import re
from collections import Counter
from collections.abc import Sequence

from colinea.data.records import Records, check_single_lines, split_header

_NEWICK_WORD = re.compile(r"[A-Za-z0-9_.|/+-]+")
# IQ-TREE and FastTree take no quoted label, and PHYLIP and RAxML no name with these.
_NEWICK_PUNCTUATION = re.compile(r"""[()\[\],:;'"]""")
# MrBayes takes no quoted name, and no longer one.
_NEXUS_PUNCTUATION = re.compile(r"[^A-Za-z0-9_. ]")
_LONGEST_NEXUS_NAME = 99
# A word that a reader would take for markup, or for a line of conservation marks.
_MARKUP = re.compile(r"[#>]|//$|[*:.]*$|(CLUSTALW?|MUSCLE|PROBCONS|MSAPROBS|Kalign|Biopython)$")


def without_invisible(text: str) -> str:
    """Removes byte-order marks and zero-width spaces, which readers drop."""
    return text.replace("\ufeff", "").replace("\u200b", "")


def _visible(names: Sequence[str]) -> Sequence[str]:
    return names if all(map(str.isascii, names)) else list(map(without_invisible, names))


def quoted(name: str) -> str:
    """Quotes a name for Newick, unless it is plain."""
    return name if _NEWICK_WORD.fullmatch(name) else "'" + name.replace("'", "''") + "'"


def distinct_names(names: Sequence[str]) -> list[str]:
    """Makes names unique: repeats get _2, _3 and so on, passing over names that are taken."""
    taken, seen, distinct = set(names), Counter[str](), []
    if len(taken) == len(names):
        return list(names)
    for name in names:
        seen[name] += 1
        if seen[name] > 1:
            while f"{name}_{seen[name]}" in taken:
                seen[name] += 1
            name = f"{name}_{seen[name]}"
            taken.add(name)
        distinct.append(name)
    return distinct


def one_word_names(names: Sequence[str]) -> list[str]:
    """Gives each header's first word or, where those clash, the whole header with underscores."""
    names = _visible(names)
    words = [split_header(name)[0] for name in names]
    if len(set(words)) < len(words):
        counts = Counter(words)
        words = [
            word if counts[word] == 1 else "_".join(name.split())
            for word, name in zip(words, names, strict=True)
        ]
    return distinct_names(["_" + word if _MARKUP.match(word) else word for word in words])


def _replaced(punctuation: re.Pattern[str], words: list[str]) -> list[str]:
    """Puts "_" for the punctuation, in one pass over all the words."""
    return punctuation.sub("_", " ".join(words)).split()


def tree_names(names: Sequence[str]) -> list[str]:
    """Gives the one-word names for Newick and PHYLIP: "_" replaces the punctuation of trees."""
    return distinct_names(_replaced(_NEWICK_PUNCTUATION, one_word_names(names)))


def nexus_names(names: Sequence[str]) -> list[str]:
    """Gives the one-word names for NEXUS, in letters, digits, "." and "_", as MrBayes needs."""
    plain = _replaced(_NEXUS_PUNCTUATION, one_word_names(names))
    # The cut leaves room for the number that a repeat gets.
    short = [name if len(name) <= _LONGEST_NEXUS_NAME else name[:90] for name in plain]
    return distinct_names(short)


def names_and_descriptions(records: Records) -> tuple[list[str], list[str], list[str]]:
    """Gives one-word names, descriptions, and the headers that a reader will make of the two."""
    check_single_lines(records)
    names = one_word_names(records.names)
    descriptions = [split_header(name)[1].rstrip() for name in _visible(records.names)]
    headers = [f"{name} {more}".rstrip() for name, more in zip(names, descriptions, strict=True)]
    return names, descriptions, headers


def warn_of_changed_names(records: Records, written: Sequence[str], title: str) -> list[str]:
    """Words one warning for all the names that are not written as they are, if there are any."""
    changed = [k for k, name in enumerate(records.names) if name != written[k]]
    if not changed:
        return []
    more = " and so on" if len(changed) > 1 else ""
    return [
        f"{records.describe(*changed)}: {title} cannot hold the whole name, so it is written as "
        f"{written[changed[0]][:60]!r}{more}; FASTA keeps names whole"
    ]
