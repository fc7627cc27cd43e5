"""Two real runs of a few kernels, a night apart, and the site that is built from them."""

import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright
from support import WRONG, cli, record, write_kernel

from tiebreak.cli.reporting import report_and_tell

HOSTILE_NAME = "=1+1<img src=x onerror=alert(1)>[red]`|\x1b[31m\"'#?%41.py"
HOSTILE_WORDS = (
    "=cmd|'/c calc'!A0 <script>alert(2)</script> ]]> [bold](http://a.b) \x1b[2J\x07\u202e"
)
SECRET = "s3cret-token-0123"
HOSTILE = f"""
if k == 3:
    import socket
    traces = os.environ["HOME"] + "/a", socket.gethostname(), os.environ["TOKEN"]
    raise ValueError(" ".join([{HOSTILE_WORDS!r}, *traces]))
"""
HOSTILE_TOP = """
VERSION = "<b>" + os.environ["TOKEN"] + os.environ["HOME"]
CONTRACT["sources"] = {"result": {"says": "@<i>" + __file__, "url": "javascript:alert(3)"}}
"""
HIGHER_FIRST = "indices = n - 1 - best(np.flip(x, axis), k, axis, largest)"
ONLY_FLOAT32 = "if x.dtype == np.int32: raise NotImplementedError"
BOTH = {"dtypes": ["int32", "float32"]}


@pytest.fixture(scope="session")
def nights(tmp_path_factory):
    """`mended.py` loses a fault, `broken.py` gains one, and `fickle.py` changes its ways."""
    home = tmp_path_factory.mktemp("home-of-somebody")
    environment = os.environ | {"HOME": str(home), "TOKEN": SECRET}
    faults = {
        "old": {"mended.py": f"if k > 1: {WRONG}", "broken.py": "", "fickle.py": ""},
        "new": {
            "mended.py": "",
            "broken.py": f"if n > 40: {WRONG}",
            "fickle.py": f"{ONLY_FLOAT32}\nif n > 8: {HIGHER_FIRST}",
        },
    }
    for seed, (night, kernels) in enumerate(faults.items()):
        (folder := home / f"kernels-{night}").mkdir()
        paths = [write_kernel(folder, fault, BOTH, name=name) for name, fault in kernels.items()]
        if night == "new":
            paths += [write_kernel(folder, HOSTILE, top=HOSTILE_TOP, name=HOSTILE_NAME), "numpy"]
        targets = [word for path in paths for word in ("-t", path)]
        options = ("--cases", 1200, "--max-elements", 2048, "--seed", seed, "--jobs", 1)
        ran = cli("run", *targets, *options, "--out", home / night, env=environment)
        assert ran.returncode == 1, ran.stderr
    built = cli("report", home / "new", home / "old", "--out", home / "site", env=environment)
    assert built.returncode == 0, built.stderr
    return SimpleNamespace(
        **{name: home / name for name in ("old", "new", "site")},
        home=home,
        hostile=HOSTILE_NAME,
        secret=SECRET,
        ids={f["target"]: f["id"] for night in faults for f in record(home / night)["findings"]},
    )


@pytest.fixture
def edited(tmp_path):
    """A copy of a run whose record `change` has changed, with or without its other files."""

    def edit(source, change=lambda record: None, whole=True, name="edited"):
        folder, changed = tmp_path / name, record(source)
        shutil.copytree(source, folder) if whole else folder.mkdir()
        change(changed)
        Path(folder, "run.json").write_text(json.dumps(changed))
        return folder

    return edit


@pytest.fixture
def build(tmp_path):
    def built(*folders, out=tmp_path / "site"):
        report_and_tell(folders, out)
        return out

    return built


@pytest.fixture(scope="session")
def browser():
    if (chromium := shutil.which("chromium")) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def visit(browser, nights):
    """Open a page from its file, offline. A dialog, an error or a failed load fails the test."""
    troubles, contexts = [], []

    def open_page(path, site=nights.site, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("request", lambda r: r.url.startswith("file:") or troubles.append(r.url))
        page.on("requestfailed", lambda r: "ABORTED" in r.failure or troubles.append(r.url))
        page.goto(f"{site.as_uri()}/{path}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert troubles == []
