"""What a search needs of each array library, so that results come back in the caller's own."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._core import InputError

Array: TypeAlias = Any
"""An array of NumPy, PyTorch, CuPy, JAX or another library that speaks DLPack."""

CUDA_DEVICES = (2, 13)  # DLPack's numbers for device memory and for managed memory.
DEFAULT_STREAM = 1  # CUDA's handle of the legacy default stream, and DLPack's number for it.


def gpu_of(values: Any) -> int | None:
    if not hasattr(values, "__dlpack_device__") or isinstance(values, np.ndarray):
        return None
    kind, number = values.__dlpack_device__()
    return int(number) if kind in CUDA_DEVICES else None


def type_of(array: Array) -> str:
    return str(getattr(array.dtype, "name", array.dtype)).removeprefix("torch.")


class NumPy:
    gpu: int | None = None

    def context(self) -> AbstractContextManager[Any]:
        """Within it, the library works on the device of the points."""
        return nullcontext()

    def stream(self) -> tuple[int, object]:
        """The handle of the stream to work in, and what keeps it alive."""
        return 0, None

    def adopt(self, values: Any) -> Array:
        return np.asarray(values)

    def packed(self, array: Array, dtype: str) -> Array:
        return np.require(array, dtype, ["C", "A"])

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return np.empty(shape, dtype)

    def export(self, array: Array) -> object:
        return array

    def wait(self) -> None:
        """Returns once the library may use the results and free the inputs."""

    def hand_out(self, array: Array) -> Array:
        return array


class Torch(NumPy):
    def __init__(self, like: Array) -> None:
        self.torch = sys.modules["torch"]
        self.device = like.device
        self.gpu = gpu_of(like)
        if self.device.type not in ("cpu", "cuda"):
            raise InputError(f"the points are on {self.device}; move them to the CPU or to CUDA")

    def stream(self) -> tuple[int, object]:
        if self.gpu is None:
            return super().stream()
        stream = self.torch.cuda.current_stream(self.device)
        return stream.cuda_stream, stream

    def adopt(self, values: Any) -> Array:
        if not self.torch.is_tensor(values):
            foreign = gpu_of(values) is not None
            values = self.torch.from_dlpack(values if foreign else np.array(values, order="C"))
        return values.detach().to(self.device)

    def packed(self, array: Array, dtype: str) -> Array:
        return array.to(getattr(self.torch, dtype)).resolve_neg().contiguous()

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.torch.empty(shape, dtype=getattr(self.torch, dtype), device=self.device)

    def export(self, array: Array) -> object:
        return self.torch.to_dlpack(array)


class CuPy(NumPy):
    def __init__(self, like: Array) -> None:
        self.cupy = sys.modules["cupy"]
        self.gpu = gpu_of(like)

    def context(self) -> AbstractContextManager[Any]:
        device: AbstractContextManager[Any] = self.cupy.cuda.Device(self.gpu)
        return device

    def stream(self) -> tuple[int, object]:
        stream = self.cupy.cuda.get_current_stream()
        return stream.ptr, stream

    def adopt(self, values: Any) -> Array:
        foreign = gpu_of(values) is not None and not isinstance(values, self.cupy.ndarray)
        return self.cupy.from_dlpack(values) if foreign else self.cupy.asarray(values)

    def packed(self, array: Array, dtype: str) -> Array:
        return self.cupy.ascontiguousarray(array, dtype)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.cupy.empty(shape, dtype)

    def export(self, array: Array) -> object:
        return array.__dlpack__(stream=self.stream()[0] or DEFAULT_STREAM)


class Standard(NumPy):
    """JAX, or another library of the array API standard, on the CPU."""

    def __init__(self, like: Array) -> None:
        self.library = like.__array_namespace__()
        self.device = like.device
        self.gpu = gpu_of(like)

    def hand_out(self, array: Array) -> Array:
        return self.library.asarray(array, device=self.device)


class StandardOnGpu(Standard):
    """Such a library names no stream, so the search takes the default one, and waits for it."""

    gpu: int

    def stream(self) -> tuple[int, object]:
        return DEFAULT_STREAM, None

    def adopt(self, values: Any) -> Array:
        own = getattr(values, "device", None) == self.device
        return values if own else self.library.asarray(np.asarray(values), device=self.device)

    def packed(self, array: Array, dtype: str) -> Array:
        if dtype == "float64" and type_of(array) != dtype:
            return self.library.astype(array, float)  # JAX has doubles only on request.
        return self.library.astype(array, getattr(self.library, dtype), copy=False)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return _core.empty_on_gpu(shape, "float" in dtype, 8 * np.dtype(dtype).itemsize, self.gpu)

    def export(self, array: Array) -> object:
        if not hasattr(array, "__array_namespace__"):
            return array  # One from `empty`.
        return array.__dlpack__(stream=DEFAULT_STREAM)

    def wait(self) -> None:
        _core.wait_for_default_stream(self.gpu)

    def hand_out(self, array: Array) -> Array:
        return self.library.from_dlpack(array)


def library_of(points: Any) -> NumPy:
    homes = {kind.__module__.partition(".")[0] for kind in type(points).__mro__}
    if "torch" in homes:
        return Torch(points)
    if "cupy" in homes:
        return CuPy(points)
    if "numpy" in homes or not hasattr(points, "__array_namespace__"):
        return NumPy()
    return Standard(points) if gpu_of(points) is None else StandardOnGpu(points)
