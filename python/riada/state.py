"""What a simulation tells of itself, with vectors as long as its scene's."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError


def in_space(name: str, vector: ArrayLike | None, width: int) -> list[float]:
    """With three components, as the engine has them. A single number is about z."""
    numbers = np.zeros(width) if vector is None else np.array(vector, float, ndmin=1)
    if numbers.shape != (width,):
        raise InputError(f"{name} has the shape {numbers.shape}; in this scene it is ({width},)")
    return [0, 0, numbers[0]] if width == 1 else [*numbers, 0][:3]


class Pose(NamedTuple):
    """Angles are degrees since the start: about x, then y, then z, or in 2D one number."""

    center: NDArray[np.float64]
    angles: NDArray[np.float64] | float
    velocity: NDArray[np.float64]
    angular_velocity: NDArray[np.float64] | float

    @classmethod
    def of(cls, pose: _core.Pose, dimensions: int) -> Self:
        def turn(about: list[float]) -> NDArray[np.float64] | float:
            return np.array(about) if dimensions == 3 else about[2]

        center, velocity = np.array([pose.center, pose.velocity])[:, :dimensions]
        return cls(center, turn(pose.angles), velocity, turn(pose.angular_velocity))


class Parameters(NamedTuple):
    gravity: tuple[float, ...]
    density: float
    kinematic_viscosity: float
    sound_speed: float
    time_step: float
    surface_tension: float

    @classmethod
    def of(cls, now: _core.Parameters, dimensions: int) -> Self:
        gravity, fluid = tuple(now.gravity[:dimensions]), now.material
        return cls(
            gravity,
            fluid.density,
            fluid.kinematic_viscosity,
            now.sound_speed,
            now.time_step,
            fluid.surface_tension,
        )


class Census(NamedTuple):
    fluid_particles: int
    particles_emitted: int
    particles_removed: int
    particles_lost: int
    particles_outside: int
    peak_memory_bytes: int
    state_hash: int


class Convergence(NamedTuple):
    """How the pressure solves of dfsph have fared since the start. Zero for the other methods."""

    density_iterations: int
    divergence_iterations: int
    unconverged_solves: int
    worst_error: float
