"""What tells one build of a target from another."""

import xxhash

from .target import Target
from .worker import Greeting

_CODE = (".py", ".pyx", ".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".rs", ".so", ".dylib")


def revision(target: Target, greeting: Greeting) -> str:
    """A framework's version. For a kernel, also a digest of the code in its folder."""
    if target.path is None:
        return greeting.version
    digest = xxhash.xxh3_64()
    for path in sorted(target.path.parent.iterdir()):
        if path.suffix in _CODE and path.is_file():
            digest.update(path.read_bytes())
    return f"{greeting.version} {digest.hexdigest()[:8]}".strip()
