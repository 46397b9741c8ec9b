"""The capstone as a learner meets it: a description, a manifest to start from, and a score."""

import copy
import math
from collections.abc import Sequence
from functools import cached_property

import yaml

from cfs_model.client.manifests.fields import Manifest
from cfs_model.course.exercises.platform.cluster import (
    CLASSES,
    NEIGHBOURS,
    NODE_CPUS,
    WORK_MS,
    TeamCluster,
    TeamWorkload,
)
from cfs_model.course.exercises.platform.goals import all_goals, checkout_p99
from cfs_model.course.exercises.scorecard import Scorecard, objects_in
from cfs_model.tools.cli.text import aligned

START = """\
# Add your PriorityClasses, ResourceQuotas and LimitRanges here.
# Put a line of --- between every two objects.
# In the three Deployments, change only `resources`.
"""


class Platform:
    """A cluster to design policies for. It prints as its description.

    The same seed always gives the same cluster. `given` holds the objects that you cannot change,
    and `manifest` holds the Deployments whose resources you must choose.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed, self._site = seed, TeamCluster(seed)
        self._editable = {w.name: w for w in self._site.workloads if w.is_editable}
        self.given = self._site.given
        deployments = [each.deployment({}) for each in self._editable.values()]
        texts = [
            yaml.safe_dump(each, sort_keys=False, default_flow_style=None) for each in deployments
        ]
        self.manifest = "---\n".join([START, *texts])

    @cached_property
    def target_ms(self) -> int:
        """The target for the p99 latency of checkout."""
        site = self._site
        p99 = checkout_p99(site, (site.checkout_request, 0), (site.reports.needs, site.reports_use))
        return 5 * math.ceil(1.1 * p99 / 5)

    def __repr__(self) -> str:
        site = self._site
        headings = ("team", "workload", "class", "pods", "needs", "surge", "resources")
        return "\n".join(
            [
                f"Platform {self.seed} has {len(site.nodes)} nodes with {NODE_CPUS} CPUs each.",
                "",
                aligned([headings, *map(row_of, site.workloads)], indent=""),
                "",
                f"- The HTTP requests of checkout each need about {WORK_MS} ms of CPU time, and "
                f"arrive in bursts of {site.clump}. On a node with {NEIGHBOURS} busy reports "
                f"pods, its p99 latency must be at most {self.target_ms} ms.",
                f"- If the reports pods have a CPU limit, it must be at least {site.reports_use}m.",
                f"- All the quotas together may allow at most {site.budget}m of CPU requests.",
            ]
        )

    def score(self, manifest: str | Sequence[Manifest]) -> Scorecard:
        """Test a design, as text or as dicts. Raises ValueError if it breaks the task's rules."""
        design = objects_in(manifest, "PriorityClass", "ResourceQuota", "LimitRange", "Deployment")
        names = {
            kind: [name_of(obj) for obj in design if obj["kind"] == kind]
            for kind in ("Deployment", "PriorityClass")
        }
        if sorted(names["Deployment"]) != sorted(self._editable):
            raise ValueError(
                f"the design must have these Deployments, once each: {', '.join(self._editable)}"
            )
        if extra := set(names["PriorityClass"]) - set(CLASSES):
            raise ValueError(
                f"remove the PriorityClass {min(extra)!r}. The teams use {', '.join(CLASSES)}"
            )
        for obj in (obj for obj in design if obj["kind"] == "Deployment"):
            original = self._editable[name_of(obj)].deployment()
            if field := difference(without_resources(obj), original):
                raise ValueError(
                    f"the Deployment {name_of(obj)} differs from that of platform {self.seed}, "
                    f"at {field[1:]}. You may change only what is inside `resources`, so check "
                    "the indentation too"
                )
        goals = all_goals(self._site, design, self.target_ms)
        return Scorecard(tuple(goals), f"Platform {self.seed}")


def row_of(each: TeamWorkload) -> tuple[str, ...]:
    pods = f"{each.least} to {each.most}" if each.is_editable else str(each.least)
    resources = (
        "you choose" if each.is_editable else "a request" if each.own_request else "none set"
    )
    surge = str(each.surge or "-")
    return each.team, each.name, each.priority_class, pods, f"{each.needs}m", surge, resources


def name_of(obj: Manifest) -> str:
    match obj:
        case {"metadata": {"name": name}}:
            return str(name)
    return ""


def without_resources(deployment: Manifest) -> Manifest:
    match found := copy.deepcopy(deployment):
        case {"spec": {"template": {"spec": {"containers": [dict(app)]}}}}:
            app.pop("resources", None)
    return found


def difference(given: object, original: object) -> str:
    """The path of the first field that differs, like ".spec.replicas", if any does."""
    if isinstance(given, list) and isinstance(original, list):
        given, original = dict(enumerate(given)), dict(enumerate(original))
    if isinstance(given, dict) and isinstance(original, dict):
        for key in [*original, *given]:
            if key not in given or key not in original or given[key] != original[key]:
                return f".{key}{difference(given.get(key), original.get(key))}"
    return ""
