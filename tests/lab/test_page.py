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
from conftest import DESKTOP, new_tab, running_lab

DROP = Path(__file__).with_name("drop.toml")
PAUSED = "#count=150&paused=yes"
PHONE = DESKTOP | {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SLIDERS = ["Gravity", "Tilt", "Viscosity", "Stiffness", "Rest density", "Smoothing radius"]


@pytest.fixture(scope="module")
def drop():
    """The address of a lab with a block of 150 particles above the floor of a 3 m by 2 m tank."""
    with running_lab(DROP) as lab:
        yield lab.url


@pytest.fixture(scope="module")
def tab(browser, drop):
    with new_tab(browser) as shared:
        yield shared.open(drop + PAUSED)


@pytest.fixture(scope="module")
def phone(browser):
    """The same scene, coarser and with another solver."""
    with (
        running_lab(DROP, "--set=solver={}", "--set=spacing=0.125") as lab,
        new_tab(browser, PHONE) as shared,
    ):
        yield shared.open(lab.url + PAUSED)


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


def test_the_fluid_falls_and_settles(tab):
    tab.follow("#count=150")
    tab.wait_until("source.time > 0.1")
    tab.press("Pause")
    tab.press("Reset")
    start = tab.particles()
    tab.simulate(0.2)
    fall = mean_of(start, "y") - mean_of(tab.particles(), "y")
    assert fall == pytest.approx(9.81 * 0.2**2 / 2, rel=0.1)

    tab.simulate(3)
    end = tab.particles()
    assert mean_of(end, "speed") < 0.1
    assert all(abs(x) <= 1.5 and -1 <= y < -0.4 for x, y, _, _ in end)


def test_pause_step_and_reset(tab):
    start = tab.follow(PAUSED).particles()
    tab.press("Single step")
    assert tab.particles() != start
    assert tab.ask("source.time") == pytest.approx(tab.ask("source.dt"), rel=0.05)
    tab.press("Reset")
    assert tab.particles() == start
    assert tab.text("#time") == "0.00 s"


def test_a_drag_pushes_and_with_shift_pulls(tab):
    tab.follow(PAUSED + "&gravity=0")
    start = mean_of(tab.particles(), "x")

    def shift_from_a_drag_at_the_right_edge():
        tab.press("Reset")
        tab.page.mouse.move(*tab.spot(0.8, 0.5))
        tab.page.mouse.down()
        tab.page.mouse.move(*tab.spot(0.65, 0.5))
        tab.simulate(0.2)
        tab.page.mouse.up()
        return mean_of(tab.particles(), "x") - start

    assert shift_from_a_drag_at_the_right_edge() < -0.005
    tab.page.keyboard.down("Shift")
    assert shift_from_a_drag_at_the_right_edge() > 0.005
    tab.page.keyboard.up("Shift")

    tab.press("Reset")
    tab.page.mouse.move(*tab.spot(0.65, 0.5))
    tab.simulate(0.1)
    assert mean_of(tab.particles(), "x") == pytest.approx(start, abs=1e-4)


def test_on_a_phone_a_finger_stirs_and_two_zoom(phone):
    phone.follow(PAUSED + "&gravity=0")
    assert phone.ask("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    screen = phone.page.context.new_cdp_session(phone.page)

    def touch(kind, *places):
        points = [dict(zip("xy", phone.spot(x, 0.5), strict=True)) for x in places]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", 0.5)
    phone.simulate(0.1)
    touch("touchEnd")
    assert mean_of(phone.particles(), "speed") > 0.1

    distance = phone.ask("lab.experiment.camera.pose.eye[2]")
    touch("touchStart", 0.4, 0.6)
    touch("touchMove", 0.2, 0.8)
    phone.wait_until(f"lab.experiment.camera.pose.eye[2] < {distance / 2}")
    touch("touchEnd")


def test_more_viscosity_slows_the_fluid(tab):
    def speed_after_landing():
        tab.press("Reset")
        tab.simulate(0.6)
        return mean_of(tab.particles(), "speed")

    tab.follow(PAUSED)
    thin = speed_after_landing()
    tab.slide("Viscosity", "End")
    assert speed_after_landing() < 0.5 * thin


@pytest.mark.parametrize("which", ["tab", "phone"], ids=["classic", "wcsph"])
def test_no_end_of_a_slider_blows_the_fluid_up(request, which):
    visitor = request.getfixturevalue(which).follow(PAUSED)
    hardest = {"Gravity", "Tilt"}
    for ends in (set(SLIDERS), hardest, set()):
        for label in SLIDERS:
            visitor.slide(label, "End" if label in ends else "Home")
        visitor.simulate(0.1 if "Stiffness" in ends else 0.5)
        for x, y, _, speed in visitor.particles():
            assert abs(x) <= 1.5
            assert abs(y) <= 1
            assert speed < 25


def test_another_count_or_preset_starts_again(tab):
    tab.follow(PAUSED).page.get_by_role("combobox").select_option("1,000")
    tab.wait_until("source?.particles.count > 900 && location.hash.includes('count=1000')")
    tab.page.locator("#presets [value=pool_2d]").click()
    tab.wait_until("source?.about.title === 'Pool' && source.time > 0")
    tab.press("Pause")


def test_the_address_restores_the_controls(tab):
    tab.follow(PAUSED)
    tab.slide("Gravity", "End")
    tab.slide("Time step", "Home")
    tab.press("Hash")
    tab.press("Pressure")
    tab.wait_until("location.hash.includes('pressure')")
    chosen = tab.ask("lab.experiment.values")
    address = tab.ask("location.hash")
    assert tab.follow(PAUSED).ask("lab.experiment.values") != chosen
    tab.follow(address)
    tab.wait_until("lab.experiment.layout.index === 'hash'")
    assert tab.ask("lab.experiment.values") == chosen
    assert chosen["gravity"] == pytest.approx(2 * 9.81)
    assert "pressure, Pa" in tab.text("#legend")
    tab.press("Single step")
    assert tab.between_frames("source.dt") == pytest.approx(chosen["step"], rel=0.01)


def test_a_bad_address_is_clamped_or_ignored(tab):
    bad = "preset=../x&count=1e-9&gravity=1e99&viscosity=-4&stiffness=NaN&density=Infinity&step=0"
    tab.follow(f"#{bad}&support=2.27&view=<b>&color=__proto__&index=%&radius=&paused=yes")
    tab.simulate(0.002)
    sliders, values = tab.ask("[lab.experiment.sliders, lab.experiment.values]")
    taken = {"gravity": "max", "viscosity": "min", "step": "min"}
    expected = {key: slider[taken.get(key, "initial")] for key, slider in sliders.items()}
    assert values == expected | {"support": 2.2}
    assert tab.ask("lab.experiment.view") == "liquid"


def test_the_overlay_marks_the_true_neighbours(tab):
    tab.follow(PAUSED)
    tab.page.get_by_label("Cells and neighbours").check()
    tab.press("Hash")
    tab.simulate(0.4)
    tab.page.mouse.click(*tab.spot(0.45, 0.75))
    places = [particle[:2] for particle in tab.particles()]
    marks = tab.between_frames("[...(await source.read()).readings]")
    marks = dict(zip(marks[3::4], marks[2::4], strict=True))
    (chosen,) = [places[int(k)] for k, mark in marks.items() if mark == 3]
    assert math.dist(chosen, (-0.16, -0.7)) < 0.25
    near = {k for k, place in enumerate(places) if 0 < math.dist(place, chosen) < 0.2}
    assert {k for k, mark in marks.items() if mark == 2} == near
    assert 1 in marks.values()

    tab.page.get_by_text("Inside a step").click()
    tab.press("Play")
    tab.wait_until("lab.measures.passes")
    for words in ("candidates", "Hash load", "Collisions", "classic forces"):
        assert words in tab.text("#measures")
    tab.press("Pause")
    tab.page.get_by_text("Inside a step").click()


def test_the_saved_scene_holds_the_controls_and_runs(tab, riada, tmp_path):
    tab.follow(PAUSED + "&gravity=3&viscosity=0.25&density=1250&support=2.4&index=hash")
    with tab.page.expect_download() as download:
        tab.press("Save as scene")
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)
    assert f"riada run {path.name}" in tab.text("#saved")

    scene = tomllib.loads(path.read_text(encoding="utf-8"))
    assert scene["gravity"] == [0, -3]
    assert scene["particle_volume"] == 0.8
    assert scene["materials"]["water"] == {"density": 1250, "kinematic_viscosity": 0.25}
    solver = {"method": "classic", "stiffness": 225, "support": 2.4, "neighbors": "hash"}
    assert scene["solver"] == solver
    assert scene["solid"][0]["name"] == '<img src=x> "tanque" ñ'
    riada("check", path)
    riada("run", path, "-o", tmp_path / "run", "--backend=cpu")


def test_a_live_run_takes_controls_and_pointer_until_the_gpu_is_lost(visitor, start_lab, tmp_path):
    scene = shutil.copy(DROP, tmp_path / "<img src=x>.toml")
    visitor.open(start_lab(scene, "--backend=cpu", "--threads=1").url)
    assert "<img src=x>" in visitor.text("#title")
    visitor.wait_until("source.time > 0")
    visitor.wait_until("(await source.read()).places.some((y, k) => k % 4 === 1 && y < -0.9)")

    visitor.slide("Gravity", "Home")
    visitor.press("Reset")
    visitor.between_frames("null")
    visitor.wait_until("source.time > 0.3")
    assert mean_of(visitor.particles(), "speed") < 0.01

    visitor.page.mouse.move(*visitor.spot(0.5, 0.5))
    visitor.page.mouse.down()
    visitor.wait_until("(await source.read()).places.some((x, k) => k % 4 === 3 && x > 1)")

    visitor.ask("lab.device.destroy()")
    visitor.page.get_by_role("alert").get_by_text("lost the GPU").wait_for()
    visitor.page.close()


def test_the_exported_site_runs_from_any_folder(visitor, exported_site):
    with web_host(exported_site.parent) as host:
        site = f"{host}{exported_site.name}/"
        visitor.open(site + "#preset=dam_break_3d&paused=yes").press("Single step")
        assert visitor.between_frames("source.time > 0 && source.about.dimensions") == 3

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


def test_the_lab_picks_the_largest_count_that_runs_in_real_time(tab):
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
        return (await loadLargest(preset, load).finally(() => delete performance.now)).nominalCount;
    })"""
    tab.follow(PAUSED)
    for gpu, count in {"10, 1e9": 1e3, "5e5, 1e9": 1e5, "1e7, 1e9": 1e6, "1e7, 5e5": 1e5}.items():
        assert tab.ask(f"{choose}({gpu})") == count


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


def test_a_diverged_run_gets_a_message_and_starts_again(tab):
    tab.follow(PAUSED)
    tab.between_frames("source.set({ time_step: 0.5 })")
    tab.press("Play")
    assert "The simulation stopped" in tab.wait_for_problem()
    tab.press("Start again")
    tab.page.locator("#problem").wait_for(state="hidden")
    tab.wait_until("source?.time > 0.05")
    tab.press("Pause")
