import gc

import numpy as np
import pytest

from rheumdash.engine.arrays import distinct_rows
from rheumdash.engine.collector import collector_paused


@pytest.mark.parametrize("width", [1, 36, 37, 300])
def test_rows_that_differ_in_any_one_flag_are_told_apart(width):
    flags = np.tile(np.eye(width + 1, width, dtype=bool), (2, 1))
    patterns, which = distinct_rows(flags)
    assert len(patterns) == width + 1
    assert (patterns[which] == flags).all()


def test_the_collector_comes_back_after_an_error_and_not_before_the_outer_pause_ends():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()
