import json

import pyarrow as pa
import pytest

from conceptatlas import Atlas
from conceptatlas.store.artifact import write_artifact
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.names import Names


def test_an_acronym_may_stand_for_part_of_a_name(tmp_path):
    text = "We study the silt trap density (STD) of ponds. Silt trap density mapping is slow."
    papers = [{"id": f"p{number}", "title": f"Pond {number}", "abstract": text} for number in range(4)]
    (tmp_path / "papers.jsonl").write_text("\n".join(map(json.dumps, papers)), encoding="utf-8")
    with Atlas.build(tmp_path / "atlas", tmp_path / "papers.jsonl", text_vectors=False, workers=1) as atlas:
        assert atlas.reading_list("STD mapping", size=1).steps[-1].concept == "silt-trap-density-mapping"


@pytest.mark.parametrize(("is_listed", "meant"), [(True, "sequence-to-sequence"), (False, "seq2seq")])
def test_an_acronym_leads_to_its_meaning_only_if_that_is_a_node(tmp_path, is_listed, meant):
    tables = {
        "concepts.parquet": pa.table(
            {"id": ["seq2seq", "sequence-to-sequence"], "listed": [True, is_listed]}
        ),
        "aliases.parquet": pa.table({"id": ["seq2seq"], "concept": [1]}),
    }
    assert Names(Corpus(write_artifact(tmp_path, "corpus", tables))).concept_id("seq2seq") == meant
