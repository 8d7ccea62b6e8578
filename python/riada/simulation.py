import os
import threading
import warnings
from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .frame import Frame
from .scene import scene_of
from .state import Census, Convergence, Parameters, Pose, in_space
from .surface import surface_of

if TYPE_CHECKING:
    import meshio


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
            self._scene = scene_of(scene, list(settings))
        else:
            self._scene = _core.load_scene(os.fspath(scene), list(settings))
        self._run = _core.Simulation.start(self._scene, backend, threads)
        self._lock = threading.Lock()
        self._frame: Frame | None = None
        self._warned = False
        for warning in self._run.warnings:
            warnings.warn(warning, stacklevel=2)

    def advance(self, seconds: float) -> None:
        """Steps exactly so far. After Ctrl-C it stands at the end of a step, and can go on."""
        with self._lock:
            self._frame = None
            earlier = self._run.convergence().unconverged_solves
            self._run.advance_to(self._run.time + seconds)
            if self._warned or self._run.convergence().unconverged_solves == earlier:
                return
            self._warned = True
        warnings.warn(
            f"by t = {self.time:g} s a pressure solve did not converge; raise "
            "solver.max_iterations or solver.tolerance, and look for fluid that solids squeeze",
            stacklevel=2,
        )

    def change(
        self,
        *,
        gravity: ArrayLike | None = None,
        density: float | None = None,
        kinematic_viscosity: float | None = None,
        sound_speed: float | None = None,
        time_step: float | None = None,
        surface_tension: float | None = None,
    ) -> None:
        """Sets the given `parameters` from the next step on. A time step of 0 adapts."""
        with self._lock:
            now = self._run.parameters()
            if gravity is not None:
                now.gravity = in_space("gravity", gravity, self._scene.dimensions)
            if density is not None:
                now.material.density = density
            if kinematic_viscosity is not None:
                now.material.kinematic_viscosity = kinematic_viscosity
            if surface_tension is not None:
                now.material.surface_tension = surface_tension
            if sound_speed is not None:
                now.sound_speed = sound_speed
            if time_step is not None:
                now.time_step = time_step
            self._frame = None
            self._run.change(now)

    def steer(
        self,
        solid: str,
        velocity: ArrayLike | None = None,
        angular_velocity: ArrayLike | None = None,
    ) -> None:
        """From now on the solid moves at these speeds, in m/s and degrees a second.

        One that is left out is 0. In 2D the angular velocity is one number. A free body only starts
        anew with them.
        """
        dimensions = self._scene.dimensions
        moving = in_space("velocity", velocity, dimensions)
        turning = in_space("angular_velocity", angular_velocity, 3 if dimensions == 3 else 1)
        with self._lock:
            self._frame = None
            self._run.steer(solid, moving, turning)

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes a checkpoint, whole or not at all."""
        with self._lock:
            self._run.save(file)

    def restore(self, file: str | os.PathLike[str]) -> None:
        """Goes on from a checkpoint of this scene, from any back end."""
        with self._lock:
            self._frame = None
            self._run.restore(file)

    def census(self) -> Census:
        """It takes a copy of the particles, so it is not for every step."""
        with self._lock:
            counted = self._run.census()
        return Census(*(getattr(counted, name) for name in Census._fields))

    def surface(self) -> "meshio.Mesh":
        """The surface of a 3D fluid as triangles. It needs riada[surface]."""
        return surface_of(self.positions, self._scene.spacing)

    @property
    def convergence(self) -> Convergence:
        with self._lock:
            counted = self._run.convergence()
        return Convergence(*(getattr(counted, name) for name in Convergence._fields))

    @property
    def parameters(self) -> Parameters:
        with self._lock:
            return Parameters.of(self._run.parameters(), self._scene.dimensions)

    @property
    def poses(self) -> dict[str, Pose]:
        """Of the solids that have a name."""
        with self._lock:
            poses = zip(self._scene.solid_names, self._run.poses(), strict=True)
        return {name: Pose.of(pose, self._scene.dimensions) for name, pose in poses if name}

    @property
    def frame(self) -> Frame:
        with self._lock:
            if self._frame is None:
                arrays = self._run.frame()
                self._frame = Frame.in_order(self._run.time, self._scene.dimensions, *arrays)
            return self._frame

    @property
    def probes(self) -> dict[str, float | list[float]]:
        """Each probe's present value. A vector is a list."""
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
    def ids(self) -> NDArray[np.int64]:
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

    @property
    def materials(self) -> NDArray[np.uint8]:
        return self.frame.materials
