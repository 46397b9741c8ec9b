"""Threads and budgets that move through time together."""

import math
from functools import lru_cache

from cfs_model.rules.kernel.bandwidth import Budget
from cfs_model.rules.kernel.cgroup import ROOT, Tree
from cfs_model.rules.kernel.runtime import Runtime
from cfs_model.rules.kernel.sharing import Allocation, Version, allocate

Log = list[tuple[float, str, Allocation]]  # from this time, the team at this path had this


class Team:
    """The runtimes and budgets at or under `path`. Given a `log`, it writes its plans there."""

    def __init__(self, path: str, tree: Tree, pool: int, linux: Version, log: Log | None) -> None:
        self.path, self.tree, self.pool, self.log = path, tree, pool, log
        self.runtimes: list[Runtime] = []
        self.budgets: list[Budget] = []

        # The same few situations come up again and again. A log keeps them all in any case.
        @lru_cache(maxsize=16 if log is None else None)
        def share(runnable: tuple[tuple[str, int], ...], exhausted: frozenset[str]) -> Allocation:
            return allocate(tree, pool, dict(runnable), exhausted, linux)

        self.share = share

    def plan(self, now: float) -> None:
        """Divide the CPUs, and find the next event: the moment when that may have to change."""
        runnable = tuple([(r.path, r.runnable) for r in self.runtimes if r.runnable])
        exhausted = frozenset([b.path for b in self.budgets if not b.left_ms])
        self.allocation = self.share(runnable, exhausted)
        if self.log is not None:
            self.log.append((now, self.path, self.allocation))

        soonest, cpus_of = math.inf, self.allocation.cpus.get
        for runtime in self.runtimes:
            soonest = min(soonest, runtime.next_event(now, cpus_of(runtime.path, 0)))
        for budget in self.budgets:
            soonest = min(soonest, budget.next_event(now, cpus_of(budget.path, 0)))
        self.planned_at, self.next_event_at = now, soonest
        self.cpus_wanted = self.allocation.competing.get(ROOT, 0)

    def work_until(self, then: float) -> None:
        """Between events nothing changes speed, so each stretch takes one multiplication.

        Throttled time adds up over the CPUs. Upstream: unthrottle_cfs_rq in kernel/sched/fair.c.
        """
        elapsed_ms, cpus_of = then - self.planned_at, self.allocation.cpus.get
        for runtime in self.runtimes:
            runtime.work(cpus_of(runtime.path, 0) * elapsed_ms, then)
        for budget in self.budgets:
            stopped = 0 if budget.left_ms else self.allocation.unblocked[budget.path]
            if stopped and then > 0:  # the counters start at time 0
                reach = self.tree.cpus_within_reach(budget.path, self.pool)
                budget.throttled_ms += min(stopped, reach) * elapsed_ms
            budget.spend(cpus_of(budget.path, 0) * elapsed_ms, then, throttled=stopped > 0)
