"""What the program tells the page of meshes, moving solids and openings."""

import json
import math
import shutil
from pathlib import Path

import meshio
import numpy as np
import pytest
from client import carried, control, fetch_frame, fetch_json, refusal

SPOUT = Path(__file__).with_name("spout.toml")
ORIGIN = np.array([11.5, 1, 0])
CUBE = """
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1
f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8
"""
FROM_FILES = """
spacing = 0.2
duration = 0.2
output = { frame_interval = 0.1 }

[[fluid]]
mesh = { file = "cube.obj", translate = [0, 0, -0.4] }

[[solid]]
mesh = { file = "cube.obj", scale = 4, translate = [-1, -1, -1] }
container = true

[[solid]]
mesh = { file = "cube.obj", translate = [1.5, 0, -0.4] }
motion = { file = "path.csv" }
"""


def corner_of_the_rocking_tank(time):
    angle = math.radians(5) * math.sin(math.pi * time)
    return [10 + 3 * math.cos(angle), 3 * math.sin(angle), 0] - ORIGIN


def bounds_of(solid):
    vertices = np.array(solid["mesh"]["vertices"])
    return np.array([vertices.min(axis=0), vertices.max(axis=0)])


def test_a_scene_that_starts_empty_is_described_and_offered_at_what_it_may_hold(start_lab):
    lab = start_lab(SPOUT)
    assert fetch_json(lab, "lab.json")["presets"][0]["counts"] == [160, 1000]
    about = fetch_json(lab, "states/scene/160.json")["about"]
    assert about["particles"] == 0
    assert [solid["free"] for solid in about["solids"]] == [False, True]
    wedge = about["solids"][1]["mesh"]
    lines = np.array(wedge["vertices"])[np.array(wedge["triangles"])]
    outline = np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1).sum()
    assert outline == pytest.approx(1 + math.hypot(0.6, 0.4))
    absorber, sink, emitter = about["marks"]
    assert (absorber["kind"], sink["kind"], emitter["kind"]) == ("absorber", "sink", "emitter")
    assert sink["box"]["min"] == [-1.5, -1.5, 0]
    assert emitter["opening"]["center"] == pytest.approx([-1, 0.6, 0])


def test_a_live_run_sends_poses_and_thins_particles_that_come_and_go(start_lab):
    lab = start_lab(SPOUT, "--backend=cpu", "--threads=1")
    control(lab, paused=True, reset=True)
    assert fetch_frame(lab).total == 0
    while (frame := fetch_frame(lab)).time < 0.7:
        control(lab, step=True)
    corner = carried(frame.poses[0], [13, 0, 0] - ORIGIN)
    assert corner == pytest.approx(corner_of_the_rocking_tank(frame.time), abs=1e-4)
    assert frame.ids.min() > 0
    fewer, more = (set(fetch_frame(lab, f"?most={most}").ids) for most in (5, 10))
    assert (len(fewer), len(more)) == (5, 10)
    assert fewer < more < set(frame.ids)


def test_a_huge_mesh_is_coarsened_and_keeps_its_shape(start_lab, tmp_path):
    n = 170
    x, y = np.mgrid[0 : 1 : n * 1j, 0 : 1 : n * 1j].reshape(2, -1)
    k = np.arange(n * n).reshape(n, n)[:-1, :-1].ravel()
    triangles = np.concatenate([np.c_[k, k + n, k + n + 1], np.c_[k, k + n + 1, k + 1]])
    meshio.write_points_cells(tmp_path / "hill.stl", np.c_[x, y, x * y], [("triangle", triangles)])
    scene = tmp_path / "hill.toml"
    scene.write_text("""
        spacing = 0.25
        duration = 1
        fluid = [{ box = { min = [0, 0, 1], max = [1, 1, 2] } }]
        solid = [{ mesh = { file = "hill.stl" } }]
    """)
    about = fetch_json(start_lab(scene), "states/scene/64.json")["about"]
    mesh = about["solids"][0]["mesh"]
    assert 10_000 < len(mesh["triangles"]) <= 40_000 < len(triangles)
    x, y, z = (np.array(mesh["vertices"]) + about["origin"]).T
    assert z == pytest.approx(x * y, abs=1e-5)
    assert [x.min(), x.max()] == pytest.approx([0, 1], abs=0.02)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_replay_outlasts_the_files_of_its_scene(riada, start_lab, tmp_path, dimensions):
    inputs, run = tmp_path / "inputs", tmp_path / "run"
    inputs.mkdir()
    (inputs / "cube.obj").write_text(CUBE)
    (inputs / "path.csv").write_text("time,x,rz\n0,0,0\n0.2,0.2,20\n")
    (inputs / "scene.toml").write_text(f"dimensions = {dimensions}{FROM_FILES}")
    riada("run", inputs / "scene.toml", "-o", run, "--backend=cpu")
    before = fetch_json(start_lab(run), "api/about")
    shutil.rmtree(inputs)
    listing = (run / "frames.pvd").read_text().splitlines()
    (run / "frames.pvd").write_text("\n".join(line for line in listing if "000000" not in line))

    lab = start_lab(run)
    after = fetch_json(lab, "api/about")
    assert after["origin"] == pytest.approx(before["origin"], abs=1e-5)
    for old, new in zip(before["solids"], after["solids"], strict=True):
        assert bounds_of(new) == pytest.approx(bounds_of(old), abs=1e-5)
    frame = fetch_frame(lab, "?index=1")
    assert frame.total == json.loads((run / "summary.json").read_text())["fluid_particles"]
    middle = bounds_of(after["solids"][1]).mean(axis=0)
    assert carried(frame.poses[1], middle) - middle == pytest.approx([0.2, 0, 0], abs=1e-4)

    shutil.rmtree(run / "solids")
    assert "000001.vtu is missing" in refusal(riada, run)
