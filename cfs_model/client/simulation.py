"""The front door of the simulator: check the arguments, run it, and sum up."""

import re
from collections.abc import Iterable
from functools import partial

from cfs_model.client.arguments import ArgumentError, check_count, check_number
from cfs_model.client.cgroups import Cgroup, NamedTree
from cfs_model.client.results import Run, summarise
from cfs_model.client.timeline import Timeline
from cfs_model.rules.kernel.cgroup import ROOT
from cfs_model.rules.kernel.sharing import Version
from cfs_model.rules.kernel.simulator import WARM_UP_MS, play

MAX_SECONDS = 1_000_000
MAX_EVENTS = 5_000_000  # jobs and periods
MAX_EFFORT = 500_000_000  # the same, times cgroups: on a full node, every event involves them all


def simulate(
    cgroups: Iterable[Cgroup], cpus: int, seconds: float, phase: float = 0.0, *, linux: str = "6.12"
) -> Run:
    """Run a tree of cgroups on a node.

    `phase` is the fraction of a period that has passed at time 0. `linux` is the node's kernel
    version, as `uname -r` prints it. On "7.3", a cgroup's weight is multiplied by its runnable
    threads. The model treats later versions like 7.3. All earlier versions give the same run.

    Raises ValueError for an impossible argument, or for more than 5 million arrivals and periods
    (fewer, in a tree of over 100 cgroups).

    >>> from cfs_model import Busy
    >>> run = simulate([Cgroup("web", 100, quota_us=50_000, load=Busy(4))], cpus=4, seconds=1)
    >>> run["web"].millicores, run["web"].nr_throttled
    (500.0, 10)
    """
    check_count("cpus", cpus)
    check_number("seconds", seconds, 1e-6, MAX_SECONDS)
    check_number("phase", phase, 0, 1)
    tree, end = NamedTree(cgroups), seconds * 1000.0
    check_effort(tree, end)
    replay = partial(play, tree, shared_pool(tree, cpus), read_version(linux), end, phase)
    everyone, timeline = replay(log=None), Timeline(tree, cpus, end, replay)
    return Run(summarise(timeline, everyone.runtimes, everyone.budgets), timeline)


def read_version(linux: str) -> Version:
    found = isinstance(linux, str) and re.fullmatch(
        r"(\d{1,3})\.(\d{1,3})([-+.]\S+)?", linux.strip()
    )
    if not found:
        problem = f"must be a version in quotes, like '6.12' or '7.3.4', not {linux!r}"
        raise ArgumentError("linux", problem)
    return int(found[1]), int(found[2])


def shared_pool(tree: NamedTree, cpus: int) -> int:
    """The CPUs that no group has to itself."""
    taken = tree.exclusive_cpus[ROOT]
    if taken > cpus:
        raise ValueError(f"exclusive_cpus add up to {taken}, but the node has only {cpus}")
    if taken == cpus and tree.in_pool:
        raise ValueError(f"exclusive_cpus take all {cpus} CPUs, and leave none for the other loads")
    return cpus - taken


def check_effort(tree: NamedTree, end_ms: float) -> None:
    groups = tree.cgroups.values()
    jobs = sum(g.load.count_jobs(end_ms) for g in groups if g.load)
    periods = sum((end_ms + WARM_UP_MS) * 1000 / g.period_us for g in groups if g.quota_us)
    if jobs + periods > min(MAX_EVENTS, MAX_EFFORT / max(len(groups), 1)):
        raise ValueError(
            f"seconds is too large: {jobs + periods:,.0f} jobs and periods are over the limit of "
            f"{MAX_EVENTS:,}, or of {MAX_EFFORT:,} divided by the number of cgroups"
        )
