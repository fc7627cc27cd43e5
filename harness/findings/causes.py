"""Grouping the findings that look like one fault, across ops."""

from collections.abc import Collection
from typing import Any

from .symptoms import WRONG_ANSWERS


def in_causes(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Give each record a `cause`: the id of the plainest finding that looks like the same fault."""
    leads: dict[tuple[str, ...], str] = {}
    for record in sorted(records, key=_plainness):
        leads.setdefault(_look(record), record["id"])
    return [record | {"cause": leads[_look(record)]} for record in records]


def upsetting(rule: str, kind: Collection[str]) -> list[str]:
    """The kinds of value behind a wrong answer that upset every comparison, each op its own way."""
    tags = ("nan", "subnormal", "negative-zero")
    return [tag for tag in tags if tag in kind and rule in WRONG_ANSWERS]


def _look(record: dict[str, Any]) -> tuple[str, ...]:
    family = "wrong" if record["rule"] in WRONG_ANSWERS else record["rule"]
    kind = record["kind"].split()
    alike = upsetting(record["rule"], kind) or [tag for tag in kind if tag != "tie"]
    return (record["target"], family, *(alike or [record["op"], record["rule"]]))


def _plainness(record: dict[str, Any]) -> tuple[Any, ...]:
    op, rule = record["op"], record["rule"]
    gravity = WRONG_ANSWERS.index(rule) if rule in WRONG_ANSWERS else 0
    return op.endswith("_grad"), len(record["kind"]), op[0] == "a", gravity, record["id"]
