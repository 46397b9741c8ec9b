"""A language runtime: workers for the traffic, and background work such as garbage collection."""

from typing import Protocol

from cfs_model.rules.kernel.workers import Demand, Workers


class Program(Demand, Protocol):
    """A demand, and how its runtime runs it."""

    @property
    def parallelism(self) -> int | None: ...
    @property
    def background(self) -> Demand | None: ...
    @property
    def stop_the_world(self) -> bool: ...


class Runtime:
    """The kernel sees one group of threads. The runtime divides their CPU time evenly among all
    that have work, and never shows the kernel more than `parallelism` runnable threads.
    """

    def __init__(self, path: str, program: Program, until_ms: float) -> None:
        self.path, self.program = path, program
        self.foreground = Workers(program, until_ms)
        self.background = program.background and Workers(program.background, until_ms)
        self.background_share = 0.0  # of the CPU time that the runtime gets
        self.runnable = 0

    @property
    def used_ms(self) -> float:
        return self.foreground.used_ms + (self.background.used_ms if self.background else 0)

    def next_event(self, now: float, cpus: float) -> float:
        soonest = self.foreground.next_event(now, cpus * (1 - self.background_share))
        if self.background:
            return min(soonest, self.background.next_event(now, cpus * self.background_share))
        return soonest

    def work(self, cpu_ms: float, now: float) -> None:
        self.foreground.work(cpu_ms * (1 - self.background_share), now)
        threads = self.foreground.runnable
        if self.background:
            self.background.work(cpu_ms * self.background_share, now)
            collecting = self.background.runnable
            threads = collecting + (0 if collecting and self.program.stop_the_world else threads)
            self.background_share = collecting / threads if collecting else 0.0
        self.runnable = min(threads, self.program.parallelism or threads)
