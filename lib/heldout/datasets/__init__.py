"""The course's data. Each call returns a fresh data frame."""

from heldout.datasets.shipped import DATA_FOLDER, ames, bikeshare, gapminder, saratoga

__all__ = ["DATA_FOLDER", "ames", "bikeshare", "gapminder", "saratoga"]
