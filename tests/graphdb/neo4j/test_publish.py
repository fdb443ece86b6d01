from concurrent.futures import ThreadPoolExecutor

import neo4j
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptatlas_graphdb.errors import GraphConflictError, GraphUnavailableError, TableError
from conceptatlas_graphdb.neo4j import publish as publishing
from conceptatlas_graphdb.neo4j.marker import Marker
from conceptatlas_graphdb.neo4j.one_generation import OneGeneration
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES
from tests.graphdb.sample import sample_rows, to_tables, without
from tests.services import clear_neo4j, write_neo4j


class Killed(Exception):
    pass


class Database:
    """An empty Neo4j, and the generations that have been published to it."""

    def __init__(self, server, graph):
        self.server, self.graph = server, graph
        self.generations = {}

    def publish(self, rows, atlas_id="atlas", remember=True, **options):
        generation = str(hash(str(rows)))
        self.generations[generation] = to_tables(rows)
        previous = self.generations.get if remember else None
        tables = self.generations[generation]
        return publishing.publish(
            self.graph, tables, atlas_id=atlas_id, generation=generation, previous=previous, **options
        )

    def ask(self, query, **parameters):
        return write_neo4j(self.server, query, **parameters)

    def contents(self):
        """Everything but the marker, read without the publisher's own reader."""
        found = set()
        for row in self.graph.cypher("MATCH (n) WHERE NOT n:_Atlas RETURN n").rows:
            found.add(frozen(row["n"]))
        edges = [frozen(row["r"]) for row in self.graph.cypher("MATCH ()-[r]->() RETURN r").rows]
        assert len(edges) == len(set(edges))
        return found | set(edges)


def frozen(element):
    return str(sorted((key, value) for key, value in element.items() if value is not None))


def expected(rows):
    found = {frozen({"_label": label, **row}) for label in NODES for row in rows[label]}
    for key, edges in EDGE_TABLES.items():
        for row in map(dict, rows[key]):
            source = {"_label": edges.source, "id": row.pop("source")}
            target = {"_label": edges.target, "id": row.pop("target")}
            found.add(frozen({"_type": edges.type.name, "_source": source, "_target": target, **row}))
    return found


def next_generation():
    """One paper and one concept go, one paper comes, a map and some properties change, an edge turns."""
    rows = without(sample_rows(), Document=["odd", "probing"], Concept=["merge-step"])
    rows["Document"].append({"id": "gpt", "title": "Generative pretraining", "year": 2018})
    rows["Concept"].append({"id": "gpt", "name": "GPT"})
    for document in ("gpt", "attention"):
        rows["MENTIONS"].append({"source": document, "target": "gpt", "weight": 0.5, "rank": 4})
        rows["LINKED"].append({"source": "gpt", "target": "attention", "weight": 0.5, "document": document})
    rows["MENTIONS"].append({"source": "gpt", "target": "attention", "weight": 0.2, "rank": 5})
    rows["LINKED"][1]["phrase"] = "helps"
    rows["Document"][2].update(title="A new title", url=None, keywords=["new"])
    rows["DEPENDS_ON.Topic"][0].update(source="t1", target="t2")
    rows["CANDIDATE_DEPENDENCY.Topic"][1]["weight"] = 0.25
    return rows


@pytest.fixture
def database(empty_neo4j, neo4j_graph):
    return Database(empty_neo4j, neo4j_graph)


@pytest.fixture
def tiny_batches(monkeypatch):
    monkeypatch.setattr(publishing, "BATCH_ROWS", 3)


def at_step(number, action):
    """A progress callback that acts once, after that many transactions."""
    steps = []

    def progress(*_):
        steps.append(1)
        if len(steps) == number:
            action()

    return progress


def die():
    raise Killed


def test_a_first_publish_writes_every_row_and_says_so(database):
    assert database.graph.marker() is None
    reports = []
    written = database.publish(sample_rows(), progress=lambda *report: reports.append(report))
    assert database.contents() == expected(sample_rows())
    assert reports[-1] == (written, written) == (len(expected(sample_rows())),) * 2
    assert database.graph.marker() == Marker("atlas", *database.generations, unfinished=False)
    constrained = database.ask("SHOW CONSTRAINTS YIELD labelsOrTypes RETURN labelsOrTypes[0] AS label")
    assert {row["label"] for row in constrained} >= set(NODES)


@pytest.mark.parametrize("remember", [True, False], ids=["from the last generation", "from the database"])
def test_publishing_again_writes_only_the_difference(database, remember):
    database.publish(sample_rows())
    assert database.publish(sample_rows(), remember=remember) == 0
    one_change = sample_rows()
    one_change["LINKED"][2]["weight"] = 0.125
    assert database.publish(one_change, remember=remember) == 1
    assert database.contents() == expected(one_change)
    database.publish(next_generation(), remember=remember)
    assert database.contents() == expected(next_generation())


def test_a_known_generation_spares_reading_the_database(database, monkeypatch):
    database.publish(sample_rows())
    monkeypatch.delattr(publishing, "read_tables")
    database.publish(next_generation())
    assert database.contents() == expected(next_generation())


def test_the_database_is_read_back_whole_across_pages(database, monkeypatch):
    monkeypatch.setattr("conceptatlas_graphdb.neo4j.tables._PAGE_NODES", 3)
    database.publish(sample_rows())
    assert database.publish(sample_rows(), remember=False) == 0


def test_any_run_of_generations_ends_as_its_last(database):
    some = {label: st.sets(st.sampled_from([row["id"] for row in sample_rows()[label]])) for label in NODES}

    @settings(max_examples=6)
    @given(st.fixed_dictionaries(some), st.sampled_from([sample_rows, next_generation]), st.booleans())
    def publish_next(dropped, make_rows, remember):
        rows = without(make_rows(), **dropped)
        database.publish(rows, remember=remember)
        assert database.contents() == expected(rows)

    publish_next()


def test_readers_see_whole_documents_and_no_cycle_at_every_step(database, tiny_batches):
    def documents():
        names = ("document", "map_concepts", "map_links", "document_topics")
        ids = ("attention", "probing", "gpt")
        return {id_: [database.graph.run(name, id=id_) for name in names] for id_ in ids}

    def look(*_):
        assert database.graph.marker().unfinished
        assert not database.graph.cypher("MATCH (n)-[:DEPENDS_ON*]->(n) RETURN n").rows
        seen.append(documents())

    database.publish(sample_rows())
    before, seen = documents(), []
    database.publish(next_generation(), progress=look)
    after = documents()
    assert any(state not in (before, after) for state in seen)
    for state in seen:
        assert all(state[id_] in (before[id_], after[id_]) for id_ in state)


@pytest.mark.parametrize("returns", [False, True], ids=["to the next generation", "there and back"])
def test_an_answer_that_a_publish_overtook_is_never_given(database, embedded, monkeypatch, returns):
    def overtaken(name):
        monkeypatch.undo()
        database.publish(next_generation())
        rows = database.graph.run(name)
        if returns:
            database.publish(sample_rows())
        return rows

    database.publish(sample_rows())
    reader = OneGeneration(database.graph, "atlas", *database.generations, lambda: embedded)
    monkeypatch.setattr(database.graph, "run", overtaken)
    assert reader.run("node_counts") == embedded.run("node_counts")


@pytest.mark.parametrize("step", [1, 6, 9])
@pytest.mark.parametrize("then", [next_generation, sample_rows])
def test_a_publish_that_was_cut_off_is_finished_by_the_next(database, tiny_batches, step, then):
    database.publish(sample_rows())
    with pytest.raises(Killed):
        database.publish(next_generation(), progress=at_step(step, die))
    assert database.graph.marker().unfinished
    database.publish(then())
    assert database.contents() == expected(then())
    assert not database.graph.marker().unfinished


def test_a_commit_whose_answer_was_lost_is_not_applied_twice(database, tiny_batches, monkeypatch):
    commit, commits = neo4j.Transaction._commit, []

    def lose_every_other_answer(transaction):
        commit(transaction)
        commits.append(1)
        if len(commits) % 2:
            raise neo4j.exceptions.IncompleteCommit("the connection broke")

    monkeypatch.setattr(neo4j.Transaction, "_commit", lose_every_other_answer)
    database.publish(sample_rows())
    assert len(commits) > 20
    assert database.contents() == expected(sample_rows())


def test_a_later_publisher_takes_over_from_an_earlier_one(database, tiny_batches):
    with pytest.raises(GraphConflictError, match="taken over"):
        database.publish(sample_rows(), progress=at_step(9, lambda: database.publish(next_generation())))
    assert database.contents() == expected(next_generation())
    assert not database.graph.marker().unfinished


def test_a_read_that_a_later_publisher_broke_is_told_as_a_takeover(database, monkeypatch):
    def broken_read(connection, patience):
        monkeypatch.undo()
        database.publish(next_generation())
        connection.read("RETURN 1 / 0")

    monkeypatch.setattr(publishing, "read_tables", broken_read)
    with pytest.raises(GraphConflictError, match="taken over"):
        database.publish(sample_rows())
    assert database.contents() == expected(next_generation())


def test_publishers_that_race_leave_one_generation_whole(database, tiny_batches):
    contenders = [sample_rows(), next_generation(), sample_rows()]
    for _ in range(3):
        clear_neo4j(database.server)
        with ThreadPoolExecutor(3) as pool:
            outcomes = [pool.submit(database.publish, rows) for rows in contenders]
        assert all(isinstance(outcome.exception(), GraphConflictError | None) for outcome in outcomes)
        marker = database.graph.marker()
        [winner, *_] = [rows for rows in contenders if str(hash(str(rows))) == marker.generation]
        assert not marker.unfinished
        assert database.contents() == expected(winner)


def test_another_atlas_is_refused_until_the_marker_is_deleted(database):
    database.publish(sample_rows())
    marker = database.graph.marker()
    with pytest.raises(GraphConflictError, match="holds another atlas") as raised:
        database.publish(next_generation(), atlas_id="other")
    assert (database.contents(), database.graph.marker()) == (expected(sample_rows()), marker)
    database.ask(str(raised.value).rpartition("there: ")[2])
    database.publish(next_generation(), atlas_id="other")
    assert database.contents() == expected(next_generation())


def test_a_first_publish_overwrites_no_node_that_was_there(database):
    database.ask("CREATE (:Document {id: 'bert', title: 'Mine'}), (:Document {id: 7}), (:Author {id: 'me'})")
    theirs = database.contents()
    with pytest.raises(GraphConflictError, match=r"Document nodes .*'bert'"):
        database.publish(sample_rows())
    assert (database.contents(), database.graph.marker()) == (theirs, None)
    rows = without(sample_rows(), Document=["bert"])
    database.publish(rows)
    assert database.contents() == theirs | expected(rows)


@pytest.mark.parametrize("remember", [True, False])
def test_what_a_user_added_is_left_alone(database, remember):
    database.publish(sample_rows())
    database.ask("""
        MATCH (paper:Document {id: 'attention'}), (t2:Topic {id: 't2'}), (t1:Topic {id: 't1'})
        MATCH ()-[link:LINKED {document: 'attention'}]->()
        SET paper.stars = 5, paper:Read, link.checked = true
        CREATE (t2)-[:DEPENDS_ON {by: 'me'}]->(t1), (paper)-[:MENTIONS {by: 'me'}]->(:Concept {id: 'mine'}),
               (:Note {text: 'good'})-[:ABOUT {by: 'me'}]->(paper)""")
    database.publish(next_generation(), remember=remember)
    assert database.ask("MATCH (d:Read) RETURN d.stars, d.title") == [
        {"d.stars": 5, "d.title": "A new title"}
    ]
    assert database.ask("MATCH ()-[l {checked: true}]->() RETURN l.phrase AS p") == [{"p": "helps"}]
    assert database.ask("MATCH ()-[r {by: 'me'}]->() RETURN count(*) AS n") == [{"n": 3}]
    assert database.ask("MATCH ({id: 't2'})-[r:DEPENDS_ON]->() RETURN r.by AS by") == [{"by": "me"}]


def test_a_removed_node_keeps_a_users_notes_and_has_them_when_it_returns(database):
    database.publish(sample_rows())
    database.ask("MATCH (d:Document {id: 'odd'}) CREATE (:Note)-[:ABOUT]->(d)")
    database.ask("MATCH (c:Concept {id: 'merge-step'}) SET c.stars = 5")
    annotated = database.contents()
    database.publish(next_generation())
    assert database.contents() - expected(next_generation()) == {
        frozen({"_label": "Note"}),
        frozen({"_label": "RemovedDocument", "id": "odd"}),
        frozen({"_label": "RemovedConcept", "id": "merge-step", "stars": 5}),
        frozen(
            {
                "_type": "ABOUT",
                "_source": {"_label": "Note", "id": None},
                "_target": {"_label": "RemovedDocument", "id": "odd"},
            }
        ),
    }
    database.publish(sample_rows())
    assert database.contents() == annotated


@pytest.mark.parametrize("remember", [True, False])
def test_a_users_properties_on_edges_of_every_type_outlive_them_and_return(database, remember):
    database.publish(sample_rows())
    database.ask("MATCH ()-[r]->() SET r.note = elementId(r)")
    annotated, notes = database.contents(), "MATCH ()-[r]->() RETURN r.note AS note ORDER BY note"
    written = database.ask(notes)
    database.publish({key: [] for key in sample_rows()}, remember=remember)
    assert database.ask(notes) == written
    left = database.ask(
        "MATCH ()-[r]->() UNWIND keys(r) AS key RETURN DISTINCT key, left(type(r), 8) AS type"
    )
    assert {(row["key"], row["type"]) for row in left} == {
        (key, "REMOVED_") for key in ("note", "document", "method")
    }
    database.publish(sample_rows(), remember=remember)
    assert database.contents() == annotated


@pytest.mark.parametrize("when", ["before the publish", "during it"])
def test_a_users_node_with_an_id_that_the_atlas_gains_is_never_overwritten(database, tiny_batches, when):
    def create():
        database.ask("CREATE (:Document {id: 'gpt', title: 'Mine'})")

    database.publish(sample_rows())
    if when == "before the publish":
        create()
    else:
        with pytest.raises(GraphConflictError, match="by hand"):
            database.publish(next_generation(), progress=at_step(1, create))
    before = database.contents()
    with pytest.raises(GraphConflictError, match=r"Document nodes .*'gpt'"):
        database.publish(next_generation())
    assert database.contents() == before
    database.ask("MATCH (d:Document {id: 'gpt'}) SET d.id = 'my-gpt'")
    database.publish(next_generation())
    mine = frozen({"_label": "Document", "id": "my-gpt", "title": "Mine"})
    assert database.contents() == expected(next_generation()) | {mine}


def test_a_users_property_whose_name_the_schema_has_since_taken_is_kept(database):
    database.publish(sample_rows())
    database.ask("MATCH (m:_Atlas), (c:Concept {id: 'bert'}) REMOVE m.format SET c.definition = 'mine'")
    rows = sample_rows()
    for concept in rows["Concept"]:
        concept["definition"] = "theirs"
    for _ in range(2):
        database.publish(rows, remember=False)
        found = database.ask("MATCH (c:Concept {id: 'bert'}) RETURN [c.definition, c.my_definition] AS both")
        assert found == [{"both": ["theirs", "mine"]}]


@pytest.mark.parametrize("remember", [True, False])
def test_nothing_holds_a_removed_papers_text_however_it_was_annotated(database, remember):
    rows = sample_rows()
    next(row for row in rows["Document"] if row["id"] == "attention").update(
        title="SECRET", abstract="SECRET", keywords=["SECRET"]
    )
    for concept in rows["Concept"]:
        concept.update(definition="SECRET", defined_in="attention")
    for link in (row for row in rows["LINKED"] if row["document"] == "attention"):
        link["phrase"] = "SECRET"
    database.publish(rows)
    database.ask("MATCH (n) OPTIONAL MATCH (n)-[r]->() SET n.seen = true, r.seen = true")
    database.publish(
        without(sample_rows(), Document=["attention"], Concept=["merge-step"]), remember=remember
    )
    assert database.ask("MATCH (d:RemovedDocument) RETURN d") == [{"d": {"id": "attention", "seen": True}}]
    assert "SECRET" not in str(database.contents())


def test_what_a_user_deleted_is_restored(database):
    database.publish(sample_rows())
    database.ask("MATCH (c:Concept {id: 'attention'}) DETACH DELETE c")
    database.publish(sample_rows())
    assert database.contents() == expected(sample_rows())


def test_comparing_with_the_database_restores_overwritten_values(database):
    database.publish(sample_rows())
    database.ask("MATCH (d:Document {id: 'bert'}) SET d.year = 'soon', d.title = 7, d.keywords = 'a'")
    assert database.publish(sample_rows(), remember=False) == 1
    assert database.contents() == expected(sample_rows())


def test_a_name_too_long_to_index_is_refused_before_anything_is_written(database):
    rows = sample_rows()
    rows["Author"][0]["name"] = "é" * 5000
    with pytest.raises(TableError, match=r"Author name .* too long"):
        database.publish(rows)
    assert database.ask("MATCH (n) RETURN n") == []


def test_a_publish_outlives_a_crash_and_restart_of_neo4j(database, tiny_batches, monkeypatch):
    monkeypatch.setattr(publishing, "PATIENCE_SECONDS", 400)
    with ThreadPoolExecutor(1) as pool:

        def crash():
            database.server.kill()
            with pytest.raises(GraphUnavailableError, match="Cannot reach Neo4j"):
                database.graph.run("topics")
            pool.submit(database.server.start)

        database.publish(sample_rows(), progress=at_step(9, crash))
    assert database.contents() == expected(sample_rows())
