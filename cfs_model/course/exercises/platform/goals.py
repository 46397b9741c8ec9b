"""The six tests of a design. A design is a list of policies, and of the editable Deployments."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cfs_model.client.answers import PodSnapshot
from cfs_model.client.cluster import Cluster
from cfs_model.client.loads import Busy, Load
from cfs_model.client.manifests.fields import Manifest
from cfs_model.client.simulation import simulate
from cfs_model.course import make
from cfs_model.course.exercises.platform.cluster import (
    CLASSES,
    KUBERNETES,
    NEIGHBOURS,
    NODE_CPUS,
    SECONDS,
    TEAMS,
    TeamCluster,
    TeamWorkload,
)
from cfs_model.course.exercises.scorecard import Criterion, failures
from cfs_model.rules.api.policies import ResourceQuota
from cfs_model.rules.api.versions import VERSIONS
from cfs_model.tools.cli.progress import silent
from cfs_model.tools.explain.judge import Options, judge
from cfs_model.tools.explain.outcome import Outcome, why_stuck
from cfs_model.tools.explain.rolling import judge_rollout
from cfs_model.tools.explain.stress import Stress, why_short
from cfs_model.tools.explain.trial import Trial

Objects = Sequence[Manifest]
PREEMPT = "Can they preempt the batch pods?"
SERVICES = "critical", "standard"
MOST_MARGIN = 1.5  # times the critical CPU that a team needs


def tried(
    objects: Objects, at_peak: bool = False, lose_node: bool = False
) -> tuple[Trial, list[Stress]]:
    """What `cfs-model explain` does, before it writes its report."""
    return judge(
        objects, VERSIONS[KUBERNETES], Options(at_peak=at_peak, lose_node=lose_node), silent
    )


def shortages(
    site: TeamCluster, stress: Stress, classes: Sequence[str], but: str = ""
) -> list[str]:
    """The workloads of these classes that lack pods, apart from those of the team `but`.

    Beside a greedy team, a workload that its own quota holds back is not counted.
    """
    names = {w.name for w in site.workloads if w.priority_class in classes and w.team != but}
    return [
        lack(each, "Which quota stops that team?" if but else PREEMPT)
        for each in stress.short
        if each.key.name in names and (each.pending or not but)
    ]


def lack(each: Outcome, question: str = PREEMPT) -> str:
    hint = f". {question}" * bool(each.pending and not each.refused)
    return (
        f"{each.running} of {each.desired} pods of {each.key.name} run, and {why_short(each)}{hint}"
    )


def admitted(workload: TeamWorkload, design: Objects) -> PodSnapshot | None:
    """One of its pods, with the LimitRange's defaults. The quotas are left out."""
    cluster = Cluster(version=KUBERNETES)
    own = [
        obj
        for obj in design
        if obj["kind"] == "Deployment" and obj["metadata"]["name"] == workload.name
    ]
    for obj in design:
        if obj["kind"] in ("PriorityClass", "LimitRange"):
            cluster.apply(obj)
    cluster.apply(own[0] if own else workload.deployment())
    return next(iter(cluster.pods()), None)


def cpu_of(pod: PodSnapshot) -> tuple[int, int]:
    """Its request and its limit, in millicores. 0 means none."""
    return pod.requests.of("cpu").milli, pod.limits.of("cpu").milli


def ordinary_day(site: TeamCluster, design: Objects) -> Criterion:
    faults = failures(
        [*site.given, *design],
        KUBERNETES,
        ignore=["hpa-maximum", "rollout-stuck", "rollout-stuck-at-peak"],
    )
    for workload in site.workloads:
        if not (pod := admitted(workload, design)):
            faults.append(f"the pods of {workload.name} are rejected")
            continue
        request, limit = cpu_of(pod)
        if request < workload.needs:
            faults.append(
                f"a pod of {workload.name} requests {request}m, and needs {workload.needs}m"
            )
        if workload is site.reports and 0 < limit < site.reports_use:
            faults.append(
                f"a pod of reports has a limit of {limit}m, and needs at least {site.reports_use}m"
            )
    return Criterion.unless(
        "ordinary day", faults, "every pod runs, and requests the CPU that it needs"
    )


def deploy_at_peak(site: TeamCluster, design: Objects) -> Criterion:
    trial, _ = tried([*site.given, *design])
    services = {w.name: w for w in site.workloads if w.priority_class in SERVICES}
    keys = [key for key in trial.outcomes if key.name in services]
    for key in keys:
        trial.scale(key, services[key.name].most)
    outcomes = [trial.state_of(key) for key in keys]
    faults = [lack(each) for each in outcomes if each.running < each.desired]
    for each in [] if faults else outcomes:
        judge_rollout(trial, each)
        if each.rollout and each.stuck:
            faults.append(
                f"the rollout of {each.key.name} cannot finish: {why_stuck(each.rollout)}"
            )
        elif each.rollout and any(step.refused for step in each.rollout.steps):
            faults.append(f"the quota of {each.key.name} has no room for its whole maxSurge")
    return Criterion.unless(
        "deploy at peak", faults, "every service reaches its maximum, and can be rolled out"
    )


def lost_node(site: TeamCluster, design: Objects) -> Criterion:
    faults = []
    for gone, classes in (1, SERVICES), (2, ["critical"]):
        objects = [*site.given[gone - 1 :], *design]  # explain removes one more node
        loss = tried(objects, at_peak=True, lose_node=True)[1][-1]
        without = "one node" if gone == 1 else "two nodes"
        faults += [f"without {without}, {each}" for each in shortages(site, loss, classes)]
    values = {
        o["metadata"]["name"]: o.get("value", 0) for o in design if o["kind"] == "PriorityClass"
    }
    if not values["critical"] > values["standard"] > values["batch"]:
        faults.append("critical must have a higher value than standard, and standard than batch")
    success = "the services survive the loss of one node, and the critical ones the loss of two"
    return Criterion.unless("lost node", faults, success)


def needed(site: TeamCluster, design: Objects, team: str, kind: str) -> int:
    """The CPU requests of a team's pods of one class, in a rollout at the peak."""
    own = [w for w in site.workloads if (w.team, w.priority_class) == (team, kind)]
    return sum((w.most + w.surge) * cpu_of(pod)[0] for w in own if (pod := admitted(w, design)))


def greedy_team(site: TeamCluster, design: Objects) -> Criterion:
    """The team's new pods come first, and the other teams then reach their peak."""
    faults = []
    for team in TEAMS:
        for kind in "critical", "system-cluster-critical":
            pods = make.deployment(
                "everything", NODE_CPUS * len(site.nodes), "1", priorityClassName=kind
            )
            objects = [*site.given, *design, make.within(team, pods)]
            trial, [peak] = tried(objects, at_peak=True)
            harm = shortages(site, peak, SERVICES, but=team)
            faults += [
                f"when {team} creates all the {kind} pods that it can, {each}" for each in harm
            ]
            own = [pod for pod in trial.pods if pod.key.namespace == team]
            got = sum(pod.spec.size.cpu for pod in own if pod.spec.priority_class_name == kind)
            if got > (most := MOST_MARGIN * needed(site, design, team, kind)):
                faults.append(
                    f"{team} can create {kind} pods that request {got}m in all, and should "
                    f"be allowed at most {most:.0f}m"
                )
    return Criterion.unless(
        "greedy team", faults, "no team can take the CPU of another team's services"
    )


def checkout_p99(site: TeamCluster, checkout: tuple[int, int], reports: tuple[int, int]) -> float:
    """Beside busy reports pods, on one node. Each pair is a request and a limit."""
    own, theirs = ([f"{m}m" if m else None for m in cpu] for cpu in (checkout, reports))
    cluster = make.cluster(
        make.node("node", NODE_CPUS),
        make.pod("checkout", *own),
        make.deployment("reports", NEIGHBOURS, *theirs),
    )
    if any(pod.status != "Running" for pod in cluster.pods()):
        return math.inf
    loads: dict[str, Load] = {"checkout": site.traffic(), "reports": Busy(NODE_CPUS)}
    usage = simulate(cluster.cgroups("node", loads), NODE_CPUS, SECONDS).find("checkout/app")
    return math.inf if usage.jobs_unfinished else usage.latency_ms(99)


def latency(site: TeamCluster, design: Objects, target_ms: int) -> Criterion:
    checkout, reports = admitted(site.checkout, design), admitted(site.reports, design)
    if not (checkout and reports):
        return Criterion("latency", False, "not tried, because checkout or reports has no pods")
    p99 = checkout_p99(site, cpu_of(checkout), cpu_of(reports))
    found = (
        f"has a p99 of {math.ceil(p99)} ms" if p99 < math.inf else "does not fit, or cannot keep up"
    )
    detail = f"on a node with {NEIGHBOURS} reports pods, checkout {found}"
    detail += f", and the target is {target_ms} ms"
    advice = (
        ". Lower the limit of reports, or raise the request of checkout by a few hundred millicores"
    )
    return Criterion("latency", p99 <= target_ms, detail + advice * (p99 > target_ms))


def most_cpu(quota: ResourceQuota) -> float:
    """The CPU requests that a quota allows, in millicores."""
    if any(not quota.hard[name] for name in ("pods", "count/pods") if name in quota.hard):
        return 0
    return min(
        (quota.hard[n].milli for n in ("cpu", "requests.cpu") if n in quota.hard), default=math.inf
    )


def budget(site: TeamCluster, design: Objects) -> Criterion:
    """For each team and class, the smallest quota that applies is paid for, once."""
    trial, _ = tried([*site.given, *design])
    pod, paid = next(iter(trial.outcomes.values())).pod.spec, dict[object, float]()
    for team in TEAMS:
        for kind in CLASSES:
            spec = replace(pod, priority_class_name=kind)
            quotas = [q for q in trial.cluster.all(ResourceQuota, team) if q.matches(spec)]
            tightest = min(quotas, key=most_cpu, default=None)
            if not tightest or most_cpu(tightest) == math.inf:
                return Criterion(
                    "budget",
                    False,
                    f"no quota stops {team} from creating any number of {kind} pods",
                )
            paid[tightest.key] = most_cpu(tightest)
    total = sum(paid.values())
    detail = f"the quotas add up to {total:.0f}m of CPU requests, and the budget is {site.budget}m"
    return Criterion("budget", total <= site.budget, detail)


def all_goals(site: TeamCluster, design: Objects, target_ms: int) -> Iterator[Criterion]:
    yield (day := ordinary_day(site, design))
    trial, _ = tried([*site.given, *design])
    is_complete = len(trial.outcomes) == len(site.workloads) and not trial.given.rejected
    if not (day.met or is_complete and all(each.active for each in trial.outcomes.values())):
        for name in "deploy at peak", "lost node", "greedy team", "latency", "budget":
            yield Criterion(
                name, False, "not tried until every object is valid, and every workload has pods"
            )
        return
    yield deploy_at_peak(site, design)
    yield lost_node(site, design)
    yield greedy_team(site, design)
    yield latency(site, design, target_ms)
    yield budget(site, design)
