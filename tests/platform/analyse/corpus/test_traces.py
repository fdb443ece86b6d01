import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.analyse.corpus import topic_relations
from conceptatlas.analyse.corpus.traces import read_traces, steps_between_topics
from conceptatlas.analyse.task import Inputs
from conceptatlas.errors import InputError
from conceptatlas.store.artifact import write_artifact
from conceptatlas.store.corpus import Corpus
from tests.platform.analyse.corpus.toy_corpus import Paper, toy_inputs, with_concept_relations

PAPERS = [
    *[Paper(["[PageRank]"], topics={0: 1.0})] * 3,
    Paper(["[PageRank] and [eigenvalue]"], topics={0: 0.5, 1: 0.5}),
    Paper(["[eigenvalue]"], topics={1: 1.0}),
    Paper(["[web crawling]"], topics={0: 0.4, 2: 0.6}),
]


def traces_of(folder, content):
    (folder / "traces.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_traces(folder / "traces.txt", "traces.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_traces_read_the_same_however_they_are_saved(tmp_path, encoding):
    traces = traces_of(tmp_path, "# mine\r\n\r\nC# -> naïve  Bayes→b > c\r\n".encode(encoding))
    assert [(trace.line, trace.steps) for trace in traces] == [(3, ("C#", "naïve Bayes", "b", "c"))]


@given(st.lists(st.lists(st.from_regex(r"[a-zé][a-z.,-]*[a-z]", fullmatch=True), min_size=2), min_size=1))
def test_written_traces_are_read_back(tmp_path_factory, written):
    text = "\n".join(" > ".join(steps) for steps in written)
    assert [list(trace.steps) for trace in traces_of(tmp_path_factory.mktemp("traces"), text)] == written


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a > b\na > > b", "line 2: a step is empty"),
        ("a,b\n", "no line has two steps"),
        (b"\0\1\2\0\0\3", ""),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"traces.txt.*{message}"):
        traces_of(tmp_path, content)


def test_a_step_may_name_a_topic_a_concept_or_a_paper(tmp_path):
    inputs = toy_inputs(tmp_path, PAPERS)
    traces = traces_of(tmp_path, "P005 > pagerank > Subject 2\nt1 > eigenvalues > astrology > t3")
    steps, warnings = steps_between_topics(traces, Corpus(inputs.one("corpus")), inputs.one("topics"))
    assert steps.toarray().tolist() == [[0, 2, 0], [0, 0, 0], [1, 0, 0]]
    assert "line 2: 'astrology' is no topic, concept or paper" in warnings[0]


def test_traces_decide_the_direction_of_information_flow(tmp_path):
    def edges(inputs):
        table = topic_relations.run(inputs, {"method": "information-flow", "seed": 0})["depends_on.parquet"]
        return {(row["source"], row["target"]) for row in table.to_pylist()}

    inputs = with_concept_relations(toy_inputs(tmp_path, PAPERS))
    content = {"file": lambda path: path.write_text("PageRank > eigenvalue\n" * 100)}
    traced = Inputs({**inputs.by_name, "traces_file": [write_artifact(tmp_path, "inputs/traces", content)]})
    assert (1, 0) in edges(inputs)
    assert (0, 1) in edges(traced)
