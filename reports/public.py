"""Others' text as it is published: in file names, in links, and without this machine's traces."""

import re
from functools import cache
from typing import Any

import xxhash

from ..harness.stored_run import StoredRun
from ..harness.text import scrub

_PLAIN = re.compile(r"[a-z0-9_]{1,40}(\.py|(:[a-z0-9_]{1,20})?(@[a-z0-9][a-z0-9.]{0,20}[a-z0-9])?)")
_WEB = re.compile(r"https?://[\w.-]+(:\d+)?([/?#][\w\-.~:/?#@!$&'*+,;=%]*)?", re.ASCII)
_LONGEST = 1000


@cache
def slug(name: str) -> str:
    """A file name and anchor for `name`, which is the same in every run and is no other's."""
    if _PLAIN.fullmatch(name):
        return name.replace(":", "-").replace("@", "-at-")
    words = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:32]
    digest = xxhash.xxh3_64_hexdigest(name.encode(errors="backslashreplace"))
    return f"{words or 'x'}--{digest[:10]}"


def is_web(url: str) -> bool:
    """Whether this may be a link. Any other address is shown as text."""
    return _WEB.fullmatch(url) is not None


def scrubbed(run: StoredRun) -> StoredRun:
    """`run`, changed in place: what kernels and baselines say is stored as it was written."""
    kernels = {target["name"] for target in run.targets if target["kernel_file"]}
    for target in run.targets:
        if target["name"] in kernels:
            _scrub(target, "version")
            for behaviour in target["behaviours"]:
                _scrub(behaviour, "url")
    for finding in run.findings:
        _scrub(finding, "reason", "link", "news")
        if finding["target"] in kernels:
            _scrub(finding["promise"], "says", "url")
    return run


def _scrub(record: dict[str, Any], *keys: str) -> None:
    for key in keys:
        if record.get(key):
            record[key] = scrubbed_text(record[key])


def scrubbed_text(text: str) -> str:
    return text if is_web(text) else scrub(text, _LONGEST)
