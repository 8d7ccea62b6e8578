import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .._core import InputError
from ..output import Output

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Error:
    """How far one result lies from its reference, and how far it may."""

    what: str
    value: float
    limit: float

    @property
    def passed(self) -> bool:
        return abs(self.value) <= self.limit


@dataclass(frozen=True)
class Trial:
    """What a case works with. `run(example, *settings)` gives the output of a run."""

    run: Callable[..., Output]
    folder: Path
    axes: "Axes"

    def file(self, name: str) -> Path:
        path = (self.folder / name).resolve()
        if not path.is_file():
            raise InputError(f"{path} is missing; docs/validation.md says where the data is from")
        return path

    def table(self, name: str) -> dict[str, Numbers]:
        """The columns of a file of measured data."""
        with self.file(name).open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        return dict(zip(header, np.array(rows, float).T, strict=True))

    def draw(
        self, label: str, ours: tuple[Numbers, Numbers], known: tuple[Numbers, Numbers]
    ) -> None:
        """A result as a line. Its reference is dots of the same colour, or black if it is long."""
        (line,) = self.axes.plot(*ours, label=label, linewidth=1.2)
        if len(known[0]) < 100:
            self.axes.plot(*known, "o", color=line.get_color(), markersize=4, alpha=0.6)
        else:
            self.axes.plot(*known, color="black", linewidth=0.7)


def rms(differences: Numbers) -> float:
    return float(np.sqrt(np.mean(differences**2)))


def crossings(time: Numbers, values: Numbers, level: float) -> Numbers:
    """The times at which a curve passes a level, either way."""
    above = values - level
    (k,) = np.nonzero(np.signbit(above[:-1]) != np.signbit(above[1:]))
    return np.asarray(time[k] + (time[k + 1] - time[k]) * above[k] / (above[k] - above[k + 1]))
