"""Incidents on one node: a slow task, a container that is removed, and a slow start."""

from dataclasses import dataclass
from typing import Any

from cfs_model.client.autoscaling import autoscale
from cfs_model.client.loads import Busy, Load, Periodic
from cfs_model.client.manifests.fields import Manifest
from cfs_model.client.results import Run
from cfs_model.client.simulation import simulate
from cfs_model.client.start_up import start_up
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
from cfs_model.rules.kubelet.eviction import MemoryReport
from cfs_model.tools.cli.text import aligned

SECONDS, CPUS = 10, 4


def spec_of(pod: Manifest) -> Exhibit:
    del pod["spec"]["containers"][0]["image"]
    return as_yaml("The spec of the pod web", pod["spec"])


@dataclass(frozen=True)
class SlowTask:
    work_ms: int  # on all threads together
    threads: int = 4
    request: int = 400
    limit: int | None = 4000
    pod_limit: int | None = None
    neighbour: int = 0  # the request of a busy one
    memory: str = "512Mi"
    priority_class: str | None = None

    def pod(self) -> Manifest:
        own = {"limits": {"cpu": f"{self.pod_limit}m"}} if self.pod_limit else None
        cpu = milli(self.request), milli(self.limit)
        return make.pod(
            "web", *cpu, self.memory, resources=own, priorityClassName=self.priority_class
        )

    def run(self) -> Run:
        others = [make.pod("batch", f"{self.neighbour}m")] * bool(self.neighbour)
        cluster = make.cluster(
            make.node("n", CPUS), make.priority_class("high", 9), *others, self.pod()
        )
        loads: dict[str, Load] = {"web": Periodic(self.threads, self.work_ms / self.threads, 2000)}
        loads |= {"batch": Busy(CPUS)} if others else {}
        return simulate(cluster.cgroups("n", loads), CPUS, SECONDS)

    def works(self) -> bool:
        return self.run().find("web/app").latency_ms(100) <= 0.75 * self.work_ms

    def story(self) -> str:
        took = self.run().find("web/app").latency_ms(100)
        threads = "one thread" if self.threads == 1 else f"{self.threads} threads"
        return (
            f"Every two seconds, web runs a task that needs {self.work_ms} ms of CPU time, on "
            f"{threads}. The task must finish within {0.75 * self.work_ms:g} ms, and takes "
            f"{took:.0f} ms."
        )

    def exhibits(self) -> list[Exhibit]:
        app, other = self.run().find("web/app"), self.neighbour
        names = "usage_usec", "nr_periods", "nr_throttled", "throttled_usec"
        counters = "\n".join(f"{name} {getattr(app, name)}" for name in names)
        rows = [
            ("POD", "CPU REQUEST", "CPU USAGE"),
            ("web", f"{self.request}m", f"{app.millicores:.0f}m"),
        ]
        rows += (
            [("batch", f"{other}m", f"{self.run().find('batch').millicores:.0f}m")] if other else []
        )
        return [
            spec_of(self.pod()),
            Exhibit(f"The increase in its container's cpu.stat, over {SECONDS} seconds", counters),
            Exhibit(f"The pods on its node, which has {CPUS} CPUs", aligned(rows, indent="")),
        ]


def slow_task(d: Dice, broken: SlowTask, why: str) -> Incident:
    request = min(broken.limit or 2000, broken.pod_limit or 2000, 2000)
    changes: dict[str, dict[str, Any]] = {
        "Remove the container's CPU limit.": {"limit": None},
        "Remove the pod's CPU limit.": {"pod_limit": None},
        f"Raise the CPU request to {request}m.": {"request": request},
        f"Divide the task among {4 * broken.threads} threads.": {"threads": 4 * broken.threads},
        "Raise the memory request to 2Gi.": {"memory": "2Gi"},
        "Give the pod a PriorityClass with a high value.": {"priority_class": "high"},
    }
    return incident_of(d, broken, changes, why)


def container_limit(d: Dice) -> Incident:
    broken = SlowTask(d.step(120, 280, 40), limit=d.step(500, 700, 100))
    why = (
        "The average usage is far below the limit, but one task needs more than one period's "
        "quota. nr_throttled counts the pauses."
    )
    return slow_task(d, broken, why)


def pod_limit(d: Dice) -> Incident:
    broken = SlowTask(d.step(120, 280, 40), limit=None, pod_limit=d.step(500, 700, 100))
    why = (
        "The container sets no limit, but its pod does. One task needs more than the pod's quota "
        "for one period."
    )
    return slow_task(d, broken, why)


def small_request(d: Dice) -> Incident:
    broken = SlowTask(
        d.step(120, 200, 40), request=d.step(100, 250, 50), neighbour=d.step(1500, 2000, 250)
    )
    why = (
        "Nothing is throttled, but the node is full. The pods share it in the ratio of their "
        "requests, so web gets only a small part."
    )
    return slow_task(d, broken, why)


def one_thread(d: Dice) -> Incident:
    why = (
        "Nothing is throttled, and the node is idle. One thread can use only one CPU, so the task "
        "takes as long as its CPU time."
    )
    return slow_task(d, SlowTask(d.step(120, 280, 40), threads=1), why)


@dataclass(frozen=True)
class MemoryShortage:
    """Amounts are in Mi. The node has 4096, and its other pod stays within its request."""

    usage: int
    request: int
    limit: int
    neighbour: int
    cpu: int = 500
    priority_class: str | None = None

    def pod(self) -> Manifest:
        memory = f"{self.request}Mi", f"{self.limit}Mi"
        return make.pod("web", f"{self.cpu}m", None, *memory, priorityClassName=self.priority_class)

    def report(self) -> MemoryReport:
        """A neighbour that no longer fits beside web goes to another node."""
        cache = make.pod("cache", "100m", memory_request=f"{self.neighbour}Mi")
        node = make.node("n", CPUS, "4096Mi")
        cluster = make.cluster(node, make.priority_class("high", 9), self.pod(), cache)
        usage = {"web": f"{self.usage}Mi", "cache": f"{self.neighbour}Mi"}
        return cluster.memory("n", usage)

    def works(self) -> bool:
        report = self.report()
        return not report.oom_killed and not (report.evicting and report.eviction_order[0] == "web")

    def story(self) -> str:
        return f"The service web stops every night, when its memory usage rises to {self.usage}Mi."

    def exhibits(self) -> list[Exhibit]:
        status = "OOMKilled" if self.report().oom_killed else "Evicted"
        rows = [("NAME", "STATUS", "MEMORY REQUEST"), ("web", status, f"{self.request}Mi")]
        rows.append(("cache", "Running", f"{self.neighbour}Mi"))
        facts = (
            "It has 4096Mi of memory. The kubelet evicts pods when less than 100Mi is free.\n"
            "The other pod, cache, uses all the memory that it requests.\n"
            "The cluster's other nodes have plenty of room."
        )
        pods = Exhibit("The pods on its node", aligned(rows, indent=""))
        return [spec_of(self.pod()), pods, Exhibit("The node", facts)]


def memory_shortage(d: Dice, broken: MemoryShortage, why: str) -> Incident:
    more, request = broken.usage + 200, broken.limit
    changes: dict[str, dict[str, Any]] = {
        f"Raise the memory limit to {max(more, 2 * broken.limit)}Mi.": {
            "limit": max(more, 2 * broken.limit)
        },
        f"Raise the memory request to {request}Mi.": {"request": request},
        "Raise the CPU request to 2000m.": {"cpu": 2000},
        "Give the pod a PriorityClass with a high value.": {"priority_class": "high"},
    }
    return incident_of(d, broken, changes, why)


def memory_limit(d: Dice) -> Incident:
    limit = d.step(500, 900, 100)
    broken = MemoryShortage(limit + d.step(100, 300, 100), 300, limit, 1000)
    return memory_shortage(
        d,
        broken,
        "The node has free memory, but the kernel kills a container that needs more than its own "
        "limit.",
    )


def evicted(d: Dice) -> Incident:
    usage = d.step(1200, 1800, 100)
    broken = MemoryShortage(usage, d.step(200, 500, 100), usage + 300, 4050 - usage)
    why = (
        "The node is short of memory, and only web uses more than it requests, so the kubelet "
        "evicts web, whatever its priority is. With an accurate request, the two pods would not "
        "share a node."
    )
    return memory_shortage(d, broken, why)


@dataclass(frozen=True)
class SlowStart:
    cpu_seconds: int
    limit: int
    request: int = 50
    failures: int = 3
    delay: int = 0

    def works(self) -> bool:
        found = start_up(self.cpu_seconds, self.limit, delay=self.delay, failures=self.failures)
        return found.outcome == "starts"

    def story(self) -> str:
        return (
            "The container of web restarts again and again, and its log shows no error. On a "
            f"laptop, the same program starts in {self.cpu_seconds} seconds, on one thread."
        )

    def exhibits(self) -> list[Exhibit]:
        pod = make.pod("web", f"{self.request}m", f"{self.limit}m")
        probe = {
            "tcpSocket": {"port": 8080},
            "periodSeconds": 10,
            "failureThreshold": self.failures,
        }
        pod["spec"]["containers"][0]["livenessProbe"] = probe
        return [spec_of(pod)]


def slow_start(d: Dice) -> Incident:
    broken = SlowStart(d.step(8, 15), d.step(100, 200, 50))
    changes: dict[str, dict[str, Any]] = {
        "Raise the CPU limit to 1000m.": {"limit": 1000},
        "Add a startupProbe that allows 30 attempts, 10 seconds apart.": {"failures": 30},
        f"Raise the CPU request to {broken.limit}m.": {"request": broken.limit},
        "Raise the probe's failureThreshold to 4.": {"failures": 4},
        "Give the probe an initialDelaySeconds of 5.": {"delay": 5},
    }
    seconds = 1000 * broken.cpu_seconds / broken.limit
    why = (
        f"Under its limit, the start takes about {seconds:.0f} s. The liveness probe kills the "
        "container within 30 s."
    )
    return incident_of(d, broken, changes, why)


@dataclass(frozen=True)
class Overload:
    demand: int
    request: int
    limit: int | None
    target: int
    most: int = 20
    least: int = 2

    def last(self) -> tuple[int, int, float]:
        """The replicas, the utilization, and the demand that is served."""
        found = autoscale(
            [self.demand] * 60,
            self.request,
            self.target,
            limit=self.limit,
            min_replicas=self.least,
            max_replicas=self.most,
        )
        return found.replicas[-1], found.percent[-1], found.used[-1]

    def works(self) -> bool:
        return self.last()[2] >= self.demand

    def story(self) -> str:
        return (
            f"The traffic of web has grown, and now needs {self.demand}m. The service is "
            "overloaded, but it gets no new pods."
        )

    def exhibits(self) -> list[Exhibit]:
        replicas, percent, _ = self.last()
        rows = [("NAME", "TARGETS", "MINPODS", "MAXPODS", "REPLICAS")]
        rows.append(
            (
                "web",
                f"cpu: {percent}%/{self.target}%",
                str(self.least),
                str(self.most),
                str(replicas),
            )
        )
        pod = make.pod("web", f"{self.request}m", milli(self.limit))
        return [spec_of(pod), Exhibit("Its HPA", aligned(rows, indent=""))]


def hidden_demand(d: Dice) -> Incident:
    request = d.step(400, 1000, 100)
    broken = Overload(request * d.step(5, 8), request, request, d.pick(92, 95))
    changes: dict[str, dict[str, Any]] = {
        "Remove the CPU limit.": {"limit": None},
        "Lower the HPA's target to 70%.": {"target": 70},
        "Raise maxReplicas to 50.": {"most": 50},
        "Raise minReplicas to 3.": {"least": 3},
        "Raise the HPA's target to 120%.": {"target": 120},
    }
    why = (
        "The limit equals the request, so the utilization cannot exceed 100%. That is within the "
        "HPA's tolerance of 10% around its target."
    )
    return incident_of(d, broken, changes, why)


KINDS = (
    IncidentKind("The container's own CPU limit throttles it", "05_limits", container_limit),
    IncidentKind("The pod's CPU limit throttles the container", "05_limits", pod_limit),
    IncidentKind("The CPU request is too small for a busy node", "04_weights", small_request),
    IncidentKind("The program has too few threads", "04_weights", one_thread),
    IncidentKind("The container reaches its memory limit", "11_memory_pressure", memory_limit),
    IncidentKind("The node runs short of memory", "11_memory_pressure", evicted),
    IncidentKind("A probe kills the container during a slow start", "17_runtimes", slow_start),
    IncidentKind("A limit hides the demand from the HPA", "18_autoscalers", hidden_demand),
)
