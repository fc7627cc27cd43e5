"""Reading a contract from the plain data that a worker sends, and refusing what is wrong in it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..adapters.dialects import DIALECTS
from ..reference_impl.dtypes import FLOATS, INTEGERS, NAMES
from ..reference_impl.ops import OPS, Op
from ..suites.domain import MAX_RANK, REFUSALS, Domain
from ..suites.layouts import KINDS
from ..suites.sizes import UNBOUNDED, SizeSet
from .contract import NANS, SUBNORMALS, TIES, TOPICS, ZEROS, Contract, Order, Source, Terms
from .errors import TiebreakError, unknown

Reader = Callable[[str, Any], Any]
_DIRECTIONS = {"descending": True, "largest": True, "ascending": False, "smallest": False}


def _wrong(key: str, value: Any, wanted: str) -> TiebreakError:
    return TiebreakError(f"CONTRACT key {key!r} must be {wanted}, not {value!r}.")


def _one_of(choices: Iterable[Any]) -> Reader:
    def read(key: str, value: Any) -> Any:
        if value not in list(choices):
            raise unknown(f"value for CONTRACT key {key!r}:", value, choices)
        return value

    return read


def _some_of(choices: Sequence[Any], may_be_empty: bool = False) -> Reader:
    def read(key: str, value: Any) -> tuple[Any, ...]:
        values = value if isinstance(value, list) else [value]
        if not (values or may_be_empty):
            raise _wrong(key, value, "a list with at least one entry")
        given = [_one_of(choices)(key, each) for each in values]
        return tuple(choice for choice in choices if choice in given)

    return read


def _count(key: str, value: Any) -> int:
    if type(value) is not int or value < 0:
        raise _wrong(key, value, "a whole number from 0 up")
    return value


def _table(key: str, value: Any, known: Iterable[str] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _wrong(key, value, "a dict")
    for name in value:
        if known is not None and name not in known:
            raise unknown(f"key in {key}:", name, known)
    return value


def _sizes(key: str, value: Any) -> SizeSet:
    if not isinstance(value, dict):
        listed = value if isinstance(value, list) else [value]
        members = sorted({_count(key, each) for each in listed})
    else:
        _table(f"CONTRACT[{key!r}]", value, ("min", "max", "multiple_of", "power_of_two"))
        sizes = SizeSet(
            _count(key, value.get("min", int(key == "ranks"))),
            _count(key, value.get("max", UNBOUNDED)),
            max(1, _count(key, value.get("multiple_of", 1))),
        )
        if not value.get("power_of_two") and sizes.at_least(0) is not None:
            return sizes
        members = [1 << e for e in range(62) if 1 << e in sizes]
    if not members:
        raise _wrong(key, value, "a set of sizes with at least one member")
    return SizeSet(members[0], members[-1], members=tuple(members))


def _axes(key: str, value: Any) -> str | tuple[int, ...]:
    if isinstance(value, str):
        return _one_of(("any", "last", "first"))(key, value)
    return _some_of(range(-MAX_RANK, MAX_RANK))(key, value)


def _layouts(key: str, value: Any) -> tuple[str, ...]:
    given = set(_some_of(KINDS)(key, value))
    given |= {"padded"} if "stepped" in given else set()
    given |= {"fortran"} if "permuted" in given else set()
    if given != {"fortran"}:  # the others cannot always be told from a contiguous array
        given.add("contiguous")
    return tuple(kind for kind in KINDS if kind in given)


def _directions(key: str, value: Any) -> tuple[bool, ...]:
    return tuple(sorted({_DIRECTIONS[name] for name in _some_of(list(_DIRECTIONS))(key, value)}))


def _options(key: str, value: Any) -> tuple[tuple[str, tuple[Any, ...]], ...]:
    for name, choices in _table(key, value).items():
        scalars = isinstance(choices, list) and all(isinstance(c, str | int) for c in choices)
        if not (scalars and choices):
            raise _wrong(key, value, "a dict of lists of strings, integers or bools")
        for choice in choices if name in ("ties", "unsorted") else ():
            _PROMISE_KEYS[name](name, choice)
    return tuple((name, tuple(choices)) for name, choices in value.items())


def _seconds(key: str, value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 60:
        raise _wrong(key, value, "a number of seconds from 0 to 60")
    return float(value)


def _when(op: Op, keys: dict[str, Any], widened: bool) -> tuple[tuple[str, Any, Domain], ...]:
    entries, options = keys.get("when", []), keys.get("options", {})
    if not isinstance(entries, list):
        raise _wrong("when", entries, "a list of dicts")
    found = []
    for entry in entries:
        _table("CONTRACT['when']", entry, ("option", "is", "also_try", *_DOMAIN_KEYS))
        name = _one_of(options)("option", entry.get("option"))
        value = _one_of(options[name])("is", entry.get("is"))
        wider = _PROMISE_KEYS["also_try"]("also_try", entry.get("also_try", {}))
        found.append((name, value, _domain(op, _EVERYTHING | entry | (wider if widened else {}))))
    return tuple(found)


def _sources(key: str, value: Any) -> dict[str, Source]:
    sources = {}
    for topic, source in _table("CONTRACT['sources']", value, TOPICS).items():
        if set(_table(key, source)) != {"says", "url"}:
            raise _wrong(key, source, "a dict of dicts with 'says' and 'url'")
        sources[topic] = Source(str(source["says"]), str(source["url"]))
    return sources


_FLAG = _one_of((True, False))
# Each key that shapes the domain: its field there, and how it is read.
_DOMAIN_KEYS: dict[str, tuple[str, Reader]] = {
    "dtypes": ("dtypes", _some_of(NAMES)),
    **{key: (key, _sizes) for key in ("ranks", "lengths", "rows", "k")},
    "axes": ("axes", _axes),
    "axis_none": ("flat", _FLAG),
    "layouts": ("layouts", _layouts),
    "directions": ("descending", _directions),
    "sorted": ("sorted", _some_of((True, False))),
    "stable": ("stable", _some_of((False, True))),
    "empty": ("empty", _FLAG),
    "max_elements": ("max_elements", _count),
    "options": ("options", _options),
    "refuses": ("refuses", _some_of(REFUSALS, may_be_empty=True)),
    "compile_seconds": ("compile_seconds", _seconds),
}
_EVERYTHING = {"dtypes": list(NAMES), "ranks": {"min": 0}, "axis_none": True}
_PROMISE_KEYS: dict[str, Reader] = {
    "ties": _one_of(TIES),
    "nan": _one_of(NANS),
    "zeros": _one_of(ZEROS),
    "subnormals": _one_of(SUBNORMALS),
    "returns": _one_of(("both", "values", "indices")),
    "unsorted": _one_of(("any", "by-index")),
    "index_dtype": _one_of(INTEGERS),
    "sources": _sources,
    "also_try": lambda key, value: _table("CONTRACT['also_try']", value, _DOMAIN_KEYS),
}
_OP_KEYS = (*_DOMAIN_KEYS, *_PROMISE_KEYS, "when")


def read_contract(data: Any, ops: Iterable[str]) -> Contract:
    """The terms of each op in `ops`. Keys under `data["ops"][op]` override those at the top."""
    _table("CONTRACT", data, (*_OP_KEYS, "ops", "arrays", "dialect"))
    _one_of(("numpy", "torch", "cupy"))("arrays", data.get("arrays", "numpy"))
    layers = [data]
    if "dialect" in data:
        layers.insert(0, DIALECTS[_one_of(DIALECTS)("dialect", data["dialect"])])
    for name, own in _table("CONTRACT['ops']", data.get("ops", {}), OPS).items():
        _table(f"CONTRACT['ops'][{name!r}]", own, _OP_KEYS)
    contract = {}
    for name in ops:
        keys: dict[str, Any] = {"dtypes": ["float32"]}
        for layer in layers:
            # Which of several equal elements is the k-th is a promise apart from top-k's.
            keys |= {k: v for k, v in layer.items() if (k, OPS[name].picks) != ("ties", "nth")}
            keys |= layer.get("ops", {}).get(name, {})
        if data.get("arrays") == "torch":  # which has no negative strides
            wanted = _layouts("layouts", keys.get("layouts", list(KINDS)))
            keys["layouts"] = [kind for kind in wanted if kind != "reversed"]
        contract[name] = _terms(OPS[name], keys)
    return contract


def _domain(op: Op, keys: dict[str, Any]) -> Domain:
    fields = {
        name: read(key, keys[key]) for key, (name, read) in _DOMAIN_KEYS.items() if key in keys
    }
    if op.is_gradient:
        fields["dtypes"] = tuple(name for name in fields["dtypes"] if name in FLOATS)
    if op.descending is not None:
        fields["descending"] = (op.descending,)
    if "sorted" not in op.parameters:
        fields["sorted"] = (True,)
    if "stable" not in op.parameters:
        fields["stable"] = (False,)
    return Domain(**fields)


def _terms(op: Op, keys: dict[str, Any]) -> Terms:
    promises = {key: read(key, keys[key]) for key, read in _PROMISE_KEYS.items() if key in keys}
    returns = promises.pop("returns", "both")
    sent = keys | promises.pop("also_try", {})
    return Terms(
        op,
        replace(_domain(op, sent), when=_when(op, sent, widened=True)),
        replace(_domain(op, keys), when=_when(op, sent, widened=False)),
        (returns,) if returns != "both" and op.name == "topk" else op.outputs,
        Order(**{key: promises.pop(key) for key in Order._fields if key in promises}),
        **promises,
    )
