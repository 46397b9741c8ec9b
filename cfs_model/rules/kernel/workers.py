"""The threads of one cgroup, working through their jobs."""

import math
from collections import deque
from heapq import heappop, heappush
from typing import Protocol

from cfs_model.rules.kernel.bandwidth import INSTANT

Jobs = list[tuple[float, float]]  # when each arrives, and the CPU time that it needs, in ms


class Demand(Protocol):
    """What a cgroup's threads want to do: a Busy, Periodic or Traffic from client/loads.py."""

    @property
    def threads(self) -> int: ...
    @property
    def threads_per_job(self) -> int: ...
    @property
    def wait_ms(self) -> float: ...
    def jobs(self, until_ms: float) -> Jobs: ...


class Workers:
    """All runnable threads of a group advance at one speed, so one odometer serves them all.

    A job that starts with the odometer at 30 ms and needs 5 ms is done when it reads 35.

    With a `wait_ms`, a job does half of its work, waits as if for a database, and does the other
    half. While it waits, it keeps its thread and needs no CPU.
    """

    def __init__(self, load: Demand, until_ms: float) -> None:
        self.threads_per_job = load.threads_per_job
        self.jobs_at_once = load.threads // self.threads_per_job
        self.jobs = [*load.jobs(until_ms), (math.inf, 0)]  # the last one never comes
        self.wait_ms = load.wait_ms
        self.pieces = 2 if self.wait_ms else 1
        self.started = 0
        self.odometer_ms = 0.0
        self.in_progress: list[tuple[float, int, int]] = []  # a heap: reading when done, job, piece
        self.waiting: deque[tuple[float, int]] = deque()  # the time when the wait ends, and the job
        self.latencies_ms: dict[int, float] = {}  # by job
        self.runnable = 0
        self.used_ms = 0.0  # by all threads together, since time 0

    @property
    def job_count(self) -> int:
        """A job that never ends, as a busy thread's, is not counted."""
        return sum(math.isfinite(arrival) for arrival, _ in self.jobs)

    def has_room(self) -> bool:
        return len(self.in_progress) + len(self.waiting) < self.jobs_at_once

    def next_event(self, now: float, cpus: float) -> float:
        """When a job next starts, ends its wait or, on this many CPUs, finishes a piece."""
        starts = self.jobs[self.started][0] if self.has_room() else math.inf
        if self.waiting:
            starts = min(starts, self.waiting[0][0])
        if not cpus:
            return starts
        finishes = now + (self.in_progress[0][0] - self.odometer_ms) * self.runnable / cpus
        return finishes if finishes < starts else starts

    def work(self, cpu_ms: float, now: float) -> None:
        """Do the work up to `now`. Then finish the jobs that are done, and start the next."""
        if cpu_ms:
            self.used_ms += cpu_ms if now > 0 else 0
            self.odometer_ms += cpu_ms / self.runnable
        jobs, in_progress, waiting = self.jobs, self.in_progress, self.waiting
        while True:
            if in_progress and in_progress[0][0] <= self.odometer_ms + INSTANT:
                _, job, piece = heappop(in_progress)
                if piece < self.pieces:
                    waiting.append((now + self.wait_ms, job))
                else:
                    self.latencies_ms[job] = now - jobs[job][0]
            elif waiting and waiting[0][0] <= now:
                self.start(waiting.popleft()[1], piece=2)
            elif jobs[self.started][0] <= now and self.has_room():
                self.start(self.started, piece=1)
                self.started += 1
            else:
                break
        self.runnable = len(in_progress) * self.threads_per_job

    def start(self, job: int, piece: int) -> None:
        done_at = self.odometer_ms + self.jobs[job][1] / self.pieces
        heappush(self.in_progress, (done_at, job, piece))
