# %% [markdown]
# # 06 · Stepwise selection
#
# Lesson 05 left us with two ways to price a house in Saratoga County. The medium model has 11
# inputs and no interactions. The large model has all 55 pairwise interactions, and overfits. Yet
# some of those interactions must be real: surely an extra square foot is worth more in one kind
# of house than in another. Which ones should we keep?
#
# Each of the 55 can be in or out, which makes $2^{55}$ models. At a thousand fits a second,
# trying them all would take over a million years. In this lesson the computer takes a shortcut,
# and we find out how far its answer can be trusted.
#
# **You will learn to**
#
# - compare models by AIC, without setting any rows aside;
# - search for a model one term at a time, by hand and with `ho.step`;
# - test a search without letting it see the test rows;
# - explain why p-values mislead after a search, and get ones that do not.
#
# **Time:** about 90 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.api as sm
import statsmodels.formula.api as smf

import heldout as ho

ho.setup()

# %% tags=["author"]
from heldout_grader.authoring import exercise

assert 2**55 / 1000 / (365.25 * 24 * 3600) > 1e6

# %% [markdown]
# The worked examples share one split, `train` and `test`. `SEED` draws a second split, `my_train`
# and `my_test`, for your exercises. Leave it as it is unless your instructor says otherwise.

# %%
SEED = 1

# %%
houses = ho.datasets.saratoga()
train, test = ho.random_split(houses, seed=2)
my_train, my_test = ho.random_split(houses, seed=SEED)

inputs = ho.all_but(houses, "price", "sewer", "waterfront", "landValue", "newConstruction")
small = "price ~ lotSize + bedrooms + bathrooms"
medium = f"price ~ {inputs}"
large = f"price ~ ({inputs})**2"
medium

# %% [markdown]
# ## A stand-in for test error
#
# A search will compare thousands of models, so it needs a quick score. Training error will not do,
# because it never rises when a term is added. The test rows would be spent long before the search
# ended, and cross-validation costs five or ten fits for every candidate.
#
# But we can work out *how much* too low the training error is, and correct it. Start with the
# simplest model, which has one coefficient: it predicts the mean $\bar y$ of its $n$ training
# prices. Suppose that prices scatter around their true mean with variance $\sigma^2$. From your
# statistics course, $\bar y$ misses the true mean with variance $\sigma^2/n$.
#
# - For a **new** house, that miss comes on top of the house's own noise, as in lesson 05. So the
#   test MSE is about $\sigma^2 + \sigma^2/n$.
# - For the **training** houses, the miss helps, because $\bar y$ has moved towards those very
#   prices. The training MSE is about $\sigma^2 - \sigma^2/n$. (This is why a sample variance
#   divides by $n - 1$.)
#
# It turns out that every coefficient does the same: it takes $\sigma^2/n$ off the training MSE, and
# adds about as much to the test MSE. With $k$ coefficients the two are $2k\sigma^2/n$ apart. The
# training MSE is itself close to $\sigma^2$, so
#
# $$\text{test MSE} \approx \text{training MSE} \times \left(1 + \frac{2k}{n}\right).$$
#
# Now tidy up, in ways that keep the models in the same order. The training MSE is $\text{SSE}/n$,
# so the log of the right side is $\log(\text{SSE}/n) + \log(1 + 2k/n)$. When $x$ is small,
# $\log(1 + x) \approx x$, so the second part is about $2k/n$. Multiply both parts by $n$, and you
# have **Akaike's information criterion**:
#
# $$\text{AIC} = n \log\frac{\text{SSE}}{n} + 2k.$$
#
# The first part rewards a close fit. The second is a fee, or *penalty*, of 2 for each coefficient,
# the intercept included. Lower is better.
#
# ### Exercise: Write AIC
#
# Complete `aic(sse, rows, coefficients)`, which returns the AIC of a model from its SSE, its
# number of rows and its number of coefficients. That last number already counts the intercept.


# %%
def aic(sse, rows, coefficients):
    """Akaike's criterion for a least-squares fit. Lower is better."""
    return rows * np.log(sse / rows) + 2 * coefficients


# %%
exercise.function(
    "aic",
    calls=[(500.0, 20, 3), (480.0, 20, 5), (12.5, 100, 8)],
    starter='''
def aic(sse, rows, coefficients):
    """Akaike's criterion for a least-squares fit. Lower is better."""
    misfit = ...  # n log(SSE / n)
    fee = ...
    return ...
''',
    hints=[
        "In the formula, n is `rows` and k is `coefficients`.",
        "`np.log` is the natural logarithm. Divide by `rows` inside it, and multiply outside.",
    ],
    mistakes={
        "The intercept has been charged twice: `coefficients` already counts it.": (
            lambda sse, rows, coefficients: rows * np.log(sse / rows) + 2 * (coefficients + 1)
        ),
        "This rewards a model for having more coefficients. The fee should count against it.": (
            lambda sse, rows, coefficients: rows * np.log(sse / rows) - 2 * coefficients
        ),
        "In this course, log always means the natural logarithm.": (
            lambda sse, rows, coefficients: rows * np.log10(sse / rows) + 2 * coefficients
        ),
        "Check your brackets: the division by `rows` belongs inside the logarithm.": (
            lambda sse, rows, coefficients: rows * np.log(sse) / rows + 2 * coefficients
        ),
        "The logarithm is of the mean squared error, not of the sum.": (
            lambda sse, rows, coefficients: rows * np.log(sse) + 2 * coefficients
        ),
    },
    also=[lambda sse, n, size: n * (np.log(sse) - np.log(n)) + 2 * size],
    how="Divide the SSE by the rows to get the training MSE, take its natural log, and multiply "
    "by the rows. Then add 2 for each coefficient.",
    why="One more coefficient costs 2, so it must lower the first part by more than 2. With "
    "1,000 rows, that means cutting the SSE by about 0.2%.",
)

# %% [markdown]
# That argument had several approximations in it, so let us check it. Undo the tidying and take a
# square root, and AIC becomes a forecast of the test error in dollars:
#
# $$\text{test RMSE} \approx \sqrt{e^{\text{AIC}/n}} = \text{training RMSE} \times e^{k/n}.$$
#
# Let us try to fool it. We make 100 columns of simulated noise, which know nothing about any
# house, and feed more and more of them to `base`, a model with three real inputs. Before you run
# the cells, decide which way each of the three lines will go: training RMSE, test RMSE and AIC's
# forecast.

# %%
noise_names = [f"noise_{j}" for j in range(1, 101)]
noise = np.random.RandomState(6).normal(size=(len(houses), len(noise_names)))
noisy = houses.join(pd.DataFrame(noise, index=houses.index, columns=noise_names))

base = "price ~ lotSize + age + livingArea"


# %%
def noise_experiment(rows):
    """Plot the errors of `base` plus noise columns, averaged over 20 sets of training rows."""
    models = {4 + k: " + ".join([base, *noise_names[:k]]) for k in (0, 25, 50, 75, 100)}
    errors = ho.repeated_holdout(models, noisy, repeats=20, train=rows / len(noisy))
    means = errors.groupby("model")[["train_rmse", "test_rmse"]].mean()
    means["forecast"] = means["train_rmse"] * np.exp(means.index / rows)

    ax = ho.plots.error_curves(means, ylabel="RMSE ($)")
    ax.plot(means["forecast"], "^:", color="black", label="AIC's forecast")
    ax.set(xlabel="Coefficients (4 real, the rest simulated noise)")
    ax.set(title=f"{rows:,} training houses")
    ax.legend()
    plt.show()
    return means.rename_axis("coefficients").round()


many_rows = noise_experiment(rows=1382)

# %% tags=["author"]
assert many_rows["train_rmse"].is_monotonic_decreasing
assert many_rows["test_rmse"].is_monotonic_increasing
assert many_rows["forecast"].is_monotonic_increasing
assert (many_rows["forecast"] / many_rows["test_rmse"]).between(0.97, 1).all()
long_run = ho.repeated_holdout({"base": base}, houses, repeats=500, train=1382 / len(houses))
assert 0.99 < long_run["train_rmse"].mean() * np.exp(4 / 1382) / long_run["test_rmse"].mean() < 1
climb = many_rows.iloc[-1] - many_rows.iloc[0]
assert 0.85 < climb["forecast"] / climb["test_rmse"] < 1.15

# %% [markdown]
# Training error is fooled, and AIC is not. Without seeing a single test row, its forecast climbs at
# nearly the right rate. It puts the five models in the right order, and that is all a search needs.
# (The forecast also runs low, by under 3%. That is mostly because these 20 splits dealt hard tests:
# over 500 splits, the forecast for `base` is within 1%.)
#
# ## One step by hand
#
# A statsmodels fit carries its score as `fit.aic`. That adds a constant to our formula, which is
# the same for every model of the same target on the same rows. So an AIC means nothing alone:
# only differences matter. Would the number of `rooms` improve the three-input model `base`?
# (`fit.ssr` is statsmodels' name for SSE.)

# %%
before = smf.ols(base, train).fit()
after = smf.ols(f"{base} + rooms", train).fit()
print(f"SSE changes by {after.ssr / before.ssr - 1:.3%}")
print(f"AIC changes by {after.aic - before.aic:+.2f}")

# %% tags=["author"]
assert after.ssr < before.ssr and after.aic > before.aic
assert np.isclose(after.aic - before.aic, aic(after.ssr, 1382, 5) - aic(before.ssr, 1382, 4))

# %% [markdown]
# SSE falls, as it must, but not by enough to pay the fee. One **step** of a search puts this
# question to every candidate and takes the best.
#
# ### Exercise: Audition four terms
#
# On `my_train`, add each of the four `candidates` to `base`, one at a time. Make `aic_changes`, a
# dictionary or Series from each candidate to the change in AIC: with it, minus without it. Which
# term would you add? `fuel` has three levels, so what fee does it pay?

# %%
candidates = ["bathrooms", "fuel", "centralAir", "pctCollege"]
base_aic = smf.ols(base, my_train).fit().aic
aic_changes = {
    term: smf.ols(f"{base} + {term}", my_train).fit().aic - base_aic for term in candidates
}
aic_changes


# %%
def scores(rows):
    return pd.Series({term: smf.ols(f"{base} + {term}", rows).fit().aic for term in candidates})


def piled_up():
    formulas = {term: " + ".join([base, *candidates[: j + 1]]) for j, term in enumerate(candidates)}
    return {term: smf.ols(f, my_train).fit().aic - base_aic for term, f in formulas.items()}


exercise.table(
    "aic_changes",
    starter="""
candidates = ["bathrooms", "fuel", "centralAir", "pctCollege"]
base_aic = ...  # the AIC of `base` on your training rows

# Loop over the candidates, with one new fit for each.
aic_changes = ...
aic_changes
""",
    hints=[
        "You need five fits on `my_train`: `base` alone, and `base` plus each single candidate.",
        'Inside `{term: ... for term in candidates}`, the formula is `f"{base} + {term}"`.',
    ],
    mistakes={
        "Those are the four AICs. Only their differences from the start mean anything.": (
            lambda: scores(my_train).to_dict()
        ),
        "The terms are piling up. Each audition begins again from `base`.": piled_up,
        "These fits use `train`, the worked examples' rows. Yours are `my_train`.": (
            lambda: (scores(train) - smf.ols(base, train).fit().aic).to_dict()
        ),
        "`before` was fitted on other rows. AICs compare only when the rows are the same.": (
            lambda: (scores(my_train) - before.aic).to_dict()
        ),
        "These fits use every house. Choosing a term is training, so keep to `my_train`.": (
            lambda: (scores(houses) - smf.ols(base, houses).fit().aic).to_dict()
        ),
    },
    also=[lambda: (scores(my_train) - base_aic).sort_values()],
    how="Fit `base` to `my_train` once, and keep its `.aic`. Then, for each candidate, fit "
    "`base` plus that one term to the same rows. Store that fit's `.aic` minus the first "
    "one, under the candidate's name.",
    why="A search would add the term with the most negative change. A term can raise AIC by at "
    "most its fee, which is 2 for one column and 4 for the two indicators of `fuel`.",
)

# %% [markdown]
# ## Let the computer walk
#
# **Stepwise selection** repeats that step until no move lowers AIC. It is like walking downhill in
# fog: you take the steepest step that you can see, and stop when every step leads up.
#
# Statsmodels has no such search, so we use `ho.step`, which follows R's `step`. The nearest thing
# in scikit-learn is `SequentialFeatureSelector(LinearRegression(), direction="backward")`, which
# moves single columns and scores them by cross-validation.
#
# A **backward** search starts from a big model and only drops terms. `ho.step` does that unless
# told otherwise. A categorical input moves with all its indicators, and no input can leave while
# one of its interactions remains. The result's `trace` lists the moves. There, `df` counts the
# coefficients moved, `df_resid` is rows minus coefficients, and `rss` is another name for SSE.

# %%
backward = ho.step(large, train)
backward.trace.head()

# %% [markdown]
# We can also start small. Given a `scope`, the largest model allowed, the search goes **both
# ways**: at each step it may add any term in the scope, or drop one that no longer pays its fee.
#
# These two searches have the same rows, the same score and the same terms to choose from. Will
# they meet?

# %%
both_ways = ho.step(base, train, scope=large)

# %%
searches = {"Backward, from large": backward, "Both ways, from base": both_ways}
fig, ax = plt.subplots()
for (name, search), colour in zip(searches.items(), ho.plots.PALETTE[2:4], strict=True):
    sizes, scores_seen = len(train) - search.trace["df_resid"], search.trace["aic"]
    ax.plot(sizes, scores_seen, ".-", color=colour, label=name)
    ax.plot(sizes.iloc[-1], scores_seen.iloc[-1], "*", color=colour, markersize=16)
    print(f"{name}: stops at {sizes.iloc[-1]} coefficients, AIC {scores_seen.iloc[-1]:,.0f}")
ax.set(
    xlabel="Coefficients in the model", ylabel="AIC", title="Each dot is a step; a star is a stop"
)
ax.legend()
plt.show()

# %% tags=["author"]
assert both_ways.trace["aic"].iloc[-1] > backward.trace["aic"].iloc[-1] + 10
assert both_ways.trace["df_resid"].iloc[-1] > backward.trace["df_resid"].iloc[-1]

# %% [markdown]
# They do not. The backward search walks in from the right of the figure, and the other from the
# left. The search from the small start stops with fewer terms and a higher AIC. A better score
# exists, but no single step leads towards it: two terms may help together when neither helps alone.
# **Where you start decides where you stop.**
#
# Is the smaller model at least a part of the bigger one? Each result has a `formula`, which we
# can split into terms. The searches may write one interaction as `age:fuel` and `fuel:age`, so we
# sort the two names.


# %%
def terms(formula):
    """The set of terms on the right of a formula, each spelt one way."""
    right_side = formula.split(" ~ ")[1]
    return {":".join(sorted(term.split(":"))) for term in right_side.split(" + ")}


terms("price ~ fuel + age + fuel:age")

# %% [markdown]
# ### Exercise: Where they disagree
#
# Store in `disputed` the set (or list) of terms that `both_ways` kept and `backward` threw away.

# %%
disputed = terms(both_ways.formula) - terms(backward.formula)
disputed


# %%
def as_written(search):
    return set(search.formula.split(" ~ ")[1].split(" + "))


exercise.names(
    "disputed",
    hints=[
        "You want the terms that are in one chosen formula and not in the other.",
        "For sets, `a - b` holds what is in `a` but not in `b`. Pass `terms` a `.formula`.",
    ],
    mistakes={
        "Those are the terms that only `backward` kept. Turn the comparison round.": (
            lambda: terms(backward.formula) - terms(both_ways.formula)
        ),
        "Both searches kept one of these, with its names in a different order. Use `terms`.": (
            lambda: as_written(both_ways) - as_written(backward)
        ),
        "Those are the terms on which the searches agree.": (
            lambda: terms(backward.formula) & terms(both_ways.formula)
        ),
        "That has the disagreements in both directions. Keep only those in `both_ways`.": (
            lambda: terms(backward.formula) ^ terms(both_ways.formula)
        ),
    },
    also=[lambda: [t for t in terms(both_ways.formula) if t not in terms(backward.formula)]],
    how="`terms` turns each search's `.formula` into a set, with every interaction spelt one "
    "way. Subtracting the set for `backward` from the set for `both_ways` leaves what only "
    "`both_ways` kept.",
    why="The smaller model is not just a part of the bigger one. Whether a term pays its fee "
    "depends on which other terms are already there.",
)

# %% tags=["author"]
assert disputed

# %% [markdown]
# So a chosen formula is one reasonable model among many. It is not a list of what sets prices.
#
# The fee is a choice too. The **Bayesian information criterion**, BIC, charges $\log n$ per
# coefficient in place of 2. With 1,382 rows that is about 7.2. Will it choose a bigger model or a
# smaller one?
#
# ### Exercise: Raise the fee
#
# Search both ways from `base`, within `large`, on `my_train`, using BIC. Following R, `ho.step`
# calls the fee `k` (which is not the $k$ of our formula). Store the result in `bic_search`.

# %%
bic_search = ho.step(base, my_train, scope=large, k=np.log(len(my_train)))
bic_search

# %%
exercise.model(
    "bic_search",
    hints=[
        "BIC differs from AIC only in the fee: the natural log of the number of rows searched.",
        "Give `ho.step` a starting formula, the rows, `scope=` and `k=`. `len` counts rows.",
    ],
    mistakes={
        "That search paid AIC's fee of 2. Set `k`.": lambda: ho.step(base, my_train, scope=large),
        "Without a `scope`, the search has nothing that it may add.": (
            lambda: ho.step(base, my_train, k=np.log(len(my_train)))
        ),
        "That search used `train`, the worked examples' rows. Yours are `my_train`.": (
            lambda: ho.step(base, train, scope=large, k=np.log(len(train)))
        ),
        "That search saw every house, your test rows included.": (
            lambda: ho.step(base, houses, scope=large, k=np.log(len(houses)))
        ),
    },
    also=[lambda: smf.ols(bic_search.formula, my_train).fit(), lambda: bic_search.fit],
    how="Start from `base`, on `my_train`, and give `scope=large` so that the search may add "
    "terms. BIC's fee is the natural log of the number of rows searched, so pass that as "
    "`k`.",
    why="Each coefficient must now earn more than three times as much to stay in, so the model "
    "is smaller. BIC leans towards leaving a weak term out, and AIC towards keeping it.",
)

# %% tags=["author"]
assert bic_search.trace["df_resid"].iloc[-1] > both_ways.trace["df_resid"].iloc[-1]

# %% [markdown]
# Only the stronger terms can pay the higher fee, so BIC chooses a smaller model than our searches
# by AIC did.
#
# ## Did the search help?
#
# AIC was only a stand-in, so the chosen model must still face test rows. Here is a tempting plan.
# Searching is slow, and more rows should make for a better choice. So search once on all the
# houses, and then test the chosen formula in the usual way. This plan has a flaw. Follow it
# anyway, and look for the flaw as you go.
#
# ### Exercise: Search first, split later
#
# Search backward from `large` on all of `houses`, with AIC. Fit the chosen formula on `my_train`
# with `smf.ols`, and store its RMSE on `my_test`, in dollars, in `tempting_rmse`.

# %%
chosen_on_all = ho.step(large, houses)
refitted = smf.ols(chosen_on_all.formula, my_train).fit()
tempting_rmse = ho.rmse(my_test["price"], refitted.predict(my_test))
tempting_rmse

# %%
exercise.number(
    "tempting_rmse",
    hints=[
        "The search supplies only the formula. The coefficients come from `my_train`.",
        "Pass the search's `.formula` to `smf.ols`, then score `.predict(my_test)` with `ho.rmse`.",
    ],
    mistakes={
        "Those coefficients were fitted on every house. Refit the formula on `my_train`.": (
            lambda: ho.rmse(my_test["price"], chosen_on_all.predict(my_test))
        ),
        "That uses `train` and `test`, the worked examples' split. Use your own.": lambda: ho.rmse(
            test["price"], smf.ols(chosen_on_all.formula, train).fit().predict(test)
        ),
        "`backward` searched only `train`. This plan needs a new search, on all of `houses`.": (
            lambda: ho.rmse(
                my_test["price"], smf.ols(backward.formula, my_train).fit().predict(my_test)
            )
        ),
        "That is the training error. Score `my_test`.": (
            lambda: ho.rmse(my_train["price"], refitted.predict(my_train))
        ),
    },
    also=[lambda: np.sqrt(((my_test["price"] - refitted.predict(my_test)) ** 2).mean())],
    how="Run `ho.step` from `large` on all of `houses`, and keep only its `.formula`. Fit that "
    "formula to `my_train` with `smf.ols`. Then score its predictions for `my_test`.",
    why="The steps are right, but this is not an honest test error. The houses in `my_test` "
    "were among those that chose the formula.",
)

# %% tags=["author"]
design = refitted.model.exog
assert np.linalg.matrix_rank(design / np.abs(design).max(axis=0)) == design.shape[1]

# %% [markdown]
# Did you find the flaw? The coefficients never saw your test houses, but the *formula* did. Suppose
# that an interaction happens to suit a few odd houses in `my_test`. The search saw those houses,
# and kept the term partly because of them. Now the same houses are asked whether the term was a
# good idea, and of course they say yes. When information from the test rows reaches the model by
# any route, we call it **leakage**.
#
# ### Exercise: Stop the leak
#
# Repair the plan, so that `my_test` plays no part until the scoring. Store the test RMSE of the
# backward search, in dollars, in `honest_rmse`. A search result has its own `.predict`.

# %%
chosen_on_mine = ho.step(large, my_train)
honest_rmse = ho.rmse(my_test["price"], chosen_on_mine.predict(my_test))
honest_rmse

# %%
exercise.number(
    "honest_rmse",
    hints=[
        "Choosing the terms is a part of fitting. Which rows may a fit see?",
        "Run `ho.step` from `large` on your training rows, and predict `my_test` with the result.",
    ],
    mistakes={
        "The formula was still chosen on every house. Search again, on fewer rows.": (
            lambda: ho.rmse(
                my_test["price"],
                smf.ols(ho.step(large, houses).formula, my_train).fit().predict(my_test),
            )
        ),
        "`backward` was fitted on `train`, which holds many of your test houses.": (
            lambda: ho.rmse(my_test["price"], backward.predict(my_test))
        ),
        "The formula of `backward` was chosen on `train`, which holds many of your test houses.": (
            lambda: ho.rmse(
                my_test["price"], smf.ols(backward.formula, my_train).fit().predict(my_test)
            )
        ),
        "That is honest, but it uses the worked examples' split. Search and score on your own.": (
            lambda: ho.rmse(test["price"], backward.predict(test))
        ),
        "That is the training error. Score `my_test`.": (
            lambda: ho.rmse(my_train["price"], chosen_on_mine.predict(my_train))
        ),
    },
    how="Choosing terms is a part of fitting, so the search gets only `my_train`. Its result is "
    "already fitted to those rows. Predict `my_test` with it, and score the predictions.",
    why="Your test houses had no say in the terms or the coefficients, so this score is honest. "
    "It is usually higher than the leaky one, though on one split it need not be.",
)

# %% [markdown]
# Compare your two errors. A leak flatters on average, but on one split luck can hide that, so we
# repeat. Besides formulas, `ho.repeated_holdout` takes functions, which it calls on each split's
# training rows. That puts the whole search inside each split. We enter five honest contestants, and
# two formulas that were chosen on all the houses.

# %%
leaked_backward = ho.step(large, houses)
leaked_both_ways = ho.step(base, houses, scope=large)
contestants = {
    "small": small,
    "medium": medium,
    "large": large,
    "backward": lambda rows: ho.step(large, rows),
    "both ways": lambda rows: ho.step(base, rows, scope=large),
    "backward, leaked": leaked_backward.formula,
    "both ways, leaked": leaked_both_ways.formula,
}
contest = ho.repeated_holdout(contestants, houses, repeats=10)
standings = contest.groupby("model", sort=False)["test_rmse"].agg(["mean", "median"])
standings.round()

# %%
ax = sns.stripplot(contest, x="test_rmse", y="model", color=ho.plots.TEST, alpha=0.6, jitter=False)
ax.plot(standings["mean"], standings.index, "k|", markersize=20, markeredgewidth=2)
ax.set(xlabel="Test RMSE ($)", ylabel="Model", title="Each dot is a split; a bar is their mean")
ax.locator_params(axis="x", nbins=5)
ax.set_ylim(6.5, -0.5)
plt.show()

# %% tags=["author"]
mean_rmse = standings["mean"]
assert set(mean_rmse.nsmallest(2).index) == {"backward, leaked", "both ways, leaked"}
assert list(mean_rmse.iloc[:5].sort_values().index) == [
    *("both ways", "medium", "backward", "large", "small")
]
assert 0.005 < 1 - mean_rmse["both ways"] / mean_rmse["medium"] < 0.015
by_split = contest.pivot(index="repeat", columns="model", values="test_rmse")
assert (by_split["backward"] > 90_000).sum() == 1
assert (by_split["both ways"] > by_split["medium"]).any()

# The figures published for R's search from this start on all the houses.
assert len(leaked_both_ways.fit.params) == 24
assert round(leaked_both_ways.fit.params["Intercept"], 3) == -17758.007
assert round(leaked_both_ways.fit.rsquared, 4) == 0.5876
assert terms(leaked_both_ways.formula) - terms(base) == terms(
    "price ~ centralAir + bathrooms + bedrooms + fuel + rooms + pctCollege + livingArea:centralAir"
    " + livingArea:fuel + age:fuel + age:pctCollege + age:centralAir + fuel:pctCollege"
    " + centralAir:fuel + livingArea:bathrooms + bathrooms:bedrooms"
)

# %% [markdown]
# The two leaked formulas seem to beat everything, and that is the danger: a leak looks like
# success. Among the honest five, both searches improve on the large model. But the backward search
# still fails badly on one split, and loses to the medium model on average.
#
# The search from the small start wins by about 1%. Is that a real gain? Ten splits are too few to
# settle so narrow a win, so here are 40 more splits. We also enter the medium model with one more
# input, `landValue`, which no search was offered.

# %%
finalists = {name: contestants[name] for name in ["medium", "both ways"]}
finalists["medium + landValue"] = f"{medium} + landValue"
final = ho.repeated_holdout(finalists, houses, repeats=40, seed=11)
final = final.pivot(index="repeat", columns="model", values="test_rmse")
pd.DataFrame(
    {
        "mean RMSE": final.mean().round(),
        "splits that beat medium": final.lt(final["medium"], axis=0).sum(),
    }
)

# %% tags=["author"]
assert 17 <= (final["both ways"] < final["medium"]).sum() <= 23
assert abs(final["both ways"].mean() / final["medium"].mean() - 1) < 0.006
assert (final["medium + landValue"] < final["medium"]).all()
assert round(1 - final["medium + landValue"].mean() / final["medium"].mean(), 2) == 0.09

# %% [markdown]
# The search now wins about as often as it loses. After thousands of comparisons, it has not clearly
# done better than a sensible person's first guess. One new input wins every split, and takes 9% off
# the error.
#
# ### Exercise: Advise a colleague
#
# A colleague writes: "My backward search beats the medium model. I chose the formula on all the
# houses, but I refitted it on each of ten training sets, so the test rows were never used." Reply
# in three or four sentences. Say what is wrong, what the table `standings` shows, and what to do.

# %% [markdown]
# The test rows were used: their prices helped to choose the terms, so the formula is tuned to them
# even though the coefficients are not. That makes the test error too low. In `standings`, the
# backward formula chosen on all the houses beats the medium model, but the same search run on each
# split's training rows loses to it on average. Run the whole search inside each split, and report
# that error.

# %%
exercise.written(
    "leak_reply",
    points=3,
    rubric=[
        "Says that the test rows helped to choose the terms, which refitting does not undo (1 "
        "point).",
        "Uses the table: the leaked search beats the medium model, and the honest one does not "
        "(1 point).",
        "Recommends repeating the search on each split's training rows (1 point).",
    ],
)

# %% [markdown]
# ## What AIC cannot see
#
# AIC's fee comes from an approximation that needs many rows per coefficient. Here is the noise
# experiment again, with 150 training houses in place of 1,382.

# %%
few_rows = noise_experiment(rows=150)

# %% tags=["author"]
shortfall = few_rows["forecast"] / few_rows["test_rmse"]
assert shortfall.iloc[0] > 0.9 and shortfall.iloc[-1] < 0.7
assert few_rows["forecast"].iloc[-1] < few_rows["forecast"].iloc[-2]

# %% [markdown]
# The forecast is fair for four coefficients and far too hopeful for a hundred. At the end, it even
# says that more noise would help. With few rows, a search by AIC will keep too much.
#
# Nor can AIC tell you that every model on offer is poor. It only ranks them. The winner still
# needs a **residual plot**, in which a model of the right form leaves a shapeless, level band.

# %%
ax = ho.plots.residuals(both_ways.fit)
ax.set(xlabel="Predicted price ($)", ylabel="Residual: actual − predicted ($)")
plt.show()

# %% tags=["author"]
spread = both_ways.fit.resid.groupby(pd.qcut(both_ways.fit.fittedvalues, 4, labels=False)).std()
assert spread.iloc[-1] > 1.5 * spread.iloc[0]

# %% [markdown]
# This is a funnel: the dearer the house, the bigger the miss. Lesson 02's remedy, a logged target,
# is worth trying, and no search among terms would have suggested it. Residuals can also point to a
# missing input. Could they have told us about land value?
#
# ### Exercise: Ask the residuals what is missing
#
# For the houses in `train`, scatter the residuals of `both_ways.fit` (y) against `landValue` (x),
# both in dollars. Label both axes, and store the Axes in `land_plot`. If land value had nothing to
# add, the cloud would be level. Is it?

# %%
land_plot = sns.scatterplot(x=train["landValue"], y=both_ways.fit.resid, alpha=0.4)
land_plot.set(xlabel="Land value ($)", ylabel="Residual ($)")
plt.show()


# %%
def against_land(values):
    ax = plt.subplots()[1]
    ax.scatter(train["landValue"], values)
    ax.axhline(0)
    ax.set(xlabel="Land value", ylabel="Residual")
    return ax


exercise.figure(
    "land_plot",
    hints=[
        "A residual is actual minus predicted, and a statsmodels fit keeps them as `.resid`.",
        "`sns.scatterplot(x=..., y=...)` returns an Axes. Its `.set` takes `xlabel` and `ylabel`.",
    ],
    mistakes={
        "Those are prices. Plot the part of each price that the model missed.": (
            lambda: against_land(train["price"])
        ),
        "That is the plot above, with predictions along the bottom. Put land value there.": (
            lambda: ho.plots.residuals(both_ways.fit, ax=plt.subplots()[1])
        ),
        "`ho.plots.residuals` subtracts its second argument from its first. Use a plain scatter.": (
            lambda: ho.plots.residuals(
                both_ways.fit.resid, train["landValue"], ax=plt.subplots()[1]
            )
        ),
        "The cloud is upside down. A residual is actual minus predicted.": (
            lambda: against_land(-both_ways.fit.resid)
        ),
    },
    also=[lambda: against_land(train["price"] - both_ways.predict(train))],
    how="`both_ways.fit.resid` has one residual for each house in `train`. Put those on the "
    "y-axis, and the same houses' `landValue` on the x-axis. Then label both.",
    why="The cloud slopes upwards, so land value predicts what the model gets wrong. An input "
    "that can predict the residuals has something to add.",
)

# %% tags=["author"]
assert train["landValue"].corr(both_ways.fit.resid) > 0.3

# %% [markdown]
# The cloud slopes upwards: the model underprices houses on dear land. That is the error which
# `landValue` removed in the table above. A residual plot finds it without any refitting, and no
# search could, because it was not in the scope.
#
# ## Discoveries in pure noise
#
# The last drawback is the easiest to overlook. `both_ways.fit` is an ordinary statsmodels fit, and
# will print p-values and confidence intervals if asked. Can we believe them?
#
# To find out, we need a case where we know the truth. We offer the search 50 of our simulated
# noise columns and nothing else, so every true slope is zero. You get two separate samples of 200
# houses. Keep the second for later.

# %%
only_noise = " + ".join(noise_names[:50])
my_first, my_second = ho.random_split(ho.shuffle(noisy, seed=SEED).head(400), train=0.5)

# %% [markdown]
# ### Exercise: Discover something
#
# On `my_first`, search by AIC from `"price ~ 1"`, the model with only an intercept, with
# `only_noise` as the scope. Look at `ho.tidy` of the result, and store the smallest p-value among
# its slopes, unrounded, in `luckiest_p`. Would you have believed it in somebody else's report?

# %%
lucky = ho.step("price ~ 1", my_first, scope=only_noise)
luckiest_p = lucky.fit.pvalues.drop("Intercept").min()
luckiest_p

# %%
exercise.number(
    "luckiest_p",
    hints=[
        "Search, take the chosen model's p-values, and leave out the intercept's.",
        "`ho.tidy(search)` has the columns `term` and `p_value`, with the intercept in row 0.",
    ],
    mistakes={
        "That is the intercept's p-value, which says only that houses are not free.": (
            lambda: lucky.fit.pvalues.min()
        ),
        "That comes from the model with all 50 columns. Let the search choose first.": (
            lambda: smf.ols(f"price ~ {only_noise}", my_first).fit().pvalues.iloc[1:].min()
        ),
    },
    also=[lambda: ho.tidy(lucky)["p_value"].iloc[1:].min()],
    how="Search from the intercept alone, with `only_noise` as the scope. The chosen model's "
    "p-values are in `.fit.pvalues`. Drop the intercept's, and take the smallest of the "
    "rest.",
    why="Every one of these columns is simulated noise, so the true slope is zero however small "
    "the p-value. The best of 50 tries usually looks like a discovery.",
)

# %% [markdown]
# A p-value promises that a useless input will fall below 0.05 only one time in twenty. That holds
# for an input named *before* looking. Among 50 useless inputs, we should expect two or three to do
# so by luck, and the search is built to find exactly those. The final fit is told only about the
# winners, so it computes their p-values as if no others had been tried.
#
# The repair is to **split the sample**: choose the terms on one part, and estimate them on
# another. For the second part, the terms really were named before looking. We try both ways of
# working on 20 pairs of samples, and gather the p-value of every chosen slope.

# %%
p_values = {"The rows that chose the terms": [], "Fresh rows": []}
for seed in range(20):
    first, second = ho.random_split(ho.shuffle(noisy, seed=seed).head(400), train=0.5)
    formula = ho.step("price ~ 1", first, scope=only_noise).formula
    for name, rows in zip(p_values, [first, second], strict=True):
        p_values[name].extend(smf.ols(formula, rows).fit().pvalues.drop("Intercept"))

fig, axes = plt.subplots(1, 2, figsize=(8, 3.6), sharey=True)
panels = list(pd.DataFrame(p_values).items())
for ax, (name, p), colour in zip(axes, panels, [ho.plots.TRAIN, ho.plots.TEST], strict=True):
    ax.hist(p, bins=np.linspace(0, 1, 21), color=colour, edgecolor="white")
    ax.set(title=f"{name}\n{(p < 0.05).mean():.0%} are below 0.05", xlabel="p-value")
axes[0].set(ylabel="Chosen slopes (simulated noise)")
plt.show()

# %% tags=["author"]
same_rows, fresh_rows = (p for _, p in panels)
assert 0.28 < (same_rows < 0.05).mean() < 0.4 and same_rows.max() < 0.2
assert 0.02 < (fresh_rows < 0.05).mean() < 0.09
assert 0.4 < fresh_rows.mean() < 0.6

# %% [markdown]
# On the rows that chose them, all the slopes look promising, and about a third look significant.
# On fresh rows, the same terms have p-values spread from 0 to 1, with roughly the promised one in
# twenty below 0.05. Confidence intervals fail and recover in the same way, since a 95% interval
# leaves out zero exactly when the p-value is below 0.05.
#
# ### Splitting mends only one fault
#
# So are intervals from fresh rows right? They no longer suffer from the search. But the usual
# formula also assumes that all errors have the same spread, and we have just seen a funnel. We can
# test it. Pretend that our 1,728 houses are a whole market, so that the slope fitted to all of them
# is the truth. Draw 1,000 samples of 200, each house with replacement, and count how often the 95%
# interval for `livingArea` holds that truth.
#
# We try the usual interval, and a **robust** one, which lets each house have its own spread.
# Statsmodels gives that with `.fit(cov_type="HC3")`. (`sm.OLS` is `smf.ols` for ready-made columns,
# which is quicker in a loop.)

# %%
whole_market = smf.ols("price ~ livingArea + bathrooms", houses).fit()
true_slope = whole_market.params["livingArea"]
prices, columns = whole_market.model.endog, whole_market.model.exog
draws = np.random.RandomState(1).randint(len(houses), size=(1000, 200))

held = {"nonrobust": [], "HC3": []}
for rows in draws:
    model = sm.OLS(prices[rows], columns[rows])
    for kind in held:
        low, high = model.fit(cov_type=kind).conf_int()[1]  # row 1 is livingArea
        held[kind].append(low <= true_slope <= high)
print(f"Usual: {np.mean(held['nonrobust']):.0%}. Robust: {np.mean(held['HC3']):.0%}")

# %% tags=["author"]
assert whole_market.params.index[1] == "livingArea"
assert 0.86 < np.mean(held["nonrobust"]) < 0.9 and 0.935 < np.mean(held["HC3"]) < 0.96

# %% [markdown]
# With no search at all, the usual "95%" interval misses more than twice as often as it should. Big
# houses have the most say in the slope, and they are also the noisiest, which the usual formula
# does not know. The robust interval comes close to its promise. Lesson 13 explains how it works.
#
# So we need both repairs. Splitting has a price, as each job gets only half of the rows. Can a real
# effect survive it?
#
# ### Exercise: Intervals you can report
#
# Hide two real inputs among the noise, with the scope `f"livingArea + bathrooms + {only_noise}"`.
# Choose terms on `my_first` by AIC, starting from `"price ~ 1"`. Then use `my_second` to get robust
# (`"HC3"`) 95% confidence intervals for the chosen model, intercept included. Store them in
# `honest_intervals`, a table with the columns `term`, `conf_low` and `conf_high`, as `ho.tidy`
# names them (its other columns may stay). Which intervals leave out zero?

# %%
shortlist = ho.step("price ~ 1", my_first, scope=f"livingArea + bathrooms + {only_noise}")
honest_intervals = ho.tidy(smf.ols(shortlist.formula, my_second).fit(cov_type="HC3"))
honest_intervals[["term", "conf_low", "conf_high"]]


# %%
def robust_table(formula, rows):
    return ho.tidy(smf.ols(formula, rows).fit(cov_type="HC3"))


exercise.table(
    "honest_intervals",
    points=2,
    columns=["term", "conf_low", "conf_high"],
    hints=[
        "Only the formula travels from the first sample to the second.",
        "Fit the search's `.formula` on `my_second` with `cov_type`, then call `ho.tidy`.",
    ],
    mistakes={
        "The rows are right, but these are the usual intervals, which assume an equal spread.": (
            lambda: ho.tidy(smf.ols(shortlist.formula, my_second).fit())
        ),
        "These are the search's own intervals, from the rows that chose the terms.": (
            lambda: ho.tidy(shortlist)
        ),
        "These are robust, but they come from the rows that chose the terms.": (
            lambda: robust_table(shortlist.formula, my_first)
        ),
        "You searched again on `my_second`, so those rows are no longer fresh.": lambda: (
            robust_table(
                ho.step(
                    "price ~ 1", my_second, scope=f"livingArea + bathrooms + {only_noise}"
                ).formula,
                my_second,
            )
        ),
        "The slopes are right. Keep the intercept's row too.": lambda: honest_intervals.iloc[1:],
        "Half of those rows chose the terms. Estimate on the other half alone.": (
            lambda: robust_table(shortlist.formula, pd.concat([my_first, my_second]))
        ),
    },
    also=[
        lambda: honest_intervals.set_index("term")[["conf_low", "conf_high"]].sort_index(),
        lambda: ho.tidy(smf.ols(shortlist.formula, my_second).fit(cov_type="HC3", use_t=True)),
    ],
    how="Search on `my_first`, and keep only the formula. Fit it to `my_second` with "
    "`.fit(cov_type='HC3')`, so that the rows are fresh and the intervals allow for unequal "
    "spread. `ho.tidy` lays them out.",
    why="Floor area survives on fresh rows. Most of the chosen noise columns now have intervals "
    "that hold zero, though about one in twenty will still miss it by luck. A weaker real input, "
    "such as `bathrooms`, is often lost as well, so an interval that holds zero does not show "
    "that an input is useless.",
)

# %% tags=["author"]
assert honest_intervals.set_index("term").loc["livingArea", "conf_low"] > 0
two_real = "price ~ livingArea + bathrooms"
halves = [ho.shuffle(houses, seed=seed).head(200) for seed in range(100)]
lost = [smf.ols(two_real, half).fit(cov_type="HC3").pvalues["bathrooms"] > 0.05 for half in halves]
assert np.mean(lost) > 0.3

# %% [markdown]
# ## Take-aways
#
# - AIC is training error plus a fee per coefficient. It stands in for test error when there are
#   many rows per coefficient, and compares only models of the same target on the same rows.
# - A stepwise search takes the best single step until none helps. Different starts end in
#   different models, and the winner still needs a residual plot.
# - Choosing terms is a part of fitting. To test a search, run all of it inside each split.
# - After a search, p-values and intervals from the same rows are invalid. Choose on one part of
#   the sample and estimate on another, with robust intervals if the residuals fan out.
#
# In lesson 07 we choose terms by thinking, to build a price guide from simulated tractor auctions.
# Lesson 11 returns to automatic selection, with a method that lets a term in by degrees.
#
# ## Quiz
#
# ### Quiz: Paying the fee
#
# Adding a categorical input with four levels lowers $n \log(\text{SSE}/n)$ by 5. What happens to
# AIC?
#
# - **a.** It falls by 5.
# - **b.** It falls by 3.
# - **c.** It rises by 1.
# - **d.** It rises by 3.

# %%
quiz_1 = "c"

# %%
exercise.choice(
    "quiz_1",
    hints=["The fee is per coefficient.", "How many indicators do K levels need?"],
    wrong={
        "a": "That is the gain in fit alone. New coefficients also pay a fee.",
        "b": "That charges for one coefficient, but this input brings several.",
        "d": "That charges for every level, but the baseline has no indicator.",
    },
    why="Four levels need three indicators, so the fee is 6. The gain of 5 does not cover it, "
    "and a search would leave this input out.",
)

# %% [markdown]
# ### Quiz: Where a search stops
#
# A search that goes both ways has stopped, with an AIC of 500. Which of these models, all within
# its scope, **cannot** have an AIC of 495 on the same rows?
#
# - **a.** Its model with one more main effect added.
# - **b.** Its model with two more main effects added.
# - **c.** Its model with one term swapped for another.
# - **d.** The model at which a backward search stops.

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    hints=[
        "Which models did the last step look at?",
        "Count the single moves that lead to each of these.",
    ],
    wrong={
        "b": "The search looks only one step ahead. Two terms may help together when neither "
        "helps alone.",
        "c": "A swap is two steps, a drop and an add, and the first of them may lead uphill.",
        "d": "Our two searches shared a scope, and the backward one stopped at a lower AIC.",
    },
    why="Before stopping, the search tried every single move, and none lowered AIC. It knows "
    "nothing about models that are two or more moves away.",
)

# %% [markdown]
# ### Quiz: A promising result
#
# An analyst searches 80 inputs on 300 rows, keeps 9, and reports that one has a p-value of 0.01.
# What would best show whether that effect is real?
#
# - **a.** Refit the 9 inputs on the 300 rows, with robust intervals.
# - **b.** Refit the 9 inputs on 150 rows collected afterwards.
# - **c.** Refit the 9 inputs on a random 150 of the 300 rows.
# - **d.** Check that dropping the input would raise the AIC.

# %%
quiz_3 = "b"

# %%
exercise.choice(
    "quiz_3",
    hints=["What made this input stand out?", "Luck stays with the rows in which it happened."],
    wrong={
        "a": "Robust intervals allow for unequal spread. They know nothing of the search.",
        "c": "It is too late to split: all 300 rows have already helped to choose the terms.",
        "d": "That is why the search kept it, and it is just as true of lucky noise.",
    },
    why="Among 80 useless inputs, a p-value of 0.01 is no surprise. A real effect will show "
    "again in new rows, and luck will not.",
)

# %% [markdown] tags=["notes"]
# **Timing.** AIC and the step by hand, 20 minutes; the searches, 15; leakage, 20; residuals, 10;
# inference after selection, 25. For two meetings, break before "What AIC cannot see".
#
# **What students find hard.**
#
# - `fit.aic` and the AIC in a trace differ by $n(1 + \log 2\pi)$. Only differences matter.
# - Many believe that refitting on the training rows undoes a leak. Collect the class's
#   `tempting_rmse` and `honest_rmse`: on a single split the leak need not flatter.
# - Leakage and invalid p-values are one error, using the same rows to choose and to judge. Ask
#   students to say so before you do.
# - A noise column will sometimes pass in `honest_intervals`. That is the promised one in twenty.
#
# **Discussion.**
#
# - Is trying five models by hand and reporting the best any different from a stepwise search?
# - Would a search that is offered `landValue` beat the medium model with it? Try it.
# - We picked the best of five models on the same ten splits that scored them. Is that a leak too?
#   How large could it be, beside a search through thousands?
