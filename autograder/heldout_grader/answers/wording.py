"""Every sentence that the judge can say about an answer, by the code of its problem."""

WORDING = {
    "blank": "`{name}` has no value yet. Fill in its cell and run it.",
    "not_stored": "Your cell leaves no answer in `{name}`. Store it under exactly that name, "
    "outside any function.",
    "empty_axes": "Your cell leaves no plot in `{name}`. Store the Axes that you draw on, before "
    "`plt.show()`, and do not clear them.",
    "type": "{subject} should be {wanted}, but it is {found}.",
    "uncalled": "{subject} is a function or method, not its result. Call it, with `()`.",
    "comma": "{subject} is several numbers: a comma separates values in Python. Leave it out.",
    "unreadable": "{subject} could not be read as an answer ({error}).",
    "too_large": "{subject} is far too large: an answer may hold at most {limit} values.",
    "infinite": "{subject} is {found}: somewhere a number grew too large to hold. `np.exp` of a "
    "value that is not a log does that, as does dividing by zero, or the log of zero.",
    "not_a_number": "{subject} is `nan`, not a number. Show each step, and find the first "
    "`nan`. One can come from missing values, from two Series whose row labels differ, or from the "
    "log of a negative number.",
    "unpaired": "{subject} has missing values, and rows labelled differently from those asked "
    "about. pandas pairs two Series by their row labels, so check that those match.",
    "gaps": "{subject} is missing or infinite for {found} of its rows. Show one of those rows, "
    "and each step that leads to it.",
    "high": "{subject} is {found}, which is too high.",
    "low": "{subject} is {found}, which is too low.",
    "coarse": "{subject} is {found}, which is rounded too far. Keep at least {digits} "
    "significant digits.",
    "near": "{subject} is {found}: close, but not the same number. Check which rows and which "
    "model you used, and that you did not round along the way.",
    "sign": "{subject} has the wrong sign. Is a minus missing, or a subtraction the wrong "
    "way round?",
    "squared": "{subject} is the square of what is wanted. Is a square root missing?",
    "rooted": "{subject} is the square root of what is wanted. Take no root here.",
    "logged": "{subject} is still on the log scale. Undo the logarithm.",
    "exponentiated": "{subject} has been exponentiated, but is wanted on the log scale.",
    "percent": "{subject} is a percentage, but a fraction is wanted.",
    "fraction": "{subject} is a fraction, but a percentage is wanted.",
    "missing_column": "{subject} has no column `{column}`.",
    "extra_column": "{subject} has a column `{column}` that was not asked for.",
    "rows": "{subject} has too {how} rows: {found}.",
    "labels": "{subject} has a row labelled `{label}` that does not belong there.",
    "unlabelled": "{subject} has lost its row labels.",
    "order": "{subject} holds the right rows in the wrong order.",
    "cell": "{subject} first differs in {where}, where you have {found}.",
    "rounded": "{subject} has {found} in {where}, which is rounded too far. Keep at least {digits} "
    "significant digits.",
    "text_values": "{subject} has text in {where}, but numbers are wanted there.",
    "option": "{subject} should be one letter in quotes, out of {options}.",
    "true_or_false": "{subject} should be `True` or `False`.",
    "not_a_name": "{subject} should hold only names in quotes, but `{found}` is not one.",
    "word": "{subject} includes `{found}`, which is not right.",
    "no_words": "{subject} is empty, but should hold at least one name.",
    "missing_word": "{subject} is right as far as it goes, but something is missing.",
    "unfitted": "{subject} is a model that has not been fitted. Call `.fit()` on it.",
    "response": "{subject} predicts `{found}`, which is not the target that was asked for.",
    "missing_term": "{subject} is missing the term `{term}`.",
    "extra_term": "{subject} has a term that was not asked for: `{term}`.",
    "wrong_rows": "{subject} was fitted on the wrong rows: it saw {found}, which is too {how}.",
    "parameters": "{subject} has {found} parameters, which is too {how}. Check its terms, and "
    "whether each is a number or a category.",
    "other_rows": "{subject} has the right terms and number of rows, but predicts differently. It "
    "was fitted on other rows, or on columns that were prepared differently.",
    "predictions": "{subject} does not make the predictions that it should.",
    "cannot_predict": "{subject} could not predict from the lesson's columns ({error}).",
    "raised": "{subject} raised {error}.",
    "no_return": "{subject} is `None`. Does every path through the function reach a `return`?",
    "arity": "`{name}` should take {wanted}, as its prompt describes.",
    "unseen": "`{name}` is right for the first inputs that it was tried on, but not for others "
    "like them. Compute its result from its arguments.",
    "outside": "`{name}` does not follow the rows that it is given: when their target was changed, "
    "its predictions did not change to match. Learn only from the rows given, not from the "
    "notebook's tables, `ho.datasets` or a model fitted outside the function.",
    "outside_raised": "`{name}` failed on a copy of its rows with another target and other row "
    "labels. Learn only from the rows given, and look nothing up elsewhere. ({error})",
    "fixed_predictions": "{subject} gives predictions that do not follow the rows it is asked "
    "about, so it is not a fitted model.",
    "forbidden": "`{name}` leaves its work to `{function}`. Write that part yourself.",
    "altered": "`{name}` changes what it is given. Work on a copy, from `.copy()` or `.assign()`.",
    "parts": "{subject} has {found} parts, but should have {wanted}.",
    "no_data": "{subject} has labels but shows no data. Two Series are paired by their row "
    "labels, so check that those match.",
    "panels": "{subject} has {found} panels with data, but should have {wanted}.",
    "scale": "{subject} should have a {wanted} scale on its {axis} axis.",
    "swapped": "{subject} has its axes the wrong way round.",
    "points": "{subject} does not show the points that were asked for.",
    "scribble": "{subject} joins the right points with a line that runs back and forth. Draw them "
    "without the line.",
    "point_count": "{subject} shows too {how} points: {found}.",
    "line": "{subject} is missing a line, or one of its lines follows the wrong values.",
    "bars": "{subject} does not have the bars that were asked for.",
    "one_colour": "{subject} shows the right points. Now give each group a colour of its own.",
    "groups": "{subject} shows the right points, but colours them by other groups than those "
    "asked for.",
    "legend": "{subject} shows the right data, but `{label}` labels the wrong series.",
    "axis_label": "{subject} shows the right data. Now label its {axis} axis.",
    "threshold": "{subject} scores {found} ({metric}), which meets {met} of the {targets} targets.",
    "coverage": "{subject} covers {found} of the rows held back, which is too {how}.",
    "ends_swapped": "{subject} gives lower ends that lie above its upper ends.",
    "width": "{subject} covers enough rows, but with intervals that are wider than allowed.",
}

# Said of a value, since the same one may have been reached in some other way.
SLIP_SENTENCE = " That is what you would get by {}."
# By the kind of change to the solution. Constants and the solution's own names are not given away.
SLIP_WORDING = {
    "instead": "using `{}` in place of `{}`",
    "unwanted": "using `{}` where something else is needed",
    "exchanged": "having `{}` and `{}` the wrong way round",
    "mixed_up": "using one of your own results in place of another",
    "fixed": "using one fixed value, whatever `{}` is",
    "left_out": "leaving out `{}`",
    "no_term": "leaving out one of the parts that are {}",
    "no_item": "leaving out one of the things that were asked for",
    "no_selection": "keeping every row, where only some are wanted",
    "operator": "using `{}` at a step that needs `{}`",
    "reversed": "having the two sides of a `{}` the wrong way round",
    "brackets": "leaving out the brackets around a `{}`",
    "number": "using {} where another number is needed",
    "added": "applying `{}` where it is not wanted",
    "too_early": "applying `{}` to each side of a `{}`, and not to its result",
    "too_late": "applying `{}` after a `{}`, and not before it",
    "order": "applying `{}` before `{}`, and not after it",
}
