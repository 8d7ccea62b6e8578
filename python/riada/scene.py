"""Turns a dict into a scene, by way of the reader of scene files."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from . import _core

_MOST_INLINE_PARTICLES = 10_000


def _particles_in_file(particles: Mapping[str, Any], dimensions: int, file: Path) -> dict[str, Any]:
    """Many particles would be too much text. A malformed block is left for the reader to refuse."""
    others = {key: value for key, value in particles.items() if value is not None}
    try:
        arrays = {k: np.asarray(others.pop(k)) for k in ("positions", "velocities") if k in others}
    except (ValueError, TypeError, RuntimeError):
        return dict(particles)
    count = arrays["positions"].size // dimensions if "positions" in arrays else 0
    sound = all(a.shape == (count, dimensions) and a.dtype.kind in "fiu" for a in arrays.values())
    if count <= _MOST_INLINE_PARTICLES or not sound or "file" in others:
        return dict(particles)

    import meshio  # It takes a while to import.

    points, *moving = (np.pad(a, ((0, 0), (0, 3 - dimensions))) + 0.0 for a in arrays.values())
    data = dict(zip(("vx", "vy", "vz"), moving[0].T, strict=True)) if moving else {}
    meshio.write_points_cells(file, points, [], point_data=data)
    return others | {"file": file}


def _plain(value: Any, dimensions: int, file: Path) -> Any:
    """The same with arrays as lists and paths as text, and without the keys set to None."""
    if isinstance(value, Mapping):
        if "positions" in value:
            value = _particles_in_file(value, dimensions, file.with_name(f"{file.name}.ply"))
        return {
            key: _plain(item, dimensions, file) for key, item in value.items() if item is not None
        }
    if isinstance(value, list | tuple):
        return [
            _plain(item, dimensions, Path(f"{file}.{k}") if isinstance(item, Mapping) else file)
            for k, item in enumerate(value)
        ]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def scene_of(scene: Mapping[str, Any], settings: list[str]) -> _core.Scene:
    dimensions = 2 if scene.get("dimensions") == 2 else 3
    with tempfile.TemporaryDirectory() as folder:
        text = tomli_w.dumps(_plain(scene, dimensions, Path(folder, "fluid")))
        if len(text) > 4 << 20:
            raise _core.InputError(
                "this scene is over 4 MiB as text; save its large meshes and tables as files"
            )
        return _core.parse_scene(text, "scene", settings)
