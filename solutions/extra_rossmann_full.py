# %% [markdown]
# # Extra · Rossmann at full size
#
# **This notebook needs a download.** Sign in to Kaggle, accept the rules of the [Rossmann Store
# Sales](https://www.kaggle.com/c/rossmann-store-sales/data) competition, and put `train.csv` and
# `store.csv` (or the zip that holds them) in a folder. Then point `HELDOUT_DATA` at that folder: in
# the first code cell, remove the `#` from the `os.environ` line and fill in your path. Set this
# way, it applies to this notebook alone.
#
# Lessons 09 and 10 studied the 100 busiest stores. Do their conclusions hold for all 1,115? The
# full files also say when each store's nearest competitor opened, so we can ask something new:
# **what does a store lose when a rival moves in?**
#
# **You will learn to**
#
# - build an input that changes over time from a table of fixed facts;
# - repeat lesson 09 on a million rows;
# - fit 1,115 store effects, and see where the store's mean falls short.
#
# **Time:** about 30 minutes. Nothing here is marked.

# %%
import os

import matplotlib.pyplot as plt
import pandas as pd
import statsmodels.formula.api as smf

import heldout as ho

ho.setup()
# os.environ["HELDOUT_DATA"] = "~/Downloads/rossmann"

# %% tags=["author"]
from heldout_grader.authoring import exercise

exercise.requires(ho.datasets.has_originals("rossmann"), "the Kaggle Rossmann files")

# %%
if not ho.datasets.has_originals("rossmann"):
    raise FileNotFoundError(
        "This notebook needs Kaggle's Rossmann files. Download train.csv and store.csv, and set "
        "HELDOUT_DATA to their folder in the cell above. "
        f"It is now {os.environ.get('HELDOUT_DATA') or 'not set'}."
    )

days = ho.datasets.rossmann()
stores = ho.datasets.rossmann_stores().set_index("Store")
print(f"{len(days):,} days of {len(stores):,} stores")

# %% [markdown]
# ## When did the competitor arrive?
#
# The store table gives the year and month in which the nearest competitor opened. We build the flag
# that you wrote in lesson 09. We need a date, so we take the 15th, which is never much more than a
# fortnight out. Where the opening is unknown, we assume that the rival has always been there, and
# write 1 January 2000. How many stores rest on that assumption?

# %%
opening = pd.DataFrame(
    {
        "year": stores["CompetitionOpenSinceYear"],
        "month": stores["CompetitionOpenSinceMonth"],
        "day": 15,
    }
)
rival_opened = pd.to_datetime(opening)
print("Unknown openings:", rival_opened.isna().sum())

rival_opened = rival_opened.fillna(pd.Timestamp("2000-01-01"))
days["competition"] = (days["Date"] >= days["Store"].map(rival_opened)).astype(int)

# %% [markdown]
# Nearly a third, so keep it in mind. The rest of the preparation is lesson 09's: the weekday, the
# holiday flags within each store, and only then the removal of closed days.
#
# One thing differs. The figures published for this case study keep the few open days with zero
# sales, so we keep them too. None is in June or July 2015, so RMSPE is safe.

# %%
WEEK = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
days["day"] = pd.Categorical(days["Date"].dt.day_name(), categories=WEEK)

holiday = (days["StateHoliday"] != "0").astype(int).groupby(days["Store"])
days["before"] = holiday.shift(-1, fill_value=0)
days["after"] = holiday.shift(1, fill_value=0)

columns = ["Store", "Date", "day", "competition", "Promo", "before", "after", "Sales"]
train, test = ho.time_split(days.loc[days["Open"] == 1, columns], "Date", at="2015-06-01")
del days, holiday  # Frees their memory for the fits.

store_means = train.groupby("Store")["Sales"].mean()
train["av_sales"] = train["Store"].map(store_means)
test["av_sales"] = test["Store"].map(store_means)

for name, rows in {"Training": train, "Test": test}.items():
    print(f"{name}: {len(rows):,} rows, {(rows['Sales'] == 0).sum()} with zero sales")

# %%
fig, ax = plt.subplots()
ax.hist(store_means, bins=40, color=ho.plots.TRAIN)
ax.set(xlabel="Store's mean training sales per open day (€)", ylabel="Number of stores")
plt.show()

# %% [markdown]
# Lessons 09 and 10 lived in the right-hand tail. A typical store takes less than €7,000 a day.

# %% tags=["author"]
assert len(stores) == 1115 and len(train) == 785_781
assert 0.3 < opening["year"].isna().mean() < 1 / 3
assert 0 < (train["Sales"] == 0).sum() < 100 and (test["Sales"] > 0).all()
assert store_means.median() < 7000

# %% [markdown]
# ## The four regressions
#
# These are lesson 09's, with `competition` in the place of `Promo`. A statsmodels fit holds on to
# several copies of its design matrix, so at this size we keep only what we need from each: its
# coefficients, its R² and its forecasts. We also keep a second table of coefficients for later,
# with standard errors clustered by store, as in lesson 10.

# %%
formulas = {
    "1": "Sales ~ day",
    "2": "Sales ~ day + competition",
    "3": "Sales ~ day + competition + before + after",
    "4": "Sales ~ day + competition + before + after + av_sales",
}
coefficients, clustered, r_squared, forecasts = {}, {}, {}, {}
for name, formula in formulas.items():
    fit = smf.ols(formula, train).fit()
    coefficients[name] = ho.tidy(fit).set_index("term")
    r_squared[name], forecasts[name] = fit.rsquared, fit.predict(test)
    fit = fit.model.fit(cov_type="cluster", cov_kwds={"groups": train["Store"]})
    clustered[f"Regression {name}"] = ho.tidy(fit).set_index("term")
    del fit

estimates = pd.concat({name: table["estimate"] for name, table in coefficients.items()}, axis=1)
estimates.loc["R²"] = r_squared
estimates.style.format(precision=3, na_rep="")

# %% [markdown]
# In regression 1, an open Saturday takes about €2,300 less than an open Sunday, while Monday is
# level with Sunday. Regression 2 says that a store with a competitor takes about €310 less a day.
# Regression 3 adds over €900 on either side of a holiday.
#
# Yet the first three explain only about 5% of the variation. The store's mean lifts that to about
# two thirds, again with a coefficient of almost exactly 1. Does the test period agree?


# %%
def scores(predicted):
    """Three measures of a forecast's error on the test rows."""
    metrics = {"MSE": ho.mse, "RMSE": ho.rmse, "RMSPE": ho.rmspe}
    return pd.Series({name: metric(test["Sales"], predicted) for name, metric in metrics.items()})


forecasts["Store mean alone"] = test["av_sales"]
errors = pd.DataFrame(forecasts).apply(scores).T
errors.round({"MSE": 0, "RMSE": 0, "RMSPE": 4})

# %%
fig, axes = plt.subplots(1, 2, figsize=(9, 4), sharey=True)
for name, ax in zip(["3", "4"], axes, strict=True):
    ho.plots.actual_vs_predicted(test["Sales"], forecasts[name], ax=ax)
    ax.set(xlabel="Predicted sales (€)", ylabel="Actual sales (€)", title=f"Regression {name}")
plt.show()

# %% [markdown]
# It is lesson 09's story again. The calendar alone has an RMSPE of 51%, the store's mean alone has
# 32%, and the two together have 27%.


# %% tags=["author"]
def as_published(value, printed):
    return round(value, len(printed.partition(".")[2])) == float(printed)


published = {
    ("1", "Intercept", "estimate"): "8208.79",
    ("1", "Intercept", "std_error"): "52.41",
    ("1", "day[T.Monday]", "estimate"): "-17.84",
    ("1", "day[T.Saturday]", "estimate"): "-2321.77",
    ("2", "Intercept", "estimate"): "8505.12",
    ("2", "competition", "estimate"): "-313.04",
    ("2", "competition", "std_error"): "11.85",
    ("3", "Intercept", "estimate"): "8453.07",
    ("3", "competition", "estimate"): "-317.90",
    ("3", "before", "estimate"): "954.86",
    ("3", "after", "estimate"): "934.28",
    ("4", "Intercept", "estimate"): "-539.7",
    ("4", "av_sales", "estimate"): "1.001",
}
for (model, term, column), printed in published.items():
    assert as_published(coefficients[model].loc[term, column], printed), (model, term, column)
assert as_published(r_squared["1"], "0.04887") and as_published(r_squared["4"], "0.656")
assert as_published(errors.loc["3", "MSE"], "9012154")
assert as_published(errors.loc["3", "RMSPE"], "0.5069121")
assert as_published(errors.loc["Store mean alone", "RMSPE"], "0.3177336")
assert as_published(errors.loc["4", "RMSPE"], "0.267363")
assert all(0.045 < r_squared[model] < 0.06 for model in "123")

# %% [markdown]
# ## All 1,115 store effects
#
# Look back at the row for `competition`. Regressions 2 and 3 compare stores that have a rival with
# stores that do not yet have one, and those may differ in many ways. We would rather compare each
# store with itself, before and after its rival arrived.
#
# You worked out in lesson 10 that indicators would need gigabytes. Demeaning needs none of that.
# Regression 4 puts the rival's effect at under €100 a day. Will fixed effects agree with it?

# %%
calendar = "Sales ~ day + competition + before + after"
within = ho.fixed_effects(calendar, train, group="Store", cluster="Store")
within

# %%
changed = train.groupby("Store")["competition"].nunique() == 2
print("Stores whose rival arrived during training:", changed.sum())
print(scores(within.predict(test)).round(4).to_dict())

# %% [markdown]
# As forecasts, the two are nearly tied. But fixed effects put the loss at about €300 a day, three
# times regression 4's figure. This is lesson 10's one-sided demeaning at work. A store that has
# always had a rival carries the loss inside `av_sales`, so regression 4 finds little left to
# explain. Fixed effects learn only from the 175 stores whose rival arrived while we were watching.
#
# Look at the weekdays too. Compared within stores, Monday to Friday all seem to beat Sunday. But
# only 33 stores ever open on a Sunday, so the clustered standard errors are about €700, and only
# Monday's lead is clear. Even the whole chain cannot tell lesson 10's director much.
#
# One doubt remains. "After the rival arrived" also means "later", and the chain's sales were
# growing. Growth would hide part of the loss. So we give each of the 29 months of training its own
# indicator. A store that gains a rival is then compared with how the other stores changed over the
# same months. This design is known as *difference in differences*.

# %%
train["period"] = train["Date"].dt.to_period("M").astype("category").cat.codes
with_months = ho.fixed_effects(f"{calendar} + C(period)", train, group="Store", cluster="Store")

tables = {name: clustered[name] for name in ["Regression 2", "Regression 3", "Regression 4"]}
tables["Fixed effects"] = ho.tidy(within).set_index("term")
tables["Fixed effects and months"] = ho.tidy(with_months).set_index("term")
rival = pd.DataFrame({name: table.loc["competition"] for name, table in tables.items()}).T

ax = ho.plots.coefficients(rival.rename_axis("term").reset_index())
ax.set(xlabel="Rival's effect on daily sales (€), with clustered 95% interval", ylabel="Model")
plt.show()

# %% [markdown]
# Allowing for the months, the loss is about €700 a day, more than twice as large again. Regressions
# 2 and 3, once clustered, cannot even tell the loss from zero.
#
# Notice that some models disagree by far more than their intervals allow. An interval measures
# sampling noise, given that the model is right. Our last model is right only if, without their
# rivals, those 175 stores would have moved like the rest. Rivals choose where to open, so that is
# an assumption.

# %% tags=["author"]
assert len(within.effects) == 1115 and changed.sum() == 175
assert round(within.params["competition"], -1) == -300
assert -100 < rival.loc["Regression 4", "estimate"] < -90
assert abs(scores(within.predict(test))["RMSE"] / errors.loc["4", "RMSE"] - 1) < 0.01
weekdays = ho.extract_coef(within, "day").set_index("level").loc[WEEK[1:6]]
assert (weekdays["estimate"] > 0).all() and (weekdays["std_error"].round(-2) == 700).all()
assert list(weekdays.index[weekdays["conf_low"] > 0]) == ["Monday"]
assert train.loc[train["day"] == "Sunday", "Store"].nunique() == 33
assert train["period"].nunique() == 29 and round(with_months.params["competition"], -2) == -700
month_effects = ho.extract_coef(with_months, "period")["estimate"]
assert month_effects.iloc[-12:].mean() > month_effects.iloc[:12].mean()
assert (rival.loc[["Regression 2", "Regression 3"], "conf_high"] > 0).all()
assert rival.loc["Fixed effects and months", "conf_high"] < rival.loc["Fixed effects", "conf_low"]

# %% [markdown]
# ## Take-aways
#
# - On the whole chain, as on its busiest stores, knowing the store matters more than the calendar.
# - Demeaning fits 1,115 intercepts with a design matrix of about ten columns.
# - Two models can forecast equally well and disagree threefold about a coefficient.
#
# ## On your own
#
# 1. `Promo` is in `train`, and no model here uses it. How far does it lower the RMSPE?
# 2. Drop the stores whose rival's opening is unknown. Which estimates of its effect move, and why?
# 3. `stores["CompetitionDistance"]` is in metres. Does a nearer rival cost more?
# 4. Run your `forecast` function from lesson 09 on the whole chain, without the zero-sales days.

# %% [markdown] tags=["notes"]
# ## Teaching notes
#
# **Timing.** About 30 minutes, or a demonstration after lesson 10. Students must download the files
# themselves, under Kaggle's terms. There is no answer key, so that nothing derived from those files
# is distributed.
#
# **What students find hard.** Why most stores say nothing about `competition` once each has its own
# intercept. Recall the 91 stores that never opened on a Sunday.
#
# **Discussion.** Rivals choose where and when to open. Would that make the loss look larger or
# smaller than it is? Which model would you give to a store manager, and which to the board?
