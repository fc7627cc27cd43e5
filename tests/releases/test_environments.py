"""NAME@VERSION and NAME@PYTHON, with real uv and real releases."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest
from support import WRONG, cli, record, write_kernel

from tiebreak.harness.errors import TiebreakError
from tiebreak.harness.targets import is_built_in, parse, resolve

OLD, NEWER = "1.26.3", "1.26.4"
SMALL = ("--cases", 400, "--max-elements", 256, "--seed", 1, "--jobs", 1)
NAN_SORT = ("--op", "sort", "--dtype", "bfloat16")  # which NumPy gets wrong


def building(spec):
    source = f"from tiebreak.harness.targets import resolve; print(resolve({spec!r}).python)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", source], text=True, **pipes)


@pytest.fixture
def empty(tmp_path, monkeypatch):
    monkeypatch.setenv("TIEBREAK_CACHE", str(tmp_path / "own cache"))
    return tmp_path / "own cache" / "environments"


@pytest.fixture
def only_wheels(tmp_path, monkeypatch, empty):
    """A folder that pip's settings name as the only source of packages."""
    (folder := tmp_path / "wheels").mkdir()
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    return folder


def write_wheel(folder, name, version, source="", requires=()):
    stem = f"{name.replace('-', '_')}-{version}"
    needs = "".join(f"Requires-Dist: {each}\n" for each in requires)
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name.replace('-', '_')}.py", source)
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}"
        wheel.writestr(f"{stem}.dist-info/METADATA", about)
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{stem}.dist-info/RECORD", "")


@pytest.fixture(scope="module")
def two_releases(tmp_path_factory, environments):
    folder = tmp_path_factory.mktemp("two") / "run"
    targets = ("-t", f"numpy@{OLD}", "-t", f"numpy@{NEWER}")
    assert cli("run", *targets, *NAN_SORT, *SMALL, "--out", folder).returncode == 1
    return folder


def test_two_releases_meet_in_one_run_and_share_finding_ids(two_releases):
    run = record(two_releases)
    names = {f"numpy@{version}": version for version in (OLD, NEWER)}
    assert {target["name"]: target["version"] for target in run["targets"]} == names
    ids = [{f["id"] for f in run["findings"] if f["target"] == name} for name in names]
    assert ids[0] & ids[1]


def test_repro_takes_the_release_from_the_run_or_from_the_user(two_releases):
    identity = record(two_releases)["findings"][0]["id"]
    for more, version in (((), OLD), (("-t", f"numpy@{NEWER}"), NEWER)):
        done = cli("repro", identity, "--run", two_releases, *more)
        assert done.returncode == 1
        assert f"Reproduced on numpy@{version}:" in done.stdout
        assert "Building" not in done.stderr


def test_a_stored_run_cannot_choose_an_interpreter(two_releases, tmp_path):
    program = tmp_path / "python"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    folder, run = shutil.copytree(two_releases, tmp_path / "run"), record(two_releases)
    run["findings"] = [run["findings"][0] | {"target": f"numpy@{program}"}]
    run["targets"][0]["name"] = f"numpy@{program}"
    (folder / "run.json").write_text(json.dumps(run))
    done = cli("repro", run["findings"][0]["id"], "--run", folder)
    assert done.returncode == 2
    assert "never chooses code" in done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "spec",
    [
        *("numpy@", "numpy@latest", "numpy@1.*", "numpy@>=1", "numpy@1.26.4\n", "numpy@1.26.4 six"),
        *("numpy@1.26.4;os_name", "numpy@--pre", "numpy@1.0+cpu", "numpy@1@2", "six@1.16.0"),
        *("numpy@./nowhere", "numpy@/" + "x" * 5000, "numpy@\N{ARABIC-INDIC DIGIT ONE}"),
    ],
    ids=lambda spec: ascii(spec[:20]),
)
def test_only_a_built_in_name_and_one_exact_release_are_taken(spec):
    assert not is_built_in(spec)
    with pytest.raises(TiebreakError):
        parse(spec)


def test_own_interpreters_are_used_and_their_paths_are_not_stored(tmp_path):
    pythons = [resolve(f"numpy@{version}").python for version in (OLD, NEWER)]
    (tmp_path / "secret@place").symlink_to(pythons[0].parent.parent)
    targets = ("-t", "numpy@./secret@place", "-t", f"numpy@{pythons[1]}")
    done = cli("run", *targets, *NAN_SORT, *SMALL, "--out", "run")
    assert "-t numpy@./secret@place" in done.stdout
    run = record("run")
    versions = {target["name"]: target["version"] for target in run["targets"]}
    assert versions == {"numpy@local": OLD, "numpy@local-2": NEWER}
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("run/**/*.*"))
    assert b"secret" not in stored
    assert b"environments" not in stored
    assert cli("repro", run["findings"][0]["id"], "--run", "run").returncode == 2


def test_a_kernel_runs_on_another_python_that_has_no_ml_dtypes(tmp_path):
    own = tmp_path / "venv"
    shutil.copytree(resolve(f"numpy@{OLD}").python.parent.parent, own, symlinks=True)
    shutil.rmtree(next(own.glob("lib/*/site-packages/ml_dtypes")))
    contract = {"dtypes": ["int32", "bfloat16"]}
    write_kernel(tmp_path, f"if np.__version__ == {OLD!r} and k == 2: {WRONG}", contract)
    assert cli("run", "-t", "kernel.py@./venv", *SMALL, "--out", "run").returncode == 1
    assert {dtype for f in record("run")["findings"] for dtype in f["dtypes"]} == {"int32"}
    assert record("run")["targets"][0]["verdicts"]["unsupported"] > 20


def test_a_release_that_does_not_exist_is_told_and_leaves_nothing(empty):
    done = cli("run", "-t", "numpy@1.26.99")
    assert done.returncode == 2
    assert "cannot install numpy 1.26.99" in done.stderr
    assert "no version of numpy==1.26.99" in done.stderr
    assert not list(empty.glob("numpy*"))


def test_pips_sources_are_used_and_what_does_not_import_is_not_kept(only_wheels, empty):
    write_wheel(only_wheels, "numpy", "1.26.98", "raise OSError('no libfoo')")
    done = cli("run", "-t", "numpy@1.26.98")
    assert done.returncode == 2
    assert "installs but does not import: OSError: no libfoo" in done.stderr
    assert not list(empty.glob("numpy*"))
    assert cli("run", "-t", f"numpy@{OLD}").returncode == 2


def test_openvinos_telemetry_is_left_out(only_wheels, empty):
    write_wheel(only_wheels, "numpy", "1.26.98")
    write_wheel(only_wheels, "setuptools", "1")
    write_wheel(only_wheels, "openvino-telemetry", "1")
    write_wheel(only_wheels, "openvino", "2025.9", requires=["openvino-telemetry"])
    assert building("openvino@2025.9").wait() == 0
    assert [path.name for path in empty.glob("*/lib/*/*/openvino*.py")] == ["openvino.py"]


def test_two_builds_at_once_make_one_environment(empty):
    processes = [building(f"numpy@{OLD}") for _ in range(2)]
    (one, said), (other, also_said) = (process.communicate() for process in processes)
    assert one == other
    assert (said + also_said).count("Building") == 1
    subprocess.run([one.strip(), "-c", "import numpy"], check=True)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_a_stopped_build_is_never_taken_for_a_whole_one(only_wheels, empty, tmp_path, how):
    mark = tmp_path / "importing"
    first_time = f"import os, time\nif not os.path.exists({str(mark)!r}):\n"
    stall = f"    open({str(mark)!r}, 'w').write(str(os.getpid())); time.sleep(60)"
    write_wheel(only_wheels, "numpy", "1.26.98", first_time + stall)
    process = building("numpy@1.26.98")
    while not (mark.exists() and mark.read_text()):
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(how)
    said = process.communicate()[1]
    if how == signal.SIGINT:
        assert "Interrupted while installing numpy 1.26.98" in said
        assert not list(empty.glob("numpy*"))
    else:
        os.kill(int(mark.read_text()), signal.SIGKILL)
    assert "Building" in building("numpy@1.26.98").communicate()[1]
    assert [path.name for path in empty.glob("numpy*")] == ["numpy@1.26.98"]
