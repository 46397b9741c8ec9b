"""The exercises of chapters 8, 9, 10 and 18, in which the learner writes YAML."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cfs_model.client.autoscaling import autoscale
from cfs_model.client.cluster import Cluster
from cfs_model.client.manifests.fields import Manifest
from cfs_model.course import make
from cfs_model.course.exercises.scorecard import Criterion, Scorecard, failures, objects_in
from cfs_model.rules.api.versions import DEFAULT_VERSION, VERSIONS
from cfs_model.tools.explain.given import Given, sort_out
from cfs_model.tools.explain.run import run_trial

Objects = Sequence[Manifest]
ONE_EXTRA_POD = {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}


class YamlExercise(NamedTuple):
    kinds: tuple[str, ...]
    goals: Callable[[Objects], Iterator[Criterion]]
    start: str

    def score(self, manifest: str | Objects) -> Scorecard:
        objects = objects_in(manifest, *self.kinds)
        if missing := [kind for kind in self.kinds if kind not in [obj["kind"] for obj in objects]]:
            raise ValueError(f"the text has no {missing[0]}")
        faults = failures(objects, ignore=["missing-object"])
        valid = Criterion.unless("valid", faults, "the API server accepts the YAML")
        return Scorecard((valid, *(self.goals(objects) if valid.met else ())), "Your YAML")


def fate(name: str, objects: Objects, pod: Manifest, should_pass: bool) -> Criterion:
    """Is the pod admitted, after the objects have been applied?"""
    verdict = applied(objects).apply(pod)
    detail = "it is admitted" if verdict.accepted else f"it is rejected: {verdict.message}"
    is_met = verdict.accepted == should_pass
    return Criterion(name, is_met, detail if is_met else f"no, {detail}")


def applied(objects: Objects) -> Cluster:
    cluster = Cluster()
    for obj in objects:
        cluster.apply(obj)
    return cluster


def limit_range(objects: Objects) -> Iterator[Criterion]:
    pods = applied([*objects, make.pod("empty")]).pods()
    cpu = [side.of("cpu").milli for pod in pods for side in (pod.requests, pod.limits)]
    found = "it gets a request of {}m and a limit of {}m".format(*cpu) if cpu else "it is rejected"
    yield Criterion("a container that sets nothing gets 100m and 1000m", cpu == [100, 1000], found)
    yield fate("a request of 50m is admitted", objects, make.pod("small", "50m"), True)
    yield fate("a request of 49m is rejected", objects, make.pod("tiny", "49m"), False)
    yield fate("a limit of 2000m is admitted", objects, make.pod("large", "100m", "2"), True)
    yield fate("a limit of 2001m is rejected", objects, make.pod("huge", "100m", "2001m"), False)


def quota(objects: Objects) -> Iterator[Criterion]:
    web = make.deployment("web", 3, "400m", strategy=ONE_EXTRA_POD)
    worker = make.deployment("worker", 2, "250m", strategy=ONE_EXTRA_POD)
    running = [*objects, web, worker]
    yield Criterion.unless(
        "both Deployments run and can be rolled out", failures(running), "they can"
    )
    yield fate("one more pod of 401m is rejected", running, make.pod("extra", "401m"), False)
    full = [*running, make.pod("sixth", "1m")]
    yield fate("a seventh pod is rejected, however small", full, make.pod("seventh", "1m"), False)


def priority_quotas(objects: Objects) -> Iterator[Criterion]:
    objects = sorted(objects, key=lambda obj: obj["kind"])  # the classes come first
    node, critical = make.node("node", 4), make.pod("api", "2", priorityClassName="critical")
    pods = {p.name: p for p in applied([*objects, node, make.pod("job", "4"), critical]).pods()}
    found = pods["job"].priority_class_name if "job" in pods else None
    detail = f"its class is {found}" if found else "it has no class, or is rejected"
    yield Criterion("a pod that names no class is admitted as batch", found == "batch", detail)
    status = pods["api"].status if "api" in pods else "rejected"
    name = "a critical pod of 2000m preempts a batch pod"
    yield Criterion(
        name,
        status == "Running" and found == "batch",
        f"the critical pod is {status}" if found == "batch" else "there is no batch pod to preempt",
    )
    more = make.pod("more", "1m", priorityClassName="critical")
    yield fate("any further critical pod is rejected", [*objects, critical], more, False)
    for other in "system-cluster-critical", "a-new-class":
        classes = [make.priority_class("a-new-class", 500), *objects]
        pod = make.pod("other", "1m", priorityClassName=other)
        yield fate(f"a pod of the other class {other} is rejected", classes, pod, False)
    huge = make.pod("huge", "100000", priorityClassName="batch")
    yield fate("a batch pod of any size is admitted", objects, huge, True)


def autoscaler(objects: Objects) -> Iterator[Criterion]:
    api = make.deployment("api", 2, "250m", "500m", strategy=ONE_EXTRA_POD)
    everything = [*objects, api, make.quota("team", {"requests.cpu": "3"})]
    trial = run_trial(sort_out(Given(VERSIONS[DEFAULT_VERSION]), everything, None))
    hpa = next(
        (each for target, each in trial.autoscalers.items() if target in trial.outcomes), None
    )
    targets = [m.percent for m in hpa.utilizations if m.resource == "cpu"] if hpa else []
    detail = f"its target is {min(targets)}%" if targets else "it does not"
    yield Criterion("it scales api on CPU utilization", bool(targets), detail)
    if not hpa or not targets:
        return
    faults = failures(everything, at_peak=True)
    yield Criterion.unless("api can be rolled out at its maximum", faults, "it can")
    for name, demand, allowed in [
        ("at night, with 100m of demand, there are 2 pods", 100, [2]),
        ("with 600m of demand, there are at most 3 pods", 600, range(4)),
        ("at the peak, with 2200m of demand, each pod uses at most 220m", 2200, range(10, 2001)),
    ]:
        least, most = min(hpa.least, 100), min(hpa.most, 100)
        pods = autoscale(
            [demand] * 60, 250, min(targets), limit=500, min_replicas=least, max_replicas=most
        ).replicas[-1]
        yield Criterion(name, pods in allowed, f"the number of pods settles at {pods}")


LIMIT_RANGE = """\
apiVersion: v1
kind: LimitRange
metadata:
  name: rules
spec:
  limits:
  - type: Container
    # your rules here
"""
QUOTA = """\
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
spec:
  # your rules here
"""
CLASSES = """\
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: critical
value: 1000
---
# the class batch here
---
"""
HPA = """\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: api
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: api
  # your replicas and your metric here
"""
EXERCISES = {
    "yaml-8": YamlExercise(("LimitRange",), limit_range, LIMIT_RANGE),
    "yaml-9": YamlExercise(("ResourceQuota",), quota, QUOTA),
    "yaml-10": YamlExercise(("PriorityClass", "ResourceQuota"), priority_quotas, CLASSES + QUOTA),
    "yaml-18": YamlExercise(("HorizontalPodAutoscaler",), autoscaler, HPA),
}
