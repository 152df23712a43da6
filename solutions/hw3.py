# %% [markdown]
# # Problem set 3 · Out-of-sample error and selection
#
# Which model should be used, and how far off will it be? This set asks you to answer both questions
# on a new table, without letting a lucky split or an eager search answer them for you.
#
# It has four parts, and each starts afresh, so if you are stuck on one, go on to the next. Your
# questions are your own: a classmate has other columns, rows and numbers. Do not round your
# answers.
#
# **After lessons** 05 and 06. **Time:** about 60 minutes.

# %% tags=["author"]
from heldout_grader.authoring import exercise

TABLES = ["colleges", "computers"]

# %% [markdown]
# ## The table
#
# {{table.story}}

# %%
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import heldout as ho

ho.setup()
data = {{table.load}}
data.head()

# %% [markdown]
# ## Part 1: Small against large
#
# A larger model always fits its training rows at least as well as a smaller one inside it. Whether
# it predicts better is a question for other rows.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=3)
others = draw.numbers(2, distinct=3)
g = draw.category(most=5)
share, seed = draw.one_of(0.6, 0.65, 0.7, 0.75, 0.8), draw.seed()

# %% [markdown]
# ### Exercise: Every pair
#
# Split the table with `ho.random_split(data, train={{share}}, seed={{seed}})`, into `train` and
# `test`.
#
# The **large** model predicts {{y.words}} from four inputs, {{x.words}}, {{others[0].words}},
# {{others[1].words}} and {{g.words}}, and from the interaction of every pair of them. Fit it to the
# training rows, and call the fitted model `large_fit`.

# %%
train, test = ho.random_split(data, train={{share}}, seed={{seed}})
large_fit = smf.ols("{{y}} ~ ({{x}} + {{others}} + {{g}})**2", train).fit()

# %%
exercise.model(
    "large_fit",
    starter="""
    train, test = ..., ...
    large_fit = ...
    """,
    hints=[
        "Four inputs make six pairs, and you need not type them.",
        "`(a + b + c)**2` means the three inputs and the interaction of each pair.",
    ],
    mistakes={
        "These are the four inputs alone. Add the interactions.": lambda: smf.ols(
            "{{y}} ~ {{x}} + {{others}} + {{g}}", train
        ).fit(),
        "This fit has seen every row, so none is left to test it on.": lambda: smf.ols(
            large_fit.model.formula, data
        ).fit(),
    },
    how="`random_split` returns the training rows and then the test rows. In a formula, `**2` "
    "after a bracket adds every pair's interaction, and squares nothing.",
    why="Each interaction lets one input's slope depend on another. That is more freedom, and more "
    "coefficients to estimate from the same rows.",
)

# %% tags=["author"]
assert large_fit.model.rank == len(large_fit.params), "The large model is rank-deficient."

# %% [markdown]
# ### Exercise: Four errors
#
# The **small** model predicts `{{y}}` from `{{x}}` and `{{g}}` alone, with no interaction. Fit it
# to the same rows.
#
# Make `scores`, a data frame with the rows `small` and `large`, and the columns `train_rmse` and
# `test_rmse`.

# %%
fits = {"small": smf.ols("{{y}} ~ {{x}} + {{g}}", train).fit(), "large": large_fit}
scores = pd.DataFrame(
    {
        "train_rmse": [ho.rmse(train["{{y}}"], fit.predict(train)) for fit in fits.values()],
        "test_rmse": [ho.rmse(test["{{y}}"], fit.predict(test)) for fit in fits.values()],
    },
    index=list(fits),
)


# %%
def refitted_on_test():
    refits = [smf.ols(fit.model.formula, test).fit() for fit in fits.values()]
    return scores.assign(test_rmse=[np.sqrt((fit.resid**2).mean()) for fit in refits])


exercise.table(
    "scores",
    points=1.5,
    needs=["large_fit"],
    hints=[
        "There are two fits, and each is scored on two sets of rows.",
        '`pd.DataFrame({"train_rmse": [a, b], ...}, index=["small", "large"])` makes the table.',
    ],
    mistakes={
        "The test rows were fitted to. They should only be predicted.": refitted_on_test,
        "The two columns have changed places.": lambda: scores.assign(
            train_rmse=scores["test_rmse"], test_rmse=scores["train_rmse"]
        ),
    },
    how="Both models are fitted to the training rows. `ho.rmse` then compares the actual values "
    "with each model's predictions, once for the training rows and once for the test rows.",
    why="The large model had to win the first column, because it contains the small one. Only the "
    "second column says anything about new {{table.rows}}.",
)

# %% [markdown]
# ## Part 2: One split is one opinion
#
# A test error depends on which rows the shuffle happened to hold out. Repeating the split shows
# how much.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=3)
base, extra = draw.number(), draw.number()
repeats, seed, share = draw.one_of(*range(12, 25)), draw.seed(), draw.one_of(0.6, 0.7, 0.75)
more = draw.options(
    f"How well `{extra}` does on the rows of this table, free of the luck of the shuffle.",
    {
        f"How much `{extra}` would help, to any precision, on all {table.rows} everywhere.": (
            "Every split reuses the same rows, so their own luck and limits never average out."
        ),
        "Nothing more, since the same rows are used again and again in every split.": (
            "The luck of the shuffle is real, and repeating does average that away."
        ),
        "A better pair of models, since each is refitted and improves with every split.": (
            "Each split starts afresh. Repeating measures the models, and does not train them."
        ),
    },
)

# %% [markdown]
# ### Exercise: Is it worth collecting?
#
# A model predicts {{y.words}} from {{x.words}} and {{base.words}}. Would {{extra.words}} help as a
# third input? Its *gain* is the test RMSE without it, minus the test RMSE with it.
#
# Write `gain(rows, seed)`. It splits `rows` with
# `ho.random_split(rows, train={{share}}, seed=seed)`, fits both models to the training rows, and
# returns the gain. Try it on `data` with a few seeds.


# %%
def gain(rows, seed):
    """How much the third input lowers the test RMSE, on one random split."""
    training_rows, test_rows = ho.random_split(rows, train={{share}}, seed=seed)
    without = smf.ols("{{y}} ~ {{x}} + {{base}}", training_rows).fit()
    with_it = smf.ols("{{y}} ~ {{x}} + {{base}} + {{extra}}", training_rows).fit()
    actual = test_rows["{{y}}"]
    return ho.rmse(actual, without.predict(test_rows)) - ho.rmse(actual, with_it.predict(test_rows))


# %%
def gain_between(rows, seed, fit_on, score_on):
    pieces = (*ho.random_split(rows, train={{share}}, seed=seed), rows)
    formulas = ["{{y}} ~ {{x}} + {{base}}", "{{y}} ~ {{x}} + {{base}} + {{extra}}"]
    fits = [smf.ols(formula, pieces[fit_on]).fit() for formula in formulas]
    without, with_it = (
        ho.rmse(pieces[score_on]["{{y}}"], fit.predict(pieces[score_on])) for fit in fits
    )
    return without - with_it


exercise.function(
    "gain",
    points=1.5,
    calls=[(ho.shuffle(data).head(60), 5), (ho.shuffle(data).tail(70), 6)],
    hints=[
        "Split once, and give both models the same two pieces. Use `rows`, not `data`.",
        "Begin with `training_rows, test_rows = ho.random_split(...)`.",
    ],
    mistakes={
        "This is the gain on the training rows. Score the other piece.": lambda *given: (
            gain_between(*given, 0, 0)
        ),
        "The models are fitted to all of `rows`, so they have seen the test rows.": lambda *given: (
            gain_between(*given, 2, 1)
        ),
    },
    how="One split serves both models, so that they sit the same test. Each is fitted to the "
    "training piece and scored on the test piece, and the function returns the difference.",
    why="On the training rows the gain could never be negative. On test rows it can, and it "
    "changes from seed to seed.",
)

# %% [markdown]
# ### Exercise: Deal again and again
#
# Compare those two models on {{repeats}} splits of `data`, with
# `ho.repeated_holdout(..., repeats={{repeats}}, train={{share}}, seed={{seed}})`.
#
# Each split gives one gain. Store the gains' mean and standard deviation (pandas' `.std()`), in
# that order, as `gain_summary`.

# %%
rivals = {"without": "{{y}} ~ {{x}} + {{base}}", "with": "{{y}} ~ {{x}} + {{base}} + {{extra}}"}
repeated = ho.repeated_holdout(rivals, data, repeats={{repeats}}, train={{share}}, seed={{seed}})
by_split = repeated.pivot(index="repeat", columns="model", values="test_rmse")
gains = by_split["without"] - by_split["with"]
gain_summary = [gains.mean(), gains.std()]

# %%
trained = repeated.pivot(index="repeat", columns="model", values="train_rmse")
exercise.table(
    "gain_summary",
    points=1.5,
    hints=[
        "Subtract within each split first, and summarise afterwards.",
        '`.pivot(index="repeat", columns="model", values=...)` gives each model a column.',
    ],
    mistakes={
        "These are gains in training error, which any extra input would bring.": lambda: (
            (trained["without"] - trained["with"]).agg(["mean", "std"]).tolist()
        ),
        "The mean is right, but that spread is of one model's errors, not of the gains.": lambda: [
            gains.mean(),
            by_split["with"].std(),
        ],
        "The gain is the error without the input, minus the error with it.": lambda: [
            -gains.mean(),
            gains.std(),
        ],
    },
    also=[lambda: gains.agg(["mean", "std"])],
    how="`pivot` puts the two test errors of each split side by side, so that subtracting the "
    "columns gives one gain for each split.",
    why="An easy split is easy for both models, so much of its luck cancels in the gain. If the "
    "spread is large beside the mean, a single split could well have picked the wrong model.",
)

# %% [markdown]
# ### Exercise: A million splits
#
# Suppose that you ran a million splits in place of {{repeats}}. What would the mean gain then tell
# you? Set `many_splits` to a letter.
#
# {{more.text}}

# %%
many_splits = "{{more.right}}"

# %%
exercise.choice(
    "many_splits",
    points=0.5,
    wrong={{more.wrong}},
    hints=[
        "There are two kinds of luck: which rows are held out, and which are in the table at all.",
        "Which of the two differs from split to split?",
    ],
    how="Repeating changes the shuffle and nothing else. So it removes the luck of the shuffle, "
    "and leaves that of the table.",
    why="More splits make the answer steady. Only more rows, from the place where the model will "
    "be used, make it more trustworthy than the table.",
)

# %% [markdown]
# ## Part 3: Keeping a promise
#
# A prediction interval promises to hold a stated share of new values. Test rows can check that.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=3)
others = draw.numbers(2)
level = draw.one_of(60, 70, 75, 80, 85, 90)
share, seed = draw.one_of(0.5, 0.55, 0.6, 0.65, 0.7), draw.seed()

# %% [markdown]
# ### Exercise: Quote a range
#
# Split the table with `ho.random_split(data, train={{share}}, seed={{seed}})`, into `known` and
# `new`. On `known`, regress {{y.words}} on {{x.words}}, {{others.words}}.
#
# Give each row of `new` a {{level}}% **prediction** interval. Store them as `ranges`, a data frame
# with the row labels of `new` and the columns `lower` and `upper`.

# %%
known, new = ho.random_split(data, train={{share}}, seed={{seed}})
range_fit = smf.ols("{{y}} ~ {{x}} + {{others}}", known).fit()
bounds = range_fit.get_prediction(new).summary_frame(alpha=1 - {{level}} / 100).set_axis(new.index)
ranges = pd.DataFrame({"lower": bounds["obs_ci_lower"], "upper": bounds["obs_ci_upper"]})


# %%
def bounded(kind, alpha):
    frame = range_fit.get_prediction(new).summary_frame(alpha=alpha).set_axis(new.index)
    return pd.DataFrame({"lower": frame[f"{kind}_ci_lower"], "upper": frame[f"{kind}_ci_upper"]})


exercise.table(
    "ranges",
    points=1.5,
    starter="""
    known, new = ..., ...
    ranges = ...
    """,
    hints=[
        "You want the interval for one new row's value, not for the mean of many.",
        "In `fit.get_prediction(rows).summary_frame(alpha=...)`, `alpha` is the share outside.",
    ],
    mistakes={
        "These are confidence intervals for the mean. Use the `obs_` columns.": lambda: bounded(
            "mean", 1 - {{level}} / 100
        ),
        "These are 95% intervals, which is the default. Set `alpha`.": lambda: bounded("obs", 0.05),
        "`alpha` is the share to leave outside, not the share to cover.": lambda: bounded(
            "obs", {{level}} / 100
        ),
    },
    also=[lambda: ranges.reset_index(drop=True)],
    how="`summary_frame` gives both kinds of interval, and the columns that begin `obs_` are for "
    "single new values. `set_axis` makes sure that its rows carry the labels of `new`.",
    why="Most of the width is the scatter of single {{table.rows}} around the model. More training "
    "rows would hardly shrink it, though better inputs could.",
)

# %% [markdown]
# ### Exercise: Count the misses
#
# In what share of the rows of `new` does `{{y}}` fall below the interval, in what share inside it,
# and in what share above? Store the three fractions, in that order, as `shares`.

# %%
below = new["{{y}}"] < ranges["lower"]
above = new["{{y}}"] > ranges["upper"]
shares = [below.mean(), (~below & ~above).mean(), above.mean()]

# %%
tail = (1 - {{level}} / 100) / 2
exercise.table(
    "shares",
    needs=["ranges"],
    hints=[
        "Compare each row's actual value with its own two bounds.",
        "The mean of a column of `True` and `False` is the share that is `True`.",
    ],
    mistakes={
        "Those are the shares that the interval promises. Count what happened.": lambda: [
            tail,
            1 - 2 * tail,
            tail,
        ],
        "These are counts. Divide by the number of rows.": lambda: [
            share * len(new) for share in shares
        ],
    },
    how="Two comparisons mark the rows below and above. A row that is neither is inside, and the "
    "mean of each marker is its share.",
    why="The middle share should be near {{level}}%, and the two others about equal. If one side "
    "has far more misses, the errors are skewed, which this kind of interval does not allow for.",
)

# %% [markdown]
# ## Part 4: Letting the computer choose
#
# Stepwise selection adds or drops one term at a time, for as long as AIC improves. The search is
# part of the fitting, and has to be tested like the rest.

# %% tags=["draw"]
y = draw.target()
x = draw.number(related_to=y, distinct=3)
candidates = draw.numbers(3, distinct=3)
size, seed = draw.one_of(*range(60, 90)), draw.seed()
fee = draw.one_of(2.5, 3, 3.5, 4, 4.5, 5)

# %% [markdown]
# ### Exercise: One step by hand
#
# Shuffle the table with `ho.shuffle(data, seed={{seed}})`. Call its first {{size}} rows `few`, and
# the others `rest`. On `few`, start from the line that predicts {{y.words}} from {{x.words}}.
#
# Try adding {{candidates.words}} to that line, each on its own. Store as `aic_changes` a Series,
# labelled by those three names, of the new model's `.aic` minus the line's.

# %%
shuffled = ho.shuffle(data, seed={{seed}})
few, rest = shuffled.iloc[: {{size}}], shuffled.iloc[{{size}} :]
line = smf.ols("{{y}} ~ {{x}}", few).fit()
tried = {name: smf.ols(f"{{y}} ~ {{x}} + {name}", few).fit() for name in {{candidates.names}}}
aic_changes = pd.Series({name: fit.aic - line.aic for name, fit in tried.items()})

# %%
exercise.table(
    "aic_changes",
    points=1.5,
    starter="""
    few, rest = ..., ...
    aic_changes = ...
    """,
    hints=[
        "There are four fits: the line, and three models with two inputs each.",
        "Loop over the names, and build each formula with an f-string.",
    ],
    mistakes={
        "These are the new models' AICs. Subtract the line's.": lambda: aic_changes + line.aic,
        "Each candidate replaces the line's input here. Add it to that input.": lambda: pd.Series(
            {name: smf.ols(f"{{y}} ~ {name}", few).fit().aic - line.aic for name in tried}
        ),
    },
    how="Each candidate is added to the same starting line, and fitted to the same rows. Lower AIC "
    "is better, so a negative change is an improvement.",
    why="A useless input costs at most 2, the fee for one coefficient. A forward search would take "
    "the most negative change, if there is one, and then try the others again.",
)

# %% [markdown]
# ### Exercise: Search, then test
#
# Now start from `{{x}}`, {{candidates.words}}, with the interaction of every pair. Let `ho.step`
# search backward on `few`, charging a fee of `k={{fee}}` for each coefficient.
#
# Store as `search_scores` the chosen model's RMSE on `few` and on `rest`, in that order.

# %%
everything = "{{y}} ~ ({{x}} + {{candidates}})**2"
chosen = ho.step(everything, few, direction="backward", k={{fee}})
search_scores = [ho.rmse(rows["{{y}}"], chosen.predict(rows)) for rows in (few, rest)]


# %%
def both_errors(model):
    return [ho.rmse(rows["{{y}}"], model.predict(rows)) for rows in (few, rest)]


exercise.table(
    "search_scores",
    points=2,
    needs=["aic_changes"],
    hints=[
        "The search may see only `few`. Its result predicts like any fitted model.",
        '`ho.step(formula, rows, direction="backward", k=...)` starts from the formula.',
    ],
    mistakes={
        "These are the starting model's errors. Run the search first.": lambda: both_errors(
            smf.ols(everything, few).fit()
        ),
        "The search has seen the whole table, and so the rows that test it.": lambda: both_errors(
            ho.step(everything, data, k={{fee}})
        ),
    },
    how="`ho.step` drops one term at a time until no drop lowers the score. The result's `predict` "
    "is then scored on the rows that the search used, and on those that it never saw.",
    why="The first error tends to flatter twice over: the coefficients were tuned to those rows, "
    "and so was the choice of terms. Report the second.",
)

# %% [markdown]
# ### Exercise: Too good to print
#
# A colleague prints the summary of the model that your search chose for `{{y}}`. "Most of these
# p-values are small," she says, "so we have shown that these terms matter, and that the dropped
# ones do not."
#
# In three or four sentences, answer both halves of her claim, and say how you would get p-values
# that can be trusted.

# %% [markdown]
# The search kept the terms that looked strongest on these {{size}} rows, so their p-values are
# small partly by selection: even pure noise would leave some that look significant. The usual
# p-values assume that the model was fixed before the data were seen. A dropped term has not been
# shown to be useless either, since it may have a real effect that so few rows cannot detect, or
# that a correlated term stands in for. I would fit the chosen formula afresh to `rest`, which the
# search never saw, and read the p-values from that fit.

# %%
exercise.written(
    "after_selection",
    points=3,
    rubric=[
        "Explains that terms were kept for looking strong, so p-values are too small. (1 point)",
        "Says why a dropped term may matter: too few rows, or a correlated stand-in. (1 point)",
        "Refits the chosen model on rows that the search did not see. (1 point)",
    ],
)
