"""What a user may ask of trimming."""

from dataclasses import dataclass

from colinea.data.settings import Settings, Share


@dataclass(frozen=True, kw_only=True)
class Criteria(Settings):
    """The tests that rows, residues and columns must pass. By default everything passes."""

    max_gaps: Share = 1
    mask_below: Share = 0
    mask_residues_below: Share = 0
    drop_outliers: bool = False
    min_coverage: Share = 0
    max_identity: Share = 1
    mask_stops: bool = False
    genetic_code: str | int | None = None  # with one, codons are kept or removed whole

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.genetic_code is not None:
            from colinea.evidence.genetic_codes import genetic_code

            genetic_code(self.genetic_code)  # refuses an unknown one
