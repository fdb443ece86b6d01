import numpy as np
import pytest

from conceptatlas_ml.retrieval import neighbours
from conceptatlas_ml.retrieval.neighbours import VectorIndex


@pytest.mark.parametrize("dimensions", [384, 100])
def test_the_shortlist_holds_the_nearest_allowed_vectors(monkeypatch, dimensions):
    monkeypatch.setattr(neighbours, "SHORTLIST", 20)
    random = np.random.default_rng(0)
    vectors = random.normal(size=(2000, dimensions))
    query = random.normal(size=dimensions).astype(np.float32)
    vectors[[5, 700, 1999]] += 2 * query
    index = VectorIndex.build(vectors.astype(np.float16))
    shortlist = set(index.shortlist(query, np.arange(2000) != 700).tolist())
    assert len(shortlist) == 20
    assert shortlist & {5, 700, 1999} == {5, 1999}
    assert index.cosines(query, np.array([5]))[0] == pytest.approx(vectors[5] @ query, rel=1e-2)
