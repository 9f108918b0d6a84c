import ast
import re
from pathlib import Path

import colinea

# A module may import only from its own entry and those after it.
LAYERS = [
    "cli",
    "training",
    "evaluation",
    "display",
    "batch",
    "editing",
    "api",
    "pipeline",
    "methods",
    "engine",
    "evidence",
    "stages",
    "models",
    "io",
    "data",
    "runtime",
    "_core",
]
# A notebook asks the alignment itself for its view, which is loaded only then.
UPWARD = "colinea.display.preview.html_preview"
# Likewise for the folders of cpp/, but that support/ names the instruction sets.
NATIVE_LAYERS = ["bindings", "distance", "profile", "posterior", "pairwise", "simd", "support"]


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    package = Path(colinea.__file__).parent
    for path in package.rglob("*.py"):
        own = path.relative_to(package).parts[0].removesuffix(".py")
        if own not in LAYERS:
            assert own in ("__init__", "__main__")
            continue
        allowed = [*LAYERS[LAYERS.index(own) :], "__version__"]
        for module in set(imported_modules(path)) - {UPWARD}:
            top, *below = module.split(".")
            assert top != "colinea" or set(below[:1]) & set(allowed), f"{path} imports {module}"


def test_includes_run_one_way():
    root = Path(__file__).parents[1] / "cpp"
    paths = list(root.rglob("*.?pp"))
    assert paths
    for path in paths:
        allowed = NATIVE_LAYERS[NATIVE_LAYERS.index(path.relative_to(root).parts[0]) :]
        for folder, name in re.findall(r'#include "(\w+)/(.+)"', path.read_text()):
            assert folder in allowed or name == "dispatch.hpp", f"{path} includes {folder}/{name}"
            if path.parent.name == "kernels":
                assert folder in ("simd", "support") or name.startswith("kernels/")
