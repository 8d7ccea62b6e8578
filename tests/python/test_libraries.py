"""The search on arrays of PyTorch, CuPy and JAX. Each test needs its library, and most a GPU."""

import numpy as np
import pytest
import riada
from clouds import CLOUDS, lattice, pairs_of, tree_pairs


def cuda_torch():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("PyTorch finds no GPU")
    return torch


@pytest.fixture(params=["torch", "torch on CUDA", "cupy", "jax", "jax on the CPU"])
def put(request):
    """Turns an array of NumPy into one of the library."""
    library = pytest.importorskip(request.param.split()[0])
    match request.param:
        case "torch on CUDA":
            return lambda array: cuda_torch().asarray(array, device="cuda")
        case "jax":
            return library.device_put
        case "jax on the CPU":
            return lambda array: library.device_put(array, library.devices("cpu")[0])
    return library.asarray


def on_host(found):
    return riada.Neighbors(*(np.array(a.tolist(), int) for a in (found.offsets, found.indices)))


@pytest.mark.parametrize("name", ["clustered", "far off", "ties", "periodic", "channel"])
def test_results_stay_in_the_library_and_on_the_device(put, name):
    points, radius, box = CLOUDS[name]
    points = points.astype("float32")
    given = put(points)
    found = riada.neighbors(given, radius, box=box, pairs=True, distances=True, separations=True)
    for array in (found.offsets, found.indices, found.pairs, found.distances, found.separations):
        assert (type(array), array.device) == (type(given), given.device)
    assert np.array_equal(pairs_of(on_host(found)), tree_pairs(points, radius, box))
    assert found.distances.max() <= radius


def test_integers_strides_batches_lists_and_nothing(put):
    points, batch = lattice(5), np.arange(125) % 2
    options = {"queries": [[1, 1, 1], [9, 9, 9]], "query_batch": [1, 0]}
    found = riada.neighbors(put(points.T.copy()).T, 1.5, batch=put(batch), **options)
    expected = riada.neighbors(points, 1.5, batch=batch, **options)
    assert found.indices.tolist() == expected.indices.tolist()
    assert riada.NeighborIndex(put(points), 1).count().sum() == 600
    assert riada.neighbors(put(np.zeros((0, 3))), 1, distances=True).offsets.tolist() == [0]
    with pytest.raises(riada.InputError, match="point 1 has the coordinate nan"):
        riada.neighbors(put(np.array([[0, 0], [np.nan, 0]])), 1)


def test_work_follows_the_current_stream_of_torch():
    torch = cuda_torch()
    points = torch.asarray(lattice(20), dtype=torch.float32, device="cuda")
    index = riada.NeighborIndex(10 * points.requires_grad_(), 1)
    late = torch.full_like(points, torch.nan)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        index.update(late.copy_(points))
    with torch.cuda.stream(torch.cuda.Stream()):
        assert index.find(distances=True).distances.sum() == 2 * 22800


def test_work_follows_the_current_stream_of_cupy():
    cupy = pytest.importorskip("cupy")
    points = cupy.asarray(lattice(20), "float32")
    busy = cupy.ones(1 << 28)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        for _ in range(50):
            busy += 1
        index = riada.NeighborIndex(points * (busy[-1] / 51), 1)
    assert index.count().sum() == 2 * 22800


def test_lists_pass_two_to_the_31_entries():
    torch = cuda_torch()
    if torch.cuda.mem_get_info()[0] < 12e9:
        pytest.skip("the GPU has too little memory")
    count = 47_000
    points = torch.asarray(lattice(37)[:count], device="cuda")
    found = riada.neighbors(points, 100)
    assert found.offsets[-1] == count * (count - 1) > 2**31
    assert sorted(found[-1].tolist()) == list(range(count - 1))
