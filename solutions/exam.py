# %% [markdown]
# # Exam · Predictive linear models
#
# This paper samples the course on one table: fitting and reading a model, testing it, choosing
# between models, comparing like with like, and saying how sure you are.
#
# It has five parts, and each starts afresh, so if you are stuck on one, go on to the next. Your
# questions are your own: a classmate has other columns, rows and numbers. Do not round your
# answers.
#
# **After lessons** 01 to 13. **Time:** about 60 minutes.

# %% tags=["author"]
from heldout_grader.authoring import exercise

TABLES = ["diamonds", "cars", "computers"]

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
# ## Part 1: Fit and read

# %% tags=["draw"]
y = draw.target(positive=True)
x = draw.number(related_to=y, distinct=5)
g = draw.category(fewest=3)
size, seed = draw.size(), draw.seed()
first, second = draw.levels(g, 2)
draw.require(min(table.data[g.name]) not in (first, second), "a category with three levels")
at = draw.value(x)

# %% [markdown]
# ### Exercise: A model on the log scale
#
# Let `sample` be the rows `ho.shuffle(data, seed={{seed}}).head({{size}})`. On them, regress the
# logarithm of {{y.words}} on {{x.words}} and {{g.words}}. Call the fitted model `log_fit`.

# %%
sample = ho.shuffle(data, seed={{seed}}).head({{size}})
log_fit = smf.ols("np.log({{y}}) ~ {{x}} + {{g}}", sample).fit()

# %%
exercise.model(
    "log_fit",
    starter="""
    sample = ...
    log_fit = ...
    """,
    hints=["Only the target is transformed.", "Write `np.log(...)` inside the formula."],
    mistakes={
        "This predicts the target itself. Take its logarithm.": lambda: smf.ols(
            "{{y}} ~ {{x}} + {{g}}", sample
        ).fit(),
        "This is fitted to the whole table. Fit it to `sample`.": lambda: smf.ols(
            log_fit.model.formula, data
        ).fit(),
    },
    how="The logarithm goes on the left of `~`. The text column gets an indicator for each level "
    "but its baseline.",
    why="On this scale, each input changes the prediction by a percentage.",
)

# %% [markdown]
# ### Exercise: Compare two levels
#
# At the same `{{x}}`, by what percentage does the predicted `{{y}}` where `{{g}}` is `"{{first}}"`
# differ from that where it is `"{{second}}"`? Store the exact figure as `percent_gap`: 12.5 would
# mean that the first is 12.5% more, and -12.5 that it is 12.5% less.

# %%
log_gap = log_fit.params["{{g}}[T.{{first}}]"] - log_fit.params["{{g}}[T.{{second}}]"]
percent_gap = 100 * (np.exp(log_gap) - 1)

# %%
exercise.number(
    "percent_gap",
    points=1.5,
    needs=["log_fit"],
    hints=[
        "Each coefficient compares its level with the baseline.",
        "Subtract in log points first, and convert afterwards.",
    ],
    mistakes={
        "These are log points. Convert them exactly.": lambda: 100 * log_gap,
        "That compares the first level with the baseline.": lambda: (
            100 * (np.exp(log_fit.params["{{g}}[T.{{first}}]"]) - 1)
        ),
    },
    how="The difference of the two coefficients is the gap in log points, since the baseline "
    "cancels. `np.exp` turns it into a ratio, and so a percentage.",
    why="Log points can be subtracted, and percentages cannot. So the conversion comes last.",
)

# %% [markdown]
# ### Exercise: A range for one
#
# For a new {{table.row}}, `{{x}}` is {{at}} and `{{g}}` is `"{{first}}"`. Use `log_fit` to
# give a 90% prediction interval for its `{{y}}`, in {{y.unit}}. Store the lower and upper ends, in
# that order, as `one_range`.

# %%
newcomer = pd.DataFrame({"{{x}}": [{{at}}], "{{g}}": ["{{first}}"]})
bounds = log_fit.get_prediction(newcomer).summary_frame(alpha=0.1).iloc[0]
one_range = np.exp(bounds[["obs_ci_lower", "obs_ci_upper"]]).tolist()

# %%
exercise.table(
    "one_range",
    points=1.5,
    needs=["log_fit"],
    hints=[
        "Find the interval for the logarithm, and convert each end.",
        "`get_prediction(row).summary_frame(alpha=...)` has two kinds of interval.",
    ],
    mistakes={
        "That is the confidence interval for the mean. Use the `obs_` columns.": lambda: np.exp(
            bounds[["mean_ci_lower", "mean_ci_upper"]]
        ).tolist(),
        "These ends are still logarithms.": lambda: np.log(one_range),
    },
    how="The `obs_` columns bound one new value's logarithm, and `alpha=0.1` leaves 10% outside. "
    "`np.exp` converts both ends.",
    why="The ends need no smearing correction: `exp` keeps values in order, so what was between "
    "them still is.",
)

# %% [markdown]
# ## Part 2: Test on other rows

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=20)
other = draw.number()
unused = draw.number(distinct=10)
degree = draw.one_of(2, 3, 4)
share, seed = draw.one_of(0.6, 0.65, 0.7, 0.75, 0.8), draw.seed()
certain = draw.options(
    "Its RMSE on the training rows is no higher.",
    {
        "Its RMSE on the test rows is no higher.": "More freedom can be spent on noise.",
        "Its RMSE on the test rows is no lower.": "The extra term may capture something real.",
        "Its AIC on the training rows is no higher.": "The term may not earn back AIC's fee.",
    },
)

# %% [markdown]
# ### Exercise: A held-out score
#
# Split the table with `ho.random_split(data, train={{share}}, seed={{seed}})`, into `train` and
# `test`. On `train`, regress {{y.words}} on a polynomial of degree {{degree}} in {{x.words}}, plus
# a straight-line term in {{other.words}}. Call the fitted model `curve`, and store its RMSE on
# `test` as `test_rmse`.

# %%
train, test = ho.random_split(data, train={{share}}, seed={{seed}})
curve = smf.ols("{{y}} ~ poly({{x}}, {{degree}}) + {{other}}", train).fit()
test_rmse = ho.rmse(test["{{y}}"], curve.predict(test))

# %%
exercise.number(
    "test_rmse",
    points=1.5,
    starter="""
    train, test = ..., ...
    curve = ...
    test_rmse = ...
    """,
    hints=[
        "Fit on one piece, and score on the other.",
        "`poly(column, degree)` goes in the formula.",
    ],
    mistakes={
        "That is the training error.": lambda: np.sqrt((curve.resid**2).mean()),
        "The model was fitted to the test rows.": lambda: np.sqrt(
            (smf.ols(curve.model.formula, test).fit().resid ** 2).mean()
        ),
    },
    how="The model sees only the training rows. `ho.rmse` compares its predictions for the test "
    "rows with their actual values.",
    why="These rows had no part in the fit, so this estimates the error on new {{table.rows}}.",
)

# %% [markdown]
# ### Exercise: Look at the misses
#
# Could {{unused.words}} explain some of what `curve` misses? For the test rows, draw each residual
# (actual minus predicted) as a point, with `{{unused}}` along the bottom. Label both axes, and keep
# the Axes as `miss_plot`.

# %%
predicted = curve.predict(test)
_, miss_plot = plt.subplots()
miss_plot.scatter(test["{{unused}}"], test["{{y}}"] - predicted, alpha=0.5)
miss_plot.set(xlabel="{{unused.axis}}", ylabel="Actual minus predicted")
plt.show()


# %%
def scattered(along, up):
    _, ax = plt.subplots()
    ax.scatter(along, up)
    ax.set(xlabel="x", ylabel="y")
    return ax


exercise.figure(
    "miss_plot",
    needs=["test_rmse"],
    hints=["`curve.resid` belongs to the training rows.", "Subtract the predictions yourself."],
    mistakes={
        "These residuals are predicted minus actual.": lambda: scattered(
            test["{{unused}}"], predicted - test["{{y}}"]
        ),
        "The predictions are along the bottom. Put `{{unused}}` there.": lambda: scattered(
            predicted, test["{{y}}"] - predicted
        ),
    },
    how="The test rows' residuals are their actual values minus `curve.predict(test)`, and "
    "`scatter` draws them against `{{unused}}`.",
    why="A tilt or a bend would show that `{{unused}}` knows something that the model lacks. A "
    "level band would suggest that it has little to add.",
)

# %% [markdown]
# ### Exercise: One degree more
#
# You raise the degree to {{degree + 1}}, and fit to the same rows. What is certain of the new
# model, compared with `curve`? Set `one_more` to a letter.
#
# {{certain.text}}

# %%
one_more = "{{certain.right}}"

# %%
exercise.choice(
    "one_more",
    points=0.5,
    wrong={{certain.wrong}},
    hints=["The new model contains the old.", "What does least squares make as small as it can?"],
    how="The new model can copy the old by giving its extra term a zero, and least squares will "
    "only depart from that to lower the training error.",
    why="Since the training error never rises, it cannot tell you when to stop.",
)

# %% [markdown]
# ## Part 3: Choose a model

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=3)
inputs = Columns([x, *draw.numbers(2, distinct=3)])
folds, fold_seed = draw.one_of(3, 4, 5), draw.seed()
size, seed = draw.one_of(*range(60, 96)), draw.seed()

# %% [markdown]
# ### Exercise: Cross-validate
#
# Write `cv_mae(formula, rows)`, for formulas that predict {{y.words}}. It cuts `rows` into folds
# with `ho.kfold(rows, k={{folds}}, seed={{fold_seed}})`. For each fold, it fits the formula to the
# other rows by least squares, and takes its MAE on the fold. It returns the mean of those MAEs.


# %%
def cv_mae(formula, rows):
    """The mean, over the folds, of the MAE on the fold that was held out."""
    fold_errors = []
    for others, fold in ho.kfold(rows, k={{folds}}, seed={{fold_seed}}):
        fit = smf.ols(formula, others).fit()
        fold_errors.append(ho.mae(fold["{{y}}"], fit.predict(fold)))
    return np.mean(fold_errors)


# %%
def by_fold(formula, rows, metric, seen):
    pairs = ho.kfold(rows, k={{folds}}, seed={{fold_seed}})
    fits = ((smf.ols(formula, rows if seen else others).fit(), fold) for others, fold in pairs)
    return np.mean([metric(fold["{{y}}"], fit.predict(fold)) for fit, fold in fits])


exercise.function(
    "cv_mae",
    points=2,
    calls=[("{{y}} ~ {{x}}", ho.shuffle(data).head(37))],
    hints=["Fit afresh for each fold.", "`for others, fold in ho.kfold(...)` gives both pieces."],
    mistakes={
        "The model is fitted to all the rows, so it has seen each fold.": lambda *given: by_fold(
            *given, ho.mae, True
        ),
        "This averages RMSEs. The question asks for MAEs.": lambda *given: by_fold(
            *given, ho.rmse, False
        ),
    },
    how="Each pass fits the model without one fold and scores it on that fold. The errors are "
    "averaged after the loop.",
    why="Every row is predicted once, by a model that never saw it.",
)

# %% [markdown]
# ### Exercise: Search, and count the cost
#
# Let `few` be the rows `ho.shuffle(data, seed={{seed}}).head({{size}})`. The full model predicts
# `{{y}}` from {{inputs.words}}, and from the interaction of every pair. Let `ho.step` search
# backward from it on `few`, by AIC.
#
# Store as `cv_errors` the `cv_mae` on `few` of the full formula and of the chosen one, in that
# order.

# %%
few = ho.shuffle(data, seed={{seed}}).head({{size}})
full = "{{y}} ~ ({{inputs}})**2"
chosen = ho.step(full, few, direction="backward")
cv_errors = [cv_mae(full, few), cv_mae(chosen.formula, few)]

# %%
exercise.table(
    "cv_errors",
    points=1.5,
    needs=["cv_mae"],
    hints=["`(a + b + c)**2` adds every pair.", "The result of `ho.step` has a `.formula`."],
    mistakes={
        "These are training errors. Use `cv_mae`.": lambda: [
            smf.ols(formula, few).fit().resid.abs().mean() for formula in (full, chosen.formula)
        ],
        "The two errors have changed places.": lambda: cv_errors[::-1],
    },
    how="`ho.step` returns the model at which it stopped, and its `.formula` can be passed to "
    "`cv_mae` like any other.",
    why="The chosen formula usually looks the better here. The written question asks how far that "
    "can be believed.",
)

# %% [markdown]
# ### Exercise: Is that a fair contest?
#
# In three or four sentences, say which of your two `cv_errors` is the less trustworthy as an
# estimate of the error on new {{table.rows}}, in which direction it tends to be wrong and why, and
# how you would repair it.

# %% [markdown]
# The second is the less trustworthy, and tends to be too low. The search chose its terms using all
# of `few`, so each fold had already helped to pick the formula that it was then used to test. The
# full formula was fixed in advance, and has no such advantage. To repair it, I would run the search
# again inside each fold, on that fold's training rows only, or score the chosen model on rows
# outside `few`.

# %%
exercise.written(
    "fair_contest",
    points=3,
    rubric=[
        "Names the chosen formula's error as too optimistic. (1 point)",
        "Explains that the search had seen the held-out folds. (1 point)",
        "Repeats the search inside each fold, or tests on unused rows. (1 point)",
    ],
)

# %% [markdown]
# ## Part 4: Compare like with like

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=5)
g = draw.category()
size, seed = draw.size(), draw.seed()

# %% [markdown]
# ### Exercise: Across and within
#
# On the rows `ho.shuffle(data, seed={{seed}}).head({{size}})`, find two slopes of {{y.words}} on
# {{x.words}}: that of a plain line, and that of a model with a fixed effect for each level of
# {{g.words}}. Store them, in that order, as `two_slopes`.

# %%
picked = ho.shuffle(data, seed={{seed}}).head({{size}})
across = smf.ols("{{y}} ~ {{x}}", picked).fit()
within = ho.fixed_effects("{{y}} ~ {{x}}", picked, "{{g}}")
two_slopes = [across.params["{{x}}"], within.params["{{x}}"]]

# %%
half_done = picked.assign(
    **{"{{y}}": picked["{{y}}"] - picked.groupby("{{g}}")["{{y}}"].transform("mean")}
)
exercise.table(
    "two_slopes",
    points=1.5,
    hints=[
        "A fixed effect is an intercept for each level.",
        "Use `ho.fixed_effects`, or indicators, or demean both columns.",
    ],
    mistakes={
        "Only the target was demeaned. Demean the input too.": lambda: [
            two_slopes[0],
            smf.ols("{{y}} ~ {{x}}", half_done).fit().params["{{x}}"],
        ],
        "The two slopes have changed places.": lambda: two_slopes[::-1],
    },
    how="The plain line ignores the levels. `ho.fixed_effects` gives each an intercept, so its "
    "slope comes only from differences within a level.",
    why="The two differ when levels with a high input also have a high or low target for other "
    "reasons.",
)

# %% [markdown]
# ## Part 5: Shrink, then say how sure

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=3)
inputs = Columns([x, *draw.numbers(2, distinct=3)])
size, seed = draw.one_of(*range(45, 61)), draw.seed()
spare, fold_seed = draw.one_of(30, 40), draw.seed()
percent = draw.one_of(70, 80, 90)
place = percent * (spare + 1) // 100 + 1

# %% [markdown]
# ### Exercise: A margin for the LASSO
#
# Shuffle the table with `ho.shuffle(data, seed={{seed}})`. On its first {{size}} rows, predict
# {{y.words}} from {{inputs.words}}, with no interactions, by
# `ho.lasso_cv(..., folds=5, seed={{fold_seed}})` at the penalty `"1se"`.
#
# Use the next {{spare}} rows to calibrate a split-conformal interval. Store as `margin` the
# smallest amount on each side of a prediction that guarantees a coverage of {{percent}}%.

# %%
in_order = ho.shuffle(data, seed={{seed}})
fitting, spare = in_order.iloc[: {{size}}], in_order.iloc[{{size}} : {{size + spare}}]
lasso = ho.lasso_cv("{{y}} ~ {{inputs}}", fitting, folds=5, seed={{fold_seed}})
sizes = np.sort(np.abs(spare["{{y}}"] - lasso.predict(spare, "1se")))
margin = sizes[{{place}} - 1]

# %%
exercise.number(
    "margin",
    points=2,
    hints=[
        "The margin is one of the absolute misses on the calibration rows.",
        "With `n` such rows, count up from the smallest to the level times `n + 1`, rounded up.",
    ],
    mistakes={
        "That is one miss further up than is needed. Positions count from 0.": lambda: sizes[
            {{place}}
        ],
        "That is one miss too few. Take the level times `n + 1`, and round up.": lambda: sizes[
            {{place}} - 2
        ],
        "These misses have kept their signs. Rank their sizes.": lambda: np.sort(
            spare["{{y}}"] - lasso.predict(spare, "1se")
        )[{{place}} - 1],
    },
    how="The LASSO never saw the calibration rows, so their misses are like a new row's. "
    "{{percent}}% of {{spare + 1}} rounds up to {{place}}, which is how far to count from the "
    "smallest.",
    why="A new row's miss is equally likely to take any place among these, however good or bad "
    "the model is. A better model shows itself in a smaller margin.",
)
