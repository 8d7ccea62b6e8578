"""The manual's scenes, `riada` commands and Python snippets run, page by page and in order."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest
import riada

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sys.executable).with_name("riada")


def examples_in(page):
    """Each as its language and its text. Of the shell's, only commands that end by themselves."""
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language in ("toml", "python"):
            yield language, text
        elif language == "sh":
            for command in re.findall(r"^(?:build/bin/)?riada ((?:run|check) .*)", text, re.M):
                yield language, command


# The page on import runs scenes of SPlisHSPlasH, which are not here.
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if any(examples_in(page)) and page.name != "import.md"
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/baffled_tank", tmp_path / "work"))
    names = {}
    for language, text in examples_in(page):
        if language == "toml":
            Path("tank.toml").write_text(text)
            sim = riada.Simulation({"spacing": 0.02, "duration": 1} | tomllib.loads(text))
            sim.advance(0.001)
            assert sim.steps > 0
        elif language == "sh":
            words = shlex.split(text, comments=True)
            coarse = f"--set=spacing={0.04 if 'tank.toml' in words else 0.1}"
            subprocess.run([PROGRAM, *words, coarse], check=True, timeout=600)
        elif "import torch" not in text or find_spec("torch"):
            exec(text, names)
