import random

import pytest
import statsmodels.formula


@pytest.fixture(params=["patsy", "formulaic"])
def engine(request, monkeypatch):
    """Each of the formula engines that a user may have chosen for statsmodels."""
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", request.param)
    return request.param


@pytest.fixture(scope="session")
def row_orders():
    """R's `set.seed(1022)`, then `sample.int(1728)` twelve times, counted from 0."""
    seed, scrambled = 1022, []
    for _ in range(50 + 625):
        scrambled.append(seed := (69069 * seed + 1) % 2**32)
    twister = random.Random()
    twister.setstate((3, (*scrambled[51:], 624), None))

    def below(size):
        # R draws sixteen bits at a time, and rejects what is too large.
        while (index := (twister.getrandbits(32) >> 16) % 2 ** (size - 1).bit_length()) >= size:
            pass
        return index

    def shuffled(rows):
        while rows:
            index = below(len(rows))
            rows[index], rows[-1] = rows[-1], rows[index]
            yield rows.pop()

    return [list(shuffled(list(range(1728)))) for _ in range(12)]
