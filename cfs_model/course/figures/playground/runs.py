"""A setting, taken from manifests to a simulated node."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

from cfs_model.client.cluster import Cluster
from cfs_model.client.loads import Busy, Load, Periodic
from cfs_model.client.manifests.fields import Manifest
from cfs_model.client.results import Run, Usage
from cfs_model.client.simulation import simulate
from cfs_model.course import make
from cfs_model.course.figures.playground.setting import Setting, SettingError
from cfs_model.rules.kubelet.translation import PERIOD_US
from cfs_model.tools.size.latency_trials import SEEDS, Service

APP = "web/app"
BUSY_SECONDS = 2


def cpu(millicores: int | None) -> str | None:
    return None if millicores is None else f"{millicores}m"


def requested(s: Setting) -> int:
    """The pod's request as the cluster stores it, which may be a copy of its limit."""
    return cluster_of(alone(s)).pod("web").requests.of("cpu").milli


def limit_in_force(s: Setting) -> int | None:
    quota_us = cluster_of(alone(s)).cgroups("node", {})[-1].quota_us
    return quota_us and 1000 * quota_us // PERIOD_US


def their_request(s: Setting) -> int:
    rest = (1000 * s.cpus - requested(s)) // s.neighbours
    return rest if s.their_request is None else s.their_request


def objects(s: Setting) -> list[Manifest]:
    found = [make.node("node", cpu=s.cpus), make.pod("web", cpu(s.request), cpu(s.limit))]
    if s.neighbours:
        found.append(make.deployment("other", s.neighbours, request=cpu(their_request(s))))
    return found


@lru_cache(maxsize=16)
def cluster_of(s: Setting) -> Cluster:
    cluster = Cluster()
    for manifest in objects(s):
        if not cluster.apply(manifest).accepted:
            raise SettingError("Kubernetes rejects a request that is above the limit.", "request")
    if not cluster.pod("web").node:
        cause = "its request" if s.request else "its limit, which is copied into its request,"
        message = f"The pod would stay Pending: {cause} is above the node's CPUs."
        raise SettingError(message, "request")
    if not all(pod.node for pod in cluster.pods()):
        message = "A neighbour would stay Pending: the requests add up to more than the node has."
        raise SettingError(message, "their-request")
    return cluster


def service(s: Setting) -> Service:
    """The setting as a question for `size`, whose runs the playground repeats."""
    rate, work = (s.rate, s.work) if s.load == "traffic" else (1000 / s.every, s.work * s.threads)
    gc = Periodic(s.gc_threads, s.gc / s.gc_threads, s.gc_every) if s.gc else None
    runtime = s.wait, s.parallelism, gc, s.gc_kind == "stop"
    return Service(rate, work, s.threads, s.target or 0, s.cpus, s.clump, s.linux, *runtime)


def seconds_of_work(s: Setting) -> float:
    """For how long jobs arrive."""
    if s.load == "traffic":
        return service(s).jobs / s.rate
    return min(max(10, round(20_000 / s.every)), 2000) * s.every / 1000


def load_of(s: Setting, seed: int) -> Load:
    if s.load == "traffic":
        return traffic(service(s), seconds_of_work(s), seed)
    return Busy(s.threads) if s.load == "busy" else Periodic(s.threads, s.work, s.every)


traffic = lru_cache(maxsize=2 * SEEDS)(Service.traffic)


def run(s: Setting, load: Load, seconds: float, seed: int = 0) -> Run:
    """Each seed also meets the periods at another point."""
    loads: dict[str, Load] = {"other": Busy(s.their_threads)} if s.neighbours else {}
    cgroups = cluster_of(s).cgroups("node", {"web": load, **loads})
    return simulate(cgroups, s.cpus, seconds, seed / SEEDS, linux=s.linux)


@lru_cache(maxsize=16)
def flat_out(s: Setting) -> Usage:
    """What the pod gets if all its threads always want to run."""
    return run(s, Busy(service(s).most_running), BUSY_SECONDS).find(APP)


def is_overloaded(s: Setting) -> bool:
    """Jobs at random need some room to spare. Periodic ones can use the last millicore."""
    spare = round(flat_out(s).millicores - service(s).use, 3)
    if s.load == "traffic":
        return spare <= 0 or pool_is_full(s)
    return s.load == "periodic" and spare < 0


def pool_is_full(s: Setting) -> bool:
    return bool(s.wait) and service(s).threads_needed >= s.threads


def seconds_to_run(s: Setting) -> float:
    """Traffic gets as long again to finish. Periodic tasks and GC bursts never stop coming."""
    return seconds_of_work(s) * (2 if s.load == "traffic" and not s.gc else 1)


@dataclass(frozen=True)
class Figures:
    """One seed's. Latency is NaN if there are no jobs, and infinite if they pile up."""

    millicores: float
    throttled_percent: float
    p50: float
    p99: float
    first_latencies: tuple[float, ...] = ()


@lru_cache(maxsize=64)
def figures(s: Setting, seed: int) -> Figures:
    if s.load == "busy" or (is_overloaded(s) and not pool_is_full(s)):
        latency = math.nan if s.load == "busy" else math.inf
        return Figures(flat_out(s).millicores, flat_out(s).throttled_percent, latency, latency)
    web = run(s, load_of(s, seed), seconds_to_run(s), seed).find(APP)
    use = web.usage_usec / 1000 / seconds_of_work(s)
    p50, p99 = web.latency_ms(50), web.latency_ms(99)
    if pool_is_full(s):
        p50 = p99 = math.inf
        use = web.millicores
    return Figures(use, web.throttled_percent, p50, p99, web.latencies_ms[:100])


def without_limit(s: Setting) -> Setting:
    return replace(s, request=requested(s), limit=None) if s.limit else s


def alone(s: Setting) -> Setting:
    return replace(s, neighbours=0)
