"""Flows that others have measured or computed. docs/validation.md credits them."""

import json

import numpy as np

from .case import Error, Trial, crossings, rms

NO_FRAMES = "output.frame_interval=0"


def cavity(trial: Trial) -> list[Error]:
    """The lid-driven cavity"""
    across = trial.table("lid_driven_cavity/u_vertical_centreline.csv")
    along = trial.table("lid_driven_cavity/v_horizontal_centreline.csv")
    y, x = across["y_over_L"][1:-1], along["x_over_L"][1:-1]
    places = [(0.5, height) for height in y] + [(distance, 0.5) for distance in x]
    probes = ",".join(
        f"{{name='p{k}',type='velocity',at=[{a},{b}]}}" for k, (a, b) in enumerate(places)
    )
    errors = []
    for reynolds, spacing, duration, limit in ((100, 0.02, 20, 0.01), (1000, 0.01, 60, 0.03)):
        columns = trial.run(
            "cavity_2d",
            f"spacing={spacing}",
            f"duration={duration}",
            f"materials.water.kinematic_viscosity={1 / reynolds}",
            f"probe=[{probes}]",
            NO_FRAMES,
        ).probes
        late = columns["time"] > 0.75 * duration
        ours = np.array(
            [columns[f"p{k}_{'x' if k < len(y) else 'y'}"][late].mean() for k in range(len(places))]
        )
        u, v = across[f"u_over_U_Re{reynolds}"][1:-1], along[f"v_over_U_Re{reynolds}"][1:-1]
        trial.draw(f"u along y, Re {reynolds}", (y, ours[: len(y)]), (y, u))
        trial.draw(f"v along x, Re {reynolds}", (x, ours[len(y) :]), (x, v))
        errors.append(
            Error(f"RMS at Re {reynolds}, of the lid's speed", rms(ours - [*u, *v]), limit)
        )
    trial.axes.set(xlabel="place on the centre line", ylabel="velocity")
    return errors


def martin_moyce(trial: Trial) -> list[Error]:
    """Martin and Moyce's column"""
    known = trial.table("dam_break_2d_front/martin_moyce_front.csv")
    output = trial.run("martin_moyce_2d", "output.frame_interval=0.005")
    width = 0.05715
    time = np.array(output.times) * np.sqrt(2 * 9.81 / width)
    foremost = [output.frame(k).positions[:, 0].max() for k in range(len(time))]
    front = (np.array(foremost) + output.scene["spacing"] / 2) / width
    trial.draw("front", (time, front), (known["T_nondim"], known["Z_nondim"]))
    trial.axes.set(xlabel="T = t √(2g/a)", ylabel="Z = x/a")
    off = np.interp(known["T_nondim"], time, front) - known["Z_nondim"]
    return [Error("RMS in Z, with no shift in time", rms(off), 0.35)]


def marin(trial: Trial) -> list[Error]:
    """SPHERIC 2, the pressures on the box"""
    known = trial.table("spheric2_dam_break_obstacle/pressures.csv")
    sharp = trial.table("spheric2_dam_break_obstacle/pressures_impact_1khz.csv")
    ours = trial.run("marin_impact", NO_FRAMES).probes
    errors = []
    for name in ("P1", "P2"):
        curves = (ours["time"], ours[name]), (known["t_s"], known[f"{name}_Pa"])
        trial.draw(name, *curves)
        half = sharp[f"{name}_Pa"].max() / 2
        late = (
            crossings(*curves[0], half)[0] - crossings(sharp["t_s"], sharp[f"{name}_Pa"], half)[0]
        )
        mean, known_mean = (pressure[(t >= 1) & (t <= 5)].mean() for t, pressure in curves)
        errors.append(Error(f"{name}: delay of the impact, s", late, 0.03))
        errors.append(
            Error(f"{name}: mean from 1 to 5 s, % off", 100 * (mean / known_mean - 1), 10)
        )
    trial.axes.set(xlabel="time, s", ylabel="pressure, Pa", ylim=(-500, 15000))
    return errors


def sloshing(trial: Trial) -> list[Error]:
    """SPHERIC 10, sloshing"""
    known = trial.table("spheric10_sloshing/sensor1_pressure.csv")
    file = json.dumps(str(trial.file("spheric10_sloshing/tank_motion.csv")), ensure_ascii=False)
    ours = trial.run(
        "sloshing_2d",
        "solid.0={name='tank',box={min=[-0.45,0],max=[0.45,0.508]},container=true,center=[0,0],"
        f"motion={{file={file},columns={{time='t_s',rz='angle_rad'}}}}}}",
        NO_FRAMES,
    ).probes
    curves = (ours["time"], ours["sensor"]), (known["t_s"], known["p_max_Pa"])
    trial.draw("sensor 1", *curves)
    trial.axes.set(xlabel="time, s", ylabel="pressure, Pa", ylim=(-500, 6000))
    errors = []
    for number, start in enumerate((1.9, 3.55, 5.2), 1):
        peak, known_peak = (t[np.argmax(p * ((t > start) & (t < start + 1)))] for t, p in curves)
        errors.append(Error(f"delay of impact {number}, s", peak - known_peak, 0.05))
    return errors


def sphere(trial: Trial) -> list[Error]:
    """A floating sphere, dropped by 150 mm"""
    known = trial.table("sphere_heave_decay/heave_drop_150mm.csv")
    poses = trial.run("floating_sphere", NO_FRAMES).poses
    heave = poses["sphere_z"] - poses["sphere_z"][0] + 0.15
    shown = known["t_s"] <= poses["time"][-1]
    curves = (poses["time"], heave), (known["t_s"][shown], known["heave_m"][shown])
    trial.draw("heave", *curves)
    trial.axes.set(xlabel="time, s", ylabel="heave, m")
    period, known_period = (2 * np.diff(crossings(t, z, 0)[:2])[0] for t, z in curves)
    return [
        Error("first period, % off", 100 * (period / known_period - 1), 3),
        Error("first trough, % off", 100 * (heave.min() / known["heave_m"].min() - 1), 10),
    ]
