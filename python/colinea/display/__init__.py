"""Showing an alignment: the page, figures, the notebook view, and their colours and tracks."""
