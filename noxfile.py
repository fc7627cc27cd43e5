"""Project tasks. They all use the environment that ./install makes."""

import json
import os
import shutil
import tempfile
import tomllib
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests"]
nox.options.default_venv_backend = "none"

ROOT = Path(__file__).parent
BENCHMARKS = (
    *("main_job", "throughput", "judging", "power", "reference", "report", "rediscovery"),
    *("commands", "faults"),
)

NIGHTLY_TARGETS = (
    *("numpy", "torch", "torch:compile", "tensorflow", "tensorflow:xla", "tensorflow:litert"),
    *("onnxruntime", "jax", "jax:jit", "openvino", "paddle", "mlx", "reference"),
)
NIGHTLY = Path("build/nightly")
"""Under the folder that nox is called in."""
SHARDS, RUN, HISTORY, SITE = (NIGHTLY / name for name in ("shards", "run", "history", "site"))
HISTORY_BRANCH = "refs/heads/nightly-history"
RUNS_SHOWN = 365


def tool(session: nox.Session, name: str, *arguments: str, **options: object) -> None:
    program = ROOT / ".venv" / "bin" / name
    if not program.exists():
        session.run(str(ROOT / "install"))
    session.run(str(program), *arguments, **options)  # type: ignore[arg-type]


@nox.session
def lint(session: nox.Session) -> None:
    """Style, and which layer may import which."""
    tool(session, "ruff", "check")
    tool(session, "ruff", "format", "--check")
    tool(session, "lint-imports", "--no-cache")


@nox.session
def types(session: nox.Session) -> None:
    """mypy, on the source folders linked into the namespace that they install under."""
    config = ROOT / "pyproject.toml"
    folders = tomllib.loads(config.read_text())["tool"]["setuptools"]["package-dir"].values()
    with tempfile.TemporaryDirectory() as scratch, session.chdir(scratch):
        Path("tiebreak").mkdir()
        for folder in folders:
            Path("tiebreak", folder).symlink_to(ROOT / folder)
        cache = ROOT / ".mypy_cache"
        tool(session, "mypy", f"--config-file={config}", f"--cache-dir={cache}", "-p", "tiebreak")


@nox.session
def tests(session: nox.Session) -> None:
    """The test suite. Arguments after -- go to pytest."""
    tool(session, "pytest", *session.posargs)


@nox.session
def conformance(session: nox.Session) -> None:
    """The main job. Frameworks have faults, so only exit status 2 fails it."""
    tool(session, "tiebreak", "run", *session.posargs, success_codes=[0, 1])


@nox.session
def bench(session: nox.Session) -> None:
    """Every benchmark, or the one named after --, with its arguments."""
    names = session.posargs[:1] or BENCHMARKS
    for name in names:
        tool(session, "python", f"benchmarks/{name}.py", *session.posargs[1:])


@nox.session
def gpu(session: nox.Session) -> None:
    """The checks that need an NVIDIA GPU."""
    tool(session, "python", "benchmarks/gpu_check.py", *session.posargs)


@nox.session
def workflows(session: nox.Session) -> None:
    """actionlint, which must be on PATH, on the workflows and on the recipe for users."""
    session.run(
        "actionlint", *sorted(Path(".github/workflows").glob("*.yml")), "examples/nightly.yml"
    )


@nox.session
def nightly_shard(session: nox.Session) -> None:
    """One part of the nightly run: -- I/N SEED [options of `tiebreak run`]."""
    if len(session.posargs) < 2:
        session.error("Give the shard and the seed, as in: nox -s nightly_shard -- 1/4 7")
    session.chdir(session.invoked_from)
    shard, seed, *options = session.posargs
    if not any(option.startswith(("-t", "--target")) for option in options):
        options += [f"--target={name}" for name in NIGHTLY_TARGETS]
    out = SHARDS / shard.replace("/", "-of-")
    plan = ("--profile=nightly", f"--seed={seed}", f"--shard={shard}", "--baseline=baseline.toml")
    tool(session, "tiebreak", "run", *plan, f"--out={out}", *options, success_codes=[0, 1])


@nox.session
def nightly_merge(session: nox.Session) -> None:
    """Join whatever the shards stored. It fails only if that makes no run."""
    session.chdir(session.invoked_from)
    shards = [str(record.parent) for record in sorted(SHARDS.glob("*/run.json"))]
    if not shards:
        session.error(f"No shard has stored anything in {SHARDS}.")
    shutil.rmtree(RUN, ignore_errors=True)
    merge = ("merge", *shards, "--partial", f"--out={RUN}")
    tool(session, "tiebreak", *merge, success_codes=[0, 1, 2])
    if not (RUN / "run.json").exists():
        session.error("The shards could not be merged.")


@nox.session
def nightly_history(session: nox.Session) -> None:
    """Fetch the earlier runs from a branch of a git remote, and push this one: -- REMOTE."""
    if len(session.posargs) != 1:
        session.error("Give the remote to push to, as in: nox -s nightly_history -- origin")
    session.chdir(session.invoked_from)
    (remote,), record = session.posargs, json.loads((RUN / "run.json").read_bytes())
    name = f"{record['began'][:10]}-{record['seed']}"  # a night that is run again replaces itself
    shutil.rmtree(HISTORY, ignore_errors=True)
    HISTORY.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        # The repository gives the remote and the right to push. Its files and index are not used.
        aside = {"GIT_WORK_TREE": str(HISTORY.resolve()), "GIT_INDEX_FILE": f"{scratch}/index"}

        def git(*arguments: str) -> str:
            output = session.run("git", *arguments, env=aside, silent=True, stderr=None)
            return str(output).strip()

        parent = []
        if git("ls-remote", remote, HISTORY_BRANCH):
            git("fetch", "--quiet", remote, HISTORY_BRANCH)
            git("read-tree", "--reset", "-u", "FETCH_HEAD")
            parent = ["-p", "FETCH_HEAD"]
        (HISTORY / name).mkdir(exist_ok=True)
        shutil.copyfile(RUN / "run.json", HISTORY / name / "run.json")
        git("add", "--all")
        author = ("-c", "user.name=tiebreak nightly", "-c", "user.email=nightly@tiebreak.invalid")
        commit = git(*author, "commit-tree", git("write-tree"), *parent, "-m", f"Add {name}")
        git("push", "--quiet", remote, f"{commit}:{HISTORY_BRANCH}")


@nox.session
def nightly_site(session: nox.Session) -> None:
    """Build the site from the merged run and its history, and write the job summary."""
    session.chdir(session.invoked_from)
    earlier = [str(record.parent) for record in sorted(HISTORY.glob("*/run.json"))]
    tool(session, "tiebreak", "report", *earlier[-RUNS_SHOWN:], str(RUN), f"--out={SITE}")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        shutil.copyfile(SITE / "summary.md", summary)


@nox.session
def nightly_verdict(session: nox.Session) -> None:
    """Fail if the merged run has news, or is not whole."""
    session.chdir(session.invoked_from)
    tool(session, "tiebreak", "show", str(RUN))
