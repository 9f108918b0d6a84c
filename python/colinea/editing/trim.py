"""Trimming an alignment: first its rows, then single residues, and last its columns."""

from dataclasses import replace
from functools import partial

import numpy as np

from colinea.api import warn_caller
from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles, Floats, Indices, Mask
from colinea.data.errors import InputError
from colinea.data.runtime import Progress, Runtime
from colinea.data.sequence_type import SequenceType
from colinea.data.stretches import stretch_blocks
from colinea.editing.convert import load_as
from colinea.editing.criteria import Criteria
from colinea.editing.masking import delete_residues, mask_residues
from colinea.editing.report import TrimReport
from colinea.editing.rows import coverage, encoded, representatives
from colinea.io.sources import Source
from colinea.io.streams import PathLike, open_output
from colinea.io.targets import check_targets
from colinea.pipeline.aligned_codons import Codons, require_nucleotides
from colinea.pipeline.estimates import with_confidence
from colinea.pipeline.options import code_in_use


def trim(
    alignment: Source,
    *,
    max_gaps: float = 1,
    mask_below: float = 0,
    mask_residues_below: float = 0,
    drop_outliers: bool = False,
    min_coverage: float = 0,
    max_identity: float = 1,
    codon: bool = False,
    genetic_code: int | str | None = None,
    mask_stops: bool = False,
    report: PathLike | None = None,
    type: SequenceType | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Alignment:
    """Removes the rows and columns that fail the given tests, and masks doubtful residues.

    Columns go if more than `max_gaps` of their rows are gaps, if their confidence is under
    `mask_below`, or if they are empty. Residues under `mask_residues_below` become X or N. Rows go
    if they are outliers, cover less than `min_coverage` of the consensus columns, or share more
    than `max_identity` of their residues with a longer row. `codon` keeps codons whole, and
    `mask_stops` also masks stops and frameshifted codons. `report` is a file to list what went.
    details["kept_rows"] and details["kept_columns"] index the given alignment.

    >>> trim(["MKVLAT", "MK-LAT", "MK-LA-"], max_gaps=0.5).rows
    ['MKLAT', 'MKLAT', 'MKLA-']
    """
    criteria = Criteria(
        max_gaps=max_gaps,
        mask_below=mask_below,
        mask_residues_below=mask_residues_below,
        drop_outliers=drop_outliers,
        min_coverage=min_coverage,
        max_identity=max_identity,
        mask_stops=mask_stops,
        genetic_code=code_in_use(genetic_code, codon or mask_stops),
    )
    if report is not None:
        check_targets(report, inputs=[alignment])
    given = replace(load_as(alignment, type), warnings=())  # `align` has given those already
    trimmed, losses = trim_alignment(given, criteria, Runtime.using(threads, progress))
    if report is not None:
        with open_output(report) as stream:
            losses.write(stream)
    warn_caller(trimmed.warnings)
    return trimmed


def trim_alignment(
    alignment: Alignment, criteria: Criteria, runtime: Runtime
) -> tuple[Alignment, TrimReport]:
    """Applies the criteria. Returns what is left, and a report of what went."""
    trimmer = _Trimmer(alignment, criteria, runtime)
    trimmer.drop_rows()
    if criteria.mask_below or criteria.mask_residues_below:
        trimmer.estimate_confidence()
    trimmer.mask_residues()
    trimmer.drop_columns()
    trimmer.handle_emptied_rows()
    return trimmer.result(), trimmer.report


class _Trimmer:
    """The alignment as it shrinks, with the original numbers of what is left."""

    def __init__(self, alignment: Alignment, criteria: Criteria, runtime: Runtime) -> None:
        self.alignment, self.criteria, self.runtime = alignment, criteria, runtime
        self.given = alignment.records
        self.rows, self.columns = np.arange(len(alignment)), np.arange(alignment.width)
        self.report = TrimReport(alignment.records.names)
        self.warnings = list(alignment.warnings)
        if criteria.genetic_code is not None or criteria.mask_residues_below:
            # Detected once, since masking changes the letters.
            self.alignment = replace(alignment, type=alignment.known_type())
        if criteria.genetic_code is not None:
            require_nucleotides(self.alignment)
            self.warnings += self._codons().warn_of_broken_frames()

    def _codons(self) -> Codons:
        assert self.criteria.genetic_code is not None
        return Codons.of(self.alignment, self.criteria.genetic_code)

    def drop_rows(self) -> None:
        """Short rows go before redundant ones, so that no row is dropped for one that goes too."""
        criteria = self.criteria
        if criteria.drop_outliers:
            self._drop_outliers()
        if criteria.min_coverage:
            shares = coverage(self.alignment).tolist()
            self._drop(
                {
                    row: f"coverage {share:.3f}"
                    for row, share in enumerate(shares)
                    if share < criteria.min_coverage
                }
            )
        if criteria.max_identity < 1:
            chosen = representatives(self.alignment, criteria.max_identity, self.runtime)
            self._drop(
                {
                    row: f"redundant with record {self.rows[other] + 1}"
                    for row, other in enumerate(chosen.tolist())
                    if other != row
                }
            )

    def _drop_outliers(self) -> None:
        from colinea.pipeline.outliers import OUTLIER_WARNING, find_outliers

        # Homology shows far better in the protein that DNA codes for.
        judged = self.alignment if self.criteria.genetic_code is None else self._codons().proteins
        outliers = find_outliers(encoded(judged), judged.layout, self.runtime).tolist()
        if outliers:
            # In a batch, aligning has just advised this.
            self.warnings = [each for each in self.warnings if not each.endswith(OUTLIER_WARNING)]
            cause = "dropped, for no detectable homology to the rest"
            self.warnings.append(f"{self.given.describe(*outliers)}: {cause}")
        self._drop(dict.fromkeys(outliers, "outlier"))

    def _drop(self, reasons: dict[int, str]) -> None:
        if len(reasons) == len(self.rows):
            raise InputError(f"{self.given.source}: trimming leaves no row; loosen its limits")
        self.report.rows |= {int(self.rows[row]): reason for row, reason in reasons.items()}
        is_kept = np.ones(len(self.rows), np.bool_)
        is_kept[list(reasons)] = False
        self.alignment, self.rows = self.alignment[is_kept], self.rows[is_kept]

    def estimate_confidence(self) -> None:
        """Gives an alignment that was read the confidence of the rows that are left."""
        threads = self.runtime.threads
        if self.criteria.genetic_code is None:
            self.alignment = with_confidence(self.alignment, threads)
        elif not self.alignment.find_confidence:
            find = partial(_confidence_by_translation, self._codons(), threads)
            self.alignment = replace(self.alignment, find_confidence=find)

    def mask_residues(self) -> None:
        """Masks doubtful residues and stops. The bases of a partial codon become gaps."""
        criteria = self.criteria
        if criteria.mask_stops:
            codons = self._codons()
            self._mask(codons.is_stop.repeat(codons.sizes), "stop")
            is_partial = codons.is_partial.repeat(codons.sizes)
            self.report.add_residues(self.alignment.layout, self.rows, is_partial, "partial codon")
            self.alignment = delete_residues(self.alignment, is_partial)
        if criteria.mask_residues_below:
            # NaN passes: a residue that is alone in its column misleads no one.
            is_doubtful = self.alignment.require_confidence() < criteria.mask_residues_below
            if criteria.genetic_code is not None:
                sizes = self._codons().sizes
                is_doubtful = np.logical_or.reduceat(is_doubtful, sizes.cumsum() - sizes)
                is_doubtful = is_doubtful.repeat(sizes)
            self._mask(is_doubtful, "confidence")

    def _mask(self, is_masked: Mask, reason: str) -> None:
        self.report.add_residues(self.alignment.layout, self.rows, is_masked, reason)
        self.alignment = mask_residues(self.alignment, is_masked)

    def drop_columns(self) -> None:
        """Removes columns, each for the first test that it fails."""
        alignment, criteria = self.alignment, self.criteria
        gaps = self._by_site(len(alignment) - _occupancy(alignment)) / len(alignment)
        failures = {"empty": gaps == 1}
        if criteria.genetic_code is not None:
            failures["partial codon"] = self.columns >= alignment.width - alignment.width % 3
        failures["gaps"] = gaps > criteria.max_gaps
        if criteria.mask_below and len(alignment) > 1:
            confidence = self._by_site(np.nan_to_num(alignment.column_confidence))
            failures["confidence"] = confidence < criteria.mask_below
        is_kept = np.ones(alignment.width, np.bool_)
        for reason, fails in failures.items():
            self.report.columns[reason] = fails & is_kept
            is_kept &= ~fails
        if not is_kept.any():
            raise InputError(f"{self.given.source}: trimming leaves no column; loosen its limits")
        self.alignment, self.columns = alignment[:, is_kept], self.columns[is_kept]

    def _by_site(self, values: Indices | Floats) -> Doubles:
        """A value for each column; with codons, the mean of its codon's three."""
        if self.criteria.genetic_code is None:
            return values.astype(np.float64)
        sites = self.columns // 3
        return (np.bincount(sites, values) / np.bincount(sites))[sites]

    def handle_emptied_rows(self) -> None:
        """Names the rows that are all gaps, which tree programs refuse, or drops them as short."""
        empty = np.flatnonzero(self.alignment.records.lengths == 0)
        if self.criteria.min_coverage:
            self._drop(dict.fromkeys(empty.tolist(), "no residue left"))
        elif len(empty):
            records = self.given.describe(*self.rows[empty].tolist())
            self.warnings.append(f"{records}: is left all gaps; --min-coverage would drop it")

    def result(self) -> Alignment:
        """The trimmed alignment, with its warnings and the numbers of what was kept."""
        kept = {"kept_rows": self.rows.tolist(), "kept_columns": self.columns.tolist()}
        details = {**self.alignment.details, **kept}
        return replace(self.alignment, warnings=tuple(self.warnings), details=details)


def _occupancy(alignment: Alignment) -> Indices:
    """The residues in each column, counted in blocks, since NumPy widens what it counts."""
    layout, counts = alignment.layout, np.zeros(alignment.width, np.int64)
    for first, last in stretch_blocks(layout.starts):
        columns = layout.columns[layout.starts[first] : layout.starts[last]]
        counts += np.bincount(columns, minlength=layout.width)
    return counts


def _confidence_by_translation(codons: Codons, threads: int) -> Floats:
    return with_confidence(codons.proteins, threads).require_confidence().repeat(codons.sizes)
