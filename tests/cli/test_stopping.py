"""Runs that end early keep what they wrote."""

import re
import resource
import signal
from pathlib import Path

import numpy as np
import pytest

from program import (
    ENDLESS,
    PATIENCE,
    TANK,
    frames,
    probes,
    refusal,
    riada,
    running,
    settings,
    summary,
    wait_until,
)

RUN = ["run", TANK, "-o", "out", ENDLESS, *settings("output.frame_interval=0.5")]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_state_at_which_it_stops(number):
    with running(*RUN, until="out/frames/000001.vtu") as process:
        process.send_signal(number)
        assert "interrupted at t = " in process.communicate(timeout=PATIENCE)[1]
        assert process.returncode == 1
    assert summary("out")["status"] == "interrupted"
    end = pytest.approx(summary("out")["simulated_seconds"])
    assert max(frames("out")) == end
    assert probes("out")["time"][-1] == end
    assert Path("out/preview.png").exists()


def test_a_killed_run_leaves_frames_and_probes_that_open():
    with running(*RUN, "--threads=1", until="out/frames.pvd"):
        wait_until(lambda: Path("out/probes.csv").exists() and len(probes("out")["time"]) > 1)
    assert {len(frame.points) for frame in frames("out").values()} == {200}
    assert probes("out")["time"][:2] == [0, 0.01]


def test_a_failed_write_stops_the_run_and_leaves_no_half_file():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    result = riada("run", TANK, "-o", "out", status=1, preexec_fn=limit_file_size)
    assert "error: cannot write out/frames/000000.vtu" in result.stderr
    assert summary("out")["status"] == "failed"
    written = {path.name for path in Path("out").rglob("*.*") if path.parent.name != "solids"}
    assert written == {"probes.csv", "summary.json", "resolved_scene.toml"}


def test_a_step_far_beyond_the_stable_one_is_refused():
    stable = float(re.search(r"Time step +(\S+)", riada("check", TANK).stdout)[1])
    error = refusal("run", TANK, "-o", "out", *settings(f"solver.time_step={100 * stable}"))
    assert "time_step" in error


def test_a_run_that_diverges_keeps_its_earlier_frames():
    # The step suits the fall of 20 m, which takes 2 s, but not the landing.
    step = settings("solver.sound_speed=1", "solver.time_step=2e-3")
    fall = settings("solid.0.box.min=[0,-20]", "duration=3")
    saving = settings("output.checkpoint_interval=0.1")
    result = riada("run", TANK, "-o", "out", *step, *fall, *saving, status=1)
    assert summary("out")["status"] == "failed"
    assert f"error: {summary('out')['error']}" in result.stderr
    assert re.search(r"t = .* near .*time_step", result.stderr)
    assert len(frames("out")) >= 20
    for frame in frames("out").values():
        assert all(np.isfinite(array).all() for array in [frame.points, *frame.point_data.values()])
    again = riada("run", TANK, "-o", "out", *step, *fall, "--resume", status=1)
    assert summary("out")["resumed_at_seconds"] > 1.8
    assert again.stderr.splitlines()[-1] == result.stderr.splitlines()[-1]
