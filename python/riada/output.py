import csv
import functools
import json
import os
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from ._core import InputError
from .frame import Frame
from .surface import surface_of

if TYPE_CHECKING:
    import meshio
    from matplotlib.axes import Axes


def _arrays_in(path: Path) -> list[NDArray[Any]]:
    """Those of a Frame, in its order."""
    import meshio  # It takes a while to import.

    try:
        mesh = meshio.vtu.read(path)  # meshio.read would end the interpreter at a damaged file.
    except (meshio.ReadError, ElementTree.ParseError, ValueError) as error:
        raise InputError(f"{path} is damaged; run the scene again") from error
    data = mesh.point_data
    return [
        data["id"].astype(np.int64),
        mesh.points.astype(float),
        *(data[name] for name in ("velocity", "density", "pressure")),
        data.get("material", np.zeros(len(mesh.points), np.uint8)),
    ]


def _columns_for(name: str, columns: Collection[str]) -> list[str]:
    """The column of this name, or those of a vector's components."""
    found = [name] if name in columns else [c for a in "xyz" if (c := f"{name}_{a}") in columns]
    if not found:
        raise InputError(f"this run has no probe {name!r}; its columns are {list(columns)}")
    return found


@functools.lru_cache(maxsize=8)
def _frames_in(listing: Path, _version: tuple[int, ...]) -> list[tuple[float, str]]:
    """Times and files. It is kept, or a loop over all frames would read the list for each."""
    entries = ElementTree.parse(listing).iter("DataSet")
    return [(float(entry.attrib["timestep"]), entry.attrib["file"]) for entry in entries]


class Output:
    """A folder that `riada run` wrote, or is still writing."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        scene = self.folder / "resolved_scene.toml"
        if not scene.is_file():
            raise InputError(f"{self.folder} holds no run; give the folder of `riada run -o`")
        self.scene: dict[str, Any] = tomllib.loads(scene.read_text("utf-8"))

    @property
    def summary(self) -> dict[str, Any]:
        """A run writes it when it ends."""
        return dict(json.loads((self.folder / "summary.json").read_bytes()))

    @property
    def probes(self) -> dict[str, NDArray[np.float64]]:
        """The columns of probes.csv, "time" first."""
        return self._columns("probes.csv")

    @property
    def poses(self) -> dict[str, NDArray[np.float64]]:
        """The columns of poses.csv, which follows the solids that move."""
        return self._columns("poses.csv")

    @property
    def times(self) -> list[float]:
        """Of the frames."""
        return [time for time, _ in self._frames()]

    def frame(self, index: int = -1) -> Frame:
        frames = self._frames()
        if not -len(frames) <= index < len(frames):
            raise IndexError(f"there is no frame {index}; {self.folder} lists {len(frames)}")
        time, file = frames[index]
        path = self.folder / file
        pieces = [path]
        if path.suffix == ".pvtu":
            listed = ElementTree.parse(path).iter("Piece")
            pieces = [path.parent / piece.attrib["Source"] for piece in listed]
        arrays = map(np.concatenate, zip(*map(_arrays_in, pieces), strict=True))
        return Frame.in_order(time, self.scene["dimensions"], *arrays)

    def plot_probes(self, *names: str) -> "Axes":
        """Plots the named probes or columns over time, or all of them. It needs riada[plot]."""
        from matplotlib import pyplot

        columns = self.probes
        time = columns.pop("time")
        shown = [column for name in names or columns for column in _columns_for(name, columns)]
        _, axes = pyplot.subplots()
        lines = [axes.plot(time, columns[name])[0] for name in shown]
        for label in axes.legend(lines, shown).get_texts():
            label.set_parse_math(False)
        axes.set_xlabel("time, s")
        return axes

    def surface(self, index: int = -1) -> "meshio.Mesh":
        """The surface of a 3D frame as triangles. It needs riada[surface]."""
        return surface_of(self.frame(index).positions, self.scene["spacing"])

    def _columns(self, name: str) -> dict[str, NDArray[np.float64]]:
        if not (self.folder / name).exists():
            return {"time": np.empty(0)}
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        # An apostrophe keeps a spreadsheet from taking a name for a formula.
        names = [re.sub(r"^'(?='*[-=+@\t\r])", "", heading) for heading in header]
        return dict(zip(names, np.array(rows, float).reshape(-1, len(names)).T, strict=True))

    def _frames(self) -> list[tuple[float, str]]:
        listing = self.folder / "frames.pvd"
        if not listing.exists():
            return []
        now = listing.stat()
        return _frames_in(listing.absolute(), (now.st_ino, now.st_size, now.st_mtime_ns))
