import ast
from pathlib import Path

import colinea

# A module may import only from its own entry and those after it.
LAYERS = [
    "cli",
    "training",
    "evaluation",
    "batch",
    "api",
    "methods",
    "stages",
    "models",
    "io",
    "data",
    "_core",
]


def test_imports_run_one_way():
    package = Path(colinea.__file__).parent
    for path in package.rglob("*.py"):
        own = path.relative_to(package).parts[0].removesuffix(".py")
        if own not in LAYERS:
            assert own in ("__init__", "__main__")
            continue
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("colinea."):
                used = node.module.split(".")[1]
                assert LAYERS.index(used) >= LAYERS.index(own), f"{path} imports {node.module}"
