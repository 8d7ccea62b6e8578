"""Starts `riada lab` on loopback for the tests. $RIADA names another build of the program."""

import contextlib
import os
import re
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from client import PATIENCE
from visitor import Visitor, chromium

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RIADA", ROOT / "build/bin/riada")).resolve()
# WebGPU in software pays for each pixel.
DESKTOP = {"viewport": {"width": 760, "height": 460}, "device_scale_factor": 0.3}


@dataclass
class Lab:
    url: str  # Ends in a slash.
    port: int
    process: subprocess.Popen
    messages: str  # What it said before it gave its address.


@contextlib.contextmanager
def running_lab(*arguments, opens=False, **options):
    """A lab on a free port, which must end cleanly on Ctrl-C."""
    command = [PROGRAM, "lab", *arguments, *([] if opens else ["--no-open"])]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", **options) as process:
        try:
            messages = ""
            for line in process.stderr:
                if found := re.search(r"http://127\.0\.0\.1:(\d+)/", line):
                    break
                messages += line
            else:
                pytest.fail(f"The lab did not start: {messages}")
            yield Lab(found[0], int(found[1]), process, messages)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=PATIENCE) == 0
        finally:
            process.kill()


@pytest.fixture
def start_lab():
    """`start_lab(*arguments)` gives a Lab that runs until the test ends."""
    with contextlib.ExitStack() as labs:
        yield lambda *arguments, **options: labs.enter_context(running_lab(*arguments, **options))


@pytest.fixture(scope="session")
def lab():
    """One plain `riada lab`, which serves the presets and keeps no state."""
    with running_lab() as started:
        yield started


@pytest.fixture(scope="session")
def browser():
    with chromium() as started:
        yield started


@contextlib.contextmanager
def new_tab(browser, screen=DESKTOP):
    """Its console must stay free of errors. Tests share tabs, since each compiles for seconds."""
    with browser.new_context(**screen) as context:
        tab = Visitor(context.new_page())
        yield tab
    assert not tab.errors


@pytest.fixture
def visitor(browser):
    with new_tab(browser) as tab:
        yield tab


@pytest.fixture(scope="session")
def riada():
    """`riada(*arguments, status=0)` runs the program to its end."""

    def run(*arguments, status=0, **options):
        result = subprocess.run(
            [PROGRAM, *arguments],
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
            **options,
        )
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def exported_site(riada, tmp_path_factory):
    """The folder of one `riada lab --export`, for tests that only read."""
    folder = tmp_path_factory.mktemp("site")
    riada("lab", "--export", folder)
    return folder


@pytest.fixture(scope="session")
def recorded_run(riada, tmp_path_factory):
    """The output folder of a small 2D dam break with 11 frames, for tests that only read."""
    folder = tmp_path_factory.mktemp("run")
    changes = ["spacing=0.01", "duration=0.3", "output.frame_interval=0.03"]
    riada("run", "column_2d", "-o", folder, "--backend=cpu", *(f"--set={c}" for c in changes))
    return folder
