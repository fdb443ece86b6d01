"""The one finder of duplicates: among a run's records, against the atlas's papers, and among references."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.keys import Keys
from conceptatlas.store.documents import Document

Test = Callable[[Document, Document], bool]
# A paper is compared with at most this many others that share its key, which keeps the work linear.
COMPARISONS = 30


def neighbourhood(paper: Document) -> tuple[object, ...]:
    """An order in which copies stand side by side, for where not all can be compared."""
    names = identity.text_key(paper.title), identity.first_surname(paper)
    return not paper.title, *names, paper.year or 0, paper.doi.lower(), (paper.abstract or paper.text)[:100]


@dataclass(slots=True)
class _Group:
    members: list[int]
    is_held: bool
    anthology_id: str
    # For each source that numbers its papers, the id that it gives this one.
    named: dict[str, str]

    def excludes(self, other: "_Group") -> bool:
        if self.is_held and other.is_held:
            return True
        if self.anthology_id or other.anthology_id:
            return bool(self.anthology_id and other.anthology_id) and self.anthology_id != other.anthology_id
        few, many = sorted((self.named, other.named), key=len)
        return any(many.get(source, name) != name for source, name in few.items())


class Finder:
    """Groups papers. It never joins two of the first `held`, two Anthology ids, or two ids of one source.

    `named(index)` gives a paper's id by source, and `rank(index)` the order in which papers are tried.
    """

    def __init__(
        self,
        papers: Sequence[Document],
        held: int = 0,
        named: Callable[[int], dict[str, str]] = lambda _: {},
        rank: Callable[[int], Any] = int,
    ) -> None:
        self._papers, self._held, self._named, self._rank = papers, held, named, rank
        self._groups: dict[int, _Group] = {}

    def join(
        self,
        keys_of: Keys,
        *tests: Test,
        apart: Test | None = None,
        lessons: bool = False,
        sure: bool = False,
    ) -> None:
        """Join those that share a key and pass a test, by one test after another.

        Two groups stay two if members of theirs are `apart`. If `sure`, a paper that fits two joins neither.
        """
        buckets = self._buckets(keys_of, lessons)
        for test in tests:
            for bucket in buckets:
                leaders: list[int] = []
                for index in bucket:
                    fits = [each for each in leaders[-COMPARISONS:] if self._fits(each, index, test, apart)]
                    if not fits:
                        leaders.append(index)
                    elif not sure or len({id(self._group(each)) for each in fits}) == 1:
                        self._unite(self._group(fits[0]), self._group(index))

    def groups(self) -> list[list[int]]:
        """Those that have a paper which is not held, in the order of that paper. A held one comes first in each."""
        found: dict[int, list[int]] = {}
        for index in range(self._held, len(self._papers)):
            members = self._groups[index].members if index in self._groups else [index]
            if members[0] not in found:
                found[members[0]] = sorted(members)
        return list(found.values())

    def _buckets(self, keys_of: Keys, lessons: bool) -> list[list[int]]:
        buckets: dict[Hashable, list[int]] = defaultdict(list)
        for index in reversed(range(len(self._papers))):
            paper, is_new = self._papers[index], index >= self._held
            if not (is_new or buckets):
                break
            if lessons or paper.role != "lesson":
                for key in keys_of(paper):
                    if key and (is_new or key in buckets):
                        buckets[key].append(index)
        shared = sorted((key for key, bucket in buckets.items() if len(bucket) > 1), key=repr)
        return [self._in_order(set(buckets[key])) for key in shared]

    def _in_order(self, bucket: set[int]) -> list[int]:
        groups = list(map(self._group, bucket))
        if all(group.anthology_id for group in groups) and len({g.anthology_id for g in groups}) == len(
            groups
        ):
            return []
        ranked = sorted(bucket, key=self._rank)
        if len(ranked) > COMPARISONS:
            ranked.sort(key=lambda index: neighbourhood(self._papers[index]))
        return ranked

    def _group(self, index: int) -> _Group:
        if index not in self._groups:
            anthology_id = identity.anthology_id(self._papers[index])
            self._groups[index] = _Group([index], index < self._held, anthology_id, self._named(index))
        return self._groups[index]

    def _fits(self, one: int, other: int, test: Test, apart: Test | None) -> bool:
        ours, theirs, papers = self._group(one), self._group(other), self._papers
        if ours is theirs:
            return True
        if ours.excludes(theirs) or not test(papers[one], papers[other]):
            return False
        pairs = ((a, b) for a in ours.members[:COMPARISONS] for b in theirs.members[:COMPARISONS])
        return not (apart and any(apart(papers[a], papers[b]) for a, b in pairs))

    def _unite(self, one: _Group, other: _Group) -> None:
        if one is not other:
            small, large = sorted((other, one), key=lambda group: len(group.members))
            large.members += small.members
            large.named |= small.named
            large.is_held |= small.is_held
            large.anthology_id = large.anthology_id or small.anthology_id
            self._groups.update(dict.fromkeys(small.members, large))
