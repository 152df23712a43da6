# %% [markdown]
# # 02 · Transformations and prediction
#
# How much longer do people live in richer countries? Suppose that all you know about a country is
# that it produces \\$10,000 a year for each inhabitant. What life expectancy should you predict,
# and how far off might you be?
#
# Lesson 01 would have us fit a straight line. Here the line fails badly, and the repair needs no
# new way of fitting: we change the scale on which we measure. Most of the care goes into changing
# it back.
#
# **You will learn to**
#
# - straighten a curve with logarithms, and say what the coefficients then mean;
# - predict for new rows in the original units, with a confidence band;
# - compute SSE and R², and recognise when two models' scores cannot be compared;
# - correct a prediction made in logs so that it estimates a mean.
#
# **Time:** about 75 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.formula.api as smf

import heldout as ho

ho.setup()

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %% [markdown]
# ## A line that fails
#
# The Gapminder table follows 142 countries every five years from 1952 to 2007. Our target is
# `lifeExp`, life expectancy at birth in years. Our input is `gdpPercap`, GDP per head in
# inflation-adjusted dollars, which we shall call *income*. We start with a single year.

# %%
world = ho.datasets.gapminder()
world_1982 = world[world["year"] == 1982].set_index("country")
world_1982.head()

# %% [markdown]
# Several exercises use your own sample of 60 of these countries, called `mine`. The seed decides
# which ones you get; leave it alone unless your instructor says otherwise.

# %%
SEED = 1

# %%
mine = ho.shuffle(world_1982, seed=SEED).head(60)

# %% [markdown]
# Before you run the next cell, think about an extra \\$1,000 a head. Should it go with as many
# extra years in Norway as in Nepal? A straight line says that it does.

# %%
straight = smf.ols("lifeExp ~ gdpPercap", world_1982).fit()

INCOME, LIFE = "GDP per head (dollars)", "Life expectancy (years)"
grid = pd.DataFrame({"gdpPercap": np.geomspace(400, 35_000, 200)})  # incomes to draw curves at

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8), sharex=True)
sns.scatterplot(world_1982, x="gdpPercap", y="lifeExp", ax=left)
left.plot(grid["gdpPercap"], straight.predict(grid), color="black")
left.set(xlabel=INCOME, ylabel=LIFE, title="The least-squares line, 1982")
sns.scatterplot(x=world_1982["gdpPercap"], y=straight.resid, ax=right)
right.axhline(0, color="black")
right.set(xlabel=INCOME, ylabel="Residual (years)", title="What it leaves over")
right.set(xticks=[0, 10_000, 20_000, 30_000])
plt.show()

# %% [markdown]
# The residuals form an arch. The line is too high for most of the poorest countries, too low in
# the middle, and too high again for the richest, where it promises 88 years in a world whose
# record was 77. When you can guess a residual from the input, the model has missed something.

# %% tags=["author"]
arch = straight.resid.groupby(np.digitize(world_1982["gdpPercap"], [1500, 20_000])).mean()
assert np.sign(arch).tolist() == [-1, 1, -1]
assert (straight.resid[world_1982["gdpPercap"] < 1500] < 0).mean() > 0.5
assert round(straight.fittedvalues.max()) == 88 and round(world_1982["lifeExp"].max()) == 77
assert len(world_1982) == 142

# %% [markdown]
# ## Change the ruler
#
# The poor countries are crushed against the left edge, and the rich ones have far too much room. We
# can even this out by raising income to a power below 1. The square root (the power 0.5) turns 100
# and 10,000 into 10 and 100, so it pulls the large values in much more than the small ones.
#
# The left panel shows plain income, and the slider sets the power in the middle one. Slide it up to
# 1, then down towards 0, and compare the cloud with those on either side.


# %%
def draw_power(power=0.1):
    income = world_1982["gdpPercap"]
    rulers = {"Income": income, f"Income to the power {power}": income**power}
    rulers["Log of income"] = np.log(income)
    _, axes = plt.subplots(1, 3, figsize=(9.5, 3.4), sharey=True)
    for ax, (name, values) in zip(axes, rulers.items(), strict=True):
        sns.regplot(x=values, y=world_1982["lifeExp"], ci=None, scatter_kws={"s": 12}, ax=ax)
        ax.set(xlabel=name, ylabel="")
        ax.locator_params(axis="x", nbins=4)
    axes[0].set(ylabel=LIFE)
    plt.show()


ho.plots.slider(draw_power, power=[0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1])

# %% [markdown]
# With a power near zero the cloud is almost straight, and looks just like the one on the right,
# which uses the **logarithm**. On that ruler, equal steps are equal *ratios*: from \\$500 to
# \\$1,000 is as far as from \\$10,000 to \\$20,000. In this course $\log$ is always the natural
# logarithm, `np.log`, and `np.exp` undoes it.

# %% tags=["author"]
assert np.corrcoef(world_1982["gdpPercap"] ** 0.01, np.log(world_1982["gdpPercap"]))[0, 1] > 0.9999

# %% [markdown]
# ### Exercise: Your countries on a log scale
#
# Draw a scatter plot of `lifeExp` (y) against `gdpPercap` (x) for the rows of `mine`, and keep it
# as `my_plot`. (What `sns.scatterplot` returns is called an *Axes*: one panel of a figure, with all
# that is drawn on it.) Plot the dollars themselves, but give the x-axis a log scale, so that a
# reader can still see dollars. Label both axes.

# %%
my_plot = sns.scatterplot(mine, x="gdpPercap", y="lifeExp")
my_plot.set(xscale="log", xlabel="GDP per head (dollars, log scale)", ylabel=LIFE)
plt.show()


# %%
def scatter_of(rows, **scales):
    ax = sns.scatterplot(rows, x="gdpPercap", y="lifeExp")
    ax.set(**scales)
    return ax


exercise.figure(
    "my_plot",
    starter="""
    my_plot = ...  # sns.scatterplot(rows, x="a column", y="a column")
    # Then use my_plot.set(xscale=..., xlabel=..., ylabel=...) and plt.show().
    """,
    hints=[
        "Draw an ordinary scatter plot first. The scale is a setting of the Axes, not of the data.",
        "`sns.scatterplot` returns the Axes, and its `.set` method accepts `xscale='log'`.",
    ],
    mistakes={
        "The points are right, but the x-axis is still evenly spaced in dollars.": lambda: (
            scatter_of(mine)
        ),
        "You logged the data, so the ticks no longer read in dollars. Rescale the axis instead.": (
            lambda: scatter_of(mine.assign(gdpPercap=np.log(mine["gdpPercap"])))
        ),
        "These are all 142 countries. Draw your own sample.": lambda: scatter_of(
            world_1982, xscale="log"
        ),
    },
    also=[lambda: mine.plot.scatter("gdpPercap", "lifeExp", logx=True)],
    how="Draw the ordinary scatter plot of `mine`, in dollars. Then `.set(xscale='log')` "
    "changes how the axis is spaced, and leaves the data alone. The same call sets the two "
    "labels.",
    why="On a log scale, each step along the axis multiplies income by the same amount. The "
    "poor countries spread out, and the bend all but disappears.",
)

# %% [markdown]
# To fit a line on the new ruler, take the log inside the formula:
#
# $$\hat y = \hat\beta_0 + \hat\beta_1 \log x.$$
#
# This is still a linear model. *Linear* means that each coefficient multiplies a column and the
# results are added up. We may make the columns however we please.

# %%
log_input = smf.ols("lifeExp ~ np.log(gdpPercap)", world_1982).fit()
log_input.params

# %% [markdown]
# The slope is 7.49, but 7.49 years for what? Compare two countries, one twice as rich as the
# other. Since $\log 2x = \log x + \log 2$, their predictions differ by $\hat\beta_1 \log 2$,
# whatever $x$ is.

# %%
per_doubling = log_input.params["np.log(gdpPercap)"] * np.log(2)
print(f"{per_doubling:.2f} years")

# %% [markdown]
# Each doubling of income goes with about five more years of life. That compares countries; it does
# not say what would happen if one country were handed the money. Rich and poor countries differ in
# much else: between countries on the same continent, a doubling goes with under four years.

# %% tags=["author"]
assert round(log_input.params.iloc[1], 2) == 7.49
assert round(per_doubling) == 5
same_continent = smf.ols("lifeExp ~ np.log(gdpPercap) + continent", world_1982).fit()
assert 3.5 < same_continent.params["np.log(gdpPercap)"] * np.log(2) < 4

# %% [markdown]
# ### Exercise: A quarter richer
#
# One country's income is 25% higher than another's. How many more years of life does `log_input`
# predict for it? Store the number as `quarter_gain`.

# %%
quarter_gain = log_input.params["np.log(gdpPercap)"] * np.log(1.25)

# %%
slope = log_input.params["np.log(gdpPercap)"]
exercise.number(
    "quarter_gain",
    tolerance=1e-3,  # the prose quotes the slope as 7.49
    starter="""
    ratio = ...  # the richer country's income divided by the poorer one's
    quarter_gain = ...
    """,
    hints=[
        "Doubling multiplies income by 2. What does a rise of 25% multiply it by?",
        "The predictions differ by the slope times `np.log` of that ratio.",
    ],
    mistakes={
        "A rise of 25% is not a step of 0.25 in logs. That shortcut suits only tiny changes.": (
            lambda: slope * 0.25
        ),
        "That describes a country with a quarter of the income, not a quarter more.": lambda: (
            slope * np.log(0.25)
        ),
        "The slope multiplies the log of the ratio, not the ratio itself.": lambda: slope * 1.25,
        "`per_doubling` already has log 2 in it. Start again from the slope itself.": lambda: (
            per_doubling * np.log(1.25)
        ),
        "25% more is not a quarter of a doubling: four such rises compound to more than double.": (
            lambda: slope * np.log(2) / 4
        ),
    },
    also=[
        lambda: np.diff(log_input.predict(pd.DataFrame({"gdpPercap": [4000, 5000]}))),
        lambda: 7.49 * np.log(1.25),
    ],
    how="25% more means 1.25 times as much. Multiplying income by 1.25 adds `np.log(1.25)` to "
    "its log. The prediction therefore rises by the slope times that step.",
    why="Only the ratio of the two incomes matters. The gain is the same from $400 to $500 as "
    "from $40,000 to $50,000.",
)

# %% [markdown]
# ## Logging the target too
#
# If one log helped so much, will a second help as much again? Make your guess, then look.
#
# $$\log y = \beta_0 + \beta_1 \log x + \varepsilon$$
#
# The error term $\varepsilon$ stands for everything besides income. This model predicts
# the log of life expectancy, so we must exponentiate to draw it in years.

# %%
log_log = smf.ols("np.log(lifeExp) ~ np.log(gdpPercap)", world_1982).fit()

# %%
fig, ax = plt.subplots()
sns.scatterplot(world_1982, x="gdpPercap", y="lifeExp", color="0.7", ax=ax)
ax.plot(grid["gdpPercap"], log_input.predict(grid), label="Log of income only")
ax.plot(grid["gdpPercap"], np.exp(log_log.predict(grid)), "--", label="Log of both")
ax.set(xlabel=INCOME, ylabel=LIFE, title="Two models, back on the original scales")
ax.legend(loc="lower right")
plt.show()

log_log.params

# %% [markdown]
# Both follow the bend, and they are never two years apart. A log matters when a variable spans
# large ratios. The highest income is 79 times the lowest, but the longest life expectancy is only
# twice the shortest, and over so narrow a range the logarithm is nearly straight.
#
# What changes is how we read the slope, 0.127. Take a country with 1% more income than another. Its
# log income is higher by $\log 1.01$, which is very nearly 0.01. So its predicted log life
# expectancy is higher by $0.127 \times 0.01$, and a step that small in a log is a rise of 0.127%.
# In short, **1% more income goes with 0.127% more life**. Economists call such a slope an
# *elasticity*.
#
# We shall keep this model, because targets such as prices and sales often do need the log, and the
# habits that it demands are worth learning now.

# %% tags=["author"]
assert np.allclose(log_log.params, [3.0526541, 0.1266013], atol=5e-8, rtol=0)
assert (log_input.predict(grid) - np.exp(log_log.predict(grid))).abs().max() < 2
assert round(world_1982["gdpPercap"].max() / world_1982["gdpPercap"].min()) == 79
assert round(world_1982["lifeExp"].max() / world_1982["lifeExp"].min(), 1) == 2

# %% [markdown]
# ### Exercise: Two elasticities
#
# Does a country's size matter too? Its population is in the column `pop`. Using only the rows of
# `mine`, fit one model in which a percentage difference in `gdpPercap`, and a percentage difference
# in `pop`, each go with a percentage difference in `lifeExp`. Take natural logs inside the formula,
# and call the fitted model `my_fit`. Which input has the larger elasticity?

# %%
my_fit = smf.ols("np.log(lifeExp) ~ np.log(gdpPercap) + np.log(pop)", mine).fit()


# %%
def fit_to(formula, rows=mine):
    return smf.ols(formula, rows).fit()


exercise.model(
    "my_fit",
    starter='my_fit = ...  # smf.ols("target ~ one_input + another", rows).fit()',
    hints=[
        "A variable that is read in percentages enters the model as a log.",
        "Wrap each of the three columns in its own `np.log(...)`, and pass `mine` as the data.",
    ],
    mistakes={
        "This model adds years. To change the target by a percentage, log the target too.": (
            lambda: fit_to("lifeExp ~ np.log(gdpPercap) + np.log(pop)")
        ),
        "Population is still a head count here, so a million more means the same in Iceland as "
        "in India.": lambda: fit_to("np.log(lifeExp) ~ np.log(gdpPercap) + pop"),
        "That adds dollars to people. Each input needs a log, and a slope, of its own.": lambda: (
            fit_to("np.log(lifeExp) ~ np.log(gdpPercap + pop)")
        ),
        "That is the fit to all 142 countries. Use your own 60.": lambda: fit_to(
            my_fit.model.formula, world_1982
        ),
    },
    also=[
        lambda: fit_to("np.log(lifeExp) ~ np.log(pop / 1e6) + np.log(gdpPercap / 1000)"),
        lambda: fit_to(my_fit.model.formula, mine.sort_index().reset_index()),
    ],
    how="A variable that is to be read in percentages goes into the formula as a log. Here that "
    "is true of the target and of both inputs, so each gets its own `np.log(...)`. The rows "
    "are those of `mine`.",
    why="Both slopes are elasticities, so they can be compared although dollars and people "
    "cannot. Income's is much the larger: at a given income, a country's size says little "
    "about how long its people live.",
)

# %% tags=["author"]
assert my_fit.params["np.log(gdpPercap)"] > 2 * abs(my_fit.params["np.log(pop)"])

# %% [markdown]
# ## Predicting a new row
#
# Now for the country with \\$10,000 a head. We describe it in a one-row table and call
# `.predict`. The formula takes the log for us, so the table holds plain dollars. The answer
# arrives on the scale of the formula's left side, and undoing *that* log is our job.

# %%
newcomer = pd.DataFrame({"gdpPercap": [10_000]})
in_logs = log_log.predict(newcomer).item()  # .item() takes the one number out of a Series
print(f"{in_logs:.3f} in logs, which is {np.exp(in_logs):.1f} years")

# %% [markdown]
# The formula finds its inputs by name, so the new table's column names must match the old ones
# exactly. Misspell one, and you get a long error message. Its opening, about a DataFrame, is a
# false trail. The useful part comes near the end, and names the column that could not be found.

# %%
try:
    log_log.predict(pd.DataFrame({"gdp": [10_000]}))
except Exception as error:
    print(error)

# %% [markdown]
# ### Exercise: From one thousand to three
#
# Two countries have 10 million people each. How many more **years** of life does `my_fit` predict
# at an income of \\$3,000 than at \\$1,000? Store the number as `my_gain`.

# %%
pair = pd.DataFrame({"gdpPercap": [1000, 3000], "pop": [10_000_000, 10_000_000]})
pair_years = np.exp(my_fit.predict(pair))
my_gain = pair_years[1] - pair_years[0]


# %%
def gap(values):
    return values.iloc[1] - values.iloc[0]


exercise.number(
    "my_gain",
    needs=["my_fit"],
    starter="""
    pair = ...  # a table with a row for each country and a column for each input
    my_gain = ...
    """,
    hints=[
        "Predict for both countries, and turn each prediction into years before you subtract.",
        "`np.exp(my_fit.predict(pair))` holds two life expectancies.",
    ],
    mistakes={
        "That is a difference between two logs. Turn each prediction into years first.": lambda: (
            gap(my_fit.predict(pair))
        ),
        "Exponentiating a difference of logs gives a ratio. Exponentiate first, then subtract.": (
            lambda: np.exp(gap(my_fit.predict(pair)))
        ),
        "Income has been logged twice: by you, and again by the formula. Give it dollars.": (
            lambda: gap(np.exp(my_fit.predict(pair.assign(gdpPercap=np.log(pair["gdpPercap"])))))
        ),
        "Both inputs have been logged twice. The formula takes the logs for you.": lambda: gap(
            np.exp(my_fit.predict(np.log(pair)))
        ),
        "`pop` counts people, not millions of people.": lambda: gap(
            np.exp(my_fit.predict(pair.assign(pop=10)))
        ),
        "That comes from `log_log`. Use the model fitted to your own sample.": lambda: gap(
            np.exp(log_log.predict(pair))
        ),
    },
    also=[
        lambda: (
            np.exp(my_fit.params.iloc[0])
            * 1e7 ** my_fit.params.iloc[2]
            * (3000 ** my_fit.params.iloc[1] - 1000 ** my_fit.params.iloc[1])
        )
    ],
    how="Build a table with a row for each country, in plain dollars and people, since the "
    "formula takes the logs. `my_fit.predict` answers in logs, so `np.exp` turns both "
    "predictions into years. Then subtract the first from the second.",
    why="With a logged target, tripling income multiplies life expectancy by a fixed factor. "
    "How many years that makes depends on where you start, so each prediction must be in "
    "years before you subtract.",
)

# %% [markdown]
# ## How sure is the curve?
#
# Another sample of countries would give another curve. `get_prediction` measures this uncertainty.
# Here is its table for the newcomer, still in logs.

# %%
log_log.get_prediction(newcomer).summary_frame().round(3)

# %% [markdown]
# `mean` is the prediction that we already had, and the two `mean_ci` columns are the ends of a 95%
# confidence interval for it. (The `obs_ci` columns can wait for lesson 05.) Exponentiate both ends
# at every income, and you have a **confidence band** for the curve.
#
# What share of the countries do you expect to find inside the band?

# %%
band = np.exp(log_log.get_prediction(grid).summary_frame())
afghanistan = world_1982.loc[["Afghanistan"]]

fig, ax = plt.subplots()
sns.scatterplot(world_1982, x="gdpPercap", y="lifeExp", color="0.7", ax=ax)
ax.plot(grid["gdpPercap"], band["mean"], label="Fitted curve")
ends = band["mean_ci_lower"], band["mean_ci_upper"]
ax.fill_between(grid["gdpPercap"], *ends, alpha=0.25, label="95% confidence band")
ax.plot(afghanistan["gdpPercap"], afghanistan["lifeExp"], "D", label="Afghanistan")
ax.set(xscale="log", xlabel="GDP per head (dollars, log scale)", ylabel=LIFE)
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# Fewer than a third. The band says where the *typical* country at each income lies, and we can
# know that well while single countries scatter widely around it. So how far off might our 67.9
# years be? The curve is known there to within about 1.5 years, yet its miss for one country in
# ten is about 10 years or more. Lesson 05 builds the wider interval that a single case needs.

# %% tags=["author"]
limits = log_log.get_prediction(world_1982).conf_int()
assert np.log(world_1982["lifeExp"]).between(limits[:, 0], limits[:, 1]).mean() < 1 / 3
newcomer_ends = np.exp(log_log.get_prediction(newcomer).conf_int())
assert round(np.exp(in_logs), 1) == 67.9
assert np.allclose(np.abs(newcomer_ends - np.exp(in_logs)), 1.5, atol=0.25)
assert round((world_1982["lifeExp"] - np.exp(log_log.fittedvalues)).abs().quantile(0.9)) == 10

# %% [markdown]
# ### Exercise: An interval of your own
#
# From `my_fit`, find the 95% confidence interval for the typical life expectancy of countries with
# \\$10,000 a head and 10 million people. How wide is it, in **years**? Store the upper end minus
# the lower end as `my_width`. With only 60 countries, do you expect it to be wider or narrower than
# the band above?

# %%
my_newcomer = newcomer.assign(pop=10_000_000)
my_summary = my_fit.get_prediction(my_newcomer).summary_frame().iloc[0]
my_width = np.exp(my_summary["mean_ci_upper"]) - np.exp(my_summary["mean_ci_lower"])

# %%
log_width = my_summary["mean_ci_upper"] - my_summary["mean_ci_lower"]
exercise.number(
    "my_width",
    needs=["my_fit"],
    hints=[
        "This is one upright slice through a confidence band. Start from a table with one row.",
        "In `my_fit.get_prediction(row).summary_frame()`, see the two `mean_ci` columns.",
    ],
    mistakes={
        "That is the width in logs. Turn each end into years first.": lambda: log_width,
        "That is the ratio of the two ends. Exponentiate each before you subtract.": lambda: np.exp(
            log_width
        ),
        "The `obs_ci` columns are for a single country. We want the interval for the curve.": (
            lambda: gap(np.exp(my_summary[["obs_ci_lower", "obs_ci_upper"]]))
        ),
        "That interval comes from all 142 countries. Use `my_fit`.": lambda: np.diff(
            np.exp(log_log.get_prediction(newcomer).conf_int())
        ),
        "`pop` counts people, not millions of people.": lambda: np.diff(
            np.exp(my_fit.get_prediction(newcomer.assign(pop=10)).conf_int())
        ),
    },
    also=[lambda: np.diff(np.exp(my_fit.get_prediction(my_newcomer).conf_int()))],
    how="Add a `pop` column to the one-row table, and pass it to `my_fit.get_prediction`. In "
    "the summary, the two `mean_ci` columns are the ends of the interval, in logs. "
    "Exponentiate each end, and then subtract.",
    why="Fewer countries pin the curve down less well, so such an interval is usually wider "
    "than the band above, which spans about 3 years there. It is still about the typical "
    "country, and not about any single one.",
)

# %% [markdown]
# ## Learning from a miss
#
# Afghanistan lies far below the curve. How far, in years?

# %%
afghanistan.assign(predicted=np.exp(log_log.predict(afghanistan)))

# %% [markdown]
# The model says 50.6 and the table says 39.85. The residual, actual minus predicted, is negative:
# we *over*-predict by nearly eleven years.
#
# There is an obvious suspect. Soviet troops invaded in December 1979, and by 1982 millions of
# people had fled. The model knows nothing of war. But a good story deserves a test: if war is the
# whole cause, the miss should vanish in the years before it.

# %%
for year in [1967, 1972, 1977, 1982]:
    rows = world[world["year"] == year].set_index("country")
    fit = smf.ols("np.log(lifeExp) ~ np.log(gdpPercap)", rows).fit()
    misses = rows["lifeExp"] - np.exp(fit.predict(rows))
    print(f"{year}: {misses['Afghanistan']:.1f} years")

# %% [markdown]
# It does not. Most of the gap was there already, so we must also suspect lasting things that
# income does not capture, such as clinics, clean water and schooling, or the quality of the
# figures themselves. A residual tells you where to look, but not what you will find.

# %% tags=["author"]
assert round(np.exp(log_log.predict(afghanistan)).item(), 1) == 50.6
assert round(afghanistan["lifeExp"].item(), 2) == 39.85
for earlier in [1967, 1972, 1977]:
    then = world[world["year"] == earlier].set_index("country")
    curve = np.exp(smf.ols("np.log(lifeExp) ~ np.log(gdpPercap)", then).fit().fittedvalues)
    assert (then["lifeExp"] - curve)["Afghanistan"] < -8

# %% [markdown]
# ### Exercise: The pleasant surprises
#
# Stay with `log_log`. Which three countries in `mine` outlive its predictions by the most years?
# Store their residuals in years as `my_surprises`, a Series labelled by country.

# %%
my_misses = mine["lifeExp"] - np.exp(log_log.predict(mine))
my_surprises = my_misses.nlargest(3)

# %%
exercise.table(
    "my_surprises",
    hints=[
        "Compute actual minus predicted for every row of `mine`, with both in years.",
        "Exponentiate `log_log.predict(mine)` before subtracting. `.nlargest` keeps the labels.",
    ],
    mistakes={
        "These countries fall short of their predictions. Look at the other end.": lambda: (
            my_misses.nsmallest(3)
        ),
        "That is predicted minus actual, which picks out the unpleasant surprises.": lambda: (
            -my_misses
        ).nlargest(3),
        "These residuals are in logs, like everything in `log_log.resid`. We want years.": lambda: (
            log_log.resid[mine.index].nlargest(3)
        ),
        "The exponential of a log residual is a ratio, not years. Convert the predictions.": (
            lambda: np.exp(log_log.resid[mine.index]).nlargest(3)
        ),
        "These are the misses of `my_fit`. Predict with `log_log`.": lambda: (
            mine["lifeExp"]
            - np.exp(fit_to("np.log(lifeExp) ~ np.log(gdpPercap) + np.log(pop)").fittedvalues)
        ).nlargest(3),
        "The residuals are right. Now keep only the three largest.": lambda: my_misses,
        "You have subtracted logs from years. Exponentiate the predictions first.": lambda: (
            mine["lifeExp"] - log_log.predict(mine)
        ).nlargest(3),
    },
    also=[lambda: my_misses.sort_values().tail(3), lambda: my_surprises.round(2).to_dict()],
    how="`log_log.predict(mine)` is in logs, so exponentiate it to get years. Subtracting that "
    "from the actual life expectancy gives residuals labelled by country, and "
    "`.nlargest(3)` keeps the top three.",
    why="People in these countries lived longer than their income would suggest. The residuals "
    "do not say why, but they show where to look for an input that the model lacks.",
)

# %% [markdown]
# ## One number for all the misses
#
# To compare whole models, square every residual and add. This is lesson 01's squared loss as a
# total, called the **sum of squared errors**:
#
# $$\text{SSE} = \sum_{i=1}^n (y_i - \hat y_i)^2.$$


# %%
def sse(actual, predicted):
    return np.sum((actual - predicted) ** 2)


life = world_1982["lifeExp"]
print(f"Always the mean: {sse(life, life.mean()):6.0f}")
print(f"Straight line:   {sse(life, straight.predict(world_1982)):6.0f}")
print(f"Log of income:   {sse(life, log_input.predict(world_1982)):6.0f}")

# %% [markdown]
# Changing the ruler removed about 40% of the line's SSE. From here on we use `ho.sse`, which does
# the same sum after checking that the rows line up. (Statsmodels keeps a fit's own SSE as
# `fit.ssr`, for *sum of squared residuals*.)
#
# The units, squared years, are hard to feel. So it is usual to ask what share of the first
# figure, the SSE of always predicting the mean $\bar y$, a model removes:
#
# $$R^2 = 1 - \frac{\sum_i (y_i - \hat y_i)^2}{\sum_i (y_i - \bar y)^2}.$$

# %% tags=["author"]
assert round(1 - log_input.ssr / straight.ssr, 1) == 0.4
assert np.isclose(sse(life, straight.fittedvalues), ho.sse(life, straight.fittedvalues))

# %% [markdown]
# ### Exercise: Write R²
#
# Write `r_squared(actual, predicted)`, which takes two NumPy arrays and returns $R^2$ as defined
# above. To test it, compare its result for the straight line with `straight.rsquared`.


# %%
def r_squared(actual, predicted):
    """The share of the mean's SSE that the predictions remove."""
    return 1 - ho.sse(actual, predicted) / ho.sse(actual, actual.mean())


# %%
exercise.function(
    "r_squared",
    calls=[
        (np.array([50.0, 60.0, 76.0]), np.array([54.0, 59.0, 70.0])),
        (np.array([1.0, 2.0, 4.0, 9.0]), np.array([8.0, 3.0, 5.0, 2.0])),
    ],
    hints=[
        "You need two SSEs: one for the predictions, one for always guessing the actual mean.",
        "`ho.sse(actual, actual.mean())` is the bottom of the fraction.",
    ],
    mistakes={
        "That is the share of the SSE that remains. R² is the share removed.": (
            lambda actual, predicted: sse(actual, predicted) / sse(actual, actual.mean())
        ),
        "The yardstick is the mean of the actual values, not of the predictions.": (
            lambda actual, predicted: 1 - sse(actual, predicted) / sse(actual, predicted.mean())
        ),
        "This uses `life`, so it works only for 1982. Use the function's own arguments.": (
            lambda actual, predicted: 1 - sse(actual, predicted) / sse(life, life.mean())
        ),
        "The predictions' share of the spread equals R² only for a least-squares fit. Start from "
        "the residuals.": (
            lambda actual, predicted: sse(predicted, actual.mean()) / sse(actual, actual.mean())
        ),
        "A squared correlation equals R² for a least-squares fit, but not for any predictions.": (
            lambda actual, predicted: np.corrcoef(actual, predicted)[0, 1] ** 2
        ),
    },
    also=[lambda actual, predicted: 1 - np.mean((actual - predicted) ** 2) / np.var(actual)],
    how="The top of the fraction is the SSE of the predictions. The bottom is the SSE of "
    "guessing `actual.mean()` for every row. Their ratio is the share of the error that "
    "remains, so R² is 1 minus that.",
    why="R² is 1 for perfect predictions, 0 for always guessing the mean, and negative for "
    "anything worse than that. In scikit-learn, the same function is "
    "`sklearn.metrics.r2_score`.",
)

# %% [markdown]
# ### Exercise: Make a mistake on purpose
#
# We have not yet scored `log_log`. Every fit keeps its residuals in `.resid`, so take the short
# cut: square and add those of `log_input`, do the same for `log_log`, and divide the first total
# by the second. Store the result as `tempting_ratio`.

# %%
tempting_ratio = np.sum(log_input.resid**2) / np.sum(log_log.resid**2)

# %%
exercise.number(
    "tempting_ratio",
    hints=[
        "Use each model's residuals just as they come, however suspicious the result.",
        "`np.sum(log_input.resid**2)` goes on top.",
    ],
    mistakes={
        "The fraction is upside down: `log_input` goes on top.": lambda: 1 / tempting_ratio,
        "You have already put both models in years. Good instinct: save it for the repair.": (
            lambda: log_input.ssr / ho.sse(life, np.exp(log_log.fittedvalues))
        ),
    },
    also=[lambda: log_input.ssr / log_log.ssr],
    how="Square each model's `.resid` and add the squares up, which gives its SSE on the scale "
    "of its own target. Divide the total for `log_input` by the total for `log_log`.",
    why="The arithmetic is right, but the ratio means nothing. One total is in squared years "
    "and the other in squared logs.",
)

# %% [markdown]
# Thousands of times better! Yet we saw the two curves almost on top of each other. What units is
# each total in?
#
# One is in squared years and the other in squared logs. We could as well have "improved" a model by
# measuring life in centuries. Nor does $R^2$ rescue the comparison. It has no units, but one
# model's $R^2$ is a share of the variation in years, and the other's is a share of the variation in
# logs.

# %% tags=["author"]
assert tempting_ratio > 2000

# %% [markdown]
# ### Exercise: Repair it
#
# Compute the same ratio for the rows of `world_1982`, with both models' errors measured in years.
# Store it as `fair_ratio`. A value below 1 favours `log_input`.

# %%
log_log_sse = ho.sse(life, np.exp(log_log.predict(world_1982)))
fair_ratio = ho.sse(life, log_input.predict(world_1982)) / log_log_sse

# %%
exercise.number(
    "fair_ratio",
    points=2,
    tolerance=3e-4,  # one of the SSEs is printed above, rounded
    hints=[
        "Go back to the predictions. Only one of the two models needs converting.",
        "Give `ho.sse` the actual years and the exponentiated predictions of `log_log`.",
    ],
    mistakes={
        "The exponential of a log residual is a ratio, not years. Convert the predictions.": (
            lambda: log_input.ssr / np.sum(np.exp(log_log.resid) ** 2)
        ),
        "`exp` cannot convert a finished SSE. Convert each prediction, then square and add.": (
            lambda: log_input.ssr / np.exp(log_log.ssr)
        ),
        "This sets actual years against predicted logs. Exponentiate those predictions.": lambda: (
            log_input.ssr / ho.sse(life, log_log.fittedvalues)
        ),
        "That is a fair comparison too, but in logs. Measure both models in years.": lambda: (
            ho.sse(np.log(life), np.log(log_input.fittedvalues)) / log_log.ssr
        ),
        "`log_input` logs only its input, so its predictions are in years already.": lambda: (
            ho.sse(life, np.exp(log_input.fittedvalues)) / log_log_sse
        ),
        "The fraction is upside down: `log_input` goes on top.": lambda: 1 / fair_ratio,
    },
    also=[
        lambda: log_input.ssr / ((life - np.exp(log_log.fittedvalues)) ** 2).sum(),
        lambda: 4648 / log_log_sse,
    ],
    how="`log_input` already predicts years. `log_log` predicts logs, so exponentiate its "
    "predictions first. Then give `ho.sse` the actual years and each set of predictions, "
    "and divide.",
    why="Measured in the same units on the same rows, the two models are within a few percent "
    "of each other. The factor of thousands came from the units alone.",
)

# %% [markdown]
# In the same units it is nearly a tie, as the picture said it should be. A gap this small, on the
# rows that both models were fitted to, is no reason to prefer either.

# %% tags=["author"]
assert 0.95 < fair_ratio < 1

# %% [markdown]
# ## Adding time
#
# Vaccines and antibiotics spread over these decades, so the same income may go with a longer life
# in a later year. Let us use all 1,704 rows, with `year` as a second input.

# %%
with_year = smf.ols("np.log(lifeExp) ~ np.log(gdpPercap) + year", world).fit()
with_year.params

# %% [markdown]
# The coefficient of `year` is 0.0035. Is that too small to matter? Decide, then compare the
# model's curves for 1990 and for 1950, just before the data begin.

# %%
fig, ax = plt.subplots()
for year, style in [(1990, "-"), (1950, "--")]:
    curve = np.exp(with_year.predict(grid.assign(year=year)))
    at_10k = np.exp(with_year.predict(newcomer.assign(year=year))).item()
    ax.plot(grid["gdpPercap"], curve, style, label=str(year))
    ax.plot(10_000, at_10k, "o", color="black")
    ax.annotate(f"{at_10k:.2f}", (10_000, at_10k), xytext=(4, -14), textcoords="offset points")
ax.set(xlabel=INCOME, ylabel="Predicted life expectancy (years)")
ax.legend(title="Year", loc="lower right")
plt.show()

# %% [markdown]
# At the same \\$10,000, forty years raise the prediction from 60.18 to 69.34: a gain of 9.2 years.
# A coefficient is an effect *per unit*, and one year is a small unit. Adding 0.0035 to the log
# multiplies life expectancy by $e^{0.0035}$, a rise of 0.35%, and that happens forty times over.

# %% tags=["author"]
assert np.allclose(with_year.params, [-4.054829038, 0.135050266, 0.003542724], atol=1e-9, rtol=0)
then_and_now = np.exp(with_year.predict(pd.DataFrame({"gdpPercap": 1e4, "year": [1950, 1990]})))
assert then_and_now.round(2).tolist() == [60.18, 69.34] and round(gap(then_and_now), 1) == 9.2
assert len(world) == 1704

# %% [markdown]
# Is this a better model than our first straight line? We score both in years this time.

# %%
print(f"straight, 1982:       {ho.sse(life, straight.predict(world_1982)):6.0f}")
print(f"with_year, all years: {ho.sse(world['lifeExp'], np.exp(with_year.predict(world))):6.0f}")
print(f"with_year, 1982:      {ho.sse(life, np.exp(with_year.predict(world_1982))):6.0f}")

# %% [markdown]
# The first two lines make it look eleven times worse, but its total adds up the misses of twelve
# times as many rows. On the same 142 rows it wins. **SSE compares models only on the same rows and
# in the same units.**

# %% tags=["author"]
assert round(ho.sse(world["lifeExp"], np.exp(with_year.fittedvalues)) / straight.ssr) == 11
assert ho.sse(life, np.exp(with_year.predict(world_1982))) < straight.ssr

# %% [markdown]
# ### Exercise: A forecast for 2100
#
# A colleague asks `with_year` about a country with \\$10,000 a head in 2100. Try it yourself. In
# three or four sentences, say what the model predicts, what it assumes in order to get there, and
# whether a narrow confidence band would reassure you.

# %% [markdown]
# It predicts about 102 years. It assumes that, at a fixed income, life expectancy keeps rising by
# 0.35% a year for ever, although the data end in 2007 and hold no value above 83. A narrow band
# would not reassure me: it measures uncertainty about the coefficients if the formula is right,
# and cannot tell us whether the formula holds so far outside the data.

# %%
exercise.written(
    "forecast_2100",
    points=3,
    rubric=[
        "Reports about 102 years, not the log (1 point).",
        "Says that a constant percentage rise is carried far beyond the years in the data (1 "
        "point).",
        "Says that the band takes the form of the model for granted (1 point).",
    ],
)

# %% tags=["author"]
assert round(np.exp(with_year.predict(newcomer.assign(year=2100))).item()) == 102
assert world["lifeExp"].max() < 83

# %% [markdown]
# ## What `exp` does not undo
#
# Three people earn \\$1,000, \\$10,000 and \\$100,000. Average their logs and exponentiate. Do
# you get their mean income?

# %%
earnings = np.array([1_000, 10_000, 100_000])
print(f"exp of the mean log: {np.exp(np.log(earnings).mean()):.0f}; mean: {earnings.mean():.0f}")

# %% [markdown]
# Not nearly. On the log ruler, \\$1,000 and \\$100,000 are equally far from \\$10,000, so they
# cancel. In dollars, one is \\$9,000 below and the other \\$90,000 above, so they do not.
#
# A model of $\log y$ has the same trouble. It estimates the mean of the logs, and `exp` of that is
# below the mean of $y$. This matters whenever you add predictions up, as in a budget: the total
# comes out too low.
#
# The residuals tell us how far below. If $e_i$ is a residual in logs, $\exp(e_i)$ is that row's
# ratio of actual to predicted. The average of these ratios is the **smearing factor**, and
# multiplying by it corrects the prediction:
#
# $$\hat y = \exp\big(\widehat{\log y}\big) \times \frac{1}{n} \sum_{i=1}^n \exp(e_i).$$
#
# One factor serves every row if the residuals are spread alike at all values of the inputs. To
# see it at work, we also turn our question round and predict income from life expectancy.


# %%
def smearing_factor(fit):
    return np.exp(fit.resid).mean()


income_fit = smf.ols("np.log(gdpPercap) ~ lifeExp", world_1982).fit()

# %%
fig, axes = plt.subplots(1, 2, figsize=(9, 3.4), sharex=True)
for ax, fit, target in zip(axes, [log_log, income_fit], ["Life expectancy", "Income"], strict=True):
    ax.hist(np.exp(fit.resid), bins=np.arange(0, 9, 0.2))
    ax.axvline(smearing_factor(fit), color="black", linestyle="--", label="Mean ratio")
    ax.set(xlabel="Actual ÷ predicted", ylabel="Countries")
    ax.set(title=f"{target}: smearing factor {smearing_factor(fit):.3f}")
    ax.legend(loc="upper right")
plt.show()

# %% [markdown]
# For life expectancy the ratios huddle round 1, and the correction is half a percent. For income a
# few countries have several times what was predicted, and the correction is 24%. The noisier the
# model, the more smearing matters. And it works: the 142 predicted incomes add up to 18% less than
# the actual ones, but once smeared they are only 2% over.
#
# Being a mean, the factor is itself swayed by a few rows. The five largest ratios all belong to oil
# exporters, and without those countries the correction would be 16%. Look at the histogram before
# you trust the factor.

# %% tags=["author"]
assert round(smearing_factor(log_log), 3) == 1.005 and round(smearing_factor(income_fit), 2) == 1.24
assert 3 < np.exp(income_fit.resid).max() < 8.8
share_of_total = np.exp(income_fit.fittedvalues).sum() / world_1982["gdpPercap"].sum()
assert round(share_of_total, 2) == 0.82
assert round(share_of_total * smearing_factor(income_fit), 2) == 1.02
oil = ["Saudi Arabia", "Gabon", "Angola", "Libya", "Iraq"]
assert income_fit.resid.nlargest(5).index.tolist() == oil
assert round(smearing_factor(fit_to(income_fit.model.formula, world_1982.drop(oil))), 2) == 1.16

# %% [markdown]
# ### Exercise: Estimate a mean income
#
# Using only the rows of `mine`, model the log of `gdpPercap` as a straight line in `lifeExp`. Use
# that fit and its own smearing factor to estimate the **mean** income, in dollars, of countries
# whose life expectancy is 70 years. Store it as `my_mean_income`.

# %%
my_income_fit = smf.ols("np.log(gdpPercap) ~ lifeExp", mine).fit()
log_at_70 = my_income_fit.predict(pd.DataFrame({"lifeExp": [70]})).item()
my_mean_income = np.exp(log_at_70) * smearing_factor(my_income_fit)

# %%
exercise.number(
    "my_mean_income",
    points=2,
    hints=[
        "There are four steps: fit, predict a new row, return to dollars, correct.",
        "Multiply the exponentiated prediction by `smearing_factor` of your new fit.",
    ],
    mistakes={
        "That aims below the mean. Smear it, exponentiating the residuals before you average.": (
            lambda: np.exp(log_at_70)
        ),
        "The factor multiplies dollars, not logs. Exponentiate first.": lambda: np.exp(
            log_at_70 * smearing_factor(my_income_fit)
        ),
        "That factor belongs to `income_fit`. Each fit has its own, from its own residuals.": (
            lambda: np.exp(log_at_70) * smearing_factor(income_fit)
        ),
        "That factor belongs to `my_fit`, which predicts lives. Use your new fit's.": lambda: (
            np.exp(log_at_70)
            * smearing_factor(fit_to("np.log(lifeExp) ~ np.log(gdpPercap) + np.log(pop)"))
        ),
        "`income_fit` saw all 142 countries. Fit the same formula to `mine`.": lambda: (
            np.exp(income_fit.predict({"lifeExp": [70]})) * smearing_factor(income_fit)
        ),
    },
    also=[lambda: np.mean(np.exp(log_at_70 + my_income_fit.resid))],
    how="Fit `np.log(gdpPercap) ~ lifeExp` to `mine`, and predict for a row with `lifeExp` 70. "
    "That is a log, so exponentiate it. Then multiply by the smearing factor of this same "
    "fit.",
    why="`exp` of the prediction is a middling income for such countries. The mean is higher, "
    "because a few are far richer than that, and the smearing factor adds the difference.",
)

# %% [markdown]
# ## Take-aways
#
# - A pattern in the residuals means that the model has missed something. When ratios matter more
#   than differences, try a log.
# - A logged input is read in ratios. With a logged target, effects multiply, and small ones
#   compound.
# - `.predict` wants the original column names and units, and answers on the scale of the
#   formula's left side. Exponentiate, and smear if you need a mean.
# - A confidence band is about the curve, not about single cases.
# - Compare SSEs only on the same rows and in the same units.
#
# We have ignored one column throughout. `continent` surely says something about life expectancy,
# but how do you multiply a coefficient by "Asia"? That is lesson 03.
#
# ## Quiz

# %% [markdown]
# ### Quiz: Which needs the log?
#
# Which input would a log change most? Store the letter as `quiz_1`.
#
# - **a.** Calendar year, from 1952 to 2007
# - **b.** Adult height, from 1,500 to 2,000 millimetres
# - **c.** Farm size, from 0.1 to 90 hectares

# %%
quiz_1 = "c"

# %%
exercise.choice(
    "quiz_1",
    hints=["Why did logging life expectancy change so little?", "Divide each top by its bottom."],
    wrong={
        "a": "The numbers are large, but the last is only 3% above the first.",
        "b": "This has the widest range, but only because of its units. A log responds to ratios.",
    },
    why="The largest farm is 900 times the smallest. A log responds to ratios, and over the "
    "narrow ratios of the other two it is almost a straight line.",
)

# %% [markdown]
# ### Quiz: A smaller SSE
#
# You add an input that is missing for 40 of the 142 countries, so statsmodels drops those rows. The
# SSE falls by a quarter. Which figure should you set beside the new SSE, to see whether the input
# helps? Store the letter as `quiz_2`.
#
# - **a.** The old model's SSE on the remaining 102 countries
# - **b.** The old model's SSE on all of the 142 countries
# - **c.** The old model's SSE on all 142, scaled by 102/142

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    hints=[
        "An SSE is a total over particular rows.",
        "Are countries with missing figures a random sample?",
    ],
    wrong={
        "b": "That total has 40 more misses in it. Dropping 40 ordinary countries would remove "
        "about a quarter of it, with no new input at all.",
        "c": "That assumes that the 40 dropped countries were as hard to predict as the rest. "
        "Countries with missing figures may well not be.",
    },
    why="Only the same rows give a fair comparison. Scaling mends the number of rows, but not "
    "which rows they are, and those with missing figures may be the hardest to predict.",
)

# %% [markdown]
# ### Quiz: Adding up predictions
#
# A chain models the log of each shop's sales. Half of its shops sell twice what `exp` of the
# prediction says, and the other half sell half of it, whatever their size. The exponentiated
# predictions add up to \\$8 million. What are the total sales? Store the letter as `quiz_3`.
#
# - **a.** About \\$8 million
# - **b.** About \\$10 million
# - **c.** About \\$6.4 million

# %%
quiz_3 = "b"

# %%
exercise.choice(
    "quiz_3",
    hints=["Find the smearing factor.", "It is the mean of the ratios of actual to predicted."],
    wrong={
        "a": "A doubling and a halving cancel in logs. Do they cancel in dollars?",
        "c": "You have divided by the smearing factor. Do exponentiated predictions aim too "
        "high or too low?",
    },
    why="The ratios 2 and 0.5 average 1.25, which is the smearing factor, and 1.25 times 8 is "
    "10. The residuals average zero in logs, and the total is still a fifth too low.",
)

# %% [markdown] tags=["notes"]
# **Timing.** About 75 minutes: 20 for the two log models, 20 for prediction and Afghanistan, 20
# for SSE and the year, 15 for smearing and the quiz. Smearing can be set as homework.
#
# **What students find hard.** The formula logs the input for them but does not un-log the target,
# so they log twice or forget `exp`. Many exponentiate a residual or a difference and expect years.
# Most expect 95% of the countries inside the confidence band: take a vote before showing it.
#
# **Discussion.**
#
# - Angola, Saudi Arabia and Gabon are over-predicted by even more than Afghanistan. All three
#   export oil. What does GDP per head measure there?
# - Health may raise income as well as follow it. Does that matter for prediction? For policy?
# - Each country appears twelve times in `with_year`. Why should that make us distrust its standard
#   errors?

# %% tags=["author"]
shortfall = life - np.exp(log_log.fittedvalues)
assert (shortfall[["Angola", "Saudi Arabia", "Gabon"]] < shortfall["Afghanistan"]).all()
