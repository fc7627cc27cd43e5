"""Writing to the terminal. Piped output is plain, and lines are never folded."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from ..harness.text import printable

OUT = Console(soft_wrap=True, highlight=False, markup=False, emoji=False)
ERR = Console(stderr=True, soft_wrap=True, highlight=False, markup=False, emoji=False)


def say(lines: Iterable[Text]) -> None:
    for line in lines:
        OUT.print(line)


def complain(message: str) -> None:
    for line in message.splitlines():
        ERR.print(Text.assemble(("tiebreak: ", "bold red"), printable(line)))
