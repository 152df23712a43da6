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
# - split a table into training rows and test rows, and say when not to shuffle;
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
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import heldout as ho
from heldout import poly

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

# %%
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
# must first keep score.
#
# Lesson 02's SSE grows with every row, and we are about to compare tables of different sizes. So
# divide by the number of rows, to get lesson 01's squared loss under its usual name, the **mean
# squared error**:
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
# Start with a table that is small enough to look at. The starter fits a line to the 24 hours of 1
# January. Compute that line's MSE on those rows, from its residuals, and call it `line_mse`.

# %%
new_year_line = smf.ols("cnt ~ hr", bikes.head(24)).fit()
line_mse = (new_year_line.resid**2).mean()

# %%
exercise.number(
    "line_mse",
    starter="""
    new_year_line = smf.ols("cnt ~ hr", bikes.head(24)).fit()
    residuals = new_year_line.resid  # actual minus predicted, one for each row
    line_mse = ...
    """,
    hints=[
        "Read the name backwards: take the errors, square them, find the mean.",
        "`residuals**2` squares every residual, and a Series has a `.mean()`.",
    ],
    mistakes={
        "That is the SSE. It still has to be shared out over the rows.": lambda: new_year_line.ssr,
        "That is the RMSE, in riders. The MSE is in squared riders.": lambda: np.sqrt(line_mse),
        "`mse_resid` divides by the rows less the coefficients. Our MSE is a plain mean.": lambda: (
            new_year_line.mse_resid
        ),
        "`.var()` divides by n − 1. Our MSE is a plain mean.": new_year_line.resid.var,
        "Residuals cancel out to zero. Square each one before you average.": lambda: 0.0,
        "That is the mean size of the residuals. Square them first.": lambda: (
            new_year_line.resid.abs().mean()
        ),
        "That is `line`, on the whole year. Use the line for 1 January.": lambda: (
            line.resid**2
        ).mean(),
    },
    also=[lambda: new_year_line.ssr / new_year_line.nobs],
    how="Square every residual, so that misses above and below the line cannot cancel. Then "
    "take the plain mean of those 24 squares.",
    why="The MSE is the mean of the squared misses, so its square root, about 30 riders, is the "
    "size of a miss on that quiet day. Being a mean, it does not grow just because a table "
    "has more rows.",
)

# %% tags=["author"]
assert round(np.sqrt(line_mse), -1) == 30
assert bikes.head(24)["day"].eq(1).all() and bikes.head(24)["hr"].tolist() == list(range(24))
assert round(ho.mse(bikes["cnt"], line.predict(bikes)), 2) == 14927.62

# %% [markdown]
# From here on, `ho.mse(actual, predicted)` and `ho.rmse(actual, predicted)` do this arithmetic, as
# do `mean_squared_error` and `root_mean_squared_error` in `sklearn.metrics`. Here is the score to
# beat, from the line for the whole year.

# %%
round(ho.mse(bikes["cnt"], line.predict(bikes)), 2)

# %% [markdown]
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
# Which rows should we keep back? For most of this lesson we shuffle the table before cutting it, so
# that the test rows are hours scattered through 2011. That tests whether a model has learnt the
# shape of a day. It does **not** test a forecast of the months to come, and we return to the
# difference at the end.

# %% tags=["author"]
assert bikes["day"].is_monotonic_increasing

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
    how="Round 0.8 times the number of rows to find the cut. `.iloc[:cut]` takes the shuffled "
    "rows before that position, and `.iloc[cut:]` takes the rest. Return both, with the "
    "training rows first.",
    why="Every row lands in exactly one piece, so no test row can leak into the fit. The seed "
    "makes the same split again whenever you need it.",
)

# %% [markdown]
# `ho.random_split` does just that. (So does scikit-learn's
# `train_test_split(bikes, train_size=0.8, random_state=1)`, with a shuffle of its own.) Now the
# memoriser and the line can sit a fair exam. Which will do better on the test rows?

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
# Write `line_rmse(training_rows, test_rows)`. It fits the line `cnt ~ hr` to the first table, and
# returns that line's **RMSE** on the second, in riders. Then try `line_rmse(my_train, my_test)`.


# %%
def line_rmse(training_rows, test_rows):
    """The RMSE on the test rows of a line fitted to the training rows."""
    fit = smf.ols("cnt ~ hr", training_rows).fit()
    return ho.rmse(test_rows["cnt"], fit.predict(test_rows))


# %%
exercise.function(
    "line_rmse",
    calls=[(bikes.iloc[:24], bikes.iloc[3000:3012]), (bikes.iloc[4000:4015], bikes.iloc[100:120])],
    hints=[
        "One table goes into the fit. The other supplies the inputs and the actual counts.",
        "`fit.predict(test_rows)` gives the predictions that `ho.rmse` needs.",
    ],
    mistakes={
        "That is the training error. Score the hours that the line has not seen.": (
            lambda first, second: line_rmse(first, first)
        ),
        "This line is fitted to the test rows. They are only for scoring.": (
            lambda first, second: line_rmse(second, second)
        ),
        "`line` was fitted to every row, the test rows included. Fit a new one.": (
            lambda first, second: line_rmse(bikes, second)
        ),
        "This line is fitted to `train`, whatever the function is given. Use `training_rows`.": (
            lambda first, second: line_rmse(train, second)
        ),
        "This uses `my_train` and `my_test`. Use the function's own arguments.": (
            lambda first, second: line_rmse(my_train, my_test)
        ),
        "That is the MSE. Take its square root.": lambda *tables: line_rmse(*tables) ** 2,
    },
    also=[
        lambda first, second: np.sqrt(
            np.mean((second.cnt - np.polyval(np.polyfit(first.hr, first.cnt, 1), second.hr)) ** 2)
        )
    ],
    how="Fit the formula to `training_rows` only. Ask that fit to predict `test_rows`, and give "
    "`ho.rmse` their actual counts and those predictions.",
    why="Fit on one table and score on another: every honest score in this course has that "
    "form. On your split, the line misses hours that it has never seen by about 120 riders.",
)

# %% tags=["author"]
assert 112 < line_rmse(my_train, my_test) < 132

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
# Only the last has a 25 in it. A formula is a little language of its own, in which `**2` asks for
# the interactions between pairs of inputs. With `hr` alone there is no pair, so the first attempt
# is still a straight line.
#
# Wrapping a term in `I(...)` says "this is ordinary Python". But Python's `^` is not a power. It is
# "exclusive or", an operation on binary digits for which `5 ^ 2` is 7. So a square needs both:
# `I(hr**2)`.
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
    how="A cubic needs the first, second and third powers. `hr` can stand as it is. The other "
    "two need `**` for the power, and `I(...)` so that the formula reads them as Python.",
    why="A cubic has four coefficients, and can turn twice. Counting the entries of `.params` "
    "is a quick way to see whether a formula built the columns that you meant.",
)

# %% [markdown]
# The third trap waits at high degrees. A column of integers holds numbers up to about
# $9 \times 10^{18}$, and beyond that it *overflows*: it gives nonsense, without a word. Writing
# `hr**14.0` makes the column decimals, which go much higher. But then the high powers dwarf the low
# ones, and look so much alike that the computer cannot tell the columns apart. This cell shows both
# troubles.

# %%
print("23 to the power 14, in an integer column:", (hours["hr"] ** 14).iloc[23])

powers = " + ".join(f"I(hr**{power}.0)" for power in range(1, 22))
columns = smf.ols(f"cnt ~ {powers}", train).exog
print(f"Columns that can be told apart: {np.linalg.matrix_rank(columns)} of {columns.shape[1]}")

# %% tags=["author"]
assert (hours["hr"] ** 14).iloc[23] < 0 and np.linalg.matrix_rank(columns) < columns.shape[1] == 22

# %% [markdown]
# The cure is to use **orthogonal polynomials**: mixtures of the powers that are all of one size and
# uncorrelated with each other. They describe exactly the same curves, in columns that are safe to
# compute with.
#
# Statsmodels does not supply them. `poly` is this course's version of the R function of that name,
# and our cell of imports fetched it with `from heldout import poly`. A formula finds it by name,
# just as it finds `np.log`, so you will need that import in any notebook that uses it. Here are the
# correlations among its three columns for a cubic.

# %%
pd.DataFrame(poly(train["hr"], 3)).corr().abs().round(6)

# %% tags=["author"]
assert np.allclose(np.corrcoef(poly(train["hr"], 3).T), np.eye(3))
assert np.allclose(
    smf.ols("cnt ~ poly(hr, 3)", train).fit().predict(hours),
    smf.ols("cnt ~ hr + I(hr**2) + I(hr**3)", train).fit().predict(hours),
)

# %% [markdown]
# Each is uncorrelated with the other two. Now we can fit any degree.


# %%
def fit_degree(degree, rows):
    """The polynomial of this degree that fits these rows best."""
    return smf.ols(f"cnt ~ poly(hr, {degree})", rows).fit()


def score(fit, rows):
    """The MSE of a fitted model on these rows."""
    return ho.mse(rows["cnt"], fit.predict(rows))


# %%
fig, axes = plt.subplots(2, 2, figsize=(7.5, 5.2), sharex=True, sharey=True)
for ax, shown in zip(axes.flat, [1, 2, 3, 15], strict=True):
    curve = fit_degree(shown, train)
    ax.plot(train.groupby("hr")["cnt"].mean(), "o", color=ho.plots.TRAIN)
    ax.plot(hours["hr"], curve.predict(hours), color="black")
    ax.set(title=f"Degree {shown}: training MSE {score(curve, train):,.0f}")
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
# - **a.** It can rise, if the new power is of no use.
# - **b.** It can rise, once the model has begun to overfit.
# - **c.** It cannot rise, whatever the data may be.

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
    how="Every curve of the lower degree is also a curve of the higher degree, with a last "
    "coefficient of zero. Least squares picks the best of all these curves on the training "
    "rows, so it cannot do worse than before.",
    why="The bigger model can always set its new coefficient to zero and copy the smaller one. "
    "Least squares uses another value only if that lowers the training error.",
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
# Suppose that the scheme had counted riders in only 60 scattered hours. We chose this sample
# because it shows the trouble clearly, and shall compare it with 99 others in a moment. The left
# panel fits degree 2. Move the slider from 1 to 21, and watch the two scores above the right panel.
# Where do they part company? Then stay at degree 21, and add rows.


# %%
def draw_fit(degree=18, rows=60):
    sample = train.head(rows)
    clock = pd.DataFrame({"hr": np.linspace(0, 23, 400)})
    test_means = test.groupby("hr")["cnt"].mean()
    fig, axes = plt.subplots(1, 2, figsize=(9.5, 4.2), sharey=True)
    for ax, shown in zip(axes, [2, degree], strict=True):
        fit = fit_degree(shown, sample)
        ax.plot(sample["hr"], sample["cnt"], "o", color=ho.plots.TRAIN, alpha=0.5)
        ax.plot(test_means, "s", color=ho.plots.TEST)
        ax.plot(clock["hr"], fit.predict(clock), color="black", linewidth=1.5)
        scores = f"MSE: training {score(fit, sample):,.0f}, test {score(fit, test):,.0f}"
        ax.set(xlabel="Hour of the day", title=f"Degree {shown} on {rows} rows\n{scores}")
    axes[0].set(ylabel="Riders per hour", ylim=(-150, 700))
    fig.legend(["Training row", "Mean of test rows", "Fit"], loc="outside lower center", ncols=3)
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
elsewhere = test[test["hr"] != 20]
assert score(fit_degree(21, few), elsewhere) < score(fit_degree(1, few), elsewhere)
assert few_errors.loc[3:13, "test_mse"].max() < 1.12 * few_errors["test_mse"].min()

# %% [markdown]
# This is the shape to remember. Training error slides down all the way, while test error falls,
# levels off and climbs. We need the log scale to fit the climb on the page: degree 21 is more than
# twenty times worse than the straight line. Nearly all of that damage is done at hour 20. A
# flexible model is at its wildest where it has no rows. At the other 23 hours, degree 21 still
# beats the line.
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
    how="The column `test_mse` measures prediction on held-out rows. The table's index holds "
    "the degrees, so `.idxmin()` returns the degree at which that column is lowest.",
    why="This degree has the lowest test error, but several neighbours are within a few percent "
    "of it. Other rows could easily pick one of those.",
)

# %% [markdown]
# Was our sample a freak? Cut 100 separate samples of 60 from `train`, and draw the test curve of
# each. (NumPy's `Polynomial.fit` is the same least squares without a formula, and is quicker. We
# stop at degree 17, since some samples have too few different hours for more.)


# %%
def held_out_curve(sample):
    """The test MSE of each degree, when it is fitted to this sample."""
    errors = {}
    for degree in range(1, 18):
        curve = np.polynomial.Polynomial.fit(sample["hr"], sample["cnt"], degree)
        errors[degree] = ho.mse(test["cnt"], curve(test["hr"].to_numpy()))
    return errors


samples = [train.iloc[first : first + 60] for first in range(0, 6000, 60)]
# A row for each degree, and a column for each sample.
many_errors = pd.DataFrame([held_out_curve(sample) for sample in samples]).T

fig, ax = plt.subplots()
ax.plot(many_errors, color="0.6", alpha=0.3, linewidth=0.8)
ax.plot(many_errors[0], "s-", color=ho.plots.TEST, label="Our sample")
ax.plot(many_errors.median(axis=1), "--", color="black", label="Median of 100 samples")
ax.set(xlabel="Degree", ylabel="Test MSE (riders²)", ylim=(8000, 40_000), xticks=range(1, 18, 2))
ax.legend(loc="upper left")
plt.show()

# %% tags=["author"]
assert np.allclose(many_errors[0], few_errors.loc[:17, "test_mse"])
assert many_errors.idxmin().quantile([0.1, 0.9]).tolist() == [3, 13]
assert (many_errors.loc[17] > many_errors.loc[7]).mean() > 0.9
assert (many_errors.loc[3:13].median(axis=1) < many_errors.loc[1].median()).all()
assert (many_errors.loc[10] > 40_000).any()

# %% [markdown]
# The valley is real: the typical curve falls and then climbs, much as ours does. But some samples
# go wild far sooner, and the lowest point wanders. Even if we ignore the extreme tenth at each end,
# it lies anywhere from degree 3 to degree 13. With so few rows, "the best degree" is largely luck.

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
    how="Training error never rises with the degree, so the careless choice is 21. Fit that "
    "once, to `my_few`. Score the same fit on `my_few` for the promise, and on `my_test` "
    "for what it delivers.",
    why="With 22 coefficients for 24 rows, the curve passes close to every dot, luck and all. "
    "So its training error promises far more than it can deliver on new rows.",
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
    how="For each size, take the sample and fit degree 21 to it. Score that fit twice, on the "
    "sample itself and on `my_test`, and add each score to its own list. Then plot both "
    "lists against `sizes` on one Axes.",
    why="The gap closes from both sides. More rows are harder to memorise, so training error "
    "rises, while the fit comes nearer to the true hourly means, so test error falls.",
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
# Nobody fitted a coefficient to a test row, and still the reports are too good. Each score is part
# merit and part luck, since a degree may happen to suit those particular rows. Picking the lowest
# score tends to pick a lucky one, and the luck does not carry over to other rows. With more test
# rows there is less luck in each score. With more candidates there are more chances to be lucky.
# **Rows that help to choose a model can no longer give it an honest score.**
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
    how="In the first turn, fit to `even` and score on `odd`. In the second, make a new fit to "
    "`odd` and score on `even`. The answer is the mean of the two scores.",
    why="Each of the 24 rows was predicted once, by a fit that had not seen it. You have a "
    "held-out score, and the test rows are still unspent.",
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
# error is within 2% of the best. That is a lucky result: over our 100 samples, its choice is
# typically 9% worse than the best degree. Cross-validation usually steers you away from the
# disasters, but 60 rows are too few for it to find the very bottom. And its lowest score was picked
# for being lowest, as the analysts' were, so the final word belongs to the test rows.
#
# Outside this course you will mostly meet cross-validation in scikit-learn. Here is degree 7 again.
# A *pipeline* rescales the hour, makes its powers and fits them. Scikit-learn likes high scores, so
# it reports *minus* the MSE. It also deals different folds.

# %%
model = make_pipeline(StandardScaler(), PolynomialFeatures(7), LinearRegression())
folds = KFold(5, shuffle=True, random_state=1)
scores = cross_val_score(model, few[["hr"]], few["cnt"], cv=folds, scoring="neg_mean_squared_error")
print(f"scikit-learn's folds: {-scores.mean():,.0f}. Ours: {cv[7]:,.0f}")

# %% tags=["author"]
same_folds = [(few.iloc[rest], few.iloc[fold]) for rest, fold in folds.split(few)]
assert np.allclose(-scores, [score(fit_degree(7, rest), fold) for rest, fold in same_folds])


def quick_cv(degree, sample):
    pairs = [
        (rest.to_numpy(), fold.to_numpy()) for rest, fold in ho.kfold(sample[["hr", "cnt"]], 5)
    ]
    return np.mean(
        [
            np.mean((b[:, 1] - np.polynomial.Polynomial.fit(*a.T, degree)(b[:, 0])) ** 2)
            for a, b in pairs
        ]
    )


assert np.isclose(quick_cv(7, few), cv[7]) and 1.3 < -scores.mean() / cv[7] < 1.37
chosen = [min(range(1, 13), key=lambda degree: quick_cv(degree, sample)) for sample in samples]
regret = [many_errors.loc[degree, i] / many_errors[i].min() for i, degree in enumerate(chosen)]
assert round(np.median(regret), 2) == 1.09

# %% [markdown]
# The model and the rows are the same, yet the score is a third higher. With only 60 rows the deal
# matters, so always compare models on the same folds, as `cv_mse` does.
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
    how="Compute `cv_mse` on `my_few` for each of the four degrees, and take the degree with "
    "the lowest. Fit that degree afresh to all of `my_few`. Only the last step, `score`, "
    "touches `my_test`.",
    why="The test rows had no say in the choice, so this score is an honest one. It usually "
    "beats what degree 21 delivered, though with only 24 rows it does not always.",
)

# %% tags=["author"]
assert SEED != 1 or my_honest_mse < my_overfit["delivered"]

# %% [markdown]
# ## When not to shuffle
#
# The scheme wants to predict *future* hours. Our shuffled test rows are not like those: each has
# training rows on both sides of it, usually from the very same day. That hardly helps a model that
# knows only the hour. But try one that also knows the date, with a slope for `day`. Both models
# here give each hour its own indicator.

# %%
rivals = {"hour": "cnt ~ C(hr)", "hour and day": "cnt ~ C(hr) + day"}

# %%
for name, formula in rivals.items():
    print(f"{name}: shuffled test MSE {score(smf.ols(formula, train).fit(), test):,.0f}")

# %% [markdown]
# ### Exercise: Test on the future
#
# The shuffled test says that the date helps. Now set the exam that the scheme really faces. The
# starter cuts the year after 19 October, which is day 292. Fit each of the `rivals` to `past`, and
# score it on `future`. Store the two **MSEs** in a dictionary `future_mse`, under the rivals'
# names.

# %%
past, future = bikes[bikes["day"] <= 292], bikes[bikes["day"] > 292]
future_mse = {name: score(smf.ols(formula, past).fit(), future) for name, formula in rivals.items()}
future_mse


# %%
def contest(fit_on, score_on):
    return {name: score(smf.ols(text, fit_on).fit(), score_on) for name, text in rivals.items()}


exercise.table(
    "future_mse",
    starter="""
    past, future = bikes[bikes["day"] <= 292], bikes[bikes["day"] > 292]
    future_mse = ...
    future_mse
    """,
    hints=[
        "It is the usual recipe: fit to one table, and score on the other.",
        "Loop over `rivals.items()`. Fit each formula with `smf.ols`, and pass the fit to `score`.",
    ],
    mistakes={
        "These fits use `train`, which holds most of the future. Fit to `past`.": lambda: contest(
            train, future
        ),
        "Those are training errors. Score on `future`.": lambda: contest(past, past),
        "These models were fitted to the future. It is only for scoring.": lambda: contest(
            future, future
        ),
    },
    also=[lambda: pd.Series(future_mse).round()],
    how="Go through the names and formulas in `rivals`. Fit each formula to `past`, and pass "
    "the fit to `score` with `future`. Keep each result under its name.",
    why="The model that won the shuffled test is more than twice as bad as its rival on the "
    "future. Filling gaps in a known year is an easier task than forecasting.",
)

# %% tags=["author"]
shuffled_mse = contest(train, test)
assert future_mse["hour"] < shuffled_mse["hour"]
assert pd.Timestamp("2011-10-19").day_of_year == 292
assert shuffled_mse["hour and day"] < 0.95 * shuffled_mse["hour"]
assert future_mse["hour and day"] > 2 * max(future_mse["hour"], shuffled_mse["hour and day"])
for last_day in (120, 180, 240, 330):
    at_cut = contest(bikes[bikes["day"] <= last_day], bikes[bikes["day"] > last_day])
    assert at_cut["hour"] < at_cut["hour and day"]
trend = smf.ols(rivals["hour and day"], past).fit()
assert trend.params["day"] > 0 and (trend.predict(future) - future["cnt"]).mean() > 100

# %% [markdown]
# The verdict is reversed. Riding grew from January into the summer, so the fit to the past has a
# rising slope, and it carries that rise on into December. The shuffled test could not notice,
# because its training rows already included December.
#
# **Hold out rows in the way that the model will meet them.** Shuffle when new rows will be more of
# the same. When they will come later in time, test on the latest rows, as lesson 09 does.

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
        "Says that the degree a sample can support depends on its number of rows (1 point).",
        "Says that training error favours the highest degree whatever the truth (1 point).",
        "Recommends choosing by cross-validation, or on other held-out rows (1 point).",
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
# - A shuffled split can flatter a forecast. To predict the future, test on the latest rows.
# - Write a power as `I(x**2)`, and a polynomial as `poly(x, degree)`, imported from `heldout`.
#
# We have trusted one shuffle to give a fair exam. Lesson 05 returns to the houses of Saratoga, and
# asks what happens when you shuffle again.
#
# ## Quiz
#
# ### Quiz: Read the symptoms
#
# On the same rows, model A has a training RMSE of 40 and a test RMSE of 130. Model B has 95 and
# 100. Which change is most likely to lower **A's** test error? Set `quiz_1` to a letter.
#
# - **a.** Fit it with fewer terms.
# - **b.** Fit it with more terms.
# - **c.** Fit it to fewer rows.

# %%
quiz_1 = "a"

# %%
exercise.choice(
    "quiz_1",
    hints=[
        "Compare the gap between A's two scores with B's.",
        "Think back to the memoriser's two scores.",
    ],
    wrong={
        "b": "That would lower its training error. Is fitting its own rows A's trouble?",
        "c": "Fewer rows are easier to memorise, so the gap would widen.",
    },
    why="A does far better on its own rows than on new ones, so it is overfitting. The cures "
    "are fewer terms or more rows.",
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
    why="A curve cannot chase 6,000 dots as it chased 60, so its training error rises. It "
    "learns the real shape of the day instead, so its test error falls. They meet at the "
    "error that the hour cannot explain.",
)

# %% tags=["author"]
plenty = fit_degree(15, train.head(6000))
assert few_errors.loc[15, "train_mse"] < score(plenty, train.head(6000))
assert few_errors.loc[15, "test_mse"] > score(plenty, test)

# %% [markdown]
# ### Quiz: Four winners
#
# Four teams each try some equally good models, and publish the lowest test error that they found.
# Whose figure is likely to be furthest below the error on new rows? Set `quiz_3` to a letter.
#
# - **a.** The team that tried 5 models on 100 test rows.
# - **b.** The team that tried 200 models on 100 test rows.
# - **c.** The team that tried 5 models on 10,000 test rows.
# - **d.** The team that tried 200 models on 10,000 test rows.

# %%
quiz_3 = "b"

# %%
exercise.choice(
    "quiz_3",
    hints=[
        "Why might a model come first, besides merit?",
        "Ask how much luck is in each score, and how many scores there were to pick from.",
    ],
    wrong={
        "a": "So few rows do leave room for luck. Has another team had more chances to be lucky?",
        "c": "This team had few chances to be lucky, and little luck in each score.",
        "d": "That is many chances to be lucky. But how much luck is there in a score from "
        "10,000 rows?",
    },
    why="Few test rows put a lot of luck into each score, and many candidates give many chances "
    "to be lucky. The winner's luck does not carry over to new rows.",
)

# %% [markdown] tags=["notes"]
# **Timing.** MSE and the split, 15 minutes; polynomials and their traps, 20; the two pairs of
# curves and the slider, 20; choosing and cross-validation, 25; the split by time, 10. For two
# sittings, stop after "Which degree is best?". The learning curve can be homework.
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
# - The model of the hour alone scores better on the future than on the shuffled rows. Is it a
#   better model there, or are quiet months easier?
# - A public leaderboard lets each team submit 100 times. What has become of its test rows?
