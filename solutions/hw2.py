# %% [markdown]
# # Problem set 2 · Categories and overfitting
#
# Indicators, bands and polynomials all let a linear model bend. This set asks you to use them and
# read them on a new table, and then to find out how much bending the data can support.
#
# It has four parts, and each starts afresh, so if you are stuck on one, go on to the next. Your
# questions are your own: a classmate has other columns, rows and numbers. Do not round your
# answers.
#
# **After lessons** 03 and 04. **Time:** about 60 minutes.

# %% tags=["author"]
from heldout_grader.authoring import exercise

TABLES = ["cars", "diamonds", "computers"]

# %% [markdown]
# ## The table
#
# {{table.story}}

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import heldout as ho
from heldout import poly

ho.setup()
data = {{table.load}}
data.head()

# %% [markdown]
# ## Part 1: Categories
#
# A category enters a regression as indicators, one for each level but the baseline. So every
# coefficient is a comparison with the baseline, whether or not that is the one you want.

# %% tags=["draw"]
y = draw.target()
g = draw.category(fewest=3)
x = draw.number(related_to=y, distinct=5)
size, seed = draw.size(), draw.seed()
baseline = min(table.data[g.name])
first, second = draw.levels(g, 2)
draw.require(baseline not in (first, second), "a category with three levels")
moved = draw.options(
    "The intercept and the indicators' coefficients change, and no prediction does.",
    {
        f"The indicators' coefficients change, and so does the coefficient of `{x}`.": (
            "The new indicators carry the same information as the old, so the slope has no "
            "reason to move."
        ),
        f"The intercept changes, and so do the predictions for the level `{first}`.": (
            "Each level still gets a line of its own height, and least squares puts it in the "
            "same place."
        ),
        "The indicators' coefficients change their names, and keep their values.": (
            "Each is a difference from the baseline, and the baseline has moved."
        ),
    },
)

# %% [markdown]
# ### Exercise: A line for each level
#
# Take the rows `ho.shuffle(data, seed={{seed}}).head({{size}})`, and call them `sample`. On them,
# regress {{y.words}} on {{x.words}} and {{g.words}}, with no interaction. Call the fitted model
# `level_fit`.

# %%
sample = ho.shuffle(data, seed={{seed}}).head({{size}})
level_fit = smf.ols("{{y}} ~ {{x}} + {{g}}", sample).fit()

# %%
exercise.model(
    "level_fit",
    starter="""
    sample = ...
    level_fit = ...
    """,
    hints=[
        "A column of text is treated as a category, and gets its indicators by itself.",
        "Join the two inputs with `+`.",
    ],
    mistakes={
        "`*` adds an interaction, which gives each level its own slope. Use `+`.": lambda: smf.ols(
            "{{y}} ~ {{x}} * {{g}}", sample
        ).fit(),
        "This is fitted to the whole table. Fit it to `sample`.": lambda: smf.ols(
            "{{y}} ~ {{x}} + {{g}}", data
        ).fit(),
    },
    how="The formula turns the text column into one indicator for each level but the first in "
    "alphabetical order, which is the baseline.",
    why="The model is a set of parallel lines: one slope for all, and a height for each level.",
)

# %% [markdown]
# ### Exercise: Neither is the baseline
#
# Two {{table.rows}} are the same in `{{x}}`. For the first, `{{g}}` is `"{{first}}"`, and for the
# second it is `"{{second}}"`. Store as `contrast` the prediction of `level_fit` for the first,
# minus its prediction for the second.

# %%
contrast = level_fit.params["{{g}}[T.{{first}}]"] - level_fit.params["{{g}}[T.{{second}}]"]

# %%
level_means = sample.groupby("{{g}}")["{{y}}"].mean()
exercise.number(
    "contrast",
    points=1.5,
    needs=["level_fit"],
    hints=[
        "Each indicator's coefficient compares its level with the baseline.",
        "Look at `level_fit.params`. You need two of its entries.",
    ],
    mistakes={
        "That compares the first level with the baseline, not with the second.": lambda: (
            level_fit.params["{{g}}[T.{{first}}]"]
        ),
        "That is the gap between two plain means, which holds nothing fixed.": lambda: (
            level_means["{{first}}"] - level_means["{{second}}"]
        ),
    },
    how="Both coefficients are measured from the baseline. Subtract one from the other, and the "
    "baseline cancels, as do the intercept and the slope.",
    why="Any two levels can be compared from one fit. This gap is at equal `{{x}}`, so it need "
    "not match the gap between the two levels' plain means.",
)

# %% [markdown]
# ### Exercise: Move the baseline
#
# Suppose that you refit `level_fit` with `"{{first}}"` as the baseline. What happens? Set
# `new_baseline` to a letter.
#
# {{moved.text}}

# %%
new_baseline = "{{moved.right}}"

# %%
exercise.choice(
    "new_baseline",
    points=0.5,
    wrong={{moved.wrong}},
    hints=[
        "Picture the parallel lines. Does renaming one of them move any?",
        "You can try it: `C(column, Treatment('level'))` sets the baseline.",
    ],
    how="Either set of indicators can give each level any height, so the best fit is the same. "
    "Only the level that heights are measured from changes.",
    why="The baseline is a matter of bookkeeping. Choose the one that makes the table easiest to "
    "read.",
)

# %% [markdown]
# ## Part 2: Bending a linear model
#
# Indicators can also free a model from a single straight line: by cutting a number into bands, or
# by giving each level a slope of its own.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=10)
g = draw.category()
low, high = draw.value(x, 0.2, 0.4), draw.value(x, 0.6, 0.8)
draw.require(low < high < table.data[x.name].max(), "a numeric input that can be cut into bands")
level = draw.level(g)
draw.require(level != min(table.data[g.name]), "a category with two levels")
size, seed = draw.size(), draw.seed()

# %% [markdown]
# ### Exercise: Three bands
#
# Cut {{x.words}} into three bands: `low`, up to and including {{low}}; `middle`, above that and up
# to and including {{high}}; and `high`, for the rest.
#
# Imagine regressing {{y.words}} on the band alone, by least squares, on all of `data`. What would
# that model predict in each band? Store a Series with those three labels as `band_predictions`.

# %%
edges = [-np.inf, {{low}}, {{high}}, np.inf]
band = pd.cut(data["{{x}}"], edges, labels=["low", "middle", "high"])
band_predictions = data["{{y}}"].groupby(band, observed=True).mean()

# %%
exercise.table(
    "band_predictions",
    points=1.5,
    hints=[
        "With one category as its only input, least squares predicts a familiar summary.",
        "`pd.cut(values, edges, labels=...)` makes the bands. An edge may be `np.inf`.",
    ],
    mistakes={
        "These are medians, which absolute loss would predict. This is least squares.": lambda: (
            data["{{y}}"].groupby(band, observed=True).median()
        ),
        "These are the coefficients. Add the intercept to each indicator's.": lambda: (
            band_predictions - [0, band_predictions["low"], band_predictions["low"]]
        ),
    },
    how="`pd.cut` puts a value that falls on an edge in the lower band, as asked. Least squares on "
    "indicators alone predicts each group's mean, so `groupby` gives the answer without a fit.",
    why="The three heights are free to rise, fall or turn, which one slope could not. The price is "
    "that every {{table.row}} in a band gets the same prediction.",
)

# %% [markdown]
# ### Exercise: A slope of its own
#
# On the rows `ho.shuffle(data, seed={{seed}}).head({{size}})`, regress `{{y}}` on `{{x}}` as a
# number, on {{g.words}}, and on their interaction.
#
# Among {{table.rows}} whose `{{g}}` is `"{{level}}"`, by how much does the prediction change when
# `{{x}}` rises by one? Store it as `level_slope`.

# %%
slope_rows = ho.shuffle(data, seed={{seed}}).head({{size}})
slopes = smf.ols("{{y}} ~ {{x}} * {{g}}", slope_rows).fit().params
level_slope = slopes["{{x}}"] + slopes["{{x}}:{{g}}[T.{{level}}]"]

# %%
exercise.number(
    "level_slope",
    points=1.5,
    hints=[
        "Write out the model for this level. Which terms are multiplied by the number?",
        "`a * b` in a formula means `a + b + a:b`.",
    ],
    mistakes={
        "That is the baseline level's slope. This level has an interaction term too.": lambda: (
            slopes["{{x}}"]
        ),
        "That is how much this level's slope differs from the baseline's.": lambda: slopes[
            "{{x}}:{{g}}[T.{{level}}]"
        ],
        "Without the interaction, all levels are made to share one slope.": lambda: (
            smf.ols("{{y}} ~ {{x}} + {{g}}", slope_rows).fit().params["{{x}}"]
        ),
    },
    how="The plain coefficient is the baseline's slope, and the interaction is what this level "
    "adds to it. Their sum is this level's slope.",
    why="With a full interaction, this is exactly the slope that you would get by fitting a line "
    "to that level's rows alone.",
)

# %% [markdown]
# ## Part 3: Too much freedom
#
# Every extra coefficient lets a model follow its training rows more closely. With few rows, it soon
# follows their noise.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=20)
size, seed = draw.one_of(*range(30, 51)), draw.seed()
degrees = [1, *sorted(draw.some_of([2, 3, 4], 2)), draw.one_of(6, 7, 8)]

# %% [markdown]
# ### Exercise: Two kinds of error
#
# Shuffle `data` with `ho.shuffle(data, seed={{seed}})`. The first {{size}} rows are the training
# rows, and all the rest are the test rows.
#
# For each degree in `{{degrees}}`, fit a polynomial that predicts {{y.words}} from {{x.words}}.
# Make `errors`, a data frame with one row for each degree, and the columns `degree`, `train_rmse`
# and `test_rmse`.

# %%
shuffled = ho.shuffle(data, seed={{seed}})
few, rest = shuffled.iloc[: {{size}}], shuffled.iloc[{{size}} :]
scores = []
for degree in {{degrees}}:
    curve = smf.ols(f"{{y}} ~ poly({{x}}, {degree})", few).fit()
    train_rmse = ho.rmse(few["{{y}}"], curve.predict(few))
    test_rmse = ho.rmse(rest["{{y}}"], curve.predict(rest))
    scores.append((degree, train_rmse, test_rmse))
errors = pd.DataFrame(scores, columns=["degree", "train_rmse", "test_rmse"])


# %%
def refitted_on_test():
    fits = [smf.ols(f"{{y}} ~ poly({{x}}, {d})", rest).fit() for d in errors["degree"]]
    return errors.assign(test_rmse=[np.sqrt((fit.resid**2).mean()) for fit in fits])


exercise.table(
    "errors",
    points=2,
    hints=[
        "Fit each degree once, on the training rows. Then score that one fit twice.",
        'In a loop, `f"target ~ poly(input, {degree})"` writes the formula.',
    ],
    mistakes={
        "The test rows were fitted to. They should only be predicted.": refitted_on_test,
        "The two columns of errors have changed places.": lambda: errors.assign(
            train_rmse=errors["test_rmse"], test_rmse=errors["train_rmse"]
        ),
    },
    also=[lambda: errors.set_index("degree")],
    how="The loop fits each degree to the few training rows, and `ho.rmse` scores its predictions "
    "for those rows and for the rest. Each pass adds one tuple, and the tuples become the table.",
    why="The training error can only fall as the degree rises, since each polynomial contains the "
    "ones before. The test error has no such guarantee.",
)

# %% tags=["author"]
assert errors["train_rmse"].is_monotonic_decreasing
assert errors["test_rmse"].iloc[-1] > errors["test_rmse"].min()

# %% [markdown]
# ### Exercise: Draw the gap
#
# Plot both columns of `errors` against the degree, as two lines, with a **logarithmic** vertical
# axis. Label both axes, and keep the Axes as `error_plot`.

# %%
_, error_plot = plt.subplots()
error_plot.plot(errors["degree"], errors["train_rmse"], marker="o", label="Training")
error_plot.plot(errors["degree"], errors["test_rmse"], marker="o", label="Test")
error_plot.set(xlabel="Degree", ylabel="RMSE", yscale="log")
error_plot.legend()
plt.show()


# %%
def curves(columns, scale):
    _, ax = plt.subplots()
    for column in columns:
        ax.plot(errors["degree"], errors[column], marker="o")
    ax.set(xlabel="x", ylabel="y", yscale=scale)
    return ax


exercise.figure(
    "error_plot",
    points=0.5,
    needs=["errors"],
    hints=[
        "One call of `.plot` draws one line.",
        '`.set(yscale="log")` changes the axis, and leaves the numbers as they are.',
    ],
    mistakes={
        "The lines are right. Now make the vertical axis logarithmic.": lambda: curves(
            ["train_rmse", "test_rmse"], "linear"
        ),
        "This shows the test error alone. Add the training error.": lambda: curves(
            ["test_rmse"], "log"
        ),
    },
    how="Each column is drawn against the degree on the same Axes. A logarithmic axis keeps the "
    "small errors readable when one is huge.",
    why="Where the test line climbs while the training line falls, the extra coefficients are "
    "being spent on noise. That is overfitting.",
)

# %% [markdown]
# ## Part 4: Choosing fairly
#
# Test rows that have been used to choose a model can no longer judge it. Cross-validation makes
# the choice from the training rows alone.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=20)
folds, fold_seed = draw.one_of(3, 4, 5, 6), draw.seed()
share, seed = draw.one_of(0.6, 0.65, 0.7, 0.75), draw.seed()
top = draw.one_of(3, 4)

# %% [markdown]
# ### Exercise: Take turns
#
# Write `cv_mse(degree, rows)`. It cuts `rows` into folds with
# `ho.kfold(rows, k={{folds}}, seed={{fold_seed}})`. For each fold, it fits to the other rows a
# polynomial of that degree, predicting {{y.words}} from {{x.words}}, and takes its MSE on the
# fold. It returns the mean of the {{folds}} MSEs.


# %%
def cv_mse(degree, rows):
    """The mean, over the folds, of the MSE on the fold that was held out."""
    fold_errors = []
    for others, fold in ho.kfold(rows, k={{folds}}, seed={{fold_seed}}):
        fit = smf.ols(f"{{y}} ~ poly({{x}}, {degree})", others).fit()
        fold_errors.append(ho.mse(fold["{{y}}"], fit.predict(fold)))
    return np.mean(fold_errors)


# %%
def last_fold_only(degree, rows):
    *_, (others, fold) = ho.kfold(rows, k={{folds}}, seed={{fold_seed}})
    fit = smf.ols(f"{{y}} ~ poly({{x}}, {degree})", others).fit()
    return ho.mse(fold["{{y}}"], fit.predict(fold))


def fitted_once(degree, rows):
    fit = smf.ols(f"{{y}} ~ poly({{x}}, {degree})", rows).fit()
    pairs = ho.kfold(rows, k={{folds}}, seed={{fold_seed}})
    return np.mean([(fit.resid[fold.index] ** 2).mean() for _, fold in pairs])


exercise.function(
    "cv_mse",
    points=2,
    calls=[(1, ho.shuffle(data).head(31)), (2, ho.shuffle(data).tail(43))],
    hints=[
        "Each row is held out once. Use the function's `rows`, not `data`.",
        "`for others, fold in ho.kfold(...)` gives the rows to fit on, and the rows to score.",
    ],
    mistakes={
        "This scores the last fold only. Collect every fold's error.": last_fold_only,
        "The model is fitted to all the rows, so it has seen each fold.": fitted_once,
    },
    how="Inside the loop, the model is fitted afresh without the fold, and scored on it. The "
    "errors are kept in a list, and averaged once the loop has ended.",
    why="Every row has been predicted by a model that never saw it, and no test row was touched.",
)

# %% [markdown]
# ### Exercise: Choose, then test once
#
# Split `data` with `ho.random_split(data, train={{share}}, seed={{seed}})`. Using the training
# rows only, find the degree from 1 to {{top}} with the lowest `cv_mse`. Fit that degree to all the
# training rows, and store its RMSE on the test rows as `final_rmse`.

# %%
train, test = ho.random_split(data, train={{share}}, seed={{seed}})
cv_errors = pd.Series({degree: cv_mse(degree, train) for degree in range(1, {{top}} + 1)})
final_fit = smf.ols(f"{{y}} ~ poly({{x}}, {cv_errors.idxmin()})", train).fit()
final_rmse = ho.rmse(test["{{y}}"], final_fit.predict(test))

# %%
exercise.number(
    "final_rmse",
    points=1.5,
    needs=["cv_mse"],
    hints=[
        "Choose on the training rows, refit on them, and only then score the test rows.",
        "Put the errors in a Series labelled by degree, and `.idxmin()` gives the best.",
    ],
    mistakes={
        "That is the cross-validated error. Now score the test rows.": lambda: np.sqrt(
            cv_errors.min()
        ),
        "That is the training error. Score the test rows.": lambda: np.sqrt(
            (final_fit.resid**2).mean()
        ),
    },
    how="`cv_mse` is called on the training rows for each degree, and `.idxmin()` picks one. "
    "Only the refitted winner meets the test rows.",
    why="The test rows had no say in the choice, so this is a fair estimate of the error on new "
    "{{table.rows}}.",
)

# %% [markdown]
# ### Exercise: A tempting short cut
#
# A colleague skips the cross-validation. He fits twenty polynomials for `{{y}}` to the training
# rows, keeps the one with the lowest RMSE on the test rows, and reports that RMSE. "The test rows
# were never used for fitting," he says.
#
# In three or four sentences, say in which direction his figure tends to be wrong, why, and what he
# can do about it now.

# %% [markdown]
# His figure tends to be too low. Each test RMSE is the model's true error plus some luck with those
# particular rows, and by keeping the lowest of twenty he has picked partly for good luck, which new
# {{table.rows}} will not repeat. Choosing the degree is part of building the model, so the test
# rows were used after all. He should choose by cross-validation on the training rows and, having
# seen these test rows, ideally score the choice on fresh ones.

# %%
exercise.written(
    "short_cut",
    points=3,
    rubric=[
        "Says that the figure tends to be too optimistic. (1 point)",
        "Explains that picking the best of many scores picks up luck in the test rows. (1 point)",
        "Proposes cross-validation or a separate validation set, or fresh test rows. (1 point)",
    ],
)
