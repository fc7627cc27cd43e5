"""Which releases of a package there are, on the indexes that uv installs from."""

from packaging.version import Version
from unearth import PackageFinder

from ..errors import TiebreakError
from .recipe import distribution
from .uv import sources


def releases(package: str) -> list[Version]:
    """Every final release, oldest first, whether or not it can be installed here."""
    name, places = distribution(package), sources()
    finder = PackageFinder(
        index_urls=[place for option, place in places if option.endswith("index-url")],
        find_links=[place for option, place in places if option == "--find-links"],
        ignore_compatibility=True,
    )
    try:
        found = list(finder.find_all_packages(name, allow_yanked=True))
    except Exception as error:  # whatever its HTTP client raises
        raise TiebreakError(f"cannot list the releases of {name}: {error}.") from None
    versions = {Version(Version(each.version).public) for each in found if each.version}
    if not versions:
        raise TiebreakError(f"the package index lists no release of {name}.")
    return sorted(version for version in versions if not version.is_prerelease)
