"""The kind of each paper, from the words that scholars of any field use to announce it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas_ml.papers.role_names import Role

_NOTICE_ALONE = (
    r"preface|foreword|introduction|editorial|(?:front|back) ?matter|(?:table of )?contents|(?:\w+ )?index"
    r"|acknowledge?ments?|announcements?|advertisements?|abstracts|program(?:me)?|discussions?|references"
    r"|bibliography|(?:front |back )?cover|title page|(?:opening|closing|concluding) \w+|welcome(?: address)?"
    r"|(?:\w+ )?committees?|reviewers|editorial board|news|calendar|untitled|panel(?: \w+)?|summary|appendix"
)
_NOTICE_OPENING = (
    r"(?:book|software) reviews?|reviews?:|(?:books|publications) received|briefly noted|obituary|in memoriam"
    r"|errat(?:um|a)|corrigend(?:um|a)|correction(?::| to)|retract(?:ed|ion)(?::| note| notice)|withdrawn:"
    r"|proceedings of|(?:preface|foreword)\b|(?:guest )?editor(?:ial|s?['’]s?)(?::| note| introduction)"
    r"|letters? to the editor|calls? for (?:papers|participation)|(?:author|subject) index|index (?:to|of) (?:vol|auth)"
    r"|(?:message|letter|note|report)s? from the|abstracts of|list of (?:authors|participants|reviewers)"
    r"|(?:invited|keynote|plenary) (?:talk|lecture|speech|address|presentation)|keynote|panel(?: \w+)?:"
    r"|session (?:\d+|[ivx]+)\b|reply to|response to comments?|comments? on [\"“‘']|minutes of"
)
_NOTICE_ANYWHERE = (
    r"special (?:issue|section)\b|\(book review\)|\bisbn\b|\bvolume \d+,? (?:number|issue)|\bnewsletter\b"
)
_ADJECTIVES = r"(?:[\w-]+,? ){0,3}"
_THIS_PAPER = r"(?:we|this (?:paper|article|work|chapter))"

# The first rule that fits decides. Each has a role, the field that it reads, and a pattern.
_RULES: tuple[tuple[Role, str, str], ...] = (
    (Role.NOTICE, "title", rf"^\W*(?:(?:{_NOTICE_ALONE})[\W\d]*$|{_NOTICE_OPENING})|{_NOTICE_ANYWHERE}"),
    (Role.TUTORIAL, "booktitle", r"\btutorials?\b"),
    (
        Role.TUTORIAL,
        "title",
        rf"(?:^|: )(?:an? {_ADJECTIVES})?(?:tutorial(?:$|:| on| for| introduction)|primer(?:$| on| in| for)"
        r"|introduction(?:$| to)|crash course|lecture notes)|\(tutorial\)|beginner['’]?s['’]? guide",
    ),
    (
        Role.REPORT,
        "title",
        r"\b(?:at|in|for|@|to) (?:the )?(?:[\w-]+ ){0,3}(?:(?:19|20)\d\d|[a-z]+[-'’]?\d\d(?:\d\d)?)"
        r"(?: [\w-]+){0,5} (?:sub)?tasks?\b|\bsubmissions? (?:to|for|at)\b|\bsystem description\b"
        r"|\bparticipation (?:in|at|to) (?:the )?[\w-]+ ?(?:19|20)?\d\d\b|^team \S+ ?(?:at|@)"
        r"|^[^:]{1,40}(?: at |@ ?)[^:]{0,40}\d\d[^:]{0,25}:|\b(?:systems?|entry) (?:for|at|in) .*\b[a-z]*(?:19|20)\d\d\b",
    ),
    (
        Role.SURVEY,
        "title",
        rf"(?:^|[:?.–—-] )(?:an? {_ADJECTIVES}(?:survey|review|overview)|survey|review)(?:$|:| (?:of|on|and|from)\b)"
        r"|\b(?:literature|systematic|scoping) (?:survey|review)(?:$|:| (?:of|on|and)\b)|^surveying\b"
        r"|(?:^|: )recent (?:advances|trends|developments|progress) in|\ba meta-analysis\b|past, present,? and future",
    ),
    (
        Role.RESOURCE,
        "title",
        r"^(?:findings|overview|results) of the\b|^[^:]*\b(?:19|20)\d\d,? (?:shared )?task\b",
    ),
    (Role.SYSTEM, "booktitle", r"\b(?:demonstrations?|demos?)\b"),
    (
        Role.SURVEY,
        "abstract",
        rf"\bthis (?:survey|literature review|systematic review|review (?:paper|article))\b|\b{_THIS_PAPER} "
        rf"(?:surveys? (?:the|recent|existing|current)|(?:presents?|provides?) (?:an?|the) {_ADJECTIVES}"
        r"(?:survey|review) (?:of|on))\b",
    ),
    (
        Role.REPORT,
        "abstract",
        r"\b(?:our|team['’]s) (?:[\w-]+ ){0,2}(?:submissions?|participation|entry) (?:to|in|for|at)\b"
        r"|\bsystems? (?:that )?(?:we )?submitted\b|\bour (?:[\w-]+ ){0,2}(?:ranked|placed) (?:\d|first|second|third)",
    ),
    (
        Role.RESOURCE,
        "title",
        rf"(?:^|: )(?:(?:building|introducing|creating) )?(?:an?|the) (?:[\w+,-]+ ){{0,6}}"
        r"(?:data ?set|corpus|benchmark|database|treebank|lexicon|test suite)(?:$|:| (?:of|for|with|and|to|in|from)\b)",
    ),
    (
        Role.SYSTEM,
        "title",
        r"\b(?:toolkit|toolbox|open[- ]source|software package)\b|: an? (?:[\w-]+ ){0,3}(?:tool|library)\b",
    ),
    (
        Role.POSITION,
        "title",
        r"\bposition paper\b|^position:|\bmanifesto\b|\ba (?:call|case|plea) for\b|\bresearch agenda\b",
    ),
    (
        Role.STUDY,
        "title",
        r"\b(?:case|empirical|comparative|pilot|user|field|cohort) (?:study|analysis|comparison|evaluation)\b"
        rf"|(?:^|: )an? {_ADJECTIVES}(?:study|analysis|comparison|investigation|evaluation)\b|\?"
        r"|^(?:analy[sz]ing|comparing|evaluating|investigating|assessing|examining|revisiting|on the|(?:the )?effects? of)\b",
    ),
)


def roles_of(titles: pa.Array, abstracts: pa.Array, booktitles: pa.Array) -> NDArray[np.int8]:
    """A `Role` for each paper. One that announces no other kind is a method paper."""
    fields = {"title": titles, "abstract": abstracts, "booktitle": booktitles}
    roles = np.full(len(titles), Role.METHOD, np.int8)
    for role, field, pattern in reversed(_RULES):
        found = pc.match_substring_regex(fields[field], pattern, ignore_case=True).fill_null(False)
        roles[found.to_numpy(zero_copy_only=False)] = role
    return roles
