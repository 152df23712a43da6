# %% [markdown]
# # 00 · Start here
#
# A friend is moving to Saratoga County, New York, and asks what a house costs there. You have a
# table of 1,728 of them, from 2006. You could answer with one number, or you could ask what kind
# of house she means and do better.
#
# This course is about doing better: predicting one column of a table from the others, and finding
# out honestly how good the predictions are. Today the questions are easy, so that you can get used
# to the notebook.
#
# **You will learn to**
#
# - check an answer, read the feedback, and get help when you are stuck;
# - select, filter, add to and group a table with pandas, and draw a scatter plot;
# - see how you stand, and hand in your work.
#
# **Time:** about 20 minutes.
#
# ## Running cells
#
# Click a cell and press **Shift+Enter** to run it and move to the next. Work from the top down,
# since each cell uses what the earlier ones made. Run the next three now: they connect the checker,
# load the tools and show the first five houses.

# %%
import matplotlib.pyplot as plt
import seaborn as sns

import heldout as ho

ho.setup()

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %%
houses = ho.datasets.saratoga()
houses[["price", "livingArea", "bedrooms", "age", "heating", "centralAir"]].head()

# %% [markdown]
# Each row is a house. `price` is in dollars, `livingArea` is the floor area in square feet, and
# `age` is in years. A list of names in the square brackets selects several columns. A single name
# selects one, which you can then summarise:

# %%
houses["age"].max()

# %% [markdown]
# The oldest house is 225 years old. The `np.int64` around the number only names its type.
#
# ## Checking an answer
#
# An exercise comes with two cells. In the first, replace `...` with your code and run it. Then run
# the second, which calls `check`. You may try as often as you like.
#
# ### Exercise: Get it wrong, then get it right
#
# Your friend wants the price in the middle, with half of `houses` cheaper and half dearer. Store
# it, in dollars, in `middle_price`.
#
# Begin with a **wrong answer, on purpose**: type `houses["price"].mean()`, run both cells and read
# what `check` says. Then repair your answer and run both again.

# %%
middle_price = houses["price"].median()

# %%
exercise.number(
    "middle_price",
    hints=[
        "The value with half of the data on each side of it has a name of its own.",
        "A column has a `.median()` method, which you call just as you call `.mean()`.",
    ],
    mistakes={
        "That is the mean. A few very dear houses pull it up, so well over half of the houses "
        "cost less than this. Which summary splits them into two equal halves?": lambda: houses[
            "price"
        ].mean(),
        "That is halfway between the cheapest house and the dearest. You want half of the "
        "houses on each side, not half of the range.": lambda: (
            (houses["price"].min() + houses["price"].max()) / 2
        ),
    },
    also=[lambda: houses["price"].quantile(0.5), lambda: houses.price.describe()["50%"]],
    how="Square brackets with one name select the `price` column. Its `.median()` is the value "
    "in the middle when the prices are put in order.",
    why="The median has half of the houses on each side. It is below the mean, which a few very "
    "dear houses pull up.",
)

# %% tags=["author"]
assert len(houses) == 1728 and houses["age"].max() == 225
assert (houses["price"] < houses["price"].mean()).mean() > 0.58

# %% [markdown]
# `check` recognised your mistake and explained it. It knows the common slips in every exercise, and
# otherwise tells you the first thing that differs. It looks at your result, so any code that gets
# there will do. You need not round. If you do, round only the final result, and keep at least three
# significant digits.
#
# | `check` says | Meaning |
# |---|---|
# | ✓ Right | Read why, and go on |
# | ✗ Not yet | Read the message, change your answer and run both cells again |
# | ✗ Its cell failed | Your answer's cell stopped with an error. Mend that first |
# | ○ Not attempted | The answer is still `...` |
# | ○ Not run yet | Your answer is there, but you have not run it since Python last started |
# | ● Ready to hand in | In a copy set for marks, only the form of the answer is checked |
# | ! Could not check | The trouble is not your answer, and the message says what it is |
#
# ## Your own sample
#
# Some exercises use rows drawn at random. Here `ho.shuffle` mixes the houses up, and `my_houses`
# keeps the first 200. `SEED` fixes the draw, so that you and the checker get the same rows every
# time. If the next cell asks for your student id, type it in, and the sample will be yours alone.
# Otherwise leave the cell as it is.
#
# (`ho` is this course's small library. Plain pandas draws a sample with
# `houses.sample(200, random_state=SEED)`, and gets other rows. Later lessons show other standard
# tools beside our helpers.)

# %%
SEED = 1

# %%
my_houses = ho.shuffle(houses, seed=SEED).head(200)

# %% [markdown]
# ## The pandas you will need
#
# To **filter** a table, put a condition in the square brackets. What is the mean floor area of the
# houses that are less than ten years old?

# %%
young = houses[houses["age"] < 10]
young["livingArea"].mean()

# %% [markdown]
# ### Exercise: Room for a family
#
# Your friend needs **four bedrooms or more**. Store the mean price of such houses in `my_houses`,
# in dollars, in `family_price`.
#
# Take a hint first, even if you do not need one. Run the `check` cell before you answer, and click
# the first hint under its message. Each exercise has two: the idea, and then the tool. (Running
# `hint("family_price")` shows them too.) Hints cost no marks.

# %%
roomy = my_houses[my_houses["bedrooms"] >= 4]
family_price = roomy["price"].mean()

# %%
exercise.number(
    "family_price",
    starter="""
    roomy = ...  # the rows of my_houses with four bedrooms or more
    family_price = ...
    """,
    hints=[
        "Take two steps: keep the rows that you want, then average one column of them.",
        'The condition compares `my_houses["bedrooms"]` with 4. "At least" is written `>=`.',
    ],
    mistakes={
        "That leaves out the houses with exactly four bedrooms.": lambda: my_houses.query(
            "bedrooms > 4"
        )["price"].mean(),
        "That is their median. This time the question asks for the mean.": lambda: roomy[
            "price"
        ].median(),
        "That keeps only the houses with exactly four bedrooms. Five or six will do too.": lambda: (
            my_houses.query("bedrooms == 4")["price"].mean()
        ),
        "That is their floor area. Average the `price` column.": lambda: roomy["livingArea"].mean(),
        "That is the mean of the whole sample. Average the rows that you kept.": lambda: my_houses[
            "price"
        ].mean(),
        "That uses the whole county. Filter your own sample, `my_houses`.": lambda: houses.query(
            "bedrooms >= 4"
        )["price"].mean(),
    },
    also=[lambda: my_houses.loc[my_houses.bedrooms > 3, "price"].mean()],
    how="The condition `my_houses['bedrooms'] >= 4` is true or false for each house, and the "
    "square brackets keep the rows where it is true. Then select `price` from those rows, "
    "and take its mean.",
    why="You have made a first prediction: for a house with four bedrooms or more, guess the "
    "mean price of such houses. Another sample of 200 would give a somewhat different "
    "figure.",
)

# %% [markdown]
# ## When you are stuck
#
# If the hints are not enough, have a try anyway, and check it. Then add a new cell with the **+**
# button in the toolbar, type `solution("family_price")` with the quotes, and run it. You get a
# worked solution, and an explanation of it. Type it into your answer cell, and carry on. Your
# progress summary notes that you opened it, so that you know what to practise again. A copy that is
# set for marks has no solutions.
#
# If Python itself complains, with a long error message, start at the bottom. For the common errors,
# a line headed "What this means" puts it in plain words.
#
# ## More pandas
#
# To **add a column**, use `assign`. Arithmetic on columns works row by row. The result is a new
# table, so give it a name if you want to keep it.

# %%
dated = houses.assign(built=2006 - houses["age"])
dated[["age", "built"]].head(3)

# %% [markdown]
# ### Exercise: The price of a square foot
#
# Work out the price per square foot of floor area for each house in `my_houses`. Store the mean of
# those 200 figures, in dollars per square foot, in `foot_price`.

# %%
rated = my_houses.assign(per_foot=my_houses["price"] / my_houses["livingArea"])
foot_price = rated["per_foot"].mean()

# %%
exercise.number(
    "foot_price",
    hints=[
        "Divide first, house by house, and average afterwards.",
        "Make the column with `my_houses.assign(per_foot=...)`, then take its `.mean()`.",
    ],
    mistakes={
        "You averaged first and divided afterwards, which gives big houses more say. Find each "
        "house's own figure before you take the mean.": lambda: (
            my_houses["price"].mean() / my_houses["livingArea"].mean()
        ),
        "That is square feet per dollar. Turn the division over.": lambda: (
            my_houses["livingArea"] / my_houses["price"]
        ).mean(),
        "That uses the whole county. Use your own sample, `my_houses`.": lambda: (
            houses["price"] / houses["livingArea"]
        ).mean(),
    },
    also=[lambda: round((my_houses.price / my_houses.livingArea).mean(), 2)],
    how="Dividing one column by another works row by row, and gives each house its own price "
    "per square foot. `assign` keeps that as a new column, and `.mean()` averages it.",
    why="Dividing first gives every house an equal say. Multiply this rate by a floor area, and "
    "you have a rough prediction of a price.",
)

# %% [markdown]
# To **compare groups**, use `groupby`. Read the next line as "split the houses by whether they have
# central air conditioning, take these two columns, and average them". (`observed=True` leaves out
# any group that has no rows. Without it, older versions of pandas print a harmless warning.) Guess
# first: how much dearer are the houses that have it?

# %%
houses.groupby("centralAir", observed=True)[["price", "livingArea"]].mean().round()

# %% tags=["author"]
by_air = houses.groupby("centralAir", observed=True)[["price", "livingArea"]].mean()
air_gap = by_air.loc["Yes"] - by_air.loc["No"]
assert round(air_gap["price"], -3) == 68_000
assert round(air_gap["livingArea"], -1) == 370

# %% [markdown]
# About \\$68,000 dearer. We shall come back to that.
#
# ### Exercise: A price for each kind of heating
#
# For each kind of `heating` in `my_houses`, find the mean price in dollars. Store just those three
# means, labelled by the kind of heating, in `heating_prices`.

# %%
heating_prices = my_houses.groupby("heating", observed=True)["price"].mean()

# %%
exercise.table(
    "heating_prices",
    hints=[
        "One column makes the groups, and another is averaged within each.",
        'The pattern is `table.groupby("groups")["values"].mean()`.',
    ],
    mistakes={
        "Those are medians. This time the question asks for means.": lambda: my_houses.groupby(
            "heating", observed=True
        )["price"].median(),
        "The prices are right, but the floor areas came along too. Select only `price`.": lambda: (
            my_houses.groupby("heating", observed=True)[["price", "livingArea"]].mean()
        ),
        "Those groups are kinds of `fuel`. Group by the column called `heating`.": lambda: (
            my_houses.groupby("fuel", observed=True)["price"].mean()
        ),
        "You have made the groups, but not yet said what to work out for each. Finish with "
        "`.mean()`.": lambda: my_houses.groupby("heating", observed=True)["price"],
        "Those are the whole county's means. Group `my_houses`.": lambda: houses.groupby(
            "heating", observed=True
        )["price"].mean(),
    },
    also=[
        lambda: my_houses.groupby("heating", as_index=False, observed=True)["price"].mean(),
        lambda: my_houses.pivot_table(values="price", index="heating", observed=True).round(),
    ],
    how="`groupby('heating')` splits the houses into one group for each kind. `['price']` picks "
    "the column to summarise, and `.mean()` averages it within each group.",
    why="`groupby` did a filter and a mean for every kind of heating at once. The gaps need not "
    "be caused by the heating, since these houses differ in other ways too.",
)

# %% [markdown]
# That table is already a model: name a house's heating, and it predicts a price. To look for
# something better to predict from, **draw** it. The thing to be predicted goes on the vertical
# axis, and both axes get words and units.

# %%
ax = sns.scatterplot(houses, x="age", y="price", alpha=0.4)
ax.set(xlabel="Age (years)", ylabel="Price ($)")
plt.show()

# %% tags=["author"]
assert -0.25 < houses["age"].corr(houses["price"]) < 0
assert young["price"].mean() > 1.2 * houses["price"].mean()
assert houses["livingArea"].corr(houses["price"]) > 0.7

# %% [markdown]
# New houses tend to be dearer, but age alone tells us little: cheap and dear houses come at almost
# any age. Is floor area more use?
#
# ### Exercise: Draw price against floor area
#
# Draw a scatter plot of `my_houses` for predicting price, in dollars, from floor area, in square
# feet. Keep what `sns.scatterplot` returns in `area_plot`, and label both axes. If you are unsure
# what is wanted, run the `check` cell first, to see the figure to aim for.

# %%
area_plot = sns.scatterplot(my_houses, x="livingArea", y="price")
area_plot.set(xlabel="Floor area (sq ft)", ylabel="Price ($)")
plt.show()

# %%
exercise.figure(
    "area_plot",
    hints=[
        "Floor area is the column `livingArea`. Which of the two columns is being predicted?",
        "Start with `area_plot = sns.scatterplot(...)`, and call `area_plot.set(...)` on a line of "
        "its own.",
    ],
    mistakes={
        "Price is what we want to predict, so it goes on the vertical axis.": lambda: (
            sns.scatterplot(my_houses, x="price", y="livingArea")
        ),
        "That is price against age again. Floor area is the column `livingArea`.": lambda: (
            sns.scatterplot(my_houses, x="age", y="price")
        ),
        "Those are all the houses in the county. Draw just `my_houses`.": lambda: sns.scatterplot(
            houses, x="livingArea", y="price"
        ),
    },
    also=[lambda: my_houses.plot.scatter("livingArea", "price")],
    how="Give `sns.scatterplot` the table, with the input as `x` and the thing to be predicted "
    "as `y`. It returns the plot's Axes. Keep that in `area_plot`, and use its `.set` to "
    "label the two axes.",
    why="Floor area is more use than age: the cloud climbs from left to right. It is still a "
    "cloud, so any prediction from area alone will miss by a good deal.",
)

# %% tags=["author"]
assert my_houses["livingArea"].corr(my_houses["price"]) > 0.4

# %% [markdown]
# Some answers are written in words. Your instructor reads those, so they have no `check`.
# Double-click the cell under the question (click once more if no cursor shows), type, and press
# **Shift+Enter**. Once you have written this one and saved, `solution("air_conditioning")` shows a
# model answer, and what a marker looks for.
#
# ### Exercise: Is air conditioning worth that much?
#
# Your friend plans to buy a house without central air conditioning, install it, and sell for
# \\$68,000 more. In two or three sentences, use both columns of the `centralAir` table above to
# explain why she may be disappointed. Is `centralAir` still of use for predicting a price?

# %% [markdown]
# The houses with air conditioning differ in other ways: they are about 370 square feet larger on
# average, and installing it will not make her house grow. So the \\$68,000 is not the effect of air
# conditioning alone. It is still useful for prediction, since a house that has it does tend to be
# dearer, whatever the reason.

# %%
exercise.written(
    "air_conditioning",
    rubric=[
        "Says that the two groups differ in other ways, such as floor area (1 point).",
        "Says that a column can help to predict price without causing the difference (1 point).",
    ],
)

# %% [markdown]
# ## Handing in
#
# The last cell of every lesson calls `progress()`, which lists the exercises and how each stands.
# Run it whenever you like. If you are stuck, skip the exercise: the rest of the lesson still runs.
#
# If you opened the course with `python start.py` or `heldout lab`, your work is saved every few
# seconds, and the Welcome page shows how far you have got in each lesson. If you delete or damage
# one of the lesson's own cells, **Repair lesson** in the toolbar puts it back and keeps your
# answers. When you come back another day, Python will have forgotten everything, so run the cells
# from the top again.
#
# Within one sitting, though, Python remembers everything you have run, even from cells that you
# have since changed or deleted. Marking starts afresh, and runs your saved notebook from the top.
# So when you have finished:
#
# 1. Choose *Kernel → Restart Kernel and Run All Cells*, and read the summary at the end.
# 2. Save, with **Ctrl+S** (**Cmd+S** on a Mac).
# 3. For a rehearsal, choose *File → New → Terminal* and run `heldout check 00_start_here.ipynb`.
#    It runs the saved file as marking will, and reports on each exercise.
# 4. Hand in that `.ipynb` file, wherever your instructor collects work. A PDF cannot be marked.
#
# ## Take-aways
#
# - Answer, run, `check`. When you are stuck, open the hints, and then try `solution("name")`.
# - Square brackets select and filter, `assign` adds a column, and `groupby` compares groups.
# - `SEED` fixes your own sample.
# - What counts is the saved notebook, run from the top.
#
# Your scatter plot rises from left to right, and you could draw a line through it by eye. Lesson 01
# asks which line is best, and what "best" should mean.
#
# ## Quiz
#
# Answer each question with one letter in quotes, such as `"d"`.
#
# ### Quiz: The same message again
#
# You correct the code in an answer cell and run only the `check` below it. It repeats its old
# complaint. Why?
#
# - **a.** `check` counts only your first attempt at an exercise.
# - **b.** The variable keeps its old value until you run its cell.
# - **c.** `check` reads the saved file, and you have not saved it.

# %%
quiz_1 = "b"

# %%
exercise.choice(
    "quiz_1",
    wrong={
        "a": "You may try as often as you like: your first answer today was wrong on purpose.",
        "c": "`heldout check`, in a terminal, reads the saved file. In the notebook, `check` looks "
        "at what Python holds in memory.",
    },
    hints=["Does typing in a cell change anything?", "Think about what Shift+Enter does."],
    why="Typing changes only the text of a cell. Python learns of the change when you run that "
    "cell, so run the answer first and the check second.",
)

# %% [markdown]
# ### Quiz: A deleted cell
#
# Your answer uses a table that you made in an extra cell. `check` says it is right, so you tidy up
# by deleting the extra cell, and hand in. What happens in marking?
#
# - **a.** The answer passes, because `check` has already accepted it.
# - **b.** The answer passes, because the table is saved with the notebook.
# - **c.** The answer fails, because no cell makes the table any more.

# %%
quiz_2 = "c"

# %%
exercise.choice(
    "quiz_2",
    wrong={
        "a": "Marking ignores what `check` printed earlier, and runs your code again.",
        "b": "A notebook saves its cells and their printed output, but not Python's variables.",
    },
    hints=["Marking starts with an empty memory.", "What would Restart Kernel and Run All show?"],
    why="Marking runs your saved cells from the top, with an empty memory. Restart Kernel and "
    "Run All Cells shows you the same thing before you hand in.",
)

# %% [markdown]
# ### Quiz: What the seed does
#
# Tomorrow you run `ho.shuffle(houses, seed=SEED).head(200)` on another computer, with the same
# `SEED`. Which houses do you get?
#
# - **a.** The same 200 houses that you drew today.
# - **b.** A fresh random choice of 200 houses.
# - **c.** The first 200 houses of the original table.

# %%
quiz_3 = "a"

# %%
exercise.choice(
    "quiz_3",
    wrong={
        "b": "Then the checker could not know your answers. A fresh draw needs a different seed.",
        "c": "`head` takes the first rows of the shuffled table, not of the original.",
    },
    hints=["How does the checker know your sample?", "Run that line twice in a new cell."],
    why="The same seed gives the same shuffle, on any day and any computer. That is how you and "
    "the checker get the same rows.",
)

# %% [markdown] tags=["notes"]
# ## Teaching notes
#
# **Timing.** Twenty minutes for students who know some pandas: five up to the first ✓, ten for the
# pandas, five for handing in and the quiz. Have everyone hand this lesson in, so that trouble with
# installing or uploading appears before any marks depend on it.
#
# **What students find hard.** Running the answer cell before its `check`; the quotes in
# `solution("name")`; using `houses` where the prompt says `my_houses`. The first exercise names its
# mistake only in a practice copy, so release this lesson with `--practice`.
#
# **For discussion.** When would your friend want the mean price and not the median? If two students
# with different samples get different prices per square foot, is either wrong?
