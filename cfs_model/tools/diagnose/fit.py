"""Find the simulated services that match a dashboard, and predict from them."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from cfs_model.tools.cli.progress import Progress
from cfs_model.tools.diagnose.services import PERIOD_MS, Graphs, Simulated, run

CLUMPS = (0.05, 0.2, 0.4, 0.7, 1, 2, 3, 4, 6, 8, 12, 18, 27, 40, 60, 100, 200, 400, 1000, 3000)
GC_SIZES = (0.6, 1, 1.5, 2.2, 3.3, 5, 9, 20)  # in quotas
LONGEST_WAIT_MS = 50  # of the wait, any more is added to the latencies afterwards

# These were chosen to suit the recorded services. A distance of 1 is an ordinary difference
# between two real runs: about a quarter, or a third for the throttled time.
USUAL_DIFFERENCE, USUAL_IN_THROTTLED_TIME = 0.25, 0.35
USUAL_GC_EVERY_MS = 30_000  # much rarer bursts would not show in a few minutes of a dashboard
WORST_MATCH, NEARLY_AS_GOOD = 3.0, 1.0
MOST_MATCHES, MOST_OF_ONE_KIND = 6, 2
MARGINS = 0.85, 1.3  # below and above the matches' p99, for the difference between real runs


@dataclass(frozen=True)
class Observed:
    """What a service must match. Without throttled seconds, more services do."""

    limit: float
    usage: float
    throttled: float
    throttled_seconds: float | None
    rate: float
    p50_ms: float
    p99_ms: float
    parallelism: int


class Match(NamedTuple):
    distance: float  # from the dashboard
    service: Simulated
    extra_wait_ms: float  # which makes its p50 equal to the dashboard's
    p99_ms: float


def traffic(seen: Observed, clump: float, gc_share: float = 0) -> Simulated:
    """The HTTP requests of a service in which GC causes this share of the throttled periods."""
    # A period that GC fills uses the whole quota, and that usage is not the traffic's.
    filled = min(gc_share * seen.throttled / 100, 0.9)
    gc_usage = min(filled * (seen.limit - seen.usage) / (1 - filled), 0.6 * seen.usage)
    work_ms = (seen.usage - max(gc_usage, 0)) / seen.rate
    wait_ms = min(max(seen.p50_ms - work_ms, 0), LONGEST_WAIT_MS)
    return Simulated(seen.rate, work_ms, wait_ms, seen.parallelism, clump)


def candidates(seen: Observed) -> Iterator[Simulated]:
    """Throttling comes from bursts of traffic, from GC bursts, or from some of each."""

    def is_throttled_more(clump: float) -> bool:
        return run(traffic(seen, clump), seen.limit).throttled_percent > seen.throttled

    # A burst of traffic that needs more than twice the p99 to get through cannot match.
    largest = 2 * seen.p99_ms / 1000 * seen.limit / (seen.usage / seen.rate)
    clumps = [clump for clump in CLUMPS if clump <= max(largest, 1)]
    enough = bisect_left(clumps, True, key=is_throttled_more)
    for clump in sorted({1, *clumps[max(enough - 2, 0) : enough + 1]}):
        yield traffic(seen, clump)
    if not seen.throttled or seen.usage > 0.9 * seen.limit:  # there is no room for GC to show
        return

    near = clumps[max(enough - 1, 0)]
    further = max(clumps[max(enough - 2, 0)], min(near, 1))
    mixtures = dict.fromkeys([(near, 0.5), (further, 1), (min(further, 1), 1)])
    # Even a runtime that runs its HTTP requests on one CPU has helper threads for its collector.
    collectors = (1, False), (2 * max(seen.parallelism, 2), False), (seen.parallelism, True)
    for mixture, size, (threads, stop_the_world) in product(mixtures, GC_SIZES, collectors):
        yield replace(
            traffic(seen, *mixture),
            parallelism=max(seen.parallelism, min(threads, 2)),
            gc_ms=size * seen.limit / 1000 * PERIOD_MS,
            gc_threads=threads,
            stop_the_world=stop_the_world,
        )


def with_enough_gc(service: Simulated, seen: Observed) -> Simulated | None:
    """The service with as many GC bursts as give it the dashboard's share of throttled periods."""
    dense = service.with_dense_gc(seen.limit)

    def excess(graphs: Graphs) -> float:
        return graphs.throttled_periods - seen.throttled / 100 * graphs.periods

    calm = excess(run(service.without_gc(), seen.limit))
    if calm < 0 < (stormy := excess(run(dense, seen.limit))):
        return replace(service, gc_every_ms=dense.gc_every_ms * (stormy - calm) / -calm)
    return None


def compare(service: Simulated, seen: Observed) -> Match:
    graphs = service.graphs(seen.limit)
    extra_wait_ms = max(seen.p50_ms - graphs.latency_ms(50), -service.wait_ms)
    p50, p99 = (graphs.latency_ms(percentile) + extra_wait_ms for percentile in (50, 99))
    misses = [
        apart(graphs.throttled_percent, seen.throttled, noise=0.3),
        apart(service.usage, seen.usage),
        apart(p50, seen.p50_ms),
        apart(p99, seen.p99_ms),
        max(math.log(service.gc_every_ms / USUAL_GC_EVERY_MS), 0) if service.gc_ms else 0,
    ]
    if seen.throttled_seconds is not None:
        seconds = graphs.throttled_seconds, seen.throttled_seconds
        misses.append(apart(*seconds, noise=0.001, usual=USUAL_IN_THROTTLED_TIME))
    return Match(math.hypot(*misses), service, extra_wait_ms, p99)


def apart(
    simulated: float, real: float, noise: float = 1e-9, usual: float = USUAL_DIFFERENCE
) -> float:
    return math.log((max(simulated, 0) + noise) / (real + noise)) / usual


def fit(seen: Observed, progress: Progress) -> list[Match]:
    """All the candidates, with the closest first."""
    services, found = list(candidates(seen)), []
    for done, each in enumerate(services):
        progress("Simulating services", done, len(services))
        if service := with_enough_gc(each, seen) if each.gc_ms else each:
            found.append(compare(service, seen))
    return sorted(found, key=lambda match: match.distance)


def best_matches(closest: list[Match]) -> list[Match]:
    """Those that explain the dashboard about as well as any, and in different ways."""
    kinds, kept = Counter[object](), []
    for match in closest:
        kinds[
            kind := (match.service.clump, match.service.gc_threads, match.service.stop_the_world)
        ] += 1
        is_good = match.distance <= min(closest[0].distance + NEARLY_AS_GOOD, WORST_MATCH)
        if is_good and kinds[kind] <= MOST_OF_ONE_KIND:
            kept.append(match)
    return kept[:MOST_MATCHES]


def predict(matches: list[Match], seen: Observed, limit: int | None) -> tuple[float, float] | None:
    """The range of the p99 under another limit, or None if the CPU usage does not fit into it."""
    if limit and limit < seen.limit and limit <= 1.02 * seen.usage:
        return None
    # A dashboard hardly shows whether the collector stops the world, so allow that it does not.
    p99 = [
        service.graphs(limit).latency_ms(99) + match.extra_wait_ms
        for match in matches
        for service in {match.service, replace(match.service, stop_the_world=False)}
    ]
    low, high = min(*p99, seen.p99_ms), max(p99)
    if limit and limit <= seen.limit:
        high = max(high, seen.p99_ms)  # a lower limit cannot make the service faster
    elif not seen.throttled:
        low = high = seen.p99_ms  # nor can a higher one, if the limit was never reached
    else:
        high = min(high, seen.p99_ms)  # and a higher limit cannot make it slower
    return round(max(MARGINS[0] * low, min(low, seen.p50_ms)), 2), round(MARGINS[1] * high, 2)
