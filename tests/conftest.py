import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("MPLBACKEND", "Agg")
# Tests run side by side, so more threads would only fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_data():
    """The folder of data that may not be shipped with the project."""
    if not os.environ.get("HELDOUT_TEST_DATA"):
        pytest.skip("HELDOUT_TEST_DATA is not set")
    return Path(os.environ["HELDOUT_TEST_DATA"])
