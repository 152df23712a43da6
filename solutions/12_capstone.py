# %% [markdown]
# # 12 · Capstone
#
# Imagine that the assessor's office in Ames, Iowa, wants a new way to value houses. It values
# thousands of them and refits every year, so a fitted model is not enough. It wants a *method*: a
# function that learns from whatever sales it is given, and prices any other houses.
#
# The office gives you 2,344 real sales and keeps 586 back. Your function will be scored on those,
# against the rules of thumb that it is meant to replace. Houses with more than 4,000 square feet of
# living area are valued by hand, so there are none among those 586. Owners appeal when a value
# looks wrong, so the office also wants a range for each house, and a short report. How good can you
# make it, and can you say how good it is before you are told?
#
# **You will learn to**
#
# - wrap a whole analysis, from cleaning to prediction, in one function;
# - guard it against levels that its training rows lack;
# - choose among your own ideas by cross-validation, on rows like those of the real job;
# - score a range by its width and its misses together;
# - report a model's accuracy and limits to someone who must rely on it.
#
# **Time:** about 100 minutes, half of it on your own model.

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
# `sales` holds your rows. The rest are public data too, but digging them out would not help you.
# The check and the grader also call your functions on a disguised copy of the data, and a function
# whose prices come from anywhere but the rows it is given earns nothing.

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
spreads = sales.groupby(pd.qcut(sales["Gr_Liv_Area"], 4), observed=True)["Sale_Price"].std()
assert spreads.is_monotonic_increasing

# %% [markdown]
# In dollars, prices fan out as houses grow. A miss of \\$20,000 is a scandal on a cottage and
# nothing much on a mansion, so the office scores relative errors, with the **RMSE of logs**:
#
# $$\sqrt{\frac1n \sum_{i=1}^n \left(\log y_i - \log \hat y_i\right)^2}.$$
#
# A score of 0.10 means misses of roughly 10%. Both $y_i$ and $\hat y_i$ are in dollars. Squared
# errors are smallest when you predict the mean, and here the errors are in logs. So aim at the mean
# *log* price, and exponentiate it. Lesson 02's smearing correction aims at the mean price instead,
# so leave it out.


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
# house: the one whose log is the mean log price in `my_train`. Store its RMSE of logs on `my_test`,
# unrounded, in `constant_error`.

# %%
one_price = np.exp(np.log(my_train["Sale_Price"]).mean())
constant_error = log_rmse(my_test["Sale_Price"], one_price)

# %%
exercise.number(
    "constant_error",
    digits=7,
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
    why="Knowing nothing about a house, you miss by about 0.4 log points. Every score from here "
    "on can be read as a share of that.",
    how="Take the mean of the log prices in `my_train`, and exponentiate it to get one price in "
    "dollars. `log_rmse` compares that price with every price in `my_test`.",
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
    print(*[line for line in str(error).splitlines() if "Landmark" in line])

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
    why="Landmark is no freak: dozens of levels are that thin. Any new batch of houses may "
    "bring a level that training lacked, so the method needs a rule for them.",
    how="`value_counts()` counts the levels of one column, and `(counts < 5).sum()` says how "
    "many are thin. Do that for each categorical column, and add up the results.",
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
# it is not in. It hides the prices of the new rows, as the office will. (scikit-learn calls this
# `cross_val_predict`, as lesson 14 will show.)


# %%
def out_of_fold(method):
    pieces = []
    for rest, fold in ho.kfold(sales, k=5, seed=1):
        result = method(rest, fold.drop(columns="Sale_Price"))
        pieces.append(pd.DataFrame(result).set_axis(fold.index))
    return pd.concat(pieces).loc[sales.index].squeeze()


# %%
checklist_guesses = out_of_fold(method_from(checklist))

# %%
guesses = pd.DataFrame(
    {
        "size": out_of_fold(method_from(size)),
        "place": out_of_fold(method_from(place)),
        "checklist": checklist_guesses,
    }
)
guesses.apply(lambda predicted: log_rmse(sales["Sale_Price"], predicted)).round(3)

# %% [markdown]
# Each rule improves on the last. To improve on the checklist, look at where it goes wrong. Its five
# worst misses are ringed, and listed below the plot.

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
# ### Exercise: Should the giants go?
#
# The three unfinished houses, and two others, have a `Gr_Liv_Area` over 4,000 square feet. Write a
# method that drops such giants from its training rows and then calls `method_from(checklist)`. Get
# `out_of_fold` predictions from it. Score those, and the plain `checklist_guesses`, twice: on all
# of `sales`, and on the houses of at most 4,000 square feet.
#
# Store the four RMSEs of logs, unrounded, in a data frame `giants_table`, with the rows `"kept"`
# and `"dropped"` and the columns `all_houses` and `ordinary`. Does dropping them help?


# %%
def without_giants(train, new):
    return method_from(checklist)(train[train["Gr_Liv_Area"] <= 4000], new)


both = pd.DataFrame({"kept": checklist_guesses, "dropped": out_of_fold(without_giants)})
scored_on = {"all_houses": sales, "ordinary": sales[sales["Gr_Liv_Area"] <= 4000]}
giants_table = pd.DataFrame(
    {
        label: {name: log_rmse(rows["Sale_Price"], both.loc[rows.index, name]) for name in both}
        for label, rows in scored_on.items()
    }
)
giants_table


# %%
def giants_scores(kept, dropped):
    errors = [
        [log_rmse(rows["Sale_Price"], predicted[rows.index]) for rows in scored_on.values()]
        for predicted in (kept, dropped)
    ]
    return pd.DataFrame(errors, index=["kept", "dropped"], columns=list(scored_on))


exercise.table(
    "giants_table",
    points=2,
    digits=4,
    starter="""
    def without_giants(train, new):
        return ...


    giants_table = ...
    """,
    hints=[
        "There are two sets of predictions, each for every house. The two columns differ only in "
        "which of those predictions are scored.",
        "Filter `train` inside your method, and pass `new` on whole. For `ordinary`, apply the "
        "same mask to the prices and to the predictions.",
    ],
    mistakes={
        "Those are training errors. Get the predictions from `out_of_fold`.": lambda: giants_scores(
            method_from(checklist)(sales, sales), without_giants(sales, sales)
        ),
        "The two rows are the same, so nothing was dropped. Fit to the filtered table.": lambda: (
            giants_scores(both["kept"], both["kept"])
        ),
        "Your method learns from `sales`, which holds the houses that it is predicting. Filter "
        "its argument, `train`.": lambda: giants_scores(both["kept"], without_giants(sales, sales)),
    },
    also=[lambda: giants_table.T],
    why="Dropping the giants from training raises the error over all houses and lowers it on "
    "the ordinary ones. One idea, one set of predictions, and two opposite verdicts.",
    how="`without_giants` filters only `train`, so every new house still gets a price. "
    "`out_of_fold` gives one prediction per house for each method. Score each set on all "
    "the rows, and again on the rows of at most 4,000 square feet.",
)

# %% [markdown]
# The answer depends on which houses are scored. A model that has never seen a giant prices giants
# even worse, so over all houses its error rises. But it is no longer bent towards them, so on
# ordinary houses its error falls.
#
# Which column should decide? Not the one that we like better, but the one that matches the job. The
# office values giants by hand, and will score you on ordinary houses. **Cross-validation can only
# choose well if it scores rows like those on which the model will be used.** From here on, we use
# this score.

# %%
ordinary = sales["Gr_Liv_Area"] <= 4000


def cv_error(method):
    """The cross-validated RMSE of logs, on the houses that the office asks about."""
    return log_rmse(sales["Sale_Price"][ordinary], out_of_fold(method)[ordinary])


# %% tags=["author"]
assert (~ordinary).sum() == 5 == (ho.datasets.ames()["Gr_Liv_Area"] > 4000).sum()
change = giants_table.loc["dropped"] - giants_table.loc["kept"]
assert change["all_houses"] > 0 > change["ordinary"]
squares = np.log(both.div(sales["Sale_Price"], axis=0))[ordinary] ** 2
saved = squares["kept"] - squares["dropped"]
assert saved.mean() > 2 * saved.sem()

# %% [markdown]
# ### Exercise: Try one idea
#
# The checklist ignores the land. Add the **log** of `Lot_Area` to it. Train on `my_train`, with the
# levels guarded as the baselines guard them, and store the RMSE of logs on `my_test`, unrounded, in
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
    digits=6,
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
    why="Whichever way your comparison came out, it rests on one split of 469 houses. A few odd "
    "sales in it can outweigh a small real gain.",
    how='Add `" + np.log(Lot_Area)"` to the text of `checklist`, and pass it to `method_from`. '
    "That gives a function, which you call on `my_train` and `my_test` to get prices for "
    "`log_rmse`.",
)


# %% tags=["author"]
def lot_gain(seed):
    train, test = ho.random_split(sales, train=0.8, seed=seed)
    before, after = (method(train, test) for method in (method_from(checklist), with_lot))
    return log_rmse(test["Sale_Price"], before) - log_rmse(test["Sale_Price"], after)


assert lot_gain(1) < 0 < lot_gain(2)
assert [round(cv_error(m), 3) for m in (method_from(checklist), with_lot)] == [0.153, 0.151]

# %% [markdown]
# That depends on your split: on some the land helps, and on others it seems to hurt. By `cv_error`,
# it lowers the error from 0.153 to 0.151. One split is too noisy to judge so small a gain, so use
# `cv_error` for your own ideas.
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
    why="The `obs_ci` ranges hold about as often as promised. The `mean_ci` ranges hold for "
    "fewer than half the houses, because they leave out how far one house strays from the "
    "mean of its kind.",
    how="`summary_frame(alpha=0.1)` gives 90% ranges in logs, so exponentiate them. Test each "
    "price with `.between` on the two `obs_ci` columns. The mean of those True/False values "
    "is the coverage.",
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
# The office needs one number that weighs width against misses. It uses the **interval score**. Each
# range is charged its width, and if the price falls outside, 20 times the distance by which it
# missed:
#
# $$\text{score} = (\text{upper} - \text{lower}) + 20 \times \text{distance outside the range}.$$
#
# A range from \\$150,000 to \\$200,000 scores 50,000 if the house sells inside it, and 250,000 if
# it sells for \\$210,000. The scores are averaged over houses, and lower is better.
#
# Why 20? Suppose that you raise an upper end by one dollar. That always costs 1, and it saves 20
# whenever the price is above the range. So raising it pays as long as more than 1 price in 20 lies
# above, and the best place to stop leaves exactly 5% above. The same goes for the lower end. The
# best score thus belongs to an honest 90% range, and you cannot gain by bluffing. A score with this
# property is called *proper*.


# %%
def interval_score(actual, ranges):
    """The mean interval score of 90% ranges, given as columns lower and upper."""
    outside = (ranges["lower"] - actual).clip(lower=0) + (actual - ranges["upper"]).clip(lower=0)
    return (ranges["upper"] - ranges["lower"] + 20 * outside).mean()


def checklist_ranges(train, new, alpha=0.1):
    train, new = guard_levels(train, new)
    ends = smf.ols(checklist, train).fit().get_prediction(new).conf_int(obs=True, alpha=alpha)
    return pd.DataFrame(np.exp(ends), index=new.index, columns=["lower", "upper"])


def cv_interval_score(method):
    return interval_score(sales["Sale_Price"][ordinary], out_of_fold(method)[ordinary])


# %% tags=["author"]
example = pd.DataFrame({"lower": [150_000], "upper": [200_000]})
assert [interval_score(price, example) for price in (180_000, 210_000)] == [50_000, 250_000]
bluffs = {
    alpha: cv_interval_score(lambda train, new, alpha=alpha: checklist_ranges(train, new, alpha))
    for alpha in (0.01, 0.1, 0.3)
}
assert min(bluffs, key=bluffs.get) == 0.1 and round(bluffs[0.1], -3) == 120_000, bluffs

# %% [markdown]
# ## Your model
#
# Now the choices are yours. You might add inputs that a buyer would care about, log the skewed
# ones, let age bend (lesson 04), try an interaction (03), leave odd sales out of training, or give
# the LASSO everything (11). Look for zeros before you take a log: some houses have no basement, and
# the log of zero stops the fit with a baffling error. Change one thing at a time, judge it by
# `cv_error(predict_prices)`, and keep a note of each score.
#
# In a practice copy, `check` scores you on the office's rows. If you keep changing your model until
# that score improves, you are choosing on the test set, as in lesson 04, and the score will flatter
# you. Settle on a model first, and write down its cross-validated score.
#
# The office's rows were chosen so that no freak decides your mark: the checklist's five worst
# misses are on your side of the split, and so is at least one sale of every level. So expect a
# lower error there than in your cross-validation, and a somewhat larger gain over the checklist.
# Next year's rows will be less kind, so keep the guard.
#
# ### Exercise: Price any house
#
# Write `predict_prices(train, new)`. `train` has the columns of `sales`, and `new` has all of them
# but `Sale_Price`. Return one price in **dollars** for each row of `new`, in the same order. Learn
# from `train` alone: on the disguised copy, prices learnt from `sales`, or by a model fitted
# outside the function, will be wrong.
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
    train, new = guard_levels(train[train["Gr_Liv_Area"] <= 4000], new)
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
        "with the living area and the lot logged. Leaving the giants out of training helps too.",
    ],
    mistakes={
        "Those are log prices. Return dollars.": lambda train, new: np.log(
            method_from(checklist)(train, new)
        ),
        "That is the checklist itself, a sound start. Now give it something that it does not "
        "know.": lambda train, new: method_from(checklist)(train, new),
    },
    also=[as_rounded_array],
    why="Your method beats the office's rules on houses that it never saw. Report your "
    "cross-validated error beside this one: the office's rows are kinder than next year's "
    "will be.",
    how="The solution adds eight inputs to the checklist, about the lot, the basement, the "
    "building and the sale. It drops the giants from `train`, guards the levels of both "
    "tables, fits log price, and exponentiates the predictions.",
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
# They will be judged by the interval score on the rows held back. You earn a point for each target
# that you meet: **5%, 10% and 15% below** the score of the checklist's 90% ranges. Try yours first
# with `cv_interval_score(price_ranges)`, where the checklist scores about 120,000.
#
# You may use `get_prediction`, or build ranges from your model's own held-out misses, or fit the 5%
# and 95% quantiles directly by *quantile regression* (`smf.quantreg`).


# %%
def price_ranges(train, new):
    """Columns `lower` and `upper`: a 90% range in dollars for each row of `new`."""
    fit, new = fit_and_prepare(train, new)
    ends = np.exp(fit.get_prediction(new).summary_frame(alpha=0.1))
    return pd.DataFrame({"lower": ends["obs_ci_lower"], "upper": ends["obs_ci_upper"]})


# %%
def ranges_for_the_mean(train, new):
    train, new = guard_levels(train, new)
    ends = smf.ols(checklist, train).fit().get_prediction(new).conf_int(alpha=0.1)
    return pd.DataFrame(np.exp(ends), index=new.index, columns=["lower", "upper"])


def from_held_out_misses(train, new):
    rest, spare = ho.random_split(train, train=0.7)
    low, high = (spare["Sale_Price"] / predict_prices(rest, spare)).quantile([0.05, 0.95])
    predicted = predict_prices(train, new)
    return pd.DataFrame({"lower": low * predicted, "upper": high * predicted})


held_back = ho.datasets.ames().drop(index=sales.index)
unpriced, true_prices = held_back.drop(columns="Sale_Price"), held_back["Sale_Price"]
office_ranges = checklist_ranges(sales, unpriced)
office_score = interval_score(true_prices, office_ranges)

exercise.intervals(
    "price_ranges",
    points=3,
    needs=["predict_prices"],
    call=(sales, unpriced),
    actual=true_prices,
    level=0.9,
    thresholds=[0.95 * office_score, 0.90 * office_score, 0.85 * office_score],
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
            ranges_for_the_mean
        ),
        "Those ends are log prices. Return dollars.": lambda train, new: np.log(
            checklist_ranges(train, new)
        ),
        "Those are the checklist's own ranges. They cover well, but only a better model can make "
        "them narrower.": lambda train, new: checklist_ranges(train, new),
        "Those are the checklist's 85% ranges. What they save in width, they pay for in misses.": (
            lambda train, new: checklist_ranges(train, new, alpha=0.15)
        ),
    },
    also=[from_held_out_misses],
    why="Your ranges beat the checklist's because your model misses by less. Merely narrowing "
    "them would not have worked, since every miss is charged.",
    how="Reuse the fit from `predict_prices`. `summary_frame(alpha=0.1)` gives each new house a "
    "90% range for its log price in the `obs_ci` columns. Exponentiate them, and name them "
    "`lower` and `upper`.",
)

# %% tags=["author"]
assert 0.85 < true_prices.between(office_ranges["lower"], office_ranges["upper"]).mean() < 0.95
assert np.isclose(
    office_score,
    exercise.interval_score(true_prices, office_ranges["lower"], office_ranges["upper"], 0.9),
)

# %% [markdown]
# ### Exercise: Report to the assessor
#
# In 150 to 250 words, for a reader who knows houses but not regression, say:
#
# - what your method uses, how you chose it, and one idea that you tried and dropped;
# - how far off it typically is, compared with the checklist, and how you know;
# - how wide its ranges are, and how often they hold (`out_of_fold(price_ranges)` gives one for each
#   house in `sales`);
# - which houses it should not be trusted with, and what it does with a level it has not seen.

# %% [markdown]
# The method values a house from 14 facts: the six on your checklist, plus lot size, the year of
# remodelling, the basement's unfinished area and exposure, fireplaces, building type, functional
# defects and the kind of sale. It does not learn from houses over 4,000 square feet, which you
# value by hand, and I left those out of the scores below. I judged each version on sales that it
# had not been shown, by holding out each fifth of the data in turn. I also tried adding the month
# of sale, which made no useful difference.
#
# In that test its error score was 0.131, against the checklist's 0.153. Half of its values were
# within about 6% of the sale price. I chose the model with the same test, so this may flatter it
# slightly. Its 90% ranges held about 93% of prices, and were typically \\$69,000 wide, more for
# dear houses and less for cheap ones.
#
# Do not use it on very large houses, and do not expect it to foresee a forced sale: its worst
# misses were of these kinds. A house in a neighbourhood with fewer than five sales is valued as if
# it stood in North Ames, so check those too. All the sales date from 2006 to 2010, and the method
# should be refitted and tested again before it is used on later years.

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
        "Describes the method that the code really uses (1 point).",
    ],
)


# %% tags=["author"]
def with_month(train, new):
    fit, new = fit_and_prepare(train, new)
    return np.exp(
        smf.ols(f"{fit.model.formula} + C(Mo_Sold)", fit.model.data.frame).fit().predict(new)
    )


prices, all_guesses = sales["Sale_Price"][ordinary], out_of_fold(predict_prices)
my_guesses, my_ranges = all_guesses[ordinary], out_of_fold(price_ranges)[ordinary]
reported = [
    round(log_rmse(prices, my_guesses), 3),
    round(giants_table.loc["kept", "ordinary"], 3),
    round((my_guesses / prices - 1).abs().median(), 2),
    round(prices.between(my_ranges["lower"], my_ranges["upper"]).mean(), 2),
    round((my_ranges["upper"] - my_ranges["lower"]).median(), -3),
]
assert reported == [0.131, 0.153, 0.06, 0.93, 69_000], reported
assert cv_error(with_month) > 0.995 * log_rmse(prices, my_guesses)
assert set(np.log(sales["Sale_Price"] / all_guesses).abs().nlargest(5).index) == set(worst)

# Following `cv_error` must not cost marks: it ranks these methods as the office's rows do.
with_giants = method_from(fit_and_prepare(sales, unpriced)[0].model.formula)
ladder = [method_from(place), method_from(checklist), without_giants, with_giants, predict_prices]
on_folds = pd.Series([cv_error(method) for method in ladder])
on_office = pd.Series([log_rmse(true_prices, method(sales, unpriced)) for method in ladder])
assert on_folds.is_monotonic_decreasing and on_office.is_monotonic_decreasing
assert on_office[4] / on_office[1] < on_folds[4] / on_folds[1] and on_office[3] < targets[2]

# %% [markdown]
# ## Take-aways
#
# - Agree on the score first, and measure simple baselines before you build anything.
# - Put every step that learns from data inside one function, and cross-validate the function.
# - Cross-validate on rows like those of the real job.
# - New rows will bring levels that training lacked. Decide in advance what happens to them.
# - Judge ranges by their width and their misses together, with a proper score.
# - Say where a model fails, as well as how it does on average.
#
# You have now done a whole project. Three lessons remain. Lesson 13 asks how sure we can be of a
# score like yours, lesson 14 sets linear models against more flexible ones, and lesson 15 starts
# from a raw file, with none of our helpers.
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
    why="Each of the 40 scores is part skill and part luck, and picking the best picks good "
    "luck too. The luck does not come along to fresh sales.",
)

# %% [markdown]
# ### Quiz: Dropping the odd sales
#
# You suspect that a few odd sales are tilting your fit. Which is a fair test of leaving them out?
#
# - **a.** Drop them from each fold's training rows, and score the same rows as before.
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
    why="Only the training changes, so any change in the score is due to the model. Which rows "
    "to score is settled by the job, and must be the same for both methods.",
)

# %% [markdown]
# ### Quiz: Ninety per cent of what?
#
# Your ranges cover 90% of 1,000 held-out houses. Among them are 100 old cottages, for which they
# cover only 45. What share do they cover of the other 900?
#
# - **a.** 90%.
# - **b.** 95%.
# - **c.** 85%.

# %%
quiz_3 = "b"

# %%
exercise.choice(
    "quiz_3",
    wrong={
        "a": "Then the total would fall short of 900 houses. Count the houses covered.",
        "c": "The cottages pull the average down, so the others must be above it.",
    },
    hints=["How many houses are covered in all?", "Take away the cottages that are covered."],
    why="855 of the other 900 are covered. An overall 90% can be an average of one group that "
    "is served too well and one that is failed, so check coverage by kind of house.",
)

# %% [markdown] tags=["notes"]
# ## Teaching notes
#
# **Timing.** About 40 minutes for the warm-up, 45 for the two functions and 15 for the report. It
# also works as a week's project, with the warm-up done in class.
#
# **Marking.** The targets are computed from the baselines when the lesson is built. Handing in the
# checklist meets the first. The split's seed was chosen so that every level occurs in `sales` and
# the oddest sales fall there too, so scores on the rows held back are lower than cross-validated
# ones. Those rows are public, but grading calls the functions on a disguised copy, so returning
# their prices earns nothing. Code that rescales those to match `train` would get through, so read
# the two functions when you mark the report. A graded copy shows no score, so students must rely on
# cross-validation.
#
# **What students find hard.** Preparing `train` and forgetting to do the same to `new`; using
# `sales` inside the function, which makes `out_of_fold` look too good; returning logs; taking the
# log of an area that can be zero. Least squares on all 73 inputs is rank-deficient, because "no
# garage" and "no basement" are each recorded in several columns. The LASSO has no `get_prediction`,
# so its users need the second hint on ranges.
#
# Students who score all of `sales`, and not `cv_error`, will conclude that the giants should stay.
# The model answer's inputs meet every target for prices either way.
#
# **For discussion.** Collect everyone's cross-validated and final scores: do they rank the class
# alike? Would the office know `Sale_Condition` for a house that has not been sold? If cheap houses
# tend to be overvalued and dear ones undervalued, who pays too much tax? Would a split by year have
# been a better test?
