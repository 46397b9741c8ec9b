"""What a simulation returns."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from cfs_model.client.arguments import check_number
from cfs_model.client.timeline import Timeline
from cfs_model.rules.kernel.bandwidth import Budget
from cfs_model.rules.kernel.runtime import Runtime


@dataclass(frozen=True)
class Usage:
    """One cgroup's results. Its CPU usage and latencies include the cgroups below it.

    As in `cpu.stat`, the throttling counters cover only the cgroup's own quota. A "job" is one unit
    of work, such as an HTTP request. Background work counts as CPU usage, and not as jobs.
    """

    millicores: float  #: The average CPU usage.
    usage_usec: int  #: All CPU time used.
    nr_periods: int  #: Periods in which the cgroup was active, and one more when it goes idle.
    nr_throttled: int  #: Periods that ended with the cgroup throttled.
    throttled_usec: int  #: Summed over CPUs, so it can exceed the time on the clock.
    nr_bursts: int  #: Periods in which it used more than its quota.
    latencies_ms: tuple[float, ...] = field(repr=False)  #: Of finished jobs, in order of arrival.
    jobs_unfinished: int  #: Jobs that were running or queued at the end.

    @property
    def throttled_percent(self) -> float:
        """The percentage of periods that ended with the cgroup throttled; 0 for no periods."""
        return 100 * self.nr_throttled / max(self.nr_periods, 1)

    def latency_ms(self, percentile: float) -> float:
        """A percentile of the finished jobs' latency, such as 99 for p99; NaN for no jobs."""
        check_number("percentile", percentile, 0, 100)
        rank = max(math.ceil(percentile * len(self.latencies_ms) / 100), 1)
        return sorted(self.latencies_ms)[rank - 1] if self.latencies_ms else math.nan


@dataclass(frozen=True, eq=False)
class Run(Mapping[str, Usage]):
    """`run[path]` is a cgroup's Usage, and `run.timeline` is what gets drawn."""

    by_path: Mapping[str, Usage]
    timeline: Timeline = field(repr=False)

    def find(self, name: str) -> Usage:
        """A cgroup's Usage by its path, its `name`, or the end of its path, such as "web/app"."""
        return self.by_path[self.timeline.tree.find(name)]

    def __getitem__(self, path: str) -> Usage:
        if path not in self.by_path:
            raise KeyError(f"no cgroup {path!r}; the paths are {', '.join(list(self)[:30])}")
        return self.by_path[path]

    def __iter__(self) -> Iterator[str]:
        return iter(self.by_path)

    def __len__(self) -> int:
        return len(self.by_path)


def summarise(
    timeline: Timeline, runtimes: list[Runtime], budgets: list[Budget]
) -> dict[str, Usage]:
    budget_at, runtimes_in = {b.path: b for b in budgets}, defaultdict(list)
    for runtime in runtimes:
        for path in timeline.tree.way_up[runtime.path]:
            runtimes_in[path].append(runtime)

    def usage(path: str) -> Usage:
        budget, inside = budget_at.get(path), [r.foreground for r in runtimes_in[path]]
        used_ms = sum(runtime.used_ms for runtime in runtimes_in[path])
        done = sorted(
            (w.jobs[job][0], job, ms) for w in inside for job, ms in w.latencies_ms.items()
        )
        return Usage(
            millicores=round(1000 * used_ms / timeline.end_ms, 9),
            usage_usec=round(used_ms * 1000),
            nr_periods=budget.nr_periods if budget else 0,
            nr_throttled=budget.nr_throttled if budget else 0,
            throttled_usec=round(budget.throttled_ms * 1000) if budget else 0,
            nr_bursts=budget.nr_bursts if budget else 0,
            latencies_ms=tuple(ms for _, _, ms in done),
            jobs_unfinished=sum(w.job_count for w in inside) - len(done),
        )

    return {path: usage(path) for path in timeline.tree.groups}
