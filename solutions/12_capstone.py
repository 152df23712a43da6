# %% [markdown]
# # 12 · Capstone
#
# Imagine that the assessor's office in Ames, Iowa, wants a new way to value houses. It values
# thousands of them and refits every year, so a fitted model is not enough. It wants a *method*: a
# function that learns from whatever sales it is given, and prices any other houses.
#
# The office gives you 2,344 real sales and keeps 586 back. Your function will be scored on those,
# against the rules of thumb that it is meant to replace. Owners appeal when a value looks wrong, so
# the office also wants a range for each house, and a short report. How good can you make it, and
# can you say how good it is before you are told?
#
# **You will learn to**
#
# - wrap a whole analysis, from cleaning to prediction, in one function;
# - guard it against levels that its training rows lack;
# - choose among your own ideas by cross-validation, and check your intervals' coverage;
# - report a model's accuracy and limits to someone who must rely on it.
#
# **Time:** about 90 minutes, half of it on your own model.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.formula.api as smf

import heldout as ho

ho.setup()

# %% tags=["author"]
import warnings

from heldout_grader.authoring import exercise

# %% [markdown]
# ## The brief
#
# `sales` holds your rows. The rest are public data too, and you could dig them out. Leave them
# alone: a score on rows that you have studied tells the office nothing.

# %%
sales = ho.random_split(ho.datasets.ames(), train=0.8, seed=134)[0]
sales.shape

# %% [markdown]
# The target is `Sale_Price`, in dollars, and there are 73 possible inputs. Here are some to start
# from; `sales.info()` lists them all. Areas are in square feet.
#
# | About | Some of the columns |
# |---|---|
# | Size | `Gr_Liv_Area` (living area above ground), `Lot_Area`, `Garage_Cars` |
# | Basement | `Total_Bsmt_SF`, `Bsmt_Unf_SF` (the unfinished part), `Bsmt_Exposure` |
# | Place | `Neighborhood`, `MS_Zoning`, `Condition_1` (nearby roads and railways) |
# | Age, repair | `Year_Built`, `Year_Remod_Add` (last remodelled), `Overall_Cond`, `Functional` |
# | Kind and comforts | `Bldg_Type`, `Fireplaces`, `Full_Bath`, `Central_Air` |
# | The sale | `Year_Sold`, `Sale_Condition` (`Partial` means that the house was not yet finished) |

# %%
fig, (plain, logged) = plt.subplots(1, 2, figsize=(9, 3.8))
for ax in (plain, logged):
    sns.scatterplot(sales, x="Gr_Liv_Area", y="Sale_Price", s=10, alpha=0.4, ax=ax)
plain.set(xlabel="Living area (sq ft)", ylabel="Price ($)")
logged.set(xscale="log", xlabel="Living area (sq ft, log scale)")
logged.set(yscale="log", ylabel="Price ($, log scale)")
logged.set_xticks([500, 1000, 2000, 4000], labels=[500, 1000, 2000, 4000])
logged.set_yticks([20_000, 100_000, 500_000], labels=[20_000, 100_000, 500_000])
logged.minorticks_off()
plt.show()

# %% tags=["author"]
assert sales.shape == (2344, 74) and len(ho.datasets.ames()) - len(sales) == 586
spreads = sales.groupby(pd.qcut(sales["Gr_Liv_Area"], 4))["Sale_Price"].std()
assert spreads.is_monotonic_increasing

# %% [markdown]
# In dollars, prices fan out as houses grow. A miss of \\$20,000 is a scandal on a cottage and
# nothing much on a mansion, so the office scores relative errors, with the **RMSE of logs**:
#
# $$\sqrt{\frac1n \sum_{i=1}^n \left(\log y_i - \log \hat y_i\right)^2}.$$
#
# A score of 0.10 means misses of roughly 10%. Both $y_i$ and $\hat y_i$ are in dollars. Because the
# score is a squared loss on the log scale, the thing to predict is the mean log price: exponentiate
# it, and leave out the smearing correction of lesson 02.


# %%
def log_rmse(actual, predicted):
    return ho.rmse(np.log(actual), np.log(predicted))


# %% [markdown]
# For the warm-up exercises, `SEED` splits your rows once more.

# %%
SEED = 1

# %%
my_train, my_test = ho.random_split(sales, train=0.8, seed=SEED)

# %% [markdown]
# ### Exercise: The score for knowing nothing
#
# A score means little until you know what no effort would earn. Predict a single price for every
# house: the one whose log is the mean log price in `my_train`. Store its RMSE of logs on `my_test`
# in `constant_error`.

# %%
one_price = np.exp(np.log(my_train["Sale_Price"]).mean())
constant_error = log_rmse(my_test["Sale_Price"], one_price)

# %%
exercise.number(
    "constant_error",
    hints=[
        "Take logs, average, and go back to dollars. Only the training rows may choose the price.",
        "`log_rmse` accepts one number, in dollars, as the prediction for every row.",
    ],
    mistakes={
        "That predicts the mean price. The log of a mean is not the mean of the logs.": lambda: (
            log_rmse(my_test["Sale_Price"], my_train["Sale_Price"].mean())
        ),
        "That is the training error. Score the price on `my_test`.": lambda: log_rmse(
            my_train["Sale_Price"], one_price
        ),
        "That price was chosen by looking at the test rows. Choose it from `my_train`.": lambda: (
            np.log(my_test["Sale_Price"]).std(ddof=0)
        ),
        "Your prediction was logged twice. `log_rmse` takes dollars.": lambda: log_rmse(
            my_test["Sale_Price"], np.log(one_price)
        ),
    },
    also=[lambda: ho.rmse(np.log(my_test.Sale_Price), np.log(my_train.Sale_Price).mean())],
)

# %% [markdown]
# ## Houses unlike any you have seen
#
# Location must matter, so `Neighborhood` will be in your model. How much can `sales` teach you
# about each one?

# %%
by_place = sales["Neighborhood"].value_counts(ascending=True)

fig, ax = plt.subplots(figsize=(7.5, 6))
ax.bar_label(ax.barh(by_place.index.str.replace("_", " "), by_place), padding=3, fontsize=9)
ax.set(xlabel="Number of sales")
ax.margins(x=0.08, y=0.01)
ax.grid(axis="y", visible=False)
plt.show()

# %% [markdown]
# Landmark has just one sale. What happens when that house is among the new ones?

# %%
as_text = sales.astype({"Neighborhood": str})
in_landmark = as_text["Neighborhood"] == "Landmark"
elsewhere = smf.ols("np.log(Sale_Price) ~ Neighborhood", as_text[~in_landmark]).fit()
try:
    elsewhere.predict(as_text[in_landmark])
except Exception as error:
    print("Refused:", str(error).strip().splitlines()[-1].split(". ")[0])

# %% tags=["author"]
assert in_landmark.sum() == 1
try:
    elsewhere.predict(as_text[in_landmark])
except Exception as error:
    assert "Landmark" in str(error)
else:
    raise AssertionError("an unseen level was predicted")

# %% [markdown]
# There is no coefficient for Landmark, so the prediction stops with an error, and one house sinks
# the whole batch. (Had the column stayed a pandas category, you would get a warning of a
# rank-deficient design and a meaningless coefficient.) A level with two or three sales is not much
# better off, since its coefficient is mostly noise. Is Landmark a freak?
#
# ### Exercise: Count the thin levels
#
# Go through all the categorical columns of `sales`, which `sales.select_dtypes("category")` picks
# out. How many levels, in all, have **fewer than five** sales? Store the count in `thin_levels`.

# %%
level_counts = [sales[column].value_counts() for column in sales.select_dtypes("category")]
thin_levels = sum((counts < 5).sum() for counts in level_counts)

# %%
exercise.number(
    "thin_levels",
    hints=[
        "Do it for one column first, then add up over the columns.",
        "`sales[column].value_counts() < 5` is true for each thin level, and `.sum()` counts them.",
    ],
    mistakes={
        "That counts the columns with a thin level. Some have several.": lambda: sum(
            (counts < 5).any() for counts in level_counts
        ),
        "That includes the levels with exactly five sales.": lambda: sum(
            (counts <= 5).sum() for counts in level_counts
        ),
        "That pools levels of the same name, such as `Poor`, from different columns. Count each "
        "column by itself.": lambda: (
            sales.select_dtypes("category").melt()["value"].value_counts() < 5
        ).sum(),
        "That adds up the sales in the thin levels. Count the levels themselves.": lambda: sum(
            counts[counts < 5].sum() for counts in level_counts
        ),
    },
    also=[lambda: (sales.select_dtypes("category").melt().value_counts() < 5).sum()],
)

# %% tags=["author"]
assert thin_levels > 24

# %% [markdown]
# In lesson 07 we dropped such rows from both samples. The office cannot: every house needs a value.
# So here is a guard. It counts levels in the training rows alone, and in both tables it replaces
# any level that is thin or unknown with the column's commonest.


# %%
def guard_levels(train, new, least=5):
    """Copies of both tables, in which every level has at least `least` training rows."""
    train, new = train.copy(), new.copy()
    for column in train.select_dtypes(exclude="number"):
        counts = train[column].value_counts()
        known, commonest = counts.index[counts >= least], str(counts.idxmax())
        for table in (train, new):
            table[column] = table[column].astype(str).where(table[column].isin(known), commonest)
    return train, new


_, guarded = guard_levels(sales[~in_landmark], sales[in_landmark])
guarded[["Neighborhood", "Gr_Liv_Area"]]

# %% tags=["author"]
assert guarded["Neighborhood"].item() == "North_Ames"
unguarded = smf.ols("np.log(Sale_Price) ~ Neighborhood", sales[~in_landmark]).exog
assert np.linalg.matrix_rank(unguarded) < unguarded.shape[1]

# %% [markdown]
# The Landmark house will be priced as if it stood in North Ames. That is crude, and where you know
# better you can merge levels yourself first: a house in `Very_Poor` condition is more like a `Poor`
# one than an `Average` one. (`ho.lasso_cv` needs no guard for these columns. It gives a declared
# category with no training rows a coefficient of zero.)
#
# ## The baselines
#
# The office has three rules of thumb. Each becomes a function of the shape that yours must have:
# training rows and new rows in, one price for each new row out.

# %%
size = "np.log(Sale_Price) ~ np.log(Gr_Liv_Area)"
place = size + " + Neighborhood"
checklist = place + " + Year_Built + Total_Bsmt_SF + Garage_Cars + Overall_Cond"


def method_from(formula):
    def method(train, new):
        train, new = guard_levels(train, new)
        return np.exp(smf.ols(formula, train).fit().predict(new))

    return method


# %% [markdown]
# A function of that shape can be cross-validated whole, cleaning and all, which is how lesson 06
# kept selection from leaking. `out_of_fold` predicts each house in `sales` from the four folds that
# it is not in. It hides the prices of the new rows, as the office will.


# %%
def out_of_fold(method):
    pieces = []
    for rest, fold in ho.kfold(sales, k=5, seed=1):
        result = method(rest, fold.drop(columns="Sale_Price"))
        pieces.append(pd.DataFrame(result).set_axis(fold.index))
    return pd.concat(pieces).loc[sales.index].squeeze()


# %%
baselines = {"size": size, "place": place, "checklist": checklist}
guesses = pd.DataFrame({name: out_of_fold(method_from(f)) for name, f in baselines.items()})
guesses.apply(lambda predicted: log_rmse(sales["Sale_Price"], predicted)).round(3)

# %% [markdown]
# Each rule improves on the last. To improve on the checklist, look at where it goes wrong. Its
# five worst misses are ringed, and listed below the plot.

# %%
misses = np.log(sales["Sale_Price"] / guesses["checklist"])
worst = misses.abs().nlargest(5).index

ax = ho.plots.residuals(np.log(sales["Sale_Price"]), np.log(guesses["checklist"]))
ax.scatter(np.log(guesses["checklist"][worst]), misses[worst], s=120, fc="none", ec="black")
ax.set(xlabel="Predicted log price", ylabel="Out-of-fold residual (log points)")
plt.show()

# %%
sales.assign(predicted=guesses["checklist"].round(-3)).loc[
    worst, ["Sale_Price", "predicted", "Gr_Liv_Area", "Sale_Condition"]
]

# %% tags=["author"]
assert guesses.apply(lambda p: log_rmse(sales["Sale_Price"], p)).is_monotonic_decreasing
assert 0.15 < (misses[worst] ** 2).sum() / (misses**2).sum() < 0.19
giants = sales.loc[worst].query("Gr_Liv_Area > 4500")
assert list(giants["Sale_Condition"]) == ["Partial"] * 3 and (misses[worst] < 0).all()
assert list(sales.loc[worst].query("Sale_Price < 14_000")["Sale_Condition"]) == ["Abnorml"] * 2

# %% [markdown]
# These five sales make up about a sixth of the squared error. Three are enormous houses sold
# unfinished, and two are abnormal sales, such as foreclosures, for next to nothing. Remember the
# clerk's typo in lesson 01: under squared loss, a few such rows can tilt a whole fit. Your function
# may leave rows out of its *training*, if that helps. It must still price every new house.
#
# ### Exercise: Try one idea
#
# The checklist ignores the land. Add the **log** of `Lot_Area` to it. Train on `my_train`, with the
# levels guarded as the baselines guard them, and store the RMSE of logs on `my_test` in
# `lot_error`. Then score the plain checklist on the same split. Did the idea help?

# %%
with_lot = method_from(checklist + " + np.log(Lot_Area)")
lot_error = log_rmse(my_test["Sale_Price"], with_lot(my_train, my_test))


# %%
def without_the_guard():
    with warnings.catch_warnings(action="ignore"):
        fit = smf.ols(checklist + " + np.log(Lot_Area)", my_train).fit()
    return log_rmse(my_test["Sale_Price"], np.exp(fit.predict(my_test)))


def with_common_logs():
    train, test = guard_levels(my_train, my_test)
    fit = smf.ols(checklist + " + np.log10(Lot_Area)", train).fit()
    return ho.rmse(np.log(test["Sale_Price"]), fit.predict(test))


exercise.number(
    "lot_error",
    hints=[
        "A formula is text, so you can add a term to `checklist` with `+`.",
        "`method_from(formula)` gives a function. Call it on `my_train` and `my_test`.",
    ],
    mistakes={
        "That adds the lot's area, not its log, so a few huge lots set the slope.": lambda: (
            log_rmse(
                my_test["Sale_Price"], method_from(checklist + " + Lot_Area")(my_train, my_test)
            )
        ),
        "That was trained on all of `sales`, which includes your test rows.": lambda: log_rmse(
            my_test["Sale_Price"], with_lot(sales, my_test)
        ),
        "That is the plain checklist's score. Store the score with the lot added.": lambda: (
            log_rmse(my_test["Sale_Price"], method_from(checklist)(my_train, my_test))
        ),
        "That fit has no guard against thin levels. Pass both tables through `guard_levels` "
        "first, or let `method_from` do it.": without_the_guard,
        "That is cross-validated on all of `sales`. This time, use your one split.": lambda: (
            log_rmse(sales["Sale_Price"], out_of_fold(with_lot))
        ),
    },
    also=[with_common_logs],
)


# %% tags=["author"]
def lot_gain(seed):
    train, test = ho.random_split(sales, train=0.8, seed=seed)
    before, after = (method(train, test) for method in (method_from(checklist), with_lot))
    return log_rmse(test["Sale_Price"], before) - log_rmse(test["Sale_Price"], after)


assert lot_gain(1) < 0 < lot_gain(2)
assert round(log_rmse(sales["Sale_Price"], out_of_fold(with_lot)), 3) == 0.159

# %% [markdown]
# That depends on your split: on some the land helps, and on others it seems to hurt. Over all five
# folds it lowers the error from 0.161 to 0.159. One split is too noisy to judge so small a gain,
# so from here on use `out_of_fold`.
#
# ## A range for each house
#
# The office wants ranges that contain the sale price for 90% of houses. Lesson 05 made such ranges
# with `get_prediction`. Ends that are computed for the log price can simply be exponentiated, since
# a price lies between two numbers exactly when its log lies between their logs.

# %%
safe_train, safe_test = guard_levels(my_train, my_test)
checklist_fit = smf.ols(checklist, safe_train).fit()

# %% [markdown]
# ### Exercise: Do the ranges hold?
#
# Use `checklist_fit` to give each house in `safe_test` a **90%** range. Store the fraction of those
# houses whose price falls inside its range in `my_coverage`.
#
# First do it wrongly, with the `mean_ci` columns of `summary_frame`, and see how often the office
# would be embarrassed. Then repair it.

# %%
bounds = np.exp(checklist_fit.get_prediction(safe_test).summary_frame(alpha=0.1))
my_coverage = safe_test["Sale_Price"].between(bounds["obs_ci_lower"], bounds["obs_ci_upper"]).mean()


# %%
def share_inside(kind, alpha=0.1, undo=np.exp):
    ends = undo(checklist_fit.get_prediction(safe_test).summary_frame(alpha=alpha))
    return (
        safe_test["Sale_Price"].between(ends[f"{kind}_ci_lower"], ends[f"{kind}_ci_upper"]).mean()
    )


exercise.number(
    "my_coverage",
    hints=[
        "A single house has an error term of its own. Which pair of columns allows for it?",
        "`summary_frame(alpha=0.1)` gives 90% ranges, in logs. A column's `.between(low, high)` is "
        "true where it lies inside.",
    ],
    mistakes={
        "Far short of 90%. Those ranges are for the mean of all houses like this one, and leave "
        "out how much a single house differs from that mean.": lambda: share_inside("mean"),
        "Those are 95% ranges, the default. Set `alpha`.": lambda: share_inside("obs", alpha=0.05),
        "Those are `mean_ci` ranges, which are for the mean of similar houses and not for one "
        "house. They are also at the default 95%: set `alpha`.": lambda: share_inside("mean", 0.05),
        "Those are 10% ranges. `alpha` is the share that should fall outside.": lambda: (
            share_inside("obs", alpha=0.9)
        ),
        "No house is inside. Are the prices and the ranges on the same scale?": lambda: (
            share_inside("obs", undo=pd.DataFrame)
        ),
    },
    also=[lambda: round(share_inside("obs"), 3)],
)

# %% tags=["author"]
assert share_inside("mean") < 0.5 and 0.83 < my_coverage < 0.98

# %% [markdown]
# Coverage alone is easy to get: "between nothing and ten million" never misses. A range is useful
# when it is also narrow. Here are the checklist's ranges for 40 of your test houses. Would you be
# content with one of these for your own home?

# %%
forty = safe_test.head(40)
forecast = checklist_fit.get_prediction(forty)
middle = np.exp(forecast.predicted_mean) / 1000
low, high = np.exp(forecast.conf_int(obs=True, alpha=0.1)).T / 1000

fig, ax = plt.subplots()
ax.vlines(middle, low, high, lw=1, label="90% range")
ax.plot(middle, forty["Sale_Price"] / 1000, "o", color=ho.plots.TEST, label="Sale price")
ax.set(xlabel="Predicted price (thousands of $)", ylabel="Price (thousands of $)")
ax.legend()
plt.show()

# %% [markdown]
# ## Your model
#
# Now the choices are yours. You might add inputs that a buyer would care about, log the skewed
# ones, let age bend (lesson 04), try an interaction (03), leave odd sales out of training, or give
# the LASSO everything (11). Look for zeros before you take a log: some houses have no basement, and
# the log of zero stops the fit with a baffling error. Change one thing at a time, keep a note of
# each score, and judge it by
#
# ```python
# log_rmse(sales["Sale_Price"], out_of_fold(predict_prices))
# ```
#
# In a practice copy, `check` scores you on the office's rows. Each time that you change your model
# in reply, you spend a little of them, as we spent the test set in lesson 04. Settle on a model
# first, and write down its cross-validated score.
#
# The office's rows were chosen so that no freak decides your mark: the five odd sales above are on
# your side of the split, and so is at least one sale of every level. Expect a lower error there
# than in your cross-validation, and a larger gain: a model that beats the checklist by 9% here can
# beat it by more than 15% there. Next year's rows will be less kind, so keep the guard.
#
# ### Exercise: Price any house
#
# Write `predict_prices(train, new)`. `train` has the columns of `sales`, and `new` has all of them
# but `Sale_Price`. Return one price in **dollars** for each row of `new`, in the same order. Learn
# from `train` alone, never from `sales` or a model fitted outside the function.
#
# It will be trained on `sales` and scored by RMSE of logs on the rows held back. So will the
# baselines. Each target that you meet earns two points:
#
# 1. an error at least 10% below that of `place`;
# 2. at least 5% below that of `checklist`;
# 3. at least 15% below that of `checklist`.


# %%
def fit_and_prepare(train, new):
    formula = checklist + (
        " + np.log(Lot_Area) + Year_Remod_Add + Bsmt_Unf_SF + Bsmt_Exposure"
        " + Fireplaces + Bldg_Type + Functional + Sale_Condition"
    )
    train, new = guard_levels(train[train["Gr_Liv_Area"] < 4500], new)
    return smf.ols(formula, train).fit(), new


def predict_prices(train, new):
    """A price in dollars for each row of `new`, learnt from `train`."""
    fit, new = fit_and_prepare(train, new)
    return np.exp(fit.predict(new))


# %%
held_back = ho.datasets.ames().drop(index=sales.index)
unpriced, true_prices = held_back.drop(columns="Sale_Price"), held_back["Sale_Price"]
place_error = log_rmse(true_prices, method_from(place)(sales, unpriced))
checklist_error = log_rmse(true_prices, method_from(checklist)(sales, unpriced))
targets = [0.90 * place_error, 0.95 * checklist_error, 0.85 * checklist_error]


def as_rounded_array(train, new):
    fit, new = fit_and_prepare(train, new)
    return np.exp(fit.predict(new)).to_numpy().round(-2)


exercise.scored(
    "predict_prices",
    points=6,
    call=(sales, unpriced),
    actual=true_prices,
    metric="RMSE of logs",
    thresholds=targets,
    hints=[
        "Start from the body of `method` above, and add what the checklist cannot see: how much of "
        "the basement is finished, the lot, the kind of building and of sale. A score above 9 "
        "means that you returned logs.",
        "About 15 well-chosen inputs reach the last target. So does `ho.lasso_cv` on every column, "
        "with the living area and the lot logged. Leaving the enormous unfinished houses out of "
        "training helps with ordinary houses, though your cross-validated score may not show it.",
    ],
    mistakes={
        "Those are log prices. Return dollars.": lambda train, new: np.log(
            method_from(checklist)(train, new)
        ),
        "That is the checklist itself, a sound start. Now give it something that it does not "
        "know.": lambda train, new: method_from(checklist)(train, new),
    },
    also=[as_rounded_array],
)

# %% tags=["author"]
assert held_back.index.intersection(sales.index).empty
for column in sales.select_dtypes("category"):
    assert set(held_back[column]) <= set(sales[column])
assert targets == sorted(targets, reverse=True)
assert log_rmse(true_prices, np.log(predict_prices(sales, unpriced))) > 9
everything = f"{size} + np.log(Lot_Area) + {ho.all_but(sales, 'Sale_Price')}"
assert log_rmse(true_prices, np.exp(ho.lasso_cv(everything, sales).predict(unpriced))) < targets[2]
assert (sales["Total_Bsmt_SF"] == 0).any()
assert checklist_error < log_rmse(sales["Sale_Price"], guesses["checklist"])

# %% [markdown]
# ### Exercise: A range for any house
#
# Write `price_ranges(train, new)`, with the same arguments. Return a data frame with one row for
# each row of `new` and just two columns, `lower` and `upper`: a 90% range for its price, in
# dollars.
#
# On the rows held back, your ranges must cover between 85% and 95% of the prices, and their median
# width must be at least 5% less than that of the checklist's 90% ranges. Try them first with
# `out_of_fold(price_ranges)`. In that test, the checklist's median width is about \\$86,000.


# %%
def price_ranges(train, new):
    """Columns `lower` and `upper`: a 90% range in dollars for each row of `new`."""
    fit, new = fit_and_prepare(train, new)
    ends = np.exp(fit.get_prediction(new).summary_frame(alpha=0.1))
    return pd.DataFrame({"lower": ends["obs_ci_lower"], "upper": ends["obs_ci_upper"]})


# %%
def checklist_ranges(train, new, kind="obs"):
    train, new = guard_levels(train, new)
    ends = smf.ols(checklist, train).fit().get_prediction(new).summary_frame(alpha=0.1)
    return np.exp(pd.DataFrame({end: ends[f"{kind}_ci_{end}"] for end in ("lower", "upper")}))


def from_held_out_misses(train, new):
    rest, spare = ho.random_split(train, train=0.7)
    low, high = (spare["Sale_Price"] / predict_prices(rest, spare)).quantile([0.05, 0.95])
    predicted = predict_prices(train, new)
    return pd.DataFrame({"lower": low * predicted, "upper": high * predicted})


held_back = ho.datasets.ames().drop(index=sales.index)
unpriced, true_prices = held_back.drop(columns="Sale_Price"), held_back["Sale_Price"]
office_ranges = checklist_ranges(sales, unpriced)

exercise.intervals(
    "price_ranges",
    points=3,
    needs=["predict_prices"],
    call=(sales, unpriced),
    actual=true_prices,
    coverage=(0.85, 0.95),
    widest=0.95 * (office_ranges["upper"] - office_ranges["lower"]).median(),
    hints=[
        "A model with smaller errors earns narrower ranges, so reuse the one in `predict_prices`. "
        "A coverage of 0% suggests ends that are still logs, and one far below 90% suggests the "
        "`mean_ci` columns.",
        "With least squares, exponentiate the `obs_ci` columns. With any model, hold out part of "
        "`train`, find the 5% and 95% quantiles of actual / predicted there, and multiply your "
        "predictions by them.",
    ],
    mistakes={
        "Those ranges are for the mean of similar houses. One house strays much further.": (
            lambda train, new: checklist_ranges(train, new, "mean")
        ),
        "Those ends are log prices. Return dollars.": lambda train, new: np.log(
            checklist_ranges(train, new)
        ),
        "Those are the checklist's own ranges. They cover well, but only a better model can make "
        "them narrower.": lambda train, new: checklist_ranges(train, new),
    },
    also=[from_held_out_misses],
)

# %% tags=["author"]
assert 0.85 < true_prices.between(office_ranges["lower"], office_ranges["upper"]).mean() < 0.95
folded_ranges = out_of_fold(checklist_ranges)
assert round((folded_ranges["upper"] - folded_ranges["lower"]).median(), -3) == 86_000

# %% [markdown]
# ### Exercise: Report to the assessor
#
# In 150 to 250 words, for a reader who knows houses but not regression, say:
#
# - what your method uses, how you chose it, and one idea that you tried and dropped;
# - how far off it typically is, compared with the checklist, and how you know;
# - how wide its ranges are, and how often they hold;
# - which houses it should not be trusted with, and what it does with a level it has not seen.

# %% [markdown]
# The method values a house from 14 facts: the six on your checklist, plus lot size, the year of
# remodelling, the basement's unfinished area and exposure, fireplaces, building type, functional
# defects and the kind of sale. It does not learn from houses over 4,500 square feet. I judged each
# version on sales that it had not been shown, by holding out each fifth of the data in turn. I also
# tried adding the month of sale, which made no useful difference.
#
# In that test its error score was 0.146, against the checklist's 0.161. Half of its values were
# within about 7% of the sale price. I chose the model with the same test, so this may flatter it
# slightly. Its 90% ranges held about 93% of prices, and were typically \\$69,000 wide, more for
# dear houses and less for cheap ones.
#
# Have a person value very large or unfinished houses, and do not expect the method to foresee a
# forced sale: its worst misses were of these kinds. A house in a neighbourhood with fewer than five
# sales is valued as if it stood in North Ames, so check those too. All the sales date from 2006 to
# 2010, and the method should be refitted and tested again before it is used on later years.

# %%
exercise.written(
    "report",
    points=5,
    rubric=[
        "Describes the method and a dropped idea, and chose by held-out error (1 point).",
        "Gives a cross-validated error beside the checklist's, in terms a layperson can use "
        "(1 point).",
        "Gives both the coverage and the width of the ranges, from held-out rows (1 point).",
        "Names specific limits, including what happens to an unseen level (1 point).",
        "Matches the code, whose functions learn from `train` alone and never load the rows held "
        "back (1 point).",
    ],
)


# %% tags=["author"]
def with_month(train, new):
    fit, new = fit_and_prepare(train, new)
    return np.exp(
        smf.ols(f"{fit.model.formula} + C(Mo_Sold)", fit.model.data.frame).fit().predict(new)
    )


prices, my_guesses = sales["Sale_Price"], out_of_fold(predict_prices)
my_ranges = out_of_fold(price_ranges)
reported = [
    round(log_rmse(prices, my_guesses), 3),
    round(log_rmse(prices, guesses["checklist"]), 3),
    round((my_guesses / prices - 1).abs().median(), 2),
    round(prices.between(my_ranges["lower"], my_ranges["upper"]).mean(), 2),
    round((my_ranges["upper"] - my_ranges["lower"]).median(), -3),
]
assert reported == [0.146, 0.161, 0.07, 0.93, 69_000], reported
with_giants = method_from(fit_and_prepare(sales, unpriced)[0].model.formula)
assert log_rmse(prices, out_of_fold(with_giants)) < log_rmse(prices, my_guesses)
trimmed_error = log_rmse(true_prices, predict_prices(sales, unpriced))
assert trimmed_error < log_rmse(true_prices, with_giants(sales, unpriced)) < targets[2]
assert log_rmse(prices, out_of_fold(with_month)) > 0.995 * log_rmse(prices, my_guesses)
assert set(np.log(prices / my_guesses).abs().nlargest(5).index) == set(worst)
assert round(1 - reported[0] / reported[1], 2) == 0.09
assert 1 - trimmed_error / checklist_error > 0.15

# %% [markdown]
# ## Take-aways
#
# - Agree on the score first, and measure simple baselines before you build anything.
# - Put every step that learns from data inside one function, and cross-validate the function.
# - New rows will bring levels that training lacked. Decide in advance what happens to them.
# - Judge ranges by their coverage and their width together.
# - Say where a model fails, as well as how it does on average.
#
# You began with a ruler laid across a scatter plot. You will meet models far more flexible than the
# ones in this course, and you can put the same question to every one of them: how well does it do
# on rows that were held out?
#
# ## Quiz
#
# ### Quiz: Forty tries
#
# A colleague tries 40 models, scores each on the office's rows, and reports the best score. What
# should the office expect of that model on fresh sales of the same kind?
#
# - **a.** The same error, since the model was never fitted to the office's rows.
# - **b.** A smaller error, since so many alternatives have been ruled out.
# - **c.** A larger error, since the winner was partly lucky on those rows.

# %%
quiz_1 = "c"

# %%
exercise.choice(
    "quiz_1",
    wrong={
        "a": "Its coefficients never saw those rows, but the choice among the 40 did.",
        "b": "The search may well find a better model. The question is whether its winning score "
        "is a fair estimate.",
    },
    hints=["Each score is part skill and part luck.", "Recall picking the degree in lesson 04."],
)

# %% [markdown]
# ### Quiz: Dropping the odd sales
#
# You suspect that a few odd sales are tilting your fit. Which is a fair test of leaving them out?
#
# - **a.** Drop them from each fold's training rows, and score all the held-out rows.
# - **b.** Drop them from `sales`, and compare the new cross-validated error with the old.
# - **c.** Drop them from `sales`, and compare the new training error with the old.

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    wrong={
        "b": "That also takes the hardest houses out of the exam, so the score would fall even if "
        "the model were no better.",
        "c": "Removing the largest residuals lowers the training error whether or not predictions "
        "improve.",
    },
    hints=["Two errors compare only on the same rows.", "Can the office skip a difficult house?"],
)

# %% [markdown]
# ### Quiz: Ninety per cent of what?
#
# Your ranges cover 90% of the houses held back. A builder asks about unfinished mansions. What does
# that figure let you promise her?
#
# - **a.** About 90% coverage, since each range was computed at that level.
# - **b.** Little, since an average over all houses can hide a badly served group.
# - **c.** More than 90% coverage, since dearer houses are given wider ranges.

# %%
quiz_3 = "b"

# %%
exercise.choice(
    "quiz_3",
    wrong={
        "a": "That level holds for a kind of house only if the model is right about that kind.",
        "c": "Their ranges are wider in dollars, but so are their errors, and a wide range can be "
        "centred in the wrong place.",
    },
    hints=["Which houses make up most of that 90%?", "Look again at the five worst misses."],
)

# %% [markdown] tags=["notes"]
# ## Teaching notes
#
# **Timing.** About 30 minutes for the warm-up, 45 for the two functions and 15 for the report. It
# also works as a week's project, with the warm-up done in class.
#
# **Marking.** The targets are computed from the baselines when the lesson is built. Handing in the
# checklist meets the first. The split's seed was chosen so that every level occurs in `sales` and
# the oddest sales fall there too, so scores on the rows held back are lower than cross-validated
# ones. Those rows are public, and a function could look their prices up: read the two functions
# when you mark the report. A graded copy shows no score, so students must rely on cross-validation.
#
# **What students find hard.** Preparing `train` and forgetting to do the same to `new`; using
# `sales` inside the function, which makes `out_of_fold` look too good; returning logs; taking the
# log of an area that can be zero. Least squares on all 73 inputs is rank-deficient, because "no
# garage" and "no basement" are each recorded in several columns. The LASSO has no `get_prediction`,
# so its users need the second hint on ranges.
#
# Leaving the three giants out of training helps on the office's rows but not in cross-validation,
# which still has to price them. The model answer's inputs meet every target either way.
#
# **For discussion.** Collect everyone's cross-validated and final scores: do they rank the class
# alike? Would the office know `Sale_Condition` for a house that has not been sold? If cheap houses
# tend to be overvalued and dear ones undervalued, who pays too much tax? Would a split by year have
# been a better test?
