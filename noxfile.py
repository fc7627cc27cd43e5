"""Project tasks. They all use the environment that ./install makes."""

import tempfile
import tomllib
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests"]
nox.options.default_venv_backend = "none"

ROOT = Path(__file__).parent
BENCHMARKS = ("main_job", "throughput", "judging", "power", "reference")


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
