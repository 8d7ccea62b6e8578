"""Runs on several ranks agree with those of one process, and end as cleanly."""

import ctypes
import json
import os
import re
import signal
import struct
from ctypes.util import find_library
from pathlib import Path
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest

from program import (
    ENDLESS,
    HARBOUR,
    LAYERS,
    PATIENCE,
    PROGRAM,
    TANK,
    assert_same,
    contents,
    frame_count,
    frames,
    probes,
    refusal,
    riada,
    running,
    settings,
    summary,
    wait_until,
)

MODULE = PROGRAM.with_name("libriada_mpi.so")
pytestmark = pytest.mark.skipif(not MODULE.exists(), reason="built without MPI")

CPU = ["--backend", "cpu"]
COUNTS = ["fluid_particles", "particles_emitted", "particles_removed", "particles_lost"]


@pytest.fixture(autouse=True, scope="module")
def _let_ranks_share_cores():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMPI_ALLOW_RUN_AS_ROOT", "1")
        patch.setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")
        patch.setenv("OMPI_MCA_mpi_yield_when_idle", "1")
        patch.setenv("OMPI_MCA_odls_base_sigkill_timeout", "0")
        # Looking for a network takes longer than these runs do.
        patch.setenv("OMPI_MCA_pml", "ob1")
        patch.setenv("OMPI_MCA_btl", "self,vader")
        yield


def on(ranks):
    return ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)] if ranks > 1 else []


def run(ranks, scene, folder, *arguments, **options):
    return riada("run", scene, "-o", folder, *CPU, *arguments, launcher=on(ranks), **options)


def by_id(frame):
    order = np.argsort(frame.point_data["id"])
    return {name: data[order] for name, data in [("at", frame.points), *frame.point_data.items()]}


def last_frame(folder):
    return by_id(list(frames(folder).values())[-1])


def the_error(messages):
    """The one message of the program. The launcher adds its own."""
    [line] = [line for line in messages.splitlines() if line.startswith("error: ")]
    return line


def assert_agree(folder, alone, spacing):
    ours, theirs = frames(folder), frames(alone)
    assert ours.keys() == theirs.keys()
    for time in theirs:
        here, there = by_id(ours[time]), by_id(theirs[time])
        assert here.keys() == there.keys()
        assert np.array_equal(here["id"], there["id"])
        assert np.array_equal(here.get("material"), there.get("material"))
        assert np.abs(here["at"] - there["at"]).max(initial=0) < 1e-3 * spacing
    assert [summary(folder)[key] for key in COUNTS] == [summary(alone)[key] for key in COUNTS]
    assert summary(folder)["steps"] == summary(alone)["steps"]
    for table in Path(alone).glob("*.csv"):
        for name, values in probes(alone, table.name).items():
            close = pytest.approx(values, abs=2e-3 * np.abs(values).max(initial=0) + 1e-6)
            assert probes(folder, table.name)[name] == close, name


DRIFT = 'fluid.0.velocity=["1 + 0.1 * sin(2 * pi * y)", "0.7 + 0.1 * sin(2 * pi * x)"]'

DFSPH, HASH = "solver.method=dfsph", "solver.neighbors=hash"

# A scene, its spacing, its other settings, and numbers of ranks.
CASES = {
    "dam_break": ("dam_break", 0.04, [], [2, 3, 4]),
    "classic": (TANK, 0.02, ["solver.method=classic"], [3]),
    "hash": (TANK, 0.01, [HASH], [4]),
    "periodic": ("taylor_green_2d", 0.025, [DRIFT], [2, 4]),
    "periodic_hash": ("channel_2d", 0.001, [HASH], [3]),
    "bodies": (HARBOUR, 0.02, [], [4]),
    "bodies_dfsph": (HARBOUR, 0.02, [DFSPH], [3]),
    "two_fluids": (LAYERS, 0.002, [], [2]),
    "two_fluids_dfsph": (LAYERS, 0.002, [DFSPH], [4]),
    "fewer_particles_than_ranks": (TANK, 0.02, ["fluid.0.box.max=[0.02,0.04]"], [4]),
    "none_at_the_start": ("pour", 0.01, [], [3]),
}


@pytest.mark.parametrize(("scene", "spacing", "pairs", "counts"), CASES.values(), ids=CASES)
def test_a_hundred_steps_agree_with_one_process_to_rounding(scene, spacing, pairs, counts):
    changes = settings(*pairs, f"spacing={spacing}")
    step = float(re.search(r"Time step +(\S+)", riada("check", scene, *changes).stdout)[1])
    intervals = [f"output.{kind}_interval={50 * step}" for kind in ("frame", "probe")]
    changes += settings(f"duration={100 * step}", *intervals)
    run(1, scene, "alone", *changes)
    assert summary("alone")["steps"] >= 100
    for ranks in counts:
        run(ranks, scene, f"out{ranks}", *changes)
        assert summary(f"out{ranks}")["cluster"]["ranks"] == ranks
        assert_agree(f"out{ranks}", "alone", spacing)


def test_a_whole_dam_break_stays_balanced_and_its_probes_agree():
    changes = settings("spacing=0.03", "output.frame_interval=0.5")
    run(1, "dam_break", "alone", *changes)
    ids = last_frame("alone")["id"]
    for ranks in [2, 3, 4]:
        folder = f"out{ranks}"
        run(ranks, "dam_break", folder, *changes)
        assert all(np.array_equal(by_id(frame)["id"], ids) for frame in frames(folder).values())
        assert summary(folder)["particles_lost"] == 0
        assert summary(folder)["cluster"]["balancings"] > 0
        assert summary(folder)["cluster"]["worst_imbalance"] < 0.15
        for name, values in probes("alone").items():
            difference = np.subtract(probes(folder)[name], values)
            assert np.sqrt(np.mean(difference**2)) < 0.02 * np.abs(values).max(), name


@pytest.fixture(scope="module")
def harbour_on_three(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    run(3, HARBOUR, folder)
    return folder


def test_a_frame_is_a_list_of_pieces_that_have_the_arrays_it_declares(harbour_on_three):
    listing = ElementTree.parse(harbour_on_three / "frames/000004.pvtu")
    declared = {array.get("Name"): array.get("type") for array in listing.iter("PDataArray")}
    assert declared["id"] == "Int64"
    pieces = [harbour_on_three / "frames" / piece.get("Source") for piece in listing.iter("Piece")]
    assert len(pieces) == 3
    for piece in map(meshio.read, pieces):
        arrays = {"position": piece.points, **piece.point_data}
        assert {name: data.dtype.name.capitalize() for name, data in arrays.items()} == declared
    assert len(frames(harbour_on_three, "solids.pvd")) == len(frames(harbour_on_three))
    assert (harbour_on_three / "preview.png").exists()


def test_a_frame_of_pieces_starts_another_run(harbour_on_three):
    frame = harbour_on_three / "frames/000000.pvtu"
    cloud = settings(f"fluid.0={{particles.file = '{frame}'}}", "duration=0.01")
    run(2, HARBOUR, "out", *cloud)
    assert summary("out")["particles_at_start"] == summary(harbour_on_three)["particles_at_start"]


def test_staged_messages_change_nothing(harbour_on_three, monkeypatch):
    monkeypatch.setenv("RIADA_STAGE_MESSAGES", "1")
    run(3, HARBOUR, "out")
    assert summary("out")["cluster"]["staged"]
    assert_same("out", harbour_on_three)


def test_a_checkpoint_resumes_on_any_number_of_ranks():
    run(1, HARBOUR, "alone", *settings("duration=0.2"))
    run(3, HARBOUR, "out", *settings("duration=0.05"))
    for ranks, duration in [(2, 0.1), (1, 0.15), (4, 0.2)]:
        run(ranks, HARBOUR, "out", "--resume", *settings(f"duration={duration}"))
        assert summary("out")["resumed_at_seconds"] == pytest.approx(duration - 0.05)
    assert_agree("out", "alone", 0.02)

    run(1, HARBOUR, "out", "--overwrite", *settings("duration=0.01"))
    assert sorted(os.listdir("out/frames")) == ["000000.vtu", "000001.vtu"]


def ranks_of(launcher):
    tasks = Path(f"/proc/{launcher.pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGUSR1])
def test_a_signal_to_one_rank_ends_all_and_the_run_resumes_with_the_same_bits(number):
    often = settings("output.checkpoint_interval=0.07")
    command = ["run", HARBOUR, "-o", "out", *CPU, ENDLESS, *often]
    with running(*command, until="out/checkpoint.safetensors", launcher=on(3)) as launcher:
        ranks = ranks_of(launcher)
        os.kill(ranks[1], number)
        _, messages = launcher.communicate(timeout=PATIENCE)
    assert launcher.returncode != 0
    assert len(ranks) == 3
    wait_until(lambda: not any(os.path.lexists(f"/proc/{rank}/fd/2") for rank in ranks))
    if number == signal.SIGUSR1:
        assert "interrupted at t = " in the_error(messages)
    end = settings(f"duration={(frame_count('out') + 1) / 20}")
    run(3, HARBOUR, "out", "--resume", *end)
    assert summary("out")["resumed_at_seconds"] >= 0.07
    run(3, HARBOUR, "whole", *end)
    assert_same("out", "whole")


def test_a_failed_write_on_one_rank_ends_all_and_keeps_the_checkpoint():
    run(3, HARBOUR, "out", *settings("duration=0.1"))
    good = Path("out/checkpoint.safetensors").read_bytes()
    # The last rank alone cannot make its files whole.
    limited = 'test "$OMPI_COMM_WORLD_RANK" != 2 || ulimit -f 2; exec "$@"'
    launcher = [*on(3), "--mca", "btl", "self,tcp", "sh", "-c", limited, "sh"]
    result = riada("run", HARBOUR, "-o", "out", *CPU, "--resume", launcher=launcher, status=1)
    assert "cannot write out/frames/000003/000002.vtu" in the_error(result.stderr)
    assert "(rank 2)" in summary("out")["error"]
    assert Path("out/checkpoint.safetensors").read_bytes() == good
    assert list(frames("out")) == [0, 0.05, 0.1]


def test_a_divergence_is_reported_once_and_keeps_the_earlier_frames():
    step = settings("solver.sound_speed=1", "solver.time_step=2e-3")
    fall = settings("solid.0.box.min=[0,-20]", "duration=3")
    result = run(2, TANK, "out", *step, *fall, status=1)
    assert the_error(result.stderr) == f"error: {summary('out')['error']}"
    assert "diverged at t = " in summary("out")["error"]
    assert len(frames("out")) >= 20


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["--set", "spacing=-1"], "spacing"),
        (["--backend", "webgpu"], "cannot run on several ranks"),
        (["--threads", "many"], "riada run --help"),
    ],
)
def test_bad_input_is_refused_once(arguments, phrase):
    result = riada("run", TANK, "-o", "out", *arguments, launcher=on(3), status=2)
    assert phrase in the_error(result.stderr)
    assert contents(".") == {}


def test_ranks_with_different_commands_are_refused_unless_they_run_apart():
    apart = [*on(2), "sh", "-c", 'exec "$@" -o out$OMPI_COMM_WORLD_RANK', "sh"]
    assert "--no-mpi" in the_error(riada("run", TANK, launcher=apart, status=2).stderr)
    riada("run", TANK, *CPU, "--no-mpi", launcher=apart)
    assert_same("out0", "out1")
    assert "cluster" not in summary("out0")


def test_only_a_launch_needs_mpi_and_it_must_be_that_of_the_launcher():
    assert b"libmpi.so" not in PROGRAM.read_bytes()
    assert "MPI sees 1" in refusal("run", TANK, "-o", "out", env={**os.environ, "PMI_SIZE": "2"})


def set_next_id(checkpoint, next_id):
    """Changes one number, and makes the checksum anew as docs/checkpoints.md has it."""
    xxh3 = ctypes.CDLL(find_library("xxhash")).XXH3_64bits_withSeed
    xxh3.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
    xxh3.restype = ctypes.c_uint64
    file = checkpoint.read_bytes()
    [size] = struct.unpack_from("<Q", file)
    header, data = file[8 : 8 + size], bytearray(file[8 + size :])
    entries = json.loads(header)
    header = header.replace(entries.pop("__metadata__")["checksum"].encode(), b"0" * 16)
    struct.pack_into("<q", data, entries["counts"]["data_offsets"][0] + 8, next_id)
    spans = sorted(entry["data_offsets"] for entry in entries.values())
    digest = 0
    for part in filter(None, [header, *(bytes(data[begin:end]) for begin, end in spans)]):
        digest = xxh3(part, len(part), digest)
    header = header.replace(b'"checksum":"' + b"0" * 16, b'"checksum":"%016x' % digest)
    checkpoint.write_bytes(file[:8] + header + data)


def test_ids_go_on_past_32_bits():
    # The second nozzle never opens here, but in ages it would use up all the short ids.
    nozzle = "rectangle = {center = [0.56, 0.4], size = 0.06}, direction = [0, -1], speed = 1"
    nozzles = f"emitter=[{{{nozzle}, start = 0.05, stop = 0.12}}, {{{nozzle}, start = 1e7}}]"
    scene = settings("sink=[]", nozzles)
    run(1, HARBOUR, "whole", *scene, *settings("duration=0.15"))
    run(1, HARBOUR, "out", *scene, *settings("duration=0.04"))
    first_new = summary("out")["fluid_particles"]
    expected = last_frame("whole")["id"].astype(np.int64)
    expected[first_new:] += 2**32 - 4 - first_new
    assert expected[-1] > 2**32
    set_next_id(Path("out/checkpoint.safetensors"), 2**32 - 4)

    def go_on(ranks, until):
        Path(until).unlink()
        ages = settings("duration=1e8", "output={}")
        command = ["run", HARBOUR, "-o", "out", *CPU, "--resume", *scene, *ages]
        with running(*command, until=until, launcher=on(ranks)) as process:
            process.send_signal(signal.SIGUSR1)
            assert process.wait(timeout=PATIENCE) == 1

    # A run writes its table after two seconds, and its scene at once.
    while summary("out")["simulated_seconds"] < 0.15:
        go_on(2, "out/probes.csv")
    assert list(last_frame("out")["id"]) == list(expected)
    go_on(1, "out/resolved_scene.toml")
    assert list(last_frame("out")["id"]) == list(expected)
