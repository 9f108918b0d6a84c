"""Turning another program's matrix and gap costs into a method and its settings."""

from pathlib import Path
from typing import Any

import numpy as np

from colinea.cli.shims.flags import IDENTITY, Call
from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.errors import OptionError
from colinea.data.sequence_type import SequenceType, alphabet_of
from colinea.engine.quick_merges import scaled_scoring
from colinea.methods.base import Method
from colinea.methods.registry import resolve_method
from colinea.models.automaton import GapScales
from colinea.models.scoring import SubstitutionMatrix, load_matrix

# A cost's ratio to its default is raised to a power, and then kept within bounds. A trained model
# is far more sensitive to its gap weights than the programs are to their costs. bench/shims.py
# measures the result.
_OPEN_POWER, _OPEN_BOUNDS = 0.15, (0.7, 10)
_EXTEND_POWER, _EXTEND_BOUNDS = 0.5, (0.5, 4)
# A program whose default is to extend for free is taken to charge this share of its opening cost.
_IMPLIED_EXTENSION = 0.1
# The `unalign` that stands for --allowshift.
_UNALIGN = 0.2
_IDENTITY_SCORE = 10  # of a match, to suit the default gap costs of `fast`


def _compressed(ratio: float, power: float, bounds: tuple[float, float]) -> float:
    least, most = bounds
    # Rounding keeps the integers of the quick merges narrow.
    return round(min(max(float(max(ratio, 0) ** power), least), most), 2)


def gap_scales(call: Call, sequence_type: SequenceType) -> GapScales:
    """The call's gap costs as factors on Colinea's own. The program's defaults give 1."""
    default = call.default_costs(sequence_type == "protein")
    opening = 1.0 if call.gap_open is None else call.gap_open / default.open
    if call.gap_extend is None:
        extending = 1.0
    elif default.extend:
        extending = call.gap_extend / default.extend
    else:
        extending = 1 + call.gap_extend / (_IMPLIED_EXTENSION * default.open)
    return GapScales(
        _compressed(opening, _OPEN_POWER, _OPEN_BOUNDS),
        _compressed(extending, _EXTEND_POWER, _EXTEND_BOUNDS),
    )


def _load(name: str, alphabet: Alphabet) -> SubstitutionMatrix:
    if name == IDENTITY:
        scores = _IDENTITY_SCORE * np.eye(len(alphabet.definite))
        return SubstitutionMatrix(alphabet.definite, scores)
    if Path(name).exists():
        from colinea.io.matrices import read_matrix

        return load_matrix(read_matrix(name))
    return load_matrix(name)


def _own_matrix(call: Call, alphabet: Alphabet) -> SubstitutionMatrix | None:
    """The call's matrix for this alphabet, unless it has the scores of the program's default."""
    name = call.protein_matrix if alphabet is PROTEIN else call.nucleotide_matrix
    if name is None:
        return None
    matrix = _load(name, alphabet)
    if call.default_matrix and alphabet is PROTEIN:
        default = load_matrix(call.default_matrix)
        if np.array_equal(matrix.over(PROTEIN).scores, default.over(PROTEIN).scores):
            return None
    return matrix


def _fast_costs(alphabet: Alphabet, scales: GapScales) -> dict[str, float]:
    scoring = scaled_scoring(alphabet, scales)
    return {"gap_open": scoring.gap_open, "gap_extend": scoring.gap_extend}


def _fast_with(call: Call, matrix: SubstitutionMatrix, sequence_type: SequenceType) -> Method:
    if call.unalign:
        raise OptionError("--allowshift and --unalignlevel cannot be given with a matrix")
    if call.method != "fast":
        call.warn(f"a matrix needs the method fast, which runs in place of {call.method}")
    costs: dict[str, Any]
    if call.has_costs_in_matrix_units():
        costs = {"gap_open": call.gap_open, "gap_extend": call.gap_extend}
    else:
        costs = _fast_costs(alphabet_of(sequence_type), gap_scales(call, sequence_type))
    return resolve_method("fast", {"matrix": matrix, **costs})


def choose_method(call: Call, sequence_type: SequenceType) -> Method:
    """The shim's method with the call's gap costs, or `fast` if the call has its own matrix."""
    alphabet = alphabet_of(sequence_type)
    if matrix := _own_matrix(call, alphabet):
        return _fast_with(call, matrix, sequence_type)
    method, scales = resolve_method(call.method, {}), gap_scales(call, sequence_type)
    if scales == GapScales() and not call.unalign:
        return method
    if call.method == "fast" and not call.unalign:
        return method.changed(_fast_costs(alphabet, scales))
    if not hasattr(method, "gap_open_scale"):
        call.warn(f"{call.method} cannot take this call's settings, so auto runs in its place")
        method = resolve_method("auto", {})
    unalign = call.unalign * _UNALIGN
    return method.changed(
        {"gap_open_scale": scales.open, "gap_extend_scale": scales.extend, "unalign": unalign}
    )


def scales_for_adding(call: Call, sequence_type: SequenceType) -> GapScales:
    """The call's gap scales for adding or merging, which can honour no other scoring."""
    if _own_matrix(call, alphabet_of(sequence_type)):
        raise OptionError("a matrix cannot be given when adding to an alignment")
    if call.unalign:
        raise OptionError("--allowshift and --unalignlevel cannot be given when adding")
    return gap_scales(call, sequence_type)
