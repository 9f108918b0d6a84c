"""Aligning many families."""
