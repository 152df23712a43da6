"""What the errors that learners meet in formulas, `predict` and pandas mean."""

import ast
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.analysis.flow import names_read, tree_of

NEW_ROWS = '`pd.DataFrame({"column": [value]})`'
FORMULA_FIRST = (
    'A model takes the formula first, in quotes, and then the table: `smf.ols("y ~ x", table)`.'
)
# Each pattern is looked for in "ErrorType: message". The first that is found explains the error.
MEANINGS = {
    r"\bellipsis\b": "Something here is still `...`. Fill it in, or finish the exercise that "
    "makes it, and run that cell first.",
    r"observation with value (.{1,80}?) does not match": "The new rows hold a level that the model "
    "never saw, {0}, so it has no coefficient for it. Check the spelling, or fit on rows that "
    "include it.",
    r"predict requires.*name '(\w+)' is not defined": "`predict` needs a table with every column "
    "that the formula uses, and this has no `{0}`. Give it the whole table.",
    r"predict requires.*list indices|predict\(\) got an unexpected": "`predict` takes a table "
    f"with the formula's columns. For one new row, make one: {NEW_ROWS}.",
    r"Number of rows mismatch": "A term of the formula is not a column of the table. Join terms "
    "with `+`, not commas, and check that none names a variable outside the table.",
    r"PatsyError: (?:expected a|Unmatched|.*SyntaxError)|SyntaxError: .*<unknown>": "The formula "
    'could not be read. It goes `"target ~ first + second"`, with one `~` and a `+` between terms. '
    "A name with a space in it is written `Q('the name')`.",
    r"from_formula\(\) missing": FORMULA_FIRST,
    r"endog has evaluated to an array with multiple": "The target, on the left of `~`, must be one "
    "column of numbers. Text or True and False will not do.",
    r"SVD did not converge|exog contains inf|Input \w+ contains (?:inf|NaN)": "The model met an "
    "infinite or missing value. Look for gaps in its columns, or the log of zero.",
    r"zero-size array|Found array with 0 sample": "There are no rows to work on. Look at the "
    "table: a filter, or the dropping of missing values, may have left nothing.",
    r"'(?:OLS|WLS|GLM|Logit|QuantReg)' object has no attribute|NotFittedError": "The model has not "
    "been fitted yet. Call `.fit` on it, and keep what that returns.",
    r"shapes .* not aligned": "The sizes do not match. If this is `predict`, check that the model "
    "was fitted first, with `.fit()`.",
    r"'(?:method|function)'(?: object| and)|and '(?:method|function)'": "A function or method is "
    "used here without being called. Put round brackets after it, as in `.mean()` or `.fit()`.",
    r"'(?:DataFrame|Series|Index|[\w.]*(?:float|int|str|tuple|list|ndarray)\d*)' object is not "
    "callable": "Round brackets call a function, and this is a value. Select with square "
    "brackets, and use none after `.params` or `.shape`. Or has a variable taken a function's "
    "name?",
    r"'NoneType' object": "Something here is `None`. That is what a function gives back if it has "
    "no `return`, as do `print`, `plt.show()` and anything with `inplace=True`.",
    r"truth value of (?:a Series|an array)|Cannot perform 'r?(?:and|or)_'": "A whole column "
    "cannot be one True or False. Join conditions with `&` or `|`, each in its own brackets: "
    "`(a > 1) & (b < 5)`.",
    r"Cannot perform 'r?xor'|bitwise_xor|for \^": "In Python a power is written `**`, not `^`.",
    r"KeyError: \('|Cannot subset columns with a tuple": "Several columns go in a list, so they "
    'need two pairs of square brackets: `table[["first", "second"]]`.',
    r"KeyError: (?:np\.int64\()?(-?\d+)\)?$": "Nothing is labelled {0}. Square brackets look up a "
    "label; for a position, use `.iloc[{0}]`.",
    r"all scalar values": f"Each column of a new table is a list, even of one value: {NEW_ROWS}.",
    r"does not support (?:operation|aggregation|reduction)|Could not convert|agg function failed"
    r"|could not convert string|cannot perform the numpy op|'Categorical' and": "This needs "
    "numbers, and has been given a column of text or categories. Select only the columns that you "
    "mean.",
    r"could not be broadcast|identically-labeled|Length of values|inconsistent numbers of": "These "
    "two do not have the same rows. Do they come from different tables, such as the training and "
    "the test rows?",
    r"Expected (?:a 2-dimensional|2D array)": "scikit-learn wants a table, even of one column. Use "
    'two pairs of square brackets: `table[["column"]]`.',
    r"not 'Series'|cannot convert the series": "This is a whole column, where one number is "
    "needed. Summarise it, or pick one value with `.iloc[0]`.",
    r"UndefinedVariableError: name '(\w+)'": "`query` looked for a column called `{0}`. Text needs "
    "quotes of its own, and a variable needs `@` before it.",
    r"^(?:Indentation|Tab)Error": "The spaces at the start of this line are off. Lines of one "
    "block start in the same column, and only the inside of a `def`, `for` or `if` is indented.",
    r"^SyntaxError": "Python could not read the cell, so none of it ran. Look at the line marked "
    "and the one before, for a missing bracket, comma or quote.",
}
NO_SUCH_COLUMN = re.compile(
    r"factor: NameError: name '(\w+)'|Could not interpret value `(.+?)`"
    r"|KeyError: .*?Column not found: (\w+)|^KeyError: [^'(]*(?:Index\(\[)?'(.+?)'"
    r"|'DataFrame' object has no attribute '(\w+)'"
)
NO_SUCH_NAME = re.compile(r"^NameError: name '(\w+)' is not defined")


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error)[:2000].split())}"


def closest(name: str, names: Iterable[str], cutoff: float = 0.75) -> str:
    """The one of `names` that `name` is most likely a misspelling of, if any."""
    folded = {other.casefold(): other for other in names if other != name}
    return "".join(folded[n] for n in get_close_matches(name.casefold(), folded, 1, cutoff))


def missing_name(error: BaseException) -> str:
    match = NO_SUCH_NAME.search(describe(error))
    return match[1] if match else ""


def _labels(source: str, namespace: Mapping[str, Any]) -> dict[str, str]:
    """The labels of the tables and fits that a cell names, each with the variable that has it."""
    labels: dict[str, str] = {}
    for name in sorted(names_read(source)):
        value: Any = namespace.get(name)
        value = value.params if type(value).__name__.endswith("ResultsWrapper") else value
        if isinstance(value, pd.DataFrame | pd.Series):
            labels |= {label: name for label in value.keys()[:500] if isinstance(label, str)}
    return labels


def _no_such_name(name: str, source: str, namespace: Mapping[str, Any]) -> str:
    if name in _labels(source, namespace) or len(name) == 1:
        return f'No variable is called `{name}`. If you mean the text, it needs quotes: `"{name}"`.'
    if near := closest(name, (n for n in namespace if not n.startswith("_"))):
        return f"No variable is called `{name}`. Did you mean `{near}`?"
    return f"No variable is called `{name}`. Check its spelling, and run the cell that makes it."


def _no_such_column(name: str, source: str, namespace: Mapping[str, Any]) -> str:
    labels = _labels(source, namespace)
    longer = [label for label in labels if label != name and name in re.split(r"\W+", label)]
    if near := closest(name, labels) or "".join(longer[:1]):
        return f"Nothing there is called `{name}`, but `{labels[near]}` has `{near}`."
    if name in labels:
        return f"`{labels[name]}` has `{name}`, but what this step is given does not."
    return (
        f"Nothing there is called `{name}`. A table lists its names with `.columns`, and a column "
        "made with `assign` is only in the table that `assign` returns."
    )


def _slip_in_call(source: str) -> str:
    """Slips whose error comes from deep inside a library, and says nothing of its cause."""
    for node in ast.walk(tree_of(source)):
        match node:
            case ast.Call(ast.Attribute(_, "ols"), [ast.Constant(str(text)), *_]) if (
                "~" not in text
            ):
                return 'The formula has no `~`. It reads `"target ~ first + second"`.'
            case ast.Call(ast.Attribute(_, "ols"), [_, ast.Constant(str())]):
                return FORMULA_FIRST
            case ast.Call(ast.Attribute(_, "predict"), [ast.Constant()]):
                return f"`predict` takes a table, not a number. For one new row: {NEW_ROWS}."
    return ""


def meaning(error: BaseException, source: str, namespace: Mapping[str, Any]) -> str:
    """A sentence or two on the error that the cell `source` raised, or nothing if it is unknown."""
    text = describe(error)
    match = re.search(r"name '(\w+)' is not defined", text)
    if match and f"{match[1]}(" in source and isinstance(getattr(np, match[1], None), np.ufunc):
        return f"`{match[1]}` belongs to NumPy: write `np.{match[1]}`."
    if name := missing_name(error):
        return _no_such_name(name, source, namespace)
    for pattern, sentence in MEANINGS.items():
        if match := re.search(pattern, text):
            return sentence.replace("{0}", match[1]) if match.groups() else sentence
    if match := NO_SUCH_COLUMN.search(text):
        return _no_such_column(match[match.lastindex or 0], source, namespace)
    return _slip_in_call(source)
