"""Timings on a GPU, and whether they meet the goals set for the tuned path."""

from statistics import geometric_mean
from typing import NamedTuple

MEAN_GOALS = {"topk": 2.0, "sort": 1.0, "argsort": 1.0}
WORST_GOAL = 0.8
SMALL_K = 32


class Timing(NamedTuple):
    op: str
    shape: str
    k: int
    dtype: str
    data: str
    general: float
    """Seconds, as are `tuned` and `peer`."""
    tuned: float
    peer: float
    peer_name: str
    share: float
    """Input bytes a second on the tuned path, over the bytes a second that a copy moves."""

    def __str__(self) -> str:
        case = f"{self.op} {self.shape} k={self.k} {self.dtype} {self.data}"
        return (
            f"{case:<44}{self.tuned * 1e6:9.0f} us  tuned {self.peer / self.tuned:6.2f}x  general "
            f"{self.peer / self.general:5.2f}x  {self.peer_name:<18}{self.share:4.0%} of copy"
        )


def judge(timings: list[Timing]) -> tuple[list[str], bool]:
    """The lines of a summary, and whether every goal is met."""
    lines, all_met = [], True
    for op, goal in MEAN_GOALS.items():
        for path in ("general", "tuned"):
            gains = [t.peer / getattr(t, path) for t in timings if t.op == op]
            mean, worst = geometric_mean(gains), min(gains)
            line = f"{op:<8}{path:<8}{len(gains):4} cases: mean {mean:.2f}x, worst {worst:.2f}x"
            if path == "tuned":
                met = mean >= goal and worst >= WORST_GOAL
                line += f"; goals {goal}x and {WORST_GOAL}x: {'met' if met else 'MISSED'}"
                all_met &= met
            lines.append(line)
    few = [t for t in timings if t.op == "topk" and t.k <= SMALL_K]
    for shape in dict.fromkeys(t.shape for t in few):
        share = geometric_mean(t.share for t in few if t.shape == shape)
        lines.append(f"topk {shape}, k <= {SMALL_K}, tuned: {share:.0%} of the copy bandwidth")
    return lines, all_met
