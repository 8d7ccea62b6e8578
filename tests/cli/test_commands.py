"""The commands, and what they refuse."""

import os
import re
from pathlib import Path

import pytest

from program import HARBOUR, HERE, TANK, contents, frames, refusal, riada, settings, summary

NO_GPU = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
SPECK = """
spacing = 1e-4
duration = 1e-7
domain = { min = [0, 0, 0], max = [100, 100, 100] }
output = { frame_interval = 0, probe_interval = 1 }
[[fluid]]
box = { min = [0, 0, 0], max = [0.005, 0.005, 0.005] }
"""


def test_check_describes_a_scene_and_writes_nothing():
    report = riada("check", TANK, "--backend=cpu", *settings("solver.neighbors=hash")).stdout
    rows = dict(re.split(r" {2,}", line, maxsplit=1) for line in report.splitlines())
    assert rows["Fluid particles"].startswith("200 in 2D")
    assert rows["Back end"].startswith("cpu")
    assert rows["Neighbour index"].startswith("hash")
    assert {"Memory", "Time step"} < rows.keys()
    assert contents(".") == {}


def test_check_gives_an_incompressible_fluid_no_sound_speed():
    assert "Sound speed" in riada("check", TANK).stdout
    assert "Sound speed" not in riada("check", TANK, "--set=solver.method=dfsph").stdout


def test_check_says_what_moves_and_flows():
    report = riada("check", HARBOUR).stdout
    assert "buoy: a free body of 5 kg/m" in report
    assert "paddle: x from 0 to 0.04 m by a table of 0 to 0.6 s" in report
    assert re.search(r"Emitter +1 m/s, from 0.05 to 0.6 s", report)


@pytest.mark.parametrize("example", sorted(p.stem for p in HERE.parents[1].glob("examples/*.toml")))
def test_each_example_is_built_in(example):
    assert "Fluid particles" in riada("check", example).stdout


def test_warnings_reach_the_terminal_and_the_summary():
    twice = settings("fluid.1={box={min=[0,0],max=[0.2,0.4]}}", "duration=0.01")
    result = riada("run", TANK, "-o", "out", *twice)
    [warning] = summary("out")["warnings"]
    assert f"warning: {warning}" in result.stderr
    assert f"warning: {warning}" in riada("check", TANK, *twice).stderr
    assert result.stdout == ""


def test_devices_names_the_back_end_that_a_run_takes(tank_run):
    rows = dict(line.split(maxsplit=1) for line in riada("devices").stdout.splitlines())
    assert rows.keys() == {"cuda", "webgpu", "cpu", "auto"}
    assert rows["auto"] == f"takes {summary(tank_run)['backend']}"


def test_a_named_back_end_never_falls_back():
    assert "cuda" in refusal("run", TANK, "-o", "out", "--backend=cuda", env=NO_GPU).lower()
    riada("run", TANK, "-o", "out", *settings("duration=0.01"), env=NO_GPU)
    assert summary("out")["backend"] == "cpu"


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["run", TANK], "--output"),
        (["run", TANK, "-o", ""], "--output"),
        (["run", TANK, "-o", TANK / "out"], "output folder"),
        (["run", TANK, "-o", "out", "--resume"], "no checkpoint"),
        (["run", TANK, "-o", "out", "--resume", "--overwrite"], "excludes"),
        (["run", "missing.toml", "-o", "out"], "marin"),
        (["run", TANK, "-o", "out", "--backend=gpu"], "cuda"),
        (["run", TANK, "-o", "out", "--threads=-1"], "--threads"),
        (["run", TANK, "-o", "out", "--set", "spacing=-1"], "--set spacing"),
        (["run", TANK, "-o", "out", "--set", "spacing=5"], "tank.toml"),
        (["check", TANK, "--set", "solver.metod=classic"], "method"),
        (["simulate", TANK], '"simulate" is not a command'),
    ],
)
def test_bad_input_gets_one_error_and_writes_nothing(arguments, phrase):
    assert phrase in refusal(*arguments)


def test_an_unknown_key_is_blamed_on_its_line():
    Path("a.toml").write_text(TANK.read_text().replace("container", "contianer"))
    assert re.match(r"error: a.toml:11: .*container", refusal("run", "a.toml", "-o", "out"))


def test_an_earlier_run_is_replaced_only_on_request_and_by_a_sound_scene():
    riada("run", TANK, "-o", "out")
    Path("out/notes.txt").write_text("mine")
    assert "--overwrite" in refusal("run", TANK, "-o", "out")
    refusal("run", TANK, "-o", "out", "--overwrite", *settings("spacing=5"))

    riada("run", TANK, "-o", "out", "--overwrite", *settings("duration=0.1"))
    assert len(frames("out")) == len(contents("out/frames")) == 2
    assert Path("out/notes.txt").read_text() == "mine"


def test_memory_follows_the_fluid_and_not_the_domain():
    Path("a.toml").write_text(SPECK)
    riada("run", "a.toml", "-o", "out")
    assert summary("out")["fluid_particles"] == 125_000
    assert summary("out")["peak_memory_bytes"] < 200e6


def test_a_scene_beyond_memory_is_refused_with_count_and_bytes():
    Path("a.toml").write_text(SPECK.replace("0.005", "1"))
    error = refusal("run", "a.toml", "-o", "out")
    assert re.search(r"(1,?000,?000,?000,?000|1e\+12) .*particles.*\d [GT]i?B", error)
