"""The goals that a learner's YAML must meet, and what `explain` says about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cfs_model.client.manifests.fields import Manifest
from cfs_model.client.manifests.loading import loads
from cfs_model.client.text import one_line
from cfs_model.tools.explain.causes import Finding
from cfs_model.tools.explain.report import explain
from cfs_model.tools.explain.rolling import NO_SPARE

MOST_OBJECTS = 100


@dataclass(frozen=True)
class Criterion:
    name: str
    met: bool
    detail: str

    @classmethod
    def unless(cls, name: str, faults: Sequence[str], success: str) -> "Criterion":
        """It is met if there are no faults, and otherwise it names the first."""
        return cls(name, not faults, one_line(faults[0]) if faults else success)


@dataclass(frozen=True, repr=False)
class Scorecard:
    """It prints as a checklist. Each of its `goals` has a `name`, `met` and a `detail`."""

    goals: tuple[Criterion, ...]
    title: str  #: What was scored, such as "Shop 7".

    @property
    def solved(self) -> bool:
        """Are all goals met?"""
        return all(goal.met for goal in self.goals)

    def __repr__(self) -> str:
        lines = [f"[{'x' if goal.met else ' '}] {goal.name}: {goal.detail}" for goal in self.goals]
        total = f"{sum(goal.met for goal in self.goals)} of {len(self.goals)} goals met."
        return "\n".join([f"{self.title}:", *lines, total])


def objects_in(manifest: str | Sequence[Manifest], *kinds: str) -> list[Manifest]:
    """Raises ValueError if there is an object of another kind."""
    objects = loads(manifest) if isinstance(manifest, str) else list(manifest)
    if len(objects) > MOST_OBJECTS:
        raise ValueError(f"the manifest may contain at most {MOST_OBJECTS} objects")
    for obj in objects:
        if obj.get("kind") not in kinds:
            allowed = ", ".join(kinds)
            raise ValueError(f"remove the {obj.get('kind')}. These kinds are allowed: {allowed}")
    return objects


def in_a_line(finding: Finding) -> str:
    """Without the advice to change a strategy, which an exercise may not allow."""
    name, detail = finding.objects[0], (*finding.details, finding.text)[0]
    detail = detail.replace(NO_SPARE, "").replace("It would be stuck", "A rollout would be stuck")
    return f"{name}: {detail.removeprefix(f'{name}: ')}"


def failures(objects: Sequence[Manifest], version: str | None = None, **options: Any) -> list[str]:
    """Why `explain` does not pass these objects. What it could not check does not pass either."""
    report = explain(objects, version=version, **options)
    found = [in_a_line(finding) for finding in report.findings if finding.blocking]
    if not found and not report.ok:
        return ["the model cannot check something in it. Remove what the task does not ask for"]
    return found
