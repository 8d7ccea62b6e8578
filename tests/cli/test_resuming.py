"""Checkpoints, and runs that go on from them."""

import json
import resource
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from program import (
    ENDLESS,
    HARBOUR,
    HERE,
    PATIENCE,
    TANK,
    assert_same,
    frame_count,
    frames,
    probes,
    refusal,
    riada,
    running,
    settings,
    summary,
)

RUN = ["run", HARBOUR, "-o", "out"]
RESUME = [*RUN, "--resume"]
OFTEN = settings("output.checkpoint_interval=0.07")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_is_stopped_again_and_again_ends_as_the_unbroken_one(number):
    for command, more in [(RUN, 0), (RESUME, 2), (RESUME, 2)]:
        frame = f"out/frames/{frame_count('out') + more:06}.vtu"
        with running(*command, ENDLESS, *OFTEN, until=frame) as process:
            process.send_signal(number)
            process.wait(timeout=PATIENCE)
    end = settings(f"duration={(frame_count('out') + 1) / 20}")
    riada(*RESUME, *end)
    assert summary("out")["resumed_at_seconds"] > 0.2
    riada("run", HARBOUR, "-o", "whole", *end)
    assert_same("out", "whole")
    with Image.open("out/preview.png") as ours, Image.open("whole/preview.png") as theirs:
        assert ours.size == theirs.size


@pytest.mark.parametrize("first", [0.3, 0.33])
def test_a_run_that_is_prolonged_ends_as_the_long_one(harbour_run, first):
    riada(*RUN, *settings(f"duration={first}"))
    riada(*RESUME)
    assert summary("out")["resumed_at_seconds"] == first
    assert_same("out", harbour_run)


def test_a_finished_run_stays_as_it_is(harbour_run):
    shutil.copytree(harbour_run, "out")
    riada(*RESUME)
    assert_same("out", harbour_run)


def test_output_after_the_checkpoint_is_dropped(harbour_run):
    riada("run", HARBOUR, "-o", "short", *settings("duration=0.2"))
    shutil.copytree(harbour_run, "out")
    shutil.copy("short/checkpoint.safetensors", "out")
    Path("out/frames/000013.vtu.part").write_text("half")
    riada(*RESUME, *settings("duration=0.2"))
    assert_same("out", "short")


def test_default_intervals_follow_the_new_duration_from_the_checkpoint_on():
    scene = ["run", TANK, "-o", "out", *settings("output={}")]
    riada(*scene, *settings("duration=0.01"))
    riada(*scene, "--resume", *settings("duration=0.02"))
    assert list(frames("out")) == pytest.approx(
        [*np.arange(100) * 1e-4, *np.arange(50, 101) * 2e-4]
    )
    assert len(probes("out")["time"]) == 1501


def test_probes_may_change(harbour_run):
    riada(*RUN, *settings("duration=0.3"))
    riada(*RESUME, *settings("probe.1={name='depth',at=[0.6,0]}"))
    table = probes("out")
    assert table["lift_y"] == probes(harbour_run)["lift_y"]
    assert list(np.isnan(table["depth"])) == [time <= 0.3 for time in table["time"]]
    earlier = probes("out", "probes_before_0.3.csv")
    assert earlier["on the paddle"] == probes(harbour_run)["on the paddle"][:31]


@pytest.mark.parametrize(
    ("setting", "phrase"),
    [
        ("solid.1.density=600", "solid.1.density is 600.0, but 500.0"),
        ("solid.2.motion.x.1=0.03", "solid.2.motion has other contents"),
        ("solid.2.motion={time=[0,0.3,0.6,1],x=[0,0.02,0.04,0]}", "last row"),
        ("duration=0.5", "beyond the duration"),
    ],
)
def test_another_scene_is_refused_by_its_key(setting, phrase):
    riada(*RUN, *settings("duration=0.65"))
    assert phrase in refusal(*RESUME, *settings("duration=1", setting))


def test_a_table_may_gain_rows_that_are_still_to_come():
    riada(*RUN)
    riada(
        *RESUME,
        *settings("duration=0.7", "solid.2.motion={time=[0,0.3,0.6,0.7],x=[0,0.02,0.04,0.05]}"),
    )
    assert probes("out", "poses.csv")["paddle_x"][-1] == pytest.approx(0.05)


def test_a_damaged_checkpoint_is_refused(harbour_run):
    shutil.copytree(harbour_run, "out")
    file = Path("out/checkpoint.safetensors")
    whole = file.read_bytes()
    file.write_bytes(whole[:-1])
    assert "checkpoint.safetensors: the checkpoint is damaged: it is cut short" in refusal(*RESUME)
    file.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    assert "checksum" in refusal(*RESUME)
    file.unlink()
    assert "--overwrite" in refusal(*RESUME)


def test_a_full_disk_leaves_the_last_good_checkpoint(harbour_run):
    riada(*RUN, *settings("duration=0.3"))
    good = Path("out/checkpoint.safetensors").read_bytes()

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(good) // 2, len(good) // 2))

    assert "cannot write" in riada(*RESUME, *OFTEN, status=1, preexec_fn=limit_file_size).stderr
    assert list(Path("out").rglob("*.part")) == []
    assert Path("out/checkpoint.safetensors").read_bytes() == good
    riada(*RESUME)
    assert_same("out", harbour_run)


def test_a_folder_takes_one_run_at_a_time():
    endless = ["run", TANK, "-o", "out", ENDLESS]
    with running(*endless, until="out/resolved_scene.toml"):
        assert "another run" in riada(*endless, "--resume", status=2).stderr


def test_a_checkpoint_is_a_safetensors_file(harbour_run):
    whole = (harbour_run / "checkpoint.safetensors").read_bytes()
    start = 8 + int.from_bytes(whole[:8], "little")
    header = json.loads(whole[8:start])
    assert all(isinstance(text, str) for text in header.pop("__metadata__").values())
    for entry in sorted(header.values(), key=lambda entry: entry["data_offsets"]):
        size = int(entry["dtype"][1:]) // 8
        assert start % size == 0
        assert np.diff(entry["data_offsets"]) == np.prod(entry["shape"]) * size
        start += np.prod(entry["shape"]) * size
    assert start == len(whole)


def test_a_checkpoint_of_format_1_still_resumes(harbour_run):
    Path("out").mkdir()
    shutil.copy(HERE / "harbour_format_1.safetensors", "out/checkpoint.safetensors")
    riada(*RESUME)
    found, unbroken = summary("out"), summary(harbour_run)
    assert found["resumed_at_seconds"] == 0.3
    assert found["particles_emitted"] == unbroken["particles_emitted"]
    assert found["particles_lost"] == 0
    heights = probes("out", "poses.csv")["buoy_y"]
    assert heights == pytest.approx(probes(harbour_run, "poses.csv")["buoy_y"][30:], abs=0.02)
