# %% [markdown]
# # 14 · Beyond straight lines
#
# A consultant tells Capital Bikeshare that regression is out of date. His machine-learning model,
# he says, predicts hourly riders with about 40% less error than theirs, and he has cross-validation
# to prove it. **Is he right? And what would they give up by switching?**
#
# To answer him we need his tools. **scikit-learn** is the library that most Python users predict
# with. It has its own versions of our `ho.*` helpers, and many more models, all worked in the same
# way. We start with lines, then bend them, and then meet the rival.
#
# **You will learn to**
#
# - fit and compare models with `Pipeline` and `cross_val_score`;
# - recognise collinearity, and steady a model with ridge regression;
# - fit a curve with a spline;
# - explain gradient boosting, and use it as a benchmark for a linear model.
#
# **Time:** about 90 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.compose import make_column_transformer
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingRegressor
from sklearn.linear_model import Lasso, LassoCV, LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    OneHotEncoder,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)
from sklearn.tree import DecisionTreeRegressor

import heldout as ho

ho.setup()

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %% [markdown]
# We use lesson 08's hours of 2011, and also a table with one row for each day. `SEED` draws your
# own 60 days. Leave it as it is unless your instructor says otherwise.

# %%
SEED = 1

# %%
hours = ho.datasets.bikeshare()
hours = hours.assign(
    celsius=47 * hours["temp"] - 8,
    feels_like=66 * hours["atemp"] - 16,
    wet=hours["weathersit"].isin(["light rain/snow", "heavy rain/snow"]).astype(int),
    log_riders=np.log(hours["cnt"]),
)
days = hours.groupby("day", as_index=False).agg(
    riders=("cnt", "sum"),
    celsius=("celsius", "mean"),
    feels_like=("feels_like", "mean"),
    hum=("hum", "mean"),
)
my_days = ho.shuffle(days, seed=SEED).head(60)
days.head(3)

# %% [markdown]
# ## One way to work every model
#
# scikit-learn has no formulas. You hand it a table of inputs, which it calls **features** or `X`,
# and a column of targets, `y`. Every model then takes three steps: make it, `.fit(X, y)`, and
# `.predict(new_X)`. What it learns is stored under names that end in an underscore.

# %%
one_input = LinearRegression()
one_input.fit(days[["celsius"]], days["riders"])  # double brackets: X is always a table
print(one_input.intercept_.round(), one_input.coef_.round())
one_input.predict(pd.DataFrame({"celsius": [5, 25]})).round()

# %% [markdown]
# ### Exercise: Two thermometers
#
# `feels_like` is the temperature adjusted for wind and humidity. On `my_days`, fit a
# `LinearRegression` of `riders` on `celsius` and `feels_like`, and call it `two_inputs`. Look at
# its slopes. Do they make sense beside the single slope above?

# %%
two_inputs = LinearRegression().fit(my_days[["celsius", "feels_like"]], my_days["riders"])
two_inputs.coef_


# %%
def riders_on(rows, *columns):
    return LinearRegression().fit(rows[list(columns)], rows["riders"])


exercise.model(
    "two_inputs",
    rows=my_days,
    hints=[
        "`X` is a table with two columns, and `y` is one column of the same rows.",
        'Select `X` with a list of names: `my_days[["celsius", "feels_like"]]`.',
    ],
    mistakes={
        "That is fitted to the whole year. Use `my_days`.": lambda: riders_on(
            days, "celsius", "feels_like"
        ),
        "That has only `feels_like`. Give it both temperatures.": lambda: riders_on(
            my_days, "feels_like"
        ),
    },
    also=[lambda: riders_on(my_days, "feels_like", "celsius")],
    how="A list of two names selects the table of inputs. `.fit` returns the model itself, so "
    "making and fitting can share a line.",
    why="Warm days are plainly busier, yet most samples give one of these slopes a minus sign, and "
    "make up for it with the other. Their joint effect is steady. How they share it is luck.",
)

# %% tags=["author"]
joint_slope = np.polyfit(days["celsius"], two_inputs.predict(days[["celsius", "feels_like"]]), 1)[0]
assert 0.6 < joint_slope / one_input.coef_[0] < 1.4

# %% [markdown]
# ## Inputs that say the same thing
#
# A slope is the change that goes with one input *while the others stay fixed*. But there is hardly
# a day on which `celsius` is high and `feels_like` is not, so the data barely show what either does
# alone. Inputs that can nearly be predicted from one another are **collinear**. Lesson 05's
# redundant column was the extreme case.
#
# To measure it, regress one input on all the other *inputs*, and take that fit's $R^2$. The input's
# **variance inflation factor** is
#
# $$\text{VIF} = \frac{1}{1 - R^2}.$$
#
# The variance of its slope is that many times what it would be if the inputs were unrelated. A VIF
# of 4 doubles the standard error.
#
# ### Exercise: How inflated?
#
# A model of `riders` on `my_days` has the inputs `celsius`, `feels_like` and `hum`. Store the VIF
# of `celsius` as `my_vif`. A fitted model's `.score(X, y)` gives $R^2$.

# %%
others = my_days[["feels_like", "hum"]]
r_squared = LinearRegression().fit(others, my_days["celsius"]).score(others, my_days["celsius"])
my_vif = 1 / (1 - r_squared)


# %%
def explained(target, *columns):
    inputs = my_days[list(columns)]
    return LinearRegression().fit(inputs, my_days[target]).score(inputs, my_days[target])


exercise.number(
    "my_vif",
    hints=[
        "`riders` plays no part. For this regression, `celsius` is the target.",
        "Fit `celsius` on the other two inputs, and score that fit on the same rows.",
    ],
    mistakes={
        "That uses the R² of `riders`. Predict `celsius` from the other inputs.": lambda: (
            1 / (1 - explained("riders", "celsius", "feels_like", "hum"))
        ),
        "That is R² itself. Put it into the formula.": lambda: r_squared,
        "`.score` is already R². Do not square it again.": lambda: 1 / (1 - r_squared**2),
    },
    also=[lambda: 1 / (1 - smf.ols("celsius ~ feels_like + hum", my_days).fit().rsquared)],
    how="`celsius` is regressed on the two other inputs. One minus that R² is the share of its "
    "variation that is its own, and the VIF is one over that share.",
    why="Only a sliver of `celsius` is its own, and its slope must be learnt from that sliver. The "
    "standard error is multiplied by the root of your VIF: roughly ten to twenty times.",
)

# %% tags=["author"]
assert 64 < my_vif < 480

# %% [markdown]
# ## Ridge regression
#
# With collinear inputs, a huge positive slope and a huge negative one fit almost exactly as well as
# two moderate ones. We can break such near ties by charging for large slopes. The LASSO charged for
# their absolute values. **Ridge regression** charges for their squares:
#
# $$L = \sum_i (y_i - \hat y_i)^2 + \lambda \sum_j \beta_j^2.$$
#
# Take one input, and measure both $x$ and $y$ from their means. Then $L = \sum_i (y_i - \beta
# x_i)^2 + \lambda\beta^2$. Its derivative is $-2\sum_i x_i y_i + 2\beta\sum_i x_i^2 +
# 2\lambda\beta$, and the best slope makes that zero.
#
# ### Exercise: Ridge by hand
#
# Solve for $\beta$. Then write `ridge_slope(x, y, penalty)` for two arrays, which have *not* yet
# had their means subtracted. Can any penalty make the slope exactly zero?


# %%
def ridge_slope(x, y, penalty):
    """The ridge slope of y on a single input x."""
    x, y = x - x.mean(), y - y.mean()
    return (x * y).sum() / ((x**2).sum() + penalty)


# %%
few_x, few_y = np.array([1.0, 2, 4, 9]), np.array([3.0, 4, 9, 12])
exercise.function(
    "ridge_slope",
    calls=[(few_x, few_y, 12.0), (few_y, -few_x, 100.0), (few_x, few_y, 0.0)],
    hints=[
        "Gather the two terms that contain the slope, and divide.",
        "With no penalty you should get least squares: the sum of `x * y` over the sum of `x**2`.",
    ],
    mistakes={
        "Subtract the means first. Without that, the line is forced through zero.": (
            lambda x, y, penalty: (x * y).sum() / ((x**2).sum() + penalty)
        ),
        "The penalty is added once, after the sum, not once for each row.": lambda x, y, penalty: (
            ridge_slope(x, y, penalty * len(x))
        ),
        "Subtracting the penalty is the LASSO's way. Here it belongs under the line.": (
            lambda x, y, penalty: ridge_slope(x, y, 0) - penalty / (len(x) * x.var())
        ),
    },
    also=[lambda x, y, penalty: Ridge(alpha=penalty).fit(x.reshape(-1, 1), y).coef_[0]],
    how="Setting the derivative to zero gives slope × (sum of x² + penalty) = sum of xy. So it is "
    "the least-squares formula, on centred values, with the penalty added to the bottom.",
    why="The penalty makes the bottom larger, so the slope shrinks by a proportion and never "
    "reaches zero. The LASSO subtracts a fixed amount, which is how it removes inputs.",
)

# %% [markdown]
# As in lesson 11, a penalty needs standardised inputs. A **`Pipeline`** joins steps into one model,
# and `make_pipeline` builds one. Its `.fit` learns the means and standard deviations and then the
# slopes, and its `.predict` reuses them all. scikit-learn calls the penalty `alpha`. (Its `Lasso`
# averages the squared errors where its `Ridge` sums them, so their `alpha`s are not comparable.)
#
# Here are three methods, each fitted to 40 different samples of 60 days.

# %%
methods = {"Least squares": LinearRegression(), "Ridge": Ridge(alpha=5), "LASSO": Lasso(alpha=100)}
samples = [ho.shuffle(days, seed=seed).head(60) for seed in range(40)]
thermometers = ["celsius", "feels_like"]

slope_pairs = {}
fig, axes = plt.subplots(1, 3, figsize=(9, 3.4), sharex=True, sharey=True)
for ax, (method_name, method) in zip(axes, methods.items(), strict=True):
    scaled_method = make_pipeline(StandardScaler(), method)
    refits = (scaled_method.fit(rows[thermometers], rows["riders"]) for rows in samples)
    slope_pairs[method_name] = np.array([fit[-1].coef_ for fit in refits])  # [-1]: the last step
    ax.axhline(0, color="0.6", linewidth=1)
    ax.axvline(0, color="0.6", linewidth=1)
    ax.scatter(*slope_pairs[method_name].T, s=14, alpha=0.6)
    ax.set(title=method_name, xlabel="Slope of celsius")
axes[0].set(ylabel="Slope of feels_like")
fig.suptitle("Riders per standard deviation, in 40 samples")
plt.show()

# %% tags=["author"]
wild = slope_pairs["Least squares"]
assert np.ptp(wild[:, 0]) > 4000 and wild.sum(axis=1).std() < 0.15 * wild[:, 0].std()
assert (wild.min(axis=1) < 0).mean() > 0.6
assert (slope_pairs["Ridge"] > 0).all() and np.median(np.abs(np.diff(slope_pairs["Ridge"]))) < 150
assert (slope_pairs["LASSO"] == 0).any(axis=1).mean() > 0.7 and (slope_pairs["LASSO"] == 0).any(
    axis=0
).all()

# %% [markdown]
# Least squares slides along a diagonal. It knows the *sum* of the slopes well, and not the split.
# That does little harm to predictions, as long as the two thermometers go on agreeing. Ridge shares
# the work about equally, because $500^2 + 500^2$ is less than $1000^2 + 0^2$. The LASSO charges the
# same for both of those, and usually keeps just one input. None of them has discovered which
# temperature riders care about.
#
# ### Choosing the penalty
#
# A penalty helps predictions most when there are many overlapping inputs and few rows. So take 60
# houses from Ames, with twelve measurements that mostly say "big" or "new". `LassoCV` and `RidgeCV`
# choose their own penalty by cross-validation, as `ho.lasso_cv` did.

# %%
ames = ho.datasets.ames()
ames = ames.assign(log_price=np.log(ames["Sale_Price"]))
measures = [
    *["Gr_Liv_Area", "First_Flr_SF", "Total_Bsmt_SF", "TotRms_AbvGrd", "Bedroom_AbvGr"],
    *["Full_Bath", "Half_Bath", "Fireplaces", "Garage_Cars", "Garage_Area"],
    *["Year_Built", "Year_Remod_Add"],
]
my_train, my_test = ho.random_split(ames, train=60 / len(ames), seed=SEED)
penalties = np.logspace(-1, 3, 17)  # from 0.1 to 1,000

my_lasso = make_pipeline(StandardScaler(), LassoCV(cv=5, max_iter=10_000))
my_lasso.fit(my_train[measures], my_train["log_price"])
print(f"Penalty {my_lasso[-1].alpha_:.4f}, with {(my_lasso[-1].coef_ != 0).sum()} of 12 slopes")

# %% [markdown]
# ### Exercise: Hold the contest
#
# Fit two more models of `log_price` on `measures` to `my_train`: least squares, and ridge on
# standardised inputs, by `RidgeCV(alphas=penalties)`. Make a Series `contest` of the three RMSEs on
# `my_test`, in log points, labelled `"least squares"`, `"ridge"` and `"lasso"`.

# %%
X, y = my_train[measures], my_train["log_price"]
entrants = {
    "least squares": LinearRegression().fit(X, y),
    "ridge": make_pipeline(StandardScaler(), RidgeCV(alphas=penalties)).fit(X, y),
    "lasso": my_lasso,
}
contest = pd.Series(
    {
        name: ho.rmse(my_test["log_price"], entrant.predict(my_test[measures]))
        for name, entrant in entrants.items()
    }
)
contest


# %%
def contest_on(rows, score=ho.rmse):
    return {
        name: score(rows["log_price"], entrant.predict(rows[measures]))
        for name, entrant in entrants.items()
    }


exercise.table(
    "contest",
    points=2,
    labelled=True,
    hints=[
        "Ridge needs a pipeline like `my_lasso`. Least squares does not care about units.",
        "Put the three fitted models in a dictionary. Each predicts from `my_test[measures]`.",
    ],
    mistakes={
        "Those are training errors, where least squares cannot lose.": lambda: contest_on(my_train),
        "Those are mean squared errors. Take their roots.": lambda: contest_on(my_test, ho.mse),
        "Your ridge is charging for slopes in their raw units. Standardise first.": lambda: {
            **contest_on(my_test),
            "ridge": ho.rmse(
                my_test["log_price"], RidgeCV(alphas=penalties).fit(X, y).predict(my_test[measures])
            ),
        },
    },
    also=[lambda: contest_on(my_test)],
    how="`RidgeCV` goes last in a pipeline, after `StandardScaler`. All three models predict in "
    "the same way, so one loop can score them on the test houses.",
    why="Over many samples of 60 houses, ridge beats least squares about nine times in ten, and is "
    "close to the LASSO. Ridge suits many inputs that each matter a little. The LASSO suits a few "
    "that matter among many that do not.",
)

# %% tags=["author"]
replays = []
for seed in range(40):
    few, many = ho.random_split(ames[[*measures, "log_price"]], train=60 / len(ames), seed=seed)
    rivals = [LinearRegression(), RidgeCV(alphas=penalties), LassoCV(cv=5, max_iter=10_000)]
    scaler = StandardScaler().fit(few[measures])
    fitted = [rival.fit(scaler.transform(few[measures]), few["log_price"]) for rival in rivals]
    scaled = scaler.transform(many[measures])
    replays.append([ho.rmse(many["log_price"], rival.predict(scaled)) for rival in fitted])
replays = np.array(replays)
assert 0.84 < (replays[:, 1] < replays[:, 0]).mean() < 0.96
assert np.isclose(replays[:, 1].mean(), replays[:, 2].mean(), rtol=0.04)

# %% [markdown]
# ## Splines
#
# Back to the bikes. Riding rises with warmth, and then falls off in the heat. Lesson 04 bent a line
# with powers of $x$. But a power acts everywhere, so the fit on cold days tugs at the fit on hot
# ones. A **spline** bends only at chosen points, called **knots**. The simplest is made from
# *hinges*, $\max(0, x - k)$, which are zero up to the knot $k$ and rise steadily after it:
#
# $$\hat y = \beta_0 + \beta_1 x + \beta_2 \max(0, x - 10) + \beta_3 \max(0, x - 25).$$
#
# This is still linear regression, on new columns. Each hinge's coefficient is the *change* of slope
# at its knot.
#
# ### Exercise: A line with two bends
#
# Fit that model to `riders` in `days`, with `celsius` as $x$. Store the slope of the fitted line on
# days **above 25 °C**, in riders per degree, as `hot_slope`. `np.maximum(0, ...)` makes a hinge.

# %%
hinges = pd.DataFrame(
    {
        "celsius": days["celsius"],
        "past_10": np.maximum(0, days["celsius"] - 10),
        "past_25": np.maximum(0, days["celsius"] - 25),
    }
)
bent = LinearRegression().fit(hinges, days["riders"])
hot_slope = bent.coef_.sum()

# %%
exercise.number(
    "hot_slope",
    hints=[
        "Build a table of three columns. Above 25 °C, which of them rise with each extra degree?",
        "Fit `LinearRegression` to that table, and combine the right entries of `.coef_`.",
    ],
    mistakes={
        "That is the change of slope at 25 °C. What was the slope before it?": lambda: bent.coef_[
            2
        ],
        "The hinge at 10 °C is still rising on hot days, so it counts too.": lambda: (
            bent.coef_[0] + bent.coef_[2]
        ),
        "That is a separate line for the hot days. Fit all the days, with hinges.": lambda: (
            riders_on(days[days["celsius"] > 25], "celsius").coef_[0]
        ),
    },
    how="The three columns are the temperature and its two hinges. Above 25 °C, one more degree "
    "adds 1 to all three, so the slope there is the sum of the three coefficients.",
    why="Past 25 °C, hotter days have fewer riders. The single straight line said that every "
    "degree adds over a hundred, however hot it already was.",
)

# %% tags=["author"]
assert hot_slope < 0 and one_input.coef_[0] > 100

# %% [markdown]
# `SplineTransformer` makes smoother columns, from cubic pieces that join without corners. Here is a
# spline beside a polynomial with as many coefficients. Raise their number, and watch the two ends.


# %%
def draw(coefficients=9):
    powers = PolynomialFeatures(coefficients - 1, include_bias=False)
    pieces = SplineTransformer(n_knots=coefficients - 2, include_bias=False)
    grid = pd.DataFrame({"celsius": np.linspace(-10, 38, 200)})

    _, ax = plt.subplots()
    ax.scatter(days["celsius"], days["riders"], s=10, color="0.7")
    for name, columns, style in [("Polynomial", powers, "C3--"), ("Spline", pieces, "C2-")]:
        curve = make_pipeline(StandardScaler(), columns, LinearRegression())
        curve.fit(days[["celsius"]], days["riders"])
        ax.plot(grid["celsius"], curve.predict(grid), style, label=name)
    ax.set(xlabel="Mean temperature (°C)", ylabel="Riders per day", ylim=(-1000, 7500))
    ax.legend(loc="upper center", ncols=2)
    plt.show()


ho.plots.slider(draw, coefficients=(4, 14))

# %% [markdown]
# Among the data they nearly agree. Outside, the polynomial shoots off, while this spline holds its
# last value. That is a safer guess, but it is only a setting: neither knows about days at 38 °C.
#
# How many knots? `cross_val_score` refits a model for each fold, and returns the folds' scores.
# Given a pipeline, it refits *every* step, so no mean or knot is learnt from held-out rows. We deal
# whole weeks into four folds. scikit-learn takes higher scores to be better, so it reports
# *negative* RMSE, and we flip the sign.

# %%
day_folds = PredefinedSplit(days["day"] // 7 % 4)  # each row's fold: 0, 1, 2 or 3
RMSE = "neg_root_mean_squared_error"
-cross_val_score(LinearRegression(), days[["celsius"]], days["riders"], cv=day_folds, scoring=RMSE)

# %% [markdown]
# ### Exercise: Count the knots
#
# For each `k` in `[2, 3, 4, 6, 10, 15]`, join `SplineTransformer(n_knots=k, include_bias=False)` to
# `LinearRegression`, and cross-validate it as above. Plot the mean of the four RMSEs (y) against
# `k` (x). Label both axes, and store the Axes in `knots_plot`.

# %%
knot_counts, knot_rmse = [2, 3, 4, 6, 10, 15], []
for k in knot_counts:
    spline = make_pipeline(SplineTransformer(n_knots=k, include_bias=False), LinearRegression())
    folds = cross_val_score(spline, days[["celsius"]], days["riders"], cv=day_folds, scoring=RMSE)
    knot_rmse.append(-folds.mean())

fig, knots_plot = plt.subplots()
knots_plot.plot(knot_counts, knot_rmse, "o-", color=ho.plots.TEST)
knots_plot.set(xlabel="Knots", ylabel="Cross-validated RMSE (riders per day)")
plt.show()


# %%
def knots_against(errors):
    return pd.DataFrame({"k": knot_counts, "rmse": errors}).plot.scatter("k", "rmse")


def knot_errors(score):
    pieces = [SplineTransformer(n_knots=k, include_bias=False) for k in knot_counts]
    models = [make_pipeline(step, LinearRegression()) for step in pieces]
    return [score(model, days[["celsius"]], days["riders"]) for model in models]


exercise.figure(
    "knots_plot",
    hints=[
        "Make a new pipeline for each `k`, and keep one number from each.",
        "Pass the pipeline to `cross_val_score` unfitted. Take `.mean()`, and flip the sign.",
    ],
    mistakes={
        "An RMSE cannot be negative. Flip the sign of the scores.": lambda: knots_against(
            np.negative(knot_rmse)
        ),
        "Those are R², which is the default score. Pass `scoring=RMSE`.": lambda: knots_against(
            knot_errors(lambda *given: cross_val_score(*given, cv=day_folds).mean())
        ),
        "Those are the default five folds. Pass `cv=day_folds`.": lambda: knots_against(
            knot_errors(lambda *given: -cross_val_score(*given, scoring=RMSE).mean())
        ),
    },
    also=[lambda: knots_against(knot_rmse)],
    how="The pipeline makes the spline's columns and fits a line to them. `cross_val_score` does "
    "that afresh in each fold, and minus the mean of its scores is one point of the plot.",
    why="Every one of these beats the straight line's 881. But mind the y-axis: they differ from "
    "one another by under 1%, so the zigzag is no reason to prefer one. Take the simplest. "
    "Here that is a single cubic piece, since `n_knots` counts the two ends of the data.",
)

# %% tags=["author"]
straight = cross_val_score(one_input, days[["celsius"]], days["riders"], cv=day_folds, scoring=RMSE)
assert round(-straight.mean()) == 881 and max(knot_rmse) < 830
assert np.ptp(knot_rmse) < 0.01 * min(knot_rmse)

# %% [markdown]
# ## The rival: gradient boosting
#
# A **regression tree** asks yes-or-no questions, such as "is it before 7 am?", and predicts the
# mean of the training rows that gave the same answers. It picks the questions that reduce the
# squared error most. A tree with just one question is a *stump*, and is a poor model.
#
# **Boosting** adds up many poor models. Start by predicting the mean. Fit a small tree to the
# *residuals*, and add a fraction of its prediction, called the **learning rate**. Then fit another
# tree to what is still left over, and so on. Here are stumps learning the daily rhythm.

# %%
rhythm = hours.groupby("hr", as_index=False)["cnt"].mean()
stumps = GradientBoostingRegressor(max_depth=1, learning_rate=0.5, n_estimators=200)
stages = list(stumps.fit(rhythm[["hr"]], rhythm["cnt"]).staged_predict(rhythm[["hr"]]))

fig, axes = plt.subplots(1, 3, figsize=(9, 3), sharey=True)
for ax, rounds in zip(axes, [1, 5, 200], strict=True):
    ax.scatter(rhythm["hr"], rhythm["cnt"], s=14, color="0.5")
    ax.step(rhythm["hr"], stages[rounds - 1], where="mid", color=ho.plots.PALETTE[2])
    ax.set(title=f"After round {rounds}", xlabel="Hour of the day")
axes[0].set(ylabel="Mean riders per hour")
plt.show()

# %% [markdown]
# ### Exercise: Boost by hand
#
# Complete `boost(X, y, rounds, rate)`, which returns the predictions for the training rows after
# that many rounds. In each round, use a new `DecisionTreeRegressor(max_depth=1)`.


# %%
def boost(X, y, rounds, rate):
    """The fitted values of boosted stumps."""
    predicted = np.full(len(y), y.mean())
    for _ in range(rounds):
        stump = DecisionTreeRegressor(max_depth=1).fit(X, y - predicted)
        predicted = predicted + rate * stump.predict(X)
    return predicted


# %%
def boosted(X, y, rounds, rate, target):
    predicted = np.full(len(y), y.mean())
    for _ in range(rounds):
        stump = DecisionTreeRegressor(max_depth=1).fit(X, target(y, predicted))
        predicted = predicted + rate * stump.predict(X)
    return predicted


exercise.function(
    "boost",
    points=2,
    calls=[
        (rhythm[["hr"]], rhythm["cnt"], 5, 0.5),
        (rhythm[["hr"]].head(12), rhythm["cnt"].head(12), 3, 0.2),
    ],
    starter='''
    def boost(X, y, rounds, rate):
        """The fitted values of boosted stumps."""
        predicted = np.full(len(y), y.mean())
        for _ in range(rounds):
            stump = ...
            predicted = ...
        return predicted
    ''',
    hints=[
        "Each stump learns what the predictions so far have missed.",
        "Fit the stump to `y - predicted`. Then add `rate` times its prediction.",
    ],
    mistakes={
        "Every stump is fitted to `y` itself. Fit it to the residuals.": lambda *given: boosted(
            *given, lambda y, predicted: y
        ),
        "The residuals never change. Work them out again in each round.": lambda *given: boosted(
            *given, lambda y, predicted: y - y.mean()
        ),
        "Each stump is added in full. Multiply it by `rate`.": lambda X, y, rounds, rate: boost(
            X, y, rounds, 1
        ),
    },
    how="`y - predicted` is what is still unexplained, and it changes in every round. The stump "
    "finds the one cut that explains most of it, and `rate` takes only part of that step.",
    why="That loop is the heart of gradient boosting. With deeper trees, one question can follow "
    "another, so it finds interactions as well as curves without being told of either.",
)

# %% tags=["author"]
assert np.allclose(boost(rhythm[["hr"]], rhythm["cnt"], 5, 0.5), stages[4])

# %% [markdown]
# ## The consultant's claim
#
# Now for all 8,645 hours. The company's model has an indicator for each hour, and splines for the
# weather and the season. A **column transformer** sends each group of columns through its own step:
# `OneHotEncoder` makes indicators, and `"passthrough"` leaves a column as it is. The consultant's
# model is a fast kind of boosting, and takes the raw columns.

# %%
inputs = ["hr", "workingday", "wet", "celsius", "hum", "day"]


def linear_model(categories, flags):
    """Indicators for the categories, the flags as they are, and three splines."""
    columns = make_column_transformer(
        (OneHotEncoder(drop="first", sparse_output=False), categories),
        ("passthrough", flags),
        (SplineTransformer(n_knots=4, include_bias=False), ["celsius", "hum", "day"]),
    )
    return make_pipeline(columns, LinearRegression())


company = linear_model(categories=["hr"], flags=["workingday", "wet"])
rival = HistGradientBoostingRegressor(max_iter=50, learning_rate=0.2)

shuffled = KFold(4, shuffle=True, random_state=SEED)

# %%
scores = cross_val_score(company, hours[inputs], hours["log_riders"], cv=shuffled, scoring=RMSE)
print(f"The company's RMSE: {-scores.mean():.2f} log points")

# %% [markdown]
# ### Exercise: Repeat his test
#
# Cross-validate `rival` in the same way, with the folds `shuffled`. Store its mean RMSE, in log
# points, as `claimed_rmse`. Does it bear him out?

# %%
claimed_rmse = -cross_val_score(
    rival, hours[inputs], hours["log_riders"], cv=shuffled, scoring=RMSE
).mean()
claimed_rmse

# %%
exercise.number(
    "claimed_rmse",
    tolerance=0.03,
    hints=[
        "Any scikit-learn model can stand in the place of any other.",
        "Keep the inputs, the target, `cv` and `scoring`. Average, and flip the sign.",
    ],
    mistakes={
        "An RMSE cannot be negative. Flip the sign of scikit-learn's score.": lambda: -claimed_rmse,
        "That is the company's score. Cross-validate `rival`.": lambda: -scores.mean(),
        "That is R², the default score. Pass `scoring=RMSE`.": lambda: cross_val_score(
            rival, hours[inputs], hours["log_riders"], cv=shuffled
        ).mean(),
    },
    how="`cross_val_score` fits a fresh copy of `rival` for each fold. It returns four negative "
    "RMSEs, so the answer is minus their mean.",
    why="By this test he is right: the error is about 40% below the company's. But think "
    "about which rows were held out, and which were left in beside them.",
)

# %% [markdown]
# Shuffling holds out 3 pm on some Tuesday, and leaves 2 pm and 4 pm of that very day in training.
# Boosting is flexible enough to learn from `day` that this particular Tuesday was busy. For a day
# that has not happened, it will have no such help. These are lesson 13's clusters again.
#
# ### Exercise: A fairer test
#
# Hold out whole weeks instead, dealt into four folds by the rule of `day_folds`. Cross-validate
# both models on `hours`. Store their mean RMSEs in a Series `fair_rmse`, labelled `"company"` and
# `"rival"`. How much of his lead is left?

# %%
by_week = PredefinedSplit(hours["day"] // 7 % 4)
fair_rmse = pd.Series(
    {
        name: -cross_val_score(
            candidate, hours[inputs], hours["log_riders"], cv=by_week, scoring=RMSE
        ).mean()
        for name, candidate in {"company": company, "rival": rival}.items()
    }
)
fair_rmse


# %%
exercise.table(
    "fair_rmse",
    tolerance=0.03,
    labelled=True,
    hints=[
        "`day_folds` has a fold for each of 365 rows. You need one for each row of `hours`.",
        'Build a `PredefinedSplit` from `hours["day"]`, and pass it as `cv`.',
    ],
    mistakes={
        "Those folds are still shuffled hours.": lambda: {
            "company": -scores.mean(),
            "rival": claimed_rmse,
        },
        "Those are R², the default score. Pass `scoring=RMSE`.": lambda: {
            name: cross_val_score(candidate, hours[inputs], hours["log_riders"], cv=by_week).mean()
            for name, candidate in {"company": company, "rival": rival}.items()
        },
    },
    how="`// 7` numbers the weeks, and `% 4` deals them out like cards. Every hour of a week "
    "lands in the same fold, so no model sees part of a day that it is scored on.",
    why="The company's score hardly moves, while the rival's gets clearly worse: part of its lead "
    "came from knowing the day. It still wins by a distance, so it has found something real.",
)

# %% tags=["author"]
assert 0.55 < claimed_rmse / -scores.mean() < 0.62
assert fair_rmse["rival"] > 1.08 * claimed_rmse and fair_rmse["company"] < -1.03 * scores.mean()
assert fair_rmse["rival"] < 0.7 * fair_rmse["company"]

# %% [markdown]
# This is what a benchmark is for. When boosting beats your linear model, there is a pattern that
# you have missed, and your errors will show where. `cross_val_predict` gives each row's prediction
# from the fold that held it out.

# %%
week_folds = PredefinedSplit(hours["day"] // 7 % 4)

# %%
held_out = cross_val_predict(company, hours[inputs], hours["log_riders"], cv=week_folds)
misses = (hours["log_riders"] - held_out).groupby([hours["hr"], hours["workingday"]]).mean()

ax = misses.unstack().plot(style=["s--", "o-"], color=ho.plots.PALETTE[2:4], figsize=(6.8, 3.6))
ax.legend(["Weekend or holiday", "Working day"])
ax.axhline(0, color="black", linewidth=1)
ax.set(xlabel="Hour of the day", ylabel="Mean error (log points)")
plt.show()

# %% [markdown]
# The company's model has one daily rhythm, but the city has two. On days off, far more people ride
# after midnight than it expects, and far fewer at 7 am.
#
# ### Exercise: Close the gap
#
# Give the linear model that interaction. Make a copy of `hours` with one more column, which has a
# different value for each of the 48 pairs of `hr` and `workingday`. Call `linear_model` with that
# as its only category, and `wet` as its only flag. Store its mean RMSE over `week_folds` as
# `improved_rmse`.

# %%
slotted = hours.assign(slot=hours["hr"] + 24 * hours["workingday"])
improved = linear_model(categories=["slot"], flags=["wet"])
improved_rmse = -cross_val_score(
    improved, slotted[[*inputs, "slot"]], slotted["log_riders"], cv=week_folds, scoring=RMSE
).mean()
improved_rmse


# %%
def rmse_with_slot(slot, folds=week_folds):
    rows = hours[inputs].assign(slot=slot)
    return -cross_val_score(improved, rows, hours["log_riders"], cv=folds, scoring=RMSE).mean()


exercise.number(
    "improved_rmse",
    points=2,
    hints=[
        "8 am on a working day and 8 am on a day off must get different values.",
        "Add 24 to the hour on working days. Remember to include the new column in `X`.",
    ],
    mistakes={
        "Multiplying gives every hour of a day off the same value, 0.": lambda: rmse_with_slot(
            hours["hr"] * hours["workingday"]
        ),
        "A plain sum confuses 8 am on a working day with 9 am on a day off.": lambda: (
            rmse_with_slot(hours["hr"] + hours["workingday"])
        ),
        "Those folds are shuffled hours. Use `week_folds`.": lambda: rmse_with_slot(
            slotted["slot"], shuffled
        ),
    },
    also=[lambda: rmse_with_slot(hours["hr"].astype(str) + "/" + hours["workingday"].astype(str))],
    how="`slot` runs from 0 to 23 on days off, and from 24 to 47 on working days. With an "
    "indicator for each value, each kind of day gets a rhythm of its own.",
    why="One interaction closes nearly all of the gap. Boosting found it without help, which is "
    "its great strength. But once it is found, a linear model can use it too.",
)

# %% tags=["author"]
from sklearn.base import clone

assert misses[1, 0] > 0.7 and misses[7, 0] < -0.7
assert (fair_rmse["company"] - improved_rmse) / (fair_rmse["company"] - fair_rmse["rival"]) > 0.85
assert abs(improved_rmse / fair_rmse["rival"] - 1) < 0.08


def forecast_rmse(forecaster, columns, origin):
    before = slotted[slotted["day"] <= origin]
    after = slotted[slotted["day"].between(origin + 1, origin + 30)]
    forecaster.fit(before[columns], before["log_riders"])
    return ho.rmse(after["log_riders"], forecaster.predict(after[columns]))


rival_behind = np.array(
    [
        forecast_rmse(clone(rival), inputs, origin)
        - forecast_rmse(clone(improved), [*inputs, "slot"], origin)
        for origin in range(120, 360, 30)
    ]
)
assert (abs(rival_behind) < 0.05).sum() == 5 and (rival_behind > 0.05).sum() == 3

# %% [markdown]
# We chose that repair after studying these folds, so its score is a little optimistic. And held-out
# weeks still lie *between* training weeks, which next month does not. So we also ran a backtest, as
# in lesson 13, forecasting 30 days ahead from eight origins. The improved model and the rival were
# close in five of the eight rounds, and the improved model won the other three.
#
# ## What the linear model still gives
#
# It gives answers that you can read, with error bars. Here is the improved model as a formula,
# where `bs` makes a spline. We cluster by day, since a day's hours share their luck.

# %%
curves = "bs(celsius, df=5) + bs(hum, df=5) + bs(day, df=5)"
formula = f"log_riders ~ C(hr) * workingday + wet + {curves}"
readable = smf.ols(formula, hours).fit(cov_type="cluster", cov_kwds={"groups": hours["day"]})
most, least = 100 * (1 - np.exp(readable.conf_int().loc["wet"]))
print(f"Other inputs equal, a wet hour has {least:.0f}% to {most:.0f}% fewer riders (95% interval)")

# %% [markdown]
# Boosting has no such coefficient: its answer is spread over 50 trees. The two also behave
# differently beyond the edge of the data.
#
# ### Exercise: Next year
#
# Suppose that a scheme gains 10 riders a day, steadily, through days 1 to 365. You fit a straight
# line and boosted trees, with `day` as the only input. What do the trees predict for day 500? Set
# `next_year` to a letter.
#
# - **a.** About the same as the line, since both have learnt the trend.
# - **b.** About the mean of the year, since no tree has seen that day.
# - **c.** About the level of the last few days, far below the line.

# %%
next_year = "c"

# %%
exercise.choice(
    "next_year",
    hints=[
        "A tree can only ask whether `day` is above some value that it met in training.",
        "Is there any such question that day 365 and day 500 answer differently?",
    ],
    wrong={
        "a": "The trees drew a staircase. Where would a step after day 365 have come from?",
        "b": "Day 500 can answer every question, such as whether it is after day 300.",
    },
    how="Every cut lies between two training days. Day 500 is on the same side of all of them as "
    "day 365, so it gets exactly the same prediction.",
    why="Trees cannot carry a trend forward, and nor can our spline, which holds its last value. A "
    "straight term can, though whether the trend will last is for you to judge.",
)

# %% tags=["author"]
steady = np.arange(1, 366).reshape(-1, 1)
ends = GradientBoostingRegressor().fit(steady, 10 * steady.ravel()).predict([[365], [500]])
assert ends[0] == ends[1] and 3550 < ends[1] < 3700
weekly = readable.model.fit(cov_type="cluster", cov_kwds={"groups": hours["day"] // 7})
assert 20 < least < most < 60 and weekly.bse["wet"] < 1.25 * readable.bse["wet"]

# %% [markdown]
# ### Exercise: Answer the consultant
#
# In four to six sentences, tell the company how much of his claim survived, and why. Recommend a
# model, and give one circumstance in which you would choose the other.

# %% [markdown]
# His figure can be reproduced, but his test shuffled the hours, so his model had seen other hours
# of the days that it was predicting. With whole weeks held out, his lead is smaller, though still
# large. Nearly all of it came from one pattern that our model lacked: working days and days off
# have different rhythms. With that interaction the two are close, so I would keep the linear model,
# which can also tell us what rain costs, with an interval. I would switch if we had many more
# inputs, with interactions that we could not find by hand, and boosting won clearly in a backtest.

# %%
exercise.written(
    "verdict",
    points=3,
    rubric=[
        "Says that shuffled hours flattered boosting, which still won on whole weeks. (1 point)",
        "Says that the interaction of hour and working day closes most of the gap. (1 point)",
        "Recommends either model for a sound reason, and says when the other is better. (1 point)",
    ],
)

# %% [markdown]
# ## Take-aways
#
# - Every scikit-learn model has `.fit` and `.predict`. Put all the steps that learn from data in a
#   pipeline, and cross-validate the whole of it.
# - Collinear inputs have unsteady slopes. Ridge shares the work among them, and the LASSO picks.
# - A spline is a linear model on columns that bend locally.
# - Boosting finds curves and interactions by itself. Run it as a benchmark, on honest folds. If it
#   wins, look for what you missed.
#
# ## Quiz
#
# ### Quiz: The same column twice
#
# You include the same standardised input twice. Alone, its ridge slope was 8, with a tiny penalty.
# What slopes does ridge give the two copies? Set `quiz_1` to a letter.
#
# - **a.** About 4 and 4.
# - **b.** About 8 and 0.
# - **c.** About 8 and 8.

# %%
quiz_1 = "a"

# %%
exercise.choice(
    "quiz_1",
    hints=["Which pairs leave the predictions as they were?", "Which of those is charged least?"],
    wrong={
        "b": "That fits just as well, but add up the squared slopes. Is there a cheaper pair?",
        "c": "The copies' effects add up, so that would double the input's effect.",
    },
    why="Any pair that adds up to 8 fits equally well. The squares of 4 and 4 add up to 32, and "
    "those of 8 and 0 to 64, so ridge shares.",
)

# %% [markdown]
# ### Quiz: Choosing first
#
# A colleague keeps the 20 of her 5,000 inputs that are most correlated with the target. Then she
# passes those columns and `Ridge` to `cross_val_score`. How will the RMSE compare with that on new
# rows? Set `quiz_2` to a letter.
#
# - **a.** About the same, since each fold is scored on held-out rows.
# - **b.** Too high, since each fold trains on only part of the table.
# - **c.** Too low, since the held-out rows helped to pick the inputs.

# %%
quiz_2 = "c"

# %%
exercise.choice(
    "quiz_2",
    hints=["Which steps are repeated in each fold?", "Recall lesson 06's pure noise."],
    wrong={
        "a": "Those rows were held out from the ridge fit. Were they held out from everything?",
        "b": "That effect is small. What did the choice among 5,000 inputs get to see?",
    },
    why="`cross_val_score` can only refit what it is given. With the selection inside a pipeline, "
    "each fold would choose its own 20 inputs, and the score would be honest.",
)

# %% [markdown]
# ### Quiz: A tie
#
# On honest folds, well-tuned boosting only ties with your linear model. What is the best reading?
# Set `quiz_3` to a letter.
#
# - **a.** No further input could improve the linear model's predictions.
# - **b.** More bends and interactions in these inputs are unlikely to pay.
# - **c.** The linear model's slopes can probably be read as causes.

# %%
quiz_3 = "b"

# %%
exercise.choice(
    "quiz_3",
    hints=["What does boosting search for?", "What did both models have to work with?"],
    wrong={
        "a": "Boosting saw only the inputs that you gave it. It says nothing about others.",
        "c": "A confounder misleads both models alike, however well they predict.",
    },
    why="Boosting searched for curves and interactions, and found none worth having with this many "
    "rows. Your time is better spent on new inputs or more data.",
)

# %% [markdown] tags=["notes"]
# ## Teaching notes
#
# **Timing.** Collinearity and ridge, 30 minutes; splines, 20; boosting and the contest, 40. For two
# sittings, stop before "The rival".
#
# **What students find hard.**
#
# - `X` must be a table, even with one input, and scores come back negative.
# - `.fit` changes a model in place. `cross_val_score` works on copies, and leaves it unfitted.
# - Collect the two thermometer slopes on the board. They differ in sign, and their sums agree.
# - `LassoCV` in a pipeline standardises once, before its inner folds. That slight leak touches only
#   the choice of penalty, not the test score.
# - Boosting's scores differ slightly between versions of scikit-learn, so those two exercises allow
#   3%. The rival is not tuned; students may try, on `week_folds`.
# - `feels_like` is `66 * atemp - 16`, the scale given with the data. Only its correlation with
#   `celsius` matters here.
#
# **Discussion.** Both models are given each hour's actual weather. What would a real forecast for
# tomorrow have? How much accuracy would you trade for a model that you can explain?
