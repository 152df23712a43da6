"""The figure style that every lesson shares."""

import warnings
from pathlib import Path

STYLE = Path(__file__).with_name("course.mplstyle")


def setup() -> None:
    """Set the course's figure style. It changes nothing that is computed.

    >>> import heldout as ho
    >>> import matplotlib as mpl
    >>> ho.setup()
    >>> mpl.rcParams["figure.constrained_layout.use"]
    True
    """
    import matplotlib.style

    matplotlib.style.use(STYLE)
    # seaborn's multi-panel figures choose their own layout, and matplotlib announces it each time.
    warnings.filterwarnings("ignore", message="The figure layout has changed to tight")
