"""The template environment. Whatever is written into a page is escaped, controls spelt out."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ...harness.behaviours.probes import SIZES
from ...harness.behaviours.record import TOO_LARGE
from ...harness.text import printable
from ..behaviours import SUBJECTS, at_sizes, title_of
from ..cells import STATES
from ..changes import KINDS
from ..exports.badges import badge_path
from ..lines import count
from ..public import is_web, slug
from .plots import HEIGHT, WIDTH
from .porting import FREEDOMS

GLYPHS = {
    "fails": "✕",
    "differs": "≈",
    "passes": "✓",
    "refused": "⊘",
    "untested": "?",
    "absent": "·",
}


def target_page(name: str) -> str:
    return f"targets/{slug(name)}.html"


def finding_file(name: str, identity: str, suffix: str = "html") -> str:
    return f"findings/{slug(name)}/{slug(identity)}.{suffix}"


def porting_page(source: str, destination: str) -> str:
    return f"porting/{slug(source)}/{slug(destination)}.html"


def share(part: int, whole: int) -> str:
    """A percentage that is 0 or 100 only if it is exactly that."""
    percent = 100 * part / max(whole, 1)
    return "<1%" if 0 < percent < 1 else ">99%" if 99 < percent < 100 else f"{percent:.0f}%"


def _source(text: str) -> Markup:
    """Text in which line breaks and spaces matter."""
    return escape("".join(c if c in "\n " else printable(c) for c in text))


def _breakable(name: str) -> Markup:
    """A target's name, which a narrow column may break before its mode."""
    return Markup("<wbr>:").join(printable(name).split(":"))


def _finalize(value: Any) -> Any:
    plain = type(value) is str and not value.isprintable()
    return printable(value) if plain else value


def environment() -> Environment:
    made = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters |= {"slug": slug, "count": count, "source": _source, "number": "{:,}".format}
    made.filters["breakable"] = _breakable
    made.tests["web"] = is_web
    helpers = (target_page, finding_file, porting_page, badge_path, share, title_of, at_sizes)
    made.globals |= {helper.__name__: helper for helper in helpers}
    made.globals |= {"STATES": STATES, "GLYPHS": GLYPHS, "KINDS": KINDS, "SUBJECTS": SUBJECTS}
    made.globals |= {"WIDTH": WIDTH, "HEIGHT": HEIGHT, "SIZES": SIZES, "FREEDOMS": FREEDOMS}
    made.globals["TOO_LARGE"] = TOO_LARGE
    return made
