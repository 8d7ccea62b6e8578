from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Frame:
    """The fluid at one moment, in the order of the ids. Its arrays are read-only."""

    time: float
    ids: NDArray[np.int64]
    positions: NDArray[np.float64]
    velocities: NDArray[np.float32]
    densities: NDArray[np.float32]
    pressures: NDArray[np.float32]
    materials: NDArray[np.uint8]

    @classmethod
    def in_order(cls, time: float, dimensions: int, *arrays: NDArray[Any]) -> Self:
        """From the arrays as the engine has them: in any order, with three components."""
        order = np.argsort(arrays[0])
        ordered = [a[order, :dimensions] if a.ndim == 2 else a[order] for a in arrays]
        for array in ordered:
            array.flags.writeable = False
        return cls(time, *ordered)
