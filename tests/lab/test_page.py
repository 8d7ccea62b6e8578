"""The page, as a visitor meets it in Chromium. No test depends on how fast the machine is."""

import contextlib
import functools
import http.server
import math
import re
import shutil
import threading
import tomllib
from pathlib import Path
from statistics import mean

import pytest

DROP = Path(__file__).with_name("drop.toml")
PAUSED = "#count=150&paused=yes"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SLIDERS = ["Gravity", "Tilt", "Viscosity", "Stiffness", "Rest density", "Smoothing radius"]


@pytest.fixture
def drop(start_lab, visitor):
    """The address of a lab with a block of 150 particles above the floor of a 3 m by 2 m tank."""
    yield start_lab(DROP).url
    visitor.page.close()


@contextlib.contextmanager
def web_host(folder):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def mean_of(particles, name):
    return mean(particle[["x", "y", "z", "speed"].index(name)] for particle in particles)


def test_the_fluid_falls_and_settles(visitor, drop):
    visitor.open(drop + "#count=150")
    visitor.wait_until("source.time > 0.1")
    visitor.press("Pause")
    visitor.press("Reset")
    start = visitor.particles()
    visitor.simulate(0.2)
    fall = mean_of(start, "y") - mean_of(visitor.particles(), "y")
    assert fall == pytest.approx(9.81 * 0.2**2 / 2, rel=0.1)

    visitor.simulate(5)
    end = visitor.particles()
    assert mean_of(end, "speed") < 0.1
    assert all(abs(x) <= 1.5 and -1 <= y < -0.4 for x, y, _, _ in end)


def test_pause_step_and_reset(visitor, drop):
    start = visitor.open(drop + PAUSED).particles()
    visitor.press("Single step")
    assert visitor.particles() != start
    assert visitor.ask("source.time") == pytest.approx(visitor.ask("source.dt"), rel=0.05)
    visitor.press("Reset")
    assert visitor.particles() == start
    assert visitor.text("#time") == "0.00 s"


def test_a_drag_pushes_and_with_shift_pulls(visitor, drop):
    visitor.open(drop + PAUSED + "&gravity=0")
    start = mean_of(visitor.particles(), "x")

    def shift_from_a_drag_at_the_right_edge():
        visitor.press("Reset")
        visitor.page.mouse.move(*visitor.spot(0.8, 0.5))
        visitor.page.mouse.down()
        visitor.page.mouse.move(*visitor.spot(0.65, 0.5))
        visitor.simulate(0.2)
        visitor.page.mouse.up()
        return mean_of(visitor.particles(), "x") - start

    assert shift_from_a_drag_at_the_right_edge() < -0.005
    visitor.page.keyboard.down("Shift")
    assert shift_from_a_drag_at_the_right_edge() > 0.005

    visitor.press("Reset")
    visitor.page.mouse.move(*visitor.spot(0.65, 0.5))
    visitor.simulate(0.1)
    assert mean_of(visitor.particles(), "x") == pytest.approx(start, abs=1e-4)


@pytest.mark.parametrize("visitor", [PHONE], indirect=True)
def test_on_a_phone_a_finger_stirs_and_two_zoom(visitor, drop):
    visitor.open(drop + PAUSED + "&gravity=0")
    assert visitor.ask("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    screen = visitor.page.context.new_cdp_session(visitor.page)

    def touch(kind, *places):
        points = [dict(zip("xy", visitor.spot(x, 0.5), strict=True)) for x in places]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 0.5)
    visitor.simulate(0.1)
    touch("touchEnd")
    assert mean_of(visitor.particles(), "speed") > 0.1

    distance = visitor.ask("lab.experiment.camera.pose.eye[2]")
    touch("touchStart", 0.4, 0.6)
    touch("touchMove", 0.2, 0.8)
    visitor.wait_until(f"lab.experiment.camera.pose.eye[2] < {distance / 2}")


def test_more_viscosity_slows_the_fluid(visitor, drop):
    def speed_after_landing():
        visitor.press("Reset")
        visitor.simulate(0.6)
        return mean_of(visitor.particles(), "speed")

    visitor.open(drop + PAUSED)
    thin = speed_after_landing()
    visitor.slide("Viscosity", "End")
    assert speed_after_landing() < 0.5 * thin


@pytest.mark.parametrize("method", ["classic", "wcsph"])
def test_no_end_of_a_slider_blows_the_fluid_up(visitor, start_lab, method):
    solver = f'--set=solver={{method="{method}"}}'
    visitor.open(start_lab(DROP, solver, "--set=spacing=0.125").url + "#count=96&paused=yes")
    hardest = {"Gravity", "Tilt"}
    for ends in (set(SLIDERS), hardest, set()):
        for label in SLIDERS:
            visitor.slide(label, "End" if label in ends else "Home")
        visitor.simulate(0.1 if "Stiffness" in ends else 0.5)
        for x, y, _, speed in visitor.particles():
            assert abs(x) <= 1.5
            assert abs(y) <= 1
            assert speed < 25
    visitor.page.close()


def test_the_address_restores_the_controls(visitor, drop):
    visitor.open(drop + PAUSED)
    visitor.slide("Gravity", "End")
    visitor.slide("Time step", "Home")
    visitor.press("Hash")
    visitor.press("Pressure")
    visitor.wait_until("location.hash.includes('pressure')")
    chosen = visitor.ask("lab.experiment.values")
    visitor.page.reload()
    visitor.wait_until("lab.experiment?.layout.index === 'hash'")
    assert visitor.ask("lab.experiment.values") == chosen
    assert chosen["gravity"] == pytest.approx(2 * 9.81)
    assert "pressure, Pa" in visitor.text("#legend")
    visitor.press("Single step")
    assert visitor.between_frames("source.dt") == pytest.approx(chosen["step"], rel=0.01)


def test_a_bad_address_is_clamped_or_ignored(visitor, drop):
    bad = "preset=../x&count=1e-9&gravity=1e99&viscosity=-4&stiffness=NaN&density=Infinity&step=0"
    visitor.open(f"{drop}#{bad}&support=2.27&view=<b>&color=__proto__&index=%&radius=&paused=yes")
    visitor.simulate(0.002)
    sliders, values = visitor.ask("[lab.experiment.sliders, lab.experiment.values]")
    taken = {"gravity": "max", "viscosity": "min", "step": "min"}
    expected = {key: slider[taken.get(key, "initial")] for key, slider in sliders.items()}
    assert values == expected | {"support": 2.2}
    assert visitor.ask("lab.experiment.view") == "liquid"


def test_the_overlay_marks_the_true_neighbours(visitor, drop):
    visitor.open(drop + PAUSED)
    visitor.page.get_by_label("Cells and neighbours").check()
    visitor.press("Hash")
    visitor.simulate(0.4)
    visitor.page.mouse.click(*visitor.spot(0.45, 0.75))
    places = [particle[:2] for particle in visitor.particles()]
    marks = visitor.between_frames("[...(await source.read()).readings]")
    marks = dict(zip(marks[3::4], marks[2::4], strict=True))
    (chosen,) = [places[int(k)] for k, mark in marks.items() if mark == 3]
    assert math.dist(chosen, (-0.16, -0.7)) < 0.25
    near = {k for k, place in enumerate(places) if 0 < math.dist(place, chosen) < 0.2}
    assert {k for k, mark in marks.items() if mark == 2} == near
    assert 1 in marks.values()

    visitor.page.get_by_text("Inside a step").click()
    visitor.press("Play")
    visitor.wait_until("lab.measures.passes")
    for words in ("candidates", "Hash load", "Collisions", "classic forces"):
        assert words in visitor.text("#measures")


def test_the_saved_scene_holds_the_controls_and_runs(visitor, drop, riada, tmp_path):
    visitor.open(drop + PAUSED + "&gravity=3&viscosity=0.25&density=1250&support=2.4&index=hash")
    with visitor.page.expect_download() as download:
        visitor.press("Save as scene")
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)

    scene = tomllib.loads(path.read_text(encoding="utf-8"))
    assert scene["gravity"] == [0, -3]
    assert scene["particle_volume"] == 0.8
    assert scene["materials"]["water"] == {"density": 1250, "kinematic_viscosity": 0.25}
    solver = {"method": "classic", "stiffness": 225, "support": 2.4, "neighbors": "hash"}
    assert scene["solver"] == solver
    assert scene["solid"][0]["name"] == '<img src=x> "tanque" ñ'
    riada("check", path)
    riada("run", path, "-o", tmp_path / "run", "--backend=cpu")


def test_a_live_run_takes_the_controls_and_the_pointer(visitor, start_lab, tmp_path):
    scene = shutil.copy(DROP, tmp_path / "<img src=x>.toml")
    visitor.open(start_lab(scene, "--backend=cpu", "--threads=1").url)
    assert "<img src=x>" in visitor.text("#title")
    visitor.wait_until("source.time > 0.5")
    assert mean_of(visitor.particles(), "y") < -0.3

    visitor.slide("Gravity", "Home")
    visitor.press("Reset")
    visitor.between_frames("null")
    visitor.wait_until("source.time > 0.3")
    assert mean_of(visitor.particles(), "speed") < 0.01

    visitor.page.mouse.move(*visitor.spot(0.5, 0.5))
    visitor.page.mouse.down()
    visitor.wait_until("(await source.read()).places.some((x, k) => k % 4 === 3 && x > 1)")
    visitor.page.close()


def test_a_replay_plays_and_seeks(visitor, start_lab, recorded_run):
    visitor.open(start_lab(recorded_run).url)
    visitor.wait_until("source.frame > 0")
    visitor.press("Pause")
    visitor.between_frames("null")
    visitor.slide("Time", "End")
    end = visitor.particles()
    assert visitor.text("#time") == "0.30 s"
    visitor.slide("Time", "Home")
    assert mean_of(end, "x") > mean_of(visitor.particles(), "x")
    assert not visitor.text("#notes")

    visitor.page.route("**/api/frame?*", lambda to: to.continue_(url=f"{to.request.url}&most=100"))
    visitor.press("Single step")
    assert "Thinned for display" in visitor.text("#notes")
    visitor.page.close()


def test_the_exported_site_runs_from_any_folder(visitor, exported_site):
    with web_host(exported_site.parent) as host:
        site = f"{host}{exported_site.name}/"
        visitor.open(site)
        visitor.wait_until("source.time > 0 && source.about.dimensions === 2")
        visitor.page.locator("#presets [value=dam_break_3d]").click()
        visitor.press("Pause")
        visitor.wait_until("source?.about.dimensions === 3")
        visitor.page.get_by_role("combobox").select_option("8,000")
        visitor.wait_until("source?.nominalCount === 8000 && location.hash.includes('count=8000')")

        def picture():
            visitor.page.mouse.move(0, 0)
            return visitor.screenshot(clip={"x": 150, "y": 200, "width": 150, "height": 120})

        pictures = [picture()]
        for name in ("Speed", "Density"):
            visitor.press(name)
            pictures.append(picture())
        visitor.page.mouse.move(*visitor.spot(0.5, 0.5))
        visitor.page.mouse.down(button="right")
        visitor.page.mouse.move(*visitor.spot(0.7, 0.6))
        visitor.page.mouse.up(button="right")
        pictures.append(picture())
        assert len(set(pictures)) == len(pictures)
        assert all(url.startswith(site) for url in visitor.requests)


def test_the_lab_picks_the_largest_count_that_runs_in_real_time(visitor, drop):
    """Against stand-ins for GPUs, with a clock of their own."""
    choose = """(async (fullSpeedCount, limit) => {
        const { loadLargest } = await import(new URL("sources/sizing.js", location.href));
        let clock = 0;
        performance.now = () => clock;
        const load = async (count) => {
            if (count > limit) throw new Error("too large");
            return {
                nominalCount: count, time: 0, dt: 1e-3,
                async run(_, steps) {
                    this.time += steps * this.dt;
                    clock += steps * (0.02 + count / fullSpeedCount);
                },
                step() {}, reset() {}, destroy() {},
            };
        };
        const preset = { dimensions: 3, counts: [1e3, 1e4, 1e5, 1e6] };
        return (await loadLargest(preset, load)).nominalCount;
    })"""
    visitor.open(drop + PAUSED)
    for gpu, count in {"10, 1e9": 1e3, "5e5, 1e9": 1e5, "1e7, 1e9": 1e6, "1e7, 5e5": 1e5}.items():
        assert visitor.ask(f"{choose}({gpu})") == count


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("delete Navigator.prototype.gpu", "(?s)no WebGPU.*Chrome"),
        ("GPU.prototype.requestAdapter = async () => null", "(?s)no GPU.*graphics acceleration"),
        (
            "Object.defineProperty(GPUSupportedLimits.prototype, 'maxBufferSize', {value: 1000})",
            "(?s)too much for this GPU.*limit.*Start again",
        ),
    ],
    ids=["no WebGPU", "no adapter", "a limit"],
)
def test_what_the_browser_lacks_gets_a_message(visitor, drop, script, words):
    visitor.page.add_init_script(script)
    visitor.page.goto(drop)
    assert re.search(words, visitor.wait_for_problem())


def test_a_diverged_run_and_a_lost_device_get_messages(visitor, drop):
    visitor.open(drop + PAUSED)
    visitor.between_frames("source.set({ time_step: 0.5 })")
    visitor.press("Play")
    assert "The simulation stopped" in visitor.wait_for_problem()
    visitor.press("Start again")
    visitor.page.locator("#problem").wait_for(state="hidden")
    visitor.wait_until("source?.time > 0.05")

    visitor.ask("lab.device.destroy()")
    visitor.page.get_by_role("alert").get_by_text("lost the GPU").wait_for()
