"""The steps before the subject: which prerequisites are needed most, what teaches each, and in which order."""

from collections.abc import Callable, Collection, Iterable, Iterator

from conceptatlas.ask.reading_lists.dependencies import Dependencies, Link, learning_order
from conceptatlas.ask.reading_lists.drafts import Draft, Shelf
from conceptatlas.ask.wording import listed

# A step is needed at least this much, as a share of the strongest; and a link further down counts this much.
LEAST_NEED = 0.4
FURTHER_DOWN = 0.7
# So many of the prerequisites that have nothing to read are named.
NAMED = 3


def needs(
    dependencies: Dependencies, anchors: dict[str, float], depth: int, known: Collection[str]
) -> Iterator[Link]:
    """The links that call for prerequisites: those that a user required, and then the most needed.

    A concept's need is the strongest product of weights along a path from the subject, through those before it.
    """
    reached, strongest = {anchor: (weight, 0) for anchor, weight in anchors.items()}, 0.0
    while True:
        links = dependencies.links_from(each for each, (_, down) in reached.items() if down < depth)
        need = {
            link: reached[link.concept][0] * link.weight
            for link in links
            if link.prerequisite not in reached and link.prerequisite not in known
        }
        strongest = strongest or max((need[link] for link in need if not link.is_required), default=0)
        links = [link for link in need if link.is_required or need[link] >= LEAST_NEED * strongest]
        if not links:
            return
        yield (link := max(links, key=lambda each: (each.is_required, need[each])))
        reached[link.prerequisite] = (need[link] * FURTHER_DOWN, reached[link.concept][1] + 1)


def groundwork(
    shelf: Shelf,
    dependencies: Dependencies,
    links: Iterable[Link],
    places: int,
    elsewhere: Callable[[Draft], dict[int, str]],
) -> tuple[list[Draft], str]:
    """The steps in order, and a sentence on what is needed too but has nothing to read, and so no step.

    Each step gets one text before any gets a second. What a user required or pinned is given in any case.
    """
    steps: dict[str, tuple[Link, Draft]] = {}
    seconds, untaught, most = [], list[str](), places
    for link in links:
        if not link.is_required and (places < 1 or len(untaught) > most):
            break
        draft = step_for(shelf, dependencies, link)
        offered = list(draft.picks.items())
        draft.picks = {row: why for row, why in offered if row in shelf.pinned} or dict(offered[: places > 0])
        seconds += [(draft, row, why) for row, why in offered if row not in draft.picks]
        places -= len(draft.picks)
        shelf.take(draft.picks)
        if offered and not draft.picks:
            draft.reason += " The list has no room for its text."
        draft.absent = {} if offered else elsewhere(draft)
        if draft.picks or draft.absent or link.is_required:
            steps[link.prerequisite] = link, draft
        elif link.prerequisite not in shelf.covered:
            untaught.append(draft.name)
    for draft, row, why in seconds:
        if places > 0 and shelf.allowed[row]:
            draft.picks[row], places = why, places - 1
            shelf.take([row])

    among = dependencies.links_from(steps)
    order = learning_order(steps, among, dependencies.levels)
    for number, (link, draft) in enumerate(map(steps.__getitem__, order), 1):
        needers = {order.index(each.concept) + 1 for each in among if each.prerequisite == link.prerequisite}
        later = sorted(each for each in needers if each > number)
        draft.needed_for = (*later, *[len(order) + 1] * (link.concept not in order[number:]))
    lack = (
        f"It also builds on {listed(untaught[:NAMED])}, which nothing in this atlas teaches."
        if untaught
        else ""
    )
    return [steps[each][1] for each in order], lack


def step_for(shelf: Shelf, dependencies: Dependencies, link: Link) -> Draft:
    """With all its texts, which are still on the shelf."""
    needer, name = dependencies.names[link.concept], dependencies.names[link.prerequisite]
    texts = shelf.texts_for(link.prerequisite, name, or_in_part=True)
    need = "The paper takes it as known." if link.concept == link.prerequisite else f"Needed for {needer}."
    lack = (
        "Another text covers it."
        if link.prerequisite in shelf.covered
        else "Nothing in this atlas teaches it."
    )
    reason = " ".join(filter(None, (need, link.reason, "" if texts else lack)))
    return Draft(name, link.prerequisite, "prerequisite", reason, texts)
