"""One whole run: from targets and settings to a stored run folder."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .campaign import Progress
from .engine import Engine
from .errors import TiebreakError
from .events import Event, Listener
from .lanes import Crew, Lanes
from .settings import Settings
from .target import Target
from .targets import resolve_all

if TYPE_CHECKING:
    from .baseline.file import Baseline
    from .store import RunWriter


def run(
    specs: Sequence[str | Path], settings: Settings, listeners: Sequence[Listener] = ()
) -> Path:
    """Returns the run folder. After Ctrl-C it holds what was finished, marked incomplete."""
    with crew(settings) as lanes:
        from .store import RunWriter, new_state  # imports pyarrow, while the lanes start

        baseline, targets = baseline_of(settings), resolve_all(specs)
        writer = RunWriter(new_state(settings, targets, bool(specs), baseline), settings.out)
        return drive(lanes, writer, settings, targets, listeners, {})


def crew(settings: Settings) -> Crew:
    if settings.cluster is None:
        return Lanes(settings.jobs)
    from .cluster import ClusterLanes

    return ClusterLanes(settings.cluster)


def baseline_of(settings: Settings) -> "Baseline | None":
    from .baseline.file import read_baseline

    return None if settings.baseline is None else read_baseline(settings.baseline)


def drive(
    lanes: Crew,
    writer: "RunWriter",
    settings: Settings,
    targets: Sequence[Target],
    listeners: Sequence[Listener],
    before: Mapping[str, Progress],
) -> Path:
    def emit(event: Event) -> None:
        writer(event)
        for listener in listeners:
            listener(event)

    head, ending = writer.state.head, "interrupted"
    engine = Engine(settings, lanes, emit, writer.has_news, writer.state.baseline)
    try:
        try:
            with contextlib.suppress(KeyboardInterrupt):
                ((_, digest),) = lanes.each([("digest", settings.plan)])
                if head["plan"] not in ("", digest):
                    raise TiebreakError(
                        f"this run was begun by tiebreak {head['tiebreak']}, whose plan this one "
                        "does not make. Start a new run."
                    )
                head["plan"] = digest
                engine.run(targets, head["named"], before)
                ending = "fail-fast" if engine.stopped else "done"
        finally:
            folder = writer.close(ending)
    except OSError as error:
        if writer.folder is None:
            raise
        from .run_folder import clear_if_unsaved

        path = writer.folder.path
        cure = f" What was stored is kept; go on with: tiebreak run --resume {path}"
        cure = "" if clear_if_unsaved(path) else cure
        raise TiebreakError(f"cannot write to {path}: {error.strerror or error}.{cure}") from None
    return folder if folder is not None else writer.nothing_ran(ending)
