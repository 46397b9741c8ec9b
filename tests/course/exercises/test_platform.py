"""Chapter 21: every seed can be solved, each needs its own answer, and no recipe works."""

import re
from functools import cache

import nbformat
import pytest
import yaml

from cfs_model import explain, load, loads
from cfs_model.course import Platform, make
from tests.course.exercises import solver
from tests.support import ROOT

CHAPTER = ROOT / "notebooks" / "21_design_a_platform.ipynb"


@cache
def solved(seed):
    platform = Platform(seed)
    return platform, solver.checkout_request(platform)


def unmet(platform, design):
    return [goal.name for goal in platform.score(design).goals if not goal.met]


def seeds(quick, full):
    return [pytest.param(s, marks=[pytest.mark.full] * (s >= quick)) for s in range(full)]


@pytest.mark.parametrize("seed", seeds(12, 200))
def test_every_seed_has_a_solution(seed):
    platform, request = solved(seed)
    assert unmet(platform, solver.design(platform, request)) == []
    assert len(unmet(platform, platform.manifest)) == 6


def moved_to(platform, design):
    """Another seed's policies and requests, in this platform's own Deployments."""
    own = loads(platform.manifest)
    for mine, theirs in zip(own, design, strict=False):
        mine["spec"]["template"] = theirs["spec"]["template"]
    return own + design[len(own) :]


@pytest.mark.parametrize("seed", seeds(1, 10))
def test_a_solution_passes_under_a_tenth_of_the_other_seeds(seed):
    design = solver.design(*solved(seed))
    others = [Platform(other) for other in range(seed + 1, seed + 22)]
    assert sum(other.score(moved_to(other, design)).solved for other in others) < len(others) / 10


@pytest.mark.parametrize("seed", seeds(2, 30))
def test_simple_recipes_fail(seed):
    platform, request = solved(seed)
    budget = int(re.search(r"together may allow at most (\d+)m", str(platform))[1])

    def failed(**spoiled):
        return unmet(platform, solver.design(platform, request, **spoiled))

    assert failed(quota=lambda _: 999_000) == ["greedy team", "budget"]
    assert "ordinary day" in failed(request=lambda _: 10)
    assert "deploy at peak" in failed(values=dict.fromkeys(solver.VALUES, 1000))
    assert "ordinary day" in failed(quota=lambda _: budget // 6)
    assert failed(quota=lambda needed: needed - 1)[0] == "ordinary day"


def test_each_part_of_a_design_is_needed():
    platform, request = solved(0)
    design = solver.design(platform, request)
    without_catch_alls = [obj for obj in design if obj["metadata"]["name"] != "others"]
    assert unmet(platform, without_catch_alls) == ["greedy team", "budget"]
    no_limit = [*design[:-1], make.within("data", make.limit_range(defaultRequest="700m"))]
    assert unmet(platform, no_limit) == ["latency"]
    upside_down = {"critical": 100, "standard": 1000, "batch": 10}
    assert "lost node" in unmet(platform, solver.design(platform, request, values=upside_down))
    no_surge = solver.design(platform, request, quota=lambda m: 9 * 300 if m == 10 * 300 else m)
    assert unmet(platform, no_surge) == ["deploy at peak"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("replicas: 2", "replicas: 1", "You may change only"),
        ("priorityClassName: standard", "priorityClassName: critical", "You may change only"),
        ("name: checkout, n", "name: other, n", "must have these Deployments"),
        ("kind: Deployment", "kind: Node", "remove the Node"),
    ],
)
def test_the_tasks_rules_cannot_be_changed(old, new, words):
    with pytest.raises(ValueError, match=words):
        Platform(3).score(Platform(3).manifest.replace(old, new, 1))


def test_a_misspelt_field_fails():
    platform, request = solved(0)
    text = yaml.safe_dump_all(solver.design(platform, request))
    assert "unknown field" in str(platform.score(text.replace("requests:", "request:", 1))).lower()


def test_the_worked_design_is_complete_and_is_what_the_chapter_shows():
    objects, platform = load(ROOT / "notebooks" / "platform.yaml"), Platform(0)
    assert objects[-len(platform.given) :] == platform.given
    assert platform.score(objects[: -len(platform.given)]).solved
    assert explain(objects, at_peak=True, lose_node=True).ok
    text = "\n".join(cell.source for cell in nbformat.read(CHAPTER, as_version=4).cells)
    shown = [
        obj for part in re.findall(r"```yaml\n(apiV.*?)```", text, re.S) for obj in loads(part)
    ]
    assert len(shown) == 6 and all(obj in objects for obj in shown)


def test_a_seed_keeps_its_platform():
    """Instructors hand out seeds, and mark the work later. Never renew this pin."""
    assert re.findall(r"\d+", str(Platform(0)))[:9] == [
        "0",
        "4",
        "8",
        "2",
        "9",
        "300",
        "1",
        "2",
        "5",
    ]
    assert (Platform(0).target_ms, Platform(1).target_ms) == (75, 95)


@pytest.mark.parametrize("seed", seeds(2, 30))
def test_one_quota_for_each_team_fails(seed):
    platform, request = solved(seed)
    design, totals = solver.design(platform, request), {}
    for obj in (obj for obj in design if obj["kind"] == "ResourceQuota"):
        team, millicores = obj["metadata"]["namespace"], obj["spec"]["hard"].get("cpu", "0m")
        totals[team] = totals.get(team, 0) + int(millicores[:-1])
    design = [obj for obj in design if obj["kind"] != "ResourceQuota"]
    design += [make.within(t, make.quota("all", {"cpu": f"{m}m"})) for t, m in totals.items()]
    assert "greedy team" in unmet(platform, design)
