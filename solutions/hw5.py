# %% [markdown]
# # Problem set 5 · Forecasts and fixed effects
#
# This table follows the same groups through time. You will forecast its later rows from its earlier
# ones, and use each group's own history without borrowing from its future.
#
# It has four parts, and each starts afresh, so if you are stuck on one, go on to the next. Your
# questions are your own: a classmate has other columns, rows and numbers. Do not round your
# answers.
#
# **After lessons** 09 and 10. **Time:** about 60 minutes.

# %% tags=["author"]
from heldout_grader.authoring import exercise

TABLES = ["texas_homes", "chicago_trains"]

# %% [markdown]
# ## The table
#
# {{table.story}}

# %%
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import heldout as ho

ho.setup()
data = {{table.load}}
data.head()

# %% [markdown]
# ## Part 1: The forecast to beat
#
# A forecast is made before the fact, so it is tested on the latest rows, and everything in it must
# come from earlier ones.

# %% tags=["draw"]
y, date, group = draw.target(positive=True), draw.date(), draw.group()
x = draw.number(distinct=5)
cut = draw.value(date, 0.55, 0.85)
draw.require(
    (table.data.groupby(group.name)[date.name].min() < cut).all(),
    "every group to have rows in the earlier half of the dates",
)
leak = draw.options(
    "It would tend to look better than it will be in use, as the means hold test values.",
    {
        "It would be a fair score of a better model, as the means rest on more rows.": (
            "Some of those rows are the very ones being forecast, which in use you lack."
        ),
        "It would be just the same, as the regression is still fitted to `past` alone.": (
            "The regression is, but one of its inputs now carries the test rows' targets."
        ),
        "It would tend to look worse than it will be in use, as two periods are mixed.": (
            "Mixing in the test period moves each mean towards the values to be forecast."
        ),
    },
)

# %% [markdown]
# ### Exercise: The usual level
#
# Split `data` by `{{date}}`, into `past`, the rows before {{cut}}, and `future`, the rest.
#
# Give both tables a column `usual`: the average of {{y.words}} over the rows of `past` with the
# same `{{group}}`. Use that column as the forecast for `future`, and store its RMSPE, as a
# fraction, as `usual_rmspe`.

# %%
past, future = ho.time_split(data, "{{date}}", at="{{cut}}")
means = past.groupby("{{group}}")["{{y}}"].mean()
past = past.assign(usual=past["{{group}}"].map(means))
future = future.assign(usual=future["{{group}}"].map(means))
usual_rmspe = ho.rmspe(future["{{y}}"], future["usual"])

# %%
exercise.number(
    "usual_rmspe",
    points=1.5,
    starter="""
    past, future = ..., ...
    usual_rmspe = ...
    """,
    hints=[
        "Work out the means once, from `past`, and look them up for the rows of both tables.",
        "`ho.time_split(data, column, at=...)` splits, and `rows[group].map(means)` looks up.",
    ],
    mistakes={
        "These means come from `future` itself, which a forecaster cannot know.": lambda: ho.rmspe(
            future["{{y}}"], future.groupby("{{group}}")["{{y}}"].transform("mean")
        ),
        "This divides by the forecast. `ho.rmspe` takes the actual values first.": lambda: ho.rmspe(
            future["usual"], future["{{y}}"]
        ),
        "This forecasts one mean for every row. Give each group its own.": lambda: ho.rmspe(
            future["{{y}}"], past["{{y}}"].mean()
        ),
    },
    how="`groupby` gives one mean for each group from the past rows, and `map` copies it to every "
    "row of that group, past or future.",
    why="This forecast needs no model at all, so any model has to beat it. RMSPE weighs a miss by "
    "the size of the actual value, so rows with small values can dominate it.",
)

# %% [markdown]
# ### Exercise: The level as an input
#
# On `past`, regress `{{y}}` on `usual` and on {{x.words}}. Call the fitted model `usual_fit`.

# %%
usual_fit = smf.ols("{{y}} ~ usual + {{x}}", past).fit()

# %%
exercise.model(
    "usual_fit",
    needs=["usual_rmspe"],
    hints=[
        "`usual` is a number like any other, and stands in for the whole list of groups.",
        "The formula has two inputs, and the group's name is not one of them.",
    ],
    mistakes={
        "This is fitted to `future`, the rows that it is meant to forecast.": lambda: smf.ols(
            "{{y}} ~ usual + {{x}}", future
        ).fit(),
        "`usual` is the only input here. Add the other.": lambda: smf.ols(
            "{{y}} ~ usual", past
        ).fit(),
    },
    how="`past` already has the column `usual`, so this is an ordinary regression with two inputs.",
    why="One column carries every group's level, at the cost of one coefficient. On its own it "
    "would get a slope of exactly 1.",
)

# %% [markdown]
# ### Exercise: A small convenience
#
# A colleague works out `usual` on all of `data`, before the split. What does that do to her score
# on `future`? Set `early_means` to a letter.
#
# {{leak.text}}

# %%
early_means = "{{leak.right}}"

# %%
exercise.choice(
    "early_means",
    points=0.5,
    wrong={{leak.wrong}},
    hints=[
        "Which rows' targets go into her means?",
        "Could she have computed that column on the day before the split?",
    ],
    how="Her means include the targets of the future rows, so each such row's input holds a little "
    "of its own answer.",
    why="That is leakage. Any column made from the target is part of the model, and must be made "
    "from the training rows alone.",
)

# %% [markdown]
# ## Part 2: Looking back
#
# The recent past is often the best guide. In a table of many groups, the danger is to borrow it
# from the wrong one.

# %% tags=["draw"]
y, date, group = draw.target(), draw.date(), draw.group()
draw.require(
    not table.data.duplicated([group.name, date.name]).any(), "one row for each group and date"
)
steps = draw.one_of(2, 3, 4, 5, 6, 7, 8)
start = draw.value(date, 0.2, 0.6)

# %% [markdown]
# ### Exercise: Shift within each group
#
# Write `earlier(rows)`. For each row, it finds the {{y.words}} of the same `{{group}}` **{{steps}}
# rows earlier** in order of `{{date}}`, or a missing value if there is none. It returns these as a
# Series with the row labels of `rows`.
#
# The rows may come in any order.


# %%
def earlier(rows):
    """Each row's target as it was some rows before, in the same group."""
    in_order = rows.sort_values("{{date}}")
    return in_order.groupby("{{group}}")["{{y}}"].shift({{steps}}).loc[rows.index]


# %%
two_groups = data[data["{{group}}"].isin(data["{{group}}"].value_counts().index[:2])]
jumbled = ho.shuffle(two_groups.sort_values("{{date}}").groupby("{{group}}").head(12))
exercise.function(
    "earlier",
    points=2,
    calls=[(jumbled,)],
    hints=[
        "Put the rows in order of date, and then shift each group separately.",
        "`.groupby(group)[column].shift(n)` keeps the row labels.",
    ],
    mistakes={
        "The rows are shifted as they come. Sort them by date first.": lambda rows: rows.groupby(
            "{{group}}"
        )["{{y}}"].shift({{steps}}),
        "Values cross from one group into another. Shift within each group.": lambda rows: (
            rows.sort_values(["{{group}}", "{{date}}"])["{{y}}"].shift({{steps}}).loc[rows.index]
        ),
        "This looks ahead. A positive shift looks back.": lambda rows: (
            rows.sort_values("{{date}}")
            .groupby("{{group}}")["{{y}}"]
            .shift(-{{steps}})
            .loc[rows.index]
        ),
    },
    how="Sorting puts each group's rows in time order, and the grouped `shift` moves values down "
    "within a group only. `.loc[rows.index]` returns them in the order in which they came.",
    why="Each group's first rows have no past, and rightly stay missing. An ungrouped shift would "
    "fill them with another group's values, and raise no error.",
)

# %% [markdown]
# ### Exercise: How good a guide?
#
# Use `earlier(data)` as a forecast of `{{y}}`. Score it on the rows from {{start}} onwards, leaving
# out any that have no forecast. Store the MAE as `lag_mae`.

# %%
lagged = data.assign(forecast=earlier(data))
recent = lagged[lagged["{{date}}"] >= "{{start}}"].dropna()
lag_mae = ho.mae(recent["{{y}}"], recent["forecast"])


# %%
def cut_first():
    rows = data[data["{{date}}"] >= "{{start}}"]
    return (rows["{{y}}"] - earlier(rows)).abs().mean()


exercise.number(
    "lag_mae",
    needs=["earlier"],
    hints=[
        "Shift first, while the earlier rows are still there, and pick the dates afterwards.",
        '`data["column"] >= "2020-01-31"` works on a column of dates.',
    ],
    mistakes={
        "The earlier rows were dropped before the shift, so some forecasts were lost.": cut_first,
        "That is the RMSE. The question asks for the MAE.": lambda: ho.rmse(
            recent["{{y}}"], recent["forecast"]
        ),
    },
    how="The forecast is added to the whole table, so that the first rows of the period can reach "
    "back before it. Only then are the dates picked and the errors averaged.",
    why="Reaching back into known values is no leak. It does limit how far ahead this forecast can "
    "be made: {{steps}} rows, and no more.",
)

# %% [markdown]
# ## Part 3: Fixed effects
#
# Groups differ in many ways that no column records. Comparing each group only with itself removes
# all of those that stay constant.

# %% tags=["draw"]
y, date, group = draw.target(), draw.date(), draw.group()
x = draw.number(distinct=5)
levels = table.data.groupby(group.name)[x.name].mean()
draw.require(levels.std() > 0.1 * table.data[x.name].std(), "an input that differs between groups")
start, end = draw.value(date, 0.05, 0.3), draw.value(date, 0.7, 0.95)
names = sorted(draw.levels(group, 2))

# %% [markdown]
# ### Exercise: Demean both sides
#
# Call the rows from {{start}} to {{end}}, both included, `period`. From each row's {{y.words}} and
# {{x.words}}, subtract the mean of its `{{group}}` in that period.
#
# Regress the one set of deviations on the other, and store the slope as `within_slope`.

# %%
period = data[data["{{date}}"].between("{{start}}", "{{end}}")]
both = ["{{y}}", "{{x}}"]
deviations = period[both] - period.groupby("{{group}}")[both].transform("mean")
within_slope = smf.ols("{{y}} ~ {{x}}", deviations).fit().params["{{x}}"]

# %%
exercise.number(
    "within_slope",
    points=1.5,
    starter="""
    period = ...
    within_slope = ...
    """,
    hints=[
        "Both the target and the input must be measured from their group's mean.",
        '`.groupby(group)[columns].transform("mean")` gives every row its group\'s means.',
    ],
    mistakes={
        "This slope also compares one group with another. Demean first.": lambda: (
            smf.ols("{{y}} ~ {{x}}", period).fit().params["{{x}}"]
        ),
        "The means come from the whole table, or the fit does. Use `period` for both.": lambda: (
            ho.fixed_effects("{{y}} ~ {{x}}", data, "{{group}}").params["{{x}}"]
        ),
    },
    how="`transform` returns a table of the same shape that holds each row's group means, so one "
    "subtraction demeans both columns.",
    why="This is exactly the slope of a regression with one indicator for each group, found "
    "without building any.",
)

# %% [markdown]
# ### Exercise: Recover two intercepts
#
# In that model, each `{{group}}` has a line with the slope `within_slope` and an intercept of its
# own. Store the intercepts of `"{{names[0]}}"` and `"{{names[1]}}"`, in that order, as
# `intercepts`.

# %%
centres = period.groupby("{{group}}")[["{{y}}", "{{x}}"]].mean().loc[{{names}}]
intercepts = (centres["{{y}}"] - within_slope * centres["{{x}}"]).tolist()

# %%
exercise.table(
    "intercepts",
    points=1.5,
    needs=["within_slope"],
    hints=[
        "Each group's line passes through the point of its two means.",
        "So its mean target is its intercept, plus the slope times its mean input.",
    ],
    mistakes={
        "These are the groups' means. Take off the part that the input explains.": lambda: centres[
            "{{y}}"
        ].tolist(),
        "The input's part is added here. Subtract it.": lambda: (
            centres["{{y}}"] + within_slope * centres["{{x}}"]
        ).tolist(),
    },
    how="A group's residuals average zero, so its line passes through its means. Solving for the "
    "intercept gives the mean target minus the slope times the mean input.",
    why="These are the fixed effects. Each holds everything constant about its group, so no other "
    "constant feature of a group can get a coefficient beside them.",
)

# %% [markdown]
# ## Part 4: Put it to work
#
# `ho.fixed_effects` does the demeaning and keeps the intercepts, so that it can forecast.

# %% tags=["draw"]
y, date, group = draw.target(positive=True), draw.date(), draw.group()
x = draw.number(distinct=5)
cut = draw.value(date, 0.55, 0.85)
draw.require(
    (table.data.groupby(group.name)[date.name].min() < cut).all(),
    "every group to have rows in the earlier half of the dates",
)

# %% [markdown]
# ### Exercise: Forecast in percentages
#
# On the rows before {{cut}}, use `ho.fixed_effects` to regress the **logarithm** of {{y.words}} on
# {{x.words}}, with an effect for each `{{group}}`.
#
# Forecast the remaining rows, and undo the logarithm with `np.exp`, with no correction. Store the
# RMSE, in {{y.unit}}, and the RMSPE, as a fraction, in that order, as `forecast_scores`.

# %%
before, after = ho.time_split(data, "{{date}}", at="{{cut}}")
effects_fit = ho.fixed_effects("np.log({{y}}) ~ {{x}}", before, "{{group}}")
forecast = np.exp(effects_fit.predict(after))
forecast_scores = [ho.rmse(after["{{y}}"], forecast), ho.rmspe(after["{{y}}"], forecast)]


# %%
def scored(logs):
    return [ho.rmse(after["{{y}}"], np.exp(logs)), ho.rmspe(after["{{y}}"], np.exp(logs))]


exercise.table(
    "forecast_scores",
    points=2,
    hints=[
        "The group is not part of the formula. It is an argument of its own.",
        "`ho.fixed_effects(formula, rows, group)` fits it, and `predict` gives logarithms.",
    ],
    mistakes={
        "This model has seen the rows that it forecasts.": lambda: scored(
            ho.fixed_effects("np.log({{y}}) ~ {{x}}", data, "{{group}}").predict(after)
        ),
        "This model has one intercept for all the groups.": lambda: scored(
            smf.ols("np.log({{y}}) ~ {{x}}", before).fit().predict(after)
        ),
    },
    how="The model is fitted to the earlier rows only. `predict` adds each row's group effect "
    "to the slope's part, and `np.exp` brings the result back to the target's units.",
    why="On the log scale, the input moves a small group and a large one by the same percentage. "
    "RMSE is driven by the large values, while RMSPE gives the small ones their say.",
)

# %% [markdown]
# ### Exercise: Next month
#
# Your client wants to use that model next month, and also for a new `{{group}}` that is not in the
# table. In three to five sentences, say why it cannot forecast the newcomer and what you would do
# instead. Then say whether your scores are a fair promise even for the others, given that the
# model uses `{{x}}`.

# %% [markdown]
# Each `{{group}}` has an intercept that was estimated from its own past rows, and the newcomer has
# none. Until it has some, I would borrow the effect of similar groups, or the average effect, and
# warn that the error will be much larger; after a few rows, I would estimate its own. For the
# others, my scores used the actual `{{x}}` of each later row. If that is not known when the
# forecast is made, it must itself be forecast or replaced by an earlier value, and the real error
# is likely to be larger.

# %%
exercise.written(
    "next_month",
    points=3,
    rubric=[
        "Says that a new group has no rows from which to estimate its effect. (1 point)",
        "Offers a workable stand-in, such as similar groups or its first few rows. (1 point)",
        "Asks whether the input is known at the time of the forecast. (1 point)",
    ],
)
