"""Drawing recipes with Hypothesis so that a seed fixes them and every table is covered.

Hypothesis's own source of choices depends on its release, on `max_examples` and on the modules
that happen to be imported. So it runs here on a backend of ours, which deals each field of a
recipe from its own shuffled deck: no entry comes twice before all have come once.
"""

from functools import lru_cache
from random import Random
from typing import Any, ClassVar, NoReturn

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

from .profiles import Band
from .recipes import Recipe, recipes


@lru_cache(maxsize=1024)
def _deck(stream: str, field: int, size: int, round_: int) -> list[int]:
    return Random(f"{stream} {field} {round_}").sample(range(size), size)


class Dealer(PrimitiveProvider):
    """Answers the draws of one recipe: the one numbered `serial` in `stream`."""

    stream: ClassVar[str] = ""
    serial: ClassVar[int] = 0
    field: ClassVar[int] = 0

    def draw_integer(self, min_value: Any = None, max_value: Any = None, **_: Any) -> int:
        size = max_value - min_value + 1
        round_, card = divmod(Dealer.serial, size)
        Dealer.field += 1
        return min_value + _deck(Dealer.stream, Dealer.field, size, round_)[card]

    def _only_tables(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a recipe may only be drawn from tables")

    draw_boolean = draw_float = draw_string = draw_bytes = _only_tables


AVAILABLE_PROVIDERS["tiebreak"] = Dealer


@settings(
    backend="tiebreak",
    max_examples=2,
    phases=[Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(data=st.data())
def _draw(band: Band, serials: range, drawn: list[Recipe], data: st.DataObject) -> None:
    for serial in serials[len(drawn) :]:
        Dealer.serial, Dealer.field = serial, 0
        recipe = data.draw(recipes(band))
        if not Dealer.field:  # Hypothesis opens with a simplest example that asks no backend
            return
        drawn.append(recipe)


def deal(seed: int, band: Band, serials: range) -> list[Recipe]:
    """The recipes with these numbers in the band's endless sequence for `seed`."""
    Dealer.stream = f"{seed} {band.name}"
    drawn: list[Recipe] = []
    _draw(band, serials, drawn)
    if len(drawn) != len(serials):
        raise RuntimeError("this release of Hypothesis did not draw from tiebreak's backend")
    return drawn
