"""A run folder while it is being written. Each file is replaced whole, or not at all."""

import fcntl
import json
import os
import shutil
from collections.abc import Callable
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from .errors import TiebreakError
from .results_file import Parts
from .stored_run import RECORD, RESULTS, RUNS


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = os.open(path, os.O_RDONLY)
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise TiebreakError(f"another run is still writing to {path}.") from None
        self.parts = Parts(path)
        self._drafts: dict[Path, Path] = {}

    @classmethod
    def new(cls, out: Path | None, began: datetime) -> "RunFolder":
        """At `out`, or else under a name of its own."""
        stamps = (f"{began:%Y%m%d-%H%M%S}{f'-{n}' if n else ''}" for n in count())
        while True:
            path = out or RUNS / next(stamps)
            try:
                refuse_if_taken(out)
                (path / "repro").mkdir(parents=True)  # fails for the second of two runs at once
                return cls._begun(path)
            except OSError as error:
                if out or not isinstance(error, FileExistsError) or not path.is_dir():
                    raise TiebreakError(
                        f"cannot make the run folder {path}: {error.strerror}. "
                        "Choose another with --out."
                    ) from None

    @classmethod
    def _begun(cls, path: Path) -> "RunFolder":
        try:
            return cls(path)
        except OSError:
            clear_if_unsaved(path)
            raise

    def draft(self, finding: dict[str, Any], write: Callable[[Path], object]) -> None:
        """`write` makes a finding's script at the path given, and its inputs beside that."""
        script = self.path / finding["script"]
        draft = script.with_name(f".{script.name}")
        write(draft)
        self._drafts |= {draft: script, draft.with_suffix(".npz"): self.path / finding["inputs"]}

    def save(self, record: dict[str, Any]) -> None:
        """Write run.json, and with it the files of its findings."""
        draft = self.path / f".{RECORD}"
        draft.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
        drafts, self._drafts = self._drafts | {draft: self.path / RECORD}, {}
        for written, path in drafts.items():
            written.replace(path)
        wanted = {self.path / f[key] for f in record["findings"] for key in ("script", "inputs")}
        for path in (self.path / "repro").glob("[0-9a-f]" * 6 + "*"):
            if path not in wanted and path.suffix in (".py", ".npz"):  # absorbed by another
                path.unlink()

    def close(self) -> None:
        if self._lock >= 0:
            os.close(self._lock)
        self._lock = -1


def refuse_if_taken(folder: Path | None) -> None:
    if folder is not None and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TiebreakError(f"{folder} already exists, and is kept. Give --out a new folder.")


def clear_if_unsaved(folder: Path) -> bool:
    """Empty a new folder that never got its record, so that the same command works later."""
    if (folder / RECORD).exists():
        return False
    for name in ("repro", RESULTS):
        shutil.rmtree(folder / name, ignore_errors=True)
    (folder / f".{RECORD}").unlink(missing_ok=True)
    return True
