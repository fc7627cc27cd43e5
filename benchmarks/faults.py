"""Run the scripts of docs/faults.md, and say how each ends.

python benchmarks/faults.py
"""

import re
import subprocess
import sys
from pathlib import Path

from tiebreak.harness.targets import resolve

PAGE = Path(__file__).parent.parent / "docs" / "faults.md"


def main() -> None:
    endings = []
    for section in PAGE.read_text(encoding="utf-8").split("\n### ")[1:]:
        for script in re.findall(r"```python\n(.*?)```", section, re.S):
            python = resolve("mxnet").python if "import mxnet" in script else sys.executable
            ended = subprocess.run([str(python), "-c", script], capture_output=True, text=True)
            errors = re.findall(r"^[\w.]*Error\b.*", ended.stderr, re.M)[-1:]
            endings.append(ended.returncode)
            said = f"{errors or ended.returncode}"[:110] if ended.returncode else "PASSES"
            print(f"{section.splitlines()[0]}: {said}", flush=True)
    print(f"{sum(map(bool, endings))} of {len(endings)} scripts fail.")


if __name__ == "__main__":
    main()
