"""Time each public function beside its peer, from data frame to result, as a Markdown table.

    python benchmarks/estimators.py --pyfixest-python PATH

Needs R with glmnet, and a Python that has pyfixest. Threads are left as they come. Each time is
the best of three, or of fewer once three seconds are spent. The ratio is the peer's over ours.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import estimators_data as simulated
import numpy as np
import pandas as pd

Row = tuple[str, str, float, float, str]  # job, peer, our figure, the peer's figure, unit

MEDIUM = (
    "lotSize + age + livingArea + pctCollege + bedrooms + fireplaces + bathrooms + rooms"
    " + heating + fuel + centralAir"
)
AMES = (
    "Gr_Liv_Area + Year_Built + Lot_Area + Garage_Cars + Total_Bsmt_SF + Fireplaces + Full_Bath"
    " + Central_Air + Bldg_Type + Lot_Shape + Foundation + Garage_Finish + Heating_QC + Paved_Drive"
    " + Land_Contour + Bsmt_Exposure"
)


def best_time(job: Callable[[], object]) -> float:
    seconds: list[float] = []
    while len(seconds) < 3 and sum(seconds) < 3:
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
    from threadpoolctl import threadpool_limits

    import heldout as ho

    ames = ho.datasets.ames()
    wide_ames = f"log(Sale_Price) ~ ({AMES} + Neighborhood)^2"
    # glmnet gets whichever kind of matrix it is quicker on.
    for name, (data, formula), matrix in [
        ("simulated categories", simulated.categories(1_000), "sparse"),
        ("simulated categories", simulated.categories(3_000), "sparse"),
        ("simulated categories", simulated.categories(10_000), "sparse"),
        ("simulated numbers", simulated.numbers(500, 30), "dense"),
        ("simulated numbers", simulated.numbers(5_000, 200), "dense"),
        ("simulated numbers", simulated.numbers(50_000, 200), "dense"),
        ("simulated, correlated 0.8", simulated.numbers(2_000, 300, 0.8), "dense"),
        ("simulated, wide", simulated.numbers(200, 2_000), "dense"),
        ("Ames", (ames, "log(Sale_Price) ~ ."), "dense"),
        ("Ames, wide", (ames.head(500), wide_ames), "sparse"),
    ]:
        fit = partial(ho.lasso_cv, formula, data, folds=np.arange(len(data)) % 10)
        peer, theirs = f"{matrix} cv.glmnet", r_time(matrix, data, formula)
        yield f"`lasso_cv` {name} ({shape(formula, data)})", peer, best_time(fit), theirs, "s"
        if name == "simulated categories":
            with threadpool_limits(1):
                ours = best_time(fit)
            yield "the same, on one thread", peer, ours, theirs, "s"


def fit_fixed_effects(library: str, rows: int, extra_inputs: int, errors: str) -> None:
    """Fit simulated store sales, and print the time and this process's peak memory."""
    data, formula = simulated.stores(rows, extra_inputs)
    if library == "pyfixest":
        import pyfixest  # type: ignore[import-not-found]

        vcov = {"ordinary": "iid", "robust": "hetero", "clustered": {"CRV1": "Store"}}[errors]
        fit = partial(pyfixest.feols, f"{formula} | Store", vcov=vcov)
    else:
        import heldout as ho

        options = {"cluster": "Store"} if errors == "clustered" else {"se": errors}
        fit = partial(ho.fixed_effects, formula, group="Store", **options)
    fit(data.head(20_000))  # imports and compilation are not timed
    seconds = best_time(partial(fit, data))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps([seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)]))


def fixed_effects_rows(peer_python: Path) -> Iterator[Row]:
    for rows, extra, errors in [
        (785_781, 0, "ordinary"),
        (785_781, 0, "robust"),
        (785_781, 0, "clustered"),
        (7_857_810, 0, "ordinary"),
        (100_000, 191, "ordinary"),
    ]:
        ours, peer = (
            json.loads(output_of(python, __file__, "--fit", library, rows, extra, errors))
            for python, library in [(sys.executable, "heldout"), (peer_python, "pyfixest")]
        )
        job = f"`fixed_effects`, {errors} errors, 1,115 simulated stores ({rows:,} × {9 + extra})"
        yield job, "pyfixest", ours[0], peer[0], "s"
        if errors == "ordinary":
            yield "the same, peak memory of the process", "pyfixest", ours[1], peer[1], "MB"


def helper_rows() -> Iterator[Row]:
    import matplotlib.pyplot as plt
    import seaborn as sns
    import statsmodels.formula.api as smf
    from formulaic.transforms import poly
    from sklearn import metrics, model_selection
    from statsmodels.iolib.summary2 import summary_col

    import heldout as ho

    houses, days = ho.datasets.saratoga(), simulated.stores(100_000, 0)[0]
    large, sales, guess = f"price ~ ({MEDIUM})**2", days["Sales"], days["Sales"] + 1
    model = smf.ols(large, houses)
    fit = ho.fit_redundant(model)
    warnings.filterwarnings("ignore", "The design matrix is rank-deficient")
    plt.switch_backend("agg")

    def refit() -> None:
        for seed in range(10):
            train, test = ho.random_split(houses, seed=seed)
            smf.ols(large, train).fit().predict(test)

    def drawn(plot: Callable[..., Any], *arguments: object, **options: object) -> None:
        plot(*arguments, **options).figure.canvas.draw()
        plt.close()

    def pieces() -> object:
        folds = model_selection.KFold(10, shuffle=True).split(days)
        return [(days.iloc[rest], days.iloc[fold]) for rest, fold in folds]

    jobs: dict[tuple[str, str], tuple[Callable[[], object], Callable[[], object]]] = {
        ("`repeated_holdout`, Saratoga's large model", "a loop of smf.ols"): (
            partial(ho.repeated_holdout, {"large": large}, houses),
            refit,
        ),
        ("`fit_redundant`, the same model", ".fit()"): (
            partial(ho.fit_redundant, model),
            lambda: type(model)(model.endog, model.exog).fit(),
        ),
        ("`tidy`", "summary2"): (partial(ho.tidy, fit), fit.summary2),
        ("`glance`", "summary2"): (partial(ho.glance, fit), fit.summary2),
        ("`extract_coef`", "summary2"): (partial(ho.extract_coef, fit, "fuel"), fit.summary2),
        ("`regression_table`, one fit", "summary_col"): (
            partial(ho.regression_table, [fit]),
            partial(summary_col, [fit]),
        ),
        ("`poly`, degree 5, 100,000 rows", "formulaic's"): (
            partial(ho.poly, sales, 5),
            partial(poly, sales, 5),
        ),
        ("`shuffle`, 100,000 rows", "pandas"): (
            partial(ho.shuffle, days),
            partial(days.sample, frac=1),
        ),
        ("`random_split`, 100,000 rows", "scikit-learn"): (
            partial(ho.random_split, days),
            partial(model_selection.train_test_split, days),
        ),
        ("`time_split`, 100,000 rows", "pandas"): (
            partial(ho.time_split, days, "Store", at=900),
            lambda: (days[days["Store"] < 900], days[days["Store"] >= 900]),
        ),
        ("`kfold`, 100,000 rows", "scikit-learn"): (lambda: list(ho.kfold(days, 10)), pieces),
        ("`rmse`, 100,000 rows", "scikit-learn"): (
            partial(ho.rmse, sales, guess),
            partial(metrics.root_mean_squared_error, sales, guess),
        ),
        ("`mae`, 100,000 rows", "scikit-learn"): (
            partial(ho.mae, sales, guess),
            partial(metrics.mean_absolute_error, sales, guess),
        ),
        ("`plots.residuals`, drawn", "seaborn"): (
            partial(drawn, ho.plots.residuals, fit),
            partial(drawn, sns.scatterplot, x=fit.fittedvalues, y=fit.resid),
        ),
    }
    for (job, peer), (ours, theirs) in jobs.items():
        yield job, peer, best_time(ours), best_time(theirs), "s"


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
        again = best_time(getattr(ho.datasets, name))
        yield f"load `{name}` again, from memory", "bare read_csv", again, plain, "s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pyfixest-python", type=Path, default=sys.executable)
    parser.add_argument("--only", choices=["fixed_effects", "step", "lasso", "helpers", "loading"])
    parser.add_argument("--fit", nargs=4, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.fit:
        fit_fixed_effects(options.fit[0], int(options.fit[1]), int(options.fit[2]), options.fit[3])
        return
    # Fixed effects go first: a child's peak memory starts from this process's.
    sections = {
        "fixed_effects": fixed_effects_rows(options.pyfixest_python),
        "step": step_rows(),
        "lasso": lasso_rows(),
        "helpers": helper_rows(),
        "loading": loading_rows(),
    }
    print("| Job | Ours | Peer | Ratio |\n|---|---|---|---|")
    for section in [options.only] if options.only else sections:
        for job, peer, ours, theirs, unit in sections[section]:
            digits = 4 if unit == "s" else 0
            figures = f"{ours:.{digits}f} {unit} | {peer}: {theirs:.{digits}f} {unit}"
            print(f"| {job} | {figures} | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
