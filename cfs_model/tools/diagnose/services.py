"""A simulated service, and what its dashboard would show under a given limit.

Two shortcuts let the search try about a hundred services in a second. Neither changes a rule.
Rare GC bursts are simulated close together, and then weighed against a run that has none. Heavy
traffic is simulated in batches of HTTP requests, on fewer CPUs with a smaller limit.
"""

import math
import random
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from cfs_model.client.cgroups import Cgroup
from cfs_model.client.loads import Periodic, Traffic
from cfs_model.client.simulation import simulate
from cfs_model.rules.kubelet.translation import PERIOD_US

PERIOD_MS = PERIOD_US / 1000
POOL = 1000  # threads, so many that no HTTP request waits for one
CALM_REQUESTS, GC_REQUESTS = 2000, 500  # in a run with no GC bursts, and in a run with them
MOST_PERIODS_EACH = 2  # or the run is cut short
VARIATION = 0.33  # of the CPU time of an HTTP request: its standard deviation, over its mean
MOST_RATE, MOST_USAGE = 40, 500  # a busier service is scaled down to about these


class Graphs(NamedTuple):
    """The rates of cAdvisor's three throttling counters, and the latencies with their weights."""

    periods: float
    throttled_periods: float
    throttled_seconds: float
    latencies: list[tuple[float, float]]  # in order

    @property
    def throttled_percent(self) -> float:
        return 100 * self.throttled_periods / self.periods if self.periods else 0

    def latency_ms(self, percentile: float) -> float:
        weight_so_far = accumulate(weight for _, weight in self.latencies)
        pairs = zip(self.latencies, weight_so_far, strict=True)
        return next((ms for (ms, _), total in pairs if total >= percentile / 100), math.inf)

    def mixed_with(self, other: "Graphs", share: float) -> "Graphs":
        """The graphs of a service that behaves like `other` for this share of the time."""
        parts = (1 - share, self), (share, other)
        return Graphs(
            sum(part * run.periods for part, run in parts),
            sum(part * run.throttled_periods for part, run in parts),
            sum(part * run.throttled_seconds for part, run in parts),
            sorted((ms, part * weight) for part, run in parts for ms, weight in run.latencies),
        )


@dataclass(frozen=True)
class Simulated:
    """HTTP requests that wait between two halves of their work, and a garbage collector."""

    rate: float
    work_ms: float
    wait_ms: float
    parallelism: int
    clump: float  # HTTP requests that arrive together. Below 1, they come more evenly than chance
    gc_ms: float = 0  # the CPU time of one GC burst, on all its threads together
    gc_threads: int = 1
    gc_every_ms: float = math.inf
    stop_the_world: bool = False

    @property
    def traffic_usage(self) -> float:
        return self.rate * self.work_ms

    @property
    def usage(self) -> float:
        return self.traffic_usage + 1000 * self.gc_ms / self.gc_every_ms

    def graphs(self, limit: float | None) -> Graphs:
        if not self.gc_ms:
            return run(self, limit)
        dense = self.with_dense_gc(limit)
        share = dense.gc_every_ms / self.gc_every_ms
        return run(self.without_gc(), limit).mixed_with(run(dense, limit), share)

    def without_gc(self) -> "Simulated":
        return Simulated(self.rate, self.work_ms, self.wait_ms, self.parallelism, self.clump)

    def with_dense_gc(self, limit: float | None) -> "Simulated":
        """Each GC burst comes soon after the service has recovered from the one before."""
        spare = min(limit or math.inf, 1000 * self.parallelism) - self.traffic_usage
        recovery_ms = self.gc_ms / min(self.gc_threads, max(spare, 1) / 1000)
        periods = math.ceil(1.2 * recovery_ms / PERIOD_MS) + 1.382  # so that they meet every phase
        return replace(self, gc_every_ms=min(periods * PERIOD_MS, self.gc_every_ms))

    @cached_property
    def batch(self) -> float:
        """How many HTTP requests are simulated as one."""
        return max(1, self.rate / MOST_RATE, self.clump / (2 * self.parallelism + 4))

    @cached_property
    def cpus(self) -> int:
        """How many CPUs are simulated in place of `parallelism`."""
        return math.ceil(
            self.parallelism / max(min(self.batch, self.traffic_usage / MOST_USAGE), 1)
        )


@lru_cache(maxsize=256)
def run(service: Simulated, limit: float | None) -> Graphs:
    scale = service.parallelism / service.cpus
    requests = GC_REQUESTS if service.gc_ms else CALM_REQUESTS
    # In sparse traffic, most of the effort goes into the periods, and not into the HTTP requests.
    busy_periods = service.traffic_usage / min(limit or math.inf, 1000) * 1000 / PERIOD_MS
    periods = 1000 / PERIOD_MS if service.gc_ms else min(busy_periods + 2 * service.rate, 10)
    seconds = requests / max(service.rate / service.batch, periods / MOST_PERIODS_EACH)
    collector = None
    if service.gc_ms:
        every_ms, threads = service.gc_every_ms, math.ceil(service.gc_threads / scale)
        seconds = max(round(1000 * seconds / every_ms), 3) * every_ms / 1000
        collector = Periodic(threads, service.gc_ms / scale / threads, every_ms)
    work_ms = service.work_ms * service.batch / scale
    load = Traffic(
        POOL,
        *arrivals_and_work(service, seconds, work_ms),
        wait_ms=service.wait_ms,
        parallelism=service.cpus,
        background=collector,
        stop_the_world=service.stop_the_world,
    )
    quota_us = limit and max(round(limit / scale * PERIOD_MS), 1000)
    web = simulate([Cgroup("web", 100, quota_us or None, load=load)], service.cpus, seconds)["web"]
    batching_ms, count = work_ms - service.work_ms, len(web.latencies_ms)
    return Graphs(
        web.nr_periods / seconds,
        web.nr_throttled / seconds,
        web.throttled_usec / 1e6 * scale / seconds,
        [(ms - batching_ms, 1 / count) for ms in sorted(web.latencies_ms)],
    )


def arrivals_and_work(
    service: Simulated, seconds: float, work_ms: float
) -> tuple[list[float], list[float]]:
    """Both are random. Batches arrive more evenly, and differ less, than their HTTP requests."""
    draw, clump = random.Random(0), service.clump / service.batch
    together = max(round(clump), 1)
    count = max(round(seconds * service.rate / service.batch / together), 1)
    moments = list(accumulate(draw.gammavariate(max(1 / clump, 1), 1) for _ in range(count + 1)))
    arrivals = [1000 * seconds * at / moments[-1] for at in moments[:-1] for _ in range(together)]
    shape = service.batch / VARIATION**2
    return arrivals, [draw.gammavariate(shape, work_ms / shape) for _ in arrivals]
