"""Every spelling of a right answer passes; a wrong one is told what differs."""

import json
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
import seaborn.objects as so
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import heldout as ho
from answers.answer_kit import judge_of, refused
from heldout_grader.answers import arguments
from heldout_grader.answers.capture import capture
from heldout_grader.answers.judge import judge
from heldout_grader.answers.key import Exercise

HOUSES = ho.datasets.saratoga().head(300)
MEANS = HOUSES.groupby("fuel")["price"].mean()
SUMMARY = HOUSES.groupby("fuel")["price"].agg(["mean", "count"])


sizeable = st.floats(1e-6, 1e9).flatmap(lambda size: st.sampled_from([size, -size]))


@given(sizeable, st.integers(3, 15))
def test_any_correct_rounding_to_three_or_more_digits_passes(value, digits):
    assert judge_of("number", value)(float(f"{value:.{digits}g}")).status == "right"


@given(sizeable, st.floats(2e-5, 0.5))
def test_a_nearby_number_fails_and_is_not_told_the_answer(value, error):
    nearby = value * (1 + error)
    assume(all(abs(nearby / float(f"{value:.{n}g}") - 1) > 1e-7 for n in range(3, 8)))
    verdict = judge_of("number", value)(nearby)
    assert verdict.score == 0
    assert f" {value:.7g}," not in verdict.message


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (-0.4567, "sign"),
        (0.4567**2, "square of"),
        (0.4567**0.5, "square root of"),
        (np.log(0.4567), "log scale"),
        (np.exp(0.4567), "exponentiated"),
        (45.7, "is a percentage"),
        (0.004567, "is a fraction"),
        (0.46, "three significant"),
        (0.456, "close"),
        (9, "too high"),
        (np.nan, "missing values"),
        ("0.4567", "text"),
        ([1, 2], "2 values"),
        ((189, 900), "comma"),
        (MEANS.median, "Call it"),
    ],
)
def test_slips_in_a_number_are_named(value, words):
    assert refused(judge_of("number", 0.4567)(value), words)


@pytest.mark.parametrize("value", [np.float32(2.5), pd.Series([2.5]), np.array([[2.5]]), [2.5]])
def test_one_number_in_any_wrapping(value):
    assert judge_of("number", 2.5)(value).status == "right"


def test_a_number_next_to_zero_is_either_zero_or_tiny():
    with pytest.raises(ValueError, match="next to zero"):
        judge_of("number", 3e-40)
    tiny, zero = judge_of("number", 3e-40, tolerance=1e-6), judge_of("number", 0.0)
    assert [tiny(value).score for value in (3e-40, 3e-90, 0)] == [1, 0, 0]
    assert [zero(value).score for value in (0, -7e-12, 1e-5)] == [1, 1, 0]
    assert judge_of("number", np.inf)(1).score == 0


def test_a_small_cell_may_round_to_zero_only_with_the_rest():
    scores = pd.Series({"rmse": 61234.5, "mae": 41234.5, "r2": 0.43})
    verdict = judge_of("table", scores)
    assert verdict(scores.round()).status == "right"
    assert refused(verdict(scores.mask(scores < 1, 0)), "`r2`")


def test_two_levels_with_the_same_labels():
    trips = pd.Series([1.5, 2.5, 3.5, 4.5], pd.MultiIndex.from_product([["a", "b"]] * 2))
    trips = trips.rename_axis(["start", "end"]).rename("fare")
    for solution in (trips, trips.reset_index()):
        verdict = judge_of("table", solution)
        for answer in (trips[::-1], trips.swaplevel().sort_index(), trips.reset_index()[::-1]):
            assert verdict(answer).status == "right"
        assert verdict(trips.rename_axis(["end", "start"])).score == 0


def test_ties_in_an_ordered_table_may_fall_either_way():
    rows = HOUSES[["bedrooms", "price"]].drop_duplicates("price")
    by_rooms = rows.sort_values("bedrooms", kind="stable")
    verdict = judge_of("table", by_rooms, ordered=True)
    assert verdict(rows[::-1].sort_values("bedrooms", kind="stable")).status == "right"
    assert refused(verdict(rows), "wrong order")
    by_both = judge_of("table", rows.sort_values(["bedrooms", "price"]), ordered=True)
    assert refused(by_both(by_rooms), "wrong order")


def test_functions_get_their_arguments_index_whole():
    days = pd.Series([1.0, 2.0], pd.date_range("2020", periods=2, name="date"))
    for table in (days, HOUSES.groupby(["fuel", "bedrooms"])["price"].mean()):
        stored = json.loads(json.dumps(arguments.encode(table)))
        assert arguments.decode(stored).reset_index().equals(table.reset_index())
    options = {"call": (days,), "actual": days, "metric": "MAE", "thresholds": [0.5]}
    assert judge_of("scored", lambda x: x, **options)(lambda x: x[::-1]).status == "right"


def test_a_count_is_exact():
    verdict = judge_of("number", 1382)
    assert verdict(1382.0).status == "right"
    assert refused(verdict(1380), "too low")


@pytest.mark.parametrize("kind", ["number", "table", "names", "figure"])
def test_an_object_equal_to_everything_earns_nothing(kind):
    class Agreeable:
        def __eq__(self, other):
            return True

    solutions = {"number": 1.5, "table": MEANS, "names": "a", "figure": MEANS.plot.bar()}
    assert refused(judge_of(kind, solutions[kind])(Agreeable()), "should")


@pytest.mark.parametrize(
    "value",
    [
        MEANS.tolist(),
        MEANS.to_numpy(),
        MEANS.to_numpy()[:, None],
        MEANS.to_dict(),
        MEANS[::-1],
        MEANS.sort_values().to_frame("anything"),
        MEANS[::-1].reset_index(),
        MEANS[::-1].reset_index(name="average"),
        MEANS.to_frame().T,
        MEANS.round(-2),
        MEANS.rename(str.upper)[::-1],
        MEANS.astype("Float64"),
    ],
)
def test_spellings_of_a_series(value):
    assert judge_of("table", MEANS)(value).status == "right"


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (MEANS.head(2), "too few"),
        (pd.Series(MEANS.to_numpy(), MEANS.index[::-1]), "row `gas`"),
        (MEANS.tolist()[::-1], "row `gas`"),
        (np.log(MEANS), "log scale"),
        (MEANS.where(MEANS.index != "oil"), "missing value"),
        (SUMMARY, "one column"),
        (list(MEANS.index), "numbers are wanted"),
        (3.0, "should be"),
        (np.zeros(300_000), "too large"),
    ],
)
def test_first_difference_in_a_series(value, words):
    assert refused(judge_of("table", MEANS)(value), words)


def test_frames_are_matched_by_name_and_label():
    for reference in (SUMMARY, SUMMARY.reset_index()):
        verdict = judge_of("table", reference)
        for value in (SUMMARY[["count", "mean"]][::-1], SUMMARY[::-1].reset_index()):
            assert verdict(value).status == "right"
        assert refused(verdict(SUMMARY.rename(columns={"count": "n"})), "no column `count`")
        assert refused(verdict(SUMMARY.assign(extra=1)), "`extra`")
    assert judge_of("table", SUMMARY)(SUMMARY.T).status == "right"
    assert judge_of("table", SUMMARY, columns=["mean"])(SUMMARY.assign(x=1)).status == "right"


def test_a_table_rounded_to_decimal_places():
    verdict = judge_of("table", [0.26143, 0.08121, 0.44149])
    assert verdict([0.261, 0.081, 0.441]).status == "right"
    assert refused(verdict([0.261, 0.08, 0.441]), "rounded too far")
    assert judge_of("table", [22006.9, 0.04])([22000, 0]).score == 0


def test_labels_under_another_name():
    unnamed = SUMMARY.rename_axis(None)
    assert judge_of("table", unnamed)(unnamed[::-1].reset_index(names="kind")).status == "right"
    assert judge_of("table", SUMMARY.reset_index())(unnamed[::-1]).status == "right"
    pairs = pd.DataFrame(MEANS[::-1].items(), columns=["kind", "price"])
    assert judge_of("table", MEANS.to_dict())(pairs).status == "right"


def test_one_row_stands_for_a_list():
    assert judge_of("table", [1.5, 2.5])(np.array([[1.5, 2.5]])).status == "right"


def test_labels_are_needed_only_when_asked():
    assert judge_of("table", MEANS)(MEANS.to_numpy()).status == "right"
    verdict = judge_of("table", MEANS, labelled=True)
    assert refused(verdict(MEANS.to_numpy()), "lost its row labels")
    assert verdict(MEANS.reset_index()).status == verdict(MEANS.to_dict()).status == "right"


def test_tiny_numbers_rounded_to_zero_are_not_taken_for_squares():
    assert refused(judge_of("table", [2e-7, 3e-9])([0.0, 0.0]), "first differs")


def test_order_counts_only_when_asked():
    verdict = judge_of("table", MEANS.sort_values(), ordered=True)
    assert verdict(MEANS.sort_values()).status == "right"
    assert refused(verdict(MEANS.sort_values()[::-1]), "wrong order")


@given(st.permutations(range(12)), st.booleans())
def test_rows_of_a_frame_may_come_in_any_order(order, relabel):
    rows = HOUSES[["price", "lotSize", "fuel"]].iloc[5:17]
    shuffled = rows.iloc[order].reset_index(drop=True) if relabel else rows.iloc[order]
    verdict = judge_of("table", rows)
    assert verdict(shuffled).status == "right"
    assert verdict(shuffled.assign(price=np.roll(shuffled["price"], 1))).score == 0


@pytest.fixture(scope="module")
def model_verdict():
    return judge_of("model", smf.ols("price ~ np.log(livingArea) + fuel", HOUSES).fit())


def test_spellings_of_a_model(model_verdict):
    own = HOUSES.assign(size=np.log(HOUSES["livingArea"]))
    design = pd.get_dummies(own[["size", "fuel"]], dtype=float)
    fits = [
        smf.ols("price ~ C(fuel) + np.log10(livingArea)", HOUSES[::-1]).fit(),
        smf.ols("price ~ 0 + fuel + np.log(livingArea)", HOUSES).fit(),
        smf.ols("price ~ size + fuel", own.astype({"fuel": str})).fit(),
        sm.OLS(own["price"], design).fit(),
        LinearRegression().fit(design, own["price"]),
        LinearRegression().fit(design.to_numpy(), own["price"]),
    ]
    for fit in fits:
        assert model_verdict(fit, design=design).status == "right", fit


@pytest.mark.parametrize(
    ("formula", "rows", "words"),
    [
        ("price ~ np.log(livingArea)", HOUSES, "missing the term `fuel`"),
        ("price ~ np.log(livingArea) + fuel + age", HOUSES, "not asked for: `age`"),
        ("np.log(price) ~ np.log(livingArea) + fuel", HOUSES, "not the target"),
        ("price ~ np.log(livingArea) + fuel", HOUSES.head(250), "wrong rows"),
        ("price ~ np.log(livingArea) + fuel", ho.datasets.saratoga().tail(300), "other rows"),
    ],
)
def test_a_wrong_model_is_diagnosed(model_verdict, formula, rows, words):
    assert refused(model_verdict(smf.ols(formula, rows).fit()), words)


def test_a_students_own_column_is_not_taken_for_a_missing_term(model_verdict):
    own = HOUSES.assign(size=np.sqrt(HOUSES["livingArea"]))
    assert refused(model_verdict(smf.ols("price ~ size + fuel", own).fit()), "predictions")


def test_a_scikit_learn_fit_whose_inputs_were_never_stored():
    logs = np.log(HOUSES[["livingArea", "rooms"]])
    fit = smf.ols("price ~ np.log(rooms) + np.log(livingArea)", HOUSES).fit()
    for solution in (fit, LinearRegression().fit(logs, HOUSES["price"])):
        verdict = judge_of("model", solution, rows=HOUSES)
        assert verdict(LinearRegression().fit(logs.to_numpy(), HOUSES["price"])).status == "right"
        assert verdict(LinearRegression().fit(logs[1:].to_numpy(), HOUSES["price"][1:])).score == 0
    assert judge_of("model", fit)(LinearRegression().fit(logs, HOUSES["price"])).status == "right"


RARE = HOUSES.assign(dear=(HOUSES["price"] > HOUSES["price"].quantile(0.97)).astype(int))


def test_classifiers_with_the_same_labels_are_told_apart():
    def fit(*inputs, model=LogisticRegression):
        return model().fit(RARE[list(inputs)], RARE["dear"].map({0: "no", 1: "yes"}))

    verdict = judge_of("model", fit("age", "rooms"), rows=RARE)
    assert verdict(fit("rooms", "age")).status == "right"
    assert verdict(fit("age", "rooms", model=lambda: LogisticRegression(C=1.01))).status == "wrong"
    scaled = fit(
        "age", "rooms", model=lambda: make_pipeline(StandardScaler(), LogisticRegression())
    )
    for other in (fit("age"), fit("age", "rooms", "bedrooms"), scaled):
        assert set(other.predict(RARE[other.feature_names_in_])) == {"no"}
        assert verdict(other).status == "wrong"


@pytest.mark.parametrize(
    ("target", "discrete", "family", "estimator"),
    [
        ("dear", smf.logit, sm.families.Binomial(), LogisticRegression(C=np.inf)),
        ("rooms", smf.poisson, sm.families.Poisson(), PoissonRegressor(alpha=0)),
    ],
)
def test_spellings_of_a_generalised_model(target, discrete, family, estimator):
    verdict = judge_of("model", discrete(f"{target} ~ bathrooms + lotSize", RARE).fit(disp=0))
    own = RARE[["lotSize", "bathrooms"]].set_axis(["lot", "baths"], axis=1)
    assert verdict(sm.GLM(RARE[target], sm.add_constant(own), family).fit()).status == "right"
    assert verdict(estimator.fit(own, RARE[target]), own=own).status == "right"
    assert verdict(sm.OLS(RARE[target], sm.add_constant(own)).fit()).status == "wrong"


def test_a_multinomial_model():
    def fit(inputs):
        rows = HOUSES.assign(kind=HOUSES["fuel"].cat.codes)
        return smf.mnlogit(f"kind ~ {inputs}", rows).fit(disp=0)

    verdict = judge_of("model", fit("age + rooms"))
    assert verdict(fit("rooms + age")).status == "right"
    assert refused(verdict(fit("age")), "missing the term `rooms`")


def test_an_unfitted_model(model_verdict):
    assert refused(model_verdict(smf.ols("price ~ age", HOUSES)), ".fit()")
    assert refused(model_verdict(LinearRegression()), ".fit()")


def test_a_number_taken_for_a_category():
    verdict = judge_of("model", smf.ols("price ~ C(bedrooms)", HOUSES).fit())
    assert refused(verdict(smf.ols("price ~ bedrooms", HOUSES).fit()), "number or a category")


def test_functions_are_called_on_fresh_arguments():
    verdict = judge_of("function", lambda x: (x.sum(), x * 2), calls=[(np.array([1.0, 2.0]),)])

    def doubles_in_place(x):
        total = x.sum()
        x *= 2
        return [total, list(x)]

    assert verdict(doubles_in_place).status == verdict(doubles_in_place).status == "right"
    assert verdict(lambda x: {"total": x.sum(), "double": x * 2}).status == "right"
    assert verdict(lambda x: ...).status == "blank"
    assert refused(verdict(lambda x: None), "`return`")
    assert refused(verdict(lambda x: 1 / 0), "`answer([1.0, 2.0])` raised ZeroDivisionError")
    assert refused(verdict(lambda x: (x.sum(), x)), "first differs")


def test_thresholds_give_shares_and_rows_are_matched_by_label():
    actual = pd.Series([1.0, 2.0, 9.0], index=[7, 3, 5])
    options = {"call": (actual,), "actual": actual, "metric": "MAE", "thresholds": [2, 0.5]}
    verdict = judge_of("scored", lambda x: x, points=4, **options)
    scores = [verdict(lambda x, miss=miss: x.sort_index() + miss).score for miss in (0, 1, 3)]
    assert scores == [4, 2, 0]
    assert refused(verdict(np.log), "log scale")
    assert refused(verdict(lambda x: x * np.nan), "missing")


def test_intervals_must_cover_without_being_vague():
    actual = pd.Series(np.arange(10.0))

    def around(low, high):
        return lambda x: pd.DataFrame({"upper": high, "lower": low, "other": 0}, index=x.index)

    options = {"call": (actual,), "actual": actual, "coverage": (0.8, 0.95), "widest": 10}
    verdict = judge_of("intervals", around(0, 8), **options)
    assert verdict(around(1, 8)).status == "right"
    assert refused(verdict(around(3, 5)), "too few")
    assert refused(verdict(around(-99, 8)), "wider")


def test_a_function_may_be_denied_a_helper():
    def by_hand(actual, predicted):
        return np.abs(actual - predicted).mean()

    options = {"calls": [(np.array([1.0, 5.0]), np.array([2.0, 2.0]))]}
    verdict = judge_of("function", by_hand, without=[ho.mae, np.mean], **options)
    assert verdict(by_hand).status == "right"
    assert refused(verdict(ho.mae), "`mae`")
    assert refused(verdict(lambda a, p: np.mean(abs(a - p))), "`mean`")
    assert sys.getprofile() is None
    with pytest.raises(TypeError, match="written in Python"):
        judge_of("function", by_hand, without=[sum], **options)


def test_a_function_may_be_told_to_leave_its_arguments_alone():
    def on_a_copy(rows):
        return rows.assign(twice=2 * rows["mean"])

    def in_place(rows):
        rows["twice"] = 2 * rows["mean"]
        return rows.copy()

    assert judge_of("function", on_a_copy, calls=[(SUMMARY,)])(in_place).status == "right"
    verdict = judge_of("function", on_a_copy, calls=[(SUMMARY,)], copies=True)
    assert verdict(lambda rows: in_place(rows.copy())).status == "right"
    assert refused(verdict(in_place), "changes what it is given")


def test_the_wrong_item_of_a_pair_is_named():
    verdict = judge_of("function", lambda x: (x, 3 * x), calls=[(2.0,)])
    assert refused(verdict(lambda x: (x, 5 * x)), "Item 2 of `answer(2.0)` is 10")


def labelled(**settings):
    return plt.subplots(subplot_kw={"xlabel": "x", "ylabel": "y", **settings})[1]


def test_a_scatter_with_a_line():
    def draw(rows=HOUSES, slope=100, grid=(500, 5000), x="livingArea", y="price", **settings):
        axes = labelled(**settings)
        axes.plot(rows[x], rows[y], "o")
        axes.plot(grid, slope * np.array(grid))
        return axes

    reference = sns.scatterplot(HOUSES, x="livingArea", y="price", ax=labelled())
    reference.plot(HOUSES["livingArea"], 100 * HOUSES["livingArea"])
    verdict = judge_of("figure", reference)
    assert verdict(draw(HOUSES[::-1])).status == verdict(draw().figure).status == "right"
    assert refused(verdict(draw(HOUSES.head(99))), "too few")
    assert refused(verdict(draw(x="price", y="livingArea")), "wrong way round")
    assert refused(verdict(draw(slope=110)), "line")
    assert refused(verdict(draw(xscale="log")), "linear scale")
    for missing in ("", "None"):
        assert refused(verdict(draw(ylabel=missing)), "label its y axis")
    assert verdict(plt.subplots()[1]).status == "blank"
    assert refused(verdict(labelled()), "no data")


def by_seaborn(hue="fuel", **options):
    return sns.scatterplot(HOUSES, x="age", y="price", hue=hue, ax=labelled(), **options)


def in_a_loop(draw):
    axes = labelled()
    for _, rows in HOUSES.groupby("fuel"):
        draw(axes, rows["age"], rows["price"])
    return axes


@pytest.mark.parametrize(
    "coloured",
    [
        lambda: by_seaborn(palette="Set2", style="heating", alpha=0.3, legend=False),
        lambda: sns.relplot(HOUSES[::-1], x="age", y="price", hue="fuel"),
        lambda: sns.lmplot(HOUSES, x="age", y="price", hue="fuel", ci=None),
        lambda: labelled().scatter(HOUSES["age"], HOUSES["price"], c=HOUSES["fuel"].cat.codes),
        lambda: in_a_loop(lambda axes, x, y: axes.scatter(x, y)),
        lambda: in_a_loop(lambda axes, x, y: axes.scatter(x, y, marker="x")),
        lambda: in_a_loop(lambda axes, x, y: axes.plot(x, y, "o", mfc="none")),
        lambda: in_a_loop(lambda axes, x, y: axes.plot(x, y, "o", mfc="white")),
    ],
)
def test_groups_may_have_any_colours(coloured):
    assert judge_of("figure", by_seaborn())(coloured()).status == "right"
    assert judge_of("figure", by_seaborn(None))(coloured()).status == "right"


def test_the_solutions_hue_is_wanted_unless_it_is_a_gradient():
    verdict = judge_of("figure", sns.relplot(HOUSES, x="age", y="price", hue="fuel"))
    assert refused(verdict(by_seaborn(None)), "a colour of its own")
    assert refused(verdict(by_seaborn("heating")), "other groups")
    assert judge_of("figure", by_seaborn(style="heating"))(by_seaborn(None)).status == "wrong"
    rainbow = judge_of("figure", labelled().scatter([1, 2], [4, 3], c=["red", "blue"]))
    assert rainbow(labelled().scatter([1, 2], [4, 3])).status == "right"
    assert judge_of("figure", by_seaborn("livingArea"))(by_seaborn(None)).status == "right"


def test_points_in_several_layers_or_set_a_little_apart():
    years, groups = np.array([1950, 1960, 1970]), np.array([[0, 2, 3.5], [1, 5, 4.5]])

    def draw(*layers):
        axes = labelled()
        for layer in layers:
            axes.plot(*layer)
        return axes

    verdict = judge_of("figure", draw(*((years, group, "o") for group in groups)))
    lines, bounds = [(years, g, "o-") for g in groups], [(years, g - 0.2, ":") for g in groups]
    assert verdict(draw(*lines, *bounds)).status == "right"
    assert verdict(draw(lines[1], (years[1:], groups[0, 1:]), (1950, 0, "o"))).status == "right"
    assert verdict(draw((years - 1, groups[0], "o"), (years + 1, groups[1], "o"))).status == "right"
    assert verdict(draw(lines[0], *bounds)).status == "wrong"
    assert verdict(draw((years - 5, groups[0], "o"), (years, groups[1], "o"))).status == "wrong"
    evenly = draw(*((group, "o") for group in groups))
    evenly.set_xticks(range(3), years)
    assert verdict(evenly).status == "right"


def test_a_few_markers_may_be_added_to_a_scatter():
    def with_more(rows):
        return by_seaborn(None).scatter(rows["age"] + 0.5, rows["price"], c="red")

    verdict = judge_of("figure", by_seaborn(None))
    assert verdict(with_more(HOUSES.head(10))).status == "right"
    assert refused(verdict(with_more(HOUSES.head(100))), "too many points")
    old = HOUSES["age"] > 100
    without_old = judge_of("figure", sns.scatterplot(HOUSES[~old], x="age", y="price"))
    assert refused(without_old(by_seaborn(old)), "too many points")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(("scale", "score"), [({}, 1), ({"y": "log"}, 0)])
def test_the_scales_of_seaborn_objects(scale, score):
    for wanted, expected in [("linear", score), ("log", 1 - score)]:
        verdict = judge_of("figure", labelled(yscale=wanted).scatter(HOUSES.age, HOUSES.price))
        plot = so.Plot(HOUSES, x="age", y="price").add(so.Dot()).scale(**scale)
        plot.on(axes := labelled()).plot()
        assert verdict(axes).score == expected


def test_facets_in_any_order():
    def facets(*levels):
        return sns.relplot(HOUSES, x="age", y="price", col="fuel", col_order=levels)

    verdict = judge_of("figure", facets("gas", "oil"))
    assert verdict(facets("oil", "gas")).status == "right"
    assert refused(verdict(facets("oil", "electric")), "too few points")
    assert verdict(facets("gas", "gas")).status == "wrong"
    mistitled = facets("oil", "gas")
    for axes, level in zip(mistitled.axes.flat, ["gas", "oil"], strict=True):
        axes.set_title("")
        axes.set_title(f"fuel: {level}", loc="left")
    assert verdict(mistitled).status == "wrong"


def test_points_may_be_joined_only_from_left_to_right():
    verdict = judge_of("figure", labelled().scatter([1, 3, 2, 4], [5, 1, 7, 2]))
    assert verdict(labelled().plot([1, 2, 3, 4], [5, 7, 1, 2])).status == "right"
    assert refused(verdict(labelled().plot([1, 3, 2, 4], [5, 1, 7, 2], "o-")), "back and forth")


@pytest.mark.parametrize("draw", ["plot", "scatter", "errorbar"])
def test_a_legend_may_be_reworded_but_not_swapped(draw):
    def curves(*labels):
        axes = labelled()
        for label, errors in zip(labels, [[1, 2, 4], [9, 6, 5]], strict=True):
            getattr(axes, draw)([1, 2, 3], errors, label=label)
        return axes

    verdict = judge_of("figure", curves("Training", "Test"))
    for labels in [("train MSE", "test MSE"), ("A", "B"), ("not the test", "held out")]:
        assert verdict(curves(*labels)).status == "right"
    assert refused(verdict(curves("test MSE", "train MSE")), "wrong series")


@pytest.mark.parametrize("frequency", ["D", "B", "h", "W", "MS", "ME", "QE", "YS"])
def test_a_time_series_from_either_library_and_whole(frequency):
    sales = HOUSES["price"].head(40).set_axis(pd.date_range("2020", periods=40, freq=frequency))
    ways = [lambda s: s.plot(ax=labelled()), lambda s: sns.lineplot(s, ax=labelled())]
    for solution in ways:
        verdict = judge_of("figure", solution(sales))
        assert [verdict(draw(sales)).score for draw in ways] == [1, 1]
        assert [verdict(draw(sales.head(25))).score for draw in ways] == [0, 0]


def test_capped_error_bars_are_not_data():
    verdict = judge_of("figure", sns.barplot(HOUSES, x="fuel", y="price", capsize=0.2))
    assert verdict(MEANS.plot.bar(ax=labelled())).status == "right"


def test_bars_in_any_order_and_direction():
    verdict = judge_of("figure", MEANS.plot.bar(ax=labelled()))
    assert verdict(MEANS.sort_values().plot.barh(xlabel="$", ax=labelled())).status == "right"
    assert verdict(sns.barplot(HOUSES, x="fuel", y="price", ax=labelled())).status == "right"
    swapped = pd.Series(MEANS.to_numpy(), MEANS.index[::-1])
    assert refused(verdict(swapped.plot.bar(ax=labelled())), "bars")


def test_histograms_from_either_library():
    verdict = judge_of("figure", sns.histplot(HOUSES["price"], bins=12, ax=labelled()))
    assert verdict(labelled().hist(HOUSES["price"], bins=12)).status == "right"
    assert refused(verdict(sns.histplot(HOUSES["age"], bins=12, ax=labelled())), "bars")


def test_names_and_choices():
    names = judge_of("names", ["age:fuel", "rooms"])
    assert names(pd.Index(["Rooms", "fuel:age"])).status == "right"
    assert refused(names("rooms"), "missing")
    assert refused(names(["rooms", 1989]), "`1989`")
    assert refused(names(["rooms", "age:fuel", "age"]), "`age`")
    choice = judge_of("choice", "b", wrong={})
    assert choice(" (B) ").status == "right"
    assert choice("...").status == "blank"
    assert refused(choice(["a", "b"]), "one letter")


@pytest.mark.parametrize("loader", ["saratoga", "ames", "rossmann", "tractors", "bikeshare"])
def test_probe_rows_survive_the_key(loader):
    rows = getattr(ho.datasets, loader)().iloc[::97]
    rows = rows.assign(band=pd.cut(np.arange(len(rows)), 3), gap=np.nan)
    stored = json.loads(json.dumps(arguments.encode(rows)))
    pd.testing.assert_frame_equal(arguments.decode(stored), rows)


FIELDS = ["problem", "details", "number", "size", "columns", "labels", "panels", "results", "sizes"]
forged = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(["blank", "rows", "x"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(FIELDS), forged), st.sampled_from(["table", "number"]))
def test_forged_data_never_breaks_the_judge(answer, kind):
    reference = capture(MEANS if kind == "table" else 1234.5678, kind, {}, {})
    assert judge(Exercise("x", kind, 1, reference=reference), answer).score == 0
