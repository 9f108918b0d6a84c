"""Editing finished alignments: converting, trimming and concatenating them."""
