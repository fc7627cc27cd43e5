from pathlib import Path

import pytest
from support import WRONG, cli, record, write_kernel

from tiebreak.harness.errors import TiebreakError
from tiebreak.harness.project import overridden, project_settings


def settle(text):
    Path("pyproject.toml").write_text(f"[tool.tiebreak]\n{text}", encoding="utf-8")


def test_commands_take_the_settings_from_a_folder_above():
    write_kernel(".", WRONG)
    settle('targets = ["kernel.py"]\ncases = 200\nmax-elements = 64\nbaseline = "ci/known.toml"')
    Path("deep").mkdir()
    assert cli("run", "--baseline", "", "--out", "one", cwd="deep").returncode == 1
    assert record("deep/one")["options"]["cases"] == 200
    assert cli("accept", "one", cwd="deep").returncode == 0 and Path("ci/known.toml").exists()
    assert cli("run", "--out", "two", cwd="deep").returncode == 0
    found = record("deep/two")["findings"][0]["id"]
    assert cli("repro", found, "--run", "two", cwd="deep").returncode == 1


def test_a_given_budget_replaces_the_projects():
    settings = overridden({"cases": 5, "jobs": 3}, {"time": 2.0})
    assert (settings.cases, settings.time, settings.jobs) == (None, 2.0, 3)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("max-element = 5", "Did you mean 'max-elements'?"),
        ('target = "numpy"', "Did you mean 'targets'?"),
        ('ops = ["top_k"]', "Did you mean 'topk'?"),
        ('cases = "many"', "must be a whole number"),
        ("cases = true", "must be a whole number"),
        ('fail-fast = "no"', "must be true or false"),
        ("targets = [1]", "must be a list of names"),
        ("dtypes = 3", "must be a list of names"),
        ("baseline = 3", "must be a path"),
        ("seed = ", "not valid TOML"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_cure(text, said):
    settle(text)
    with pytest.raises(TiebreakError, match=r"pyproject\.toml") as raised:
        project_settings()
    assert said in str(raised.value)
