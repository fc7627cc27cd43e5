"""Bands of input size, and the share of a run that each one gets."""

from dataclasses import dataclass, replace

# What a call is taken to cost, all processes counted. Estimates fix the plan; clocks never do.
SECONDS_PER_CALL = 170e-6
SECONDS_PER_ELEMENT = 50e-9

MAX_ELEMENTS = 2**28

DEAR_COMPILATION = 0.2
"""Seconds from which a run has only hundreds of compilations to spend."""
_LONGEST_SERIES = 48
_SERIES_PER_BLOCK = 8


@dataclass(frozen=True)
class Band:
    name: str
    octaves: tuple[int, ...]
    """The powers of two at which its inputs' sizes start."""
    share: float
    compiled_share: float
    """Its share on a target that compiles. Most faults of compilers show on few elements."""
    recipes: int
    """Recipes in one block."""
    calls: int
    """Calls on one input."""
    inputs: int = 1
    """Inputs that one recipe serves, its own and its siblings'."""
    refills: int = 0
    """How many of the calls are the first one again, on other values. They make a series."""
    compile_seconds: float = 0.0
    """What the first call of each series is taken to cost on top."""

    @property
    def block_size(self) -> int:
        return self.recipes * self.inputs * self.calls

    @property
    def cost(self) -> float:
        """Estimated seconds for one call."""
        elements = 1.5 * sum(1 << octave for octave in self.octaves) / len(self.octaves)
        return SECONDS_PER_CALL + SECONDS_PER_ELEMENT * elements + self.compile_seconds / self.calls

    def compiled(self, seconds: float) -> "Band":
        """This band for a target that takes `seconds` to compile a call: nothing but series."""
        if not seconds:
            return self
        calls = min(max(2, round(seconds / (4 * self.cost))), _LONGEST_SERIES)
        recipes = min(self.recipes, _SERIES_PER_BLOCK // self.inputs)
        series = replace(self, recipes=recipes, calls=calls, refills=calls - 1)
        return replace(series, share=self.compiled_share, compile_seconds=seconds)


BANDS = (
    Band("tiny", (0, 1, 2, 2, 3, 3, 4, 4), 0.07, 0.28, 24, 12, 2, refills=6),
    Band("small", (5, 6, 7, 8, 9), 0.10, 0.22, 24, 6, 4),
    Band("medium", (10, 11, 12), 0.16, 0.14, 24, 4, 2),
    Band("large", (13, 14, 15), 0.23, 0.14, 24, 2),
    Band("long", (16, 16, 17), 0.28, 0.14, 8, 2),
    Band("huge", (18, 18, 19, 20), 0.10, 0.05, 2, 1),
    Band("vast", (22,), 0.06, 0.03, 1, 1),
    Band("giant", (24,), 0.04, 0.02, 1, 1),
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
    compiling: float = 1
    """How many times as much work and time a target gets if it compiles."""

    def stretch(self, compile_seconds: float) -> float:
        if not compile_seconds:
            return 1
        return self.compiling if compile_seconds >= DEAR_COMPILATION else (1 + self.compiling) / 2


PROFILES = {
    "quick": Profile("quick", 48, 2**22 + 2**20, 24, 88, 6, 4),
    "nightly": Profile("nightly", 900, 2**24 + 2**22, 600, 7200, 30),
}
