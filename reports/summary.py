"""The summary of a run, as styled lines. Everything is `Text`, so nothing is read as markup."""

import shlex
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from rich.text import Text

from ..harness.findings.promise import promise_words
from ..harness.targets import is_built_in, spec_to_suggest
from ..harness.text import printable
from ..reference_impl.ops import OPS
from .against_baseline import against_baseline
from .coverage import coverage, sizes
from .lines import count, labelled, shown, side_by_side
from .tables import Tables

_IN_FULL = 3
_MOST_LISTED = 8
_BRIEF_WIDTH = 130
_MOST_MISSED = 4


def summary(
    tables: Tables, kernel_paths: Mapping[str, str], in_full: bool = False
) -> Iterator[Text]:
    """`kernel_paths` says how each kernel file was named, which a run does not store."""
    run = tables.run
    yield from _matrix(tables)
    yield Text()
    yield from _coverage(tables)
    yield from _differences(tables)
    for skipped in run.record["skipped"]:
        if not skipped["error"]:
            yield Text(f"Skipped: {skipped['reason']}")
    yield from against_baseline(run)
    causes: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for finding in sorted(run.news, key=lambda finding: finding["id"] != finding["cause"]):
        key = finding["target"], finding["cause"], finding.get("news", "")
        causes.setdefault(key, []).append(finding)
    groups = sorted(causes.values(), key=_importance)
    brief = len(groups) > _IN_FULL and not in_full
    for group in groups[: _MOST_LISTED if brief else None]:
        yield Text()
        command = replay_command(tables, group[0], kernel_paths)
        yield from _cause_in_brief(group, command) if brief else _cause(group, run.folder, command)
    if brief:
        command = f"tiebreak show {shlex.quote(str(run.folder))}"
        yield Text()
        yield Text(printable(f"For all {len(groups)} with promises and scripts: {command}"), "dim")
    yield Text()
    yield _closing(tables, len(groups))


def _importance(group: list[dict[str, Any]]) -> tuple[bool, bool, int]:
    lead = group[0]
    return lead["verdict"] == "violation", lead["promise"]["kind"] != "explicit", -len(group)


def replay_command(tables: Tables, finding: dict[str, Any], kernel_paths: Mapping[str, str]) -> str:
    words = ["tiebreak", "repro", finding["id"], "--run", str(tables.run.folder)]
    name = finding["target"]
    if not is_built_in(name):
        words += ["-t", kernel_paths.get(name, spec_to_suggest(name))]
    return shlex.join(words)


def _title(finding: dict[str, Any]) -> Text:
    what = printable(f"{finding['target']} {finding['op']}: {finding['summary']}")
    name = f"{finding.get('status', '')} {finding['id']}".strip()
    return Text.assemble((printable(name), "bold red"), " ", (what, "bold"))


def _when(finding: dict[str, Any]) -> dict[str, str]:
    return {"when": finding["trigger"]} | ({"news": finding["news"]} if finding.get("news") else {})


def _cause(group: list[dict[str, Any]], folder: Path, command: str) -> Iterator[Text]:
    lead, *others = group
    yield _title(lead)
    facts = {
        **_when(lead),
        **shown(lead),
        "promise": promise_words(lead["promise"]),
        "replay": command,
        "script": str(folder / lead["script"]),
    }
    if lead["also"]:
        facts["also"] = ", ".join(f"breaks {rule} ({when})" for rule, when in lead["also"].items())
    if others:
        facts["alike"] = ", ".join(f"{f['id']} ({f['op']} {f['rule']})" for f in others)
    yield from labelled(facts)


def _cause_in_brief(group: list[dict[str, Any]], command: str) -> Iterator[Text]:
    lead, *others = group
    alike = f", +{len(others)} alike" if others else ""
    yield Text.assemble(_title(lead), f" ({lead['promise']['kind']}{alike})")
    facts = shown(lead)
    got = textwrap.shorten(facts["got"], _BRIEF_WIDTH, placeholder=" ...")
    outcome = {"input": facts["input"], "got": f"{got}; due: {facts['due']}"}
    yield from labelled({**_when(lead), **outcome, "replay": command})


def _cell(row: pd.Series | None, is_news: bool) -> Text:
    if row is None:
        return Text("-", "dim")
    if is_news:
        return Text(f"FAIL {row['checks']:,}", "bold red")
    if row["findings"]:
        return Text(f"known {row['checks']:,}", "yellow")
    if not row["checks"]:
        return Text("refused" if row["unsupported"] else "not run", "yellow")
    if row["divergence"]:
        return Text(f"ok* {row['checks']:,}", "green")
    return Text(f"ok {row['checks']:,}", "green")


def _matrix(tables: Tables) -> Iterator[Text]:
    matrix, targets = tables.matrix, tables.run.targets
    ops = [op for op in OPS if any((target["name"], op) in matrix.index for target in targets)]
    news = {(each["target"], each["op"]) for each in (*tables.run.news, *tables.run.refused)}
    columns = [[Text(), *map(Text, ops), Text("checks"), Text("unsupported")]]
    for target in targets:
        name, verdicts = target["name"], target["verdicts"]
        rows = [matrix.loc[name, op] if (name, op) in matrix.index else None for op in ops]
        cells = [_cell(row, (name, op) in news) for op, row in zip(ops, rows)]
        refused = verdicts.get("unsupported", 0) / max(1, sum(verdicts.values()))
        title = Text(printable(f"{name} {target['version']}"), "bold")
        columns.append([title, *cells, Text(f"{target['checks']:,}"), Text(f"{refused:.1%}")])
    yield from side_by_side(*columns)
    results = tables.results
    ways = results.loc[results["verdict"] == "divergence", "rule"].astype(str).value_counts().index
    allowed = f" * differs from the reference, as allowed ({', '.join(ways)})." if len(ways) else ""
    untested = " - not tested." if len(matrix) < len(ops) * len(targets) else ""
    yield Text(printable(f"Counts are checks.{allowed}{untested}"), "dim")


def _coverage(tables: Tables) -> Iterator[Text]:
    table, targets = coverage(tables), tables.run.targets
    most = {name: int(table[f"max_{name}"].max()) for name in ("length", "rows", "k", "rank")}
    total = int(table["combinations"].sum())
    met = total - int(table["missed_combinations"].map(len).sum())
    yield Text(
        f"Covered: length to {most['length']:,}, rows to {most['rows']:,}, k to {most['k']:,}, "
        f"rank to {most['rank']}; {met:,} of {total:,} op x dtype x size combinations tried."
    )
    reasons = {"slow": "too slow", "crash": "that would crash", "timeout": "that would hang"}
    for target, (_, row) in zip(targets, table.iterrows()):
        gaps = [f"{count(n, 'case')} {reasons[why]}" for why, n in row["not_run"].items()]
        if target["out_of_time"]:
            gaps.insert(0, f"{1 - row['reached'] / row['planned']:.0%} of its plan (out of time)")
        gaps += row["missed"][:_MOST_MISSED]
        if 0 < len(row["missed_combinations"]) <= _MOST_MISSED and not row["missed"]:
            gaps += [f"{op} of {d} in {sizes(band)}" for op, d, band in row["missed_combinations"]]
        if row["missed"][_MOST_MISSED:]:
            gaps.append(f"{len(row['missed']) - _MOST_MISSED} more")
        if gaps:
            yield Text(printable(f"Not reached on {target['name']}: {', '.join(gaps)}."))
        if target["unreduced"]:
            left = count(target["unreduced"], "more failing case")
            yield Text(printable(f"Not reduced on {target['name']}: {left}."))


def _differences(tables: Tables) -> Iterator[Text]:
    if len(tables.run.targets) < 2:
        return
    table = tables.differences
    if shared := int(table["shared"].sum()):
        by_op = table.groupby("op")["differ"].sum().sort_values(ascending=False)
        most = ", ".join(f"{op} {n:,}" for op, n in by_op[by_op > 0].head(3).items())
        where = f" (most in {most})" if most else ""
        yield Text(f"Two targets differ on {by_op.sum():,} of {shared:,} shared cases{where}.")


def _closing(tables: Tables, causes: int) -> Text:
    run = tables.run
    found = count(len(run.news), "new finding" if run.record["baseline"] else "finding")
    found += f" from about {count(causes, 'cause')}" if causes < len(run.news) else ""
    found += f" and {count(len(run.refused), 'new refusal')}" if run.refused else ""
    checks = count(sum(target["checks"] for target in run.targets), "check")
    early = {"fail-fast": ", stopped at the first", "interrupted": ", interrupted"}
    early["done"] = ", shard {}/{}".format(*run.record["shard"]) if run.record["shard"] else ""
    return Text.assemble(
        (found, ("bold green", "bold red", "bold")[run.exit_status]),
        f" in {checks}{early.get(run.record['ending'], '')}, {run.record['seconds']:.0f} s, "
        f"seed {run.record['seed']}. Stored in {printable(str(run.folder))}",
    )
