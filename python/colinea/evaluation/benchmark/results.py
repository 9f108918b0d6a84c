"""The results file: one SQLite database of families, methods and runs."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from colinea.data.errors import InputError, OptionError
from colinea.evaluation.benchmark.meter import Cost
from colinea.evaluation.reference import MEASURES
from colinea.io.streams import PathLike, check_writable, is_stream

APPLICATION_ID = 0x436F6C69  # "Coli"
VERSION = 1
FACTS = ("sequences", "mean_length", "identity", "identity_over_shorter")
VALUES = (*MEASURES, *Cost._fields)
_PATIENCE = 60  # seconds to wait for another process that writes to the file

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS families (
    id INTEGER PRIMARY KEY,
    set_name TEXT NOT NULL,
    name TEXT NOT NULL,
    subset TEXT NOT NULL,
    source TEXT NOT NULL,
    digest TEXT NOT NULL,
    sequences INTEGER,
    mean_length REAL,
    identity REAL,
    identity_over_shorter REAL,
    UNIQUE (set_name, name)
);
CREATE TABLE IF NOT EXISTS methods (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    definition TEXT NOT NULL,
    threads INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS runs (
    family INTEGER NOT NULL REFERENCES families ON DELETE CASCADE,
    method INTEGER NOT NULL REFERENCES methods ON DELETE CASCADE,
    error TEXT,
    {", ".join(f"{name} REAL" for name in VALUES)},
    PRIMARY KEY (family, method)
);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Results:
    """An open results file."""

    def __init__(self, connection: sqlite3.Connection, source: str) -> None:
        self._connection = connection
        self.source = source

    def query(self, statement: str, *parameters: object) -> list[sqlite3.Row]:
        """Runs one SQL statement, and returns all its rows."""
        return self._connection.execute(statement, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Opens a transaction: all that is changed inside is kept, or none of it."""
        with self._connection:
            self.query("BEGIN IMMEDIATE")
            yield

    def family_id(self, family: Mapping[str, Any]) -> int:
        """Registers what Case.describe gives. A family whose files have changed is refused."""
        key = family["set_name"], family["name"]
        self.query(
            "INSERT INTO families (set_name, name, subset, source, digest) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (set_name, name) DO UPDATE SET source = excluded.source, "
            "digest = excluded.digest WHERE digest = excluded.digest "
            "OR id NOT IN (SELECT family FROM runs WHERE error IS NULL)",
            *(*key, family["subset"], family["source"], family["digest"]),
        )
        (row,) = self.query("SELECT id, digest FROM families WHERE set_name = ? AND name = ?", *key)
        if row["digest"] != family["digest"]:
            raise InputError(
                f"{self.source}: holds runs on another version of {family['source']}; "
                "use a new results file"
            )
        return int(row["id"])

    def method_id(self, name: str, definition: str, threads: int, redo: bool) -> int:
        """Registers the method. `redo` drops its runs; without it a changed one is refused."""
        self.query(
            "DELETE FROM methods WHERE name = ? AND (? OR (definition, threads) != (?, ?) "
            "AND id NOT IN (SELECT method FROM runs WHERE error IS NULL))",
            *(name, redo, definition, threads),
        )
        self.query(
            "INSERT OR IGNORE INTO methods VALUES (NULL, ?, ?, ?)", name, definition, threads
        )
        (row,) = self.query("SELECT * FROM methods WHERE name = ?", name)
        if (row["definition"], row["threads"]) != (definition, threads):
            raise InputError(
                f"{self.source}: {name} was run as {row['definition']!r} on {row['threads']} "
                "thread(s); replace those runs with --redo, or use a new results file"
            )
        return int(row["id"])

    def finished(self) -> set[tuple[int, int]]:
        """Lists the family and method of each run that succeeded."""
        return {
            (f, m) for f, m in self.query("SELECT family, method FROM runs WHERE error IS NULL")
        }

    def save(
        self, family: int, facts: Mapping[str, float], runs: Iterable[Mapping[str, Any]]
    ) -> None:
        """Stores a family's facts and runs.

        Each run has a method, and either an error or some of VALUES.
        """
        columns = ("method", "error", *VALUES)
        for name in facts.keys() & FACTS:
            self.query(f"UPDATE families SET {name} = ? WHERE id = ?", facts[name], family)
        self._connection.executemany(
            f"REPLACE INTO runs (family, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})",
            ([family, *map(run.get, columns)] for run in runs),
        )

    def copy_runs(self, other: "Results", method: str, redo: bool) -> None:
        """Copies a method's successful runs from another file.

        Each replaces this file's on its family.
        """
        (found,) = other.query("SELECT * FROM methods WHERE name = ?", method)
        own = {"method": self.method_id(method, found["definition"], found["threads"], redo)}
        runs = other.query(
            "SELECT * FROM runs JOIN families ON id = family WHERE method = ? AND error IS NULL",
            found["id"],
        )
        for run in map(dict, runs):
            self.save(self.family_id(run), run, [run | own])


@contextmanager
def open_results(path: PathLike | None, create: bool = False) -> Iterator[Results]:
    """Opens a results file. With no path, the results are kept in memory."""
    if path is None:
        address = "file::memory:"
    elif path == "-" or (is_stream(Path(path)) and not Path(path).is_dir()):
        raise OptionError(f"{path}: results are kept in a regular file, not in a pipe")
    else:
        check_writable(path) if create else Path(path).open("rb").close()
        # A reader too may have to undo what a killed writer left half done.
        address = Path(path).resolve().as_uri()
    try:
        with closing(
            sqlite3.connect(address, timeout=_PATIENCE, isolation_level=None, uri=True)
        ) as connection:
            connection.row_factory = sqlite3.Row
            results = Results(connection, str(path or "results"))
            if create and not results.query("SELECT 1 FROM sqlite_master"):
                connection.executescript(_SCHEMA)
            if results.query("PRAGMA application_id")[0][0] != APPLICATION_ID:
                raise InputError(f"{path}: is not a Colinea results file")
            if (version := results.query("PRAGMA user_version")[0][0]) != VERSION:
                raise InputError(f"{path}: is of version {version}; this Colinea reads {VERSION}")
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")
            yield results
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        # SQLite's message may quote a damaged schema, which need not be one line, or even text.
        cause = str(error).partition("\n")[0] if isinstance(error, sqlite3.Error) else "is damaged"
        raise InputError(f"{path}: {cause}") from error
