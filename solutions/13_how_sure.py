# %% [markdown]
# # 13 · How sure are we?
#
# This course has handed out some confident numbers. A square foot in Saratoga goes with \\$113 of
# price. Asking for land value makes the estate agent's model better. Sunday adds €835 to a store's
# takings. Each came from one sample, and another sample would have said something else. **How far
# could these numbers be off?**
#
# Statsmodels prints a standard error beside every slope, but it does so whether or not the formula
# suits your data. Today we find one that is a quarter too small, and one that is fifteen times too
# small. We also put error bars on things for which nothing is printed at all.
#
# **You will learn to**
#
# - bootstrap a slope, a test score and a difference between two scores;
# - choose between usual, robust and clustered standard errors;
# - find the few rows that a conclusion rests on;
# - score a forecast from many starting dates;
# - build a prediction interval that needs no Gaussian noise.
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
# `SEED` draws your own houses and resamples. Leave it as it is unless your instructor says
# otherwise.

# %%
SEED = 1

# %% [markdown]
# ## What a standard error promises
#
# Imagine collecting a new sample, refitting, and writing down the slope, over and over. The
# **standard error** is the standard deviation of all those slopes. We have only one sample, so
# software uses a formula. With one input, and $\hat\sigma$ for the residuals' standard deviation,
#
# $$\text{se}(\hat\beta_1) = \frac{\hat\sigma}{\sqrt{\sum_i (x_i - \bar x)^2}}.$$
#
# Noise makes a slope less sure. More rows, or a wider range of $x$, make it surer. Beyond the line
# being the right shape, the formula assumes two things:
#
# 1. **Equal spread.** One $\hat\sigma$ describes every row.
# 2. **Independence.** Each row's error tells you nothing about any other's.
#
# Here is lesson 01's line. Do you believe the first assumption?

# %%
houses = ho.datasets.saratoga()
line = smf.ols("price ~ livingArea", houses).fit()

fig, ax = plt.subplots(figsize=(6.8, 3.6))
ax.scatter(houses["livingArea"], line.resid / 1000, s=10, alpha=0.4)
ax.axhline(0, color="black", linewidth=1)
ax.set(xlabel="Floor area (sq ft)", ylabel="Residual ($ thousands)")
plt.show()
print(f"Slope {line.params['livingArea']:.1f}, usual standard error {line.bse['livingArea']:.2f}")

# %% [markdown]
# The residuals fan out, so we need a second opinion.
#
# ## The bootstrap
#
# We cannot collect new houses. But our sample is the best picture that we have of the market, so
# we can draw from *it*. A **resample** has as many rows as the sample, drawn **with replacement**:
# each house goes back in the hat, so some come up twice and some not at all. (Without replacement
# we would get the same houses every time.) Here are three resamples of five houses.

# %%
five = houses["price"].head(5).to_numpy()
positions = np.random.default_rng(3).integers(5, size=(3, 5))
print(positions)
print(five[positions])
print(five[positions].mean(axis=1))

# %% [markdown]
# Each row of `positions` is one resample. Indexing an array by it looks up all the prices at once,
# and `axis=1` gives one mean for each row. The **bootstrap** does this many times, and takes the
# spread of the results as the standard error. For a slope, we draw whole houses, so that each price
# stays with its own floor area.

# %%
area, price = houses["livingArea"].to_numpy(), houses["price"].to_numpy()

# %%
house_draws = np.random.default_rng(1).integers(len(houses), size=(1000, len(houses)))
# np.polyfit(x, y, 1) is a quick way to fit a line. It returns the slope first.
slopes = np.array([np.polyfit(area[rows], price[rows], 1)[0] for rows in house_draws])

centre, usual = line.params["livingArea"], line.bse["livingArea"]
grid = np.linspace(100, 126, 200)
bell = np.exp(-(((grid - centre) / usual) ** 2) / 2) / (usual * np.sqrt(2 * np.pi))

fig, ax = plt.subplots(figsize=(6.8, 3.6))
ax.hist(slopes, bins=30, density=True, alpha=0.6, label="1,000 resamples")
ax.plot(grid, bell, color="black", label="Usual formula")
ax.set(xlabel="Slope ($ per sq ft)", ylabel="Density")
ax.legend()
plt.show()
print(f"Bootstrap standard error {slopes.std():.2f}")
print("95% interval", np.percentile(slopes, [2.5, 97.5]).round(1))

# %% tags=["author"]
assert round(centre) == 113 and 0.72 < usual / slopes.std() < 0.79
assert 0.85 < (np.abs(slopes - centre) < 1.96 * usual).mean() < 0.89
assert line.resid[area > 2500].std() > 1.8 * line.resid[area < 1500].std()

# %% [markdown]
# The usual standard error is about a quarter too small. The usual 95% interval reaches 1.96
# standard errors either side of the slope, and it holds fewer than 90% of these resampled slopes.
# The last line of output is a **percentile interval**, which cuts 2.5% of the results from each
# end.
#
# The recipe works for many statistics that have no handy formula. Here are 300 houses of your own,
# and 1,000 resamples of their positions.

# %%
my_houses = ho.shuffle(houses, seed=SEED).head(300)
my_draws = np.random.default_rng(SEED).integers(300, size=(1000, 300))

# %% [markdown]
# ### Exercise: Bootstrap a median
#
# The agent quotes the median price per square foot: each house's `price` divided by its
# `livingArea`, and then the median of those. Compute it for each resample of `my_houses` in
# `my_draws`. Store its bootstrap standard error, in dollars per square foot, as `median_se`.

# %%
per_foot = (my_houses["price"] / my_houses["livingArea"]).to_numpy()
medians = np.median(per_foot[my_draws], axis=1)
median_se = medians.std()

# %%
exercise.number(
    "median_se",
    tolerance=0.002,
    starter="""
    per_foot = ...  # an array of 300 numbers: use .to_numpy()
    medians = ...  # one for each resample
    median_se = ...
    """,
    hints=[
        "You need 1,000 medians, and then one number for their spread.",
        "`per_foot[my_draws]` has a resample in each row. `np.median` takes `axis=1`.",
    ],
    mistakes={
        "That is how much single houses vary. How much does their median vary?": per_foot.std,
        "The spread of the medians is already the standard error. Do not divide it by anything.": (
            lambda: medians.std() / np.sqrt(1000)
        ),
        "That takes a median down each column. A resample is a row, so use `axis=1`.": lambda: (
            np.median(per_foot[my_draws], axis=0).std()
        ),
        "That is the middle of the resampled medians. You need their spread.": medians.mean,
    },
    also=[lambda: pd.Series(medians).std()],
    how="Indexing the 300 ratios by `my_draws` gives 1,000 rows, each a resample. The median along "
    "`axis=1` is the statistic for each, and their standard deviation is its standard error.",
    why="The median of 300 houses is known to within a few dollars, though single houses differ by "
    "tens. More resamples would only measure that doubt more exactly; more houses would shrink it.",
)

# %% tags=["author"]
assert 0.5 < median_se < 5 and 20 < per_foot.std() < 100

# %% [markdown]
# ## Error bars for a test score
#
# A test RMSE is a statistic too: other test houses would give another score. We keep the fitted
# model as it is, and resample its test errors. Here are two models, without and with land value,
# on lesson 05's split.

# %%
without_land = "price ~ livingArea + bathrooms + bedrooms + lotSize + age"
with_land = f"{without_land} + landValue"


def held_out_errors(formula, seed):
    """Actual minus predicted price, for the test houses of one split."""
    train, test = ho.random_split(houses, train=0.8, seed=seed)
    return (test["price"] - smf.ols(formula, train).fit().predict(test)).to_numpy()


def resampled_rmse(errors, draws):
    """One RMSE for each row of draws."""
    return np.sqrt((errors[draws] ** 2).mean(axis=1))


test_draws = np.random.default_rng(1).integers(346, size=(1000, 346))
scores = pd.DataFrame(
    {
        "without": resampled_rmse(held_out_errors(without_land, 119), test_draws),
        "with": resampled_rmse(held_out_errors(with_land, 119), test_draws),
    }
)
scores.quantile([0.025, 0.975]).round(-2)

# %% [markdown]
# With 346 test houses, each score is uncertain by nearly \\$10,000 either way, and the two
# intervals overlap a great deal. Was land value's advantage luck? We need an interval for the
# *difference*. Let us get one the wrong way first, on your own split.

# %%
my_without, my_with = held_out_errors(without_land, SEED), held_out_errors(with_land, SEED)
first_draws, second_draws = np.random.default_rng(SEED).integers(346, size=(2, 1000, 346))

# %% [markdown]
# ### Exercise: Two separate exams
#
# Resample the errors `my_without` by `first_draws`, and `my_with` by `second_draws`. Subtract the
# RMSEs, without minus with, to get 1,000 gains in dollars. Store the two ends of their 95%
# percentile interval in `separate_interval`, lower end first.

# %%
separate_gains = resampled_rmse(my_without, first_draws) - resampled_rmse(my_with, second_draws)
separate_interval = np.percentile(separate_gains, [2.5, 97.5])
separate_interval

# %%
exercise.table(
    "separate_interval",
    hints=[
        "Call `resampled_rmse` once for each model, and subtract one array from the other.",
        "`np.percentile` counts from 0 to 100, and can take a list of two.",
    ],
    mistakes={
        "That leaves 5% at each end, so it is a 90% interval.": lambda: np.percentile(
            separate_gains, [5, 95]
        ),
        "`np.percentile` counts from 0 to 100. Both of those ends are in the lowest 1%.": lambda: (
            np.percentile(separate_gains, [0.025, 0.975])
        ),
        "Subtract the other way round, so that a positive gain favours land value.": lambda: (
            np.percentile(-separate_gains, [2.5, 97.5])
        ),
    },
    also=[lambda: list(np.quantile(separate_gains, [0.025, 0.975]))],
    how="Each call of `resampled_rmse` gives 1,000 scores, and subtracting gives 1,000 gains. The "
    "2.5th and 97.5th percentiles enclose the middle 95% of them.",
    why="The arithmetic is right, but the interval is far too wide. The two models were scored on "
    "different houses, so each gain includes the luck of who drew the harder exam.",
)

# %% [markdown]
# In the real test both models faced the *same* houses, and a resample should imitate the real test.
# Our table `scores` did use the same draws for both. Here it is, with one dot for each resample.

# %%
fig, ax = plt.subplots(figsize=(5.2, 4.4))
ax.scatter(scores["without"] / 1000, scores["with"] / 1000, s=8, alpha=0.4, color=ho.plots.TEST)
ax.axline((60, 60), slope=1, color="black", linewidth=1, label="A tie")
ax.set(xlabel="RMSE without land value ($ thousands)", ylabel="RMSE with land value ($ thousands)")
ax.legend()
plt.show()

# %% tags=["author"]
ends = scores.quantile([0.025, 0.975])
assert (ends.diff().iloc[1] / 2).between(8000, 10_500).all()
assert ends["with"].iloc[1] - ends["without"].iloc[0] > 9000
assert (scores["with"] < scores["without"]).mean() > 0.99 and scores.corr().iloc[0, 1] > 0.8

# %% [markdown]
# A resample that is hard for one model is hard for the other. Both scores swing widely, yet land
# value wins more than 99 times in 100. **Overlapping intervals do not show that two models tie.**
#
# ### Exercise: One exam for both
#
# Write `gain_interval(old_errors, new_errors, draws)`, which returns the two ends of a 95%
# percentile interval for the old model's RMSE minus the new one's. The errors are arrays for the
# same test rows. Try it on `my_without` and `my_with`, and compare with your last answer.


# %%
def gain_interval(old_errors, new_errors, draws):
    """A 95% interval for the old RMSE minus the new one, on shared resamples."""
    gains = resampled_rmse(old_errors, draws) - resampled_rmse(new_errors, draws)
    return np.percentile(gains, [2.5, 97.5])


# %%
def middle(values):
    return np.percentile(values, [2.5, 97.5])


probe_rng = np.random.default_rng(5)
probe_old = probe_rng.normal(0, 10, 12).round(1)
probe_new = (0.7 * probe_old + probe_rng.normal(0, 3, 12)).round(1)
exercise.function(
    "gain_interval",
    calls=[
        (probe_old, probe_new, probe_rng.integers(12, size=(40, 12))),
        (probe_new[:8], probe_old[:8], probe_rng.integers(8, size=(30, 8))),
    ],
    hints=[
        "In each resample, both models must be scored on the same rows.",
        "Pass the same `draws` to `resampled_rmse` twice. Subtract before taking percentiles.",
    ],
    mistakes={
        "That subtracts the ends of two intervals. Subtract within each resample first.": (
            lambda old, new, draws: (
                middle(resampled_rmse(old, draws)) - middle(resampled_rmse(new, draws))
            )
        ),
        "That is the RMSE of the differences. You need the difference of the RMSEs.": (
            lambda old, new, draws: middle(resampled_rmse(old - new, draws))
        ),
        "That is new minus old. A gain should be positive when the new model is better.": (
            lambda old, new, draws: gain_interval(new, old, draws)
        ),
    },
    also=[lambda old, new, draws: list(gain_interval(old, new, draws))],
    how="Both calls of `resampled_rmse` get the same `draws`, so each gain compares the models on "
    "one set of houses. The percentiles are taken last, from the gains.",
    why="This is the paired bootstrap. The luck that both models share cancels in the subtraction, "
    "so the interval is narrower, usually by far. On some splits it still includes zero, since "
    "346 houses are a small exam. And it judges only these two fits: a new training set would add "
    "doubt of its own.",
)

# %% tags=["author"]
assert np.ptp(gain_interval(my_without, my_with, first_draws)) < 0.95 * np.ptp(separate_interval)

# %% [markdown]
# ## Unequal spread: robust errors
#
# Why did the usual formula fail for the slope? Write $d_i = x_i - \bar x$ for a house's distance
# from the average size. The least-squares slope misses the true one by a weighted sum of the
# errors:
#
# $$\hat\beta_1 - \beta_1 = \frac{\sum_i d_i\,\varepsilon_i}{\sum_i d_i^2}.$$
#
# Houses far from the average count most, like children at the ends of a seesaw. In Saratoga the
# farthest houses are the big ones, which are also the noisiest. The usual formula credits them with
# only average noise. The repair is to let each row's own residual $e_i$ stand for its noise:
#
# $$\text{robust se} = \frac{\sqrt{\sum_i d_i^2\, e_i^2}}{\sum_i d_i^2}.$$
#
# Unequal spread is also called *heteroskedasticity*, and this is a *heteroskedasticity-consistent*
# (HC), or *sandwich*, standard error.
#
# ### Exercise: A robust standard error
#
# Write `robust_se(x, residuals)` from that formula, for two arrays. Try it on `area` and
# `line.resid`. Is it nearer to the usual standard error or to the bootstrap's?


# %%
def robust_se(x, residuals):
    """The robust standard error of the slope on a single input."""
    distance = x - x.mean()
    return np.sqrt((distance**2 * residuals**2).sum()) / (distance**2).sum()


# %%
def squares(x):
    return (x - x.mean()) ** 2


exercise.function(
    "robust_se",
    calls=[
        (np.array([1.0, 2, 3, 4, 10]), np.array([1.0, -2, 3, -3, 1])),
        (area[:40].astype(float), line.resid.to_numpy()[:40].round()),
    ],
    hints=[
        "Start with the distances of `x` from its mean. The top and the bottom both use them.",
        "On top, multiply row by row, then sum, then take the root. The bottom has no root.",
    ],
    mistakes={
        "Measure each `x` from the mean of `x`, not from zero.": lambda x, e: (
            np.sqrt((x**2 * e**2).sum()) / (x**2).sum()
        ),
        "The square root covers only the top of the fraction.": lambda x, e: np.sqrt(
            (squares(x) * e**2).sum() / squares(x).sum()
        ),
        "Multiply each distance by its own residual before you sum.": lambda x, e: (
            np.sqrt(squares(x).sum() * (e**2).sum()) / squares(x).sum()
        ),
    },
    how="`distance` holds each row's distance from the mean. The top pairs each squared distance "
    "with the same row's squared residual before summing, so a noisy, distant row counts in full.",
    why="For the houses it gives 3.5, as the bootstrap did, with no resampling. The slope itself "
    "is unchanged: only our doubt about it has grown.",
)

# %% [markdown]
# For any number of inputs, ask statsmodels. `"HC3"` is a slightly more cautious version of your
# formula, and a good default.

# %%
smf.ols("price ~ livingArea", houses).fit(cov_type="HC3").bse.round(1)

# %% tags=["author"]
assert np.isclose(robust_se(area, line.resid), line.HC0_se["livingArea"])
assert round(robust_se(area, line.resid), 1) == 3.5 and abs(slopes.std() - 3.5) < 0.1
assert line.HC3_se["livingArea"] > line.HC0_se["livingArea"]

# %% [markdown]
# ## Rows that come in groups
#
# The bootstrap and the robust formula both still assume independent rows. How much can that matter?
#
# ### Exercise: The photocopier
#
# By accident, every house is pasted into the table 100 times. You refit the line. What happens to
# the slope's standard errors? Set `photocopied` to a letter.
#
# - **a.** The usual one falls to about a tenth, and the robust one hardly changes.
# - **b.** The usual one and the robust one both fall to about a tenth.
# - **c.** Neither changes much, since the copies add no information.

# %%
photocopied = "b"

# %%
exercise.choice(
    "photocopied",
    hints=[
        "The line and each residual stay the same. Every sum gets 100 times as many terms.",
        "In the robust formula, what happens to the top, under its root? And to the bottom?",
    ],
    wrong={
        "a": "Multiply both sums in the robust formula by 100. Only one is under a root.",
        "c": "That is what ought to happen. Can either formula tell a copy from a new house?",
    },
    how="Every sum grows 100 times. The usual formula divides by the root of one such sum. The "
    "robust one gains 10 on top and 100 below, so both fall to a tenth.",
    why="Both formulas count each row as fresh evidence. Rows that largely repeat one another fool "
    "them in the same way as exact copies.",
)

# %% tags=["author"]
copied = smf.ols("price ~ livingArea", pd.concat([houses[["price", "livingArea"]]] * 100)).fit()
assert np.allclose(copied.bse / line.bse, 0.1, rtol=0.01)
assert np.allclose(copied.HC0_se / line.HC0_se, 0.1)

# %% [markdown]
# Lesson 10's Sundays are not far from that accident. Only nine stores open on Sundays, and each
# tells much the same story week after week. A group of related rows is called a **cluster**.
# **Clustered** standard errors add up the $d_i e_i$ within each cluster *before* squaring, so that
# errors which lean the same way count as one big error, not as many small ones.

# %%
days = ho.datasets.rossmann()
busiest = days.groupby("Store")["Sales"].sum().nlargest(100).index
sales = days[days["Store"].isin(busiest) & (days["Open"] == 1) & (days["Sales"] > 0)]
sales = sales.assign(sunday=(sales["DayOfWeek"] == 7).astype(int))
past = sales[sales["Date"] < "2015-06-01"]
nine = past[past["Store"].isin(past.loc[past["sunday"] == 1, "Store"])]

# %%
sundays = smf.ols("Sales ~ sunday + C(Store)", nine)
by_store = {"groups": nine["Store"]}
sunday_fits = {
    "usual": sundays.fit(),
    "robust": sundays.fit(cov_type="HC3"),
    "clustered": sundays.fit(cov_type="cluster", cov_kwds=by_store, use_t=True),
}
for name, fit in sunday_fits.items():
    low, high = fit.conf_int().loc["sunday"]
    estimate, se = fit.params["sunday"], fit.bse["sunday"]
    print(f"{name:10} €{estimate:.0f}   se {se:5,.0f}   95% interval {low:6,.0f} to {high:5,.0f}")

# %% [markdown]
# Clustering makes the standard error fifteen times as large, as lesson 10 found. Which is right?
# The director asks about *other* stores, and for that question we have nine pieces of evidence, not
# 7,918. Here they are: each store's mean Sunday minus its mean on other days.

# %%
means = nine.pivot_table(values="Sales", index="Store", columns="sunday")
leads = means[1] - means[0]
store_draws = np.random.default_rng(SEED).integers(9, size=(2000, 9))
print(f"Mean lead €{leads.mean():.0f}")
leads.round().to_frame("lead").T

# %% tags=["author"]
assert len(nine) == 7918 and len(leads) == 9 and round(estimate) == 835
assert round(sunday_fits["clustered"].bse["sunday"] / sunday_fits["usual"].bse["sunday"]) == 15
assert low < 0 < sunday_fits["robust"].conf_int().loc["sunday", 0]
assert abs(leads.mean() - estimate) < 5

# %% [markdown]
# ### Exercise: Resample the stores
#
# The **cluster bootstrap** draws whole clusters, each with all its rows. Our stores have almost the
# same numbers of days, so refitting comes down to averaging the leads of the stores drawn. Each row
# of `store_draws` holds nine positions in `leads`. Store the 95% percentile interval for the mean
# lead, in euros, as `sunday_interval`.

# %%
mean_leads = leads.to_numpy()[store_draws].mean(axis=1)
sunday_interval = np.percentile(mean_leads, [2.5, 97.5])
sunday_interval

# %%
exercise.table(
    "sunday_interval",
    hints=[
        "Treat the nine leads as you treated the five prices.",
        "`leads` is labelled by store number. Use `leads.to_numpy()` to index by position.",
    ],
    mistakes={
        "That is the range of single stores. Take the mean of each resample first.": lambda: middle(
            leads.to_numpy()[store_draws]
        ),
        "That averages down the columns. Each row is a resample, so use `axis=1`.": lambda: middle(
            leads.to_numpy()[store_draws].mean(axis=0)
        ),
        "That is a 90% interval. Cut 2.5% from each end.": lambda: np.percentile(
            mean_leads, [5, 95]
        ),
    },
    also=[lambda: middle([leads.iloc[rows].mean() for rows in store_draws])],
    how="Indexing the nine leads by `store_draws` makes 2,000 imaginary sets of nine stores. Each "
    "row's mean is one estimate of Sunday's lead, and the percentiles enclose 95% of them.",
    why="The interval runs from a large loss to a large gain, so these data cannot say whether "
    "Sunday is a better day in stores like these. Even this is too narrow: with only nine clusters "
    "the bootstrap is overconfident, so prefer the wider interval printed above.",
)

# %% tags=["author"]
assert low < sunday_interval[0] < -1000 and 3000 < sunday_interval[1] < high
imagined = np.random.default_rng(0).normal(size=(600, 9))
imagined_ends = np.percentile(imagined[:, store_draws[:500]].mean(axis=2), [2.5, 97.5], axis=1)
assert ((imagined_ends[0] < 0) & (imagined_ends[1] > 0)).mean() < 0.93

# %% [markdown]
# ## Which rows does it rest on?
#
# A plainer test of a conclusion is to leave out one piece of the evidence, and see if it survives.
#
# ### Exercise: Leave one store out
#
# For each of the nine stores, compute the mean of the *other eight* `leads`. Store the results in a
# Series `without_store`, labelled by the store left out. Can one store change the sign?

# %%
without_store = pd.Series({store: leads.drop(store).mean() for store in leads.index})
without_store.round()

# %%
exercise.table(
    "without_store",
    labelled=True,
    hints=[
        "Loop over `leads.index`, and drop that store before averaging.",
        "`leads.drop(store)` leaves one out. `pd.Series` turns a dictionary into a Series.",
    ],
    mistakes={
        "Only eight stores are left, but that divides by nine.": lambda: (leads.sum() - leads) / 9,
        "That is how far the mean moves. Give the new mean itself.": lambda: (
            without_store - leads.mean()
        ),
    },
    also=[lambda: (leads.sum() - leads) / 8],
    how="`leads.drop(store)` is a copy without that store, and its mean is the estimate that we "
    "would have had without it. A dictionary keeps each result with its store's number.",
    why="Without store 262, Sunday is slightly worse than other days. Without store 335, its lead "
    "doubles. A result that one store can reverse is no basis for a rule about a hundred.",
)

# %% tags=["author"]
assert -250 < without_store[262] < 0 and round(without_store[335] / leads.mean(), 1) == 2.1

# %% [markdown]
# Single rows can do the same. A row's **leverage** says how far out on the seesaw it sits. With
# one input it is
#
# $$h_i = \frac{1}{n} + \frac{d_i^2}{\sum_k d_k^2},$$
#
# which depends on the input alone. Leverage is the *power* to move the line. A row has
# **influence** if it uses that power, by lying far from where the other rows would put the line.
# **Cook's distance** measures how far all the fitted values move when the row is left out. A value
# near 1 or above deserves a look. Here is the Edwards neighbourhood of Ames.

# %%
ames = ho.datasets.ames()
edwards = ames.loc[
    ames["Neighborhood"] == "Edwards", ["Gr_Liv_Area", "Sale_Price", "Sale_Condition"]
]
edwards_fit = smf.ols("Sale_Price ~ Gr_Liv_Area", edwards).fit()
influence = edwards_fit.get_influence()
edwards = edwards.assign(leverage=influence.hat_matrix_diag, cook=influence.cooks_distance[0])
suspects = edwards.nlargest(4, "cook")

fig, ax = plt.subplots()
ax.scatter(edwards["Gr_Liv_Area"], edwards["Sale_Price"], s=14, alpha=0.6)
ring = {"s": 150, "facecolors": "none", "edgecolors": "black", "label": "Largest Cook's distances"}
ax.scatter(suspects["Gr_Liv_Area"], suspects["Sale_Price"], **ring)
slope_label = f"Least squares: ${edwards_fit.params['Gr_Liv_Area']:.0f} per sq ft"
ax.plot(edwards["Gr_Liv_Area"], edwards_fit.fittedvalues, color="0.3", label=slope_label)
ax.set(xlabel="Living area (sq ft)", ylabel="Sale price ($)")
ax.legend(loc="upper left")
plt.show()
suspects.round(2)

# %% [markdown]
# Three giant houses sold for very little. Being awkward is no reason to delete a row, so look for a
# cause. All three are `Partial` sales: the house was unfinished when it was last assessed. If our
# question is about finished homes, we have a rule, and it must apply to *every* row.
#
# ### Exercise: Finished homes only
#
# Refit the line to all the rows of `edwards` whose `Sale_Condition` is not `"Partial"`. Call the
# fitted model `finished_fit`. What is a square foot worth now?

# %%
finished = edwards[edwards["Sale_Condition"] != "Partial"]
finished_fit = smf.ols("Sale_Price ~ Gr_Liv_Area", finished).fit()
finished_fit.params


# %%
def line_on(rows):
    return smf.ols("Sale_Price ~ Gr_Liv_Area", rows).fit()


exercise.model(
    "finished_fit",
    hints=[
        "Choose the rows by the kind of sale, not by their size or their Cook's distance.",
        'Filter with `edwards["Sale_Condition"] != "Partial"`, then use `smf.ols`.',
    ],
    mistakes={
        "That drops only the three giants. Apply the rule to every partial sale.": lambda: line_on(
            edwards[edwards["Gr_Liv_Area"] < 4000]
        ),
        "That drops the four ringed houses for being influential. One was an ordinary sale.": (
            lambda: line_on(edwards.drop(suspects.index))
        ),
        "That keeps only `Normal` sales. Other kinds of sale are finished homes too.": lambda: (
            line_on(edwards[edwards["Sale_Condition"] == "Normal"])
        ),
    },
    how="The comparison is true for every sale that is not partial, whatever its size or price. "
    "The same formula is then fitted to those rows.",
    why="The slope nearly doubles, so a handful of the 194 houses had been setting it. Report both "
    "fits and your rule. Then look again: the $415,000 house is now the most influential.",
)

# %% tags=["author"]
assert (edwards.nlargest(3, "Gr_Liv_Area")["Sale_Condition"] == "Partial").all()
assert 1.85 < finished_fit.params.iloc[1] / edwards_fit.params.iloc[1] < 2
assert len(edwards) == 194 and len(edwards) - len(finished) < 8
assert finished["Sale_Price"].iloc[finished_fit.get_influence().cooks_distance[0].argmax()] == 415e3
spans = squares(edwards["Gr_Liv_Area"])
assert np.allclose(edwards["leverage"], 1 / 194 + spans / spans.sum())

# %% [markdown]
# ## One test period is one draw
#
# Lesson 09 scored its forecasts on a single summer. Resampling that summer's days could never tell
# us about Christmas. **Rolling-origin validation**, or *backtesting*, replays history: stand at the
# start of a month (the origin), fit to everything before it, forecast that month, and move on.
#
# | Round | Fit to | Score on |
# |---|---|---|
# | 1 | January 2013 to December 2013 | January 2014 |
# | 2 | January 2013 to January 2014 | February 2014 |
# | … | … | … |
# | 12 | January 2013 to November 2014 | December 2014 |
#
# We try it on the mean sales of the open stores, on days when most are open.

# %%
chain = sales.groupby("Date").agg(
    Sales=("Sales", "mean"), Promo=("Promo", "max"), stores=("Store", "size")
)
chain = chain[chain["stores"] > 50]
chain = chain.assign(day=chain.index.day_name(), month=chain.index.to_period("M"))
months = pd.period_range("2014-01", "2014-12", freq="M")
chain.head(3)

# %% [markdown]
# ### Exercise: Replay 2014
#
# For each month in `months`, fit `Sales ~ day + Promo` to all the earlier rows of `chain`, and find
# its RMSE in that month. Plot the twelve RMSEs (y, in euros) against the numbers 1 to 12 (x), as
# points or a line. Label both axes, and store the Axes in `backtest_plot`.

# %%
monthly_rmse = []
for month in months:
    earlier, current = chain[chain["month"] < month], chain[chain["month"] == month]
    forecast = smf.ols("Sales ~ day + Promo", earlier).fit().predict(current)
    monthly_rmse.append(ho.rmse(current["Sales"], forecast))

fig, backtest_plot = plt.subplots()
backtest_plot.plot(range(1, 13), monthly_rmse, "o-", color=ho.plots.TEST)
backtest_plot.set(xlabel="Month of 2014", ylabel="RMSE of that month's forecast (€)", ylim=0)
plt.show()


# %%
def replayed(fit_on):
    errors = []
    for month in months:
        fit = smf.ols("Sales ~ day + Promo", chain[fit_on(chain["month"], month)]).fit()
        rows = chain[chain["month"] == month]
        errors.append(ho.rmse(rows["Sales"], fit.predict(rows)))
    return pd.DataFrame({"month": range(1, 13), "rmse": errors}).plot.scatter("month", "rmse")


exercise.figure(
    "backtest_plot",
    points=2,
    starter="""
    monthly_rmse = []
    for month in months:
        ...  # months can be compared with < and ==, like numbers

    backtest_plot = ...
    """,
    hints=[
        "Inside the loop: choose two sets of rows, fit to one, and score on the other.",
        'The training rows are `chain[chain["month"] < month]`. After the loop, start with '
        "`fig, backtest_plot = plt.subplots()`.",
    ],
    mistakes={
        "Each fit has seen the month that it forecasts. Use `<`, not `<=`.": lambda: replayed(
            lambda column, month: column <= month
        ),
        "Each fit has seen later months, which no forecaster could.": lambda: replayed(
            lambda column, month: column != month
        ),
    },
    also=[lambda: replayed(lambda column, month: column < month)],
    how="Each round splits `chain` afresh into the months before the origin and the month itself. "
    "The model is refitted inside the loop, so that it knows only what was known at the time.",
    why="December's error is about three times a typical month's, because the model knows nothing "
    "of Christmas. A single test in summer would have hidden that. Report the worst month too.",
)

# %% tags=["author"]
assert round(monthly_rmse[-1] / np.median(monthly_rmse)) == 3
assert max(monthly_rmse[5:8]) < 0.4 * monthly_rmse[-1]

# %% [markdown]
# ## A range that keeps its promise
#
# Lesson 05's prediction intervals assumed Gaussian noise, and its 80% intervals covered more
# than 80%. Why assume a shape, when we can measure the errors? A **split-conformal** interval takes
# three steps:
#
# 1. Fit the model to some of the rows.
# 2. Find its absolute errors on $n$ other rows, the **calibration** rows, and sort them.
# 3. For 90% coverage, take the $k$th smallest as the **margin**, where $k$ is $0.9\,(n + 1)$
#    rounded up. The interval is the prediction plus or minus that margin.
#
# Why $n + 1$? Put a new house's error in among the $n$ others. If all the houses come from the same
# market, it is equally likely to land in any of the $n + 1$ places. So its chance of being in the
# first $k$ is $k / (n + 1)$, which is at least 90%. This holds however poor the model is. A poor
# model just gets a wide margin.
#
# ### Exercise: The margin
#
# Write `conformal_margin(errors, coverage)`. `errors` is an array of calibration errors, with their
# signs, and `coverage` is a share such as 0.9. You may assume that there are at least $k$ errors.


# %%
def conformal_margin(errors, coverage):
    """The margin that covers a new error with at least this chance."""
    k = int(np.ceil(coverage * (len(errors) + 1)))
    return np.sort(np.abs(errors))[k - 1]


# %%
exercise.function(
    "conformal_margin",
    calls=[
        (np.array([3.0, -8, 1, -5, 13, -21, 2, 34, -4, 6]), 0.75),
        (line.resid.to_numpy()[:50].round(), 0.9),
        (np.array([-7.0, 2, 12, -3, 30, -18, 5]), 0.75),  # Here k needs no rounding.
    ],
    hints=[
        "Drop the signs, sort, and count along to the right place.",
        "`int(np.ceil(...))` rounds up. Python counts from 0, so the smallest is at position 0.",
    ],
    mistakes={
        "A miss is a miss in either direction. Take absolute values before you sort.": (
            lambda errors, share: np.sort(errors)[int(np.ceil(share * (len(errors) + 1))) - 1]
        ),
        "One place too far: the kth smallest is at position `k - 1`.": lambda errors, share: (
            np.sort(np.abs(errors))[int(np.ceil(share * (len(errors) + 1)))]
        ),
        "One place short. Use n + 1, and round up.": lambda errors, share: np.sort(np.abs(errors))[
            int(np.ceil(share * len(errors))) - 1
        ],
        "Rounding down and adding 1 goes one too far when the product is whole. Use `np.ceil`.": (
            lambda errors, share: np.sort(np.abs(errors))[int(share * (len(errors) + 1))]
        ),
        "The plain quantile is a little too small to keep the promise. Count to the kth error.": (
            lambda errors, share: np.quantile(np.abs(errors), share)
        ),
    },
    how="`k` is the coverage times one more than the number of errors, rounded up. Once the "
    "absolute errors are sorted, the kth smallest is at position `k - 1`.",
    why="Nothing here mentions a bell curve, or even a regression. The same three lines give an "
    "interval for any model that can predict.",
)

# %% [markdown]
# Does it work? We fit to half of the houses, calibrate on a quarter, and test on the rest. With
# 432 calibration rows, $k$ is 390. We do it once for the price and once for its logarithm, and
# average the coverage over ten splits.

# %%
coverages = []
for seed in range(10):
    fitting, rest = ho.random_split(houses, train=0.5, seed=seed)
    size = pd.cut(rest["livingArea"], [0, 1500, 2500, 6000], labels=["Small", "Middling", "Large"])
    for name, scale in {"Dollars": lambda dollars: dollars, "Log price": np.log}.items():
        fit = smf.ols(with_land, fitting.assign(price=scale(fitting["price"]))).fit()
        misses = (scale(rest["price"]) - fit.predict(rest)).abs()
        inside = misses.iloc[432:] <= misses.iloc[:432].nsmallest(390).max()
        by_size = inside.groupby(size, observed=True).mean()
        coverages.append({"Errors in": name, "All": inside.mean(), **by_size})
coverage = pd.DataFrame(coverages).groupby("Errors in").mean()

fig, ax = plt.subplots(figsize=(6.8, 3.6))
(100 * coverage.T).plot.bar(color=ho.plots.PALETTE[2:4], rot=0, ax=ax)
ax.axhline(90, color="black", linewidth=1, label="The promise")
ax.set(xlabel="Test houses, by floor area", ylabel="Prices covered (%)", ylim=(0, 100))
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% tags=["author"]
assert len(rest) == 864 and np.ceil(0.9 * 433) == 390
assert (coverage["All"] - 0.9).abs().max() < 0.01
assert coverage.loc["Dollars", "Large"] < 0.8 and coverage.loc["Dollars", "Small"] > 0.93
assert (coverage.loc["Log price"] - 0.9).abs().max() < 0.06

# %% [markdown]
# Overall, both come within a point of 90%, which is as near as ten splits can tell. But the promise
# is only an *average* over houses, and over calibration samples. One margin in dollars is too
# generous to small houses and too tight for large ones.
#
# A margin in logs grows with the price, and treats them more evenly. Neither would
# survive a change in the market, since new houses would no longer resemble the calibration rows.

# %%
my_fitting, my_calibration = ho.random_split(houses, train=0.75, seed=SEED)
for_sale = pd.DataFrame(
    [{"livingArea": 2800, "bathrooms": 2.5, "bedrooms": 4, "lotSize": 0.5, "age": 12}]
)

# %% [markdown]
# ### Exercise: Quote a range
#
# The house in `for_sale` has no land value on record. On `my_fitting`, regress `np.log(price)` on
# its five inputs. Calibrate on `my_calibration`, and store the house's **80%** conformal interval,
# in dollars, as `my_range`: two numbers, lower end first.

# %%
log_fit = smf.ols(
    "np.log(price) ~ livingArea + bathrooms + bedrooms + lotSize + age", my_fitting
).fit()
log_errors = np.log(my_calibration["price"]) - log_fit.predict(my_calibration)
margin = conformal_margin(log_errors.to_numpy(), 0.8)
log_guess = log_fit.predict(for_sale).iloc[0]
my_range = np.exp([log_guess - margin, log_guess + margin])
my_range

# %%
sides = np.array([-1, 1])
exercise.table(
    "my_range",
    points=2,
    needs=["conformal_margin"],
    hints=[
        "Stay in logs for the errors, the margin and both ends. Return to dollars last.",
        "The errors are `np.log(price)` minus the prediction. `.iloc[0]` takes the one prediction.",
    ],
    mistakes={
        "Those ends are log prices. Turn them into dollars.": lambda: np.log(my_range),
        "That is the 90% interval.": lambda: np.exp(
            log_guess + sides * conformal_margin(log_errors, 0.9)
        ),
        "The margin is in logs, so add and subtract it before you exponentiate.": lambda: (
            np.exp(log_guess) + sides * np.exp(margin)
        ),
        "That is the Gaussian interval of lesson 05. Use the calibration errors.": lambda: np.exp(
            log_fit.get_prediction(for_sale).conf_int(obs=True, alpha=0.2)[0]
        ),
    },
    also=[lambda: tuple(my_range)],
    how="The model is fitted to one set of rows, and its errors in logs are measured on the other. "
    "The margin goes either side of the predicted log price, and `np.exp` turns both ends into "
    "dollars.",
    why="The range reaches further above the prediction than below it, and cannot go negative. No "
    "smearing is needed: a log price is between two ends exactly when the price is between their "
    "exponentials.",
)

# %% [markdown]
# ### Exercise: Referee a claim
#
# A colleague writes: "Sunday adds €835 (robust standard error 127, from 7,918 days), so the effect
# is beyond doubt and will hold in our other stores." In four or five sentences, say what is wrong,
# what you would report, and what further data would help.

# %% [markdown]
# Robust errors allow for unequal spread, but still treat the 7,918 days as independent. The days
# come from nine stores, each of which repeats its own Sunday pattern, so for a claim about other
# stores we have nine observations. I would report the interval clustered by store, about −€2,600 to
# €4,300, and add that leaving out store 262 makes the estimate negative. More weeks from the same
# nine would hardly narrow it. We need more stores, picked at random, because no standard error
# allows for these nine having been chosen for their Sunday trade.

# %%
exercise.written(
    "referee_report",
    points=3,
    rubric=[
        "Says that days within a store are related, and robust errors do not mend that. (1 point)",
        "Reports a clustered interval that includes zero, or the effect of store 262. (1 point)",
        "Asks for more stores, not more days from the same ones. (1 point)",
    ],
)

# %% tags=["author"]
assert (round(low, -2), round(high, -2)) == (-2600, 4300)
assert round(sunday_fits["robust"].bse["sunday"]) == 127

# %% [markdown]
# ## Take-aways
#
# - The usual standard error assumes equal spread and independent rows. Robust errors drop the first
#   assumption. Clustered errors drop both, but need plenty of independent clusters.
# - The bootstrap should imitate how the data arose: whole rows, whole clusters, and the same
#   resamples for models that you compare.
# - See whether a conclusion survives without its most influential rows, and in other periods.
# - Conformal intervals cover as promised on average, if new rows resemble the calibration rows.
# - All of these measure the luck of the sample. None detects a confounder or a leak.
#
# ## Quiz
#
# ### Quiz: Four thousand pupils
#
# Six of twelve schools try a new textbook, and you compare the marks of all 4,000 pupils. What
# should a bootstrap draw? Set `quiz_1` to a letter.
#
# - **a.** 4,000 pupils, with replacement, from all the schools together.
# - **b.** Pupils within each school, keeping every school's size.
# - **c.** Whole schools, with replacement, each with all its pupils.

# %%
quiz_1 = "c"

# %%
exercise.choice(
    "quiz_1",
    hints=["Who was given the textbook?", "What would differ if the study were run again?"],
    wrong={
        "a": "Pupils in a school share teachers and a neighbourhood. Are they independent?",
        "b": "Every resample would hold the same twelve schools, so their luck would never show.",
    },
    why="The textbook was given to schools, and a school's pupils share much else. The study has "
    "twelve independent pieces of evidence, so even this interval will be rough.",
)

# %% [markdown]
# ### Quiz: A mansion on the line
#
# You add a house four times the size of any other. Its price lies exactly on the line fitted to the
# rest. What does it have? Set `quiz_2` to a letter.
#
# - **a.** High leverage, and a Cook's distance of zero.
# - **b.** High leverage, and a large Cook's distance.
# - **c.** Low leverage, and a Cook's distance of zero.

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    hints=["Does the price appear in the formula for leverage?", "Leave it out. What moves?"],
    wrong={
        "b": "Cook's distance asks how far the line moves without this house. Does it move?",
        "c": "Leverage depends only on how unusual the input is, whatever the price.",
    },
    why="It has the power to move the line, but agrees with the other houses. A typing error in "
    "its price would matter more than one in any other row.",
)

# %% [markdown]
# ### Quiz: Saving rows
#
# To save rows, a colleague calibrates a very flexible model's 90% conformal interval on its own
# training rows. What should she expect on new rows? Set `quiz_3` to a letter.
#
# - **a.** About 90% coverage, since the method works for any model.
# - **b.** Less than 90% coverage, since the margin is too small.
# - **c.** More than 90% coverage, since she has more errors to sort.

# %%
quiz_3 = "b"

# %%
exercise.choice(
    "quiz_3",
    hints=["Recall lesson 04.", "Is a new error equally likely to land anywhere among hers?"],
    wrong={
        "a": "It works for any model whose calibration errors are like its new errors. Are these?",
        "c": "More errors make the margin steadier, but not larger.",
    },
    why="A flexible model's training errors are smaller than its new ones, so a new error tends to "
    "land near the top of the sorted list. The promise needs rows that the fit never saw.",
)

# %% [markdown] tags=["notes"]
# ## Teaching notes
#
# **Timing.** The bootstrap and test scores, 30 minutes; robust and clustered errors, 20; influence
# and backtesting, 20; conformal intervals, 20. For two sittings, stop before "Which rows does it
# rest on?".
#
# **What students find hard.**
#
# - Draw a resample from a real hat first. Many divide the bootstrap's spread by the root of the
#   number of resamples: ask whether a faster computer could make us surer about houses.
# - The paired interval includes zero on some students' splits. Collect a few: 346 houses are a
#   small exam.
# - Clustering changes the question. For the mean of *these nine* stores, the small standard error
#   is much nearer the mark.
# - `use_t=True` takes the interval from a t distribution with 8 degrees of freedom, one fewer than
#   the clusters. The percentile bootstrap makes no such allowance.
# - The bootstrap fails for extremes, such as the dearest house.
#
# **Discussion.** The stores also share dates. Should we cluster by those too? How could you make a
# conformal interval keep its promise for large houses in particular?
