"""Running aligners on families, each in a worker process that does nothing else."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any, NamedTuple

from colinea.batch.executors import WorkerLostError, run_in_processes
from colinea.data.alignment import Alignment
from colinea.data.errors import ColineaError, OptionError, describe_failure
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.evaluation.benchmark.aligners import Aligner
from colinea.evaluation.benchmark.meter import forget_peak
from colinea.evaluation.benchmark.results import Results
from colinea.evaluation.benchmark.sets import Case
from colinea.evaluation.identity import mean_identity
from colinea.evaluation.reference import Scores
from colinea.io.sources import load_alignment, load_records

_SCRAP_ROWS, _SCRAP_RESIDUES = 4, 40
_warmed: set[str] = set()  # in this worker


class _Outcome(NamedTuple):
    facts: dict[str, float]  # about the family
    runs: dict[str, dict[str, Any]]  # by method


def _facts(records: Records, reference: Alignment | None) -> dict[str, float]:
    facts = {"sequences": len(records), "mean_length": int(records.starts[-1]) / len(records)}
    if reference:
        facts["identity"], facts["identity_over_shorter"] = mean_identity(reference)
    return facts


def _warm_up(aligner: Aligner, records: Records) -> None:
    if aligner.name not in _warmed:
        _warmed.add(aligner.name)
        scraps = [residues[:_SCRAP_RESIDUES] for residues in records.residues[:_SCRAP_ROWS]]
        with suppress(ColineaError):  # the run itself will report it
            aligner.warm_up(Records(records.names[:_SCRAP_ROWS], scraps))


def _failure(aligner: Aligner, facts: dict[str, float], error: Exception) -> _Outcome:
    return _Outcome(facts, {name: {"error": describe_failure(error)} for name in aligner.names})


def _attempt(aligner: Aligner, threads: int, case: Case) -> _Outcome:
    facts: dict[str, float] = {}
    try:
        records = load_records(case.source)
        reference = load_alignment(case.reference) if case.reference else None
        facts = _facts(records, reference)
        _warm_up(aligner, records)
        forget_peak()
        alignments, cost = aligner.run(records, threads)
        runs = {
            name: (Scores(alignment, reference).as_dict() if reference else {})
            | (cost._asdict() if cost else {})
            for name, alignment in alignments.items()
        }
        return _Outcome(facts, runs)
    except (ColineaError, OSError, MemoryError) as error:
        return _failure(aligner, facts, error)
    except SystemExit:  # the pool would catch it, and start the next run
        os._exit(1)


def run_benchmark(
    results: Results,
    cases: Sequence[Case],
    aligners: Sequence[Aligner],
    runtime: Runtime,
    threads_each: int = 1,
    redo: bool = False,
) -> None:
    """Makes the runs that the results lack, saving each as it ends."""
    names = [name for aligner in aligners for name in aligner.names]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise OptionError(f"two methods are named {repeated[0]!r}")
    if len({(case.set_name, case.name) for case in cases}) < len(cases):
        raise OptionError("two sets have one name; give each folder its own")
    workers = max(1, runtime.threads // Runtime(threads_each).threads)
    largest_first = sorted(cases, key=lambda case: -case.source.stat().st_size)
    described = {case: case.describe() for case in largest_first}
    with results.transaction():
        families = {case: results.family_id(each) for case, each in described.items()}
        methods = {
            name: results.method_id(name, aligner.definition, threads_each, redo)
            for aligner in aligners
            for name in aligner.names
        }
    finished = results.finished()
    for aligner in aligners:
        pending = [
            case
            for case, family in families.items()
            if any((family, methods[name]) not in finished for name in aligner.names)
        ]
        if not pending:
            continue
        attempt = partial(_attempt, aligner, threads_each)
        outcomes = run_in_processes(attempt, pending, min(workers, len(pending)))
        with closing(outcomes):
            for done, (case, future) in enumerate(outcomes, 1):
                try:
                    outcome = future.result()
                except WorkerLostError as error:
                    outcome = _failure(aligner, {}, error)
                runs = [run | {"method": methods[name]} for name, run in outcome.runs.items()]
                with results.transaction():
                    results.save(families[case], outcome.facts, runs)
                runtime.report(aligner.name, done, len(pending))
