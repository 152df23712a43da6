"""The course's data. Each call returns a fresh data frame; `data/README.md` lists the columns."""

from heldout.datasets.auctions import simulated_tractors, tractor_effects, tractors
from heldout.datasets.originals import has_originals
from heldout.datasets.shipped import DATA_FOLDER, ames, bikeshare, gapminder, saratoga
from heldout.datasets.store_sales import rossmann, rossmann_stores

__all__ = [
    "DATA_FOLDER",
    "ames",
    "bikeshare",
    "gapminder",
    "has_originals",
    "rossmann",
    "rossmann_stores",
    "saratoga",
    "simulated_tractors",
    "tractor_effects",
    "tractors",
]
