"""The aligners. Each file composes stages into one method."""
