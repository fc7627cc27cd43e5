"""How many publicly reported bugs a default run finds in the release that has them.

python benchmarks/rediscovery.py [TARGET or REPORT ...] [--seeds 1] [--keep DIR] [-- RUN OPTIONS]

A run is given only the target. The environments take about 15 GB.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple


class Report(NamedTuple):
    thread: str
    """On GitHub."""
    target: str
    ops: str
    rules: str
    trigger: str = ""
    dtype: str = ""
    """These four are patterns that a finding must match to be the same bug."""

    def is_(self, finding: dict[str, Any]) -> bool:
        rules = {finding["rule"]: finding["trigger"], **finding["also"]}
        return (
            bool(re.fullmatch(self.ops, finding["op"]))
            and any(re.match(self.dtype, dtype) for dtype in finding["dtypes"])
            and any(
                re.fullmatch(self.rules, rule) and re.search(self.trigger, trigger)
                for rule, trigger in rules.items()
            )
        )


WRONG = "selection|order|values|indices|ties|nan"
SORTS, SPLITS = "(arg)?sort", "(arg)?partition"
REPORTS = (
    Report("pytorch/pytorch#73628", "torch@1.10.1", "kthvalue", "crash|accepts", "k-above-n"),
    Report("pytorch/pytorch#91420", "torch@1.13.1", SORTS, "crash", "broadcast"),
    Report("pytorch/pytorch#111189", "torch@2.1.0", SORTS, f"crash|{WRONG}", r"\d{5}", "int"),
    Report("pytorch/pytorch#184893", "torch:compile@2.13.0", "argm..", WRONG, "", "bool"),
    Report("tensorflow/tensorflow#61452", "tensorflow:litert@2.13.0", "topk", "raises", "k_dtype"),
    Report("tensorflow/tensorflow#77849", "tensorflow@2.16.1", SORTS, WRONG, "subnormal"),
    Report("tensorflow/tensorflow#119359", "tensorflow@2.19.0", "sort", WRONG, "NaN"),
    Report("tensorflow/tensorflow#118647", "tensorflow:xla@2.22.1", "argm..", WRONG, "NaN"),
    Report("jax-ml/jax#22137", "jax@0.4.30", SPLITS, WRONG, "", "uint"),
    Report("jax-ml/jax#40338", "jax@0.4.30", SPLITS, WRONG, "least", "int"),
    Report("ml-explore/mlx#2665", "mlx@0.29.2", SORTS, WRONG, "NaN"),
    Report("ml-explore/mlx#4332", "mlx@0.32.0", SORTS, WRONG, "mapped"),
    Report("ml-explore/mlx#4113", "mlx@0.32.0", SPLITS, "shape", "mapped"),
    Report("ml-explore/mlx#4114", "mlx@0.32.0", ".*_grad", "raises", "twice"),
    Report("PaddlePaddle/Paddle#79799", "paddle@3.3.1", "topk", "accepts", "k-above-n"),
)


def findings(target: str, seed: int, folder: Path, options: list[str]) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "tiebreak.cli", "run", "-t", target, "--seed", str(seed)]
    done = subprocess.run([*command, "--out", folder, *options], capture_output=True, text=True)
    if done.returncode not in (0, 1):
        print(f"{target} could not be run:", *done.stderr.splitlines()[-2:], sep="\n  ")
        return []
    return json.loads((folder / "run.json").read_text())["findings"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="parts of targets' names, or numbers of reports")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="keep the run folders here")
    own = sys.argv[1 : sys.argv.index("--")] if "--" in sys.argv else sys.argv[1:]
    arguments, options = parser.parse_args(own), sys.argv[len(own) + 2 :]
    only = arguments.only or [""]
    chosen = [r for r in REPORTS if any(part in r.target or part in r.thread for part in only)]
    found = 0
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
            for target in dict.fromkeys(report.target for report in chosen):
                folder = (arguments.keep or Path(scratch)) / f"{target}-{seed}"
                made = findings(target, seed, folder, options)
                for report in (each for each in chosen if each.target == target):
                    same = next(filter(report.is_, made), None)
                    found += same is not None
                    said = "{id} {op} {rule}: {trigger}".format(**same) if same else "MISSED"
                    print(report.thread, target, f"seed {seed}:", said, flush=True)
    print(f"Found {found} of {len(chosen) * arguments.seeds}.")


if __name__ == "__main__":
    main()
