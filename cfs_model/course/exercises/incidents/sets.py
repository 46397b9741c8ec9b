"""A set of incidents, in which each cause comes once. A seed's set never changes."""

from collections.abc import Collection
from typing import Any

from cfs_model.course.exercises.drills.problem import Dice
from cfs_model.course.exercises.incidents import cluster, node
from cfs_model.course.exercises.incidents.incident import Incident, IncidentKind

KINDS = (*cluster.KINDS, *node.KINDS)
IN_A_REVIEW = 10


def kinds_in(chapters: Collection[int]) -> list[IncidentKind]:
    return [kind for kind in KINDS if int(kind.chapter[:2]) in chapters]


def incidents(
    chapters: Collection[int], seed: object, most: int
) -> list[tuple[IncidentKind, Incident]]:
    kinds = Dice(f"incidents/{seed}").shuffled(kinds_in(chapters))[:most]
    return [(kind, kind.draw(Dice(f"{kind.name}/{seed}"))) for kind in kinds]


def review_of(through: int, seed: int) -> dict[str, Any]:
    """Plain data for review.js."""
    chapters = range(1, through + 1)
    return {
        "causes": sorted((kind.cause, kind.name) for kind in kinds_in(chapters)),
        "incidents": [
            vars(each) | {"cause": kind.name, "chapter": kind.chapter}
            for kind, each in incidents(chapters, seed, IN_A_REVIEW)
        ],
    }
