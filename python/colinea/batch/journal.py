"""The record of a folder's families, from which a batch resumes and its summary is made.

An entry is added only after a family's files are in place. It holds a digest of all that went into
them, and one of each file, so a result is reused only if nothing on either side has changed. Each
run also notes its families' states as it starts and ends, so that several runs can share a folder.
"""

import fcntl
import hashlib
import io
import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from colinea.batch.recipe import Report
from colinea.io.streams import PARTIAL_FILES, NamedFile
from colinea.io.targets import identity

JOURNAL = ".colinea-journal"
# Each line opens with its kind and version. One that is damaged or unknown vouches for nothing.
_ENTRY, _STATES = b"1", b"states-1"
_DIGITS = 32


class Entry(NamedTuple):
    """The files that were written for a family."""

    family: str
    recipe: str  # the digest of input, settings and version; a dash; and that of the outputs' list
    files: dict[str, str]  # a digest by file name
    report: Report


class State(NamedTuple):
    """How far the latest run to take up a family has come with it."""

    status: Literal["unfinished", "aligned", "reused", "failed"]
    source: str  # the absolute path of its input
    error: str = ""


def digest_of(content: bytes) -> str:
    """Hashes bytes to a short text."""
    return hashlib.sha256(content).hexdigest()[:_DIGITS]


def digest_of_file(path: Path) -> str:
    """Hashes a file as `digest_of` would. Gives an empty text if it cannot be read."""
    with suppress(OSError), path.open("rb", buffering=0) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:_DIGITS]
    return ""


def _line_of(kind: bytes, text: bytes) -> bytes:
    return b"%b %b %b\n" % (kind, digest_of(text).encode(), text)


class Journal:
    """The latest entry and state of each family, as far as the file has been read."""

    def __init__(self, folder: Path, stream: io.BufferedRandom) -> None:
        self._folder, self._stream, self._bytes_read = folder, stream, 0
        self.entries: dict[str, Entry] = {}
        self.states: dict[str, State] = {}
        self.catch_up()
        if self._bytes_read < os.fstat(stream.fileno()).st_size:
            self._append(b"\n")  # ends the line of a run that was killed

    def catch_up(self) -> bool:
        """Reads the lines that any run has added since the last call. Says if there were any."""
        start = self._bytes_read
        self._stream.seek(start)
        for line in self._stream:
            if not line.endswith(b"\n"):
                break
            self._bytes_read += len(line)
            text = line.rstrip().split(b" ", 2)[-1]
            if line == _line_of(_ENTRY, text):
                family, recipe, files, report = json.loads(text)
                self.entries[family] = Entry(family, recipe, files, Report(*report))
            elif line.startswith(_STATES) and line == _line_of(_STATES, text):
                self.states |= {family: State(*each) for family, each in json.loads(text).items()}
        return self._bytes_read > start

    def _append(self, data: bytes) -> None:
        # Unbuffered, so that the lines of two runs are never interleaved.
        while data:
            data = data[self._stream.raw.write(data) :]

    def _is_intact(self, entry: Entry, name: str) -> bool:
        return digest_of_file(self._folder / name) == entry.files[name]

    def current(self, family: str, recipe: str) -> Entry | None:
        """Finds the entry of an earlier run, if this run would only write the same files again."""
        entry = self.entries.get(family)
        if entry and entry.recipe == recipe and all(self._is_intact(entry, n) for n in entry.files):
            return entry
        return None

    def set_aside(self, family: str, inputs: Collection[str], kept: Collection[str] = ()) -> None:
        """Renames a family's earlier files to *.stale, so that they pass for no result.

        Those that are `kept`, are among its `inputs`, or were changed by the user stay.
        """
        if (entry := self.entries.get(family)) is None:
            return
        for name in entry.files.keys() - kept:
            path = self._folder / name
            if self._is_intact(entry, name) and identity(path) not in map(identity, inputs):
                path.replace(self._folder / f"{name}.stale")

    def add(self, entry: Entry, inputs: Collection[str]) -> None:
        """Records a family's new files. Its other files stay only if its alignment is the same."""
        earlier = self.entries.get(entry.family)
        if earlier and earlier.recipe.partition("-")[0] == entry.recipe.partition("-")[0]:
            still_true = {n: d for n, d in earlier.files.items() if self._is_intact(earlier, n)}
            entry = entry._replace(files=still_true | entry.files)
        self.set_aside(entry.family, inputs, kept=entry.files)
        self._append(_line_of(_ENTRY, json.dumps(entry).encode()))

    def note(self, states: Mapping[str, State]) -> None:
        """Records the states of a run's families."""
        self._append(_line_of(_STATES, json.dumps(states).encode()))


@contextmanager
def open_journal(folder: Path) -> Iterator[Journal]:
    """Opens a folder's journal. A run that is alone there clears up after any that was killed."""
    path = folder / JOURNAL
    with io.BufferedRandom(NamedFile(path, "a+", str(path))) as stream:
        # Not every file system has locks.
        with suppress(OSError):
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for partial in folder.glob(PARTIAL_FILES):
                partial.unlink()
        with suppress(OSError):
            fcntl.flock(stream, fcntl.LOCK_SH)
        yield Journal(folder, stream)
