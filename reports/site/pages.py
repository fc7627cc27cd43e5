"""Every file of the site, by its path."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from ...harness.behaviours.probes import PROBES
from ...harness.errors import TiebreakError
from ...harness.stored_run import RECORD, from_baseline
from ..exports import exports
from ..history import History
from ..news import by_importance, caveats, headline
from .glance import glances
from .plots import plots
from .porting import moves
from .rendering import environment, finding_file, porting_page, target_page
from .scripts import inputs_of, script_of
from .targets import target_views

MOST_TARGETS = 48
"""There is a page for each two of them."""
_SECTIONS = ("index", "matrix", "behaviours", "porting", "findings", "history", "run")


def site(history: History) -> dict[str, bytes]:
    run = history.latest.run
    if len(run.targets) > MOST_TARGETS:
        many = f"{len(run.targets)} targets, and a report shows at most {MOST_TARGETS}"
        raise TiebreakError(f"{run.folder / RECORD} has {many}.")
    pages = _Pages(history)
    made = [*exports(history).items(), *pages.sections(), *pages.targets(), *pages.findings()]
    made += [
        (f"assets/{a.name}", a.read_bytes()) for a in (files(__package__) / "assets").iterdir()
    ]
    return {name: data.encode() if isinstance(data, str) else data for name, data in made}


class _Pages:
    def __init__(self, history: History) -> None:
        self.history, self.run = history, history.latest.run
        self.views = {view.name: view for view in target_views(history.latest)}
        views = list(self.views.values())
        self.moves = moves(history.latest, views)
        grid = views[0].cells if views else {}
        self.environment = environment()
        self.environment.globals |= {
            "run": self.run.record,
            "began": history.runs[-1][0].began,
            "headline": headline(self.run),
            "caveats": caveats(self.run),
            "targets": views,
            "ops": list(grid),
            "dtypes": list(next(iter(grid.values()), ())),
            "moves": self.moves,
            "history": history,
            "named": {(f["target"], f["id"]): f for f in self.run.findings},
            # A change links to its finding's page, which lies under the target's latest name.
            "latest_name": {
                t["name"]: line.target["name"] for line in history.lines for _, t, _ in line.runs
            },
        }

    def _page(self, path: str, template: str, **context: Any) -> tuple[str, str]:
        page = self.environment.get_template(f"{template}.html.jinja")
        return path, page.render(root="../" * path.count("/"), **context)

    def sections(self) -> Iterator[tuple[str, str]]:
        history, run = self.history, self.run
        first, last = history.runs[0][0].began, history.runs[-1][0].began
        context = {
            "glances": glances(list(self.views.values()), self.moves),
            "probes": [p for p in PROBES if any(p in v.behaviours for v in self.views.values())],
            "findings": by_importance(run.findings),
            "refused": run.refused,
            "settled": {key: from_baseline(run.record, key) for key in ("fixed", "unconfirmed")},
            "lines": [(line, plots(line, first, last)) for line in history.lines],
        }
        for section in _SECTIONS:
            yield self._page(f"{section}.html", section, **context)

    def targets(self) -> Iterator[tuple[str, str]]:
        for name, view in self.views.items():
            yield self._page(target_page(name), "target", target=view)
        for (a, b), ops in self.moves.items():
            pair = {"a": self.views[a], "b": self.views[b], "moved": ops}
            yield self._page(porting_page(a, b), "pair", **pair)

    def findings(self) -> Iterator[tuple[str, str | bytes]]:
        """A finding keeps its page once it is gone, so that links to it last."""
        since = {}
        for line in self.history.lines:
            name = line.target["name"]
            for held, fixed in [*((h, None) for h in line.held.values()), *line.fixed.values()]:
                since[name, held.finding["id"]] = held.since
                if held.run is not self.history.runs[-1][0]:
                    facts = {"finding": held.finding, "gone": held.run, "fixed": fixed}
                    path = finding_file(name, held.finding["id"])
                    yield self._page(path, "finding", **facts, since=held.since, target=held.target)
        for finding in self.run.findings:
            key = finding["target"], finding["id"]
            script = script_of(self.run, finding)
            inputs = inputs_of(self.run, finding, script)
            yield finding_file(*key, "py"), script
            if inputs is not None:
                yield finding_file(*key, "npz"), inputs
            facts = {
                "finding": finding,
                "gone": None,
                "script": script,
                "inputs": inputs is not None,
            }
            target = self.views[finding["target"]].record
            yield self._page(
                finding_file(*key), "finding", **facts, since=since[key], target=target
            )
