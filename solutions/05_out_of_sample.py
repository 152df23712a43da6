# %% [markdown]
# # 05 · Out-of-sample error
#
# An estate agent in Saratoga County wants a page on her website where owners describe their house
# and get an estimate of its price. She has three models to choose from, and two questions. **Which
# one should go on the site? And how far off will it be?**
#
# Both are questions about *out-of-sample* error, the error on houses that the model has never seen.
# Lesson 04 measured it by holding out some rows. But those rows were picked by a shuffle, and today
# we find out how much the shuffle has to say in the result.
#
# **You will learn to**
#
# - compare models with many inputs by their test RMSE;
# - read a warning about rank, and trace it to its cause;
# - explain an error in terms of bias and variance;
# - repeat a split until the comparison can be trusted;
# - give a prediction interval, and check that it keeps its promise.
#
# **Time:** about 90 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from numpy.polynomial import Polynomial

import heldout as ho

ho.setup()

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %% [markdown]
# ## Three models
#
# These are lesson 01's 1,728 houses. As before, we shuffle them and hold out a fifth.

# %%
houses = ho.datasets.saratoga()
train, test = ho.random_split(houses, train=0.8, seed=119)
train.head(3)

# %% [markdown]
# Your exercises use a split of your own, drawn by `SEED`. Leave it as it is unless your instructor
# says otherwise.

# %%
SEED = 1

# %%
my_train, my_test = ho.random_split(houses, train=0.8, seed=SEED)

# %% [markdown]
# The **small** model asks an owner three questions. The **medium** model asks about everything but
# the sewer, the waterfront, the value of the land and whether the house is newly built. To save
# typing, `ho.all_but` joins the names of all the columns that you do not list. List the target too,
# or it would be used to predict itself.

# %%
inputs = ho.all_but(houses, "price", "sewer", "waterfront", "landValue", "newConstruction")
small = "price ~ lotSize + bedrooms + bathrooms"
medium = f"price ~ {inputs}"
medium_fit = smf.ols(medium, train).fit()
print(medium)

# %% [markdown]
# ### Exercise: One more question
#
# The agent wonders whether to make owners look up their land value. Fit the medium model with
# `landValue` added to it, on `my_train`. Call the fitted model `my_land_fit`.

# %%
my_land_fit = smf.ols(f"{medium} + landValue", my_train).fit()

# %%
exercise.model(
    "my_land_fit",
    starter="""
    land_formula = ...  # a formula is only text, so you can build on `medium`
    my_land_fit = ...
    """,
    hints=[
        "Keep all of the medium model's inputs, and add one.",
        'Join more text to the formula, as in `medium + " + name"`, and pass it to `smf.ols`.',
    ],
    mistakes={
        "This fit has seen every house, so none is left to test it on.": lambda: smf.ols(
            f"{medium} + landValue", houses
        ).fit(),
        "The formula is right, but it is fitted to `train`. Use `my_train`.": lambda: smf.ols(
            f"{medium} + landValue", train
        ).fit(),
        "Land value is the only input here. Keep the medium model's inputs too.": lambda: smf.ols(
            "price ~ landValue", my_train
        ).fit(),
        "This uses every column. Three of them should still be left out.": lambda: smf.ols(
            "price ~ " + ho.all_but(houses, "price"), my_train
        ).fit(),
    },
    also=[
        lambda: smf.ols(
            "price ~ " + ho.all_but(houses, "price", "sewer", "waterfront", "newConstruction"),
            my_train,
        ).fit()
    ],
)

# %% [markdown]
# We score in RMSE, because it is in dollars. Some texts call the RMSE on test rows "RMSPE", with P
# for *prediction*. We keep that name for lesson 09, where P stands for *percentage*.


# %%
def price_rmse(fit, rows):
    """How far the model's prices are from these houses' prices, in dollars."""
    return ho.rmse(rows["price"], fit.predict(rows))


price_rmse(medium_fit, test)

# %% [markdown]
# ### Exercise: Is it worth asking?
#
# By how many dollars does land value lower the RMSE on `my_test`? Compare `my_land_fit` with a
# medium model fitted to the same rows, and store the answer as `my_saving` (positive if it helps).

# %%
my_medium = smf.ols(medium, my_train).fit()
my_saving = price_rmse(my_medium, my_test) - price_rmse(my_land_fit, my_test)

# %%
exercise.number(
    "my_saving",
    needs=["my_land_fit"],
    hints=[
        "A fair comparison fits both models to one set of rows, and scores both on another.",
        "Fit `medium` to `my_train`, then subtract one `price_rmse` from the other.",
    ],
    mistakes={
        "That is the fall in training error, which any extra input would bring.": lambda: (
            price_rmse(my_medium, my_train) - price_rmse(my_land_fit, my_train)
        ),
        "`medium_fit` was fitted to `train`, which holds many of your test houses.": lambda: (
            price_rmse(medium_fit, my_test) - price_rmse(my_land_fit, my_test)
        ),
        "These scores come from two different splits. Use yours for both models.": lambda: (
            price_rmse(medium_fit, test) - price_rmse(my_land_fit, my_test)
        ),
        "That is the new model's RMSE. How much lower is it than the medium model's?": lambda: (
            price_rmse(my_land_fit, my_test)
        ),
    },
    also=[lambda: round(my_saving, 2)],
)

# %% [markdown]
# The agent decides to keep her form short, and to squeeze more from the answers instead. Perhaps a
# bathroom is worth more in a big house, or age matters less with gas heating. The **large** model
# has the medium model's inputs and the interaction of every pair of them.
#
# This is the job of the `**2` that trapped us in lesson 04: `(a + b + c)**2` means
# `a + b + c + a:b + a:c + b:c`.
#
# ### Exercise: Count the coefficients
#
# Interactions multiply quickly. `heating` and `fuel` have three levels each. How many coefficients,
# the intercept included, has `price ~ (livingArea + age + heating + fuel)**2`? Work it out on
# paper, and store it as `coefficient_count`.

# %%
coefficient_count = 1 + (1 + 1 + 2 + 2) + (1 + 2 + 2 + 2 + 2 + 4)

# %%
exercise.number(
    "coefficient_count",
    hints=[
        "Three levels make two indicators. Count the columns of each input, then of each pair.",
        "Four inputs make six pairs. A pair has as many columns as the product of its two counts.",
    ],
    mistakes={
        "That counts terms. A term with a category in it takes several columns.": lambda: 11,
        "In `heating:fuel`, each indicator of one meets each of the other.": lambda: 18,
        "Nearly. Did you count the intercept?": lambda: 19,
        "Too many. Inputs are not squared, nor are two levels of one input paired.": lambda: 22,
        "The baseline level has no indicator of its own, as in lesson 03.": lambda: 31,
    },
)

# %% tags=["author"]
counted = smf.ols("price ~ (livingArea + age + heating + fuel)**2", houses)
assert coefficient_count == len(counted.exog_names)

# %% [markdown]
# ## A warning worth reading
#
# The large model has all eleven inputs in its brackets. Fitting it brings a complaint.

# %% tags=["warns"]
large = f"price ~ ({inputs})**2"
large_fit = smf.ols(large, train).fit()
print(f"{len(large_fit.params)} columns, rank {large_fit.model.rank}")

# %% [markdown]
# The *design matrix* is the table of columns that a formula builds. Its **rank** counts the columns
# that bring something new, in that they cannot be made by adding up multiples of the others. With
# 90 columns and a rank of 89, one is redundant: the matrix is **rank-deficient**. In lesson 03 we
# caused that ourselves, with one indicator too many. This time the formula is sound. Can you spot
# the reason in this table?

# %%
pd.crosstab(train["heating"], train["fuel"])

# %% tags=["author"]
assert (len(large_fit.params), large_fit.model.rank) == (90, 89) and inputs.count("+") == 10
lonely = houses.query("heating == 'electric' and fuel == 'oil'")
assert len(lonely) == 1 and lonely.index[0] in test.index
empty = "heating[T.electric]:fuel[T.oil]"
assert not large_fit.model.exog[:, large_fit.model.exog_names.index(empty)].any()
assert abs(large_fit.params[empty]) < 1e-2
single = train.query("heating == 'hot water/steam' and fuel == 'electric'")
assert abs(large_fit.resid[single.index].item()) < 1

# %% [markdown]
# No training house has electric heating and oil for fuel. The data hold just one such house, and
# the shuffle sent it to the test rows. So the column for that pair of levels is all zeros, and any
# coefficient would fit equally well. Statsmodels settles for zero.
#
# Predictions for the other houses are unharmed, while the one for that house rests on a number that
# was never estimated. The wider message is that the large model asks questions which these data can
# barely answer. Notice the 1 in the table. That house has a coefficient to itself, so its price is
# fitted to the dollar, like an entry in lesson 04's memoriser.
#
# ### Exercise: Spot the redundant column
#
# An empty column is only one way to lose rank. Which of these formulas would be rank-deficient
# however many houses we had? Set `redundant` to a letter.
#
# - **a.** `price ~ rooms + bedrooms + rooms:bedrooms`
# - **b.** `price ~ rooms + bedrooms + I(rooms - bedrooms)`
# - **c.** `price ~ rooms + bedrooms + I(rooms / bedrooms)`

# %%
redundant = "b"

# %%
exercise.choice(
    "redundant",
    hints=[
        "Recall why lesson 03 could not give every level an indicator.",
        "Which third column equals some number times `rooms`, plus some number times `bedrooms`?",
    ],
    wrong={
        "a": "A product is computed from the other columns, but is no sum of multiples of them.",
        "c": "A ratio is computed from the other columns, but is no sum of multiples of them.",
    },
)

# %% tags=["author"]
thirds = ["rooms:bedrooms", "I(rooms - bedrooms)", "I(rooms / bedrooms)"]
designs = [smf.ols(f"price ~ rooms + bedrooms + {third}", houses).exog for third in thirds]
assert [np.linalg.matrix_rank(design) for design in designs] == [4, 3, 4]

# %% [markdown]
# ## The first verdict
#
# Each model contains the one before, so you know their order on the training rows. What is your
# guess for the test rows?

# %%
fits = {"small": smf.ols(small, train).fit(), "medium": medium_fit, "large": large_fit}
verdict = pd.DataFrame(
    [(name, price_rmse(fit, train), price_rmse(fit, test)) for name, fit in fits.items()],
    columns=["model", "train_rmse", "test_rmse"],
)
ax = ho.plots.error_curves(verdict, ylabel="RMSE ($)")
ax.set(title="One split")
plt.show()
verdict.round()

# %% tags=["author"]
assert verdict["train_rmse"].is_monotonic_decreasing
assert verdict["test_rmse"].is_monotonic_decreasing
assert 800 < verdict["test_rmse"][1] - verdict["test_rmse"][2] < 1000
assert (verdict["test_rmse"] > verdict["train_rmse"]).tolist() == [False, False, True]

# %% [markdown]
# The large model wins, by about \\$900. We could stop here and put it on the site.
#
# But look at the other two. They do *better* on houses that they have never seen than on their own,
# which can only be luck: this shuffle dealt them an easy test. If luck can do that, can it also
# pick the winner?
#
# ### Exercise: Deal again
#
# Write `holdout_rmse(formula, data, seed)`. It splits `data` 80/20 by `ho.random_split` with that
# seed, fits the formula, and returns the test RMSE of `price`. Try it on `medium` and `houses` with
# a few seeds. Does the answer move by more than \\$900?


# %%
def holdout_rmse(formula, data, seed):
    """The test RMSE of a formula on one random split."""
    training_rows, test_rows = ho.random_split(data, train=0.8, seed=seed)
    return price_rmse(smf.ols(formula, training_rows).fit(), test_rows)


# %%
def scored_between(formula, data, seed, fit_on, score_on):
    pieces = (*ho.random_split(data, seed=seed), data)
    return price_rmse(smf.ols(formula, pieces[fit_on]).fit(), pieces[score_on])


some = houses[["price", "livingArea", "age"]]
exercise.function(
    "holdout_rmse",
    calls=[("price ~ livingArea", some.head(60), 5), ("price ~ age", some.tail(80), 6)],
    hints=[
        "Split, fit, score. Use the function's arguments, not the lesson's `train` and `test`.",
        "Begin with `training_rows, test_rows = ho.random_split(data, seed=seed)`.",
    ],
    mistakes={
        "This returns the training error. Score the other piece.": lambda *given: scored_between(
            *given, 0, 0
        ),
        "The model is fitted to all of `data`, so it has seen its test rows.": lambda *given: (
            scored_between(*given, 2, 1)
        ),
        "Every call makes the same split. Pass `seed` on to `ho.random_split`.": (
            lambda formula, data, seed: holdout_rmse(formula, data, 1)
        ),
        "This uses the lesson's split, not the new one.": lambda formula, data, seed: price_rmse(
            smf.ols(formula, train).fit(), test
        ),
        "This splits `houses`, whatever table it is given. Use `data`.": (
            lambda formula, data, seed: holdout_rmse(formula, houses, seed)
        ),
    },
    also=[
        lambda formula, data, seed: ho.repeated_holdout({"m": formula}, data, 1, seed)["test_rmse"]
    ],
)

# %% [markdown]
# ## Ten verdicts, then a hundred
#
# `ho.repeated_holdout` runs that function's three steps in a loop, with a new seed each time. All
# the models sit the same exam in each repeat. Our first split is repeat 1. There are 300 fits to
# make, so give the loop a little time.

# %%
models = {"small": small, "medium": medium, "large": large}

# %%
errors = ho.repeated_holdout(models, houses, repeats=100, seed=119)
by_split = errors.pivot(index="repeat", columns="model", values="test_rmse")[list(models)]

colours = ho.plots.PALETTE[2:5]
ax = by_split.head(10).plot(style=["^:", "o-", "s--"], color=colours, xticks=range(1, 11))
ax.set(xlabel="Repeat", ylabel="Test RMSE ($)", title="The first ten splits")
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% tags=["author"]
assert np.allclose(by_split.loc[1], verdict["test_rmse"])
assert np.ptp(by_split.head(10)["medium"]) > 20_000
assert set(by_split.head(10).idxmin(axis=1)) == {"medium", "large"}
assert by_split.loc[7].idxmax() == "large"
assert by_split["small"].corr(by_split["medium"]) > 0.8

# %% [markdown]
# The medium model's score moves by over \\$20,000, and nothing has changed but the shuffle. The
# lead changes hands, and in repeat 7 our winner comes last.
#
# The lines also tend to rise and fall together, since a hard test is hard for everyone. That is why
# models must share their splits. Subtracting one score from the other *within* each split removes
# what they have in common.

# %%
gap = by_split["large"] - by_split["medium"]

fig, ax = plt.subplots(figsize=(6.8, 3.4))
ax.hist(gap, bins=np.arange(-10_000, 160_001, 2_500), color=ho.plots.TEST)
ax.axvline(0, color="black", linewidth=1)
ax.set(xlabel="Test RMSE of large minus test RMSE of medium ($)", ylabel="Splits")
ax.set(title=f"The large model wins {(gap < 0).sum()} of {len(gap)} splits (left of the line)")
plt.show()
by_split.agg(["mean", "median", "std", "max"]).round()

# %% tags=["author"]
assert 0.25 < (gap < 0).mean() < 0.36 and gap.min() > -10_000 and 100_000 < gap.max() < 160_000
assert by_split.mean().idxmin() == by_split.median().idxmin() == "medium"
assert (by_split["small"] > by_split["medium"]).all()
assert round(by_split["medium"].mean(), -3) == 68_000

# %% [markdown]
# **The medium model wins on average**, with an RMSE of about \\$68,000. When the large model wins,
# it wins by a little, and when it loses it can lose by a fortune. A single split crowns it nearly
# one time in three, and ours was one of those.
#
# Repeating averages away the luck of the shuffle. It adds no new houses, so it cannot tell us
# whether these 1,728 are typical of next year's.
#
# ### Exercise: Your own ten splits
#
# Run `ho.repeated_holdout` on `models` and `houses`, with 10 repeats and `seed=SEED`. Make a Series
# `my_optimism`, indexed by model, of the mean of test RMSE minus training RMSE, in dollars. Whose
# training error is the most misleading?

# %%
my_errors = ho.repeated_holdout(models, houses, repeats=10, seed=SEED)
my_means = my_errors.groupby("model")[["train_rmse", "test_rmse"]].mean()
my_optimism = my_means["test_rmse"] - my_means["train_rmse"]

# %%
my_gaps = my_errors.assign(gap=my_errors["test_rmse"] - my_errors["train_rmse"]).groupby("model")
exercise.table(
    "my_optimism",
    tolerance=1e-4,
    hints=[
        "The result has a row for each repeat and model. Reduce each model's ten rows to one.",
        'Group by `"model"`, take the means of `test_rmse` and `train_rmse`, and subtract.',
    ],
    mistakes={
        "These are the mean test errors. Take away the training errors.": lambda: my_means[
            "test_rmse"
        ],
        "These come from `errors`, the worked example's 100 splits. Run ten of your own.": lambda: (
            (errors["test_rmse"] - errors["train_rmse"]).groupby(errors["model"]).mean()
        ),
        "These are medians, which hide the disasters. Take means.": my_gaps["gap"].median,
        "These are totals over the ten repeats. Take means.": my_gaps["gap"].sum,
    },
    also=[lambda: my_gaps["gap"].mean().reset_index(), lambda: my_optimism[list(models)].to_dict()],
)

# %% [markdown]
# ## Two ways to be wrong
#
# What does a disaster look like? Hold out only the house with the biggest lot, and let both models
# learn from all the others.

# %%
estate = houses.nlargest(1, "lotSize")
others = houses.drop(estate.index)
for name in ["medium", "large"]:
    estimate = smf.ols(models[name], others).fit().predict(estate).item()
    print(f"The {name} model says {estimate:,.0f} dollars")
estate[["price", "lotSize", "livingArea", "heating", "fuel"]]

# %% tags=["author"]
assert estimate < 0 and np.linalg.matrix_rank(smf.ols(large, others).exog) == 90
assert 0 < smf.ols(medium, others).fit().predict(estate).item() < estate["price"].item()
alike = others.query("heating == 'hot air' and fuel == 'electric'")
assert estate[["heating", "fuel", "lotSize"]].iloc[0].tolist() == ["hot air", "electric", 12.2]
assert len(alike) == 15 and alike["lotSize"].max() < 1.3

# %% [markdown]
# The large model would pay you to take it away, and this time there was no warning. Its
# interactions let the price of an acre depend on heating and fuel. Only 15 other houses share this
# one's combination, none on more than 1.3 acres, and a slope that leans on them is carried out to
# 12.2.
#
# So the large model is too easily swayed. The small one, which lost to the medium model on all 100
# splits, has the opposite fault: it is too stiff. To tell the two faults apart we need to know the
# truth, so we turn to a **simulated** town, where price follows a known curve in floor area, plus
# noise. We draw 40 separate training samples and fit a polynomial to each.
# (NumPy's `Polynomial.fit` is least squares without the formula.)


# %%
def true_price(area):
    """The mean price in the simulated town, in thousands of dollars."""
    return 100 + 60 * (area / 1000 - 1) ** 2


def simulated_fits(degree, size):
    """Forty polynomials, each fitted to its own sample of `size` houses."""
    random = np.random.default_rng(5)
    areas = random.uniform(1000, 4000, (40, size))
    prices = true_price(areas) + random.normal(0, 60, areas.shape)
    return [Polynomial.fit(x, y, degree) for x, y in zip(areas, prices, strict=True)]


# %%
def draw_town(size=25):
    area = np.linspace(1000, 4000, 200)
    fig, axes = plt.subplots(1, 3, figsize=(8.5, 3.6), sharey=True)
    for ax, degree in zip(axes, [1, 2, 8], strict=True):
        for curve in simulated_fits(degree, size):
            ax.plot(area, curve(area), color=ho.plots.TRAIN, alpha=0.3, linewidth=0.8)
        ax.plot(area, true_price(area), "--", color="black", label="Truth")
        ax.set(title=f"Degree {degree}", xlabel="Floor area (sq ft)", ylim=(-100, 800))
    axes[0].set(ylabel="Simulated price ($ thousands)")
    axes[0].legend()
    fig.suptitle(f"40 fits, each to {size} simulated houses")
    plt.show()


ho.plots.slider(draw_town, size=[15, 25, 50, 100, 400, 1600])

# %% [markdown]
# The straight lines agree with each other, and are all wrong in the same places. That is **bias**:
# the average fit misses the truth. The curves of degree 8 surround the truth, but each goes its own
# way. That is **variance**: the fit depends on which houses were drawn. You only ever get one of
# the 40 curves, so both hurt. Now slide `size` up. Which fault do more houses cure?
#
# For a new house with true mean price $\mu$, and noise of variance $\sigma^2$, the expected squared
# error falls into three parts. Here $E$ averages over training samples and noise:
#
# $$E\big[(y - \hat y)^2\big] = \underbrace{\big(E[\hat y] - \mu\big)^2}_{\text{bias}^2}
# + \underbrace{E\big[(\hat y - E[\hat y])^2\big]}_{\text{variance}}
# + \underbrace{\sigma^2}_{\text{noise}}.$$
#
# Extra terms usually lower the bias and raise the variance. No model of the same inputs can touch
# the noise.


# %% tags=["author"]
def faults(degree, size):
    area = np.linspace(1200, 3800, 27)
    drawn = np.array([curve(area) for curve in simulated_fits(degree, size)])
    return np.mean((drawn.mean(axis=0) - true_price(area)) ** 2), drawn.var(axis=0).mean()


assert faults(1, 25)[0] > faults(1, 25)[1] and faults(8, 25)[1] > 5 * faults(8, 25)[0]
assert faults(1, 1600)[0] > 0.7 * faults(1, 25)[0] and faults(8, 1600)[1] < faults(8, 25)[1] / 20

# %% [markdown]
# ### Exercise: Take an error apart
#
# Write `bias_and_variance(predictions, truth)`. It takes a NumPy array of predictions for one
# house, each from a different training sample, and that house's true mean price. It returns a pair
# of numbers: the **squared** bias, then the variance. Use a plain mean for each $E$.
#
# Then try it on a simulated house of 2,500 square feet, at each of the three degrees. The
# predictions for degree 1 are `np.array([curve(2500) for curve in simulated_fits(1, 25)])`.


# %%
def bias_and_variance(predictions, truth):
    """Return (squared bias, variance)."""
    average = predictions.mean()
    return (average - truth) ** 2, np.mean((predictions - average) ** 2)


# %%
exercise.function(
    "bias_and_variance",
    calls=[(np.array([190.0, 210.0, 260.0]), 200.0), (np.array([310.0, 280, 295, 335]), 350.0)],
    hints=[
        "Both parts start from the average prediction. Only one of them involves the truth.",
        "Square the distance from the average to the truth. For the other, see `np.var`.",
    ],
    mistakes={
        "The first number is the bias itself. Square it.": lambda p, truth: (
            p.mean() - truth,
            p.var(),
        ),
        "The first number holds both faults. Average the predictions before you square.": (
            lambda p, truth: (np.mean((p - truth) ** 2), p.var())
        ),
        "Variance is spread around the predictions' own average, not around the truth.": (
            lambda p, truth: ((p.mean() - truth) ** 2, np.mean((p - truth) ** 2))
        ),
        "This variance divides by n − 1, as pandas does. Use a plain mean.": lambda p, truth: (
            (p.mean() - truth) ** 2,
            p.var(ddof=1),
        ),
    },
    also=[lambda p, truth: [np.mean(p - truth) ** 2, np.var(p)]],
)

# %% [markdown]
# ## How far off will it be?
#
# The medium model goes on the site. With errors of this size a single number would mislead, so the
# agent wants to show each owner a range. The promise is easy to test: the **coverage** of a set of
# ranges is the share of held-out prices that fall inside them.


# %%
def coverage(actual, lower, upper):
    """The share of the actual values that lie within their own ranges."""
    return float(np.mean((lower <= actual) & (actual <= upper)))


coverage(np.array([1, 5, 9, 4]), lower=np.array([0, 6, 8, 3]), upper=np.array([2, 7, 10, 5]))

# %% [markdown]
# ### Exercise: The obvious range
#
# Lesson 02 drew a 95% confidence band, so try that. Guess its coverage first. Then take the band's
# columns, `mean_ci_lower` and `mean_ci_upper`, and store their coverage of the prices in `my_test`
# as `my_band_coverage`, a share between 0 and 1, unrounded.

# %%
my_ranges = smf.ols(medium, my_train).fit().get_prediction(my_test).summary_frame()
my_band_coverage = coverage(
    my_test["price"], my_ranges["mean_ci_lower"], my_ranges["mean_ci_upper"]
)


# %%
def covered(rows, kind, alpha):
    frame = smf.ols(medium, my_train).fit().get_prediction(rows).summary_frame(alpha=alpha)
    return coverage(rows["price"], frame[f"{kind}_ci_lower"], frame[f"{kind}_ci_upper"])


exercise.number(
    "my_band_coverage",
    starter="""
    my_ranges = smf.ols(medium, my_train).fit().get_prediction(my_test).summary_frame()
    my_band_coverage = ...
    """,
    hints=[
        "Ask how many real prices lie inside the band. The answer may look too bad to be right.",
        '`coverage` takes `my_test["price"]` and two columns of `my_ranges`.',
    ],
    mistakes={
        "Those are the `obs_ci` columns. Their turn is coming: try the band first.": lambda: (
            covered(my_test, "obs", 0.05)
        ),
        "Predictions always lie inside their own band. Check the actual prices.": lambda: 1.0,
        "That is the number of houses covered. Give their share.": lambda: (
            my_band_coverage * len(my_test)
        ),
    },
    also=[lambda: round(my_band_coverage, 3)],
)

# %% tags=["author"]
assert my_band_coverage < 0.4

# %% [markdown]
# That was a mistake on purpose, and a common one in practice: most prices fall outside the band. It
# is a range for the *mean* price of all houses like this one, and allows only for the variance of
# the fit. An owner sells one house, which has its own noise as well. A **prediction interval**
# allows for both. At 95% it is roughly
#
# $$\hat y \pm 1.96\sqrt{\text{se}(\hat y)^2 + \hat\sigma^2},$$
#
# where $\text{se}(\hat y)$ is the standard error of the fit and $\hat\sigma$ is the standard
# deviation of the residuals. More rows shrink the first, but not the second. Statsmodels calls the
# two ends `obs_ci_lower` and `obs_ci_upper`.

# %%
ranges = medium_fit.get_prediction(test).summary_frame(alpha=0.05)  # alpha: the share to miss
shown = ranges.join(test["price"]).head(40).sort_values("mean") / 1000
place = np.arange(1, 41)

fig, ax = plt.subplots()
ax.vlines(place, shown["obs_ci_lower"], shown["obs_ci_upper"], "0.75", label="Prediction interval")
ax.vlines(place, shown["mean_ci_lower"], shown["mean_ci_upper"], "black", label="Confidence band")
ax.plot(place, shown["price"], "o", color=ho.plots.TEST, label="Actual price")
ax.set(xlabel="Forty test houses, in order of predicted price", ylabel="Price ($ thousands)")
ax.legend(loc="upper left")
plt.show()

inside = test["price"].between(ranges["obs_ci_lower"], ranges["obs_ci_upper"])
print(f"The 95% prediction intervals cover {inside.mean():.1%} of the {len(test)} test houses")

# %% tags=["author"]
assert abs(inside.mean() - 0.95) < 0.02
width = ranges["obs_ci_upper"] - ranges["obs_ci_lower"]
assert 250_000 < width.median() < 270_000
assert np.allclose(width / 2, 1.96 * np.sqrt(ranges["mean_se"] ** 2 + medium_fit.scale), rtol=2e-3)

# %% [markdown]
# ### Exercise: Repair the range
#
# Over all the houses the promise is kept, but with a range about \\$260,000 wide. The agent would
# rather be wrong more often and say something useful. Fit `medium` to `my_train`, and get **80%**
# prediction intervals for `my_test` from `summary_frame`. Store their coverage as `my_coverage`, a
# share between 0 and 1, unrounded.

# %%
my_eighty = smf.ols(medium, my_train).fit().get_prediction(my_test).summary_frame(alpha=0.2)
my_coverage = coverage(my_test["price"], my_eighty["obs_ci_lower"], my_eighty["obs_ci_upper"])

# %%
exercise.number(
    "my_coverage",
    hints=[
        "You need the range for one house, and one that is allowed to miss one time in five.",
        "Give `summary_frame` another `alpha`, and use the `obs_ci` columns.",
    ],
    mistakes={
        "These are still 95% intervals. Change `alpha`.": lambda: covered(my_test, "obs", 0.05),
        "These are 90% intervals. `alpha` counts the misses on both sides together.": lambda: (
            covered(my_test, "obs", 0.1)
        ),
        "`alpha` is the share to miss, not the share to cover.": lambda: covered(
            my_test, "obs", 0.8
        ),
        "That is the band for the mean again. You need the range for one house.": lambda: covered(
            my_test, "mean", 0.2
        ),
        "That is the coverage of the training houses. Test the promise on new ones.": lambda: (
            covered(my_train, "obs", 0.2)
        ),
    },
    also=[
        lambda: (
            my_test["price"].between(my_eighty["obs_ci_lower"], my_eighty["obs_ci_upper"]).mean()
        )
    ],
)

# %% [markdown]
# Do not be alarmed if you covered more than you promised: on the worked split, 80% intervals cover
# 87%. They assume Gaussian noise, but a few huge errors inflate $\hat\sigma$ and make the range too
# wide for the ordinary house.
#
# They also assume the same spread for every house, so coverage can be right on average and wrong
# for particular owners. Are the 95% intervals true for cottages and for mansions alike?

# %%
size_band = pd.cut(test["livingArea"], [0, 1500, 2500, 6000])
inside.groupby(size_band).agg(houses="size", coverage="mean").round(2)

# %% tags=["author"]
eighty = medium_fit.get_prediction(test).summary_frame(alpha=0.2)
assert round(coverage(test["price"], eighty["obs_ci_lower"], eighty["obs_ci_upper"]), 2) == 0.87
assert medium_fit.resid.kurt() > 3
by_size = inside.groupby(size_band).mean()
assert by_size.iloc[0] > 0.98 and by_size.iloc[2] < 0.87
assert width.groupby(size_band).median().max() < 1.02 * width.median()
spread = (test["price"] - ranges["mean"]).groupby(size_band).std()
assert spread.is_monotonic_increasing

# %% [markdown]
# ### Exercise: Find the cause
#
# Small houses get more than they were promised, and big ones less. To see why, fit `medium` to
# `my_train`. Draw a scatter plot of its **training** residuals (in dollars, on the y-axis) against
# `livingArea`. Label both axes, and call the Axes `residual_plot`. Could one width suit all houses?

# %%
my_residuals = smf.ols(medium, my_train).fit().resid
fig, residual_plot = plt.subplots()
residual_plot.scatter(my_train["livingArea"], my_residuals, s=10, color=ho.plots.TRAIN, alpha=0.4)
residual_plot.axhline(0, color="black", linewidth=1)
residual_plot.set(xlabel="Floor area (sq ft)", ylabel="Actual minus predicted price ($)")
plt.show()


# %%
def dots(rows, values):
    return rows.assign(error=values).plot.scatter("livingArea", "error")


exercise.figure(
    "residual_plot",
    hints=[
        "Each training house is one dot. A fit keeps its residuals in `.resid`.",
        "After `fig, residual_plot = plt.subplots()`, use its `.scatter` and `.set` methods.",
    ],
    mistakes={
        "These are the test houses. Use the training rows, which are more numerous.": lambda: dots(
            my_test, my_test["price"] - smf.ols(medium, my_train).fit().predict(my_test)
        ),
        "These residuals belong to `medium_fit` and `train`. Fit your own model.": lambda: dots(
            train, medium_fit.resid
        ),
        "The x-axis shows the predicted price. Use the floor area.": lambda: dots(
            my_train.assign(livingArea=my_train["price"] - my_residuals), my_residuals
        ),
        "The picture is upside down. Subtract the prediction from the actual price.": lambda: dots(
            my_train, -my_residuals
        ),
        "These are the prices. Plot what is left after subtracting the predictions.": lambda: dots(
            my_train, my_train["price"]
        ),
    },
    also=[lambda: dots(my_train, my_residuals)],
)

# %% tags=["author"]
my_spread = my_residuals.groupby(pd.cut(my_train["livingArea"], [0, 1500, 2500, 6000])).std()
assert my_spread.iloc[2] > 1.3 * my_spread.iloc[0]

# %% [markdown]
# ### Exercise: Build a better range
#
# The agent settles on a range that holds **90%** of prices, and wants it narrow. You may use any
# inputs, transform the target, or adjust the width in the light of held-out coverage. Write
# `price_range(known, new)`. It fits a model to the table `known`, and returns a data frame with
# just two columns, `lower` and `upper`: the range, in dollars, for each row of `new`.
#
# The check passes it `train`, and the houses of `test` in another order, without their prices.
# Coverage must be between 88% and 98%, and the median width at most \\$210,000. Develop your ideas
# on splits of `train`, so that the test rows stay unspent.


# %%
def price_range(known, new):
    """A 90% prediction interval for each house in `new`."""
    fit = smf.ols("np.log(price) ~ " + ho.all_but(known, "price"), known).fit()
    logs = fit.get_prediction(new).summary_frame(alpha=0.1)
    return np.exp(pd.DataFrame({"lower": logs["obs_ci_lower"], "upper": logs["obs_ci_upper"]}))


# %%
def ranges_from(formula, kind="obs", alpha=0.1):
    def ends(known, new):
        frame = smf.ols(formula, known).fit().get_prediction(new).summary_frame(alpha=alpha)
        return pd.DataFrame(
            {"lower": frame[f"{kind}_ci_lower"], "upper": frame[f"{kind}_ci_upper"]}
        )

    return ends


everything = ho.all_but(houses, "price")
# In another order, so that a function which predicts `test` and ignores `new` does not pass.
reordered = test[::-1].set_axis(test.index)
exercise.intervals(
    "price_range",
    points=2,
    call=(train, reordered.drop(columns="price")),
    actual=reordered["price"],
    coverage=(0.88, 0.98),
    widest=210_000,
    hints=[
        "What has the form left out? And on which scale might the residuals fan out less?",
        "Add columns, and set `alpha`. If you model `np.log(price)`, exponentiate both ends.",
    ],
    mistakes={
        "The medium model's range is too wide. Try more inputs, or a log target.": ranges_from(
            medium
        ),
        "That is the confidence band for the mean. An owner sells one house.": ranges_from(
            f"price ~ {everything}", kind="mean"
        ),
        "These are 95% intervals, which are wider than you need.": ranges_from(
            f"price ~ {everything}", alpha=0.05
        ),
        "Those ranges are for `test`, whatever the function is given. Predict `new`.": (
            lambda known, new: price_range(known, test)
        ),
        "These ends are log prices. Turn them back into dollars.": ranges_from(
            f"np.log(price) ~ {everything}"
        ),
    },
    also=[
        ranges_from(f"price ~ {everything}"),
        ranges_from(f"{medium} + landValue"),
        ranges_from(medium, alpha=0.15),
        lambda known, new: np.exp(ranges_from(f"np.log(price) ~ {inputs}")(known, new)),
    ],
)

# %% [markdown]
# ### Exercise: Write to the agent
#
# The agent has seen the first verdict, and asks why you turned down the model that won it. In four
# to six sentences without formulas, give your reason, tell her how accurate the medium model is,
# and say which owners should trust its 95% range least.

# %% [markdown]
# The large model won that test narrowly, and the result depended on which houses happened to be in
# it. Over 100 such tests the medium model won about two in three, and had the lower average error.
# The large model learns some of its rules from a handful of houses, so it can go wildly wrong on an
# unusual one, even quoting a negative price. The medium model's typical error is about \\$68,000,
# so the site should show a range. That range holds about 95% of prices overall, but owners of big
# houses should trust it least: their errors are larger, and their range is hardly any wider.

# %%
exercise.written(
    "letter",
    points=3,
    rubric=[
        "Says that one split can pick the wrong model, and cites the repeated splits.",
        "Gives the medium model's out-of-sample error in dollars, or the width of its range.",
        "Says that big houses are covered less often, because their errors are more spread out.",
    ],
)

# %% [markdown]
# ## Take-aways
#
# - A test error is an estimate, with luck in it. Compare models on the same splits, repeat, and
#   look at the worst cases as well as the mean.
# - Stiff models suffer from bias, and flexible ones from variance. More rows cure only variance.
# - A warning about rank means that the data cannot settle some coefficient. Find out which.
# - One house needs a prediction interval. Check its coverage on held-out rows, and within groups.
#
# Some of the large model's interactions may be worth having. Lesson 06 searches for a model that
# keeps those and drops the rest.
#
# ## Quiz
#
# ### Quiz: A narrow win
#
# On one split, your model's test RMSE is 1% lower than a colleague's. What is the best next step?
# Set `quiz_1` to a letter.
#
# - **a.** Break the near tie by comparing the training errors.
# - **b.** Score both on many shared splits, and study the differences.
# - **c.** Score both on many splits, and compare each one's best score.

# %%
quiz_1 = "b"

# %%
exercise.choice(
    "quiz_1",
    hints=["The large model's first win was about this size.", "What did the histogram show?"],
    wrong={
        "a": "Training error favours the more flexible model, whether or not it predicts better.",
        "c": "A best score is the luckiest one, and hides every disaster.",
    },
)

# %% [markdown]
# ### Quiz: A hundred times the houses
#
# Suppose that we had 100 times as many training houses from the same market. Whose test RMSE should
# fall the most? Set `quiz_2` to a letter.
#
# - **a.** The large model's, because much of its error is variance.
# - **b.** The small model's, because much of its error is bias.
# - **c.** All would fall alike, because the noise would average out.

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    hints=["Which part of the error depends on the sample drawn?", "Move the town's slider."],
    wrong={
        "b": "With 1,600 houses, the simulated town's straight lines were as wrong as ever.",
        "c": "The noise belongs to the new house. No number of training houses removes it.",
    },
)

# %% [markdown]
# ### Quiz: Two ranges
#
# With those extra houses, what happens to the medium model's two 95% ranges? Set `quiz_3` to a
# letter.
#
# - **a.** The confidence band and the prediction interval both shrink a lot.
# - **b.** The prediction interval shrinks a lot, and the band hardly changes.
# - **c.** The confidence band shrinks a lot, and the interval hardly changes.

# %%
quiz_3 = "c"

# %%
exercise.choice(
    "quiz_3",
    hints=["Look at the two terms under the square root.", "Which of them depends on the rows?"],
    wrong={
        "a": "Even a perfectly known mean leaves single houses scattered around it.",
        "b": "The band measures doubt about the fit alone. What do more rows do to that doubt?",
    },
)

# %% [markdown] tags=["notes"]
# **Timing.** The three models and rank, 25 minutes; repeated splits, 20; bias and variance, 15;
# intervals, 30. For two sittings, stop before "How far off will it be?". The last two exercises
# make good homework.
#
# **What students find hard.**
#
# - The worked split was picked because it crowns the large model and lacks the electric-heated,
#   oil-fuelled house. Take a vote after the first verdict, before anyone scrolls on.
# - Students blame the large model's disasters on the warning. The 12-acre house shows that a fit of
#   full rank can fail as badly. `ho.repeated_holdout` does not repeat the warning.
# - Variance here is over training samples that we never see, not over houses. Point at one floor
#   area in the simulated town, and read upwards through the 40 curves.
# - Many will distrust their own correct answer for the band's coverage. Let them.
# - The 80% intervals usually cover more than 80%. A few huge errors inflate the residuals' standard
#   deviation, so the Gaussian interval is too wide for the ordinary house.
# - "Build a better range" judges coverage and width, not method, so a larger `alpha` can pass. Ask
#   those who changed it which rows they tuned it on.
# - The 100 splits share their houses, so the spread of their scores divided by ten is not a
#   standard error for performance on new data.
#
# **Discussion.**
#
# - Would you accept a slightly worse mean error in return for never quoting a negative price?
# - We chose the medium model on the splits that also gave its score. Why does that matter less with
#   three candidates than with the hundreds of lesson 06?
# - These houses date from 2006. What can no random split reveal about using the site in 2009?
