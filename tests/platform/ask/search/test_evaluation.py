import math

import pytest

from conceptatlas.ask.search.trec_files import read_run
from conceptatlas.errors import InputError


@pytest.fixture
def judged(tmp_path):
    (tmp_path / "queries").write_text("1\theart attack\n2\tbees\n3\tunjudged\n")
    (tmp_path / "qrels").write_text("1 0 heart 1\n2 0 bees 1\n2 0 elsewhere 1\n")
    return tmp_path / "queries", tmp_path / "qrels"


def test_each_system_is_measured_and_writes_its_run(embedded_atlas, judged, run, tmp_path):
    options = ("--queries", judged[0], "--qrels", judged[1], "--atlas", embedded_atlas.path)
    done = run("evaluate", *options, "--runs", tmp_path / "runs", "--format", "json")
    half_found = 1 / (1 + 1 / math.log2(3))
    words, meaning = pytest.approx(half_found / 2), pytest.approx((1 + half_found) / 2)
    assert {each["system"]: each["ndcg_at_10"] for each in done.json()["systems"]} == {
        "bm25": words,
        "bm25+maps": words,
        "bm25+vectors": meaning,
        "bm25+vectors+maps": meaning,
    }
    assert done.json()["gains"][0] == {"over": "bm25", "ndcg_at_10": 0.5, "low": 0, "high": 1}
    assert "such as '3'" in done.stderr and "such as 'elsewhere'" in done.stderr
    assert read_run(tmp_path / "runs" / "bm25+vectors+maps.run")["1"][0][0] == "heart"
    assert "+0.500 [+0.000, +1.000] against bm25" in run("evaluate", *options).stdout


def test_a_first_query_with_no_word_counts_for_every_system(embedded_atlas, judged):
    judged[0].write_text("1\t???\n2\tbees\n")
    assert [each.recall_at_100 for each in embedded_atlas.evaluate(*judged).systems] == [0.25] * 4


def test_judgments_of_another_collection_are_refused(example_atlas, judged):
    with pytest.raises(InputError, match="holds none of the relevant documents"):
        example_atlas.evaluate(*judged)
    judged[1].write_text("q1 0 heart 1\n")
    with pytest.raises(InputError, match="Do their ids agree"):
        example_atlas.evaluate(*judged)


def test_a_trec_run_is_reranked_into_a_trec_run(embedded_atlas, judged, run, tmp_path):
    (tmp_path / "run").write_text("1 Q0 bridge 1 9.5 theirs\n1 Q0 heart 2 3.0 theirs\n")
    done = run("rerank", "--run", tmp_path / "run", "--queries", judged[0], "--atlas", embedded_atlas.path)
    lines = [line.split()[:4] for line in done.stdout.splitlines()]
    assert lines == [["1", "Q0", "heart", "1"], ["1", "Q0", "bridge", "2"]]
