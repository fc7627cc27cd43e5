"""Pieces of terminal text that several commands share."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from ..harness.text import printable


def labelled(facts: Mapping[str, str], indent: str = "  ") -> Iterator[Text]:
    width = max(map(len, facts))
    for label, fact in facts.items():
        yield Text.assemble(indent, (label.ljust(width), "dim"), "  ", printable(fact))


def shown(evidence: Mapping[str, str]) -> dict[str, str]:
    """A trial's evidence under the labels that it is printed with."""
    call = f"{evidence['call']}, x = {evidence['input']}"
    return {"input": call, "got": evidence["got"], "due": evidence["due"]}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
