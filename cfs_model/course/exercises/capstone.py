"""Chapter 15: an invented shop with badly chosen resources, and a scorecard for a fix."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import yaml

from cfs_model.client.loads import Busy, Load, Traffic
from cfs_model.client.manifests.fields import Manifest
from cfs_model.client.manifests.loading import loads
from cfs_model.client.results import Run
from cfs_model.client.simulation import simulate
from cfs_model.course import make
from cfs_model.course.exercises.drills.problem import Dice
from cfs_model.course.exercises.scorecard import Criterion, Scorecard, failures
from cfs_model.rules.api.versions import VERSIONS
from cfs_model.tools.explain.given import Given, sort_out
from cfs_model.tools.explain.outcome import Outcome, is_active, why_stuck
from cfs_model.tools.explain.run import run_trial
from cfs_model.tools.explain.trial import Trial

CPUS, SECONDS, THREADS = 4, 10, 4
NEEDED = {"web": 2, "cart": 2, "reports": 2}  # replicas, at least
PODS_ALLOWED = 7
KUBERNETES = "1.34"  # part of what a seed gives: later schedulers place some answers differently
REPORTS_MILLICORES, WEB_RATE, CART_USAGE = 3000, 20, 50
JUDGED_BY_OTHER_GOALS = "pending", "rollout-stuck"


@dataclass(frozen=True, order=True)
class Performance:
    """One container's figures, as chapter 12 reads them. The slowest sorts last."""

    p99_ms: float
    throttled: float
    pressure: float
    millicores: float
    node: str

    def __str__(self) -> str:
        counters = (
            f"({self.throttled:.0f}% of periods throttled, CPU pressure {self.pressure:.0f}%)"
        )
        if self.p99_ms == math.inf:
            return f"more HTTP requests than it can finish {counters}"
        return f"a p99 latency of {self.p99_ms:.0f} ms {counters}"


def read(run: Run, path: str, node: str) -> Performance:
    use = run[path]
    p99_ms = math.inf if use.jobs_unfinished else use.latency_ms(99)
    return Performance(
        p99_ms, use.throttled_percent, run.timeline.pressure(path), use.millicores, node
    )


class Shop:
    """A shop to fix. It prints as its description. The same seed always gives the same shop."""

    def __init__(self, seed: int = 0) -> None:
        pick = Dice(seed).pick
        self.seed, self.budget = seed, pick(1800, 2400, 3000, 4200)
        self._clump, self._work_ms = pick(6, 8, 10), pick(8, 10, 12)
        tiny, tight = f"{pick(20, 30, 50)}m", f"{pick(300, 400, 500)}m"
        greedy = pick(1200, 1400, 1500)
        cart = [
            make.deployment("cart", 2, f"{greedy}m", init=[make.container("migrate")]),
            make.deployment("cart", 2, f"{greedy}m", priorityClassName="high"),
            make.deployment("cart", 2, f"{greedy}m", "1"),
        ][pick(0, 1, 2)]
        reports = make.deployment("reports", 3, limit=str(pick(5, 6)))
        web = make.deployment(
            "web", 2, *[(tiny, None), (tiny, tight), (None, tight)][pick(0, 1, 2)]
        )
        self.manifest = "---\n".join(as_text(obj) for obj in (web, cart, reports))
        quota = make.quota("shop", {"requests.cpu": 24, "pods": PODS_ALLOWED})
        self.platform = [make.node("node-1", CPUS), make.node("node-2", CPUS), quota]

    def __repr__(self) -> str:
        return (
            f"Shop {self.seed} has two nodes with {CPUS} CPUs each. Its ResourceQuota allows "
            f"{PODS_ALLOWED} pods, and requires every container to have a CPU request. "
            "The shop has no LimitRange, and only the built-in PriorityClasses.\n"
            f"- Each web pod has {THREADS} threads. Each of its HTTP requests needs about "
            f"{self._work_ms} ms of CPU time, and they arrive in bursts of {self._clump}.\n"
            "- Each cart pod gets small HTTP requests, one at a time, and uses about 50m.\n"
            f"- Each reports pod does batch work, which keeps {THREADS} threads busy.\n"
            "Your requirements:\n"
            "- Each Deployment must have at least 2 replicas.\n"
            f"- The p99 latency of web and of cart must be at most {self.target_ms} ms.\n"
            f"- The reports pods together must get at least {REPORTS_MILLICORES}m of CPU.\n"
            "- The CPU requests of web and cart must be at least their average usage. "
            "No request may be zero.\n"
            f"- The CPU requests of all pods must add up to at most {self.budget}m, "
            "which is the shop's cost budget."
        )

    @cached_property
    def target_ms(self) -> int:
        """The p99 target: a little above the p99 of two different fixes, so that both pass."""
        by_weight = {"web": ("1", None), "cart": ("200m", None), "reports": ("500m", None)}
        by_limit = {"web": ("700m", "2"), "cart": ("200m", None), "reports": ("500m", "2")}
        slowest = []
        for repair in by_weight, by_limit:
            services = [make.deployment(name, 2, *cpu) for name, cpu in repair.items()]
            results = self._run(services)
            slowest.append(max(results["web"] + results["cart"]).p99_ms)
        return 10 * math.ceil(max(slowest) * 1.2 / 10)

    def score(self, manifest: str | Sequence[Manifest]) -> Scorecard:
        """Run your version of the three Deployments, as text or as dicts, through the model."""
        services = loads(manifest) if isinstance(manifest, str) else list(manifest)
        trial = run_trial(sort_out(Given(VERSIONS[KUBERNETES]), [*self.platform, *services], None))
        if any(obj.get("kind") != "Deployment" for obj in services) or any(
            key.namespace != "default" or key.name not in NEEDED for key in trial.outcomes
        ):
            raise ValueError(
                "the manifest may contain only the Deployments web, cart and reports, in the "
                "default namespace. Remove any other object, and any namespace field."
            )
        return Scorecard(tuple(self._goals(trial, services)), f"Shop {self.seed}")

    def _goals(self, trial: Trial, services: list[Manifest]) -> Iterator[Criterion]:
        outcomes = {key.name: outcome for key, outcome in trial.outcomes.items()}
        faults = [message for _, message in trial.given.rejected]
        faults += [o.refused[0].message for o in outcomes.values() if o.refused]
        few = [n for n in NEEDED if n not in outcomes or len(outcomes[n].active) < NEEDED[n]]
        faults += [f"{name} must have at least {NEEDED[name]} replicas" for name in few]
        faults += failures([*self.platform, *services], KUBERNETES, ignore=JUDGED_BY_OTHER_GOALS)
        yield Criterion.unless("admitted", faults, "all pods are created")
        waiting = [(p, o.pending) for o in outcomes.values() for p in o.active if not p.status.node]
        pending = [f"{pod.key.name} is Pending: {why}" for pod, why in waiting]
        yield Criterion.unless("fits", pending, "no pod is Pending")
        if faults or pending:
            for name in "can roll", "fast", "reports", "within budget":
                yield Criterion(name, False, "not tried until the first two goals are met")
            return
        stuck = [(name, o.rollout) for name, o in outcomes.items() if o.rollout and o.rollout.stuck]
        why = [f"the rollout of {name} is stuck: {why_stuck(rollout)}" for name, rollout in stuck]
        yield Criterion.unless("can roll", why, "every rollout finishes")
        yield from self._performance(self._run(services))
        total = sum(pod.spec.size.cpu for pod in trial.pods if is_active(pod))
        detail = f"the CPU requests add up to {total}m, and the cost budget is {self.budget}m"
        faults = [*self._too_small(outcomes), *[detail] * (total > self.budget)]
        yield Criterion.unless("within budget", faults, detail)

    def _too_small(self, outcomes: Mapping[str, Outcome]) -> Iterator[str]:
        """Batch work may borrow CPU. A service must request what it uses, or the cost is false."""
        for name, usage in ("web", WEB_RATE * self._work_ms), ("cart", CART_USAGE), ("reports", 0):
            if not (request := outcomes[name].pod.spec.size.cpu):
                yield f"{name} has a CPU request of zero"
            elif request < usage:
                yield f"{name} requests {request}m, which is below its average usage of {usage}m"

    def _performance(self, results: Mapping[str, list[Performance]]) -> Iterator[Criterion]:
        web, cart = (max(results[name]) for name in ("web", "cart"))
        detail = f"the target is {self.target_ms} ms; web has {web}; cart has {cart}"
        yield Criterion("fast", max(web.p99_ms, cart.p99_ms) <= self.target_ms, detail)
        got = round(sum(reading.millicores for reading in results["reports"]))
        places = ", ".join(reading.node for reading in results["reports"])
        detail = f"the reports pods (on {places}) get {got}m, and must get {REPORTS_MILLICORES}m"
        yield Criterion("reports", got >= REPORTS_MILLICORES, detail)

    def _run(self, services: list[Manifest]) -> dict[str, list[Performance]]:
        """Each service's results, container by container. Traffic stops a second before the end."""
        demand: dict[str, Load] = {
            "web": Traffic.random(
                THREADS, SECONDS - 1, WEB_RATE, self._work_ms, self._clump, self.seed
            ),
            "cart": Traffic.random(THREADS, SECONDS - 1, CART_USAGE / 2, 2, seed=self.seed),
            "reports": Busy(THREADS),
        }
        cluster = make.cluster(*self.platform, *services, version=KUBERNETES)
        results: dict[str, list[Performance]] = {name: [] for name in demand}
        for node in cluster.nodes():
            cgroups = cluster.cgroups(node.name, demand)
            run = simulate(cgroups, CPUS, SECONDS)
            for name, load in demand.items():
                results[name] += [read(run, g.path, node.name) for g in cgroups if g.load is load]
        return results


def as_text(deployment: Manifest) -> str:
    return str(yaml.safe_dump(deployment, sort_keys=False, default_flow_style=None))
