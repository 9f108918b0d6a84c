"""The compiled kernels. The headers in cpp/ define each computation."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float32]
_Indices: TypeAlias = NDArray[np.int64]
_Codes: TypeAlias = NDArray[np.uint8]
_Cells: TypeAlias = NDArray[np.void]
# The new number of each column of either side, and the new width.
_Merge: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32], int]
# A colinea.stages.posteriors.Tiling.
_Tiling: TypeAlias = tuple[NDArray[np.int32] | None, int, NDArray[np.int32] | None, int, int]

# Fields: row, column, value.
CELL: np.dtype[np.void]
# Fields: other, weight, distance.
CONTACT: np.dtype[np.void]

def supported_targets() -> list[str]: ...

class Runtime:
    def __init__(
        self, threads: int, target: str, on_progress: Callable[[int, int], None] | None
    ) -> None: ...

class Mode:
    GLOBAL: ClassVar[Mode]
    SEMI_GLOBAL: ClassVar[Mode]
    LOCAL: ClassVar[Mode]

class Scoring:
    def __init__(self, matrix: NDArray[np.int64], open: int, extend: int) -> None: ...

def align_pair(
    runtime: Runtime, scoring: Scoring, mode: Mode, x: bytes, y: bytes, most_cells: int, /
) -> tuple[int, int, int, int, int, bytes]: ...
def spread(residues: bytes, path: bytes, is_x: bool, /) -> bytes: ...
def all_scores(
    runtime: Runtime,
    scoring: Scoring,
    mode: Mode,
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
) -> NDArray[np.float64]: ...
def local_scores(
    runtime: Runtime, scoring: Scoring, codes: _Codes, starts: _Indices, pairs: _Indices
) -> _Indices: ...
def all_lcs_lengths(
    runtime: Runtime, letters: int, codes: NDArray[np.uint8], starts: NDArray[np.int64]
) -> NDArray[np.float64]: ...

class Posteriors:
    @property
    def pairs(self) -> NDArray[np.int64]: ...
    @property
    def cell_count(self) -> int: ...
    def cells(self, pair: int, /) -> _Cells: ...

class Automaton(Protocol):
    @property
    def odds(self) -> _Floats | tuple[NDArray[np.int16], NDArray[np.int16]]: ...
    @property
    def weights(self) -> _Floats: ...
    @property
    def extend(self) -> tuple[float, float]: ...
    @property
    def local(self) -> bool: ...
    @property
    def jump(self) -> float: ...
    @property
    def kmer_odds(self) -> float: ...

def empty_posteriors(starts: _Indices, pairs: _Indices) -> Posteriors: ...

# Fills the chosen pairs' matrices, and returns their log totals.
def forward_backward(
    runtime: Runtime,
    posteriors: Posteriors,
    chosen: _Indices,
    codes: _Codes,
    automaton: Automaton,
    threshold: float,
    tiling: _Tiling,
    priors: Posteriors | None = None,
) -> NDArray[np.float64]: ...
def mark_shared_columns(
    runtime: Runtime, columns: NDArray[np.int32], value: float, matrices: Posteriors
) -> None: ...
def add_contact_odds(
    runtime: Runtime,
    starts: _Indices,
    contacts: NDArray[np.void],
    current: Posteriors,
    least: float,
    most: float,
    priors: Posteriors,
) -> None: ...

# A row per chosen pair: its sure matches, the identical ones among them, and its expected matches.
def count_matches(
    runtime: Runtime,
    posteriors: Posteriors,
    chosen: _Indices,
    codes: _Codes,
    letters: int,
    least: float,
) -> NDArray[np.float64]: ...
def sure_columns(
    posteriors: Posteriors, order: Sequence[tuple[int, list[int], float]], /
) -> NDArray[np.int32]: ...

# Sequences 2k and 2k + 1 are a pair. Returns each pair's log total, then the expected counts: of
# each residue's weights, of each pair's extensions, and for each residue the sum of its
# matches' features, weighted by their posteriors.
def expected_counts(
    runtime: Runtime,
    starts: _Indices,
    automaton: Automaton,
    threshold: float,
    partners: NDArray[np.int32],
    reward: float,
) -> tuple[NDArray[np.float64], _Floats, NDArray[np.float64], _Floats]: ...

# The mean of each group's rows. A row in group -1 is left out.
def mean_rows(rows: _Floats, groups: _Indices, count: int) -> _Floats: ...

# Residues x (query, key, value) x heads x width gives residues x heads x width.
def attend(runtime: Runtime, input: _Floats, starts: _Indices) -> _Floats: ...
def convolve(
    runtime: Runtime,
    weights: _Floats,
    spacing: int,
    input: _Floats,
    starts: _Indices,
    output: _Floats,
) -> None: ...
def fill_holes(posteriors: Posteriors, other: Posteriors, /) -> None: ...
def root_mean_square(
    runtime: Runtime, first: Posteriors, second: Posteriors, threshold: float, /
) -> Posteriors: ...
def expected_matches(runtime: Runtime, posteriors: Posteriors, /) -> NDArray[np.float64]: ...

class Links:
    @property
    def width(self) -> int: ...
    @property
    def count(self) -> int: ...
    @property
    def occupancy(self) -> _Floats: ...

def sequence_links(posteriors: Posteriors, sequence: int, /) -> Links: ...
def combine_links(
    runtime: Runtime,
    parts: Sequence[tuple[Links, NDArray[np.int32], float]],
    width: int,
    threshold: float,
) -> Links: ...
def column_support(
    runtime: Runtime, first: Links, second: Links, residue_weights: _Floats
) -> _Cells: ...
def relax(
    runtime: Runtime, posteriors: Posteriors, residue_weights: _Floats, threshold: float
) -> Posteriors: ...
def extend_library(runtime: Runtime, posteriors: Posteriors, threshold: float, /) -> Posteriors: ...
def pack_posteriors(posteriors: Posteriors, /) -> tuple[_Indices, _Indices, _Indices, _Cells]: ...
def unpack_posteriors(
    starts: _Indices, pairs: _Indices, cell_starts: _Indices, cells: _Cells
) -> Posteriors: ...
def merge_by_best_chain(
    runtime: Runtime, cells: _Cells, rows: int, columns: int, pack: bool = True
) -> tuple[float, _Merge]: ...

# `first` and `second` have the occupancy of each column.
def merge_by_support(
    runtime: Runtime,
    cells: _Cells,
    first: _Floats,
    second: _Floats,
    gap: float,
    anchors: type,
) -> _Merge: ...
def merge_profiles(
    runtime: Runtime,
    first: Sequence[_Floats],
    second: Sequence[_Floats],
    bonus: _Cells,
    weighted: bool = ...,
    jump: float = ...,
    most_cells: int = ...,
) -> tuple[float, _Merge]: ...

# Each gives a row per pair: its score, matches and identities.
def tally_optimal(
    runtime: Runtime,
    scoring: Scoring,
    mode: Mode,
    codes: _Codes,
    starts: _Indices,
    pairs: _Indices,
    most_cells: int,
) -> _Indices: ...
def tally_rows(
    runtime: Runtime,
    scoring: Scoring,
    mode: Mode,
    codes: _Codes,
    starts: _Indices,
    pairs: _Indices,
    columns: NDArray[np.int32],
) -> _Indices: ...
def tally_chains(
    runtime: Runtime,
    scoring: Scoring,
    mode: Mode,
    codes: _Codes,
    starts: _Indices,
    posteriors: Posteriors,
) -> _Indices: ...
def cross_scores(
    runtime: Runtime,
    scoring: Scoring,
    mode: Mode,
    codes: _Codes,
    starts: _Indices,
    y_codes: _Codes,
    y_starts: _Indices,
) -> _Indices: ...

# A row per pair: its identity, and the sum of its worst stretch.
def count_mismatches(
    runtime: Runtime,
    codes: _Codes,
    starts: _Indices,
    pairs: _Indices,
    columns: NDArray[np.int32],
    letters: int,
    match_credit: float,
) -> NDArray[np.float64]: ...

# A row per overlap: the piece, the host, the piece's start and end in the host, and the edits.
def find_overlaps(
    runtime: Runtime,
    codes: _Codes,
    starts: _Indices,
    letters: int,
    kmer_size: int,
    shortest_overlap: int,
    parameters: type,
) -> _Indices: ...
def all_shared_kmers(
    runtime: Runtime, kmers: NDArray[np.int32], starts: _Indices
) -> NDArray[np.float64]: ...
def all_kmer_chains(
    runtime: Runtime,
    kmers: NDArray[np.int32],
    starts: _Indices,
    kmer_size: int,
    diagonals: int,
    window: int,
    gap: int,
) -> NDArray[np.float64]: ...

# Each result is the index of a profile, a score and a path.
def k_best_paths(
    runtime: Runtime,
    profiles: Sequence[Sequence[NDArray[np.float64]]],
    codes: _Codes,
    free_ends: bool,
    count: int,
) -> list[tuple[int, float, bytes]]: ...

# The family's codes, starts and weights; then the members, their residues' columns and the width.
_Group: TypeAlias = tuple[_Codes, _Indices, NDArray[np.float64], _Indices, NDArray[np.int32], int]

def column_means(group: _Group, table: _Floats) -> _Floats: ...
def gap_factors(
    group: _Group, residue_factors: _Floats, is_hydrophilic: NDArray[np.bool_]
) -> tuple[_Floats, _Floats]: ...
def mean_posteriors(
    runtime: Runtime, posteriors: Posteriors, first: _Group, second: _Group
) -> _Cells: ...
def aligned_posteriors(
    runtime: Runtime, posteriors: Posteriors, columns: NDArray[np.int32], odds_factor: float = 1
) -> NDArray[np.float64]: ...

class Distances:
    def __init__(
        self,
        runtime: Runtime,
        codes: NDArray[np.uint8],
        starts: NDArray[np.int64],
        letters: int,
        by_kmers: bool,
        kmer_agreement: float,
        lcs_agreement: float,
        parameters: type,
    ) -> None: ...
    def nearest_pivots(
        self, runtime: Runtime, members: NDArray[np.int64], pivots: NDArray[np.int64], each: int = 1
    ) -> _Cells: ...
    def divergences(self, runtime: Runtime, pairs: _Indices) -> NDArray[np.float64]: ...
    def spanning_edges(self, runtime: Runtime, groups: Sequence[NDArray[np.int64]]) -> _Cells: ...

def single_linkage(count: int, edges: _Cells) -> tuple[NDArray[np.int64], _Cells]: ...

class LetterScoring:
    def __init__(
        self,
        matrix: _Floats,
        open: float,
        extend: float,
        gap_discounts: Sequence[float],
        least_occupancy: float,
        agreement: float,
        merging: type,
        anchors: type,
    ) -> None: ...

def merge_up(
    runtime: Runtime,
    scoring: LetterScoring,
    codes: NDArray[np.uint8],
    starts: NDArray[np.int64],
    joins: NDArray[np.int64],
) -> NDArray[np.int32]: ...

class Backbone:
    def __init__(
        self,
        scoring: LetterScoring,
        codes: _Codes,
        starts: _Indices,
        columns: NDArray[np.int32],
        weights: NDArray[np.float64],
        width: int,
    ) -> None: ...
    def place(
        self,
        runtime: Runtime,
        codes: _Codes,
        starts: _Indices,
        relatives: _Indices,
        weights: Sequence[float],
        fragments: bool,
    ) -> NDArray[np.int32]: ...
    def merge_with(self, runtime: Runtime, other: Backbone, /) -> _Merge: ...

def gather_shared_gaps(
    runtime: Runtime, codes: _Codes, starts: _Indices, columns: NDArray[np.int32], width: int
) -> NDArray[np.int32]: ...
def pack_insertions(placed: NDArray[np.int32], starts: _Indices, width: int) -> _Merge: ...

class KnownKmers:
    def __init__(self, size: int, capacity: int) -> None: ...
    def learn(self, codes: _Codes) -> None: ...
    # Two rows: the votes for each chosen sequence's own strand, and for the other.
    def vote(
        self, runtime: Runtime, codes: _Codes, starts: _Indices, chosen: _Indices, samples: int
    ) -> _Indices: ...

# Returns the posteriors, in the shape of the odds, and each sequence's log2 odds.
def frame_posteriors(
    runtime: Runtime, odds: _Floats, starts: _Indices, enter: float, leave: float, shift: float
) -> tuple[_Floats, NDArray[np.float64]]: ...

# The costs are open, extend, shift and mismatch. Returns the score, and a row for each step.
def align_to_codons(
    runtime: Runtime,
    bases: _Codes,
    codons: _Codes,
    band: _Indices,
    scores: NDArray[np.int32],
    costs: Sequence[int],
    local: bool,
) -> tuple[int, NDArray[np.int32]]: ...
