"""What a run leaves in its folder."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import LAYERS, TANK, frames, probes, riada, settings, summary


def test_the_folder_holds_the_documented_files(tank_run):
    assert {str(path.relative_to(tank_run)) for path in tank_run.rglob("*.*")} == {
        *(f"{kind}/00000{number}.vtu" for kind in ("frames", "solids") for number in range(4)),
        *("solids.pvd", "checkpoint.safetensors"),
        *("frames.pvd", "probes.csv", "summary.json", "preview.png", "resolved_scene.toml"),
    }


def test_frames_hold_every_particle_at_exact_times(tank_run):
    found = frames(tank_run)
    assert list(found) == [0, 0.1, 0.2, 0.25]
    for time, frame in found.items():
        data = frame.point_data
        assert frame.field_data["TimeValue"] == time
        assert sorted(data["id"]) == list(range(200))
        assert data["velocity"].shape == (200, 3)
        assert data["density"] == pytest.approx(1000, rel=0.03)
        assert 0 < data["pressure"].mean() < 1000 * 9.81 * 0.4
        assert (frame.points[:, 2] == 0).all()


def test_particles_keep_their_ids_and_fall_as_far_as_the_frame_time_says():
    riada("run", TANK, "-o", "out", *settings("solid=[]", "fluid.0.velocity=[1,0]"))
    by_id = {
        time: frame.points[np.argsort(frame.point_data["id"])]
        for time, frame in frames("out").items()
    }
    assert by_id[0].min(axis=0) == pytest.approx([0.01, 0.01, 0])
    for time, points in by_id.items():
        assert abs(points - by_id[0] - [time, -9.81 * time**2 / 2, 0]).max() < 0.002


def test_probes_follow_the_collapse(tank_run):
    table = probes(tank_run)
    assert list(table) == ["time", "depth", "load", "flow_x", "flow_y"]
    assert table["time"] == [row / 100 for row in range(26)]
    assert table["depth"][0] == pytest.approx(0.4, abs=0.01)
    assert table["depth"][-1] < 0.3
    assert 500 < np.mean(table["load"]) < 1000 * 9.81 * 0.34
    assert table["flow_x"][0] == 0
    assert table["flow_x"][-1] > 0.3


def test_the_summary_accounts_for_the_run(tank_run):
    found = summary(tank_run)
    exact = {
        "status": "completed",
        "fluid_particles": 200,
        "particles_at_start": 200,
        "particles_emitted": 0,
        "particles_removed": 0,
        "particles_lost": 0,
        "particles_outside": 0,
        "frames": 4,
        "simulated_seconds": 0.25,
        "warnings": [],
    }
    assert {key: found[key] for key in exact} == exact
    assert found["backend"] in ("cpu", "cuda")
    assert min(found["steps"], found["wall_seconds"], found["peak_memory_bytes"]) > 0
    assert len(bytes.fromhex(found["state_hash"])) == 8


def test_the_preview_shows_slow_and_fast_water(tank_run):
    with Image.open(tank_run / "preview.png") as picture:
        red, _, blue = np.asarray(picture, dtype=int)[:-60].T  # Without the legend.
    assert (blue > red + 70).mean() > 0.01
    assert (red > blue + 70).any()


def test_a_frame_interval_of_zero_writes_no_frames():
    riada("run", TANK, "-o", "out", *settings("output.frame_interval=0"))
    assert {path.name for path in Path("out").iterdir()} == {
        "checkpoint.safetensors",
        "probes.csv",
        "summary.json",
        "preview.png",
        "resolved_scene.toml",
    }


@pytest.mark.parametrize("method", ["wcsph", "classic"])
def test_the_state_does_not_depend_on_the_thread_count(method):
    marin = settings("spacing=0.05", "duration=0.05", f"solver.method={method}")
    for threads in "12":
        riada("run", "marin", "-o", threads, "--backend=cpu", "--threads", threads, *marin)
    assert summary("1")["state_hash"] == summary("2")["state_hash"]
    assert probes("1") == probes("2")


def test_the_form_of_a_scene_file_makes_no_difference(tank_run):
    names = {"depth": "a, b", "load": '=3" tubería'}
    text = TANK.read_text().replace("[1, 1]", "[1.0, 1e0]")
    for plain, odd in names.items():
        text = text.replace(f'"{plain}"', f"'{odd}'")
    Path("depósito 1.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    folder = "salida & <año> 1"
    riada("run", "depósito 1.toml", "-o", folder)

    assert summary(folder)["state_hash"] == summary(tank_run)["state_hash"]
    assert list(probes(folder)) == ["time", "a, b", "'=3\" tubería", "flow_x", "flow_y"]
    assert list(probes(folder).values()) == list(probes(tank_run).values())
    assert list(frames(folder)) == list(frames(tank_run))


def test_frames_and_summary_tell_the_materials_only_if_there_are_several(tank_run):
    riada("run", LAYERS, "-o", "out")
    assert summary("out")["materials"] == ["syrup", "water"]
    first = frames("out")[0]
    assert np.array_equal(first.point_data["material"], first.points[:, 1] > 0.016)
    assert "materials" not in summary(tank_run)
    assert "material" not in frames(tank_run)[0].point_data


def test_a_solve_that_does_not_converge_is_warned_of_once(tank_run):
    dfsph = ["run", TANK, *settings("solver.method=dfsph")]
    assert "warning" not in riada(*dfsph, "-o", "sound").stderr
    assert summary("sound")["convergence"]["density_iterations"] > summary("sound")["steps"]
    assert summary("sound")["convergence"]["unconverged_solves"] == 0
    assert "convergence" not in summary(tank_run)

    hasty = settings("solver.max_iterations=4", "solver.tolerance=1e-6")
    messages = riada(*dfsph, "-o", "out", *hasty).stderr
    assert messages.count("did not converge. Raise solver.max_iterations") == 1
    assert summary("out")["convergence"]["unconverged_solves"] > 1
    assert summary("out")["convergence"]["worst_error"] > 1e-6
