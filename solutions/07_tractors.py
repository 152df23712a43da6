# %% [markdown]
# # 07 · Pricing a tractor
#
# A twelve-year-old Caterpillar D6, the crawler tractor that most people call a bulldozer, comes up
# for auction tomorrow. Bid too little and you go home without it; bid too much and you pay for the
# mistake for years. What is it worth? We will build a price guide from 12,815 sales between 1989
# and 2012, and find on the way that "have tractors become dearer?" has two opposite answers.
#
# **These auctions are simulated.** They imitate the D6 sales in Kaggle's Blue Book for Bulldozers,
# dirt included. Trust the method, but do not bid on the numbers.
#
# **You will learn to**
#
# - clean training and test rows by one rule;
# - build a model in steps, and explain why its coefficients move;
# - turn log points into percentages, in the right direction, and allow for inflation;
# - score a model by mean absolute error, beside RMSE.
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
# ## Clean before you fit
#
# One row is one sale. The split is given, in the column `sample`, and `fiSecondaryDesc` is the
# sub-model: the R of a D6R. `SOURCE` will label our figures.

# %%
auctions = ho.datasets.tractors()
SOURCE = "Real auctions" if ho.datasets.has_originals("tractors") else "Simulated auctions"
auctions.head(3)

# %% [markdown]
# A buyer's first question is how old the machine is. No column says, but two columns imply it.
# Making a new input out of the raw columns is often called *feature engineering*, since *feature*
# is another name for an input. Whenever you make one, look at its extremes.

# %%
auctions["MachineAge"] = auctions["saleyear"] - auctions["YearMade"]
auctions["MachineAge"].agg(["min", "median", "max"])

# %% [markdown]
# Some tractors were sold before they were built. We cannot tell which year is wrong, so those rows
# go. The rest we put into age bands, as in lesson 03, so that value need not fall in a straight
# line. The bands are narrow at first, where a year should matter most.

# %%
sales = auctions[auctions["MachineAge"] >= 0].copy()
age_edges = [0, 2, 4, 6, 10, 15, 100]
print(len(auctions) - len(sales), "sales dropped")

# %% tags=["author"]
assert len(auctions) == 12815 and auctions["MachineAge"].min() < 0
assert (auctions["saleyear"].min(), auctions["saleyear"].max()) == (1989, 2012)

# %% [markdown]
# ### Exercise: Does every tractor get a band?
#
# Every age in `sales` lies between the first edge and the last. Cut `MachineAge` at `age_edges`
# with `pd.cut` and no other options. How many rows of `sales` are left with a missing band? Store
# the count in `unbanded`, then work out which tractors they are.

# %%
trial_bands = pd.cut(sales["MachineAge"], age_edges)
unbanded = trial_bands.isna().sum()

# %%
exercise.number(
    "unbanded",
    starter="""
    trial_bands = ...  # pd.cut(the ages, the edges)
    unbanded = ...  # how many of trial_bands are missing
    """,
    hints=[
        "A band written (0, 2] holds its right edge but not its left. Who falls outside them all?",
        "`.isna()` marks each missing value as True, and `.sum()` counts those.",
    ],
    mistakes={
        "That includes the impossible ages. Cut the ages in `sales`, not `auctions`.": lambda: (
            pd.cut(auctions["MachineAge"], age_edges).isna().sum()
        ),
        "Those are the rows that did get a band. Count the others.": lambda: trial_bands.count(),
        "Some are missing. Give `pd.cut` no options, and count with `.isna()`.": lambda: 0,
        "`.count()` counts True and False alike. `.sum()` counts only the True.": lambda: (
            trial_bands.isna().count()
        ),
    },
    also=[
        lambda: len(sales) - trial_bands.value_counts().sum(),
        lambda: len(sales.query("MachineAge == 0")),
    ],
    why="They are the tractors of age 0, sold in the year they were built. Nothing warned you "
    "that they had fallen out, so count missing values after every `pd.cut`.",
    how="`pd.cut` gives a missing value to any age that is in no band. The first band, (0, 2], "
    "does not include 0 itself. `.isna()` marks those rows as True, and `.sum()` counts "
    "them.",
)

# %% [markdown]
# A band such as (0, 2] leaves out its left edge, so the brand-new machines get none, and `smf.ols`
# would drop them without a word. `include_lowest=True` lets them in.

# %%
age_labels = ["0-2", "3-4", "5-6", "7-10", "11-15", "16+"]
sales["age_band"] = pd.cut(sales["MachineAge"], age_edges, labels=age_labels, include_lowest=True)
train = sales[sales["sample"] == "train"]
test = sales[sales["sample"] == "test"]
train["state"].value_counts().tail(4)

# %% [markdown]
# Would you trust a state's price level learnt from two sales? Recall the house that got a
# coefficient to itself in lesson 05. We keep only levels with more than 10 sales. We count those
# sales in the *training* rows, because that is where each coefficient is learnt. Then we drop the
# same levels from the test rows, because a model cannot price a level that it never saw.


# %%
def keep_common(train, test, columns):
    """Keep, in both samples, the levels that have more than 10 training rows."""
    for column in columns:
        counts = train[column].value_counts()
        common = counts[counts > 10].index
        train, test = train[train[column].isin(common)], test[test[column].isin(common)]
    return train, test


train = train[train["state"] != "Unspecified"]
train, test = keep_common(train, test, ["state", "fiSecondaryDesc"])
print(len(train), "training rows and", len(test), "test rows")

# %% tags=["author"]
assert sales["age_band"].notna().all() and unbanded == (sales["MachineAge"] == 0).sum() > 0
assert sales.query("sample == 'train'")["state"].value_counts().min() == 2
assert len(train) == 10146 and "Unspecified" not in set(test["state"])

# %% [markdown]
# `Unspecified` is not a place, so it went too. Some exercises use rows of your own, which `SEED`
# picks: 2,000 training sales, and 400 test sales that stand in for tomorrow's lots.

# %%
SEED = 1

# %%
my_sales = ho.shuffle(train, seed=SEED).head(2000)
my_lots = ho.shuffle(test, seed=SEED).head(400)

# %% [markdown]
# ## What moves the price?
#
# We explore the training rows only: anything we learnt from the test rows would leak into our
# choice of model. Start with the target.

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.4))
left.hist(train["SalePrice"] / 1000, bins=30)
left.set(xlabel="Price ($1,000s)", ylabel="Sales", title=SOURCE)
right.hist(np.log(train["SalePrice"]), bins=30)
right.set(xlabel="Log of the price in dollars", ylabel="Sales")
plt.show()

# %% [markdown]
# Most tractors fetch between \\$25,000 and \\$75,000, with a long tail of dear ones that the log
# pulls in. Have prices risen over the years?

# %%
by_year = train.groupby("saleyear")["SalePrice"].agg(["mean", "size"])

fig, (top, bottom) = plt.subplots(2, sharex=True, height_ratios=[2, 1])
top.plot(by_year["mean"], "o-")
top.set(ylabel="Mean price ($)", title=SOURCE)
bottom.bar(by_year.index, by_year["size"])
bottom.set(xlabel="Year of sale", ylabel="Sales")
plt.show()

# %% [markdown]
# So it seems: by more than half, with ups and downs. The market grew too (the short last bar is
# only January to April). But there are two reasons for doubt. A dollar bought less in 2012 than in
# 1989, which we shall allow for later. And a yearly mean mixes whatever happened to be sold that
# year. Before you run the next cell, guess: does each *sub-model* rise as well? (`unstack` lays the
# means out as a grid, with a row per year and a column per sub-model.)

# %%
best_sellers = train["fiSecondaryDesc"].value_counts().index[:5]
by_model = train.groupby(["saleyear", "fiSecondaryDesc"])["SalePrice"].mean().unstack()

ax = sns.lineplot(by_model[best_sellers], markers=True, dashes=False)
ax.set(xlabel="Year of sale", ylabel="Mean price ($)", title=f"{SOURCE}: five best sellers")
ax.legend(title="Sub-model", loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# Every one of them ends lower than it began. Each sub-model grows old and cheap, while newer,
# dearer ones join the market and lift the average. Keep that in mind for the models.
#
# Next, place.

# %%
by_state = train.groupby("state")["SalePrice"].mean().sort_values()

ax = by_state.plot.bar(figsize=(9, 4), width=0.7)
ax.set(xlabel="State", ylabel="Mean price ($)", title=SOURCE)
plt.show()

# %% [markdown]
# The dearest state pays nearly twice what the cheapest does. Should you buy in Michigan and sell in
# Nevada, or do those states just sell different machines? A table of means cannot say.
#
# Last, age within each year, drawn twice. What does the log scale do to the ups and downs?

# %%
by_age = train.groupby(["saleyear", "age_band"], observed=True)["SalePrice"].mean().unstack()

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8))
by_age.plot(ax=left, colormap="viridis", legend=False, title=SOURCE)
left.set(xlabel="Year of sale", ylabel="Mean price ($)")
np.log(by_age).plot(ax=right, colormap="viridis")
right.set(xlabel="Year of sale", ylabel="Log of the mean price")
right.legend(title="Age (years)", loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% tags=["author"]
assert train["SalePrice"].between(25_000, 75_000).mean() > 0.5
assert train["SalePrice"].skew() > 1 > abs(np.log(train["SalePrice"]).skew())
assert by_year["mean"].iloc[-1] > 1.5 * by_year["mean"].iloc[0]
assert by_year["size"].iloc[-2] > 2 * by_year["size"].iloc[0]
assert train.query("saleyear == 2012")["salemonth"].max() == 4
assert (by_model[best_sellers].iloc[-1] < by_model[best_sellers].bfill().iloc[0]).all()
assert 1.8 < by_state.max() / by_state.min() < 2
assert (by_state.index[0], by_state.index[-1]) == ("Michigan", "Nevada")
swings, log_swings = by_age.diff().std(), np.log(by_age).diff().std()
assert swings.iloc[0] > 4 * swings.iloc[-1] and log_swings.max() < 1.5 * log_swings.min()

# %% [markdown]
# In dollars, young machines swing far more from year to year than old ones. In logs the swings are
# much the same size. A good year seems to *multiply* every price by the same factor. Since
# $\log(ab) = \log a + \log b$, multiplying every price by one factor adds one amount to every log
# price, and adding is what a linear model does. That is one reason to model log price.
#
# For a second reason, see how far prices scatter inside each age band. Here is their standard
# deviation, in dollars and in logs.

# %%
prices = train.assign(dollars=train["SalePrice"], logs=np.log(train["SalePrice"]))
spread = prices.groupby("age_band", observed=True)[["dollars", "logs"]].std()
spread.round({"dollars": -2, "logs": 2})

# %% tags=["author"]
assert spread["dollars"].iloc[0] > 2.5 * spread["dollars"].iloc[-1]
assert spread["logs"].iloc[:5].max() < 1.3 * spread["logs"].iloc[:5].min()

# %% [markdown]
# Young, dear machines scatter by many more dollars, so least squares on raw prices would attend
# mostly to them. In logs the bands are more alike, apart from the catch-all oldest one, and a 10%
# miss counts the same on any tractor.
#
# ## Four models
#
# Each model adds to the one before. Year and month need `C()`, or they would be straight lines.

# %%
formula_1 = "np.log(SalePrice) ~ C(saleyear)"
formula_2 = formula_1 + " + state + C(salemonth)"
formula_3 = formula_2 + " + fiSecondaryDesc"
formula_4 = formula_3 + " + age_band"
guide = smf.ols(formula_4, train).fit()

# %%
fits = {
    "1: year": smf.ols(formula_1, train).fit(),
    "2: + state, month": smf.ols(formula_2, train).fit(),
    "3: + sub-model": smf.ols(formula_3, train).fit(),
    "4: + age band": guide,
}
glances = pd.concat({name: ho.glance(fit) for name, fit in fits.items()}).droplevel(1)
glances[["nobs", "rank", "r_squared", "sigma"]].round(3)

# %% [markdown]
# `ho.glance` gathers into one row what statsmodels keeps in `fit.nobs`, `fit.rsquared` and so on.
# `rank` counts the coefficients, and `sigma` is the standard deviation of the residuals. When and
# where a tractor is sold explain about an eighth of the variation in log price. Adding *what* is
# sold takes us to 86%. Model 4 is our `guide`, but model 1's summary is shorter, so we read that
# first.

# %%
print(fits["1: year"].summary(slim=True))

# %% [markdown]
# Where is 1989? It is the baseline, the dropped level of lesson 03. The intercept, 10.37, is its
# mean log price, and each other row is a difference from it, with a standard error and a 95%
# interval. We call differences in log price **log points**.
#
# ### Exercise: The levels that are not there
#
# Read `guide.summary()`. One state and one sub-model of `train` have no row in it. Store their two
# names, as the columns `state` and `fiSecondaryDesc` spell them, in the list `baselines`.

# %%
baselines = [min(train["state"]), min(train["fiSecondaryDesc"])]

# %%
exercise.names(
    "baselines",
    hints=[
        "The summary lists every level but the baseline. Compare it with the levels in the data.",
        '`sorted(train["state"].unique())` lists the states. Do the same for `fiSecondaryDesc`.',
    ],
    mistakes={
        "Those come first in the summary, so they have rows. Look for what is absent.": lambda: [
            ho.extract_coef(guide, name)["level"].iloc[0] for name in ["state", "fiSecondaryDesc"]
        ],
        "Write the sub-model as `fiSecondaryDesc` does, without the D6.": lambda: [
            baselines[0],
            "D6" + baselines[1],
        ],
        "Those are the commonest levels. The baseline is chosen by order, not by size.": lambda: [
            train[name].mode()[0] for name in ["state", "fiSecondaryDesc"]
        ],
    },
    also=[lambda: {train["fiSecondaryDesc"].min().lower(), train["state"].min()}],
    why="Each is the first of its column in alphabetical order. Every state's coefficient is a "
    'comparison with that one state, so "not significant" would only mean "much like the '
    'baseline".',
    how="A formula sorts a text column's levels and makes the first the baseline, which gets no "
    "row. `min` of a text column returns that first level.",
)

# %% [markdown]
# Model 1 puts 2012 half a log point above 1989. What will the guide say, comparing tractors of the
# same sub-model and age? Guess, then slide through the models. Each is drawn beside model 1 and
# the one before it.


# %%
def draw_years(model=4):
    _, ax = plt.subplots(figsize=(8.5, 4.4))
    for number in sorted({1, model - 1, model}):
        name = list(fits)[number - 1]
        ho.plots.coefficients(fits[name], "saleyear", baseline=True, label=f"Model {name}", ax=ax)
    ax.set(xlabel="Year of sale", ylabel="Log points against the first year", ylim=(-0.9, 0.8))
    ax.set_title(f"{SOURCE}: year effects with 95% intervals")


ho.plots.slider(draw_years, model=(2, 4))

# %% tags=["author"]
assert np.allclose(glances["r_squared"], [0.070, 0.122, 0.794, 0.857], atol=0.005)
assert round(glances["r_squared"].iloc[-1], 2) == 0.86
intercept = fits["1: year"].params["Intercept"]
assert round(intercept, 2) == 10.37
assert np.isclose(intercept, np.log(train.query("saleyear == 1989")["SalePrice"]).mean())
last_year = [ho.extract_coef(fit, "saleyear").iloc[-1] for fit in fits.values()]
assert round(last_year[0]["estimate"], 1) == 0.5
assert last_year[2]["estimate"] < last_year[3]["estimate"] < last_year[3]["conf_high"] < 0
ages = train.pivot_table("MachineAge", index="saleyear", columns="fiSecondaryDesc")[best_sellers]
assert (ages.iloc[-1] > ages.bfill().iloc[0] + 5).all()

# %% [markdown]
# ### Exercise: Dearer or cheaper?
#
# The effect of 2012 is positive in model 1, strongly negative in model 3 and mildly negative in
# model 4. In three or four sentences, say what each model compares, and which one answers a dealer
# who asks whether the *same kind* of tractor costs more than it used to.

# %% [markdown]
# Model 1 compares whatever was sold in each year, and later years sold dearer sub-models, so the
# average rose. Model 3 compares sales of the same sub-model, but by 2012 those machines were much
# older, so it blames the year for their ageing. Model 4 holds both sub-model and age band fixed,
# which is the dealer's question. In these simulated auctions, like for like, a tractor fetched
# somewhat fewer dollars in 2012 than in 1989.

# %%
exercise.written(
    "dearer_or_cheaper",
    points=3,
    rubric=[
        "Model 1 mixes the year with the changing sub-models on sale (1 point).",
        "Model 3 holds sub-model fixed, so the year absorbs the machines' ageing (1 point).",
        "Chooses model 4, which holds both fixed, and concludes that prices did not rise "
        "(1 point).",
    ],
)

# %% [markdown]
# The year effects wander up and down, so two end years are a thin summary: from 1992 to 2012, the
# guide finds almost no change at all. Look at the whole curve before you speak of a trend.
#
# Now the guide's view of age and place.

# %%
fig, axes = plt.subplot_mosaic([["age", "state"], [".", "state"]], figsize=(9, 8))
ho.plots.coefficients(guide, "age_band", baseline=True, ax=axes["age"])
axes["age"].set(xlabel="Log points against ages 0-2", ylabel="Age (years)", title=SOURCE)
ho.plots.coefficients(guide, "state", sort=True, ax=axes["state"])
axes["state"].set(xlabel="Log points against the baseline", ylabel="State", title="95% intervals")
plt.show()

# %% tags=["author"]
states = ho.extract_coef(guide, "state").set_index("level").sort_values("estimate")
assert list(states.index[:3]) == ["Idaho", "Michigan", "New York"]
assert list(states.index[-3:]) == ["Oklahoma", "Nevada", "North Dakota"]
assert (states["estimate"].abs() < 0.1).mean() > 0.7
assert states["std_error"].corr(train["state"].value_counts(), method="spearman") < -0.9
assert np.ptp(states["estimate"]) < np.ptp(np.log(by_state))
year_effects = ho.extract_coef(guide, "saleyear").set_index("level")["estimate"]
assert abs(year_effects[2012] - year_effects[1992]) < 0.02
age_effects = ho.extract_coef(guide, "age_band").set_index("level")["estimate"]
assert age_effects.is_monotonic_decreasing
assert np.allclose(age_effects[["3-4", "11-15"]], [-0.196, -0.768], atol=0.001)

# %% [markdown]
# Value falls with every age band. Like for like, most states are close together, though Idaho,
# Michigan and New York stay cheap, and Oklahoma, Nevada and North Dakota dear. The wide intervals
# belong to states with few sales.
#
# ### Exercise: A pocket guide
#
# A dealer with only `my_sales` has too few sales per state. Fit log price on the year of sale (a
# separate effect for each year), the sub-model and the age band, on those rows. Call the fitted
# model `pocket_guide`.

# %%
pocket_guide = smf.ols(
    "np.log(SalePrice) ~ C(saleyear) + fiSecondaryDesc + age_band", my_sales
).fit()

# %%
exercise.model(
    "pocket_guide",
    points=2,
    hints=[
        "All three inputs are categories, but one of them is stored as a number.",
        "The columns are `saleyear`, `fiSecondaryDesc` and `age_band`. Wrap the number in `C()`.",
    ],
    mistakes={
        "The year went in as a number: one straight trend, with no booms or slumps.": lambda: (
            smf.ols("np.log(SalePrice) ~ saleyear + fiSecondaryDesc + age_band", my_sales).fit()
        ),
        "This adds dollars, but these effects multiply. Transform the target.": lambda: smf.ols(
            "SalePrice ~ C(saleyear) + fiSecondaryDesc + age_band", my_sales
        ).fit(),
        "That uses every training row. The dealer has only `my_sales`.": lambda: smf.ols(
            pocket_guide.model.formula, train
        ).fit(),
    },
    also=[
        lambda: smf.ols(
            "logs ~ C(age_band) + C(fiSecondaryDesc) + C(saleyear)",
            my_sales.assign(logs=np.log(my_sales["SalePrice"])),
        ).fit()
    ],
    why="Leaving out state and month saves over 40 coefficients and loses little, since "
    "sub-model and age explain most of the price.",
    how="The target is `np.log(SalePrice)`. `saleyear` is a number, so it needs `C()` to get "
    "one effect per year. The sub-model and the age band are already categories.",
)

# %% [markdown]
# ## From log points to percent
#
# No dealer talks in log points. An analysis of the real auctions found $-0.196$ for ages 3 to 4 and
# $-0.768$ for ages 11 to 15, which our simulation was built to match. It reported the second like
# this: "$e^{0.768} - 1$ is about 1.15, so these tractors sell for 115% less". Let us believe that
# for a moment.
#
# ### Exercise: A mistake on purpose
#
# A nearly new tractor is worth \\$120,000. Take away the share $e^{0.768} - 1$ of that value,
# unrounded, to price a twelve-year-old one. Store the result, in dollars, in `absurd_price`.

# %%
absurd_price = 120_000 * (1 - (np.exp(0.768) - 1))

# %%
exercise.number(
    "absurd_price",
    hints=[
        "Taking away a share s of a value leaves the value times (1 - s).",
        "Here s is `np.exp(0.768) - 1`. Do not be put off by the sign of the result.",
    ],
    mistakes={
        "That is the sensible price. Make the mistake first: follow the recipe.": lambda: (
            120_000 * np.exp(-0.768)
        ),
        "That rounds the share to 1.15. Compute it with `np.exp`.": lambda: 120_000 * (1 - 1.15),
        "That is the amount taken away. What is left?": lambda: 120_000 * np.expm1(0.768),
        "That takes away 76.8%, which is another slip. Use the share in the prompt.": lambda: (
            120_000 * (1 - 0.768)
        ),
    },
    also=[lambda: round(120_000 - 120_000 * np.expm1(0.768))],
    why="A negative price. Trying a percentage on a real amount is a quick way to catch a wrong "
    "conversion.",
    how="The share is `np.exp(0.768) - 1`, which is more than 1. Taking it away leaves `120_000 "
    "* (1 - share)`, which is below zero.",
)

# %% [markdown]
# The seller pays you to tow it away! Nothing can lose more than 100% of its value, so go back to
# what the coefficient says. For two tractors alike in all but age, it is the difference between
# their predicted log prices. A difference of logs is the log of a ratio, so
#
# $$\hat\beta = \log \hat y_\text{old} - \log \hat y_\text{new} = \log \frac{\hat y_\text{old}}{\hat
# y_\text{new}}, \qquad\text{and therefore}\qquad \frac{\hat y_\text{old}}{\hat y_\text{new}} =
# e^{\hat\beta}.$$
#
# Here the ratio is $e^{-0.768} = 0.464$. The old tractor fetches 46.4% of the new one's price,
# which is 53.6% less. The report dropped the minus sign, and that turns the ratio upside down: it
# is the *new* tractor that costs 115% *more* than the old.
#
# ### Exercise: Repair it
#
# Write `percent_change(log_points)`, which takes a number or an array and returns the change in
# percent, negative for a fall. Try it: $-0.196$ should give about $-17.8$.


# %%
def percent_change(log_points):
    """The change in percent that goes with a change in log points."""
    return 100 * (np.exp(log_points) - 1)


# %%
exercise.function(
    "percent_change",
    calls=[(-1.2,), (0.4,), (np.array([-0.5, 0.15, 0.9]),)],
    hints=[
        "First find the ratio of the two prices. A ratio of 0.9 is a change of -10 percent.",
        "`np.exp` gives the ratio, for arrays too. Measure how far it is from 1, in hundredths.",
    ],
    mistakes={
        "Log points are close to percentages only near zero. Undo the log.": lambda b: 100 * b,
        "That is the new price as a percentage of the old, not the change.": lambda b: (
            100 * np.exp(b)
        ),
        "Check your brackets: subtract the 1 before you multiply by 100.": lambda b: (
            100 * np.exp(b) - 1
        ),
        "That is a fraction. A fall of a quarter should come out as -25.": lambda b: np.expm1(b),
        "That is the 115% slip again. Keep the sign inside the exponential.": lambda b: (
            100 * np.sign(b) * np.expm1(np.abs(b))
        ),
    },
    also=[
        lambda b: 100 * np.expm1(b),
        lambda b: np.e**b * 100 - 100,
        lambda b: np.round(100 * np.expm1(b), 1),
    ],
    why="However negative the log points, this never goes below -100. Near zero it is close to "
    "100 times the log points, which is why small effects can be read directly as "
    "percentages.",
    how="`np.exp(log_points)` is the ratio of the new price to the old. Subtracting 1 turns the "
    "ratio into a change, and multiplying by 100 makes it a percentage.",
)

# %% tags=["author"]
assert np.allclose(percent_change(np.array([-0.196, -0.768])), [-17.8, -53.6], atol=0.05)
assert int(percent_change(0.768)) == 115 and absurd_price < 0

# %% [markdown]
# ### Exercise: The cost of keeping it
#
# An owner's tractor is in the `3-4` band. By what percentage does `pocket_guide` say its price
# changes on reaching the `7-10` band, all else equal? Store it in `my_change`, negative for a fall.
# Neither band is the baseline.

# %%
my_effects = ho.extract_coef(pocket_guide, "age_band").set_index("level")["estimate"]
my_change = 100 * (np.exp(my_effects["7-10"] - my_effects["3-4"]) - 1)

# %%
exercise.number(
    "my_change",
    points=2,
    needs=["pocket_guide"],
    hints=[
        "Log points can be added and subtracted. Percentages cannot, so convert last.",
        '`ho.extract_coef(pocket_guide, "age_band")` has both bands. Convert their difference.',
    ],
    mistakes={
        "That compares 7-10 with the baseline, but this tractor starts at 3-4.": lambda: (
            percent_change(my_effects["7-10"])
        ),
        "You subtracted two percentages of the new price. Subtract first, then convert.": lambda: (
            percent_change(my_effects["7-10"]) - percent_change(my_effects["3-4"])
        ),
        "That is still in log points. Convert it to percent.": lambda: (
            my_effects["7-10"] - my_effects["3-4"]
        ),
        "Those are the coefficients of `guide`. Use your own `pocket_guide`.": lambda: (
            percent_change(age_effects["7-10"] - age_effects["3-4"])
        ),
        "That runs from old to young. The tractor is getting older.": lambda: percent_change(
            my_effects["3-4"] - my_effects["7-10"]
        ),
    },
    also=[lambda: 100 * np.exp(my_effects["7-10"]) / np.exp(my_effects["3-4"]) - 100],
    why="The baseline cancels when you subtract two coefficients, so any two levels can be "
    "compared. The result is a share of the price at ages 3-4.",
    how="Both coefficients are measured from the 0-2 band. Subtract the 3-4 coefficient from "
    "the 7-10 one to get the step in log points, and only then convert it to percent.",
)

# %% [markdown]
# ## A dollar is not a fixed unit
#
# So far we have compared 1989 dollars with 2012 dollars as if they were the same thing. They are
# not. The US consumer price index (CPI-U, yearly average, from the Bureau of Labor Statistics)
# stood at 124.0 in 1989 and 229.6 in 2012, so the same shopping cost about 85% more.
#
# A price as written on the receipt is called **nominal**. Dividing it by that year's index gives
# the **real** price, which can be compared across years. In logs, the division becomes a
# subtraction:
#
# $$\log(\text{real price}) = \log(\text{nominal price}) - \log(\text{index}).$$
#
# ### Exercise: Allow for inflation
#
# Our simulated prices imitate nominal ones. By `guide`, how did the *real* price of the same kind
# of tractor change from 1989 to 2012? Store the change in `real_change`, in percent, negative for a
# fall. Work from the two values of the index, since 85% is rounded.

# %%
nominal = guide.params["C(saleyear)[T.2012]"]
inflation = np.log(229.6 / 124.0)
real_change = 100 * (np.exp(nominal - inflation) - 1)

# %%
exercise.number(
    "real_change",
    hints=[
        "Put the rise of the index into log points too. Then the two changes can be subtracted.",
        'The nominal change is `guide.params["C(saleyear)[T.2012]"]`. Convert to percent last.',
    ],
    mistakes={
        "That is the nominal change. Take inflation out of it.": lambda: percent_change(nominal),
        "Percentages cannot be subtracted. Subtract log points, then convert.": lambda: (
            percent_change(nominal) - percent_change(inflation)
        ),
        "Taking away the 85% leaves a price below zero. Subtract log points, then convert.": (
            lambda: percent_change(nominal) - 85
        ),
        "That adds inflation. Rising prices elsewhere make a tractor cheaper by comparison.": (
            lambda: percent_change(nominal + inflation)
        ),
        "That is model 1, which compares different kinds of tractor. Use `guide`.": lambda: (
            percent_change(fits["1: year"].params["C(saleyear)[T.2012]"] - inflation)
        ),
        "That is still in log points. Convert it to percent.": lambda: nominal - inflation,
    },
    also=[lambda: 100 * (np.exp(nominal) * 124.0 / 229.6 - 1)],
    why="In real terms, the same kind of simulated tractor lost more than half its price. "
    "Inflation accounts for far more of that than the fall in dollars does.",
    how="The 2012 coefficient is the nominal change since 1989, in log points. Inflation is "
    "`np.log(229.6 / 124.0)` log points. Subtract it, then convert the result to percent.",
)

# %% tags=["author"]
assert round(percent_change(inflation)) == 85 and -60 < real_change < -50
assert last_year[0]["conf_high"] < inflation and inflation > 2 * abs(nominal)
assert by_year["mean"][2012] / by_year["mean"][1989] < 229.6 / 124.0

# %% [markdown]
# Even the rise in our first chart of yearly means was less than inflation. Whenever money is
# compared across years, say which dollars you mean. The guide needs no repair, though: each year
# has its own coefficient, which soaks up that year's inflation, and a bidder pays in nominal
# dollars.
#
# ## How far off is the guide?
#
# Suppose it misses four lots by 2, 2, 2 and 18 thousand dollars. The RMSE is 9.2 thousand, mostly
# from one lot. A dealer who loses a dollar for each dollar missed would rather know the plain
# average, 6 thousand. That is the **mean absolute error**, lesson 01's absolute loss renamed:
#
# $$\text{MAE} = \frac{1}{n} \sum_{i=1}^{n} \lvert y_i - \hat y_i \rvert.$$
#
# ### Exercise: The average miss
#
# Price `my_lots` in dollars with `guide`, and compute the MAE from its definition, as `my_mae`. Do
# not apply lesson 02's smearing correction. That correction aims at the *mean* price. Without it,
# the exponential of a predicted log aims at the *median* price, and the median is the guess with
# the smallest absolute error.

# %%
my_mae = (my_lots["SalePrice"] - np.exp(guide.predict(my_lots))).abs().mean()

# %%
lot_prices, lot_logs = my_lots["SalePrice"], guide.predict(my_lots)
exercise.number(
    "my_mae",
    points=2,
    hints=[
        "`guide.predict` gives log prices. Get back to dollars before you subtract.",
        "Apply `np.exp` to the predictions, subtract, then use `.abs()` and `.mean()`.",
    ],
    mistakes={
        "That sets dollars against log prices. Exponentiate the predictions.": lambda: ho.mae(
            lot_prices, lot_logs
        ),
        "That is in log points. The dealer wants dollars.": lambda: ho.mae(
            np.log(lot_prices), lot_logs
        ),
        "High and low misses cancelled. Drop their signs before averaging.": lambda: (
            lot_prices - np.exp(lot_logs)
        ).mean(),
        "That scores `pocket_guide`. Price the lots with the full `guide`.": lambda: ho.mae(
            lot_prices, np.exp(pocket_guide.predict(my_lots))
        ),
        "That is the RMSE. The MAE squares nothing.": lambda: ho.rmse(lot_prices, np.exp(lot_logs)),
    },
    also=[lambda: ho.mae(lot_prices, np.exp(lot_logs))],
    why="That is how many dollars the guide is out on an average lot, high or low. Unlike the "
    "RMSE, it counts one miss of 10,000 the same as ten of 1,000.",
    how="`guide.predict` returns log prices, so `np.exp` turns them into dollars. Subtract them "
    "from the actual prices, drop the signs with `.abs()`, and take the mean.",
)

# %% [markdown]
# From now on, `ho.mae` does this. Outside this course you would use scikit-learn's
# `mean_absolute_error`, which takes the same two arguments. Here are both, beside the RMSE, for all
# four models on all the test rows, in log points.

# %%
from sklearn.metrics import mean_absolute_error

# %%
actual = np.log(test["SalePrice"])
predictions = pd.DataFrame({name: fit.predict(test) for name, fit in fits.items()})
metrics = {"MAE": ho.mae, "MAE (scikit-learn)": mean_absolute_error, "RMSE": ho.rmse}
scores = pd.DataFrame(
    {
        label: {name: metric(actual, predicted) for name, predicted in predictions.items()}
        for label, metric in metrics.items()
    }
)
scores.round(3)

# %% tags=["author"]
assert ho.mae([2, 2, 2, 18], 0) == 6 and round(ho.rmse([2, 2, 2, 18], 0), 1) == 9.2
assert (scores.diff().dropna() < 0).all(axis=None) and (scores["MAE"] < scores["RMSE"]).all()
assert 0.18 < scores["MAE"].iloc[-1] < 0.2
assert np.allclose(scores["MAE"], scores["MAE (scikit-learn)"])

# %% [markdown]
# Every step helps on unseen sales, by either measure. The guide's MAE is a little under 0.2: a
# typical miss of about a fifth of the price. One number cannot show *where* a model misses, though.
# For that, plot each test sale's actual price against its predicted price. Perfect predictions
# would lie on the 45-degree line.

# %%
fig, axes = plt.subplots(2, 2, figsize=(8, 7), sharex=True, sharey=True)
for ax, (name, predicted) in zip(axes.flat, predictions.items(), strict=True):
    ho.plots.actual_vs_predicted(actual, predicted, ax=ax)
    ax.set(title=f"Model {name}", xlabel="Predicted log price", ylabel="Actual log price")
    ax.label_outer()
fig.suptitle(f"{SOURCE}: test sales")
plt.show()

# %% [markdown]
# Model 1 can give only 24 different answers, one for each year, so its points stand in upright
# stripes. Model 2 blurs the stripes, and still predicts nearly the same price for everything. Only
# when the sub-model enters does the cloud lean over and follow the line. Age then tightens it.
#
# But a bidder already knows which sub-model is for sale. How well does the guide tell one D6H from
# another? We split its panel by sub-model, and compute R² afresh inside each.

# %%
guide_logs = predictions["4: + age band"]
within_r2 = {}

fig, axes = plt.subplots(2, 3, figsize=(9, 6), sharex=True, sharey=True)
for ax, name in zip(axes.flat, test["fiSecondaryDesc"].value_counts().index[:6], strict=True):
    rows = test["fiSecondaryDesc"] == name
    within_r2[name] = 1 - ho.mse(actual[rows], guide_logs[rows]) / np.var(actual[rows])
    ho.plots.actual_vs_predicted(actual[rows], guide_logs[rows], ax=ax)
    ax.set(title=f"D6{name}: R² {within_r2[name]:.2f}")
    ax.set(xlabel="Predicted log price", ylabel="Actual log price")
    ax.label_outer()
fig.suptitle(f"{SOURCE}: the guide on test sales of six sub-models")
plt.show()

# %% tags=["author"]
assert predictions["1: year"].round(9).nunique() == 24
assert predictions["2: + state, month"].std() < 0.4 * actual.std()
assert max(within_r2.values()) < 0.65 and min(within_r2, key=within_r2.get) == "C"
assert test.query("fiSecondaryDesc == 'C'")["age_band"].eq("16+").mean() > 0.9
lean = (actual - guide_logs).groupby(test["fiSecondaryDesc"]).mean()
assert lean[list(within_r2)].abs().max() < 0.05

# %% [markdown]
# Each cloud straddles the line, so none of these sub-models is badly overpriced or underpriced. Yet
# every R² is far below 86%. Much of that figure was earned by telling cheap sub-models from dear
# ones, which any dealer can do. The guide knows least about the D6C: nearly all of those are in the
# oldest band, so age cannot tell them apart.
#
# ### Exercise: Actual against predicted
#
# Logs hide what a miss costs. For `my_lots`, draw the actual price (y) against `guide`'s predicted
# price (x), both in **dollars**, with `ho.plots.actual_vs_predicted`. Store the Axes that it
# returns in `my_plot`. Before you show such a figure to anyone, say where it comes from:
# `my_plot.set_title(SOURCE)`.

# %%
my_plot = ho.plots.actual_vs_predicted(my_lots["SalePrice"], np.exp(guide.predict(my_lots)))
my_plot.set(xlabel="Predicted price ($)", ylabel="Actual price ($)", title=SOURCE)
plt.show()

# %%
exercise.figure(
    "my_plot",
    hints=[
        "Both axes are in dollars, so the predictions need the same treatment as for the MAE.",
        'Pass `my_lots["SalePrice"]` first, and `np.exp` of the predictions second.',
    ],
    mistakes={
        "Your predictions are still log prices, so they huddle at the left.": lambda: (
            ho.plots.actual_vs_predicted(lot_prices, lot_logs)
        ),
        "Both axes are in logs. Draw dollars, to see what a bidder would feel.": lambda: (
            ho.plots.actual_vs_predicted(np.log(lot_prices), lot_logs)
        ),
        "The axes are swapped. The actual prices are the first argument.": lambda: (
            ho.plots.actual_vs_predicted(np.exp(lot_logs), lot_prices)
        ),
    },
    also=[lambda: sns.scatterplot(x=np.exp(lot_logs).rename("Predicted"), y=lot_prices)],
    why="In logs the cloud had an even width. In dollars it is a fan, because the guide misses "
    "by about the same percentage at every price.",
    how="Pass the actual prices first and `np.exp(guide.predict(my_lots))` second, so that both "
    "are in dollars. The function returns the Axes, which you can then label.",
)

# %% tags=["author"]
misses, dear = (lot_prices - np.exp(lot_logs)).abs(), lot_logs > lot_logs.median()
assert misses[dear].mean() > 1.5 * misses[~dear].mean()

# %% [markdown]
# The cloud fans out: a fifth of a dear tractor is more dollars than a fifth of a cheap one. An
# honest guide quotes a range. So what about tomorrow's twelve-year-old? Say it is a D6R, sold in
# Texas in March 2012. We take lesson 05's 95% prediction interval, and exponentiate its ends.

# %%
tomorrow = pd.DataFrame(
    {"saleyear": 2012, "salemonth": 3, "state": "Texas", "fiSecondaryDesc": "R"}, index=["our lot"]
).assign(age_band="11-15")
quote = guide.get_prediction(tomorrow).summary_frame()[["obs_ci_lower", "mean", "obs_ci_upper"]]
np.exp(quote).set_axis(["low", "guide price", "high"], axis="columns").round(-2)

# %% tags=["author"]
low, _, high = np.exp(quote).iloc[0]
assert 2 < high / low < 3
ranges = guide.get_prediction(test).conf_int(obs=True)
covered = actual.between(ranges[:, 0], ranges[:, 1])
assert round(covered.mean(), 2) == 0.95
assert covered.groupby(test["age_band"], observed=True).mean().between(0.92, 0.98).all()

# %% [markdown]
# With an R² of 86%, the top of the range is still more than twice the bottom. The width is needed:
# such ranges hold 95% of the test prices, just as they promise. (Our simulated noise is well
# behaved. Check again on real sales.) A guide tells you where to start; you should still go and
# look at the machine.
#
# ## Your turn: does equipment matter?
#
# The guide ignores how a tractor is equipped. Take three columns from raw counts to a verdict:
# `Enclosure` (the cab), `Travel_Controls` (the steering) and `Ripper` (the claw at the back).
#
# ### Exercise: Tabulate first
#
# Count the levels of each of the three in `train`. Store the names of all levels with 10 sales or
# fewer in one list, `rare_levels`. Some values are missing, too; those are not levels.

# %%
level_counts = pd.concat(
    [train[column].value_counts() for column in ["Enclosure", "Travel_Controls", "Ripper"]]
)
rare_levels = list(level_counts[level_counts <= 10].index)

# %%
equipment = ["Enclosure", "Travel_Controls", "Ripper"]
test_counts = pd.concat([test[column].value_counts() for column in equipment])
exercise.names(
    "rare_levels",
    hints=[
        "Make one table of counts for each column, and read the bottom of each.",
        '`train["Enclosure"].value_counts()` is the first. It leaves missing values out.',
    ],
    mistakes={
        "You counted the test rows. The training rows decide what is rare.": lambda: list(
            test_counts[test_counts <= 10].index
        ),
        "One of those is uncommon, but has more than 10 sales. Check its count.": lambda: [
            *rare_levels,
            level_counts[level_counts > 10].idxmin(),
        ],
    },
    also=[lambda: level_counts.index[level_counts < 11][::-1]],
    why="A coefficient learnt from a sale or three would be mostly the luck of those sales. One "
    "table of counts per column is enough to find them before they reach a model.",
    how="`value_counts()` counts one column's levels and ignores missing values. Join the three "
    "tables with `pd.concat`, keep the counts of 10 or fewer, and take their labels.",
)

# %% [markdown]
# ### Exercise: Add the equipment
#
# Fit model 4 plus all three inputs, and call it `equipped`. Use the rows of `train` that have
# neither a rare level nor a missing value in any of the three columns. Leave `train` itself as it
# is.

# %%
train_kept, _ = keep_common(train, test, ["Enclosure", "Travel_Controls", "Ripper"])
equipped = smf.ols(formula_4 + " + Enclosure + Travel_Controls + Ripper", train_kept).fit()

# %%
exercise.model(
    "equipped",
    points=2,
    starter="""
    train_kept = ...
    equipped = ...
    """,
    hints=[
        "You have seen this cleaning rule before, for the states. It drops missing values too.",
        "`keep_common` takes a list of columns. Then extend the text of `formula_4`.",
    ],
    mistakes={
        "The rare levels are still in, each with a coefficient from a sale or three.": lambda: (
            smf.ols(equipped.model.formula, train).fit()
        ),
        "That is the equipment alone. Add it to the inputs of `formula_4`.": lambda: smf.ols(
            "np.log(SalePrice) ~ Enclosure + Travel_Controls + Ripper", train_kept
        ).fit(),
        "The age band is missing. Build on model 4, not model 3.": lambda: smf.ols(
            formula_3 + " + Enclosure + Travel_Controls + Ripper", train_kept
        ).fit(),
    },
    also=[
        lambda: smf.ols(
            formula_4 + " + C(Ripper) + C(Enclosure) + C(Travel_Controls)",
            train[~train[equipment].isin(rare_levels).any(axis=1)].dropna(subset=equipment),
        ).fit()
    ],
    why="Each equipment coefficient now compares tractors of the same sub-model, age, place and "
    "date. Whether they improve the guide is a question for the test rows.",
    how="`keep_common` keeps the levels with more than 10 training sales, and a missing value "
    "is never one of those. Fit `formula_4` plus the three columns on the first table that "
    "it returns.",
)

# %% [markdown]
# ### Exercise: The verdict
#
# Score `guide` and `equipped`, as already fitted, by test MAE in log points. Use as many rows of
# `test` as you can while keeping the contest fair. Store a data frame `verdict` with the rows
# `"guide"` and `"equipped"`, and the columns `n_sales` (how many sales that model was scored on)
# and `mae`.

# %%
_, test_kept = keep_common(train, test, ["Enclosure", "Travel_Controls", "Ripper"])
kept_logs = np.log(test_kept["SalePrice"])
verdict = pd.DataFrame(
    {
        "n_sales": len(test_kept),
        "mae": [ho.mae(kept_logs, fit.predict(test_kept)) for fit in (guide, equipped)],
    },
    index=["guide", "equipped"],
)
verdict


# %%
def contest(guide_rows, equipped_rows, metric=ho.mae):
    entries = {"guide": (guide, guide_rows), "equipped": (equipped, equipped_rows)}
    results = [
        (len(rows), metric(np.log(rows["SalePrice"]), fit.predict(rows)))
        for fit, rows in entries.values()
    ]
    return pd.DataFrame(results, index=list(entries), columns=["n_sales", "mae"])


exercise.table(
    "verdict",
    points=2,
    needs=["equipped"],
    starter="""
    test_kept = ...
    verdict = ...  # pd.DataFrame({"n_sales": [..., ...], "mae": [..., ...]}, index=[..., ...])
    """,
    hints=[
        "Errors are comparable only on the same rows. Which test rows can both models price?",
        "`keep_common` returns the cleaned test rows too. Compare `np.log` of their prices with "
        "each model's `predict`.",
    ],
    mistakes={
        "The two models sat different exams. Score both on the same test rows.": lambda: contest(
            test, test_kept
        ),
        "That scores only your own 400 lots. Start from all of `test`.": lambda: contest(
            *[keep_common(train, my_lots, equipment)[1]] * 2
        ),
        "Those are training errors, which favour the larger model.": lambda: contest(
            train_kept, train_kept
        ),
        "Those are in dollars. Compare log prices with the predictions as they come.": lambda: (
            contest(test_kept, test_kept, lambda *logs: ho.mae(*map(np.exp, logs)))
        ),
        "Those are RMSEs. The question asks for the MAE.": lambda: contest(
            test_kept, test_kept, ho.rmse
        ),
    },
    also=[lambda: verdict.iloc[::-1, ::-1], lambda: verdict.round(4)],
    why="On the same unseen sales, equipment trims the typical miss by less than a tenth. "
    "Scoring different rows would have mixed that small gain with the luck of the rows.",
    how="`equipped` cannot price a level that it never saw, so take the cleaned test rows from "
    "`keep_common`. Score both models on those same rows, comparing log prices with the "
    "predictions.",
)

# %% tags=["author"]
gains = (kept_logs - guide.predict(test_kept)).abs()
gains -= (kept_logs - equipped.predict(test_kept)).abs()
assert 3 * gains.sem() < gains.mean() < 0.1 * verdict.loc["guide", "mae"]
assert train[equipment].isna().any(axis=None) and len(rare_levels) == 3

# %% [markdown]
# Equipment helps, but only a little. (The gain is more than three times its standard error, so it
# is not just the luck of these test rows. Lesson 13 shows how to check such things.) Might a ripper
# be worth more on a young machine, or in one state? Such questions add hundreds of coefficients,
# and lesson 11 returns to these simulated auctions with a tool for that. First, lesson 08 takes
# bands and percentages to real data.
#
# ## Take-aways
#
# - Check what you derive. Let the training rows set the cleaning rule for both samples.
# - Model the log when effects multiply and errors grow with the target.
# - A coefficient compares rows that are alike in the model's *other* inputs. Change those, and even
#   its sign can change.
# - An effect of $\beta$ log points is a change of $100(e^\beta - 1)$ percent, sign included.
# - Allow for inflation before you compare money across years.
# - A high R² overall can hide a much lower one inside the group that you care about.
# - MAE is the average miss. RMSE weighs the large misses more. Compare models on the same rows.
#
# ## Quiz

# %% [markdown]
# ### Quiz: There and back
#
# Sub-model A has an effect of $0.69$ log points against the baseline, B. Since $e^{0.69}$ is about
# 2, how does B's price compare with A's?
#
# - **a.** It is 100% less.
# - **b.** It is 69% less.
# - **c.** It is 50% less.

# %%
quiz_1 = "c"

# %%
exercise.choice(
    "quiz_1",
    hints=["Give B a price, and work out A's.", "Now measure the gap as a share of A's price."],
    wrong={
        "a": "A costs 100% more than B, but 100% less than anything is free.",
        "b": "Log points are close to percentages only when they are small.",
    },
    why="If B costs 100, A costs 200. Going up is a rise of 100%, and coming back is a fall of "
    "50%: the same 0.69 log points, with opposite signs.",
)

# %% [markdown]
# ### Quiz: A thin state
#
# A state has 40 training sales and 8 test sales. What does our rule do with it?
#
# - **a.** It stays in both samples.
# - **b.** It leaves the test sample only.
# - **c.** It leaves both samples.

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    hints=["Why did we drop thin states at all?", "See which sample `keep_common` counts."],
    wrong={
        "b": "The model has learnt this state well enough. Why refuse to test it there?",
        "c": "That lets the test rows shape the model. Which rows estimate the state's effect?",
    },
    why="The state's coefficient is learnt from its 40 training sales, which are enough. The "
    "test rows only check the model, and never decide what goes into it.",
)

# %% [markdown]
# ### Quiz: Two guides
#
# On the same lots, two guides have the same MAE, but the first has a much larger RMSE. What does
# that tell you about the first?
#
# - **a.** It prices most of the lots too high.
# - **b.** It makes a few very large misses.
# - **c.** It misses by more on the average lot.

# %%
quiz_3 = "b"

# %%
exercise.choice(
    "quiz_3",
    hints=["What does squaring do to a large miss?", "Compare misses of 5, 5 with 0, 10."],
    wrong={
        "a": "Both measures throw away the sign of a miss, so neither shows its direction.",
        "c": "The average miss is the MAE, and that is the same for both.",
    },
    why="Squaring gives extra weight to large misses. With the average miss the same, a larger "
    "RMSE means that the misses are more uneven.",
)

# %% [markdown] tags=["notes"]
# **Timing.** Cleaning 15 minutes, exploring 10, the four models 20, percentages and inflation 15,
# scoring 15, equipment 15. The equipment section stands alone as homework.
#
# **The data are simulated**, and calibrated to published results for the real auctions, so the
# agreement with those results is no evidence about tractors. `ho.datasets.tractor_effects()` lists
# the true effects. With `HELDOUT_DATA`, the code and the keys use the Kaggle files, but the prose
# still describes the simulation.
#
# **What students find hard.**
#
# - The year effect changing sign. Collect guesses before anyone runs the slider, and stop at model
#   3: ask how old a D6H was in 1989, and how old in 2012.
# - That "115% more" and "53.6% less" are one fact. Try it first with 100 and 50.
# - That the year effects are nominal. The index is BLS series CUUR0000SA0; one for construction
#   machinery would answer a different question, and is worth discussing.
# - Missing equipment. Someone who drops the rare levels by name keeps the missing values. The fit
#   drops those rows silently, and the trouble appears only when scoring the test rows.
#
# **For discussion.**
#
# - The guide has one effect per year. How would you price a sale in 2013? Is a random split a fair
#   test of that use? (Lesson 09.)
# - Dropping rare levels tidies the test rows. What should the guide tell a seller in Vermont?
# - What would you need to know before shipping tractors from Idaho to North Dakota?
