import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import heldout as ho


@pytest.fixture(scope="module")
def fit():
    return smf.ols("np.log(lifeExp) ~ C(year) + continent", ho.datasets.gapminder()).fit()


@pytest.fixture
def ax():
    figure, axes = plt.subplots()
    yield axes
    assert axes.get_xlabel() and axes.get_ylabel()
    plt.close(figure)


def test_numeric_levels_run_along_x_as_percentages(fit, ax):
    assert ho.plots.coefficients(fit, "year", percent=True, ax=ax) is ax
    table = ho.extract_coef(fit, "year")
    percent = 100 * (np.exp(table[["estimate", "conf_low", "conf_high"]].to_numpy()) - 1)
    np.testing.assert_allclose(ax.lines[0].get_xydata(), np.c_[table["level"], percent[:, 0]])
    np.testing.assert_allclose(np.array(ax.collections[0].get_segments())[..., 1], percent[:, 1:])


def test_names_run_down_y_beside_their_own_estimates(fit, ax):
    ho.plots.coefficients(ho.extract_coef(fit, "continent"), sort=True, ax=ax)
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["Oceania", "Europe", "Americas", "Asia"] and ax.yaxis_inverted()
    assert list(ax.lines[0].get_xdata()) == [fit.params[f"continent[T.{n}]"] for n in names]


@pytest.mark.parametrize(("variable", "along"), [("year", 0), ("continent", 1)])
def test_overlaid_series_stand_side_by_side_and_keep_their_data(fit, ax, variable, along):
    ax.set_prop_cycle(color=["red", "blue"])
    for _ in range(2):
        ho.plots.coefficients(fit, variable, ax=ax)
    first, second = (series.lines[0] for series in ax.containers)
    np.testing.assert_array_equal(first.get_xydata(), second.get_xydata())

    def lanes(colour):
        """The columns, or rows, of pixels that hold this colour."""
        ax.figure.canvas.draw()
        pixels = np.asarray(ax.figure.canvas.buffer_rgba())[..., :3].astype(int)
        return np.flatnonzero((np.abs(pixels - colour).max(axis=2) < 100).any(axis=along))

    assert lanes([255, 0, 0]).min() < lanes([0, 0, 255]).min()
    first.set_visible(False)
    second.set_visible(False)
    red, blue = lanes([255, 0, 0]), lanes([0, 0, 255])
    assert min(len(red), len(blue)) >= len(first.get_xydata()) and not set(red) & set(blue)


def test_predictions_are_on_x(ax):
    assert ho.plots.actual_vs_predicted([1, 2], [3, 5], ax=ax) is ax
    assert ax.collections[0].get_offsets().tolist() == [[3, 1], [5, 2]]
    assert ax.lines[0].get_xydata().tolist() == [[1, 1], [5, 5]]


def test_residuals_of_a_fit(fit, ax):
    assert ho.plots.residuals(fit, ax=ax) is ax
    np.testing.assert_allclose(ax.collections[0].get_offsets(), np.c_[fit.fittedvalues, fit.resid])


def test_error_curves_average_the_repeats_and_label_a_log_axis_plainly(ax):
    errors = pd.DataFrame(
        {"model": [2, 1, 2, 1], "train_rmse": [61, 64, 63, 66], "test_rmse": [70, 66, 72, 68]}
    )
    ho.plots.error_curves(errors * 1000, log=True, ax=ax)
    drawn = {line.get_color(): line.get_ydata().tolist() for line in ax.lines}
    assert drawn == {ho.plots.TRAIN: [65000, 62000], ho.plots.TEST: [67000, 71000]}
    assert "64000" in [label.get_text() for label in ax.get_yticklabels(minor=True)]
    with pytest.raises(ValueError, match="no column 'degree'"):
        ho.plots.error_curves(errors, "degree")


@pytest.fixture(scope="module")
def lasso():
    return ho.lasso_cv("price ~ age + livingArea + fuel", ho.datasets.saratoga())


def test_the_lasso_path_names_the_first_term_to_enter(lasso, ax):
    first = ho.plots.lasso_path(lasso, labels=1, ax=ax).lines[0]
    assert first.get_label() == "livingArea"
    drawn = dict(first.get_xydata())
    assert drawn[lasso.lambda_1se] == pytest.approx(lasso.coef(penalty="1se")["livingArea"])


def test_the_cv_curve_is_lowest_at_lambda_min(lasso, ax):
    curve, marker, _ = ho.plots.cv_curve(lasso, ax=ax).lines
    assert curve.get_xdata()[np.argmin(curve.get_ydata())] == marker.get_xdata()[0]
