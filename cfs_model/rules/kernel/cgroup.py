"""Control groups, and the tree that they form."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from cfs_model.rules.kernel.runtime import Program

ROOT = ""


@dataclass(frozen=True)
class Group:
    """A cgroup: threads with a weight among their siblings and, perhaps, a quota."""

    path: str  # like "kubepods/burstable/web"
    weight: float
    quota_us: int | None = None
    period_us: int = 100_000
    burst_us: int = 0
    load: Program | None = None  # only a group without children has threads
    exclusive_cpus: int = field(default=0, kw_only=True, repr=False)  # no other group may use them

    @property
    def parent(self) -> str:
        return self.path.rpartition("/")[0]


class Tree:
    """Cgroups by path, each parent before its children."""

    def __init__(self, groups: Iterable[Group]) -> None:
        self.groups: dict[str, Group] = {}
        self.children: dict[str, list[Group]] = {ROOT: []}
        self.way_up = {ROOT: [ROOT]}  # each group, its parent, and so on to the root
        self.exclusive_cpus = Counter[str]()  # at or under each group
        self.in_pool: set[str] = set()  # the groups with threads on the other, shared CPUs
        for group in sorted(groups, key=lambda group: group.path.count("/")):
            self.groups[group.path], self.children[group.path] = group, []
            self.children[group.parent].append(group)
            way_up = self.way_up[group.path] = [group.path, *self.way_up[group.parent]]
            if group.exclusive_cpus:
                self.exclusive_cpus.update(dict.fromkeys(way_up, group.exclusive_cpus))
            elif group.load:
                self.in_pool.update(way_up)

    def cpus_within_reach(self, path: str, pool: int) -> int:
        """How many CPUs a group's threads may run on, if `pool` are left for all to share."""
        return self.exclusive_cpus[path] + (pool if path in self.in_pool else 0)
