"""The playground's Python side. Expected figures are worked out in the comments."""

import json
import re
from urllib.parse import parse_qsl, urlencode

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cfs_model import size_for_latency
from cfs_model.course.display.calls import call
from cfs_model.course.figures.playground.answers import PRESETS, play, size
from cfs_model.course.figures.playground.cause import SECTIONS
from cfs_model.course.figures.playground.setting import (
    DEFAULTS,
    Setting,
    SettingError,
    read_link,
    write_link,
)
from tests.support import ROOT


def view(link):
    return play(link)["views"][0]


def test_links_of_format_1_keep_their_meaning():
    """Never change these. Readers have sent such links to each other."""
    defaults = {"request": None, "limit": 500, "threads": 4, "load": "periodic", "work": 20}
    defaults |= {"every": 400, "rate": 10, "clump": 1, "target": None, "cpus": 8, "neighbours": 0}
    defaults |= {"their_request": None, "their_threads": 16, "linux": "6.12"}
    defaults |= {"wait": 0, "parallelism": None, "gc": None}  # a link without these has none
    defaults |= {"gc_every": 10_000, "gc_threads": 2, "gc_kind": "concurrent"}
    traffic = {"load": "traffic", "request": 50, "limit": None, "work": 8, "rate": 40, "clump": 5}
    crowd = {"neighbours": 2, "their_request": 1500, "their_threads": 3, "linux": "7.3"}
    for link, meanings in {
        "": [{}],
        "load=busy&limit=730m&threads=6&cpus=8": [{"load": "busy", "limit": 730, "threads": 6}],
        "load=traffic&request=50m&limit=none&work=8ms&rate=40&clump=5&target=100ms": [
            traffic | {"target": 100}
        ],
        "neighbours=2&their-request=1500m&their-threads=3&linux=7.3": [crowd],
        "every=1000ms&limit=2&vs.limit=none": [
            {"every": 1000, "limit": 2000},
            {"every": 1000, "limit": None},
        ],
    }.items():
        assert read_link(link) == [Setting(**defaults | meaning) for meaning in meanings]


@pytest.mark.parametrize(
    ("key", "spellings", "meant"),
    [
        ("limit", ["500m", "0.5", ".5", "0,5", " 500 m ", '"500m"', "0.5 CPU"], "500m"),
        ("limit", ["1500m", "1,500m", "1.5 cores", "1500 millicores"], "1500m"),
        ("limit", ["", "none", "None", "no limit", "max", "0"], "none"),
        ("request", ["0", "0m"], "0"),
        ("work", ["8", "8ms", "8 ms", "0.008s", "8000µs", "8000us"], "8ms"),
        ("rate", ["40", "40/s", "40 rps", "2400/min", "2,400 rpm"], "40"),
        ("cpus", ["4", "4 vCPUs", "4000m"], "4"),
        ("linux", ["7.3", "7.4.1-generic", "7.10"], "7.3"),
        ("linux", ["5.15.0-1057-aws", "7.2"], "6.12"),
    ],
)
def test_numbers_as_people_write_them(key, spellings, meant):
    read = {Setting.read({"load": "traffic", key: typed}).texts[key] for typed in spellings}
    assert read == {meant}


@pytest.mark.parametrize(
    ("link", "key", "words"),
    [
        ("limit=500", "limit", "add m"),
        ("limit=100", "limit", "100 whole CPUs"),
        ("limit=500M", "limit", "like 500m"),
        ("limit=0.5m", "limit", "whole number of millicores"),
        ("limit=-1", "limit", "from 0 to 256"),
        ("threads=0", "threads", "from 1 to 1000"),
        ("threads=" + "9" * 400, "threads", "from 1 to 1000"),
        ("work=nan", "work", "like 8ms"),
        ("load=<b>", "load", "busy, periodic, traffic"),
        ("request=1&limit=500m", "request", "above the limit"),
        ("limit=16", "request", "copied into its request"),
        ("neighbours=2&their-request=4", "their-request", "Pending"),
        ("limits=1", "", "no such setting"),
        ("limit=1&limit=2", "", "twice"),
        ("vs.threads=x", "", "pinned"),
        ("limit=" + "1" * 3000, "", "over the limit"),
    ],
)
def test_a_bad_setting_is_refused_and_its_field_named(link, key, words):
    with pytest.raises(SettingError, match=words) as refusal:
        play(link)
    assert refusal.value.key == key


def test_the_lane_with_no_limit_shows_the_waiting_that_would_remain():
    """Eight threads on two CPUs wait for three quarters of the time, with any limit or none."""
    waits = view("load=busy&threads=8&cpus=2")["scene"]["unlimitedWaits"]
    assert {share for _, _, share in waits} == {0.75}
    assert view("")["scene"]["unlimitedWaits"] == []


def test_the_first_figure():
    """Four threads spend 50 ms in 12.5, and need 30 more: 7.5 ms after the refill."""
    scene = view("")["scene"]
    assert [span[:5] for span in scene["spans"]] == [
        [0, 12.5, 4, 0, 0],
        [12.5, 100, 0, 0, 4],
        [100, 107.5, 4, 0, 0],
        [107.5, 130, 0, 0, 0],
    ]
    assert scene["levels"] == [(0, 50), (12.5, 0), (100, 0), (100, 50), (107.5, 20), (130, 20)]
    assert (scene["done"]["at"], scene["doneUnlimited"]["at"]) == (107.5, 20)
    # It needs 80 ms in every 400. Arriving 80 ms into a period, it waits only until 100.
    assert view("")["figures"] == {
        "CPU usage": "200m",
        "Throttled periods": "33%",  # one throttled, one to finish, and one idle
        "p50": "28 to 108 ms",
        "p99": "28 to 108 ms",
    }


def test_jobs_queue_for_a_thread():
    """One thread needs 30 ms for a job that comes every 20: at 40 ms the third waits."""
    scene = view("limit=none&threads=1&work=30ms&every=20ms")["scene"]
    assert scene["queue"][:6] == [(0, 0), (20, 1), (30, 0), (40, 1), (80, 2), (90, 1)]


CROWD = "&cpus=4&neighbours=1"


@pytest.mark.parametrize(
    ("link", "cause", "words"),
    [
        ("", "limit", "would be 20 ms with no limit"),
        ("limit=800m", "none", "the largest task needs 20 ms"),
        ("load=busy&limit=730m&threads=6", "limit", "gets 730m, and would get 6000m"),
        ("load=busy&limit=none&threads=2", "threads", "more than 2000m"),
        ("load=busy&limit=none&threads=20", "cpus", "more than 8000m"),
        ("load=busy&limit=none&request=2" + CROWD, "request", "gets 2000m, and would get 4000m"),
        (
            "load=busy&limit=1.5&request=1&their-request=1" + CROWD,
            "both",
            "2000m with no limit, or 4000m",
        ),
        ("load=busy&limit=none&request=1&threads=1&linux=7.3" + CROWD, "linux", "before Linux"),
        ("load=traffic&limit=none&threads=1&rate=60", "threads", "needs 1200m"),
        ("load=busy&limit=3700m", "limit", "a little: it gets 3700m"),
        ("limit=910m&threads=1&work=900ms&every=990ms", "limit", "would be 900 ms with no limit"),
        ("load=traffic&limit=100m&threads=1&rate=60", "both", "limit holds it to 100m"),
        ("request=50m&limit=500m" + CROWD, "request", "then its limit would slow it"),
        ("load=traffic&rate=60", "limit", "the queue keeps growing"),  # it needs 1200m
        ("load=traffic&work=1ms&wait=500ms", "threads", "need 5.0 of them"),  # 10 × 0.501 s
        ("load=traffic&limit=none&gc=400ms&gc-every=2s&gc-kind=stop", "gc", "GC bursts slow"),
        (
            "load=traffic&limit=2&work=6ms&rate=300&neighbours=1&their-request=2",
            "limit",
            "no limit and an explicit request of 2000m",
        ),
    ],
)
def test_the_sentence_names_what_limits_it(link, cause, words):
    assert (view(link)["cause"], words in view(link)["sentence"]) == (cause, True), view(link)


@pytest.mark.parametrize("link", ["load=traffic&rate=25", "work=51ms", "limit=190m"])
def test_a_queue_that_only_grows_is_given_no_latency(link):
    """They need 500m, 510m and 200m. However short the run, it must not look bounded."""
    assert view(link)["figures"]["p99"] == "keeps growing"


def test_it_says_what_the_cluster_changed():
    assert "request 731m, copied from the limit" in view("limit=731m")["description"]
    assert view("limit=731m")["cautions"][0] == "The node rounds this limit up to 740m."
    assert view("limit=730m")["cautions"][0].startswith("A range goes from the best of 5")


def test_the_target_is_judged_for_the_pinned_setting_too():
    pinned = play("limit=none&target=50ms&vs.limit=500m&vs.target=none")["views"][1]
    assert any(caution.startswith("It misses the target") for caution in pinned["cautions"])


@pytest.mark.parametrize("end", [".", ")", ")."])
def test_a_link_may_end_a_sentence(end):
    assert read_link(f"load=busy&limit=730m{end}") == read_link("load=busy&limit=730m")


def test_an_offer_leaves_room_for_the_neighbours():
    link = "request=100m&target=21ms&neighbours=1&their-request=7900m"
    fields = dict(parse_qsl(link)) | offered(link)["fields"]
    assert view(urlencode(fields))["cautions"][0].startswith("It meets the target")


def test_each_section_is_in_its_chapter():
    for page, heading in SECTIONS.values():
        assert f'"## {heading}\\n"' in (ROOT / "notebooks" / f"{page}.ipynb").read_text("utf-8")


def test_the_page_lists_every_key_with_its_default():
    rows = re.findall(
        r"^\| (`.*?) \|.*\| (`.*) \|$", (ROOT / "book/playground.md").read_text(), re.M
    )
    keys, defaults = (re.findall("`(.*?)`", " ".join(column)) for column in zip(*rows, strict=True))
    assert dict(zip(keys, defaults, strict=True)) == DEFAULTS


@pytest.mark.parametrize("link", PRESETS.values())
def test_the_steps_end_in_the_whole_answer(link):
    steps = [play(link, 1)]
    while steps[-1]["more"]:
        steps.append(play(link, len(steps) + 1))
    pairs = zip(steps[0]["views"], steps[-1]["views"], strict=True)
    assert [first | last for first, last in pairs] == play(link)["views"]
    assert not any("cause" in each for step in steps[:-1] for each in step["views"])


@pytest.mark.parametrize("link", [*PRESETS.values(), "load=busy&request=1&limit=none" + CROWD])
def test_the_copied_program_prints_the_same_figures(link, capsys):
    shown = view(link)
    exec(shown["copies"]["Python"], {})
    printed = capsys.readouterr().out
    use = [int(m) for m in re.findall(r"use (\d+)m", printed)]
    assert sum(use) / len(use) == pytest.approx(int(shown["figures"]["CPU usage"][:-1]), abs=1)
    if p99 := [float(ms) for ms in re.findall(r"p99 (\S+) ms", printed)]:
        ends = [int(ms) for ms in re.findall(r"\d+", shown["figures"]["p99"])]
        assert [min(p99), max(p99)] == pytest.approx([ends[0], ends[-1]], abs=0.55)
    else:
        assert shown["figures"]["p99"] in ("not measured", "keeps growing")


def test_the_copied_yaml_holds_only_what_is_set():
    for link, resources in {
        "request=0.25&limit=1": {"requests": {"cpu": "250m"}, "limits": {"cpu": "1000m"}},
        "request=0&limit=none": {"requests": {"cpu": "0m"}},
        "limit=none": {},
    }.items():
        assert yaml.safe_load(view(link)["copies"]["YAML"]) == {"resources": resources}


def offered(link):
    while (found := size(link))["more"]:
        pass
    return found


def test_it_offers_what_size_would_and_that_meets_the_target():
    link = "load=traffic&rate=40&work=8ms&target=100ms"
    found = offered(link)
    assert found["report"].endswith(str(size_for_latency(40, 8, 4, 100)))
    taken = "&".join(f"{key}={text}" for key, text in found["fields"].items())
    for node in "", "&neighbours=1":
        assert (
            "It meets the target of 100 ms in 5 of 5"
            in view(f"{link}&{taken}{node}")["cautions"][0]
        )


def test_a_periodic_job_needs_its_work_within_one_period():
    """80 ms of work needs 800m. The search's steps are 4% apart."""
    least = int(re.search(r"a limit of (\d+)m", offered("target=21ms")["text"])[1])
    assert 800 <= least <= 832
    assert offered("target=19ms")["fields"] is None


def texts(*options):
    return st.sampled_from(options)


TYPED = st.fixed_dictionaries(
    {
        "load": texts("busy", "periodic", "traffic"),
        "request": texts("none", "0", "50m"),
        "limit": texts("none", "55m", "0.73", "2"),
        "threads": texts("1", "3", "40"),
        "work": texts("0.05ms", "7.5", "0.13s"),
        "every": texts("33", "250ms", "2s"),
        "rate": texts("0.5", "100/min", "30"),
        "clump": texts("1", "7"),
        "cpus": texts("2", "16"),
        "neighbours": texts("0", "3"),
        "linux": texts("6.12", "7.3"),
    }
).map(Setting.read)


@given(TYPED, TYPED)
def test_a_link_holds_the_whole_of_both_settings(setting, pinned):
    assert read_link(write_link(setting, pinned)) == [setting, pinned]


@settings(max_examples=25)
@given(TYPED)
def test_the_tank_loses_just_what_the_threads_run(setting):
    request = {"name": "play", "args": {"link": write_link(setting), "step": 1}}
    scene = json.loads(call(json.dumps(request)))["value"]["views"][0]["scene"]
    spans, levels = scene["spans"], [left for _, left in scene["levels"]]
    assert [span[0] for span in spans] + [scene["length"]] == [0] + [span[1] for span in spans]
    assert all(sum(span[2:5]) <= setting.threads + 0.01 for span in spans)
    if setting.limit:
        ran = sum((end - start) * running for start, end, running, *_ in spans)
        drained = sum(max(a - b, 0) for a, b in zip(levels, levels[1:], strict=False))
        assert drained == pytest.approx(ran, abs=0.001 * scene["length"] + 0.5)
        assert levels[0] == max(levels) == scene["quota"] and min(levels) >= 0
