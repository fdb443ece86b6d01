from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from unittest.mock import patch

import neo4j
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptatlas_graphdb.errors import GraphConflictError, GraphUnavailableError, TableError
from conceptatlas_graphdb.neo4j import publish as publishing
from conceptatlas_graphdb.neo4j import shares, writing
from conceptatlas_graphdb.neo4j.difference import difference
from conceptatlas_graphdb.neo4j.marker import Marker
from conceptatlas_graphdb.neo4j.one_generation import OneGeneration
from conceptatlas_graphdb.neo4j.tables import StoredParts, read_tables
from conceptatlas_graphdb.parts import WholeTables
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES
from tests.graphdb.sample import next_generation, sample_rows, to_tables, without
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
        parts = self.generations[generation] = WholeTables(to_tables(rows))
        previous = self.generations.get if remember else {}.get
        return publishing.publish(
            self.graph, parts, atlas_id=atlas_id, generation=generation, previous=previous, **options
        )

    def change(self, old, new):
        return publishing.publish_change(
            self.graph,
            difference(to_tables(old), to_tables(new)),
            atlas_id="atlas",
            earlier=str(hash(str(old))),
            generation=str(hash(str(new))),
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


@pytest.fixture
def database(empty_neo4j, neo4j_graph):
    return Database(empty_neo4j, neo4j_graph)


@pytest.fixture
def tiny_batches(monkeypatch):
    monkeypatch.setattr(shares, "BATCH_ROWS", 3)
    monkeypatch.setattr("conceptatlas_graphdb.parts.BLOCK_DOCUMENTS", 4)


@contextmanager
def after_each_step(action):
    """It is given the number of transactions that shares have made, and its own do not count."""
    write, steps, acting = writing.write, count(1), []

    def counted(connection, work):
        result = write(connection, work)
        if result is True and not acting:
            acting.append(True)
            action(next(steps))
            acting.clear()
        return result

    with patch.object(writing, "write", counted):
        yield


def at_step(number, action):
    return after_each_step(lambda step: step == number and action())


def die():
    raise Killed


def test_a_first_publish_writes_every_row_and_says_so(database):
    assert database.graph.marker() is None
    assert database.publish(sample_rows()) == len(expected(sample_rows()))
    assert database.contents() == expected(sample_rows())
    assert database.ask("MATCH (m:_Atlas) RETURN m.id") == [{"m.id": "marker"}]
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
    monkeypatch.delattr(StoredParts, "rows")
    database.publish(next_generation())
    assert database.contents() == expected(next_generation())


def test_the_database_is_read_back_whole_across_pages(database, monkeypatch):
    monkeypatch.setattr("conceptatlas_graphdb.neo4j.tables._PAGE_NODES", 3)
    database.publish(sample_rows())
    assert not any(difference(read_tables(database.graph.connection, 0), to_tables(sample_rows())).values())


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
        names = ("map_concepts", "map_links", "document_topics")
        ids, run = ("attention", "probing", "gpt"), database.graph.run
        return {
            id_: [run(name, ids=[id_]) for name in ("documents", "document_authors")]
            + [run(name, id=id_) for name in names]
            for id_ in ids
        }

    def look(*_):
        assert database.graph.marker().unfinished
        assert not database.graph.cypher("MATCH (n)-[:DEPENDS_ON*]->(n) RETURN n").rows
        seen.append(documents())

    database.publish(sample_rows())
    before, seen = documents(), []
    with after_each_step(look):
        database.publish(next_generation())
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
    reader = OneGeneration(database.graph, "atlas", *database.generations, lambda: embedded, lambda: False)
    monkeypatch.setattr(database.graph, "run", overtaken)
    assert reader.run("node_counts") == embedded.run("node_counts")


@pytest.mark.parametrize(("step", "then"), [(1, sample_rows), (6, next_generation), (9, sample_rows)])
def test_a_publish_that_was_cut_off_is_finished_by_the_next(database, tiny_batches, step, then):
    database.publish(sample_rows())
    with pytest.raises(Killed), at_step(step, die):
        database.publish(next_generation())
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


@pytest.mark.parametrize("remember", [True, False])
def test_shares_may_be_cut_off_and_written_twice_at_once(database, tiny_batches, remember):
    def workers(each, held):
        def write(share):
            return shares.write_share(database.graph.connection, share, new, database.generations.get(held))

        with suppress(Killed), at_step(1, die):
            write(each[0])
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(write, [share for share in each for _ in range(2)]))[::2]

    database.publish(sample_rows())
    new = WholeTables(to_tables(next_generation()))
    database.publish(next_generation(), remember=remember, workers=workers)
    assert database.contents() == expected(next_generation())


def test_a_small_change_comes_whole_with_its_marker_or_not_at_all(database, monkeypatch):
    def dying(transaction, statements):
        writing.apply(transaction, statements)
        raise Killed

    old, new = sample_rows(), next_generation()
    database.publish(old)
    database.ask("MATCH (d:Document {id: 'odd'})-[m:MENTIONS]->() SET d.stars = 5, m.seen = true")
    annotated = database.contents()
    assert database.change(new, old) is None
    with pytest.raises(Killed), patch.object(publishing, "apply", dying):
        database.change(old, new)
    assert (database.contents(), database.graph.marker().holds) == (annotated, str(hash(str(old))))
    assert database.change(old, new) > 10
    assert database.contents() > expected(new)
    assert database.graph.marker() == Marker("atlas", str(hash(str(new))), unfinished=False)
    database.change(new, old)
    assert database.contents() == annotated
    monkeypatch.delattr(publishing, "blocks_of")
    assert database.publish(old) == 0


@pytest.mark.parametrize(
    "by_hand", ["CREATE (:Concept {id: 'gpt'})", "MATCH ()-[l:LINKED {document: 'probing'}]->() DELETE l"]
)
def test_a_small_change_that_meets_a_change_by_hand_writes_nothing(database, by_hand):
    database.publish(sample_rows())
    database.ask(by_hand)
    before = database.contents()
    assert database.change(sample_rows(), next_generation()) is None
    assert (database.contents(), database.graph.marker().holds) == (before, None)


def test_a_reader_waits_for_a_publish_that_is_running(database):
    def is_coming():
        return not database.publish(sample_rows())

    database.publish(next_generation())
    reader = OneGeneration(database.graph, "atlas", str(hash(str(sample_rows()))), die, is_coming)
    assert reader.run("documents", ids=["odd"])


def test_a_later_publisher_takes_over_from_an_earlier_one(database, tiny_batches):
    with (
        pytest.raises(GraphConflictError, match="taken over"),
        at_step(9, lambda: database.publish(next_generation())),
    ):
        database.publish(sample_rows())
    assert database.contents() == expected(next_generation())
    assert not database.graph.marker().unfinished


def test_a_read_that_a_later_publisher_broke_is_told_as_a_takeover(database, monkeypatch):
    def broken_read(parts, ids, keys):
        monkeypatch.undo()
        database.publish(next_generation())
        parts.connection.read("RETURN 1 / 0")

    database.ask("CREATE (:Venue {id: 'gone', _atlas: true})")
    monkeypatch.setattr(StoredParts, "rows", broken_read)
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
        with pytest.raises(GraphConflictError, match=r"Document nodes .*'gpt'"), at_step(1, create):
            database.publish(next_generation())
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
    for year in range(2):
        rows["Work"][0]["year"] = year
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
    database.ask("MATCH (m:_Atlas) SET m.generation = 'another'")
    assert database.publish(sample_rows(), remember=False) == 1
    assert database.contents() == expected(sample_rows())


def test_a_name_too_long_to_index_is_refused_before_anything_is_written(database):
    rows = sample_rows()
    rows["Author"][0]["name"] = "é" * 5000
    with pytest.raises(TableError, match=r"Author name .* too long"):
        database.publish(rows)
    assert database.ask("MATCH (n) RETURN n") == []


def test_a_publish_outlives_a_crash_and_restart_of_neo4j(database, tiny_batches, monkeypatch):
    monkeypatch.setattr(writing, "PATIENCE_SECONDS", 400)
    with ThreadPoolExecutor(1) as pool:

        def crash():
            database.server.kill()
            with pytest.raises(GraphUnavailableError, match="Cannot reach Neo4j"):
                database.graph.run("topics")
            pool.submit(database.server.start)

        with at_step(9, crash):
            database.publish(sample_rows())
    assert database.contents() == expected(sample_rows())
