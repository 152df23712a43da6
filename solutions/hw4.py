# %% [markdown]
# # Problem set 4 · A guide in percentages
#
# This set follows a piece of applied work from start to finish: clean a table, model its target on
# the log scale, and turn the coefficients into statements that a client can use.
#
# It has four parts, and each starts afresh, so if you are stuck on one, go on to the next. Your
# questions are your own: a classmate has other columns, rows and numbers. Do not round your
# answers.
#
# **After lessons** 07 and 08. **Time:** about 60 minutes.

# %% tags=["author"]
from heldout_grader.authoring import exercise

TABLES = ["computers", "diamonds"]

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

ho.setup()
data = {{table.load}}
data.head()

# %% [markdown]
# ## Part 1: Clean, then fit
#
# Real modelling starts with decisions about which rows to believe, and which levels have enough
# rows to be worth a coefficient. The order of those decisions matters.

# %% tags=["draw"]
y = draw.target(positive=True)
x = draw.number(related_to=y, distinct=10)
g = draw.category(fewest=3)
limit = draw.value(x, 0.7, 0.95)
counts = table.data.loc[table.data[x.name] <= limit, g.name].value_counts()
draw.require(
    len(counts) > 2 and counts.iloc[-1] < counts.iloc[-2], "a category with a rarest level"
)
draw.require(limit < table.data[x.name].max(), "a numeric input with many different values")
enough = draw.one_of(*range(counts.iloc[-1], counts.iloc[-2]))
rise = draw.value(x, 0.5, 0.7) - draw.value(x, 0.3, 0.45)
rise = float(f"{rise:.2g}")
draw.require(rise not in (0, 1), "a numeric input with many different values")

# %% [markdown]
# ### Exercise: Which rows stay?
#
# Your client has no use for {{table.rows}} whose {{x.words}} is above {{limit}}, so first drop
# those from `data`. Then count the remaining rows at each level of {{g.words}}, and keep only the
# levels with **more than** {{enough}} rows.
#
# Call what is left `kept`, and store its number of rows at each level as the Series `level_counts`.

# %%
in_range = data[data["{{x}}"] <= {{limit}}]
counts = in_range["{{g}}"].value_counts()
kept = in_range[in_range["{{g}}"].isin(counts.index[counts > {{enough}}])]
level_counts = kept["{{g}}"].value_counts()

# %%
all_counts = data["{{g}}"].value_counts()
exercise.table(
    "level_counts",
    starter="""
    kept = ...
    level_counts = ...
    """,
    hints=[
        "Filter, count, and filter again by what you counted.",
        "`counts.index[counts > n]` lists the common levels, and `.isin` finds their rows.",
    ],
    mistakes={
        "The rare levels are still here.": lambda: counts,
        "These counts include the rows above the limit. Drop those first.": lambda: all_counts[
            all_counts > {{enough}}
        ],
    },
    how="The first filter applies the limit. `value_counts` then counts what is left, and `isin` "
    "keeps the rows of the levels that pass.",
    why="A level with few rows gets a coefficient that is mostly noise. Dropping it has a cost: "
    "the model can no longer say anything about such {{table.rows}}.",
)

# %% [markdown]
# ### Exercise: A model in percentages
#
# On `kept`, regress the **logarithm** of {{y.words}} on `{{x}}`, as it stands, and on `{{g}}`. Call
# the fitted model `guide`.

# %%
guide = smf.ols("np.log({{y}}) ~ {{x}} + {{g}}", kept).fit()

# %%
exercise.model(
    "guide",
    needs=["level_counts"],
    hints=[
        "Only the target is transformed.",
        "Write `np.log(...)` inside the formula, on the left of `~`.",
    ],
    mistakes={
        "This predicts the target itself. Take its logarithm.": lambda: smf.ols(
            "{{y}} ~ {{x}} + {{g}}", kept
        ).fit(),
        "This is fitted to the whole table. Fit it to `kept`.": lambda: smf.ols(
            guide.model.formula, data
        ).fit(),
    },
    how="`np.log` in the formula takes the natural logarithm of the target. The inputs are joined "
    "by `+`, and the text column gets its indicators.",
    why="Adding on the log scale is multiplying on the original one. Each input now changes the "
    "prediction by a percentage, whatever the other input is.",
)

# %% [markdown]
# ### Exercise: From log points to per cent
#
# Two {{table.rows}} are the same in `{{g}}`, but the second's `{{x}}` is **lower** by {{rise}}. By
# what percentage does `guide`'s prediction of `{{y}}` for the second differ from that for the
# first? Store the exact figure as `percent_change`: 12.5 would mean 12.5% more, and -12.5 would
# mean 12.5% less.

# %%
log_points = -{{rise}} * guide.params["{{x}}"]
percent_change = 100 * (np.exp(log_points) - 1)

# %%
exercise.number(
    "percent_change",
    points=1.5,
    needs=["guide"],
    hints=[
        "First find the change in the predicted logarithm, with its sign.",
        "`np.exp` of that change is the ratio of the two predictions.",
    ],
    mistakes={
        "These are log points. They are near the percentage only when small.": lambda: (
            100 * log_points
        ),
        "The sign belongs inside `np.exp`. A rise and the matching fall differ in size.": lambda: (
            -100 * (np.exp(-log_points) - 1)
        ),
    },
    how="The input falls, so the logarithm changes by minus the amount times the coefficient. "
    "Exponentiate for the ratio, take away 1, and multiply by 100.",
    why="Log points are the same size in both directions, and percentages are not: half as much is "
    "50% less, but twice as much is 100% more.",
)

# %% [markdown]
# ## Part 2: Let the data choose the shape
#
# One slope forces an effect to be steady. Bands let it speed up, level off or turn round.

# %% tags=["draw"]
y = draw.target(positive=True)
x = draw.number(related_to=y, distinct=10)
g = draw.category()
cuts = [draw.value(x, 0.15, 0.3), draw.value(x, 0.4, 0.6), draw.value(x, 0.7, 0.85)]
draw.require(
    cuts[0] < cuts[1] < cuts[2] < table.data[x.name].max(), "a numeric input that makes four bands"
)
level = draw.one_of(80, 85, 90, 98, 99)

# %% [markdown]
# ### Exercise: Four bands
#
# Cut {{x.words}} at {{cuts[0]}}, {{cuts[1]}} and {{cuts[2]}}, into bands called `A` (the lowest) to
# `D`. A value on an edge belongs to the lower band. On all of `data`, regress the logarithm of
# {{y.words}} on the band and on {{g.words}}, and call the fitted model `band_fit`.
#
# By what percentage is each band's prediction above or below that of band `A`, at the same `{{g}}`?
# Store a Series labelled `B`, `C` and `D` as `band_percent`.

# %%
edges = [-np.inf, {{cuts[0]}}, {{cuts[1]}}, {{cuts[2]}}, np.inf]
banded = data.assign(band=pd.cut(data["{{x}}"], edges, labels=["A", "B", "C", "D"]))
band_fit = smf.ols("np.log({{y}}) ~ band + {{g}}", banded).fit()
band_effects = ho.extract_coef(band_fit, "band").set_index("level")["estimate"]
band_percent = 100 * (np.exp(band_effects) - 1)

# %%
alone = smf.ols("np.log({{y}}) ~ band", banded).fit().params.iloc[1:].set_axis(band_effects.index)
exercise.table(
    "band_percent",
    points=2,
    starter="""
    band_fit = ...
    band_percent = ...
    """,
    hints=[
        "With `A` as the baseline, each band's coefficient is its distance from `A` in log points.",
        "`pd.cut` makes the bands, and `ho.extract_coef(fit, name)` picks out their coefficients.",
    ],
    mistakes={
        "These are 100 times the log points. Convert them exactly.": lambda: 100 * band_effects,
        "The category is missing from the model, so it is not held fixed.": lambda: (
            100 * (np.exp(alone) - 1)
        ),
    },
    how="`pd.cut` keeps its labels in order, so `A` is the baseline. Each coefficient `b` becomes "
    "a percentage by `100 * (np.exp(b) - 1)`.",
    why="Nothing forced these three into any order or spacing, so the pattern that they make comes "
    "from the data.",
)

# %% [markdown]
# ### Exercise: Show the shape
#
# Draw `band_percent` as a bar chart, with one upright bar for each of `B`, `C` and `D`. Label both
# axes, and keep the Axes as `band_plot`.

# %%
_, band_plot = plt.subplots()
band_plot.bar(["B", "C", "D"], band_percent)
band_plot.set(xlabel="Band of {{x}}", ylabel="Difference from band A (%)")
plt.show()


# %%
def bars(heights):
    _, ax = plt.subplots()
    ax.bar(["B", "C", "D"], heights)
    ax.set(xlabel="x", ylabel="y")
    return ax


exercise.figure(
    "band_plot",
    points=0.5,
    needs=["band_percent"],
    hints=[
        "The heights are the three percentages that you have just stored.",
        "Begin with `_, band_plot = plt.subplots()`, then use its `.bar` and `.set`.",
    ],
    mistakes={
        "These bars are the coefficients. Draw the percentages.": lambda: bars(band_effects),
        "These bars are ratios. Draw the percentages.": lambda: bars(np.exp(band_effects)),
    },
    how="`bar` takes the labels and then the heights. `set` names both axes.",
    why="Band `A` is the zero line. The bands differ in width, so unequal steps between bars do "
    "not by themselves show a curve.",
)

# %% [markdown]
# ### Exercise: How sure is the top band?
#
# Give the {{level}}% confidence interval for band `D`'s percentage. Store its lower and upper ends,
# in that order, as `top_interval`. A fitted model's `.conf_int(alpha=0.05)` gives the 95% intervals
# of its coefficients.

# %%
log_ends = band_fit.conf_int(alpha=1 - {{level}} / 100).loc["band[T.D]"]
top_interval = (100 * (np.exp(log_ends) - 1)).tolist()

# %%
exercise.table(
    "top_interval",
    points=1.5,
    needs=["band_percent"],
    hints=[
        "Find the interval in log points, and convert each end.",
        "In `band_fit.conf_int(alpha=...)`, `alpha` is the share left outside.",
    ],
    mistakes={
        "This is a 95% interval, which is the default. Set `alpha`.": lambda: (
            100 * (np.exp(band_fit.conf_int().loc["band[T.D]"]) - 1)
        ).tolist(),
        "These ends are 100 times the log points. Convert them exactly.": lambda: (
            100 * log_ends
        ).tolist(),
    },
    also=[lambda: 100 * (np.exp(log_ends) - 1)],
    how="`conf_int` gives each coefficient's interval on the log scale. The same conversion as "
    "before turns both ends into percentages.",
    why="The interval reaches further above the estimate than below it, as `exp` stretches the "
    "upper side. It is for the band's typical difference, not for one {{table.row}}.",
)

# %% [markdown]
# ## Part 3: Score it in real units
#
# A client does not think in logarithms. She wants to know how far off the model will be.

# %% tags=["draw"]
y = draw.target(positive=True)
x = draw.number(related_to=y, distinct=5)
other, g = draw.number(), draw.category()
share, seed = draw.one_of(0.6, 0.65, 0.7, 0.75, 0.8), draw.seed()
reason = draw.options(
    "The misses vary in size, and squaring gives the large ones more weight.",
    {
        "The model is overfitted, and RMSE is the measure that detects it.": (
            "Overfitting shows between training and test rows, not between two metrics."
        ),
        "The predictions are too low on average, and only RMSE counts that.": (
            "Both count every miss, whichever its side. Neither lets misses cancel."
        ),
        "RMSE is in squared units, so its number is bound to be the larger.": (
            "The root brings it back to the target's units. It is MSE that is squared."
        ),
    },
)

# %% [markdown]
# ### Exercise: Two sizes of miss
#
# Split the table with `ho.random_split(data, train={{share}}, seed={{seed}})`. On the training
# rows, regress the logarithm of {{y.words}} on {{x.words}}, {{other.words}} and {{g.words}}.
#
# Predict the test rows, and undo the logarithm with `np.exp`, with no correction. Store the MAE and
# the RMSE, in {{y.unit}} and in that order, as `misses`.

# %%
train, test = ho.random_split(data, train={{share}}, seed={{seed}})
log_fit = smf.ols("np.log({{y}}) ~ {{x}} + {{other}} + {{g}}", train).fit()
predicted = np.exp(log_fit.predict(test))
misses = [ho.mae(test["{{y}}"], predicted), ho.rmse(test["{{y}}"], predicted)]


# %%
def both(actual, guessed):
    return [ho.mae(actual, guessed), ho.rmse(actual, guessed)]


exercise.table(
    "misses",
    points=2,
    hints=[
        "Both sides of the comparison must be in the target's own units.",
        "`ho.mae` and `ho.rmse` each take the actual values and then the predictions.",
    ],
    mistakes={
        "These are errors in logarithms. Exponentiate the predictions first.": lambda: both(
            np.log(test["{{y}}"]), np.log(predicted)
        ),
        "This compares the actual values with predicted logarithms.": lambda: both(
            test["{{y}}"], np.log(predicted)
        ),
        "These are the training errors. Score the test rows.": lambda: both(
            train["{{y}}"], np.exp(log_fit.fittedvalues)
        ),
    },
    how="`predict` returns logarithms, so `np.exp` comes before any scoring. Both metrics then "
    "compare the same two columns.",
    why="MAE is the average miss, which is the easier to explain. RMSE matters more if one large "
    "miss is worse than several small ones.",
)

# %% [markdown]
# ### Exercise: Why the gap?
#
# Your RMSE is larger than your MAE. Why? Set `metric_gap` to a letter.
#
# {{reason.text}}

# %%
metric_gap = "{{reason.right}}"

# %%
exercise.choice(
    "metric_gap",
    points=0.5,
    wrong={{reason.wrong}},
    hints=[
        "When would the two be equal?",
        "Work out both for the misses 2 and 2, and then for the misses 0 and 4.",
    ],
    how="Misses of 2 and 2 give 2 for both metrics. Misses of 0 and 4 still have an MAE of 2, but "
    "an RMSE of 2.83.",
    why="RMSE is never below MAE. The further apart they are, the more of the error lies in a few "
    "rows, which are worth looking at.",
)

# %% [markdown]
# ## Part 4: Is it different for them?
#
# Two groups' slopes will never come out exactly alike. One model with an interaction gives the
# difference, and also its standard error.

# %% tags=["draw"]
y = draw.target(positive=True)
x = draw.number(related_to=y, distinct=5)
g = draw.category()
first, second = draw.levels(g, 2)
size, seed = draw.size(2000), draw.seed()

# %% [markdown]
# ### Exercise: One model for two groups
#
# From the rows `ho.shuffle(data, seed={{seed}}).head({{size}})`, keep those whose {{g.words}} is
# `"{{first}}"` or `"{{second}}"`. In one model, regress the logarithm of {{y.words}} on
# {{x.words}}, on `{{g}}`, and on their interaction.
#
# Store as `slope_gap` two numbers: the slope for `"{{second}}"` minus the slope for `"{{first}}"`,
# and the usual standard error of that difference.

# %%
drawn = ho.shuffle(data, seed={{seed}}).head({{size}})
pair = drawn[drawn["{{g}}"].isin(["{{first}}", "{{second}}"])]
pair = pair.assign(is_second=(pair["{{g}}"] == "{{second}}").astype(int))
pair_fit = smf.ols("np.log({{y}}) ~ {{x}} * is_second", pair).fit()
slope_gap = [pair_fit.params["{{x}}:is_second"], pair_fit.bse["{{x}}:is_second"]]

# %%
exercise.table(
    "slope_gap",
    points=2,
    hints=[
        "The interaction's coefficient is a difference of slopes. Which is subtracted from which?",
        "Make an indicator that is 1 for the second group. `.bse` holds the standard errors.",
    ],
    mistakes={
        "The other level is the baseline here, so the difference has the wrong sign.": lambda: [
            -slope_gap[0],
            slope_gap[1],
        ],
        "That is the gap between the two lines' intercepts. Use the interaction.": lambda: [
            pair_fit.params["is_second"],
            pair_fit.bse["is_second"],
        ],
        "That is the baseline group's slope. Use the interaction.": lambda: [
            pair_fit.params["{{x}}"],
            pair_fit.bse["{{x}}"],
        ],
    },
    how="The indicator is 1 for the second group, so the first is the baseline. The interaction "
    "is then what the second group adds to the slope, and `.bse` holds its standard error.",
    why="A difference of more than about two standard errors is hard to put down to chance, if the "
    "rows are independent and their spread is much the same throughout.",
)

# %% [markdown]
# ### Exercise: Write it up
#
# In three or four sentences, tell your client what `slope_gap` says about `"{{first}}"` and
# `"{{second}}"`. Say what the difference means, whether it could be chance, and one reason not to
# read it as cause and effect.

# %% [markdown]
# The first number says how much more, in log points, `{{y}}` changes with each unit of `{{x}}`
# among the `"{{second}}"` {{table.rows}} than among the `"{{first}}"` ones; times 100, it is
# roughly a difference in percentage points. If it lies more than about two standard errors from
# zero, chance is an unlikely explanation. If not, these rows cannot tell the slopes apart, which
# does not show that they are equal. Either way, nobody assigned `{{g}}` at random: the two groups
# may differ in other inputs, or cover different stretches of one curved relationship.

# %%
exercise.written(
    "write_up",
    points=3,
    rubric=[
        "Reads the number as a difference of slopes, in log points or per cent. (1 point)",
        "Compares their own estimate with its standard error, and concludes to match. (1 point)",
        "Gives a real reason against a causal reading, such as an omitted input. (1 point)",
    ],
)
