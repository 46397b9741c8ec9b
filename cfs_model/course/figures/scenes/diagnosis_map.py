"""Figure 7, the diagnosis map: node, pod, container and threads, each with its counter and fix."""

from collections.abc import Mapping

from cfs_model.client.loads import Busy, Load, Periodic, Traffic
from cfs_model.client.manifests.fields import Manifest
from cfs_model.client.results import Run
from cfs_model.client.simulation import simulate
from cfs_model.course import make
from cfs_model.course.figures.scenes.budget import in_ms
from cfs_model.course.figures.scenes.scene import Data, Goal, Scene
from cfs_model.tools.diagnose.causes import HIGH_PRESSURE, Sign, titled, verdict
from cfs_model.tools.diagnose.throttling import CpuStat

LAYERS = [  # from the outside in. The numbers are the order in which to check
    {"key": key, "number": number, "cause": titled(key), "look": look, "fix": fix}
    for key, number, look, fix in [
        (
            "node",
            3,
            f"CPU pressure is {HIGH_PRESSURE}% or more, with no throttling.",
            "Raise the request.",
        ),
        ("pod", 2, "The pod is throttled more than the container.", "Raise the pod's limit."),
        (
            "container",
            1,
            "It is throttled often, or for a long time.",
            "Raise or remove the limit.",
        ),
        (
            "threads",
            4,
            "CPU usage is stuck near 1000m for each thread.",
            "Add threads or replicas.",
        ),
    ]
]
SECONDS = 60


def lit(signs: Mapping[str, Sign]) -> Data:
    return {
        "signs": {key: sign._asdict() for key, sign in signs.items()},
        "sentence": verdict(signs),
    }


def counters(run: Run, threads: int) -> CpuStat:
    """What the container's files would show. The model's pressure is a rough stand-in."""
    app, pressure = run.find("web/app"), run.timeline.pressure("web/app")
    stopped_ms = sum(s.throttled * (s.end_ms - s.start_ms) for s in run.timeline["web/app"])
    own = app.usage_usec, app.nr_periods, app.nr_throttled, app.throttled_usec
    waited_usec = round(pressure / 100 * SECONDS * 1e6)
    local_usec = round(stopped_ms * 1000)
    return CpuStat(
        "", *own, local_usec, round(pressure), waited_usec, True, seconds=SECONDS, threads=threads
    )


def slow_service(pod: Manifest, threads: int, **others: Load) -> tuple[float, Data]:
    cluster = make.cluster(make.node("node", cpu=4), pod, make.pod("other", request="2"))
    jobs = Traffic.random(threads, SECONDS, per_second=95, work_ms=10)
    loads = {"web": jobs} | {name.replace("_", "/"): load for name, load in others.items()}
    run = simulate(cluster.cgroups("node", loads), 4, SECONDS)
    return run.find("web/app").latency_ms(99), lit(counters(run, threads).signs)


def mysteries() -> Scene:
    """A frame's key is a service, and then the layer that the reader blames."""
    containers = [make.container("app", request="1"), make.container("logs")]
    shared = make.pod("web", resources={"limits": {"cpu": "1"}}, containers=containers)
    services = {
        "A": slow_service(make.pod("web", "50m", "2"), 4, other=Busy(8)),
        "B": slow_service(make.pod("web", "1", "1"), 4),
        "C": slow_service(make.pod("web", "1", "2"), 1),
        "D": slow_service(shared, 4, web_logs=Periodic(1, work_ms=2, every_ms=20)),
    }
    frames, goals = dict[str, Data](), list[Goal]()
    for name, (p99, found) in services.items():
        signs = found["signs"]
        bare = {key: {"reading": sign["reading"]} for key, sign in signs.items()}
        asking = f"Service {name} has a p99 of {in_ms(round(p99))}. Choose the cause."
        frames[name] = {"service": name, "signs": bare, "sentence": asking}
        frames[f"{name} shown"] = found | {"service": name}
        for key, sign in signs.items():
            opening = "Yes." if sign["state"] == "likely" else "Not that one."
            sentence = f"{opening} {found['sentence']}"
            frames[f"{name} {key}"] = found | {"service": name, "blamed": key, "sentence": sentence}
            if sign["state"] == "likely":
                goals.append(Goal(name, f"Service {name}", [f"{name} {key}"]))
    tour = [key for name in services for key in (name, f"{name} shown")]
    about = {"layers": LAYERS, "services": list(services)}
    return Scene("map", frames, "A", goals=goals, tour=tour, shared=about)


def blank() -> Scene:
    sentence = "Check the container first, then the pod, then the node, and the threads last."
    return Scene("map", {"": {"sentence": sentence}}, "", shared={"layers": LAYERS})


STORIES = {"diagnosis-map": blank, "diagnosis-mysteries": mysteries}
