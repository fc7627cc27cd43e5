"""Finding the release at which a finding came or went."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from packaging.version import Version

from ..errors import TiebreakError
from ..findings.symptoms import WRONG_ANSWERS
from ..judge import RULES
from ..replay import replay, stored_calls
from ..stored_run import StoredRun
from ..targets import BUILT_IN, is_version
from .index import releases


class Step(NamedTuple):
    version: str
    shows: bool | None
    """None if this release cannot tell."""
    note: str


class Boundary(NamedTuple):
    before: Step
    after: Step
    passed_over: list[str]
    """The releases between those two."""


def bisect(
    run: StoredRun,
    finding: dict[str, Any],
    good: str,
    bad: str,
    timeout: float | None,
    tell: Callable[[Step], None],
) -> Boundary:
    family = str(finding.get("target")).partition("@")[0]
    if family not in BUILT_IN or not BUILT_IN[family].packages:
        raise TiebreakError(f"this finding is on {family}, which has no releases to install.")
    for option, version in (("--good", good), ("--bad", bad)):
        if not is_version(version):
            raise TiebreakError(f"{option} must be one release, such as 1.26.4, not {version!r}.")
    if Version(good) == Version(bad):
        raise TiebreakError("--good and --bad are the same release.")
    stored_calls(run, finding)  # so that a damaged run is not blamed on a release

    def step(version: str) -> Step:
        tell(made := _try(run, finding, family, version, timeout))
        return made

    old, new = sorted((good, bad), key=Version)
    listed = releases(BUILT_IN[family].packages[0])
    between = [str(each) for each in listed if Version(old) < each < Version(new)]
    ends = {}
    for option, version, due in (("--bad", bad, True), ("--good", good, False)):
        ends[version] = end = step(version)
        if end.shows is None:
            raise TiebreakError(f"{option} {version} cannot be used: {end.note}")
        if end.shows != due:
            does = "shows" if end.shows else "does not show"
            raise TiebreakError(f"{option} {version} {does} the finding. Name another release.")
    return narrow(ends[old], between, ends[new], step)


def narrow(
    before: Step, between: Sequence[str], after: Step, step: Callable[[str], Step]
) -> Boundary:
    """Halve `between` until only releases that cannot tell are left."""
    left, mute = list(between), set()
    while untried := [version for version in left if version not in mute]:
        middle = step(untried[len(untried) // 2])
        place = left.index(middle.version)
        if middle.shows is None:
            mute.add(middle.version)
        elif middle.shows == before.shows:
            before, left = middle, left[place + 1 :]
        else:
            after, left = middle, left[:place]
    return Boundary(before, after, left)


def _try(
    run: StoredRun, finding: dict[str, Any], family: str, version: str, timeout: float | None
) -> Step:
    try:
        replayed = replay(run, finding, f"{family}@{version}", timeout)
    except TiebreakError as error:
        return Step(version, None, str(error))
    verdict, got = replayed.verdict, replayed.evidence["got"]
    if verdict.fails:
        rules = {finding["rule"], *finding.get("also", ())}
        if verdict.rule in rules or {verdict.rule, finding["rule"]} <= set(WRONG_ANSWERS):
            return Step(version, True, RULES[verdict.rule])
        return Step(version, None, f"it fails in another way: {got}")
    if lost := [name for name in replayed.lost if f"{name}=" in finding["trigger"]]:
        return Step(version, None, f"it does not offer the {lost[0]} that the finding needs")
    refuses = verdict.name == "unsupported"
    return Step(version, False, "it refuses the call, as it may" if refuses else "")
