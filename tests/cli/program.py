"""Runs the riada program and reads its output. $RIADA names another build of it."""

import csv
import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import meshio
import numpy as np

HERE = Path(__file__).resolve().parent
PROGRAM = Path(os.environ.get("RIADA", HERE.parents[1] / "build/bin/riada")).resolve()
TANK = HERE / "tank.toml"
HARBOUR = HERE / "harbour.toml"
LAYERS = HERE / "layers.toml"
PATIENCE = 600  # Seconds. It only ends a test that hangs.
ENDLESS = "--set=duration=1e4"  # No signal comes too late for such a run.


def riada(*arguments, status=0, launcher=(), **options):
    command = [*launcher, PROGRAM, *arguments]
    options |= {"capture_output": True, "encoding": "utf-8", "timeout": PATIENCE}
    result = subprocess.run(command, **options)
    assert result.returncode == status, result.stderr
    return result


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def running(*arguments, until, launcher=()):
    """A process of the program, once the file `until` is there. It is killed afterwards."""
    command = [*launcher, PROGRAM, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: Path(until).exists() or process.poll() is not None)
            assert process.poll() is None, process.stderr.read()
            yield process
        finally:
            # A launcher takes its ranks along only if it is asked.
            process.terminate() if launcher else process.kill()


def refusal(*arguments, **options):
    """The one error of a command that must change nothing in the working folder."""
    before = contents(".")
    result = riada(*arguments, status=2, **options)
    assert contents(".") == before
    assert result.stdout == ""
    [line] = result.stderr.splitlines()
    assert line.startswith("error: ")
    return line


def settings(*pairs):
    return [f"--set={pair}" for pair in pairs]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text())


def probes(folder, table="probes.csv"):
    """The columns of a table by name."""
    with Path(folder, table).open(encoding="utf-8", newline="") as file:
        columns = zip(*csv.reader(file), strict=True)
        return {name: [float(value) for value in values] for name, *values in columns}


def read_frame(path):
    """meshio reads no .pvtu file, so this joins its pieces."""
    if path.suffix == ".vtu":
        return meshio.read(path)
    listed = ElementTree.parse(path).iter("Piece")
    pieces = [meshio.read(path.parent / piece.get("Source")) for piece in listed]
    data = {
        name: np.concatenate([piece.point_data[name] for piece in pieces])
        for name in pieces[0].point_data
    }
    return meshio.Mesh(np.concatenate([piece.points for piece in pieces]), [], point_data=data)


def frames(folder, listing="frames.pvd"):
    """The frames that a collection lists, by time."""
    return {
        float(entry.get("timestep")): read_frame(Path(folder, entry.get("file")))
        for entry in ElementTree.parse(Path(folder, listing)).iter("DataSet")
    }


def frame_count(folder):
    """Up to the last file. A kill may leave it unlisted, or the one before it unwritten."""
    return max((int(file.stem) + 1 for file in Path(folder, "frames").glob("*vtu")), default=0)


def assert_same(folder, unbroken):
    """Every byte is the same, but for the files that tell how the run went."""
    differing = {"summary.json", "resolved_scene.toml", "preview.png", "checkpoint.safetensors"}

    def files(root):
        found = [path for path in Path(root).rglob("*.*") if path.name not in differing]
        return {path.relative_to(root): path.read_bytes() for path in found}

    ours, theirs = files(folder), files(unbroken)
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name]] == []
    for key in (
        "status",
        "state_hash",
        "steps",
        "frames",
        "particles_emitted",
        "particles_removed",
    ):
        assert summary(folder)[key] == summary(unbroken)[key]
