# %% [markdown]
# # Project · Your own file
#
# This notebook is blank on purpose. It follows the checklist of
# [lesson 15](15_your_own_table.ipynb), where you will find an example of each step. Nothing here is
# checked, and it needs only pandas, scikit-learn and matplotlib.
#
# Make a copy for each project, and put your file in the same folder. (On Colab, upload it in the
# Files panel.) A good first table has a few hundred rows or more, and a number worth predicting.
#
# ## 1. Ask
#
# Double-click this cell, and fill in the table before you open the file.
#
# | Question | Your answer |
# |---|---|
# | Where is the file from, and may you use it? | |
# | What is one row? | |
# | What is the target, and in what units? | |
# | When is the prediction made? | |
# | How is it scored, and why? | |

# %% [markdown]
# ## 2. Read
#
# Look at the file as text first. Has it as many rows as you expected? Is each column of the right
# type? Is any row there twice?

# %%
# import pandas as pd
#
# raw = pd.read_csv("my_file.csv")  # options: sep, decimal, thousands, skiprows, na_values
# raw.info()
# raw.duplicated().sum()

# %% [markdown]
# ## 3. Lock away the test rows
#
# Will you predict later dates, new groups, or more rows like these? Split in the same way.

# %%
# Cut at a date, or use GroupShuffleSplit or train_test_split from sklearn.model_selection.

# %% [markdown]
# ## 4. Clean
#
# Explore the training rows only. Which values are impossible? Which levels are rare, or spelt in
# two ways? Why is each missing value missing? Plot the target: would its logarithm suit a line
# better?

# %%
# Try describe(), value_counts() and isna().mean(). Put your fixed rules in a function, clean(rows).

# %% [markdown]
# ## 5. Hunt leaks
#
# List every input that you mean to use.
#
# | Input | When does it become known? | In time? |
# |---|---|---|
# | | | |
#
# ## 6. Build a pipeline
#
# Everything that is learnt from the data goes inside: filling, scaling, encoding and the model.

# %%
# Start from make_model in lesson 15.

# %% [markdown]
# ## 7. Compare
#
# Score a baseline, a few linear models and lesson 14's boosting on the same folds. If a score looks
# too good, go back to step 5.

# %%
# Use cross_val_score, with KFold, GroupKFold or TimeSeriesSplit to match step 3.

# %% [markdown]
# ## 8. Score once
#
# Fit your chosen model and the baseline to all the training rows. Score both on the test rows, and
# put an interval on the difference.

# %%
# Clean the test rows with the same function. Change nothing after this cell.

# %% [markdown]
# ## Your report
#
# How good is the forecast, in the target's units and beside the baseline? How do you know? Where
# does it do worst, and what does it not cover?
