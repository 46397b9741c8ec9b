"""Rules for choosing a CPU request from a history."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean

from cfs_model.tools.size.history import DAY, History, percentile, without_gaps

KRR_SAMPLES = 100


def busiest_pod(history: History) -> tuple[str, float]:
    """The pod whose 95th percentile is the highest, and that percentile."""
    samples = ((name, without_gaps(use)) for name, use in history.usage.items())
    return max(((name, percentile(use, 95)) for name, use in samples if use), key=lambda p: p[1])


def krr_request(history: History) -> int:
    """The busiest pod's 95th percentile, and at least 10m. KRR itself fetches 14 days of history.

    Upstream: robusta_krr/strategies/simple.py in robusta-dev/krr.
    """
    return max(round_up(busiest_pod(history)[1]), 10)


def vpa_target(history: History) -> int:
    """The 90th percentile plus 15%, and at least 25m. A sample's weight halves each day.

    Upstream: vertical-pod-autoscaler/pkg/recommender in kubernetes/autoscaler. That splits the 25m
    among a pod's containers, where a history here is of one container.
    """
    latest = max(second for name in history.usage for second, _ in history.timed(name))
    buckets: dict[int, float] = defaultdict(float)
    for name in history.usage:
        for second, millicores in history.timed(name):
            buckets[end_of_bucket(millicores)] += 0.5 ** ((latest - second) / DAY)
    return max(int(1.15 * weighted_percentile(buckets.items(), 90)), 25)


def end_of_bucket(millicores: float) -> int:
    """VPA knows a sample only by its bucket. The first is 10m wide, and each next one 5% wider.

    >>> end_of_bucket(100)
    110
    """
    bucket = math.floor(math.log(1 + millicores / 200, 1.05)) + 1
    return int(200 * (1.05**bucket - 1))


def weighted_percentile(samples: Iterable[tuple[float, float]], percent: float) -> float:
    """Of (value, weight) pairs, the least value with this much of the weight at or below it."""
    ordered = sorted(samples, key=lambda sample: sample[0])
    so_far = list(accumulate(weight for _, weight in ordered))
    value, _ = ordered[bisect_left(so_far, percent / 100, key=lambda weight: weight / so_far[-1])]
    return value


def round_up(millicores: float) -> int:
    return math.ceil(round(float(millicores), 6))


@dataclass(frozen=True)
class Sizing:
    """A `rule`, its `request` in millicores, and its results on the later half of the history."""

    rule: str
    request: int
    shortfall: float  #: The percentage of samples above the request.
    waste: float  #: The percentage of the request that went unused.


def right_size(history: History) -> list[Sizing]:
    """Compare three rules for a CPU request: the mean, KRR and an approximation of VPA.

    Each rule chooses a request from the earlier half of the history, and is tested on the later.
    """
    if not isinstance(history, History):
        raise ValueError(f"history must be a History, not {type(history).__name__}")
    if len(history.times) < 2 * KRR_SAMPLES:
        raise ValueError(
            f"the history has {len(history.times)} rows, and needs {2 * KRR_SAMPLES}: "
            f"{KRR_SAMPLES} to choose a request from, as KRR requires, and as many to test it on"
        )
    earlier, later = history.split()
    requests = {
        "mean": round_up(fmean(earlier.samples())),
        "KRR": krr_request(earlier),
        "VPA (approximate)": vpa_target(earlier),
    }
    return [Sizing(rule, m, later.shortfall(m), later.waste(m)) for rule, m in requests.items()]
