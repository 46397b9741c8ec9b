"""The counters of `cpu.stat` as cAdvisor gives them, in Prometheus's text format."""

import re
from collections import defaultdict

from cfs_model.tools.cli.text import listed, shortened
from cfs_model.tools.diagnose.cpu_stat import CpuMax, Paste, Pressure, check_complete

METRICS = {  # its name in the cgroup's files, and the factor
    "container_cpu_usage_seconds_total": ("usage_usec", 1e6),
    "container_cpu_cfs_periods_total": ("nr_periods", 1),
    "container_cpu_cfs_throttled_periods_total": ("nr_throttled", 1),
    "container_cpu_cfs_throttled_seconds_total": ("throttled_usec", 1e6),
    "container_pressure_cpu_waiting_seconds_total": ("waited", 1e6),
    "container_spec_cpu_quota": ("quota", 1),
    "container_spec_cpu_period": ("period", 1),
}
SAMPLE = re.compile(rf"\b({'|'.join(METRICS)})\{{([^{{}}]*)\}}\s*(\S*)(?:[ \t]+([0-9]{{13}})\b)?")
NUMBER = re.compile(r"[0-9]{1,20}(\.[0-9]*)?([eE][+-]?[0-9]{1,2})?")
Samples = dict[str, dict[int, int]]  # by counter, and then by the time in ms or else the position


def parse_metrics(text: str) -> Paste:
    """The nth sample of each counter belongs to the nth reading."""
    containers, pods = samples_in(text)
    if len(found := containers or pods) > 1:
        raise ValueError(
            f"these lines come from different cgroups ({listed(list(map(shortened, found)))}); "
            "use grep to keep the lines of one container of one pod"
        )
    paste, (name, own) = Paste(is_named=True), next(iter(found.items()), ("", {}))
    values = {counter: [at[time] for time in sorted(at)] for counter, at in own.items()}
    period = values.pop("period", [100_000])[-1]
    paste.limits = [CpuMax(quota, max(period, 1000)) for quota in values.pop("quota", [])]
    paste.pressures = [Pressure(None, total) for total in values.pop("waited", [])]
    for number in range(max(map(len, values.values()), default=0)):
        paste.readings.append({key: each[number] for key, each in values.items() if each[number:]})
    check_complete(paste.readings)
    paste.times = [ms / 1000 for ms in sorted(own[next(iter(values))]) if ms > 1e12]
    if not containers:
        paste.remarks["These are the counters of the pod as a whole, and not of a container."] = (
            None
        )
    elif len(pod := pods.get(name.rpartition("/")[0], {}).get("throttled_usec", {})) == len(
        paste.readings
    ):
        before = (
            pod[min(pod)] if paste.readings[1:] else 0
        )  # the pod may be older than the container
        for reading, time in zip(paste.readings, sorted(pod), strict=True):
            reading["local_throttled_usec"] = reading.get("throttled_usec", 0) + pod[time] - before
        paste.remarks["The pod's own series took the place of the file cpu.stat.local."] = None
    return paste


def samples_in(text: str) -> tuple[dict[str, Samples], dict[str, Samples]]:
    """Of each container, and of each pod as a whole. A pod's pause container is left out."""
    containers, pods = defaultdict[str, Samples](dict), defaultdict[str, Samples](dict)
    for position, (metric, labels, value, time) in enumerate(SAMPLE.findall(text)):
        if not NUMBER.fullmatch(value):
            raise ValueError(f"{metric} must be followed by a plain number")
        label = defaultdict(str, re.findall(r'\b(\w+)="([^"]*)"', labels))
        name = "/".join(filter(None, [label["namespace"], label["pod"], label["container"]]))
        is_container = label["container"] not in ("", "POD")
        if label["cpu"] in ("", "total") and (is_container or not label["image"]):
            counter, factor = METRICS[metric]
            samples = (containers if is_container else pods)[name or label["id"]]
            samples.setdefault(counter, {})[int(time or position)] = round(float(value) * factor)
    return containers, pods
