"""The presets and their states, served and exported."""

import gzip
import json
import tomllib
from pathlib import Path

import pytest
from client import ask, fetch, fetch_json, refusal

ROOT = Path(__file__).resolve().parents[2]
TANK = Path(__file__).with_name("tank.toml")
PRESETS = sorted(ROOT.glob("examples/lab/*.toml"))


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_the_page_is_built_in(lab):
    types = {
        ".html": "text/html",
        ".css": "text/css",
        ".js": "text/javascript",
        ".svg": "image/svg+xml",
        ".wgsl": "text/plain",
    }
    for name, content in files_in(ROOT / "web").items():
        if kind := types.get(Path(name).suffix):
            response = ask(lab, name)
            assert response.body == content
            assert response.getheader("Content-Type").startswith(kind)
    assert fetch(lab, "?preset=gel_2d") == fetch(lab, "index.html")


def test_every_preset_is_offered_and_the_pool_comes_first(lab):
    listing = fetch_json(lab, "lab.json")
    assert listing["mode"] == "play"
    presets = {preset["name"]: preset for preset in listing["presets"]}
    assert next(iter(presets)) == "pool_2d"
    assert presets.keys() == {path.stem for path in PRESETS}
    assert presets["dam_break_3d"]["counts"][-1] == 1_000_000
    for preset in presets.values():
        assert preset["counts"] == sorted(set(preset["counts"]))
        assert preset["counts"][0] <= 2000


@pytest.mark.parametrize("path", PRESETS, ids=lambda path: path.stem)
def test_a_preset_runs_and_keeps_its_fluid(riada, lab, tmp_path, path):
    [preset] = [p for p in fetch_json(lab, "lab.json")["presets"] if p["name"] == path.stem]
    about = fetch_json(lab, f"states/{path.stem}/{preset['counts'][0]}.json")["about"]
    changes = [f"spacing={about['spacing']}", "duration=3", "output.frame_interval=0"]
    riada(
        "run",
        path,
        "-o",
        tmp_path,
        "--backend=cpu",
        "--threads=1",
        *(f"--set={c}" for c in changes),
    )
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["particles_at_start"] == about["particles"]
    assert summary["particles_lost"] == 0
    assert summary["index"] == ("hash" if path.stem == "splash_3d" else "grid")


def test_the_export_holds_every_state_near_its_nominal_count(exported_site):
    for preset in json.loads((exported_site / "lab.json").read_text())["presets"]:
        for count in preset["counts"]:
            stem = exported_site / "states" / preset["name"] / str(count)
            state = json.loads(stem.with_suffix(".json").read_text())
            about = state["about"]
            plan = state["plan"]
            assert plan["count"] == about["particles"]
            room = plan["capacity"] - plan["layer"]
            if plan["layer"] and "sink" in about["scene"]:
                room = plan["capacity"] / (9 / 8) - 5 * plan["layer"]
            assert room == pytest.approx(count, rel=0.12)
            assert about["dimensions"] == preset["dimensions"]
            assert about["warnings"] == []
            raw = gzip.decompress(stem.with_suffix(".bin").read_bytes())
            records = len(plan["records"]) * about["particles"]
            assert len(raw) == 16 * records + plan["buffers"]["lookups"]


def test_the_export_is_what_the_server_gives(lab, exported_site):
    for name, content in files_in(exported_site).items():
        if not name.startswith("states") or Path(name).stem in ("1000", "2000"):
            assert fetch(lab, name) == content


def test_an_export_leaves_a_users_files_alone(riada, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "is not empty" in refusal(riada, "--export", tmp_path)
    assert "cannot export" in refusal(riada, "--export", tmp_path / "index.html")
    assert files_in(tmp_path) == {"index.html": b"mine"}


def test_a_users_scene_comes_first_and_is_described_from_its_origin(start_lab):
    lab = start_lab(TANK, "--set=gravity=[0,-3.7]")
    first, second, *_ = fetch_json(lab, "lab.json")["presets"]
    assert first == {
        "name": "scene",
        "title": "tank",
        "dimensions": 2,
        "counts": [400, 1000, 3000, 6000],
    }
    assert second["name"] == "pool_2d"

    about = fetch_json(lab, "states/scene/400.json")["about"]
    assert (about["particles"], about["spacing"], about["method"]) == (400, 0.1, "wcsph")
    assert about["origin"] == [102, 12, 0]
    tank, disc, bar = about["solids"]
    assert tank["box"] == about["bounds"] == {"min": [-2, -2, 0], "max": [2, 2, 0]}
    assert (tank["name"], tank["container"]) == ('<b>"tanque" ñ</b>', True)
    assert disc["sphere"] == {"center": [-1, 1, 0], "radius": 0.3}
    assert bar["cylinder"] == {"from": [0, 1, 0], "to": [1, 1, 0], "radius": 0.2}
    settings = about["settings"]
    assert settings["gravity"] == [0, -3.7, 0]
    assert (settings["rest_density"], settings["viscosity"]) == (900, 1e-3)
    assert about["scene"]["domain"].items() >= tomllib.loads(TANK.read_text())["domain"].items()


def test_a_fixed_step_holds_only_at_the_scenes_own_spacing(start_lab):
    lab = start_lab(TANK, "--set=solver.time_step=0.001")
    assert fetch_json(lab, "states/scene/400.json")["about"]["settings"]["time_step"] == 0.001
    assert fetch_json(lab, "states/scene/6000.json")["about"]["settings"]["time_step"] == 0


def test_a_scene_beyond_the_limit_is_offered_coarser(start_lab):
    lab = start_lab(TANK, "--set=spacing=0.0005")
    assert "of the scene's 16,000,000 particles" in lab.messages
    assert fetch_json(lab, "lab.json")["presets"][0]["counts"][-1] == 96_000
    assert ask(lab, "states/scene/16000000.bin").status == 404


def test_counts_too_coarse_for_a_scenes_shapes_are_not_offered(start_lab):
    film = "fluid.0.box={min=[100,10],max=[104,10.002]}"
    lab = start_lab(TANK, "--set=spacing=0.0005", f"--set={film}")
    counts = fetch_json(lab, "lab.json")["presets"][0]["counts"]
    assert fetch_json(lab, f"states/scene/{counts[0]}.json")["about"]["particles"] > 0


def test_a_file_name_need_not_be_utf8(start_lab, tmp_path):
    scene = tmp_path / "ba\udcf1o.toml"
    scene.write_bytes(TANK.read_bytes())
    assert fetch_json(start_lab(scene), "lab.json")["presets"][0]["title"] == "ba\ufffdo"
