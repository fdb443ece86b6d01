"""Where a map's boxes go: stress layouts, each spread until nothing overlaps, of which the tidiest is kept."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Pairs = NDArray[np.int64]

_STARTS = 6
_TURNS = 12
_ROUNDS = 80
# Boxes are wider than they are tall, and so are screens.
_STRETCHES = (1.3, 1.8)
_GAP = 14.0
_LINK_ROOM = 44.0


@dataclass(frozen=True)
class Layout:
    # The centre of each concept's box, from the top left corner.
    centres: Points
    width: float
    height: float


def lay_out(sizes: Points, links: Pairs, label_sizes: Points) -> Layout:
    """`sizes` are the boxes' widths and heights. A link's label lies at its middle, and may be of size 0."""
    if not len(sizes):
        return Layout(np.zeros((0, 2)), 0, 0)
    distances = _distances(len(sizes), links)
    random = np.random.default_rng(0)
    trials = []
    for _ in range(_STARTS if len(sizes) <= 30 else 1):
        points = _least_stress(distances, random)
        for turn in np.arange(_TURNS) * np.pi / _TURNS:
            turned = points @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
            trials += [_spread(turned * [stretch, 1], sizes, links, label_sizes) for stretch in _STRETCHES]
    return min(trials, key=lambda trial: _untidiness(trial, sizes, links, label_sizes))


def _distances(count: int, links: Pairs) -> Points:
    """Steps along links. The parts of a map that an edit has cut apart lie a little further off."""
    distances = np.where(np.eye(count) > 0, 0, np.inf)
    distances[links[:, 0], links[:, 1]] = distances[links[:, 1], links[:, 0]] = 1
    for through in range(count):
        distances = np.minimum(distances, distances[:, through, None] + distances[through])
    return np.where(np.isinf(distances), distances[np.isfinite(distances)].max() + 1, distances)


def _least_stress(distances: Points, random: np.random.Generator) -> Points:
    """Stress majorisation (Gansner, Koren and North 2004)."""
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(1)) - weights)
    points = random.normal(size=(len(distances), 2))
    for _ in range(_ROUNDS):
        pull = weights * distances / (np.linalg.norm(points[:, None] - points, axis=-1) + 1e-9)
        points = inverse @ (np.diag(pull.sum(1)) - pull) @ points
    # Symmetry would put the labels of two crossing links on one spot.
    return points + random.normal(scale=0.03, size=points.shape)


def _all_boxes(points: Points, sizes: Points, links: Pairs, label_sizes: Points) -> tuple[Points, Points]:
    labelled = label_sizes[:, 0] > 0
    return np.vstack([points, points[links[labelled]].mean(1)]), np.vstack([sizes, label_sizes[labelled]])


def _spread(points: Points, sizes: Points, links: Pairs, label_sizes: Points) -> Layout:
    centres, extents = _all_boxes(points, sizes, links, label_sizes)
    first, second = np.triu_indices(len(centres), 1)
    gaps = np.where(second < len(points), _LINK_ROOM, _GAP)[:, None]
    needed = (extents[first] + extents[second]) / 2 + gaps
    scale = (needed / (np.abs(centres[first] - centres[second]) + 1e-9)).min(1).max(initial=1)
    lowest, highest = (centres * scale - extents / 2).min(0), (centres * scale + extents / 2).max(0)
    width, height = highest - lowest
    return Layout(points * scale - lowest, float(width), float(height))


def _untidiness(layout: Layout, sizes: Points, links: Pairs, label_sizes: Points) -> float:
    starts, ends = layout.centres[links[:, 0]], layout.centres[links[:, 1]]

    def sides(points: Points) -> Points:
        along, to = (ends - starts)[:, None], points - starts[:, None]
        return along[..., 0] * to[..., 1] - along[..., 1] * to[..., 0]

    straddles = sides(starts) * sides(ends) < -1e-3
    crossings = (straddles & straddles.T).sum() / 2
    centres, extents = _all_boxes(layout.centres, sizes, links, label_sizes)
    on_links = starts[:, None] + np.linspace(0, 1, 16)[:, None] * (ends - starts)[:, None]
    is_inside = np.all(np.abs(on_links[:, :, None] - centres) < extents / 2 + 3, axis=-1)
    touched = np.count_nonzero(np.any(is_inside, axis=1))
    run_through = touched - 2 * len(links) - (label_sizes[:, 0] > 0).sum()
    return float(max(layout.width, 1.5 * layout.height) * (1 + 0.15 * crossings + 0.5 * run_through))
