"""Many of the framework's strategies on one family, sharing their work, and ranked."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import cycle
from typing import Any, NamedTuple, cast

from colinea.batch.executors import Place, run_unordered
from colinea.data.alignment import Alignment
from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.arrays import Codes, Indices
from colinea.data.errors import ColineaWarning, OptionError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.runtime import Progress, Runtime
from colinea.data.sequence_type import SequenceType
from colinea.data.tree import Tree
from colinea.io.sources import Source, load_records
from colinea.methods.base import Method, Result
from colinea.methods.registry import STRATEGIES, resolve_method
from colinea.methods.strategy import Pieces, Strategy
from colinea.models.published import PartitionFunction
from colinea.pipeline.align import align_records
from colinea.stages.agreement import agreements
from colinea.stages.clustal import KnownMerges, Library
from colinea.stages.posteriors import compute_posteriors, posterior_memory
from colinea.stages.progressive import align_progressively

# A strategy's name fixes these settings.
_NAMED_SETTINGS = ("similarity", "clustering", "consistency", "refinement")
# Residues times the longest sequence: below this, starting processes takes longer than aligning.
_LEAST_WORK_FOR_PROCESSES = 100_000
# Not the pair-HMM, which would favour the strategies that are built on it.
_JUDGE = PartitionFunction(temperature=6)


@dataclass(frozen=True)
class Exploration:
    """The strategies' alignments and scores, each by the strategy's name and best first."""

    alignments: Mapping[str, Alignment]
    agreement: Mapping[str, float]  # the share of the posterior probability that each one aligns

    @property
    def best(self) -> Alignment:
        """The alignment with the highest agreement."""
        return next(iter(self.alignments.values()))


def explore(
    sequences: Source,
    strategies: str | Iterable[str] = "*",
    *,
    threads: int | None = None,
    type: SequenceType | None = None,
    progress: Progress | None = None,
    executor: Place = None,
    **settings: Any,
) -> Exploration:
    """Runs the strategies with these names or patterns, and ranks them without a reference.

    Each alignment is the one that `align` gives for its strategy. `executor` is any
    concurrent.futures.Executor, or the address of a Dask scheduler. Other keywords are settings.

    >>> list(explore(["MKVLAT", "MKLAT"], "F.NJ.*").alignments)
    ['F.NJ.P', 'F.NJ.C', 'F.NJ.I', 'F.NJ.CI']
    """
    chosen, runtime = choose_strategies(strategies, settings), Runtime.using(threads, progress)
    exploration = explore_records(load_records(sequences), chosen, type, runtime, executor)
    for message in exploration.best.warnings:
        warnings.warn(message, ColineaWarning, stacklevel=2)
    return exploration


def choose_strategies(
    patterns: str | Iterable[str], settings: Mapping[str, Any]
) -> dict[str, Strategy]:
    """Makes the strategies that match patterns such as F.*.C, separated by commas or spaces."""
    if fixed := [name for name in _NAMED_SETTINGS if name in settings]:
        raise OptionError(f"a strategy's name sets its {fixed[0]}; choose strategies instead")
    text = patterns if isinstance(patterns, str) else " ".join(patterns)
    names: set[str] = set()
    for pattern in text.replace(",", " ").split() or [""]:
        if not (found := {name for name in STRATEGIES if fnmatchcase(name, pattern.upper())}):
            raise OptionError(f"no strategy matches {pattern!r}; try F.NJ.P, or '*.UPGMA.C*'")
        names |= found
    return {n: cast(Strategy, resolve_method(n, settings)) for n in STRATEGIES if n in names}


def explore_records(
    records: Records,
    strategies: Mapping[str, Strategy],
    sequence_type: SequenceType | None,
    runtime: Runtime,
    place: Place = None,
) -> Exploration:
    """Runs and ranks strategies, which may differ only in the settings that their names fix."""
    best = align_records(
        records, _Explorer(strategies=strategies, place=place), sequence_type, runtime
    )
    # With fewer than two sequences no method runs, and there is one alignment.
    agreement = best.details.get("agreement", dict.fromkeys(strategies, 1.0))
    ranked = [replace(best, alternatives=(), details={}), *best.alternatives]
    return Exploration(dict(zip(agreement, cycle(ranked))), agreement)


class _Branch(NamedTuple):
    """The strategies that have one progressive alignment in common."""

    tree: Tree
    library: Library | None
    strategies: dict[str, Strategy]


class _Task(NamedTuple):
    is_protein: bool  # an alphabet would arrive as a copy, and be taken for neither
    codes: Codes
    starts: Indices
    branches: Sequence[_Branch]
    known: KnownMerges  # shared by the tasks that run in this process


def _run_task(task: _Task) -> dict[str, Layout]:
    is_protein, codes, starts, branches, known = task
    family = Family(PROTEIN if is_protein else NUCLEOTIDE, codes, starts)
    runtime, layouts = Runtime(), {}
    for tree, library, strategies in branches:
        aligner = next(iter(strategies.values())).aligner(family, tree, library, runtime, known)
        progressive = align_progressively(tree, aligner, runtime)
        refined: dict[object, Layout] = {}
        for name, strategy in strategies.items():
            if strategy.refinement not in refined:
                refined[strategy.refinement] = strategy.refine(progressive, tree, aligner)
            layouts[name] = refined[strategy.refinement]
    return layouts


@dataclass(frozen=True, kw_only=True)
class _Explorer(Method):
    """As a method, it keeps the contract just as each strategy alone does."""

    strategies: Mapping[str, Strategy]
    place: Place

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """Runs every strategy, and ranks the layouts by their agreement with the posteriors."""
        layouts = self._run(family, self._branches(Pieces(family, runtime)), runtime)
        posteriors = compute_posteriors(family, _JUDGE, runtime)
        scores = agreements(posteriors, [layouts[n] for n in self.strategies], runtime)
        ranking = dict(sorted(zip(self.strategies, scores, strict=True), key=lambda row: -row[1]))
        best, *others = (layouts[name] for name in ranking)
        return Result(best, alternatives=tuple(others), details={"agreement": ranking})

    def _branches(self, pieces: Pieces) -> list[_Branch]:
        """Those without a library come first, so that few tasks need it."""
        tables, trees = {}, {}
        branches: dict[object, _Branch] = {}
        for name, strategy in sorted(self.strategies.items(), key=lambda item: item[1].consistency):
            if strategy.similarity not in tables:
                tables[strategy.similarity] = strategy.similarities(pieces)
            if (variation := (strategy.similarity, strategy.clustering)) not in trees:
                trees[variation] = strategy.guide_tree(tables[strategy.similarity])
            tree, library = trees[variation], pieces.library if strategy.consistency else None
            key = (*tree.joins, *tree.branch_lengths, strategy.consistency)
            branches.setdefault(key, _Branch(tree, library, {})).strategies[name] = strategy
        return list(branches.values())

    def _run(self, family: Family, branches: list[_Branch], runtime: Runtime) -> dict[str, Layout]:
        """A task has the trees of one similarity, or fewer if that would leave workers idle."""
        is_small = len(family.codes) * family.lengths.max() < _LEAST_WORK_FOR_PROCESSES
        workers = 1 if is_small else min(runtime.threads, len(branches))
        size = max(1, min(4, len(branches) // (2 * workers)))
        arrays = family.alphabet is PROTEIN, family.codes, family.starts
        known: KnownMerges = {}
        tasks = [
            _Task(*arrays, branches[k : k + size], known) for k in range(0, len(branches), size)
        ]
        layouts: dict[str, Layout] = {}
        # The last are the slowest, so they start first.
        with closing(run_unordered(_run_task, tasks[::-1], workers, self.place)) as finished:
            for _, future in finished:
                layouts |= future.result()
                runtime.report("strategies", len(layouts), len(self.strategies))
        return layouts

    def memory_needed(self, family: Family, threads: int) -> float:
        """Estimates the peak: each worker has a library, and ranking has posteriors of its own."""
        one = max(strategy.memory_needed(family, 1) for strategy in self.strategies.values())
        workers = min(threads, len(self.strategies))
        return one * (1 + workers / 2) + posterior_memory(family, threads, copies=2)
