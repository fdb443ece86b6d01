"""The steps before the subject: which prerequisites are needed most, what teaches each, and in which order."""

from collections.abc import Collection, Sequence

from conceptatlas.ask.reading_lists.dependencies import Dependencies, Link, learning_order
from conceptatlas.ask.reading_lists.drafts import Draft, Shelf

# A step is needed at least this much, as a share of the strongest; and a link further down counts this much.
LEAST_NEED = 0.4
FURTHER_DOWN = 0.7


def needs(
    dependencies: Dependencies, anchors: dict[str, float], depth: int, known: Collection[str], most: int
) -> dict[str, Link]:
    """The prerequisites that get a step, the most needed first, each with the link that calls for it.

    A concept's need is the strongest product of weights along a path from the subject, through steps alone.
    What a user required is always needed.
    """
    steps: dict[str, Link] = {}
    reached = {anchor: (weight, 0) for anchor, weight in anchors.items()}
    strongest = 0.0
    while True:
        walked = [each for each, (_, down) in reached.items() if down < depth]
        settled = {*reached, *known}
        links = [link for link in dependencies.links_from(walked) if link.prerequisite not in settled]
        need = {link: reached[link.concept][0] * link.weight for link in links}
        strongest = strongest or max(need.values(), default=0)
        links = [
            link
            for link in links
            if link.is_required or (len(steps) < most and need[link] >= LEAST_NEED * strongest)
        ]
        if not links:
            return steps
        link = max(links, key=lambda each: (each.is_required, need[each]))
        steps[link.prerequisite] = link
        reached[link.prerequisite] = (need[link] * FURTHER_DOWN, reached[link.concept][1] + 1)


def groundwork(shelf: Shelf, dependencies: Dependencies, steps: dict[str, Link], places: int) -> list[Draft]:
    """The steps in order. Each gets one text before any gets a second, until the places run out."""
    drafts = {each: step_for(dependencies, link) for each, link in steps.items()}
    fill(shelf, list(drafts.values()), places)
    links = dependencies.links_from(steps)
    order = learning_order(steps, links, dependencies.levels)
    for each in order:
        later = {order.index(link.concept) + 1 for link in links if link.prerequisite == each}
        later = {number for number in later if number > order.index(each) + 1}
        is_direct = not later or steps[each].concept == each or steps[each].concept not in steps
        drafts[each].needed_for = tuple(sorted({*later, len(order) + 1} if is_direct else later))
    return [drafts[each] for each in order]


def step_for(dependencies: Dependencies, link: Link) -> Draft:
    needer, name = dependencies.names[link.concept], dependencies.names[link.prerequisite]
    reason = "The paper takes it as known." if link.concept == link.prerequisite else f"Needed for {needer}."
    return Draft(name, link.prerequisite, "prerequisite", f"{reason} {link.reason}".strip())


def fill(shelf: Shelf, drafts: Sequence[Draft], places: int) -> None:
    texts = [{} if draft.concept is None else shelf.texts_for(draft.concept, draft.name) for draft in drafts]
    offers = [
        (row not in shelf.pinned, turn, number, row, purpose)
        for number, each in enumerate(texts)
        for turn, (row, purpose) in enumerate(each.items())
    ]
    for is_optional, _, number, row, purpose in sorted(offers):
        if shelf.allowed[row] and (places > 0 or not is_optional):
            drafts[number].picks[row], places = purpose, places - 1
            shelf.take([row])
    for draft, offered in zip(drafts, texts, strict=True):
        if not draft.picks:
            is_shared = any(row in other.picks for other in drafts for row in offered)
            lack = (
                "Another step's text covers it."
                if is_shared
                else "The list has no room for its text."
                if offered
                else "Nothing in this atlas teaches it."
            )
            draft.reason = f"{draft.reason} {lack}"
