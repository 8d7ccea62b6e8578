"""Emitters, moving solids, and the files that a scene names."""

from pathlib import Path
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest

from program import HARBOUR, TANK, frames, probes, refusal, riada, settings, summary

NOZZLE = """
spacing = 0.01
duration = 0.6
gravity = [0, 0, 0]
output.frame_interval = 0.1
[[emitter]]
rectangle = { center = [0, 0, 0], size = [0.1, 0.1] }
direction = [2, 0, 0]
speed = 1
start = 0.1
"""


def test_a_nozzle_fills_a_scene_that_starts_empty():
    Path("a.toml").write_text(NOZZLE)
    riada("run", "a.toml", "-o", "out")
    found = summary("out")
    assert found["fluid_particles"] == found["particles_emitted"] == pytest.approx(5000, abs=100)
    assert found["particles_at_start"] == found["particles_removed"] == found["particles_lost"] == 0

    counts = []
    earlier = np.empty((0, 3))
    for frame in frames("out").values():
        ids = frame.point_data["id"]
        assert sorted(ids) == list(range(len(ids)))
        places = frame.points[ids.argsort()]
        assert places[: len(earlier)] == pytest.approx(earlier + np.array([0.1, 0, 0]), abs=0.005)
        earlier = places
        counts.append(len(ids))
    assert counts[0] == 0
    assert counts[1:] == pytest.approx([0, 1000, 2000, 3000, 4000, 5000], abs=100)


def test_the_summary_accounts_for_every_particle(harbour_run):
    found = summary(harbour_run)
    assert found["particles_emitted"] > 0
    assert found["particles_removed"] > 0
    change = found["particles_emitted"] - found["particles_removed"]
    assert found["particles_at_start"] + change == found["fluid_particles"]
    assert len(frames(harbour_run)[0].points) == found["particles_at_start"]
    assert len(frames(harbour_run)[0.6].points) == found["fluid_particles"]


def test_poses_and_meshes_follow_the_solids(harbour_run):
    poses = probes(harbour_run, "poses.csv")
    kinds = ["x", "y", "rz", "vx", "vy", "wz"]
    assert list(poses) == ["time", *(f"{name}_{k}" for name in ("buoy", "paddle") for k in kinds)]
    assert poses["time"] == probes(harbour_run)["time"]
    assert poses["paddle_x"][30] == pytest.approx(0.02)
    # At 0.05 s the buoy is still in the air.
    assert poses["buoy_vy"][5] == pytest.approx(-9.81 * 0.05, rel=0.01)
    assert poses["buoy_rz"][5] == pytest.approx(4.5, rel=0.01)

    meshes = frames(harbour_run, "solids.pvd")
    assert list(meshes) == list(frames(harbour_run))
    last = meshes[0.6]
    [numbers] = last.cell_data["solid"]
    buoy = last.points[np.unique(last.cells_dict["triangle"][numbers == 1])]
    assert set(numbers) == {0, 1, 2}
    assert buoy.mean(axis=0) == pytest.approx([poses["buoy_x"][-1], poses["buoy_y"][-1], 0])


def test_a_fine_mesh_that_moves_is_written_coarser():
    around, through = np.mgrid[:200, :150] * (2 * np.pi / np.array([[[200]], [[150]]]))
    ring = 0.3 + 0.1 * np.cos(through)
    torus = np.dstack([ring * np.cos(around), ring * np.sin(around), 1 + 0.1 * np.sin(through)])
    numbers = np.arange(ring.size).reshape(ring.shape)
    quads = np.dstack([np.roll(numbers, by, (0, 1)) for by in [(0, 0), (1, 0), (1, 1), (0, 1)]])
    meshio.write_points_cells("torus.obj", torus.reshape(-1, 3), {"quad": quads.reshape(-1, 4)})
    solid = "solid=[{mesh={file='torus.obj'},velocity=[1,0,0]}]"
    brief = settings("spacing=0.05", "duration=0.01", "output.frame_interval=0.01", "probe=[]")
    riada("run", "dam_break", "-o", "out", *brief, *settings(solid))

    mesh = frames("out", "solids.pvd")[0.01]
    triangles = mesh.points[mesh.cells_dict["triangle"]]
    assert len(triangles) < 6000
    assert np.linalg.det(triangles).sum() / 6 == pytest.approx(2 * np.pi**2 * 0.003, rel=0.03)


def test_a_large_fixed_mesh_is_written_once():
    turns = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    ring = np.column_stack([0.7 + 0.1 * np.cos(turns), 0.5 + 0.1 * np.sin(turns), -0.1 + 0 * turns])
    rim = np.arange(3000)
    fans = [np.column_stack([rim, np.roll(rim, 1), 0 * rim + tip]) for tip in (3000, 3001)]
    tips = [[0.7, 0.5, -0.2], [0.7, 0.5, 1]]
    meshio.write_points_cells("cone.obj", [*ring, *tips], {"triangle": np.vstack(fans)})
    cone = settings(f"solid.1.mesh.file={Path.cwd()}/cone.obj", "duration=0.1")
    riada("run", TANK, "-o", "out", *cone)

    listed = [entry.attrib for entry in ElementTree.parse("out/solids.pvd").iter("DataSet")]
    assert listed[2:] == [
        {"timestep": "0.1", "file": "solids/000001.vtu"},
        {"timestep": "0.1", "file": "solids/fixed.vtu", "part": "1"},
    ]
    assert set(meshio.read("out/solids/fixed.vtu").cell_data["solid"][0]) == {1}
    assert set(meshio.read("out/solids/000001.vtu").cell_data["solid"][0]) == {0}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.vtu", {"binary": False}),
        ("a.vtu", {"compression": None}),
        ("a.vtu", {"compression": "zlib"}),
        ("a.vtu", {"compression": "zlib", "header_type": "UInt64"}),
        ("a.ply", {"binary": False}),
        ("a.ply", {"binary": True}),
    ],
)
def test_fluid_starts_from_a_particle_file(name, options):
    points = np.mgrid[0:12, 0:12, 0:12].reshape(3, -1).T / 8
    velocity = np.random.default_rng(1).random(points.shape).astype("f4")
    data = (
        {"velocity": velocity}
        if "vtu" in name
        else dict(zip(["vx", "vy", "vz"], velocity.T, strict=True))
    )
    cells = {"vertex": np.arange(len(points), dtype="i4")[:, None]}
    meshio.write_points_cells(name, points, cells, point_data=data, **options)
    Path("a.toml").write_text(
        f"spacing = 0.125\nduration = 1e-3\n[[fluid]]\nparticles.file = '{name}'"
    )
    riada("run", "a.toml", "-o", "out", *settings("output={frame_interval=1}"))

    start = frames("out")[0]
    order = np.lexsort(start.points.T[::-1].round(3))
    assert start.points[order] == pytest.approx(points, abs=1e-6)
    assert start.point_data["velocity"][order] == pytest.approx(velocity)


def test_a_table_from_a_spreadsheet_gives_the_same_run_and_the_resolved_scene_too(harbour_run):
    Path("pala 1").mkdir()
    rows = "sep=;\nT (ms);X [cm];\n0;0;\n300;2,0;\n600;4,0;\n;;\n"
    Path("pala 1/guión.csv").write_text(rows, encoding="utf-16", newline="\r\n")
    Path("pala 1/a.toml").write_text(HARBOUR.read_text())
    table = settings("solid.2.motion={file='guión.csv'}")
    riada("run", "pala 1/a.toml", "-o", "first", *table)
    riada("run", "first/resolved_scene.toml", "-o", "second")
    assert {summary(run)["state_hash"] for run in ("first", "second")} == {
        summary(harbour_run)["state_hash"]
    }

    Path("pala 1/guión.csv").write_text(rows.replace("2,0", "#REF!"))
    assert "guión.csv:4: " in refusal("check", "pala 1/a.toml", *table)


def test_a_long_table_of_picked_columns_stays_out_of_the_resolved_scene():
    rows = "".join(f"{k / 7000},{k / 700}\n" for k in range(100_000))
    Path("log.csv").write_text("Zeit (s),Weg (mm)\n" + rows)
    Path("a.toml").write_text(HARBOUR.read_text())
    table = "solid.2.motion={file='log.csv',columns={time='Zeit (s)',x='Weg (mm)'}}"
    riada("run", "a.toml", "-o", "out", *settings(table, "duration=0.05"))
    first = summary("out")["state_hash"]
    assert Path("out/resolved_scene.toml").stat().st_size < 4000
    for option in ("--overwrite", "--resume"):
        riada("run", "out/resolved_scene.toml", "-o", "out", option)
        assert summary("out")["state_hash"] == first
