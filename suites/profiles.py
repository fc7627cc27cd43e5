"""Bands of input size, and the share of a run that each one gets."""

from dataclasses import dataclass

# What a call is taken to cost, all processes counted. Estimates fix the plan; clocks never do.
SECONDS_PER_CALL = 170e-6
SECONDS_PER_ELEMENT = 50e-9

MAX_ELEMENTS = 2**28


@dataclass(frozen=True)
class Band:
    name: str
    octaves: tuple[int, ...]
    """The powers of two at which its inputs' sizes start."""
    share: float
    recipes: int
    """Recipes in one block."""
    calls: int
    """Calls on one input."""
    inputs: int = 1
    """Inputs that one recipe serves, its own and its siblings'."""

    @property
    def block_size(self) -> int:
        return self.recipes * self.inputs * self.calls

    @property
    def cost(self) -> float:
        """Estimated seconds for one call."""
        elements = 1.5 * sum(1 << octave for octave in self.octaves) / len(self.octaves)
        return SECONDS_PER_CALL + SECONDS_PER_ELEMENT * elements


BANDS = (
    Band("tiny", (0, 1, 2, 2, 3, 3, 4, 4), 0.05, 48, 6, 2),
    Band("small", (5, 6, 7, 8, 9), 0.11, 24, 6, 4),
    Band("medium", (10, 11, 12), 0.16, 24, 4, 2),
    Band("large", (13, 14, 15), 0.23, 24, 2),
    Band("long", (16, 16, 17), 0.29, 8, 2),
    Band("huge", (18, 18, 19, 20), 0.10, 2, 1),
    Band("vast", (22,), 0.06, 1, 1),
    Band("giant", (24,), 0.04, 1, 1),
)


@dataclass(frozen=True)
class Profile:
    name: str
    cost: float
    """The size of the plan, in estimated seconds of work for one target."""
    max_elements: int
    seconds: float
    """The time after which one slow target is stopped short of its plan."""
    total_seconds: float
    """The same, for all targets together."""
    reduce_seconds: float
    """The time that reducing and explaining one failure may take."""


PROFILES = {
    "quick": Profile("quick", 48, 2**22 + 2**20, 24, 84, 6),
    "nightly": Profile("nightly", 900, 2**24 + 2**22, 600, 7200, 30),
}
