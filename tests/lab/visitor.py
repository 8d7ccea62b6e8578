"""Drives the lab's page in the system's Chromium, whose WebGPU runs in software."""

import contextlib
import io
import json
import shutil
import time

import numpy as np
from client import PATIENCE
from PIL import Image
from playwright.sync_api import sync_playwright

# With fewer of these, compute works but drawing loses the device.
FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
]
# Until a test looks, each draw is checked by WebGPU but has no triangles.
BLINKERS = """for (const name of ["draw", "drawIndexed"]) {
    const draw = GPURenderPassEncoder.prototype[name];
    GPURenderPassEncoder.prototype[name] = function (corners, instances) {
        draw.call(this, globalThis.isLooking ? corners : 0, instances);
    };
}"""


@contextlib.contextmanager
def chromium():
    program = shutil.which("chromium")
    which = {"executable_path": program} if program else {"channel": "chromium"}
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(args=FLAGS, **which) as browser,
    ):
        yield browser


class Visitor:
    """One tab. Its expressions are JavaScript, and may use `lab` and `source`."""

    def __init__(self, page):
        self.page = page
        self.errors = []
        self.requests = []
        page.set_default_timeout(1000 * PATIENCE)
        page.add_init_script(BLINKERS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._hear)
        page.on("request", lambda request: self.requests.append(request.url))

    def _hear(self, message):
        if message.type == "error":
            self.errors.append(message.text)

    def open(self, url):
        self.page.goto(url)
        self.wait_until("lab.experiment")
        return self

    def follow(self, choices):
        """Puts other choices in the address, which starts afresh and compiles nothing again."""
        self.ask(f"""new Promise((resolve, reject) => {{
            lab.addEventListener("open", () => resolve(null));
            lab.choices.read();
            history.replaceState(null, "", "#");
            location.hash = {json.dumps(choices)};
            setTimeout(reject, {1000 * PATIENCE});
        }})""")
        return self

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def slide(self, label, key):
        """Takes a slider to its "Home" or its "End"."""
        self.page.get_by_label(label, exact=True).press(key)

    def spot(self, x, y):
        """The page's coordinates of a place in the picture, whose sides run from 0 to 1."""
        box = self.page.locator("#picture").bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def text(self, selector):
        self.between_frames("null")
        return self.page.locator(selector).inner_text()

    def ask(self, expression):
        return self.page.evaluate(f"""async () => {{
            const {{ lab }} = await import(new URL("main.js", location.href));
            const source = lab?.experiment?.source;
            return lab && ({expression});
        }}""")

    def between_frames(self, expression):
        """Evaluates it after whatever the page has still to do."""
        return self.ask(f"""new Promise((resolve, reject) => {{
            const watch = () => lab.problem && reject(lab.problem);
            lab.addEventListener("change", watch);
            watch();
            lab.later(() => (async () => {expression})().then(resolve, reject));
        }})""")

    def problem(self):
        """The message that the page shows, if any."""
        box = self.page.locator("#problem")
        return box.inner_text() if box.is_visible() else None

    def wait_for_problem(self):
        self.page.locator("#problem").wait_for()
        return self.problem()

    def wait_until(self, condition):
        start = time.monotonic()
        while not self.ask(f"Boolean({condition})"):
            trouble = self.problem() or self.errors
            assert not trouble, trouble
            waited = time.monotonic() - start
            assert waited < PATIENCE, f"Gave up on {condition}"
            self.page.wait_for_timeout(100 + 200 * waited)

    def simulate(self, seconds):
        """Advances a paused page by just so long, and draws only the end."""
        self.between_frames(f"""{{
            for (const end = source.time + {seconds}; end - source.time > 1e-5;) {{
                await lab.experiment.sync();
                await source.advance(Math.min(end - source.time, 1 / 30), 10);
            }}
        }}""")

    def particles(self):
        """(x, y, z, speed) of each, in the order of their ids."""
        places, readings = self.between_frames("""{
            const { places, readings } = await source.read();
            return [[...places], [...readings]];
        }""")
        order = sorted(range(0, len(readings), 4), key=lambda k: readings[k + 3])
        return [tuple(places[k : k + 4]) for k in order]

    def screenshot(self, **options):
        """Of a paused page, once it is drawn in full detail."""
        self.between_frames("(globalThis.isLooking = true, lab.redraw())")
        self.wait_until("lab.isSharp")
        picture = self.page.screenshot(scale="css", **options)
        self.ask("globalThis.isLooking = false")
        return picture

    def colors_at(self, *points):
        """Red, green and blue in the picture, at each point of the scene."""
        picture = Image.open(io.BytesIO(self.screenshot())).convert("RGB")
        stage, eye = self.ask("[lab.experiment.camera.stage, lab.experiment.camera.pose]")
        found = []
        for point in points:
            offset = (np.array(point) - stage["center"]) * stage["scale"] - eye["eye"]
            right, up, depth = (offset @ eye[axis] for axis in ("right", "up", "forward"))
            x, y = 0.5 + 0.5 * np.array([right, -up]) / depth / eye["lens"]
            found.append(picture.getpixel(self.spot(x, y)))
        return found

    def save_scene(self, path):
        """Returns the file's text."""
        with self.page.expect_download() as download:
            self.press("Save as scene")
        download.value.save_as(path)
        return path.read_text(encoding="utf-8")
