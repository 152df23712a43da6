# %% [markdown]
# # 11 · The LASSO
#
# A dealer who buys tractors across the south-eastern United States distrusts the price guide of
# lesson 07. It assumes that a sub-model carries the same premium in Georgia as in Maryland, and
# that every kind of machine ages alike. She suspects local bargains, but cannot say where.
#
# Allowing for all her suspicions takes over 600 coefficients, and we have about 3,000 sales. Can we
# look for a few real effects among hundreds without being swamped by noise? The auctions are
# **simulated**, as in lesson 07, and here that is an advantage: we can compare what we find with
# the truth. Then you will try the same method on real houses.
#
# **You will learn to**
#
# - write the LASSO's loss, and explain why it sets some slopes to exactly zero;
# - standardise inputs, so that units do not decide the model;
# - choose the penalty by cross-validation, with `ho.lasso_cv`;
# - compare the LASSO with least squares, and judge what its chosen terms mean.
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
# `SEED` draws your own sample of tractors, and later of houses. Leave it as it is unless your
# instructor says otherwise.

# %%
SEED = 1

# %% [markdown]
# ## Too many coefficients
#
# We clean the simulated auctions as in lesson 07, and keep nine states. `isin` silently matches
# nothing for a misspelt name, so count what you get: a published analysis of the real auctions lost
# Arkansas that way.

# %%
south_east = ["Alabama", "Arkansas", "Georgia", "Louisiana", "Maryland", "Mississippi"]
south_east += ["North Carolina", "South Carolina", "Tennessee"]

sales = ho.datasets.simulated_tractors().dropna()
sales["MachineAge"] = sales["saleyear"] - sales["YearMade"]
sales["log_price"] = np.log(sales["SalePrice"])
sales["age_band"] = pd.cut(
    sales["MachineAge"],
    bins=[0, 2, 4, 6, 10, 15, 100],
    labels=["0-2", "3-4", "5-6", "7-10", "11-15", "16+"],
    include_lowest=True,
)
rare = sales["Enclosure"].eq("EROPS AC") | sales["Travel_Controls"].eq("Pedal")
rare |= sales["Ripper"].eq("Yes")
sales = sales[sales["state"].isin(south_east) & (sales["MachineAge"] >= 0) & ~rare]

train, test = sales[sales["sample"] == "train"], sales[sales["sample"] == "test"]
print(f"Simulated sales: {len(train):,} for training and {len(test):,} for testing")
train[["state", "saleyear", "salemonth", "fiSecondaryDesc", "age_band"]].nunique()

# %% [markdown]
# The *plain* model has ten inputs and no interactions. The *wide* model lets ageing depend on the
# sub-model and the equipment, and lets every effect differ by state.

# %%
ages_with = "fiSecondaryDesc + Enclosure + Ripper + Blade_Type"
others = f"C(saleyear) + C(salemonth) + age_band + {ages_with} + Travel_Controls + Transmission"
plain = f"log_price ~ state + {others}"
wide = f"{plain} + age_band:({ages_with}) + state:({others})"

# %% [markdown]
# ### Exercise: Count the cost of one suspicion
#
# How many coefficients does the single term `state:C(saleyear)` add to a model that already has
# `state` and `C(saleyear)`? Use the counts of levels above, and store the answer in `added`.

# %%
added = (train["state"].nunique() - 1) * (train["saleyear"].nunique() - 1)
added

# %%
exercise.number(
    "added",
    hints=[
        "An interaction multiplies each indicator of one input by each indicator of the other.",
        "Recall from lesson 03 how many indicators an input with K levels needs.",
    ],
    mistakes={
        "That counts every pair of levels, but a baseline has no indicator.": (
            lambda: train["state"].nunique() * train["saleyear"].nunique()
        ),
        "That counts the main effects. An interaction has a column for each pair of indicators.": (
            lambda: train["state"].nunique() + train["saleyear"].nunique() - 2
        ),
        "The years have a baseline too, as the states do.": (
            lambda: (train["state"].nunique() - 1) * train["saleyear"].nunique()
        ),
        "The states have a baseline too, as the years do.": (
            lambda: train["state"].nunique() * (train["saleyear"].nunique() - 1)
        ),
        "Each of the two inputs has a baseline of its own.": (
            lambda: train["state"].nunique() * train["saleyear"].nunique() - 1
        ),
    },
    why="One suspicion costs 184 coefficients, with about 14 sales for each pair of state and "
    "year. Interactions grow by multiplying.",
    how="Nine states need 8 indicators, and 24 years need 23. The interaction has one column "
    "for each pair of those, so multiply the two counts.",
)

# %% [markdown]
# Many of those columns describe a handful of sales, and some describe none, so the design is
# rank-deficient, as in lesson 05. With this many redundant columns, rounding error can ruin
# `.fit()`. `ho.fit_redundant` finds the same least-squares fit more carefully.

# %%
plain_fit = smf.ols(plain, train).fit()
wide_fit = ho.fit_redundant(smf.ols(wide, train))

# %% [markdown]
# What do the extra columns cost? For each training tractor, take the 95% confidence interval for
# its expected log price, and measure its width under each model.

# %%
fig, ax = plt.subplots()
widths = {}
for name, fit, colour in [("Plain", plain_fit, "C2"), ("Wide", wide_fit, "C3")]:
    low, high = fit.get_prediction().conf_int().T
    widths[name] = high - low
    label = f"{name}: {len(fit.params)} coefficients, median width {np.median(high - low):.2f}"
    ax.hist(high - low, bins=np.linspace(0, 1, 51), color=colour, alpha=0.7, label=label)
ax.set(xlabel="Width of the 95% confidence interval (log points)", ylabel="Training sales")
ax.set(title="Simulated tractor auctions")
ax.legend()
plt.show()

# %% tags=["author"]
assert len(test) == 745 and round(len(train) / (9 * 24)) == 14 and added == 184
assert train["state"].nunique() == 9 and 2800 < len(train) < 3200
assert 600 < wide_fit.model.rank < len(wide_fit.params) < 700
assert 2.5 < np.median(widths["Wide"]) / np.median(widths["Plain"]) < 3
assert sum(":C(saleyear)" in term for term in wide_fit.params.index) == added

# %% [markdown]
# The wide model's intervals are nearly three times as wide. This is lesson 05's variance: hundreds
# of slopes are each fitting the luck of a few sales, and those errors add up.
#
# ## A charge for size
#
# In lesson 06, AIC charged a flat fee for each coefficient, so a term was either in at full
# strength or out. The **LASSO** (least absolute shrinkage and selection operator) charges by size
# instead. It chooses the coefficients that minimise
#
# $$L = \frac{1}{2n}\sum_{i=1}^{n}(y_i - \hat y_i)^2 + \lambda\sum_{j=1}^{p}|\beta_j|.$$
#
# The first part is half the MSE, and rewards a close fit. (The half only tidies the algebra.) The
# second part adds up the sizes of the slopes, and multiplies the total by the **penalty**
# $\lambda$, a number that we choose. A slope is now worth having only if it improves the fit by
# more than it adds to this charge. The intercept is not charged. Adding such a charge to a loss is
# called *regularisation*. With $\lambda = 0$ we have least squares. What would the model predict if
# $\lambda$ were enormous?
#
# ### Exercise: Write the loss
#
# Complete `lasso_loss`, which returns $L$ as one number. `actual`, `predicted` and `slopes` are
# NumPy arrays, and `slopes` does not include the intercept.


# %%
def lasso_loss(actual, predicted, slopes, penalty):
    """Half the mean squared error, plus the charge for the slopes."""
    return np.mean((actual - predicted) ** 2) / 2 + penalty * np.sum(np.abs(slopes))


# %%
exercise.function(
    "lasso_loss",
    calls=[
        (np.array([3.0, 5.0, 9.0]), np.array([4.0, 5.0, 6.0]), np.array([2.0, -0.5]), 0.1),
        (np.array([1.0, 2.0]), np.array([1.5, 4.0]), np.array([-3.0, 0.0, 0.25]), 2.0),
    ],
    starter='''
def lasso_loss(actual, predicted, slopes, penalty):
    """Half the mean squared error, plus the charge for the slopes."""
    misfit = ...
    charge = ...
    return ...
''',
    hints=[
        "Work out the two parts separately. A negative slope costs as much as a positive one.",
        "`np.mean` divides by n for you, but not by 2. `np.abs(slopes)` gives the sizes.",
    ],
    mistakes={
        "Negative slopes are earning a refund. Charge for each slope's size.": (
            lambda y, fit, slopes, penalty: ho.mse(y, fit) / 2 + penalty * slopes.sum()
        ),
        "Slopes of opposite signs are cancelling. Take each size first, and then add.": (
            lambda y, fit, slopes, penalty: ho.mse(y, fit) / 2 + penalty * abs(slopes.sum())
        ),
        "Python reads `1 / 2 * n` as half of n. To divide by 2n, put it in brackets.": (
            lambda y, fit, slopes, penalty: ho.sse(y, fit) / 2 * len(y) + penalty * sum(abs(slopes))
        ),
        "The first part is half of the mean squared error.": (
            lambda y, fit, slopes, penalty: ho.mse(y, fit) + penalty * abs(slopes).sum()
        ),
        "The squared errors are summed, but not yet divided by the number of rows.": (
            lambda y, fit, slopes, penalty: ho.sse(y, fit) / 2 + penalty * abs(slopes).sum()
        ),
        "Charging for squared slopes is another method, ridge regression. Use absolute values.": (
            lambda y, fit, slopes, penalty: ho.mse(y, fit) / 2 + penalty * (slopes**2).sum()
        ),
    },
    also=[
        lambda y, fit, slopes, penalty: ho.sse(y, fit) / (2 * len(y)) + penalty * sum(abs(slopes))
    ],
    why="The two parts pull against each other: larger slopes can lower the misfit, but they "
    "raise the charge. The penalty sets the rate of exchange.",
    how="The misfit is the mean of the squared errors, divided by 2. The charge is `penalty` "
    "times the sum of `np.abs(slopes)`. Return their sum.",
)

# %% [markdown]
# To see what the charge does, take a single input with a variance of 1, whose least-squares slope
# is $b$. If we use another slope $\beta$ in its place, each prediction moves by
# $(\beta - b)(x_i - \bar x)$. That adds $(\beta - b)^2$ times the input's variance, which is 1, to
# the MSE. So, apart from a constant,
#
# $$L(\beta) = \tfrac12(\beta - b)^2 + \lambda|\beta|.$$
#
# The first part is a bowl, lowest at $b$. The second is a V, lowest at zero. Here are both, and
# their sum, for $b = 0.5$. Watch the lowest point as $\lambda$ grows.

# %%
beta = np.linspace(-0.4, 0.9, 261)
fig, axes = plt.subplots(1, 3, figsize=(9, 3.4), sharey=True)
lowest = []
for ax, penalty in zip(axes, [0.1, 0.3, 0.8], strict=True):
    bowl, charge = (beta - 0.5) ** 2 / 2, penalty * np.abs(beta)
    loss = bowl + charge
    lowest.append(beta[loss.argmin()])
    ax.plot(beta, bowl, "--", color="0.5", label="Misfit (bowl)")
    ax.plot(beta, charge, ":", color="C3", label="Charge (V)")
    ax.plot(beta, loss, color="C2", label="Their sum")
    ax.plot(lowest[-1], loss.min(), "ko")
    ax.set(xlabel="Slope β", title=f"λ = {penalty}: lowest at {abs(lowest[-1]):.1f}")
axes[0].set(ylabel="Loss")
axes[0].legend()
plt.show()

# %% tags=["author"]
assert np.allclose(lowest, [0.4, 0.2, 0])
age = (train["MachineAge"] - train["MachineAge"].mean()) / np.std(train["MachineAge"])
best, level = np.polyfit(age, train["log_price"], 1)
moved, least = (ho.mse(train["log_price"], level + slope * age) for slope in (best + 0.3, best))
assert np.isclose(moved - least, 0.3**2)

# %% [markdown]
# We can find that lowest point exactly. Suppose that $b$ is positive. A negative $\beta$ would be
# worse than zero on both counts, so we need only look at $\beta \ge 0$, where $|\beta| = \beta$.
# There the derivative of the loss is
#
# $$\frac{dL}{d\beta} = (\beta - b) + \lambda, \qquad\text{which is zero at}\qquad \beta = b -
# \lambda.$$
#
# - If $b > \lambda$, that point is positive, and it is the answer. The slope has shrunk by exactly
#   $\lambda$, as in the first two panels.
# - If $b \le \lambda$, the loss rises all the way from $\beta = 0$, as in the third panel. The
#   first small step away from zero gains $b$ in fit and costs $\lambda$, so it is not worth taking.
#   The answer is exactly zero.
#
# A negative $b$ is the mirror image. So the LASSO *shrinks* large slopes and *removes* small ones.
# This rule is called **soft thresholding**.
#
# ### Exercise: Soft thresholding
#
# Write `soft_threshold(slope, penalty)` for one least-squares slope, which may be negative or zero.
# It returns the slope moved towards zero by `penalty`, but never past zero.


# %%
def soft_threshold(slope, penalty):
    """The LASSO's slope for one input with a variance of 1."""
    return np.sign(slope) * max(abs(slope) - penalty, 0.0)


# %%
exercise.function(
    "soft_threshold",
    calls=[(0.9, 0.25), (-0.7, 0.25), (0.1, 0.25), (-0.3, 0.5), (1.5, 0.0), (0.5, 0.5), (0.0, 0.5)],
    hints=[
        "There are three cases: above `penalty`, below `-penalty`, and in between.",
        "Or shrink `abs(slope)`, stop it at zero with `max`, and restore the sign with `np.sign`.",
    ],
    mistakes={
        "Small slopes go, but the survivors must shrink too.": (
            lambda slope, penalty: slope if abs(slope) > penalty else 0.0
        ),
        "A large negative slope should survive, and move up towards zero.": (
            lambda slope, penalty: max(slope - penalty, 0.0)
        ),
        "A small slope overshoots and changes sign. It should stop at zero.": (
            lambda slope, penalty: slope - np.sign(slope) * penalty
        ),
        "The size is right, but a negative slope has lost its sign.": (
            lambda slope, penalty: max(abs(slope) - penalty, 0.0)
        ),
    },
    also=[lambda slope, penalty: slope - np.clip(slope, -penalty, penalty)],
    why="Every slope between `-penalty` and `penalty` becomes exactly zero. That whole range of "
    "zeros is why the LASSO chooses inputs as well as shrinking them.",
    how="Work with the size first: take `penalty` from `abs(slope)`, and let `max` stop it at "
    "zero. Then `np.sign(slope)` puts the original sign back.",
)

# %% [markdown]
# ## Units must not decide
#
# If the input's variance is $s^2$ and not 1, the bowl becomes $\tfrac12 s^2(\beta - b)^2$, and the
# same steps show that the slope moves by $\lambda / s^2$. That looks harmless. Let us apply it, on
# purpose, to an input in whatever units it comes. Here are 300 of the simulated sales for you, with
# each machine's age given twice.

# %%
my_sales = ho.shuffle(train, seed=SEED).head(300)
my_sales = my_sales.assign(years=my_sales["MachineAge"], decades=my_sales["MachineAge"] / 10)

# %% [markdown]
# ### Exercise: The same age, twice
#
# On `my_sales`, find the least-squares slope of `log_price` on `decades`, and soft-threshold it by
# $\lambda / s^2$, where $\lambda = 0.2$ and $s^2$ is the variance of `decades`. Store the result
# in `raw_slope`, converted to log points **per year**. Then, under another name, do the same from
# the column `years`. Should the two agree? Do they?

# %%
per_decade = smf.ols("log_price ~ decades", my_sales).fit().params["decades"]
raw_slope = soft_threshold(per_decade, 0.2 / np.var(my_sales["decades"])) / 10

per_year = smf.ols("log_price ~ years", my_sales).fit().params["years"]
raw_slope, soft_threshold(per_year, 0.2 / np.var(my_sales["years"]))

# %%
exercise.number(
    "raw_slope",
    needs=["soft_threshold"],
    tolerance=0.01,
    starter="""
per_decade = ...  # the least-squares slope
shrunk = ...  # soft-thresholded, still per decade
raw_slope = ...
raw_slope
""",
    hints=[
        "Fit, shrink, and only then convert. A year has a tenth of a decade's effect.",
        'The amount to shrink by is `0.2 / np.var(my_sales["decades"])`.',
    ],
    mistakes={
        "That is the effect of a decade. Convert it to one year.": lambda: raw_slope * 10,
        "The conversion went the wrong way: a year has less effect than a decade.": (
            lambda: raw_slope * 100
        ),
        "Divide λ by the variance of `decades`, not by its standard deviation.": (
            lambda: soft_threshold(per_decade, 0.2 / np.std(my_sales["decades"])) / 10
        ),
        "Nothing is left of the slope. Shrink it while it is still per decade, then convert.": (
            lambda: soft_threshold(per_decade / 10, 0.2 / np.var(my_sales["decades"]))
        ),
        "That slope is from the column `years`. Store the one that comes from `decades`.": (
            lambda: soft_threshold(per_year, 0.2 / np.var(my_sales["years"]))
        ),
        "The variance of `decades` is not 1, so the slope does not move by λ itself.": (
            lambda: soft_threshold(per_decade, 0.2) / 10
        ),
    },
    also=[lambda: soft_threshold(per_decade, 0.2 / my_sales["decades"].var()) / 10],
    why="The two should agree, and they do not. Measured in decades, age has a hundredth of the "
    "variance, so the same penalty shrinks its effect far more.",
    how="Fit `log_price ~ decades`, and pass its slope to `soft_threshold` with the penalty "
    '`0.2 / np.var(my_sales["decades"])`. The result is per decade, so divide it by 10.',
)

# %% tags=["author"]
assert 0 < raw_slope / soft_threshold(per_year, 0.2 / np.var(my_sales["years"])) < 0.7

# %% [markdown]
# The tractors and the penalty are the same, yet a change of units has wiped out much of the effect
# of age. A slope per decade is ten times a slope per year, so it is charged ten times as much.
# Least squares never cared about units, but a penalty does.
#
# The repair is to **standardise** each input: subtract its mean and divide by its standard
# deviation, $z = (x - \bar x)/s$. Every input then has a variance of 1, and each slope is the
# effect of one standard deviation.
#
# ### Exercise: Standardise first
#
# Standardise `decades` in `my_sales`, find the least-squares slope of `log_price` on the result,
# and soft-threshold it with $\lambda = 0.2$. Convert that to log points **per year**, and store it
# in `fair_slope`. Would starting from `years` now change anything?

# %%
standardised = my_sales.assign(
    z=(my_sales["decades"] - my_sales["decades"].mean()) / np.std(my_sales["decades"])
)
per_sd = smf.ols("log_price ~ z", standardised).fit().params["z"]
fair_slope = soft_threshold(per_sd, 0.2) / np.std(my_sales["years"])
fair_slope

# %%
exercise.number(
    "fair_slope",
    needs=["soft_threshold"],
    tolerance=0.01,
    hints=[
        "The shrunken slope is per standard deviation. How many years is one standard deviation?",
        "Add a column `z` with `assign`, fit `log_price ~ z`, shrink, then divide by that number.",
    ],
    mistakes={
        "That is the effect of one standard deviation. Convert it to one year.": (
            lambda: soft_threshold(per_sd, 0.2)
        ),
        "That is the effect of a decade. Convert it to one year.": lambda: fair_slope * 10,
        "The shrunken slope is per standard deviation, which is not ten years. How long is it?": (
            lambda: soft_threshold(per_sd, 0.2) / 10
        ),
        "To go from one standard deviation to one year, divide by its length. Do not multiply.": (
            lambda: soft_threshold(per_sd, 0.2) * np.std(my_sales["decades"]) / 10
        ),
        "That is the least-squares slope. Shrink it before you convert it.": (
            lambda: per_sd / np.std(my_sales["years"])
        ),
    },
    also=[
        lambda: ho.lasso_cv("log_price ~ years", my_sales).coef(0.2)["years"],
        lambda: soft_threshold(per_sd * np.sqrt(300 / 299), 0.2) / my_sales["years"].std(),
    ],
    why="Years and decades give the very same column `z`, so the units no longer matter. Each "
    "input is now charged for its effect per standard deviation.",
    how="Make `z` by subtracting the mean of `decades` and dividing by its standard deviation. "
    "Shrink the slope on `z` by 0.2. That is per standard deviation, so divide by the "
    "standard deviation of `years`.",
)

# %% [markdown]
# ## The path
#
# With many inputs there is no single formula, but the same rule still solves the problem. Hold
# every slope but one fixed, and soft-threshold that one against what the others leave unexplained.
# Move on to the next slope, and keep going round until nothing changes. This is called *coordinate
# descent*. `ho.lasso_cv` finds the LASSO's slopes for up to 100 penalties. It standardises the
# inputs for you, and reports slopes in their original units.

# %%
lasso = ho.lasso_cv(wide, train)

# %%
ax = ho.plots.lasso_path(lasso)
ax.set(ylabel="Slope (log points)", title="Simulated tractor auctions")
ax.figure.set_size_inches(9.5, 4.4)
plt.show()

# %% [markdown]
# Each line is one slope, and together they are the **path**. Read it from right to left. At the
# largest penalty every slope is zero, and each tractor is predicted at the mean. As the penalty
# falls, old age enters first. At the far left, hundreds of interactions have fanned out. The
# two upright lines belong to the next section.
#
# Now move the penalty yourself. How few slopes give a useful guide? Which kind of slope goes first
# as you raise the penalty?


# %%
def draw_lasso(penalty=0.02):
    slopes = lasso.coef(penalty).drop("Intercept")
    position, is_interaction = np.arange(len(slopes)), slopes.index.str.contains(":")
    _, (left, right) = plt.subplots(1, 2, figsize=(9.5, 4), width_ratios=[3, 2])
    for name, kind, colour in [
        ("Main effects", ~is_interaction, "C2"),
        ("Interactions", is_interaction, "C3"),
    ]:
        label = f"{name}: {(slopes[kind] != 0).sum()} of {kind.sum()} kept"
        left.vlines(position[kind], 0, slopes[kind], color=colour, linewidth=1.2, label=label)
    left.set(xlabel="Column of the wide model", ylabel="Slope (log points)", ylim=(-1.3, 1.3))
    left.set(title=f"Simulated tractor auctions, λ = {penalty:g}")
    left.legend(loc="lower right")

    predicted = lasso.predict(train, penalty)
    ho.plots.actual_vs_predicted(train["log_price"], predicted, color=ho.plots.TRAIN, ax=right)
    right.set(xlabel="Predicted log price", ylabel="Actual log price")
    right.set(title=f"Training RMSE {ho.rmse(train['log_price'], predicted):.3f}")
    plt.show()


stops = [0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
ho.plots.slider(draw_lasso, penalty=stops)

# %% tags=["author"]
entered = lasso.coefs.drop(columns="Intercept").ne(0)
assert not entered.iloc[0].any() and entered.iloc[-1].sum() > 500
assert list(entered.columns[entered.iloc[1]]) == ["age_band[T.16+]"]
assert np.allclose(lasso.predict(test, 0.5), train["log_price"].mean())
columns = pd.DataFrame(wide_fit.model.exog, index=train.index, columns=wide_fit.params.index)
assert np.all(np.diff([ho.rmse(train["log_price"], columns @ lasso.coef(s)) for s in stops]) > 0)

# %% [markdown]
# ## Choosing the penalty
#
# Training error always prefers a smaller penalty, just as it preferred a higher degree in
# lesson 04. The remedy is the same: cross-validation. `ho.lasso_cv` has already fitted the whole
# path ten more times, each time leaving out one fold, and standardising without it so that nothing
# leaks.

# %%
ax = ho.plots.cv_curve(lasso)
ax.set(ylim=(0.05, 0.09), ylabel="Cross-validated MSE of log price")
ax.set(title="Simulated tractor auctions (the curve goes on rising to the right)")
plt.show()

for rule, picked in [("min", lasso.lambda_min), ("1se", lasso.lambda_1se)]:
    print(f"lambda_{rule} = {picked:.4f} keeps {(lasso.coef(rule).iloc[1:] != 0).sum()} slopes")

# %% tags=["author"]
assert lasso.path["penalty"].min() < lasso.lambda_min < lasso.lambda_1se
assert (lasso.coef("1se") != 0).sum() < (lasso.coef("min") != 0).sum()

# %% [markdown]
# To the left the model overfits, and to the right it is shrunk too far. The lowest point is
# `lambda_min`. But each point is only a mean over ten folds, and the band shows its standard error.
# A simpler model whose error is that close to the lowest might really do as well. The
# **one-standard-error rule** sets a ceiling at the lowest error plus that point's own standard
# error. `lambda_1se` is the largest penalty whose error stays under it.
#
# ### Exercise: The one-standard-error rule
#
# Write `one_se_penalty(path)`, which returns that penalty. Like `lasso.path`, the table `path` has
# the columns `penalty`, `cv_mse` and `cv_se`. Its rows may come in any order. Try your function on
# `lasso.path`.


# %%
def one_se_penalty(path):
    """The largest penalty whose error is within one standard error of the lowest."""
    best = path.loc[path["cv_mse"].idxmin()]
    return path.loc[path["cv_mse"] <= best["cv_mse"] + best["cv_se"], "penalty"].max()


# %%
toy_path = pd.DataFrame(
    {
        "penalty": [1.6, 0.8, 0.4, 0.2, 0.1, 0.05, 0.025],
        "cv_mse": [9.0, 5.6, 5.4, 5.2, 5.0, 5.05, 6.5],
        "cv_se": [1.5, 1.2, 0.7, 0.6, 0.5, 0.25, 0.6],
    }
)
other_path = pd.DataFrame(
    {
        "penalty": [0.01, 0.03, 0.09, 0.27, 0.81],
        "cv_mse": [2.15, 2.0, 2.1, 2.6, 4.0],
        "cv_se": [0.05, 0.2, 0.3, 0.7, 0.9],
    }
)


def under_ceiling(path):
    return path[path["cv_mse"] <= path["cv_mse"].min() + path["cv_se"][path["cv_mse"].idxmin()]]


exercise.function(
    "one_se_penalty",
    points=2,
    calls=[(toy_path,), (other_path,)],
    hints=[
        "Find the best row, work out the ceiling from it, then keep the rows under the ceiling.",
        '`path.loc[path["cv_mse"].idxmin()]` is the best row.',
    ],
    mistakes={
        "That is `lambda_min`. Go on to larger penalties that do nearly as well.": (
            lambda path: path["penalty"][path["cv_mse"].idxmin()]
        ),
        "The smallest penalty under the ceiling gives the most complex model, not the simplest.": (
            lambda path: under_ceiling(path)["penalty"].min()
        ),
        "There is one ceiling for all rows: use the standard error of the best row only.": (
            lambda path: path["penalty"][path.cv_mse <= path.cv_mse.min() + path.cv_se].max()
        ),
        "Use the standard error of the row with the lowest error. It need not be the smallest.": (
            lambda path: path["penalty"][path.cv_mse <= path.cv_mse.min() + path.cv_se.min()].max()
        ),
        "Find the best row by `cv_mse` alone, and only then add its standard error.": (
            lambda path: path["penalty"][path.cv_mse <= (path.cv_mse + path.cv_se).min()].max()
        ),
        "Use the standard error of the best row, not the average over all rows.": (
            lambda path: path["penalty"][path.cv_mse <= path.cv_mse.min() + path.cv_se.mean()].max()
        ),
        "The first row under the ceiling need not have the largest penalty: any order may come.": (
            lambda path: under_ceiling(path)["penalty"].iloc[0]
        ),
        "That always answers for `lasso`. Work from the argument, `path`.": (
            lambda path: lasso.lambda_1se
        ),
    },
    also=[lambda path: under_ceiling(path).sort_values("penalty")["penalty"].iloc[-1]],
    why="The rule gives up a little estimated accuracy, no more than the noise in the estimate, "
    "for a model with fewer slopes. It is a convention, and `lambda_min` usually predicts "
    "slightly better.",
    how="`idxmin` finds the row with the lowest `cv_mse`. That row's error plus its own `cv_se` "
    "is the ceiling. Keep the rows at or under it, and take their largest penalty.",
)

# %% tags=["author"]
assert one_se_penalty(lasso.path) == lasso.lambda_1se

# %% [markdown]
# Outside this course, you would use scikit-learn. It takes a table of numbers in place of a
# formula, calls the penalty `alpha`, and does not standardise unless you ask. Given our columns and
# our penalty, it makes the same predictions, up to the point at which each solver stops. (Its
# `LassoCV` also chooses the penalty, as lesson 14 will show.)

# %%
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# %%
design = wide_fit.model.exog[:, 1:]  # without the intercept's column
standard = make_pipeline(StandardScaler(), Lasso(alpha=lasso.lambda_min))
standard.fit(design, train["log_price"])
disagreement = np.abs(standard.predict(design) - lasso.predict(train)).max()
print(f"The two fits differ by at most {disagreement:.3f} log points.")

# %% tags=["author"]
assert disagreement < 0.005

# %% [markdown]
# The test rows have played no part so far. `lasso.predict` uses `lambda_min`, unless you pass it
# `penalty="1se"` or a number. Before you look at the errors, rank the three models twice: on the
# training rows and on the test rows.

# %%
models = {"Plain, least squares": plain_fit, "Wide, least squares": wide_fit, "Wide, LASSO": lasso}
tractor_errors = {}
for name, model in models.items():
    for sample, rows in {"train": train, "test": test}.items():
        actual, predicted = rows["log_price"], model.predict(rows)
        tractor_errors[sample, name] = [ho.mae(actual, predicted), ho.rmse(actual, predicted)]
tractor_errors = pd.DataFrame(tractor_errors, index=["MAE", "RMSE"]).T
tractor_errors.loc[["train", "test"]].rename_axis(["Simulated sales", "Model"]).round(3)

# %% tags=["author"]
in_training, in_test = tractor_errors.loc["train"], tractor_errors.loc["test"]
assert (in_training.idxmin() == "Wide, least squares").all()
assert (in_test.idxmax() == "Wide, least squares").all()
assert (in_test.idxmin() == "Plain, least squares").all()
excess = in_test - in_test.loc["Plain, least squares"]
assert (excess.loc["Wide, LASSO"] < excess.loc["Wide, least squares"] / 3).all()
squares = pd.DataFrame({n: (test["log_price"] - m.predict(test)) ** 2 for n, m in models.items()})
behind = squares.sub(squares["Wide, LASSO"], axis="index")
assert abs(behind["Plain, least squares"].mean()) < 2 * behind["Plain, least squares"].sem()
assert behind["Wide, least squares"].mean() > 3 * behind["Wide, least squares"].sem()

# %% [markdown]
# On the wide model, least squares wins in training and loses in test, by both measures. The LASSO's
# slopes are pulled towards zero, which is a bias. In return they depend much less on the luck of a
# few sales, which is less variance, and here that is a good trade.
#
# Now look at the plain model. It is slightly ahead of the LASSO, though by less than these 745 test
# sales can tell from luck. So the LASSO undid the damage from 600 doubtful columns, and gained
# nothing by having them. Was there anything in them to find?
#
# ## What did it find?
#
# With real sales we could only guess. For the simulation, `ho.datasets.tractor_effects()` lists the
# true effects. Just five interactions are real.

# %%
truth = ho.datasets.tractor_effects()
real = truth[truth["variable"].str.contains(":")].copy()
real["term"] = [
    "{0}[T.{2}]:{1}[T.{3}]".format(*variable.split(":"), *level.split(":"))
    for variable, level in zip(real["variable"], real["level"], strict=True)
]
real = real.set_index("term")["effect"]

kept = lasso.coef()[lambda slopes: slopes.index.str.contains(":") & (slopes != 0)]
print(f"The LASSO kept {len(kept)} interactions.")
pd.DataFrame({"true (simulated)": real, "LASSO": lasso.coef()[real.index]}).round(3)

# %% tags=["author"]
assert len(real) == 5 and (kept[real.index] / real > 0).all()
assert (kept[real.index].abs() < real.abs()).sum() == 4
assert len(kept) > 200
assert not set(kept.abs().nlargest(10).index) & set(real.index)

# %% [markdown]
# It found all five, each with the right sign, and shrank most of them. In the simulation, Georgia
# does pay more for sub-model R. But the LASSO also kept over 200 interactions whose true effect is
# zero, and none of the ten largest that it kept is real. Without the truth, you could not tell
# which to believe.
#
# Cross-validation chose the penalty to predict well, and a false term that touches a few sales does
# little harm to predictions. As in lesson 06, *chosen* does not mean *real*, and refitting the
# chosen terms on the same rows would give invalid p-values.
#
# ### Exercise: Estimates against the truth
#
# How well did it recover the year effects? For each year from 1990 to 2012, scatter the LASSO's
# slope at `lambda_min` (y) against the true, simulated effect (x). Leave out 1989, the baseline.
# Label both axes, and store the Axes in `year_plot`. Add the line of equality if you like. Do the
# points fall evenly around it?

# %%
true_years = truth[truth["variable"] == "saleyear"].iloc[1:]
year_terms = [f"C(saleyear)[T.{year}]" for year in true_years["level"]]
true_years = true_years.set_axis(year_terms)  # the true values are in its column "effect"

_, year_plot = plt.subplots()
year_plot.scatter(true_years["effect"], lasso.coef()[year_terms])
year_plot.axline((0, 0), slope=1, color="grey", linestyle="--")
year_plot.set(xlabel="True effect (log points)", ylabel="LASSO slope (log points)")
year_plot.set(title="Year effects in the simulated tractor auctions")
plt.show()


# %%
def against_truth(estimates, x=true_years["effect"]):
    ax = sns.scatterplot(x=x, y=estimates[year_terms], ax=plt.subplots()[1])
    ax.set(xlabel="True", ylabel="Estimated")
    return ax


exercise.figure(
    "year_plot",
    points=2,
    tolerance=0.01,
    starter="""
true_years = truth[truth["variable"] == "saleyear"].iloc[1:]
year_terms = [f"C(saleyear)[T.{year}]" for year in true_years["level"]]
true_years = true_years.set_axis(year_terms)  # the true values are in its column "effect"

year_plot = ...
""",
    hints=[
        "`lasso.coef()` is a Series labelled by term, and `year_terms` holds the labels you need.",
        "`sns.scatterplot(x=..., y=...)` takes two Series, and returns an Axes for you to label.",
    ],
    mistakes={
        "Those are the slopes at `lambda_1se`.": lambda: against_truth(lasso.coef("1se")),
        "The years themselves are along the bottom. Put their true effects there.": (
            lambda: against_truth(lasso.coef(), x=true_years["level"].astype(int))
        ),
        "Those are the plain model's least-squares slopes. Use the LASSO's.": (
            lambda: against_truth(smf.ols(plain, train).fit().params)
        ),
    },
    also=[lambda: against_truth(lasso.coef(lasso.lambda_min))],
    why="The points rise with the truth, but nearly all lie above the line of equality. The "
    "LASSO's errors are not just noise: they lean one way.",
    how="`lasso.coef()` is labelled by term, so `[year_terms]` picks the 23 year slopes in "
    'order. Scatter them against `true_years["effect"]`, and label the axes.',
)

# %% tags=["author"]
year_slopes = lasso.coef()[year_terms].to_numpy()
assert np.corrcoef(year_slopes, true_years["effect"])[0, 1] > 0.8
assert (year_slopes > true_years["effect"]).sum() >= 21
assert (true_years["effect"] < 0).mean() > 0.8 and abs(np.median(year_slopes)) < 0.01
assert (train["saleyear"] == 1989).sum() == 52
year_truth = pd.Series([0, *true_years["effect"]], index=range(1989, 2013))
from_2005 = [2005, *year_truth.index.drop(2005)]
rebased = ho.lasso_cv(wide, train.assign(saleyear=pd.Categorical(train["saleyear"], from_2005)))
rebased_slopes = rebased.coef()[[f"C(saleyear)[T.{year}]" for year in from_2005[1:]]]
lean = rebased_slopes.mean() - (year_truth[from_2005[1:]] - year_truth[2005]).mean()
assert abs(lean) < 0.02 and (year_slopes - true_years["effect"]).mean() > 0.08

# %% [markdown]
# The years come out in roughly the right order, but nearly all too high. Why? Each true effect is
# measured from 1989, which was a dear year, so most of them are negative. To report them
# faithfully, the LASSO would have to pay for some twenty negative slopes.
#
# It has a cheaper way to make almost the same predictions. The intercept is free, so it can serve
# as the level of a *typical* year. Most years then need only a small slope. Only 52 of our sales
# are from 1989, so getting their level wrong costs little. But each slope is now in effect measured
# from a typical year, and not from dear 1989, so they nearly all look too high. Make a typical year
# such as 2005 the baseline, and this lean disappears.
#
# In lesson 03, the choice of baseline changed no prediction. Under a penalty it does, because the
# baseline is what every other level is shrunk towards.
#
# ### Exercise: Answer the dealer
#
# The dealer spots a large negative slope for one state in one month of the (simulated) auctions,
# and plans her buying round it. In three or four sentences, tell her how far to trust it, how she
# could check it, and which model you would give her for everyday pricing.

# %% [markdown]
# She should not trust it yet: the LASSO kept over 200 interactions when only five were real, and
# its largest were false. The penalty was chosen for prediction, so being kept is no test of an
# effect. She could name this one interaction in advance and estimate it by least squares on sales
# that the LASSO never saw. For everyday pricing I would give her the plain model, which is far
# simpler and did at least as well as the LASSO on the test sales.

# %%
exercise.written(
    "dealer_advice",
    points=3,
    rubric=[
        "Says that a kept term need not be real, citing the false interactions (1 point).",
        "Proposes estimating the effect on rows that played no part in choosing it (1 point).",
        "Recommends a model on the evidence of the test errors, not the training errors (1 point).",
    ],
)

# %% [markdown]
# ## Your turn: real houses
#
# These are real sales of houses in Ames, Iowa. Imagine an appraiser who is new in town and has seen
# only a tenth of them. Twelve measurements with all their pairwise interactions make 78 slopes, to
# be learnt from 293 houses.

# %%
ames = ho.datasets.ames()
ames = ames.assign(log_price=np.log(ames["Sale_Price"]))
ames_train, ames_test = ho.random_split(ames, train=0.1, seed=SEED)

areas = "Gr_Liv_Area + Total_Bsmt_SF + Lot_Area + Garage_Area + Wood_Deck_SF + Open_Porch_SF"
counts = "TotRms_AbvGrd + Bedroom_AbvGr + Full_Bath + Half_Bath + Fireplaces"
twelve = f"I(Year_Sold - Year_Built) + {areas} + {counts}"  # the first is the house's age
pairwise = f"log_price ~ ({twelve})**2"

# %% [markdown]
# ### Exercise: Fit the LASSO
#
# Fit the LASSO to the formula `pairwise` on the appraiser's houses, leaving the folds and their
# seed at the defaults. Call it `ames_lasso`, and draw its cross-validation curve to see what the
# penalty gains.

# %%
ames_lasso = ho.lasso_cv(pairwise, ames_train)
ho.plots.cv_curve(ames_lasso)
plt.show()

# %%
exercise.model(
    "ames_lasso",
    rows=ames_train,
    tolerance=0.002,
    hints=[
        "Cross-validation is a part of fitting, so it may see only the training rows.",
        "`ho.lasso_cv` takes a formula and a table, and needs no `.fit()`.",
    ],
    mistakes={
        "That fit has seen every house. Its folds must come from the training rows alone.": (
            lambda: ho.lasso_cv(pairwise, ames)
        ),
        "That is least squares, with no penalty.": lambda: smf.ols(pairwise, ames_train).fit(),
    },
    also=[lambda: ho.lasso_cv(pairwise, data=ames_train, folds=10, seed=1)],
    why="The left end of the curve is close to least squares, and the dip shows what the "
    "penalty saves. All of it was worked out from the appraiser's 293 houses.",
    how="Pass the formula `pairwise` and the table `ames_train` to `ho.lasso_cv`. It "
    "standardises, fits the path and cross-validates in that one call.",
)

# %% [markdown]
# ### Exercise: Hold the contest
#
# Compare `ames_lasso`, at `lambda_min`, with least squares on the same formula and rows. Make
# `ames_errors`, a data frame with the rows `"least squares"` and `"lasso"`, and the columns
# `train_mae`, `train_rmse`, `test_mae` and `test_rmse`, all in log points. Does the pattern from
# the simulated tractors hold?


# %%
def four_errors(predict):
    return {
        f"{sample}_{metric.__name__}": metric(rows["log_price"], predict(rows))
        for sample, rows in {"train": ames_train, "test": ames_test}.items()
        for metric in (ho.mae, ho.rmse)
    }


ames_ols = smf.ols(pairwise, ames_train).fit()
ames_errors = pd.DataFrame(
    {"least squares": four_errors(ames_ols.predict), "lasso": four_errors(ames_lasso.predict)}
).T
ames_errors


# %%
def contest(least_squares, penalised):
    return pd.DataFrame(
        [four_errors(least_squares), four_errors(penalised)], index=["least squares", "lasso"]
    )


exercise.table(
    "ames_errors",
    points=2,
    needs=["ames_lasso"],
    tolerance=0.002,
    hints=[
        "Fit each model once, on `ames_train`, and score its predictions on both samples.",
        "Collect a dictionary of four errors for each model, and pass a list of the two to "
        "`pd.DataFrame`, with `index=`.",
    ],
    mistakes={
        "The LASSO's row uses `lambda_1se`.": (
            lambda: contest(ames_ols.predict, lambda rows: ames_lasso.predict(rows, "1se"))
        ),
        "Least squares was fitted on every house, so its test errors are not test errors.": (
            lambda: contest(smf.ols(pairwise, ames).fit().predict, ames_lasso.predict)
        ),
        "Least squares was refitted on the test houses. Fit once, and predict both samples.": (
            lambda: contest(
                lambda rows: smf.ols(pairwise, rows).fit().fittedvalues, ames_lasso.predict
            )
        ),
    },
    also=[lambda: ames_errors.iloc[::-1, ::-1], lambda: ames_errors.T],
    why="Least squares must win on training RMSE, since that is what it minimises. On the test "
    "houses it usually loses, often badly, because 79 coefficients are too many for 293 "
    "sales.",
    how="Fit least squares once, on `ames_train`. For each model, predict both samples and "
    "apply `ho.mae` and `ho.rmse`. A dictionary of those four errors per model becomes a "
    "row of the table.",
)

# %% tags=["author"]
assert len(ames_train) == 293 and len(ames_ols.params) == 79
assert ames_errors["train_rmse"].idxmin() == "least squares"
contests = []
for seed in range(1, 9):
    seen, unseen = ho.random_split(ames, train=0.1, seed=seed)
    rivals = [smf.ols(f, seen).fit() for f in (pairwise, f"log_price ~ {twelve}")]
    rivals += [ho.lasso_cv(pairwise, seen)]
    rivals += [ho.lasso_cv(f"log_price ~ {ho.all_but(ames, 'log_price', 'Sale_Price')}", seen)]
    contests.append([ho.rmse(unseen["log_price"], rival.predict(unseen)) for rival in rivals])
contests = pd.DataFrame(contests, columns=["wide", "plain", "lasso", "everything"])
assert (contests["lasso"] < contests["wide"]).all()
assert abs(contests["lasso"].mean() / contests["plain"].mean() - 1) < 0.05
assert (contests.idxmin(axis="columns") == "everything").all()

# %% [markdown]
# As with the tractors, the LASSO repairs the wide model and goes no further: over many such
# samples, least squares on the twelve measurements alone does about as well. To do better we need
# new information, and not more ways of combining the old.
#
# Those twelve measurements say nothing of neighbourhood, materials or condition. The whole table
# has 73 inputs, which make nearly as many columns as the appraiser has houses. That would be
# hopeless for least squares. The LASSO can use them all, and gives a slope of zero to any level
# that her houses lack.
#
# ### Exercise: Offer it everything
#
# Fit a LASSO for `log_price` on `ames_train`, with the default folds. Use all 73 inputs, without
# interactions. Store its RMSE on `ames_test` at `lambda_min`, in log points and unrounded, in
# `everything_rmse`. Think about which columns are not inputs.
#
# Keep the inputs in the table's order, as `ho.all_but` does. When two rare levels mark exactly the
# same training houses, the LASSO cannot tell them apart, and their order decides the slopes.

# %%
everything = f"log_price ~ {ho.all_but(ames, 'log_price', 'Sale_Price')}"
full_lasso = ho.lasso_cv(everything, ames_train)
everything_rmse = ho.rmse(ames_test["log_price"], full_lasso.predict(ames_test))
everything_rmse

# %%
assert everything.count("+") == 72 and 250 < len(full_lasso.coef()) < 293
exercise.number(
    "everything_rmse",
    points=2,
    tolerance=0.001,
    hints=[
        "An input must be something that you would know before the house is sold.",
        "`ho.all_but(ames, ...)` writes the right side of a formula. Leave out two columns.",
    ],
    mistakes={
        "`Sale_Price` is among your inputs, so the model is reading the answer.": lambda: ho.rmse(
            ames_test["log_price"],
            ho.lasso_cv(f"{everything} + Sale_Price", ames_train).predict(ames_test),
        ),
        "The target is among your inputs, so the model is reading the answer.": lambda: ho.rmse(
            ames_test["log_price"],
            ho.lasso_cv(f"{everything} + log_price", ames_train).predict(ames_test),
        ),
        "That is the error at `lambda_1se`.": (
            lambda: ho.rmse(ames_test["log_price"], full_lasso.predict(ames_test, "1se"))
        ),
        "That is the training error. Score the houses that the appraiser has not seen.": (
            lambda: ho.rmse(ames_train["log_price"], full_lasso.predict(ames_train))
        ),
    },
    why="On most samples this is the lowest test error of all, with nearly as many columns as "
    "houses. The LASSO is at its best when many inputs might matter and you cannot say "
    "which.",
    how="`ho.all_but` lists every column except the two that give away the answer, `log_price` "
    "and `Sale_Price`. Fit `ho.lasso_cv` on `ames_train`, and score its predictions for "
    "`ames_test`.",
)

# %% [markdown]
# ## Take-aways
#
# - With few rows per coefficient, least squares gives wide intervals and poor test errors.
# - The LASSO adds $\lambda \sum_j |\beta_j|$ to the loss. That shrinks slopes and sets some to
#   exactly zero, trading a little bias for less variance.
# - A penalty depends on units, so inputs are standardised first.
# - Cross-validation chooses $\lambda$: `lambda_min` for the lowest estimated error, `lambda_1se`
#   for a simpler model that does nearly as well.
# - The LASSO is a way to predict. The terms that it keeps need not be real, and a well-chosen small
#   model can do just as well.
#
# In the capstone you return to Ames with every tool so far, and the choices are yours.
#
# ## Quiz
#
# ### Quiz: Raising the penalty
#
# You raise $\lambda$ from zero until every slope is gone. What happens to the training RMSE?
#
# - **a.** It falls at first, and then rises.
# - **b.** It falls all the way to the end.
# - **c.** It stays level until a slope reaches zero.
# - **d.** It rises all the way to the end.

# %%
quiz_1 = "d"

# %%
exercise.choice(
    "quiz_1",
    hints=["What does the fit minimise when λ is zero?", "Try the slider again."],
    wrong={
        "a": "That is the usual shape of the error on rows that the model has not seen.",
        "b": "No slopes fit the training rows more closely than those of least squares.",
        "c": "Slopes shrink long before they reach zero, and that changes the predictions.",
    },
    why="At zero penalty the fit is least squares, which has the lowest training error "
    "possible. Each rise in the penalty trades more of that fit for smaller slopes.",
)

# %% [markdown]
# ### Quiz: A change of units
#
# You convert a floor area from square feet to square metres, and run `ho.lasso_cv` again. What
# changes?
#
# - **a.** The area is now more likely to be removed.
# - **b.** Its reported slope, but none of the predictions.
# - **c.** The predictions, but none of the reported slopes.
# - **d.** The penalty that cross-validation chooses.

# %%
quiz_2 = "b"

# %%
exercise.choice(
    "quiz_2",
    hints=["What happens to each input before the penalty?", "In what units are slopes reported?"],
    wrong={
        "a": "That would be so without standardising, as with age in decades.",
        "c": "Slopes are reported in the input's own units, and those have changed.",
        "d": "The standardised column is the same as before, so every fold's error is too.",
    },
    why="Standardising turns both versions into the same column, so the fit is the same. Only "
    "the last step, converting the slope back to the input's units, differs.",
)

# %% [markdown]
# ### Quiz: Two measures of one garage
#
# `Garage_Area` and `Garage_Cars` are strongly correlated, and each predicts price well. The LASSO
# keeps `Garage_Cars`, and gives `Garage_Area` a slope of zero. You remove `Garage_Cars` and refit.
# What do you expect for `Garage_Area`?
#
# - **a.** It gets a positive slope, and the error barely changes.
# - **b.** It stays at zero, and the error barely changes.
# - **c.** It stays at zero, and the error rises sharply.
# - **d.** It gets a positive slope, and the error falls sharply.

# %%
quiz_3 = "a"

# %%
exercise.choice(
    "quiz_3",
    hints=["Why was the area not worth its charge before?", "What is left unexplained now?"],
    wrong={
        "b": "Its zero meant that it added little beside `Garage_Cars`, which has now gone.",
        "c": "The garage still matters, and an input that measures it is still on offer.",
        "d": "It brings much the same information as the input that it replaces, and no more.",
    },
    why="A zero means that an input adds too little beside the others, and not that it has no "
    "effect. Take away the input that stood in for it, and it steps in.",
)

# %% [markdown] tags=["notes"]
# **Timing.** The wide model, 10 minutes; the loss, thresholding and units, 30; the path and the
# penalty, 20; what it found, 10; Ames, 20. Ames works well as homework.
#
# **On the real auctions.** The lesson loads `simulated_tractors()` even when `HELDOUT_DATA` holds
# the originals, because it compares the LASSO with the true effects. To repeat the comparison of
# errors, load `ho.datasets.tractors("TrainAndValid.csv")` in a copy of the notebook, and drop any
# test rows with a level that the training rows lack. Stop before "What did it find?", since real
# sales have no known truth. Remove "simulated" from the titles, and expect neither the prose nor
# the checks on the tractors to hold.
#
# **What students find hard.**
#
# - Why the slope sticks at zero. Draw the bowl and the V separately, and compare their steepness at
#   zero. Then try a squared charge, which has no corner and removes nothing.
# - Converting slopes between years, decades and standard deviations. Have them write the units.
# - That a larger penalty means a simpler model, so these plots run the opposite way to lesson 04's.
# - That `everything_rmse` can move by several per cent when the inputs are reordered. Identical
#   columns may share a slope in any proportion, so the LASSO's solution is not unique.
# - That the plain model does as well as the LASSO. The tractor auctions are simulated with only
#   five small interactions, so this is a fact about the simulation, and no evidence about real
#   tractors.
#
# **Discussion.**
#
# - Which level would you make the baseline for the LASSO: the first, or the most typical?
# - `ho.step` keeps an input while any of its interactions remains, and keeps an input's indicators
#   together. The LASSO does neither. When would that matter?
# - Would you rather hand a client the model at `lambda_min` or at `lambda_1se`?
