"""The scenes' data: each against a derivation or a recording, and what all must hold to."""

import gzip
import json
import re
from collections import Counter
from functools import cache
from itertools import pairwise
from statistics import mean

import pytest

from cfs_model.course import recording, scene
from cfs_model.course.display.scenes import markup
from cfs_model.course.figures.controls import Slider
from cfs_model.course.figures.scenes.catalogue import STORIES, scene_named
from cfs_model.course.figures.scenes.scene import Grid, Guess
from tests.support import NOTEBOOKS, RECORDINGS, ROOT

named = cache(scene_named)


def frame(name, **setting):
    found = named(name)
    places = [
        c.values.index(setting[n]) if n in setting else c.start for n, c in found.controls.items()
    ]
    return found.frames["-".join(map(str, places))]


@pytest.mark.parametrize("name", STORIES)
def test_a_scene_is_small_and_whole(name):
    found = named(name)
    assert len(gzip.compress(json.dumps(found.as_data(), allow_nan=False).encode())) < 30_000
    assert all(each["sentence"].endswith(".") for each in found.frames.values())
    assert {found.start, *found.tour} <= found.frames.keys()
    assert not found.tour or found.start in found.tour


@pytest.mark.parametrize("name", STORIES)
def test_every_goal_can_be_met_and_none_is_met_at_the_start(name):
    found = named(name)
    assert len({goal.id for goal in found.goals}) == len(found.goals)
    for _, text, keys in found.goals:
        assert set() < set(keys) <= found.frames.keys() - {found.start}, text


def test_the_book_shows_every_scene():
    text = "".join(path.read_text("utf-8") for path in [*NOTEBOOKS, *ROOT.glob("book/*.md")])
    assert set(re.findall(r'(?:scene\(\\"|\{scene\} )([a-z-]+)', text)) == STORIES.keys()


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(ValueError, match="no scene 'tank'; choose from budget, "):
        scene("tank")


def test_an_answer_that_is_not_among_the_choices_is_the_authors_error():
    with pytest.raises(ValueError, match="not among the choices"):
        Guess("3", ["1", "2"])


def test_a_sentence_cannot_close_the_pages_script():
    made = Grid(lambda n: {"sentence": "</script><b>"}, n=Slider("n", [1])).scene("map")
    assert markup("x", made).count("</script>") == 1


def test_the_budgets_two_cliffs():
    """80 ms on four threads. What the first quota leaves undone takes a quarter as long."""
    assert frame("budget")["took"] == 100 + (80 - 50) / 4
    assert [frame("budget-cliff", limit=m)["took"] for m in (750, 800)] == [100 + 5 / 4, 20]
    # From 93 ms, 28 ms are spent before the refill and 50 after it. The last 2 wait until 200.
    assert [frame("budget-arrival", arrives=ms)["took"] for ms in (92, 93)] == [20, 200.5 - 93]


@pytest.mark.parametrize(
    ("name", "closest"),
    [
        ("budget", ["107.5 ms"]),
        ("budget-one-thread", ["130 ms"]),
        ("budget-threads", ["107.5 ms"]),
        ("budget-cliff", ["100 ms", "102.5 ms"]),  # 101.25 ms is half way between them
    ],
)
def test_the_flags_closest_step_is_a_right_guess(name, closest):
    assert named(name).guess.closest == closest


def test_a_sketch_can_reach_the_dashboards_answer():
    """A sketch that goes above the limit is held at the limit."""
    found = named("dashboard")
    assert found.guess.answer == f"a peak of {found.shared['limit']}m"


def test_the_pods_tank_stops_a_container_without_a_limit():
    found = frame("budget-pod")  # four threads spend 40 ms, and then two spend the other 60
    assert (found["beneath"]["stall"]["from"], found["stall"]["from"]) == (10, 10 + 60 / 2)


def test_every_window_and_every_clump_has_the_same_average():
    means = [mean(z["use"]) for f in named("dashboard-clumps").frames.values() for z in f["zooms"]]
    assert max(means) - min(means) < 1


def test_every_throttled_period_is_inside_a_spike_or_follows_one():
    found = frame("dashboard")
    assert found["figures"]["Throttled"] == f"{len(found['throttled'])} times"
    starts = {spike["period"] for spike in found["spikes"]}
    assert all(p in starts or p - 1 in found["throttled"] for p in found["throttled"])
    assert all(spike["stall"] for spike in found["spikes"])


def test_a_spike_that_starts_with_work_says_where_the_work_came_from():
    spikes = frame("dashboard")["spikes"]
    for spike in spikes:
        assert ("earlier HTTP requests" in spike["sentence"]) == any(spike["spans"][0][2:5])
    last = spikes[-1]  # four threads are at work, and the rest is in the queue
    assert f" {4 + last['queue'][0][1]} earlier" in last["sentence"]
    assert last["sentence"].endswith("No more arrive.")


@pytest.mark.parametrize("name", [name for name in STORIES if name.startswith("node")])
def test_the_nodes_bar_is_the_whole_node(name):
    for each in named(name).frames.values():
        assert sum(each["gets"].values()) + each["idle"] == pytest.approx(each["size"], abs=2)
        assert all(p["gets"] <= min(p["wants"], p["limit"] or p["wants"]) for p in each["pods"])


def test_three_one_one_gives_six_two_two():
    gets = frame("node-three-pods")["gets"]
    assert gets == pytest.approx({"a": 6000, "b": 2000, "c": 2000}, rel=0.01)


@pytest.mark.parametrize(("new", "linux"), [(False, "6.12"), (True, "7.3")])
@pytest.mark.parametrize(
    ("yours", "theirs", "case"),
    [(False, False, "request"), (True, False, "request-limit"), (False, True, "request-hog-limit")],
)
def test_a_cell_of_the_square_stands_beside_its_own_recording(yours, theirs, case, new, linux):
    found = frame("whose-limit-shown", yours=yours, theirs=theirs, new=new)
    runs = recording(f"d-web-{case}", linux).measured("kubepods/burstable/web", "p99")
    assert found["measured"] == [round(ms) for ms in runs]
    assert found["p99"] == pytest.approx(mean(runs), rel=0.2)


def test_a_pod_can_be_put_on_a_node_exactly_when_it_has_room():
    found = named("full-and-idle")
    size = {name: pod["request"] for name, pod in found.shared["pods"].items()}
    for each in found.frames.values():
        for waiting in (pod for pod in each["pods"] if pod["row"] == 0):
            for row in found.shared["bins"]:
                booked = sum(size[pod["name"]] for pod in each["pods"] if pod["row"] == row)
                assert ("next" in each["rows"][row]) == (booked + size[waiting["name"]] <= 4000)


def test_the_steps_before_a_placement_are_that_placements_own():
    found = named("full-and-idle")
    assert found.frames["go "]["tour"] == found.tour
    assert found.frames["go 211"]["tour"] == ["go ", "go 2", "go 21", "go 211"]


def test_the_least_important_pod_can_survive():
    """With 2000m placed, 2500m cannot be put back, and 500m and 1000m can."""
    assert frame("preemption")["victims"] == ["db"]
    for each in named("preemption").frames.values():
        for step in each["steps"]:
            on_node = [pod["name"] for pod in step["pods"] if pod["row"] == 1]
            assert sum(each["about"][name]["request"] for name in on_node) <= 4000


def test_three_replicas_stick_and_four_drop_to_three_on_their_way():
    assert frame("gate-rollout", replicas=3)["refusal"]
    assert frame("gate-cures", urgent=True)["refusal"]
    four = frame("gate-rollout", replicas=4)
    counts = [len(step["quotas"][0]["pods"]) for step in four["steps"]]
    assert not four["refusal"] and (min(counts), max(counts), counts[-1]) == (3, 4, 4)


@pytest.mark.parametrize("name", ["gate-rollout", "gate-cures"])
def test_a_rollouts_sentences_count_what_its_picture_shows(name):
    def said(pattern, step):
        return sum(map(int, re.findall(pattern, step["sentence"])))

    for each in named(name).frames.values():
        for before, step in pairwise(each["steps"]):
            was, now = (Counter(p["name"] for p in s["quotas"][0]["pods"]) for s in (before, step))
            assert said(r"removes (\d+) old", step) == was["old"] - now["old"]
            assert said(r"(\d+) new pods? can start", step) == now["new"] - was["new"]
        if not each["refusal"]:
            messages = [step["refusal"] for step in each["steps"] if step["refusal"]]
            assert said(r"(\d+) times", each) == len(messages) == len(set(messages))


def test_the_switch_for_max_unavailable_leaves_the_surge_as_it_is():
    """So the first new pod is still refused, as it is for four replicas."""
    ends = frame("gate-cures", removes=True), frame("gate-rollout", replicas=4)
    assert not any(end["refusal"] or "never rejected" in end["sentence"] for end in ends)


def test_the_gate_refuses_in_a_real_servers_words():
    real = (RECORDINGS / "admission.jsonl").read_text("utf-8")
    assert "must be less than or equal to cpu limit of" in real
    assert frame("gate")["refusal"].endswith(
        '"700m": must be less than or equal to cpu limit of 500m'
    )


def test_the_gate_ends_in_the_published_files():
    lines = {name: value for name, value, _ in frame("gate-plain")["steps"][-1]["lines"]}
    assert (lines["cpu.max"], lines["cpu.weight"]) == (
        "50000 100000",
        str(1 + 510 * 9999 // 262142),
    )


def test_each_mystery_has_the_cause_that_it_was_built_with():
    built = {"A": "node", "B": "container", "C": "threads", "D": "pod"}
    for name, layer in built.items():
        signs = named("diagnosis-mysteries").frames[f"{name} shown"]["signs"]
        assert [key for key, sign in signs.items() if sign["state"] == "likely"] == [layer]


def test_each_runtime_starts_as_many_threads_as_it_counts():
    """A budget of 200 ms lasts 64 threads for 3.125 ms, and two for the whole period."""
    python, go = (frame("runtimes", runtime=name) for name in ("CPython", "Go"))
    assert (python["threads"], python["throttled"]) == (64, pytest.approx(100 - 200 / 64, abs=0.01))
    assert (go["threads"], go["throttled"]) == (2, 0)


def test_the_recorded_lanes_begin_at_a_refill_as_the_models_do():
    """Two workers under 500m run for 25 ms at the start of each of three periods."""
    lanes = frame("measured")["beneath"]["ran"]
    assert sum(end - start for lane in lanes for start, end in lane) == pytest.approx(150, abs=15)
    assert all((start + 10) % 100 < 50 for lane in lanes for start, _ in lane)


def test_threads_that_end_throttled_are_not_shown_beside_the_next_periods_budget():
    assert frame("measured")["levels"][-2:] == [(225, 0), (300, 0)]  # two workers spend 50 ms
