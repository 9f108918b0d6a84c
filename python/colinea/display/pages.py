"""Self-contained web pages, from the files in templates/."""

from functools import cache

import jinja2

from colinea.io.streams import PathLike, open_output


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("colinea.display"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}  # and keys unsorted
    return environment


def render(template: str, **values: object) -> str:
    """Fills a template, escaping the values. Bytes that were not UTF-8 become question marks."""
    return _environment().get_template(template).render(values).encode(errors="replace").decode()


def write_page(page: str, path: PathLike) -> None:
    """Writes a page in UTF-8, whole or not at all."""
    with open_output(path) as stream:
        stream.write(page.encode())
