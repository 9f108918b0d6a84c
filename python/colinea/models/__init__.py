"""How pairs of residues are scored: substitution matrices, and models for posteriors."""
