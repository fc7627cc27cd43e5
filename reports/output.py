"""Writing a site into a folder, where only files that an earlier build made are replaced."""

import contextlib
import json
import secrets
from collections.abc import Mapping
from pathlib import Path

import xxhash

from ..harness.errors import TiebreakError

MANIFEST = ".tiebreak-site.json"
_Digests = dict[str, list[str]]


def write_site(files: Mapping[str, bytes], out: Path) -> None:
    """Write all of `files`, or refuse before any is written. Pages that are no more are removed."""
    if out.exists() and not out.is_dir():
        raise TiebreakError(f"{out} is a file, and is kept. Give --out a folder.")
    made = _read_manifest(out / MANIFEST)
    wanted = {name: [xxhash.xxh3_64_hexdigest(data)] for name, data in files.items()}
    known = {name: made.get(name, []) + wanted.get(name, []) for name in made | wanted}
    for name in files:
        if obstacle := _obstacle(out, name, known[name]):
            raise TiebreakError(
                f"{obstacle} was not made by tiebreak report, or has been changed, and is kept. "
                "Move it, or give --out another folder."
            )
    # Both builds are listed while files are written, so one that is cut short can be redone.
    _write(out / MANIFEST, json.dumps(known).encode())
    for name, data in files.items():
        _write(out / name, data)
    for name in made.keys() - files.keys():
        if not _obstacle(out, name, made[name]):
            (out / name).unlink(missing_ok=True)
            for folder in Path(name).parents[:-1]:
                with contextlib.suppress(OSError):  # it is not empty
                    (out / folder).rmdir()
    _write(out / MANIFEST, json.dumps(wanted, indent=0).encode())


def _read_manifest(path: Path) -> _Digests:
    if not path.exists():
        return {}
    try:
        made = {
            Path(name): list(digests) for name, digests in json.loads(path.read_bytes()).items()
        }
        if any(name.is_absolute() or ".." in name.parts for name in made):
            raise ValueError
    except (ValueError, TypeError, AttributeError):
        raise TiebreakError(f"{path} is damaged. Give --out a new folder.") from None
    return {name.as_posix(): digests for name, digests in made.items()}


def _obstacle(out: Path, name: str, digests: list[str]) -> Path | None:
    """What stands at or on the way to `name`, and is not ours."""
    path = out / name
    for folder in (out / parent for parent in Path(name).parents[:-1]):
        if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
            return folder
    if path.is_symlink() or (path.exists() and not path.is_file()):
        return path
    return (
        path
        if path.exists() and xxhash.xxh3_64_hexdigest(path.read_bytes()) not in digests
        else None
    )


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".tiebreak-{secrets.token_hex(8)}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
