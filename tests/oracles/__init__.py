"""Slow, plain versions of the kernels, and enumerations that check those in turn."""
