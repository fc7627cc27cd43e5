"""Everything that the pages say of one target."""

from dataclasses import dataclass

from ...harness.behaviours.probes import Probe
from ...reference_impl.ops import OPS
from ..behaviours import Observed, observed
from ..cells import STATES
from ..coverage import coverage
from ..news import by_importance
from ..snapshot import Record
from ..tables import Tables


@dataclass(frozen=True)
class TargetView:
    name: str
    record: Record
    ops: list[str]
    cells: dict[str, dict[str, Record]]
    """By op and dtype, for every op and dtype of the run."""
    behaviours: dict[Probe, Observed]
    findings: list[Record]
    coverage: Record

    def state_of(self, op: str) -> str:
        """The gravest state among the op's dtypes. A refusal does not hide what was not tested."""
        states = {cell["state"] for cell in self.cells[op].values()}
        gravest = next(state for state in STATES if state in states)
        return "untested" if gravest == "refused" and "untested" in states else gravest

    def findings_in(self, *ops: str) -> list[Record]:
        return [finding for finding in self.findings if finding["op"] in ops]


def target_views(tables: Tables) -> list[TargetView]:
    run, covered = tables.run, coverage(tables)
    examples = tables.smallest_examples(["target", "op", "dtype"], ["divergence"])
    cells: dict[str, dict[str, dict[str, Record]]] = {target["name"]: {} for target in run.targets}
    for cell in tables.cells.reset_index().to_dict("records"):
        key = name, op, dtype = cell["target"], cell["op"], cell["dtype"]
        row = examples.get(key)
        record: Record = {str(column): value for column, value in cell.items()}
        cells[name].setdefault(op, {})[dtype] = record | {
            "example": row is not None and tables.example(row)
        }
    return [
        TargetView(
            target["name"],
            target,
            [op for op in OPS if op in target["dtypes"]],
            cells[target["name"]],
            observed(target),
            by_importance([f for f in run.findings if f["target"] == target["name"]]),
            {str(column): value for column, value in covered.loc[target["name"]].items()},
        )
        for target in run.targets
    ]
