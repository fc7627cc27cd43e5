"""`repro`."""

from pathlib import Path

from rich.text import Text

from ..harness.errors import TiebreakError
from ..harness.findings.promise import promise_words
from ..harness.judge import RULES
from ..harness.machine import DECISIVE, describe_machine
from ..harness.project import project_settings
from ..harness.replay import find, replay
from ..harness.settings import check_timeout
from ..harness.targets import is_built_in, named_paths
from ..harness.text import printable
from ..reports.lines import labelled, shown
from .terminal import say


def replay_and_tell(
    identity: str, folder: Path | None, spec: str | None, timeout: float | None
) -> int:
    check_timeout(timeout)
    run, finding = find(identity, folder, spec)
    if spec is None and not is_built_in(finding["target"]):
        spec = named_paths(project_settings()[0]).get(finding["target"])
    target, version, verdict, evidence, copied, lost = replay(run, finding, spec, timeout)
    title = printable(target.title(version))
    if verdict.name == "unsupported":
        raise TiebreakError(f"{title} refuses this call, which it may: {evidence['got']}")
    facts = shown(evidence)
    if copied:
        facts["note"] = "it cannot be given the stored layout, so it got a contiguous copy"
    if lost:
        facts["changed"] = f"it does not offer the stored {' or '.join(lost)}"
    if verdict.fails:
        same = "Reproduced" if verdict.rule == finding["rule"] else "Fails in another way"
        heading = Text(f"{same} on {title}: {RULES[verdict.rule]}", "bold red")
        if target.name == finding["target"]:
            facts["when"] = finding["trigger"]
            facts["promise"] = promise_words(finding["promise"])
            facts["script"] = str(run.folder / finding["script"])
    else:
        heading = Text(f"Not reproduced on {title}: its answer is allowed", "bold green")
        then, now = finding.get("machine", run.record["machine"]), describe_machine()
        unlike = [name for name in DECISIVE if then[name] != now[name]]
        if unlike:
            facts["caution"] = (
                f"this machine differs from the run's in {' and '.join(unlike)}, "
                "so the fault may not be fixed"
            )
    say([heading, *labelled(facts)])
    return int(verdict.fails)
