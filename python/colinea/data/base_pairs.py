"""The base pairs of a secondary structure in WUSS or dot-bracket notation."""

import re
from collections import defaultdict

_OPENERS = {")": "(", ">": "<", "]": "[", "}": "{"}
_PAIRING_MARK = re.compile(r"[()<>\[\]{}A-Za-z]")


def base_pairs(structure: str) -> list[tuple[int, int]]:
    """Lists the pairs of positions, from 0. A bracket that has no partner is left out.

    A pseudoknot opens with a capital and closes with its small letter. Letters count only if all of
    them pair, since those of a protein's structure stand for helix, strand and coil.
    """
    waiting: defaultdict[str, list[int]] = defaultdict(list)
    brackets: list[tuple[int, int]] = []
    pseudoknots: list[tuple[int, int]] = []
    for match in _PAIRING_MARK.finditer(structure):
        mark, position = match[0], match.start()
        opener = _OPENERS.get(mark, mark.upper())
        if mark == opener:
            waiting[opener].append(position)
        elif waiting[opener]:
            pairs = pseudoknots if mark.isalpha() else brackets
            pairs.append((waiting[opener].pop(), position))
    letters = sum(map(str.isalpha, structure))
    return brackets + pseudoknots if letters == 2 * len(pseudoknots) else brackets
