"""What a run does not keep, and a picture of it needs: the budget's level, and each job's fate."""

import math
from dataclasses import dataclass

from cfs_model.client.timeline import Timeline
from cfs_model.rules.kernel.bandwidth import Budget
from cfs_model.rules.kernel.simulator import WARM_UP_MS


class RecordedBudget(Budget):
    """It notes what is left at each event. Between two notes, the level falls in a line."""

    def __init__(self, path: str, *settings: float) -> None:
        super().__init__(path, *settings)
        self.levels = [(-WARM_UP_MS, self.left_ms)]

    def spend(self, cpu_ms: float, now: float, throttled: bool) -> None:
        super().spend(cpu_ms, now, throttled)
        self.levels.append((now, self.left_ms))

    def refill(self, now: float, throttled: bool) -> None:
        self.levels.append((now, self.left_ms))
        super().refill(now, throttled)


@dataclass(frozen=True)
class Detail:
    """All times are in ms. A group without a quota has no `levels`."""

    levels: list[tuple[float, float]]  # a time, and the budget left then
    jobs: list[tuple[float, float]]  # when each arrived, and when it was done or else infinity
    jobs_at_once: int  # more than these must queue


def detail(timeline: Timeline, name: str, payer: str = "") -> Detail:
    """Simulate again, and watch a group with a load. The budget is its own, or `payer`'s."""
    path, everyone = timeline.tree.find(name), timeline.replay(None, RecordedBudget)
    workers = next(r.foreground for r in everyone.runtimes if r.path == path)
    paying = timeline.tree.find(payer or name)
    budgets = [b for b in everyone.budgets if b.path == paying and isinstance(b, RecordedBudget)]
    jobs = [
        (arrival, arrival + workers.latencies_ms.get(job, math.inf))
        for job, (arrival, _) in enumerate(workers.jobs[: workers.job_count])
    ]
    return Detail(budgets[0].levels if budgets else [], jobs, workers.jobs_at_once)
