"""Runs the riada program and reads its output. $RIADA names another build of it."""

import csv
import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import meshio

HERE = Path(__file__).resolve().parent
PROGRAM = Path(os.environ.get("RIADA", HERE.parents[1] / "build/bin/riada")).resolve()
TANK = HERE / "tank.toml"


def riada(*arguments, status=0, **options):
    result = subprocess.run(
        [PROGRAM, *arguments], capture_output=True, encoding="utf-8", timeout=120, **options
    )
    assert result.returncode == status, result.stderr
    return result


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


def probes(folder):
    """The columns of probes.csv by name."""
    with Path(folder, "probes.csv").open(encoding="utf-8", newline="") as file:
        columns = zip(*csv.reader(file), strict=True)
        return {name: [float(value) for value in values] for name, *values in columns}


def frames(folder):
    """The frames that frames.pvd lists, by time."""
    return {
        float(entry.get("timestep")): meshio.read(Path(folder, entry.get("file")))
        for entry in ElementTree.parse(Path(folder, "frames.pvd")).iter("DataSet")
    }
