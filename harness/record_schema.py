"""The shape of run.json, by which a damaged one is told. It may hold further keys."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict

from .behaviours.record import Behaviour
from .findings.picture import Picture

_Count = Annotated[int, Field(ge=0)]
_Id = Annotated[str, Field(pattern=r"^[0-9a-f]{6}$")]


class _Promise(TypedDict):
    kind: Literal["explicit", "implied"]
    says: str
    url: str


class _Machine(TypedDict):
    system: str
    architecture: str
    cpu_features: list[str]
    cores: int
    python: str
    numpy: str


class _Finding(TypedDict):
    id: _Id
    cause: _Id
    target: str
    op: str
    dtypes: list[str]
    verdict: Literal["violation", "crash", "timeout"]
    rule: str
    summary: str
    trigger: str
    kind: str
    nature: str
    also: dict[str, str]
    promise: _Promise
    elements: _Count
    call: str
    input: str
    got: str
    due: str
    picture: Picture
    failures: _Count
    found_after: float
    script: Annotated[str, Field(pattern=r"^repro/[^/\x00]+\.py$")]
    inputs: Annotated[str, Field(pattern=r"^repro/[^/\x00]+\.npz$")]
    calls: list[dict[str, Any]]
    tries: int
    seen: list[dict[str, Any]]
    edges: list[int]
    machine: NotRequired[_Machine]
    status: NotRequired[Literal["known", "spread", "new"]]
    news: NotRequired[str]
    reason: NotRequired[str]
    link: NotRequired[str]


class _Recalled(TypedDict):
    id: str
    op: str
    summary: str
    outcome: Literal["fixed", "unconfirmed", "fails", "moved"]


class _Refusal(TypedDict):
    op: str
    dtype: str
    call: str
    why: str


class _Target(TypedDict):
    name: str
    family: str
    version: str
    revision: str
    kernel_file: bool
    threads: int | None
    seconds: float
    finished: bool
    out_of_time: bool
    planned: dict[str, _Count | None]
    checks: _Count
    verdicts: dict[str, _Count]
    unreduced: _Count
    dtypes: dict[str, list[str]]
    layouts: list[str]
    contract: dict[str, Any]
    behaviours: list[Behaviour]
    answered: str
    recalled: list[_Recalled]
    refused: list[_Refusal]


class _Skipped(TypedDict):
    name: str
    reason: str
    error: bool


@with_config(ConfigDict(extra="forbid", strict=True))
class _Options(TypedDict):
    profile: str
    ops: list[str]
    dtypes: list[str]
    cases: int | None
    time: float | None
    max_elements: int | None
    timeout: float | None
    jobs: int


class _Gone(TypedDict):
    id: str
    target: str
    op: str
    summary: str


class _TargetRefusal(_Refusal):
    target: str


class _Baseline(TypedDict):
    fixed: list[_Gone]
    unconfirmed: list[_Gone]
    refused: list[_TargetRefusal]


@with_config(ConfigDict(strict=True))
class _Record(TypedDict):
    seed: _Count
    tiebreak: str
    began: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00$")]
    seconds: float
    options: _Options
    shard: (
        Annotated[list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=2, max_length=2)]
        | None
    )
    requested: list[str]
    named: bool
    plan: str
    machine: _Machine
    complete: bool
    ending: Literal["done", "fail-fast", "interrupted", "partial"]
    gaps: NotRequired[list[str]]
    targets: list[_Target]
    skipped: list[_Skipped]
    findings: list[_Finding]
    baseline: _Baseline | None
    baseline_digest: NotRequired[str]


RECORD_SCHEMA = TypeAdapter(_Record)
