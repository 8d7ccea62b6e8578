"""Runs flows whose answers are known, and draws each result against its reference."""

import argparse
import hashlib
import subprocess
import sys
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from .._core import InputError
from ..output import Output
from . import analytic, measured
from .case import Trial

ANALYTIC = [analytic.poiseuille, analytic.taylor_green]
MEASURED = [
    measured.cavity,
    measured.martin_moyce,
    measured.marin,
    measured.sloshing,
    measured.sphere,
]
CASES = {case.__name__: case for case in ANALYTIC + MEASURED}


def run(options: argparse.Namespace, example: str, *settings: str) -> Output:
    """A run that an earlier call began is resumed."""
    folder = options.output / f"{example}_{hashlib.sha256(repr(settings).encode()).hexdigest()[:6]}"
    command = [sys.executable, "-m", "riada", "run", example, "-o", str(folder)]
    resumes = options.resume and (folder / "checkpoint.safetensors").exists()
    command += ["--backend", options.backend, "--resume" if resumes else "--overwrite"]
    subprocess.run(command + [f"--set={setting}" for setting in settings], check=True)
    return Output(folder)


def validate(options: argparse.Namespace) -> bool:
    passed = True
    for name in options.cases or [
        case.__name__ for case in ANALYTIC + MEASURED * bool(options.data)
    ]:
        if name not in CASES:
            raise InputError(f"there is no case {name!r}; choose among {', '.join(CASES)}")
        if CASES[name] in MEASURED and not options.data:
            raise InputError(f"{name} needs measured data; give its folder with --data")
        figure = Figure(figsize=(6.4, 3.6), layout="constrained")
        axes = figure.subplots()
        for error in CASES[name](Trial(partial(run, options), options.data, axes)):
            verdict = "ok" if error.passed else "FAILED"
            print(
                f"{name:13} {error.what:55} {error.value:8.3g}  limit {error.limit:<5.3g} {verdict}"
            )
            passed &= error.passed
        axes.set_title(str(CASES[name].__doc__))
        axes.legend()
        figure.savefig(options.output / f"{name}.png", dpi=110)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser("python -m riada.validation", description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; by default all")
    parser.add_argument("--data", type=Path, help="the measured data; without it, only formulas")
    parser.add_argument("-o", "--output", type=Path, default=Path("out/validation"))
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--resume", action="store_true", help="go on with the runs that are there")
    try:
        return 0 if validate(parser.parse_args()) else 1
    except InputError as error:
        parser.error(str(error))
    except subprocess.CalledProcessError as error:
        return error.returncode


if __name__ == "__main__":
    sys.exit(main())
