from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ._core import InputError

if TYPE_CHECKING:
    import meshio


def surface_of(positions: NDArray[np.float64], spacing: float) -> "meshio.Mesh":
    """The triangles around particles that lie so far apart."""
    if positions.shape[1] != 3:
        raise InputError("this run is 2D, and a surface needs a 3D one; plot its positions instead")
    import meshio

    try:
        import pysplashsurf
    except ModuleNotFoundError as error:
        error.add_note("A surface needs it: pip install pysplashsurf")
        raise

    mesh = pysplashsurf.reconstruct_surface(
        np.array(positions),
        particle_radius=spacing / 2,
        smoothing_length=2,
        cube_size=1,
        iso_surface_threshold=0.5,
    ).mesh
    return meshio.Mesh(np.array(mesh.vertices), {"triangle": np.array(mesh.triangles, np.int64)})
