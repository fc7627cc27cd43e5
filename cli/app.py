"""The commands and their options. Each imports its work only when it runs, so help is quick."""

import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..harness.errors import TiebreakError

_INTERRUPTED = 130
"""The status that Typer gives to Ctrl-C."""

app = typer.Typer(
    help="Conformance testing for top-k, sort, argsort and their kin.\n\n"
    "Exit status: 0 nothing failed, 1 a target failed, 2 the command could not do its job.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Targets = Annotated[
    list[str] | None,
    typer.Option(
        "--target",
        "-t",
        help="A framework, 'reference' or a kernel file. Repeats. Default: installed frameworks.",
    ),
]
Timeout = Annotated[
    float | None,
    typer.Option(help="Seconds for one call. Default: scaled by size and measured speed."),
]


@app.command()
def run(
    target: Targets = None,
    op: Annotated[list[str] | None, typer.Option(help="Only this op. Repeats.")] = None,
    dtype: Annotated[list[str] | None, typer.Option(help="Only this dtype. Repeats.")] = None,
    profile: Annotated[str | None, typer.Option(help="quick (the default) or nightly.")] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the plan. Default: a fresh one.")] = None,
    cases: Annotated[int | None, typer.Option(help="Cases for each target.")] = None,
    time: Annotated[float | None, typer.Option(help="Seconds for all targets together.")] = None,
    max_elements: Annotated[int | None, typer.Option(help="Largest input.")] = None,
    timeout: Timeout = None,
    fail_fast: Annotated[
        bool | None, typer.Option("--fail-fast/--no-fail-fast", help="Stop at a new finding.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="Fail only on what this does not know.")
    ] = None,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Part I of N of the plan. Needs --seed.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(help="Workers. Default: cores, up to 4.")] = None,
    out: Annotated[Path | None, typer.Option(help="The run folder. Must be new.")] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Go on with this incomplete run.")
    ] = None,
) -> None:
    """Generate cases, run them on each target, reduce what fails, and store the run."""
    from .running import run_and_summarise

    options = {
        "ops": op,
        "dtypes": dtype,
        "profile": profile,
        "seed": seed,
        "cases": cases,
        "time": time,
        "max_elements": max_elements,
        "timeout": timeout,
        "shard": shard,
        "fail_fast": fail_fast,
        "baseline": baseline,
        "cluster": cluster,
        "jobs": jobs,
        "out": out,
    }
    given = {name: value for name, value in options.items() if value not in (None, [])}
    raise typer.Exit(run_and_summarise(target or [], given, resume))


@app.command()
def accept(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")],
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Made if new. Default: the project's.")
    ] = None,
    reason: Annotated[str, typer.Option(help="For the entries that are added.")] = "",
    link: Annotated[str, typer.Option(help="For the entries that are added.")] = "",
) -> None:
    """Record a run's findings as known."""
    from .accepting import accept_and_tell

    accept_and_tell(folder, baseline, reason, link)


@app.command()
def merge(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="The shards.")],
    out: Annotated[Path, typer.Option(help="The run folder. Must be new.")],
    partial: Annotated[
        bool, typer.Option("--partial", help="Merge even if shards are missing or incomplete.")
    ] = False,
) -> None:
    """Join shards into one run, and exit as that run would have."""
    from ..harness.merge import merge
    from .running import summarise

    raise typer.Exit(summarise(merge(folders, out, partial), {}))


@app.command()
def show(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")]) -> None:
    """Print a stored run's summary, with every finding in full."""
    from .running import summarise

    raise typer.Exit(summarise(folder, {}, in_full=True))


@app.command()
def repro(
    finding: Annotated[str, typer.Argument(metavar="ID", help="A finding's id.")],
    run: Annotated[
        Path | None, typer.Option(help="Its run folder. Default: the newest that has it.")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--target", "-t", help="Replay on this. A kernel file needs it.")
    ] = None,
    timeout: Timeout = None,
) -> None:
    """Replay one finding, on its own target or on another."""
    from .replaying import replay_and_tell

    raise typer.Exit(replay_and_tell(finding, run, target, timeout))


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A .npy, .npz or .safetensors file.")],
    op: Annotated[str, typer.Option(help="The op to run.")],
    k: Annotated[int | None, typer.Option("--k", "-k", help="k, or kth of a partition.")] = None,
    axis: Annotated[str, typer.Option(help="An integer, or 'none' to flatten.")] = "-1",
    descending: Annotated[
        bool | None,
        typer.Option(
            "--largest/--smallest",
            "--descending/--ascending",
            help="Default: largest for top-k, ascending for a sort.",
        ),
    ] = None,
    ordered: Annotated[bool, typer.Option("--sorted/--unsorted", help="For top-k.")] = True,
    stable: Annotated[bool, typer.Option("--stable", help="For a sort.")] = False,
    key: Annotated[str | None, typer.Option(help="Which tensor, if there are several.")] = None,
    dtype: Annotated[str | None, typer.Option(help="Convert the tensor to this first.")] = None,
    target: Targets = None,
    timeout: Timeout = None,
) -> None:
    """Run your own tensor on each target: where they differ, and whether that is allowed."""
    from ..harness.check import make_case
    from ..harness.tensors import load_tensor
    from .checking import check_and_tell

    try:
        number = None if axis.lower() == "none" else int(axis)
    except ValueError:
        raise TiebreakError(f"--axis must be an integer or 'none', not {axis!r}.") from None
    x = load_tensor(file, key, dtype)
    case = make_case(x, op, k, number, descending, sorted=ordered, stable=stable)
    raise typer.Exit(check_and_tell(case, target or [], timeout))


@app.command()
def bisect(
    finding: Annotated[str, typer.Argument(metavar="ID", help="A finding's id.")],
    good: Annotated[str, typer.Option(help="A release without the finding.")],
    bad: Annotated[str, typer.Option(help="A release with it, older or newer than --good.")],
    run: Annotated[
        Path | None, typer.Option(help="Its run folder. Default: the newest that has it.")
    ] = None,
    timeout: Timeout = None,
) -> None:
    """Find the release that brought a finding, or the one that fixed it."""
    from .bisecting import bisect_and_tell

    raise typer.Exit(bisect_and_tell(finding, run, good, bad, timeout))


@app.command()
def diff(
    old: Annotated[Path, typer.Argument(help="The earlier run folder.")],
    new: Annotated[Path, typer.Argument(help="The later one.")],
) -> None:
    """New, fixed and changed findings and behaviours between two runs."""
    from .reporting import diff_and_tell

    raise typer.Exit(diff_and_tell(old, new))


@app.command()
def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders.")],
    out: Annotated[Path, typer.Option(help="The folder of the site.")],
) -> None:
    """Build the static site, JUnit XML, Markdown, CSV and badges. Several runs give history."""
    from .reporting import report_and_tell

    report_and_tell(folders, out)


@app.command()
def targets() -> None:
    """List the targets found here, and how to install the others."""
    from .listing import list_targets

    list_targets()


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only cost start-up time
    for number in (signal.SIGINT, signal.SIGTERM):  # a background job inherits SIGINT as ignored
        signal.signal(number, signal.default_int_handler)
    try:
        app(prog_name="tiebreak")
    except SystemExit as ending:
        if ending.code != _INTERRUPTED:
            raise
        print("tiebreak: interrupted.", file=sys.stderr)
        sys.exit(2)
    except (TiebreakError, OSError) as error:
        from .terminal import complain

        complain(str(error))
        sys.exit(2)
    except Exception:  # a fault of ours must not read as a target's failure
        sys.excepthook(*sys.exc_info())
        sys.exit(2)
