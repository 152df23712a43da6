"""A scored function earns marks for what it learns from the rows given, and for nothing else."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsRegressor

import heldout as ho
from answers.answer_kit import declared, refused, verdict_on
from heldout_grader.answers.judge import for_grading
from heldout_grader.answers.key import Key
from heldout_grader.authoring.exercise import interval_score
from heldout_grader.authoring.soundness import unsound

HOUSES = ho.datasets.saratoga()
TRAIN, TEST = ho.random_split(HOUSES, seed=1)
CALL = (TRAIN, TEST.drop(columns="price"))
INPUTS = ["livingArea", "landValue", "bathrooms"]
FORMULA = "price ~ " + " + ".join(INPUTS)
OUTSIDE = smf.ols(FORMULA, HOUSES).fit()
ONLY_GIVEN = "Learn only from the rows given"
RETIRED = Path(__file__).parents[2] / "lessons" / "retired" / "keys"


def line(known, new):
    return smf.ols(FORMULA, known).fit().predict(new)


def logged(known, new):
    return np.exp(smf.ols(FORMULA.replace("price", "np.log(price)"), known).fit().predict(new))


def learner(model):
    return lambda known, new: model.fit(known[INPUTS], known["price"]).predict(new[INPUTS])


def ranges(alpha, rows=None):
    def ends(known, new):
        fit = smf.ols(FORMULA, known if rows is None else rows).fit()
        frame = fit.get_prediction(new).summary_frame(alpha=alpha)
        return pd.DataFrame({end: frame[f"obs_ci_{end}"] for end in ("lower", "upper")})

    return ends


PRICES = declared("scored", line, call=CALL, actual=TEST["price"], metric="MAE", thresholds=[6e4])

HONEST = {
    "line": line,
    "logs": logged,
    "unseeded forest": learner(RandomForestRegressor(10, min_samples_leaf=5)),
    "neighbours": learner(KNeighborsRegressor(10)),
    "fixed penalty": learner(Lasso(alpha=5000)),
    "cut-off on an input": lambda known, new: line(known[known["livingArea"] < 3500], new),
    "ceiling on the target": lambda known, new: line(known[known["price"] < 400_000], new),
    "floor on the target": lambda known, new: logged(known[known["price"] > 50_000], new),
    "clipped": lambda known, new: line(known, new).clip(50_000, 500_000),
    "rounded": lambda known, new: line(known, new).round(-3).to_numpy(),
    "outliers by label": lambda known, new: line(known.drop(index=TRAIN.index[:3]), new),
    "beyond the land": lambda known, new: (
        new["landValue"] + line(known.assign(price=known["price"] - known["landValue"]), new)
    ),
}
LEAKY = {
    "all the rows": lambda known, new: line(HOUSES, new),
    "the test rows": lambda known, new: line(TEST, new),
    "the test rows too": lambda known, new: line(pd.concat([known, TEST]), new),
    "the test rows too, in logs": lambda known, new: logged(pd.concat([known, TEST]), new),
    "fitted outside": lambda known, new: OUTSIDE.predict(new),
    "half from outside": lambda known, new: (OUTSIDE.predict(new) + line(known, new)) / 2,
    "looked up": lambda known, new: 1.1 * HOUSES.loc[new.index, "price"],
    "looked up and rescaled": lambda known, new: (
        HOUSES.loc[new.index, "price"] * known["price"].mean() / TRAIN["price"].mean()
    ),
    "a fixed list": lambda known, new: list(TEST["price"] * 1.1),
}


@pytest.mark.parametrize("method", HONEST)
def test_an_honest_method_keeps_its_marks(method):
    assert verdict_on(for_grading(PRICES, method), HONEST[method]).status == "right"


@pytest.mark.parametrize("method", LEAKY)
def test_what_is_learnt_elsewhere_earns_nothing_in_a_check_or_in_grading(method):
    for question in (PRICES, for_grading(PRICES, method)):
        assert refused(verdict_on(question, LEAKY[method]), ONLY_GIVEN)


def test_the_secret_decides_the_disguise():
    assert for_grading(PRICES, "a") == for_grading(PRICES, "a") != for_grading(PRICES, "b")


def test_a_key_of_format_1_is_disguised_too():
    key = Key.load(RETIRED / "05_out_of_sample-cc6a2ae8.json.gz")
    question = for_grading(next(e for e in key.checked if e.name == "price_range"), "secret")
    assert verdict_on(question, ranges(0.1)).status == "right"
    assert refused(verdict_on(question, ranges(0.1, HOUSES)), ONLY_GIVEN)


@pytest.mark.parametrize(
    ("target", "model"),
    [
        (HOUSES["price"] - 200_000, LinearRegression),
        ((HOUSES["price"] > 200_000).astype(int), LogisticRegression),
    ],
)
def test_a_signed_or_yes_or_no_target_is_disguised_in_separate_arguments(target, model):
    x, y = HOUSES[["livingArea"]].to_numpy() / 1000, target.to_numpy()
    honest = lambda x, y, new: model().fit(x, y).predict(new)  # noqa: E731
    call, actual = (x[:1000], y[:1000], x[1000:]), target[1000:]
    question = declared("scored", honest, call=call, actual=actual, metric="MAE", thresholds=[1e5])
    assert verdict_on(question, honest).status == "right"
    assert refused(verdict_on(question, lambda _, __, new: honest(x, y, new)), ONLY_GIVEN)


def test_the_interval_score_charges_for_width_and_for_misses():
    assert interval_score([5, 0, 13], [4, 1, 0], [6, 2, 10], 0.8) == pytest.approx(53 / 3)


def test_the_interval_score_is_least_at_the_true_quantiles():
    draws = np.random.default_rng(1).exponential(size=50_000)
    scores = {
        tails: interval_score(draws, *-np.log1p(-np.array(tails)), 0.9)
        for tails in [(0.05, 0.95), (0.075, 0.925), (0.025, 0.975), (0, 0.9)]
    }
    assert min(scores, key=scores.get) == (0.05, 0.95)


def test_intervals_earn_a_share_for_each_target():
    best = interval_score(TEST["price"], *ranges(0.1)(*CALL).to_numpy().T, 0.9)
    targets = {"level": 0.9, "thresholds": [1.15 * best, 1.01 * best], "points": 2}
    question = declared(
        "intervals", ranges(0.1), call=CALL, actual=TEST["price"], also=[ranges(0.7)], **targets
    )
    scores = [verdict_on(question, ranges(alpha)).score for alpha in (0.1, 0.03, 0.6)]
    assert scores == [2, 1, 0]
    assert "falls short" in next(unsound(question))


def test_rows_paired_by_the_wrong_labels_are_not_blamed_on_a_log():
    def misaligned(known, new):
        return line(known, new) + 0 * new["age"].reset_index(drop=True)

    assert refused(verdict_on(PRICES, misaligned), "row labels")


def test_a_model_of_the_distance_from_a_telling_input_is_not_taken_for_a_leak():
    chance = np.random.default_rng(1)
    usual = chance.lognormal(8, 0.5, 1200)
    rows = pd.DataFrame({"usual": usual, "sales": usual * chance.lognormal(0, 0.1, 1200)})
    call, actual = (rows[:1000], rows[1000:][["usual"]]), rows["sales"][1000:]

    def shifted(known, new):
        return new["usual"] + (known["sales"] - known["usual"]).mean()

    question = declared("scored", shifted, call=call, actual=actual, metric="MAE", thresholds=[500])
    assert verdict_on(question, shifted).status == "right"
