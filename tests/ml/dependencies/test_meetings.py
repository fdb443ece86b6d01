from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges
from conceptatlas_ml.dependencies.learned import meetings

cells = st.sampled_from([0.0, 1, 2])


@settings(max_examples=30)
@given(
    ours=arrays(float, (4, 6), elements=cells),
    theirs=arrays(float, (6, 3), elements=cells),
    ends=st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2))),
    at_once=st.integers(1, 20),
)
def test_sums_over_meetings_are_the_cells_of_a_product(ours, theirs, ends, at_once):
    source, target = np.array(ends, int).reshape(-1, 2).T
    pairs = Edges(source, target, np.ones(len(ends)))
    with patch.multiple(meetings, _LOOKUPS_AT_ONCE=at_once, _CELLS_AT_ONCE=at_once):
        count, total = meetings.over_meetings(
            pairs, csr_array(ours), csr_array(theirs), None, lambda met: met.ours * met.theirs
        )
    assert count.tolist() == (np.sign(ours) @ np.sign(theirs))[source, target].tolist()
    assert total.tolist() == (ours @ theirs)[source, target].tolist()
