"""`cfs-model diagnose`, against recorded services and against services whose truth is known."""

import json
import math
import re
from statistics import mean

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cfs_model import Cgroup, Periodic, Traffic, diagnose, simulate
from cfs_model.__main__ import main
from cfs_model.course.exercises.boxes.answers import answer
from cfs_model.course.exercises.boxes.dashboard import EXAMPLE
from cfs_model.course.exercises.boxes.tools import TOOLS
from cfs_model.course.figures.playground.answers import play
from cfs_model.tools.diagnose import causes
from tests.evidence.services import accuracy, alerts
from tests.support import ROOT

OPTIONS = [f"--{key}={text}" for key, text in EXAMPLE.items() if text]
GO = accuracy.services()["single go-large-heap"]  # the example is its run under 700m


def test_the_example_predicts_the_recorded_runs(capsys):
    assert main(["diagnose", "--json", *OPTIONS]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["causes"] == {
        "container": "likely",
        "pod": "unknown",
        "node": "unknown",
        "threads": "unlikely",
    }
    assert [each["limit"] for each in found["predictions"]] == [1000, None]
    for each in found["predictions"]:
        low, high = each["p99_ms"]
        assert low <= GO[each["limit"]][0].p99_ms <= high < 108


def test_the_report_ends_with_yaml_and_how_to_confirm(capsys):
    assert main(["diagnose", *OPTIONS]) == 0
    *_, manifest, confirm = capsys.readouterr().out.split("\n\n")
    assert yaml.safe_load(manifest) == {
        "resources": {"requests": {"cpu": "700m"}, "limits": {"cpu": "1000m"}}
    }  # a request that was not written was 700m, and must not rise with the limit
    assert confirm.startswith("To confirm the fix")


def test_the_box_opens_the_playground_with_a_service_like_the_real_one():
    link = answer(TOOLS["dashboard"], b"", EXAMPLE)["map"]["playground"]
    now, unlimited = (view["figures"]["p99"] for view in play(link)["views"])
    assert mean(map(float, re.findall(r"\d+", now))) == pytest.approx(108, rel=0.4)
    assert mean(map(float, re.findall(r"\d+", unlimited))) == pytest.approx(48.5, rel=0.4)


@pytest.mark.parametrize("name", ["go", "java", "node", "python"])
def test_a_limit_that_raised_a_real_p99_is_never_cleared(name):
    runs = accuracy.services()[name]
    usual = max(run.p99_ms for run in runs[None])
    for run in (run for limit in runs if limit for run in runs[limit]):
        counters = {
            key: run.dashboard[key] for key in ("limit", "usage", "throttled", "throttled_seconds")
        }
        state = diagnose(**counters).causes["container"]
        assert state != "unlikely" or run.p99_ms < 1.1 * usual
        from_the_files, _ = causes.weigh_throttling(run.throttled_percent, (run.pause_ms,) * 2)
        assert from_the_files == "likely" or run.p99_ms < 2 * usual


@pytest.mark.parametrize(
    ("rate", "work_ms", "clump", "collector", "limit"),
    [
        (100, 3, 1, Periodic(8, 35, 10_007), 1000),
        (10, 10, 12, None, 500),
        (1000, 2, 1, Periodic(8, 200, 7013), 4000),
    ],
)
def test_it_recovers_a_simulated_service(rate, work_ms, clump, collector, limit):
    def run(quota_us):
        load = Traffic.random(500, 42, rate, work_ms, clump, 3, wait_ms=10, background=collector)
        return simulate([Cgroup("web", 100, quota_us, load=load)], 8, 42)["web"]

    web = run(100 * limit)
    found = diagnose(
        limit=limit,
        usage=web.millicores,
        throttled=web.throttled_percent,
        throttled_seconds=web.throttled_usec / 42e6,
        rate=rate,
        p50_ms=web.latency_ms(50),
        p99_ms=web.latency_ms(99),
        parallelism=8,
        try_limits=[None],
    )
    low, high = found.predictions[0].p99_ms
    assert low <= run(None).latency_ms(99) <= high and found.causes["container"] == "likely"


def test_numbers_that_no_service_matches_get_no_prediction():
    found = diagnose(
        **GO[700][0].dashboard | {"throttled": 0.1, "throttled_seconds": 1e-4, "p99_ms": 5000}
    )
    assert found.predictions == () and "No simulated service matches" in str(found)


def test_a_limit_below_the_usage_is_an_overload():
    assert diagnose(**GO[700][0].dashboard, try_limits=[200]).predictions == ((200, None),)


@pytest.mark.parametrize(
    ("numbers", "option"),
    [
        ({"limit": 500}, "--throttled)"),
        ({"throttled": 3}, "--throttled-seconds"),
        ({"limit": math.inf}, "--pressure"),
    ],
)
def test_it_names_the_number_that_would_help_most(numbers, option):
    assert option in " ".join(str(diagnose(**numbers)).split()).partition("would help most")[2]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("", "give some of"),
        ("--limit 500m --usage 2", "--usage is above the limit"),
        ("--p50 2s --p99 100ms", "--p99 cannot be less"),
        ("--limit none --throttled 3%", "--limit cannot be none"),
        ("--throttled 3% --try 1,2,3,4,5,6,7", "--try can have at most"),
    ],
)
def test_numbers_that_cannot_be_are_rejected(options, said, capsys):
    assert main(["diagnose", *options.split()]) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(
    ("field", "text"), [("throttled", "0.024"), ("p99", "0.108"), ("limit", "700")]
)
def test_a_number_whose_unit_is_in_doubt_is_rejected(field, text):
    assert "refusal" in answer(TOOLS["dashboard"], b"", EXAMPLE | {field: text})


@settings(max_examples=6, deadline=None)
@given(
    limit=st.sampled_from([10, 300, 2000, 64_000]),
    share=st.sampled_from([0.001, 0.3, 1]),
    throttled=st.sampled_from([0, 2, 100]),
    rate=st.sampled_from([0.05, 30, 50_000]),
    p50_ms=st.sampled_from([0.5, 40, 9000]),
)
def test_any_dashboard_gets_a_report_and_ordered_ranges(limit, share, p50_ms, **more):
    found = diagnose(limit=limit, usage=share * limit, p50_ms=p50_ms, p99_ms=4 * p50_ms, **more)
    assert "The container's limit" in str(found)
    assert all(0 < low <= high < math.inf for _, (low, high) in found.predictions)


def test_the_alert_rules_use_the_judgements_thresholds():
    thresholds = causes.LONG_PAUSE_MS, causes.P99_PERCENT, causes.HEAVY_MS, causes.OFTEN_PERCENT
    assert tuple(map(int, re.findall(r">= (\d+)", alerts.rules()))) == thresholds


@pytest.mark.full
def test_the_accuracy_page_gives_the_measured_errors():
    page = (ROOT / "book" / "accuracy.md").read_text("utf-8")
    assert [row for row in accuracy.rows() if row not in page] == []


def test_chapter_12_quotes_the_recorded_runs():
    text = (ROOT / "notebooks" / "12_diagnosis.ipynb").read_text()
    runs = [run for each in accuracy.services().values() for some in each.values() for run in some]
    recorded = {(f"{r.throttled_percent:.1f}", f"{r.pause_ms:.0f}") for r in runs if r.limit}
    quoted = re.findall(r"([\d.]+)% of its periods, with pauses of (\d+) ms", text)
    assert len(quoted) == 2
    assert set(quoted) <= recorded


def test_one_worker_that_is_mostly_busy_is_not_cleared():
    """At 75% utilization, a single server's queue makes the mean latency four times the work."""
    assert diagnose(usage=750, parallelism=1).causes["threads"] == "possible"
    assert diagnose(usage=300, parallelism=1).causes["threads"] == "unlikely"


@pytest.mark.parametrize(
    ("numbers", "advice"),
    [
        (
            {"usage": 600, "throttled": 8, "throttled_seconds": 0.02, "pressure": 45},
            "Double the CPU request",
        ),
        (
            {"usage": 980, "throttled": 3, "throttled_seconds": 0.0005, "parallelism": 1},
            "Add threads",
        ),
        (
            {"usage": 150, "throttled": 1.5, "throttled_seconds": 0.002, "p99_ms": 2500},
            "the database",
        ),
    ],
)
def test_the_advice_is_for_the_cause_that_was_found(numbers, advice):
    report = " ".join(str(diagnose(limit=1000, **numbers)).split())
    assert advice in report and "limits:" not in report
