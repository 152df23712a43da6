# %% [markdown]
# # 08 · Weather and bike demand
#
# You run Washington's bike-share scheme, and tomorrow's forecast says rain. How many riders will
# you lose? Is a heatwave good for business or bad? And do commuters give up as easily as tourists?
#
# In lesson 04 we predicted these riders from the clock alone. Now we want the coefficients
# themselves: what each kind of weather is worth, in percent, and how sure we can be. The classic
# version of this study used New York's Citi Bike in the summer of 2015, where light rain cost 0.58
# log points, or 44% of riders. Does Washington in 2011 agree?
#
# **You will learn to**
#
# - use bands to find the shape of an effect, and read their intervals;
# - look for confounders, and see how far they move an estimate;
# - say what an hourly and a daily measurement can each show;
# - handle zeros under a log, and check what your fix does;
# - compare two groups, in two models and then in one.
#
# **Time:** about 90 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import heldout as ho

ho.setup()

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %% [markdown]
# ## Weather keeps time
#
# One row is one hour, and `cnt` counts its riders. The table stores temperature and humidity on a
# scale from 0 to 1, so we restore their units and, as with the tractors, look at the extremes.

# %%
bikes = ho.datasets.bikeshare()
bikes["celsius"] = 47 * bikes["temp"] - 8
bikes["humidity"] = (100 * bikes["hum"]).round()
bikes[["cnt", "celsius", "humidity", "rain_mm"]].agg(["min", "median", "max"]).round(1)

# %% [markdown]
# No air is perfectly dry. The zero humidities all fall on 10 March, a rainy day, so they must be a
# fault, and we drop them. Then we cut the weather into bands, which lets the data choose the shape
# of each effect.
#
# Temperature and humidity bands are named by their upper edge: band `30` runs from 25 to 30 °C.
# `rain_mm` is the rainfall of the *whole day*, while `wet` says whether rain or snow fell in that
# very hour.

# %%
hours = bikes[bikes["humidity"] > 0].copy()

temp_edges = [-10, 0, 5, 10, 15, 20, 25, 30, 35, 40]
humidity_edges = [0, 50, 60, 70, 80, 90, 100]
rain_labels = ["none", "0-2.5", "2.5-10", "10-25", "25+"]
hours["temp_band"] = pd.cut(hours["celsius"], temp_edges, labels=temp_edges[1:])
hours["humidity_band"] = pd.cut(hours["humidity"], humidity_edges, labels=humidity_edges[1:])
hours["rain_band"] = pd.cut(hours["rain_mm"], [-1, 0, 2.5, 10, 25, np.inf], labels=rain_labels)
hours["wet"] = hours["weathersit"].str.contains("rain")

# %% tags=["author"]
faulty = bikes[bikes["humidity"] == 0]
assert (faulty["date"] == "2011-03-10").all() and (faulty["rain_mm"] > 10).all()
assert hours[["temp_band", "humidity_band", "rain_band"]].notna().all(axis=None)
assert round(100 * np.expm1(-0.58)) == -44

# %% [markdown]
# Some exercises use 3,000 hours of your own, which `SEED` picks.

# %%
SEED = 1

# %%
my_hours = ho.shuffle(hours, seed=SEED).head(3000)

# %% [markdown]
# ### Exercise: The obvious comparison
#
# In `my_hours`, compare the mean of `cnt` in the most humid band (`100`) with its mean in the
# driest (`50`). Store the change from dry to humid in `raw_change`, in percent. A fall is negative.

# %%
my_means = my_hours.groupby("humidity_band", observed=True)["cnt"].mean()
raw_change = 100 * (my_means.loc[100] / my_means.loc[50] - 1)

# %%
exercise.number(
    "raw_change",
    starter="""
    my_means = ...  # the mean of cnt in each humidity_band
    raw_change = ...  # from my_means.loc[50] to my_means.loc[100], in percent
    """,
    hints=[
        "Divide the humid mean by the dry mean. A ratio of 0.9 would be a change of -10 percent.",
        '`my_hours.groupby("humidity_band")["cnt"].mean()` gives the means.',
    ],
    mistakes={
        "That is a number of riders. Express it as a percentage of the dry mean.": lambda: (
            my_means.loc[100] - my_means.loc[50]
        ),
        "That runs from humid to dry. Divide by the mean that you start from.": lambda: (
            100 * (my_means.loc[50] / my_means.loc[100] - 1)
        ),
        "That uses all of `hours`. Use your own sample, `my_hours`.": lambda: (
            100
            * (
                hours.query("humidity > 90")["cnt"].mean()
                / hours.query("humidity <= 50")["cnt"].mean()
                - 1
            )
        ),
        "That is the percentage that remains. How much was lost?": lambda: raw_change + 100,
    },
    also=[lambda: (my_means.iloc[-1] - my_means.iloc[0]) / my_means.iloc[0] * 100],
    why="The most humid hours do have less than half the riders of the driest. That is a fact "
    "about those hours, and not yet an effect of humidity.",
    how="Group by `humidity_band` and take the mean of `cnt`. Divide the humid mean by the dry "
    "one, subtract 1 to get the change, and multiply by 100.",
)

# %% [markdown]
# More than half of the riders vanish. Can damp air really do that? Think about *when* the air is
# damp before you run the next cell.

# %%
by_hour = hours.groupby("hr")[["humidity", "cnt"]].mean()

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.2))
left.plot(by_hour["humidity"], "o-")
left.set(xlabel="Hour of the day", ylabel="Mean humidity (%)")
right.plot(by_hour["cnt"], "o-")
right.set(xlabel="Hour of the day", ylabel="Mean riders per hour")
plt.show()

# %% tags=["author"]
assert raw_change < -50
assert 3 <= by_hour["humidity"].idxmax() <= 6 and 3 <= by_hour["cnt"].idxmin() <= 5

# %% [markdown]
# Humidity peaks around dawn, when the city is asleep, so the obvious comparison blames the air for
# the hour. The hour is a **confounder**: it goes with the input that we care about, and it moves
# the target by itself. In lesson 07 the sub-model confounded the year. The way out is the same: put
# both in one model. Here is a first try.
#
# $$\log(\text{riders}) = \beta_0 + \text{weekday} + \text{hour} + \text{rain} +
# \text{temperature} + \text{humidity} + \varepsilon$$
#
# Each word stands for a set of indicators. We take logs because rain cannot cost a fixed hundred
# riders at both 5 pm and 4 am, but might cost a fixed share. We are not choosing among models or
# scoring forecasts, so we fit on all the hours.

# %%
weather = "rain_band + temp_band + humidity_band"

# %%
first_fit = smf.ols(f"np.log(cnt) ~ weekday + C(hr) + {weather}", hours).fit()
ho.extract_coef(first_fit, "weekday")[["level", "estimate", "conf_low", "conf_high"]].round(3)

# %% [markdown]
# ### Exercise: An interval in percent
#
# Those are log points. Write `in_percent(table)`, which takes a table like this one and returns its
# columns `estimate`, `conf_low` and `conf_high` as percentage changes. Select them first, since
# other columns hold text. Try it on `ho.extract_coef(first_fit, "temp_band")`. Is each estimate
# still in the middle of its interval?


# %%
def in_percent(table):
    """The estimates and the ends of their intervals, as changes in percent."""
    return 100 * (np.exp(table[["estimate", "conf_low", "conf_high"]]) - 1)


# %%
ends = ["estimate", "conf_low", "conf_high"]
toy_effects = pd.DataFrame(
    {
        "level": ["mild", "wet", "icy"],
        "term": ["sky[T.mild]", "sky[T.wet]", "sky[T.icy]"],
        "estimate": [0.7, -0.3, -1.1],
        "std_error": [0.1, 0.05, 0.3],
        "statistic": [7.0, -6.0, -3.67],
        "p_value": [0.0, 0.0, 0.0002],
        "conf_low": [0.504, -0.398, -1.688],
        "conf_high": [0.896, -0.202, -0.512],
    }
)
exercise.function(
    "in_percent",
    calls=[(toy_effects,)],
    columns=ends,
    hints=[
        "Each end of an interval is a possible coefficient, so it converts as the estimate does.",
        "Select the three columns, then apply lesson 07's conversion. `np.exp` takes a data frame.",
    ],
    mistakes={
        "Log points are close to percentages only near zero. Undo the log.": lambda table: (
            100 * table[ends]
        ),
        "The interval is still in log points. Convert both of its ends too.": lambda table: (
            table.assign(estimate=100 * np.expm1(table["estimate"]))
        ),
        "With no effect at all, that would say 100. Report the change.": lambda table: (
            100 * np.exp(table[ends])
        ),
    },
    also=[
        lambda table: table.assign(**{end: 100 * np.expm1(table[end]) for end in ends}),
        lambda table: table.set_index("level")[ends].apply(lambda b: 100 * np.exp(b) - 100),
    ],
    why="The estimate is no longer in the middle: the exponential stretches the upper side "
    "more. That is why you convert the two ends, and never the standard error.",
    how="Select the three columns with a list of names. `np.exp` works on a whole data frame, "
    "so `100 * (np.exp(...) - 1)` converts every cell at once.",
)

# %% [markdown]
# ## Try to break the model
#
# By that table, no weekday is even 10% from Sunday. Does the day of the week really matter so
# little? Before you believe a model, compare it with the plain data.

# %%
rhythm = hours.groupby(["hr", "workingday"])["cnt"].mean().unstack()

fig, ax = plt.subplots(figsize=(7.5, 3.4))
ax.plot(rhythm[1], "o-", label="Working days")
ax.plot(rhythm[0], "s--", label="Weekends and holidays")
ax.set(xlabel="Hour of the day", ylabel="Mean riders per hour")
ax.legend()
plt.show()

# %% [markdown]
# The day matters enormously. At 8 am, a Tuesday averages 359 riders and a Sunday 63. At midday and
# after midnight, the weekend is ahead. Our model allowed each weekday only one coefficient for all
# 24 hours, so these large differences cancelled. A small coefficient can be an average of large
# effects with opposite signs.
#
# The cure is an interaction, as in lesson 03. `C(hr) * workingday` gives working days and days off
# a daily rhythm each.
#
# Now, is there another confounder? Warm hours come in summer, along with long evenings and
# tourists. Freezing hours come mostly in January and February, the quietest months of the year at
# any temperature. The column `mnth` lets us compare warmer and colder hours *within the same
# month*.

# %%
clock = "C(hr) * workingday"
inputs = f"{clock} + mnth + {weather}"

# %% [markdown]
# ### Exercise: Warmth, or summer?
#
# On `my_hours`, fit `np.log(cnt)` twice: on `clock` and `weather` alone, and then on all the
# `inputs`, which add the month. By what *factor* does each fit multiply the riders, from freezing
# hours (the baseline) to temperature band `30`? A factor of 2 would mean double. Store the two
# factors, in that order, in the list `warm_factors`.

# %%
without_month = smf.ols(f"np.log(cnt) ~ {clock} + {weather}", my_hours).fit()
with_month = smf.ols(f"np.log(cnt) ~ {inputs}", my_hours).fit()
warm_factors = [np.exp(model.params["temp_band[T.30]"]) for model in (without_month, with_month)]
warm_factors


# %%
def warm_factor(target, rows=my_hours, right=inputs):
    return np.exp(smf.ols(f"{target} ~ {right}", rows).fit().params["temp_band[T.30]"])


exercise.table(
    "warm_factors",
    starter="""
    without_month = ...  # f"np.log(cnt) ~ {clock} + {weather}"
    with_month = ...
    warm_factors = ...
    """,
    hints=[
        "Freezing hours are the baseline, so one coefficient of each fit holds the answer.",
        'Take `.params["temp_band[T.30]"]` from each fit. `np.exp` turns it into a factor.',
    ],
    mistakes={
        "Those are log points. Turn each into a factor.": lambda: list(np.log(warm_factors)),
        "You subtracted 1, which gives a change. A factor is the ratio itself.": lambda: [
            factor - 1 for factor in warm_factors
        ],
        "Put the fit without the month first.": lambda: warm_factors[::-1],
        "Those use all of `hours`. Fit on your own sample, `my_hours`.": lambda: [
            warm_factor("np.log(cnt)", hours, right) for right in (f"{clock} + {weather}", inputs)
        ],
    },
    also=[lambda: np.round(warm_factors, 3)],
    why="Without the month, temperature took the credit for everything else that comes with "
    "summer. One confounder made the effect look about twice as large.",
    how="Build each formula with an f-string and fit it on `my_hours`. The coefficient "
    "`temp_band[T.30]` is the gap from freezing hours in log points, and `np.exp` of it is "
    "the factor.",
)

# %% [markdown]
# ## Heat and humidity
#
# From here on, `fit` is the model with all the `inputs`, on all the hours. We draw its effects
# beside those of the first try. `percent=True` makes the conversion that you wrote, and every
# whisker is a 95% interval.
#
# Sketch your guess for temperature first. Is warmer always better?

# %%
fit = smf.ols(f"np.log(cnt) ~ {inputs}", hours).fit()

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
for ax, variable in [(left, "temp_band"), (right, "humidity_band")]:
    for label, model in {"First try": first_fit, "With month and rhythm": fit}.items():
        ho.plots.coefficients(model, variable, percent=True, baseline=True, label=label, ax=ax)
left.set(xlabel="Temperature band, upper edge (°C)", ylabel="Riders against freezing hours (%)")
right.set(xlabel="Humidity band, upper edge (%)", ylabel="Riders against the driest band (%)")
left.get_legend().remove()
right.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
plt.show()


# %% tags=["author"]
def effects(model, variable):
    return ho.extract_coef(model, variable).set_index("level")


heat, damp = effects(fit, "temp_band"), in_percent(effects(fit, "humidity_band"))["estimate"]
first_heat = effects(first_fit, "temp_band")["estimate"]
assert in_percent(effects(first_fit, "weekday"))["estimate"].abs().max() < 10
at_eight = hours.query("hr == 8").groupby("weekday", observed=True)["cnt"].mean().round()
assert at_eight[["Tuesday", "Sunday"]].tolist() == [359, 63]
assert (rhythm[0] > rhythm[1]).loc[[0, 1, 2, 12, 13]].all()
assert hours.query("celsius <= 0")["date"].dt.month.le(2).mean() > 0.8
assert (effects(fit, "mnth")["estimate"].drop(["February", "March"]) > 0.2).all()
assert 1.5 < warm_factors[0] / warm_factors[1] < 3
assert 4 < np.exp(first_heat.max()) < 5
assert np.allclose(np.exp(heat["estimate"].loc[[25, 30]]), 2, atol=0.05)
assert heat["estimate"].loc[:25].is_monotonic_increasing
assert heat["estimate"].loc[25:].is_monotonic_decreasing
assert heat.loc[40, "std_error"] > 1.5 * heat["std_error"].drop(40).max()
assert in_percent(effects(first_fit, "humidity_band"))["estimate"].loc[:90].abs().max() < 6
assert damp.is_monotonic_decreasing and damp.loc[[90, 100]].round(-1).tolist() == [-20, -30]

# %% [markdown]
# Both stories have changed. The first try said that pleasant warmth brings over four times the
# riders of freezing hours. Within a month, it brings about twice as many. The first try also said
# that humidity hardly matters below 90%. Now riding falls with every band, by about 20% in the
# eighties and 30% above that. That hurts, though far less than the obvious comparison claimed.
#
# Notice that the first try's intervals gave no warning. An interval allows for noise, and not for
# an input that you left out. We may still be missing some, such as wind or daylight.
#
# One finding survives: temperature is an inverted U. Riding is highest between 20 and 30 °C, and
# then falls. A straight line would have promised a record on the hottest day. But why is the last
# interval so wide?
#
# ### Exercise: Count the evidence
#
# For each `temp_band` of `hours`, count the rows and the distinct dates. Store them in `evidence`,
# a data frame with one row per band and the columns `n_hours` and `n_days`.

# %%
by_band = hours.groupby("temp_band", observed=True)
evidence = by_band.agg(n_hours=("date", "size"), n_days=("date", "nunique"))
evidence

# %%
exercise.table(
    "evidence",
    starter="""
    # Each new column is name=("column", "summary"), as in .agg(riders=("cnt", "sum")).
    evidence = ...
    """,
    hints=[
        "Group by band. A date counts once, however many of its hours fall in the band.",
        'The summaries `"size"` and `"nunique"` count rows and distinct values.',
    ],
    mistakes={
        "`count` counts a date again for each of its hours. Count distinct dates.": lambda: (
            evidence.assign(n_days=evidence["n_hours"])
        ),
        "A day is not in one band for all 24 hours. Count the dates themselves.": lambda: (
            evidence.assign(n_days=evidence["n_hours"] / 24)
        ),
        "That counts distinct times of day, so it stops at 24. Count the rows.": lambda: (
            evidence.assign(n_hours=hours.groupby("temp_band")["hr"].nunique())
        ),
        "That counts your own sample. The model was fitted on `hours`.": lambda: my_hours.groupby(
            "temp_band"
        ).agg(n_hours=("date", "size"), n_days=("date", "nunique")),
    },
    also=[
        lambda: pd.DataFrame(
            {
                "n_days": hours.groupby("temp_band")["day"].nunique(),
                "n_hours": hours["temp_band"].value_counts(),
            }
        )
    ],
    why="The hottest band holds a few dozen hours from fewer than ten days. Bands at the "
    "extremes are often the most interesting, and the least well measured.",
    how='Group by `temp_band`. In `agg`, `("date", "size")` counts each band\'s rows and '
    '`("date", "nunique")` counts its different dates.',
)

# %% [markdown]
# The top band rests on a handful of summer days. And days are what we should be counting. The usual
# interval assumes that each hour is fresh evidence, but whatever makes one hour unexpectedly busy,
# such as a festival, makes the next hour busy too. **Clustered** standard errors allow for this, by
# treating each whole day as one piece of evidence. The column `day` numbers the days, and
# statsmodels does the rest.


# %%
def fit_by_day(formula, rows):
    """Least squares, with standard errors clustered by day."""
    return smf.ols(formula, rows).fit(cov_type="cluster", cov_kwds={"groups": rows["day"]})


# %%
clustered = fit_by_day(f"np.log(cnt) ~ {inputs}", hours)
errors = pd.DataFrame({"estimate": fit.params, "usual se": fit.bse, "clustered se": clustered.bse})
errors.filter(like="rain_band", axis="index").round(3)

# %% [markdown]
# The estimates stay the same, but these standard errors are about two to four times as large. Our
# figures show the usual intervals, so read all their whiskers as too short. Lessons 10 and 13 say
# more about clustering.
#
# Bands also cannot say *where* the peak is. Now that we know the shape, a parabola can: the curve
# $\beta_1 x + \beta_2 x^2$ turns where its slope, $\beta_1 + 2 \beta_2 x$, is zero.
#
# ### Exercise: From steps to a curve
#
# On `my_hours`, fit `np.log(cnt)` on the `inputs` again, but with `temp_band` replaced by `celsius`
# and its square. Use plain powers, not `poly`, and call the fit `parabola`.

# %%
curved = inputs.replace("temp_band", "celsius + I(celsius**2)")
parabola = smf.ols(f"np.log(cnt) ~ {curved}", my_hours).fit()

# %%
others = f"np.log(cnt) ~ {clock} + mnth + rain_band + humidity_band"
exercise.model(
    "parabola",
    points=2,
    hints=[
        "You need two temperature terms. Remember from lesson 04 that `**` is not arithmetic here.",
        "Inside a formula, `I(x**2)` is the square of `x`.",
    ],
    mistakes={
        "That is still a straight line. A bare `celsius**2` is only `celsius`: wrap it.": lambda: (
            smf.ols(f"{others} + celsius + celsius**2", my_hours).fit()
        ),
        "With the square alone, the curve must turn at 0 °C. Keep `celsius` too.": lambda: smf.ols(
            f"{others} + I(celsius**2)", my_hours
        ).fit(),
        "`temp_band` is still in. The curve should replace the steps, not join them.": lambda: (
            smf.ols(f"{parabola.model.formula} + temp_band", my_hours).fit()
        ),
        "The month is missing, so temperature takes the credit for summer again.": lambda: smf.ols(
            parabola.model.formula.replace(" + mnth", ""), my_hours
        ).fit(),
    },
    also=[lambda: smf.ols(f"{others} + celsius + np.square(celsius)", my_hours).fit()],
    why="Two coefficients now do the work of eight. The square's coefficient is negative, so "
    "the curve bends downwards and has a peak.",
    how="`inputs` is text, so `.replace` can swap `temp_band` for `celsius + I(celsius**2)`. "
    "The `I()` makes `**` mean a power, as it does outside a formula.",
)

# %% [markdown]
# ### Exercise: The best weather for a ride
#
# At what temperature does `parabola` peak? Store it, in °C, as `best_celsius`.

# %%
slope, curvature = parabola.params.filter(like="celsius")
best_celsius = -slope / (2 * curvature)

# %%
exercise.number(
    "best_celsius",
    needs=["parabola"],
    hints=[
        "Set the slope of the curve to zero, and solve for x.",
        "The two temperature coefficients are in `parabola.params`. Use them unrounded.",
    ],
    mistakes={
        "That is where the curve falls back to its level at 0 °C. Where is it flat?": lambda: (
            -slope / curvature
        ),
        "Check your brackets: `a / 2 * b` multiplies by `b`.": lambda: -slope / 2 * curvature,
        "That is on the 0 to 1 scale of `temp`. Convert it to °C.": lambda: (best_celsius + 8) / 47,
        "Check the sign: the square's coefficient is already negative.": lambda: -best_celsius,
        "That is the height of the peak in log points, not its temperature.": lambda: (
            slope * best_celsius + curvature * best_celsius**2
        ),
    },
    also=[lambda: round(slope / abs(curvature) / 2, 2)],
    why="The peak is a pleasant summer day, close to the best bands. It is a ratio of two "
    "estimates, so another sample would move it by a degree or more.",
    how="The curve's slope is `slope + 2 * curvature * x`, where those are the coefficients of "
    "`celsius` and its square. It is zero at `-slope / (2 * curvature)`.",
)

# %% tags=["author"]
assert evidence.loc[40, "n_days"] < 10
assert hours.query("celsius > 35")["date"].dt.month.between(6, 8).all()
assert fit.resid.autocorr() > 0.5
widening = (clustered.bse / fit.bse).filter(like="_band")
assert (widening > 1).all() and widening.filter(like="rain").between(1.8, 4).all()
assert np.allclose(clustered.params, fit.params) and 24 < evidence.loc[40, "n_hours"] < 60
assert clustered.t_test("temp_band[T.25] = temp_band[T.35]").pvalue < 0.01
assert smf.ols(f"{others} + celsius", hours).fit().params["celsius"] > 0
assert curvature < 0 and 20 < best_celsius < 32

# %% [markdown]
# Hold that peak loosely. A parabola must fall exactly as it rose, which the bands never assumed.
#
# ## Two ways to measure rain
#
# So far, rain has meant the day's total at Baltimore-Washington airport, outside the city. The
# column `weathersit`, from which we made `wet`, gives each hour's own conditions. Here are two days
# with much the same total.

# %%
two_days = hours[hours["date"].isin(pd.to_datetime(["2011-08-18", "2011-09-06"]))]
two_days.groupby("date").agg(
    rain_mm=("rain_mm", "first"), wet_hours=("wet", "sum"), riders=("cnt", "sum")
)

# %% [markdown]
# One was a short storm, the other a long soaking. `rain_band` cannot tell them apart.
#
# How much of a rainy day is wet? The mean of a True/False column is the share that is True.

# %%
wet_share = hours.groupby("rain_band", observed=True)["wet"].mean()
wet_share.round(2)

# %% [markdown]
# Even on the wettest days, it rains only about half the time. So the daily bands measure the effect
# of *a rainy day*, averaged over its wet and dry hours. The hourly conditions measure *rain now*,
# but say little about how much. Let us fit each measure alone, and then both together.

# %%
both_fit = smf.ols(f"np.log(cnt) ~ {inputs} + weathersit", hours).fit()

# %%
hourly_fit = smf.ols(f"np.log(cnt) ~ {inputs.replace('rain_band', 'weathersit')}", hours).fit()

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4))
for ax, alone, variable in [(left, fit, "rain_band"), (right, hourly_fit, "weathersit")]:
    ho.plots.coefficients(alone, variable, percent=True, label="Alone", ax=ax)
    ho.plots.coefficients(both_fit, variable, percent=True, label="Together", ax=ax)
left.set(xlabel="Riders against a dry day (%)", ylabel="The day's rain (mm)")
right.set(xlabel="Riders against a clear hour (%)", ylabel="The hour's conditions")
for ax in (left, right):
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
plt.show()

# %% [markdown]
# Alone, an hour of light rain costs 41% of the riders, near New York's 44%. With both measures in
# the model, each effect shrinks, because each had been standing in for the other. Neither vanishes.
# Under the same sky, a day with more than 2.5 mm of rain still has fewer riders: perhaps they saw
# the forecast and took the train.
#
# The daily bands fall in order. But with both measures in, `heavy rain/snow` looks *milder* than
# light rain, and its interval is enormous. Here is its evidence, with the rest of that day.

# %%
print(hours["weathersit"].value_counts())
hours.loc[hours["date"] == "2011-01-26", ["hr", "weathersit", "celsius", "cnt"]].tail(4)

# %% tags=["author"]
pair = two_days.groupby("date").agg(mm=("rain_mm", "first"), wet=("wet", "sum"))
assert np.ptp(pair["mm"]) < 5 and pair["wet"].iloc[0] <= 3 and pair["wet"].iloc[1] > 12
assert two_days["rain_band"].nunique() == 1 and 0.4 < wet_share.iloc[-1] < 0.6
light, heavy = "light rain/snow", "heavy rain/snow"
sky, sky_alone = effects(both_fit, "weathersit"), effects(hourly_fit, "weathersit")
rain, rain_alone = effects(both_fit, "rain_band"), effects(fit, "rain_band")
assert round(in_percent(sky_alone).loc[light, "estimate"]) == -41
assert (sky["estimate"] > sky_alone["estimate"]).all() and sky.loc[light, "conf_high"] < 0
assert (rain["estimate"] > rain_alone["estimate"]).all()
both_by_day = fit_by_day(both_fit.model.formula, hours)
assert (effects(both_by_day, "rain_band")["conf_high"].iloc[1:] < 0).all()
assert effects(both_by_day, "weathersit").loc[light, "conf_high"] < 0
assert rain["estimate"].is_monotonic_decreasing and rain_alone["estimate"].is_monotonic_decreasing
assert sky.loc[heavy, "conf_low"] < sky.loc[light, "estimate"] < sky.loc[heavy, "estimate"]
assert sky.loc[heavy, "conf_high"] > 0 and hours.query("day == 26")["hr"].max() == 17
assert hours.loc[hours["weathersit"] == heavy, ["day", "hr"]].to_numpy().tolist() == [[26, 16]]

# %% [markdown]
# ### Exercise: Is heavy rain really kinder?
#
# In three or four sentences, give two reasons why `heavy rain/snow` might not have the worst
# estimate, even if riders hate it most. What would you tell the manager about its effect? It may
# help to ask why 26 January ends at hour 17, given that `cnt` is never zero in this table.

# %% [markdown]
# The band holds a single hour, so its estimate is mostly noise, and the interval covers everything
# from a collapse to a gain. That hour was 4 pm on a working day, when people who had ridden in
# still had to get home. Also, hours with no riders seem to be left out of the table, so the worst
# weather, like the rest of that evening, may never reach the model. I would tell the manager that
# these data cannot measure heavy rain, and to plan for it to be at least as bad as light rain.

# %%
exercise.written(
    "heavy_rain",
    points=3,
    rubric=[
        "Notes that the band has one hour, and links that to the wide interval (1 point).",
        "Gives a second reason: timing, absent hours, or the day's total taking part of the blame "
        "(1 point).",
        "Concludes that the effect is unknown, not that it is mild (1 point).",
    ],
)

# %% [markdown]
# ### Exercise: A thoroughly wet hour
#
# Weather arrives as a package. By `both_fit`, how does an hour of `light rain/snow`, on a `10-25`
# mm day, in humidity band `100`, compare with a clear hour on a dry day in humidity band `50`? Time
# and temperature are the same. Store the change in percent in `wet_change`, negative for a fall.

# %%
wet_terms = both_fit.params[
    ["weathersit[T.light rain/snow]", "rain_band[T.10-25]", "humidity_band[T.100]"]
]
wet_change = 100 * (np.exp(wet_terms.sum()) - 1)

# %%
exercise.number(
    "wet_change",
    points=2,
    hints=[
        "The second hour is at the baseline of all three inputs, so three coefficients apply.",
        "Find them in `both_fit.params`. Combine them in log points, and convert once.",
    ],
    mistakes={
        "Percentages do not add: each loss applies only to the riders who are left.": lambda: (
            100 * np.expm1(wet_terms).sum()
        ),
        "That is the total in log points. Convert it to percent.": wet_terms.sum,
        "That covers the hour's rain and the day's. The humidity differs too.": lambda: (
            100 * np.expm1(wet_terms.iloc[:2].sum())
        ),
        "That is the hour's rain alone. The day and the humidity differ too.": lambda: (
            100 * np.expm1(wet_terms.iloc[0])
        ),
    },
    also=[lambda: 100 * np.exp(wet_terms).prod() - 100],
    why="Together they cost over half the riders, more than any one coefficient suggests. Rain, "
    "a rainy day and damp air arrive together, so this is the figure that the manager "
    "needs.",
    how="The clear, dry hour is at all three baselines, so the gap is the sum of three "
    "coefficients from `both_fit.params`. Add them in log points, and convert the total to "
    "percent once.",
)

# %% [markdown]
# ## Two kinds of rider, and the log of zero
#
# `cnt` is the sum of `registered` riders, who are members, and `casual` riders, who are not. Which
# group do you expect to mind the weather more? We could just swap the target, but for one obstacle.

# %%
(bikes[["cnt", "casual", "registered"]] == 0).sum()

# %% [markdown]
# The log of zero is minus infinity, and a single such target ruins every coefficient. Dropping
# those hours would discard the very times when the weather kept everyone home. A tempting fix is to
# add something tiny first. What harm can a thousandth of a rider do?
#
# ### Exercise: A mistake on purpose
#
# On `my_hours`, fit `np.log(casual + 0.001)` on our `inputs`. By what factor does it say that
# casual riding multiplies, from freezing hours to temperature band `30`? Store the factor in
# `tiny_factor`.

# %%
tiny_fit = smf.ols(f"np.log(casual + 0.001) ~ {inputs}", my_hours).fit()
tiny_factor = np.exp(tiny_fit.params["temp_band[T.30]"])

# %%
exercise.number(
    "tiny_factor",
    hints=[
        "Freezing hours are the baseline, so one coefficient holds the answer, in log points.",
        'Build the formula as `f"... ~ {inputs}"`. Then exponentiate `temp_band[T.30]`.',
    ],
    mistakes={
        "That is in log points. Turn it into a factor.": lambda: np.log(tiny_factor),
        "You subtracted 1, which gives a change. A factor is the ratio itself.": lambda: (
            tiny_factor - 1
        ),
        "That uses all of `hours`. Fit on your own sample, `my_hours`.": lambda: warm_factor(
            "np.log(casual + 0.001)", hours
        ),
        "That is a change in percent. Give the ratio itself.": lambda: 100 * (tiny_factor - 1),
        "That adds a whole rider. Make the mistake first: add 0.001.": lambda: warm_factor(
            "np.log1p(casual)"
        ),
    },
    also=[lambda: warm_factor("np.log(1000 * casual + 1)")],
    why="That factor is far above what a sensible fit gives. It comes from the made-up 0.001 "
    "more than from the riders.",
    how="Put `np.log(casual + 0.001)` on the left of the formula and fit on `my_hours`. The "
    "factor is `np.exp` of the coefficient `temp_band[T.30]`.",
)

# %% [markdown]
# For all riders, the factor was about two. Do you believe yours? Look at what the log does to three
# hours with 0, 1 and 1,000 riders: they become $-6.9$, $0$ and $6.9$. The model is told that one
# rider is as far from none as from a thousand. The empty hours have become outliers, and least
# squares bends to reach outliers. Slide the added constant, and watch the rain effects.


# %%
def draw_zeros(constant=0.001):
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4))
    left.hist(np.log(hours["casual"] + constant), bins=np.arange(-7, 6.5, 0.5))
    left.set(xlabel=f"log(casual riders + {constant:g})", ylabel="Hours")
    for group in ["casual", "registered"]:
        shifted = smf.ols(f"np.log({group} + {constant}) ~ {inputs}", hours).fit()
        ho.plots.coefficients(shifted, "rain_band", label=group, ax=right)
    right.set(xlabel="Log points against a dry day", ylabel="The day's rain (mm)", xlim=(-1.7, 0.1))
    right.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


ho.plots.slider(draw_zeros, constant=[0.001, 0.01, 0.1, 1, 10])

# %% tags=["author"]
assert (bikes[["cnt", "casual", "registered"]] == 0).sum().tolist() == [0, 847, 22]
assert wet_change < -50
assert tiny_factor > 1.5 * warm_factor("np.log1p(casual)")
assert np.allclose(np.log(np.array([0, 1, 1000]) + 0.001), [-6.9, 0, 6.9], atol=0.01)
empty = hours["casual"] == 0
assert hours["celsius"][empty].mean() < hours["celsius"].mean()
assert hours["wet"][empty].mean() > hours["wet"].mean()
refits = {
    (group, constant): smf.ols(f"np.log({group} + {constant}) ~ {inputs}", hours).fit().params
    for group in ["casual", "registered"]
    for constant in [0.001, 1, 10]
}
wettest = {key: params["rain_band[T.25+]"] for key, params in refits.items()}
assert wettest["casual", 0.001] / wettest["casual", 1] > 1.5
assert 1 < wettest["registered", 0.001] / wettest["registered", 1] < 1.1
assert wettest["casual", 1] < wettest["registered", 1]
assert abs(wettest["casual", 10] - wettest["registered", 10]) < 0.03
for constant in [0.001, 1, 10]:
    warm = [refits[group, constant]["temp_band[T.30]"] for group in ["casual", "registered"]]
    assert warm[0] > warm[1]

# %% [markdown]
# Between 0.001 and 1, the registered riders, with few zeros, barely move. The casual riders' worst
# effect shrinks by more than a third. At 10, the gap between the two groups on the wettest days
# disappears. A result that depends so much on a number we made up must be reported with that
# number.
#
# The usual choice is 1, which puts the zeros next to the ones: `np.log1p(y)` is $\log(1 + y)$. Its
# effects describe "riders plus one", so percentages are only rough where counts are small. (A
# method made for counts, *Poisson regression*, needs no constant at all. In statsmodels it is
# `smf.poisson`.)
#
# ### Exercise: Repair it
#
# On all of `hours`, fit the log of one plus the casual riders on the `inputs`. Call the fit
# `casual_fit`.

# %%
casual_fit = smf.ols(f"np.log1p(casual) ~ {inputs}", hours).fit()

# %%
exercise.model(
    "casual_fit",
    hints=[
        "Keep every hour, and add the one before taking the log.",
        "Put `np.log1p(...)` on the left of the formula.",
    ],
    mistakes={
        "That drops the empty hours, which are evidence about bad weather.": lambda: smf.ols(
            f"np.log(casual) ~ {inputs}", hours[hours["casual"] > 0]
        ).fit(),
        "That adds two riders: `np.log1p` already adds the one.": lambda: smf.ols(
            f"np.log1p(casual + 1) ~ {inputs}", hours
        ).fit(),
        "That uses your own sample. Fit on all of `hours`.": lambda: smf.ols(
            f"np.log1p(casual) ~ {inputs}", my_hours
        ).fit(),
    },
    also=[lambda: smf.ols(f"np.log(casual + 1) ~ {inputs}", hours).fit()],
    why="Every hour stays in, and the empty ones now sit beside those with one rider. The 1 is "
    "still a choice, so report it with the results.",
    how="`np.log1p(casual)` is the log of one plus `casual`. Put it on the left of the formula, "
    "with `inputs` on the right, and fit on `hours`.",
)

# %% [markdown]
# ### Exercise: Who minds the cold?
#
# Fit the same model for registered riders. Draw both groups' `temp_band` effects on one Axes,
# `group_plot`, in log points and without the baseline. `ho.plots.coefficients` returns its Axes,
# which a second call can take as `ax=`. Give each call a `label`.

# %%
registered_fit = smf.ols(f"np.log1p(registered) ~ {inputs}", hours).fit()
group_plot = ho.plots.coefficients(casual_fit, "temp_band", label="Casual")
ho.plots.coefficients(registered_fit, "temp_band", label="Registered", ax=group_plot)
group_plot.set(xlabel="Temperature band, upper edge (°C)", ylabel="Log points against freezing")
plt.show()


# %%
def by_hand():
    _, ax = plt.subplots()
    for model in [casual_fit, registered_fit]:
        table = ho.extract_coef(model, "temp_band")
        ax.plot(table["level"].astype(float), table["estimate"], "o-")
    ax.set(xlabel="Temperature band", ylabel="Log points")
    return ax


def overlay(*models, **options):
    _, ax = plt.subplots()
    for model in models:
        ho.plots.coefficients(model, "temp_band", ax=ax, **options)
    return ax


exercise.figure(
    "group_plot",
    points=2,
    needs=["casual_fit"],
    hints=[
        "You need two fits and two calls, and the second call must draw on the first one's Axes.",
        'Start with `group_plot = ho.plots.coefficients(casual_fit, "temp_band", label="Casual")`.',
    ],
    mistakes={
        "Only one group is on these Axes. Pass `ax=group_plot` to the second call.": lambda: (
            overlay(casual_fit)
        ),
        "Only the registered riders are here. Draw both groups on one Axes, with `ax=`.": lambda: (
            overlay(registered_fit)
        ),
        "Those are percentages. Leave the effects in log points.": lambda: overlay(
            casual_fit, registered_fit, percent=True
        ),
        "`fit` describes all riders. Fit a new model for the registered ones.": lambda: overlay(
            casual_fit, fit
        ),
        "That also draws the baseline. Leave out `baseline=True`.": lambda: overlay(
            casual_fit, registered_fit, baseline=True
        ),
    },
    also=[lambda: overlay(registered_fit, casual_fit).figure, by_hand],
    why="Casual riders' curve is much the steeper, so they are the ones whom the cold keeps at "
    "home. Both groups fall away in great heat.",
    how="Fit `np.log1p(registered)` on the same inputs. The first call to "
    "`ho.plots.coefficients` makes the Axes, and passing those as `ax=` makes the second "
    "call draw on them.",
)

# %% tags=["author"]
heat_ratio = (
    effects(casual_fit, "temp_band")["estimate"] / effects(registered_fit, "temp_band")["estimate"]
)
assert (heat_ratio > 2).all()
counted = [smf.poisson(f"{g} ~ {inputs}", hours).fit(disp=0) for g in ["casual", "registered"]]
assert counted[0].params["temp_band[T.30]"] > 2 * counted[1].params["temp_band[T.30]"]

# %% [markdown]
# In log points, casual riders respond to temperature more than twice as strongly. This finding is
# sturdy: they stay ahead with a constant of 0.001 or 10, and with Poisson regression. Perhaps
# members have somewhere to be.
#
# ## One model for both
#
# Two fits give two intervals, but none for the *difference* between the groups. For that we need
# one model, and so a table with a single column of counts. `melt` stacks columns into rows. Watch
# what it does to two hours.

# %%
toy = pd.DataFrame({"hr": [8, 14], "casual": [5, 60], "registered": [300, 90]})
toy.melt(id_vars=["hr"], value_vars=["casual", "registered"], var_name="group", value_name="riders")

# %% [markdown]
# Each hour now appears twice, and `id_vars` lists the columns that travel with it. The group has
# become an input, so it can interact, as in lesson 03: `group * (a + b)` gives each group its own
# effects of `a` and `b`.
#
# ### Exercise: Stack and interact
#
# Melt `my_hours` in the same way, into columns `group` and `riders`, keeping `day` and the columns
# that the model needs. Call the long table `my_riders`. Fit the log of one plus `riders`, letting
# *all* the `inputs` have different effects in the two groups. Call the fit `joint_fit`.

# %%
my_riders = my_hours.melt(
    id_vars=["day", "hr", "workingday", "mnth", "rain_band", "temp_band", "humidity_band"],
    value_vars=["casual", "registered"],
    var_name="group",
    value_name="riders",
)
joint_fit = smf.ols(f"np.log1p(riders) ~ group * ({inputs})", my_riders).fit()

# %%
exercise.model(
    "joint_fit",
    points=2,
    hints=[
        "The `id_vars` are `day` and the six columns in `inputs`. You should get 6,000 rows.",
        "In the formula, multiply `group` by `({inputs})`, brackets included.",
    ],
    mistakes={
        "Adding `group` only shifts one group up: both still share every effect.": lambda: smf.ols(
            f"np.log1p(riders) ~ group + {inputs}", my_riders
        ).fit(),
        "Without brackets, `group` interacts with the clock only.": lambda: smf.ols(
            f"np.log1p(riders) ~ group * {inputs}", my_riders
        ).fit(),
    },
    also=[
        lambda: smf.ols(
            f"np.log(value + 1) ~ ({inputs}) * variable",
            my_hours.melt(
                ["hr", "workingday", "mnth", "rain_band", "temp_band", "humidity_band"],
                ["registered", "casual"],
            ),
        ).fit()
    ],
    why="This one fit makes the same predictions as two separate ones. What is new is that each "
    "difference between the groups has a coefficient of its own.",
    how="`melt` stacks `casual` and `registered` into one column, and repeats the `id_vars` "
    "beside them. `group * ({inputs})` then crosses the group with everything inside the "
    "brackets.",
)

# %% [markdown]
# ### Exercise: Is the difference real?
#
# How does the effect of a `25+` mm day differ between the groups, as registered minus casual? Only
# a few days were that wet, and each now fills many rows, so refit the joint model with
# `fit_by_day`. Store three numbers, in log points, in the list `rain_gap`: the estimate, then the
# lower and upper ends of its clustered 95% interval. Does it include zero?

# %%
joint_by_day = fit_by_day(joint_fit.model.formula, my_riders)
joint_terms = ho.tidy(joint_by_day).set_index("term")[["estimate", "conf_low", "conf_high"]]
rain_gap = list(joint_terms.loc["group[T.registered]:rain_band[T.25+]"])
rain_gap

# %%
gap, gap_low, gap_high = rain_gap


def registered_effect():
    nested = fit_by_day(f"np.log1p(riders) ~ group / ({inputs})", my_riders)
    terms = ho.tidy(nested).set_index("term")[ends]
    return list(terms.loc["group[registered]:rain_band[T.25+]"])


exercise.table(
    "rain_gap",
    points=2,
    needs=["joint_fit"],
    hints=[
        "Casual is the baseline group. Which terms say how registered riders differ from it?",
        "Give `fit_by_day` the same formula and `my_riders`. In `ho.tidy` of the result, find the "
        "term that names both the group and the rain band.",
    ],
    mistakes={
        "That is the effect of rain on the baseline group, not the difference.": lambda: list(
            joint_terms.loc["rain_band[T.25+]"]
        ),
        "That is registered riders' own effect. `*` gives differences.": registered_effect,
        "That is casual minus registered. Turn it round, and its interval too.": lambda: [
            -gap,
            -gap_high,
            -gap_low,
        ],
        "The right numbers in another order. Put the estimate first.": lambda: [
            gap_low,
            gap,
            gap_high,
        ],
        "That interval treats every row as fresh evidence. Refit with `fit_by_day`.": lambda: list(
            ho.tidy(joint_fit).set_index("term").loc["group[T.registered]:rain_band[T.25+]", ends]
        ),
        "That is the gap between the groups with every input at its baseline.": lambda: list(
            joint_terms.loc["group[T.registered]"]
        ),
    },
    also=[
        lambda: joint_terms.loc["group[T.registered]:rain_band[T.25+]"],
        lambda: tuple(rain_gap),
    ],
    why="A positive gap means that registered riders lose less on the wettest days. If your "
    "interval includes zero, your hours cannot settle which group minds more, which is not "
    "the same as showing that they are alike.",
    how="Casual riders are the baseline, so the interaction "
    "`group[T.registered]:rain_band[T.25+]` is registered minus casual. Refit with "
    "`fit_by_day`, and read that row of `ho.tidy`.",
)

# %% tags=["author"]
casual_rain, registered_rain = (
    smf.ols(f"np.log1p({group}) ~ {inputs}", my_hours).fit().params["rain_band[T.25+]"]
    for group in ["casual", "registered"]
)
assert np.isclose(rain_gap[0], registered_rain - casual_rain)
counted_gap = counted[1].params - counted[0].params
assert round(counted_gap["rain_band[T.25+]"], 1) == 0.2 and counted_gap["temp_band[T.30]"] < -1
assert hours.loc[hours["rain_band"] == "25+", "day"].nunique() == 16

# %% [markdown]
# Your estimate is exactly the difference between two separate fits on your hours; the interval is
# what is new. It allows for noise from day to day, but not for our choice of constant, and you saw
# that a constant of 10 wipes out this very gap. Poisson regression on all the hours, which needs no
# constant, puts it at about 0.2 log points, where the gap in the effect of warmth is over 1. So we
# can tell the manager firmly that casual riders mind the cold more. About the wettest days, of
# which there were only 16, we should be much less sure.
#
# We have explained a year that is over. Lesson 09 forecasts days that have not happened yet, which
# needs a different kind of test.
#
# ## Take-aways
#
# - Weather keeps time with the clock and the calendar, so compare like hours with like. An interval
#   gives no warning of a missing confounder.
# - Hours of one day are not independent evidence. Cluster the standard errors.
# - Bands reveal a shape without assuming one. The extreme bands often hold the least evidence:
#   count their rows before you interpret them.
# - Add effects in log points and convert last. Convert each end of an interval separately.
# - What a coefficient means depends on how its input was measured.
# - A constant added under a log is a modelling choice. Vary it, and report it.
# - An interaction with a group estimates a difference between effects, with its own interval.
#
# ## Quiz

# %% [markdown]
# ### Quiz: Cold and wet
#
# In a model of log riders without interactions, cold halves the riders, and so does rain. What does
# it predict for an hour that is both cold and wet?
#
# - **a.** A fall of 50%.
# - **b.** A fall of 75%.
# - **c.** A fall of 100%.

# %%
quiz_1 = "b"

# %%
exercise.choice(
    "quiz_1",
    hints=["Effects that add in logs multiply in riders.", "Start with 200 riders. Apply each."],
    wrong={
        "a": "That is one effect alone. The model applies both.",
        "c": "Percentages do not add. The rain acts on the riders whom the cold has left.",
    },
    why="Effects that add in logs multiply in riders. Half of a half is a quarter, so three "
    "quarters are lost.",
)

# %% [markdown]
# ### Quiz: Wind
#
# Suppose that wind puts riders off, and that winter is both windier and quieter than summer. You
# estimate the effect of wind with no month or temperature in the model. What do you expect?
#
# - **a.** Wind looks less harmful than it is.
# - **b.** Wind looks as harmful as it is, with a wider interval.
# - **c.** Wind looks more harmful than it is.

# %%
quiz_2 = "c"

# %%
exercise.choice(
    "quiz_2",
    hints=["In which season do most of the windy hours fall?", "What else lowers riding then?"],
    wrong={
        "a": "That needs windy hours to be busy for some other reason. Here they are quiet.",
        "b": "That holds for an omitted input that is unrelated to wind. The season is related.",
    },
    why="The windy hours are mostly winter hours, so wind is blamed for winter as well as for "
    "itself. In the same way, warmth was given the credit for summer.",
)

# %% [markdown]
# ### Quiz: Reading an interaction
#
# With casual riders as the baseline, rain has a coefficient of $-0.7$, and its interaction with
# `registered` is $+0.2$. What is the effect of rain on registered riders?
#
# - **a.** $-0.5$ log points.
# - **b.** $+0.2$ log points.
# - **c.** $-0.9$ log points.

# %%
quiz_3 = "a"

# %%
exercise.choice(
    "quiz_3",
    hints=["Which indicators are 1 for members in the rain?", "Each one adds its coefficient."],
    wrong={
        "b": "That is only how far their effect differs from the casual riders' effect.",
        "c": "The interaction is added with its own sign, and here it softens the effect.",
    },
    why="With an interaction, the main effect belongs to the baseline group alone. The other "
    "group's effect is that plus the interaction: -0.7 + 0.2.",
)

# %% [markdown] tags=["notes"]
# **Timing.** The first model and its faults 25 minutes, heat and humidity 20, rain 15, zeros 15,
# the joint model 15. For two shorter classes, stop before "Two kinds of rider".
#
# **What students find hard.**
#
# - Band names are upper edges, and they are numbers: `my_means.loc[100]`, without quotes.
# - Believing that a smaller constant distorts *more*. Put $\log 0.001$, $\log 1$ and $\log 1000$ on
#   a number line before the slider.
# - Reading a main effect as everyone's effect once the model has interactions.
# - Samples differ on whether the last interval includes zero. Ask for a show of hands.
#
# **For discussion.**
#
# - The month stands for daylight, tourism and the scheme's growth during 2011, and one year cannot
#   separate them. Which version of the temperature effect would you use for tomorrow's forecast?
# - Few months hold both freezing hours and warm ones. How does the model compare the two?
# - Daily totals have no zeros. What would a model of days gain, and what would it lose?
# - Clustered errors need many clusters behind each coefficient. What would they say about the
#   single hour of heavy rain, and why should nobody believe it?
