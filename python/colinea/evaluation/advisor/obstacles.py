"""Why a method cannot be recommended here. Nothing is downloaded, and PyTorch is not loaded."""

from importlib.util import find_spec
from pathlib import Path

from colinea.data.family import Family
from colinea.data.limits import fits_in_memory
from colinea.methods.registry import METHODS


def _what_deep_lacks() -> str | None:
    if not all(map(find_spec, ("torch", "huggingface_hub", "safetensors"))):
        return 'needs PyTorch; in Colinea\'s folder, run: pip install ".[deep]"'
    # The hub's own look-up would double the command's time, by importing its client.
    from huggingface_hub.constants import HF_HUB_CACHE

    from colinea.models.context import shipped_model

    name = shipped_model("deep").language_model
    folder = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    if not any(folder.glob("snapshots/*/*.safetensors")):
        return f"needs {name}, which `colinea align --method deep` downloads on first use"
    return None


def obstacle(method: str, family: Family, threads: int) -> str | None:
    """Says why a method cannot run here, in words that follow its name; None if it can.

    Nothing is known of an outside aligner.
    """
    if method in METHODS and not fits_in_memory(METHODS[method]().memory_needed(family, threads)):
        return "would not fit in memory"
    return _what_deep_lacks() if method == "deep" else None
