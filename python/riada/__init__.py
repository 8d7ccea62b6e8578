"""Riada simulates liquids with particles (SPH), on a GPU or a CPU."""

from ._core import InputError, RunError
from .frame import Frame
from .output import Output
from .simulation import Simulation

__all__ = ["Frame", "InputError", "Output", "RunError", "Simulation"]
