"""The incidents of the reviews and the exam."""

import csv
import json
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cfs_model.__main__ import main
from cfs_model.course.exercises.drills.problem import Dice
from cfs_model.course.exercises.incidents.sets import KINDS, incidents, review_of

# By the cause: what a real cluster shows for it, and the changes that can fix it.
KNOWN = {
    "default_limit": ("must be less than or equal to cpu limit", ["CPU limit of 3000m"]),
    "above_the_maximum": ("maximum cpu usage per Container", ["Lower the CPU limit"]),
    "quota_is_full": ("exceeded quota", ["Double the quota"]),
    "no_request": ("must specify requests.cpu for: proxy", ["proxy a CPU request"]),
    "no_room_to_roll": ("exceeded quota", ["Double the quota", "maxUnavailable"]),
    "nodes_are_full": ("Insufficient cpu", ["Add two nodes"]),
    "limit_as_request": ("Insufficient cpu", ["app a CPU request"]),
    "missing_class": ("no PriorityClass with name", ["PriorityClass"]),
    "preempted": ("Preempted by", ["Add two nodes", "PriorityClass high"]),
    "container_limit": ("nr_throttled", ["Remove the container's CPU limit"]),
    "pod_limit": ("nr_throttled", ["Remove the pod's CPU limit"]),
    "small_request": ("nr_throttled 0", ["Raise the CPU request"]),
    "one_thread": ("nr_throttled 0", ["among 4 threads"]),
    "memory_limit": ("OOMKilled", ["memory limit"]),
    "evicted": ("Evicted", ["memory request"]),
    "slow_start": ("livenessProbe", ["CPU limit to 1000m", "startupProbe"]),
    "hidden_demand": ("cpu: 100%/", ["Remove the CPU limit", "target to 70%"]),
}


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(seed=st.integers())
def test_an_incident_shows_its_cause_and_offers_exactly_one_fix(kind, seed):
    found, (evidence, fixes) = kind.draw(Dice(seed)), KNOWN[kind.name]
    assert evidence in "\n".join(text for _, text in found.exhibits)
    assert len(set(found.fixes)) >= 3
    assert [i for i, fix in enumerate(found.fixes) if any(f in fix for f in fixes)] == [found.fix]


def test_the_first_review_needs_only_the_first_three_parts():
    sets = [review_of(11, seed) for seed in range(5)]
    assert len(sets[0]["causes"]) == 15 and len({str(each) for each in sets}) == 5
    assert all(int(i["chapter"][:2]) <= 11 for each in sets for i in each["incidents"])


def test_a_seed_keeps_its_incidents():
    """Instructors keep their seeds. Never renew this pin."""
    facts = [(kind.name, each.fix) for kind, each in incidents(range(22), 7, len(KINDS))]
    assert sha256(json.dumps(facts).encode()).hexdigest()[:12] == "7e69f889ce2f"


def test_an_exam_has_equal_papers_with_points_and_a_key(tmp_path):
    assert main(["worksheet", "--exam", "--copies=3", "--seed=7", f"--out={tmp_path}"]) == 0
    with (tmp_path / "key.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    papers = [[row["cause"] for row in rows if row["sheet"] == n] for n in "123"]
    assert len({frozenset(causes) for causes in papers}) == 1 < len({tuple(c) for c in papers})
    sheet = (tmp_path / "sheet-01.html").read_text("utf-8")
    assert f"for {sum(int(row['points']) for row in rows) // 3} points" in sheet
    assert not any(kind.cause in sheet for kind in KINDS)


def test_an_exam_on_chapters_without_incidents_is_refused(tmp_path, capsys):
    assert main(["worksheet", "--exam", "--chapters=2,3", f"--out={tmp_path}"]) == 2
    assert "choose from 1, 4, 5" in capsys.readouterr().err and not list(tmp_path.iterdir())
