"""What is known of two residues together: that they are tied, or would keep their contacts."""

from typing import NamedTuple

from colinea import _core
from colinea.data.arrays import Indices
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tracks import TIES
from colinea.engine.parameters import Known
from colinea.evidence.base import Structure
from colinea.stages.posteriors import Posteriors


class Priors(NamedTuple):
    """Factors on the odds of single matches, for each of the pairs that are compared."""

    close: Posteriors | None = None  # for the pairs whose letters are evidence enough
    distant: Posteriors | None = None


def _ties(family: Family, pairs: Indices, runtime: Runtime) -> Posteriors:
    priors = _core.empty_posteriors(family.starts, pairs)
    if TIES in family.tracks:
        _core.mark_shared_columns(runtime.native, family.tracks[TIES] - 1, Known.tie_odds, priors)
    return priors


def tie_priors(family: Family, pairs: Indices, runtime: Runtime) -> Priors:
    """Favours the matches that the user's constraints ask for, so that other rows learn of them."""
    return Priors(*[_ties(family, pairs, runtime)] * 2) if TIES in family.tracks else Priors()


def contact_priors(
    family: Family,
    pairs: Indices,
    structure: Structure,
    layout: Layout,
    runtime: Runtime,
    posteriors: Posteriors | None = None,
) -> Priors:
    """Also favours the matches whose contacts are matched in the posteriors, or else the layout."""
    if posteriors is None:
        posteriors = _core.empty_posteriors(family.starts, pairs)
        _core.mark_shared_columns(runtime.native, layout.columns, 1, posteriors)
    contacts = structure.contacts(family, layout).native(family.starts)
    priors, native = _ties(family, pairs, runtime), runtime.native_for("contacts")
    _core.add_contact_odds(native, *contacts, posteriors, *Known.contact_bits, priors)
    return tie_priors(family, pairs, runtime)._replace(distant=priors)
