"""Fitting pair models to reference alignments. It needs the `train` extra."""
