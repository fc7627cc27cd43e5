"""Writing and reading results.parquet.

While a run is incomplete it is a folder of parts, each written whole or not at all, which pandas
opens just the same. At the end they are joined into one file.
"""

import contextlib
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from .errors import TiebreakError
from .results import Result
from .stored_run import RESULTS

_JOINING = "results.parts"
"""Where the parts are at the moment when the one file takes their name."""
_ROW_GROUP = 1 << 17
_TYPES = {
    "case": pa.uint64(),
    "call": pa.uint64(),
    "answer": pa.uint64(),
    "descending": pa.bool_(),
    "seconds": pa.float32(),
    **dict.fromkeys(("serial", "length", "rows", "k"), pa.int64()),
    **dict.fromkeys(("rank", "axis"), pa.int8()),
}
SCHEMA = pa.schema(
    [
        ("target", pa.string()),
        *((name, _TYPES.get(name, pa.string())) for name in Result._fields),
        ("check", pa.bool_()),
    ]
)


def as_table(target: str, results: Sequence[Result]) -> pa.Table:
    columns = dict(zip(Result._fields, zip(*results)))
    unmarked = np.zeros(len(results), bool)
    return pa.table({"target": [target] * len(results), **columns, "check": unmarked}, SCHEMA)


class Checks:
    """Marks the first judged output of each distinct call on one target."""

    def __init__(self) -> None:
        self._judged = np.empty(0, np.uint64)

    def __len__(self) -> int:
        return len(self._judged)

    def mark(self, table: pa.Table) -> pa.Table:
        answered = np.flatnonzero(table["answer"].to_numpy())
        distinct, first = np.unique(table["call"].to_numpy()[answered], return_index=True)
        places = self._judged.searchsorted(distinct)
        new = places == self._judged.searchsorted(distinct, "right")
        self._judged = np.insert(self._judged, places[new], distinct[new])
        check = np.zeros(len(table), bool)
        check[answered[first[new]]] = True
        return _with_column(table, "check", pa.array(check))


def renamed(table: pa.Table, ids: Mapping[tuple[str, str], str]) -> pa.Table:
    """With the finding that `ids` gives for a target and an id, in place of that id."""
    if not ids or table["finding"].null_count == len(table):
        return table
    pairs = zip(table["target"].to_pylist(), table["finding"].to_pylist())
    findings = [found and ids.get((target, found), found) for target, found in pairs]
    return _with_column(table, "finding", pa.array(findings, pa.string()))


def _with_column(table: pa.Table, name: str, column: pa.Array) -> pa.Table:
    return table.set_column(table.schema.get_field_index(name), name, column)


class Parts:
    """The results of a run that is under way."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / RESULTS
        if (folder / _JOINING).is_dir():  # the last run ended while joining them
            if self._path.exists():
                shutil.rmtree(folder / _JOINING)
            else:
                (folder / _JOINING).rename(self._path)
        if self._path.is_file():
            (folder / _JOINING).mkdir()
            self._path.rename(folder / _JOINING / "000000.parquet")
            (folder / _JOINING).rename(self._path)
        self._path.mkdir(exist_ok=True)
        self._count = max((int(path.stem) + 1 for path in _files(folder)), default=0)
        if not self._count:
            self.add(SCHEMA.empty_table())

    def add(self, table: pa.Table) -> None:
        _write(self._path / ".part", [table]).replace(self._path / f"{self._count:06}.parquet")
        self._count += 1

    def join(self, ids: Mapping[tuple[str, str], str]) -> None:
        tables = (renamed(table, ids) for table in batches(self._folder))
        whole = _write(self._folder / f".{RESULTS}", tables)
        self._path.rename(self._folder / _JOINING)
        whole.rename(self._path)
        shutil.rmtree(self._folder / _JOINING)


def _write(path: Path, tables: Iterable[pa.Table]) -> Path:
    try:
        with pq.ParquetWriter(path, SCHEMA, compression="zstd") as writer:
            waiting = SCHEMA.empty_table()
            for table in tables:
                waiting = pa.concat_tables([waiting, table])
                if len(waiting) >= _ROW_GROUP:
                    writer.write_table(waiting)
                    waiting = SCHEMA.empty_table()
            writer.write_table(waiting)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return path


def _files(folder: Path) -> list[Path]:
    path = folder / RESULTS
    if not path.exists() and (folder / _JOINING).is_dir():
        path = folder / _JOINING
    return sorted(path.glob("[0-9]*.parquet")) if path.is_dir() else [path]


@contextlib.contextmanager
def _opened(path: Path, **options: object) -> Iterator[pq.ParquetFile]:
    try:
        if not pq.read_schema(path).equals(SCHEMA):
            raise ValueError("it does not have the columns of a run's results")
        with pq.ParquetFile(path, **options) as file:
            yield file
    except (OSError, ValueError, pa.ArrowException) as error:
        raise TiebreakError(f"{path} is missing or damaged: {error}") from None


def batches(folder: Path) -> Iterator[pa.Table]:
    """A run's results, a piece at a time."""
    for path in _files(folder):
        with _opened(path) as file:
            yield from map(file.read_row_group, range(file.num_row_groups))


def by_target(folder: Path, target: str) -> Iterator[pa.Table]:
    for table in batches(folder):
        if len(part := table.filter(pc.equal(table["target"], pa.scalar(target)))):
            yield part


def read_results(folder: Path, columns: Sequence[str] | None = None) -> pa.Table:
    """A run's results, complete or not, with text as dictionaries."""
    words, tables = [field.name for field in SCHEMA if field.type == pa.string()], []
    for path in _files(folder) or [folder / RESULTS]:
        with _opened(path, read_dictionary=words) as file:
            tables.append(file.read(columns and list(columns)))
    return pa.concat_tables(tables)
