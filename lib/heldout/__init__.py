"""Helpers for the Held Out course.

>>> import heldout as ho
>>> ho.rmse([3, 5], [2, 6])
1.0

The names are listed in `__init__.pyi`. Each is imported on first use, so that `import heldout`
itself is instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
