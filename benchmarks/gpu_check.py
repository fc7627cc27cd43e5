"""Check and time the reference on a GPU, by both paths, within 8 minutes.

python benchmarks/gpu_check.py                   # every step
python benchmarks/gpu_check.py equality speed    # the steps whose names start so

Exits 0 if every step passed, 1 if one did not, and 2 if this machine cannot run them.
"""

import argparse
import sys
import time
from importlib import metadata, util
from pathlib import Path
from typing import NamedTuple

from gpu_checkout import ROOT, importable
from gpu_steps import PASSED, Steps, run_together

NEEDS = ("cupy", "torch", "pytest")


class Stage(NamedTuple):
    until: float
    """Seconds from the start of the whole check, so that a stage gets what earlier ones left."""
    steps: Steps


def stages(out: Path, seed: int) -> list[Stage]:
    """The huge inputs need the GPU's memory to themselves, and the timings all of the GPU."""

    def script(name: str, *arguments: object) -> list[str]:
        return [str(ROOT / "benchmarks" / f"gpu_{name}.py"), *map(str, arguments)]

    def conformance(name: str, target: str, *more: str) -> Steps:
        name = f"conformance-{name}"
        return {name: script("conformance", target, "--seed", seed, "--out", out / name, *more)}

    together = {
        **conformance("general", "reference:cuda", "--path", "general"),
        **conformance("tuned", "reference:cuda", "--path", "tuned"),
        "equality-general": script("equality", "cupy and general and not test_huge"),
        "equality-tuned": script("equality", "cupy and not general and not test_huge"),
    }
    for target in framework_targets():
        together |= conformance(target.partition(":")[0], target)
    return [
        Stage(220, together),
        Stage(300, {"equality-huge": script("equality", "cupy and test_huge")}),
        Stage(465, {"speed": script("speed", "--out", out / "speed.csv")}),
    ]


def framework_targets() -> list[str]:
    """CuPy and torch, and the others where their CUDA builds are installed."""
    builds = {
        "jax:cuda": ("jax-cuda12-plugin", "jax-cuda13-plugin"),
        "onnxruntime:cuda": ("onnxruntime-gpu",),
    }
    return ["cupy", "torch:cuda"] + [
        target
        for target, names in builds.items()
        if any(any(metadata.distributions(name=name)) for name in names)
    ]


def obstacle() -> str | None:
    from tiebreak.harness.devices import why_no_gpu

    if reason := why_no_gpu():
        return f"this check needs a GPU, and {reason}."
    if missing := [name for name in NEEDS if not util.find_spec(name)]:
        return f"this check needs packages that are not installed: {', '.join(missing)}."
    return None


def main() -> int:
    began = time.monotonic()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("steps", nargs="*", help="only the steps whose names start with these")
    parser.add_argument("--seed", type=int, default=1, help="of the conformance runs")
    parser.add_argument("--out", type=Path, help="a new folder for logs, runs and timings")
    options = parser.parse_args()
    out = options.out or ROOT / "build" / time.strftime("gpu-%Y%m%d-%H%M%S")
    planned, wanted = stages(out, options.seed), tuple(options.steps) or ("",)
    names = [name for stage in planned for name in stage.steps]
    for start in wanted:
        if not any(name.startswith(start) for name in names):
            parser.error(f"no step starts with {start!r}. The steps are: {', '.join(names)}")
    endings: dict[str, str] = {}
    with importable():
        if problem := obstacle():
            parser.exit(2, f"Error: {problem}\n")
        try:
            out.mkdir(parents=True)
        except OSError as error:
            parser.exit(2, f"Error: cannot make the folder {out}: {error.strerror}.\n")
        for until, steps in planned:
            chosen = {name: step for name, step in steps.items() if name.startswith(wanted)}
            endings |= run_together(chosen, began + until, out)
    print(f"\n== {time.monotonic() - began:.0f} s in all. Logs, runs and timings: {out}")
    for name, ending in endings.items():
        print(f"{name:<26}{ending}")
    return int(any(ending != PASSED for ending in endings.values()))


if __name__ == "__main__":
    sys.exit(main())
