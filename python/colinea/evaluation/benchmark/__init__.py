"""Running aligners over a set of families, and what can be learnt from the results."""
