"""Random queries, each with one right answer: wherever order counts, it is total."""

import re
from dataclasses import dataclass
from random import Random

from benchmarks.robustness.cypher.expressions import KINDS, Expressions
from benchmarks.robustness.cypher.tables import SIZES, node_id
from conceptatlas_graphdb.schema import EDGES, NODES

_AGGREGATES = [
    *(("integer", f) for f in ("count(*)", "count(<any>)", "count(DISTINCT <any>)", "sum(<integer>)")),
    *(
        ("integer", f)
        for f in ("sum(DISTINCT <integer>)", "size(collect(<any>))", "max(<integer>) - count(*)")
    ),
    *(("integer", f) for f in ("percentileDisc(<integer>, 0.5)", "percentileDisc(<integer>, 0.9)")),
    *(("string", f) for f in ("min(<string>)", "max(<string>)")),
    ("strings", "max(<strings>)"),
    ("float", "min(<float>)"),
    ("float", "1.0 * percentileCont(<integer>, 0.25)"),
]
# Their last digits depend on the order of the rows, so nothing may be made of them.
_INEXACT = ["avg(<number>)", "sum(<float>)", "stDev(<number>)", "stDevP(<integer>)"]
_REPEATABLE = re.compile(r"[^{\[|]*\bv\d[^{\[|]*")
_RUNS = ["*1..2", "*2", "*..2", "*0..1", "*0..2", "*1..3", "*2..2 {weight: 0.5}"]


@dataclass(frozen=True)
class Query:
    text: str
    is_ordered: bool = False


def generate(seed: int) -> Query:
    return _Writer(Random(seed)).query()


class _Writer:
    def __init__(self, random: Random) -> None:
        self._random, self._make = random, Expressions(random)
        self._variables: dict[str, str] = {}

    def query(self) -> Query:
        if self._chance(0.06):
            return Query(self._shortest())
        if self._chance(0.03):
            return Query(self._reaching())
        if self._chance(0.04):
            parts = [_Writer(self._random)._single_column() for _ in range(2)]
            return Query(self._random.choice([" UNION ", " UNION ALL "]).join(parts))
        text = self._unwind() if self._chance(0.1) else self._match(self._random.choice([0, 0, 1, 1, 2, 3]))
        onward = [
            self._onward,
            self._optional,
            self._unwind,
            self._top,
            self._grouping,
            self._call,
            self._collecting,
        ]
        for clause in self._random.choices(onward, k=self._random.choice([0, 0, 1, 1, 2])):
            text += " " + clause()
        return self._return(text)

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _value(self, kind: str, depth: int = 2) -> str:
        return self._make.of(kind, self._variables, depth)

    def _declare(self, kind: str) -> str:
        self._variables[name := self._make.name()] = kind
        return name

    def _nodes(self) -> list[str]:
        return [name for name, kind in self._variables.items() if kind in NODES]

    def _where(self, share: float = 0.4) -> str:
        """Most conditions are about stored values and let many rows pass, so that few answers are empty."""
        forms = ["<boolean>", "NOT <boolean>", "<boolean> OR <boolean>", "(<boolean>) IS NOT NULL"]
        forms += ["<number> <order> <number>", "<string> <order> <string>", "coalesce(<boolean>, true)"] * 2
        tests = [
            self._filled(form) for form in self._random.choices(forms, k=self._random.choice([1, 1, 1, 2]))
        ]
        return f" WHERE {' AND '.join(tests)}" if self._chance(share) else ""

    def _filled(self, template: str) -> str:
        return self._make.filled(template, self._variables, self._random.choice([0, 1, 1, 2]))

    def _id(self, label: str) -> str:
        return repr(node_id(label, self._random.randrange(min(SIZES[label], 20))))

    def _match(self, hops: int, start: str | None = None) -> str:
        """Only a short pattern starts from a whole table, so that the rows stay few."""
        label = (
            self._variables[start]
            if start
            else self._random.choice([*NODES, "Document", "Concept", "Concept"])
        )
        pinned = f" {{id: {self._id(label)}}}" if hops > 1 or self._variables or self._chance(0.2) else ""
        joins = [name for name, kind in self._variables.items() if kind == "integer"]
        if not start and joins and label == "Concept":
            pinned = f" {{uses: {joins[0]}, documents: 3}}"
        first = start or self._declare(label)
        text = f"({first})" if start else f"({first}:{label}{pinned})"
        at, met, whole, inside = first, [first], True, False
        run = self._random.choice(["star", "quantified"])
        for _ in range(hops):
            if inside and self._chance(0.3):
                at, whole = self._random.choice(met), False
                text += f", ({at})"
            arrow, label = self._relationship(
                self._variables[at], run if hops < 3 and (pinned or start) else ""
            )
            run = "" if "*" in arrow or "}" in arrow else run
            again = [name for name in self._nodes() if self._variables[name] == label]
            if again and self._chance(0.12):
                text += f"{arrow}({(at := self._random.choice(again))})"
            else:
                own = self._random.choice(
                    [f":{label}"] * 6 + ["", f":{label}|Topic", f":{label} WHERE @.id > 'c3'"]
                )
                at = self._declare(label)
                text += f"{arrow}({at}{own.replace('@', at)})"
            met.append(at)
            inside = True
        if whole and self._chance(0.15):
            text = f"{self._declare('path')} = {text}"
        return f"MATCH {text}{self._where()}"

    def _relationship(self, label: str, run: str) -> tuple[str, str]:
        if run and label in ("Concept", "Topic") and self._chance(0.4):
            if run == "star":
                inside = f"{self._declare('run')}{{}}" + self._random.choice(_RUNS)
                return self._make.step(label, inside, peers=True)[::2]
            inside = self._random.choice(["{}", "@{} WHERE @.weight > 0.3"]).replace("@", self._make.name())
            arrow, _, far = self._make.step(label, inside, peers=True)
            return arrow + self._random.choice(["{1,2}", "{2}", "{,2}"]), far
        name = self._make.name()
        inside = self._random.choice([*[name + "{}"] * 6, "{}", "{}|SIMILAR_TO", "{}|INCLUDES"])
        arrow, kind, far = self._make.step(label, inside)
        if name in inside:
            self._variables[name] = kind
        return (
            arrow.partition("[")[0] + arrow.partition("]")[2]
            if label == "Author" and name not in inside
            else arrow
        ), far

    def _few(self) -> str:
        """Cuts the rows down before a clause that multiplies them."""
        return self._top() + " " if self._variables else ""

    def _onward(self) -> str:
        few = self._few()
        start = self._random.choice(self._nodes()) if self._nodes() and self._chance(0.8) else None
        return few + self._match(self._random.choice([1, 1, 2] if start else [0, 1]), start)

    def _optional(self) -> str:
        if self._nodes() and self._chance(0.3) and len(self._variables) == 1:
            return "OPTIONAL " + self._match(1, self._nodes()[0])
        return (
            self._few()
            + "OPTIONAL "
            + self._match(self._random.choice([1, 1, 2]), next(iter(self._nodes()), None))
        )

    def _unwind(self) -> str:
        kind = self._random.choice(["string", "integer"])
        return f"UNWIND {self._value(kind + 's')} AS {self._declare(kind)}"

    def _sort(self, keys: list[str]) -> str:
        return "ORDER BY " + ", ".join(key + self._random.choice(["", " DESC", " ASC"]) for key in keys)

    def _page(self) -> str:
        return self._random.choice(
            [" LIMIT 1", " LIMIT 5", " LIMIT 12", " SKIP 2 LIMIT $number", " LIMIT 2 * 4"]
        )

    def _sortable(self) -> tuple[list[str], list[str]]:
        """Some variables, which are the only ones kept, and the keys that tell all their values apart."""
        names = [name for name, kind in self._variables.items() if kind in NODES or kind in KINDS[:-1]]
        kept = self._random.sample(names, min(len(names), self._random.choice([1, 2, 3])))
        self._variables = {name: self._variables[name] for name in kept}
        keys = [
            key
            for name in kept
            for key in ([f"{name}.id", f"labels({name})"] if name in self._nodes() else [name])
        ]
        return kept, [self._value("any", 1), *keys]

    def _top(self) -> str:
        kept, keys = self._sortable()
        distinct = "DISTINCT " if self._chance(0.3) else ""
        return f"WITH {distinct}{', '.join(kept)} {self._sort(keys)}{self._page()}{self._where(0.15)}"

    def _aggregates(self) -> list[tuple[str, str]]:
        chosen = self._random.choices(_AGGREGATES, k=self._random.choice([1, 2]))
        return [(kind, self._filled(template)) for kind, template in chosen]

    def _grouping(self) -> str:
        items = self._aggregates() + [("integer", self._value("integer", 1))] * self._chance(0.3)
        kept = self._nodes()[: self._random.choice([0, 1, 1, 2])]
        self._variables = {name: self._variables[name] for name in kept}
        named = [f"{text} AS {self._declare(kind)}" for kind, text in items]
        return f"WITH {', '.join(kept + named)}{self._where(0.3)}"

    def _collecting(self) -> str:
        kept, keys = self._sortable()
        group, item = kept[1:2], kept[0]
        distinct, part = self._random.choice(["", "DISTINCT "]), self._random.choice(["0..5", "-2..", "..3"])
        kind, self._variables = self._variables[item], {name: self._variables[name] for name in group}
        place, carried = self._declare("integer"), "".join(f"{name}, " for name in group)
        return (
            f"WITH {', '.join(kept)} {self._sort(keys)} WITH {carried}collect({distinct}{item})[{part}] AS found "
            f"UNWIND range(0, size(found) - 1) AS {place} "
            f"WITH {carried}{place}, found[{place}] AS {self._declare(kind)}"
        )

    def _call(self) -> str:
        few = self._few()
        if not self._nodes():
            return few + self._unwind()
        outer, start = self._variables, self._nodes()[0]
        self._variables = {start: outer[start]}
        body = self._match(1, start)
        is_grouped = self._chance(0.5)
        items = self._aggregates() if is_grouped else [("string", self._value("string", 1))]
        self._variables = outer
        names = [self._declare(kind) for kind, _ in items]
        body += " RETURN " + ", ".join(
            f"{text} AS {name}" for (_, text), name in zip(items, names, strict=True)
        )
        body += "" if is_grouped else f" {self._sort(names)}{self._page()}"
        forms = [
            f"CALL {{ WITH {start} {body} }}",
            f"CALL ({start}) {{ {body} }}",
            f"OPTIONAL CALL ({start}) {{ {body} }}",
        ]
        return few + self._random.choice(forms)

    def _return(self, text: str) -> Query:
        items = [
            self._value(self._random.choice(KINDS), self._random.choice([0, 2, 3]))
            for _ in range(self._random.choice([1, 2, 3]))
        ]
        if self._chance(0.35):
            items = items[: self._random.choice([0, 1, 2])] + [each for _, each in self._aggregates()]
            if self._chance(0.3):
                inexact = self._filled(self._random.choice(_INEXACT))
                return Query(f"{text} RETURN {', '.join(dict.fromkeys(items))}, {inexact}")
        elif ("LIMIT" in text or "{id" in text) and self._chance(0.3):
            return Query(f"{text} RETURN *")
        distinct = "DISTINCT " if self._chance(0.25) else ""
        if self._chance(0.4):
            return Query(f"{text} RETURN {distinct}{', '.join(dict.fromkeys(items))}")
        names = [self._make.name() for _ in items]
        named = ", ".join(f"{item} AS {name}" for item, name in zip(items, names, strict=True))
        page = self._random.choice(["", "", *[" LIMIT 40"] * 5, " SKIP 1", " SKIP 1 LIMIT 100"])
        keys = items if self._chance(0.3) and all(map(_REPEATABLE.fullmatch, items)) else names
        return Query(f"{text} RETURN {distinct}{named} {self._sort(keys)}{page}", is_ordered=True)

    def _single_column(self) -> str:
        return f"{self._match(self._random.choice([0, 1]))} RETURN {self._value('any', 1)} AS value"

    def _shortest(self) -> str:
        label = self._random.choice(["Concept", "Concept", "Topic", "Document"])
        types = [name for name, edge in EDGES.items() if (label, label) in edge.ends]
        chosen = "|".join(
            self._random.sample(types, min(2, len(types))) + ["WRITTEN_BY"] * (label == "Document")
        )
        lengths = self._random.choice(["*..3", "*1..4", "*0..3"])
        tests = ["a <> b"] * (lengths != "*0..3") + self._random.choice(
            [
                *([], [], ["all(x IN relationships(p) WHERE x.weight > 0.2)"], ["length(p) > 1"]),
                *(["none(x IN nodes(p) WHERE x.level < -0.5)"], ["any(x IN r WHERE x.weight = 1)"]),
                ["all(x IN nodes(p) WHERE x.id >= a.id)"],
            ]
        )
        lengths = "*" if tests == ["a <> b"] and self._chance(0.5) else lengths
        arrow = self._random.choice(["-[{}]->", "<-[{}]-", "-[{}]-"]).format(f"r:{chosen}{lengths}")
        goals = ", ".join(self._id(label) for _ in range(5))
        ends = f"MATCH (a:{label} {{id: {self._id(label)}}}), (b:{label}) WHERE b.id IN [{goals}]"
        where = f" WHERE {' AND '.join(tests)}" if tests else ""
        function, shown = self._random.choice([("shortestPath", "length(p)"), ("allShortestPaths", "p, r")])
        first, second = self._random.sample("ab", 2)
        match = self._random.choice(["MATCH", "OPTIONAL MATCH"])
        return f"{ends} {match} p = {function}(({first}){arrow}({second})){where} RETURN a.id, b.id, {shown}"

    def _reaching(self) -> str:
        """Runs whose walks are not told apart."""
        label = self._random.choice(["Concept", "Topic"])
        inside = "{}" + self._random.choice(["*1..2", "*..3", "*0..3", "*1..4"])
        arrow, start = (
            self._make.step(label, inside, peers=True)[0],
            f"MATCH (a:{label}) WHERE a.id < {self._id(label)}",
        )
        return self._random.choice(
            [
                f"{start} WITH a ORDER BY a.id DESC LIMIT 9 MATCH (a){arrow}(b) RETURN DISTINCT a.id, b.id",
                f"{start} OPTIONAL MATCH (a){arrow}(b:{label}) RETURN a.id, count(DISTINCT b), max(b.id)",
                f"{start} RETURN a.id, EXISTS {{ (a){arrow}(a) }}, exists((a){arrow}({{id: {self._id(label)}}}))",
            ]
        )
