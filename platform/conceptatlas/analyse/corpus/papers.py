"""Each paper's role, what it introduced, and the arrays from which reading lists are scored."""

from dataclasses import fields
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.reading.aboutness import aboutness
from conceptatlas_ml.reading.claims import Mentions, Uses, citing_uses, find_claims
from conceptatlas_ml.reading.introductions import uptake_of
from conceptatlas_ml.reading.role_names import Role
from conceptatlas_ml.reading.roles import is_outline, minor_tracks, roles_of, with_unmarked_reports
from conceptatlas_ml.reading.text_citations import YEAR_OF_CITATION, cited_keys, key_of, text_citations
from conceptatlas_ml.reading.timeline import UNDATED, Timeline, whole_years
from conceptatlas_ml.reading.trend import trends
from conceptatlas_ml.retrieval.postings import Postings

_INTRODUCE_NOTHING = (Role.NOTICE, Role.SURVEY, Role.TUTORIAL, Role.REPORT)


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    years = whole_years(corpus.array("documents", "year"))
    roles = roles_of(
        corpus.column("documents", "title"),
        corpus.column("texts", "abstract"),
        corpus.column("documents", "booktitle"),
    )
    venues = _codes(corpus.column("documents", "venue"))
    roles = with_unmarked_reports(roles, venues)
    rows = _listed_uses(corpus)
    uses = Uses(*(corpus.array("uses", name)[rows] for name in ("document", "concept", "in_title")))
    timeline = Timeline.of(uses.concept, years[uses.document])
    is_name = pc.match_substring_regex(corpus.column("concepts", "name"), r"\p{Lu}")
    is_phrase = pc.match_substring(corpus.column("concepts", "id"), "-").to_numpy(zero_copy_only=False)
    # One word inside a longer phrase is seldom an idea by itself.
    stands_alone = (corpus.array("uses", "whole")[rows] > 0) | (uses.in_title & is_phrase[uses.concept])
    claims = find_claims(
        uses,
        _whole_mentions(corpus, uses),
        timeline,
        years=years,
        texts=corpus.texts(),
        is_name=is_name.to_numpy(zero_copy_only=False),
        eligible=~np.isin(roles, _INTRODUCE_NOTHING)[uses.document] & stands_alone,
    )
    citing = citing_uses(
        claims, uses, corpus.array("citations", "source"), corpus.array("citations", "target"), years
    )
    weights = uptake_of(claims, timeline, citing, UNDATED).introduced
    by_document, by_concept = _postings(corpus, uses, _aboutness(corpus, uses, rows))
    introduces = {"document": claims.document, "concept": claims.concept, "weight": weights}
    return {
        "documents.parquet": pa.table({"role": pa.array([role.label for role in Role]).take(roles)}),
        "introduces.parquet": pa.table({name: column[weights > 0] for name, column in introduces.items()}),
        "years.npy": years,
        "roles.npy": roles,
        "venues.npy": venues,
        "languages.npy": _codes(corpus.column("documents", "language")),
        "minor.npy": minor_tracks(corpus.column("documents", "booktitle")),
        "outlines.npy": is_outline(corpus.column("documents", "booktitle")),
        **_arrays("authors", _authors(corpus)),
        # Copied, since a question maps these at once, while converting a column makes pyarrow import pandas.
        "citing.npy": corpus.array("citations", "source"),
        "cited.npy": corpus.array("citations", "target"),
        "citation_counts.npy": np.nan_to_num(corpus.array("documents", "citation_count")).astype(np.int64),
        "title_lengths.npy": _title_lengths(corpus),
        "trends.npy": trends(uses, timeline, years),
        **_arrays("topics", Postings.of_rows(corpus.matrix("mixtures", "weight"))),
        "volumes.npy": _codes(corpus.column("documents", "booktitle")),
        **_arrays("claims", claims),
        **_arrays("uses", timeline),
        **_arrays("citing", citing),
        **_arrays("by_document", by_document),
        **_arrays("by_concept", by_concept),
        **_text_citations(corpus, years, by_document),
    }


def _listed_uses(corpus: Corpus) -> NDArray[Any]:
    document, concept = corpus.array("uses", "document"), corpus.array("uses", "concept")
    rows = np.flatnonzero(corpus.array("concepts", "listed")[concept])
    return rows[np.argsort(document[rows].astype(np.int64) << 32 | concept[rows], kind="stable")]


def _whole_mentions(corpus: Corpus, uses: Uses) -> Mentions:
    whole = np.flatnonzero(~corpus.array("mentions", "nested"))
    use = uses.find(corpus.array("mentions", "document")[whole], corpus.array("mentions", "concept")[whole])
    rows = whole[use >= 0]
    return Mentions(
        use[use >= 0], corpus.array("mentions", "start")[rows], corpus.array("mentions", "end")[rows]
    )


def _aboutness(corpus: Corpus, uses: Uses, rows: NDArray[Any]) -> NDArray[np.float32]:
    def by_use(table: str, chosen: NDArray[Any] | slice, values: NDArray[Any]) -> NDArray[np.float32]:
        use = uses.find(corpus.array(table, "document")[chosen], corpus.array(table, "concept")[chosen])
        greatest = np.zeros(len(rows), np.float32)
        np.maximum.at(greatest, use[use >= 0], values[use >= 0].astype(np.float32))
        return greatest

    titled = np.flatnonzero(corpus.array("mentions", "sentence") == 0)
    covered = corpus.array("mentions", "end")[titled] - corpus.array("mentions", "start")[titled]
    # Inside a longer phrase, the title is about something narrower.
    covered = np.where(corpus.array("mentions", "nested")[titled], covered / 3, covered)
    return aboutness(
        title_share=by_use("mentions", titled, covered)
        / np.maximum(_title_lengths(corpus)[uses.document], 1),
        map_weight=by_use("map_concepts", slice(None), corpus.array("map_concepts", "weight")),
        count=corpus.array("uses", "count")[rows],
        sentences=corpus.array("documents", "sentences")[uses.document],
        first_sentence=corpus.array("uses", "first_sentence")[rows],
    )


def _authors(corpus: Corpus) -> Postings:
    from scipy.sparse import csr_array

    document, author = corpus.array("authorships", "document"), corpus.array("authorships", "author")
    shape = (len(corpus.column("documents", "id")), len(corpus.column("authors", "id")))
    return Postings.of_rows(csr_array((np.ones(len(document)), (document, author)), shape=shape))


def _title_lengths(corpus: Corpus) -> NDArray[Any]:
    return np.asarray(pc.utf8_length(corpus.column("documents", "title")).fill_null(0).to_numpy())


def _postings(corpus: Corpus, uses: Uses, about: NDArray[np.float32]) -> tuple[Postings, Postings]:
    """The same matrix twice: each paper's concepts, and each concept's papers."""
    from scipy.sparse import csr_array

    shape = (len(corpus.column("documents", "id")), len(corpus.column("concepts", "id")))
    matrix = csr_array((about, (uses.document, uses.concept)), shape=shape)
    return Postings.of_rows(matrix), Postings.of_rows(matrix.T)


def _text_citations(corpus: Corpus, years: NDArray[Any], about: Postings) -> dict[str, NDArray[Any]]:
    texts = corpus.texts().column
    rows = pc.indices_nonzero(pc.match_substring_regex(texts, YEAR_OF_CITATION))
    citations = dict(zip(rows.to_pylist(), map(cited_keys, texts.take(rows).to_pylist()), strict=True))
    # Only the papers whose first author and year are cited at all need a key.
    wanted = {(surname, year) for keys in citations.values() for surname, _, year in keys}
    authors = corpus.column("documents", "authors").fill_null([])
    leaders = pc.utf8_lower(pc.binary_join(pc.list_slice(authors, 0, 1), "")).fill_null("").to_pylist()
    papers = [
        paper
        for paper, (leader, year) in enumerate(zip(leaders, years.tolist(), strict=True))
        if paper in citations or (leader.rpartition(" ")[2], year) in wanted
    ]
    teams = authors.take(pa.array(papers, pa.int64())).to_pylist()
    keys = {paper: key_of(team, int(years[paper])) for paper, team in zip(papers, teams, strict=True)}
    citing, cited = text_citations(citations, keys, about)
    return {"named_by.npy": citing, "named.npy": cited}


def _codes(names: pa.Array) -> NDArray[np.int32]:
    """A number for each distinct name, and 0 for none."""
    names = names.fill_null("")
    codes = pc.utf8_lower(names).dictionary_encode().indices.to_numpy() + 1
    return np.where(pc.equal(names, "").to_numpy(zero_copy_only=False), 0, codes).astype(np.int32)


def _arrays(prefix: str, columns: Any) -> dict[str, NDArray[Any]]:
    return {f"{prefix}_{field.name}.npy": getattr(columns, field.name) for field in fields(columns)}
