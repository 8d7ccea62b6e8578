"""Output folders, whole and damaged."""

import json
import os
import shutil
from pathlib import Path

import meshio
import numpy as np
import pytest
from client import ask, error_of, fetch_frame, fetch_json, refusal

TANK = Path(__file__).with_name("tank.toml")
FAR = "fluid.0.box={min=[100000,0,0],max=[100000.5,0.5,0.5]}"


@pytest.fixture
def run(recorded_run, tmp_path):
    """A copy to damage."""
    return shutil.copytree(recorded_run, tmp_path / "run")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


@pytest.mark.parametrize(
    "scene",
    [
        [TANK],
        ["dam_break", "--set=solid=[]", "--set=probe=[]", "--set=spacing=0.1", f"--set={FAR}"],
    ],
    ids=["2D", "3D in 64 bits"],
)
def test_a_replayed_frame_is_the_one_in_the_file(riada, start_lab, tmp_path, scene):
    timing = ["--set=duration=0.2", "--set=output.frame_interval=0.1"]
    riada("run", *scene, *timing, "-o", tmp_path / "out", "--backend=cpu")
    lab = start_lab(tmp_path / "out")
    assert fetch_json(lab, "lab.json")["mode"] == "replay"
    about = fetch_json(lab, "api/about")
    assert (about["title"], about["times"]) == ("out", [0, 0.1, 0.2])

    frame = fetch_frame(lab, "?index=2")
    file = meshio.read(tmp_path / "out/frames/000002.vtu")
    order = file.point_data["id"].argsort()
    data = {name: values[order] for name, values in file.point_data.items()}
    assert frame.time == pytest.approx(0.2)
    assert frame.total == about["particles"]
    assert frame.positions == pytest.approx(file.points[order] - about["origin"], abs=1e-6)
    assert frame.speeds == pytest.approx(np.linalg.norm(data["velocity"], axis=1), rel=1e-5)
    assert np.array_equal(frame.densities, data["density"])
    assert np.array_equal(frame.pressures, data["pressure"])


@pytest.mark.parametrize(
    "scene",
    [
        [TANK, "--set=solver={sound_speed=50,time_step=5e-4,support=2.2,neighbors='hash'}"],
        [TANK, "--set=solver={method='classic',stiffness=900}", "--set=particle_volume=0.9"],
        ["channel_2d", "--set=duration=0.001"],
        ["dam_break", "--set=duration=0.01", "--set=output.frame_interval=0"],
    ],
)
def test_the_resolved_scene_gives_the_same_run(riada, tmp_path, scene):
    first, second = tmp_path / "first", tmp_path / "second"
    riada("run", *scene, "-o", first, "--backend=cpu", "--threads=1")
    riada("run", first / "resolved_scene.toml", "-o", second, "--backend=cpu", "--threads=1")
    summaries = [json.loads((folder / "summary.json").read_text()) for folder in (first, second)]
    for key in ["state_hash", "index", "frames"]:
        assert summaries[0][key] == summaries[1][key]
    for name in ["probes.csv", "resolved_scene.toml"]:
        assert (first / name).read_text() == (second / name).read_text()


def test_a_replay_gives_its_frames_and_no_file(start_lab, recorded_run):
    lab = start_lab(recorded_run)
    assert len(fetch_json(lab, "api/about")["solids"]) == 1
    assert len(fetch_frame(lab, "?index=10&most=7").ids) == 7
    for index in ["11", "-1", "0.5", "../summary.json", "9" * 30]:
        assert "from 0 to 10" in error_of(ask(lab, f"api/frame?index={index}"), 400)
    for path in ["summary.json", "frames.pvd", "frames/000000.vtu"]:
        assert ask(lab, path).status == 404
    assert ask(lab, "api/control", "POST", "{}").status == 404


def test_the_folder_may_be_a_link(start_lab, run):
    link = run.with_name("latest")
    link.symlink_to(run)
    assert fetch_frame(start_lab(link), "?index=1").time == pytest.approx(0.03)


@pytest.mark.parametrize(
    "name", ["frames.pvd", "resolved_scene.toml", "frames/000003.vtu", "frames"]
)
def test_a_link_out_of_the_folder_is_refused(riada, run, name):
    (run / name).symlink_to((run / name).rename(run.with_name("run-outside")))
    assert "leads out of" in refusal(riada, run)


def test_a_list_that_points_out_of_the_folder_is_refused(riada, run):
    outside = shutil.copy(run / "frames/000003.vtu", run.with_name("outside.vtu"))
    edit(run / "frames.pvd", "frames/000003.vtu", "../outside.vtu")
    assert "leads out of" in refusal(riada, run)
    edit(run / "frames.pvd", "../outside.vtu", str(outside))
    assert "leads out of" in refusal(riada, run)


def test_a_link_that_appears_later_is_not_followed(start_lab, run):
    lab = start_lab(run)
    frame = run / "frames/000003.vtu"
    frame.symlink_to(frame.rename(run.with_name("outside.vtu")))
    assert "leads out of" in error_of(ask(lab, "api/frame?index=3"), 400)


@pytest.mark.parametrize("name", ["frames.pvd", "resolved_scene.toml", "frames/000003.vtu"])
def test_a_missing_file_is_named(riada, run, name):
    (run / name).unlink()
    assert f"{name} is missing" in refusal(riada, run)
    os.mkfifo(run / name)
    assert f"{name} is missing" in refusal(riada, run)


@pytest.mark.parametrize(
    ("name", "old", "new", "phrase"),
    [
        ("frames.pvd", "</VTKFile>", "", "cannot read"),
        ("frames.pvd", "<Collection>", "<Collection/><Collection>", "lists no frame"),
        ("frames.pvd", 'timestep="0.03"', "", "time of frame 1"),
        ("frames.pvd", 'timestep="0.03"', 'timestep="7"', "time of frame 2"),
        ("resolved_scene.toml", "spacing", "spcing", "resolved_scene.toml:2"),
    ],
)
def test_a_damaged_list_or_scene_is_refused(riada, run, name, old, new, phrase):
    edit(run / name, old, new)
    assert phrase in refusal(riada, run)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("</VTKFile>", ""),
        ('NumberOfPoints="450"', 'NumberOfPoints="4000000000"'),
        ('NumberOfPoints="450"', 'NumberOfPoints="-1"'),
        ('Name="density"', 'Name="mass"'),
        ('Float32" Name="position"', 'Float64" Name="position"'),
        ("AAAA", "A!AA"),
    ],
)
def test_a_damaged_frame_is_named_and_the_others_still_play(start_lab, run, old, new):
    edit(run / "frames/000003.vtu", old, new)
    lab = start_lab(run)
    assert "000003.vtu" in error_of(ask(lab, "api/frame?index=3"), 400)
    assert fetch_frame(lab, "?index=4").total == 450
