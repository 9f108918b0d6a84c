"""What is done to each family of a batch, wherever it runs."""

import io
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from colinea.data.alignment import Alignment
from colinea.data.errors import ColineaError, describe_failure
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType
from colinea.io.sources import load_records, load_tree
from colinea.methods.base import Method
from colinea.pipeline.align import align_records
from colinea.pipeline.options import Options
from colinea.pipeline.outputs import write_product


class Payload(NamedTuple):
    """A file's content travels with its task, so workers need no shared file system."""

    path: str
    content: bytes

    def open(self) -> io.BytesIO:
        stream = io.BytesIO(self.content)
        stream.name = self.path
        return stream


class Task(NamedTuple):
    family: str
    digest: str
    sequences: Payload
    tree: Payload | None


class Report(NamedTuple):
    sequences: int
    columns: int
    type: str
    seconds: float
    warnings: list[str]


class Made(NamedTuple):
    report: Report
    products: dict[str, bytes]


@dataclass(frozen=True)
class Recipe:
    method: Method
    type: SequenceType | None
    options: Options
    suffixes: Mapping[str, str]  # by product, the alignment's first

    def align(self, task: Task, threads: int) -> tuple[Alignment, Report]:
        started = time.perf_counter()
        options = (
            replace(self.options, tree=load_tree(task.tree.open())) if task.tree else self.options
        )
        records = load_records(task.sequences.open())
        alignment = align_records(records, self.method, self.type, Runtime(threads), options)
        seconds = round(time.perf_counter() - started, 4)
        kind, warnings = alignment.known_type(), list(alignment.warnings)
        return alignment, Report(*alignment.shape, kind, seconds, warnings)

    def make(self, task: Task) -> Made | str:
        """The family's files, or why there are none."""
        try:
            alignment, report = self.align(task, 1)
            products = {}
            for product in self.suffixes:
                stream = io.BytesIO()
                report.warnings.extend(write_product(alignment, product, stream))
                products[product] = stream.getvalue()
        except Exception as error:
            return explain(task.sequences.path, error)
        return Made(report, products)

    def make_all(self, tasks: Sequence[Task]) -> list[Made | str]:
        return [self.make(task) for task in tasks]


def explain(source: str, error: BaseException) -> str:
    """One line that names the family's file. Even a bug in one family leaves the others running."""
    is_expected = isinstance(error, ColineaError | OSError | MemoryError)
    cause = describe_failure(error) if is_expected else repr(error)
    return cause if source in cause else f"{source}: {cause}"
