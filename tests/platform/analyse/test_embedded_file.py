import pytest

from conceptatlas import StoreError
from tests.corpora import build, invented_papers, write_papers


def test_a_small_change_shares_the_file_until_its_log_is_damaged_or_long(tmp_path, patching, monkeypatch):
    def add(number):
        paper = invented_papers(subjects=["loaf"])[number]
        atlas.add(write_papers(tmp_path / "more.jsonl", [paper]))
        assert atlas.cypher("MATCH (d:Document) RETURN count(*) AS n") == [{"n": 13 + number}]
        return file().stat().st_nlink

    def file():
        return atlas._now().artifacts["embedded_graph"].folder / "graph.lbug"

    with build(tmp_path / "atlas", invented_papers(subjects=["tide"])) as atlas:
        assert add(0) == 2
        atlas._now().artifacts["embedded_graph"].verify()
        atlas.close()
        file().with_name("graph.lbug.wal").write_bytes(b"")
        with pytest.raises(StoreError, match=r"graph\.lbug\.wal is damaged"):
            atlas.topics()
        assert add(1) == 2  # It goes on from the generation before.
        monkeypatch.setattr("conceptatlas_graphdb.embedded.writer._LOG_BYTES_A_ROW", 10**7)
        assert add(2) == 1
