# %% [markdown]
# # Problem set 6 · Penalties, uncertainty and a benchmark
#
# This set asks you to steady a model with a penalty, to say how sure you are of a slope and of a
# prediction, and to make a linear model answer to a more flexible one.
#
# It has four parts, and each starts afresh, so if you are stuck on one, go on to the next. Your
# questions are your own: a classmate has other columns, rows and numbers. Do not round your
# answers.
#
# **After lessons** 11, 13 and 14. **Time:** about 60 minutes.

# %% tags=["author"]
from heldout_grader.authoring import exercise

TABLES = ["colleges", "diamonds"]

# %% [markdown]
# ## The table
#
# {{table.story}}

# %%
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import heldout as ho

ho.setup()
data = {{table.load}}
data.head()

# %% [markdown]
# ## Part 1: The LASSO
#
# With many coefficients and few rows, least squares chases noise. A penalty on the coefficients'
# size gives up a little fit for a steadier model.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=3)
inputs = Columns([x, *draw.numbers(3, distinct=3)])
size, seed = draw.one_of(*range(45, 76)), draw.seed()
folds, fold_seed = draw.one_of(4, 5, 6, 8), draw.seed()
units = draw.options(
    "Nothing but that input's coefficients, as the inputs are standardised first.",
    {
        "That input is dropped sooner, as its larger numbers attract more penalty.": (
            "The penalty falls on coefficients, and is applied after the units have been removed."
        ),
        "That input is kept longer, as its smaller coefficient attracts less penalty.": (
            "That would happen on raw inputs, which is why `ho.lasso_cv` does not use them."
        ),
        "The best penalty is a thousand times larger, and the predictions are as before.": (
            "The penalty's size follows the target's units. An input's units are removed first."
        ),
    },
)

# %% [markdown]
# ### Exercise: Hold a contest
#
# Shuffle the table with `ho.shuffle(data, seed={{seed}})`. Call its first {{size}} rows `few`, and
# the others `rest`. The model predicts {{y.words}} from {{inputs.words}}, and from the interaction
# of every pair of them.
#
# Fit it to `few` by least squares, and again with
# `ho.lasso_cv(..., folds={{folds}}, seed={{fold_seed}})`, calling that result `lasso`. Store as
# `contest` a Series of three RMSEs on `rest`: `ols` for least squares, and `min` and `1se` for the
# LASSO at those two penalties.

# %%
shuffled = ho.shuffle(data, seed={{seed}})
few, rest = shuffled.iloc[: {{size}}], shuffled.iloc[{{size}} :]
formula = "{{y}} ~ ({{inputs}})**2"
lasso = ho.lasso_cv(formula, few, folds={{folds}}, seed={{fold_seed}})
predictions = {
    "ols": smf.ols(formula, few).fit().predict(rest),
    "min": lasso.predict(rest, "min"),
    "1se": lasso.predict(rest, "1se"),
}
contest = pd.Series({name: ho.rmse(rest["{{y}}"], each) for name, each in predictions.items()})

# %%
least_squares = smf.ols(formula, few).fit()
on_few = [least_squares.fittedvalues, lasso.predict(few, "min"), lasso.predict(few, "1se")]
exercise.table(
    "contest",
    points=2,
    starter="""
    lasso = ...
    contest = ...
    """,
    hints=[
        "There is one formula, two fits and three sets of predictions.",
        '`lasso.predict(rows, "min")` and `lasso.predict(rows, "1se")` choose the penalty.',
    ],
    mistakes={
        "These are training errors, which least squares always wins. Score `rest`.": lambda: (
            pd.Series([ho.rmse(few["{{y}}"], each) for each in on_few], contest.index)
        ),
        "The two penalties have changed places.": lambda: contest.set_axis(["ols", "1se", "min"]),
    },
    how="Both methods see only the few rows, and the LASSO picks its penalties by cross-validation "
    "within them. All three sets of predictions are then scored on the same other rows.",
    why="Least squares is the LASSO with no penalty. A penalty helps most when rows are few beside "
    "the coefficients, but on one sample any of the three can win.",
)

# %% tags=["author"]
assert least_squares.model.rank == len(least_squares.params), "The model is rank-deficient."

# %% [markdown]
# ### Exercise: Change the units
#
# Suppose that you multiply `{{x}}` by 1,000, as if changing its units, and run `ho.lasso_cv` again.
# What changes? Set `new_units` to a letter.
#
# {{units.text}}

# %%
new_units = "{{units.right}}"

# %%
exercise.choice(
    "new_units",
    points=0.5,
    wrong={{units.wrong}},
    hints=[
        "What does `ho.lasso_cv` do to each column before it applies the penalty?",
        "A column divided by its standard deviation is the same in any units.",
    ],
    how="Standardising turns the rescaled columns into the very same columns as before. The fit is "
    "the same, and its coefficients are converted back to the new units.",
    why="A penalty treats inputs alike only if they are on one scale. scikit-learn leaves that "
    "to you, as Part 4 shows.",
)

# %% [markdown]
# ## Part 2: How sure is a slope?
#
# The usual standard error assumes that the errors have the same spread everywhere. Here are two
# ways to do without that assumption.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=10)
size, seed = draw.size(300), draw.seed()
first, count = draw.seed(), draw.one_of(150, 200, 250)

# %% [markdown]
# ### Exercise: Usual and robust
#
# Let `sample` be the rows `ho.shuffle(data, seed={{seed}}).head({{size}})`. On them, regress
# {{y.words}} on {{x.words}}. Store as `slope_errors` the slope's usual standard error and its
# robust one, of the kind `"HC3"`, in that order.

# %%
sample = ho.shuffle(data, seed={{seed}}).head({{size}})
line = smf.ols("{{y}} ~ {{x}}", sample)
slope_errors = [line.fit().bse["{{x}}"], line.fit(cov_type="HC3").bse["{{x}}"]]

# %%
exercise.table(
    "slope_errors",
    points=1.5,
    starter="""
    sample = ...
    slope_errors = ...
    """,
    hints=[
        "The line is the same both times. Only the way of judging it differs.",
        '`.fit(cov_type="HC3")` gives robust errors, and `.bse` holds them.',
    ],
    mistakes={
        "These are the intercept's standard errors.": lambda: [
            line.fit().bse["Intercept"],
            line.fit(cov_type="HC3").bse["Intercept"],
        ],
        'That is the kind `"HC0"`. Ask for `"HC3"`.': lambda: [
            slope_errors[0],
            line.fit(cov_type="HC0").bse["{{x}}"],
        ],
    },
    how="The model is fitted twice, and `cov_type` changes only its standard errors. `.bse` is "
    "labelled like `.params`.",
    why="The robust error is the larger when the big residuals belong to rows with extreme inputs, "
    "which are the rows that steer the slope. Both assume independent rows.",
)

# %% [markdown]
# ### Exercise: Bootstrap it
#
# Draw {{count}} resamples, each as `sample.sample(frac=1, replace=True, random_state=number)`, for
# each `number` in `range({{first}}, {{first + count}})`. Find the slope in each:
# `np.polyfit(inputs, targets, 1)[0]` is a quick way.
#
# Store the 2.5% and 97.5% quantiles of the slopes, from `np.quantile`, as `slope_interval`.

# %%
slopes = []
for number in range({{first}}, {{first + count}}):
    again = sample.sample(frac=1, replace=True, random_state=number)
    slopes.append(np.polyfit(again["{{x}}"], again["{{y}}"], 1)[0])
slope_interval = np.quantile(slopes, [0.025, 0.975])

# %%
exercise.table(
    "slope_interval",
    points=2,
    needs=["slope_errors"],
    hints=[
        "Resample whole rows, so that each input stays with its own target.",
        "Collect the slopes in a list. `np.quantile` takes fractions, such as 0.025.",
    ],
    mistakes={
        "These quantiles leave out 5% on each side, which makes a 90% interval.": lambda: (
            np.quantile(slopes, [0.05, 0.95])
        ),
        "`np.percentile` counts from 0 to 100. Use `np.quantile`.": lambda: np.percentile(
            slopes, [0.025, 0.975]
        ),
        "That is the usual interval. Take quantiles of the resampled slopes.": lambda: (
            line.fit().conf_int().loc["{{x}}"].to_numpy()
        ),
    },
    how="Each resample has as many rows as the sample, some repeated. Its slope is one that "
    "another sample might have given, and the middle 95% of those slopes is the interval.",
    why="Resampling rows keeps any unequal spread, so a quarter of this width is usually close to "
    "the robust standard error.",
)

# %% [markdown]
# ## Part 3: A range with a guarantee
#
# A split-conformal interval needs no assumption about the shape of the errors. It measures them on
# rows that the model has not seen.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=3)
other = draw.number()
level, seed = draw.one_of(70, 75, 80, 85, 90), draw.seed()
fitting = draw.size(min(len(table.data), 1000) // 2)
measuring = draw.one_of(*range(30, 46))
draw.require((measuring + 1) * level % 100, "a rank that has to be rounded")

# %% [markdown]
# ### Exercise: The margin
#
# Shuffle the table with `ho.shuffle(data, seed={{seed}})`. On its first {{fitting}} rows, regress
# {{y.words}} on {{x.words}} and {{other.words}}. The next {{measuring}} rows are for calibration,
# and all the others are for testing.
#
# Find the split-conformal margin for {{level}}% coverage, and store it as `margin`. With $n$
# calibration rows and coverage $c$, it is the $k$-th smallest absolute error, where $k$ is
# $c\,(n + 1)$ rounded up.

# %%
mixed = ho.shuffle(data, seed={{seed}})
fit_rows, later = mixed.iloc[: {{fitting}}], mixed.iloc[{{fitting}} :]
calibration, test_rows = later.iloc[: {{measuring}}], later.iloc[{{measuring}} :]
plane = smf.ols("{{y}} ~ {{x}} + {{other}}", fit_rows).fit()
sizes = np.sort(np.abs(calibration["{{y}}"] - plane.predict(calibration)))
rank = int(np.ceil({{level}} / 100 * (len(sizes) + 1)))
margin = sizes[rank - 1]

# %%
exercise.number(
    "margin",
    points=1.5,
    hints=[
        "Use the errors on the calibration rows, without their signs, in order of size.",
        "`int(np.ceil(...))` rounds up. Python counts from 0, so the smallest is at position 0.",
    ],
    mistakes={
        "That is one place too far: the k-th smallest is at position `k - 1`.": lambda: sizes[rank],
        "These are the errors on the rows that the model was fitted to.": lambda: np.sort(
            np.abs(plane.resid)
        )[int(np.ceil({{level}} / 100 * (len(fit_rows) + 1))) - 1],
    },
    how="The model is fitted to the first piece and measured on the second. Its misses' sizes are "
    "sorted, and the margin is the one at the rank that the formula gives.",
    why="A new row's error is as likely to fall in any one place among these as in another. So it "
    "is within the margin at least {{level}}% of the time, on average over samples.",
)

# %% [markdown]
# ### Exercise: For whom does it hold?
#
# A test row is *covered* if its `{{y}}` is within `margin` of its prediction. Divide the test rows
# at the median of their predictions: those at or below it, and those above it. Store the share that
# is covered in the lower half and in the upper half, in that order, as `coverage`.

# %%
predicted = plane.predict(test_rows)
covered = (test_rows["{{y}}"] - predicted).abs() <= margin
is_upper = predicted > predicted.median()
coverage = [covered[~is_upper].mean(), covered[is_upper].mean()]

# %%
signed = test_rows["{{y}}"] - predicted <= margin
exercise.table(
    "coverage",
    points=1.5,
    needs=["margin"],
    hints=[
        "Make two columns of `True` and `False`: covered or not, and upper half or not.",
        "The mean of the first, among the rows picked by the second, is a share.",
    ],
    mistakes={
        "Rows far below their prediction count as covered here. Take absolute errors.": lambda: [
            signed[~is_upper].mean(),
            signed[is_upper].mean(),
        ],
        "These are the shares that were missed.": lambda: [1 - share for share in coverage],
    },
    how="One comparison marks the covered rows, and another the upper half. Each share is the mean "
    "of the first marker within one half.",
    why="The guarantee is for all rows together. One margin is too wide where errors are small and "
    "too narrow where they are large, so the halves can differ a good deal.",
)

# %% [markdown]
# ## Part 4: Beyond straight lines
#
# Ridge regression is a linear model with another penalty. Gradient boosting is not linear at all,
# and shows how much a linear model leaves on the table.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=3)
inputs = Columns([x, *draw.numbers(2)])
share, seed = draw.one_of(0.6, 0.65, 0.7, 0.75), draw.seed()
alpha = draw.one_of(15, 20, 25, 30, 40, 50, 60, 80)
trees, depth = draw.one_of(30, 40, 50, 60), draw.one_of(2, 3)

# %% [markdown]
# ### Exercise: A pipeline
#
# Split the table with `ho.random_split(data, train={{share}}, seed={{seed}})`, into `train` and
# `test`. Build a scikit-learn pipeline that standardises {{inputs.words}}, and then predicts
# {{y.words}} by ridge regression with `alpha={{alpha}}`. Fit it to `train`, and call it `ridge`.

# %%
train, test = ho.random_split(data, train={{share}}, seed={{seed}})
features = {{inputs.names}}
ridge = make_pipeline(StandardScaler(), Ridge(alpha={{alpha}})).fit(train[features], train["{{y}}"])

# %%
exercise.model(
    "ridge",
    rows=train,
    points=1.5,
    starter="""
    train, test = ..., ...
    ridge = ...
    """,
    hints=[
        "The pipeline has two steps: the scaler, and then the model.",
        "`make_pipeline(first, second).fit(inputs, target)` takes a data frame of the inputs.",
    ],
    mistakes={
        "The inputs are not standardised, so the penalty depends on their units.": lambda: Ridge(
            alpha={{alpha}}
        ).fit(train[features], train["{{y}}"]),
        "This has the default penalty. Set `alpha`.": lambda: make_pipeline(
            StandardScaler(), Ridge()
        ).fit(train[features], train["{{y}}"]),
    },
    how="`make_pipeline` joins the scaler and the model, so that one `.fit` learns the scales and "
    "the coefficients from the training rows.",
    why="The pipeline keeps the training rows' means and spreads, and applies them to whatever it "
    "predicts. Test rows cannot leak into the scaling.",
)

# %% [markdown]
# ### Exercise: The benchmark
#
# Fit `GradientBoostingRegressor(n_estimators={{trees}}, max_depth={{depth}}, random_state=0)` to
# the same rows, with the same inputs in the order given above. Store as `test_errors` the RMSE on
# `test` of `ridge` and of the boosted trees, in that order.

# %%
boosted = GradientBoostingRegressor(n_estimators={{trees}}, max_depth={{depth}}, random_state=0)
boosted.fit(train[features], train["{{y}}"])
test_errors = [ho.rmse(test["{{y}}"], model.predict(test[features])) for model in (ridge, boosted)]

# %%
exercise.table(
    "test_errors",
    points=1.5,
    needs=["ridge"],
    hints=[
        "Trees need no scaling. Every scikit-learn model has the same `.fit` and `.predict`.",
        "Give `predict` the same columns as `fit`, and pass its result to `ho.rmse`.",
    ],
    mistakes={
        "These are training errors, which flatter the trees. Score `test`.": lambda: [
            ho.rmse(train["{{y}}"], model.predict(train[features])) for model in (ridge, boosted)
        ],
        "`.score` gives R², not an error.": lambda: [
            model.score(test[features], test["{{y}}"]) for model in (ridge, boosted)
        ],
    },
    how="The trees are fitted to the same columns and rows as the pipeline, and both models are "
    "scored on the same test rows.",
    why="If the trees do clearly better, there are curves or interactions that the linear model "
    "lacks. If not, these trees found little for it to miss.",
)

# %% [markdown]
# ### Exercise: Recommend one
#
# Your client must choose between your two models of `{{y}}`. In three to five sentences, recommend
# one, quoting your `test_errors`. Say how you would find out whether the gap between them is more
# than luck, and give one consideration other than accuracy.

# %% [markdown]
# I would recommend the model with the lower test RMSE if the gap is large enough to matter in
# {{y.unit}}, and otherwise ridge. Both figures come from one set of test rows, so I would bootstrap
# those rows, scoring both models on each resample, and see whether the interval for the difference
# includes zero. Repeating the split would also show the luck of the training rows. Beyond accuracy,
# ridge has three coefficients that can be read and checked, and it continues a trend outside the
# range of the training rows, where trees predict a constant.

# %%
exercise.written(
    "recommendation",
    points=3,
    rubric=[
        "Makes a recommendation that follows from their own two errors. (1 point)",
        "Compares the models on the same resamples, splits or folds. (1 point)",
        "Gives a real consideration, such as explanation or extrapolation. (1 point)",
    ],
)
