"""Flows whose answer is a formula."""

import numpy as np

from .case import Error, Trial


def poiseuille(trial: Trial) -> list[Error]:
    """Poiseuille's flow"""
    errors: list[Error] = []
    for across in (20, 40):
        frame = trial.run(
            "channel_2d", f"spacing={0.02 / across}", "duration=0.08", "output.frame_interval=0.08"
        ).frame()
        order = np.argsort(frame.positions[:, 1])
        y, speed = frame.positions[order, 1], frame.velocities[order, 0].astype(float)
        exact = y * (0.02 - y) / (2 * 0.01)
        trial.draw(f"{across} across", (y, speed), (y[:: 2 * across], exact[:: 2 * across]))
        worst = 100 * float(np.max(np.abs(speed - exact))) / 0.005
        limit = errors[0].value if errors else 2
        errors.append(
            Error(f"largest error with {across} across, % of the top speed", worst, limit)
        )
    trial.axes.set(xlabel="y, m", ylabel="speed, m/s")
    return errors


def taylor_green(trial: Trial) -> list[Error]:
    """Taylor and Green's vortices, Re 100"""
    output = trial.run("taylor_green_2d", "output.frame_interval=0.025")
    time = np.array(output.times)
    top = np.array(
        [np.linalg.norm(output.frame(k).velocities, axis=1).max() for k in range(len(time))], float
    )
    exact = np.exp(-8 * np.pi**2 * 0.01 * time)
    trial.draw("100² particles", (time, top), (time, exact))
    trial.axes.set(xlabel="time, s", ylabel="top speed, m/s")
    return [Error("largest error of the top speed, %", 100 * np.abs(top / exact - 1).max(), 5)]
