"""Each error is raised for real, so that a library's rewording shows up here."""

import warnings

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

import heldout as ho
from heldout_grader.student.tracebacks import meaning

SLIPS = {
    'smf.ols("price ~ livingarea", h)': "`h` has `livingArea`",
    'smf.ols("price ~ living Area", h)': "Q('the name')",
    'smf.ols("price = age", h)': "one `~`",
    'smf.ols("price ~ age +", h)': "one `~`",
    'smf.ols("price ~ age, rooms", h)': "not commas",
    'smf.ols("age + rooms", h)': "has no `~`",
    'smf.ols("price ~ arctan(age)", h)': "`np.arctan`",
    'smf.ols("price ~ np.log(age - age)", h).fit()': "log of zero",
    'smf.ols("price ~ np.log(heating)", h)': "text or categories",
    'smf.ols("heating ~ age", h)': "The target",
    'smf.ols(h, "price ~ age")': "formula first",
    'smf.ols("price ~ age")': "formula first",
    'smf.ols("price ~ age", h).predict(h)': "fitted first",
    'smf.ols("price ~ age", h).params': "not been fitted",
    'smf.ols("price ~ age", h).fit.params': "without being called",
    'smf.ols("price ~ age", h[h.age < 0]).fit()': "no rows",
    "fit.params()": "Round brackets",
    'fit.params["heating"]': "`fit` has `heating[T.",
    "fit.predict(2000)": "not a number",
    'fit.predict([2000, "electric"])': "takes a table",
    "fit.predict(age=20)": "takes a table",
    'fit.predict(h[["age"]])': "this has no `heating`",
    'fit.predict(pd.DataFrame({"age": [1], "heating": ["coal"]}))': "never saw, 'coal'",
    'pd.DataFrame({"age": 1})': "is a list, even of one value",
    'h["Price"]': "`h` has `price`",
    "h.Price": "`h` has `price`",
    'h[["price", "Age"]]': "`h` has `age`",
    'h[["Age"]]': "`h` has `age`",
    'h["colour"]': "`.columns`",
    "h[price]": 'needs quotes: `"price"`',
    'h["price", "age"]': "two pairs",
    'h["price"][5000]': "`.iloc[5000]`",
    "h[h.age > 1 and h.age < 5]": "own brackets",
    'h[h.heating == "electric" & h.age < 5]': "own brackets",
    "h.mean()": "text or categories",
    'h.groupby("heating")["Price"]': "`h` has `price`",
    "h.price.mean / 2": "without being called",
    'h.query("heating == electric")': "quotes of its own",
    "h.price > h.price[:5]": "same rows",
    "h.price ^ 2.0": "`**`",
    "float(h.price)": "whole column",
    "blank.predict(h)": "still `...`",
    "np.log(blank)": "still `...`",
    "print().head()": "is `None`",
    "fitt.params": "Did you mean `fit`?",
    'sns.scatterplot(h, x="Age", y="price")': "`h` has `age`",
    "LinearRegression().fit(h.age, h.price)": "scikit-learn wants a table",
    "h.price.mean(": "none of it ran",
}


@pytest.fixture(scope="module")
def namespace():
    h = ho.datasets.saratoga().head(200)
    tools = {"np": np, "pd": pd, "sns": sns, "smf": smf, "LinearRegression": LinearRegression}
    return {**tools, "h": h, "fit": smf.ols("price ~ age + heating", h).fit(), "blank": ...}


def explained(code, namespace):
    with warnings.catch_warnings(action="ignore"), pytest.raises(Exception) as raised:
        eval(code, namespace)
    return meaning(raised.value, code, namespace)


@pytest.mark.parametrize("code", SLIPS)
def test_a_learners_error_is_explained(code, namespace):
    assert SLIPS[code] in explained(code, namespace)


@pytest.mark.parametrize("code", ["1 / 0", "int('x')", "len(3)", "[][0]"])
def test_an_unknown_error_is_left_to_speak_for_itself(code, namespace):
    assert explained(code, namespace) == ""


def test_the_line_follows_the_traceback_in_a_notebook(notebook):
    assert notebook.run('train["Price"]').startswith("→ What this means.")
    assert "your answer to “Fit a line”" in notebook.run("fit.params")
