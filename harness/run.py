"""One whole run: from targets and settings to a stored run folder."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from .engine import Engine
from .events import Event, Listener
from .lanes import Lanes
from .settings import Settings
from .targets import resolve_all


def run(
    specs: Sequence[str | Path], settings: Settings, listeners: Sequence[Listener] = ()
) -> Path:
    """Returns the run folder. After Ctrl-C it holds what was finished, marked incomplete."""
    targets = resolve_all(specs)
    with Lanes(settings.jobs) as lanes:
        from .store import RunWriter  # imports pyarrow, while the lanes start

        writer = RunWriter(settings, named=bool(specs))

        def emit(event: Event) -> None:
            writer(event)
            for listener in listeners:
                listener(event)

        engine, ending = Engine(settings, lanes, emit), "interrupted"
        try:
            with contextlib.suppress(KeyboardInterrupt):
                lanes.submit(0, "digest", settings.plan)
                writer.plan_digest = lanes.next_answer()[1]
                engine.run(targets, named=bool(specs))
                ending = "fail-fast" if engine.stopped else "done"
        finally:
            folder = writer.close(ending)
    return folder if folder is not None else writer.nothing_ran(ending)
