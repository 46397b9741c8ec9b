"""Which pods belong to one workload, by their labels or by the way Kubernetes names them."""

import re
from collections import defaultdict
from collections.abc import Mapping

Labels = Mapping[str, str]
RANDOM = "[bcdfghjklmnpqrstvwxz2456789]"  # Upstream: pkg/util/rand in kubernetes/apimachinery
GENERATED = re.compile(
    rf"""(?<=[a-z0-9])(
        -(?=[a-z]*[0-9])[a-z0-9]{{8,10}}-[a-z0-9]{{5}}  # a Deployment's or a CronJob's
        | (-{RANDOM}{{6,10}}|-[0-9]+)?-{RANDOM}{{5}}  # those too, or a DaemonSet's or a Job's
        | -[0-9]+  # a StatefulSet's
    )(?![\w.-])""",
    re.VERBOSE,
)
CUT_SHORT = re.compile(rf"(-{RANDOM}{{0,10}})?{RANDOM}{{5}}$")  # to fit into 63 characters
OWNERS = ("workload", "deployment", "statefulset", "daemonset", "top_level_controller_name")
PLACES = ("cluster", "namespace")


def without_suffix(name: str) -> str:
    """
    >>> [without_suffix(name) for name in ("web-7d9c6b5f4-x2k8p", "a/db-0", "agent-x2k8p", "gpu")]
    ['web', 'a/db', 'agent', 'gpu']
    """
    shorter = GENERATED.sub("", name[:300]) + name[300:]
    parts = [CUT_SHORT.sub("", part) if len(part) == 63 else part for part in name.split("/")]
    return "/".join(parts) if shorter == name else shorter


def workloads_of(labels: Mapping[str, Labels]) -> dict[str, list[str]]:
    """The names of the series of each workload. Each container of a workload is a row of its own.

    A series' label `series` is whatever else tells it from the other series of its pod.
    """
    differing = {
        key
        for key in (*PLACES, "container")
        if len({each.get(key) for each in labels.values()}) > 1
    }
    rows = defaultdict(list)
    for name, own in labels.items():
        owner = next((own[key] for key in OWNERS if own.get(key)), None)
        parts = [
            *(own.get(key, "") for key in PLACES if key in differing),
            owner or without_suffix(own.get("pod", "")),
            own.get("container", "")
            if "container" in differing or not (owner or "pod" in own)
            else "",
            without_suffix(own.get("series", "")),
        ]
        rows["/".join(filter(None, parts)) or without_suffix(name)].append(name)
    return dict(rows)
