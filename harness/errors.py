"""The one error that tiebreak raises on purpose."""

import difflib
from collections.abc import Iterable


class TiebreakError(Exception):
    """The job cannot be done. The message names the cause and, where there is one, the cure."""


def unknown(what: str, given: object, known: Iterable[object]) -> TiebreakError:
    """An error for a name that is not one of `known`, with the nearest as a suggestion."""
    names = [str(name) for name in known]
    close = difflib.get_close_matches(str(given), names, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return TiebreakError(f"unknown {what} {given!r}.{hint} Choose from: {', '.join(names)}.")
