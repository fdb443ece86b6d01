"""People's judgments of the dependencies between topics."""

from typing import Annotated

from pydantic import AfterValidator, Field, WithJsonSchema

from conceptatlas.ask.browse.paging import Page
from conceptatlas.ask.judging import report, study
from conceptatlas.ask.judging.file import Answers, Judgment, read_judgments
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_api.http.inputs import Body, Name, Paging, Query
from conceptatlas_api.http.operations import Routes

routes = Routes("Judging")

Judge = Annotated[str, Field(min_length=1, max_length=80, description="The judge's name, in any case.")]
_SCALE = {"type": "integer", "minimum": 1, "maximum": 3}
# Read as a float, since to JSON 3.0 is the integer 3.
Answer = (
    Annotated[float, Field(ge=1, le=3, multiple_of=1), AfterValidator(int), WithJsonSchema(_SCALE)] | None
)


class JudgeQuery(Query):
    judge: Judge


class PostedAnswers(Body):
    """1 is "not at all", 2 "somewhat", 3 "very much", and null "I don't know"."""

    first_coherent: Answer = None
    second_coherent: Answer = None
    related: Answer = None
    first_helps_second: Answer = None
    second_helps_first: Answer = None


class PostedJudgment(Body):
    judge: Judge
    first: Name = Field(description="The id of the topic that was shown first.")
    second: Name
    answers: PostedAnswers
    topic_model: Name | None = Field(
        None, description="As /judging/next gave it. Guards against a rebuild since."
    )


@routes("GET", "/judging/next")
def next_pair(snapshot: Snapshot, query: JudgeQuery) -> study.Assignment:
    """The next sampled pair of topics that this judge has not judged."""
    return study.next_assignment(snapshot, query.judge)


@routes("POST", "/judgments", status=201, writes=True)
def add_judgment(snapshot: Snapshot, body: PostedJudgment) -> Judgment:
    """Record a judge's answers on a pair. They replace that judge's earlier answers on it.

    If either topic is not at all clear, the last three answers are dropped, as in Gordon et al.
    """
    answers = Answers(**dict(body.answers))
    return study.record_judgment(snapshot, body.judge, body.first, body.second, answers, body.topic_model)


@routes("GET", "/judgments")
def list_judgments(snapshot: Snapshot, query: Paging) -> Page[Judgment]:
    """Every judgment on record, oldest first."""
    return query.window.cut(read_judgments(snapshot.folder.path)[0])


@routes("GET", "/judging/report")
def judging_report(snapshot: Snapshot) -> report.JudgingReport:
    """The judges' agreement, and each method's precision and recall."""
    return report.judging_report(snapshot)
