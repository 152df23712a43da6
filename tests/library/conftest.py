import pytest
import statsmodels.formula


@pytest.fixture(params=["patsy", "formulaic"])
def engine(request, monkeypatch):
    """Each of the formula engines that a user may have chosen for statsmodels."""
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", request.param)
    return request.param
