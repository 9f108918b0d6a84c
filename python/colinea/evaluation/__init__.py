"""Judging alignments."""
