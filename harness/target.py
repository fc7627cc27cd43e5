"""A target: what a worker must load, and where."""

from dataclasses import dataclass
from importlib import util
from pathlib import Path


@dataclass(frozen=True)
class Target:
    name: str
    module: str | None = None
    path: Path | None = None
    """The file, for a kernel."""
    needs: tuple[str, ...] = ()
    """Modules that must be installed, the framework's own first."""
    packages: tuple[str, ...] = ()
    """The distributions that hold them. The first one's release is the target's."""
    extra: str = ""
    """The extra of tiebreak that installs them."""
    device: str = "cpu"
    environment: tuple[tuple[str, str], ...] = ()
    search_path: tuple[str, ...] = ()
    """More places to import from: a kernel finds what the test suite that names it can."""
    release: str = ""
    """The release that gets an environment of its own. Empty for whatever is installed."""
    python: Path | None = None
    """The interpreter of its workers, if not ours. Never stored."""

    @property
    def built_in(self) -> bool:
        """Whether a stored run may choose it: its name alone says what will be executed."""
        ours = (self.module or "").startswith("tiebreak.adapters.")
        return ours and (self.python is None or bool(self.release))

    @property
    def family(self) -> str:
        """The name without its release. Finding ids and baselines go by this."""
        return self.name if self.path else self.name.partition("@")[0]

    def title(self, version: str) -> str:
        """Its name with the version that it reports, unless the name already says that."""
        return self.name if self.name.endswith(f"@{version}") else f"{self.name} {version}".strip()

    @property
    def installed(self) -> bool:
        return all(util.find_spec(name) for name in self.needs)

    @property
    def install_command(self) -> str:
        return f'pip install ".[{self.extra}]"'
