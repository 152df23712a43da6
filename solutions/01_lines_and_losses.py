# %% [markdown]
# # 01 · Lines and losses
#
# A house of 2,800 square feet is about to go on sale in Saratoga County. What will it fetch?
#
# In lesson 00 you saw that price rises with floor area, so you might lay a ruler across the scatter
# plot and read off an answer. Your neighbour would lay it a little differently. To settle whose
# line is better you need a way to keep score, and once you have one, a computer can find the line
# that beats all others. The catch is that there is more than one way to keep score.
#
# **You will learn to**
#
# - measure a line's misses with residuals, and sum them up in a loss;
# - find the best line by minimising a loss, and recognise least squares as one case;
# - choose a loss from what errors cost, or from how you think they arise;
# - fit a model with several inputs, predict from it and read its coefficients.
#
# **Time:** about 75 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.formula.api as smf
from scipy.optimize import minimize
from scipy.stats import norm

import heldout as ho

ho.setup()

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %% [markdown]
# The worked examples use all 1,728 `houses`. Most exercises use `my_houses`, your own sample of
# 300, which `SEED` fixes.

# %%
SEED = 1

# %%
houses = ho.datasets.saratoga()
my_houses = ho.shuffle(houses, seed=SEED).head(300)

# %% [markdown]
# ## A line is a rule for predicting
#
# One estate agent says, "Start at \\$50,000 and add \\$80 for each square foot." For a house of
# 1,000 square feet, she predicts \\$130,000.
#
# What we want to predict, here the price, is the **target** $y$. What we predict it from, here the
# floor area, is the **input** $x$. For house number $i$, a line makes the **prediction**
#
# $$\hat y_i = \beta_0 + \beta_1 x_i .$$
#
# (Other books call the target the *response* or *dependent variable*, and an input a *feature*,
# *predictor* or *independent variable*.) The hat marks a prediction. The intercept $\beta_0$ and
# the slope $\beta_1$ are the line's **coefficients**. A second agent uses different ones: he takes
# \\$150 a square foot, less \\$40,000. Whose line would you trust?


# %%
def line(coefficients, area):
    intercept, slope = coefficients
    return intercept + slope * area


first_agent = (50_000, 80)
second_agent = (-40_000, 150)
line(first_agent, 1000), line(second_agent, 1000)

# %%
ends = np.array([600, 5300])


def draw_houses(ax):
    ax.scatter(houses["livingArea"], houses["price"], s=8, color="grey", alpha=0.35)
    ax.set(xlabel="Floor area (sq ft)", ylabel="Price ($)")


fig, ax = plt.subplots()
draw_houses(ax)
ax.plot(ends, line(first_agent, ends), label="First agent")
ax.plot(ends, line(second_agent, ends), "--", label="Second agent")
ax.legend()
plt.show()

# %% [markdown]
# Both run through the crowd, and both miss nearly every house. The miss on house $i$ is its
# **residual**, the actual price minus the predicted one:
#
# $$e_i = y_i - \hat y_i .$$
#
# On the plot it is the vertical distance from the line to the dot, positive when the dot is above.
#
# ### Exercise: Five misses
#
# Store the **first** agent's residuals for the first five rows of `my_houses`, in dollars and in
# the order of the rows, in `five_residuals`. It should hold just those five numbers.

# %%
five = my_houses.head(5)
five_predictions = line(first_agent, five["livingArea"])
five_residuals = five["price"] - five_predictions

# %%
exercise.table(
    "five_residuals",
    starter="""
    five = my_houses.head(5)
    five_predictions = ...  # what the first agent predicts for them
    five_residuals = ...
    """,
    hints=[
        "Predict all five prices, then compare each with the price that the house really had.",
        '`line` accepts a whole column of areas, such as `five["livingArea"]`.',
    ],
    mistakes={
        "That is predicted minus actual. A house that costs more than predicted should have a "
        "positive residual.": lambda: five_predictions - five["price"],
        "Those are the predictions. A residual is how far the actual price lies from "
        "one.": lambda: five_predictions,
        "You subtracted five predictions from all 300 prices, which leaves 295 blanks. Take the "
        "prices from `five` too.": lambda: my_houses["price"] - five_predictions,
        "Those are the second agent's residuals.": lambda: (
            five["price"] - line(second_agent, five["livingArea"])
        ),
    },
    also=[lambda: list(five.price - 50_000 - 80 * five.livingArea)],
    how="`line` works on a whole column, so one call predicts all five houses. A residual is "
    "actual minus predicted, so subtract those predictions from the prices of the same five "
    "rows.",
    why="A positive residual is a house that cost more than she predicted, and a negative one a "
    "house that cost less. Every loss in this lesson is built from numbers like these.",
)

# %% [markdown]
# ## Keeping score
#
# Nobody can compare two lists of 1,728 residuals. We need one number for each line, and the obvious
# one is the average residual. Try it on a third agent, who never visits a house and says
# "\\$212,000" every time.
#
# ### Exercise: The lazy agent
#
# By how many dollars does the lazy agent miss on average, over all of `houses`? Store the answer in
# `lazy_miss`.
#
# Make the mistake first: take the plain mean of his residuals, look at it, and run `check`. Then
# repair it, so that a miss of \\$10,000 counts as \\$10,000 whether it is too high or too low.

# %%
lazy_miss = (houses["price"] - 212_000).abs().mean()

# %%
exercise.number(
    "lazy_miss",
    hints=[
        "What is the mean of two misses, +50,000 and -50,000? What would you like it to be?",
        "Take `np.abs` of the residuals before you average them.",
    ],
    mistakes={
        "By this score he is within $34, without looking at a house! His high and low guesses "
        "cancel. Stop them cancelling before you average.": lambda: (
            houses["price"] - 212_000
        ).mean(),
        "The misses had already cancelled when you dropped the sign. Drop each residual's sign "
        "first, and average afterwards.": lambda: abs((houses["price"] - 212_000).mean()),
        "That is the plain mean for your own sample. Try it on all of `houses`.": lambda: (
            my_houses["price"] - 212_000
        ).mean(),
        "You squared the misses and took a root. That does stop them cancelling, but it gives "
        "large misses extra weight. Here each should count as its own size.": lambda: np.sqrt(
            ((houses["price"] - 212_000) ** 2).mean()
        ),
        "That is your own sample. This question is about all of `houses`.": lambda: (
            (my_houses["price"] - 212_000).abs().mean()
        ),
    },
    also=[lambda: np.mean(np.abs(212_000 - houses.price))],
    how="Subtracting 212,000 from the price column gives each house's residual. `.abs()` drops "
    "the signs one house at a time, and only then does `.mean()` average them.",
    why="His plain mean residual is next to zero only because his high and low guesses cancel. "
    "Without their signs, the misses show how poor a guess it is, and give any real model a "
    "score to beat.",
)

# %% tags=["author"]
assert len(houses) == 1728 and abs(houses["price"].mean() - 212_000) < 34

# %% [markdown]
# A score in which every miss counts against you is a **loss**. You have just computed the
# **absolute loss**. The other common way to be rid of the signs is to square them, which gives the
# **squared loss**. Over $n$ houses,
#
# $$L_{\text{absolute}} = \frac1n \sum_{i=1}^n |e_i|, \qquad
#   L_{\text{squared}} = \frac1n \sum_{i=1}^n e_i^2 .$$
#
# Residuals of 1 and −3 should have a squared loss of $(1 + 9)/2 = 5$.


# %%
def squared_loss(actual, predicted):
    return np.mean((actual - predicted) ** 2)


print(squared_loss(np.array([11, 7]), np.array([10, 10])))

# %% [markdown]
# Now we can judge the agents. The loss, which is also called the *mean squared error*, is in
# squared dollars, so the numbers are huge. All that matters is which is smaller.

# %%
for name, agent in {"First": first_agent, "Second": second_agent}.items():
    loss = squared_loss(houses["price"], line(agent, houses["livingArea"]))
    print(f"{name} agent: {loss / 1e9:.2f} billion")

# %% tags=["author"]
agent_losses = [
    squared_loss(houses["price"], line(agent, houses["livingArea"]))
    for agent in (first_agent, second_agent)
]
assert agent_losses[1] < agent_losses[0]

# %% [markdown]
# The second agent wins. Can you beat him? Below, the line is pinned to the point of mean area and
# mean price, and the slider tilts it. Find the slope with the lowest loss, and watch how the loss
# behaves as you get close.


# %%
def tilted(slope):
    return houses["price"].mean() - slope * houses["livingArea"].mean(), slope


def tilted_loss(slope):
    return squared_loss(houses["price"], line(tilted(slope), houses["livingArea"])) / 1e9


def draw_tilt(slope=40):
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.8))
    draw_houses(left)
    left.plot(ends, line(tilted(slope), ends))
    left.set(ylim=(0, 800_000), title=f"Slope: ${slope} per sq ft")
    slopes = range(0, 221, 5)
    right.plot(slopes, [tilted_loss(s) for s in slopes], color="grey")
    right.plot(slope, tilted_loss(slope), "o", markersize=10)
    right.set(xlabel="Slope ($ per sq ft)", ylabel="Squared loss (billions)")
    right.set(title=f"Loss: {tilted_loss(slope):.2f} billion")
    plt.show()


ho.plots.slider(draw_tilt, slope=(0, 220, 5))

# %% tags=["author"]
assert min(range(0, 221, 5), key=tilted_loss) == 115
assert tilted_loss(115) * 1e9 < agent_losses[1]
assert max(tilted_loss(105), tilted_loss(120)) < 1.01 * tilted_loss(115)

# %% [markdown]
# The left panel shows one line. The right panel shows every slope that you could try, each with its
# loss, and the dot marks the line on the left. The loss is a bowl with one lowest point, and the
# bottom is nearly flat: slopes from 105 to 120 score within 1% of one another. That is why you and
# your neighbour could both believe in your rulers.
#
# ### Exercise: Draw a bowl of your own
#
# Many agents quote only a rate per square foot, which is a line with an intercept of zero. For each
# rate in `rates`, compute the **absolute** loss of that line on `my_houses`, in dollars. Draw the
# loss against the rate as a curve, keep the plot in `rate_plot`, and label both axes.
#
# To repeat a calculation, write it inside a list: `[2 * rate for rate in rates]` doubles each rate.

# %%
rates = np.arange(60, 181, 5)
rate_losses = [(my_houses["price"] - rate * my_houses["livingArea"]).abs().mean() for rate in rates]
rate_plot = sns.lineplot(x=rates, y=rate_losses)
rate_plot.set(xlabel="Rate ($ per sq ft)", ylabel="Absolute loss ($)")
plt.show()


# %%
def rate_curve(table, summarise):
    scores = [summarise(table["price"] - rate * table["livingArea"]) for rate in rates]
    return sns.lineplot(x=rates, y=scores)


def with_matplotlib():
    _, axes = plt.subplots()
    axes.plot(rates, rate_losses, marker="o")
    axes.set(xlabel="Rate", ylabel="Loss")
    return axes


exercise.figure(
    "rate_plot",
    starter="""
    rates = np.arange(60, 181, 5)
    rate_losses = ...  # a list with one loss for each rate
    rate_plot = ...  # what sns.lineplot(x=..., y=...) returns
    """,
    hints=[
        "Get one rate working first: predict, subtract, drop the signs and average.",
        "Repeat it with `[... for rate in rates]`. The predictions are `rate * "
        'my_houses["livingArea"]`.',
    ],
    mistakes={
        "That is the squared loss. Draw the absolute loss.": lambda: rate_curve(
            my_houses, lambda e: (e**2).mean()
        ),
        "A straight line, not a bowl: your residuals still have their signs.": lambda: rate_curve(
            my_houses, np.mean
        ),
        "That is the total of the misses. The loss is their mean.": lambda: rate_curve(
            my_houses, lambda e: e.abs().sum()
        ),
        "A sharp V that reaches almost to zero: the misses cancelled before you dropped the sign. "
        "Drop the signs first.": lambda: rate_curve(my_houses, lambda e: abs(e.mean())),
        "That is the whole county's bowl. Use `my_houses`.": lambda: rate_curve(
            houses, lambda e: e.abs().mean()
        ),
    },
    also=[with_matplotlib],
    how="For one rate, the predictions are the rate times the floor areas, and the loss is the "
    "mean absolute residual. The list repeats that calculation for every rate. "
    "`sns.lineplot` then draws the losses against the rates.",
    why="Each point on the curve is a whole line, and the lowest point is the best rate for "
    "your sample. The sides of this bowl straighten out, because the absolute loss grows in "
    "step with the misses and not with their squares.",
)

# %% [markdown]
# ## Letting the computer search
#
# The slider moved one coefficient, and we need to move two. `minimize` does what you did: it tries
# some coefficients, looks at the loss, and moves downhill until it can do no better. It needs a
# function from coefficients to loss, and a sensible place to start. The best coefficients come back
# in the result's `.x`. (`"Nelder-Mead"` names a way of searching that copes with losses that have
# corners, as the absolute loss does.)


# %%
def county_loss(coefficients):
    return squared_loss(houses["price"], line(coefficients, houses["livingArea"]))


search = minimize(county_loss, first_agent, method="Nelder-Mead")
search.x.round(1)

# %% [markdown]
# Choosing coefficients to minimise a loss is called **fitting**, and the results are written
# $\hat\beta_0$ and $\hat\beta_1$. With the squared loss it is **ordinary least squares**, the
# regression of your statistics course. That case can be solved exactly, and statsmodels does so.
# The formula `"price ~ livingArea"` reads "price predicted from floor area", and the intercept is
# included without your asking.

# %%
county_fit = smf.ols("price ~ livingArea", houses).fit()
county_fit.params.round(1)

# %% tags=["author"]
assert np.allclose(search.x, county_fit.params, rtol=1e-5)
assert round(county_fit.params["livingArea"]) == 113
assert round(county_fit.params["Intercept"], -2) == 13_400
assert houses["livingArea"].min() > 600

# %% [markdown]
# It is the same line. Of two houses that differ by one square foot, it predicts that the larger
# costs \\$113 more. The intercept, about \\$13,400, sets the line's height. Do not read it as the
# price of bare land: no house here has less than 600 square feet.
#
# To predict, hand the fit a table of new houses, with the input under the same column name.

# %%
county_fit.predict(pd.DataFrame({"livingArea": [1200, 2000]})).round()

# %% [markdown]
# ### Exercise: The 2,800 square foot house
#
# Fit the least squares line of price on floor area to `my_houses`. Store its prediction for a house
# of 2,800 square feet, in dollars, in `price_2800`.

# %%
my_line = smf.ols("price ~ livingArea", my_houses).fit()
price_2800 = my_line.predict(pd.DataFrame({"livingArea": [2800]})).item()

# %%
exercise.number(
    "price_2800",
    tolerance=5e-4,  # admits coefficients copied to one decimal, as the lesson prints them
    hints=[
        "There are two steps: fit to your own sample, then ask that fit about one new house.",
        "Pass `.predict` a data frame with one row and a column called `livingArea`.",
    ],
    mistakes={
        "That is the county's line. Fit a new one to `my_houses`.": lambda: line(
            county_fit.params, 2800
        ),
        "That is the slope times the area. The line also has an intercept.": lambda: (
            2800 * my_line.params["livingArea"]
        ),
        "That line predicts floor area from price. The target goes on the left of `~`.": lambda: (
            line(smf.ols("livingArea ~ price", my_houses).fit().params, 2800)
        ),
    },
    also=[
        lambda: my_line.predict({"livingArea": [2800]}),
        lambda: line(my_line.params.round(1), 2800),
        lambda: np.polyval(np.polyfit(my_houses.livingArea, my_houses.price, 1), 2800),
    ],
    how="Fit the formula to `my_houses`, with the target on the left of `~`. Then describe the "
    "new house in a one-row table whose column is called `livingArea`, and pass it to "
    "`.predict`. `.item()` takes the single number out of the result.",
    why="The prediction is your intercept plus 2,800 times your slope. Another sample of 300 "
    "houses would give a somewhat different line, and so a different price.",
)

# %% [markdown]
# ## Another loss, another line
#
# Why the power 2? Absolute loss uses the power 1, and nothing stops us from using 2.7. For any
# power $q$ of at least 1,
#
# $$L_q = \frac1n \sum_{i=1}^n |e_i|^q$$
#
# is a loss that the same search can minimise. Doubling a miss doubles its cost when $q = 1$,
# quadruples it when $q = 2$, and multiplies it by 6.5 when $q = 2.7$.
#
# The biggest misses in Saratoga are houses far *above* the line. As the power rises, which way do
# you expect the line to move?


# %%
def best_line(table, power):
    """The intercept and slope that minimise the loss with this power."""
    # The loss is called hundreds of times, and arrays are quicker than Series.
    price, area = table["price"].to_numpy(), table["livingArea"].to_numpy()

    def loss(coefficients):
        residuals = price - line(coefficients, area)
        return np.mean(np.abs(residuals) ** power)

    return minimize(loss, first_agent, method="Nelder-Mead").x


# %%
fig, ax = plt.subplots()
draw_houses(ax)
for power, style in {2.7: ":", 2: "-", 1: "--"}.items():
    best = best_line(houses, power)
    label = f"Power {power}: {best[0]:,.0f} + {best[1]:.1f} × area"
    ax.plot(ends, line(best, ends), style, label=label)
ax.legend(loc="upper left")
plt.show()

# %% tags=["author"]
at_2800 = [line(best_line(houses, power), 2800) for power in (1, 2, 2.7)]
assert at_2800 == sorted(at_2800) and round(at_2800[2] - at_2800[0], -3) == 27_000
assert (county_fit.resid[county_fit.resid.abs().nlargest(10).index] > 0).all()
assert round(2**2.7, 1) == 6.5

# %% [markdown]
# It moves up, towards the houses that it misses most. At 2,800 square feet the top and bottom lines
# are \\$27,000 apart, and each is the best line, by its own score.
#
# With a high power, the few rows with the biggest misses make up most of the loss, so the line
# moves to suit them. That is a risk, because some odd rows are simply wrong. Suppose that a clerk
# types one zero too many in the price of the largest house in your sample.

# %%
mistyped = my_houses.copy()
mistyped.loc[mistyped["livingArea"].idxmax(), "price"] *= 10

# %% [markdown]
# ### Exercise: One zero too many
#
# Only one price in 300 is wrong. Guess how far that can move the slope. Then use `best_line` to
# find the slopes on `mistyped` for the powers 1, 2 and 2.7. Store them in that order, in dollars
# per square foot, as a list called `typo_slopes`. Compare them with the slopes in the figure above.

# %%
typo_slopes = [best_line(mistyped, power)[1] for power in (1, 2, 2.7)]
np.round(typo_slopes, 1)

# %%
exercise.table(
    "typo_slopes",
    tolerance=1e-3,
    hints=[
        "`best_line` returns two numbers for each power, and you want one of them.",
        "Python counts from zero, so the slope is `best_line(...)[1]`.",
    ],
    mistakes={
        "Those slopes come from the correct prices. Fit to `mistyped`.": lambda: [
            best_line(my_houses, power)[1] for power in (1, 2, 2.7)
        ],
        "Those are whole lines, each an intercept and a slope. Keep only the slopes.": lambda: [
            best_line(mistyped, power) for power in (1, 2, 2.7)
        ],
        "Those are the right slopes in reverse. Start with the power 1.": lambda: typo_slopes[::-1],
        "Those are the intercepts. The slope is the second coefficient.": lambda: [
            best_line(mistyped, power)[0] for power in (1, 2, 2.7)
        ],
    },
    also=[lambda: np.round(typo_slopes, 1)],
    how="`best_line(mistyped, power)` returns an intercept and a slope, and `[1]` picks the "
    "slope. The list repeats that for the three powers, in order.",
    why="One wrong price in 300 moves the absolute-loss line least, and the line with the power "
    "2.7 most. The higher the power, the more you must trust every row.",
)

# %% tags=["author"]
moved = np.array(typo_slopes) - [best_line(my_houses, power)[1] for power in (1, 2, 2.7)]
assert abs(moved[0]) < moved[1] < moved[2]
assert np.isclose(typo_slopes[1], np.polyfit(mistyped.livingArea, mistyped.price, 1)[0])

# %% [markdown]
# The higher the power, the further one slip of the finger drags the line. To see why, imagine
# raising the line by one dollar at a house that lies above it. That house's absolute loss falls by
# one dollar, whether the miss was large or small. Its squared loss falls by about twice the miss,
# so a house that is 100 times further away pulls 100 times harder.
#
# ## Choosing a loss
#
# Each line wins by its own score, so which should you keep? There are two good ways to decide.
#
# ### Ask what errors cost
#
# If each dollar of error costs your business the same, use the absolute loss. If one large error
# does more harm than several small ones that add up to it, use a higher power.
#
# Costs need not even be the same in both directions. Take a firm that makes instant offers for
# houses. When its prediction is too low it may lose a deal, but when it is too high it overpays.
# The firm reckons that each dollar too high costs three times as much as each dollar too low.
#
# ### Exercise: A lopsided loss
#
# Write `offer_loss(actual, predicted)`, which takes two arrays or columns and returns the **mean**
# cost per house. A prediction costs 1 for each dollar that it is too low, and 3 for each dollar
# that it is too high. If two houses are each worth 100, predictions of 90 and 120 cost 10 and 60,
# so the loss is 35.
#
# An `if` makes just one decision. To make one for each row, use `np.where`: for example,
# `np.where(ages < 10, 1, 0)` gives 1 for each young house and 0 for each of the others.


# %%
def offer_loss(actual, predicted):
    """The mean cost, when too high is three times as bad as too low."""
    residuals = actual - predicted
    return np.mean(np.where(residuals > 0, residuals, -3 * residuals))


# %%
def with_one_if(actual, predicted):
    return np.mean(3 * (predicted - actual) if predicted > actual else actual - predicted)


def by_row_number(actual, predicted):
    misses = [actual[i] - predicted[i] for i in range(len(actual))]
    return np.mean([max(miss, -3 * miss) for miss in misses])


exercise.function(
    "offer_loss",
    points=2,
    calls=[
        (np.array([100, 100]), np.array([90, 120])),
        (np.array([200.0, 150.0, 320.0, 90.0]), np.array([230.0, 150.0, 250.0, 95.0])),
        (pd.Series([5.0, 8.0, 2.0], index=[7, 3, 9]), pd.Series([4.0, 2.5, 3.0], index=[7, 3, 9])),
    ],
    hints=[
        "A prediction that is too high has a negative residual. Its cost must still be positive.",
        "`np.where(condition, a, b)` takes `a` where the condition holds and `b` elsewhere.",
    ],
    mistakes={
        "You charge triple for predictions that are too low. Which sign has the residual of one "
        "that is too high?": lambda actual, predicted: np.mean(
            np.where(actual > predicted, 3, 1) * np.abs(actual - predicted)
        ),
        "Overpaying has a negative cost in your function, so errors cancel.": (
            lambda actual, predicted: np.mean(
                np.where(actual > predicted, 1, 3) * (actual - predicted)
            )
        ),
        "`if` makes one decision, but each house needs its own. `np.where(condition, a, b)` "
        "chooses house by house.": with_one_if,
        "On a column, `actual[0]` looks for the row labelled 0, and a shuffled sample may have "
        "none. Work on whole columns, or loop over `zip(actual, predicted)`.": by_row_number,
        "That returns a cost for each house. Average them into one number.": (
            lambda actual, predicted: np.maximum(actual - predicted, 3 * (predicted - actual))
        ),
        "That is the total cost. Return the mean per house.": lambda actual, predicted: np.sum(
            np.where(actual > predicted, 1, 3) * np.abs(actual - predicted)
        ),
    },
    also=[
        lambda actual, predicted: np.maximum(actual - predicted, 3 * (predicted - actual)).mean(),
        lambda actual, predicted: (
            sum(a - p if a > p else 3 * (p - a) for a, p in zip(actual, predicted, strict=True))
            / len(actual)
        ),
    ],
    how="A positive residual means that the prediction was too low, and costs its own size. A "
    "negative one means too high, so multiplying by -3 makes it a positive cost, three "
    "times as large. `np.where` chooses between the two for each house, and `np.mean` "
    "averages the costs.",
    why="A loss is any rule that turns misses into one cost. This one says what errors cost the "
    "firm, so the line that minimises it is the best line for the firm.",
)

# %% [markdown]
# ### Exercise: Make an offer
#
# Find the line of price on floor area that minimises `offer_loss` on `my_houses`. Start the search
# from `first_agent`, with `method="Nelder-Mead"`. Store that line's prediction for the 2,800 square
# foot house, in dollars, in `offer_2800`. Do you expect more or less than least squares predicted?


# %%
def firm_loss(coefficients):
    return offer_loss(my_houses["price"], line(coefficients, my_houses["livingArea"]))


firm_line = minimize(firm_loss, first_agent, method="Nelder-Mead").x
offer_2800 = line(firm_line, 2800)


# %%
def offer_from(loss):
    found = minimize(
        lambda b: loss(my_houses["price"], line(b, my_houses["livingArea"])),
        first_agent,
        method="Nelder-Mead",
    )
    return line(found.x, 2800)


exercise.number(
    "offer_2800",
    points=2,
    needs=["offer_loss"],
    tolerance=2e-3,
    hints=[
        "`minimize` needs a function of the coefficients alone, as `county_loss` is.",
        "The result's `.x` holds the best coefficients. Pass them to `line`.",
    ],
    mistakes={
        "That line leans towards high offers. `offer_loss` takes the actual prices first and the "
        "predictions second.": lambda: offer_from(lambda a, p: offer_loss(p, a)),
        "That is the least squares line again. Minimise the firm's own loss.": lambda: offer_from(
            squared_loss
        ),
        "Those look like the line's two coefficients. Now use them to predict the house.": lambda: (
            firm_line
        ),
        "That is the loss of the best line, not its prediction. Use the search's `.x`.": lambda: (
            firm_loss(firm_line)
        ),
    },
    also=[lambda: offer_from(lambda a, p: np.maximum(a - p, 3 * (p - a)).sum())],
    how="`minimize` varies only the coefficients, so `firm_loss` takes those, predicts your "
    "houses with them and returns `offer_loss`. The best coefficients are in the result's "
    "`.x`. Passing them to `line` with 2,800 gives the offer.",
    why="The offer is lower than the least squares prediction. When guessing too high is the "
    "dearer mistake, the best guess leans low.",
)

# %% tags=["author"]
below_offer = (my_houses["price"] < line(firm_line, my_houses["livingArea"])).mean()
assert 0.22 < below_offer < 0.28 and offer_2800 < price_2800
quartile_fit = smf.quantreg("price ~ livingArea", houses).fit(q=0.25)
assert abs((houses["price"] < quartile_fit.fittedvalues).mean() - 0.25) < 0.005

# %% [markdown]
# The firm's best line is cautious: it overpays for only about one house in four. Why one in four?
# Raising the line by a dollar saves 1 on each house above it, and costs 3 on each house below it.
# The two balance when three times as many houses lie above as below.
#
# Fitting a line so that a chosen share of the rows lies below it is called **quantile regression**,
# and statsmodels has it ready-made: `smf.quantreg("price ~ livingArea", houses).fit(q=0.25)`. The
# absolute loss is the case `q=0.5`, or *median regression*.
#
# ### Ask how errors arise
#
# Often nobody can tell you the costs. The second way is to tell a story about the data. Suppose
# that each price is a point on a true line plus an **error term**, which stands for all that the
# line leaves out, from the view to the buyer's mood:
#
# $$y_i = \beta_0 + \beta_1 x_i + \varepsilon_i .$$
#
# Suppose too that the errors are independent draws from one Gaussian (normal) distribution, with
# mean zero and standard deviation $\sigma$. Under this story, small errors are common and huge ones
# are rare.
#
# Now propose a line. If it were the true one, then each house's error would be its residual $e_i$.
# So a line that leaves many huge residuals asks us to believe that many rare things happened. We
# can put a number on that. The height of the Gaussian curve at $e_i$, its *density*, says how
# plausible that one error is. The errors are independent, so we multiply the densities of all $n$
# houses. The product is the line's **likelihood**:
#
# $$\prod_{i=1}^n \frac{1}{\sigma\sqrt{2\pi}} \exp\left(-\frac{e_i^2}{2\sigma^2}\right).$$
#
# We want the line with the highest likelihood. Products are awkward, so take the logarithm. That
# keeps the lines in the same order, and it helps in two ways: the log of a product is the sum of
# the logs, and the log of $\exp(z)$ is just $z$. What is left is
#
# $$\log(\text{likelihood}) = -n \log(\sigma\sqrt{2\pi}) - \frac{1}{2\sigma^2} \sum_{i=1}^n e_i^2.$$
#
# The first term is the same for every line. The second is the sum of squared residuals, with a
# minus sign in front, so making that sum smaller makes the likelihood larger. The line of **maximum
# likelihood** is therefore the least squares line, whatever $\sigma$ may be. Gaussian errors lead
# to least squares. Are Saratoga's errors Gaussian?

# %%
thousands = county_fit.resid / 1000
grid = np.linspace(-300, 500, 200)

ax = sns.histplot(thousands, bins=60, stat="density", color="grey", label="Residuals")
ax.plot(grid, norm.pdf(grid, scale=thousands.std()), label="Gaussian with the same spread")
ax.set(xlabel="Residual (thousands of $)", ylabel="Density")
ax.legend()
plt.show()

# %% tags=["author"]
assert thousands.skew() > 1 and thousands.kurt() > 3
assert (thousands.abs() < thousands.std() / 2).mean() > norm.cdf(0.5) - norm.cdf(-0.5) + 0.05

# %% [markdown]
# Only roughly. The peak is too sharp and the right tail too long. Least squares is still a useful
# default, quick and exact, and most of this course uses it. But another story may suit better.
#
# ### Exercise: A different story
#
# The Laplace distribution has a sharper peak and longer tails. Its density at an error $e$ is
# $\frac{1}{2b} \exp(-|e| / b)$, where $b$ sets the spread. If the errors are Laplace, what does the
# line of maximum likelihood minimise? Store the letter in `laplace_choice`.
#
# - **a.** The mean of the squared residuals.
# - **b.** The largest of the absolute residuals.
# - **c.** The mean of the absolute residuals.
# - **d.** The mean of the logs of the absolute residuals.

# %%
laplace_choice = "c"

# %%
exercise.choice(
    "laplace_choice",
    wrong={
        "a": "The square came from the exponent of the Gaussian density. What is in this exponent?",
        "b": "Every house contributes a factor to the likelihood, not only the worst one.",
        "d": "We take the log of the density, not of the residual. Since `log(exp(z))` is `z`, "
        "no log is left around the residual.",
    },
    hints=[
        "Repeat the argument above: multiply the densities, then take the logarithm.",
        "`log(exp(z))` is `z`. Which part of the resulting sum depends on the line?",
    ],
    how="Multiply the densities of all the houses, and take the log. The product becomes a sum, "
    "and each `exp(-|e| / b)` becomes `-|e| / b`. The only part that depends on the line is "
    "the sum of the absolute residuals, with a minus sign in front.",
    why="The log of each density is a constant minus `|e| / b`, so the likelihood is highest "
    "when the absolute residuals have the smallest sum. Laplace errors lead to absolute "
    "loss, as Gaussian errors lead to squares.",
)

# %% [markdown]
# ## From a line to a plane
#
# Buyers care about more than floor area. What is a bedroom worth? With one input, which is called
# **simple regression**, the answer looks plain enough.

# %%
bedroom_fit = smf.ols("price ~ bedrooms", houses).fit()
bedroom_fit.params.round()

# %% [markdown]
# About \\$48,000 a bedroom. **Multiple regression** uses $p$ inputs at once, with a coefficient for
# each. Writing $x_{ij}$ for input $j$ of house $i$,
#
# $$\hat y_i = \beta_0 + \beta_1 x_{i1} + \dots + \beta_p x_{ip} .$$
#
# Residuals and losses are just as before. In a formula, join the inputs with `+`. Before you run
# the next cell, guess what a bedroom will be worth once floor area is in the model too.

# %%
plane = smf.ols("price ~ livingArea + bedrooms", houses).fit()
plane.params.round()

# %% [markdown]
# *Minus* \\$14,000. To see what that means, draw the model. With two inputs each house is a point
# in three dimensions, and the predictions form a plane. (You need not follow the drawing code.)

# %%
areas, bedrooms = np.meshgrid(np.arange(500, 4501, 500), np.arange(1, 8))
mesh = pd.DataFrame({"livingArea": areas.ravel(), "bedrooms": bedrooms.ravel()})
heights = plane.predict(mesh).to_numpy().reshape(areas.shape) / 1000
blue, red = ho.plots.PALETTE[:2]

fig = plt.figure(figsize=(10, 4.6))
room = fig.add_subplot(1, 2, 1, projection="3d", elev=18, azim=-58)
room.scatter(houses["bedrooms"], houses["livingArea"], houses["price"] / 1000, s=3, color="grey")
room.plot_surface(bedrooms, areas, heights, color=blue, alpha=0.25)
room.set(xlabel="Bedrooms", ylabel="Floor area (sq ft)", zlabel="Price (thousands of $)")
room.set(yticks=[1000, 2500, 4000], zticks=[0, 200, 400, 600, 800])
room.yaxis.labelpad = 10
room.set_box_aspect(None, zoom=0.88)

side = fig.add_subplot(1, 2, 2)
for cut in (1, 4, 7):
    room.plot(bedrooms[:, cut], areas[:, cut], heights[:, cut], color=red, zorder=5)
    side.plot(bedrooms[:, cut], heights[:, cut], color=red)
    side.text(7, heights[-1, cut] + 28, f"{areas[0, cut]:,.0f} sq ft", ha="right")
side.plot([1, 7], line(bedroom_fit.params, np.array([1, 7])) / 1000, "--", label="Bedrooms alone")
side.set(xlabel="Bedrooms", ylabel="Predicted price (thousands of $)", ylim=(0, 700))
side.legend(loc="upper right")
plt.show()

# %% tags=["author"]
assert round(bedroom_fit.params["bedrooms"], -3) == 48_000
assert round(plane.params["bedrooms"], -3) == -14_000
assert houses["bedrooms"].corr(houses["livingArea"]) > 0.6

# %% [markdown]
# The plane climbs steeply with floor area. The three solid lines cut it at three fixed areas, and
# on the right you see them from the side: each slopes gently down. Every coefficient is such a
# slope: the difference in prediction for one more unit of its input, **with the other inputs held
# fixed**. The dashed line, from the simple regression, holds nothing fixed.
#
# Do not take the \\$14,000 for a fact about bedrooms. Hold more things fixed, and it moves again.

# %%
more_inputs = "livingArea + bedrooms + bathrooms + age + lotSize + landValue"
fuller = smf.ols(f"price ~ {more_inputs}", houses).fit()
round(fuller.params["bedrooms"])

# %% tags=["author"]
assert plane.params["bedrooms"] < 1.5 * fuller.params["bedrooms"] < 0

# %% [markdown]
# A coefficient belongs to a model, and depends on which other inputs are in it.
#
# ### Exercise: Two prices for a bedroom
#
# A homeowner has seen both fits. "One says that a bedroom adds \\$48,000 and the other that it
# takes away \\$14,000, so one must be wrong. Should I knock two bedrooms into one before I sell?"
# Reply in three or four sentences. Say which houses each coefficient compares.

# %% [markdown]
# Neither is wrong. The first compares houses with more and fewer bedrooms whatever their size, and
# those with more tend to be larger, so bedrooms get the credit for floor area. The second compares
# houses of the same floor area, where more bedrooms means the same space cut into smaller rooms.
# It does not show that removing a wall would raise her price, since houses with few, large rooms
# may also differ in ways that the model leaves out, such as age, finish or location.

# %%
exercise.written(
    "bedroom_reply",
    points=3,
    rubric=[
        "The simple slope also reflects floor area, which rises with bedrooms (1 point).",
        "The multiple regression compares houses of the same floor area (1 point).",
        "A comparison between houses need not be the effect of altering one (1 point).",
    ],
)

# %% [markdown]
# Multiplying an input by a slope makes sense only if the input is **quantitative**: a measurement
# or a count, in which a step of one unit means the same everywhere. Floor area, age and bathrooms
# qualify. The kind of heating does not, and must wait for lesson 03.
#
# With three inputs we can no longer draw the model, but nothing else changes.
#
# ### Exercise: Three inputs
#
# On `my_houses`, fit a least squares model that predicts price from floor area, the number of
# `bathrooms` and the `age` of the house. Call the fitted model `my_fit`.

# %%
my_fit = smf.ols("price ~ livingArea + bathrooms + age", my_houses).fit()

# %%
exercise.model(
    "my_fit",
    hints=[
        "It is one model with three inputs, and it has four coefficients.",
        "Join the three column names with `+` on the right of `~`, and finish with `.fit()`.",
    ],
    mistakes={
        "That is fitted to the whole county. Use `my_houses`.": lambda: smf.ols(
            "price ~ livingArea + bathrooms + age", houses
        ).fit(),
        "That looks like the coefficients. Keep the whole fit, without `.params`.": lambda: (
            my_fit.params
        ),
        "That model has bedrooms where bathrooms were asked for.": lambda: smf.ols(
            "price ~ livingArea + bedrooms + age", my_houses
        ).fit(),
    },
    also=[lambda: smf.ols("price ~ 1 + age + bathrooms + livingArea", data=my_houses).fit()],
    how="Put the target on the left of `~`, and join the three inputs with `+` on the right. "
    "Give `smf.ols` that formula and `my_houses`, and call `.fit()` to find the "
    "coefficients.",
    why="Each of your three slopes compares houses that agree on the other two inputs. That is "
    "why the slope of floor area is no longer quite the one that your simple line had.",
)

# %% [markdown]
# ### Exercise: Two houses
#
# The 2,800 square foot house has 2.5 bathrooms and is 30 years old. Down the road is one of 2,400
# square feet, with 1.5 bathrooms, that is 10 years old. According to `my_fit`, how many dollars
# more should the larger house fetch? Store the difference in `price_gap`. Let Python carry the
# numbers, since rounded coefficients would shift the answer.

# %%
pair = pd.DataFrame({"livingArea": [2800, 2400], "bathrooms": [2.5, 1.5], "age": [30, 10]})
larger, smaller = my_fit.predict(pair)
price_gap = larger - smaller

# %%
exercise.number(
    "price_gap",
    needs=["my_fit"],
    hints=[
        "Predict both houses and subtract. Or ask what each of their three differences is worth.",
        "Give `my_fit.predict` a data frame with two rows and a column for each input.",
    ],
    mistakes={
        "That counts only the floor area. The houses differ in two other inputs.": lambda: (
            400 * my_fit.params["livingArea"]
        ),
        "The larger house is the older one, so its difference in age is +20 years.": lambda: (
            price_gap - 40 * my_fit.params["age"]
        ),
        "Both houses get the intercept, so it cancels from their difference.": lambda: (
            price_gap + my_fit.params["Intercept"]
        ),
        "That is the smaller house minus the larger. Subtract the other way round.": lambda: (
            smaller - larger
        ),
    },
    also=[lambda: my_fit.params[["livingArea", "bathrooms", "age"]] @ [400, 1, 20]],
    how="Make a table with one row for each house and one column for each input. "
    "`my_fit.predict` returns the two prices in the same order. Subtract the smaller "
    "house's from the larger one's.",
    why="The gap is 400 times the slope of floor area, plus the slope of bathrooms, plus 20 "
    "times the slope of age. The intercept cancels, because both houses get it.",
)

# %% [markdown]
# ## Take-aways
#
# - A residual is actual minus predicted. A loss sums up the residuals without letting them cancel.
# - To fit a model is to choose the coefficients that minimise a loss. `smf.ols` minimises squares.
# - Different losses give different lines, and the higher the power, the more a few rows can pull.
# - Choose a loss from what errors cost, or by maximum likelihood. Gaussian errors give squares.
# - A coefficient compares rows that agree on the other inputs, so it depends on what those are.
#
# Saratoga's prices lie near enough to a straight line. Lesson 02 turns to data that plainly do not,
# and finds a way to fit a line all the same.
#
# ## Quiz
#
# ### Quiz: Two analysts
#
# Two analysts fit a line to the same houses. One minimises the squared loss and the other the
# absolute loss, and their lines differ. Which has the lower *absolute* loss on those houses?
#
# - **a.** The squared-loss line, because least squares is exact.
# - **b.** The absolute-loss line, whatever the errors are like.
# - **c.** It depends on whether the errors are Gaussian.

# %%
quiz_1 = "b"

# %%
exercise.choice(
    "quiz_1",
    hints=["What does it mean to minimise a loss?", "Could any line lie below a bowl's bottom?"],
    wrong={
        "a": "Least squares finds the exact minimum of its own loss, and promises nothing about "
        "any other.",
        "c": "A story about the errors helps you to choose a loss. Here the loss is given, and "
        "the houses are the very ones that the lines were fitted to.",
    },
    why="That line was chosen for having the lowest absolute loss on these very houses, so no "
    "other line can beat it there. On new houses, either might win.",
)

# %% [markdown]
# ### Quiz: The baker's loss
#
# A baker bakes as many loaves as her model predicts. Each loaf too many wastes \\$1, and each loaf
# too few loses \\$4 of profit. She fits the model by minimising that cost. On about what share of
# the days will she run out?
#
# - **a.** One day in five.
# - **b.** One day in two.
# - **c.** Four days in five.

# %%
quiz_2 = "a"

# %%
exercise.choice(
    "quiz_2",
    hints=[
        "Which way should her predictions lean?",
        "One more loaf saves 4 on each day that she runs out, and costs 1 on each other day.",
    ],
    wrong={
        "b": "That is where the absolute loss settles, when both kinds of miss cost the same.",
        "c": "Running out is her dearer mistake. Would the best model make it on most days?",
    },
    why="One more loaf saves 4 on a day when she runs out, and costs 1 on any other. Those "
    "balance when there are four days with bread to spare for each day without.",
)

# %% [markdown]
# ### Quiz: A number, but not a quantity
#
# A table of houses has these four columns, all stored as numbers. For which would a single slope
# make no sense?
#
# - **a.** The size of the plot, in acres.
# - **b.** The number of fireplaces.
# - **c.** The distance to a school, in miles.
# - **d.** The five-digit postal code.

# %%
quiz_3 = "d"

# %%
exercise.choice(
    "quiz_3",
    wrong={
        "a": "One more acre is a definite amount of land, so it can have a price.",
        "b": "A count is quantitative, even though it takes only a few values.",
        "c": "The slope might be negative, but dollars per mile still has a meaning.",
    },
    hints=["A slope is dollars per unit of the input.", "Say what one more unit of each would be."],
    why="A postal code is a label. Code 12867 is not one unit more of anything than 12866, so "
    "dollars per unit would mean nothing. Lesson 03 shows how to use such a column.",
)

# %% [markdown] tags=["notes"]
# ## Teaching notes
#
# **Timing.** About 75 minutes: 20 for residuals and the slider, 15 for fitting and other powers,
# 25 for choosing a loss, 15 for the plane. The likelihood argument can be set as reading.
#
# **What students find hard.** In the bowl, the horizontal axis is a coefficient and not an input:
# move the slider in front of the class and ask what one point of the curve stands for. A function
# that takes coefficients and is itself handed to `minimize` is new to many. In the lopsided loss,
# "too high" means a negative residual. A search that starts with an intercept of exactly zero can
# stall there, which is why the lesson starts from the first agent's line.
#
# **For discussion.** Take a vote on the bedroom coefficient before showing it. Which loss would a
# tax assessor want, and which a mortgage lender? What cost ratio would leave nine houses in ten
# below the line? Is resisting the clerk's typo always a virtue, if the odd price might be real?
