"""How fast a target has been, and so how long to wait for it."""

from collections import defaultdict

from ..suites.case import Case

PATIENCE = 10.0
"""Seconds that any call may take before it counts as hung."""
_COMPILE_SECONDS = 120.0
_COLD = 2.0
"""How many times as long the first call of an op in a process may take."""
_SLOW_COMPILATION = 30
"""How many times its estimate a compilation may take on a busy machine."""
_TIMED_FROM = 256
_LOOK_BACK = 3


class Pace:
    def __init__(self, timeout: float | None = None, compile_seconds: float = 0.0) -> None:
        self.timeout = timeout
        """The user's limit for one call, in place of ours."""
        self.compile_limit = _COMPILE_SECONDS if timeout is None else max(10 * timeout, PATIENCE)
        """How long a call that is inside a compiler may take."""
        self.surprise = _SLOW_COMPILATION * compile_seconds
        """The longest delay that size did not explain, such as a compilation."""
        # Per op and octave of axis length: seconds spent, and elements ordered.
        self._spent: dict[str, dict[int, list[float]]] = defaultdict(dict)

    def observe(self, case: Case, seconds: float) -> None:
        if case.x.size < _TIMED_FROM or (seconds > 0.1 and seconds > 50 * self.expected(case)):
            self.surprise = max(self.surprise, seconds)
        else:
            self.charge(case, seconds)

    def observe_compiled(self, case: Case, seconds: float) -> None:
        """Only what no compilation could account for is owed to the size of the case."""
        if case.x.size >= _TIMED_FROM and seconds > self.surprise:
            self.charge(case, seconds - self.surprise)

    def charge(self, case: Case, seconds: float) -> None:
        """Take this time as owed to the size of the case."""
        totals = self._spent[case.call.op].setdefault(case.length.bit_length(), [0.0, 0])
        totals[0] += seconds
        totals[1] += case.x.size

    def expected(self, case: Case) -> float:
        """Seconds for this call. Past the longest rows seen, the measured growth is continued."""
        if case.x.size < _TIMED_FROM:
            return 0.0
        spent, octave = self._spent[case.call.op], case.length.bit_length()
        if not spent:
            return 1e-7 * case.x.size
        near = max((seen for seen in spent if seen <= octave), default=min(spent))
        rate = spent[near][0] / spent[near][1]
        earlier = max((seen for seen in spent if seen <= near - _LOOK_BACK), default=None)
        if near < octave and earlier is not None:
            growth = rate * spent[earlier][1] / max(spent[earlier][0], 1e-9)
            rate *= min(2.0, max(1.0, growth ** (1 / (near - earlier)))) ** (octave - near)
        return rate * case.x.size

    def limit(self, case: Case, cold: bool) -> float:
        """Seconds after which a call has hung. It includes the second chance of a longer wait."""
        if self.timeout is not None:
            return self.timeout * (1 + _COLD) if cold else 2 * self.timeout
        return PATIENCE * (_COLD if cold else 1) + 2 * self.surprise + 20 * self.expected(case)

    def brief_limit(self, case: Case, floor: float) -> float:
        """A limit for a call that may well hang. What it finds must be confirmed."""
        brief = floor + 2 * self.surprise + 30 * self.expected(case)
        return min(brief, self.limit(case, cold=False))
