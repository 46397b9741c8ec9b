"""What the threads of a cgroup want to do. Work is always CPU time, in milliseconds."""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from cfs_model.client.arguments import check_count, check_number, check_type, numbers_in
from cfs_model.rules.kernel.workers import Demand, Jobs


class OnlyCpu:
    """A load whose threads never wait, and are all that the container runs."""

    wait_ms, parallelism, background, stop_the_world = 0.0, None, None, False


@dataclass(frozen=True)
class Busy(OnlyCpu):
    """Threads that always have work to do, and were already busy before time 0."""

    threads: int

    def __post_init__(self) -> None:
        check_count("threads", self.threads)

    @property
    def threads_per_job(self) -> int:
        return self.threads

    def count_jobs(self, until_ms: float) -> int:
        return 0

    def jobs(self, until_ms: float) -> Jobs:
        return [(-math.inf, math.inf)]  # one job that began long ago and never ends


@dataclass(frozen=True)
class Periodic(OnlyCpu):
    """Work that arrives every `every_ms` from time 0, with `work_ms` for *each* thread.

    If the earlier work has not finished, the new work waits in a queue.
    """

    threads: int
    work_ms: float
    every_ms: float

    def __post_init__(self) -> None:
        check_count("threads", self.threads)
        check_number("work_ms", self.work_ms)
        check_number("every_ms", self.every_ms, least=0.001)

    @property
    def threads_per_job(self) -> int:
        return self.threads

    def count_jobs(self, until_ms: float) -> int:
        return math.ceil(round(until_ms / self.every_ms, 9))

    def jobs(self, until_ms: float) -> Jobs:
        return [(i * self.every_ms, self.work_ms) for i in range(self.count_jobs(until_ms))]


@dataclass(frozen=True)
class Traffic:
    """HTTP requests that arrive at given times. Each needs one thread, and they start in order.

    `work_ms` is the CPU time: one number for all HTTP requests, or one number for each. With
    a `wait_ms`, an HTTP request does half of its work, waits as if for a database, and does the
    other half. While it waits it keeps its thread, so `threads` is the size of the worker pool.

    `background` is work beside the traffic, such as garbage collection. If `stop_the_world` is
    true, no HTTP request gets any CPU while that work runs. `parallelism` is the number of CPUs
    that the traffic and the background work can use at once: `GOMAXPROCS` in Go, or 1 in Node.js.
    """

    threads: int
    arrivals_ms: Sequence[float]
    work_ms: float | Sequence[float]
    _: KW_ONLY
    wait_ms: float = 0
    parallelism: int | None = None
    background: Periodic | None = None
    stop_the_world: bool = False
    threads_per_job = 1

    def __post_init__(self) -> None:
        check_count("threads", self.threads)
        check_number("wait_ms", self.wait_ms)
        if self.parallelism is not None:
            check_count("parallelism", self.parallelism)
        check_type("background", self.background, Periodic | None, "a Periodic, or None")
        object.__setattr__(self, "arrivals_ms", numbers_in("arrivals_ms", self.arrivals_ms))
        if isinstance(self.work_ms, Iterable):
            work = numbers_in("work_ms", self.work_ms)
            object.__setattr__(self, "work_ms", work)
            if len(work) != len(self.arrivals_ms):
                raise ValueError("work_ms must be one number, or as many numbers as arrivals_ms")
        else:
            check_number("work_ms", self.work_ms)

    @classmethod
    def random(
        cls,
        threads: int,
        seconds: float,
        per_second: float,
        work_ms: float,
        clump: int = 1,
        seed: int = 0,
        **runtime: Any,
    ) -> "Traffic":
        """HTTP requests at random times, in bursts of `clump`. Each needs 50-150% of `work_ms`.

        It also takes `wait_ms`, `parallelism`, `background` and `stop_the_world`.
        """
        check_number("seconds", seconds)
        check_number("per_second", per_second, 0, 5_000_000 / max(seconds, 1))
        check_number("work_ms", work_ms)
        check_count("clump", clump)
        draw, count = random.Random(seed).random, round(seconds * per_second)
        work = [work_ms * (0.5 + draw()) for _ in range(count)]
        moments = sorted(1000 * seconds * draw() for _ in range(math.ceil(count / clump)))
        return cls(threads, [moments[job // int(clump)] for job in range(count)], work, **runtime)

    def count_jobs(self, until_ms: float) -> int:
        in_background = self.background.count_jobs(until_ms) if self.background else 0
        return in_background + sum(arrival < until_ms for arrival in self.arrivals_ms)

    def jobs(self, until_ms: float) -> Jobs:
        work = self.work_ms
        each = work if isinstance(work, Sequence) else [work] * len(self.arrivals_ms)
        jobs = [job for job in zip(self.arrivals_ms, each, strict=True) if job[0] < until_ms]
        return sorted(jobs, key=lambda job: job[0])


Load = Busy | Periodic | Traffic
RUNTIME_FIELDS = "wait_ms", "parallelism", "background", "stop_the_world"


def most_running(threads: int, background: Demand | None, parallelism: int | None) -> int:
    """The most threads of a load that can want a CPU at once."""
    threads += background.threads if background else 0
    return min(threads, parallelism or threads)
