"""Fast and accurate multiple alignment of protein, DNA and RNA sequences."""

import lazy_loader

__version__ = "0.2.0"

# __init__.pyi lists the public names. Each is imported on first use, so that the command can
# configure NumPy before loading it, and pays only for what it runs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
