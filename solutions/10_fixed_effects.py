# %% [markdown]
# # 10 · Fixed effects
#
# In lesson 09, Sunday came out as Rossmann's best day. A director sees that table and proposes
# opening every store on Sundays. You object: only nine of our 100 stores open then, and they may be
# the busy ones anyway. **Is Sunday a good day, or do good stores open on Sunday?**
#
# To find out, we must compare each store with itself. The obvious way to do that soon fills the
# computer's memory. The better way takes one subtraction, and gives exactly the same answer. Then
# we must ask how far that answer can be trusted.
#
# **You will learn to**
#
# - give each group its own intercept, and work out what that costs;
# - get the same slopes by subtracting group means;
# - fit and predict with `ho.fixed_effects`;
# - judge an estimate by the number of groups behind it, with clustered standard errors;
# - forecast for a store that training never saw.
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
# We prepare the same real stores as in lesson 09, with the same split and the same training means,
# `av_sales`. The one new column is the indicator `sunday`.

# %%
days = ho.datasets.rossmann()
busiest = days.groupby("Store")["Sales"].sum().nlargest(100).index
days = days[days["Store"].isin(busiest)].merge(ho.datasets.rossmann_stores(), on="Store")
days = days.sort_values(["Store", "Date"], ignore_index=True)

WEEK = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
holiday = (days["StateHoliday"] != "0").astype(int).groupby(days["Store"])
days["before"] = holiday.shift(-1, fill_value=0)
days["after"] = holiday.shift(1, fill_value=0)
days["day"] = pd.Categorical(days["Date"].dt.day_name(), categories=WEEK)
days["sunday"] = (days["day"] == "Sunday").astype(int)

columns = ["Store", "StoreType", "Date", "day", "sunday", "Promo", "before", "after", "Sales"]
sales = days.loc[(days["Open"] == 1) & (days["Sales"] > 0), columns]
train, test = ho.time_split(sales, "Date", at="2015-06-01")

store_means = train.groupby("Store")["Sales"].mean()
train = train.assign(av_sales=train["Store"].map(store_means))
test = test.assign(av_sales=test["Store"].map(store_means))

# %% [markdown]
# As before, `SEED` picks your own ten stores, two of which open on Sundays.

# %%
SEED = 1

# %%
stores = ho.shuffle(train[["Store"]].drop_duplicates(), seed=SEED)["Store"]
opens_sundays = stores.isin(train.loc[train["day"] == "Sunday", "Store"])
my_stores = [*stores[opens_sundays].head(2), *stores[~opens_sundays].head(8)]

my_train, my_test = train[train["Store"].isin(my_stores)], test[test["Store"].isin(my_stores)]
my_stores

# %% [markdown]
# ## One intercept for each store
#
# Start with a made-up chain of two stores and eight days. In both stores a promotion adds about
# €2,000. The struggling small store runs promotions often, and the large one seldom does. What will
# a regression of sales on `Promo` say?

# %%
toy = pd.DataFrame(
    {
        "Store": ["large"] * 4 + ["small"] * 4,
        "Promo": [0, 0, 0, 1, 0, 1, 1, 1],
        "Sales": [11500, 12000, 12500, 14000, 4000, 5500, 6000, 6500],
    }
)
smf.ols("Sales ~ Promo", toy).fit().params

# %% [markdown]
# It says that promotions *lose* €2,000 a day. This **pooled** regression throws all the rows
# together, so its promotion days are mostly the small store's days. The store is a confounder: it
# is left out of the model, it moves sales, and it goes with `Promo`. We know the cure from lesson
# 03: bring it into the model with an indicator (a *dummy variable*, in many books).

# %%
smf.ols("Sales ~ Promo + Store", toy).fit().params

# %% [markdown]
# Now each store has its own level, and the slope comes only from comparisons inside a store. With
# $s$ for the store and $t$ for the day, the model is
#
# $$y_{st} = \alpha_s + \beta x_{st} + \varepsilon_{st}.$$
#
# The intercepts $\alpha_s$ are called **fixed effects**. Each one absorbs everything about its
# store that stays fixed, measured or not: the floor space, the street, the parking.
#
# Here are the two stores again, with 20 simulated days each and 20 promotion days to share between
# them. Move the slider to give the large store more of those. When is the pooled line right?


# %%
def draw(large_store_promotions=5):
    chain = pd.DataFrame({"Store": ["large"] * 20 + ["small"] * 20})
    in_large = np.arange(20) < large_store_promotions
    chain["Promo"] = np.append(in_large, ~in_large).astype(int)
    level = chain["Store"].map({"large": 12000, "small": 4000})
    chain["Sales"] = level + 2000 * chain["Promo"] + np.random.default_rng(1).normal(0, 500, 40)
    intercept, slope = smf.ols("Sales ~ Promo", chain).fit().params

    _, ax = plt.subplots()
    by_store = {"x": "Promo", "y": "Sales", "hue": "Store", "palette": list(ho.plots.PALETTE[2:4])}
    sns.scatterplot(chain, **by_store, alpha=0.6, legend=False, ax=ax)
    sns.lineplot(chain, **by_store, errorbar=None, ax=ax)
    ax.plot([0, 1], [intercept, intercept + slope], "k--", label=f"pooled: slope {slope:,.0f}")
    ax.set_xticks([0, 1], ["No promotion", "Promotion"])
    ax.set(xlabel="Kind of day", ylabel="Simulated sales (€)", ylim=(0, 16000))
    ax.legend(loc="lower center", ncols=3)
    plt.show()


ho.plots.slider(draw, large_store_promotions=(5, 15))

# %% [markdown]
# Only at 10, where both stores promote equally often. Pooling misleads when an input goes together
# with the size of the store.

# %% tags=["author"]
assert np.isclose(smf.ols("Sales ~ Promo", toy).fit().params["Promo"], -2000)
assert np.isclose(smf.ols("Sales ~ Promo + Store", toy).fit().params["Promo"], 2000)
assert opens_sundays.sum() == 9 and len(stores) == 100
for count in range(5, 16):
    promo = np.append(np.arange(20) < count, np.arange(20) >= count).astype(int)
    pooled_slope = np.polyfit(promo, np.repeat([12000, 4000], 20) + 2000 * promo, 1)[0]
    assert np.isclose(pooled_slope, 2000) == (count == 10)

# %% [markdown]
# ### Exercise: Indicators for your stores
#
# On `my_train`, regress `Sales` on `sunday` and `Promo`, with a separate intercept for each store.
# Use `smf.ols`, and call the fitted model `my_indicators`.

# %%
my_indicators = smf.ols("Sales ~ sunday + Promo + C(Store)", my_train).fit()
my_indicators.params

# %%
exercise.model(
    "my_indicators",
    starter="""
    formula = "Sales ~ sunday + Promo + ..."
    my_indicators = ...
    """,
    hints=[
        "In the toy table the stores had names. What type is `my_train['Store']`?",
        "`C()` makes a formula treat numbers as levels.",
    ],
    mistakes={
        "That fits a slope to the store's number, as if store 800 were twice store 400.": (
            lambda: smf.ols("Sales ~ sunday + Promo + Store", my_train).fit()
        ),
        "That is the pooled model, with one intercept for all the stores.": lambda: smf.ols(
            "Sales ~ sunday + Promo", my_train
        ).fit(),
        "That gives each store its own promotion effect too. Only the intercept should differ.": (
            lambda: smf.ols("Sales ~ sunday + Promo * C(Store)", my_train).fit()
        ),
    },
    also=[
        lambda: smf.ols("Sales ~ 0 + C(Store) + Promo + sunday", my_train).fit(),
        lambda: smf.ols("Sales ~ Store + Promo + sunday", my_train.astype({"Store": str})).fit(),
    ],
    why="Each store now has its own level, so the two slopes compare days within a store. Your "
    "Sunday slope comes from just the two of your stores that open then.",
    how="`Store` holds numbers, so write `C(Store)` to get an indicator for each store. Add it "
    "to `sunday` and `Promo`, and fit on `my_train`.",
)

# %% [markdown]
# Now for the director's question, on all 100 stores. We compare Sunday with the other open days,
# first pooled and then with indicators.

# %%
pooled = smf.ols("Sales ~ sunday", train).fit()
indicators = smf.ols("Sales ~ sunday + C(Store)", train).fit()
ho.regression_table({"Pooled": pooled, "Indicators": indicators}, hide="Store")

# %% [markdown]
# Sunday's lead shrinks from about €2,000 to about €800, so more than half of it came from *which*
# stores open. With a standard error of about €100, what remains looks certain. Before you tell the
# director so, look at the nine stores that are being averaged.

# %%
sunday_stores = train[train["Store"].isin(stores[opens_sundays])]

# %%
by_day = sunday_stores.pivot_table(values="Sales", index="Store", columns="sunday").sort_values(0)
names = by_day.index.astype(str)

fig, ax = plt.subplots()
ax.hlines(names, by_day[0], by_day[1], color="0.75")
ax.plot(by_day[0], names, "o", color="0.3", ms=7, label="Monday to Saturday")
ax.plot(by_day[1], names, "D", color=ho.plots.PALETTE[2], ms=7, label="Sunday")
ax.set(xlabel="Mean training sales per open day (€)", ylabel="Store")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# Some do far better on Sundays, and some far worse. The other 91 stores have no Sunday to compare
# with their weekdays, so they contribute nothing to the estimate. Can nine stores that disagree so
# much really fix it to within a hundred euros or two? We shall come back to that, once we can refit
# the model quickly.

# %% tags=["author"]
assert round(pooled.params["sunday"], -2) == 2000 and round(indicators.params["sunday"], -2) == 800
lead = by_day[1] - by_day[0]
assert lead.max() > 4000 and lead.min() < -4000
nine_alone = ho.fixed_effects("Sales ~ sunday", sunday_stores, group="Store")
assert np.isclose(nine_alone.params["sunday"], indicators.params["sunday"])

# %% [markdown]
# ## What the indicators cost
#
# Recall the **design matrix** of lesson 05: the table that a formula builds, with a row for each
# observation and a column for each coefficient. Here is ours, thinned to every hundredth row.

# %%
design = indicators.model.exog
print(f"{design.shape[0]:,} rows, {design.shape[1]} columns, {design.nbytes / 1e6:.0f} MB")

fig, ax = plt.subplots(figsize=(6.8, 3.8))
ax.imshow(design[::100], cmap="Greys", aspect="auto", extent=(0, design.shape[1], len(design), 0))
ax.set(xlabel="Column", ylabel="Row", title="Black is 1 and white is 0", xlim=(-1, None))
ax.grid(False)
plt.show()

# %% [markdown]
# The stripe is the intercept, the staircase is the stores and the specks at the right edge are
# Sundays. About 98% of the entries are zeros, and each takes 8 bytes like any other number.
# Doubling the stores doubles the rows *and* the columns, so it takes four times the memory.

# %% tags=["author"]
assert round((design == 0).mean(), 2) == 0.98 and design.itemsize == 8

# %% [markdown]
# ### Exercise: The whole chain
#
# The full chain has 1,115 stores and 785,781 training rows. Take the model
# `Sales ~ day + Promo + before + after + C(Store)`. How many bytes would its design matrix take?
# Store the exact number in `design_bytes`, then divide by $10^9$ to see it in gigabytes.

# %%
n_columns = 1 + 6 + 3 + 1114  # the intercept, weekdays, flags and stores
design_bytes = 785_781 * n_columns * 8
design_bytes / 1e9

# %%
exercise.number(
    "design_bytes",
    hints=[
        "Count the columns first. A variable with K levels needs K - 1, beside the intercept.",
        "There is the intercept, then `day`, three flags and `Store`. Multiply by rows and bytes.",
    ],
    mistakes={
        "That counts the numbers. Each of them takes several bytes.": lambda: 785_781 * 1124,
        "That is in gigabytes. Store the exact number of bytes.": lambda: design_bytes / 1e9,
        "That allows one column for each store, and none for the other inputs.": (
            lambda: 785_781 * 1115 * 8
        ),
        "`day` is categorical, so it needs more than one column.": lambda: 785_781 * 1119 * 8,
        "Too many columns. Beside the intercept, both `day` and `Store` lose a baseline.": (
            lambda: 785_781 * 1125 * 8
        ),
        "Too few columns. Did you count the intercept?": lambda: 785_781 * 1123 * 8,
        "Each categorical input loses a column to its baseline.": lambda: 785_781 * 1126 * 8,
    },
    why="That is about 7 gigabytes, and 99% of its columns do nothing but say which store a row "
    "belongs to.",
    how="The columns are 1 intercept, 6 for the seven weekdays, 3 flags and 1,114 for the 1,115 "
    "stores. Multiply their total by the rows, and by 8 bytes for each number.",
)

# %% [markdown]
# Fitting needs several working copies of that matrix, which is more than most laptops can hold. All
# this just to give each store its own level! Could we remove the levels beforehand?
#
# ## Subtract the store's mean
#
# To **demean** a column is to subtract from each value the mean of its own group. The large toy
# store averages €12,500, so its €14,000 day becomes +1,500. The small one averages €5,500, so its
# €4,000 day becomes −1,500. What remains says how good the day was *for that store*.

# %% [markdown]
# ### Exercise: Demean
#
# Write `demean(rows, column)`. It returns a Series with one value for each row: that row's `column`
# minus the mean of `column` in the same `Store`. Keep the index of `rows`, so that the result can
# become a new column (`merge` would lose it). Try it on `toy`.


# %%
def demean(rows, column):
    """Each value of column, minus its mean in the same store."""
    return rows[column] - rows.groupby("Store")[column].transform("mean")


# %%
uneven = pd.DataFrame(
    {"Store": [7, 3, 7, 3, 7], "Sales": [900, 200, 1300, 500, 800], "Promo": [0, 1, 1, 0, 0]},
    index=[10, 11, 14, 15, 18],
)
exercise.function(
    "demean",
    calls=[(uneven, "Sales"), (uneven, "Promo")],
    labelled=True,
    starter='''
    def demean(rows, column):
        """Each value of column, minus its mean in the same store."""
        means = rows.groupby("Store")[column].mean()  # one for each store, not for each row
        return ...
    ''',
    hints=[
        "Before subtracting, you need each store's mean repeated on all of its rows.",
        '`rows["Store"].map(means)` does that, as in lesson 09.',
    ],
    mistakes={
        "That subtracts one overall mean, so the large store is still large.": (
            lambda rows, column: rows[column] - rows[column].mean()
        ),
        "Those are the store means themselves. Subtract them from the column.": (
            lambda rows, column: rows.groupby("Store")[column].transform("mean")
        ),
        "pandas subtracts by matching labels, and `means` is labelled by store, not by row. "
        "First look up each row's mean.": (
            lambda rows, column: rows[column] - rows.groupby("Store")[column].mean()
        ),
        "The values are right, but `apply` has added the store to the index, so they would not "
        "fit back into the table. Try `transform`.": (
            lambda rows, column: rows.groupby("Store")[column].apply(lambda x: x - x.mean())
        ),
        "The values are right, but the index of `rows` is gone, as after `merge`. pandas would "
        "put them in the wrong rows of a new column. Try `map` or `transform`.": (
            lambda rows, column: demean(rows, column).reset_index(drop=True)
        ),
        "That always demeans `Sales`. Use the `column` that was asked for.": (
            lambda rows, column: demean(rows, "Sales")
        ),
    },
    also=[
        lambda rows, column: rows[column] - rows["Store"].map(rows.groupby("Store")[column].mean()),
        lambda rows, column: (
            rows.groupby("Store")[column].apply(lambda x: x - x.mean()).droplevel(0)
        ),
    ],
    why="Every store's values now average zero, so a large store and a small one can be "
    "compared. Only what varies within a store is left.",
    how='`groupby(...).transform("mean")` gives each row its own store\'s mean, under the same '
    "index as `rows`. Subtract that from the column.",
)

# %% [markdown]
# Here are four real stores. Demeaning slides each box to a mean of zero, and keeps its spread. (The
# line inside a box is the median, so it need not land on zero.)

# %%
four = train[train["Store"].isin([251, 262, 335, 502])]
four = four.assign(deviation=four["Sales"] - four["av_sales"])

fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3.6))
sns.boxplot(four, x="Store", y="Sales", fliersize=1, ax=left)
sns.boxplot(four, x="Store", y="deviation", fliersize=1, ax=right)
left.set(ylabel="Sales (€)", title="Before demeaning")
right.set(ylabel="Sales minus the store's mean (€)", title="After demeaning")
right.axhline(0, color="0.4", ls="--", lw=1)
plt.show()

# %% [markdown]
# This suggests a cheap way to forecast, with no indicators at all. Regress the deviations on the
# calendar. Then, for a new day, predict its deviation and **add the store's mean back**.

# %% [markdown]
# ### Exercise: Forecast the deviations
#
# On `my_train`, regress demeaned sales on `day + Promo + before + after`. Use that fit and the
# stores' training means (the column `av_sales`) to forecast sales in `my_test`. Store the RMSE, in
# euros, in `deviation_rmse`. Keep at least four digits.

# %%
my_deviations = my_train.assign(deviation=my_train["Sales"] - my_train["av_sales"])
deviation_fit = smf.ols("deviation ~ day + Promo + before + after", my_deviations).fit()
deviation_rmse = ho.rmse(my_test["Sales"], deviation_fit.predict(my_test) + my_test["av_sales"])

# %%
exercise.number(
    "deviation_rmse",
    digits=4,
    points=2,
    hints=[
        "Three steps: add a column of deviations, fit it, and turn predictions back into sales.",
        'The forecast is `fit.predict(my_test)` plus `my_test["av_sales"]`.',
    ],
    mistakes={
        "That compares sales with predicted deviations. Add each store's mean back.": (
            lambda: ho.rmse(my_test["Sales"], deviation_fit.predict(my_test))
        ),
        "That uses the stores' means in June and July, which is lesson 09's leak.": lambda: ho.rmse(
            demean(my_test, "Sales"), deviation_fit.predict(my_test)
        ),
        "That scores all 100 stores. Use `my_test`.": lambda: ho.rmse(
            test["Sales"], deviation_fit.predict(test) + test["av_sales"]
        ),
        "That is the training error. Score `my_test`.": lambda: ho.rmse(
            my_deviations["deviation"], deviation_fit.fittedvalues
        ),
    },
    also=[
        lambda: ho.rmse(
            my_test["Sales"] - my_test["Store"].map(store_means), deviation_fit.predict(my_test)
        )
    ],
    why="This beats the stores' means alone, with no indicator columns at all. The mean "
    "supplies the store's level, and the regression supplies the day.",
    how="The deviation is `Sales` minus `av_sales`. Regress it on the calendar in `my_train`. "
    "For `my_test`, predict the deviation and add `av_sales` back before you score it.",
)

# %% [markdown]
# ## Both sides
#
# That forecasts well. But are its slopes the indicator model's slopes? It is tempting to think so,
# since the stores' levels have gone from the target. Put it to the test.

# %% [markdown]
# ### Exercise: Demean only the target
#
# On `my_train`, regress demeaned `Sales` on `sunday` and `Promo`, leaving those two inputs as they
# are. Keep the usual intercept. Store the coefficient of `sunday` in `one_sided`, and compare it
# with the one in `my_indicators`.

# %%
target_only = my_train.assign(Sales=demean(my_train, "Sales"))
one_sided = smf.ols("Sales ~ sunday + Promo", target_only).fit().params["sunday"]

# %%
exercise.number(
    "one_sided",
    needs=["demean"],
    hints=[
        "Make a table in which the target is demeaned and nothing else has changed.",
        'Try `my_train.assign(deviation=demean(my_train, "Sales"))`, then `smf.ols`.',
    ],
    mistakes={
        "That is the pooled slope: the target has not been demeaned by store.": lambda: (
            smf.ols("Sales ~ sunday + Promo", my_train).fit().params["sunday"]
        ),
        "That is the slope for all 100 stores. Fit to `my_train`.": lambda: (
            smf.ols("I(Sales - av_sales) ~ sunday + Promo", train).fit().params["sunday"]
        ),
        "`Promo` is missing from that regression.": lambda: (
            smf.ols("Sales ~ sunday", target_only).fit().params["sunday"]
        ),
        "That is the indicator model's slope. For now, demean the target and nothing else.": (
            lambda: my_indicators.params["sunday"]
        ),
    },
    why="This is not quite the indicator model's slope. Taking the stores' levels out of the "
    "target was only half of the job.",
    how='Replace `Sales` by `demean(my_train, "Sales")` in a copy of the table. Regress it on '
    "the untouched `sunday` and `Promo`, and read the coefficient of `sunday`.",
)

# %% [markdown]
# Close, perhaps, but not equal. To see why, take our model,
# $y_{st} = \alpha_s + \beta x_{st} + \varepsilon_{st}$, and average both sides over one store's
# days. A bar marks such an average, and $\alpha_s$ is the same every day, so it is its own average:
#
# $$\bar y_s = \alpha_s + \beta \bar x_s + \bar\varepsilon_s.$$
#
# Subtract this from the equation for a single day, and $\alpha_s$ cancels:
#
# $$y_{st} - \bar y_s = \beta\,(x_{st} - \bar x_s) + (\varepsilon_{st} - \bar\varepsilon_s).$$
#
# On the right stands $x_{st} - \bar x_s$: the *input* has been demeaned too. We skipped that step.
# Why does it matter? If Sundays are good, they raise the mean of a store that opens on them.
# Subtracting that mean then removes a part of the Sunday effect along with the store's level.
# Demeaning the input shrinks it in the same way, so the slope comes out right.
#
# The repair is called the **within** regression, since it uses only what varies within a store.

# %% [markdown]
# ### Exercise: Demean both sides
#
# On `my_train`, demean `Sales`, `sunday` and `Promo`, and regress the first on the other two. Store
# the two slopes in a Series `within_slopes`, labelled `sunday` and `Promo`, with no intercept in
# it. Compare them with `my_indicators`.

# %%
demeaned = pd.DataFrame({name: demean(my_train, name) for name in ["Sales", "sunday", "Promo"]})
within_slopes = smf.ols("Sales ~ 0 + sunday + Promo", demeaned).fit().params
within_slopes


# %%
def slopes_on(rows):
    return smf.ols("Sales ~ sunday + Promo", rows).fit().params[["sunday", "Promo"]]


exercise.table(
    "within_slopes",
    points=2,
    needs=["demean"],
    hints=[
        "Build a table of three demeaned columns under their old names.",
        'Fit it with `smf.ols`, then keep `fit.params[["sunday", "Promo"]]`.',
    ],
    mistakes={
        "The inputs have not been demeaned yet.": lambda: slopes_on(target_only),
        "Dropping the intercept is not enough. The inputs must be demeaned too.": lambda: (
            smf.ols("Sales ~ 0 + sunday + Promo", target_only).fit().params
        ),
        "Demeaned columns average zero, so that intercept is zero. Keep only the two slopes.": (
            lambda: smf.ols("Sales ~ sunday + Promo", demeaned).fit().params
        ),
        "`sunday` has not been demeaned. Indicators need it as much as any other input.": (
            lambda: slopes_on(demeaned.assign(sunday=my_train["sunday"]))
        ),
        "Those are the pooled slopes. Subtract each store's own mean, not the overall mean.": (
            lambda: slopes_on(my_train)
        ),
    },
    also=[lambda: slopes_on(demeaned)[::-1], lambda: slopes_on(demeaned).to_dict()],
    why="These are the indicator model's slopes, to the last decimal place, from a table with "
    "no store columns in it.",
    how="Apply `demean` to all three columns and put the results in a new table. Every column "
    "now averages zero, so no intercept is needed: `0 +` in the formula leaves it out.",
)

# %% [markdown]
# This time the match is exact, and it always is: the result is known as the Frisch–Waugh–Lovell
# theorem. We needed two columns, and a million stores would need the same two.
#
# The intercepts cancelled, but a forecast needs them. Luckily the averaged equation gives them
# back, because least squares makes each store's residuals average zero.

# %% tags=["author"]
assert np.allclose(within_slopes, my_indicators.params[["sunday", "Promo"]], rtol=1e-8)
assert not np.isclose(one_sided, within_slopes["sunday"], rtol=1e-4)
assert np.allclose(my_indicators.resid.groupby(my_train["Store"]).mean(), 0, atol=1e-5)
assert deviation_rmse < ho.rmse(my_test["Sales"], my_test["Store"].map(store_means))

# %% [markdown]
# ### Exercise: Recover the intercepts
#
# Solve the averaged equation for $\alpha_s$. Then write `store_effects(rows, slope)` for the model
# whose only input is `Promo`, where `slope` is its within slope. Return a Series of intercepts,
# indexed by store. With `toy` and a slope of 2000, does it agree with the indicator model?


# %%
def store_effects(rows, slope):
    """Each store's intercept, given the slope of Promo."""
    means = rows.groupby("Store")[["Sales", "Promo"]].mean()
    return means["Sales"] - slope * means["Promo"]


# %%
exercise.function(
    "store_effects",
    calls=[(toy, 2000.0), (uneven, 375.0)],
    labelled=True,
    hints=[
        "A store's mean sales include its promotion days. The intercept is for a day without one.",
        "Take each store's mean of `Sales` and of `Promo`, and combine them with `slope`.",
    ],
    mistakes={
        "Those are mean sales, which still include the lift from promotions.": (
            lambda rows, slope: rows.groupby("Store")["Sales"].mean()
        ),
        "Stores promote at different rates. Use each store's own mean of `Promo`.": (
            lambda rows, slope: rows.groupby("Store")["Sales"].mean() - slope * rows["Promo"].mean()
        ),
        "That has a value for each day. Average the days of each store.": lambda rows, slope: (
            rows["Sales"] - slope * rows["Promo"]
        ),
        "The promotions have been added a second time. Check the sign.": lambda rows, slope: (
            (rows["Sales"] + slope * rows["Promo"]).groupby(rows["Store"]).mean()
        ),
    },
    also=[
        lambda rows, slope: (rows["Sales"] - slope * rows["Promo"]).groupby(rows["Store"]).mean()
    ],
    why="A store's effect is its mean sales with the promotions' share taken out. It is what "
    "the store would sell on a day without one.",
    how="The averaged equation says that mean sales are the intercept plus the slope times the "
    "mean of `Promo`. Take both means for each store, and subtract the second part from the "
    "first.",
)

# %% [markdown]
# ## How sure are we about Sunday?
#
# `ho.fixed_effects` takes the steps that you just took: demean, regress, recover the intercepts. It
# keeps the slopes in `.params` and the intercepts in `.effects`.

# %%
ho.fixed_effects("Sales ~ sunday", train, group="Store")

# %% [markdown]
# That is the indicator model's answer, standard error and all. The standard error is small because
# its formula counts over a thousand Sundays as independent pieces of evidence. But they are the
# same nine stores, week after week. Once you have seen a few of store 262's Sundays, a hundred more
# tell you little about what a *different* store would do.
#
# Here is a test that needs no formula. If the estimate really is good to about €100, no single
# store should be able to move it much further than that.
#
# ### Exercise: Leave one store out
#
# For each of the nine stores in `sunday_stores`, fit `Sales ~ sunday` with store fixed effects to
# the rows of the *other eight*. Store the nine Sunday slopes in a Series `left_out`, indexed by the
# store that was left out. Does the sign survive?

# %%
slopes_without = {}
for store in sunday_stores["Store"].unique():
    rest = sunday_stores[sunday_stores["Store"] != store]
    slopes_without[store] = ho.fixed_effects("Sales ~ sunday", rest, group="Store").params["sunday"]
left_out = pd.Series(slopes_without)
left_out.round()

# %%
nine = {store: sunday_stores["Store"] == store for store in left_out.index}
exercise.table(
    "left_out",
    points=2,
    labelled=True,
    starter="""
    slopes_without = {}
    for store in sunday_stores["Store"].unique():
        rest = ...  # the rows of the other eight stores
        slopes_without[store] = ...
    left_out = ...
    """,
    hints=[
        "Each pass of the loop drops one store's rows, refits, and keeps one number.",
        'Keep the rows where `Store != store`. The slope is `.params["sunday"]`, and `pd.Series` '
        "turns a dictionary into a Series.",
    ],
    mistakes={
        "Those are each store's own Sunday lead. Fit to the other eight stores.": lambda: lead,
        "Those fits are pooled. Give each store its own intercept.": lambda: {
            store: smf.ols("Sales ~ sunday", sunday_stores[~own]).fit().params["sunday"]
            for store, own in nine.items()
        },
        "Every fit used all nine stores. Pass `rest` as the data.": lambda: pd.Series(
            indicators.params["sunday"], left_out.index
        ),
    },
    also=[lambda: left_out.to_dict(), lambda: left_out.sort_values().round()],
    why="Without store 262, Sunday's lead turns into a small loss. Without store 335, it "
    "doubles. An estimate that one store can move by a thousand euros is not known to "
    "within a hundred.",
    how="Inside the loop, keep the rows whose `Store` is not the current one, fit "
    "`ho.fixed_effects` to them and save the slope under that store's number. `pd.Series` "
    "makes the dictionary's keys its index.",
)

# %% [markdown]
# One store decides the sign. So the real sample size is nearer to nine than to a thousand.
# **Clustered** standard errors, which you met for days in lesson 08, count the evidence in that
# way: rows of one store may be as alike as they please, and only different stores are taken to be
# independent. In statsmodels you ask for them like this.

# %%
by_store = smf.ols("Sales ~ sunday + C(Store)", sunday_stores).fit(
    cov_type="cluster", cov_kwds={"groups": sunday_stores["Store"]}
)
print(f"Slope {by_store.params['sunday']:,.0f}, standard error {by_store.bse['sunday']:,.0f}")

# %% [markdown]
# The slope is unchanged, and its standard error is about fifteen times as large. In
# `ho.fixed_effects`, the same request is `cluster="Store"`.
#
# ### Exercise: An honest interval
#
# On `sunday_stores`, fit `Sales ~ sunday` with `ho.fixed_effects`, clustering by store. Store the
# lower and upper ends of the slope's 95% interval, as `ho.tidy` reports them, in the list
# `sunday_interval`. What can you rule out?

# %%
honest = ho.fixed_effects("Sales ~ sunday", sunday_stores, group="Store", cluster="Store")
sunday_interval = list(ho.tidy(honest).loc[0, ["conf_low", "conf_high"]])
sunday_interval


# %%
def interval(rows=sunday_stores, **options):
    fit = ho.fixed_effects("Sales ~ sunday", rows, group="Store", **options)
    return list(ho.tidy(fit).loc[0, ["conf_low", "conf_high"]])


exercise.table(
    "sunday_interval",
    hints=[
        "`group` says who gets an intercept. Clustering is a separate request.",
        'Add `cluster="Store"`, then read `conf_low` and `conf_high` from `ho.tidy`.',
    ],
    mistakes={
        "That is the usual interval. Fixed effects do not cluster unless you ask.": interval,
        "Robust errors allow for unequal spread, but still count every day. Cluster by store.": (
            lambda: interval(se="robust")
        ),
        "That counts 100 stores, of which 91 say nothing about Sunday. Use `sunday_stores`.": (
            lambda: interval(train, cluster="Store")
        ),
        "With nine stores, 1.96 standard errors are too few. `ho.tidy` of the `ho.fixed_effects` "
        "fit uses the t distribution.": lambda: list(by_store.conf_int().loc["sunday"]),
        "That is the slope plus or minus 1.96 standard errors, which is too narrow with only nine "
        "stores. Read the ends from `ho.tidy`.": lambda: [
            honest.params["sunday"] + z * honest.bse["sunday"] for z in (-1.96, 1.96)
        ],
    },
    also=[lambda: tuple(np.round(sunday_interval))],
    why="The interval runs from a loss of over €2,500 to a gain of over €4,000. It does not "
    "show that Sunday makes no difference, only that nine stores cannot tell us.",
    how='Pass both `group="Store"`, for the intercepts, and `cluster="Store"`, for the standard '
    "error. `ho.tidy` gives one row, whose `conf_low` and `conf_high` are the two ends.",
)

# %% tags=["author"]
assert sunday_stores["sunday"].sum() > 1000 and round(indicators.bse["sunday"], -2) == 100
assert round(left_out[262]) == -174 and (left_out.drop(262) > 0).all()
assert round(left_out.max(), -2) == 1700
assert 14.5 < by_store.bse["sunday"] / indicators.bse["sunday"] < 16
assert np.isclose(by_store.params["sunday"], indicators.params["sunday"])
assert sunday_interval[0] < -2500 and sunday_interval[1] > 4000
assert np.isclose(honest.bse["sunday"], lead.sem(), rtol=0.01)

# %% [markdown]
# There is no magic in that number. Take the nine stores' own Sunday leads from the figure above,
# treat them as a sample of nine, and the standard error of their mean is almost exactly the
# clustered one.
#
# Have we been fair to Sunday, though? Fixed effects remove only what stays the same within a store,
# and promotions come and go. They run on nearly half of the other days and never on a Sunday, so
# Sunday has been competing with days that had help. What happens when we allow for that?

# %%
with_promo = ho.fixed_effects("Sales ~ sunday + Promo", sunday_stores, "Store", cluster="Store")
ho.tidy(with_promo)[["term", "estimate", "conf_low", "conf_high"]].round()

# %% tags=["author"]
promo_share = sunday_stores.groupby("sunday")["Promo"].mean()
assert 0.4 < promo_share[0] < 0.5 and promo_share[1] == 0
sunday_row, promo_row = (row for _, row in ho.tidy(with_promo).iterrows())
assert 2000 < sunday_row["estimate"] < 2300 and sunday_row["conf_low"] < 0 < promo_row["conf_low"]
for own in nine.values():
    eight = ho.fixed_effects("Sales ~ sunday + Promo", sunday_stores[~own], "Store")
    assert eight.params["sunday"] > 0

# %% [markdown]
# Against a day *without a promotion*, Sunday leads by over €2,000, and no single store can reverse
# that. The €800 compared it with an *average* day. Both numbers are right, so always say which
# comparison you mean. Yet this interval still includes zero, although the same nine stores are
# enough to show that promotions work.
#
# So **these data give the director no clear answer**. Fixed effects took the stores' levels out of
# the estimate, but they cannot turn nine stores into a large sample. Lesson 13 returns to these
# Sundays.
#
# ## Fixed effects against regression 4
#
# Now for forecasting, with the whole calendar. Lesson 09's regression 4 had one coefficient for
# `av_sales`, where this model has an intercept for each of 100 stores. Which do you expect to
# forecast better?

# %%
calendar = "day + Promo + before + after"
within = ho.fixed_effects(f"Sales ~ {calendar}", train, group="Store")
fit_4 = smf.ols(f"Sales ~ {calendar} + av_sales", train).fit()

models = {"Regression 4": fit_4, "Fixed effects": within}
for name, model in models.items():
    predicted = model.predict(test)
    rmse, rmspe = ho.rmse(test["Sales"], predicted), ho.rmspe(test["Sales"], predicted)
    print(f"{name:14} test RMSE {rmse:,.0f}   RMSPE {rmspe:.4f}")

slopes = pd.DataFrame({name: model.params for name, model in models.items()})
slopes.loc[within.params.index].round()

# %%
fig, ax = plt.subplots()
ax.scatter(store_means, within.effects, alpha=0.7)
ax.set(xlabel="Store's mean training sales (€)", ylabel="Store's fixed effect (€)")
plt.show()

# %% [markdown]
# It is a dead heat, and the figure shows why. You found that a store's effect is
# $\bar y_s - \beta \bar x_s$. Our stores share nearly the same calendar, so $\beta \bar x_s$ is
# nearly the same for all, and each effect is just the store's mean shifted by a constant.
# Regression 4 already had that mean as an input. The two models part company when groups differ in
# their inputs, as the two toy stores did, and as our stores do on Sundays.

# %% tags=["author"]
quick = ho.fixed_effects("Sales ~ sunday", train, group="Store")
assert np.isclose(quick.params["sunday"], indicators.params["sunday"])
assert np.isclose(quick.bse["sunday"], indicators.bse["sunday"])
by_hand = smf.ols("Sales ~ sunday + Promo", demeaned).fit()
assert 0.99 < by_hand.bse["sunday"] / my_indicators.bse["sunday"] < 1
errors = [ho.rmse(test["Sales"], model.predict(test)) for model in models.values()]
assert np.isclose(*errors, rtol=0.002)
assert (within.effects - store_means).std() < 0.05 * store_means.std()
assert (within.params - fit_4.params).abs().idxmax().startswith("day")

# %% [markdown]
# ### Exercise: Are the effects really fixed?
#
# Our forecasts assume that a store's level lasts. Fit `Sales ~ day + Promo + before + after` with
# store fixed effects twice: to the rows of `train` from 2013, and to those from 2014. Draw a
# scatter plot with one point for each of the 100 stores, its 2013 effect on x and its 2014 effect
# on y. Label both axes, and store the Axes in `stability`.

# %%
year = train["Date"].dt.year
effects_2013, effects_2014 = (
    ho.fixed_effects("Sales ~ day + Promo + before + after", train[year == y], "Store").effects
    for y in (2013, 2014)
)
fig, stability = plt.subplots()
stability.scatter(effects_2013, effects_2014)
stability.set(xlabel="Store effect in 2013 (€)", ylabel="Store effect in 2014 (€)")
plt.show()


# %%
def scatter(x, y):
    return sns.scatterplot(x=x, y=y)


exercise.figure(
    "stability",
    points=2,
    hints=[
        "Each fit keeps its intercepts in `.effects`, a Series indexed by store.",
        'Choose rows with `train["Date"].dt.year == 2013`. Start with '
        "`fig, stability = plt.subplots()`.",
    ],
    mistakes={
        "The years are on the wrong axes: the earlier one goes on x.": lambda: scatter(
            effects_2014, effects_2013
        ),
        "Those are the stores' plain means. Plot the intercepts of the two fits.": lambda: scatter(
            *(train[year == y].groupby("Store")["Sales"].mean() for y in (2013, 2014))
        ),
    },
    also=[lambda: pd.DataFrame({"a": effects_2013, "b": effects_2014}).plot.scatter("a", "b")],
    why="The points rise along a line, so a store's level says a lot about next year's. They do "
    "not sit exactly on it, so calling the effects fixed is an approximation.",
    how="Fit the model once to each year's rows, and keep `.effects` from each. Both Series "
    "list the stores in the same order, so they can go straight into `scatter`.",
)

# %% tags=["author"]
assert effects_2013.corr(effects_2014) > 0.9
assert effects_2013.corr(effects_2014, method="spearman") > 0.85  # not just a few giants

# %% [markdown]
# Levels drift, but large stores stay large. That is why a store's past is such a good guide.

# %% [markdown]
# ### Exercise: What the effects swallow
#
# The director also wants to know what `StoreType` is worth, and asks you to add it to the
# fixed-effects model. No store ever changes its type. Predict what happens, and set `swallowed` to
# your letter.
#
# - **a.** Its coefficients are estimated, more precisely than in a pooled model.
# - **b.** Its coefficients are exactly zero, which shows that type does not matter.
# - **c.** Its coefficients are estimated, but all the other slopes change.
# - **d.** Its coefficients cannot be estimated, and the forecasts stay the same.

# %%
swallowed = "d"

# %%
exercise.choice(
    "swallowed",
    hints=[
        "Picture the indicator for type b within one store.",
        "What is left of a constant after you subtract its mean?",
    ],
    wrong={
        "a": "A within slope needs an input that varies within a store. Does this one?",
        "b": "Type might matter a lot. Could you tell it apart from the stores' own intercepts?",
        "c": "Demean an indicator of type. Can the column that is left change anything?",
    },
    why="Within a store, type never varies, so demeaning turns its columns into zeros. The "
    "intercepts already contain whatever type is worth, mixed with everything else that is "
    "fixed.",
    how="Demean an indicator of type: within one store it is the same every day, so every value "
    "becomes zero. A column of zeros can have no slope, and changes no forecast.",
)

# %% tags=["author"]
import warnings

with warnings.catch_warnings(action="ignore"):
    typed = ho.fixed_effects(f"Sales ~ {calendar} + StoreType", train, group="Store")
assert typed.params.filter(like="StoreType").isna().all()
assert np.allclose(typed.predict(test), within.predict(test))

# %% [markdown]
# ## A store that training never saw
#
# Rossmann opens a new store on 1 June. To rehearse that, we hide your last store from training and
# ask for its forecast.

# %%
newcomer = test[test["Store"] == my_stores[-1]]
others = train[train["Store"] != my_stores[-1]]
without = ho.fixed_effects("Sales ~ day + Promo + before + after", others, group="Store")

# %%
try:
    without.predict(newcomer)
except ValueError as error:
    print(error)

# %% [markdown]
# The refusal is right: there is no $\hat\alpha_s$ for this store. The slopes still apply, though,
# since all stores share them. We can get their part of the forecast by borrowing any known store's
# label and then taking away that store's intercept.


# %%
def calendar_part(fit, rows):
    """What the slopes add to each row's forecast, without any store's intercept."""
    known = fit.effects.index[0]
    return fit.predict(rows.assign(Store=known)) - fit.effects[known]


# %% [markdown]
# For the missing intercept, the natural first guess is the average one. How much does guessing
# cost? We hide a fifth of the stores at a time, which is cross-validation by store.

# %%
guesses = []
for rest, hidden in ho.kfold(store_means.to_frame(), k=5, seed=1):
    fit = ho.fixed_effects(f"Sales ~ {calendar}", train[train["Store"].isin(rest.index)], "Store")
    rows = test[test["Store"].isin(hidden.index)]
    guesses.append(calendar_part(fit, rows) + fit.effects.mean())

misses = pd.DataFrame({"Own effect": within.predict(test), "Average effect": pd.concat(guesses)})
misses = misses.sub(test["Sales"], axis=0)
store_rmse = (misses**2).groupby(test["Store"]).mean() ** 0.5

fig, ax = plt.subplots()
ax.scatter(store_means, store_rmse["Own effect"], color="0.4", label="Own effect")
ax.scatter(
    store_means,
    store_rmse["Average effect"],
    color=ho.plots.TEST,
    marker="^",
    label="Average effect",
)
ax.set(xlabel="Store's mean training sales (€)", ylabel="Store's test RMSE (€)", ylim=(0, None))
ax.legend()
plt.show()

# %% [markdown]
# The guess is harmless for a middling store, costly for a small one and terrible for a large one. A
# real newcomer would probably fare worse, since our average comes from the chain's busiest stores.
# Fortunately, a store does not stay new for long.

# %% tags=["author"]
cost = store_rmse["Average effect"] / store_rmse["Own effect"]
assert cost[(store_means - store_means.mean()).abs() < 500].median() < 1.1
assert cost[store_means < 10000].median() > 1.3
assert cost[store_means > 18000].median() > 2

# %% [markdown]
# ### Exercise: Learn from the first fortnight
#
# It is now the evening of 14 June. Keep the slopes of `without`, and estimate the new store's
# intercept from its rows in `newcomer` up to and including that day: choose the value that makes
# their residuals average zero. Forecast its remaining rows, and store the RMSE, in euros, in
# `newcomer_rmse`.

# %%
fortnight, later = ho.time_split(newcomer, "Date", at="2015-06-15")
new_effect = (fortnight["Sales"] - calendar_part(without, fortnight)).mean()
newcomer_rmse = ho.rmse(later["Sales"], new_effect + calendar_part(without, later))


# %%
def rmse_with(effect, rows=later):
    return ho.rmse(rows["Sales"], effect + calendar_part(without, rows))


exercise.number(
    "newcomer_rmse",
    points=2,
    hints=[
        "Sales are the intercept plus the calendar's part plus a residual. Solve for the first.",
        "Split at 15 June. Average `Sales` minus `calendar_part(without, ...)` in the early rows.",
    ],
    mistakes={
        "The fortnight's mean sales already include the calendar's part, so it counts twice.": (
            lambda: rmse_with(fortnight["Sales"].mean())
        ),
        "That intercept has seen the whole summer. Use only the first fortnight.": lambda: (
            rmse_with((newcomer["Sales"] - calendar_part(without, newcomer)).mean())
        ),
        "That also scores the days that the intercept came from.": lambda: rmse_with(
            new_effect, newcomer
        ),
        "That still uses the average effect. Let the store's own sales speak.": lambda: rmse_with(
            without.effects.mean()
        ),
    },
    why="One number had to be learnt from the new store, and a fortnight was enough to estimate "
    "it. The other stores supplied all the slopes.",
    how="Split `newcomer` at 15 June. In the early rows, the mean of `Sales` minus "
    "`calendar_part` is the intercept. Add it to `calendar_part` of the later rows, and "
    "score those.",
)

# %% [markdown]
# ### Exercise: Answer the director
#
# In four or five sentences, say whether this lesson's results justify opening every store on
# Sundays. Explain why the pooled and fixed-effects estimates of `Sales ~ sunday` differ, say how
# sure we are of the second, and give a doubt that even more Sunday stores would not remove.

# %% [markdown]
# They do not justify it. The pooled lead of about €2,000 mixes the day with the stores, because
# those that open on Sundays are larger on average, and comparing each store with itself leaves
# about €800. But that comes from nine stores which disagree widely: it turns negative without store
# 262, and its clustered interval runs from a large loss to a large gain. Allowing for promotions
# raises the estimate, but its interval still includes zero. Those stores were
# presumably picked because their sites suit Sunday trade, some Sunday sales may be purchases moved
# from other days, and we know nothing of the costs. I would try Sunday opening in some randomly
# chosen stores, and compare their weekly totals with the rest.

# %%
exercise.written(
    "sunday_advice",
    points=3,
    rubric=[
        "Explains that pooling mixes the day's effect with the size of the stores that open "
        "(1 point).",
        "Says that nine stores leave even the sign unknown, citing the clustered interval or "
        "store 262 (1 point).",
        "Gives a remaining doubt: chosen sites, sales moved from other days, or costs (1 point).",
    ],
)

# %% tags=["author"]
assert store_means[stores[opens_sundays]].mean() > store_means[stores[~opens_sundays]].mean()

# %% [markdown]
# ## Take-aways
#
# - Fixed effects give each group its own intercept, so slopes come from comparisons within groups.
# - Demeaning the target **and** the inputs gives the indicator model's slopes exactly, without its
#   columns. Demeaning only the target does not.
# - Fixed effects do not make a group's rows independent. Count the groups behind an estimate, leave
#   each out in turn, and cluster the standard errors.
# - An input that never varies within a group gets no slope. One that does vary can still confound.
# - A new group has no effect of its own. Guess one, and replace the guess as its rows arrive.
#
# We could afford 100 intercepts because each had hundreds of days behind it. Lesson 11 asks what to
# do with hundreds of coefficients that have only a few rows each.
#
# ## Quiz

# %% [markdown]
# ### Quiz: What is controlled?
#
# Which of these could still distort the promotion slope in a model with store fixed effects?
#
# - **a.** Stores in city centres are larger, and promote more often.
# - **b.** Managers promote in weeks when they expect a slump.
# - **c.** Stores with no car park sell less, and promote more often.

# %%
quiz_1 = "b"

# %%
exercise.choice(
    "quiz_1",
    hints=["What does a store's intercept absorb?", "Which of the three changes over time?"],
    wrong={
        "a": "A store's location is fixed, so its intercept absorbs it.",
        "c": "The car park is the same every day. It is absorbed, though we never measured it.",
    },
    why="A store's intercept absorbs whatever is the same on all its days. An expected slump "
    "comes and goes within a store, so it stays in the error term and makes promotions look "
    "weak.",
)

# %% [markdown]
# ### Quiz: More evidence
#
# You want to narrow the clustered interval for Sunday. Which extra data would help most?
#
# - **a.** One year of sales from 40 more stores that open on Sundays.
# - **b.** Ten more years of sales from the nine stores that we have.
# - **c.** Ten years of sales from 400 more stores that shut on Sundays.

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    hints=["Why is the interval so wide?", "Which stores can compare a Sunday with a weekday?"],
    wrong={
        "b": "Each of the nine leads is already well measured. The trouble is that they disagree.",
        "c": "A store with no Sundays adds nothing to a comparison within stores.",
    },
    why="The uncertainty comes from how much stores differ in their Sunday lead. Only more "
    "stores with Sundays can average that away, though the other options bring more rows.",
)

# %% [markdown]
# ### Quiz: One day of history
#
# A store has exactly one training row. What does the fixed-effects model do with it?
#
# - **a.** It gives the store the average effect, for want of evidence.
# - **b.** It lets that row pull on the slopes more than any other.
# - **c.** It fits that row perfectly, and learns no slope from it.

# %%
quiz_3 = "c"

# %%
exercise.choice(
    "quiz_3",
    hints=["The store has an intercept all to itself.", "Demean a group of one row."],
    wrong={
        "a": "Least squares never pulls an effect towards the others, however thin the evidence.",
        "b": "After demeaning, every value in that row is zero. Can it pull on a slope?",
    },
    why="The store's own intercept can match its one row exactly. After demeaning, that row is "
    "all zeros, so it says nothing about any slope.",
)

# %% [markdown] tags=["notes"]
# ## Teaching notes
#
# **Timing.** Indicators and their cost, 20 minutes; demeaning, 25; how sure, 20; regression 4, 10;
# the new store, 15.
#
# **What students find hard.** That an indicator such as `sunday` can be demeaned, and must be. Do
# the toy table on the board: one-sided demeaning gives a slope of 1,500 there, against the true
# 2,000. Students also confuse a store's effect with its mean; the effect is its forecast for the
# baseline day, a Sunday, even if it never opens then. Their own Sunday slopes rest on two stores,
# and differ even in sign. Collect a few before the section on clustering. Clustered on all 100
# stores, the standard error is 1,426; the lesson uses the nine that carry the evidence, which gives
# about 1,500 and a t interval on eight degrees of freedom.
#
# **Discussion.** Could we add a fixed effect for each date as well, and could we forecast with it?
# After one day of a new store's sales, would you trust its own estimate, the average, or something
# between? That compromise is the shrinkage of lesson 11.

# %% tags=["author"]
toy_deviations = toy.assign(Sales=demean(toy, "Sales"))
assert np.isclose(smf.ols("Sales ~ Promo", toy_deviations).fit().params["Promo"], 1500)
all_stores = ho.fixed_effects("Sales ~ sunday", train, group="Store", cluster="Store")
assert (
    np.isclose(all_stores.bse["sunday"], 1426, atol=2) and round(honest.bse["sunday"], -2) == 1500
)
