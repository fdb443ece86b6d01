"""Each paper's role, how far it is about each concept, and what it introduced or teaches."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from conceptatlas.analyse.corpus.teaching import teaches
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.papers.aboutness import aboutness
from conceptatlas_ml.papers.introductions import Mentions, Uses, introductions
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.papers.roles import roles_of
from conceptatlas_ml.papers.timeline import whole_years

Values = NDArray[Any]
_INTRODUCE_NOTHING = (Role.NOTICE, Role.SURVEY, Role.TUTORIAL, Role.REPORT, Role.LESSON)


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    roles = roles_of(
        corpus.column("documents", "title"),
        corpus.column("texts", "abstract"),
        corpus.column("documents", "booktitle"),
        corpus.column("documents", "role"),
    )
    document, concept = corpus.array("uses", "document"), corpus.array("uses", "concept")
    rows = np.flatnonzero(corpus.array("concepts", "listed")[concept])
    rows = rows[np.argsort(document[rows].astype(np.int64) << 32 | concept[rows], kind="stable")]
    uses = Uses(document[rows], concept[rows], corpus.array("uses", "in_title")[rows])

    def edges(weights: Values) -> pa.Table:
        return pa.table({"document": uses.document, "concept": uses.concept, "weight": weights}).filter(
            weights > 0
        )

    return {
        "roles.npy": roles,
        "documents.parquet": pa.table({"role": pa.array([role.label for role in Role]).take(roles)}),
        "about.parquet": edges(_aboutness(corpus, uses, rows)),
        "introduces.parquet": pa.table(
            list(_introductions(corpus, uses, rows, roles)), names=["document", "concept", "weight"]
        ),
        "teaches.parquet": edges(teaches(corpus, uses, corpus.array("uses", "count")[rows], roles)),
    }


def _introductions(corpus: Corpus, uses: Uses, rows: Values, roles: Values) -> tuple[Values, ...]:
    is_name = pc.match_substring_regex(corpus.column("concepts", "name"), r"\p{Lu}")
    is_phrase = pc.match_substring(corpus.column("concepts", "id"), "-").to_numpy(zero_copy_only=False)
    # One word inside a longer phrase is seldom an idea by itself.
    stands_alone = (corpus.array("uses", "whole")[rows] > 0) | (uses.in_title & is_phrase[uses.concept])
    whole = np.flatnonzero(~corpus.array("mentions", "nested"))
    use = uses.find(corpus.array("mentions", "document")[whole], corpus.array("mentions", "concept")[whole])
    start, end = (corpus.array("mentions", name)[whole[use >= 0]] for name in ("start", "end"))
    ends = corpus.array("citations", "source"), corpus.array("citations", "target")
    return introductions(
        uses,
        Mentions(use[use >= 0], start, end),
        csr_array((np.ones(len(ends[0]), np.float32), ends), shape=(len(roles), len(roles))),
        years=whole_years(corpus.array("documents", "year")),
        texts=corpus.texts(),
        is_name=is_name.to_numpy(zero_copy_only=False),
        eligible=~np.isin(roles, _INTRODUCE_NOTHING)[uses.document] & stands_alone,
    )


def _aboutness(corpus: Corpus, uses: Uses, rows: Values) -> NDArray[np.float32]:
    def by_use(table: str, chosen: Values | slice, values: Values) -> NDArray[np.float32]:
        use = uses.find(corpus.array(table, "document")[chosen], corpus.array(table, "concept")[chosen])
        greatest = np.zeros(len(rows), np.float32)
        np.maximum.at(greatest, use[use >= 0], values[use >= 0].astype(np.float32))
        return greatest

    titled = np.flatnonzero(corpus.array("mentions", "sentence") == 0)
    covered = corpus.array("mentions", "end")[titled] - corpus.array("mentions", "start")[titled]
    # Inside a longer phrase, the title is about something narrower.
    covered = np.where(corpus.array("mentions", "nested")[titled], covered / 3, covered)
    title_lengths = pc.utf8_length(corpus.column("documents", "title")).fill_null(0).to_numpy()
    return aboutness(
        title_share=by_use("mentions", titled, covered) / np.maximum(title_lengths[uses.document], 1),
        map_weight=by_use("map_concepts", slice(None), corpus.array("map_concepts", "weight")),
        count=corpus.array("uses", "count")[rows],
        sentences=corpus.array("documents", "sentences")[uses.document],
        first_sentence=corpus.array("uses", "first_sentence")[rows],
    )
