"""A multiple alignment: the untouched sequences, and a column number for each residue."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from colinea.data import conversions
from colinea.data.arrays import Codes, Floats, Indices
from colinea.data.caching import cached_property
from colinea.data.errors import InputError, OptionError
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.residues import GAPS
from colinea.data.sequence_type import MixtureError, SequenceType, detect_type
from colinea.data.slicing import select
from colinea.data.stretches import Scalar, count_in_stretches, stretch_blocks
from colinea.data.tree import Tree

if TYPE_CHECKING:
    from colinea.data.markup import Markup

_CELLS_PER_BLOCK = 1 << 19
_IS_RESIDUE = bytes(code not in GAPS for code in range(256))


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """A multiple alignment, which is indexed as a matrix is, and iterates as (name, row) pairs.

    Gapped text is made only when it is asked for.

    >>> alignment = Alignment.of_rows(["a", "b"], [b"MKVLAT", b"MK-LAT"])
    >>> alignment[1], alignment[:, 1:4].rows
    ('MK-LAT', ['KVL', 'K-L'])
    """

    records: Records
    layout: Layout
    type: SequenceType | None = None
    warnings: tuple[str, ...] = ()
    alternatives: tuple["Alignment", ...] = ()  # runners-up, from a method that ranks several
    details: Mapping[str, Any] = field(default_factory=dict)  # what else the method found
    flipped: tuple[int, ...] = ()  # the rows that were reverse-complemented
    # These run on first use, since most callers want neither. They must pickle.
    find_tree: Callable[[], Tree] | None = None
    find_confidence: Callable[[], Floats] | None = None
    annotation: "Markup | None" = None  # of the file, the rows, the columns and the residues

    def __post_init__(self) -> None:
        if self.annotation:
            self.annotation.check_shape(*self.shape)

    @classmethod
    def of_rows(cls, names: Sequence[str], rows: Sequence[bytes], source: str = "input") -> Self:
        """Makes an alignment of gapped rows, which must be equally long."""
        records = Records(names, [row.translate(None, GAPS) for row in rows], source)
        width = len(rows[0])
        for index, row in enumerate(rows):
            if len(row) != width:
                raise InputError(
                    f"{records.describe(index)}: has {len(row)} columns, but the first record has "
                    f"{width}; is this an alignment?"
                )
        columns = np.empty(records.starts[-1], np.int32)
        step = max(1, _CELLS_PER_BLOCK // max(1, width))
        for first in range(0, len(rows), step):
            marks = b"".join(rows[first : first + step]).translate(_IS_RESIDUE)
            last = min(first + step, len(rows))
            is_residue = np.frombuffer(marks, np.bool_).reshape(last - first, width)
            own = np.broadcast_to(np.arange(width, dtype=np.int32), is_residue.shape)[is_residue]
            columns[records.starts[first] : records.starts[last]] = own
        return cls(records, Layout(columns, records.starts, width))

    @cached_property
    def names(self) -> list[str]:
        """The whole header of each row."""
        return list(self.records.names)

    @cached_property
    def rows(self) -> list[str]:
        """The gapped sequences, with "-" for a gap."""
        return [row for _, row in self]

    @property
    def width(self) -> int:
        """The number of columns."""
        return self.layout.width

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self), self.width

    def known_type(self) -> SequenceType:
        """Gives the type, detected now if the alignment was read. A mixture counts as protein."""
        try:
            return self.type or detect_type(self.records)
        except MixtureError:
            return "protein"

    @cached_property
    def tree(self) -> Tree | None:
        """The guide tree, whose leaf k is row k. None if the alignment was read, or lost rows."""
        return self.find_tree() if self.find_tree else None

    @cached_property
    def confidence(self) -> Floats | None:
        """For each residue, row after row, the probability that its partners are right.

        It is NaN for a residue that is alone in its column. None if the alignment was read.
        """
        return self.find_confidence() if self.find_confidence else None

    def require_confidence(self) -> Floats:
        """Gives `confidence`, or raises an error that says how to get it."""
        if self.confidence is None:
            raise OptionError("an alignment that was read has no confidence; see with_confidence")
        return self.confidence

    @property
    def residue_confidence(self) -> Floats:
        """`confidence` in the shape of the alignment, with NaN at gaps."""
        return np.concatenate(list(self.spread(self.require_confidence(), np.nan)))

    @cached_property
    def column_confidence(self) -> Floats:
        """The mean over each column's residues; NaN where fewer than two are aligned.

        A row with no confidence anywhere, such as an outlier, does not count.
        """
        confidence, starts = self.require_confidence(), self.layout.starts
        totals, counts = np.zeros((2, self.width))
        for first, last in stretch_blocks(starts):
            values = confidence[starts[first] : starts[last]]
            bounds = starts[first : last + 1] - starts[first]
            is_counted = count_in_stretches(values > 0, bounds) > 0
            is_known = ~np.isnan(values) & is_counted.repeat(np.diff(bounds))
            columns = self.layout.columns[starts[first] : starts[last]][is_known]
            totals += np.bincount(columns, values[is_known], self.width)
            counts += np.bincount(columns, minlength=self.width)
        return (totals / np.where(counts > 0, counts, np.nan)).astype(np.float32)

    def blocks(self, line_length: int = 0) -> Iterator[Codes]:
        """Yields the gapped rows as ASCII, a few at a time, cut into lines if given a length."""
        template = np.full(self.width, ord("-"), np.uint8)
        places = np.arange(self.width)
        if line_length:
            places += places // line_length
            template = np.full(places[-1] + 2 if self.width else 1, ord("\n"), np.uint8)
            template[places] = ord("-")

        def letters(first: int, last: int) -> Codes:
            return np.frombuffer(b"".join(self.records.residues[first:last]), np.uint8)

        return self._scatter(letters, template, places)

    def spread(self, values: NDArray[Scalar], gap: float) -> Iterator[NDArray[Scalar]]:
        """Lays out a value for each residue as gapped rows, and yields a few rows at a time."""
        starts = self.layout.starts
        return self._scatter(
            lambda first, last: values[starts[first] : starts[last]],
            np.full(self.width, gap, values.dtype),
            np.arange(self.width),
        )

    def _scatter(
        self,
        values_of: Callable[[int, int], NDArray[Scalar]],
        template: NDArray[Scalar],
        place_of_column: Indices,
    ) -> Iterator[NDArray[Scalar]]:
        starts, size = self.layout.starts, len(template)
        step = max(1, _CELLS_PER_BLOCK // max(1, size))
        for first in range(0, len(self), step):
            last = min(first + step, len(self))
            block = np.empty((last - first, size), template.dtype)
            block[:] = template
            lengths = starts[first + 1 : last + 1] - starts[first:last]
            places = (np.arange(last - first) * size).repeat(lengths)
            places += place_of_column.take(self.layout.columns[starts[first] : starts[last]])
            block.reshape(-1)[places] = values_of(first, last)
            yield block

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        rows = (row.tobytes().decode() for block in self.blocks() for row in block)
        return zip(self.records.names, rows, strict=True)

    def __getitem__(self, key: Any) -> Any:
        """Indexed as a matrix is. One row, by number or name, or one column is a string."""
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        if isinstance(rows, str):
            rows = self._row_named(rows)
        elif isinstance(rows, list):
            rows = [self._row_named(row) if isinstance(row, str) else row for row in rows]
        return select(self, rows, columns)

    @cached_property
    def _rows_by_name(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(self.records.names):
            rows.setdefault(name, []).append(row)
        return rows

    def _row_named(self, name: str) -> int:
        if len(rows := self._rows_by_name.get(name, [])) != 1:
            raise KeyError(f"{len(rows)} rows are named {name!r}")
        return rows[0]

    def to_numpy(self) -> NDArray[np.str_]:
        """Converts to a matrix of single characters."""
        return self.to_ascii().astype(np.uint32).view("U1")

    def to_ascii(self) -> Codes:
        """Converts to a matrix of ASCII codes, in a quarter of the memory of `to_numpy`."""
        return np.concatenate(list(self.blocks()))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.to_numpy(), dtype)

    def to_biopython(self) -> Any:
        """Converts to a Bio.Align.Alignment, with the annotation."""
        return conversions.to_biopython(self)

    def to_multiple_seq_alignment(self) -> Any:
        """Converts to a Bio.Align.MultipleSeqAlignment, with the annotation."""
        return conversions.to_multiple_seq_alignment(self)

    def to_skbio(self) -> Any:
        """Converts to a scikit-bio TabularMSA, in upper case."""
        return conversions.to_skbio(self)

    def to_biotite(self) -> Any:
        """Converts to a biotite.sequence.align.Alignment, in upper case."""
        return conversions.to_biotite(self)

    def _repr_html_(self) -> str:
        from colinea.display.preview import html_preview

        return html_preview(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Alignment):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __repr__(self) -> str:
        return f"<Alignment of {len(self)} sequences in {self.width} columns>"
