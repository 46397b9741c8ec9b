"""Chapter 20: the solutions are right, and each likely mistake gets its own message."""

import math
import re

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cfs_model import Busy, Cgroup, Cluster, Traffic, simulate
from cfs_model.course import SimpleCgroup, make
from cfs_model.course.exercises.project import comparison
from cfs_model.course.exercises.project.checking import try_code, try_step
from cfs_model.course.exercises.project.experiments import EXPERIMENTS
from cfs_model.course.exercises.project.steps import steps, with_solutions
from cfs_model.rules.cluster.filters import FILTERS
from tests.support import ROOT

SOLVED = with_solutions({}, list(steps()))
quick = settings(derandomize=True, max_examples=40, deadline=None)
MISTAKES = [  # the step, a piece of its solution, what a learner might write, and the reply's words
    ("1", "left_ms = group.quota_ms", "left_ms += group.quota_ms", "Unused budget is lost"),
    ("1", "    group.is_throttled = False\n", "", "must set is_throttled to False"),
    ("1", "usage_usec += 1000 * used_ms", "usage_usec += used_ms", "in microseconds"),
    ("1", "usage_usec += 1000 * used_ms", "usage_usec += 1000 * wanted_ms", "only that counts"),
    ("1", "wanted_ms - used_ms > 1e-6", "group.left_ms == 0", "An empty budget is not enough"),
    ("1", "> 1e-6", "> 0", "a tiny bit more"),
    ("2", "> 1e-6", "> 0", "rounding error"),
    ("1", "if not group.is_throttled", "if True", "counts periods, and not ticks"),
    ("1", "1000 * (wanted_ms - used_ms)", "1000", "wanted and not allowed"),
    ("1", "now % 100 == 0", "now % 100 == 0 and now", "Tick 0 starts a period"),
    ("1", "now % 100 == 0", "now == 0", "A period has 100 ticks"),
    ("2", "min(1, cpus / busy)", "cpus / busy", "at most 1 ms in a tick"),
    ("2", "min(1, cpus / busy)", "1", "more busy threads than CPUs"),
    ("2", "cpus / busy", "cpus / len(group.work)", "is idle"),
    ("2", "min(work_ms, most_ms)", "most_ms * (work_ms > 0)", "work that it has left"),
    ("2", "busy == 0 or cpus == 0", "False", "before you divide"),
    ("2", "part * wanted_ms", "wanted_ms", "that same fraction"),
    ("2", "cpus == 0", "cpus == 0 or group.left_ms == 0", "even when the budget is empty"),
    ("3", "min(demands[i], cpus", "(cpus", "more than their demand"),
    ("3", "cpus -= shares[i]\n        weight_left -= weights[i]", "pass", "must go to the others"),
    ("3", "for i in order", "for i in range(len(weights))", "order of the list"),
    ("3", "demands[i] / weights[i]", "demands[i]", "relative to their weights"),
    ("3", "busy if group.left_ms > 0 else 0", "busy", "its demand is 0"),
    ("3", "shares[i] if group.left_ms > 0 else cpus", "shares[i]", "was not counted"),
    ("3", "if now % 100 == 0", "if True", "at no other time"),
    ("3", "for i in order:\n", "i = 0\n    while True:\n        weight_left = 9\n", "never to end"),
    ("4", "now + 1 - arrivals", "now - arrivals", "now + 1"),
    ("4", "arrivals[thread] is not None and", "arrivals[thread] and", "can be 0"),
    ("4", " and queue[0][0] <= now", "", "no sooner"),
    ("4", "queue = list(requests)", "queue = requests", "caller's list"),
    ("4", "[web, *neighbours]", "[web]", "neighbours compete"),
    ("4", "sorted(latencies)", "latencies", "Sort the latencies"),
    ("4", "sorted(latencies)[rank - 1]", "max(latencies)", "not the largest"),
    ("4", "math.ceil", "round", "Round that up"),
    ("5", "used + request > hard", "used > hard", "own request counts"),
    ("5", "request > hard", "request >= hard", "fill a quota exactly"),
    ("5", "if priority_class in classes", "if True", "only to pods of its own classes"),
    ("5", " if other[1] in classes", "", "other classes do not use"),
    ("5", "other[1] in classes", "other[1] == priority_class", "all its classes"),
    ("5", "free[node] >= request", "free[node] > request", "fill a node exactly"),
    ("5", "return max(", "return min(", "most free CPU"),
    ("5", '= "Pending"', '= "Pending"\n            admitted.pop()', "uses the quota although"),
    ("5", "dict(nodes)", "nodes", "caller's dictionary"),
    ("rule", " and pod.spec.size.cpu == 0", "", "has a CPU request may run"),
    ("rule", '.get("tier")', '["tier"]', "no such label"),
]  # fmt: skip


@pytest.mark.parametrize("name", steps())
def test_the_solution_passes_and_the_stub_does_not(name):
    step, filters = steps()[name], dict(FILTERS)
    assert try_code([], step.solution, name)["passed"]
    assert try_code([], step.stub, name)["reply"].startswith("Not yet")
    assert filters == FILTERS


@pytest.mark.parametrize(("name", "right", "wrong", "words"), MISTAKES)
def test_a_likely_mistake_is_named(name, right, wrong, words):
    assert (solution := steps()[name].solution).count(right) == 1
    found = try_code([], solution.replace(right, wrong), name)
    assert not found["passed"] and words in found["reply"]


def test_the_pages_show_the_stubs_and_solutions_that_are_checked():
    cells = nbformat.read(ROOT / "notebooks" / "20_build_the_model.ipynb", as_version=4).cells
    text = "\n".join([*(cell.source for cell in cells), (ROOT / "book" / "reading.md").read_text()])
    for step in steps().values():
        assert step.stub in text and f"```python\n{step.solution}```" in text
    assert re.findall(r"<summary>Hint (\d)", text) == ["1", "2"] * 5


def test_borrowing_leaves_the_learners_own_functions_alone():
    exec(steps()["1"].stub + "\n" + steps()["2"].solution, names := {})
    assert try_step(names, "2")["reply"].startswith("Step 1 must pass first")
    assert try_step(names, "2", borrow=True)["passed"]
    assert names["spend"](SimpleCgroup(), 1) is None


def test_a_faulty_function_still_draws_what_it_does():
    wrong = steps()["1"].solution.replace("now % 100 == 0", "now == 0")
    [(_, bars)] = try_code([], wrong, "1")["picture"]["rows"]
    assert [(bar["kind"], bar["end"]) for bar in bars] == [("runs", 50), ("throttled", 300)]


@pytest.mark.parametrize(
    ("name", "places", "words"),
    [
        ("1", [4], "nr_throttled is 0"),
        ("2", [3, 2], "finishes at 20 ms"),
        ("3", [2, 3], "web gets 3000m"),
        ("3", [0, 0], "batch gets 1000m"),
        ("3", [2, 0], "batch gets 1000m"),
        ("4", [4, 0], "is 40 ms"),  # 80 ms of work on two CPUs
        ("4", [4, 1], "is 80 ms"),
        ("5", [2, 0], "Pending pods: none"),
        ("5", [2, 1], "Pending pods: high-6"),
    ],
)
def test_the_experiments_show_what_the_chapter_says(name, places, words):
    assert words in EXPERIMENTS[name].picture(SOLVED, places)["sentence"]


@quick
@given(
    st.lists(
        st.tuples(st.integers(1, 9), st.integers(1, 4), st.sampled_from([0, 50, 150])),
        min_size=1,
        max_size=4,
    )
)
def test_the_solution_divides_a_node_as_the_model_does(pods):
    groups = [SimpleCgroup(quota or math.inf, w, [1e9] * threads) for w, threads, quota in pods]
    for now in range(200):
        SOLVED["run_node"](groups, 4, now)
    cgroups = [
        Cgroup(f"p{i}", w, 1000 * q or None, load=Busy(t)) for i, (w, t, q) in enumerate(pods)
    ]
    run = simulate(cgroups, cpus=4, seconds=0.2)
    for i, group in enumerate(groups):  # a budget that ends inside a tick leaves that tick idle
        assert group.usage_usec / 200 == pytest.approx(run[f"p{i}"].millicores, abs=40 * len(pods))


@quick
@given(st.lists(st.tuples(st.integers(0, 300), st.integers(1, 30)), min_size=1, max_size=9))
def test_the_solution_serves_a_queue_as_the_model_does(requests):
    requests.sort(key=lambda request: request[0])
    latencies = SOLVED["serve"](SimpleCgroup(40, work=[0]), [], 2, requests, 2000)
    load = Traffic(1, *zip(*requests, strict=True))
    web = simulate([Cgroup("web", 100, 40_000, load=load)], cpus=2, seconds=2)["web"]
    assert sorted(latencies) == pytest.approx(sorted(web.latencies_ms))


@quick
@given(st.lists(st.tuples(st.sampled_from(["a", "b", "c"]), st.integers(1, 8)), max_size=8))
def test_the_solution_admits_and_places_as_the_model_does(sizes):
    pods = [(f"p{i}", kind, 250 * size) for i, (kind, size) in enumerate(sizes)]
    quotas = [(["a"], 1500), (["a", "b"], 2500)]
    cluster = Cluster()
    for obj in [make.node("n", 3), *(make.priority_class(name, 1) for name in "abc")]:
        cluster.apply(obj)
    for i, (classes, hard) in enumerate(quotas):
        cluster.apply(make.quota(f"q{i}", {"requests.cpu": f"{hard}m"}, classes))
    expected = {}
    for name, kind, request in pods:
        accepted = cluster.apply(make.pod(name, f"{request}m", priorityClassName=kind)).accepted
        expected[name] = (cluster.pod(name).node or "Pending") if accepted else "rejected"
    assert SOLVED["create_pods"](pods, quotas, {"n": 3000}) == expected


def test_the_solution_is_near_the_real_kernel():
    scenarios = comparison.scenarios()
    for each in scenarios:
        real = sum(each["real"]) / 3
        allowed = 0.25 if each["requests"] else 0.02
        assert comparison.simulated(SOLVED, each) == pytest.approx(real, rel=allowed)
    assert len(comparison.compare({}, scenarios, borrow=True)["table"]) == 1 + len(scenarios)
    assert not comparison.compare({}, scenarios)["passed"]


@pytest.mark.parametrize("threads", [3, 6, 7])
def test_work_that_exactly_fills_the_budget_is_not_throttled(threads):
    web = SimpleCgroup(quota_ms=10 * threads, work=[0] * threads)
    latencies = SOLVED["serve"](web, [], 1, [(0, 10)] * threads, 300)
    assert (latencies, web.nr_throttled) == ([10 * threads] * threads, 0)
