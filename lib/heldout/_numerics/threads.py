"""Keeps linear algebra on one thread.

NumPy and SciPy each bring their own pool of threads, which spin while they wait. A solver that
makes thousands of small calls to both runs several times slower with the pools than without.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import scipy.linalg  # noqa: F401 (loads SciPy's pool, so that the controller finds it)
from threadpoolctl import ThreadpoolController

_POOLS = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """A block, or a decorated function, after which the user's own settings come back."""
    with _POOLS.limit(limits=1, user_api="blas"):
        yield
