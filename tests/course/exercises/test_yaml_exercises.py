"""The exercises in which a learner writes YAML accept their solutions, and not likely mistakes."""

import re

import nbformat
import pytest

from cfs_model.course.exercises.boxes.answers import answer
from cfs_model.course.exercises.boxes.tools import TOOLS
from cfs_model.course.exercises.yaml_exercises import EXERCISES
from tests.support import CHAPTERS


def solution(chapter):
    cells = nbformat.read(CHAPTERS[chapter - 1], as_version=4).cells
    [text] = [cell.source for cell in cells if cell.id == "solution-5"]
    return re.search(r"```yaml\n(.*?)```", text, re.S)[1]


@pytest.mark.parametrize("chapter", [8, 9, 10, 18])
def test_the_solution_passes_and_the_start_does_not(chapter):
    name = f"yaml-{chapter}"
    assert EXERCISES[name].score(solution(chapter)).solved
    found = answer(TOOLS[name], EXERCISES[name].start.encode(), {})
    assert "refusal" in found or "[ ]" in found["report"]


@pytest.mark.parametrize(
    ("chapter", "right", "wrong", "goal"),
    [
        (8, "    defaultRequest: {cpu: 100m}\n", "", "sets nothing"),
        (8, "    min: {cpu: 50m}\n", "", "49m"),
        (8, "max: {cpu: 2000m}", "max: {cpu: 3}", "2001m"),
        (8, "default:", "defaultLimit:", "valid"),
        (9, "2100m", "1700m", "rolled out"),
        (9, "2100m", "2350m", "401m"),
        (9, '"6"', '"7"', "seventh"),
        (9, "requests.cpu", "limits.cpu", "rolled out"),
        (10, "globalDefault: true\n", "", "names no class"),
        (10, "value: 10\n", "value: 1000\n", "preempts"),
        (10, "2000m", "20", "further critical"),
        (10, 'pods: "0"', 'pods: "9"', "other class"),
        (
            10,
            "NotIn\n      values: [critical, batch]",
            "In\n      values: [system-cluster-critical]",
            "a-new-class",
        ),
        (18, "maxReplicas: 11", "maxReplicas: 12", "rolled out"),
        (18, "maxReplicas: 11", "maxReplicas: 9", "at the peak"),
        (18, "  minReplicas: 2\n", "", "at night"),
        (18, "Utilization: 80", "Utilization: 50", "600m"),
        (18, "    name: api\n", "    name: web\n", "scales api"),
    ],
)
def test_a_likely_mistake_fails_its_goal(chapter, right, wrong, goal):
    assert (text := solution(chapter)).count(right) == 1
    card = EXERCISES[f"yaml-{chapter}"].score(text.replace(right, wrong))
    assert goal in next(each.name for each in card.goals if not each.met)
