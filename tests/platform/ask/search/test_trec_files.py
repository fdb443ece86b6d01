import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.ask.search.trec_files import read_judgments, read_queries, read_run, run_text
from conceptatlas.errors import InputError

QUERIES = {"1": "café, or tea; why?", "q2": 'the "best" parser'}
JUDGMENTS = {"1": {"a": 2, "b": 0}, "q2": {"a": 1}}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "file"

    return save


@pytest.mark.parametrize(
    "text",
    [
        '{"_id": 1, "text": "café, or tea; why?"}\n\n{"qid": "q2", "query": "the \\"best\\" parser"}',
        '1\tcafé, or tea; why?\nq2\tthe "best" parser\n',
        'query-id,text\n1,"café, or tea; why?"\n,\nq2,"the ""best"" parser"\n',
        'Query\tNote\tID\ncafé,\xa0or tea; why?\tchecked\t1\nthe "best" parser\t\tq2\n',
        '1 café, or tea; why?\nq2 the "best" parser\n',
    ],
)
@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: gzip.compress(text.encode("utf-8-sig")),
    ],
)
def test_queries_read_alike_however_they_were_saved(saved, text, encode):
    assert read_queries(saved(encode(text))) == QUERIES


def test_only_a_lines_own_separator_is_dropped_from_its_end(saved):
    assert read_queries(saved("1\ttea&nbsp;\t\t\n2;coffee,;;")) == {"1": "tea&nbsp;", "2": "coffee,"}


@pytest.mark.parametrize(
    "text",
    [
        "query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t0\nq2\ta\t1\n",
        "1 0 a 2\n1  0  b 0\nq2 Q0 a 1",
        "1 0 a\t2\n1 0 b\t0\nq2 0 a\t1",
        'sep=;\nQID;DocID;Rel\n"1";"a";2\n;;\n1;b;0\nq2;a;1.0\n',
        "My labels\n\nscore,note,corpus-id,query-id\n2,x,a,1\n0,,b,1\n1,,a,q2\n",
        "qid iteration docno rel\n1 0 a 2\n1 0 b 0\nq2 0 a 1\n",
        "1, a, 2\n1, b, 0\nq2, a, 1\n1, a, 2\n",
    ],
)
def test_judgments_read_alike_in_each_layout(saved, text):
    assert read_judgments(saved(text)) == JUDGMENTS


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_queries, '{"_id": "1", "text": "a"}\n{"_id": ', "line 2: this is not a JSON object"),
        (read_queries, '{"_id": "1"}', "line 1: a query needs an id and a text"),
        (read_queries, "1\ta\n1\tb", "line 2: another query already has the id '1'"),
        (read_queries, "what is parsing\nhow to tag", "line 1: 'what' does not look like an id"),
        (read_queries, "1\ta\n2\tb\tchecked", "line 2: it has more than an id and a query"),
        (read_queries, "\n \n", "is empty"),
        (read_queries, b"\x1f\x8b\x08broken", "gzip file is damaged"),
        (read_judgments, "1 a", "line 1: a judgment is"),
        (read_judgments, "1 a 1\n1 b high", "line 2: the grade 'high' is not a number"),
        (read_judgments, "1 a nan", "the grade 'nan' is not a number"),
        (read_judgments, "1 a 1\n1 a 2", "line 2: 'a' already has another grade"),
        (read_queries, "id,text\n1,tea, or coffee", "line 2: it has more cells than headings"),
        (read_judgments, "1 7 1 0\n1 8 1 0", "line 1: the second of four columns"),
        (read_run, "1 Q0 a 1 2.0", "line 1: a line of a TREC run is"),
    ],
)
def test_a_fault_is_named_with_its_place(saved, read, text, message):
    with pytest.raises(InputError, match=f"file.*{message}"):
        read(saved(text))


ids = st.text("ab1,;%/é .\t", min_size=1).filter(lambda text: "%20" not in text)


@given(st.lists(st.tuples(ids, st.sampled_from([0.0, 0.5, 0.5000001, 3.0])), min_size=1))
def test_a_run_reads_back_in_its_order_whatever_the_ties(tmp_path, hits):
    hits.sort(key=lambda hit: -hit[1])
    (tmp_path / "run").write_text(run_text({"q": hits}, "name"), encoding="utf-8")
    read = read_run(tmp_path / "run")["q"]
    assert [document for document, _ in read] == [document.replace("\t", " ") for document, _ in hits]
    assert len({score for _, score in read}) == len(hits)


@given(st.text('{}"1a \t\n,;:_id\x00') | st.binary())
def test_any_file_is_read_or_refused_with_a_message(saved, content):
    for read in (read_queries, read_judgments, read_run):
        try:
            assert isinstance(read(saved(content)), dict)
        except InputError as error:
            assert "file" in str(error)
