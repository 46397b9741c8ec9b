"""Drills: each turns a seed into a small problem, for the notebook, the book and paper.

A seed must give the same problem in every later release, so a drill's name, its draws and its
numbers never change. tests/released/ pins them.
"""

from cfs_model.course.exercises.drills import (
    part1_manifests,
    part2_kernel,
    part3_cluster,
    part4_sizing,
    part5_runtimes,
    part6_services,
)
from cfs_model.course.exercises.drills.problem import Drill

PARTS = part1_manifests, part2_kernel, part3_cluster, part4_sizing, part5_runtimes, part6_services
DRILLS: tuple[Drill, ...] = tuple(drill for part in PARTS for drill in part.DRILLS)


def drills_of(chapter: int) -> list[Drill]:
    if not (found := [drill for drill in DRILLS if drill.chapter == chapter]):
        raise ValueError(
            f"chapter {chapter!r} has no drills; choose from chapters 1 to 14 and 16 to 19"
        )
    return found
