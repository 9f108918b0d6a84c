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
from colinea.editing.criteria import Criteria
from colinea.io.sources import load_records, load_tree
from colinea.methods.base import Method
from colinea.pipeline.align import align_records
from colinea.pipeline.options import Options
from colinea.pipeline.outputs import write_product

# The product that lists what trimming removed, and its usual suffix.
TRIM_REPORT, TRIM_REPORT_SUFFIX = "report", ".trim.tsv"


class Payload(NamedTuple):
    """A file's content travels with its task, so workers need no shared file system."""

    path: str
    content: bytes

    def open(self) -> io.BytesIO:
        """Opens the content as a stream that bears the file's name."""
        stream = io.BytesIO(self.content)
        stream.name = self.path
        return stream


class Task(NamedTuple):
    """One family, with all that a worker needs of it."""

    family: str
    digest: str
    sequences: Payload
    tree: Payload | None


class Report(NamedTuple):
    """A finished family's line of the summary."""

    sequences: int
    columns: int
    type: str
    seconds: float
    warnings: list[str]


class Made(NamedTuple):
    """A finished family's report, and the content of each of its files."""

    report: Report
    products: dict[str, bytes]


@dataclass(frozen=True)
class Recipe:
    """How each family is aligned and trimmed, and which files it gets."""

    method: Method
    type: SequenceType | None
    options: Options
    suffixes: Mapping[str, str]  # by product, the alignment's first
    criteria: Criteria | None = None

    def with_trimming(self, criteria: Criteria) -> "Recipe":
        """Adds trimming, unless the criteria ask for no more than the options of `align` do."""
        shared = Criteria(mask_below=criteria.mask_below, genetic_code=criteria.genetic_code)
        if criteria == shared and TRIM_REPORT not in self.suffixes:
            return self
        # Trimming does the masking, after the rows have gone, and so can report it.
        options = replace(self.options, mask_below=0, genetic_code=criteria.genetic_code)
        return replace(self, options=options, criteria=criteria)

    def align(self, task: Task, threads: int) -> tuple[Alignment, Made]:
        """Aligns and trims a family. Of its files, only the report of trimming is made yet."""
        started, runtime, options = time.perf_counter(), Runtime(threads), self.options
        if task.tree:
            options = replace(options, tree=load_tree(task.tree.open()))
        records = load_records(task.sequences.open())
        alignment = align_records(records, self.method, self.type, runtime, options)
        products = {}
        if self.criteria:
            from colinea.editing.trim import trim_alignment

            alignment, losses = trim_alignment(alignment, self.criteria, runtime)
            if TRIM_REPORT in self.suffixes:
                stream = io.BytesIO()
                losses.write(stream)
                products[TRIM_REPORT] = stream.getvalue()
        seconds = round(time.perf_counter() - started, 4)
        kind, warnings = alignment.known_type(), list(alignment.warnings)
        return alignment, Made(Report(*alignment.shape, kind, seconds, warnings), products)

    def make(self, task: Task) -> Made | str:
        """Makes all of a family's files in memory, or says why there are none."""
        try:
            alignment, made = self.align(task, 1)
            for product in self.suffixes:
                if product not in made.products:
                    stream = io.BytesIO()
                    made.report.warnings.extend(
                        write_product(alignment, product, stream, self.suffixes)
                    )
                    made.products[product] = stream.getvalue()
        except Exception as error:
            return explain(task.sequences.path, error)
        return made

    def make_all(self, tasks: Sequence[Task]) -> list[Made | str]:
        """Makes the files of a bundle of families."""
        return [self.make(task) for task in tasks]


def explain(source: str, error: BaseException) -> str:
    """Words a failure as one line that names the family's file, even if it is a bug."""
    is_expected = isinstance(error, ColineaError | OSError | MemoryError)
    cause = describe_failure(error) if is_expected else repr(error)
    return cause if source in cause else f"{source}: {cause}"
