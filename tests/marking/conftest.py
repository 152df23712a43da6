import pytest

from marking.damaged_work import Work


@pytest.fixture
def work(sample_master, sample_key, workers):
    return Work(sample_master, sample_key, workers)
