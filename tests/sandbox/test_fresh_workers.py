"""Workers as they are off Linux, where none can be forked."""

from heldout_grader.sandbox import pool
from heldout_grader.sandbox.protocol import Limits, Step
from heldout_grader.sandbox.supervisor import run_steps


def test_loading_the_libraries_is_not_the_students_time(monkeypatch):
    monkeypatch.setattr(pool, "FORKS", False)
    slow_to_load = "import sys, time\ntime.sleep(2.5)\nsys.loaded = True"
    steps = [Step("import sys; print(sys.loaded, 'time' in dir())", shown=True)]
    with pool.Pool(False, [], [], {}, slow_to_load) as workers:
        (result,) = run_steps(steps, workers, Limits(cell_seconds=2, notebook_seconds=1), {})
    assert [output.content for output in result.outputs] == ["True False\n"]
