"""Meshes, moving solids and openings on the page."""

import math
import tomllib
from pathlib import Path

import numpy as np
import pytest
from client import carried
from conftest import new_tab, running_lab

SPOUT = Path(__file__).with_name("spout.toml")
PAUSED = "#count=160&paused=yes"
WEDGE = [0.2, 0.4, 0]  # A point within it, from the origin.
BLOCK = """
spacing = 0.25
duration = 1
gravity = [0, 0, 0]
solver = { method = "classic", stiffness = 100 }
fluid = [{ box = { min = [0, 0, 0], max = [0.5, 0.5, 0.5] } }]
output = { frame_interval = 1 }

[[solid]]
box = { min = [0, 0, 0], max = [6, 3, 3] }
container = true

[[solid]]
density = 1000
velocity = [3, 0, 0]
[solid.mesh]
vertices = [[1, 1, 1], [2.5, 1, 1], [1, 2.5, 1], [1, 1, 2.5]]
triangles = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
"""


@pytest.fixture(scope="module")
def tab(browser):
    with running_lab(SPOUT) as lab, new_tab(browser) as shared:
        yield shared.open(lab.url + PAUSED)


def pose(visitor, solid):
    return visitor.between_frames("[...source.particles.poses]")[12 * solid :][:12]


def is_yellow(visitor, *points):
    """Whether the picture has the first free body's colour at each point of the scene."""
    return [red > green > 1.3 * blue for red, green, blue in visitor.colors_at(*points)]


def test_the_browser_emits_deletes_and_moves_solids(tab):
    tab.follow(PAUSED + "&cells=on")
    assert tab.text("#particles") == "0"
    tab.simulate(0.32)
    assert tab.text("#particles") == str(len(tab.particles())) == "24"
    assert carried(pose(tab, 1), WEDGE)[1] == pytest.approx(0.4 - 9.81 * 0.32**2 / 2, abs=0.01)

    tab.press("Hash")
    tab.simulate(0.58)
    tilt = math.radians(5) * math.sin(0.9 * math.pi)
    assert pose(tab, 0)[1] == pytest.approx(math.sin(tilt), abs=1e-4)
    readings = tab.between_frames("""{
        await lab.experiment.sync();
        return [...(await source.read()).readings];
    }""")
    assert min(readings[3::4]) >= 24  # So the particle that was first inspected has gone.
    assert readings[2::4].count(3) == 1

    tab.page.get_by_label("Cells and neighbours").uncheck()
    fallen = carried(pose(tab, 1), WEDGE)
    assert is_yellow(tab, WEDGE, fallen) == [False, True]
    tab.press("Reset")
    assert tab.text("#particles") == "0"
    assert is_yellow(tab, WEDGE, fallen) == [True, False]


def test_another_search_leaves_the_flow_as_it_was_and_emitters_wait_for_room(visitor, start_lab):
    lab = start_lab(SPOUT, "--set=solver={sound_speed=20}", "--set=sink=[]", "--set=duration=0.31")
    visitor.open(lab.url + "#count=1&paused=yes")
    ends = []
    for search in ("Grid", "Hash"):
        visitor.press("Reset")
        visitor.simulate(0.2)
        visitor.press(search)
        visitor.simulate(0.1)
        ends.append(np.append(visitor.particles(), pose(visitor, 1)))
    assert ends[1] == pytest.approx(ends[0], abs=1e-4)

    visitor.simulate(0.2)
    assert len(visitor.particles()) == 28
    assert "The emitters wait" in visitor.text("#notes")
    visitor.page.close()


def test_the_saved_scene_keeps_every_key(tab, riada, tmp_path):
    tab.follow(PAUSED + "&viscosity=0.25")
    saved = tomllib.loads(tab.save_scene(tmp_path / "saved.toml"))
    own = tab.ask("source.about")
    for key in ("solid", "emitter", "sink", "absorber"):
        assert saved[key] == own["scene"][key]
    assert saved["materials"]["water"]["kinematic_viscosity"] == 0.25
    riada("check", tmp_path / "saved.toml")


def test_a_replay_draws_a_mesh_where_it_was(visitor, start_lab, riada, tmp_path):
    (tmp_path / "block.toml").write_text(BLOCK)
    riada("run", tmp_path / "block.toml", "-o", tmp_path / "run", "--backend=cpu")
    visitor.open(start_lab(tmp_path / "run").url + "#paused=yes")
    places = [-1.6, -0.5, -0.2], [1.4, -0.5, -0.2]
    assert is_yellow(visitor, *places) == [True, False]
    visitor.slide("Time", "End")
    assert is_yellow(visitor, *places) == [False, True]
    visitor.page.close()
