"""Which files a batch reads, and which it writes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from colinea.data.errors import InputError
from colinea.io.streams import COMPRESSIONS

_FASTA_SUFFIXES = frozenset(
    {".fa", ".fasta", ".faa", ".fna", ".ffn", ".frn", ".fas", ".fsa", ".fst", ".mfa", ".afa"}
    | {".tfa", ".pep", ".aa", ".nt", ".cds", ".seq", ".txt"}
)


@dataclass(frozen=True)
class Job:
    source: Path
    target: Path
    size: int  # of the source, in bytes


def family_name(path: Path) -> str:
    """The file's name, less its compression and format suffixes."""
    for suffixes in (COMPRESSIONS, _FASTA_SUFFIXES):
        if path.suffix.lower() in suffixes:
            path = path.with_suffix("")
    return path.name


def _files(inputs: Iterable[Path]) -> Iterator[Path]:
    for path in inputs:
        if not path.is_dir():
            yield path
            continue
        visible = (entry for entry in path.iterdir() if not entry.name.startswith("."))
        if not (files := sorted(entry for entry in visible if not entry.is_dir())):
            raise InputError(f"{path}: the folder has no files")
        yield from files


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name and link that leads to one file."""
    status = path.stat()
    return status.st_dev, status.st_ino


def plan_jobs(inputs: Iterable[Path], folder: Path) -> list[Job]:
    """One job per file, largest first. Refuses a plan in which one file would replace another."""
    jobs: dict[str, Job] = {}
    for source in _files(inputs):
        name = family_name(source)
        if name in jobs:
            raise InputError(f"{jobs[name].source} and {source} would both be written to {name}.fa")
        jobs[name] = Job(source, folder / f"{name}.fa", source.stat().st_size)
    sources = {_identity(job.source) for job in jobs.values()}
    for job in jobs.values():
        if job.target.exists() and _identity(job.target) in sources:
            raise InputError(f"{job.target}: would replace an input; choose another output folder")
    return sorted(jobs.values(), key=lambda job: -job.size)
