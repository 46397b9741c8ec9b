"""Every scene, by the name that chapters and pages know it by. A released name never changes."""

from collections.abc import Callable

from cfs_model.course.figures.scenes import (
    budget_stories,
    dashboard,
    diagnosis_map,
    gate_stories,
    lost_node,
    measured,
    node,
    placing,
    preemption,
    runtimes,
    whose_limit,
)
from cfs_model.course.figures.scenes.scene import Scene

STORIES: dict[str, Callable[[], Scene]] = {
    **budget_stories.STORIES,
    **dashboard.STORIES,
    **node.STORIES,
    **whose_limit.STORIES,
    **placing.STORIES,
    **preemption.STORIES,
    **lost_node.STORIES,
    **gate_stories.STORIES,
    **diagnosis_map.STORIES,
    **measured.STORIES,
    **runtimes.STORIES,
}


def scene_named(name: str) -> Scene:
    if name not in STORIES:
        raise ValueError(f"there is no scene {name!r}; choose from {', '.join(STORIES)}")
    return STORIES[name]()
