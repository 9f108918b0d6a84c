"""The table of a folder's families. It exists only while none of them is unfinished."""

from collections.abc import Collection
from pathlib import Path

from colinea.batch.journal import JOURNAL, Entry, Journal, State
from colinea.batch.plan import SUMMARY
from colinea.io.streams import encode_text, open_output
from colinea.io.tables import text_cell

_HEADER = b"family\tstatus\tsequences\tcolumns\ttype\tseconds\tmessage\n"


def write_summary(folder: Path, journal: Journal, own: Collection[str]) -> list[str]:
    """Writes the summary of this run's families and of other runs', or warns of why it cannot."""
    journal.catch_up()
    while True:
        states = {
            family: state
            for family, state in sorted(journal.states.items())
            if family in own or _still_counts(folder, state, journal.entries.get(family))
        }
        unfinished = [state.source for state in states.values() if state.status == "unfinished"]
        if unfinished:
            (folder / SUMMARY).unlink(missing_ok=True)
        else:
            with open_output(folder / SUMMARY) as stream:
                stream.write(_HEADER)
                for family, state in states.items():
                    stream.write(_line(family, state, journal.entries.get(family)))
        # Another run may have started or ended meanwhile.
        if not journal.catch_up():
            break
    if not unfinished:
        return []
    return [
        f"{folder}: gets no {SUMMARY} until another batch has finished {len(unfinished):,} "
        f"families, such as {unfinished[0]}; if that batch is abandoned, delete {JOURNAL}"
    ]


def _still_counts(folder: Path, state: State, entry: Entry | None) -> bool:
    """Another run's family is forgotten with its results or, if it has none, with its input."""
    if state.status in ("unfinished", "failed"):
        return Path(state.source).exists()
    return entry is not None and any((folder / name).exists() for name in entry.files)


def _line(family: str, state: State, entry: Entry | None) -> bytes:
    if entry is None or state.status == "failed":
        figures, message = [""] * 4, state.error
    else:
        report = entry.report
        figures = [str(report.sequences), str(report.columns), report.type, str(report.seconds)]
        message = "; ".join(report.warnings)
    cells = [text_cell(family), state.status, *figures, text_cell(message)]
    return encode_text("\t".join(cells) + "\n")
