"""The simulated tables that estimators.py times the LASSO and fixed effects on."""

import numpy as np
import pandas as pd


def categories(rows: int) -> tuple[pd.DataFrame, str]:
    """Ten categorical inputs and all their pairs, of which a few matter."""
    random = np.random.default_rng(1)
    codes = {f"c{n}": random.integers(4 + n % 2, size=rows) for n in range(10)}
    y = sum(random.normal(size=5)[column] for column in codes.values()) + random.normal(size=rows)
    y += random.normal(size=(5, 5))[codes["c0"], codes["c1"]]
    data = pd.DataFrame({name: np.array(list("abcde"))[column] for name, column in codes.items()})
    return data.assign(y=y), f"y ~ ({' + '.join(codes)})^2"


def numbers(rows: int, columns: int, correlation: float = 0) -> tuple[pd.DataFrame, str]:
    """Normal inputs, every pair equally correlated, of which twenty matter."""
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, columns)) * np.sqrt(1 - correlation)
    x += random.normal(size=(rows, 1)) * np.sqrt(correlation)
    signal = x[:, :20] @ random.normal(size=20)
    y = random.normal(signal, signal.std() / 2)
    return pd.DataFrame(x).add_prefix("x").assign(y=y), "y ~ ."


def stores(rows: int, extra_inputs: int) -> tuple[pd.DataFrame, str]:
    """Daily sales of 1,115 stores, shaped like Rossmann's."""
    random = np.random.default_rng(1)
    weekdays = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"]
    flags = ["competition", "before", "after", *(f"x{i}" for i in range(extra_inputs))]
    data = pd.DataFrame({name: random.binomial(1, 0.2, rows) for name in flags})
    data["day"] = pd.Categorical.from_codes(random.integers(7, size=rows), pd.Index(weekdays))
    formula = "Sales ~ " + " + ".join(data.columns)
    data["Store"] = random.integers(1115, size=rows)
    data["Sales"] = random.normal(5000 + 3 * data["Store"] + 900 * data["before"], 1500)
    return data, formula
