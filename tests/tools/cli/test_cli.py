import io
import sys

import pytest
import yaml

from cfs_model import __version__
from cfs_model.__main__ import main
from cfs_model.course import make


@pytest.fixture
def explain(tmp_path, capsys):
    def explain(*objects, options=()):
        paths = [tmp_path / f"{i}.yaml" for i in range(len(objects))]
        for path, obj in zip(paths, objects, strict=True):
            path.write_text(obj if isinstance(obj, str) else yaml.safe_dump(obj))
        status = main(["explain", *options, *map(str, paths)])
        return status, " ".join("".join(capsys.readouterr()).split())

    return explain


WEB = make.deployment("web", 3, "1")


@pytest.mark.parametrize(
    ("objects", "status", "words"),
    [
        ([WEB], 0, "can roll Total requests of 3 pods: cpu 3,"),
        ([WEB, make.node("a", 4)], 0, "placement 3 on a"),
        ([WEB, make.node("a", 2)], 1, "FAIL [pending] Deployment web"),
        ([WEB, make.node("a", 3)], 1, "stays Pending: 0/1 nodes are available"),
        ([WEB, make.quota("q", {"cpu": 2})], 1, "Pods rejected: 1 of 3"),
        ([WEB, make.quota("q", {"cpu": 3})], 1, "FAIL [rollout-stuck] Deployment web"),
        (
            [make.deployment("web", 4, "1"), make.quota("q", {"cpu": 4})],
            0,
            "WARNING [rollout-slowed]",
        ),
        ([WEB, make.limit_range(default="2")], 0, "app: cpu limit 2, from the LimitRange"),
        ([WEB, make.limit_range(default="500m")], 1, "FAIL [limit-range] Deployment web"),
        ([make.pod("p", limit="250m")], 0, "cpu.weight 10 (v1 shares 256), cpu.max 25000 100000"),
        ([make.pod("p", "100m", init=[make.container("i", 2)])], 0, "init container raises"),
        ([make.pod("p", priorityClassName="x")], 1, "to the input. See chapter 10,"),
        ([make.deployment("web", "three")], 1, "spec.replicas"),
        ([WEB | {"kind": "deployment"}], 1, "did you mean Deployment"),
        ([WEB, make.deployment("web", 2, "1")], 0, "the later one counts"),
        (
            [WEB, make.within("shop", make.quota("q", {"pods": 0}))],
            3,
            "WARNING [unused-policy] ResourceQuota shop/q",
        ),
        ([make.pod("p", "100M")], 3, "did you mean 100m?"),
        ([WEB, "cpu: {{ x }}"], 2, "1.yaml: line 1"),
        ([make.deployment(name, 150_000) for name in "ab"], 2, "limit of 200,000"),
    ],
)
def test_status_and_words_in_either_order(explain, objects, status, words):
    result = explain(*objects, options=["--verbose"])
    assert result[0] == explain(*reversed(objects))[0] == status
    assert words in result[1]


def test_a_stuck_rollout_does_not_block_the_next(explain):
    big, small = make.deployment("big", 1, "2"), make.deployment("small", 1, "1")
    _, text = explain(big, small, make.quota("q", {"cpu": 4}))
    assert "[rollout-stuck] Deployment big A rollout" in text


def test_the_namespace_option(explain):
    closed = make.within("shop", make.quota("q", {"pods": 0}))
    assert explain(WEB, closed, options=["-n", "shop"])[0] == 1


def test_the_namespace_option_settles_where_objects_go(explain):
    closed = make.within("shop", make.quota("q", {"pods": 0}))
    assert explain(WEB, closed, options=["--strict"])[0] == 3
    assert explain(WEB, closed, options=["--strict", "-n", "default"])[0] == 0


def test_the_version_option(explain):
    assert "Kubernetes 1.36, as asked" in explain(WEB, options=["--kubernetes", "1.36"])[1]
    assert explain(WEB, options=["--kubernetes", "new"])[0] == 2


def test_a_dumped_daemon_set_counts_once(explain):
    agent = make.deployment("agent", 1, "1") | {"kind": "DaemonSet"}
    del agent["spec"]["replicas"]
    pod = make.pod("agent-x", "1", nodeName="far") | {"status": {"phase": "Running"}}
    pod["metadata"]["ownerReferences"] = [{"kind": "DaemonSet", "name": "agent"}]
    assert "Total requests of 1 pod:" in explain(agent, pod)[1]


def test_contents_are_never_shown_and_names_cannot_steer_the_terminal(explain):
    secret = {"kind": "Secret", "metadata": {"name": "s\x1b[2J"}, "stringData": {"k": "hunter2"}}
    app = make.container("app") | {"env": [{"name": "K", "value": "hunter2"}]}
    status, text = explain(secret, make.pod("p", containers=[app]))
    assert (status, "hunter2" in text) == (0, False)
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("command", "text", "status", "words"),
    [
        ("explain", yaml.safe_dump(WEB), 0, "Deployment web"),
        ("explain", "", 2, "standard input: it is empty"),
        ("cpu-stat", "nr_periods 8\nnr_throttled 2\n", 0, "in 25.0% of"),
        ("cpu-stat", "hello", 2, "standard input: there are no counters"),
    ],
)
def test_standard_input(monkeypatch, capsys, command, text, status, words):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert main([command, "-"]) == status
    assert words in "".join(capsys.readouterr())


def said_by(capsys, *command):
    with pytest.raises(SystemExit) as stop:
        main(command)
    assert stop.value.code == 0
    return " ".join(capsys.readouterr().out.split())


def test_the_version_is_that_of_the_package(capsys):
    assert said_by(capsys, "--version") == f"cfs-model {__version__}"


def test_the_help_for_explain_lists_the_exit_statuses(capsys):
    statuses = said_by(capsys, "explain", "--help").partition("Exit status:")[2]
    assert all(word in statuses for word in ["0", "1", "2", "3"])
