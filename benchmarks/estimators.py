"""Time each estimator beside its peer, from data frame to result, and print a Markdown table.

    python benchmarks/estimators.py --pyfixest-python PATH

Needs R with glmnet, and a Python that has pyfixest. Everything runs on one thread. Each time is
the best of three, or of fewer once five seconds are spent. The ratio is the peer's over ours.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

# Set before NumPy loads, and inherited by the peers.
os.environ.update(
    {f"{library}_NUM_THREADS": "1" for library in ["OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"]}
)

import numpy as np
import pandas as pd

Row = tuple[str, str, float, float, str]  # job, peer, our figure, the peer's figure, unit

MEDIUM = (
    "lotSize + age + livingArea + pctCollege + bedrooms + fireplaces + bathrooms + rooms"
    " + heating + fuel + centralAir"
)
TRACTORS = (
    "log(SalePrice) ~ state * (year + month + fiSecondaryDesc + band + Ripper + Travel_Controls"
    " + Enclosure + Transmission + Blade_Type)"
    " + band:(fiSecondaryDesc + Enclosure + Ripper + Blade_Type)"
)
STATES = "Alabama|Georgia|Louisiana|Maryland|Mississippi|North Carolina|South Carolina|Tennessee"
AMES = (
    "Gr_Liv_Area + Year_Built + Lot_Area + Garage_Cars + Total_Bsmt_SF + Fireplaces + Full_Bath"
    " + Central_Air + Bldg_Type + Lot_Shape + Foundation + Garage_Finish + Heating_QC + Paved_Drive"
    " + Land_Contour + Bsmt_Exposure"
)


def best_time(job: Callable[[], object]) -> float:
    seconds: list[float] = []
    while len(seconds) < 3 and sum(seconds) < 5:
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def r_time(job: str, data: pd.DataFrame, formula: str, scope: str | None = None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        data.to_csv(table, index=False)
        script = Path(__file__).with_suffix(".R")
        return float(output_of("Rscript", script, job, table, formula, scope or ""))


def shape(formula: str, data: pd.DataFrame) -> str:
    from heldout._numerics.design import build_design

    return "{:,} × {:,}".format(*build_design(formula, data).x.shape)


def ten_times(data: pd.DataFrame, response: str, formula: str) -> pd.DataFrame:
    """Each row ten times, with a simulated response: the formula's fit plus its noise."""
    from heldout._numerics.design import build_design

    design = build_design(formula, data)
    fitted = design.x @ np.linalg.lstsq(design.x, design.y)[0]
    y = np.random.default_rng(1).normal(np.tile(fitted, 10), np.std(design.y - fitted))
    copies = pd.concat([data] * 10, ignore_index=True)
    return copies.assign(**{response: np.exp(y) if formula.startswith("log(") else y})


def step_rows() -> Iterator[Row]:
    import heldout as ho

    houses, ames = ho.datasets.saratoga(), ho.datasets.ames().head(1000)
    train = ho.random_split(houses, seed=1)[0]
    small, pairs = "price ~ lotSize + age + livingArea", f"({MEDIUM})^2"
    large = f"price ~ {pairs}"
    chosen = ho.step(small, houses, pairs).formula
    for name, data, formula, scope in [
        ("backward, Saratoga", train, large, None),
        ("from the small start, Saratoga", houses, small, pairs),
        ("small start, ten times the rows", ten_times(houses, "price", chosen), small, pairs),
        ("wide scope, Ames", ames, "log(Sale_Price) ~ 1", f"({AMES})^2"),
    ]:
        job = f"`step` {name} ({shape(f'{formula} + {scope or 1}', data)})"
        ours = best_time(partial(ho.step, formula, data, scope))
        yield job, "R step", ours, r_time("step", data, formula, scope), "s"


def lasso_rows() -> Iterator[Row]:
    import heldout as ho

    sales = ho.datasets.tractors().dropna().query("sample == 'train' and saleyear >= YearMade")
    sales = sales[sales["state"].str.fullmatch(STATES)].assign(
        year=lambda d: "y" + d["saleyear"].astype(str),
        month=lambda d: "m" + d["salemonth"].astype(str),
        band=lambda d: pd.cut(d["saleyear"] - d["YearMade"], [-1, 2, 4, 6, 10, 15, 100]),
    )
    main_effects = "log(SalePrice) ~ state + year + month + fiSecondaryDesc + band + Enclosure"
    ames = ho.datasets.ames()

    def fit(formula: str, data: pd.DataFrame, whole_path: bool) -> object:
        lasso = ho.lasso_cv(formula, data, folds=np.arange(len(data)) % 10)
        return lasso.path if whole_path else lasso

    for name, data, formula in [
        ("simulated tractors", sales, TRACTORS),
        ("ten times the rows", ten_times(sales, "SalePrice", main_effects), TRACTORS),
        ("Ames", ames, "log(Sale_Price) ~ ."),
        ("wide, Ames", ames.head(500), f"log(Sale_Price) ~ ({AMES} + Neighborhood)^2"),
    ]:
        job, peer = f"`lasso_cv` {name} ({shape(formula, data)})", r_time("lasso", data, formula)
        for label, whole_path in [(job, False), ("the same, then reading `.path`", True)]:
            ours = best_time(partial(fit, formula, data, whole_path))
            yield label, "sparse cv.glmnet", ours, peer, "s"


def fit_fixed_effects(library: str, rows: int, extra_inputs: int) -> None:
    """Simulate store sales shaped like Rossmann's, fit them, and print time and peak memory."""
    random = np.random.default_rng(1)
    weekdays = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"]
    flags = ["competition", "before", "after", *(f"x{i}" for i in range(extra_inputs))]
    data = pd.DataFrame({name: random.binomial(1, 0.2, rows) for name in flags})
    data["day"] = pd.Categorical.from_codes(random.integers(7, size=rows), pd.Index(weekdays))
    formula = "Sales ~ " + " + ".join(data.columns)
    data["Store"] = random.integers(1115, size=rows)
    data["Sales"] = random.normal(5000 + 3 * data["Store"] + 900 * data["before"], 1500)
    if library == "pyfixest":
        import pyfixest  # type: ignore[import-not-found]

        fit = partial(pyfixest.feols, f"{formula} | Store", vcov="iid")
    else:
        import heldout as ho

        fit = partial(ho.fixed_effects, formula, group="Store")
    fit(data.head(20_000))  # imports and compilation are not timed
    seconds = best_time(partial(fit, data))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps([seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)]))


def fixed_effects_rows(peer_python: Path) -> Iterator[Row]:
    for name, rows, extra in [
        ("", 785_781, 0),
        (", ten times", 7_857_810, 0),
        (", wide", 100_000, 191),
    ]:
        ours, peer = (
            json.loads(output_of(python, __file__, "--fit", library, rows, extra))
            for python, library in [(sys.executable, "heldout"), (peer_python, "pyfixest")]
        )
        job = f"`fixed_effects`{name}, 1,115 simulated stores ({rows:,} × {9 + extra})"
        yield job, "pyfixest", ours[0], peer[0], "s"
        yield "the same, peak memory of the process", "pyfixest", ours[1], peer[1], "MB"


def loading_rows() -> Iterator[Row]:
    import heldout as ho

    script = (
        "from time import perf_counter as now; a = now(); import pandas; b = now(); "
        "import heldout; print([now() - b, b - a])"
    )
    runs = [json.loads(output_of(sys.executable, "-c", script)) for _ in range(3)]
    ours, peer = np.min(runs, axis=0)
    yield "`import heldout`, after pandas", "import pandas", ours, peer, "s"
    for name in ["saratoga", "gapminder", "bikeshare", "ames", "tractors", "rossmann"]:
        plain = best_time(partial(pd.read_csv, ho.datasets.DATA_FOLDER / f"{name}.csv"))
        yield f"load `{name}`", "bare read_csv", best_time(getattr(ho.datasets, name)), plain, "s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pyfixest-python", type=Path, default=sys.executable)
    parser.add_argument("--only", choices=["fixed_effects", "step", "lasso", "loading"])
    parser.add_argument("--fit", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.fit:
        fit_fixed_effects(options.fit[0], int(options.fit[1]), int(options.fit[2]))
        return
    # Fixed effects go first: a child's peak memory starts from this process's.
    sections = {
        "fixed_effects": fixed_effects_rows(options.pyfixest_python),
        "step": step_rows(),
        "lasso": lasso_rows(),
        "loading": loading_rows(),
    }
    print("| Job | Ours | Peer | Ratio |\n|---|---|---|---|")
    for section in [options.only] if options.only else sections:
        for job, peer, ours, theirs, unit in sections[section]:
            digits = 3 if unit == "s" else 0
            figures = f"{ours:.{digits}f} {unit} | {peer}: {theirs:.{digits}f} {unit}"
            print(f"| {job} | {figures} | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
