import re
import warnings
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

DOCS = Path(__file__).parents[2] / "docs"


def examples(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(r"^```python\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("example", examples("estimators.md"), ids=range(3))
def test_each_estimators_example_prints_a_result(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out.count("\n") > 2


@pytest.mark.parametrize("page", ["library.md", "r-to-python.md"])
def test_the_examples_run_in_order_without_warnings(page):
    blocks = examples(page)
    namespace = {}
    plt.close("all")
    with mpl.rc_context(), warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        for number, block in enumerate(blocks, start=1):
            exec(compile(block, f"{page}, block {number}", "exec"), namespace)
    assert namespace["fit"].nobs == 1382
    assert plt.get_fignums()
    plt.close("all")
