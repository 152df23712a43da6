"""The workers that run lessons: what they load beforehand, and what they may read.

This imports little, so that they can warm up while a command imports the rest.
"""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from heldout_grader import course
from heldout_grader.sandbox.pool import Pool

# Much of a first fit or figure is spent on lazy imports and on filling caches.
WARM_UP = """
import heldout as ho, matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns
import statsmodels.formula.api as smf
import sklearn.compose, sklearn.linear_model, sklearn.model_selection, sklearn.pipeline
[getattr(ho, name) for name in ho.__all__]
rows = pd.DataFrame({"x": np.arange(1.0, 9), "y": np.arange(8) % 3, "g": list("abababab")})
fit = smf.ols("y ~ np.log(x) + g", rows).fit()
fit.get_prediction(rows).summary_frame()
sns.scatterplot(rows, x="x", y="y", hue="g").set(xscale="log")
rows.groupby("g").mean()
import heldout_grader.student, heldout_grader.marking.footing
[getattr(ho.datasets, name)() for name in ("ames", "bikeshare", "gapminder", "saratoga")]
ho.datasets.simulated_tractors(), ho.datasets.has_originals("rossmann") or ho.datasets.rossmann()
"""


class Workers(Pool):
    """Student code reads the lessons' data, and neither the solutions nor the `hidden` paths."""

    def __init__(self, sandbox: bool, hidden: Sequence[Path] = (), warm: bool = True) -> None:
        self._links = tempfile.TemporaryDirectory(prefix="heldout-")
        readable = [course.ROOT / "data"]
        environment = {"HELDOUT_WORKER": "1", "HELDOUT_STATIC": "1"}
        if named := os.environ.get("HELDOUT_DATA"):
            data = Path(named).expanduser().resolve()
            if sandbox and data.is_dir():
                from heldout_grader.marking.original_data import link_originals

                readable += link_originals(data, Path(self._links.name))
                data = Path(self._links.name)
            readable.append(data)
            environment["HELDOUT_DATA"] = str(data)
        hidden = [*hidden, course.LESSONS, course.SOLUTIONS]
        super().__init__(sandbox, readable, hidden, environment, WARM_UP if warm else None)

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self._links.cleanup()
