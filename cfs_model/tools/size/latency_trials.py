"""One service on one node, tried with many requests and limits."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev
from typing import TypeVar

from cfs_model.client.cgroups import Cgroup
from cfs_model.client.loads import RUNTIME_FIELDS, Busy, Load, Periodic, Traffic, most_running
from cfs_model.client.simulation import simulate
from cfs_model.rules.api.quantity import Quantity
from cfs_model.rules.kubelet.translation import PERIOD_US, cpu_quota_us, cpu_shares, cpu_weight

T = TypeVar("T")
SEEDS, CHECKING_SEEDS = 5, 12  # that search for a value, and that check it
FEWEST_JOBS, MOST_JOBS = 2000, 8000  # in one run
CONFIRMATIONS = 2
HEADROOM = 1.1  # nearer to the average use, a queue builds up over more time than a run has


@dataclass(frozen=True)
class Service:
    """The question, in the arguments of `size_for_latency`."""

    rate: float
    work_ms: float
    threads: int
    p99_ms: float
    cpus: int
    clump: int
    linux: str
    wait_ms: float = 0
    parallelism: int | None = None
    background: Periodic | None = None
    stop_the_world: bool = False

    @property
    def use(self) -> float:
        """In millicores, on average."""
        gc = self.background
        return self.rate * self.work_ms + (
            1000 * gc.threads * gc.work_ms / gc.every_ms if gc else 0
        )

    @property
    def most_running(self) -> int:
        return most_running(self.threads, self.background, self.parallelism)

    @property
    def capacity(self) -> int:
        """The most millicores that it could use."""
        return 1000 * min(self.most_running, self.cpus)

    @property
    def threads_needed(self) -> float:
        """On average, even if no HTTP request ever waits for a CPU."""
        return self.rate * (self.work_ms + self.wait_ms) / 1000

    @property
    def jobs_needed(self) -> float:
        """For a run with many bursts and many periods, and far longer than the target."""
        seconds = max(5, self.p99_ms / 20, self.background.every_ms / 200 if self.background else 0)
        return max(FEWEST_JOBS, 200 * self.clump, self.rate * seconds)

    def traffic(self, seconds: float, seed: int) -> Traffic:
        basics = self.threads, seconds, self.rate, self.work_ms, self.clump, seed
        return Traffic.random(*basics, **{name: getattr(self, name) for name in RUNTIME_FIELDS})

    @property
    def jobs(self) -> int:
        return round(min(self.jobs_needed, MOST_JOBS))


class LatencyTrial:
    """The same random jobs, from one seed, under different settings."""

    margin = 5  # standard deviations of the p99. It is large, because a bad run can be very bad

    def __init__(self, service: Service, seed: int, seconds: float | None = None) -> None:
        self.service, self.seed = service, seed
        self.seconds = seconds or service.jobs / service.rate  # for which jobs arrive
        self.results: dict[tuple[int | None, int | None], float] = {}

    @cached_property
    def load(self) -> Load:
        return self.service.traffic(self.seconds, self.seed)

    def p99_ms(self, request: int | None = None, limit: int | None = None) -> float:
        """With a request the node is crowded, and without one it is quiet.

        For a target of many seconds, up to ten periods are simulated as one, to save time. That can
        hide a pause as long as the longer period, so its length is added to the result.
        """
        if (request, limit) not in self.results:
            s = self.service
            periods = min(max(int(s.p99_ms / 3000), 1), 10) if limit else 1
            quota = cpu_quota_us(Quantity(f"{limit or 0}m"))
            bandwidth = quota and periods * quota, periods * PERIOD_US
            groups = [Cgroup("service", weight(request or 0), *bandwidth, load=self.load)]
            if request is not None:
                rest = 1000 * s.cpus - request
                groups.append(Cgroup("neighbours", weight(rest), load=Busy(2 * s.cpus)))
            seconds = self.seconds + 2 * s.p99_ms / 1000 + 1  # whatever is unfinished then is late
            run = simulate(groups, s.cpus, seconds, self.seed / SEEDS % 1, linux=s.linux)["service"]
            times = sorted(run.latencies_ms) + [math.inf] * self.late(run.jobs_unfinished)
            self.results[request, limit] = (
                times[math.ceil(99 * len(times) / 100) - 1] + (periods - 1) * PERIOD_US / 1000
            )
        return self.results[request, limit]

    def late(self, unfinished: int) -> int:
        """How many of the jobs that were not done at the end have missed the target."""
        return unfinished

    def meets(self, request: int | None = None, limit: int | None = None) -> bool:
        return self.p99_ms(request, limit) <= self.service.p99_ms


def is_safe(trials: Sequence[LatencyTrial], request: int | None, limit: int | None) -> bool:
    """Whether every run meets the target, with enough margin that other traffic will too."""
    if not all(trial.meets(request, limit) for trial in trials):
        return False
    logs = [math.log(trial.p99_ms(request, limit)) for trial in trials]
    return fmean(logs) + trials[0].margin * stdev(logs) <= math.log(trials[0].service.p99_ms) + 1e-9


def weight(request: int) -> int:
    return cpu_weight(cpu_shares(Quantity(f"{request}m")))


def ladder(least: float, most: int) -> list[int]:
    """Millicores to try: multiples of 10, about 4% apart.

    >>> ladder(475, 560)
    [480, 500, 520, 540, 560]
    """
    steps, step = [], 10 * max(math.ceil(least / 10), 1)
    while step < most:
        steps.append(step)
        step += 10 * max(round(step / 250), 1)
    return [*steps, most]


def search(
    trials: Sequence[T], steps: Sequence[int], meets: Callable[[T, int], bool]
) -> tuple[int, int] | None:
    """From the least that serves any trial, to the least that serves them all.

    More is not always better, so halving only finds where to start. A step serves all only if the
    next two do as well.

    >>> search([4, 6], range(20), lambda need, step: step >= need and step != 8)
    (4, 9)
    """

    def serves(these: Callable[[Iterable[bool]], bool], step: int) -> bool:
        return these(meets(trial, step) for trial in trials)

    low = high = bisect_left(steps, True, key=lambda step: meets(trials[0], step))
    while not all(serves(all, step) for step in steps[high : high + 1 + CONFIRMATIONS]):
        high += 1
    if high == len(steps):
        return None
    while low and serves(any, steps[low - 1]):
        low -= 1
    return steps[low], steps[high]
