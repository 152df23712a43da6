# %% [markdown]
# # Problem set 1 · Lines, losses and logarithms
#
# This set asks you to do on a new table what you have done on houses and countries: fit a line,
# choose a loss to suit the cost of an error, read a multiple regression, and predict through a
# logarithm.
#
# It has four parts, and each starts afresh, so if you are stuck on one, go on to the next. Your
# questions are your own: a classmate has other columns, rows and numbers. Do not round your
# answers.
#
# **After lessons** 01 and 02. **Time:** about 60 minutes.

# %% tags=["author"]
from heldout_grader.authoring import exercise

TABLES = ["cars", "colleges", "diamonds"]

# %% [markdown]
# ## The table
#
# {{table.story}}

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.optimize import minimize

import heldout as ho

ho.setup()
data = {{table.load}}
data.head()

# %% [markdown]
# ## Part 1: One input
#
# The simplest useful model is a straight line. Fit one, use it, and then look at it, because a
# picture shows at once what no coefficient will.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=5)
size, seed, at = draw.size(), draw.seed(), draw.value(x)

# %% [markdown]
# ### Exercise: Fit a line
#
# Suppose that only {{size}} of the {{table.rows}} have been recorded so far. Take them with
# `ho.shuffle(data, seed={{seed}}).head({{size}})`, and call them `sample`.
#
# On these rows, fit by least squares the line that predicts {{y.words}} from {{x.words}}. Call the
# fitted model `line`.

# %%
sample = ho.shuffle(data, seed={{seed}}).head({{size}})
line = smf.ols("{{y}} ~ {{x}}", sample).fit()

# %%
exercise.model(
    "line",
    starter="""
    sample = ...
    line = ...
    """,
    hints=[
        "The column to be predicted is the target, and goes on the left of `~`.",
        '`smf.ols("target ~ input", rows)` describes a model, and `.fit()` fits it.',
    ],
    mistakes={
        "This predicts the input from the target. Swap the two sides of `~`.": lambda: smf.ols(
            "{{x}} ~ {{y}}", sample
        ).fit(),
        "This is fitted to the whole table. Fit it to `sample`.": lambda: smf.ols(
            "{{y}} ~ {{x}}", data
        ).fit(),
        "These are the table's first rows. Shuffle before you take them.": lambda: smf.ols(
            "{{y}} ~ {{x}}", data.head({{size}})
        ).fit(),
    },
    how="The shuffle and `.head` pick the rows. The formula names the target, then `~`, then the "
    "input, and `.fit()` finds the intercept and slope with the least sum of squared residuals.",
    why="No other line has a smaller sum of squared residuals on these rows. Another sample would "
    "give a slightly different line.",
)

# %% [markdown]
# ### Exercise: Use it
#
# A new {{table.row}} comes along, whose {{x.words}} is {{at}}. What does `line` predict for its
# {{y.words}}? Store the number as `prediction`.

# %%
prediction = line.predict(pd.DataFrame({"{{x}}": [{{at}}]})).iloc[0]

# %%
exercise.number(
    "prediction",
    needs=["line"],
    hints=[
        "A line predicts its intercept, plus its slope times the input.",
        "`line.predict` takes a data frame with a column of the input's name.",
    ],
    mistakes={
        "This is the slope times the input. Add the intercept.": lambda: (
            line.params["{{x}}"] * {{at}}
        ),
        "The intercept and the slope have changed places.": lambda: (
            line.params["{{x}}"] + line.params["Intercept"] * {{at}}
        ),
    },
    how="Put the new value in a one-row data frame, under the name that the formula uses. "
    "`predict` returns a Series, and `.iloc[0]` takes its one number.",
    why="This is the height of the line at that input: an estimate of the average for such "
    "{{table.rows}}. Any single one will lie above or below it.",
)

# %% [markdown]
# ### Exercise: Look at it
#
# Draw the rows of `sample` as points, with `{{x}}` along the bottom and `{{y}}` up the side, and
# draw `line` through them. Label both axes, and keep the Axes as `line_plot`.

# %%
_, line_plot = plt.subplots()
line_plot.scatter(sample["{{x}}"], sample["{{y}}"], alpha=0.5)
in_order = sample.sort_values("{{x}}")
line_plot.plot(in_order["{{x}}"], line.predict(in_order), color="black")
line_plot.set(xlabel="{{x.axis}}", ylabel="{{y.axis}}")
plt.show()


# %%
def plotted(rows, fit):
    _, ax = plt.subplots()
    ax.scatter(rows["{{x}}"], rows["{{y}}"])
    if fit:
        ax.plot(in_order["{{x}}"], fit.predict(in_order))
    ax.set(xlabel="x", ylabel="y")
    return ax


exercise.figure(
    "line_plot",
    needs=["line"],
    hints=[
        "There are two layers: the actual values as points, and the predictions as a line.",
        "Begin with `_, line_plot = plt.subplots()`, then use its `.scatter`, `.plot` and `.set`.",
    ],
    mistakes={
        "The points are right. Now draw the fitted line through them.": lambda: plotted(
            sample, None
        ),
        "These points are the whole table. Show the rows of `sample`.": lambda: plotted(data, line),
    },
    how="`scatter` draws the actual values. Sorting the rows by the input lets `plot` join their "
    "predictions from left to right.",
    why="Each point's vertical distance from the line is its residual. If the points bend away "
    "from the line, or fan out, a transformation may help, as in Part 4.",
)

# %% [markdown]
# ## Part 2: What an error costs
#
# Least squares treats too high and too low alike. The people who use a prediction often do not.
# To see what that changes, we strip the model down to one number, guessed for every {{table.row}}.

# %% tags=["draw"]
y = draw.target()
power = draw.one_of(1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 2.2, 2.3, 2.4, 2.5, 2.6)
times = draw.one_of(2, 2.5, 3, 3.5, 4, 4.5, 5, 6)
side, other_side = draw.some_of(["high", "low"], 2)
too = {"high": "predicted > actual", "low": "predicted < actual"}

# %% [markdown]
# ### Exercise: Write the loss
#
# Your client says that a miss of size $|e|$ costs $|e|^p$, where $p$ is {{power}}. But if the
# prediction was too **{{side}}**, it costs {{times}} times that.
#
# Write `client_loss(actual, predicted)`, which returns the **mean** cost over the rows. `actual` is
# a Series, and `predicted` is a Series or one number.


# %%
def client_loss(actual, predicted):
    """The mean cost of these predictions to the client."""
    weights = np.where({{too[side]}}, {{times}}, 1)
    return (weights * np.abs(actual - predicted) ** {{power}}).mean()


# %%
def costs(residuals, extra):
    return np.where(extra, {{times}}, 1) * residuals.abs() ** {{power}}


exercise.function(
    "client_loss",
    points=2,
    calls=[
        (pd.Series([10.0, 14, 9, 21]), pd.Series([12.0, 11, 9, 15])),
        (pd.Series([3.0, 8, 4]), 4.5),
    ],
    hints=[
        "Work out each row's cost as if both sides were alike, then multiply some of them.",
        "`np.where(condition, a, b)` gives `a` in the rows where the condition holds, else `b`.",
    ],
    mistakes={
        "The extra cost is on the wrong side.": lambda actual, predicted: costs(
            actual - predicted, {{too[other_side]}}
        ).mean(),
        "This is the total cost. Return the mean.": lambda *given: (
            client_loss(*given) * len(given[0])
        ),
        "Both sides cost the same here. One of them should cost more.": lambda a, p: costs(
            a - p, False
        ).mean(),
    },
    how="Comparing the prediction with the actual value says on which side it fell, and `np.where` "
    "turns that into a weight for each row. The weight multiplies the size of the miss, raised to "
    "the power.",
    why="A loss is a statement of what errors cost. Once it is a function, a computer can search "
    "for the prediction that costs least.",
)

# %% [markdown]
# ### Exercise: The cheapest guess
#
# You must guess the same {{y.words}} for every {{table.row}} in `data`. Which number makes
# `client_loss` smallest? Find it with `minimize`, starting from the mean and using
# `method="Nelder-Mead"`, and store it as `best_guess`.

# %%
search = minimize(
    lambda guess: client_loss(data["{{y}}"], guess[0]),
    x0=[data["{{y}}"].mean()],
    method="Nelder-Mead",
)
best_guess = search.x[0]

# %%
exercise.number(
    "best_guess",
    needs=["client_loss"],
    tolerance=1e-3,
    hints=[
        "`minimize` needs a function of the guess alone, which returns that guess's loss.",
        "It passes the guess as an array of one number, and reports the best in `.x`.",
    ],
    mistakes={
        "The mean is the best guess under squared loss, and your client's differs.": lambda: data[
            "{{y}}"
        ].mean(),
        "That is the smallest loss. Give the guess that achieves it.": lambda: search.fun,
    },
    how="The `lambda` fixes the actual values, and leaves the guess as the one thing to vary. "
    "`minimize` tries guesses until the loss stops falling, and `.x` holds the last.",
    why="Guessing too {{side}} is dear, so the best guess leans the other way from where an "
    "even-handed loss would put it. The best prediction depends on the loss as well as the data.",
)

# %% [markdown]
# ## Part 3: Several inputs
#
# With more inputs, a coefficient answers a narrower question than a slope did.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=5)
others = draw.numbers(2)
size, seed = draw.size(), draw.seed()
low, high = draw.value(x, 0.1, 0.35), draw.value(x, 0.65, 0.9)
draw.require(low < high, "a numeric input that varies from row to row")
meaning = draw.options(
    f"The first compares {table.rows} that are alike in {others.words}; the second does not.",
    {
        f"The first is what changing `{x}` would cause; the second is only a correlation.": (
            "Holding two inputs fixed leaves every other difference between the rows, so neither "
            "number need be a cause."
        ),
        "The first has three inputs, so each is given about a third of the whole slope.": (
            "A slope is not shared out. Adding inputs can shrink it, enlarge it or reverse it."
        ),
        "The first has more coefficients, so it is the same quantity measured less well.": (
            "With endless rows the two would still differ, as long as the inputs are correlated."
        ),
    },
)

# %% [markdown]
# ### Exercise: Other things equal
#
# On the rows `ho.shuffle(data, seed={{seed}}).head({{size}})`, regress {{y.words}} on {{x.words}}
# together with {{others.words}}.
#
# Two {{table.rows}} are the same in {{others.words}}. For the first, `{{x}}` is {{low}}, and for
# the second it is {{high}}. Store as `gap` the second's prediction minus the first's.

# %%
plane_rows = ho.shuffle(data, seed={{seed}}).head({{size}})
plane = smf.ols("{{y}} ~ {{x}} + {{others}}", plane_rows).fit()
gap = plane.params["{{x}}"] * ({{high}} - {{low}})

# %%
exercise.number(
    "gap",
    points=2,
    hints=[
        "Write out both predictions and subtract. Which terms cancel?",
        "Only one coefficient is left, which `.params` gives by its input's name.",
    ],
    mistakes={
        "This slope comes from a line with one input. Fit all three together.": lambda: (
            smf.ols("{{y}} ~ {{x}}", plane_rows).fit().params["{{x}}"] * ({{high}} - {{low}})
        ),
        "The model is fitted to the whole table. Use the rows in the question.": lambda: (
            smf.ols("{{y}} ~ {{x}} + {{others}}", data).fit().params["{{x}}"] * ({{high}} - {{low}})
        ),
        "The intercept is in both predictions, so it cancels.": lambda: (
            gap + plane.params["Intercept"]
        ),
    },
    how="The intercept and the two other inputs add the same to both predictions, so they cancel. "
    "What remains is the coefficient of `{{x}}` times the difference in `{{x}}`.",
    why="In a linear model the gap is the same whatever values the other inputs are held at, "
    "which is why the question did not need to give them.",
)

# %% [markdown]
# ### Exercise: Two slopes
#
# Compare two numbers: first the coefficient of `{{x}}` in that regression, and second the slope of
# a line with `{{x}}` alone. Why do they differ? Set `two_slopes` to a letter.
#
# {{meaning.text}}

# %%
two_slopes = "{{meaning.right}}"

# %%
exercise.choice(
    "two_slopes",
    points=0.5,
    wrong={{meaning.wrong}},
    hints=[
        "Say in words which two {{table.rows}} each number compares.",
        "Think of living area and bedrooms in lesson 01.",
    ],
    how="The last exercise held two inputs fixed, and a lone slope holds nothing fixed. Look for "
    "the option that says so, and claims no more.",
    why="A lone slope also carries whatever tends to change along with its input. A coefficient "
    "means something only together with the list of the other inputs.",
)

# %% [markdown]
# ## Part 4: Logarithms
#
# Many things change by percentages, not by fixed amounts. Logarithms let a straight line say so,
# at the price of some care on the way back.

# %% tags=["draw"]
y = draw.target(positive=True)
x = draw.number(related_to=y, positive=True, distinct=5)
draw.require(
    table.data[x.name].max() > 1.5 * table.data[x.name].min(),
    "a positive input whose largest value is at least half as large again as its smallest",
)
size, seed = draw.size(), draw.seed()
rise = draw.one_of(20, 25, 30, 35, 40, 45, 50)
values = [draw.value(x, 0.05, 0.25), draw.value(x, 0.4, 0.6), draw.value(x, 0.75, 0.95)]
draw.require(0 < values[0] < values[1] < values[2], "a positive input with many different values")

# %% [markdown]
# ### Exercise: Per cent for per cent
#
# On the rows `ho.shuffle(data, seed={{seed}}).head({{size}})`, regress the logarithm of
# {{y.words}} on the logarithm of {{x.words}}. Call the fitted model `log_fit`.
#
# One {{table.row}}'s `{{x}}` is {{rise}}% higher than another's. By what percentage does
# its predicted `{{y}}` differ? Store the exact figure as `percent_change`: 12.5 would mean 12.5%
# more, and -12.5 would mean 12.5% less.

# %%
log_rows = ho.shuffle(data, seed={{seed}}).head({{size}})
log_fit = smf.ols("np.log({{y}}) ~ np.log({{x}})", log_rows).fit()
log_slope = log_fit.params.iloc[1]
percent_change = 100 * ((1 + {{rise}} / 100) ** log_slope - 1)

# %%
exercise.number(
    "percent_change",
    points=1.5,
    starter="""
    log_fit = ...
    percent_change = ...
    """,
    hints=[
        "Multiplying the input by `k` adds `slope * np.log(k)` to the predicted logarithm.",
        "Exponentiate that to get the ratio of the two predictions. A ratio of 1.2 is 20% more.",
    ],
    mistakes={
        "Slope times percentage is an approximation for small changes. Be exact.": lambda: (
            log_slope * {{rise}}
        ),
        "That is the ratio of the predictions. Turn it into a percentage change.": lambda: (
            1 + percent_change / 100
        ),
        "This is 100 times the change in the logarithm. Exponentiate first.": lambda: (
            100 * log_slope * np.log(1 + {{rise}} / 100)
        ),
    },
    how="On the log-log scale, multiplying the input by `k` multiplies the prediction by `k` to "
    "the power of the slope. Take 1 from that ratio and multiply by 100.",
    why="The percentage is the same for small and large {{table.rows}}. That is what a log-log "
    "model assumes, where a plain line assumes the same number of units.",
)

# %% [markdown]
# ### Exercise: The way back
#
# Use `log_fit` to estimate the **mean** {{y.words}}, in {{y.unit}}, of {{table.rows}} whose
# `{{x}}` is {{values[0]}}, {{values[1]}} and {{values[2]}}. Apply the smearing correction, and
# store the three numbers, in that order, as `smeared`.

# %%
new_rows = pd.DataFrame({"{{x}}": [{{values[0]}}, {{values[1]}}, {{values[2]}}]})
smearing = np.exp(log_fit.resid).mean()
smeared = np.exp(log_fit.predict(new_rows)) * smearing

# %%
exercise.table(
    "smeared",
    points=1.5,
    needs=["percent_change"],
    hints=[
        "`predict` gives logarithms, and `exp` of a mean logarithm falls short of the mean.",
        "The correction is a factor: the mean of the exponentiated residuals.",
    ],
    mistakes={
        "These are not corrected. Exponentiate each residual, and only then take the mean.": (
            lambda: np.exp(log_fit.predict(new_rows))
        ),
        "These are still logarithms.": lambda: log_fit.predict(new_rows),
        "The correction multiplies the prediction. Here it is added to the logarithm.": lambda: (
            np.exp(log_fit.predict(new_rows) + smearing)
        ),
    },
    how="`predict` applies the formula's logarithm to the new values and returns predicted "
    "logarithms. `np.exp` undoes them, and the mean of `np.exp(residuals)` scales them up.",
    why="The factor is above 1 because exponentiating stretches the misses above the line more "
    "than it shrinks those below. One factor serves if the spread is alike along the line.",
)

# %% [markdown]
# ### Exercise: Which model is better?
#
# A colleague fits the plain line `{{y}} ~ {{x}}` to the same rows as `log_fit`. She compares the
# two models' sums of squared residuals, `.ssr`, and announces that the smaller one wins.
#
# In three or four sentences, say what is wrong with her comparison, how you would make a fair one,
# and one thing that even the fair one would not tell you.

# %% [markdown]
# The plain line's residuals are in {{y.unit}} and those of `log_fit` are in logarithms, so the two
# sums have different units, and which is smaller says nothing about the models. I would turn the
# log model's predictions back into `{{y}}`, with the smearing correction, and compute both sums of
# squared errors against the actual `{{y}}` on the same rows. Even that only measures the fit to
# the rows that the models were fitted on. It does not say which predicts new {{table.rows}}
# better, nor whether squared error is the loss that matters.

# %%
exercise.written(
    "fair_comparison",
    points=3,
    rubric=[
        "Says that the two sums are on different scales, so cannot be compared. (1 point)",
        "Puts both models' predictions on one scale, and scores them on the same rows. (1 point)",
        "Names a real limit: new rows, another loss, or the shape of the residuals. (1 point)",
    ],
)
