"""Showing an alignment: the page, the notebook view and their colours."""
