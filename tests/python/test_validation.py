import subprocess
import sys


def validate(*arguments):
    command = [sys.executable, "-m", "riada.validation", "--backend=cpu", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_flows_with_a_formula_follow_it(tmp_path):
    result = validate("-o", tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    assert [line.split()[-1] for line in result.stdout.splitlines()] == ["ok"] * 3
    assert {plot.name for plot in tmp_path.glob("*.png")} == {"poiseuille.png", "taylor_green.png"}


def test_missing_data_is_named(tmp_path):
    assert "give its folder with --data" in validate("cavity", "-o", tmp_path).stderr
    result = validate("sphere", "--data", tmp_path, "-o", tmp_path)
    assert result.returncode == 2
    assert "heave_drop_150mm.csv is missing" in result.stderr
