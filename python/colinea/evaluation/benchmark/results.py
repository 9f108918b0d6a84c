"""The results file: one SQLite database of families, methods and runs."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from colinea.data.errors import InputError
from colinea.evaluation.benchmark.meter import Cost
from colinea.evaluation.benchmark.sets import Case
from colinea.evaluation.reference import MEASURES
from colinea.io.streams import PathLike, check_writable

APPLICATION_ID = 0x436F6C69  # "Coli"
VERSION = 1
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
    def __init__(self, connection: sqlite3.Connection, source: str) -> None:
        self._connection = connection
        self.source = source

    def query(self, statement: str, *parameters: object) -> list[sqlite3.Row]:
        with self._connection:
            return self._connection.execute(statement, parameters).fetchall()

    def family_id(self, case: Case) -> int:
        """Registers the family. One whose files have changed is refused."""
        key, digest, source = (case.set_name, case.name), case.digest(), str(case.source)
        self.query(
            "INSERT INTO families (set_name, name, subset, source, digest) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (set_name, name) DO UPDATE SET source = excluded.source, "
            "digest = excluded.digest WHERE digest = excluded.digest "
            "OR id NOT IN (SELECT family FROM runs WHERE error IS NULL)",
            *(*key, case.subset, source, digest),
        )
        (row,) = self.query("SELECT id, digest FROM families WHERE set_name = ? AND name = ?", *key)
        if row["digest"] != digest:
            raise InputError(
                f"{self.source}: holds runs on another version of {source}; use a new results file"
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
        """The family and method of each run that succeeded."""
        return {
            (f, m) for f, m in self.query("SELECT family, method FROM runs WHERE error IS NULL")
        }

    def save(
        self, family: int, facts: Mapping[str, float], runs: Iterable[Mapping[str, Any]]
    ) -> None:
        """Each run has a method, and either an error or some of VALUES."""
        columns = ("method", "error", *VALUES)
        with self._connection as connection:
            for name, value in facts.items():
                connection.execute(f"UPDATE families SET {name} = ? WHERE id = ?", (value, family))
            connection.executemany(
                f"REPLACE INTO runs (family, {', '.join(columns)}) "
                f"VALUES (?{', ?' * len(columns)})",
                ([family, *map(run.get, columns)] for run in runs),
            )


@contextmanager
def open_results(path: PathLike | None, create: bool = False) -> Iterator[Results]:
    """With no path, the results are kept in memory."""
    if path is None:
        address = "file::memory:"
    else:
        check_writable(path) if create else Path(path).stat()
        address = Path(path).resolve().as_uri() + ("" if create else "?mode=ro")
    try:
        with closing(sqlite3.connect(address, _PATIENCE, uri=True)) as connection:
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
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path}: {error}") from error
