"""Random expressions. A template's <KIND> stands for any expression of that kind."""

import re
from collections.abc import Mapping
from random import Random

from benchmarks.robustness.cypher.tables import WORDS
from conceptatlas_graphdb.schema import EDGES, NODES

# Each variable's kind: one of those below, a label, a relationship type, or `path`.
Variables = Mapping[str, str]
PARAMETERS = {
    "number": 3,
    "share": 0.5,
    "word": "BERT",
    "words": ["bert", "", None],
    "nothing": None,
    "map": {"a": 1},
}
PROPERTIES = {name: each.properties for name, each in (NODES | EDGES).items()}
KINDS = ("integer", "float", "string", "boolean", "strings", "integers", "any")

_LEAVES = {
    "integer": ["0", "1", "2", "3", "7", "-1", "-4", "4", "5", "9", "$number", "$map.a", "$nothing"],
    "float": ["0.5", "-2.5", "0.125", "1e3", "2.0", ".25", "$share"],
    "string": [*(repr(word) for word in WORDS), "$word", '"a"', "'\\u00e9'"],
    "boolean": ["true", "true", "false", "$nothing"],
    "strings": ["[]", "['BERT', 'a']", "$words"],
    "integers": ["[]", "[1, 2, 3]", "[3, null, 3]", "range(0, 4)", "range(7, 1, -3)"],
    "any": ["null", "$map", "[1, 'a', [2.0], null]"],
    "small": ["0", "1", "2", "5"],
    "place": ["0", "1", "2", "-1", "-2", "9", "-9", "$nothing"],
    "regex": [
        *("'(?i).*bert.*'", "'.*'", "'(?s).+'", r"'\\w+'", r"'-?\\d+(\\.\\d)?'", "'[a-z ]{4,}'", "'^B.*T$'"),
        *(r"'.*\\bparsing\\b.*'", "'(?i)STRASSE| É '", r"'[^\\s,]*'", "'(?!n).*?g'", "'..🙂|..'"),
    ],
    "order": ["=", "<>", "<", "<=", ">", ">="],
    "many": ["all", "any", "none", "single"],
}
# fmt: off
_TEMPLATES = {
    "integer": [
        "(<integer> + <integer>)", "<integer> - <integer> * <integer>", "<integer> / <divisor>",
        "<integer> % <divisor>", "date().year",
        "-(<integer>)", "abs(<integer>)", "sign(<number>)", "size(<string>)", "size(<list>)", "toInteger(<float>)",
        "toInteger(<string>)", "toInteger(<boolean>)", "(<integers>)[<place>]", "coalesce(<integer>, <integer>)",
        "CASE WHEN <boolean> THEN <integer> WHEN <boolean> THEN <integer> END", "nullIf(<integer>, <integer>)",
        "CASE <string> WHEN <string> THEN <integer> ELSE <integer> END", "last(<integers>)",
        "reduce(total = <integer>, @ IN <integers> | total * 2 + @)", "{a: <integer>, b: <any>}.a",
    ],
    "float": [
        "(<float> + <number>)", "<number> * <float>", "<number> / 4.0", "<float> % 2", "<integer> ^ 2", "-2 ^ <small>",
        "toFloat(<integer>)", "toFloat(<string>)", "round(<number>)", "round(<float>, <small>)", "floor(<number>)",
        "ceil(<number>)", "abs(<float>)", "sqrt(abs(<number>))", "round(log(1 + abs(<number>)), 5)",
        "round(log10(1 + abs(<number>)), 5)", "round(exp(sign(<number>)) * pi() / e(), 5)",
    ],
    "string": [
        "(<string> + <string>)", "(<string> + (<integer>))", "(<string> || <string>)", "toString(<number>)",
        "toString(<boolean>)", "toString(<integer> / 4096.0)", "toString(<integer> * 1e7)",
        "toLower(<string>)", "toUpper(<string>)",
        "lower(<string>)", "upper(<string>)", "trim(<string>)", "ltrim(<string>)", "rTrim(<string>)",
        "left(<string>, <small>)", "right(<string>, <small>)", "substring(<string>, <small>)",
        "substring(<string>, <small>, <small>)", "replace(<string>, 'r', <string>)", "reverse(<string>)",
        "head(<strings>)", "(<strings>)[<place>]", "coalesce(<string>, <string>)", "{k: <string>}['k']",
        "reduce(text = '', @ IN <strings> | text + @)",
    ],
    "boolean": [
        "(<number> <order> <number>)", "(<string> <order> <string>)", "(<integer> < <integer> <= <integer>)",
        "(<any> = <any>)", "(<any> <> <any>)", "(<list> <order> <list>)", "(<number> <order> <string>)",
        "(<boolean> <order> <boolean>)", "(<boolean> AND <boolean>)", "(<boolean> OR <boolean> AND <boolean>)",
        "(<boolean> XOR <boolean>)", "(NOT <boolean>)", "(<any> IS NULL)", "(<any> IS NOT NULL)",
        "(<string> IN <strings>)", "(<number> IN <integers>)", "(<any> IN [<any>, <any>])",
        "(<string> STARTS WITH <string>)", "(<string> ENDS WITH <string>)", "(<string> CONTAINS <string>)",
        "(<string> =~ <regex>)", "<many>(@ IN <strings> WHERE @ CONTAINS <string>)", "isEmpty(<list>)",
        "<many>(@ IN <integers> WHERE @ <order> <integer>)", "isEmpty(<string>)", "toBoolean(<integer>)",
        "toBoolean(toString(<boolean>))", "isNaN(<float> / 0.0)",
    ],
    "strings": [
        "[<string>, <string>]", "split(<string>, ' ')", "split(<string>, <string>)", "(<strings>)[<place>..<place>]",
        "(<strings>)[..<place>]", "tail(<strings>)", "reverse([@ IN <strings> | @])", "(<strings> + <strings>)",
        "(<strings> + <string>)", "[@ IN <strings> WHERE @ CONTAINS <string>]", "[@ IN <strings> | @ + <string>]",
        "coalesce(<strings>, [])",
    ],
    "integers": [
        "[<integer>, <integer>]", "[@ IN <strings> WHERE <boolean> | size(@)]", "(<integers>)[<place>..]",
        "[@ IN <integers> WHERE @ > <integer> | @ * <integer>]", "range(<small>, coalesce(<integer> % 9, 0))",
        "(<integers> || <integers>)",
    ],
    "any": [
        *(f"<{kind}>" for kind in KINDS[:-1]), "{a: <any>, b: <integer>}", "[<any>, <any>]",
        "CASE WHEN <boolean> THEN <integer> WHEN <boolean> THEN <string> ELSE <any> END",
    ],
    "number": ["<integer>", "<float>"],
    "list": ["<strings>", "<integers>"],
    "divisor": ["2", "-3", "nullIf(abs(<integer>), 0)"],
}
_OF_NODES = {
    "integer": [
        "COUNT { <edge> }", "COUNT { MATCH <edge> WHERE @.id < #.id RETURN DISTINCT @.id }", "size([<edge> | @])",
    ],
    "boolean": [
        "EXISTS { <edge> WHERE @.id > #.id }", "exists(<bare>)", "(NOT <bare>)", "(#:Concept|Topic)", "(#:!Author)",
        "('Document' IN labels(#))", "EXISTS { MATCH <edge> WITH count(*) AS #n WHERE #n > 1 }",
    ],
    "string": ["labels(#)[0]", "#['id']", "properties(#).id", "# {.*}.id"],
    "strings": ["labels(#)", "COLLECT { MATCH <edge> RETURN @.id ORDER BY @.id DESC LIMIT 3 }"],
    "any": ["# {.id, n: <integer>}"],
}
_OF_RELATIONSHIPS = {
    "string": ["type(#)", "startNode(#).id", "endNode(#).id", "labels(endNode(#))[0]"],
    "boolean": ["(#:CITES|MENTIONS)", "(startNode(#) = endNode(#))"],
}
_OF_PATHS = {
    "integer": ["length(#)", "size(nodes(#))"],
    "float": ["reduce(w = 1.0, @ IN relationships(#) | w * @.weight)"],
    "strings": ["[@ IN nodes(#) | @.id]", "[@ IN relationships(#) | type(@)]"],
    "boolean": ["<many>(@ IN relationships(#) WHERE @.weight > 0.4)"],
}
# fmt: on


class Expressions:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._names = 0

    def name(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def of(self, kind: str, variables: Variables, depth: int = 2) -> str:
        choose = self._random.choice
        if kind not in KINDS:
            return self.filled(choose(_LEAVES.get(kind) or _TEMPLATES[kind]), variables, depth)
        if depth > 0 and self._random.random() < 0.75:
            name, own = choose(list(variables.items()) or [("", "")])
            forms = _OF_NODES if own in NODES else _OF_RELATIONSHIPS if own in EDGES else {}
            forms = _OF_PATHS if own == "path" else forms
            if kind in forms and self._random.random() < (0.7 if own == "path" else 0.2):
                template = choose(forms[kind]).replace("#n", self.name()).replace("#", name)
                if own in NODES:
                    edge = f"({name}){self.step(own)[0]}"
                    template = template.replace("<edge>", f"{edge}(@)").replace("<bare>", f"{edge}()")
                return self.filled(template, variables, depth - 1)
            return self.filled(choose(_TEMPLATES[kind]), variables, depth - 1)
        stored = [name for name, own in variables.items() if kind in (own, "any") and own in KINDS] + [
            f"{name}.{field.name}"
            for name, own in variables.items()
            for field in PROPERTIES.get(own, ())
            if kind in (field.kind, "any")
        ]
        return choose(stored if stored and self._random.random() < 0.7 else _LEAVES[kind])

    def filled(self, template: str, variables: Variables, depth: int) -> str:
        template = template.replace("@", self.name())
        return re.sub(r"<([a-z]+)>", lambda found: self.of(found[1], variables, depth), template)

    def step(self, label: str, inside: str = "{}", peers: bool = False) -> tuple[str, str, str]:
        """A relationship that leaves a node of this label: its text, its type and the label at its far end."""
        ways = [
            (edge.name, ends[not backwards], backwards)
            for edge in EDGES.values()
            for ends in edge.ends
            for backwards in (False, True)
            if ends[backwards] == label
        ]
        name, far, backwards = self._random.choice([way for way in ways if peers and way[1] == label] or ways)
        arrow = "-[{}]-" if self._random.random() < 0.2 else "<-[{}]-" if backwards else "-[{}]->"
        return arrow.format(inside.replace("{}", f":{name}")), name, far
