"""Seeded clouds, each with its radius and its box, and their pairs by SciPy."""

import numpy as np
from scipy.spatial import cKDTree

random = np.random.default_rng(0)


def lattice(side):
    return np.indices((side, side, side)).reshape(3, -1).T


def clusters(count):
    centres = random.uniform(0, 40, (12, 3))
    sizes = random.uniform(0.3, 3, (12, 1))
    which = random.integers(0, 12, count)
    return centres[which] + sizes[which] * random.normal(size=(count, 3))


CLOUDS = {
    "uniform": (random.random((4000, 3)), 0.11, None),
    "clustered": (clusters(4000), 0.8, None),
    "flat": (random.random((3000, 3)) * [1, 1, 0], 0.05, None),
    "plane": (random.normal(size=(3000, 2)), 0.1, None),
    "far off": (random.random((3000, 3)) + np.array([1e5, -3e5, 2e4]), 0.125, None),
    "ties": (lattice(12) * 0.1, 0.2, None),
    "periodic": (random.random((3000, 3)) * [0.5, 2, 4], 0.22, np.array([0.5, 2, 4])),
    "channel": (random.uniform(-3, 3, (3000, 2)), 0.125, np.array([2.0, 0])),
}


def in_order(rows, columns):
    pairs = np.stack([rows, columns], axis=1)
    return pairs[np.lexsort((columns, rows))]


def pairs_of(found):
    return in_order(np.repeat(np.arange(len(found)), found.counts), found.indices)


def tree_pairs(points, radius, box=None, queries=None):
    def tree(cloud):
        cloud = cloud.astype(float)
        if box is not None:
            cloud[:, box > 0] %= box[box > 0]
        return cKDTree(cloud, boxsize=box)

    askers = points if queries is None else queries
    found = tree(askers).sparse_distance_matrix(tree(points), radius, output_type="ndarray")
    if queries is None:
        found = found[found["i"] != found["j"]]
    return in_order(found["i"], found["j"])
