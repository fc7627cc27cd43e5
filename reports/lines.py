"""Pieces of terminal text that several commands share."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from ..harness.text import printable

_WIDTH = 110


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


def side_by_side(labels: list[Text], *columns: list[Text]) -> Iterator[Text]:
    """A table. Columns that do not fit the screen go on below, under the same labels."""
    indent = max(label.cell_len for label in labels)
    for label in labels:
        label.pad_right(indent - label.cell_len)
    parts: list[list[list[Text]]] = []
    room = 0
    for column in columns:
        width = max(cell.cell_len for cell in column)
        for cell in column:
            cell.pad_left(width - cell.cell_len)
        if width + 2 > room:
            parts.append([])
            room = _WIDTH - indent
        parts[-1].append(column)
        room -= width + 2
    for number, part in enumerate(parts):
        yield from [Text()] * bool(number)
        yield from (Text("  ").join(cells) for cells in zip(labels, *part))
