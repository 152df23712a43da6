"""Colab has pandas 2, and a notebook is graded on whichever pandas the instructor has."""

import warnings

import pandas as pd


def behave_as_pandas_3() -> None:
    """So that `check` does not pass a chained assignment that will do nothing in grading."""
    if pd.__version__.startswith("2."):
        pd.set_option("mode.copy_on_write", True)
        # The course's tables are full of categories, so nearly every `groupby` would say this.
        warnings.filterwarnings("ignore", "The default (value )?of observed=False", FutureWarning)
