"""Writes pyfixest's standard errors beside this file, so that the tests run without it.

Run from the repository's root, with a Python that has pyfixest.
"""

import json
from pathlib import Path

HERE = Path(__file__).parent
CASES = [
    ("gapminder", "lifeExp ~ np.log(gdpPercap) + pop", "country", None),
    ("gapminder", "lifeExp ~ np.log(gdpPercap) + pop", "country", "country"),
    ("gapminder", "lifeExp ~ np.log(gdpPercap) + year", "country", "continent"),
    ("gapminder", "lifeExp ~ np.log(gdpPercap)", "country", "year"),
    ("gapminder", "lifeExp ~ np.log(gdpPercap)", "continent", "country"),
    ("mtcars", "mpg ~ wt + hp", "carb", None),
    ("mtcars", "mpg ~ wt + hp", "carb", "carb"),
]

if __name__ == "__main__":
    import pandas as pd
    import pyfixest

    lines = []
    for name, formula, group, cluster in CASES:
        data = pd.read_csv((HERE if name == "mtcars" else Path("data")) / f"{name}.csv")
        vcov = {"CRV1": cluster} if cluster else "hetero"
        fit = pyfixest.feols(f"{formula} | {group}", data, vcov=vcov, fixef_rm="none")
        case = {"data": name, "formula": formula, "group": group, "cluster": cluster}
        case |= {"bse": fit.se().tolist(), "conf_low": fit.confint().iloc[:, 0].tolist()}
        lines.append(f'"{group} by {cluster or "row"}": {json.dumps(case)}')
    (HERE / "pyfixest.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
