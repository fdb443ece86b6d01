"""The kind of each paper, from the words that scholars of any field use to announce it."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas_ml.papers.role_names import Role

_FEW_WORDS = r"(?:[\w-]+,? ){0,3}"
_YEAR = r"(?:19|20)\d\d"
# The start of a title or of its subtitle.
_PART = r"(?:^|[:?.–—-] |\()"
_TUTORIAL_VOLUME = r"(?:^|: )tutorials?\b|\btutorial (?:abstracts|summaries)"
# A volume of "short papers, demos and tutorials" does not say which of them a paper is.
_MIXED_VOLUME = r"poster|papers|companion"

_WHOLE_NOTICES = (
    r"introduction|editorial|(?:front|back) ?matter|(?:table of )?contents|index|acknowledge?ments?"
    r"|announcements?|advertisements?|abstracts|program(?:me)?|discussions?|references|bibliography"
    r"|(?:front |back )?cover|title page|(?:opening|closing|concluding) (?:remarks?|address|session|speech)"
    r"|welcome(?: address)?|(?:program(?:me)?|organi[sz]ing|scientific) committees?|reviewers"
    r"|editorial board|news|calendar|untitled|panel(?: discussion)?|summary|appendix"
)
# These words also open the titles of research, as in "Keynote speaker detection". So what follows must end the label.
_NOTICE_LABELS = (
    r"(?:book|software) reviews?|obituary|errat(?:um|a)|corrigend(?:um|a)|(?:author |publisher )?correction"
    r"|retract(?:ed|ion)(?: note| notice| article)?|withdrawn|preface|foreword|(?:guest )?editorial"
    r"|(?:author|subject|title|keyword) index|(?:invited|plenary|keynote) (?:talk|lecture|speech|address|paper)"
    r"|keynote(?: speaker)?|panel(?: discussion| session)?|session (?:\d+|[ivx]+)|calls? for (?:papers|participation)"
    r"|letters? to the editor|list of (?:authors|participants|reviewers)|abstracts of (?:current )?literature"
)
_NOTICE_OPENINGS = (
    rf"(?:{_NOTICE_LABELS})(?: \d+| [ivx]+)?(?:\W*$| ?[:.,(\"“]| [–—-]| by\b)"
    r"|(?:books|publications) received|briefly noted"
    r"|in memoriam|(?:book review|obituary|errat(?:um|a)|corrigend(?:um|a)|preface|foreword) (?:of|to|for)\b"
    r"|(?:author |publisher )?correction to\b|proceedings of|(?:guest )?editors?['’]s? (?:note|introduction)"
    r"|(?:minutes|abstracts) of (?:the )?.*(?:meeting|conference|congress|papers|symposium)(?:$| of\b|,)"
    r"|index (?:to|of) (?:vol|auth)"
    r"|(?:message|letter|note)s? from the (?:\w+ ){0,2}(?:chair|editor|president|organi[sz]er)"
    r"|(?:reply|response) to (?:the )?(?:comments? (?:on|by|of|from)|letter|editor|[“\"]|\w+ et al)"
)

_ANNOUNCEMENT = re.compile(
    rf"\b(?:an? {_FEW_WORDS})?(?:surveys?|reviews?|overview|tutorial|primer|introduction|meta-analysis)\b"
    r"|\b(?:recent|advances|trends|progress|state[ -]of[ -]the[ -]art|past|present|future|directions|challenges)\b"
    r"|\b(?:techniques|methods|approaches|applications|research|theory|practice|basics|fundamentals|opportunities)\b",
    re.IGNORECASE,
)

# The first rule that fits decides. Each has a role, the field that it reads, and alternative patterns.
_RULES: tuple[tuple[Role, str, tuple[str, ...]], ...] = (
    (
        Role.NOTICE,
        "title",
        (
            rf"^\W*(?:(?:{_WHOLE_NOTICES})[\W\d]*$|{_NOTICE_OPENINGS})",
            r"(?:^|: |\b(?:to|of|for) (?:the|this|a) )special (?:issue|section)(?:$|:| (?:on|of)\b)",
            r"\(book review\)|\bisbn\b.{0,4}\d|\bvolume \d+,? (?:number|issue)",
            r"\bnewsletter(?:$|:)|^(?:the )?\w+ annual meeting of\b|^reviews?:.*\bby\b",
        ),
    ),
    (Role.TUTORIAL, "booktitle", (_TUTORIAL_VOLUME,)),
    (
        Role.TUTORIAL,
        "title",
        (
            rf"{_PART}(?:an? {_FEW_WORDS})?(?:tutorial|primer|introduction|crash course|lecture notes)"
            r"(?:$|[:)]| (?:on|for|in|to|introduction)\b)",
            r"beginner['’]?s['’]? guide|\bfor (?:beginners|dummies|the (?:uninitiated|novice))\b",
            rf"{_PART}(?:the )?(?:basics|fundamentals) of\b|{_PART}lectures on\b",
        ),
    ),
    (
        Role.RESOURCE,
        "title",
        (
            r"(?:^|: )(?:an? )?(?:findings|overview|results|report) (?:of|on|from) .*"
            rf"(?:{_YEAR}|\b(?:shared task|challenge|campaign|track)\b)",
            rf"^(?:the )?[\w*]+[ -]{_YEAR},? (?:shared )?task\b",
        ),
    ),
    (
        Role.REPORT,
        "title",
        (
            rf"(?:\b(?:at|in|for|to) |@ ?)(?:the )?{_FEW_WORDS}(?:{_YEAR}|[a-z]+[-'’]?\d\d(?:\d\d)?)"
            r"(?: [\w-]+){0,5} (?:sub)?tasks?\b",
            r"\bsubmissions? (?:to|for|at) .*(?:\d\d|task)|\bsystem description\b|^team \S+ ?(?:at |@)",
            rf"\bparticipation (?:in|at|to) (?:the )?(?-i:[A-Z][a-z]*[A-Z])[\w-]* ?(?:{_YEAR}|\d\d)\b",
            r"^[^:]{1,40}(?: at |@ ?)(?-i:[\w*]*[A-Z][a-z]*[A-Z])[^:]{0,40}\d\d[^:]{0,25}:",
            r"\b(?:systems?|entry) (?:for|at|in) (?:the )?(?-i:[A-Z][a-z]*[A-Z])[\w-]*[ '’]*(?:19|20)?\d\d\b",
        ),
    ),
    (Role.SYSTEM, "title", (r"^the [^:]*: an overview$",)),
    (
        Role.SURVEY,
        "title",
        (
            rf"{_PART}(?:an? {_FEW_WORDS})?(?:survey|review)(?:$|[:)]| (?:of|on|and)\b)",
            rf"{_PART}an? {_FEW_WORDS}overview(?:$|[:)])|{_PART}an? survey\b",
            r"\b(?:literature|systematic|scoping) (?:survey|review)(?:$| (?:of|on|and)\b)|^surveying\b",
            r"(?:^|: )recent (?:advances|trends|progress) in|\ba meta-analysis\b|past, present,? and future",
        ),
    ),
    (Role.SYSTEM, "booktitle", (r"\b(?:demonstrations?|demos?)\b",)),
    (
        Role.TUTORIAL,
        "abstract",
        (
            r"\b(?:this (?:tutorial|primer|textbook|expository \w+)|these (?:lecture|course) notes)\b",
            r"\b(?:gentle|self-contained|accessible|elementary|pedagogical|tutorial) introduction to\b",
        ),
    ),
    (
        Role.SURVEY,
        "abstract",
        (
            r"\bthis (?:literature review|systematic review|(?:review|survey) (?:paper|article))\b",
            # "This survey found" would be a questionnaire.
            r"\bin this survey,? we\b|\bthis survey (?:reviews|covers|summari[sz]es|provides|presents)\b",
            r"\b(?:we|this (?:paper|article|work|chapter)) (?:surveys (?:the|recent|existing|current)"
            rf"|(?:presents?|provides?) (?:an?|the) {_FEW_WORDS}(?:survey|review) (?:of|on))\b",
        ),
    ),
    (
        Role.REPORT,
        "abstract",
        (
            r"\b(?:our|team['’]s) (?:[\w-]+ ){0,2}(?:submissions?|participation|entry) (?:to|in|for|at)\b",
            r"\bsystems? (?:that )?(?:we )?submitted (?:to|for|by)\b",
            r"\bour (?:[\w-]+ ){0,2}(?:ranked|placed) (?:\d|first|second|third)",
        ),
    ),
    (
        Role.RESOURCE,
        "title",
        (
            r"(?:^|: )(?:(?:building|introducing|creating) )?(?:an?|the) (?:[\w+,-]+ ){0,6}"
            r"(?:data ?set|corpus|benchmark|database|test suite)(?:$|:| (?:of|for|with|and|to|in|from)\b)",
        ),
    ),
    (
        Role.SYSTEM,
        "title",
        (r"\b(?:toolkit|toolbox|software package)\b", rf": an? {_FEW_WORDS}(?:tool|library)(?:$| )"),
    ),
    (Role.POSITION, "title", (r"\bposition paper\b|^position:|\ba (?:call|plea|manifesto) for\b",)),
    (
        Role.STUDY,
        "title",
        (
            r"\b(?:case|empirical|comparative|pilot|user|cohort) (?:study|analysis|comparison|evaluation)",
            rf"(?:^|: )an? {_FEW_WORDS}(?:study|analysis|comparison|investigation|evaluation)(?:$| o[fn] )",
            r"^(?:analy[sz]ing|comparing|evaluating|investigating|assessing|examining|(?:the )?effects? of)\b",
            r"^(?:how|what|why|when|which|do|does|is|are|can)\b[^:]*\?",
        ),
    ),
)


def roles_of(
    titles: pa.Array, abstracts: pa.Array, booktitles: pa.Array, stated: pa.Array
) -> NDArray[np.int8]:
    """A `Role` for each paper: the one that its source states, or that it announces, or else `METHOD`."""
    mixed = _found(booktitles, _MIXED_VOLUME)
    fields = {"title": titles, "abstract": abstracts, "booktitle": pc.if_else(mixed, "", booktitles)}
    roles = np.full(len(titles), Role.METHOD, np.int8)
    for role, field, patterns in reversed(_RULES):
        roles[_found(fields[field], "|".join(patterns))] = role
    given = (
        pc.index_in(pc.utf8_lower(stated), pa.array([role.label for role in Role])).fill_null(-1).to_numpy()
    )
    return np.where(given >= 0, given, roles).astype(np.int8)


def without_announcement(title: str) -> str:
    """The title of a survey or a tutorial, with blanks for the words that say that it is one."""
    return _ANNOUNCEMENT.sub(lambda found: " " * len(found[0]), title)


def _found(texts: pa.Array, pattern: str) -> NDArray[np.bool_]:
    found = pc.match_substring_regex(texts, pattern, ignore_case=True).fill_null(False)
    return np.asarray(found.to_numpy(zero_copy_only=False))
