"""Meshes, moving solids and openings on the page."""

import math
import tomllib
from pathlib import Path

import numpy as np
import pytest
from client import carried, fetch_frame
from conftest import new_tab, running_lab

SPOUT = Path(__file__).with_name("spout.toml")
PAUSED = "#count=1&paused=yes"
WCSPH = "--set=solver={sound_speed=20}"
WEDGE = [0.2, 0.4, 0]  # A point within it, from the origin.
BLOCK = """
spacing = 0.25
duration = 1
gravity = [0, 0, 0]
solver = { method = "classic", stiffness = 100 }
fluid = [{ box = { min = [0, 0, 0], max = [0.5, 0.5, 0.5] } }]
output = { frame_interval = 0.5 }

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
    """The short duration leaves little room for particles."""
    with (
        running_lab(SPOUT, WCSPH, "--set=duration=0.16") as lab,
        new_tab(browser) as shared,
    ):
        yield shared.open(lab.url + PAUSED)


def pose(visitor, solid):
    return visitor.between_frames("[...source.particles.poses]")[12 * solid :][:12]


def is_yellow(visitor, *points):
    """Whether the picture has the first free body's colour at each point of the scene."""
    return [red > green > 1.3 * blue for red, green, blue in visitor.colors_at(*points)]


def test_the_browser_emits_deletes_and_moves_solids(tab, riada, start_lab, tmp_path):
    timing = [
        "--set=duration=0.32",
        f"--set=output={{frame_interval={1 / 30},probe_interval={1 / 30}}}",
    ]
    riada("run", SPOUT, WCSPH, *timing, "-o", tmp_path, "--backend=cpu")
    native = fetch_frame(start_lab(tmp_path), "?index=10")
    tab.follow(PAUSED + "&cells=on")
    assert tab.text("#particles") == "0"
    tab.simulate(0.32)
    assert tab.text("#particles") == str(len(tab.particles())) == "24"
    assert carried(pose(tab, 1), WEDGE)[1] < 0
    assert pose(tab, 1) == pytest.approx(native.poses[1].ravel(), abs=2e-3)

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


def test_another_search_leaves_the_flow_as_it_was(tab):
    ends = []
    for search in ("Grid", "Hash"):
        tab.follow(PAUSED).simulate(0.2)
        tab.press(search)
        tab.simulate(0.1)
        ends.append(np.append(tab.particles(), pose(tab, 1)))
    assert ends[1] == pytest.approx(ends[0], abs=1e-4)


def test_emitters_wait_when_the_browser_is_full(tab):
    tab.follow(PAUSED + "&gravity=0").simulate(0.5)
    assert len(tab.particles()) == 32
    assert "The emitters wait" in tab.text("#notes")


def test_the_saved_scene_keeps_every_key(tab, riada, tmp_path):
    tab.follow(PAUSED + "&viscosity=0.25")
    saved = tomllib.loads(tab.save_scene(tmp_path / "saved.toml"))
    own = tab.ask("source.about")
    for key in ("solid", "emitter", "sink", "absorber"):
        assert saved[key] == own["scene"][key]
    assert saved["materials"]["water"]["kinematic_viscosity"] == 0.25
    riada("check", tmp_path / "saved.toml")


@pytest.fixture(scope="module")
def replay(browser, riada, tmp_path_factory):
    folder = tmp_path_factory.mktemp("block")
    (folder / "block.toml").write_text(BLOCK)
    riada("run", folder / "block.toml", "-o", folder / "run", "--backend=cpu")
    with running_lab(folder / "run") as lab, new_tab(browser) as shared:
        yield shared.open(lab.url + PAUSED)


def test_a_replay_draws_a_mesh_where_it_was(replay):
    replay.follow(PAUSED)
    places = [-1.6, -0.5, -0.2], [1.4, -0.5, -0.2]
    assert is_yellow(replay, *places) == [True, False]
    replay.slide("Time", "End")
    assert is_yellow(replay, *places) == [False, True]


def test_a_replay_plays_seeks_and_thins(replay):
    replay.follow("#paused=no").wait_until("source.frame > 0")
    replay.press("Pause")
    replay.between_frames("null")
    replay.slide("Time", "End")
    assert replay.text("#time") == "1.00 s"
    replay.slide("Time", "Home")
    assert (replay.text("#time"), replay.text("#notes")) == ("0.00 s", "")

    replay.page.route("**/api/frame?*", lambda to: to.continue_(url=f"{to.request.url}&most=4"))
    replay.press("Single step")
    assert "Thinned for display" in replay.text("#notes")
    replay.page.unroute_all()
