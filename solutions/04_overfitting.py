# %% [markdown]
# # 04 · Overfitting
#
# Washington's bike-share scheme has to have bicycles in the docks before the riders arrive. **How
# many riders should it expect at each hour of the day?**
#
# A straight line will be too stiff for this job, and we can make it as bendy as we like. But, as
# with lesson 03's bands, when should we stop? The scheme has no use for predictions of hours that
# it has already counted. We need a way to tell a model that has learnt something from one that has
# only memorised, and that way gives the course its name: some rows are *held out*.
#
# **You will learn to**
#
# - measure error with MSE and RMSE;
# - split a table into training rows and test rows;
# - fit polynomials, and avoid three ways in which Python gets them wrong;
# - recognise overfitting from a pair of error curves;
# - choose a model by cross-validation.
#
# **Time:** about 90 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import heldout as ho
from heldout import poly  # noqa: F401  (formulas use it)

ho.setup()

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %% [markdown]
# ## How wrong is a line?
#
# Each row is one hour of 2011 at Capital Bikeshare. We keep the `day` of the year, the hour `hr`
# (0 to 23) and the target `cnt`, the number of riders.

# %%
bikes = ho.datasets.bikeshare()[["day", "hr", "cnt"]]
line = smf.ols("cnt ~ hr", bikes).fit()
hours = pd.DataFrame({"hr": range(24)})
hourly_mean = bikes.groupby("hr")["cnt"].mean()

fig, ax = plt.subplots()
ax.scatter(bikes["hr"], bikes["cnt"], s=10, color="0.5", alpha=0.1, linewidths=0)
ax.plot(hourly_mean, "o-", color="black", label="Mean for the hour")
ax.plot(hours["hr"], line.predict(hours), color=ho.plots.PALETTE[2], label="Straight line")
ax.set(xlabel="Hour of the day", ylabel="Riders per hour", title=f"{len(bikes):,} hours of 2011")
ax.legend()
plt.show()

# %% [markdown]
# The line misses both rush hours, and expects its biggest crowd at 11 at night. To do better we
# need a score to beat.
#
# Lesson 02's SSE grows with every row, and we are about to compare tables of different sizes. So
# divide by the number of rows, to get the **mean squared error**:
#
# $$\text{MSE} = \frac{1}{n}\sum_{i=1}^{n} (y_i - \hat y_i)^2, \qquad
# \text{RMSE} = \sqrt{\text{MSE}}.$$
#
# MSE is in squared riders, which nobody can picture. Its root, the **RMSE**, is in riders, and
# ranks models in the same order. Squaring is a choice, as it was in lesson 01. It suits a scheme
# that can absorb ten misses of 10 riders more easily than one miss of 100.

# %% tags=["author"]
assert hourly_mean.loc[:12].idxmax() == 8 and hourly_mean.idxmax() == 17
assert (hourly_mean - line.predict(hours)).loc[[8, 17]].min() > 100
assert line.predict(hours).idxmax() == 23

# %% [markdown]
# ### Exercise: MSE from the residuals
#
# Compute the MSE of `line` on all the rows of `bikes`, from its residuals. Call it `line_mse`.

# %%
line_mse = (line.resid**2).mean()

# %%
exercise.number(
    "line_mse",
    starter="""
    residuals = line.resid  # actual minus predicted, one for each row
    line_mse = ...
    """,
    hints=[
        "Read the name backwards: take the errors, square them, find the mean.",
        "`residuals**2` squares every residual, and a Series has a `.mean()`.",
    ],
    mistakes={
        "That is the SSE. It still has to be shared out over the rows.": lambda: line.ssr,
        "That is the RMSE, in riders. The MSE is in squared riders.": lambda: np.sqrt(
            line.ssr / len(bikes)
        ),
        "`mse_resid` divides by the rows less the coefficients. Our MSE is a plain mean.": lambda: (
            line.mse_resid
        ),
        "`.var()` divides by n − 1. Our MSE is a plain mean.": line.resid.var,
        "Residuals cancel out to zero. Square each one before you average.": lambda: 0.0,
        "That is the mean size of the residuals. Square them first.": lambda: (
            line.resid.abs().mean()
        ),
    },
    also=[lambda: line.ssr / line.nobs, lambda: ho.mse(bikes["cnt"], line.predict(bikes))],
)

# %% tags=["author"]
assert round(line_mse, 2) == 14927.62

# %% [markdown]
# From here on, `ho.mse(actual, predicted)` and `ho.rmse(actual, predicted)` do this arithmetic.
#
# ## A perfect score, and no use
#
# Here is a rival to the line. It memorises the count for every day and hour that it is shown. Asked
# about any other, it guesses the overall mean.


# %%
def memoriser(seen, asked):
    """Predict each row of `asked` by looking it up in `seen`."""
    memory = seen.set_index(["day", "hr"])["cnt"].to_dict()
    guess = seen["cnt"].mean()
    return [memory.get(when, guess) for when in zip(asked["day"], asked["hr"], strict=True)]


ho.mse(bikes["cnt"], memoriser(seen=bikes, asked=bikes))

# %% tags=["author"]
assert ho.mse(bikes["cnt"], memoriser(bikes, bikes)) == 0

# %% [markdown]
# No model can beat zero. Would you plan tomorrow's bicycles with it?
#
# The fault is in the exam: we asked only questions whose answers we had handed over. A fair exam
# keeps some back. We fit on the **training rows**, usually about 80% of the table, and score on the
# remaining **test rows**, which stand in for hours that the model has yet to meet.
#
# Shuffle before cutting. This table is in date order, so its last fifth is all October to December.

# %% tags=["author"]
assert bikes["day"].is_monotonic_increasing and bikes["day"].iloc[6916] > 274

# %% [markdown]
# ### Exercise: Split by hand
#
# Finish `split_rows`. It shuffles `data`, and returns two tables: the first 80% of the shuffled
# rows (rounded to the nearest whole row), then all the others.


# %%
def split_rows(data, seed):
    """Return (training rows, test rows)."""
    shuffled = ho.shuffle(data, seed=seed)
    cut = round(0.8 * len(data))
    return shuffled.iloc[:cut], shuffled.iloc[cut:]


# %%
def cut_at(rows, end, start):
    return rows.iloc[:end], rows.iloc[start:]


def four_fifths(data):
    return round(0.8 * len(data))


exercise.function(
    "split_rows",
    calls=[(bikes.iloc[5:15], 3), (bikes.iloc[30:42], 8)],
    starter='''
    def split_rows(data, seed):
        """Return (training rows, test rows)."""
        shuffled = ho.shuffle(data, seed=seed)
        cut = ...  # the number of training rows
        return ...
    ''',
    hints=[
        "Every row belongs to exactly one piece: the second starts where the first stops.",
        "`shuffled.iloc[:5]` is the first five rows, and `shuffled.iloc[5:]` is the rest.",
    ],
    mistakes={
        "These pieces are cut from `data`, in its original order. Cut the shuffled rows.": (
            lambda data, seed: cut_at(data, four_fifths(data), four_fifths(data))
        ),
        "A row is lost at the cut. `[:cut]` stops just before position `cut`.": lambda data, seed: (
            cut_at(ho.shuffle(data, seed), four_fifths(data), four_fifths(data) + 1)
        ),
        "`int` always rounds down. Round to the nearest row.": lambda data, seed: cut_at(
            ho.shuffle(data, seed), int(0.8 * len(data)), int(0.8 * len(data))
        ),
        "The pieces overlap: `.tail(cut)` takes the last `cut` rows.": lambda data, seed: cut_at(
            ho.shuffle(data, seed), four_fifths(data), -four_fifths(data)
        ),
        "Right pieces, wrong order. Return the training rows first.": lambda data, seed: (
            ho.random_split(data, seed=seed)[::-1]
        ),
    },
    also=[
        lambda data, seed: (
            first := ho.shuffle(data, seed).head(four_fifths(data)),
            data.drop(first.index),
        ),
    ],
)

# %% [markdown]
# `ho.random_split` does just that. Now the memoriser and the line can sit a fair exam. Which will
# do better on the test rows?

# %%
train, test = ho.random_split(bikes, train=0.8, seed=192)
train_line = smf.ols("cnt ~ hr", train).fit()

for name, rows in {"training": train, "test": test}.items():
    memorised = ho.mse(rows["cnt"], memoriser(seen=train, asked=rows))
    learnt = ho.mse(rows["cnt"], train_line.predict(rows))
    print(f"MSE on {len(rows):,} {name} rows: memoriser {memorised:,.0f}, line {learnt:,.0f}")

# %% tags=["author"]
assert memorised > learnt
assert abs(learnt / (train_line.resid**2).mean() - 1) < 0.06

# %% [markdown]
# The perfect model loses to the poor one. The line has learnt only that later hours are busier, but
# that much carries over to new rows, so its two scores are close.
#
# The worked examples keep to `train` and `test`. Your exercises use a split of your own, drawn by
# `SEED`. Leave it as it is unless your instructor says otherwise.

# %%
SEED = 1

# %%
my_train, my_test = ho.random_split(bikes, train=0.8, seed=SEED)

# %% [markdown]
# ### Exercise: Your first held-out score
#
# Fit the line `cnt ~ hr` to `my_train`. Store its **RMSE** on `my_test`, in riders, as
# `my_line_rmse`.

# %%
my_line = smf.ols("cnt ~ hr", my_train).fit()
my_line_rmse = ho.rmse(my_test["cnt"], my_line.predict(my_test))


# %%
def rmse_of(formula, fit_on, score_on):
    return ho.rmse(score_on["cnt"], smf.ols(formula, fit_on).fit().predict(score_on))


exercise.number(
    "my_line_rmse",
    starter="""
    my_line = ...
    my_line_rmse = ...
    """,
    hints=[
        "One table goes into the fit. The other supplies the inputs and the actual counts.",
        "`my_line.predict(my_test)` gives the predictions that `ho.rmse` needs.",
    ],
    mistakes={
        "That is the training error. Score the hours that the line has not seen.": lambda: rmse_of(
            "cnt ~ hr", my_train, my_train
        ),
        "This line was fitted to the test rows. They are only for scoring.": lambda: rmse_of(
            "cnt ~ hr", my_test, my_test
        ),
        "This line was fitted to `train`, which holds many of your test rows.": lambda: rmse_of(
            "cnt ~ hr", train, my_test
        ),
        "Many rows of `test` are among your training rows. Score on `my_test`.": lambda: rmse_of(
            "cnt ~ hr", my_train, test
        ),
        "`line` was fitted to every row, your test rows included. Fit a new one.": lambda: ho.rmse(
            my_test["cnt"], line.predict(my_test)
        ),
    },
    also=[lambda: np.sqrt(np.mean((my_test["cnt"] - my_line.predict(my_test)) ** 2))],
)

# %% [markdown]
# ## Letting the line bend
#
# Give the model powers of the hour as extra inputs, and it becomes a **polynomial** of degree $d$:
#
# $$\hat y = \hat\beta_0 + \hat\beta_1 x + \hat\beta_2 x^2 + \dots + \hat\beta_d x^d.$$
#
# The curve can turn up to $d - 1$ times. It is still a linear model, because it is a weighted sum
# of columns, and least squares still finds the weights.
#
# Here are three attempts at degree 2. All of them run without complaint. Which one is right?

# %%
for formula in ["cnt ~ hr + hr**2", "cnt ~ hr + I(hr^2)", "cnt ~ hr + I(hr**2)"]:
    attempt = smf.ols(formula, train).fit()
    columns_at_5 = attempt.model.exog[train["hr"] == 5][0]  # exog holds the model's columns
    print(f"{formula:21} turns hour 5 into {columns_at_5}")

# %% tags=["author"]
assert columns_at_5.tolist() == [1, 5, 25]
assert list(smf.ols("cnt ~ hr + hr**2", train).exog_names) == ["Intercept", "hr"]
assert smf.ols("cnt ~ hr + I(hr^2)", train).exog[train["hr"] == 5][0].tolist() == [1, 5, 7]

# %% [markdown]
# Only the last has a 25 in it. In a formula, a bare `**2` asks for interactions, and `hr`
# interacting with itself is just `hr`. Wrapping a term in `I(...)` makes it ordinary Python, but in
# Python `^` is "exclusive or", an operation on binary digits for which `5 ^ 2` is 7.
#
# ### Exercise: Repair a cubic
#
# A colleague wanted degree 3 and wrote the formula below. Repair it, fit it to `my_train`, and call
# the fitted model `my_cubic`.

# %%
my_cubic = smf.ols("cnt ~ hr + I(hr**2) + I(hr**3)", my_train).fit()

# %%
exercise.model(
    "my_cubic",
    starter="""
    colleagues_formula = "cnt ~ hr^2 + I(hr^3)"
    my_cubic = ...
    """,
    hints=[
        "A cubic has four coefficients: an intercept and one for each power from 1 to 3.",
        "Each power above the first needs both `I(...)` and `**`.",
    ],
    mistakes={
        "Inside `I(...)`, `^` is exclusive or. Python writes powers another way.": lambda: smf.ols(
            "cnt ~ hr + I(hr^2) + I(hr^3)", my_train
        ).fit(),
        "The square is missing. Outside `I(...)`, a power of `hr` is just `hr`.": lambda: smf.ols(
            "cnt ~ hr + I(hr**3)", my_train
        ).fit(),
        "The formula is right, but it is fitted to `train`. Use `my_train`.": lambda: smf.ols(
            "cnt ~ poly(hr, 3)", train
        ).fit(),
        "The square and the cube are right, but a cubic needs the first power too.": lambda: (
            smf.ols("cnt ~ I(hr**2) + I(hr**3)", my_train).fit()
        ),
    },
    also=[lambda: smf.ols("cnt ~ poly(hr, 3)", my_train).fit()],
)

# %% [markdown]
# The third trap waits at high degrees. A column of integers holds numbers up to about
# $9 \times 10^{18}$, and beyond that it *overflows* without a word. Decimals do not overflow so
# soon, but the high powers dwarf the low ones and look so much alike that the computer cannot tell
# the columns apart. This cell shows both, and its warning is deserved.

# %% tags=["warns"]
print("23 to the power 14, in an integer column:", (hours["hr"] ** 14).iloc[23])

raw = smf.ols("cnt ~ poly(hr, 21, raw=True)", train).fit()  # hr, hr², ..., hr²¹ as decimals
print(f"Columns that can be told apart (the rank): {raw.model.rank} of {len(raw.params)}")

# %% tags=["author"]
assert (hours["hr"] ** 14).iloc[23] < 0 and raw.model.rank < len(raw.params) == 22

# %% [markdown]
# The cure is `poly(hr, degree)` without `raw`. It builds **orthogonal polynomials**: mixtures of
# the powers that are all of one size and uncorrelated with each other. They describe exactly the
# same curves, in columns that are safe to compute with.


# %%
def fit_degree(degree, rows):
    """The polynomial of this degree that fits these rows best."""
    return smf.ols(f"cnt ~ poly(hr, {degree})", rows).fit()


def score(fit, rows):
    """The MSE of a fitted model on these rows."""
    return ho.mse(rows["cnt"], fit.predict(rows))


# %%
fig, axes = plt.subplots(2, 2, figsize=(7.5, 5.2), sharex=True, sharey=True)
for ax, degree in zip(axes.flat, [1, 2, 3, 15], strict=True):
    curve = fit_degree(degree, train)
    ax.plot(train.groupby("hr")["cnt"].mean(), "o", color=ho.plots.TRAIN)
    ax.plot(hours["hr"], curve.predict(hours), color="black")
    ax.set(title=f"Degree {degree}: training MSE {score(curve, train):,.0f}")
fig.supxlabel("Hour of the day (dots are the training rows' hourly means)", fontsize=11)
fig.supylabel("Riders per hour", fontsize=11)
plt.show()

# %% [markdown]
# Degree 2 finds the difference between day and night. It takes many more bends to find the
# commuters.
#
# ### Exercise: One degree more
#
# Commit yourself before you read on. We raise the degree by one, and refit to the same rows. What
# can happen to the **training** MSE? Set `one_more` to a letter.
#
# - **a.** It falls if the new power is useful, and rises if it is not.
# - **b.** It falls at first, and rises once the model begins to overfit.
# - **c.** It falls or stays the same, whatever the data may be.

# %%
one_more = "c"

# %%
exercise.choice(
    "one_more",
    hints=[
        "Can the bigger model draw the curve that the smaller one drew?",
        "Think of the new coefficient being zero, and of what least squares minimises.",
    ],
    wrong={
        "a": "Least squares picks the new coefficient. Would it pick one that made things worse?",
        "b": "That describes the error on new rows. Which rows does least squares try to please?",
    },
)

# %% [markdown]
# ## Two curves
#
# Now fit every degree from 1 to 21, and score each on both sets of rows. Where do you expect the
# test error to be lowest?


# %%
def errors_by_degree(training_rows, test_rows):
    """The training and test MSE of each degree from 1 to 21."""
    records = []
    for degree in range(1, 22):
        fit = fit_degree(degree, training_rows)
        records.append((degree, (fit.resid**2).mean(), score(fit, test_rows)))
    return pd.DataFrame(records, columns=["degree", "train_mse", "test_mse"]).set_index("degree")


# %%
full_errors = errors_by_degree(train, test)
ax = ho.plots.error_curves(full_errors, "degree", train="train_mse", test="test_mse", log=True)
ax.set(ylabel="MSE (riders², log scale)", title=f"Trained on {len(train):,} rows")
ax.set_yticks(range(9000, 16000, 1000), [str(tick) for tick in range(9000, 16000, 1000)])
plt.show()

# %% tags=["author"]
assert full_errors["train_mse"].is_monotonic_decreasing
assert full_errors["test_mse"].idxmin() == 20
assert full_errors.loc[15:, "test_mse"].max() < 1.03 * full_errors["test_mse"].min()
assert 280 < len(train) / 24 < 300
floor = (train["cnt"] - train.groupby("hr")["cnt"].transform("mean")).pow(2).mean()
assert floor <= full_errors.loc[21, "train_mse"] < 1.01 * floor
assert np.isclose(score(fit_degree(23, train), train), floor)

# %% [markdown]
# The training curve never rises, and it never could. A bigger polynomial can copy a smaller one by
# setting its last coefficient to zero, so least squares does at least as well with it. **Training
# error always votes for the bigger model.**
#
# Perhaps you expected the test curve to punish the high degrees. It barely turns: its lowest point
# is at degree 20, and everything from 15 up is within 3% of that. There are only 24 different
# hours, so the most that a polynomial can do is pass through the 24 hourly means, as lesson 03's
# indicators would. Each mean rests on nearly 300 rows, and is well worth copying. The error that
# remains comes from weather, seasons and weekends, which no function of the hour can know.
#
# ## The same models on sixty rows
#
# Suppose that the scheme had counted riders in only 60 hours, picked at random. Move the slider
# from 1 to 21 and watch the two scores in the title. Where do they part company? Then stay at
# degree 21, and add rows.


# %%
def draw_fit(degree=18, rows=60):
    sample = train.head(rows)
    fit = fit_degree(degree, sample)
    clock = pd.DataFrame({"hr": np.linspace(0, 23, 400)})
    _, ax = plt.subplots()
    ax.plot(sample["hr"], sample["cnt"], "o", color=ho.plots.TRAIN, alpha=0.5, label="Training row")
    ax.plot(test.groupby("hr")["cnt"].mean(), "s", color=ho.plots.TEST, label="Mean of test rows")
    ax.plot(clock["hr"], fit.predict(clock), color="black", linewidth=1.5, label="Fit")
    scores = f"training MSE {score(fit, sample):,.0f}, test MSE {score(fit, test):,.0f}"
    ax.set(xlabel="Hour of the day", ylabel="Riders per hour", ylim=(-150, 700))
    ax.set(title=f"Degree {degree} on {rows} rows: {scores}")
    ax.figure.legend(loc="outside lower center", ncols=3)
    plt.show()


ho.plots.slider(draw_fit, degree=(1, 21), rows=[60, 120, 250, 500, 1000])

# %% [markdown]
# At low degrees the curve is too stiff to follow the day: it **underfits**. At high degrees it
# chases single dots, each of which owes its height to the luck of one day's weather. It has begun
# to memorise, and that is **overfitting**. Look at hour 20, where the sample happens to have no row
# to hold the curve in place. (Swings *between* whole hours cost nothing, since no row lies there.)

# %%
few = train.head(60)
few_errors = errors_by_degree(few, test)

# %%
ax = ho.plots.error_curves(few_errors, "degree", train="train_mse", test="test_mse", log=True)
ax.set(ylabel="MSE (riders², log scale)", title="Trained on 60 rows")
plt.show()

# %% tags=["author"]
assert set(range(24)) - set(few["hr"]) == {20}
assert abs(fit_degree(18, few).predict(hours)[20]) > 1000
assert few_errors["train_mse"].is_monotonic_decreasing
assert few_errors.loc[21, "test_mse"] > 20 * few_errors.loc[1, "test_mse"]
misses = (test["cnt"] - fit_degree(21, few).predict(test)) ** 2
assert misses[test["hr"] == 20].sum() > 0.95 * misses.sum()
assert (
    few_errors["test_mse"].min() < misses[test["hr"] != 20].mean() < few_errors.loc[1, "test_mse"]
)
assert few_errors.loc[3:13, "test_mse"].max() < 1.12 * few_errors["test_mse"].min()

# %% [markdown]
# This is the shape to remember. Training error slides down all the way, while test error falls,
# levels off and climbs. We need the log scale to fit the climb on the page: degree 21 is more than
# twenty times worse than the straight line. Nearly all of that damage is done at hour 20. A
# flexible model is at its wildest where it has no rows; without such a gap, the climb is gentler.
#
# ### Exercise: Which degree is best?
#
# The floor of that valley is too flat to judge by eye. Use the table `few_errors` to find the
# degree that predicts the held-out rows best, and store it as `best_degree`.

# %%
best_degree = few_errors["test_mse"].idxmin()

# %%
exercise.number(
    "best_degree",
    hints=[
        "Decide which column measures prediction. You want the label of its best row.",
        "The degrees are the table's index, and `.idxmin()` returns a label from the index.",
    ],
    mistakes={
        "That degree fits its own 60 rows best. Which predicts other rows best?": lambda: (
            few_errors["train_mse"].idxmin()
        ),
        "That is the best row's position, counting from 0. Degrees count from 1.": lambda: (
            few_errors["test_mse"].argmin()
        ),
        "That is the lowest error. Which degree achieves it?": lambda: few_errors["test_mse"].min(),
        "That degree is best with 6,916 training rows. Use the table for 60.": lambda: 20,
    },
    also=[lambda: few_errors.sort_values("test_mse").index[0]],
)

# %% [markdown]
# Your own small sample is smaller still: one row for each hour of the day, 24 in all.

# %%
my_few = my_train.groupby("hr").head(1)

# %% [markdown]
# ### Exercise: Overfit on purpose
#
# Do what a careless analyst would. Of the degrees 1 to 21, take the one with the lowest training
# error (you need no loop to know which), and fit it to `my_few`. Make a dictionary `my_overfit` of
# two MSEs: under `"promised"` its MSE on `my_few`, and under `"delivered"` its MSE on `my_test`.

# %%
careless = fit_degree(21, my_few)
my_overfit = {"promised": score(careless, my_few), "delivered": score(careless, my_test)}


# %%
def promise(fit, delivered_by=None):
    return {"promised": score(fit, my_few), "delivered": score(delivered_by or fit, my_test)}


exercise.table(
    "my_overfit",
    hints=[
        "Training error always votes the same way. Fit once, and score that fit twice.",
        "Use `fit_degree(degree, my_few)`, then `score(fit, rows)` for each entry.",
    ],
    mistakes={
        "This fit has seen all of `my_train`. Give it only your 24 rows.": lambda: promise(
            fit_degree(21, my_train)
        ),
        "You refitted to the test rows. Both scores belong to the one fit.": lambda: promise(
            careless, fit_degree(21, my_test)
        ),
        "These scores come from `few`, the worked example's 60 rows. Use `my_few`.": lambda: {
            "promised": few_errors.loc[21, "train_mse"],
            "delivered": score(fit_degree(21, few), my_test),
        },
        "The second score is on `test`, the worked example's rows. Use `my_test`.": lambda: {
            **my_overfit,
            "delivered": score(careless, test),
        },
        "That is the sensible degree. Which one would training error choose?": lambda: promise(
            fit_degree(8, my_few)
        ),
    },
    also=[lambda: pd.Series(my_overfit).iloc[::-1].round(3)],
)

# %% tags=["author"]
assert len(my_few) == 24 and my_overfit["delivered"] > 1.5 * my_overfit["promised"]

# %% [markdown]
# There are two repairs for a broken promise like that: more rows, or a simpler model. Try more
# rows first.
#
# ### Exercise: A learning curve
#
# `my_train.groupby("hr").head(size)` takes `size` rows for each hour of the day. For each `size`
# below, fit degree 21 to those rows. On an Axes called `learning_curve`, draw two lines against
# `size`: the MSE on the rows that were fitted, and the MSE on `my_test`. Keep both scales linear,
# and label both axes. What happens to the gap between the lines?

# %%
sizes = [1, 2, 4, 8, 16, 32]
on_sample, on_test = [], []
for size in sizes:
    my_sample = my_train.groupby("hr").head(size)
    my_fit = fit_degree(21, my_sample)
    on_sample.append(score(my_fit, my_sample))
    on_test.append(score(my_fit, my_test))

fig, learning_curve = plt.subplots()
learning_curve.plot(sizes, on_sample, "o--", color=ho.plots.TRAIN, label="Training")
learning_curve.plot(sizes, on_test, "s-", color=ho.plots.TEST, label="Test")
learning_curve.set(xlabel="Training rows per hour of the day", ylabel="MSE (riders²)")
learning_curve.legend()
plt.show()


# %%
def lines_of(x, *curves):
    _, ax = plt.subplots()
    for values in curves:
        ax.plot(x, values)
    ax.set(xlabel="Rows", ylabel="MSE")
    return ax


def scored_on_all_training_rows():
    fits = [fit_degree(21, my_train.groupby("hr").head(size)) for size in sizes]
    return lines_of(sizes, [score(fit, my_train) for fit in fits], on_test)


exercise.figure(
    "learning_curve",
    points=2,
    starter="""
    sizes = [1, 2, 4, 8, 16, 32]
    # Collect the two scores for each size. Then draw on the Axes that plt.subplots() returns.
    learning_curve = ...
    """,
    hints=[
        "Loop over the sizes. Each turn takes a sample, fits once and adds a score to two lists.",
        "After `fig, learning_curve = plt.subplots()`, call `learning_curve.plot(sizes, scores)`.",
    ],
    mistakes={
        "Most of `my_train` is new to these fits. Training error uses only the rows fitted.": (
            scored_on_all_training_rows
        ),
        "These are RMSEs. Plot the MSEs.": lambda: lines_of(sizes, *np.sqrt([on_sample, on_test])),
        "The x-axis only counts 0, 1, 2. Give `.plot` the sizes too.": lambda: lines_of(
            range(len(sizes)), on_sample, on_test
        ),
        "The x-axis shows the total number of rows. Use the rows per hour.": lambda: lines_of(
            24 * np.array(sizes), on_sample, on_test
        ),
    },
    also=[
        lambda: pd.DataFrame({"train": on_sample, "test": on_test}, sizes).plot(
            xlabel="Rows per hour", ylabel="MSE"
        ),
    ],
)

# %% [markdown]
# ## Choosing spends the test rows
#
# More rows are often not to be had, so we must choose a simpler model. We have just picked a degree
# by its test error. Can we also report that error as the winner's score?
#
# Share the test rows among 40 analysts. Each tries degrees 1 to 13 on their own share, picks the
# winner and reports its MSE. Then we score each analyst's choice on everybody else's rows.

# %%
squared = pd.DataFrame(
    {degree: (test["cnt"] - fit_degree(degree, few).predict(test)) ** 2 for degree in range(1, 14)}
)
analyst = np.arange(len(test)) % 40

reported, found = [], []
for who in range(40):
    own_scores = squared[analyst == who].mean()
    reported.append(own_scores.min())
    found.append(squared[analyst != who].mean()[own_scores.idxmin()])
print(f"Average MSE reported: {np.mean(reported):,.0f}. On other rows: {np.mean(found):,.0f}")

# %% tags=["author"]
assert np.mean(reported) < 0.95 * np.mean(found)

# %% [markdown]
# Nobody fitted a coefficient to a test row, and still the reports are too good. A winner wins
# partly by merit and partly by suiting those particular rows, and the luck does not carry over.
# More test rows shrink the effect; more candidates enlarge it. **Rows that help to choose a model
# can no longer give it an honest score.**
#
# So we must choose with the training rows alone, by holding out some of *them*.
#
# ### Exercise: Take turns
#
# The starter divides `my_few` into halves: the even hours and the odd ones. Fit degree 3 to `even`
# and find its MSE on `odd`. Then swap their roles. Store the mean of the two MSEs as `my_swap_mse`.

# %%
even, odd = my_few[my_few["hr"] % 2 == 0], my_few[my_few["hr"] % 2 == 1]
turns = [score(fit_degree(3, even), odd), score(fit_degree(3, odd), even)]
my_swap_mse = np.mean(turns)

# %%
exercise.number(
    "my_swap_mse",
    starter="""
    even, odd = my_few[my_few["hr"] % 2 == 0], my_few[my_few["hr"] % 2 == 1]
    my_swap_mse = ...
    """,
    hints=[
        "There are two fits, and each is scored on the half that it did not see.",
        "For each turn, pass the result of `fit_degree` to `score`, with the other half.",
    ],
    mistakes={
        "Each half is scoring its own fit. Score it on the other half.": lambda: np.mean(
            [score(fit_degree(3, half), half) for half in (even, odd)]
        ),
        "That is only the first turn. Swap the halves, and average.": lambda: turns[0],
        "Only the second turn has been halved. Put brackets round the sum.": lambda: (
            turns[0] + turns[1] / 2
        ),
        "Both scores come from the fit to `even`. Each turn needs its own fit.": lambda: score(
            fit_degree(3, even), my_few
        ),
        "That is the sum of the two turns. Take their mean.": lambda: sum(turns),
    },
    also=[lambda: (turns[0] + turns[1]) / 2],
)

# %% [markdown]
# ## Cross-validation
#
# You have just done two-fold **cross-validation**. Its weakness is that each fit saw only half of
# the rows. So deal them into $k$ **folds**, usually 5 or 10. Hold out each fold in turn, fit to the
# rest, and average the $k$ scores:
#
# $$\text{CV} = \frac{1}{k}\sum_{f=1}^{k} \text{MSE}_f.$$
#
# Every row is predicted once, by a fit that never saw it. `ho.kfold` deals the folds.


# %%
def cv_mse(degree, rows):
    """The mean MSE over five folds, each predicted from the other four."""
    folds = ho.kfold(rows, k=5, seed=1)
    return np.mean([score(fit_degree(degree, rest), fold) for rest, fold in folds])


# %%
cv = pd.Series({degree: cv_mse(degree, few) for degree in range(1, 13)})

fig, ax = plt.subplots()
ax.plot(few_errors.loc[:12, "train_mse"], "o--", color=ho.plots.TRAIN, label="Training")
ax.plot(cv, "D-", color=ho.plots.PALETTE[2], label="Cross-validated")
ax.set(xlabel="Degree", ylabel="MSE (riders²)", xticks=cv.index)
ax.set(title="Both curves use only the 60 training rows")
ax.legend()
plt.show()

# %% tags=["author"]
assert cv.idxmin() == 7 and cv[12] > cv[1]
assert few_errors.loc[7, "test_mse"] < 1.02 * few_errors["test_mse"].min()

# %% [markdown]
# Without a glance at the test rows, cross-validation finds a valley. It picks degree 7, whose test
# error is within 2% of the best. The curve is jagged, because 60 rows are little to go on, and
# another sample could pick another degree. Its lowest point is a winner's score too, so the final
# word belongs to the test rows.
#
# ### Exercise: Do it properly
#
# Repair the careless analysis. Choose among the degrees 1, 2, 4 and 8 by `cv_mse` on `my_few`. Fit
# the winner to all of `my_few`. Only then use `my_test`, and store the **MSE** there as
# `my_honest_mse`. How does it compare with what degree 21 delivered?

# %%
my_cv = pd.Series({degree: cv_mse(degree, my_few) for degree in [1, 2, 4, 8]})
my_honest_mse = score(fit_degree(my_cv.idxmin(), my_few), my_test)

# %%
exercise.number(
    "my_honest_mse",
    points=2,
    hints=[
        "There are three steps: choose with `my_few`, refit to `my_few`, score on `my_test`.",
        "Put the four `cv_mse` values in a Series indexed by degree, and take its `.idxmin()`.",
    ],
    mistakes={
        "That is the score that chose the winner. Report its error on the test rows.": my_cv.min,
        "That is the winner's training error. Score it on rows that it has not seen.": lambda: (
            score(fit_degree(my_cv.idxmin(), my_few), my_few)
        ),
        "The final fit has seen all of `my_train`. You have only `my_few`.": lambda: score(
            fit_degree(my_cv.idxmin(), my_train), my_test
        ),
        "That is a rival degree's score. Let `cv_mse` choose, not `my_test`.": lambda: min(
            score(fit_degree(degree, my_few), my_test)
            for degree in my_cv.index.drop(my_cv.idxmin())
        ),
        "The final fit was made on the test rows. Fit to `my_few`.": lambda: score(
            fit_degree(my_cv.idxmin(), my_test), my_test
        ),
    },
    also=[lambda: score(fit_degree(min([1, 2, 4, 8], key=my_cv.get), my_few), my_test)],
)

# %% tags=["author"]
assert SEED != 1 or my_honest_mse < my_overfit["delivered"]

# %% [markdown]
# ### Exercise: Advise another city
#
# A new scheme has counted riders in 60 scattered hours. Its analyst writes: "Degree 21 did well on
# Washington's test rows, and it has the lowest error on our own 60 rows, so we shall use it." In
# three to five sentences, answer both arguments and say what the analyst should do.

# %% [markdown]
# Washington's fit had nearly 300 rows for each hour, so the hourly means that it copied were
# reliable; with 60 rows the same 22 coefficients will copy the luck of single days. The low error
# on the 60 rows is no evidence, because training error never rises with the degree. The analyst
# should choose the degree by cross-validation on those rows and refit the winner to all of them.
# Its accuracy should then be measured on fresh hours that played no part in the choice.

# %%
exercise.written(
    "advice",
    points=3,
    rubric=[
        "Says that the degree a sample can support depends on its number of rows.",
        "Says that training error favours the highest degree whatever the truth.",
        "Recommends choosing by cross-validation, or on other held-out rows.",
    ],
)

# %% [markdown]
# ## Take-aways
#
# - Judge a model on rows that it has not seen. Training error rewards memorising, and never rises
#   when you add a term.
# - As a model grows, test error tends to fall and then to climb. The more training rows you have,
#   the later it turns.
# - Choose by cross-validation, refit the winner, and use the test rows once.
# - Write a power as `I(x**2)`, and a polynomial as `poly(x, degree)`.
#
# We have trusted one shuffle to give a fair exam. Lesson 05 returns to the houses of Saratoga, and
# asks what happens when you shuffle again.
#
# ## Quiz
#
# ### Quiz: Read the symptoms
#
# On the same rows, model A has a training RMSE of 40 and a test RMSE of 130. Model B has 95 and
# 100. What do you conclude? Set `quiz_1` to a letter.
#
# - **a.** A overfits, and B should predict new rows better.
# - **b.** B overfits, and A should predict new rows better.
# - **c.** A is better, because its two errors have the lower mean.

# %%
quiz_1 = "a"

# %%
exercise.choice(
    "quiz_1",
    hints=["Which number measures prediction?", "Think back to the memoriser's two scores."],
    wrong={
        "b": "An overfitted model does far better on its own rows than on others. Does B?",
        "c": "Averaging gives credit for training error, which the memoriser brought to zero.",
    },
)

# %% [markdown]
# ### Quiz: More rows
#
# You keep degree 15, and go from 60 training rows to 6,000. What do you expect? Set `quiz_2` to a
# letter.
#
# - **a.** Training MSE and test MSE both fall towards zero.
# - **b.** Training MSE falls, and test MSE rises away from it.
# - **c.** Training MSE rises, and test MSE falls to meet it.

# %%
quiz_2 = "c"

# %%
exercise.choice(
    "quiz_2",
    hints=["Is it easier to pass near 60 dots or near 6,000?", "Try the slider's `rows`."],
    wrong={
        "a": "However many rows there are, the hour cannot tell a wet day from a fine one.",
        "b": "That is what more coefficients do. More rows make memorising harder.",
    },
)

# %% tags=["author"]
plenty = fit_degree(15, train.head(6000))
assert few_errors.loc[15, "train_mse"] < score(plenty, train.head(6000))
assert few_errors.loc[15, "test_mse"] > score(plenty, test)

# %% [markdown]
# ### Quiz: The best of two hundred
#
# A team fits 200 models to its training rows, and publishes the lowest of their 200 test errors.
# On next month's rows, what should that model's error be? Set `quiz_3` to a letter.
#
# - **a.** About the same, since no model was fitted to the test rows.
# - **b.** Probably higher, since the test rows picked the winner.
# - **c.** Probably lower, since the model has beaten 199 others.

# %%
quiz_3 = "b"

# %%
exercise.choice(
    "quiz_3",
    hints=["Why might a model come first, besides merit?", "Remember the 40 analysts."],
    wrong={
        "a": "The 40 analysts fitted nothing to their test rows either. Were their reports right?",
        "c": "It may be a good model. But does the luck that helped it to win come along too?",
    },
)

# %% [markdown] tags=["notes"]
# **Timing.** MSE and the split, 20 minutes; polynomials and their traps, 20; the two pairs of
# curves and the slider, 25; choosing and cross-validation, 25. For two sittings, stop after "Which
# degree is best?". The learning curve can be homework.
#
# **What students find hard.**
#
# - Many expect degree 21 to fail on the full table. Take a vote before showing the first pair of
#   curves. Overfitting belongs to a model and a sample size together.
# - "Training error never rises" is about adding terms on the same rows. In the learning curve the
#   rows change, and it usually does rise.
# - Cross-validation returns a score, not a model. Students ask which of the five fits to keep:
#   none, because the winner is refitted.
# - The 60 worked rows were picked to show a clear valley, and their steep climb comes mostly from
#   the missing hour. Students' samples cover every hour, so their overfitting is milder. On a few
#   seeds the cross-validated choice does no better than degree 21. Pool the class's results.
#
# **Discussion.**
#
# - Hour 23 is next to hour 0. Does a polynomial know that? What would you use instead?
# - A random split puts hours of one day on both sides. When would that flatter a model? (Lesson 09
#   splits by time.)
# - A public leaderboard lets each team submit 100 times. What has become of its test rows?
