"""Users' text in tab-separated tables."""

import re

_NEEDS_QUOTES = re.compile(r'[\t\n\r"#]')


def text_cell(text: str) -> str:
    """A cell that CSV readers take whole, and that no spreadsheet takes for a formula."""
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
