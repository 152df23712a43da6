# %% [markdown]
# # 09 · Forecasting store sales
#
# It is the evening of 31 May 2015, and you work for Rossmann, a German chain of drug stores. The
# managers are drawing up staff rotas for the summer. Each of them has the same question: **how much
# will my store sell on each day of June and July?**
#
# Until now the rows we predicted were much like the rows we fitted. These rows have not happened
# yet. That changes how we split the data, and it limits the inputs to what we know tonight.
#
# **You will learn to**
#
# - build inputs from dates and from a second table;
# - test a forecast by splitting on time;
# - measure error in percentages, with RMSPE;
# - use a group's mean as an input without leaking the test rows into it.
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
# ## Preparing the table
#
# The data are real. We study the 100 stores with the highest total sales, from January 2013 on. One
# table has a row for each store on each day. Another describes the stores, and we join it on;
# `validate` stops the join if a store is listed twice, which would silently double its days.

# %%
days = ho.datasets.rossmann()
busiest = days.groupby("Store")["Sales"].sum().nlargest(100).index
days = days[days["Store"].isin(busiest)]

days = days.merge(ho.datasets.rossmann_stores(), on="Store", validate="many_to_one")
days = days.sort_values(["Store", "Date"], ignore_index=True)
days[["Store", "Date", "Sales", "Open", "Promo", "StateHoliday", "StoreType"]].head()

# %% [markdown]
# `Sales` is the day's turnover, which we take to be in euros. `Promo` is 1 during a promotion, and
# `StateHoliday` is `"0"` unless the day is a public holiday. Here is one store around Easter. Which
# of these ups and downs could you have foreseen two months earlier?

# %%
easter = days[(days["Store"] == 25) & days["Date"].between("2015-03-16", "2015-04-19")]

fig, ax = plt.subplots(figsize=(7.5, 3.8))
for promo, label, colour in [(0, "No promotion", "0.6"), (1, "Promotion", ho.plots.PALETTE[2])]:
    part = easter[easter["Promo"] == promo]
    ax.bar(part["Date"], part["Sales"], color=colour, label=label)
mondays = easter["Date"].iloc[::7]
ax.set_xticks(mondays, mondays.dt.strftime("Mon %d %b"))
ax.set(xlabel="Date in 2015", ylabel="Sales (€)", title="Store 25; Easter Sunday was 5 April")
ax.margins(y=0.2)
ax.legend(loc="upper right", ncols=2)
plt.show()

# %% [markdown]
# Quite a few. The store shuts on Sundays, on Good Friday and on Easter Monday. Promotions lift
# sales, and the days before Good Friday are busy even for a promotion week, perhaps because people
# stock up. The calendar and the promotion plan are both known in advance, so they make fair inputs.
#
# We read the weekday from the date, and list Sunday first to make it the baseline. To flag the days
# on either side of a holiday we use `shift`: `shift(1)` brings each row the value from the row
# above (yesterday), and `shift(-1)` the value from the row below (tomorrow).

# %%
WEEK = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
days["day"] = pd.Categorical(days["Date"].dt.day_name(), categories=WEEK)

days["holiday"] = (days["StateHoliday"] != "0").astype(int)
days["before"] = days.groupby("Store")["holiday"].shift(-1, fill_value=0)
days["after"] = days.groupby("Store")["holiday"].shift(1, fill_value=0)

# %%
days.loc[easter.index[17:23], ["Date", "day", "Open", "holiday", "before", "after"]]

# %% [markdown]
# Two details matter. We shift **within each store**. In the table, one store's last row lies just
# above the next store's first, which is New Year's Day, so a plain shift would flag it as the eve
# of a holiday. And we shift **before dropping closed days**. Most stores close on holidays, so
# dropping those rows first would remove the very holidays that we are looking for.

# %% tags=["author"]
assert days["Store"].nunique() == 100 and days["Date"].min() == pd.Timestamp("2013-01-01")
shut = easter.loc[easter["Open"] == 0, "Date"]
assert set(shut[shut.dt.day_of_week != 6].dt.strftime("%m-%d")) == {"04-03", "04-06"}
assert (shut.dt.day_of_week == 6).sum() == 5
assert easter[easter["Open"] == 1].groupby("Promo")["Sales"].mean().diff().iloc[1] > 0
assert easter.nlargest(4, "Sales")["Date"].between("2015-03-30", "2015-04-02").all()
assert days.groupby("Store")["holiday"].first().eq(1).all()
assert days.loc[days["holiday"] == 1, "Open"].mean() < 0.1

# %% [markdown]
# ### Exercise: The day after a closure
#
# Shoppers may also crowd in after a Sunday or a refit. Write `was_closed(rows)`, for a table with
# the columns `Store` and `Open`, sorted by store and date. Return a Series with one value per row:
# 1 if that same store was closed on the previous day, and otherwise 0. A store's first row gets 0.


# %%
def was_closed(rows):
    """1 where the same store was closed the day before, and otherwise 0."""
    closed = 1 - rows["Open"]
    return closed.groupby(rows["Store"]).shift(1, fill_value=0)


# %%
exercise.function(
    "was_closed",
    calls=[(pd.DataFrame({"Store": [1, 1, 1, 1, 2, 2, 2, 2], "Open": [1, 0, 1, 0, 1, 0, 0, 1]}),)],
    starter='''
    def was_closed(rows):
        """1 where the same store was closed the day before, and otherwise 0."""
        closed = 1 - rows["Open"]
        by_store = closed.groupby(rows["Store"])
        return ...
    ''',
    hints=[
        "Each row needs the value of `closed` from the row above it, in the same store.",
        "Shift `by_store`, and use `fill_value` for the rows that have no yesterday.",
    ],
    mistakes={
        "One store's first day has inherited another's last. Shift within each store.": (
            lambda rows: (1 - rows["Open"]).shift(1, fill_value=0)
        ),
        "That flags the day before a closure. Which way must yesterday's value move?": (
            lambda rows: (1 - rows["Open"]).groupby(rows["Store"]).shift(-1, fill_value=0)
        ),
        "Each store's first row says 1. The value that you filled in counts as a closure.": (
            lambda rows: 1 - rows.groupby("Store")["Open"].shift(1, fill_value=0)
        ),
        "Each store's first row has no yesterday and is now missing. Fill it in.": lambda rows: (
            (1 - rows["Open"]).groupby(rows["Store"]).shift(1)
        ),
    },
    also=[
        lambda rows: rows.groupby("Store")["Open"].shift() == 0,
        lambda rows: 1 - rows.groupby("Store")["Open"].shift().fillna(1),
    ],
    why="An input copied from an earlier row is called a lag. This one is fair in a forecast, "
    "because opening days are planned. Yesterday's sales would not be: on 31 May, nobody "
    "knows those of 30 July.",
    how="`shift(1)` moves every value down one row, so each day receives yesterday's. Shifting "
    "the grouped Series keeps values inside their own store, and `fill_value=0` fills each "
    "store's first row.",
)

# %% [markdown]
# ### When did the rival arrive?
#
# Sometimes an input needs both tables. Kaggle's full store table gives the year and month in which
# each store's nearest competitor opened. That is one fixed fact per store, but comparing it with
# each row's date makes an input that changes over time. Our copy lacks those columns, so we
# practise on three made-up stores. `pd.to_datetime` can build dates from columns called `year`,
# `month` and `day`, and gives `NaT` ("not a time") where a part is missing.

# %%
rivals = pd.DataFrame({"year": [2014, 2009, None], "month": [3, 11, None]}, index=[1, 2, 3])
few_days = pd.DataFrame(
    {"Store": [1, 1, 2, 3], "Date": pd.to_datetime(["2014-03-14", "2014-03-15"] * 2)}
)
pd.to_datetime(rivals.assign(day=1))

# %% [markdown]
# ### Exercise: The competition flag
#
# Write `has_rival(rows, rivals)`, for tables like `few_days` and `rivals` (which is indexed by
# store). Return a Series with one value per row: 1 if that store's competitor was open on that
# `Date`, and otherwise 0. Take each competitor to be open from the **15th** of its month, that day
# included. Where the opening is unknown, use 1 January 2000.


# %%
def has_rival(rows, rivals):
    """1 where the store's competitor had opened by that date, and otherwise 0."""
    opened = pd.to_datetime(rivals.assign(day=15)).fillna(pd.Timestamp("2000-01-01"))
    return (rows["Date"] >= rows["Store"].map(opened)).astype(int)


# %%
def opened_on(rows, rivals, day=15, unknown="2000-01-01"):
    return rows["Store"].map(pd.to_datetime(rivals.assign(day=day)).fillna(pd.Timestamp(unknown)))


rival_days = pd.DataFrame(
    {
        "Store": [4, 4, 4, 4, 4, 6, 9],
        "Date": pd.to_datetime(
            ["2013-12-20", "2014-06-14", "2014-06-15", "2014-06-16", "2015-02-03"]
            + ["2014-06-15"] * 2
        ),
    }
)
rival_dates = pd.DataFrame({"year": [2014, None, 2015], "month": [6, None, 1]}, index=[4, 6, 9])
exercise.function(
    "has_rival",
    calls=[(rival_days, rival_dates)],
    starter='''
    def has_rival(rows, rivals):
        """1 where the store's competitor had opened by that date, and otherwise 0."""
        opened = ...  # one date for each store, with none missing
        return ...
    ''',
    hints=[
        "Make one opening date per store, look it up for each row, and compare two dates.",
        '`.fillna(pd.Timestamp("2000-01-01"))` fills the gaps, and `rows["Store"].map(opened)` '
        "looks up each row's store.",
    ],
    mistakes={
        "The 15th itself counts as open.": lambda rows, rivals: (
            rows["Date"] > opened_on(rows, rivals)
        ),
        "That opens each competitor on the 1st of its month. Use the 15th.": lambda rows, rivals: (
            rows["Date"] >= opened_on(rows, rivals, day=1)
        ),
        "A comparison with `NaT` is always False. Fill in the unknown openings first.": (
            lambda rows, rivals: rows["Date"] >= opened_on(rows, rivals, unknown=None)
        ),
        "That flags the days before the competitor opened.": lambda rows, rivals: (
            rows["Date"] < opened_on(rows, rivals)
        ),
    },
    also=[lambda rows, rivals: ~(rows["Date"] < opened_on(rows, rivals, unknown=None))],
    why="The flag switches on partway through a store's history, so the store can be compared "
    "with itself. The 15th and the year 2000 are guesses, and a report should say so.",
    how="Build one opening date per store with `day=15`, and fill the missing ones. `map` "
    "copies each store's date to its rows, where `>=` compares it with the row's own date.",
)

# %% [markdown]
# The extra notebook, *Rossmann at full size*, uses this flag on all 1,115 stores.
#
# ### The rows we keep
#
# A closed store sells nothing, and we need no model to say so. A handful of days are marked open
# yet have no sales, which looks like a recording error. We drop both kinds and save the result for
# later projects. (A CSV file forgets dates and level orders, so restore those when you read it.)

# %%
print("Open days without sales:", ((days["Open"] == 1) & (days["Sales"] == 0)).sum())

columns = ["Store", "StoreType", "Date", "day", "Promo", "SchoolHoliday", "before", "after"]
sales = days.loc[(days["Open"] == 1) & (days["Sales"] > 0), [*columns, "Sales"]]

# %%
sales.to_csv(f"sales_to_{sales['Date'].max():%Y_%m_%d}.csv", index=False)

# %% tags=["author"]
assert 0 < ((days["Open"] == 1) & (days["Sales"] == 0)).sum() < 10
assert days.loc[days["Open"] == 0, "Sales"].eq(0).all()

# %% [markdown]
# ## Split on time
#
# Why not shuffle and split, as in lesson 05? Suppose that one store's 14 June landed in the test
# rows. The training rows would then hold its 13 and 15 June, and 14 June for dozens of other
# stores. A model could learn about that very day, which no forecaster can do on 31 May.
#
# A test should rehearse the real job: **fit on the past, and score on what came next.**

# %% [markdown]
# ### Exercise: Past and future
#
# Write `split_at(rows, first_test_day)` without using `ho.time_split`. Return two tables: first the
# training rows, whose `Date` is earlier than `first_test_day`, and then the test rows, which are
# all the others. The day is given as text, such as `"2015-06-01"`.


# %%
def split_at(rows, first_test_day):
    """The rows before first_test_day, and the rest."""
    is_past = rows["Date"] < first_test_day
    return rows[is_past], rows[~is_past]


# %%
turn_of_month = pd.DataFrame(
    {
        "Store": [1] * 4 + [2] * 4,
        "Date": list(pd.date_range("2015-05-29", periods=4)) * 2,
        "Sales": [510, 620, 430, 740, 950, 860, 970, 880],
    }
)
exercise.function(
    "split_at",
    calls=[(turn_of_month, "2015-06-01"), (turn_of_month, "2015-05-31")],
    columns=["Store", "Date", "Sales"],
    without=[ho.time_split],
    starter='''
    def split_at(rows, first_test_day):
        """The rows before first_test_day, and the rest."""
        is_past = ...  # True or False for each row
        return ...
    ''',
    hints=[
        "A column of dates can be compared with text, just as numbers are compared.",
        "`rows[mask]` keeps the rows where `mask` is true, and `~mask` is its opposite.",
    ],
    mistakes={
        "The first test day has ended up among the training rows.": lambda rows, day: (
            rows[rows["Date"] <= day],
            rows[rows["Date"] > day],
        ),
        "The first test day is in neither table.": lambda rows, day: (
            rows[rows["Date"] < day],
            rows[rows["Date"] > day],
        ),
        "That trains on the future. Return the earlier rows first.": lambda rows, day: (
            rows[rows["Date"] >= day],
            rows[rows["Date"] < day],
        ),
    },
    also=[
        lambda rows, day: [
            rows.query("Date < @day").reset_index(drop=True),
            rows.query("Date >= @day").reset_index(drop=True),
        ],
        lambda rows, day: (
            rows.assign(past=rows["Date"] < day).query("past"),
            rows.assign(past=rows["Date"] < day).query("not past"),
        ),
    ],
    why="Every training day comes before every test day, in all stores at once. Cutting the "
    "table at a row number would not do that, since it is sorted by store.",
    how="Comparing `Date` with the text gives True for each earlier row. That mask picks the "
    "training rows, and its opposite, `~is_past`, picks all the rest.",
)

# %% [markdown]
# From here on, `ho.time_split` does that for us.

# %%
train, test = ho.time_split(sales, "Date", at="2015-06-01")

# %%
fig, ax = plt.subplots(figsize=(7.5, 3.8))
for rows, label, colour in [(train, "Training", ho.plots.TRAIN), (test, "Test", ho.plots.TEST)]:
    ax.plot(rows.resample("W", on="Date")["Sales"].mean(), color=colour, lw=1.3, label=label)
ax.set(xlabel="Week", ylabel="Mean sales per open day (€)")
ax.tick_params(axis="x", rotation=30)
ax.legend()
plt.show()

# %% [markdown]
# Promotion weeks make the zigzag. Keep the two December peaks in mind for later.
#
# You will look after ten stores of your own, chosen by `SEED`. Two of them are drawn from the few
# that open on Sundays, because Sunday is our baseline, and a baseline needs some rows.

# %%
SEED = 1

# %%
stores = ho.shuffle(train[["Store"]].drop_duplicates(), seed=SEED)["Store"]
opens_sundays = stores.isin(train.loc[train["day"] == "Sunday", "Store"])
my_stores = [*stores[opens_sundays].head(2), *stores[~opens_sundays].head(8)]

my_train = train[train["Store"].isin(my_stores)]
my_stores

# %% tags=["author"]
weekly = train.resample("W", on="Date")[["Sales", "Promo"]].mean()
assert weekly["Sales"].corr(weekly["Promo"]) > 0.5
assert {(d.year, d.month) for d in weekly["Sales"].nlargest(2).index} == {(2013, 12), (2014, 12)}
assert len(set(my_stores)) == 10

# %% [markdown]
# ## Three regressions
#
# We start with the weekday, add promotions, and then add the holiday flags. Before you look: which
# day of the week do you expect to sell most?

# %%
fits = {
    "1": smf.ols("Sales ~ day", train).fit(),
    "2": smf.ols("Sales ~ day + Promo", train).fit(),
    "3": smf.ols("Sales ~ day + Promo + before + after", train).fit(),
}
ho.regression_table(fits)

# %% [markdown]
# Standard errors are in brackets. (They treat every store's every day as independent evidence, so
# do not lean on them.) In regression 1 the intercept is the mean of an open Sunday, and Saturday's
# coefficient says that an open Saturday takes about €3,400 **less than that**. Every day's
# coefficient is negative, so Sunday seems the best day of all, with only Monday close. Be
# suspicious: just nine of these stores open on Sundays. Lesson 10 takes up the case.
#
# Why does Monday's coefficient drop in regression 2, while Saturday's stays put? Promotions run
# only from Monday to Friday. Regression 1 does not know about them, so its Monday is an average of
# Mondays with and without one. In regression 2, `Promo` takes the credit for promotions, and
# Monday's coefficient describes a Monday *without* one. Saturday and Sunday never have promotions,
# so the gap between those two does not change.

# %% tags=["author"]
first, second = fits["1"].params, fits["2"].params
assert round(first["day[T.Saturday]"], -2) == -3400 and (first.drop("Intercept") < 0).all()
assert np.isclose(first["Intercept"], train.loc[train["day"] == "Sunday", "Sales"].mean())
assert first["day[T.Monday]"] > -200 and first.drop("Intercept").nlargest(2).iloc[1] < -1500
assert opens_sundays.sum() == 9
assert second["day[T.Monday]"] < first["day[T.Monday]"] - 1000
assert np.isclose(second["day[T.Saturday]"], first["day[T.Saturday]"])
assert train.loc[train["day"].isin(["Saturday", "Sunday"]), "Promo"].eq(0).all()

# %% [markdown]
# ### Exercise: Monday against Saturday
#
# Fit regression 2 to `my_train`. How many euros more does it predict for a Monday with a promotion
# than for a Saturday without one? Store the difference in `monday_lead`.

# %%
my_params = smf.ols("Sales ~ day + Promo", my_train).fit().params
monday_lead = my_params["day[T.Monday]"] + my_params["Promo"] - my_params["day[T.Saturday]"]

# %%
exercise.number(
    "monday_lead",
    hints=[
        "Write each day's prediction as a sum of coefficients. What cancels when you subtract?",
        'In `fit.params`, the names you need look like `"day[T.Monday]"` and `"Promo"`.',
    ],
    mistakes={
        "That Monday has no promotion.": lambda: (
            my_params["day[T.Monday]"] - my_params["day[T.Saturday]"]
        ),
        "That compares the Monday with the baseline, Sunday. Bring in Saturday.": lambda: (
            my_params["day[T.Monday]"] + my_params["Promo"]
        ),
        "That is the answer for all 100 stores. Fit to `my_train`.": lambda: (
            fits["2"].params[["day[T.Monday]", "Promo", "day[T.Saturday]"]] @ [1, 1, -1]
        ),
    },
    also=[
        lambda: (
            smf.ols("Sales ~ Promo + day", my_train)
            .fit()
            .predict(pd.DataFrame({"day": ["Saturday", "Monday"], "Promo": [0, 1]}))
            .diff()
            .iloc[1]
        )
    ],
    why="The baseline, Sunday, cancelled out. So this comparison is sound even though very few "
    "stores open on Sundays.",
    how="A promotion Monday is the intercept plus Monday's coefficient plus `Promo`'s. A plain "
    "Saturday is the intercept plus Saturday's. Subtract, and the intercept cancels.",
)

# %% [markdown]
# ## How wrong, in percent?
#
# A miss of €2,000 wrecks the rota of a store that takes €5,000, and hardly troubles one that takes
# €25,000. So we divide each error by the actual sales before squaring. That gives the **root mean
# squared percentage error**:
#
# $$\text{RMSPE} = \sqrt{\frac1n \sum_{i=1}^n \left(\frac{y_i - \hat y_i}{y_i}\right)^2}.$$
#
# One open day with zero sales would make it infinite, which is another reason to have dropped them.
# (Some texts use the same letters for the plain test RMSE of lesson 05.)

# %% [markdown]
# ### Exercise: RMSPE by hand
#
# Write `percentage_error(actual, predicted)` for two NumPy arrays, without using `ho.rmspe`. Return
# the RMSPE as a fraction, so that 0.25 means 25%.


# %%
def percentage_error(actual, predicted):
    """The root mean squared percentage error, as a fraction."""
    return np.sqrt(np.mean(((actual - predicted) / actual) ** 2))


# %%
exercise.function(
    "percentage_error",
    calls=[
        (np.array([5000.0, 25000.0]), np.array([7000.0, 23000.0])),
        (np.array([100.0, 200.0, 400.0]), np.array([110.0, 150.0, 400.0])),
    ],
    without=[ho.rmspe],
    hints=[
        "Read the name backwards: error, percentage, squared, mean, root.",
        "Divide the array of errors by `actual`, then use `** 2`, `np.mean` and `np.sqrt`.",
    ],
    mistakes={
        "Each error is a share of what really happened, and not of the forecast.": (
            lambda actual, predicted: np.sqrt(np.mean(((actual - predicted) / predicted) ** 2))
        ),
        "That scales the whole RMSE once. Divide each error by its own day's sales.": (
            lambda actual, predicted: ho.rmse(actual, predicted) / actual.mean()
        ),
        "Only the error has been squared. Divide first, then square the whole fraction.": (
            lambda actual, predicted: np.sqrt(np.mean((actual - predicted) ** 2 / actual))
        ),
        "Misses in opposite directions have cancelled. Square each one before the mean.": (
            lambda actual, predicted: np.sqrt(np.mean((actual - predicted) / actual) ** 2)
        ),
        "A sum grows with the number of days. The formula also divides by n.": (
            lambda actual, predicted: np.sqrt(np.sum(((actual - predicted) / actual) ** 2))
        ),
        "That is the mean absolute percentage error. Take the root after the mean.": (
            lambda actual, predicted: np.mean(np.abs((actual - predicted) / actual))
        ),
    },
    also=[lambda actual, predicted: ((1 - predicted / actual) ** 2).mean() ** 0.5],
    why="A forecast that is too low can miss by at most 100%, but one that is too high can miss "
    "by any amount. So RMSPE is hardest on forecasts that overshoot a quiet day.",
    how="Divide each error by that day's actual sales. Then square those fractions, take their "
    "mean, and take the square root last.",
)

# %% [markdown]
# Now we can score the three regressions on June and July, and look closely at the best.


# %%
def scores(predicted):
    """Three measures of a forecast's error on the test rows."""
    metrics = {"MSE": ho.mse, "RMSE": ho.rmse, "RMSPE": ho.rmspe}
    return pd.Series({name: metric(test["Sales"], predicted) for name, metric in metrics.items()})


forecasts = pd.DataFrame({name: fit.predict(test) for name, fit in fits.items()})
forecasts.apply(scores).T.round({"MSE": 0, "RMSE": 0, "RMSPE": 3})

# %%
ax = ho.plots.actual_vs_predicted(test["Sales"], forecasts["3"])
ax.set(xlabel="Predicted sales (€)", ylabel="Actual sales (€)", title="Regression 3, test rows")
plt.show()

# %% [markdown]
# Why the stripes? Regression 3 knows only the calendar, so it gives every store the same forecast
# for the same kind of day. The height of each stripe is what it cannot see.
#
# ## The store's own mean
#
# Stores differ. Perhaps `StoreType`, from the table we joined, says how?

# %%
store_means = train.groupby("Store")["Sales"].mean()

# %%
store_types = train.groupby("Store")["StoreType"].first()
fig, ax = plt.subplots(figsize=(6.8, 3.4))
sns.swarmplot(x=store_means, y=store_types, size=4, ax=ax)
ax.set(xlabel="Mean training sales per open day (€), one dot per store", ylabel="Store type")
plt.show()

# %% [markdown]
# Hardly: the types overlap. (We kept only busy stores, so this says little about the whole chain.)
# We lack the things that make a store big, such as its floor space and the crowds on its street.
# But we have their combined result, which is its past sales. Try the laziest forecast there is:
# every day, each store will sell its training mean, which `map` looks up for each row. Can that
# beat regression 3?

# %%
scores(test["Store"].map(store_means)).round(3).to_dict()

# %% [markdown]
# It can, on every measure. A mean of the target is a powerful input, and for the same reason a
# dangerous one. To see the danger clearly, pretend that your stores' records began only on 25 May.

# %%
short = sales[sales["Store"].isin(my_stores) & (sales["Date"] >= "2015-05-25")]
short_train, short_test = ho.time_split(short, "Date", at="2015-06-01")

# %% tags=["author"]
table = forecasts.apply(scores)
assert table.idxmin(axis=1).eq("3").all() and forecasts["3"].round(4).nunique() < 30
assert (scores(test["Store"].map(store_means)) < table["3"]).all()
type_means = store_means.groupby(store_types, observed=True).transform("mean")
assert type_means.var() < 0.15 * store_means.var()

# %% [markdown]
# ### Exercise: Leak on purpose
#
# Make a common mistake. Compute each store's mean sales from **all** of `short`, as if you had
# added the column before splitting. Forecast each row of `short_test` by its store's mean, with no
# regression, and store the RMSE, in euros and unrounded, in `leaky_rmse`.

# %%
leaky_means = short.groupby("Store")["Sales"].mean()
leaky_rmse = ho.rmse(short_test["Sales"], short_test["Store"].map(leaky_means))


# %%
def short_rmse(source, scored=short_test):
    return ho.rmse(scored["Sales"], scored["Store"].map(source.groupby("Store")["Sales"].mean()))


exercise.number(
    "leaky_rmse",
    digits=6,
    hints=[
        "The means come from one table, and the rows that you score come from another.",
        'Group `short` by store. `short_test["Store"].map(means)` looks up each row\'s forecast.',
    ],
    mistakes={
        "That is the honest error, which comes next. Here, let the means see every row.": (
            lambda: short_rmse(short_train)
        ),
        "Those means use only the test rows. Take them from all of `short`.": lambda: short_rmse(
            short_test
        ),
        "`store_means` goes back to 2013. Compute new means from `short`.": lambda: short_rmse(
            train
        ),
        "That scores the week in May too. Score only `short_test`.": lambda: short_rmse(
            short, short
        ),
    },
    also=[
        lambda: ho.rmse(
            short_test["Sales"],
            short.groupby("Store")["Sales"].transform("mean").loc[short_test.index],
        )
    ],
    why="Most of each mean came from the very days that it was asked to predict. No forecast "
    "made on 31 May could have had those numbers.",
    how="Group all of `short` by store and take the mean of `Sales`. `map` looks up that mean "
    "for each row of `short_test`, and `ho.rmse` scores the result.",
)

# %% [markdown]
# No error, no warning, and a plausible number. Yet each forecast contains the very sales it claims
# to predict. This is the **leakage** of lesson 06 in a new disguise: anything learned from the
# target, even a mean, is part of the model and must come from the training rows alone.

# %% [markdown]
# ### Exercise: Store means for both samples
#
# Write the repair, `add_store_means(train, test)`. Return copies of both tables, in that order,
# each with a new column `av_sales` that holds the store's mean **training** sales. A store with no
# training rows gets the mean of `Sales` over all training rows.


# %%
def add_store_means(train, test):
    """Copies of train and test, each with the column av_sales."""
    means = train.groupby("Store")["Sales"].mean()
    overall = train["Sales"].mean()
    return (
        train.assign(av_sales=train["Store"].map(means)),
        test.assign(av_sales=test["Store"].map(means).fillna(overall)),
    )


# %%
def with_means(rows, source, otherwise=np.nan):
    means = source.groupby("Store")["Sales"].mean()
    return rows.assign(av_sales=rows["Store"].map(means).fillna(otherwise))


def by_merging(train, test, how="left"):
    means = train.groupby("Store", as_index=False).agg(av_sales=("Sales", "mean"))
    fill = {"av_sales": train["Sales"].mean()}
    return train.merge(means), test.merge(means, how=how).fillna(fill)


exercise.function(
    "add_store_means",
    points=2,
    calls=[
        (
            pd.DataFrame({"Store": [1, 1, 1, 2, 2], "Sales": [400, 500, 900, 1500, 1900]}),
            pd.DataFrame({"Store": [2, 1, 2, 3], "Sales": [2100, 800, 2500, 700]}),
        )
    ],
    columns=["Store", "Sales", "av_sales"],
    copies=True,
    hints=[
        "Compute one set of means, and look it up twice. `test['Sales']` is never needed.",
        "Use `.map(means)` on each table's `Store`, `.fillna` for new stores, then `.assign`.",
    ],
    mistakes={
        "The test rows have their own means, which nobody knows on 31 May.": lambda train, test: (
            with_means(train, train),
            with_means(test, test),
        ),
        "Those means pool both tables, so the leak is still there.": lambda train, test: tuple(
            with_means(rows, pd.concat([train, test])) for rows in (train, test)
        ),
        "A store with no training rows has been left with a missing value.": lambda train, test: (
            with_means(train, train),
            with_means(test, train),
        ),
        "A new store gets the mean of the training rows, not the mean of the stores' means.": (
            lambda train, test: (
                with_means(train, train),
                with_means(test, train, train.groupby("Store")["Sales"].mean().mean()),
            )
        ),
        "`store_means` knows only the lesson's stores. Compute means from the table passed in.": (
            lambda train, test: (
                train.assign(av_sales=train["Store"].map(store_means)),
                test.assign(av_sales=test["Store"].map(store_means).fillna(train["Sales"].mean())),
            )
        ),
        "Those are only the new columns. Return the whole tables, each with its column added.": (
            lambda train, test: tuple(rows["av_sales"] for rows in add_store_means(train, test))
        ),
        "The new store's row has vanished. By default, `merge` drops rows without a match.": (
            lambda train, test: by_merging(train, test, how="inner")
        ),
    },
    also=[by_merging],
    why="Both tables now get the same number for a store, and it comes from the past alone. The "
    "test rows' own sales are never read.",
    how="Compute the means once, from `train`, and `map` them on to the `Store` column of both "
    "tables. A new store maps to a missing value, which `fillna` replaces. `assign` returns "
    "copies.",
)

# %% [markdown]
# Replacing a category by its mean of the target is known as **target encoding**. scikit-learn has a
# tool for it, which keeps the two steps apart: `fit` learns the means from the training rows, and
# `transform` looks them up for any rows.

# %%
from sklearn.preprocessing import TargetEncoder

# %%
encoder = TargetEncoder(target_type="continuous", smooth=0).fit(train[["Store"]], train["Sales"])
encoded = encoder.transform(test[["Store"]])[:, 0]
print("The same as our means:", np.allclose(encoded, test["Store"].map(store_means)))

# %% [markdown]
# How much does the leak flatter a forecast? Here are the honest and the leaky errors for all 100
# stores, with longer and longer records.

# %%
leak = {}
for weeks in [2, 4, 8, 16, 32, 64, 120]:
    past = train[train["Date"] >= pd.Timestamp("2015-06-01") - pd.Timedelta(weeks=weeks)]
    leak[weeks] = {
        label: ho.rmse(test["Sales"], test["Store"].map(rows.groupby("Store")["Sales"].mean()))
        for label, rows in [("Honest means", past), ("Leaky means", pd.concat([past, test]))]
    }
leak = pd.DataFrame(leak).T

ax = leak.plot(style=["s-", "o--"], color=[ho.plots.TEST, "0.4"], logx=True)
ax.set_xticks(leak.index, leak.index)
ax.minorticks_off()
ax.set(xlabel="Weeks of training data (log scale)", ylabel="Test RMSE (€)")
plt.show()

# %% [markdown]
# This leak always flatters, because it pulls each mean towards the sales that it will be scored on.
# With long records it is small, since the test rows are a small part of each mean. That makes it
# easy to miss until the day you meet small groups.
#
# Notice, too, that the longest records do not forecast best. They include Decembers, which are
# unlike June, and a store's level also drifts over the years. Remember both for the last exercise.
#
# The calendar knows the day and the mean knows the store. **Regression 4** uses both.

# %%
train = train.assign(av_sales=train["Store"].map(store_means))
test = test.assign(av_sales=test["Store"].map(store_means))
my_train, my_test = train[train["Store"].isin(my_stores)], test[test["Store"].isin(my_stores)]

# %%
fit_4 = smf.ols("Sales ~ day + Promo + before + after + av_sales", train).fit()
ho.regression_table({"3": fits["3"], "4": fit_4}, hide="day")

# %%
forecast_4 = fit_4.predict(test)
print(scores(forecast_4).round(3).to_dict())

ax = ho.plots.actual_vs_predicted(test["Sales"], forecast_4)
ax.set(xlabel="Predicted sales (€)", ylabel="Actual sales (€)", title="Regression 4, test rows")
plt.show()

# %% [markdown]
# The stripes are gone, and RMSPE has fallen by a third. The coefficient of `av_sales` is almost
# exactly 1: the model starts from the store's mean and adjusts it for the day.

# %% tags=["author"]
gap = leak["Honest means"] - leak["Leaky means"]
assert np.allclose(encoded, test["Store"].map(store_means))
assert (
    leaky_rmse < short_rmse(short_train)
    and (gap > 0).all()
    and gap[120] < 0.02 * leak.loc[120, "Honest means"]
)
assert gap[120] < gap[2] and leak["Honest means"].idxmax() == 120
assert 0.30 < 1 - scores(forecast_4)["RMSPE"] / table.loc["RMSPE", "3"] < 0.36
assert abs(fit_4.params["av_sales"] - 1) < 0.01

# %% [markdown]
# ## Does the month help?
#
# Regression 4 knows nothing of those December peaks. This investigation is yours.

# %% [markdown]
# ### Exercise: A month variable
#
# Write `add_month(rows)`. It returns a copy of the table with a new column `month`, taken from
# `Date`: 1 for January, up to 12 for December. Leave them as plain numbers. (`.astype("category")`
# would give June and July's rows different levels from the training rows, and `predict` would
# refuse them.)


# %%
def add_month(rows):
    """A copy of rows with the column month, from 1 to 12."""
    return rows.assign(month=rows["Date"].dt.month)


# %%
some_dates = pd.to_datetime(["2013-01-31", "2013-12-02", "2014-12-24", "2015-06-01"])
exercise.function(
    "add_month",
    calls=[(pd.DataFrame({"Date": some_dates, "Sales": [510, 620, 730, 440]}),)],
    columns=["Date", "Sales", "month"],
    copies=True,
    hints=[
        "The parts of a date are reached through `.dt`, as the weekday was.",
        "`rows.assign(month=...)` makes the copy. You want an attribute, with no brackets.",
    ],
    mistakes={
        "Names would sort alphabetically and make April the baseline. Use numbers.": lambda rows: (
            rows.assign(month=rows["Date"].dt.month_name())
        ),
        "That is only the new column. Return the whole table with the column added.": lambda rows: (
            rows["Date"].dt.month
        ),
        "That makes each year's December a new level, which no forecast could use.": lambda rows: (
            rows.assign(month=rows["Date"].dt.to_period("M"))
        ),
    },
    also=[lambda rows: rows.assign(month=pd.Categorical([date.month for date in rows["Date"]]))],
    why="Because this is a function, the training and test rows get their month by the same "
    "rule. It learns nothing from the target, so it cannot leak.",
    how='`rows["Date"].dt.month` gives the numbers 1 to 12. `assign` returns a copy with that '
    "column added, and leaves `rows` as it was.",
)

# %% [markdown]
# ### Exercise: Regression 5
#
# Add the month to regression 4, so that each month has its own effect. Fit it to `my_train` with
# `smf.ols`, and call it `fit_5`. Look at its month coefficients. Which month is your baseline, and
# which stands out?

# %%
fit_5 = smf.ols(
    "Sales ~ day + Promo + before + after + av_sales + C(month)", add_month(my_train)
).fit()
ho.extract_coef(fit_5, "month")

# %%
FORMULA_4 = "Sales ~ day + Promo + before + after + av_sales"
exercise.model(
    "fit_5",
    points=2,
    needs=["add_month"],
    hints=[
        "The month is stored as a number. Should the model treat it as one?",
        "Pass `add_month(my_train)` as the data, and wrap the month in `C()`.",
    ],
    mistakes={
        "That draws one straight line from January to December. Give each month its own effect.": (
            lambda: smf.ols(f"{FORMULA_4} + month", add_month(my_train)).fit()
        ),
        "That fit has seen June and July of 2015. Use only the training rows.": lambda: smf.ols(
            f"{FORMULA_4} + C(month)", add_month(pd.concat([my_train, my_test]))
        ).fit(),
        "Without the store's mean, this is regression 3 plus the month.": lambda: smf.ols(
            "Sales ~ day + Promo + before + after + C(month)", add_month(my_train)
        ).fit(),
    },
    also=[lambda: smf.ols(f"{FORMULA_4} + C(Date.dt.month)", my_train).fit()],
    why="Eleven coefficients let each month have its own level, and December's is far the "
    "highest. Another baseline would change those coefficients, but not one prediction.",
    how="Add the month column with `add_month(my_train)`. It holds numbers, so wrap it as "
    "`C(month)` to get one effect per month and not a straight line.",
)

# %% [markdown]
# ### Exercise: Interpret December
#
# Suppose that regression 5, with January as its baseline, gives November a coefficient of 700 and
# December one of 3,000. Compare 24 open days in December with 24 in **November** that have the same
# weekdays, promotions and holiday flags. How many euros more does the model expect one store to
# take in all? Store the total in `december_extra`.

# %%
december_extra = 24 * (3000 - 700)

# %%
exercise.number(
    "december_extra",
    hints=[
        "What does one row of the table stand for?",
        "Each coefficient compares its month with January. How do two months compare?",
    ],
    mistakes={
        "December's coefficient compares it with the baseline, January. Bring in November.": (
            lambda: 24 * 3000
        ),
        "That is for one day, since a row is one day's sales. There are 24 of them.": lambda: 2300,
        "That is one December day against one January day. Read the question again.": lambda: 3000,
        "The months do not build on each other. Both are measured from January.": lambda: 24 * 3700,
    },
    why="A month's coefficient is euros per day above the baseline month. Your own December "
    "rests on only two years, and averages the rush before Christmas with the days after "
    "it.",
    how="Each coefficient compares one day of its month with a January day. December's minus "
    "November's compares those two months directly, and 24 days make 24 times as much.",
)

# %% [markdown]
# ### Exercise: Predict and compare
#
# Fit regression 4 to `my_train` too, and score both models on `my_test`. Make a data frame
# `comparison` with the rows `"4"` and `"5"` and the columns `RMSE` (euros) and `RMSPE` (a
# fraction).

# %%
my_fit_4 = smf.ols("Sales ~ day + Promo + before + after + av_sales", my_train).fit()
my_forecasts = {"4": my_fit_4.predict(my_test), "5": fit_5.predict(add_month(my_test))}
comparison = pd.DataFrame(
    {
        name: {"RMSE": ho.rmse(my_test["Sales"], p), "RMSPE": ho.rmspe(my_test["Sales"], p)}
        for name, p in my_forecasts.items()
    }
).T
comparison


# %%
def compared(models, rows, rmspe=ho.rmspe):
    predictions = [model.predict(add_month(rows)) for model in models]
    errors = [[ho.rmse(rows["Sales"], p), rmspe(rows["Sales"], p)] for p in predictions]
    return pd.DataFrame(errors, index=["4", "5"], columns=["RMSE", "RMSPE"])


exercise.table(
    "comparison",
    points=2,
    needs=["fit_5", "add_month"],
    hints=[
        "The test rows need every column that the model uses, including the month. An error about "
        "mismatching levels means that `add_month` made a category, and not plain numbers.",
        'Try `pd.DataFrame({"RMSE": [..., ...], "RMSPE": [..., ...]}, index=["4", "5"])`.',
    ],
    mistakes={
        "Those are training errors, on which a larger model cannot lose by RMSE.": lambda: compared(
            [my_fit_4, fit_5], my_train
        ),
        "`fit_4` learned from all 100 stores. Refit it, so that only the month differs.": (
            lambda: compared([fit_4, fit_5], my_test)
        ),
        "That scores all 100 stores, as `scores` does. Use `my_test`.": lambda: compared(
            [my_fit_4, fit_5], test
        ),
        "RMSPE is not symmetric: the actual sales come first.": lambda: compared(
            [my_fit_4, fit_5], my_test, lambda actual, predicted: ho.rmspe(predicted, actual)
        ),
    },
    also=[lambda: comparison.set_axis([4, 5])[["RMSPE", "RMSE"]], lambda: comparison.T],
    why="The two models are within a few per cent of each other. The month's one large effect "
    "is December, and the test rows hold only June and July.",
    how="Fit regression 4 on the same rows as `fit_5`, so that only the month differs. Predict "
    "`my_test` with each, adding the month for `fit_5`, and apply `ho.rmse` and `ho.rmspe` "
    "with the actual sales first.",
)

# %% [markdown]
# ### Exercise: Describe the model
#
# In four or five sentences, tell a store manager what regression 5 has learned about the months,
# with your December coefficient in words. Then explain why so large an effect changes the test
# errors so little, and whether you would keep the month.

# %% [markdown]
# The model starts from the store's usual sales and adjusts for the weekday, promotions, holidays
# and the month. December stands out: a day then takes a few thousand euros more than a similar day
# in January, while the other months are much closer together. The test covers only June and July,
# which are ordinary months, so December's effect is never used there. I would keep the month,
# because we shall have to forecast December too. To check that, I would train up to October 2014
# and test on November and December.

# %%
exercise.written(
    "month_report",
    points=3,
    rubric=[
        "Reads December as euros per day above the baseline month, with the other inputs held "
        "fixed (1 point).",
        "Notes that the test months are ordinary ones and contain no December (1 point).",
        "Gives a reasoned decision, such as keeping the month or testing on a winter (1 point).",
    ],
)

# %% tags=["author"]
month_effects = ho.extract_coef(fit_5, "month").set_index("level")["estimate"]
assert month_effects.idxmax() == 12 and 1500 < month_effects[12] < 6000
assert month_effects[12] > 1.5 * month_effects.drop(12).abs().max()
assert (comparison.loc["5"] / comparison.loc["4"]).between(0.9, 1.1).all()

# %% [markdown]
# ## Improve further
#
# Ideas come from looking at misses. Here is regression 4 in the last weeks of training, for one
# store at a time. Store 262 never closes, and its three tallest spikes are public holidays. What
# else does the model get wrong, week after week? Does it make the same error for store 335?


# %%
def draw(store=262):
    rows = train[(train["Store"] == store) & (train["Date"] >= "2015-04-13")]
    rows = rows.assign(fitted=fit_4.fittedvalues).set_index("Date").asfreq("D")
    _, ax = plt.subplots(figsize=(7.5, 3.8))
    ax.plot(rows["Sales"], "o-", color=ho.plots.TRAIN, label="Actual")
    ax.plot(rows["fitted"], "--", color="black", lw=1.3, label="Regression 4")
    sundays = pd.date_range("2015-04-19", "2015-05-31", freq="W")
    ax.set_xticks(sundays, sundays.strftime("Sun\n%d %b"))
    ax.set(xlabel="Date in 2015", ylabel="Sales (€)", ylim=(0, None), title=f"Store {store}")
    ax.legend(loc="lower left", ncols=2)
    plt.show()


ho.plots.slider(draw, store=sorted(busiest))

# %% [markdown]
# Regression 4 gives every store the same weekly rhythm, and they do not have it. Before building
# anything clever, try the simplest cure. For each store, weekday and promotion status, look up the
# median of past sales. There is no regression in this at all.

# %%
kind_of_day = ["Store", "day", "Promo"]
medians = train.groupby(kind_of_day, observed=True)["Sales"].median().rename("usual")
looked_up = test.join(medians, on=kind_of_day)["usual"]
scores(looked_up).round(3).to_dict()

# %% tags=["author"]
assert (scores(looked_up) < scores(forecast_4)).all()

# %% [markdown]
# A plain table beats all our regressions! It amounts to a model with every interaction of those
# three inputs, and we have enough days to fill it. So this is the baseline that a careful model
# must beat. What does the table *not* know? It has no holidays, no time of the month or year, and
# no idea that a store has lately grown or shrunk.
#
# ### Exercise: Your best forecast
#
# Write `forecast(known, new)`. `known` has the columns of `train`; `new` has the same, without
# `Sales`. Return predicted sales in euros, one for each row of `new`.
#
# The check calls it on 20 stores, with June and July as `new`. Learn from `known` alone: those
# stores have new numbers, so you will not find them in `medians` or `store_means`. The check and
# the grader also call it on a disguised copy of those rows, and a function whose forecasts come
# from any other table earns nothing.
#
# You earn a point for each RMSPE target that you meet. All these scores are for those 20 stores, so
# they differ a little from the ones above.
#
# 1. **0.205**, a little better than regression 4's 0.212;
# 2. **0.150**, which the table of medians meets, with 0.137;
# 3. **0.120**, which needs several things that the table does not know.
#
# Every time that you change your model after seeing a test score, that score becomes a little less
# honest, as in lesson 04. So try your ideas first on
# `ho.time_split(my_train, "Date", at="2015-04-01")`, recomputing any means from the earlier part.


# %%
def forecast(known, new):
    """Predicted sales, in euros, for each row of new."""
    kind_of_day = ["Store", "day", "Promo"]
    usual = known.groupby(kind_of_day, observed=True)["Sales"].median().rename("usual")
    known, new = known.join(usual, on=kind_of_day), new.join(usual, on=kind_of_day)

    calendar = "before + after + C(Date.dt.month) + C(Date.dt.day)"
    fit = smf.ols(f"np.log(Sales) ~ np.log(usual) + {calendar}", known).fit()

    # How far above or below the model has each store been running lately?
    lately = known["Date"] > known["Date"].max() - pd.Timedelta(weeks=13)
    drift = fit.resid[lately].groupby(known["Store"]).mean()
    return np.exp(fit.predict(new) + new["Store"].map(drift))


# %%
judged_stores = sorted(busiest)[4::5]
judged_train = train[train["Store"].isin(judged_stores)].reset_index(drop=True)
judged_test = test[test["Store"].isin(judged_stores)]
# Renumbered, so that means taken from the notebook's `sales` cannot leak June and July.
judged_train, judged_test = (
    rows.assign(Store=rows["Store"] + 2000) for rows in (judged_train, judged_test)
)


def regression_4(known, new):
    return smf.ols(FORMULA_4, known).fit().predict(new)


def table_of_medians(known, new):
    usual = known.groupby(kind_of_day, observed=True)["Sales"].median().rename("usual")
    return new.join(usual, on=kind_of_day)["usual"]


def in_logs(known, new):
    formula = "np.log(Sales) ~ day + Promo + before + after + np.log(av_sales)"
    return smf.ols(formula, known).fit().predict(new)


exercise.scored(
    "forecast",
    points=3,
    call=(judged_train, judged_test.drop(columns="Sales")),
    actual=judged_test["Sales"],
    metric="RMSPE",
    thresholds=[0.205, 0.150, 0.120],
    hints=[
        "Keep the table of medians, and make it an input. A regression in logs can then adjust it "
        "by percentages for whatever else matters.",
        "Model log sales from the log of the median, the holiday flags, the month and the day of "
        "the month (think of pay day). Then add each store's mean residual over its last three "
        "months to its forecasts.",
    ],
    mistakes={
        "That is regression 4, the forecast to beat. What did it miss for store 262?": regression_4,
        "That is the table of medians, a strong start. Now tell it something new.": (
            table_of_medians
        ),
        "Those forecasts are in logs. Convert them back to euros.": in_logs,
        "`fit_4` was fitted outside your function. Fit a model of your own to `known`.": (
            lambda known, new: fit_4.predict(new)
        ),
        "The store's mean alone ignores the calendar.": lambda known, new: new["av_sales"],
    },
    why="Most of the gain over regression 4 comes from giving each store its own weekly rhythm. "
    "The calendar and each store's recent level add the rest. Always try a plain table "
    "before you credit a model.",
    how="The table of medians becomes one input of a regression in logs, which adjusts it for "
    "holidays, the month and the day of the month. Each store's mean residual over the last "
    "13 weeks measures its drift, and is added before `np.exp` returns to euros.",
)

# %% tags=["author"]
sunday_misses = fit_4.resid[train["day"] == "Sunday"].groupby(train["Store"]).mean()
assert sunday_misses[262] > 3000 and sunday_misses[335] < -3000
spring_262 = days[(days["Store"] == 262) & days["Date"].between("2015-04-13", "2015-05-31")]
assert spring_262.nlargest(3, "Sales")["holiday"].eq(1).all()
assert days.loc[days["Store"] == 262, "Open"].eq(1).all()
assert not judged_test["Store"].isin(sales["Store"]).any()

# %% [markdown]
# ## Take-aways
#
# - A forecast may use only what is known when it is made. Test it on a later period.
# - Shift within each group, and before dropping rows.
# - RMSPE judges each miss against that day's sales. Quiet days weigh heavily, and zeros break it.
# - A group's mean of the target is a strong input. Compute it from the training rows, and carry it
#   over to the test rows.
# - A test period can judge only the effects that occur in it.
# - A table of group medians is a strong baseline. Make your model beat it.
#
# Regression 4 squeezed 100 stores into one column. Lesson 10 gives each store a coefficient of its
# own, and asks whether Sunday really is the best day.
#
# ## Quiz

# %% [markdown]
# ### Quiz: A tempting input
#
# Rossmann also counts each day's customers, and that count fits sales very well. Why leave it out?
#
# - **a.** It is so closely related to sales that the model would overfit.
# - **b.** On 31 May nobody knows the counts for June and July.
# - **c.** It is a count, and an input must be continuous or categorical.

# %%
quiz_1 = "b"

# %%
exercise.choice(
    "quiz_1",
    hints=["Imagine calling `predict` for 14 July.", "Which columns could you fill in tonight?"],
    wrong={
        "a": "One strong input does not overfit 70,000 rows. Could you supply it?",
        "c": "Counts are fine as inputs: we used bedrooms in lesson 05.",
    },
    why="An input is usable only if you will have it when the forecast is made. A model with "
    "customers would score well in a test, and could not be run on 31 May.",
)

# %% [markdown]
# ### Quiz: Two misses
#
# You forecast €10,000 for two days. Sales turn out to be €5,000 and €15,000. Which miss adds more
# to RMSPE?
#
# - **a.** The miss on the €5,000 day.
# - **b.** The miss on the €15,000 day.
# - **c.** Neither, as both are €5,000.

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    hints=["What is each error divided by?", "Work out both errors as percentages."],
    wrong={
        "b": "Larger sales make the same miss a smaller share.",
        "c": "That is true of RMSE. RMSPE first divides each miss by the actual sales.",
    },
    why="Both misses are €5,000, but one is 100% of that day's sales and the other 33%. Once "
    "squared, the quiet day counts nine times as much.",
)

# %% [markdown]
# ### Quiz: Which one leaks?
#
# Each of these columns is added to the whole table before the split. Which one leaks?
#
# - **a.** A flag for the day before a public holiday.
# - **b.** The share of each month's days that have a planned promotion.
# - **c.** The mean sales of each store on each weekday.

# %%
quiz_3 = "c"

# %%
exercise.choice(
    "quiz_3",
    hints=["Looking ahead is fine if the fact is already known.", "Which one uses the target?"],
    wrong={
        "a": "It looks a day ahead, but holidays are known years in advance.",
        "b": "It uses test rows, but only the promotion plan, which is known on 31 May.",
    },
    why="Those means are computed from the target, test days included. The other two columns "
    "also look ahead, but only at facts that are already known on 31 May.",
)

# %% [markdown] tags=["notes"]
# ## Teaching notes
#
# **Timing.** Preparation and the split, 20 minutes; regressions and RMSPE, 20; store means and the
# leak, 20; the month, 15; the open forecast, 15 or homework.
#
# **What students find hard.** The direction of `shift`: draw five rows on the board. Seeing a mean
# as part of the model, so that the test rows receive the *training* means. Remembering that the
# test rows need `month` too. In the last exercise, logs meet the first target and the table of
# medians the second. The third takes the calendar and each store's recent level together. The
# function is also called on a disguised copy of the rows, so returning test sales looked up in the
# notebook earns nothing. Code that rescales those to match `known` would get through, so read any
# forecast that scores far better than the solution.
#
# **Discussion.** Which is worse for a manager, too many staff or too few, and does RMSPE agree? The
# flags are set by rows, and two stores lack half of 2014: when would that go wrong? Yesterday's
# sales would be a fine input for tomorrow, so why not for 31 July?
#
# With the Kaggle files, this lesson still keeps the 100 busiest stores. The extra notebook uses all
# 1,115.


# %% tags=["author"]
def judged(predicted):
    return ho.rmspe(judged_test["Sales"], predicted)


assert judged_test["Store"].nunique() == 20
assert round(judged(regression_4(judged_train, judged_test)), 3) == 0.212
assert 0.150 < judged(np.exp(in_logs(judged_train, judged_test))) < 0.205
assert round(judged(table_of_medians(judged_train, judged_test)), 3) == 0.137
for weeks in [8, 13, 26, 52]:
    recent = judged_train["Date"] >= pd.Timestamp("2015-06-01") - pd.Timedelta(weeks=weeks)
    assert judged(table_of_medians(judged_train[recent], judged_test)) > 0.120
# The solution's lead is no accident of these stores, or of these months.
for known, new in [(train, test), ho.time_split(train, "Date", at="2015-04-01")]:
    errors = [ho.rmspe(new["Sales"], method(known, new)) for method in (forecast, table_of_medians)]
    assert errors[0] < 0.95 * errors[1], errors
assert (days.groupby("Store").size() < 800).sum() == 2 and 70_000 < len(train) < 75_000
