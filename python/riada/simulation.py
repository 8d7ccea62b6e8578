import os
import threading
import warnings
from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np
import tomli_w
from numpy.typing import NDArray

from . import _core
from .frame import Frame


def _plain(value: Any) -> Any:
    """The same with NumPy's arrays and numbers as Python's, and without the keys set to None."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


class Simulation:
    """One run of a scene: a TOML file, an example's name, or a dict of a file's shape.

    Each of `settings` is a "KEY=VALUE", as for `riada run --set`.
    """

    def __init__(
        self,
        scene: str | os.PathLike[str] | Mapping[str, Any],
        *settings: str,
        backend: str = "auto",
        threads: int = 0,
    ) -> None:
        if isinstance(scene, Mapping):
            self._scene = _core.parse_scene(tomli_w.dumps(_plain(scene)), "scene", list(settings))
        else:
            self._scene = _core.load_scene(os.fspath(scene), list(settings))
        self._run = _core.Simulation.start(self._scene, backend, threads)
        self._lock = threading.Lock()
        self._frame: Frame | None = None
        for warning in self._run.warnings:
            warnings.warn(warning, stacklevel=2)

    def advance(self, seconds: float) -> None:
        """Steps exactly so far. After Ctrl-C it stands at the end of a step, and can go on."""
        with self._lock:
            self._frame = None
            self._run.advance_to(self._run.time + seconds)

    @property
    def frame(self) -> Frame:
        with self._lock:
            if self._frame is None:
                arrays = self._run.frame()
                self._frame = Frame.in_order(self._run.time, self._scene.dimensions, *arrays)
            return self._frame

    @property
    def probes(self) -> dict[str, float | list[float]]:
        """Each probe's present value. A velocity is a list."""
        with self._lock:
            values = iter(self._run.read_probes())
        return {
            name: next(values) if width == 1 else list(islice(values, width))
            for name, width in self._scene.probe_widths.items()
        }

    @property
    def time(self) -> float:
        with self._lock:
            return self._run.time

    @property
    def steps(self) -> int:
        with self._lock:
            return self._run.steps

    @property
    def backend(self) -> str:
        return self._run.backend

    @property
    def ids(self) -> NDArray[np.uint32]:
        return self.frame.ids

    @property
    def positions(self) -> NDArray[np.float64]:
        return self.frame.positions

    @property
    def velocities(self) -> NDArray[np.float32]:
        return self.frame.velocities

    @property
    def densities(self) -> NDArray[np.float32]:
        return self.frame.densities

    @property
    def pressures(self) -> NDArray[np.float32]:
        return self.frame.pressures
