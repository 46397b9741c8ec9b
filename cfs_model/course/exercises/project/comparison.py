"""The learner's simulator, beside the course's model and a real kernel."""

import math
from collections.abc import Sequence
from contextlib import redirect_stdout
from statistics import mean
from typing import Any

from cfs_model.client.loads import Traffic
from cfs_model.course.data.recordings import Recording, recording
from cfs_model.course.exercises.attempts import Printed
from cfs_model.course.exercises.project.cgroup import SimpleCgroup
from cfs_model.course.exercises.project.checking import earlier_fault, trouble
from cfs_model.course.exercises.project.steps import Names, with_solutions

Data = dict[str, Any]
NEEDS = ["1", "2", "3", "4"]
COMPARED = {  # the recording, the cgroup's last name, and the figure
    "CPU usage of 4 busy threads, limit 500m": ("b-limit500m-4threads", "app", "millicores"),
    "CPU usage of 3 busy threads, limit 2000m": ("b-limit2000m-3threads", "app", "millicores"),
    "CPU usage of pod2 in chapter 4's stress test": ("a-exp4-v2", "pod2", "millicores"),
    "CPU usage of pod4 in that test, limit 750m": ("a-exp4-v2", "pod4", "millicores"),
    "p99 of bursty traffic, no limit": ("c-clumps-nolimit", "app", "p99"),
    "p99 of bursty traffic, limit 500m": ("c-clumps-limit", "app", "p99"),
    "p99 beside a noisy neighbour, no limits": ("d-web-request", "web", "p99"),
    "p99 beside a noisy neighbour, own limit 500m": ("d-web-request-limit", "web", "p99"),
    "p99 beside a neighbour with a limit of 1000m": ("d-web-request-hog-limit", "web", "p99"),
}


def flat_weight(real: Recording, path: str) -> int:
    """The learner's simulator has no tree. So a cgroup weighs what it gets when all are busy."""
    busy = [group.path for group in real.cgroups if group.load]
    active = [g for g in real.cgroups if any(f"{p}/".startswith(f"{g.path}/") for p in busy)]
    part = 1.0
    for group in (g for g in active if f"{path}/".startswith(f"{g.path}/")):
        parent = group.path.rpartition("/")[0]
        part *= group.weight / sum(g.weight for g in active if g.path.rpartition("/")[0] == parent)
    return round(100_000 * part)


def scenarios() -> list[Data]:
    """Plain data, because the Python in the page does not have the recordings."""
    found = []
    for title, (name, last, figure) in COMPARED.items():
        real = recording(name)
        loaded = [group for group in real.cgroups if group.load]
        own, *_ = groups = sorted(loaded, key=lambda group: not group.path.endswith(f"/{last}"))
        is_traffic = isinstance(own.load, Traffic)
        found.append(
            {
                "title": title,
                "groups": [
                    (g.quota_us, flat_weight(real, g.path), g.load.threads)
                    for g in groups
                    if g.load
                ],
                "cpus": real.cpus,
                "ticks": round(1000 * real.seconds) if is_traffic else 1000,
                "requests": own.load.jobs(math.inf) if own.load and is_traffic else [],
                "model": real.modelled(own.path, figure),
                "real": real.measured(own.path, figure),
            }
        )
    return found


def simulated(names: Names, scenario: Data) -> float:
    groups = [
        SimpleCgroup(quota_us / 1000 if quota_us else math.inf, weight, [1e9] * threads)
        for quota_us, weight, threads in scenario["groups"]
    ]
    own, cpus, ticks = groups[0], scenario["cpus"], scenario["ticks"]
    if requests := [tuple(request) for request in scenario["requests"]]:
        own.work = [0] * len(own.work)
        return float(names["p99"](names["serve"](own, groups[1:], cpus, requests, ticks)))
    for now in range(ticks):
        names["run_node"](groups, cpus, now)
    return own.usage_usec / int(ticks)


def compare(learners: Names, scenarios: Sequence[Data], borrow: bool = False) -> Data:
    names, rows, errors = with_solutions(learners, NEEDS * borrow), [], []
    with redirect_stdout(Printed()):
        if fault := earlier_fault(NEEDS, names):
            return {"passed": False, "reply": fault}
        for each in scenarios:
            try:
                yours = simulated(names, each)
            except Exception as error:
                reply = f"Your code stopped at “{each['title']}”. {trouble(error, names)}"
                return {"passed": False, "reply": reply}
            real, unit = mean(each["real"]), " ms" if each["requests"] else "m"
            spread = max(each["real"]) - min(each["real"])
            errors.append(
                [abs(yours - real) / real, abs(each["model"] - real) / real, spread / real]
            )
            figures = [f"{real:.0f}{unit}", f"{yours:.0f}{unit}"]
            rows.append([each["title"], *figures, *(f"{error:.1%}" for error in errors[-1])])
    headings = ["measurement", "real kernel", "yours", "your error", "model's error", "real spread"]
    latencies = [row for row, each in zip(errors, scenarios, strict=True) if each["requests"]]
    yours, model, spread = map(mean, zip(*latencies, strict=True))
    reply = (
        f"For the p99 latencies, your simulator's average error is {yours:.1%}. The error of the "
        f"course's model is {model:.1%}, and the real runs differ from each other by {spread:.1%}."
    )
    reply += " These results come from our solutions, and not from your code." * borrow
    return {"passed": True, "reply": reply, "table": [headings, *rows]}
