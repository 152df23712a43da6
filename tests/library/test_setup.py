import os
import subprocess
import sys

import pytest

import heldout as ho


def run(code):
    environment = {k: v for k, v in os.environ.items() if k != "SM_FORMULA_ENGINE"}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


@pytest.mark.parametrize("order", ["heldout, statsmodels.formula", "statsmodels.formula, heldout"])
def test_statsmodels_is_left_as_it_comes(order):
    code = f"import {order}; heldout.setup(); print(statsmodels.formula.options.formula_engine)"
    assert run(code).stdout.strip() == "patsy"


def test_splits_and_metrics_import_nothing_heavy():
    loaded = run("import heldout, sys; heldout.rmse, heldout.kfold; print(*sys.modules)").stdout
    heavy = {"statsmodels", "matplotlib", "scipy", "sklearn", "formulaic", "heldout_grader"}
    assert not heavy & set(loaded.split())


@pytest.mark.parametrize("name", sorted({*ho.__all__} - {"MissingRowsWarning"}))
def test_every_public_name_resolves_and_every_function_has_an_example(name):
    value = getattr(ho, name)
    assert ">>>" in value.__doc__ if callable(value) else value.__name__ == f"heldout.{name}"


def test_a_misspelt_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="rsme"):
        _ = ho.rsme
