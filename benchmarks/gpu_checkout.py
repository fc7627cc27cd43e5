"""Make `tiebreak` importable from a plain checkout, here and in every child process."""

import os
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@contextmanager
def importable() -> Iterator[None]:
    """Unless tiebreak is installed, link its folders into a namespace as an installer would."""
    if any(metadata.distributions(name="tiebreak")):
        yield
        return
    config = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    version = config["project"]["version"]
    with tempfile.TemporaryDirectory() as site:
        namespace, record = Path(site, "tiebreak"), Path(site, f"tiebreak-{version}.dist-info")
        namespace.mkdir()
        for folder in config["tool"]["setuptools"]["package-dir"].values():
            (namespace / folder).symlink_to(ROOT / folder)
        record.mkdir()
        (record / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: tiebreak\nVersion: {version}\n", encoding="utf-8"
        )
        sys.path.insert(0, site)
        inherited = os.environ.get("PYTHONPATH")
        os.environ["PYTHONPATH"] = os.pathsep.join([site, inherited]) if inherited else site
        yield
