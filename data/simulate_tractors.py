"""Simulate the tractor auctions. No row is real.

The constants come from published summaries of Kaggle's D6 auctions, or were tuned until the
simulation reproduced those summaries. README.md in this folder compares the two.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.random import RandomState  # Unlike Generator's, its stream never changes.

SEED = 3
NOISE_SD = 0.222
TRAIN_ROWS, TEST_ROWS = 10_146, 2_536  # Those that survive cleaning.

# Published: training sales in each year, and their mean log price above that of 1989.
MEAN_LOG_PRICE_1989 = 10.35752
YEARS = {
    1989: (195, 0.000), 1990: (172, 0.122), 1991: (212, 0.174), 1992: (252, -0.023),
    1993: (240, 0.037), 1994: (220, 0.098), 1995: (211, 0.178), 1996: (209, 0.202),
    1997: (229, 0.292), 1998: (350, 0.371), 1999: (292, 0.445), 2000: (607, 0.338),
    2001: (576, 0.251), 2002: (418, 0.269), 2003: (398, 0.169), 2004: (539, 0.342),
    2005: (470, 0.447), 2006: (494, 0.535), 2007: (582, 0.529), 2008: (746, 0.517),
    2009: (893, 0.467), 2010: (689, 0.389), 2011: (875, 0.560), 2012: (282, 0.518),
}  # fmt: skip
MONTH_SHARES = np.array([4, 15, 15, 6, 7, 12, 4, 5, 11, 7, 5, 9])
LAST_MONTH = 4  # The auctions end in April 2012.

# First and last year built, share of those years' machines, and effect on log price.
SUB_MODELS = {
    "C": (1963, 1977, 1.0, 0.0),
    "D": (1977, 1986, 1.0, 0.47),
    "E": (1987, 1996, 0.08, 0.78),
    "G": (1993, 2006, 0.03, 0.88),
    "H": (1986, 1996, 1.0, 0.86),
    "K": (2007, 2012, 0.8, 0.90),
    "M": (1996, 2003, 0.8, 0.78),
    "N": (2003, 2012, 1.2, 0.98),
    "R": (1996, 2012, 1.0, 1.04),
}
AGE_EDGES = [0, 2, 4, 6, 10, 15, 100]
AGE_EFFECTS = {"0-2": 0, "3-4": -0.196, "5-6": -0.37, "7-10": -0.56, "11-15": -0.768, "16+": -0.95}
MEAN_AGE, AGE_SHAPE = 14.0, 2.3

# Sales per thousand, effect on log price, and the mean age of machines against the nation's.
STATES = {
    "Alabama": (27, 0.0, 0.9), "Arizona": (22, 0.04, 0.9), "Arkansas": (10, 0.01, 1.1),
    "California": (66, -0.01, 1.2), "Colorado": (24, 0.03, 1.0), "Connecticut": (15, -0.05, 1.0),
    "Florida": (172, 0.03, 0.8), "Georgia": (52, 0.02, 0.85), "Idaho": (6, -0.28, 1.3),
    "Illinois": (22, -0.02, 1.0), "Indiana": (8, -0.04, 1.2), "Iowa": (5, 0.0, 1.3),
    "Kansas": (5, 0.02, 1.3), "Kentucky": (14, -0.03, 1.1), "Louisiana": (25, -0.01, 1.0),
    "Maine": (5, -0.03, 1.2), "Maryland": (31, -0.03, 0.9), "Michigan": (7, -0.22, 1.2),
    "Minnesota": (15, 0.01, 1.3), "Mississippi": (48, 0.0, 1.1), "Missouri": (14, 0.01, 1.2),
    "Montana": (5, 0.0, 1.4), "Nebraska": (4, 0.01, 1.3), "Nevada": (18, 0.18, 0.8),
    "New Hampshire": (5, -0.04, 1.1), "New Jersey": (13, -0.06, 1.0),
    "New Mexico": (7, 0.03, 1.1), "New York": (13, -0.18, 1.2),
    "North Carolina": (38, 0.01, 0.9), "North Dakota": (5, 0.22, 1.0), "Ohio": (24, -0.05, 1.1),
    "Oklahoma": (7, 0.19, 1.1), "Oregon": (7, -0.04, 1.4), "Pennsylvania": (17, -0.06, 1.1),
    "South Carolina": (27, -0.02, 1.0), "Tennessee": (36, 0.0, 1.0), "Texas": (123, 0.04, 1.05),
    "Utah": (8, 0.02, 1.0), "Virginia": (11, -0.02, 1.0), "Washington": (21, -0.03, 1.3),
    "West Virginia": (6, -0.03, 1.0), "Wisconsin": (8, -0.02, 1.2), "Wyoming": (4, 0.02, 1.2),
}  # fmt: skip

# The rows that cleaning removes, as (training, test) counts.
STRAY_STATES = {
    "Alaska": (8, 2), "Delaware": (7, 2), "Hawaii": (3, 1), "Massachusetts": (9, 1),
    "Puerto Rico": (2, 0), "Rhode Island": (2, 1), "South Dakota": (6, 2), "Vermont": (4, 1),
    "Unspecified": (53, 14),
}  # fmt: skip
NEGATIVE_AGES = (12, 3)

# Training sales, effect on log price, and the sub-models that favour each level. The last level
# takes the rows that are left. None is a missing value.
EQUIPMENT: dict[str, dict[str | None, tuple[int, float, str]]] = {
    "Enclosure": {
        "EROPS AC": (1, 0.08, "R"),
        "EROPS w AC": (2904, 0.08, "GKMNR"),
        "EROPS": (874, 0, ""),
        "OROPS": (6367, -0.05, ""),
    },
    "Travel_Controls": {
        None: (6, 0, ""),
        "Pedal": (3, 0, ""),
        "Lever": (61, -0.03, "D"),
        "Finger Tip": (811, 0, "M"),
        "Differential Steer": (2590, 0, "HKNR"),
        "None or Unspecified": (6675, -0.03, ""),
    },
    "Ripper": {
        None: (5, 0, ""),
        "Yes": (1, 0, ""),
        "Single Shank": (778, -0.03, "KN"),
        "Multi Shank": (1073, 0, ""),
        "None or Unspecified": (8289, -0.11, ""),
    },
    "Transmission": {
        "Hydrostatic": (30, 0, "K"),
        "Direct Drive": (90, 0, "CD"),
        "Powershift": (1800, 0, ""),
        "Standard": (8226, 0, ""),
    },
    "Blade_Type": {
        "U": (100, 0, "C"),
        "VPAT": (1000, 0.05, "MN"),
        "PAT": (1200, 0.05, "KMN"),
        "Angle": (400, 0, "CD"),
        "Semi U": (2900, 0.03, "EGHR"),
        "Straight": (2400, 0, "CDH"),
        "None or Unspecified": (2146, -0.04, ""),
    },
}
FAVOURED_ODDS = 15
MONTH_EFFECTS = [0, 0.04, 0.03, 0.02, 0.01, 0, -0.01, -0.02, -0.02, -0.03, -0.02, -0.02]
# Few of the hundreds of possible interactions are real, which is what the LASSO bets on.
INTERACTIONS = {
    ("age_band:Enclosure", "16+:EROPS w AC"): 0.10,
    ("age_band:Blade_Type", "16+:None or Unspecified"): -0.10,
    ("state:Enclosure", "Mississippi:OROPS"): -0.09,
    ("state:fiSecondaryDesc", "Georgia:R"): 0.12,
    ("state:age_band", "Tennessee:16+"): 0.11,
}

Effects = dict[tuple[str, str], float]


def in_proportion(rng: RandomState, shares: Mapping[object, float], rows: int) -> np.ndarray:
    """A shuffled column whose levels have these shares, as nearly as whole numbers allow."""
    ends = np.cumsum([0, *shares.values()]) / sum(shares.values()) * rows
    return rng.permutation(np.repeat(np.array(list(shares)), np.diff(ends.round()).astype(int)))


def draw_date(rng: RandomState, year: int) -> pd.Timestamp:
    shares = MONTH_SHARES[: LAST_MONTH if year == max(YEARS) else 12]
    month = 1 + rng.choice(len(shares), p=shares / shares.sum())
    return pd.Timestamp(year, month, rng.randint(1, 29))


def draw_year_made(rng: RandomState, year: int, state: str) -> int:
    while True:
        made = year - round(rng.gamma(AGE_SHAPE, MEAN_AGE * STATES[state][2] / AGE_SHAPE))
        if made >= SUB_MODELS["C"][0]:
            return made


def draw_sub_model(rng: RandomState, made: int) -> str:
    shares = np.array([share * (a <= made <= b) for a, b, share, _ in SUB_MODELS.values()])
    return str(rng.choice(list(SUB_MODELS), p=shares / shares.sum()))


def draw_equipment(rng: RandomState, sub_models: pd.Series, variable: str) -> pd.Series:
    *levels, (commonest, _) = EQUIPMENT[variable].items()
    column = pd.Series(commonest, sub_models.index, dtype="str")
    for level, (count, _, favoured) in levels:
        free = sub_models[column == commonest]
        odds = np.where(free.isin(list(favoured)), FAVOURED_ODDS, 1)
        size = round(count * len(column) / TRAIN_ROWS)
        column[rng.choice(free.index, size, replace=False, p=odds / odds.sum())] = level
    return column


def draw_machines(rng: RandomState, rows: int) -> pd.DataFrame:
    years = in_proportion(rng, {year: sales for year, (sales, _) in YEARS.items()}, rows)
    states = in_proportion(rng, {state: facts[0] for state, facts in STATES.items()}, rows)
    sales = pd.DataFrame({"saledate": [draw_date(rng, year) for year in years], "saleyear": years})
    sales["salemonth"] = sales["saledate"].dt.month
    sales["YearMade"] = [draw_year_made(rng, *sale) for sale in zip(years, states, strict=True)]
    sales["state"] = states
    sales["fiSecondaryDesc"] = [draw_sub_model(rng, made) for made in sales["YearMade"]]
    for variable in EQUIPMENT:
        sales[variable] = draw_equipment(rng, sales["fiSecondaryDesc"], variable)
    return sales


def expected_log_price(sales: pd.DataFrame, effects: Effects) -> pd.Series:
    age = sales["saleyear"] - sales["YearMade"]
    bands = pd.cut(age, AGE_EDGES, labels=list(AGE_EFFECTS), include_lowest=True)
    levels = sales.assign(age_band=bands, Intercept="").astype("str")
    total = pd.Series(0.0, sales.index)
    for (variable, level), effect in effects.items():
        total += effect * (levels[variable.split(":")] == level.split(":")).all(axis=1)
    return total


def true_effects(train: pd.DataFrame) -> Effects:
    """Every effect. Those of the years make up what the others leave of the published means."""
    effects: Effects = {("salemonth", str(m)): e for m, e in enumerate(MONTH_EFFECTS, start=1)}
    effects |= {("state", state): facts[1] for state, facts in STATES.items()}
    effects |= {("fiSecondaryDesc", model): facts[3] for model, facts in SUB_MODELS.items()}
    effects |= {("age_band", band): effect for band, effect in AGE_EFFECTS.items()}
    for variable, levels in EQUIPMENT.items():
        effects |= {(variable, level): levels[level][1] for level in sorted(filter(None, levels))}
    effects |= INTERACTIONS
    explained = expected_log_price(train, effects).groupby(train["saleyear"]).mean()
    left = {year: MEAN_LOG_PRICE_1989 + mean - explained[year] for year, (_, mean) in YEARS.items()}
    years = {("saleyear", str(year)): round(left[year] - left[1989], 3) for year in YEARS}
    return {("Intercept", ""): round(left[1989], 3)} | years | effects


def add_prices(rng: RandomState, sales: pd.DataFrame, effects: Effects) -> pd.DataFrame:
    price = np.exp(expected_log_price(sales, effects) + rng.normal(0, NOISE_SD, len(sales)))
    sales.insert(0, "SalePrice", (price / 250).round().astype(int) * 250)
    return sales


def draw_dirt(rng: RandomState, effects: Effects, sample: int) -> pd.DataFrame:
    """Sales in stray states, then sales whose year of manufacture was mistyped."""
    states = [state for state, counts in STRAY_STATES.items() for _ in range(counts[sample])]
    sales = draw_machines(rng, len(states) + NEGATIVE_AGES[sample])
    mistyped = sales.index >= len(states)
    sales.loc[~mistyped, "state"] = states
    sales = add_prices(rng, sales, effects)
    sales.loc[mistyped, "YearMade"] = sales["saleyear"] + rng.randint(1, 4, len(sales))
    return sales


def simulate(seed: int = SEED) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The auctions and their true effects."""
    rng = RandomState(seed)
    clean = {"train": draw_machines(rng, TRAIN_ROWS), "test": draw_machines(rng, TEST_ROWS)}
    effects = true_effects(clean["train"])
    samples = {
        name: pd.concat([add_prices(rng, sales, effects), draw_dirt(rng, effects, number)])
        for number, (name, sales) in enumerate(clean.items())
    }
    sales = pd.concat(samples, names=["sample"]).reset_index("sample")
    sales = sales.sample(frac=1, random_state=rng).sort_values("saledate", kind="stable")
    sales.insert(1, "SalesID", range(1, len(sales) + 1))
    table = pd.Series(effects, name="effect").rename_axis(["variable", "level"]).reset_index()
    return sales.reset_index(drop=True), table
