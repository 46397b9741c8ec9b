"""The numbers that a dashboard shows for one pod."""

import math
from dataclasses import dataclass

from cfs_model.client.arguments import ArgumentError, check_count, check_number

MOST_CPUS = 256
PERIODS_PER_SECOND = 10
BOUNDS = {
    "limit": (10, 1000 * MOST_CPUS),
    "usage": (0, 1000 * MOST_CPUS),
    "throttled": (0, 100),
    "throttled_seconds": (0, 1000),
    "rate": (0.01, 1_000_000),
    "p50_ms": (0.01, 600_000),
    "p99_ms": (0.01, 600_000),
    "pressure": (0, 100),
    "pod_throttled": (0, 100),
}
NEEDED = ("throttled", "limit", "usage", "p99_ms", "p50_ms", "rate")  # the most helpful first
HELPS = {
    "throttled": "the share of throttled periods (--throttled)",
    "throttled_seconds": "the throttled seconds (--throttled-seconds), which show how long the "
    "pauses are",
    "p99_ms": "the p99 latency (--p99)",
    "pressure": "the CPU pressure (--pressure), which shows whether the node is short of CPU",
    "parallelism": "the number of CPUs that the runtime can use at once (--parallelism)",
}


@dataclass(frozen=True)
class Dashboard:
    """The arguments of `diagnose`. None means not known, and an infinite limit means no limit."""

    limit: float | None = None
    usage: float | None = None
    throttled: float | None = None
    throttled_seconds: float | None = None
    rate: float | None = None
    p50_ms: float | None = None
    p99_ms: float | None = None
    parallelism: int | None = None
    pressure: float | None = None
    pod_throttled: float | None = None

    def __post_init__(self) -> None:
        for name, bounds in BOUNDS.items():
            if (value := getattr(self, name)) is not None and (name, value) != ("limit", math.inf):
                check_number(name, value, *bounds)
        if self.parallelism is not None:
            check_count("parallelism", self.parallelism, most=MOST_CPUS)
        if self.p50_ms and self.p99_ms and self.p99_ms < self.p50_ms:
            raise ArgumentError("p99_ms", "cannot be less than p50. Check their units")
        if self.usage and self.limit and self.usage > 1.05 * self.limit:
            problem = "is above the limit, which cannot be. Give both for one container of one pod"
            raise ArgumentError("usage", problem)
        if self.usage and self.parallelism and self.usage > 1500 * self.parallelism:
            raise ArgumentError("parallelism", "is too low for that CPU usage. Count all processes")
        if self.throttled == 0 and self.throttled_seconds:
            problem = "cannot be 0% if there is throttled time. Give more decimals"
            raise ArgumentError("throttled", problem)
        if self.limit == math.inf and (self.throttled or self.throttled_seconds):
            problem = "cannot be none if the container is throttled. Look for a pod-level limit"
            raise ArgumentError("limit", problem)

    @property
    def needed_to_predict(self) -> list[str]:
        return [f"--{name.removesuffix('_ms')}" for name in NEEDED if getattr(self, name) is None]

    @property
    def most_helpful(self) -> str | None:
        """Of the numbers that were not given."""
        if self.throttled == 0 or self.limit == math.inf:
            names = ["pressure", "parallelism"]
        else:
            names = ["throttled", "throttled_seconds", "p99_ms", "parallelism", "pressure"]
            if not self.needed_to_predict:  # a wrong guess at this changes a prediction most
                names.insert(0, "parallelism")
        return next((HELPS[name] for name in names if getattr(self, name) is None), None)

    @property
    def assumed_parallelism(self) -> int:
        """Twice the limit, so that the service can spend its quota in half a period."""
        return min(2 * math.ceil((self.limit or 1) / 1000), MOST_CPUS)

    @property
    def pause_ms(self) -> tuple[float, float] | None:
        """The least and the most that the throttled time of a throttled period can be.

        A dashboard does not say how many periods were active. It is at most all of them, and at
        least as many as the CPU usage would fill.
        """
        if self.throttled_seconds is None or not self.throttled:
            return None
        least = 1000 * self.throttled_seconds / (self.throttled / 100 * PERIODS_PER_SECOND)
        return least, least * self.limit / self.usage if self.limit and self.usage else math.inf
