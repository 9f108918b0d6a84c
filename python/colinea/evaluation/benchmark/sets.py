"""A benchmark set: in/FAMILY.fa to align and, if there are references, ref/FAMILY.fa."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import groupby
from pathlib import Path

from colinea.batch.plan import family_name
from colinea.data.errors import InputError, OptionError
from colinea.evaluation.sampling import evenly_spaced
from colinea.io.streams import PathLike

# BAliBASE 3 has names like BB11001, its reference 9 like RV911_BOX1, and SABmark like twi_001.
_SUBSET = re.compile(r"BBS?(?P<number>\d\d)\d{3}$|(?P<prefix>RV\d+|sup|twi)_")


@dataclass(frozen=True)
class Case:
    """One family of a set."""

    set_name: str
    name: str
    source: Path
    reference: Path | None

    @property
    def subset(self) -> str:
        """The subset that the family's name shows, such as RV11 or twi; or else empty."""
        match = _SUBSET.match(self.name)
        return (match["prefix"] or f"RV{match['number']}") if match else ""

    def describe(self) -> dict[str, str]:
        """The family as a results file stores it. The digest changes whenever either file does."""
        files = [path.read_bytes() for path in (self.source, self.reference) if path]
        return {
            "set_name": self.set_name,
            "name": self.name,
            "subset": self.subset,
            "source": str(self.source),
            "digest": hashlib.sha256(b"\0".join(files)).hexdigest(),
        }


def _by_family(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.name.startswith("."):
            if not str(path).isprintable():
                raise InputError(f"{str(path)!r}: a table cannot show this name; rename the file")
            if (name := family_name(path)) in found:
                raise InputError(f"{found[name]} and {path} are both family {name!r}")
            found[name] = path
    return found


def _sample(cases: list[Case], count: int) -> list[Case]:
    """Spread evenly over the subsets, and within each from small files to large."""
    ordered = sorted(cases, key=lambda case: (case.subset, case.source.stat().st_size))
    subsets = [list(members) for _, members in groupby(ordered, lambda case: case.subset)]
    shares = [0] * len(subsets)
    for _ in range(min(count, len(cases))):
        # The subset that is furthest behind its due, and first any that has none yet.
        shares[min(range(len(shares)), key=lambda k: shares[k] / len(subsets[k]))] += 1
    return [
        members[index]
        for members, share in zip(subsets, shares, strict=True)
        for index in evenly_spaced(len(members), share).tolist()
    ]


def load_set(folder: PathLike, only: Sequence[str] = (), sample: int | None = None) -> list[Case]:
    """Lists a set's families, or an even sample of them.

    `only` has shell patterns for the names of families or subsets.
    """
    if sample is not None and sample < 1:
        raise OptionError(f"a sample has at least 1 family, not {sample}")
    root = Path(folder).resolve()
    if not (root / "in").is_dir():
        raise InputError(f"{folder}: a set is a folder with in/FAMILY.fa and ref/FAMILY.fa")
    references = _by_family(root / "ref") if (root / "ref").is_dir() else {}
    cases = [
        Case(root.name, name, path, references.get(name))
        for name, path in _by_family(root / "in").items()
    ]
    if references and (lacking := [case for case in cases if not case.reference]):
        raise InputError(f"{lacking[0].source}: has no reference in {root / 'ref'}")
    if only:
        cases = [
            case
            for case in cases
            if any(fnmatchcase(name, each) for each in only for name in (case.name, case.subset))
        ]
    if not cases:
        raise InputError(f"{folder}: no families" + (f" match {' '.join(only)}" if only else ""))
    return _sample(cases, sample) if sample else cases
