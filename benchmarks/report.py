"""`tiebreak report` at scale: one run of 5 million checks, then a year of nightly runs.

python benchmarks/report.py [--checks N] [--days N] [--from RUN] [--keep DIR]

The input is a real run, grown: its targets are cloned up to 15, and its cases are repeated under
new ids, with new examples. The year is that run, after 364 earlier run.json files in which
releases change and findings come and go.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tiebreak.harness.results_file import SCHEMA, read_results

TIEBREAK = [sys.executable, "-m", "tiebreak.cli"]
TARGETS = 15
ROW_GROUP = 1 << 15


def grow(real: Path, out: Path, checks: int) -> None:
    record = json.loads((real / "run.json").read_text())
    results = read_results(real).cast(SCHEMA)
    shutil.copytree(real / "repro", out / "repro")
    sources = [record["targets"][n % len(record["targets"])] for n in range(TARGETS)]
    repeats = -(-checks // sum(target["checks"] for target in sources))
    targets, findings = [], []
    with pq.ParquetWriter(out / "results.parquet", SCHEMA, compression="zstd") as writer:
        for number, source in enumerate(sources):
            name = f"{source['family']}@{number}"
            own = results.filter(pc.equal(results["target"], source["name"]))
            copies = pa.concat_tables(repeated(own, name, n) for n in range(repeats))
            writer.write_table(copies, row_group_size=ROW_GROUP)
            verdicts = {verdict: n * repeats for verdict, n in source["verdicts"].items()}
            counts = {"checks": source["checks"] * repeats, "verdicts": verdicts}
            targets.append(source | {"name": name} | counts)
            findings += [
                finding | {"target": name, "failures": finding["failures"] * repeats}
                for finding in record["findings"]
                if finding["target"] == source["name"]
            ]
    grown = record | {"targets": targets, "findings": findings}
    (out / "run.json").write_text(json.dumps(grown, indent=1))


def repeated(table: pa.Table, name: str, repeat: int) -> pa.Table:
    mask = np.uint64(repeat * 0x9E3779B97F4A7C15 % 2**64)
    opening = f'{{"copy": "{name} {repeat}", '
    columns = dict(zip(table.column_names, table.columns)) | {
        "target": pa.repeat(name, len(table)),
        "case": table["case"].to_numpy() ^ mask,
        "call": table["call"].to_numpy() ^ mask,
        "example": pc.replace_substring(table["example"], "{", opening, max_replacements=1),
    }
    return pa.table(columns, schema=SCHEMA)


def earlier_runs(last: Path, out: Path, days: int) -> list[Path]:
    record = json.loads((last / "run.json").read_text())
    began, folders = datetime.fromisoformat(record["began"]), []
    for back in range(1, days):
        targets = [
            target | dict.fromkeys(("version", "revision"), f"1.{(days - back + 9 * n) // 60}")
            for n, target in enumerate(record["targets"])
        ]
        findings = [f for n, f in enumerate(record["findings"]) if (back + 13 * n) % 200 > 30]
        day = {"began": (began - timedelta(back)).isoformat(), "seed": back}
        folders.append(out / str(back))
        folders[-1].mkdir(parents=True)
        text = json.dumps(record | day | {"targets": targets, "findings": findings})
        (folders[-1] / "run.json").write_text(text)
    return folders


def measure(label: str, folders: list[Path], site: Path) -> None:
    started = time.perf_counter()
    process = subprocess.Popen([*TIEBREAK, "report", *folders, "--out", site])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("report failed")
    sizes = [path.stat().st_size for path in site.rglob("*") if path.is_file()]
    first = sum(path.stat().st_size for path in (site / "index.html", *site.glob("assets/*")))
    print(
        f"{label}: {time.perf_counter() - started:.1f} s "
        f"({usage.ru_utime + usage.ru_stime:.1f} s of CPU), {usage.ru_maxrss * 1024 / 1e9:.2f} GB; "
        f"first page {first / 1e3:.0f} kB, {len(sizes)} files of {sum(sizes) / 1e6:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checks", type=int, default=5_000_000)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--from", dest="real", type=Path, help="default: a new `tiebreak run`")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the runs and sites in")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        real = options.real or work / "real"
        if options.real is None:
            subprocess.run([*TIEBREAK, "run", "--seed", "1", "--out", real], capture_output=True)
        grow(real, work / "grown", options.checks)
        record = json.loads((work / "grown" / "run.json").read_text())
        checks = sum(target["checks"] for target in record["targets"])
        label = f"{checks:,} checks, {TARGETS} targets, {len(record['findings'])} findings"
        measure(label, [work / "grown"], work / "site")
        year = [*earlier_runs(work / "grown", work / "days", options.days), work / "grown"]
        measure(f"{len(year)} such runs", year, work / "year")


if __name__ == "__main__":
    main()
