"""Which files a batch reads, and which it writes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from colinea.data.errors import InputError
from colinea.io.formats import split_suffixes

SUMMARY = "summary.tsv"


@dataclass(frozen=True, slots=True)
class Job:
    family: str
    source: str
    size: int  # of the source, in bytes


def family_name(path: Path) -> str:
    """The file's name, less its compression and format suffixes."""
    return split_suffixes(path.name)[0]


def _files(inputs: Iterable[Path]) -> Iterator[Path]:
    for path in inputs:
        if not path.is_dir():
            path.stat()  # a mistyped name stops the batch before it starts
            yield path
            continue
        with os.scandir(path) as entries:
            names = sorted(e.name for e in entries if not e.name.startswith(".") and not e.is_dir())
        if not names:
            raise InputError(f"{path}: the folder has no files")
        yield from (path / name for name in names)


def _status(path: Path) -> os.stat_result:
    """A broken link is planned like any file, and fails on its own later."""
    try:
        return path.stat()
    except OSError:
        return path.lstat()


def plan_jobs(inputs: Iterable[Path], folder: Path, suffixes: Sequence[str]) -> list[Job]:
    """One job per file, largest first. Refuses a plan in which one file would replace another.

    A family's outputs are its name with each suffix.
    """
    jobs: dict[str, Job] = {}
    identities = set()  # the same for every name and link that leads to one file
    for source in _files(inputs):
        name, status = family_name(source), _status(source)
        if name in jobs:
            raise InputError(
                f"{jobs[name].source} and {source} would both be written to {name}{suffixes[0]}"
            )
        jobs[name] = Job(name, os.fspath(source), status.st_size)
        identities.add((status.st_dev, status.st_ino))
    targets = {SUMMARY}
    for target in (name + suffix for name in jobs for suffix in suffixes):
        if target in targets:
            raise InputError(f"{folder / target}: two outputs would have this name")
        targets.add(target)
    for target in sorted(targets.intersection(os.listdir(folder) if folder.is_dir() else ())):  # noqa: PTH208
        status = _status(folder / target)
        if (status.st_dev, status.st_ino) in identities:
            raise InputError(
                f"{folder / target}: would replace an input; choose another output folder"
            )
    return sorted(jobs.values(), key=lambda job: -job.size)
