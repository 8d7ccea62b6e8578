"""Riada simulates liquids with particles (SPH), and finds neighbours, on a GPU or a CPU."""

from ._core import InputError, RunError
from .frame import Frame
from .output import Output
from .search import NeighborIndex, Neighbors, NeighborStatistics, neighbors
from .simulation import Simulation
from .state import Census, Convergence, Parameters, Pose

__all__ = [
    "Census",
    "Convergence",
    "Frame",
    "InputError",
    "NeighborIndex",
    "NeighborStatistics",
    "Neighbors",
    "Output",
    "Parameters",
    "Pose",
    "RunError",
    "Simulation",
    "neighbors",
]
