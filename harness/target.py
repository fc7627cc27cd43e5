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

    @property
    def built_in(self) -> bool:
        return (self.module or "").startswith("tiebreak.adapters.")

    @property
    def family(self) -> str:
        """The name without its release. Finding ids and baselines go by this."""
        return self.name if self.path else self.name.partition("@")[0]

    @property
    def installed(self) -> bool:
        return all(util.find_spec(name) for name in self.needs)

    @property
    def install_command(self) -> str:
        return f'pip install ".[{self.extra}]"'
