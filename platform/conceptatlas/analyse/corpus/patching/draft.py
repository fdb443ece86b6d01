"""Patches in the making, and the corpus as they leave it."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits
from conceptatlas.analyse.corpus.joining.concepts import Tables, Tally, years_of_ideas
from conceptatlas.analyse.corpus.joining.rows import numbers, with_columns
from conceptatlas.analyse.stages import WHOLE_CORPUS
from conceptatlas.analyse.task import Inputs
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.corpus_tables import SCHEMAS
from conceptatlas.store.layers import Layers, Patch, Rows, StoredPatches, as_outputs
from conceptatlas_ml.phrases.ids import IS_TERM


class Draft:
    def __init__(self, artifacts: Mapping[str, Artifact]) -> None:
        self.artifacts, self.base = artifacts, Corpus(artifacts["corpus"])
        self._earlier = artifacts.get("merges") or artifacts.get("arrivals")
        self._own: dict[str, Patch] = {}
        self.patches = ChainMap(self._own, cast(Any, StoredPatches(self._earlier)))
        self.summary: dict[str, Any] = (
            self._earlier.json("summary") if self._earlier else dict(self.base.summary)
        )

    @classmethod
    def of(cls, inputs: Inputs) -> "Draft":
        """It starts from the patches of `merges` or `arrivals`, where one is an input."""
        return cls({name: inputs.one(name) for name in WHOLE_CORPUS if name in inputs})

    def outputs(self) -> dict[str, Any]:
        return as_outputs(self._own, self._earlier) | {"summary.json": self.summary}

    def concept_edits(self, steps: Sequence[Sequence[str]]) -> tuple[pa.Array, ConceptEdits]:
        """The concepts' ids, and the refresh's edits followed by these."""
        arrivals = self.artifacts.get("arrivals")
        unedited = Corpus(self.artifacts["corpus"], StoredPatches(arrivals), self.summary)
        edits = ConceptEdits(**self.artifacts["corpus"].json("edits")).following(
            steps, lambda name: None if unedited.row_of("concepts", name) is None else name
        )
        return unedited.column("concepts", "id"), edits

    def corpus(self) -> Corpus:
        """As it is now. It keeps the columns that it reads, so take another after a change to them."""
        return Corpus(self.artifacts["corpus"], self.patches, self.summary)

    def table(self, name: str, columns: Sequence[str] | None = None, owners: Rows | None = None) -> pa.Table:
        """`name` is a stage's and a table's, or a table's of the corpus."""
        stage, _, table = name.rpartition(".")
        layers = Layers(stage or "corpus", self.artifacts[stage or "corpus"], self.patches)
        return layers.table(table, columns or SCHEMAS[table].names, owners)

    def put(self, name: str, table: pa.Table, owners: Rows | None = None) -> None:
        if name in SCHEMAS:
            name, table = f"corpus.{name}", table.select(SCHEMAS[name].names).cast(SCHEMAS[name])
        new, old = Patch(table, owners), self.patches.get(name)
        self.patches[name] = new if old is None else new.over(old)

    def put_occurrences(self, documents: Rows, tables: Tables) -> None:
        """These documents' mentions, uses and maps, and what that does to the concepts' counts."""
        size, years = self.summary["concepts"], np.zeros(self.summary["documents"])
        years[documents] = years_of_ideas(self.table("documents", ["year", "role"], documents))
        former = {
            name: self.table(name, ["document", "concept"], documents) for name in ("uses", "map_concepts")
        }
        old, new = Tally(size).add(former, years), Tally(size).add(tables, years)
        rows = np.flatnonzero(old.in_maps + old.in_texts + new.in_maps + new.in_texts)
        concepts = self.table("concepts", owners=rows)
        in_maps = numbers(concepts, "documents") + (new.in_maps - old.in_maps)[rows]
        in_texts = np.maximum(numbers(concepts, "uses") + (new.in_texts - old.in_texts)[rows], in_maps)
        first_year = np.fmin(numbers(concepts, "first_year"), new.first_year[rows])
        counted = {
            "documents": in_maps,
            "uses": in_texts,
            "first_year": pa.array(first_year, mask=np.isnan(first_year)),
            "listed": (in_maps > 0) | ((in_texts > 1) & (numbers(concepts, "termhood") >= IS_TERM)),
        }
        self.put("concepts", with_columns(concepts, **counted), rows)
        for name, table in tables.items():
            self.put(name, table, documents)
