"""A finding's standalone script. Its check is plain Python, and shares no code with the judge."""

import os
import re
import sys
import textwrap
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ml_dtypes
import numpy as np

from ... import adapters
from ...reference_impl.dtypes import INFINITY_BITS
from ...suites.case import Case
from ...suites.cotangents import cotangent
from ...suites.layouts import CONTIGUOUS
from ..judge.ranking import nans_of, subnormals_of
from ..target import Target
from ..text import printable
from ..worker import Greeting, winning_value
from .excerpt import Excerpt
from .literals import array_source, value_source
from .promise import promise_words
from .sighting import Sighting

if TYPE_CHECKING:
    import jinja2

_ADAPTERS = Path(adapters.__file__).parent
_CALLERS = {"torch": "call_with_tensors", "cupy": "call_with_cupy"}
_MODULES = {
    "Path": "from pathlib import Path",
    **{name: f"import {name}" for name in ("faulthandler", "math", "os", "sys", "ml_dtypes")},
    "np": "import numpy as np",
}


@cache
def _template() -> "jinja2.Template":
    import jinja2

    text = Path(__file__).with_name("script.py.jinja").read_text(encoding="utf-8")
    return jinja2.Template(
        text, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )


def write_script(
    path: Path, record: dict[str, Any], sighting: Sighting, target: Target, greeting: Greeting
) -> None:
    case, reply, verdict = sighting.trial
    cases, terms, excerpt = [*sighting.earlier, case], greeting.contract[case.call.op], Excerpt()
    caller = _CALLERS.get(greeting.contract_data.get("arrays", ""))
    if caller:
        excerpt.add(_ADAPTERS / f"{greeting.contract_data['arrays']}_arrays.py", [caller])
    if target.path:
        excerpt.add(_ADAPTERS / "loading.py", ["import_kernel"])
    else:
        excerpt.add(Path(greeting.file), {each.call.op for each in cases})
    # A kernel may read or write past its input, so there the memory around it matters too.
    placed = [bool(target.path) or each.layout != CONTIGUOUS for each in cases]
    if any(placed):
        excerpt.add(_ADAPTERS / "memory.py", ["place"])
    steps = [
        _step(each, number, placed[number], caller, "kernel." if target.path else "")
        for number, each in enumerate(cases)
    ]
    flat = case.x.reshape(-1)
    flushed = terms.order.subnormals == "flushed" and subnormals_of(flat) is not None
    body = _template().render(
        definitions=excerpt.definitions,
        kernel=target.path and _kernel_location(target.path, path),
        steps=steps,
        case=case,
        call=case.call,
        rule=verdict.rule,
        picks=terms.op.picks,
        outputs=terms.outputs,
        order=terms.order,
        ties=terms.ties_of(case) if verdict.rule == "ties" else "any",
        by_index=terms.unsorted_of(case) == "by-index" and not case.call.sorted,
        index_dtype=terms.index_dtype_of(case),
        has_nan=nans_of(flat) is not None,
        least_normal=float(ml_dtypes.finfo(flat.dtype).smallest_normal) if flushed else None,
        ordered_zeros=terms.order.zeros == "ordered" and flat.dtype in INFINITY_BITS,
        placed=placed[-1],
        tries=sighting.tries,
        watchdog=max(5, round(reply.seconds)),
        exits_quietly=reply.message.startswith("the process exited with status 0"),
    )
    imports = [line for name, line in _MODULES.items() if re.search(rf"(?<![\w.]){name}[.(]", body)]
    opening = _import_lines(target, [*imports, *excerpt.imports], list(excerpt.preparations))
    text = "\n".join([*_header(record, greeting), "", *opening, body])
    path.write_text(text.rstrip() + "\n", encoding="utf-8")


def _header(record: dict[str, Any], greeting: Greeting) -> list[str]:
    """Comments only, so that nothing a target says can become code."""
    title = f"{record['target']} {greeting.version}".strip()
    facts = (
        f"{title}, {record['op']}: {record['summary']}.",
        f"When: {record['trigger']}",
        f"Got: {record['got']}",
        f"Due: {record['due']}",
        f"Promise: {promise_words(record['promise'])}",
    )
    lines = ["Fails while this fault shows, and exits 0 once it is fixed.", ""]
    for fact in facts:
        lines += textwrap.wrap(
            printable(fact),
            98,
            subsequent_indent=" " * 4,
            break_long_words=False,
            break_on_hyphens=False,
        )
    return [f"# {line}".rstrip() for line in lines]


def _import_lines(target: Target, imports: list[str], preparations: list[str]) -> list[str]:
    settings = [f"os.environ.setdefault({k!r}, {v!r})" for k, v in target.environment]
    imports = sorted({*imports, *["import os"] * bool(settings)}, key=lambda s: (s[0] == "f", s))
    standard = [
        line for line in imports if line.split()[1].split(".")[0] in sys.stdlib_module_names
    ]
    groups = (standard, settings + preparations, [line for line in imports if line not in standard])
    return [line for group in groups if group for line in (*group, "")]


def _kernel_location(kernel: Path, script: Path) -> str:
    """Source for the kernel's path that spells out no home folder."""
    kernel, folder, home = kernel.resolve(), script.parent.resolve(), Path.home().resolve()
    if kernel.is_relative_to(home) and not folder.is_relative_to(home):
        return f"Path.home() / {str(kernel.relative_to(home))!r}"
    return f"Path(__file__).resolve().parent / {os.path.relpath(kernel, folder)!r}"


def _step(case: Case, number: int, placed: bool, caller: str | None, prefix: str) -> dict[str, str]:
    """The statements that make one call's input, and the expression that makes the call."""
    x, call, layout = case
    setup = [array_source("x", x, f"x{number}")]
    if placed:
        fill = value_source(np.full(1, winning_value(x.dtype, call.descending), x.dtype)[0])
        strides = list(layout.strides(x.shape))
        setup.append(f"x = place(x, strides={strides}, offset={layout.offset}, fill={fill})")
    # A kernel file chooses its own parameter names.
    by_name = not prefix
    arguments = [f"{name}={v!r}" if by_name else repr(v) for name, v in call.arguments().items()]
    if case.op.is_gradient:
        setup.append(array_source("cotangent", cotangent(case), f"cotangent{number}"))
        arguments.append("cotangent=cotangent" if by_name else "cotangent")
    arguments += [f"{name}={value!r}" for name, value in call.options]
    opening = f"{caller}({prefix}{call.op}, " if caller else f"{prefix}{call.op}("
    return {"setup": "\n".join(setup), "call": f"{opening}{', '.join(['x', *arguments])})"}
