"""Writing results.parquet, a row group at a time."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from .results import Result

_ROW_GROUP = 1 << 15
_TYPES = {
    "case": pa.uint64(),
    "call": pa.uint64(),
    "answer": pa.uint64(),
    "descending": pa.bool_(),
    "seconds": pa.float32(),
    **dict.fromkeys(("serial", "length", "rows", "k"), pa.int64()),
    **dict.fromkeys(("rank", "axis"), pa.int8()),
}
_SCHEMA = pa.schema(
    [
        ("target", pa.string()),
        *((name, _TYPES.get(name, pa.string())) for name in Result._fields),
        ("check", pa.bool_()),
    ]
)


class ResultsFile:
    def __init__(self, path: Path) -> None:
        self._writer = pq.ParquetWriter(path, _SCHEMA, compression="zstd")
        self._target = ""
        self._waiting: list[Result] = []
        self._judged = np.empty(0, np.uint64)
        self.checks: dict[str, int] = {}
        """For each target, the distinct calls whose output was judged, as far as is written."""

    def add(self, target: str, results: list[Result]) -> None:
        if target != self._target:
            self.flush()
            self._target, self._judged = target, np.empty(0, np.uint64)
        self._waiting += results
        if len(self._waiting) >= _ROW_GROUP:
            self.flush()

    def flush(self) -> None:
        results, self._waiting = self._waiting, []
        if not results:
            return
        columns = dict(zip(Result._fields, zip(*results)))
        check = self._first_of_their_kind(columns["call"], columns["answer"])
        self.checks[self._target] = len(self._judged)
        table = {"target": [self._target] * len(results), **columns, "check": check}
        self._writer.write_table(pa.table(table, schema=_SCHEMA))

    def _first_of_their_kind(self, calls: tuple[int, ...], answers: tuple[int, ...]) -> np.ndarray:
        answered = np.flatnonzero(np.array(answers, np.uint64))
        distinct, first = np.unique(np.array(calls, np.uint64)[answered], return_index=True)
        places = self._judged.searchsorted(distinct)
        new = places == self._judged.searchsorted(distinct, "right")
        self._judged = np.insert(self._judged, places[new], distinct[new])
        check = np.zeros(len(calls), bool)
        check[answered[first[new]]] = True
        return check

    def close(self) -> None:
        self.flush()
        self._writer.close()
