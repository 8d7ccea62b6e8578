import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError
from .arrays import Array, NumPy, Standard, library_of, type_of

IndexKind = Literal["auto", "grid", "hash"]


@dataclass(frozen=True, eq=False)
class Neighbors:
    """The neighbours of query i are `indices[offsets[i] : offsets[i + 1]]`, or `found[i]`.

    The other arrays are there if asked for, with a row for each of `indices`.
    """

    offsets: Array
    indices: Array
    pairs: Array = None
    distances: Array = None
    separations: Array = None

    @property
    def counts(self) -> Array:
        return self.offsets[1:] - self.offsets[:-1]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, query: int) -> Array:
        row = range(len(self))[query]
        return self.indices[int(self.offsets[row]) : int(self.offsets[row + 1])]


class NeighborStatistics(NamedTuple):
    kind: str
    memory_bytes: int
    neighbors_per_point: float
    candidates_per_neighbor: float
    collision_share: float


class _Cloud:
    """Points or queries, checked and packed as the search reads them."""

    def __init__(self, library: NumPy, noun: str, points: Array, batch: Array, width: int) -> None:
        self.library = library
        points = self._adopt(points, noun, "float", "bfloat", "int", "uint")
        if tuple(points.shape) == (0,):
            points = points.reshape(0, width)
        if points.ndim != 2 or points.shape[1] not in (2, 3):
            stacked = ", so lay the clouds end to end and give a batch" if points.ndim == 3 else ""
            raise InputError(
                f"the {noun} have the shape {tuple(points.shape)}; "
                f"it must be (n, 2) or (n, 3){stacked}"
            )
        narrow = type_of(points) in ("float32", "float16", "bfloat16")
        self.points = library.packed(points, "float32" if narrow else "float64")
        self.count, self.dimensions = points.shape
        self.batch = None if batch is None else self._pack_batch(batch, noun)

    def _adopt(self, values: Array, noun: str, *types: str) -> Array:
        try:
            array = self.library.adopt(values)
        except (TypeError, ValueError, BufferError) as error:
            raise InputError(f"the {noun} are no array of numbers here: {error}") from error
        if 0 not in array.shape and not type_of(array).startswith(types):
            wanted = "real numbers" if "float" in types else "integers"
            raise InputError(f"the {noun} have the type {type_of(array)}; they must be {wanted}")
        return array

    def _pack_batch(self, batch: Array, noun: str) -> Array:
        batch = self._adopt(batch, "batch indices", "int", "uint")
        if tuple(batch.shape) != (self.count,):
            raise InputError(
                f"the batch has the shape {tuple(batch.shape)}; "
                f"give one index for each of the {self.count} {noun}"
            )
        packed = self.library.packed(batch, "int32")
        if type_of(batch) != "int32" and (packed != batch).any():
            raise InputError("a batch index does not fit in 32 bits; number the clouds from 0")
        return packed

    def export(self) -> tuple[object, object]:
        export = self.library.export
        return export(self.points), None if self.batch is None else export(self.batch)


def _periods(lengths: NDArray[np.object_], dimensions: int) -> list[float]:
    if lengths.shape not in ((), (dimensions,)):
        raise InputError(
            f"the box has the shape {lengths.shape}; give one length, or one for each of the "
            f"{dimensions} axes"
        )
    periods = [0.0 if x in (None, np.inf) else float(x) for x in np.resize(lengths, dimensions)]
    return periods + [0.0] * (3 - dimensions)


class NeighborIndex:
    """Points that can be searched many times, and moved. The arguments are those of `neighbors`."""

    def __init__(
        self,
        points: Array,
        radius: float,
        *,
        box: ArrayLike | None = None,
        index: IndexKind = "auto",
        batch: Array = None,
        threads: int = 0,
    ) -> None:
        plain = getattr(box, "tolist", lambda: box)()  # It may be on a GPU.
        lengths = np.array(0 if box is None else plain, object)
        self._library = library_of(points)
        self._lock = threading.Lock()
        with self._library.context():
            cloud = _Cloud(self._library, "points", points, batch, 2 if lengths.size == 2 else 3)
        self._dimensions = cloud.dimensions
        periods = _periods(lengths, cloud.dimensions)
        self._index = _core.Index(float(radius), periods, index, threads, self._library.gpu)
        with self._turn():
            self._take(cloud)

    def update(self, points: Array, *, batch: Array = None) -> None:
        """Takes other points, and reuses its memory."""
        with self._turn():
            self._take(_Cloud(self._library, "points", points, batch, self._dimensions))

    def find(
        self,
        queries: Array = None,
        *,
        batch: Array = None,
        pairs: bool = False,
        distances: bool = False,
        separations: bool = False,
    ) -> Neighbors:
        """The neighbours of the queries, whose clouds `batch` names, or of the points."""
        library = self._library
        with self._turn():
            askers, count = self._askers(queries, batch)
            real = self._real
            columns = [
                ((), "int32"),
                ((2,), "int32") if pairs else None,
                ((), real) if distances else None,
                ((self._dimensions,), real) if separations else None,
            ]
            entry_bytes = sum(np.dtype((c[1], c[0])).itemsize for c in columns if c)
            offsets = library.empty((count + 1,), "int64")
            given = askers.export() if askers else (None, None)
            total = self._index.prepare(library.export(offsets), *given, entry_bytes)
            if total >= 2**31 and isinstance(library, Standard):
                raise InputError(
                    f"the lists would hold {total} neighbours, too many for the 32-bit indices of "
                    "this array library; search for fewer queries at a time"
                )
            entries = [c and library.empty((total, *c[0]), c[1]) for c in columns]
            self._index.fill(*(None if e is None else library.export(e) for e in entries))
        return Neighbors(*(None if a is None else library.hand_out(a) for a in (offsets, *entries)))

    def count(self, queries: Array = None, *, batch: Array = None) -> Array:
        """The number of neighbours of each, without the memory that lists take."""
        with self._turn():
            askers, count = self._askers(queries, batch)
            counts = self._library.empty((count,), "int32")
            given = askers.export() if askers else (None, None)
            self._index.count(self._library.export(counts), *given)
        return self._library.hand_out(counts)

    def statistics(self) -> NeighborStatistics:
        """It takes a search and a copy of the index, so it is not for every step."""
        with self._turn():
            return NeighborStatistics(*self._index.statistics())

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock, self._library.context():
            self._index.use_stream(*self._library.stream())
            yield
            self._library.wait()

    def _take(self, cloud: _Cloud) -> None:
        if cloud.dimensions != self._dimensions:
            raise InputError(
                f"the points have {cloud.dimensions} coordinates and the index "
                f"{self._dimensions}; make a new index"
            )
        self._index.update(*cloud.export())
        self._library.wait()
        self._count, self._real = cloud.count, type_of(cloud.points)

    def _askers(self, queries: Array, batch: Array) -> tuple[_Cloud | None, int]:
        if queries is not None:
            cloud = _Cloud(self._library, "queries", queries, batch, self._dimensions)
            return cloud, cloud.count
        if batch is not None:
            raise InputError("there is a batch for the queries, but there are no queries")
        return None, self._count


def neighbors(
    points: Array,
    radius: float,
    *,
    queries: Array = None,
    box: ArrayLike | None = None,
    index: IndexKind = "auto",
    batch: Array = None,
    query_batch: Array = None,
    pairs: bool = False,
    distances: bool = False,
    separations: bool = False,
    threads: int = 0,
) -> Neighbors:
    """For each point, the other points at a distance of at most `radius`.

    `points` has the shape (n, 2) or (n, 3). The search runs where they are, and the results are
    arrays of their library. With `queries`, each of those gets a list, which includes a point at
    its own place. `box` is the period of all axes, or of each, with 0 or None for an open one.
    `batch` and `query_batch` number the cloud of each point and query; clouds never mix.
    """
    search = NeighborIndex(points, radius, box=box, index=index, batch=batch, threads=threads)
    return search.find(
        queries, batch=query_batch, pairs=pairs, distances=distances, separations=separations
    )
