"""The settings that every lesson shares: one formula dialect and one figure style."""

import os
import sys
import warnings
from pathlib import Path

STYLE = Path(__file__).with_name("course.mplstyle")


def use_formulaic() -> None:
    """Make statsmodels read formulas with formulaic, whether or not it is imported yet."""
    os.environ["SM_FORMULA_ENGINE"] = "formulaic"
    if "statsmodels.formula" in sys.modules:
        sys.modules["statsmodels.formula"].options.formula_engine = "formulaic"


def setup() -> None:
    """Set the course's figure style and formula options. Call it once, in the first cell.

    Afterwards `fit.predict` refuses an unknown level instead of treating it as the baseline.

    >>> import heldout as ho
    >>> import matplotlib as mpl
    >>> ho.setup()
    >>> mpl.rcParams["figure.constrained_layout.use"]
    True
    """
    import matplotlib.style
    from formulaic.errors import DataMismatchWarning

    # Leave statsmodels' `options.ordering` alone: in 0.15, any other value breaks `fit.predict`.
    use_formulaic()
    warnings.filterwarnings("error", category=DataMismatchWarning)
    matplotlib.style.use(STYLE)
    # seaborn's multi-panel figures choose their own layout, and matplotlib announces it each time.
    warnings.filterwarnings("ignore", message="The figure layout has changed to tight")
