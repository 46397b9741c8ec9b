"""The one simulator: divide the CPUs, jump to the next event, and repeat."""

from cfs_model.rules.kernel.bandwidth import Budget
from cfs_model.rules.kernel.cgroup import ROOT, Tree
from cfs_model.rules.kernel.runtime import Runtime
from cfs_model.rules.kernel.sharing import Version
from cfs_model.rules.kernel.shortcut import run_apart
from cfs_model.rules.kernel.team import Log, Team

WARM_UP_MS = 1000.0  # Busy loads start this early, so time 0 finds their budgets in mid-stride
CALM_EVENTS = 8  # splitting up takes time, so wait for this many in a row with CPUs enough


def play(
    tree: Tree,
    pool: int,
    linux: Version,
    end: float,
    phase: float,
    log: Log | None,
    new_budget: type[Budget] = Budget,
) -> Team:
    """Form the teams, warm up, and run from time 0. The same arguments give the same run."""
    everyone = Team(ROOT, tree, pool, linux, log)
    teams: dict[str, Team] = {}
    for path, group in tree.groups.items():
        if not group.load and not group.quota_us:
            continue
        # A budget ties together all that is under it. Parents come first, and start the teams.
        top = next((above for above in tree.way_up[path] if above in teams), path)
        if top == path:
            teams[top] = Team(top, tree, pool, linux, log)
        if group.load:
            runtime = Runtime(path, group.load, end)
            runtime.work(0, -WARM_UP_MS)
            everyone.runtimes.append(runtime)
            teams[top].runtimes.append(runtime)
        if group.quota_us:
            in_ms = group.quota_us / 1000, group.period_us / 1000, group.burst_us / 1000
            budget = new_budget(path, *in_ms, phase)
            everyone.budgets.append(budget)
            teams[top].budgets.append(budget)

    advance(everyone, list(teams.values()), -WARM_UP_MS, 0.0)
    advance(everyone, list(teams.values()), 0.0, end)
    return everyone


def advance(everyone: Team, teams: list[Team], now: float, end: float) -> None:
    """While CPUs are short, any event can change everyone's share, so the node moves as one."""
    calm_events = 0
    while now < end:
        everyone.plan(now)
        calm_events = calm_events + 1 if everyone.cpus_wanted <= everyone.pool else 0
        if calm_events > CALM_EVENTS and len(teams) > 1:
            now = run_apart(teams, everyone.pool, now, end)
        else:
            now = everyone.next_event_at if everyone.next_event_at < end else end
            everyone.work_until(now)
