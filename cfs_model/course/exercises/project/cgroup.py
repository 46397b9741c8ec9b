"""The one class that the learner is given."""

import math
from dataclasses import dataclass, field


@dataclass(slots=True)
class SimpleCgroup:
    """A cgroup in chapter 20's simulator. It only holds numbers: the learner writes the rules."""

    quota_ms: float = math.inf  #: The budget for each period. Infinity means no limit.
    weight: float = 100
    work: list[float] = field(default_factory=list)  #: The CPU time that each thread still needs.
    left_ms: float = 0  #: What is left of the budget in this period.
    is_throttled: bool = False  #: Has it been throttled in this period?
    usage_usec: float = 0
    nr_periods: int = 0
    nr_throttled: int = 0
    throttled_usec: float = 0
