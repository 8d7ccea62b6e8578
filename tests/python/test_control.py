"""Changing, steering, saving and counting a running simulation."""

import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
import riada
import tomli_w

POOL = {
    "dimensions": 2,
    "spacing": 0.02,
    "duration": 0.1,
    "fluid": [{"box": {"min": [0, 0], "max": [0.4, 0.2]}}],
    "solid": [
        {"name": "tank", "box": {"min": [0, 0], "max": [0.4, 1]}, "container": True},
        {"name": "=ball", "sphere": {"center": [0.2, 0.7], "radius": 0.05}, "density": 500},
        {"name": "paddle", "box": {"min": [0.02, 0.4], "max": [0.06, 0.44]}},
    ],
    "probe": [
        {"name": "load", "type": "force", "solid": "tank"},
        {"name": "'=turn", "type": "torque", "solid": "tank"},
    ],
}
WEIGHT = 0.4 * 0.2 * 1000 * 9.81


@pytest.fixture
def pool():
    return riada.Simulation(POOL, backend="cpu")


def test_loads_have_the_width_of_the_scene(pool):
    pool.advance(0.1)
    assert pool.probes["load"] == pytest.approx([0, -WEIGHT], abs=0.05 * WEIGHT)
    assert pool.probes["'=turn"] == pytest.approx(0, abs=0.01 * WEIGHT)


def test_a_change_holds_and_a_bad_one_changes_nothing(pool):
    before = pool.parameters
    pool.change(gravity=np.array([0, -2]), kinematic_viscosity=0.5**10)
    assert pool.parameters == before._replace(gravity=(0, -2), kinematic_viscosity=0.5**10)
    with pytest.raises(riada.InputError, match="density"):
        pool.change(gravity=[0, 0], density=-1)
    with pytest.raises(riada.InputError, match=r"gravity has the shape \(3,\)"):
        pool.change(gravity=[0, 0, -1])
    pool.advance(0.1)
    assert pool.poses["=ball"].velocity == pytest.approx([0, -0.2], abs=1e-3)


def test_a_steered_solid_moves_and_turns(pool):
    pool.steer("paddle", [0.5, 0], angular_velocity=90)
    pool.advance(0.1)
    pose = pool.poses["paddle"]
    assert pose.center == pytest.approx([0.09, 0.42], abs=1e-4)
    assert (pose.angles, pose.angular_velocity) == pytest.approx((9, 90), abs=0.01)
    with pytest.raises(riada.InputError, match="no solid is named"):
        pool.steer("oar")


def test_a_restored_run_repeats_itself(pool, tmp_path):
    file = tmp_path / "é.safetensors"
    pool.advance(0.02)
    saved = pool.positions
    pool.save(file)
    pool.advance(0.02)
    later = pool.census().state_hash
    assert not np.array_equal(pool.positions, saved)
    pool.restore(file)
    assert np.array_equal(pool.positions, saved)
    pool.advance(0.02)
    assert pool.census().state_hash == later
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(riada.InputError):
        pool.restore(file)


def test_particles_come_and_go():
    nozzle = {"rectangle": {"center": [0, 1], "size": 0.1}, "direction": [0, -1], "speed": 1}
    drain = {"box": {"min": [-1, 0], "max": [1, 0.8]}}
    scene = {"dimensions": 2, "spacing": 0.02, "duration": 1, "emitter": [nozzle], "sink": [drain]}
    sim = riada.Simulation(scene, backend="cpu")
    assert sim.positions.shape == (0, 2)
    sim.advance(0.4)
    census = sim.census()
    assert census.particles_emitted == pytest.approx(100, abs=5)
    assert 0 < len(sim.ids) == census.particles_emitted - census.particles_removed
    assert sim.ids[0] > 0
    assert np.all(np.diff(sim.ids.astype(int)) > 0)


def test_an_output_folder_holds_poses_and_loads(tmp_path):
    (tmp_path / "pool.toml").write_text(tomli_w.dumps(POOL))
    command = [sys.executable, "-m", "riada", "run", "pool.toml", "-o", "out", "--backend=cpu"]
    subprocess.run(command, cwd=tmp_path, check=True)
    output = riada.Output(tmp_path / "out")
    assert list(output.probes) == ["time", "load_x", "load_y", "'=turn"]
    poses = output.poses
    assert poses["=ball_y"] == pytest.approx(0.7 - 9.81 / 2 * poses["time"] ** 2, abs=2e-3)


LAYERS = Path(__file__).parents[1] / "cli/layers.toml"


def test_particles_tell_their_materials(pool):
    sim = riada.Simulation(LAYERS, backend="cpu")
    assert np.array_equal(sim.materials, sim.positions[:, 1] > 0.016)
    assert np.array_equal(pool.materials, np.zeros_like(pool.ids))
    assert pool.parameters.surface_tension == 0


def test_a_solve_that_does_not_converge_warns_once():
    hasty = ["solver.method=dfsph", "solver.max_iterations=4", "solver.tolerance=1e-6"]
    sim = riada.Simulation("column_2d", "spacing=0.05", *hasty, backend="cpu")
    with pytest.warns(UserWarning, match="did not converge"):
        sim.advance(0.1)
    earlier = sim.convergence.unconverged_solves
    with warnings.catch_warnings(action="error"):
        sim.advance(0.1)
    assert sim.convergence.unconverged_solves > earlier > 0


def test_an_output_folder_joins_the_pieces_of_a_frame(tmp_path):
    command = [sys.executable, "-m", "riada", "run", LAYERS, "-o", tmp_path]
    subprocess.run(command, check=True)
    output = riada.Output(tmp_path)
    whole = output.frame(0)
    assert np.array_equal(whole.materials, whole.positions[:, 1] > 0.016)

    piece = '<Piece Source="000000.vtu"/>'
    (tmp_path / "frames/twice.pvtu").write_text(f"<VTKFile>{piece}{piece}</VTKFile>")
    listing = tmp_path / "frames.pvd"
    listing.write_text(listing.read_text().replace("000000.vtu", "twice.pvtu"))
    assert np.array_equal(output.frame(0).positions, np.repeat(whole.positions, 2, axis=0))

    (tmp_path / "frames/000001.vtu").write_text("<VTKFile")
    with pytest.raises(riada.InputError, match=r"000001\.vtu is damaged"):
        output.frame(1)
