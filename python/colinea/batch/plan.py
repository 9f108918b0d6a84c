"""Which files a batch reads, and which it writes."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from colinea.data.errors import InputError, OptionError
from colinea.io.formats import split_suffixes
from colinea.io.targets import check_distinct

SUMMARY = "summary.tsv"
_TREE_SUFFIXES = (".nwk", ".newick", ".tree", ".tre", ".dnd", ".treefile")


@dataclass(frozen=True, slots=True)
class Job:
    """One family's input files."""

    family: str
    source: str
    size: int  # of the source, in bytes
    tree: str | None  # the file of its guide tree

    @property
    def inputs(self) -> list[str]:
        """The paths that it reads."""
        return [self.source, self.tree] if self.tree else [self.source]


def family_name(path: Path) -> str:
    """Names a family after its file, less the compression and format suffixes."""
    return split_suffixes(path.name)[0]


def _files(inputs: Iterable[Path], folder: Path) -> Iterator[Path]:
    for path in inputs:
        if not path.is_dir():
            path.stat()  # a mistyped name stops the batch before it starts
            yield path
            continue
        if folder.is_dir() and path.samefile(folder):
            raise OptionError(f"{folder}: holds the inputs; choose another output folder")
        with os.scandir(path) as entries:
            names = sorted(e.name for e in entries if not e.name.startswith(".") and not e.is_dir())
        if not names:
            raise InputError(f"{path}: the folder has no files")
        yield from (path / name for name in names)


def _size(path: Path) -> int:
    """A broken link is planned like any file, and fails on its own later."""
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _tree_file(trees: Path, family: str) -> str | None:
    paths = (trees / (family + suffix) for suffix in _TREE_SUFFIXES)
    return next((os.fspath(path) for path in paths if path.exists()), None)


def plan_jobs(
    inputs: Iterable[Path], folder: Path, suffixes: Sequence[str], trees: Path | None
) -> list[Job]:
    """Plans one job per file, largest first. Refuses a plan in which a file would be replaced.

    A family's outputs are its name with each suffix.
    """
    jobs: dict[str, Job] = {}
    for source in _files(inputs, folder):
        if (name := family_name(source)) in jobs:
            raise InputError(
                f"{jobs[name].source} and {source} would both be written to {name}{suffixes[0]}"
            )
        tree = _tree_file(trees, name) if trees else None
        jobs[name] = Job(name, os.fspath(source), _size(source), tree)
    targets = Counter([SUMMARY, *(name + suffix for name in jobs for suffix in suffixes)])
    if repeated := [target for target, count in targets.items() if count > 1]:
        raise OptionError(f"{folder / repeated[0]}: is named for two outputs")
    if existing := [os.fspath(path) for path in folder.glob("*") if path.name in targets]:
        check_distinct(existing, (path for job in jobs.values() for path in job.inputs))
    return sorted(jobs.values(), key=lambda job: -job.size)
