"""Sequences and alignments, in and out."""
