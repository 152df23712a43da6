"""Right code on a changed lesson variable is told so, and nothing else is."""

import pytest

ALARM = "even right code can go wrong"


@pytest.mark.parametrize(
    "damage",
    [
        'train["thousands"] = np.log(train["thousands"])',
        "train.thousands += 1",
        "alias = train; alias.loc[alias.index[0], 'thousands'] = 0",
        "train = train.head(50)",
    ],
)
def test_a_changed_variable_is_named_with_the_cell_that_remakes_it(notebook, damage):
    notebook.run(damage)
    said = notebook.answer("means")
    assert "`train` is no longer what the lesson made it" in said
    assert "begins `houses = ho.datasets.saratoga()`" in said
    notebook.run_cell(notebook.worked("saratoga"))
    notebook.run_cell(notebook.worked("/ 1000"))
    assert "✓ Right" in notebook.answer("means")


def test_a_changed_seed_is_traced_through_what_was_made_from_it(notebook):
    notebook.run_cell("heldout-seed", "SEED = 2")
    notebook.run_above("fit-answer")
    assert "cell that makes `SEED` has been edited" in notebook.answer("means")
    assert "<pre>SEED = 1</pre>" in notebook.html
    notebook.run_cell("heldout-seed", "SEED = 1")
    notebook.run_above("fit-answer")
    assert ALARM not in notebook.answer("means", "means = train.groupby('fuel').age.mean()")


def test_an_edited_worked_cell_is_noticed_on_its_first_run(notebook):
    notebook.cell(notebook.worked("/ 1000"))["source"] = 'train["thousands"] = train["price"] / 100'
    notebook.restart()
    notebook.run_above("fit-answer")
    assert "cell that makes `train` has been edited" in notebook.answer("means")


def test_without_cell_ids_an_edit_is_still_noticed(notebook):
    notebook.run("SEED = 2", "")
    for text in ("saratoga", "/ 1000"):
        notebook.run("".join(notebook.cell(notebook.worked(text))["source"]), "")
    assert "`SEED` is no longer what the lesson made it" in notebook.answer("means")


def test_harmless_changes_are_not_blamed(notebook):
    loading = notebook.cell(notebook.worked("saratoga"))
    loading["source"] += "\nprint(train.shape)  # mine\nrows = len(train)"
    notebook.restart()
    notebook.run_above("fit-answer")
    notebook.run('train["mine"] = 1; test = None; houses = None')
    said = notebook.answer("means", "means = train.groupby('fuel').age.mean()")
    assert "Not yet" in said and ALARM not in said
