"""How many planted faults a default run finds, how soon, and how well it explains them.

python benchmarks/power.py [SET or KERNEL ...] [--seeds 5] [--whole] [-- RUN OPTIONS]
"""

import argparse
import ast
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import pandas as pd

KERNELS = Path(__file__).parent / "kernels"
_LABELS = {"length": "axis length", "k": "k", "rows": "rows"}


def declared_fault(kernel: Path) -> dict[str, Any] | None:
    """Read without importing: some of these files crash."""
    for node in ast.parse(kernel.read_text()).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "FAULT":
            return ast.literal_eval(node.value)
    return None


def measure(kernel: Path, seed: int, options: list[str]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "run"
        command = [sys.executable, "-m", "tiebreak.cli", "run", "-t", str(kernel)]
        command += ["--seed", str(seed), "--out", str(folder), *options]
        started, first, log = time.perf_counter(), None, []
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as process:
            for line in process.stderr or ():
                log.append(line)
                if first is None and ": in " in line:
                    first = time.perf_counter() - started
        seconds = time.perf_counter() - started
        if process.returncode not in (0, 1):
            raise SystemExit(f"{kernel.name}, seed {seed}:\n{''.join(log)}")
        record = json.loads((folder / "run.json").read_text())
        findings = record["findings"]
        scripts = [[sys.executable, folder / finding["script"]] for finding in findings]
        failing = sum(_shows_fault(script) for script in scripts)
    row = {
        "set": kernel.parent.name,
        "kernel": kernel.stem,
        "seed": seed,
        "seconds": seconds,
        "first": first,
        "checks": record["targets"][0]["checks"],
        "findings": len(findings),
        "causes": len({finding["cause"] for finding in findings}),
        "failing_scripts": failing,
        "failures": sum(finding["failures"] for finding in findings),
        "ids": " ".join(sorted(finding["id"] for finding in findings)),
        "triggers": " | ".join(f"{f['op']} {f['rule']}: {f['trigger']}" for f in findings),
    }
    fault = declared_fault(kernel)
    if fault and findings:
        smallest = min(finding["elements"] for finding in findings)
        row["size_ratio"] = max(smallest, 1) / max(fault["smallest"], 1)
        row["thresholds"] = len(fault["thresholds"])
        row["exact"] = row["unstated"] = 0
        for name, least in fault["thresholds"].items():
            stated = re.findall(
                rf"\b{_LABELS.get(name, name)} (?:>=|from|=) (\d+)", row["triggers"]
            )
            row["exact"] += min(map(int, stated), default=None) == least
            row["unstated"] += not stated
    return row


def _shows_fault(script: list[Any]) -> bool:
    """It must fail by its own check or by the kernel's doing, not by a mistake in the script."""
    ended = subprocess.run(script, capture_output=True, text=True, errors="replace")
    return ended.returncode != 0 and not re.search(r"NameError|SyntaxError|ImportE", ended.stderr)


def report(runs: pd.DataFrame) -> dict[str, object]:
    found, missed = runs[runs["findings"] > 0], runs[runs["findings"] == 0]
    facts: dict[str, object] = {
        "kernels, runs": (runs["kernel"].nunique(), len(runs)),
        "runs with a finding": len(found),
        "seconds a run (median, most)": runs["seconds"].agg(["median", "max"]).round(1).tolist(),
        "checks": runs["checks"].sum(),
    }
    if "size_ratio" not in found or found.empty:
        return facts
    return facts | {
        "missed": [f"{row.kernel}/{row.seed}" for row in missed.itertuples()],
        "seconds to a finding (median, most)": found["first"]
        .agg(["median", "max"])
        .round(2)
        .tolist(),
        "runs reduced to within 2x of the smallest": (found["size_ratio"] <= 2).sum(),
        "thresholds (exact, unstated, all)": found[["exact", "unstated", "thresholds"]]
        .sum()
        .tolist(),
        "scripts (failing, all)": found[["failing_scripts", "findings"]].sum().tolist(),
        "runs with one finding": (found["findings"] == 1).sum(),
        "runs with one cause": (found["causes"] == 1).sum(),
        "kernels with the same ids on every seed": (
            found.groupby("kernel")["ids"].nunique() == 1
        ).sum(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", default=["faulty", "blind", "sound"])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--whole", action="store_true", help="go on after the first finding")
    parser.add_argument("--csv", type=Path, help="write one row for each run here")
    own = sys.argv[1 : sys.argv.index("--")] if "--" in sys.argv else sys.argv[1:]
    arguments, options = parser.parse_args(own), sys.argv[len(own) + 2 :]
    options += [] if arguments.whole else ["--fail-fast"]
    kernels = [
        path
        for path in sorted(KERNELS.glob("*/[!_]*.py"))
        if {path.stem, path.parent.name} & set(arguments.kernels)
    ]
    rows = []
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
        for kernel in kernels:
            rows.append(row := measure(kernel, seed, options))
            sizes = (
                f"x{row.get('size_ratio', 0):.3g} {row.get('exact', 0)}/{row.get('thresholds', 0)}"
            )
            times = f"{row['first'] or 0:.1f}/{row['seconds']:.0f}s"
            scripts = f"{row['failing_scripts']}/{row['findings']}"
            print(kernel.stem, seed, times, sizes, scripts, row["triggers"], flush=True)
            if arguments.csv:
                pd.DataFrame(rows).to_csv(arguments.csv, index=False)
    for name, runs in pd.DataFrame(rows).groupby("set"):
        print(
            f"\n{name}", *(f"{label}: {fact}" for label, fact in report(runs).items()), sep="\n  "
        )


if __name__ == "__main__":
    main()
