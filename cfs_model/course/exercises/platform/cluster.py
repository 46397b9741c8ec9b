"""What a seed gives: the nodes, the teams' workloads, and what those need. All are invented."""

import math
from dataclasses import dataclass
from typing import Any

from cfs_model.client.loads import Traffic
from cfs_model.client.manifests.fields import Manifest
from cfs_model.course import make
from cfs_model.course.exercises.drills.problem import Dice

TEAMS, CLASSES = ("shop", "search", "data"), ("critical", "standard", "batch")
KUBERNETES = "1.36"  # part of what a seed gives
NODE_CPUS, WORK_MS, SECONDS, NEIGHBOURS = 8, 10, 10, 3


@dataclass(frozen=True)
class TeamWorkload:
    team: str
    name: str
    priority_class: str
    least: int  # replicas on an ordinary day
    most: int  # and at the peak
    needs: int  # millicores for each pod
    surge: int = 0  # extra pods in a rollout. With none, the strategy is Recreate
    own_request: bool = False  # has the team written `needs` as its request?

    @property
    def is_editable(self) -> bool:
        """The learner sets the resources of the workloads that have an HPA."""
        return self.most > self.least

    def deployment(self, resources: Manifest | None = None) -> Manifest:
        strategy: Manifest = {"type": "Recreate"}
        if self.surge:
            strategy = {"rollingUpdate": {"maxSurge": self.surge, "maxUnavailable": 0}}
        app: dict[str, Any] = make.container("app", f"{self.needs}m" if self.own_request else None)
        app |= {} if resources is None else {"resources": resources}
        found = make.deployment(
            self.name,
            self.least,
            strategy=strategy,
            priorityClassName=self.priority_class,
            containers=[app],
        )
        del found["spec"]["template"]["metadata"]["labels"]["version"]
        return make.within(self.team, found)

    def autoscaler(self) -> Manifest:
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": self.name}
        return {
            "apiVersion": "autoscaling/v2",
            "kind": "HorizontalPodAutoscaler",
            "metadata": {"name": self.name, "namespace": self.team},
            "spec": {"scaleTargetRef": target, "minReplicas": self.least, "maxReplicas": self.most},
        }


class TeamCluster:
    """The draws and their order never change, because instructors hand out seeds."""

    def __init__(self, seed: int) -> None:
        self.seed, dice = seed, Dice(f"platform/{seed}")

        def scaled(team: str, name: str, kind: str, least: int, most: int) -> TeamWorkload:
            replicas = dice.step(2, 3), dice.step(5, 9)
            return TeamWorkload(
                team, name, kind, *replicas, dice.step(least, most, 50), dice.step(1, 2)
            )

        def fixed(team: str, name: str, kind: str, replicas: int, **more: Any) -> TeamWorkload:
            return TeamWorkload(
                team, name, kind, replicas, replicas, dice.step(400, 1000, 50), **more
            )

        self.checkout = scaled("shop", "checkout", "critical", 250, 500)
        self.workloads = [
            self.checkout,
            scaled("shop", "catalog", "standard", 500, 1200),
            scaled("search", "query", "critical", 400, 1000),
            fixed("search", "indexer", "batch", dice.step(3, 7)),
            fixed("data", "dashboards", "standard", dice.step(2, 4), surge=1, own_request=True),
        ]
        self.clump = dice.pick(8, 12, 16)
        # The latency target and the budget are those of a design in which checkout requests this.
        self.checkout_request = self.checkout.needs + dice.step(400, 900, 50)
        needs = dice.step(600, 1000, 50)
        # There are enough nodes even if each is left with a gap that is just too small for a pod.
        usable = 1000 * NODE_CPUS - max(needs, *map(self.request_of, self.workloads))
        count = math.ceil(
            max(
                self.total("critical", "standard") / usable + 1,
                self.total("critical") / usable + 2,
            )
        )
        self.nodes = [make.node(f"node-{n + 1}", NODE_CPUS, "32Gi") for n in range(count)]
        # On an ordinary day, batch work fills them.
        pods = (count * usable - self.total(*CLASSES, at_peak=False)) // needs
        self.reports = TeamWorkload("data", "reports", "batch", pods, pods, needs)
        self.workloads.append(self.reports)
        self.reports_use = needs + dice.step(500, 1000, 100)  # on a quiet node

    def request_of(self, workload: TeamWorkload) -> int:
        return self.checkout_request if workload is self.checkout else workload.needs

    def total(self, *classes: str, at_peak: bool = True, rolling: bool = False) -> int:
        return sum(
            ((each.most if at_peak else each.least) + each.surge * rolling) * self.request_of(each)
            for each in self.workloads
            if each.priority_class in classes
        )

    @property
    def budget(self) -> int:
        return 500 * math.ceil(1.04 * self.total(*CLASSES, rolling=True) / 500)

    @property
    def given(self) -> list[Manifest]:
        """The objects that the learner cannot change."""
        own = [w.autoscaler() if w.is_editable else w.deployment() for w in self.workloads]
        return [*self.nodes, *own]

    def traffic(self) -> Traffic:
        """Of one checkout pod. It stops a second before the simulation does."""
        rate = self.checkout.needs / WORK_MS
        return Traffic.random(NODE_CPUS, SECONDS - 1, rate, WORK_MS, self.clump, self.seed)
