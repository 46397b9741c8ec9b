import math
from statistics import mean, median

import pytest

from book.comparisons.kernel import comparisons
from cfs_model import Busy, Periodic, Traffic, simulate, size_for_latency
from cfs_model.course import make
from cfs_model.course.data.recordings import recordings
from cfs_model.tools.size.latency_report import KNOWN_ERROR
from cfs_model.tools.size.latency_trials import SEEDS, LatencyTrial, Service, search

QUESTION = {"rate": 40, "work_ms": 8, "threads": 4, "p99_ms": 100}


@pytest.fixture(scope="module")
def advice():
    return size_for_latency(**QUESTION)


def p99_on_a_cluster(request, limit, crowded, seed):
    """By way of manifests and the kubelet, where the search builds its cgroups directly."""
    web = make.pod("web", f"{request}m", limit and f"{limit}m", memory_request="1Mi")
    cluster = make.cluster(make.node("n", 8), web, make.pod("rest", f"{8000 - request}m"))
    loads = {"web": Traffic.random(4, 50, 40, 8, seed=seed)} | (
        {"rest": Busy(16)} if crowded else {}
    )
    return simulate(cluster.cgroups("n", loads), 8, 52, seed / SEEDS).find("web").latency_ms(99)


def test_the_top_of_a_range_serves_every_seed_and_less_than_its_bottom_none(advice):
    (low, request), (_, limit) = advice.crowded_request, advice.crowded_limit
    assert advice.ok and 320 < low <= request <= limit
    for seed in range(SEEDS):
        assert p99_on_a_cluster(request, None, True, seed) <= 100
        assert p99_on_a_cluster(request, limit, True, seed) <= 100
        assert p99_on_a_cluster(low - 40, None, True, seed) > 100
        assert p99_on_a_cluster(10, advice.quiet_limit[1], False, seed) <= 100
        assert p99_on_a_cluster(10, advice.quiet_limit[0] - 20, False, seed) > 100


@pytest.mark.parametrize(
    ("basics", "runtime"),
    [
        ({"rate": 10, "work_ms": 50, "threads": 4, "p99_ms": 1000}, {}),
        (QUESTION, {"wait_ms": 20, "parallelism": 2, "background": Periodic(2, 75, 5000)}),
    ],
)
def test_the_advice_holds_on_fresh_seeds(basics, runtime):
    advice = size_for_latency(**basics, **runtime)
    seconds, met = 2000 / basics["rate"], 0
    web = make.pod("web", "10m", f"{advice.quiet_limit[1]}m")
    cluster = make.cluster(make.node("n", 8), web)
    for seed in range(100, 120):
        load = Traffic.random(4, seconds, basics["rate"], basics["work_ms"], seed=seed, **runtime)
        run = simulate(cluster.cgroups("n", {"web": load}), 8, seconds + 5, seed % 7 / 7)
        met += run.find("web").latency_ms(99) <= basics["p99_ms"]
    assert met >= 19


def test_neighbours_with_many_threads_weigh_more_on_7_3(advice):
    newer = size_for_latency(**QUESTION, linux="7.3")
    assert newer.quiet_limit == advice.quiet_limit
    assert newer.crowded_request[0] > advice.crowded_request[1]
    assert "recorded on Linux 7.3" in str(newer)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"rate": 600, "p99_ms": 600_000}, "the queue keeps growing"),
        ({"rate": 490, "p99_ms": 600_000}, "too near to overload"),
        ({"rate": 300, "cpus": 2}, "more CPUs"),
        ({"wait_ms": 95}, "the pool has 4"),
        ({"p99_ms": 10}, "largest HTTP requests take longer"),
        ({"clump": 40, "threads": 1}, "wait for each other"),
    ],
)
def test_it_says_why_nothing_meets_the_target(change, why):
    advice = size_for_latency(**QUESTION | change)
    assert not advice.ok and why in " ".join(str(advice).split())
    assert "resources:" not in str(advice)


def test_an_unfinished_job_is_late():
    trial = LatencyTrial(Service(40, 8, 4, p99_ms=100, cpus=8, clump=1, linux="6.12"), seed=0)
    assert trial.p99_ms(limit=100) == math.inf


def test_a_lax_target_still_needs_more_than_the_average_use():
    advice = size_for_latency(**QUESTION | {"p99_ms": 60_000})
    assert min(*advice.quiet_limit, *advice.crowded_request) > 1.1 * 320


def test_a_lucky_step_is_not_taken():
    assert search([0], range(9), lambda _, step: step in (3, 4, 7, 8)) == (3, 7)
    assert search([0], range(9), lambda _, step: step in (3, 4)) is None


@pytest.mark.parametrize("kernel", KNOWN_ERROR)
def test_the_known_error_is_that_of_the_recordings(kernel):
    among = [
        r for r in recordings() if r.label == kernel and r.name[:2] in ("b-", "c-", "d-", "e-")
    ]
    found = comparisons("p99", among)
    worst = max(mean(c.measured) / c.modelled for c in found)
    assert KNOWN_ERROR[kernel] == (
        len(found),
        round(median(c.error for c in found)),
        round(worst, 1),
    )


@pytest.mark.parametrize("name", [*QUESTION, "cpus", "clump", "linux"])
@pytest.mark.parametrize("value", ["8ms", None, 0, math.nan, True])
def test_a_wrong_argument_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        size_for_latency(**QUESTION | {name: value})
