import numpy as np
from numpy.typing import NDArray

class InputError(ValueError): ...
class RunError(RuntimeError): ...

class Scene:
    dimensions: int
    probe_widths: dict[str, int]

def load_scene(file_or_example: str, settings: list[str], /) -> Scene: ...
def parse_scene(text: str, name: str, settings: list[str], /) -> Scene: ...

class Simulation:
    time: float
    steps: int
    backend: str
    warnings: list[str]
    @staticmethod
    def start(scene: Scene, backend: str, threads: int, /) -> Simulation: ...
    def advance_to(self, time: float, /) -> None: ...
    def read_probes(self) -> list[float]: ...
    def frame(
        self,
    ) -> tuple[
        NDArray[np.uint32],
        NDArray[np.float64],
        NDArray[np.float32],
        NDArray[np.float32],
        NDArray[np.float32],
    ]: ...
