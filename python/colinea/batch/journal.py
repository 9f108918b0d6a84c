"""The record of finished families, from which a batch resumes.

A line is added only after a family's files are in place. It holds a digest of all that went into
them, and one of each file, so a result is reused only if nothing on either side has changed.
"""

import fcntl
import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from colinea.batch.recipe import Report
from colinea.io.streams import PARTIAL_FILES

_NAME = ".colinea-journal"
_VERSION = 1
_DIGITS = 32


class Entry(NamedTuple):
    family: str
    recipe: str  # the digest of the input, the settings and the program's version
    files: dict[str, str]  # a digest by file name
    report: Report


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGITS]


def digest_of_file(path: Path) -> str:
    """Empty if it cannot be read."""
    with suppress(OSError), path.open("rb", buffering=0) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:_DIGITS]
    return ""


def _line_of(text: bytes) -> bytes:
    return b"%d %b %b\n" % (_VERSION, digest_of(text).encode(), text)


class Journal:
    def __init__(self, folder: Path, stream: BinaryIO) -> None:
        self._folder, self._stream = folder, stream
        self._entries: dict[str, Entry] = {}
        stream.seek(0)
        line = b"\n"
        for line in stream:
            # A line that is damaged, or is of another version, vouches for nothing.
            if line == _line_of(text := line.rstrip().split(b" ", 2)[-1]):
                family, recipe, files, report = json.loads(text)
                self._entries[family] = Entry(family, recipe, files, Report(*report))
        if not line.endswith(b"\n"):
            stream.write(b"\n")

    def _intact_files(self, entry: Entry) -> list[str]:
        files = entry.files.items()
        return [name for name, digest in files if digest_of_file(self._folder / name) == digest]

    def current(self, family: str, recipe: str) -> Entry | None:
        """The entry of an earlier run, if this run would only write the same files again."""
        entry = self._entries.get(family)
        if entry and entry.recipe == recipe and len(self._intact_files(entry)) == len(entry.files):
            return entry
        return None

    def set_aside(self, family: str) -> None:
        """Renames the earlier files of a family that now fails, so that they pass for no result."""
        if entry := self._entries.pop(family, None):
            for name in self._intact_files(entry):
                (self._folder / name).replace(self._folder / f"{name}.stale")

    def add(self, entry: Entry) -> None:
        self._stream.write(_line_of(json.dumps(entry).encode()))
        self._stream.flush()


@contextmanager
def open_journal(folder: Path) -> Iterator[Journal]:
    """Runs may share a folder. One that finds itself alone clears up after any that was killed."""
    with (folder / _NAME).open("a+b") as stream:
        # Not every file system has locks.
        with suppress(OSError):
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for partial in folder.glob(PARTIAL_FILES):
                partial.unlink()
        with suppress(OSError):
            fcntl.flock(stream, fcntl.LOCK_SH)
        yield Journal(folder, stream)
