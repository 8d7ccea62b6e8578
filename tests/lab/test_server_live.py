"""A native run under the page's controls."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from client import PATIENCE, ask, control, error_of, fetch_frame, fetch_json, post

TANK = Path(__file__).with_name("tank.toml")


@pytest.fixture
def live(start_lab):
    """The tank, paused at its start."""
    lab = start_lab(TANK, "--backend=cpu", "--threads=1")
    control(lab, paused=True, reset=True)
    return lab


def step(lab, count):
    for _ in range(count):
        control(lab, step=True)
    return fetch_frame(lab)


def test_it_describes_the_run_and_sends_its_particles(live):
    assert fetch_json(live, "lab.json")["mode"] == "live"
    about, frame = fetch_json(live, "api/about"), fetch_frame(live)
    assert (about["title"], about["backend"], about["particles"]) == ("tank", "cpu", 400)
    assert (frame.time, frame.steps, frame.total) == (0, 0, 400)
    assert list(frame.ids) == list(range(400))
    assert frame.positions.min(axis=0) == pytest.approx([-1.95, -1.95, 0], abs=1e-4)
    assert frame.speeds == pytest.approx(0.01)
    assert frame.densities == pytest.approx(900, rel=0.01)
    assert frame.pressures.max() == pytest.approx(900 * 9.81 * 0.95, rel=0.05)


@pytest.mark.parametrize(("arguments", "title"), [([], "pool_2d"), (["gel_2d"], "gel_2d")])
def test_a_preset_can_run_live(start_lab, arguments, title):
    assert fetch_json(start_lab(*arguments, "--backend=cpu"), "api/about")["title"] == title


def test_it_waits_for_its_first_visitor(start_lab):
    lab = start_lab(TANK, "--backend=cpu", "--threads=1")
    fetch_json(lab, "api/status")  # This takes a step in a run that is going on.
    assert fetch_frame(lab).time == 0
    fetch_json(lab, "api/status")
    assert fetch_frame(lab).time > 0


def test_it_runs_past_the_duration_and_never_ahead_of_the_clock(live):
    time.sleep(0.3)
    assert fetch_frame(live).time == 0
    start = time.monotonic()
    control(live, paused=False)
    while (frame := fetch_frame(live)).time < 1:
        assert time.monotonic() - start < PATIENCE
        time.sleep(0.02)
    assert frame.time < time.monotonic() - start + 0.1
    assert frame.step_seconds > 0
    status = fetch_json(live, "api/status")
    assert status["error"] is None
    assert {"sort", "plain_momentum"} < {p["name"] for p in status["passes"] if p["seconds"] > 0}


def test_a_paused_run_moves_by_single_steps_only(live):
    control(live, settings={"longest_step": 1e-4})
    fetch_json(live, "api/status")
    frame = step(live, 3)
    assert frame.steps == 3
    assert (frame.time, frame.dt) == pytest.approx((3e-4, 1e-4), rel=0.01)


def test_settings_act_and_outlast_a_reset(live):
    start = fetch_frame(live)
    control(live, settings={"gravity": [0, 50, 0], "viscosity": 0.1})
    assert step(live, 50).positions[:, 1].mean() > start.positions[:, 1].mean() + 0.02
    control(live, reset=True)
    assert np.array_equal(fetch_frame(live).positions, start.positions)
    about = fetch_json(live, "api/about")
    assert about["present_settings"] == about["settings"] | {
        "gravity": [0, 50, 0],
        "viscosity": 0.1,
    }
    assert about["settings"]["gravity"] == [0, -9.81, 0]


@pytest.mark.parametrize("strength", [300, -300])
def test_the_pointer_pushes_or_pulls_until_it_is_lifted(live, strength):
    pointer = {"position": [0, -1.1, 0], "line": [0, 0, 0], "radius": 1, "strength": strength}
    start = np.linalg.norm(fetch_frame(live).positions - pointer["position"], axis=1)
    control(live, pointer=pointer)
    control(live, pointer=None)
    calm = step(live, 20)
    control(live, reset=True, pointer=pointer)
    stirred = step(live, 20)
    assert stirred.speeds.max() > 5 * calm.speeds.max()
    moved = np.linalg.norm(stirred.positions - pointer["position"], axis=1) - start
    assert np.sign(moved[start < 0.5].mean()) == np.sign(strength)


def test_support_and_index_restart_the_run(live):
    step(live, 2)
    control(live, support=3, index="hash")
    about = fetch_json(live, "api/about")
    assert (about["support"], about["index"], fetch_frame(live).steps) == (3, "hash", 0)
    assert step(live, 20).speeds.max() < 0.5


def test_a_restart_that_the_scene_does_not_bear_leaves_the_run_alone(start_lab):
    narrow = [
        "domain={min=[100,10],max=[100.6,14],periodic=[true,false]}",
        "solid.0.box.max.0=100.6",
    ]
    lab = start_lab(TANK, "--backend=cpu", *(f"--set={change}" for change in narrow))
    assert "period" in error_of(post(lab, {"support": 4, "paused": True}), 400)
    about = fetch_json(lab, "api/about")
    assert (about["support"], about["paused"]) == (2.4, False)


def test_a_run_that_diverges_says_so_and_can_be_reset(live):
    first = fetch_json(live, "api/about")["settings"]
    control(live, settings={"time_step": 0.002, "stiffness": 99 * first["stiffness"]})
    step(live, 5)
    assert "diverged" in fetch_json(live, "api/status")["error"]
    control(live, settings=first, reset=True)
    assert step(live, 5).steps == 5
    assert fetch_json(live, "api/status")["error"] is None


def test_bad_controls_are_named_and_change_nothing(live):
    before = fetch_json(live, "api/about")
    for request, key in [
        ({"pause": True}, "pause"),
        ({"step": 1}, "step"),
        ({"support": 9}, "support"),
        ({"index": "tree"}, "index"),
        ({"settings": []}, "settings"),
        ({"settings": {"spacing": 1}}, "spacing"),
        ({"settings": {"gravity": [0, -9]}}, "gravity"),
        ({"settings": {"gravity": [0, 1e30, 0]}}, "gravity"),
        ({"settings": {"viscosity": 0.1, "stiffness": 0}}, "stiffness"),
        ({"settings": {"viscosity": -1}}, "viscosity"),
        ({"settings": {"rest_density": "1000"}}, "rest_density"),
        ({"settings": {"particle_volume": None}}, "particle_volume"),
        ({"settings": {"time_step": 1}}, "time_step"),
        ({"settings": {"longest_step": -1}}, "longest_step"),
        ({"pointer": {"line": [1, 1, 1]}}, "line"),
        ({"pointer": {"radius": -1}}, "radius"),
        ({"pointer": {"strength": 1e12}}, "strength"),
    ]:
        assert error_of(post(live, {"paused": False} | request), 400).startswith(key)
    for body in [b"{", b"[]", b"\xff", b'{"support": NaN}', b'{"support": 1e999}', b"[" * 4000]:
        assert "JSON object" in error_of(ask(live, "api/control", "POST", body), 400)
    assert fetch_json(live, "api/about") == before


def test_thinning_keeps_the_same_evenly_spread_particles(live):
    whole, thin = fetch_frame(live), fetch_frame(live, "?most=100")
    assert (len(thin.ids), thin.total) == (100, 400)
    assert np.array_equal(thin.positions, whole.positions[thin.ids])
    assert np.histogram(thin.positions[:, 0], bins=4)[0].min() >= 15
    step(live, 5)
    assert np.array_equal(fetch_frame(live, "?most=100").ids, thin.ids)
    for most in ["0", "300001", "-1", "1e3", "many", "5%00x"]:
        assert "from 1 to 300000" in error_of(ask(live, f"api/frame?most={most}"), 400)


def test_a_large_run_is_thinned_unasked(start_lab):
    frame = fetch_frame(start_lab(TANK, "--backend=cpu", "--set=spacing=0.003125"))
    assert (len(frame.ids), frame.total) == (300_000, 409_600)


def test_several_pages_can_watch_while_one_resets(live):
    def visit(number):
        control(live, paused=False, reset=number % 4 == 0)
        return list(fetch_frame(live).ids)

    with ThreadPoolExecutor(4) as pages:
        assert list(pages.map(visit, range(40))) == [list(range(400))] * 40


def test_webgpu_runs_live_as_the_cpu_does(riada, start_lab, live):
    if re.search("webgpu +not available", riada("devices").stdout):
        pytest.skip("no WebGPU back end")
    lab = start_lab(TANK, "--backend=webgpu")
    control(lab, paused=True, reset=True)
    pointer = {"position": [0, -1.1, 0], "radius": 1, "strength": 300}
    for each in (lab, live):
        control(each, pointer=pointer, settings={"viscosity": 0.1})
    assert step(lab, 10).positions == pytest.approx(step(live, 10).positions, abs=1e-3)
    assert fetch_json(lab, "api/about")["backend"] == "webgpu"
