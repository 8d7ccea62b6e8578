"""Several materials, and solves that loop within a step, in each of the lab's modes."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from client import control, fetch_frame, fetch_json
from conftest import new_tab, running_lab

PAIR = Path(__file__).with_name("pair.toml")
PAUSED = "#count=96&paused=yes"
MATERIALS = [0] * 48 + [1] * 48
HOPELESS = ["--set=solver.max_iterations=4", "--set=solver.tolerance=1e-6"]


@pytest.fixture(scope="module")
def shared_tab(browser):
    with running_lab(PAIR) as lab, new_tab(browser) as tab:
        yield tab.open(lab.url + PAUSED)


@pytest.fixture
def tab(shared_tab):
    return shared_tab.follow(PAUSED)


def test_the_browser_solves_as_the_program_does_and_waits_once_a_leg(
    tab, riada, start_lab, tmp_path
):
    def waits_in_each_leg():
        return tab.between_frames("""{
            const { mapAsync } = GPUBuffer.prototype;
            const waits = [];
            GPUBuffer.prototype.mapAsync = function (mode) {
                waits[0] += 1;
                return mapAsync.call(this, mode);
            };
            while (waits.unshift(0) <= 4) await source.run(0.05, 100);
            GPUBuffer.prototype.mapAsync = mapAsync;
            return waits.slice(1).reverse();
        }""")

    assert waits_in_each_leg()[0] > 3  # It has no guesses yet, so every loop stalls.
    first = tab.particles()
    tab.press("Reset")
    assert waits_in_each_leg()[-1] == 1
    assert tab.particles() == first

    riada("run", PAIR, "-o", tmp_path, "--backend=cpu", "--set=output.frame_interval=0.05")
    frame = fetch_frame(start_lab(tmp_path), "?index=4")
    assert frame.speeds.max() > 0.2
    assert np.array(first)[:, :3] == pytest.approx(frame.positions, abs=1e-3)
    assert (list(frame.materials), frame.unconverged) == (MATERIALS, 0)


def test_each_material_has_its_colour_and_its_name(tab):
    def is_yellow():
        colors = tab.colors_at([-0.4375, -0.3125, 0], [0.4375, -0.3125, 0])
        return [red > 1.5 * blue for red, _, blue in colors]

    assert is_yellow() == [False, True]
    tab.press("Particles")
    assert is_yellow() == [False, True]
    assert tab.text("#materials").split() == ["<b>oil", "2"]

    tab.page.get_by_label("Cells and neighbours").check()
    for x, name in [(0.3, "<b>oil"), (0.7, "2")]:
        tab.between_frames("null")
        tab.page.mouse.click(*tab.spot(x, 0.65))
        tab.between_frames("null")
        assert tab.text("#chosen") == f"Chosen: {name}"


def test_the_controls_act_on_the_first_material_and_saving_keeps_all(tab, riada, tmp_path):
    assert tab.page.get_by_label("Stiffness").count() == 0
    tab.slide("Viscosity of <b>oil", "Home")
    tab.slide("Rest density of <b>oil", "Home")
    scene = tomllib.loads(tab.save_scene(tmp_path / "saved.toml"))
    assert scene["materials"] == {
        "<b>oil": {"density": 450, "kinematic_viscosity": 0, "surface_tension": 30},
        "2": {"density": 1350, "kinematic_viscosity": 0.01},
    }
    assert [fluid["material"] for fluid in scene["fluid"]] == ["<b>oil", "2"]
    assert scene["solid"][0]["contact_angle"] == 60
    assert scene["solver"].keys() == {"method", "max_iterations", "support", "neighbors"}
    riada("check", tmp_path / "saved.toml")


def test_a_solve_that_does_not_converge_gets_a_notice(tab):
    tab.between_frames("(source.set({ particle_volume: 2.5 }), source.run(1, 2))")
    assert "did not converge" in tab.text("#notes")
    tab.between_frames("source.set({ particle_volume: 1 })")
    tab.press("Reset")
    assert not tab.text("#notes")


def test_a_lone_material_is_saved_under_its_name(tab, lab):
    about = fetch_json(lab, "states/honey_3d/2000.json")["about"]
    save = """async (about) => {
        const { sceneText } = await import(new URL("scene_file.js", location.href));
        return sceneText(about, about.settings, about);
    }"""
    scene = tomllib.loads(tab.page.evaluate(save, about))
    assert scene["materials"] == {"honey": {"density": 1400, "kinematic_viscosity": 20}}
    assert scene["emitter"][0]["material"] == "honey"


def test_live_runs_and_replays_tell_materials_and_failed_solves(riada, start_lab, tmp_path):
    live = start_lab(PAIR, "--backend=cpu", "--threads=1", *HOPELESS)
    control(live, paused=True, reset=True)
    assert fetch_frame(live).unconverged == 0
    for _ in range(20):
        control(live, step=True)
    riada("run", PAIR, "-o", tmp_path, "--backend=cpu", *HOPELESS)
    for lab in (live, start_lab(tmp_path)):
        assert [one["name"] for one in fetch_json(lab, "api/about")["materials"]] == ["<b>oil", "2"]
        frame = fetch_frame(lab)
        assert list(frame.materials) == MATERIALS
        assert frame.unconverged > 0


def test_a_replay_knows_a_lone_material_by_its_name(riada, start_lab, tmp_path):
    name = "=miel, \x7f ñ"
    scene = PAIR.read_text().replace('"<b>oil"', '"2"').replace('"2"', '"=miel, \\u007f ñ"')
    (tmp_path / "lone.toml").write_text(scene.replace("materials.2", "materials.unused"))
    riada("run", tmp_path / "lone.toml", "-o", tmp_path / "run", "--backend=cpu")
    about = fetch_json(start_lab(tmp_path / "run"), "api/about")
    assert about["materials"] == [{"name": name, "density": 500}]
