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

HERE = Path(__file__).resolve().parent
PROGRAM = Path(os.environ.get("RIADA", HERE.parents[1] / "build/bin/riada")).resolve()
TANK = HERE / "tank.toml"
HARBOUR = HERE / "harbour.toml"


def riada(*arguments, status=0, **options):
    result = subprocess.run(
        [PROGRAM, *arguments], capture_output=True, encoding="utf-8", timeout=120, **options
    )
    assert result.returncode == status, result.stderr
    return result


@contextmanager
def running(*arguments, until):
    """A process of the program, once the file `until` is there. It is killed afterwards."""
    with subprocess.Popen([PROGRAM, *arguments], stderr=subprocess.PIPE, text=True) as process:
        try:
            deadline = time.monotonic() + 60
            while not Path(until).exists():
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.001)
            yield process
        finally:
            process.kill()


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


def frames(folder, listing="frames.pvd"):
    """The frames that a collection lists, by time."""
    return {
        float(entry.get("timestep")): meshio.read(Path(folder, entry.get("file")))
        for entry in ElementTree.parse(Path(folder, listing)).iter("DataSet")
    }
