# %% [markdown]
# # 03 · Categories and indicators
#
# A baby is born in 2007, and all you are told is the continent. How long a life should you
# predict? Every model so far has multiplied its inputs by coefficients, and there is no
# multiplying by "Asia".
#
# One small device turns words into numbers without inventing anything. It will also let a linear
# model bend, and let one input change the effect of another.
#
# **You will learn to**
#
# - tell a categorical input from a quantitative one, and build indicators for it;
# - read a `summary()`, and read its coefficients as differences from a baseline;
# - say what happens to the intercept and the slopes when an input is left out;
# - cut a number into bands so that a linear model can bend;
# - fit and read an interaction.
#
# **Time:** about 90 minutes.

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
# We return to the Gapminder table. Your own sample, `mine`, holds 15 countries from each continent
# in 2007, or both of them in the case of Oceania. The seed decides which.

# %%
SEED = 1

# %%
world = ho.datasets.gapminder()
world_2007 = world[world["year"] == 2007].set_index("country")
mine = ho.shuffle(world_2007, seed=SEED).groupby("continent", observed=True).head(15)
world_2007["continent"].value_counts(sort=False)

# %% tags=["author"]
assert mine["continent"].value_counts(sort=False).tolist() == [15, 15, 15, 15, 2]

# %% [markdown]
# ## Amounts and kinds
#
# Income is **quantitative**: it is an amount, and differences between amounts mean something.
# Continent is **categorical**: it sorts rows into kinds, which we call **levels**. How a column is
# stored does not settle which it is, and some cases are on the border.
#
# - A *count*, such as bedrooms, is an amount. But if it takes few values, and the step from one to
#   two is unlike the step from five to six, it may serve better as a category.
# - *Colour* is a category to a car dealer and a wavelength to a physicist.
# - A *Likert scale*, from 1 for "strongly disagree" to 5 for "strongly agree", has an order.
#   Treating it as a number also assumes that its steps are equal.
#
# The test is always the same: does "one unit more" mean anything, and does it mean roughly the
# same all along the scale?

# %% [markdown]
# ### Exercise: Amount or kind?
#
# An imaginary theme park records five things about each visit. Store the names of those that
# **must** be treated as categorical in a list called `kinds`.
#
# | Name | Example |
# |---|---|
# | `gate` | 3, of entrances numbered 1 to 4 |
# | `queue_minutes` | 35 |
# | `postcode` | 90210 |
# | `rides_taken` | 7 |
# | `ticket` | "season pass" |

# %%
kinds = ["gate", "postcode", "ticket"]

# %%
exercise.names(
    "kinds",
    starter='kinds = ...  # a list such as ["one_name", "another"]',
    hints=[
        "Some numbers are only labels.",
        "For each column, ask whether the average of two values would mean anything.",
    ],
    mistakes={
        "Text is not the only sign of a category. Which of the numbers are just labels?": lambda: [
            "ticket"
        ],
        "Would anything real change if the park renumbered its entrances?": lambda: [
            "postcode",
            "ticket",
        ],
        "Is 90211 one unit more of something than 90210?": lambda: ["gate", "ticket"],
        "A count may be treated as a category, but need not be: one more ride is an amount.": (
            lambda: [*kinds, "rides_taken"]
        ),
    },
    also=[lambda: {"ticket", "gate", "postcode"}],
    how="Ask of each column whether one unit more means anything. One more minute or one more "
    "ride does. Gate 4 is not more of anything than gate 3, the same goes for postcodes, "
    "and a ticket is not a number at all.",
    why="Gates and postcodes are stored as numbers, but the numbers are only labels: renumber "
    "them and nothing real changes. Minutes and rides are amounts.",
)

# %% [markdown]
# ## Indicators
#
# We cannot multiply by "Asia", but we can multiply by the answer to "Is it in Asia?", written as 1
# for yes and 0 for no. Such a column is an **indicator** (many books say *dummy variable*, and
# machine learning calls a full set of them *one-hot encoding*).


# %%
def indicator(values, level):
    return (values == level).astype(int)


by_hand = world_2007[["continent", "lifeExp"]].copy()
for level in ["Africa", "Americas", "Asia", "Europe", "Oceania"]:
    by_hand[level] = indicator(by_hand["continent"], level)

by_hand.loc[["Kenya", "Peru", "Nepal", "Norway", "Australia"]]

# %% [markdown]
# Cover the `Africa` column with your hand. Can you still tell which country is in Africa?
#
# You can: it is the one with four zeros. The fifth column holds no news, and if we insist on
# using it, statsmodels objects.

# %% tags=["warns"]
five = smf.ols("lifeExp ~ Africa + Americas + Asia + Europe + Oceania", by_hand).fit()

# %% [markdown]
# Here is the trouble. Every row has exactly one 1, so each prediction is the intercept plus one
# coefficient. Add 10 to the intercept, take 10 from all five coefficients, and no prediction
# changes. The same goes for 11, or for any other number. Endless sets of coefficients fit equally
# well, and the data cannot choose among them. That is what *rank-deficient* means in the warning.
#
# The cure is to leave one level out. It becomes the **baseline**, and a category with $K$ levels
# needs only $K - 1$ indicators:
#
# $$\hat y = \hat\beta_0 + \hat\beta_1\,\text{Americas} + \hat\beta_2\,\text{Asia}
# + \hat\beta_3\,\text{Europe} + \hat\beta_4\,\text{Oceania}.$$

# %%
four = smf.ols("lifeExp ~ Americas + Asia + Europe + Oceania", by_hand).fit()
print("Same predictions as with five:", np.allclose(four.fittedvalues, five.fittedvalues))
four.params

# %% tags=["author"]
assert np.allclose(four.fittedvalues, five.fittedvalues)
assert np.allclose(five.model.exog @ (five.params + np.array([10] + [-10] * 5)), five.fittedvalues)

# %% [markdown]
# ### Exercise: All but the baseline
#
# Write `indicators(values, baseline)`. Given a Series of text and one of its levels, it returns a
# DataFrame with a column of zeros and ones for every *other* level, named after that level.


# %%
def indicators(values, baseline):
    """One column of zeros and ones for each level except the baseline."""
    others = [level for level in values.unique() if level != baseline]
    return pd.DataFrame({level: indicator(values, level) for level in others})


# %%
exercise.function(
    "indicators",
    starter='''
    def indicators(values, baseline):
        """One column of zeros and ones for each level except the baseline."""
        table = pd.DataFrame()
        for level in values.unique():
            ...  # add a column to the table, unless this level is the baseline
        return ...
    ''',
    calls=[
        (pd.Series(["red", "blue", "green", "red", "blue"]), "green"),
        (pd.Series(["bus", "car", "walk", "car", "bike", "bus"]), "walk"),
    ],
    hints=[
        "Each level needs the column that `indicator` makes, and one level is skipped.",
        "Under `if level != baseline:`, assign to `table[level]`. Return the table at the end.",
    ],
    mistakes={
        "Every level has a column, so one is redundant. The baseline gets none.": (
            lambda values, baseline: pd.get_dummies(values, dtype=int)
        ),
        "This drops the first level in the alphabet, whichever baseline was asked for.": (
            lambda values, baseline: pd.get_dummies(values, dtype=int, drop_first=True)
        ),
        "Only one column was made. Is your `return` inside the loop?": (
            lambda values, baseline: indicator(values, values[0]).to_frame(values[0])
        ),
        "Every column marks the baseline's rows. Each should mark the rows of its own level.": (
            lambda values, baseline: pd.DataFrame(
                {level: indicator(values, baseline) for level in indicators(values, baseline)}
            )
        ),
    },
    also=[lambda values, baseline: pd.get_dummies(values).drop(columns=baseline)],
    how="List the levels with `.unique()`, and leave out the baseline. For each level that "
    "remains, `indicator` makes the column of zeros and ones. A dictionary from level to "
    "column becomes a DataFrame with the right names.",
    why="The baseline's rows are those with a zero in every column, so they need no column of "
    "their own. This is what a formula builds from a column of text.",
)

# %% [markdown]
# ## What the coefficients say
#
# You need not build indicators again. In pandas, `pd.get_dummies(values, drop_first=True)` makes
# them. Easier still, name a column of text, or a pandas categorical, in a formula and they are
# built for you. The first level, here alphabetically, is the baseline. Let us try it on the whole
# table.

# %%
smf.ols("lifeExp ~ continent", world).fit().params

# %% [markdown]
# `continent[T.Asia]` is the indicator for Asia. But the numbers are not those that we got by hand:
# the intercept has fallen from 54.8 to 48.9. What changed?
#
# The rows did. `world` holds every year from 1952 to 2007, and in that time Asia's average rose by
# 24 years. Pooling them answers a silly question: how long do people live in a year picked at
# random? Our baby was born in 2007.

# %%
by_continent = smf.ols("lifeExp ~ continent", world_2007).fit()
means = world_2007.groupby("continent", observed=True)["lifeExp"].mean()
LIFE = "Life expectancy (years)"

# %%
predicted = by_continent.predict(means.reset_index())

fig, ax = plt.subplots()
sns.swarmplot(world_2007, x="continent", y="lifeExp", color="0.7", size=4, ax=ax)
ax.hlines(predicted, np.arange(5) - 0.4, np.arange(5) + 0.4, zorder=4, label="Prediction")
ax.axhline(by_continent.params["Intercept"], color="black", ls="--", lw=1, label="Intercept")
ax.set(xlabel="Continent", ylabel=LIFE, title="One prediction for each continent, 2007")
ax.legend(loc="lower right")
plt.show()

pd.DataFrame({"mean": means, "minus Africa's": means - means["Africa"]})

# %% [markdown]
# Compare this table with the coefficients of `four`. The intercept is the mean of the baseline,
# Africa. Each other coefficient is **a difference from the baseline**: Asia's 15.9 is not a life
# expectancy, but the height of Asia's bar above the dashed line. Least squares has rediscovered
# the group means, in which each country counts once, whatever its population.

# %% tags=["author"]
assert np.allclose(by_continent.params, four.params) and np.allclose(predicted, means)
assert by_continent.params.round(1).iloc[[0, 2]].tolist() == [54.8, 15.9]
assert round(smf.ols("lifeExp ~ continent", world).fit().params["Intercept"], 1) == 48.9
asia_by_year = world[world["continent"] == "Asia"].groupby("year")["lifeExp"].mean()
assert round(asia_by_year[2007] - asia_by_year[1952]) == 24

# %% [markdown]
# Many files store a category as a numeric code. Here is your sample with the continents numbered
# from 1 to 5.

# %%
codes = {"Africa": 1, "Americas": 2, "Asia": 3, "Europe": 4, "Oceania": 5}
coded = mine.assign(code=mine["continent"].map(codes).astype(int))

# %% [markdown]
# ### Exercise: Make a mistake on purpose
#
# Fit `lifeExp ~ code` to the rows of `coded`, as if the code were an amount. By how many years does
# it miss the Americas? Take the mean `lifeExp` of your American countries, subtract this model's
# prediction for code 2, and store the result as `coded_miss`.

# %%
coded_fit = smf.ols("lifeExp ~ code", coded).fit()
americas_mean = coded.loc[coded["code"] == 2, "lifeExp"].mean()
coded_miss = americas_mean - coded_fit.predict(pd.DataFrame({"code": [2]})).item()

# %%
exercise.number(
    "coded_miss",
    starter="""
    coded_fit = ...
    americas_mean = ...  # over the rows of `coded` whose code is 2
    coded_miss = ...
    """,
    hints=[
        "You need two numbers: a group mean from the data, and a prediction from the line.",
        "Predict for `pd.DataFrame({'code': [2]})`, and subtract that from the mean.",
    ],
    mistakes={
        "That is the prediction itself. Subtract it from the actual mean.": lambda: (
            americas_mean - coded_miss
        ),
        "That uses the mean of all 25 American countries. Use those in your sample.": lambda: (
            coded_miss - americas_mean + means["Americas"]
        ),
        "A prediction needs the intercept as well as the slope.": lambda: (
            americas_mean - 2 * coded_fit.params["code"]
        ),
        "The slope is added once for each unit of `code`, and the Americas have two.": lambda: (
            americas_mean - coded_fit.params.sum()
        ),
    },
    also=[lambda: coded_fit.resid[coded["code"] == 2].mean()],
    how="Fit the line to `coded`, and predict for a one-row table in which `code` is 2. Filter "
    "`coded` to the rows with that code, and take their mean life expectancy. The miss is "
    "that mean minus the prediction.",
    why="The line predicts too short a life for the Americas. One slope forces equal steps from "
    "each code to the next, and the real step from Africa to the Americas is much the "
    "largest.",
)

# %% [markdown]
# There was no warning, yet the model misses a whole continent by years. It has one slope, so it
# must put the Americas exactly halfway between Africa and Asia, for no better reason than the
# alphabet. Writing `C(x)` in a formula says that `x` is a category, however it is stored.

# %% tags=["author"]
assert coded_miss > 2

# %% [markdown]
# ### Exercise: Repair it
#
# Fit `lifeExp` to `code` on the rows of `coded` again, so that every continent is predicted by its
# own mean. Call the fitted model `repaired`.

# %%
repaired = smf.ols("lifeExp ~ C(code)", coded).fit()

# %%
exercise.model(
    "repaired",
    hints=[
        "The model needs an intercept and four indicators in place of one slope.",
        "Wrap the input in `C(...)`, with a capital C.",
    ],
    mistakes={
        "This still has a single slope for `code`. Tell the formula that it is a category.": (
            lambda: smf.ols("lifeExp ~ code", coded).fit()
        ),
        "That is the fit to all 142 countries. Use the rows of `coded`.": lambda: by_continent,
    },
    also=[
        lambda: smf.ols("lifeExp ~ continent", mine).fit(),
        lambda: smf.ols("lifeExp ~ 0 + C(code)", coded).fit(),
        lambda: smf.ols("lifeExp ~ code", coded.astype({"code": str})).fit(),
    ],
    how="`C(code)` tells the formula to treat the numbers as labels. It then builds one "
    "indicator for each code except the first, in place of the single slope.",
    why="With an intercept and four indicators, each continent gets its own mean. The numbering "
    "of the codes no longer makes any difference to the predictions.",
)

# %% [markdown]
# ## The baseline is arbitrary
#
# Africa is the baseline only because it comes first. If we choose Europe instead, which will
# change: the coefficients, the predictions, or both?

# %%
from_europe = smf.ols("lifeExp ~ C(continent, Treatment('Europe'))", world_2007).fit()
print("Same predictions:", np.allclose(from_europe.fittedvalues, by_continent.fittedvalues))
from_europe.params

# %% [markdown]
# Asia's coefficient was +15.9 and is now −6.9, yet no prediction has moved. We have only slid the
# dashed line up to another bar. A coefficient's size, sign and p-value all describe a comparison,
# so always ask: compared with what?

# %% tags=["author"]
assert np.allclose(from_europe.fittedvalues, by_continent.fittedvalues)
assert round(from_europe.params.filter(like="Asia").item(), 1) == -6.9

# %% [markdown]
# ### Exercise: Coefficients without a fit
#
# Suppose that you fitted `lifeExp ~ continent` to `mine` with **Asia** as the baseline. Work out
# the four indicators' coefficients without fitting anything. Store them as `from_asia`, a Series
# labelled by the other four continents.

# %%
my_means = mine.groupby("continent", observed=True)["lifeExp"].mean()
from_asia = my_means.drop("Asia") - my_means["Asia"]

# %%
exercise.table(
    "from_asia",
    hints=[
        "Each coefficient is the gap between two group means.",
        "Use `groupby` for the means, subtract one of them, and `.drop` the baseline's row.",
    ],
    mistakes={
        "Those are the predictions. A coefficient is a difference from the baseline.": lambda: (
            my_means.drop("Asia")
        ),
        "The baseline has no indicator, and so no coefficient. Drop its row.": lambda: (
            my_means - my_means["Asia"]
        ),
        "Those come from all 142 countries. Use `mine`.": lambda: (
            means.drop("Asia") - means["Asia"]
        ),
    },
    also=[
        lambda: from_asia.sort_values().to_dict(),
        lambda: smf.ols("lifeExp ~ C(continent, Treatment('Asia'))", mine).fit().params.iloc[1:],
    ],
    how="Group `mine` by continent, and take the mean life expectancies. Subtract Asia's mean "
    "from each. Asia is the baseline and has no coefficient, so drop its row.",
    why="With one category as the only input, every coefficient is a group's mean minus the "
    "baseline's mean. A new baseline shifts all the gaps, and changes no prediction.",
)

# %% [markdown]
# ## Why means?
#
# The indicators let each continent have any prediction it likes. It is the *loss* that picks the
# mean. In lesson 01, absolute loss chose a different line. What will it choose here? We try every
# guess for Asia under both losses.

# %%
asia = world_2007.loc[world_2007["continent"] == "Asia", "lifeExp"]
guesses = np.linspace(66, 77, 221)

fig, axes = plt.subplots(1, 2, figsize=(9, 3.6))
for ax, power, name in zip(
    axes, [2, 1], ["Squared loss (years²)", "Absolute loss (years)"], strict=True
):
    ax.plot(guesses, [np.sum(np.abs(asia - guess) ** power) for guess in guesses])
    ax.axvline(asia.mean(), color="black", linestyle="--", label="Mean")
    ax.axvline(asia.median(), color=ho.plots.PALETTE[2], linestyle=":", label="Median")
    ax.set(xlabel="Guess for every Asian country (years)", ylabel=name)
    ax.legend(loc="upper right", bbox_to_anchor=(0.92, 1))
plt.show()

# %% [markdown]
# Squared loss is lowest at the mean, but absolute loss is lowest at the **median**. To see why,
# raise your guess by one year. Each country above the guess is now missed by one year less, and
# each country below it by one year more. So the total falls as long as more countries lie above the
# guess than below it. It stops falling when the two groups are the same size, and that is the
# median.
#
# Squared loss also cares how far away each country is. Afghanistan, at 43.8 years, therefore drags
# the mean down below the median.

# %% tags=["author"]
for power, best in [(2, asia.mean()), (1, asia.median())]:
    losses = [np.sum(np.abs(asia - guess) ** power) for guess in guesses]
    assert abs(guesses[np.argmin(losses)] - best) < 0.05
assert asia.idxmin() == "Afghanistan" and round(asia.min(), 1) == 43.8
assert asia.mean() < asia.median()

# %% [markdown]
# ### Exercise: Coefficients under absolute loss
#
# Suppose that you fitted `lifeExp ~ continent` to `mine` by minimising absolute loss, with Africa
# as the baseline. What would the intercept be, and what would Europe's coefficient be? Store the
# two numbers, in years and in that order, in a list called `absolute_europe`. You need no
# optimiser.

# %%
my_medians = mine.groupby("continent", observed=True)["lifeExp"].median()
absolute_europe = [my_medians["Africa"], my_medians["Europe"] - my_medians["Africa"]]


# %%
def intercept_and_gap(rows, summary):
    africa, europe = rows.groupby("continent", observed=True)["lifeExp"].agg(summary)[
        ["Africa", "Europe"]
    ]
    return [africa, europe - africa]


exercise.table(
    "absolute_europe",
    ordered=True,
    hints=[
        "What would this model predict for Europe, and what for Africa?",
        "Take the `.median()` of each group. The coefficient is still a gap from the baseline.",
    ],
    mistakes={
        "Those come from means, which is what squared loss gives.": lambda: intercept_and_gap(
            mine, "mean"
        ),
        "The second number is the prediction for Europe. The intercept supplies part of it.": (
            lambda: my_medians[["Africa", "Europe"]].tolist()
        ),
        "Those are the medians of all the countries. Use `mine`.": lambda: intercept_and_gap(
            world_2007, "median"
        ),
        "The numbers are right, but the intercept goes first.": lambda: absolute_europe[::-1],
    },
    also=[lambda: np.diff([0, *my_medians[["Africa", "Europe"]]])],
    how="Under absolute loss, each continent is predicted by its median. The intercept is the "
    "baseline's prediction, so it is Africa's median. Europe's coefficient is Europe's "
    "median minus that.",
    why="The coefficients keep their meaning: the baseline's prediction, and a gap from it. The "
    "loss decides only what is predicted for each group, which is now its median.",
)

# %% [markdown]
# ## A theme park on paper
#
# To see what a model can say, it helps to write one ourselves. **This theme park is imaginary, and
# all its numbers are made up**: no visitor was surveyed and nothing was fitted.
#
# Visitors rate their day out of 100. Two indicators say whether they came at the weekend and
# whether they came as a family, and attendance is the number of people in the park:
#
# $$\text{satisfaction} = 70 - 4\,\text{weekend} + 6\,\text{family}
# - 0.002\,\text{attendance} + \varepsilon.$$
#
# What do you predict for a family on a weekday with 5,000 visitors?


# %%
def park_line(weekend, family, attendance):
    """Predicted satisfaction, from made-up coefficients."""
    return 70 - 4 * weekend + 6 * family - 0.002 * attendance


park_line(weekend=0, family=1, attendance=5000)

# %% [markdown]
# Not every such family will say 66. One gets soaked; another finds its favourite ride closed. The
# **error term** $\varepsilon$ collects everything that affects satisfaction but is not among our
# inputs.
#
# We predict as though $\varepsilon$ averaged zero, and the intercept is what makes that so. If the
# things left out cost 3 points on average, the intercept is simply 3 lower. So the 70 does two
# jobs. It is the prediction when every input is zero, and it includes the average effect of the
# things left out. That is the whole story only if those things are **unrelated to the inputs**. We
# try that case first, and then the other.

# %% tags=["author"]
assert park_line(0, 1, 5000) == 66

# %% [markdown]
# ### Exercise: Take the rain out of the intercept
#
# In our made-up park it rains on 30% of visits, regardless of the other inputs, and rain costs 12
# points. So far it has been left out. Now we add the term $-12\,\text{rain}$, where rain is an
# indicator. What must the intercept become, if the average prediction is to stay the same? Store
# it as `dry_intercept`.

# %%
dry_intercept = 70 + 0.3 * 12

# %%
exercise.number(
    "dry_intercept",
    hints=[
        "The old intercept blends wet visits with dry ones. The new one describes dry visits.",
        "The new intercept, plus the average of the new term over all visits, must equal 70.",
    ],
    mistakes={
        "The old intercept already paid for the rain, so this charges for it twice.": lambda: (
            70 - 0.3 * 12
        ),
        "That is how far the intercept moves. Where does it end up?": lambda: 0.3 * 12,
        "That would be right if it rained on every visit.": lambda: 70.0 + 12,
        "With the same intercept, the new term would lower the average prediction.": lambda: 70.0,
        "Weight the cost of rain by the share of wet visits, not of dry ones.": lambda: (
            70 + 0.7 * 12
        ),
    },
    how="Averaged over all visits, the new term is -12 times 0.3, or -3.6. To keep the average "
    "prediction where it was, the intercept must rise by that much from 70.",
    why="The old 70 was a blend of dry visits and wet ones, and dry visits alone are happier "
    "than the blend. No slope had to change, because it rained equally on every kind of "
    "visit.",
)

# %% [markdown]
# Now change the story. Suppose that the park has bad luck with its weekends, and that they are
# wetter than its weekdays. A model with no `rain` input cannot blame the weather. All that it sees
# is that weekend visitors are less happy.
#
# ### Exercise: Rain at the weekend
#
# In this version it rains on 50% of weekend visits and on 20% of weekday visits, whatever the other
# inputs. Rain still costs 12 points, and in the same weather a weekend still costs 4. You fit a
# model **without** `rain` to a great many visits. What coefficient does `weekend` get? Store it,
# with its sign, as `wet_weekend`.

# %%
weekend_average = -4 - 12 * 0.5
weekday_average = -12 * 0.2
wet_weekend = weekend_average - weekday_average

# %%
exercise.number(
    "wet_weekend",
    hints=[
        "The coefficient is the average weekend visit minus the average weekday visit.",
        "Work out how many points each kind of day loses on average, counting the rain.",
    ],
    mistakes={
        "That compares visits in the same weather. This model does not know the weather.": (
            lambda: -4.0
        ),
        "Weekday visits get some rain too. The coefficient is the gap between the two.": (
            lambda: weekend_average
        ),
        "That is the share of the gap that rain explains. The weekend has its own cost too.": (
            lambda: -12 * (0.5 - 0.2)
        ),
        "The extra rain makes weekends worse, not better.": lambda: -4 + 12 * (0.5 - 0.2),
    },
    how="An indicator's coefficient is a gap between two averages. The average weekend visit "
    "loses 4 points, and half of 12 to rain. The average weekday visit loses a fifth of 12. "
    "Subtract the weekday figure from the weekend one.",
    why="Weekends get 30 more wet visits in every 100, which costs them 3.6 points on top of "
    "their own 4. With no `rain` input, all of that lands on the weekend's coefficient.",
)

# %% tags=["author"]
# Ten visits of each kind, with exactly the stated shares of rain.
visits = pd.DataFrame({"weekend": [1] * 10 + [0] * 10, "rain": [1, 0] * 5 + [1, 0, 0, 0, 0] * 2})
without_rain = smf.ols("I(70 - 4 * weekend - 12 * rain) ~ weekend", visits).fit()
assert np.isclose(without_rain.params["weekend"], wet_weekend)

# %% [markdown]
# The weekend has taken the blame for the rain. **An input that is left out moves the slopes of the
# inputs that it goes with.** This is called *omitted-variable bias*, and rain is a *confounder*.
# You met it in lesson 01, when bedrooms took the credit for floor area.
#
# The model still predicts well while weekends stay wet. But it would mislead a manager who wanted
# to know what the weekend itself costs.

# %% [markdown]
# ## A linear model that bends
#
# Our line says that visitors are happiest in an empty park. But a deserted park is a gloomy place,
# and a packed one is all queues. No single slope can go up and then down, and the log of lesson 02
# cannot either.
#
# So we turn the amount into a category: a day is *small* up to 3,000 visitors, *medium* up to
# 8,000, and *large* beyond that. `pd.cut` does the sorting. Each band includes its upper edge.

# %%
attendance = pd.Series(np.arange(100, 12_001, 20))
size = pd.cut(attendance, [0, 3000, 8000, np.inf], labels=["small", "medium", "large"])
attendance.groupby(size, observed=True).agg(["min", "max"])

# %% [markdown]
# Three levels need two indicators. With small days as the baseline, and made-up numbers again:
#
# $$\text{satisfaction} = 60 - 4\,\text{weekend} + 6\,\text{family}
# + 9\,\text{medium} - 11\,\text{large} + \varepsilon.$$

# %%
banded = 60 + 6 + 9 * indicator(size, "medium") - 11 * indicator(size, "large")

fig, ax = plt.subplots()
ax.plot(attendance, park_line(0, 1, attendance), "--", label="Attendance as a number")
ax.plot(attendance, banded, drawstyle="steps-pre", label="Attendance in three bands")
ax.set(xlabel="Attendance (visitors)", ylabel="Predicted satisfaction (out of 100)")
ax.set(title="A family on a weekday at the imaginary park (made-up numbers)")
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# The prediction rises and then falls, yet the model is as linear as ever: coefficients times
# columns, added up.

# %% [markdown]
# ### Exercise: Two weekends
#
# Use the made-up model with bands to predict the satisfaction of a family on a **small weekend**
# day and on a **large weekend** day. Store the two numbers, in that order, in a list called
# `two_weekends`.

# %%
two_weekends = [60 - 4 + 6, 60 - 4 + 6 - 11]

# %%
exercise.table(
    "two_weekends",
    ordered=True,
    hints=[
        "For each day, write down which of the four indicators are 1.",
        "On a small day, both `medium` and `large` are 0. At most one of them is ever 1.",
    ],
    mistakes={
        "A large day is not also a medium one. Each coefficient is measured from the baseline.": (
            lambda: [62, 62 + 9 - 11]
        ),
        "Those are weekdays. Switch on the weekend indicator.": lambda: [66, 66 - 11],
        "These visitors came as a family, which has its own term.": lambda: [56, 56 - 11],
        "The numbers are right, but the small day goes first.": lambda: two_weekends[::-1],
        "The model with bands has its own intercept.": lambda: [72, 72 - 11],
    },
    also=[lambda: (62.0, 51.0), lambda: pd.Series({"small": 62, "large": 51})],
    how="On both days, start from 60, take off 4 for the weekend and add 6 for the family. A "
    "small day is the baseline, so nothing more is added. A large day switches on `large` "
    "alone, which takes off 11.",
    why="The two days differ by exactly the coefficient of `large`, because small days are the "
    "baseline. `medium` plays no part in either.",
)

# %% [markdown]
# Back to real data. Bands can follow lesson 02's curve without our having to guess its shape. Here
# `pd.qcut` chooses the edges, so that the bands hold about equally many countries. The left panel
# has four bands, and the slider sets the number on the right. What does the SSE do, and at what
# point do you stop believing the steps?


# %%
def draw_bands(bands=32):
    rows = world_2007.sort_values("gdpPercap")
    _, axes = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True)
    for ax, count in zip(axes, [4, bands], strict=True):
        rows["band"] = pd.qcut(rows["gdpPercap"], count, labels=False)  # numbers them 0, 1, 2, ...
        fit = smf.ols("lifeExp ~ C(band)", rows).fit()
        sns.scatterplot(rows, x="gdpPercap", y="lifeExp", color="0.7", ax=ax)
        ax.plot(rows["gdpPercap"], fit.fittedvalues, drawstyle="steps-mid")
        ax.set(xscale="log", xlabel="GDP per head (dollars, log scale)", ylabel=LIFE)
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.set(title=f"{count} bands, 2007: SSE {fit.ssr:,.0f}")
    plt.show()


ho.plots.slider(draw_bands, bands=[2, 4, 8, 16, 32, 64])

# %% [markdown]
# Every doubling of the bands lowers the SSE, even when the steps jump up and down after a few
# countries each. Keep that thought for lesson 04.

# %% tags=["author"]
band_sse = [
    smf.ols(f"lifeExp ~ C(pd.qcut(gdpPercap, {count}, labels=False))", world_2007).fit().ssr
    for count in [2, 4, 8, 16, 32, 64]
]
assert (np.diff(band_sse) < 0).all()

# %% [markdown]
# ### Exercise: Three income bands
#
# Cut the `gdpPercap` of `mine` into three bands: up to \\$3,000, from there up to \\$15,000, and
# above that. Fit a model to those rows that predicts `lifeExp` from the band alone, with a
# separate prediction for each. Call it `band_fit`.

# %%
income_band = pd.cut(mine["gdpPercap"], [0, 3000, 15_000, np.inf], labels=["low", "mid", "high"])
band_fit = smf.ols("lifeExp ~ band", mine.assign(band=income_band)).fit()


# %%
def fit_bands(rows, edges, formula="lifeExp ~ band", **options):
    return smf.ols(formula, rows.assign(band=pd.cut(rows["gdpPercap"], edges, **options))).fit()


edges = [0, 3000, 15_000, np.inf]
exercise.model(
    "band_fit",
    points=2,
    hints=[
        "Make a column of bands, then use it like any category. Three bands have four edges.",
        "Give `pd.cut` edges from 0 to `np.inf`, and add its result with `mine.assign(band=...)`.",
    ],
    mistakes={
        "The bands are numbered and given one slope, which forces the two steps to be equal.": (
            lambda: smf.ols("lifeExp ~ np.digitize(gdpPercap, [3000, 15000])", mine).fit()
        ),
        "`pd.cut(..., 3)` makes three bands of equal width. Give it the edges instead.": lambda: (
            fit_bands(mine, 3, labels=["low", "mid", "high"])
        ),
        "`pd.qcut` chooses its own edges. Use `pd.cut`, which takes yours.": lambda: smf.ols(
            "lifeExp ~ C(band)", mine.assign(band=pd.qcut(mine["gdpPercap"], 3, labels=False))
        ).fit(),
        "Those are the theme park's edges. The middle band of income ends elsewhere.": lambda: (
            fit_bands(mine, [0, 3000, 8000, np.inf])
        ),
        "The bands are right, but this is the fit to all 142 countries. Use `mine`.": lambda: (
            fit_bands(world_2007, edges)
        ),
        "The richest countries fell outside your bands and were dropped. Add a last edge.": (
            lambda: fit_bands(mine, edges[:3], labels=["low", "mid"])
        ),
    },
    also=[
        lambda: fit_bands(mine, edges),
        lambda: fit_bands(mine, edges, "lifeExp ~ C(band)", labels=False),
        lambda: smf.ols("lifeExp ~ I(gdpPercap > 3000) + I(gdpPercap > 15000)", mine).fit(),
    ],
    how="Three bands need four edges, from 0 to `np.inf`. `pd.cut` returns a categorical "
    "column, and `assign` adds it to `mine`. The formula then makes its indicators, as for "
    "any category.",
    why="The model predicts each band's mean, so it can follow a curve without being told its "
    "shape. The price is that $3,001 and $15,000 get the same prediction.",
)

# %% [markdown]
# ## Categories beside amounts
#
# Europe is richer than Africa. How much of the gap between them remains when we compare countries
# with the *same* income? We put both inputs in one model, and ask statsmodels for its full report.

# %%
with_income = smf.ols("lifeExp ~ continent + np.log(gdpPercap)", world_2007).fit()
print(with_income.summary())

# %% [markdown]
# ### Reading a summary
#
# You need only a few of these numbers. In the top block, check `Dep. Variable`, the target, and
# `No. Observations`, the rows that were used. (Rows with a missing value are dropped without a
# word, so this is where you would notice.) `R-squared` is lesson 02's $R^2$.
#
# The middle block has a row for each coefficient. Follow the one for Asia:
#
# - `coef` is 10.1. At the same income, Asian countries average 10.1 years above African ones.
# - `std err` is 1.5. This **standard error** says how far such an estimate typically strays from
#   the truth, by the luck of the sample.
# - `t` is 6.9, the coefficient divided by its standard error.
# - `P>|t|` is 0.000, to three decimals. This **p-value** says how often luck alone would give a `t`
#   so far from zero, if there were no real gap.
# - `[0.025` and `0.975]` are the ends of the 95% **confidence interval**, 7.2 to 13.0. It reaches
#   about two standard errors each way.
#
# A small p-value says that a gap is hard to put down to luck. It does not say that the gap is
# large, or what causes it. And the last four columns assume that the errors are independent and
# equally spread, which is doubtful here, since Africa's countries vary far more than Europe's.
# Lesson 13 deals with that. You can skip the bottom block.
#
# `ho.tidy` returns the middle block as a table that you can compute with.

# %%
ho.tidy(with_income).round(3)

# %% tags=["author"]
asia_row = ho.tidy(with_income).set_index("term").loc["continent[T.Asia]"]
assert asia_row.astype(float).round(1).tolist() == [10.1, 1.5, 6.9, 0, 7.2, 13.0]
assert (
    with_income.resid.groupby(world_2007["continent"], observed=True)
    .std()
    .pipe(lambda spread: spread["Africa"] > 2 * spread["Europe"])
)

# %% [markdown]
# `ho.extract_coef` keeps the rows of one variable, under plain level names, and
# `ho.plots.coefficients` draws them. Give either one `baseline=True`, and it includes the baseline
# at zero.

# %%
ax = ho.plots.coefficients(with_income, "continent", baseline=True)
ax.set(xlabel="Years above Africa at the same income, with 95% interval", ylabel="Continent")
plt.show()

ho.extract_coef(with_income, "continent").round(3)

# %% [markdown]
# Europe's lead over Africa has halved, from 22.8 years to 11.3. Both figures are right, for
# different questions: a coefficient compares rows that agree on all the model's *other* inputs. In
# the first model, income was left out, and Europe's indicator took the credit for it, just as the
# weekend took the blame for rain. Oceania's interval is the widest because it rests on only two
# countries.

# %% tags=["author"]
assert round(by_continent.params["continent[T.Europe]"], 1) == 22.8
assert round(with_income.params["continent[T.Europe]"], 1) == 11.3
assert with_income.bse.filter(like="continent").idxmax() == "continent[T.Oceania]"

# %% [markdown]
# ### Exercise: Let each year speak
#
# Lesson 02 gave `year` one slope. Was progress really so steady? On all the rows of `world`, fit
# `lifeExp` (not logged) to the log of `gdpPercap` and to `year` **as a category**. Plot the years'
# coefficients as points, with the baseline 1952 at zero, and keep the Axes as `year_plot`. Put the
# years along the x-axis, as `ho.plots.coefficients` does when the levels are numbers, and label
# both axes.

# %%
by_year = smf.ols("lifeExp ~ np.log(gdpPercap) + C(year)", world).fit()
year_plot = ho.plots.coefficients(by_year, "year", baseline=True)
year_plot.set(xlabel="Year", ylabel="Years of life above 1952, at the same income")
plt.show()


# %%
def plot_years(formula, baseline=True):
    return ho.plots.coefficients(smf.ols(formula, world).fit(), "year", baseline=baseline)


exercise.figure(
    "year_plot",
    points=2,
    hints=[
        "`year` is stored as a number, so the formula must be told to make indicators.",
        "Use `C(year)`, then `ho.plots.coefficients` with the name `'year'` and `baseline=True`.",
    ],
    mistakes={
        "Without income in the model, these gains include the effect of growing richer.": lambda: (
            plot_years("lifeExp ~ C(year)")
        ),
        "Income is in plain dollars here: the straight line that failed in lesson 02.": lambda: (
            plot_years("lifeExp ~ gdpPercap + C(year)")
        ),
        "`year` went in as an amount, so it has just one coefficient. Make it a category.": (
            lambda: plot_years("lifeExp ~ np.log(gdpPercap) + year")
        ),
        "These coefficients are in logs. Leave `lifeExp` in years this time.": lambda: plot_years(
            "np.log(lifeExp) ~ np.log(gdpPercap) + C(year)"
        ),
        "1952 is missing, so a reader cannot see what the years are compared with.": lambda: (
            plot_years("lifeExp ~ np.log(gdpPercap) + C(year)", baseline=False)
        ),
    },
    also=[
        lambda: ho.extract_coef(by_year, "year", baseline=True).plot.scatter("level", "estimate")
    ],
    how="`C(year)` gives each year its own indicator, with 1952 as the baseline. "
    "`ho.plots.coefficients` draws the coefficients of one variable, and `baseline=True` "
    "adds 1952 at zero. It returns the Axes, whose labels you can set.",
    why="Each point is that year's gain over 1952, at the same income. One slope would have "
    "forced them onto a straight line, and they do not lie on one.",
)

# %% [markdown]
# Look at the last few points. At a given income, progress all but stops after 1992, which a single
# slope could never have shown. That is an average over unlike places: fit the same model without
# Africa, and progress only slows, to less than half of its earlier pace. Either way, it is one more
# reason to distrust lesson 02's forecast for 2100.

# %% tags=["author"]
year_effects = ho.extract_coef(by_year, "year").set_index("level")["estimate"]
assert year_effects[1992] > 9 and abs(year_effects[2007] - year_effects[1992]) < 0.5
elsewhere = smf.ols(by_year.model.formula, world[world["continent"] != "Africa"]).fit()
gains = ho.extract_coef(elsewhere, "year").set_index("level")["estimate"]
assert 1 < gains[2007] - gains[1992] < (gains[1992] - gains[1977]) / 2

# %% [markdown]
# ## Interactions
#
# Our imaginary park takes 4 points off everyone's weekend. Suppose that it puts on a children's
# parade at weekends, worth a made-up 7 points to families and nothing to anyone else. We need a
# column that is 1 only when both indicators are, and their *product* is just that:
#
# $$\dots - 4\,\text{weekend} + 6\,\text{family} + 7\,(\text{weekend} \times \text{family}).$$
#
# The weekend is now worth $-4$ to other visitors and $-4 + 7 = 3$ to families. When the effect of
# one input depends on another, the two **interact**.
#
# An indicator times an *amount* gives a level its own slope. In a formula, `a:b` is the product,
# and `a * b` is short for `a + b + a:b`. Have all the continents gained life at the same rate? We
# count time in decades since 1952, so that zero means something.

# %%
history = world.assign(decades=(world["year"] - 1952) / 10)
parallel = smf.ols("lifeExp ~ decades + continent", history).fit()
own_slopes = smf.ols("lifeExp ~ decades * continent", history).fit()

averages = history.groupby(["continent", "year"], as_index=False, observed=True)[
    ["decades", "lifeExp"]
].mean()
groups = {"x": "year", "hue": "continent", "style": "continent"}
fig, axes = plt.subplots(1, 2, figsize=(9.5, 4), sharey=True)
for ax, fit in zip(axes, [parallel, own_slopes], strict=True):
    sns.scatterplot(averages, y="lifeExp", **groups, s=55, legend=ax is axes[1], ax=ax)
    sns.lineplot(averages, y=fit.predict(averages), **groups, dashes=False, legend=False, ax=ax)
    ax.set(xlabel="Year", ylabel="Mean life expectancy (years)", title=fit.model.formula)
sns.move_legend(axes[1], "upper left", bbox_to_anchor=(1, 1), title="Continent")
plt.show()

own_slopes.params.round(2)

# %% [markdown]
# With `+`, the lines must be parallel. With `*`, Asia can climb towards the others. The
# coefficients now need careful reading:
#
# - `decades`, 2.90 years a decade, is the slope of the *baseline*, Africa, and of no other
#   continent.
# - `decades:continent[T.Asia]`, 1.64, is how much steeper Asia's line is than Africa's. So Asia's
#   own slope is $2.90 + 1.64$, about 4.5.
# - `continent[T.Asia]` is the gap between the two lines where `decades` is zero, in 1952. Since the
#   lines are not parallel, the gap is different in every other year.

# %% tags=["author"]
assert own_slopes.params[["decades", "decades:continent[T.Asia]"]].round(2).tolist() == [2.9, 1.64]
assert own_slopes.params.filter(like=":").idxmax() == "decades:continent[T.Asia]"

# %% [markdown]
# ### Exercise: A doubling in Asia
#
# Using `mine`, fit `lifeExp` (not logged) to the log of `gdpPercap`, giving each continent its own
# intercept and its own slope. How many more years does this model predict for an Asian country with
# **twice** the income of another Asian country? Store the number as `asia_doubling`. Take the
# slopes from `.params`, since rounded ones would shift the answer.

# %%
my_slopes = smf.ols("lifeExp ~ np.log(gdpPercap) * continent", mine).fit()
base_slope = my_slopes.params["np.log(gdpPercap)"]
asia_extra = my_slopes.params["np.log(gdpPercap):continent[T.Asia]"]
asia_doubling = (base_slope + asia_extra) * np.log(2)

# %%
two_asians = pd.DataFrame({"continent": "Asia", "gdpPercap": [5000, 10_000]})
exercise.number(
    "asia_doubling",
    points=2,
    hints=[
        "Find Asia's slope, then recall from lesson 02 what a doubling does to a log.",
        "Join the inputs with `*`. Add two coefficients and scale, or predict two Asian rows.",
    ],
    mistakes={
        "The interaction is only the difference between Asia's slope and the baseline's.": lambda: (
            asia_extra * np.log(2)
        ),
        "That is a doubling in Africa, the baseline.": lambda: base_slope * np.log(2),
        "That is Asia's slope for a step of 1 in logs. A doubling is a smaller step.": lambda: (
            base_slope + asia_extra
        ),
        "Doubling income does not double its log. How much does it add to the log?": lambda: (
            2 * (base_slope + asia_extra)
        ),
        "With `:` alone, all the continents share one intercept. Give each its own.": lambda: (
            np.diff(
                smf.ols("lifeExp ~ np.log(gdpPercap):continent", mine).fit().predict(two_asians)
            )
        ),
        "With `+`, all the continents share one slope. Let the inputs interact.": lambda: np.diff(
            smf.ols("lifeExp ~ np.log(gdpPercap) + continent", mine).fit().predict(two_asians)
        ),
    },
    also=[
        lambda: np.diff(my_slopes.predict(two_asians)),
        lambda: (
            smf.ols("lifeExp ~ np.log2(gdpPercap)", mine[mine["continent"] == "Asia"])
            .fit()
            .params.iloc[1]
        ),
    ],
    how="Joining the inputs with `*` gives each continent its own intercept and slope. Add the "
    "baseline's slope and Asia's interaction to get Asia's slope. Doubling income adds "
    "`np.log(2)` to its log, so multiply by that.",
    why="Asia's slope is the baseline's slope plus Asia's interaction, and neither is of use "
    "alone. It rests on 15 countries, so another sample could give quite a different "
    "figure.",
)

# %% [markdown]
# ### Exercise: Correct the headline
#
# A reporter sees the output of `from_europe` and writes: "Living in Asia takes 6.9 years off your
# life, while Europe, which is not even in the model, has no effect." In three or four sentences,
# explain what is wrong, and say what the number does mean.

# %% [markdown]
# Europe is in the model: it is the baseline, and its mean is the intercept. The −6.9 says that in
# 2007 the average Asian country's life expectancy was 6.9 years below the average European
# country's; with Africa as the baseline, the same model gives Asia +15.9. It compares countries,
# which differ in income and much else, and does not tell us what moving would do to a person.

# %%
exercise.written(
    "headline",
    points=3,
    rubric=[
        "Says that Europe is the baseline, carried by the intercept (1 point).",
        "Reads −6.9 as a difference between means of countries, which depends on the baseline "
        "(1 point).",
        "Rejects the causal claim about a person, with a reason such as differences in income "
        "(1 point).",
    ],
)

# %% [markdown]
# ## Take-aways
#
# - A category with $K$ levels enters a model as $K - 1$ indicators. Use `C()` when its levels look
#   like numbers.
# - Each coefficient is a difference from the baseline. Another baseline changes the coefficients,
#   but no prediction.
# - With one category alone, squared loss predicts group means and absolute loss group medians.
# - The intercept absorbs the mean effect of what is left out. If that goes with one of the inputs,
#   it moves that input's slope too.
# - Bands let a linear model bend. Interactions let one input change the effect of another.
#
# We can now give a model as many columns as we like, and no added column can raise its SSE. So
# when should we stop? That is lesson 04.
#
# ## Quiz

# %% [markdown]
# ### Quiz: Counting coefficients
#
# `weekday` has 7 levels and `season` has 4. How many coefficients has `sales ~ weekday + season`,
# counting the intercept? Store the letter as `quiz_1`.
#
# - **a.** 3
# - **b.** 10
# - **c.** 12
# - **d.** 28

# %%
quiz_1 = "b"

# %%
exercise.choice(
    "quiz_1",
    hints=["Each category has a baseline of its own.", "Count the indicators, then add one."],
    wrong={
        "a": "That gives each input one slope, as if it were an amount.",
        "c": "That keeps an indicator for every level, and some of them are redundant.",
        "d": "One for each combination is what `weekday * season` would give.",
    },
    why="Each category loses one level to its baseline, which leaves 6 indicators and 3. The "
    "intercept makes 10.",
)

# %% [markdown]
# ### Quiz: A row of a summary
#
# A model of `price` on `fuel` has gas as its baseline. In its summary, the row `fuel[T.oil]` has a
# `coef` of −40,000 and a `std err` of 7,000. You refit with **oil** as the baseline. What will the
# row `fuel[T.gas]` show? Store the letter as `quiz_2`.
#
# - **a.** A `coef` of 0, with an interval from about −14,000 to 14,000
# - **b.** A `coef` of 40,000, with an interval from about 33,000 to 47,000
# - **c.** A `coef` of 40,000, with an interval from about 26,000 to 54,000
# - **d.** A `coef` of −40,000, with an interval from about −54,000 to −26,000

# %%
quiz_2 = "c"

# %%
exercise.choice(
    "quiz_2",
    hints=[
        "Both rows describe the same gap between two means.",
        "A 95% interval reaches about two standard errors each way.",
    ],
    wrong={
        "a": "Gas was at zero only while it was the baseline. It is now compared with oil.",
        "b": "That reaches one standard error each way. How far does a 95% interval reach?",
        "d": "That is oil compared with gas. The new row makes the comparison the other way round.",
    },
    why="It is the same gap seen from the other side, so the sign changes and the standard "
    "error does not. The interval reaches about two standard errors each way.",
)

# %% [markdown]
# ### Quiz: Reading an interaction
#
# Another made-up park predicts $65 + 5\,\text{family} - 8\,\text{rain} - 6\,(\text{family} \times
# \text{rain})$. How much does rain lower a family's prediction? Store the letter as `quiz_3`.
#
# - **a.** 14 points
# - **b.** 9 points
# - **c.** 8 points
# - **d.** 6 points

# %%
quiz_3 = "a"

# %%
exercise.choice(
    "quiz_3",
    hints=["Predict for a dry family and for a wet one.", "Which terms differ between the two?"],
    wrong={
        "b": "That compares a wet family with dry visitors who are not a family.",
        "c": "That is the cost of rain to visitors who are not a family.",
        "d": "That is how much more the rain costs a family than it costs the others.",
    },
    why="For a family, rain switches on both its own term and the interaction, which makes 8 "
    "plus 6. The family's 5 points are there wet or dry, so they cancel.",
)

# %% [markdown] tags=["notes"]
# **Timing.** About 90 minutes: 20 for indicators, 20 for means, baselines and medians, 25 for the
# theme park and bands, 25 for the last two sections and the quiz. The theme park works well on a
# board with laptops closed. Remind the class that its numbers are made up.
#
# **What students find hard.** They read a coefficient as a group's mean, and think that the
# baseline has been left out of the model. With ordered bands, many add `medium` on the way to
# `large`. Once there is an interaction, they still read a main effect as applying to everyone.
#
# **Discussion.**
#
# - Should China and Bahrain count equally in Asia's mean? For which question?
# - Bands make a jump between 3,000 and 3,001 visitors. When is that a price worth paying?
# - In the last figure, Africa's means flatten after 1987. What happened, and which model from
#   this lesson could show it?

# %% tags=["author"]
africa = averages[averages["continent"] == "Africa"].set_index("year")["lifeExp"]
assert abs(africa[2002] - africa[1987]) < 0.5 and africa[1987] - africa[1972] > 5
