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
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import ShuffleSplit, cross_val_score

import heldout as ho

ho.setup()

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %% [markdown]
# ## Three models
#
# These are lesson 01's 1,728 houses. As before, we shuffle them and hold out a fifth. We chose this
# particular shuffle because it has some things to teach.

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
# typing, `ho.all_but` joins the names of all the columns that you do not list, as
# `" + ".join(houses.columns.drop([...]))` would. List the target too, or it would be used to
# predict itself.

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
    how="A formula is text, so an f-string can add `+ landValue` to the end of `medium`. Fit "
    "the result to `my_train`, which keeps `my_test` unseen.",
    why="This model has one more coefficient than the medium model, so it must fit the training "
    "rows at least as well. Only the test rows can say whether the extra question is worth "
    "asking.",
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
    how="Fit `medium` to `my_train`, so that the two models differ only in land value. Score "
    "both on `my_test` with `price_rmse`. The saving is the medium model's RMSE minus the "
    "new model's.",
    why="On most splits, land value saves several thousand dollars of error. New information is "
    "often worth more than a cleverer use of the old.",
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
    how="The four inputs have 1, 1, 2 and 2 columns, which makes 6. Each of the six pairs has "
    "the product of its two counts: 1 for the two amounts, 2 for each of the four pairs of "
    "an amount and a category, and 4 for the two categories. That makes 13, and the "
    "intercept is one more.",
    why="Four inputs have become 20 coefficients. The count grows roughly with the square of "
    "the number of columns, and each coefficient has to be learnt from the same houses.",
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
# The *design matrix* is the table of columns that a formula builds. A column is redundant if you
# can make it by adding up multiples of the others, as you could make lesson 03's fifth indicator
# from the intercept and the other four. The **rank** is the number of columns that are left once
# the redundant ones are gone.
#
# With 90 columns and a rank of 89, one is redundant, and the matrix is **rank-deficient**. In
# lesson 03 we caused that ourselves. This time the formula is sound, and the cause lies in the
# rows. Can you spot it in this table?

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
    how="A column is redundant when it is a sum of multiples of the others, in every row. A "
    "difference is such a sum. A product or a ratio is not, although it is computed from "
    "the same columns.",
    why="`rooms - bedrooms` is 1 times one column plus -1 times another, so it lets the model "
    "predict nothing new. A product or a ratio cannot be made in that way.",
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
three_fits = {"small": smf.ols(small, train).fit(), "medium": medium_fit, "large": large_fit}
verdict = pd.DataFrame(
    [(name, price_rmse(fit, train), price_rmse(fit, test)) for name, fit in three_fits.items()],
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
    how="Split `data` with the seed that was passed in. Fit the formula to the first piece, and "
    "give that fit and the second piece to `price_rmse`. Use only the function's arguments, "
    "so that it works for any table.",
    why="From one seed to the next, the medium model's score typically moves by thousands of "
    "dollars. A win by $900 on one split proves little.",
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
# Scikit-learn calls repeated splits `ShuffleSplit`. Here are 100 of its own for the small model. As
# in lesson 04, it reports minus the error.

# %%
splits = ShuffleSplit(100, test_size=0.2, random_state=1)
X, y = houses[["lotSize", "bedrooms", "bathrooms"]].to_numpy(), houses["price"].to_numpy()
scores = cross_val_score(LinearRegression(), X, y, cv=splits, scoring="neg_root_mean_squared_error")
round(-scores.mean())

# %% tags=["author"]
assert round(by_split["small"].mean() + scores.mean(), -3) == 2000

# %% [markdown]
# That is \\$2,000 below the small model's mean in our table. Even 100 splits leave some luck, so
# rival models should still share their splits.
#
# ### Exercise: Your own ten splits
#
# Perhaps the large model only went too far. The starter defines a more modest rival, `pairs`, which
# lets just the seven inputs in its brackets interact. Run `ho.repeated_holdout` on `rivals` and
# `houses`, with 10 repeats and `seed=SEED`. Make a Series `my_optimism`, indexed by model, of the
# mean of test RMSE minus training RMSE, in dollars. Whose training error is the most optimistic?

# %%
amounts = "lotSize + age + livingArea + pctCollege + bedrooms + bathrooms + rooms"
rivals = {"small": small, "medium": medium, "pairs": f"{medium} + ({amounts})**2"}
my_errors = ho.repeated_holdout(rivals, houses, repeats=10, seed=SEED)
my_means = my_errors.groupby("model")[["train_rmse", "test_rmse"]].mean()
my_optimism = my_means["test_rmse"] - my_means["train_rmse"]

# %%
my_gaps = my_errors.assign(gap=my_errors["test_rmse"] - my_errors["train_rmse"]).groupby("model")
exercise.table(
    "my_optimism",
    starter="""
    amounts = "lotSize + age + livingArea + pctCollege + bedrooms + bathrooms + rooms"
    rivals = {"small": small, "medium": medium, "pairs": f"{medium} + ({amounts})**2"}
    my_errors = ...
    my_optimism = ...
    """,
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
    also=[lambda: my_gaps["gap"].mean().reset_index(), lambda: my_optimism[list(rivals)].to_dict()],
    how="`ho.repeated_holdout` returns a row for each repeat and model. Group by model, and "
    "average the two RMSE columns. Then subtract the mean training RMSE from the mean test "
    "RMSE.",
    why="The model with the most coefficients nearly always has the largest gap, because it has "
    "the most freedom to fit its own rows. A gap can even be negative, since ten splits do "
    "not average away the luck of easy test rows.",
)

# %% tags=["author"]
assert SEED != 1 or my_optimism.idxmax() == "pairs"
# No split can cost these models a column, so their scores do not depend on the solver.
for repeat in range(10):
    design = smf.ols(rivals["pairs"], ho.random_split(houses, seed=SEED + repeat)[0]).exog
    assert np.linalg.matrix_rank(design / np.abs(design).max(axis=0)) == design.shape[1]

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
without_estate = ho.repeated_holdout({"medium": medium, "large": large}, others, 100, seed=119)
calmer = without_estate.groupby("model")["test_rmse"].mean()
assert round(calmer["large"] - calmer["medium"], -2) == 1200 and gap.mean() > 2 * 1200
assert len(alike) == 15 and alike["lotSize"].max() < 1.3

# %% [markdown]
# The large model gives a negative price, and this time there was no warning. Here is how. Its
# interactions let the price of an acre depend on the heating and the fuel. Only 15 other houses
# share this one's combination of the two, and none has more than 1.3 acres. A slope estimated from
# so few small lots is mostly luck, and the model multiplies it by 12.2 acres.
#
# Is this one house the whole case against the large model? It is much of it. Repeat the 100 splits
# without the house, and the large model still loses on average, but by only about \\$1,200. The
# site will meet odd houses too, so we keep it in.
#
# In short, the large model is too easily swayed. The small one, which lost to the medium model on
# all 100 splits, has the opposite fault: it is too stiff. To tell the two faults apart we need to
# know the truth, so we turn to a **simulated** town, where price follows a known curve in floor
# area, plus noise. We draw 40 separate training samples and fit a polynomial to each. (NumPy's
# `Polynomial.fit` is least squares without the formula.)


# %%
def true_price(area):
    """The mean price in the simulated town, in thousands of dollars."""
    return 100 + 60 * (area / 1000 - 1) ** 2


def simulated_fits(degree, size):
    """Forty polynomials, each fitted to its own sample of `size` houses."""
    random = np.random.default_rng(5)
    areas = random.uniform(1000, 4000, (40, size))
    prices = true_price(areas) + random.normal(0, 60, areas.shape)
    return [np.polynomial.Polynomial.fit(x, y, degree) for x, y in zip(areas, prices, strict=True)]


# %%
def draw_town(size=400):
    area = np.linspace(1000, 4000, 200)
    fig, axes = plt.subplots(2, 3, figsize=(8.5, 6), sharex=True, sharey=True)
    for row, count in zip(axes, [25, size], strict=True):
        for ax, degree in zip(row, [1, 2, 8], strict=True):
            curves = np.array([curve(area) for curve in simulated_fits(degree, count)])
            ax.plot(area, curves.T, color=ho.plots.TRAIN, alpha=0.3, linewidth=0.8)
            ax.plot(area, true_price(area), "--", color="black", label="Truth")
            ax.set(title=f"Degree {degree}, {count:,} houses", ylim=(-100, 800))
    axes[0, 0].legend()
    fig.supxlabel("Floor area (sq ft)", fontsize=11)
    fig.supylabel("Simulated price ($ thousands)", fontsize=11)
    plt.show()


ho.plots.slider(draw_town, size=[15, 25, 50, 100, 400, 1600])

# %% [markdown]
# Look at the top row, where each sample has 25 houses. The straight lines roughly agree with each
# other, and are all wrong in the same places. That is **bias**: the average fit misses the truth.
# The curves of degree 8 surround the truth, but each goes its own way. That is **variance**: the
# fit depends on which houses were drawn. You only ever get one of the 40 curves, so both hurt.
#
# The slider sets the sample size in the bottom row. With more houses, the curves of degree 8 close
# in on the truth. The straight lines close in too, but on the wrong answer. More rows cure
# variance, and leave bias as it was.
#
# To measure the two faults, take one house of 2,500 square feet, and mark what each of the top
# row's fits predicts for it.

# %%
fig, ax = plt.subplots(figsize=(6.8, 3.2))
for degree in [8, 2, 1]:
    guesses = np.array([curve(2500) for curve in simulated_fits(degree, 25)])
    ax.plot(guesses, [f"Degree {degree}"] * 40, "o", color=ho.plots.TRAIN, alpha=0.35)
    (average,) = ax.plot(guesses.mean(), f"Degree {degree}", "D", color=ho.plots.TEST, markersize=9)
truth = ax.axvline(true_price(2500), color="black", linestyle="--")
ax.set(xlabel="Predicted price of one simulated house ($ thousands)", ylim=(-0.5, 2.5))
fig.legend([truth, average], ["Truth", "Average of 40 fits"], loc="outside upper center", ncols=2)
plt.show()

# %% tags=["author"]
at_2500 = {d: np.array([curve(2500) for curve in simulated_fits(d, 25)]) for d in (1, 2, 8)}
off = {degree: abs(drawn.mean() - true_price(2500)) for degree, drawn in at_2500.items()}
assert min(off, key=lambda d: off[d] ** 2 + at_2500[d].var()) == 2
assert max(off, key=lambda d: at_2500[d].var()) == 8
assert off[1] > 4 * max(off[2], off[8]) and at_2500[8].std() > 1.5 * at_2500[2].std()

# %% [markdown]
# Bias is the distance from the dashed line to a diamond. Variance is the spread of the dots around
# their diamond. Now let the house be sold, for a price $y$. Write $\mu$ for its true mean price
# (the dashed line), $\hat y$ for our prediction (one dot) and $m$ for the average prediction (the
# diamond). We can walk from the price to the prediction in three steps:
#
# $$y - \hat y = \underbrace{(y - \mu)}_{\text{this sale's luck}}
# + \underbrace{(\mu - m)}_{\text{the model's fault}}
# + \underbrace{(m - \hat y)}_{\text{our sample's luck}}.$$
#
# Square this, and average over many sales and many training samples, which we write as $E$.
# Squaring a sum gives the square of each step, and also products of two different steps. But the
# two kinds of luck each average zero, and have nothing to do with each other, so all the products
# average zero. Only the three squares remain:
#
# $$E\big[(y - \hat y)^2\big] = \underbrace{E\big[(y - \mu)^2\big]}_{\text{noise}}
# + \underbrace{(\mu - m)^2}_{\text{bias}^2}
# + \underbrace{E\big[(m - \hat y)^2\big]}_{\text{variance}}.$$
#
# Extra terms usually lower the bias and raise the variance, which is known as the **bias-variance
# trade-off**. It is why lesson 04's test error fell and then climbed. No model of the same inputs
# can touch the noise.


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
    how="First average the predictions. The squared bias is the squared distance from that "
    "average to the truth. The variance is the mean squared distance from each prediction "
    "to that same average.",
    why="For this house, degree 1 has much the largest squared bias and degree 8 the largest "
    "variance. Degree 2, the true shape, has the smallest total.",
)

# %% [markdown]
# ## How far off will it be?
#
# The medium model goes on the site. With errors of this size a single number would mislead, so the
# agent wants to show each owner a range. A range is a promise, and an easy one to test: the
# **coverage** of a set of ranges is the share of held-out prices that fall inside them.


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
    how="`coverage` needs the actual prices, then the lower ends, then the upper ends. The "
    "prices are in `my_test`, and the ends are the two `mean_ci` columns of `my_ranges`.",
    why="Far fewer than 95% of the prices are inside, and nothing is broken. The band promises "
    "to hold the mean price of such houses, and says nothing about a single sale.",
)

# %% tags=["author"]
assert my_band_coverage < 0.4

# %% [markdown]
# That was a mistake on purpose, and a common one in practice: most prices fall outside the band.
# The band is a range for the *mean* price of all houses like this one, so it allows only for our
# sample's luck. An owner sells one house, and that sale has its own luck as well. A **prediction
# interval** allows for both, by adding their variances. At 95% it is roughly
#
# $$\hat y \pm 1.96\sqrt{\text{se}(\hat y)^2 + \hat\sigma^2},$$
#
# where $\text{se}(\hat y)$ is the standard error of the fit and $\hat\sigma$ is the standard
# deviation of the residuals. More rows shrink the first, but not the second. Statsmodels calls the
# two ends `obs_ci_lower` and `obs_ci_upper`.

# %%
ranges = medium_fit.get_prediction(test).summary_frame(alpha=0.05)  # alpha: the share to miss

# %%
shown = ranges.join(test["price"]).head(40).sort_values("mean") / 1000
place = np.arange(1, 41)

fig, ax = plt.subplots()
ax.vlines(place, shown["obs_ci_lower"], shown["obs_ci_upper"], "0.75", label="Prediction interval")
ax.vlines(place, shown["mean_ci_lower"], shown["mean_ci_upper"], "black", label="Confidence band")
ax.axhline(0, color="black", linewidth=0.8)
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
# The coverage is close to 95%. But coverage is not everything: "between nothing and ten million"
# would cover every house. Look at the bottom left of the figure.
#
# ### Exercise: Would you show this to an owner?
#
# The table `ranges` holds the 95% prediction intervals of all the houses in `test`. How many of
# them start at a negative price? Store the count as `below_zero`.

# %%
below_zero = (ranges["obs_ci_lower"] < 0).sum()

# %%
exercise.number(
    "below_zero",
    hints=[
        "You need the lower end of the interval for one house, in every row of `ranges`.",
        "Comparing a column with 0 gives `True` or `False` in each row, and `.sum()` counts them.",
    ],
    mistakes={
        "That counts the confidence bands. Use the prediction intervals.": lambda: (
            ranges["mean_ci_lower"] < 0
        ).sum(),
        "That is their share. Give the number of houses.": lambda: below_zero / len(ranges),
        "Those are the intervals that start above zero.": lambda: len(ranges) - below_zero,
        "That counts only the forty in the figure. Use `ranges`.": lambda: (
            shown["obs_ci_lower"] < 0
        ).sum(),
    },
    also=[lambda: len(ranges.query("obs_ci_lower < 0"))],
    how="The lower end of each prediction interval is in `obs_ci_lower`. Comparing that column "
    "with 0 gives `True` for the intervals that start below zero, and `.sum()` counts each "
    "`True` as 1.",
    why="One owner in eight would be told that the house might be worth less than nothing. The "
    "coverage alone gave no sign of it.",
)

# %% tags=["author"]
assert (below_zero, len(ranges)) == (43, 346)

# %% [markdown]
# So the promise is kept only on average, and partly by offering prices that cannot happen. The
# model gives a cottage the same margin as a mansion, about \\$130,000 each way. We shall mend that
# shortly.
#
# ### Exercise: Repair the range
#
# First, the width. The agent would rather give a narrower range, and be wrong more often. Fit
# `medium` to `my_train`, and get **80%** prediction intervals for `my_test` from `summary_frame`.
# Store their coverage as `my_coverage`, a share between 0 and 1, unrounded.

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
    how="`alpha` is the share to miss, so an 80% interval needs `alpha=0.2`. The ends for a "
    "single house are the `obs_ci` columns. Pass them to `coverage`, with the prices in "
    "`my_test`.",
    why="This is far nearer to its promise than the band was, because it allows for each sale's "
    "own luck. It usually comes out above 80%, for a reason that we come to next.",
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
inside.groupby(size_band, observed=True).agg(houses="size", coverage="mean").round(2)

# %% tags=["author"]
eighty = medium_fit.get_prediction(test).summary_frame(alpha=0.2)
assert round(coverage(test["price"], eighty["obs_ci_lower"], eighty["obs_ci_upper"]), 2) == 0.87
assert medium_fit.resid.kurt() > 3
by_size = inside.groupby(size_band, observed=True).mean()
assert by_size.iloc[0] > 0.98 and by_size.iloc[2] < 0.87
# The test rows hold few big houses, so see that the pattern is there in all the houses too.
whole = smf.ols(medium, houses).fit()
within = whole.resid.abs() < 1.96 * np.sqrt(whole.scale)
in_all = within.groupby(np.digitize(houses["livingArea"], [1501, 2501])).mean()
assert in_all.iloc[0] > 0.96 and in_all.iloc[2] < 0.9
assert width.groupby(size_band, observed=True).median().max() < 1.02 * width.median()
spread = (test["price"] - ranges["mean"]).groupby(size_band, observed=True).std()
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
    how="Fit `medium` to `my_train`, and take its `.resid`, which has one value for each "
    "training house. Scatter those against the same table's `livingArea`. A line at zero "
    "helps the eye.",
    why="The cloud widens to the right: bigger houses have bigger misses. A single width is too "
    "generous for the small ones, and too tight for the large.",
)

# %% tags=["author"]
my_spread = my_residuals.groupby(np.digitize(my_train["livingArea"], [1501, 2501])).std()
assert my_spread.iloc[2] > 1.3 * my_spread.iloc[0]

# %% [markdown]
# The residuals fan out, so one width cannot suit all houses. (Unequal spread is also called
# *heteroscedasticity*.) To build something better we need a score, and neither coverage nor width
# will do alone, since a wider range always covers more. The **interval score** charges for both.
# Each house costs the width of its range, plus a fine for every dollar by which its price falls
# outside. For a range that is meant to miss a share $\alpha$ of the prices, the fine is $2/\alpha$
# a dollar, which is 20 for a 90% range. That rate is set so that the true 90% range scores best on
# average: making it wider or narrower does not pay.


# %%
def interval_score(actual, lower, upper, alpha=0.1):
    """The mean of each range's width plus its fine for missing. Lower is better."""
    missed_by = np.maximum(lower - actual, 0) + np.maximum(actual - upper, 0)
    return np.mean(upper - lower + 2 / alpha * missed_by)


ninety = medium_fit.get_prediction(test).summary_frame(alpha=0.1)
round(interval_score(test["price"], ninety["obs_ci_lower"], ninety["obs_ci_upper"]))

# %% [markdown]
# ### Exercise: Build a better range
#
# That is the medium model's score. Beat it. Write `price_range(known, new)`, which fits a model to
# the table `known`, and returns a data frame with just two columns, `lower` and `upper`: a **90%**
# range, in dollars, for each row of `new`. You may use any of the inputs, and transform the target.
#
# The check passes it `train`, and the houses of `test` without their prices. An interval score of
# at most \\$275,000 earns half of the marks, and at most \\$240,000 earns them all. Develop your
# ideas on splits of `train`, so that the test rows stay unspent.


# %%
def price_range(known, new):
    """A 90% prediction interval for each house in `new`."""
    fit = smf.ols("np.log(price) ~ " + ho.all_but(known, "price"), known).fit()
    logs = fit.get_prediction(new).summary_frame(alpha=0.1)
    return np.exp(pd.DataFrame({"lower": logs["obs_ci_lower"], "upper": logs["obs_ci_upper"]}))


# %%
def ranges_from(formula, kind="obs", alpha=0.1, undo=lambda ends: ends):
    def ends(known, new):
        frame = smf.ols(formula, known).fit().get_prediction(new).summary_frame(alpha=alpha)
        return undo(
            pd.DataFrame({"lower": frame[f"{kind}_ci_lower"], "upper": frame[f"{kind}_ci_upper"]})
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
    level=0.9,
    thresholds=[275_000, 240_000],
    hints=[
        "What has the form left out? And on which scale might the residuals fan out less?",
        "Use every column, and set `alpha`. If you model `np.log(price)`, exponentiate both ends.",
    ],
    mistakes={
        "That is the medium model's range. Try more inputs, and a log target.": ranges_from(medium),
        "A narrower range from the same model only trades width for fines. Improve the model.": (
            ranges_from(medium, alpha=0.15)
        ),
        "The extra inputs help, but every house still gets the same width. Try a log target.": (
            ranges_from(f"price ~ {everything}")
        ),
        "The log helps. Now give the model the inputs that the form left out.": ranges_from(
            f"np.log(price) ~ {inputs}", undo=np.exp
        ),
        "The log and land value both help. The form left out three more inputs.": ranges_from(
            f"np.log(price) ~ {inputs} + landValue", undo=np.exp
        ),
        "That is the confidence band for the mean. An owner sells one house.": ranges_from(
            f"np.log(price) ~ {everything}", kind="mean", undo=np.exp
        ),
        "These are 95% intervals, which are wider than you need.": ranges_from(
            f"np.log(price) ~ {everything}", alpha=0.05, undo=np.exp
        ),
        "Those ranges are for `test`, whatever the function is given. Predict `new`.": (
            lambda known, new: price_range(known, test)
        ),
        "These ends are log prices. Turn them back into dollars.": ranges_from(
            f"np.log(price) ~ {everything}"
        ),
    },
    also=[
        ranges_from(f"np.sqrt(price) ~ {everything}", undo=np.square),
        ranges_from(f"np.log(price) ~ {everything}", alpha=0.15, undo=np.exp),
    ],
    how="Fit the log of price to every other column, using only `known`. Ask for prediction "
    "intervals with `alpha=0.1`, and exponentiate both ends. A fixed margin in logs is a "
    "fixed percentage in dollars, so dear houses get wider ranges.",
    why="Better inputs make every range narrower, and a transformed target lets the width grow "
    "with the price. With a log target, no range starts below zero, and big houses are "
    "covered as well as small ones.",
)

# %% tags=["author"]
for alpha in (0.05, 0.1, 0.15, 0.2, 0.3):
    assert (
        interval_score(test["price"], *ranges_from(medium, alpha=alpha)(train, test).T.values)
        > 290_000
    )
logged = price_range(train, test)
held = test["price"].between(logged["lower"], logged["upper"])
assert held.groupby(size_band, observed=True).mean().min() > 0.9 and logged["lower"].min() > 0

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
# unusual one, even quoting a negative price. The medium model's RMSE is about \\$68,000, so the
# site should show a range. That range holds about 95% of prices overall, but owners of big houses
# should trust it least: their errors are larger, and their range is hardly any wider.

# %%
exercise.written(
    "letter",
    points=3,
    rubric=[
        "Says that one split can pick the wrong model, and cites the repeated splits (1 point).",
        "Gives the medium model's out-of-sample error in dollars, or the width of its range (1 "
        "point).",
        "Says that big houses are covered less often, because their errors are more spread out "
        "(1 point).",
    ],
)

# %% [markdown]
# ## Take-aways
#
# - A test error is an estimate, with luck in it. Compare models on the same splits, repeat, and
#   look at the worst cases as well as the mean.
# - Stiff models suffer from bias, and flexible ones from variance. More rows cure only variance.
# - A warning about rank means that the data cannot settle some coefficient. Find out which.
# - One house needs a prediction interval. Check its coverage on held-out rows and within groups,
#   and see that its ends make sense.
#
# Some of the large model's interactions may be worth having. Lesson 06 searches for a model that
# keeps those and drops the rest.
#
# ## Quiz
#
# ### Quiz: A narrow win
#
# You and a colleague score your models on the same 100 splits. Each model's RMSE swings by \\$5,000
# from split to split, but yours is \\$400 to \\$600 lower on every one. What do the splits show?
# Set `quiz_1` to a letter.
#
# - **a.** Probably nothing, as the gap is far smaller than the swings.
# - **b.** That yours is the better model for these houses.
# - **c.** That yours is the better model for next year's houses.

# %%
quiz_1 = "b"

# %%
exercise.choice(
    "quiz_1",
    hints=[
        "Look at the differences, not at the scores.",
        "What do the two models have in common on each split?",
    ],
    wrong={
        "a": "The swings come from easy and hard test rows, which both models share. What "
        "happens to them when you subtract within a split?",
        "c": "All 100 splits reuse the same houses. Can they tell you how next year's will differ?",
    },
    why="Both models sit the same exams, so the swings cancel in the difference, and what is "
    "left is steady. But repeating adds no new houses, so it cannot speak for next year's.",
)

# %% [markdown]
# ### Quiz: Name the cure
#
# A model has a training RMSE of \\$79,000 and a test RMSE of \\$80,000, on average over many
# splits. A rival reaches \\$65,000 on the same test rows. Which would help the first model most?
# Set `quiz_2` to a letter.
#
# - **a.** Giving it more inputs.
# - **b.** Giving it more houses.
# - **c.** Giving it fewer inputs.

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    hints=[
        "Variance shows as a gap between training error and test error.",
        "Recall the straight lines in the simulated town.",
    ],
    wrong={
        "b": "More rows cure variance. Do its two errors suggest that it has much?",
        "c": "That lowers variance, at the price of more bias. Which of the two is its trouble?",
    },
    why="Its two errors are close, so it has little variance, and the rival shows that the rest "
    "is not all noise. The model is missing something, and more rows would not supply it.",
)

# %% [markdown]
# ### Quiz: Two ranges
#
# Suppose that we had 100 times as many training houses. What happens to the medium model's two 95%
# ranges? Set `quiz_3` to a letter.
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
    why="More rows shrink the standard error of the fit, which is all that the band allows for. "
    "The prediction interval is mostly the noise of a single sale, which no number of rows "
    "removes.",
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
# - In "Build a better range", no `alpha` rescues the medium model. With a log target a larger
#   `alpha` does help, since those ranges cover too much. Ask those who changed it which rows they
#   tuned it on.
# - The 100 splits share their houses, so the spread of their scores divided by ten is not a
#   standard error for performance on new data.
#
# **Discussion.**
#
# - Would you accept a slightly worse mean error in return for never quoting a negative price?
# - We chose the medium model on the splits that also gave its score. Why does that matter less with
#   three candidates than with the hundreds of lesson 06?
# - These houses date from 2006. What can no random split reveal about using the site in 2009?
