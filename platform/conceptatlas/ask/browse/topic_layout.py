"""Topics as circles that touch, with tied topics near each other and each region as an island."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

MOST_REGIONS = 10
# The map is about this much wider than it is high.
ASPECT = 2.1
_ROUNDS = 150
# How much farther apart two topics count for lying in different regions, as a share of a typical distance.
_BORDER = 1.5
# The water between two regions, in radii.
_STRAIT = 1.5


class Circle(NamedTuple):
    region: int
    x: float
    y: float
    radius: float


def lay_out(sizes: Sequence[int], ties: Sequence[tuple[int, int, float]]) -> list[Circle]:
    """`ties` are two places in `sizes` and a weight in (0, 1]. A typical circle has radius 1."""
    if len(sizes) < 2:
        return [Circle(0, 0.0, 0.0, 1.0)] * len(sizes)
    # A lower power than a half, so that small topics keep room for their names.
    radii = (np.asarray(sizes, float) + 1) ** 0.36
    radii = np.clip(radii / np.median(radii), 0.6, 2.0)
    distances = _distances(len(sizes), ties)
    regions = _regions(_coordinates(distances, 8), np.asarray(sizes))
    distances += _BORDER * np.median(distances) * (regions[:, None] != regions)
    places = _packed(_least_stress(distances), radii, regions)
    return [
        Circle(int(region), round(x, 3), round(y, 3), round(radius, 3))
        for region, (x, y), radius in zip(regions, places.tolist(), radii.tolist(), strict=True)
    ]


def _distances(count: int, ties: Sequence[tuple[int, int, float]]) -> Array:
    """Shortest ways along the ties, where a tie is short if it is among the strongest of both its ends."""
    from scipy.sparse.csgraph import shortest_path

    strength = np.zeros((count, count))
    for source, target, weight in ties:
        strength[source, target] += weight
    strength += strength.T
    best = np.maximum(strength.max(axis=1), 1e-9)
    closeness = strength / np.sqrt(best[:, None] * best)
    distances: Array = shortest_path(np.where(strength > 0, 2.5 - 2 * closeness, 0), directed=False)
    reached = np.isfinite(distances)
    return np.where(reached, distances, distances[reached].max() + 1)


def _coordinates(distances: Array, dimensions: int) -> Array:
    """Classical multidimensional scaling."""
    squared = distances**2
    centred = squared.mean(axis=0) + squared.mean(axis=1)[:, None] - squared.mean() - squared
    values, vectors = np.linalg.eigh(centred / 2)
    axes = vectors[:, ::-1][:, :dimensions] * np.sqrt(np.maximum(values[::-1][:dimensions], 0))
    # An eigenvector's sign is arbitrary, and the map must not flip between two servers.
    return np.asarray(axes * np.where(axes[0] > 0, -1, 1))


def _regions(coordinates: Array, sizes: NDArray[np.int64]) -> NDArray[np.intp]:
    from scipy.cluster.hierarchy import fcluster, linkage

    wanted = min(MOST_REGIONS, round(len(sizes) ** 0.5))
    clusters = fcluster(linkage(coordinates, "ward"), wanted, "maxclust") - 1
    by_size = np.argsort(-np.bincount(clusters, weights=sizes), kind="stable")
    return np.asarray(np.argsort(by_size)[clusters])


def _least_stress(distances: Array) -> Array:
    """Stress majorization (Gansner, Koren and North 2004), in which near pairs count the most."""
    places = _coordinates(distances, 2) + np.random.default_rng(0).normal(0, 0.01, (len(distances), 2))
    weights = 1 / np.maximum(distances, 1e-9) ** 2
    np.fill_diagonal(weights, 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    for _ in range(_ROUNDS // 2):
        places = solver @ _pushes(places, weights * distances / _gaps(places))
    return places


def _packed(places: Array, radii: Array, regions: NDArray[np.intp]) -> Array:
    """Start from an even spread over an ellipse, draw each region together, and push circles apart."""
    places = (places - places.mean(axis=0)) @ np.linalg.svd(places - places.mean(axis=0), False)[2].T
    places *= np.where(places[0] > 0, -1, 1) / np.maximum(places.std(axis=0), 1e-9)
    reach = np.linalg.norm(places, axis=1)
    order = np.argsort(reach, kind="stable")
    even = np.empty(len(radii))
    even[order] = np.sqrt(np.cumsum(radii[order] ** 2))
    places *= (even / np.maximum(reach, 1e-9))[:, None] * [ASPECT**0.5, ASPECT**-0.5]
    together = regions[:, None] == regions
    region_mean = together / together.sum(axis=1)[:, None]
    places = 0.6 * places + 0.6 * region_mean @ places
    touching = radii[:, None] + radii + _STRAIT * ~together
    for turn in range(2 * _ROUNDS):
        if turn < _ROUNDS:
            middles = region_mean @ places
            places += 0.03 * (middles - places) - 0.004 * middles * [1 / ASPECT, ASPECT]
        gaps = _gaps(places)
        places += 0.4 * _pushes(places, np.maximum(touching - gaps, 0) / gaps)
    return np.asarray(places)


def _gaps(places: Array) -> Array:
    from scipy.spatial.distance import cdist

    gaps: Array = np.maximum(cdist(places, places), 1e-6)
    np.fill_diagonal(gaps, np.inf)
    return gaps


def _pushes(places: Array, force: Array) -> Array:
    """For each place, the sum of its offsets from the others, each times its force."""
    return np.asarray(force.sum(axis=1)[:, None] * places - force @ places)
