"""Incidents in which pods are missing, Pending or removed."""

from dataclasses import dataclass
from typing import Any

from cfs_model.client.cluster import Cluster
from cfs_model.client.manifests.fields import Manifest
from cfs_model.course import make
from cfs_model.course.exercises.drills.problem import Dice
from cfs_model.course.exercises.incidents.incident import (
    Exhibit,
    Incident,
    IncidentKind,
    as_yaml,
    incident_of,
)
from cfs_model.course.figures.scenes.scene import milli
from cfs_model.tools.cli.text import aligned

NODE_CPUS = 4


@dataclass(frozen=True)
class Release:
    """The Deployment web, and what surrounds it. Amounts are in millicores."""

    replicas: int
    request: int | None
    limit: int | None = None
    sidecar: int | None = 50  # its request
    priority_class: str | None = None
    classes: tuple[str, ...] = ("high",)  # those that exist
    max_unavailable: int | None = None
    nodes: int = 3
    limit_range: tuple[str, int] | None = None  # one of its fields
    quota: int | None = None
    is_update: bool = False  # does a new version follow?
    urgent: int = 0  # the pods of a high priority that another team then starts, one CPU each

    def web(self, version: int = 1) -> Manifest:
        containers = [
            make.container("app", milli(self.request), milli(self.limit)),
            make.container("proxy", milli(self.sidecar)),
        ]
        rolling = {"rollingUpdate": {"maxUnavailable": self.max_unavailable}}
        return make.deployment(
            "web",
            self.replicas,
            version=version,
            strategy=rolling if self.max_unavailable else None,
            containers=containers,
            priorityClassName=self.priority_class,
        )

    def policies(self) -> list[Manifest]:
        rule = self.limit_range and {self.limit_range[0]: f"{self.limit_range[1]}m"}
        found = [make.limit_range("rules", **rule)] if rule else []
        return found + [make.quota("team", {"requests.cpu": f"{self.quota}m"})] * bool(self.quota)

    def run(self) -> tuple[Cluster, list[str]]:
        """The cluster in the end, and the messages about web's pods."""
        nodes = [make.node(f"node-{n + 1}", NODE_CPUS) for n in range(self.nodes)]
        classes = [make.priority_class(name, 1000) for name in self.classes]
        cluster = make.cluster(*nodes, *classes, *self.policies())
        messages = list(cluster.apply(self.web()).refused_pods)
        if self.is_update:
            cluster.apply(self.web(version=2))
            messages += cluster.rollout("web").refusals * cluster.rollout("web").stuck
        if self.urgent:
            urgent = make.deployment("urgent", self.urgent, "1", priorityClassName="high")
            cluster.apply(make.within("other", urgent))
        others = [p for p in cluster.pods() if p.name.startswith("web") and p.status != "Running"]
        events = [pod.message.split(". ")[0] for pod in others]
        return cluster, [*dict.fromkeys([*messages[:1], *events[:1], *events[-1:]])]

    def works(self) -> bool:
        cluster, _ = self.run()
        running = [p for p in cluster.pods() if p.name.startswith("web") and p.status == "Running"]
        return len(running) == self.replicas and not cluster.rollout("web").stuck

    def story(self) -> str:
        if self.is_update:
            return "You applied a new version of web an hour ago. Users still get the old version."
        return f"The Deployment web should have {self.replicas} running pods, and has fewer."

    def exhibits(self) -> list[Exhibit]:
        cluster, messages = self.run()
        spec = self.web()["spec"]["template"]["spec"]
        for container in spec["containers"]:
            del container["image"]
        pods = [
            (p.name, p.status, p.node or "<none>")
            for p in cluster.pods()
            if p.name.startswith("web") and p.status != "Preempted"
        ]
        nodes = f"{self.nodes} nodes with {NODE_CPUS} allocatable CPUs each"
        urgent = f"{self.urgent} pods of 1 CPU each, with the PriorityClass high"
        return [
            as_yaml(f"The pod template of web, which has {self.replicas} replicas", spec),
            *(as_yaml(f"The namespace's {each['kind']}", each["spec"]) for each in self.policies()),
            Exhibit(
                f"The pods of web, in a cluster of {nodes}",
                aligned([("NAME", "STATUS", "NODE"), *pods], indent="")
                if pods
                else "No resources found",
            ),
            *[Exhibit("Another team has just started", urgent)] * bool(self.urgent),
            Exhibit("Events", "\n".join(messages)),
        ]


def incident(dice: Dice, broken: Release, why: str, **own: dict[str, Any]) -> Incident:
    """`own` has the changes that only this incident offers."""
    changes: dict[str, dict[str, Any]] = {
        "Add two nodes.": {"nodes": broken.nodes + 2},
        "Give web the PriorityClass high, which exists.": {"priority_class": "high"},
        "Set maxUnavailable to 1 in web's strategy.": {"max_unavailable": 1},
        "Give the container proxy a CPU request of 100m.": {"sidecar": 100},
        **own,
    }
    if broken.limit_range or broken.quota:
        changes["Give the container app a CPU limit of 3000m."] = {"limit": 3000}
    if broken.quota:
        changes["Double the quota."] = {"quota": 2 * broken.quota}
    return incident_of(dice, broken, changes, why)


def default_limit(d: Dice) -> Incident:
    default, request = d.step(200, 500, 100), d.step(600, 1200, 100)
    broken = Release(d.step(2, 3), request, limit_range=("default", default))
    why = (
        f"The container app sets no limit, so the LimitRange gives it {default}m. Its request of "
        f"{request}m is above that."
    )
    return incident(d, broken, why)


def above_the_maximum(d: Dice) -> Incident:
    most = d.step(1000, 1500, 250)
    broken = Release(d.step(2, 3), d.step(200, 800, 100), most + 500, limit_range=("max", most))
    why = f"The limit of app is {broken.limit}m, and the LimitRange allows at most {most}m."
    return incident(d, broken, why, **{f"Lower the CPU limit of app to {most}m.": {"limit": most}})


def quota_is_full(d: Dice) -> Incident:
    replicas, request = d.step(4, 6), d.step(350, 950, 100)
    fitting = replicas - d.step(1, 2)
    broken = Release(replicas, request, quota=fitting * (request + 50) + 100)
    why = (
        f"Each pod requests {request + 50}m, so the quota has room for only {fitting} pods. The "
        "others are never created."
    )
    return incident(d, broken, why)


def no_request(d: Dice) -> Incident:
    broken = Release(
        d.step(2, 4), d.step(200, 800, 100), sidecar=None, quota=d.step(5000, 8000, 1000)
    )
    why = (
        "The quota counts CPU requests, so every container must have one. The container proxy has "
        "none."
    )
    return incident(d, broken, why)


def no_room_to_roll(d: Dice) -> Incident:
    replicas, request = d.step(2, 3), d.step(450, 1450, 100)
    broken = Release(replicas, request, quota=replicas * (request + 50) + 200, is_update=True)
    why = (
        f"With {replicas} replicas, a rollout must start a new pod before it stops an old one. The "
        "quota has no room for that extra pod."
    )
    return incident(d, broken, why)


def nodes_are_full(d: Dice) -> Incident:
    nodes = d.step(2, 4)
    broken = Release(nodes + 1, d.step(2050, 2650, 100), nodes=nodes)
    why = (
        "Each node has room for only one such pod. The CPU that is left on the different nodes "
        "cannot be added up."
    )
    return incident(d, broken, why)


def limit_as_request(d: Dice) -> Incident:
    broken = Release(d.step(2, 3), None, d.step(5000, 8000, 1000))
    why = (
        f"The container app has a limit and no request, so it requests {broken.limit}m. No node is "
        "that large."
    )
    return incident(
        d,
        broken,
        why,
        **{"Give the container app a CPU request of 500m.": {"request": 500}},
    )


def missing_class(d: Dice) -> Incident:
    name = d.pick("critical", "production", "gold")
    broken = Release(d.step(2, 4), d.step(200, 900, 100), priority_class=name)
    why = (
        f"Admission rejects a pod that names a PriorityClass which does not exist, such as {name}."
    )
    return incident(
        d, broken, why, **{f"Create the PriorityClass {name}.": {"classes": ("high", name)}}
    )


def preempted(d: Dice) -> Incident:
    nodes = d.step(2, 3)
    broken = Release(nodes, d.step(950, 1950, 500), nodes=nodes, urgent=NODE_CPUS * nodes - 1)
    why = (
        "Another team's pods have a higher priority, so the scheduler removed pods of web to make "
        "room for them."
    )
    return incident(d, broken, why)


KINDS = (
    IncidentKind(
        "A LimitRange's default limit is below the request", "08_limit_range", default_limit
    ),
    IncidentKind("A limit is above a LimitRange's maximum", "08_limit_range", above_the_maximum),
    IncidentKind("The quota is too small for the replicas", "09_resource_quota", quota_is_full),
    IncidentKind(
        "A quota needs a request that a container does not set", "09_resource_quota", no_request
    ),
    IncidentKind("The quota has no headroom for a rollout", "09_resource_quota", no_room_to_roll),
    IncidentKind(
        "The cluster is too small for the Deployment's own requests",
        "07_scheduling",
        nodes_are_full,
    ),
    IncidentKind(
        "A limit with no request has become a large request",
        "01_requests_and_limits",
        limit_as_request,
    ),
    IncidentKind("A PriorityClass does not exist", "10_priority", missing_class),
    IncidentKind("Pods of a higher priority have preempted the pods", "10_priority", preempted),
)
