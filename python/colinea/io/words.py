"""Telling words from residues, though both are letters."""

import re
from collections.abc import Sequence
from string import ascii_letters

LONGEST_WORD = 20
SAMPLE_LENGTH = 3000  # of residues, which shows what letters they are written in

# People and programs space residues out in codons, fives or tens.
_GROUP_SIZES = (3, 5, 10)
_BASES = frozenset("ACGTUNacgtun")
# Small letters after at most one capital, with a vowel.
_PROSE = re.compile(r"\b(?=[A-Za-z]*?[aeiouy])[A-Za-z][a-z]{2,}\b")
_NUMBERED_NAME = re.compile(r"\s*+[A-Za-z]{1,9}\d")  # such as "seq2" or "P12345"
_NO_NUCLEOTIDE = re.compile(r"[EFJLOPQZ]", re.IGNORECASE)
_LETTERS = frozenset(ascii_letters)


def is_grouped(groups: Sequence[str]) -> bool:
    """Tells whether these are one run of residues, or runs of a usual size and a remainder."""
    sizes = {len(group) for group in groups[:-1]}
    return not sizes or any(sizes == {size} and len(groups[-1]) <= size for size in _GROUP_SIZES)


def is_spelled_as_words(text: str, around: frozenset[str] = frozenset()) -> bool:
    """Tells whether a text is spelled as words are, and unlike the residues `around` it."""
    if any(len(word) > LONGEST_WORD for word in text.split()):
        return False
    usual = around & _LETTERS
    if usual and usual <= _BASES and _NO_NUCLEOTIDE.search(text):
        return True
    words = [word for word in _PROSE.findall(text) if not (word.islower() and set(word) <= _BASES)]
    if any(letter.islower() for letter in usual - _BASES):
        return any(word[0].isupper() for word in words)
    return bool(words)


def _out_of_layout(lines: Sequence[str], filled: list[int]) -> set[int]:
    """The lines that are spaced or wrapped unlike those of a sequence."""
    groups = [[word for word in lines[index].split() if not word.isdigit()] for index in filled]
    sizes = [sum(map(len, each)) for each in groups]
    odd = set()
    for k, index in enumerate(filled):
        is_spaced_oddly = not is_grouped(groups[k]) or len(groups[k]) > len(groups[0])
        precedes_longer = k + 1 < len(filled) and sizes[k] < sizes[k + 1]
        # A sequence ends at a short line, or at a blank one unless it is double spaced.
        follows_short = k >= 2 and sizes[k - 1] < sizes[k - 2]
        follows_blank = k >= 1 and index - filled[k - 1] > filled[0] + 1
        if is_spaced_oddly or precedes_longer or follows_short or follows_blank:
            odd.add(index)
    return odd


def find_words(lines: Sequence[str]) -> int | None:
    """Finds the first line of a sequence that is words and not residues.

    Such a line is spelled as words are, and also breaks the sequence's layout. So whatever a
    program has wrapped evenly passes, in any case of letter.
    """
    filled = [index for index, line in enumerate(lines) if line.strip()]
    found = [index for index in filled[:-1] if _NUMBERED_NAME.match(lines[index])]
    if odd := _out_of_layout(lines, filled):
        residues = "".join([lines[index] for index in filled if index not in odd])
        usual = frozenset(residues[:SAMPLE_LENGTH])
        found += [index for index in odd if is_spelled_as_words(lines[index], usual)]
    return min(found, default=None)
