"""Waits, parallelism and background work. Each expected value is worked out in its comment."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cfs_model import Cgroup, Periodic, Traffic, simulate


def run(load, quota_ms=None, cpus=8, seconds=1):
    quota_us = quota_ms and quota_ms * 1000
    return simulate([Cgroup("web", 100, quota_us, load=load)], cpus, seconds)["web"]


def test_a_wait_adds_latency_and_uses_no_cpu():
    web = run(Traffic(1, [0], 10, wait_ms=30))
    assert web.latencies_ms == pytest.approx([40])
    assert web.usage_usec == 10_000


def test_a_waiting_request_keeps_its_thread():
    assert run(Traffic(1, [0, 0], 10, wait_ms=30)).latencies_ms == pytest.approx([40, 80])


def test_a_wait_goes_on_while_the_container_is_throttled():
    # The first half spends the whole quota by 10 ms. The wait ends at 40, and the refill is at 100.
    assert run(Traffic(1, [0], 20, wait_ms=30), quota_ms=10).latencies_ms == pytest.approx([110])


def test_parallelism_is_not_the_size_of_the_pool():
    # Four first halves of 5 ms share one CPU until 20. All wait until 50, and share it until 70.
    web = run(Traffic(200, [0] * 4, 10, wait_ms=30, parallelism=1))
    assert web.latencies_ms == pytest.approx([70] * 4)


def test_only_the_threads_that_the_runtime_runs_add_throttled_time():
    # Two CPUs spend 20 ms by 10, and are throttled until 100. The other 20 ms fit the next period.
    web = run(Traffic(200, [0] * 8, 5, parallelism=2), quota_ms=20)
    assert (web.nr_throttled, web.throttled_usec) == (1, 2 * 90_000)


@pytest.mark.parametrize(
    ("options", "quota_ms", "latency_ms"),
    [
        ({}, None, 4),  # there is a CPU for every thread
        ({"stop_the_world": True}, None, 24),  # it starts when the collection ends, at 30
        ({"parallelism": 2}, None, 6),  # three threads share two CPUs
        ({}, 20, 94),  # the collector has spent the quota by 10, and the refill is at 100
    ],
)
def test_a_request_that_arrives_during_a_collection(options, quota_ms, latency_ms):
    collector = Periodic(threads=2, work_ms=30, every_ms=1000)
    web = run(Traffic(4, [10], 4, background=collector, **options), quota_ms)
    assert web.latencies_ms == pytest.approx([latency_ms])
    assert (web.usage_usec, web.jobs_unfinished) == (64_000, 0)


@given(
    seed=st.integers(0, 1000),
    threads=st.integers(1, 20),
    wait_ms=st.floats(0, 50),
    parallelism=st.integers(1, 4),
    stop_the_world=st.booleans(),
    quota_ms=st.sampled_from([None, 30, 100]),
)
def test_all_work_is_done_and_no_request_beats_its_own_time(seed, threads, quota_ms, **runtime):
    load = Traffic.random(threads, 1, 20, 5, 2, seed, background=Periodic(3, 10, 1000), **runtime)
    result = simulate([Cgroup("web", 100, quota_ms and quota_ms * 1000, load=load)], 8, 5)
    web = result["web"]
    assert web.usage_usec == pytest.approx(1000 * (sum(load.work_ms) + 5 * 30), abs=2)
    for latency, work in zip(web.latencies_ms, load.work_ms, strict=True):
        assert latency >= work + runtime["wait_ms"] - 1e-3
    assert max(span.running for span in result.timeline["web"]) <= runtime["parallelism"]


@pytest.mark.parametrize("wrong", [{"wait_ms": -1}, {"parallelism": 0}, {"background": 5}])
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises((ValueError, TypeError), match=next(iter(wrong))):
        Traffic(1, [0], 1, **wrong)
