"""The diagnosis map lights what the counters show, and never clears what they do not."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cfs_model import diagnose, read_cpu_stat
from cfs_model.course.exercises.boxes.tools import read_counters
from cfs_model.course.figures.scenes.diagnosis_map import lit

MINUTE_US = 60_000_000


def reading(usage=0, periods=0, throttled=0, stopped=0, local=0, waited=0, files="lp"):
    text = f"cpu.stat:usage_usec {1000 + usage}\ncpu.stat:nr_periods {10 + periods}\n"
    text += f"cpu.stat:nr_throttled {throttled}\ncpu.stat:throttled_usec {stopped}\n"
    if "l" in files:
        text += f"cpu.stat.local:throttled_usec {local}\n"
    if "p" in files:
        average = f"{100 * waited / MINUTE_US:.2f}"
        text += f"cpu.pressure:some avg10={average} avg60={average} avg300=0.00 total={waited}\n"
    return text


def map_counters(text, **options):
    return lit(read_counters(text, **options).signs)


def states(text, **options):
    return {key: sign["state"] for key, sign in map_counters(text, **options)["signs"].items()}


def a_minute(files="lp", **growth):
    return reading(files=files) + reading(periods=600, files=files, **growth)


@pytest.mark.parametrize(
    ("layer", "growth"),
    [
        ("container", {"throttled": 300, "stopped": 20_000_000, "local": 20_000_000}),
        ("pod", {"local": 20_000_000}),
        ("node", {"waited": 50_000_000}),
        ("threads", {"usage": int(1.95 * MINUTE_US)}),
    ],
)
def test_each_cause_lights_its_layer_alone(layer, growth):
    found = states(a_minute(**growth), threads="2", seconds="60")
    assert found == dict.fromkeys(found, "unlikely") | {layer: "likely"}


def test_only_four_cleared_causes_send_the_reader_elsewhere():
    quiet = a_minute(usage=MINUTE_US // 10)
    assert "locks" in map_counters(quiet, threads="2", seconds="60")["sentence"]
    assert map_counters(quiet)["sentence"].endswith("Not known: too few threads.")


def test_totals_since_the_start_clear_no_limit():
    found = states(reading(usage=10**9, periods=10**6, throttled=600), threads="4", seconds="60")
    assert "unlikely" not in found.values()


def test_throttling_hides_whether_the_request_is_too_small():
    stops = {"throttled": 500, "stopped": 40_000_000, "local": 40_000_000}
    assert states(a_minute(**stops, waited=40_000_000))["node"] == "unknown"


def test_full_threads_are_not_blamed_without_the_time_between_the_readings():
    assert states(a_minute(usage=MINUTE_US), threads="1")["threads"] == "unknown"


def test_a_small_service_that_waits_longer_than_it_runs_is_not_cleared():
    text = a_minute(usage=3_600_000, waited=10_800_000)  # a pressure of 18%
    assert states(text, threads="2", seconds="60")["node"] == "possible"


def test_use_that_is_stuck_at_one_cpu_is_not_cleared_by_many_threads():
    text = a_minute(usage=int(0.99 * MINUTE_US))
    assert states(text, threads="8", seconds="60")["threads"] == "possible"


def test_a_stale_average_does_not_blame_the_request():
    text = a_minute(waited=600_000).replace("avg60=1.00", "avg60=45.00")
    assert states(text)["node"] == states(text, seconds="60")["node"] == "unlikely"
    assert states(reading(waited=33_000_000))["node"] == "possible"


@pytest.mark.parametrize(
    ("throttled", "pause_ms", "state"),
    [
        (0, 0, "unlikely"),
        (7, 0.35, "unlikely"),  # koordinator-sh/koordinator#489
        (14, 91, "likely"),  # a recorded Go service, whose p99 doubled
        (71, 14, "possible"),  # a recorded Java service, which was hardly affected
        (1, 90, "possible"),
        (300, 0.5, "possible"),
        (600, 10, "likely"),
    ],
)
def test_the_files_and_the_dashboard_get_one_judgement(throttled, pause_ms, state):
    stopped = round(1000 * throttled * pause_ms)
    stat = read_cpu_stat(a_minute(throttled=throttled, stopped=stopped, local=stopped))
    numbers = {"throttled": throttled / 6, "throttled_seconds": stopped / MINUTE_US}
    assert stat.causes["container"] == state
    assert diagnose(limit=1000, usage=900, **numbers).causes["container"] == state


@given(st.floats(0.001, 100))
def test_throttling_of_unknown_length_is_never_cleared(percent):
    assert diagnose(throttled=percent).causes["container"] in ("possible", "likely")


def test_a_service_that_is_seldom_active_may_have_long_pauses():
    # One period in ten seconds is active. One in twenty of those is throttled, for 80 ms.
    found = diagnose(limit=200, usage=2, throttled=5, throttled_seconds=0.1 * 0.05 * 0.08)
    assert found.causes["container"] == "possible"


def test_a_node_with_cgroup_v1_is_told_where_its_counters_are():
    missing = "".join(
        f"grep: {f}: No such file or directory\n" for f in ["cpu.stat", "cpu.pressure"]
    )
    with pytest.raises(ValueError, match="/sys/fs/cgroup/cpu/cpu.stat"):
        map_counters(f"4.18.0-553.el8_10.x86_64\n{missing * 2}")


@pytest.mark.parametrize("typed", ["0", "four", "2.5", "-1"])
def test_a_count_that_is_no_count_is_refused(typed):
    with pytest.raises(ValueError, match="Worker threads: "):
        map_counters(a_minute(), threads=typed)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from(["", "l", "p"]), st.integers(0, 600), st.integers(0, MINUTE_US))
def test_a_file_that_was_not_read_leaves_its_cause_unknown(files, throttled, microseconds):
    counters = dict.fromkeys(["usage", "stopped", "local", "waited"], microseconds)
    found = states(a_minute(files, throttled=throttled, **counters))
    assert "l" in files or found["pod"] == "unknown"
    assert "p" in files or found["node"] == "unknown"
    assert found["threads"] == "unknown"
