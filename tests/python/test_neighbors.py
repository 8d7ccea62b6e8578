"""The neighbour search on the CPU, against SciPy's k-d tree."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import riada
from clouds import CLOUDS, lattice, pairs_of, tree_pairs
from keyboard import interrupt


def pair_count(points, radius, **options):
    return len(riada.neighbors(points, radius, **options).indices) / 2


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("index", ["auto", "grid", "hash"])
@pytest.mark.parametrize("name", CLOUDS)
def test_pairs_are_those_of_a_kd_tree(name, index, dtype):
    points, radius, box = CLOUDS[name]
    points = points.astype(dtype)
    found = riada.neighbors(points, radius, box=box, index=index)
    assert len(found.indices) > len(points)
    assert np.array_equal(pairs_of(found), tree_pairs(points, radius, box))
    queries = points[::3] + np.float32(radius / 3)
    found = riada.neighbors(points, radius, box=box, index=index, queries=queries)
    assert np.array_equal(pairs_of(found), tree_pairs(points, radius, box, queries))


@pytest.mark.parametrize("index", ["grid", "hash"])
def test_hard_inputs(index):
    assert pair_count([[-1.1, 0, 0], [-0.45, 0, 0], [0.15, 0, 0]], 0.7, index=index) == 2
    assert pair_count(lattice(5) - 20, 1.1, index=index) == 300
    assert set(riada.neighbors(lattice(6) / 10 + 0.05, 0.18, box=0.6, index=index).counts) == {26}
    assert pair_count([[0.1, 0, 0], [0.9, 0, 0], [1.5, 0, 0]], 1, box=2.2, index=index) == 3
    assert set(riada.neighbors(lattice(6)[:200] * 0.08, 1, index=index).counts) == {199}
    assert riada.neighbors([], 1, index=index).offsets.tolist() == [0]
    assert riada.neighbors([[1, 2]], 1, index=index).offsets.tolist() == [0, 0]
    assert riada.neighbors([], 1, queries=[[1, 2, 3]], index=index).offsets.tolist() == [0, 0]
    assert len(riada.neighbors([[1, 2]], 1, queries=[], index=index)) == 0


def test_memory_follows_the_points():
    index = riada.NeighborIndex(np.vstack([lattice(20) / 128 + 8500, [0, 0, 0]]), 0.01)
    assert index.count().sum() == 2 * 22800
    statistics = index.statistics()
    assert statistics.kind == "hash"
    assert statistics.memory_bytes < 170 * 8001
    assert 1 < statistics.candidates_per_neighbor < 10


@pytest.mark.parametrize(
    ("points", "options", "words"),
    [
        ([[0, 0], [0, np.nan]], {}, "point 1 has the coordinate nan"),
        ([[np.inf, 0]], {}, "point 0 has the coordinate inf"),
        ([[0, 0]], {"queries": [[-np.inf, 0]]}, "query 0 has the coordinate -inf"),
        ([[0, 0]], {"queries": [[0, 0, 0]]}, "the queries have 3 coordinates"),
        ([[0, 0]], {"radius": 0}, "the radius is 0"),
        ([[0, 0]], {"radius": np.nan}, "the radius is nan"),
        ([[0, 0]], {"box": 1.9}, "less than twice the radius"),
        ([[0, 0]], {"box": [3, -3]}, "a period is -3"),
        ([[0, 0]], {"box": np.eye(2)}, "the box has the shape"),
        ([[0, 0]], {"index": "tree"}, "no index 'tree'"),
        ([[0, 0]], {"batch": [-1]}, "batch index -1"),
        ([[0, 0]], {"batch": [2**32]}, "32 bits"),
        ([[0, 0]], {"batch": [0.5]}, "must be integers"),
        ([[0, 0]], {"batch": [0, 1]}, "one index for each"),
        ([[0, 0]], {"batch": [0], "queries": [[0, 0]]}, "or for neither"),
        ([[0, 0, 0], [1e7, 1e7, 1e7]], {"index": "grid"}, "use the hash"),
        ([0, 1, 2], {}, r"the shape \(3,\)"),
        ([[0, 0], [0]], {}, "no array of numbers"),
        ([[1j, 0]], {}, "must be real numbers"),
    ],
)
def test_bad_input_is_named(points, options, words):
    with pytest.raises(riada.InputError, match=words):
        riada.neighbors(points, **{"radius": 1} | options)


def test_lists_too_large_for_memory_are_refused():
    with pytest.raises(riada.InputError, match="too many for the"):
        riada.neighbors(lattice(100), 1000, separations=True)


def test_any_real_array_will_do():
    points = lattice(4)
    expected = pairs_of(riada.neighbors(points.astype(float), 1.5))
    frozen = points.astype("float32")
    frozen.flags.writeable = False
    strided = np.repeat(points, 2, axis=1).astype(float)[:, ::2]
    others = [points.astype(dtype) for dtype in ("uint8", "float16", ">f8")]
    for given in (points.tolist(), np.asfortranarray(points), frozen, strided, *others):
        assert np.array_equal(pairs_of(riada.neighbors(given, 1.5)), expected)


def test_entries_describe_the_nearest_image():
    points, radius, box = CLOUDS["periodic"]
    found = riada.neighbors(points, radius, box=box, pairs=True, distances=True, separations=True)
    apart = points[found.pairs[:, 1]] - points[found.pairs[:, 0]]
    apart -= box * np.round(apart / box)
    assert np.array_equal(found.separations, apart)
    assert found.distances == pytest.approx(np.linalg.norm(apart, axis=1), rel=1e-15)
    assert np.array_equal(found[-1], found.pairs[found.pairs[:, 0] == len(points) - 1, 1])


@pytest.mark.parametrize("index", ["grid", "hash"])
def test_clouds_of_a_batch_never_mix(index):
    points, radius, _ = CLOUDS["uniform"]
    batch = np.random.default_rng(1).integers(0, 40, len(points))
    expected = tree_pairs(points, 2 * radius)
    expected = expected[batch[expected[:, 0]] == batch[expected[:, 1]]]
    found = riada.neighbors(points, 2 * radius, batch=batch, index=index)
    assert np.array_equal(pairs_of(found), expected)


def test_an_index_follows_its_points_and_leaves_old_results_alone():
    points, radius, _ = CLOUDS["uniform"]
    moving = points.copy()
    index = riada.NeighborIndex(moving, radius)
    moving **= 2
    first = index.find()
    index.update(moving)
    assert np.array_equal(pairs_of(index.find()), tree_pairs(moving, radius))
    assert np.array_equal(index.count(), index.find().counts)
    assert np.array_equal(pairs_of(first), tree_pairs(points, radius))


def test_searches_at_once_give_what_they_give_alone():
    points, radius, _ = CLOUDS["clustered"]
    shared = riada.NeighborIndex(points, radius)
    alone = riada.neighbors(points, radius, threads=1).indices
    with ThreadPoolExecutor(4) as pool:
        searches = [pool.submit(riada.neighbors, points, radius) for _ in range(4)]
        searches += [pool.submit(shared.find) for _ in range(4)]
    assert all(np.array_equal(search.result().indices, alone) for search in searches)


def test_ctrl_c_interrupts_a_long_count():
    index = riada.NeighborIndex(lattice(120), 1000)
    interrupt(index.count)
    assert index.count([[0, 0, 0]]).tolist() == [120**3]
