"""What databases know about a protein."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Annotation:
    """A protein's structure, domains and functions, as a database entry gives them."""

    names: tuple[str, ...]  # any that a sequence may go by: the entry's name, its accessions
    # Shares of the entry's residues.
    helix: float = 0
    strand: float = 0
    transmembrane: float = 0
    domains: tuple[str, ...] = ()  # Pfam accessions, once per occurrence
    go_terms: frozenset[tuple[str, str]] = frozenset()  # the ontology (F, C or P), and the term
    structures: frozenset[str] = frozenset()  # PDB codes
