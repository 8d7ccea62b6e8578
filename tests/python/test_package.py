"""The Python package, as `make test` installs it from a wheel."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import riada
from keyboard import interrupt

TANK = {
    "spacing": 0.02,
    "duration": 0.05,
    "fluid": [{"box": {"min": np.zeros(3), "max": (0.2, 0.2, np.float64(0.2))}}],
    "solid": [{"box": {"min": [0, 0, 0], "max": [0.2, 0.2, 0.4]}, "container": True}],
    "probe": [
        {"name": "=level, $_$", "at": [0.1, 0.1, 0]},
        {"name": "v", "type": "velocity", "at": [0.1, 0.1, 0.1]},
    ],
}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    settings = [
        "duration=0.1",
        "output.frame_interval=0.05",
        "output.probe_interval=0.05",
        "probe.0.name='=a, $_$'",
        "probe.1.type=velocity",
    ]
    command = [Path(sys.executable).with_name("riada"), "run", "dam_break", "-o", folder]
    subprocess.run(command + [f"--set={s}" for s in settings], check=True)
    return riada.Output(folder)


def test_the_wheel_carries_its_libraries():
    package = Path(riada.__file__).parent
    programs = [package / "riada", *package.glob("_core*.so")]
    needs = subprocess.check_output(["ldd", *programs], text=True).splitlines()
    elsewhere = {
        line.split(".")[0].strip() for line in needs if "=>" in line and str(package) not in line
    }
    standard = {"libc", "libdl", "libgcc_s", "libm", "libpthread", "librt", "libstdc++", "libz"}
    assert "libc" in elsewhere
    assert elsewhere <= standard


def test_a_dict_runs_and_reads_its_probes():
    sim = riada.Simulation(TANK, backend="cpu")
    sim.advance(0.05)
    assert (sim.time, sim.backend) == (0.05, "cpu")
    assert sim.probes["=level, $_$"] == pytest.approx(0.2, abs=0.01)
    assert sim.probes["v"] == pytest.approx([0, 0, 0], abs=0.02)
    heads = sim.pressures / 9810
    assert heads == pytest.approx(0.2 - sim.positions[:, 2], abs=TANK["spacing"])


def test_arrays_are_in_id_order_and_outlive_the_step_and_the_run():
    sim = riada.Simulation("column_2d", "spacing=0.01")
    before, copy = sim.positions, sim.positions.copy()
    sim.advance(0.02)
    assert sim.velocities.shape == (450, 2)
    assert np.array_equal(sim.ids, np.arange(450))
    assert 0 < np.abs(sim.positions - before).max() < 0.01
    del sim
    assert np.array_equal(before, copy)
    assert not before.flags.writeable


def test_ctrl_c_interrupts_while_other_threads_run():
    sim = riada.Simulation(TANK)
    interrupt(lambda: sim.advance(1e6))
    stopped = sim.time
    sim.advance(0.01)
    assert sim.time == stopped + 0.01 < 1e6


def test_faults_are_exceptions_and_warnings():
    with pytest.raises(ValueError, match="spacing"):
        riada.Simulation(TANK | {"spacng": 1})
    with pytest.raises(riada.InputError, match="no back end 'gpu'"):
        riada.Simulation(TANK, backend="gpu")
    with pytest.raises(riada.InputError, match="later time"):
        riada.Simulation(TANK).advance(-1)
    with pytest.raises(riada.InputError, match="holds no run"):
        riada.Output(".")
    with pytest.warns(UserWarning, match="earlier block"):
        riada.Simulation(TANK | {"fluid": 2 * TANK["fluid"]})


def test_an_output_folder_holds_what_python_simulates(output):
    assert output.times == [0, 0.05, 0.1]
    assert output.summary["fluid_particles"] == 12500
    assert list(output.probes) == ["time", "=a, $_$", "impact_x", "impact_y", "impact_z"]
    sim = riada.Simulation(output.folder / "resolved_scene.toml")
    sim.advance(0.05)
    assert np.abs(output.frame(1).positions - sim.positions).max() < 1e-3
    assert output.probes["=a, $_$"][1] == pytest.approx(sim.probes["=a, $_$"], abs=1e-3)


def test_probes_are_plotted_under_their_names(output, tmp_path):
    axes = output.plot_probes("=a, $_$")
    axes.figure.savefig(tmp_path / "plot.png")
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["=a, $_$"]


def test_a_vector_is_plotted_by_its_name(output):
    assert len(output.plot_probes("impact").lines) == 3
    with pytest.raises(riada.InputError, match=r"no probe 'wall'.*impact_x"):
        output.plot_probes("wall")


def test_a_dict_takes_a_path(output):
    particles = {"file": output.folder / "frames/000000.vtu"}
    sim = riada.Simulation({"spacing": 0.02, "duration": 1, "fluid": [{"particles": particles}]})
    assert len(sim.ids) == 12500


@pytest.mark.parametrize("shape", [(300, 300), (45, 45, 45)])
def test_a_dict_takes_more_particles_than_a_scene_file_holds(shape):
    places = np.indices(shape).reshape(len(shape), -1).T / 70
    blocks = [{"positions": places, "velocities": places / 3}, {"positions": places + 10}]
    fluid = [{"particles": block} for block in blocks]
    scene = {"dimensions": len(shape), "spacing": 1 / 70, "duration": 1, "fluid": fluid}
    sim = riada.Simulation(scene)
    assert np.abs(sim.positions - [*places, *(places + 10)]).max() < 1e-5
    assert np.abs(sim.velocities - [*(places / 3), *(0 * places)]).max() < 1e-6


@pytest.mark.parametrize("live", [False, True])
def test_a_surface_encloses_the_fluids_volume(output, live):
    mesh = riada.Simulation("dam_break").surface() if live else output.surface(0)
    volume = np.linalg.det(mesh.points[mesh.cells_dict["triangle"]]).sum() / 6
    assert abs(volume) == pytest.approx(0.4 * 0.5 * 0.5, rel=0.05)
