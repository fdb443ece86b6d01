import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from conceptatlas_ml.papers.text_citations import cited_in, cited_keys, key_of, text_citations
from tests.ml.postings import postings_of


def test_citations_are_found_in_their_usual_forms():
    text = (
        "As in Luong et al. (2015a), and (Chen and Manning, 2014; Müller 2003), but not in 2016, or (2017)."
    )
    assert cited_keys(text) == {("luong", "et al", 2015), ("chen", "manning", 2014), ("müller", "", 2003)}
    assert key_of(["Danqi Chen", "Chris Manning"], 2014) in cited_keys(text)


def test_a_citation_goes_to_the_namesake_on_the_same_subject_or_to_none():
    texts = pa.chunked_array([["", "", "After Wang (2010).", "After Wang (2010)."]])
    authors, years = (
        pa.array([["A Wang"], ["B Wang"], ["C Lee"], ["D Kim"]]),
        np.array([2010, 2010, 2012, 2012]),
    )
    about = postings_of(csr_array([[0.8, 0, 0], [0, 0.8, 0], [0, 0.3, 0], [0, 0, 0.3]]))
    citing, cited = text_citations(cited_in(texts), authors, years, about)
    assert (citing.tolist(), cited.tolist()) == ([2], [1])
