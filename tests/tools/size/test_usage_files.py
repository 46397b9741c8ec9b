"""What people export: each file gets the right pods and unit, or a message with the cause."""

import json
import random
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cfs_model import History, size_from_usage
from cfs_model.tools.size.reader import csv_files as usage_csv
from cfs_model.tools.size.reader import json_files as usage_json
from cfs_model.tools.size.reader import usage
from cfs_model.tools.size.reader.series import MAX_BYTES

START, ROWS = 1_767_225_600, 200
TIMES = [START + 300 * row for row in range(ROWS)]
DATES = [f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M:%S}" for time in TIMES]


def noise(seed, least, most):
    draw = random.Random(seed).uniform
    return [round(draw(least, most), 3) for _ in TIMES]


A, B, HIGH = noise(1, 0.2, 0.5), noise(2, 0.1, 0.3), noise(3, 3, 4)
SUM = [round(a + b, 3) for a, b in zip(A, B, strict=True)]
MILLI = [round(1000 * a) for a in A]
COUNTER = [round(sum(A[: row + 1]) / 10, 3) for row in range(ROWS)]
REQUEST = size_from_usage(History(TIMES, {"a": MILLI})).request


def lines(rows):
    return "".join(",".join(f'"{c}"' for c in row) + "\n" for row in rows)


def wide(columns):
    headings = [heading.replace('"', '""') for heading in columns]
    return lines([["Time", *headings], *zip(DATES, *columns.values(), strict=True)])


def long(header, series):
    rows = [[t, *key, use[row]] for row, t in enumerate(DATES) for key, use in series.items()]
    return lines([header, *rows])


def matrix(*series, part=slice(None)):
    result = [
        {"metric": labels, "values": [[t, str(v)] for t, v in zip(TIMES, use, strict=True)][part]}
        for labels, use in series
    ]
    return json.dumps({"status": "success", "data": {"resultType": "matrix", "result": result}})


@pytest.mark.parametrize(
    "name",
    [
        *["vermillion", "millipede", "milli-0", "milli-service", "millicores-exporter", "m"],
        *["rate-limits", "limits-0", "memory-cache", "requests-6d4cf56db6-x7k2p", "percent-api-1"],
        *[
            "total-recall-0",
            "prod/rate-limits-0",
            "rate-limits-0 (cores)",
            "counter-1",
            "unlimited",
        ],
        *["in-memory-db", "cpu", "Value", "percentile"],
        "order-ms",
        "rate(container_cpu_usage_seconds_total[5m])",
    ],
)
def test_a_pods_name_is_only_a_name(name):
    advice = size_from_usage(wide({name: A, "web-1": B}))
    assert (advice.request, advice.busiest, advice.reading.left_out) == (REQUEST, name, {})


def requests(text, **options):
    return {each.name: each.request for each in size_from_usage(text, **options).workloads}


@pytest.mark.parametrize(
    "name",
    [
        "limit",
        "Total",
        "gpu",
        "memory_gb",
        "web-limit",
        "web-0 request",
        'kube_limits{pod="web-0"}',
    ],
)
def test_no_series_is_dropped_or_joined_to_a_workload_for_its_name(name):
    advice = size_from_usage(wide({"web-0": A, name: [2] * ROWS, "web-1": B}))
    assert [each.request for each in advice.workloads] == [2000, REQUEST]
    assert (advice.request, advice.workloads[1].name, advice.reading.left_out) == (2000, "web", {})
    assert "resources:" not in str(advice)


@pytest.mark.parametrize("use", [["512Mi"] * ROWS, ["deployed"] + [""] * (ROWS - 1), DATES])
def test_a_column_whose_cells_are_not_cpu_is_left_out(use):
    text = wide({"web-0": A, "other": use})
    assert list(size_from_usage(text).reading.left_out) == ["other"]
    with pytest.warns(UserWarning, match="was left out"):
        assert list(History.loads(text).pods) == ["web-0"]


@pytest.mark.parametrize(
    ("one", "other", "workload"),
    [
        ("web-7d9c6b5f4-x2k8p", "web-6b4c58f477-szxld", "web"),
        ("db-0", "db-11", "db"),
        ("node-agent-x2k8p", "node-agent-m4tzq", "node-agent"),
        ("report-29123456-x2k8p", "report-29123516-m4tzq", "report"),
        ("shop/api-v2-7d9c6b5f4-x2k8p", "shop/api-v2-7d9c6b5f4-m4tzq", "shop/api-v2"),
        (f"{'a' * 52}-7d9c6x2k8p", f"{'a' * 52}-6b4c5m4tzq", "a" * 52),
    ],
)
def test_pods_are_grouped_as_kubernetes_names_them(one, other, workload):
    assert requests(wide({one: B, other: A})) == {workload: REQUEST}


def test_labels_tell_workloads_apart():
    def series(use, **labels):
        return {"namespace": "shop", "pod": "web-0", "container": "app"} | labels, use

    text = matrix(
        series(A),
        series(B, id="/restarted"),
        series([1.5] * ROWS, container="proxy"),
        series([2.5] * ROWS, namespace="dev"),
    )
    assert requests(text) == {"dev/web/app": 2500, "shop/web/proxy": 1500, "shop/web/app": REQUEST}
    owned = matrix(series(A, pod="a", workload="api"), series(B, pod="b", workload="api"))
    assert requests(owned) == {"api": REQUEST}
    two = long(["t", "pod", "metric", "v"], {("a", "limit"): [1.5] * ROWS, ("a", "usage"): A})
    assert requests(two) == {"a/limit": 1500, "a/usage": REQUEST}


def test_short_lived_pods_hold_no_gaps():
    rows = [[TIMES[row], f"job-{row // 20}", A[row]] for row in range(ROWS)]
    history = History.loads(lines([["time", "pod", "v"], *rows]))
    assert sum(map(len, history.usage.values())) == ROWS
    assert [half.samples() for half in history.split()] == [MILLI[:100], MILLI[100:]]
    assert list(history.pods["job-1"][20:40]) == MILLI[20:40]


@given(st.lists(st.lists(st.integers(10, 4000), min_size=1, max_size=3), min_size=1, max_size=5))
def test_a_fleet_gives_each_workload_what_it_would_get_alone(fleet):
    pods = {
        f"w{w}-{n}": [f"{m}m"] * ROWS for w, each in enumerate(fleet) for n, m in enumerate(each)
    }
    assert requests(wide(pods)) == {f"w{w}": max(each) for w, each in enumerate(fleet)}


def dated(pattern):
    times = [datetime.fromtimestamp(time + 43_200, UTC).strftime(pattern) for time in TIMES]
    return lines([["Time", "a"], *zip(times, A, strict=True)])


PODS = ({"pod": "web-0", "container": "web"}, A), ({"pod": "web-1", "container": "web"}, B)
SAME = {
    **{h: wide({h: MILLI}) for h in ["a (m)", "a [mCPU]", "cpu_m", "cpuMillicores", "milli-cores"]},
    "nanocores": wide({"usageNanoCores": [m * 10**6 for m in MILLI]}),
    "row of units": wide({"a": MILLI, "b": HIGH}).replace("\n", "\nUTC,millicores,GiB\n", 1),
    "row of letters": wide({"a": MILLI}).replace("\n", "\n,(m)\n", 1),
    **{form: dated(form) for form in ["%m/%d/%Y %I:%M:%S %p", "%d/%m/%y %H:%M", "%d.%m.%Y, %H:%M"]},
    "Google's rows of labels": wide({"1": A, "2": B})
    .replace("Time", "TimeSeries ID")
    .replace("\n", "\nproject_id,x,x\npod_name,web-0,web-1\n", 1),
    "Grafana's labels": wide({'{pod="web-0"}': A, '{pod="web-1"}': B}),
    "Grafana's rows": long(["Time", "Series", "Value"], {("web-0",): B, ("web-1",): A}),
    "no units": wide({"a": A}).replace("\n", "\n,-\n", 1),
    "a gap first": long(["time", "pod", "value"], {("b",): ["NaN", *B[1:]], ("a",): A}),
    "unit in the title": "CPU use in millicores\n" + wide({"a": MILLI}),
    "joined files": (wide({"a": A}).encode("utf-8-sig") * 2),
    "prompt": "$ cat usage.csv\n" + wide({"a": A}),
    "long": long(["time", "pod", "value"], {("b",): B, ("a",): A}),
    "long, numbered": long(["time", "pod", "value"], {(1,): B, (2,): A}),
    "long, units": long(["t", "pod", "unit", "v"], {("a", "m"): MILLI, ("b", "cores"): B}),
    "json": matrix(*PODS),
    "json, indented": json.dumps(json.loads(matrix(*PODS)), indent=2).encode("utf-16"),
    "json, prompt": f"$ curl -s prometheus\n{matrix(*PODS)}\n$ ",
    "json, result": json.dumps(json.loads(matrix(*PODS))["data"]["result"]),
    "json, stream": matrix(*PODS, part=slice(150)) + matrix(*PODS, part=slice(100, None)),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_request(form):
    assert size_from_usage(SAME[form]).request == REQUEST


REFUSED = {
    "whole numbers": (wide({"a": [m // 30 for m in MILLI]}), "cores or millicores"),
    "whole, beside cores": (wide({"a": A, "b": [m // 30 for m in MILLI]}), "cores or millicores"),
    "whole, beside m": (wide({"a": ["12m", 14] * 100}), "cores or millicores"),
    "large": (wide({"a": MILLI}), "cores, millicores or a percentage"),
    "percent": (wide({"a": A}).replace("\n", "\n,%\n", 1), "percentage, but of what"),
    "thousands": (wide({"a (m)": ["950", "1.050"] * 100}), "thousands or decimals"),
    "counter": (wide({"web-0": COUNTER}), "counter.*rate"),
    "restarted": (wide({"web-0": COUNTER[:100] * 2}), "counter.*rate"),
    "newest first": (lines(zip(DATES[::-1], COUNTER[::-1], strict=True)), "counter.*rate"),
    "json counter": (matrix(({"pod": "a"}, COUNTER)), "counter.*rate"),
    "date and clock": (
        lines([["Date", "Time", "a"]] + [[*d.split(), a] for d, a in zip(DATES, A, strict=True)]),
        "into one column",
    ),
    "any heading": (long(["time", "who", "cpu"], {("b",): B, ("a",): A}), "the heading pod"),
    "row numbers": (wide({"#": range(ROWS), "a": A}), "row numbers.*--pods"),
    "a bad cell": (wide({"a": [*A[1:], "#REF!"]}), "line 201, column 'a'"),
    "huge": (wide({"a (cores)": ["9e999", *A[1:]]}), "no pod uses"),
    "a missing label": (long(["t", "pod", "v"], {("a",): A, ("a ",): B}), "several values"),
    "short": (lines(zip(DATES[:99], A, strict=False)), "KRR needs 100"),
    "instant": ('{"data": {"resultType": "vector", "result": []}}', "one moment"),
    "no series": (matrix(), "no usage"),
    "error": ('{"status": "error", "errorType": "x", "error": "too many"}', "too many"),
    "cut": (matrix(*PODS)[:-9], "cut short"),
    "deep": ('{"a":' + "[" * 100_000, "too deeply"),
    "a Secret": ('{"kind": "Secret", "data": {"result": "hunter2"}}', "^(?!.*hunter2).*not a list"),
    "colour": ("\x1b[1m" + wide({"a": A}), "colour codes"),
    "binary": (b"\x89PNG\r\n\x00", "binary"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_cause(form):
    text, cause = REFUSED[form]
    with pytest.raises(ValueError, match=cause):
        size_from_usage(text)


def test_unit_and_pods_settle_it():
    assert size_from_usage(wide({"a": [14] * ROWS}), "millicores").request == 14
    assert size_from_usage(wide({"a": [14] * ROWS}), "cores").request == 14_000
    assert size_from_usage(wide({"limits": A, "b": HIGH}), pods="limits").request == REQUEST
    assert size_from_usage(wide({"a-0": A, "b-0": HIGH}), pods=["a-*"]).request == REQUEST
    with pytest.raises(ValueError, match="no series matches 'b'"):
        size_from_usage(wide({"a": A}), pods="b")


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (wide({"ceiling": [1.5] * ROWS, "a": A}), "never changes"),
        (wide({"a": [min(a, 0.4) for a in A]}), "flat top"),
        (wide({"a": B[:100] + A[100:]}), "higher in the later half"),
        (wide({"a": A, "b": ["", 2.5] + [""] * 198}), "fewer than 100 samples"),
    ],
    ids=range(4),
)
def test_a_doubt_is_said(text, doubt):
    assert doubt in " ".join(size_from_usage(text).cautions)


def test_the_request_is_from_the_whole_history():
    advice = size_from_usage(History(range(0, 300 * 8640, 8640), {"a": [900] * 100 + [100] * 200}))
    assert advice.request == 900
    assert "KRR itself fetches only the last 14" in " ".join(advice.cautions)


def test_a_name_cannot_forge_a_line():
    name = "a\nresources: {}\x1b]0;x\x07\u2028\u202e"
    for pods in [name], [name, f"other {name}"]:
        report = str(size_from_usage(matrix(*(({"pod": pod}, A) for pod in pods))))
        assert all(map(str.isprintable, report.split("\n")))
        assert report.count("\nresources:") == (len(pods) == 1)


def test_too_much_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    monkeypatch.delattr(usage, "read_stream")
    with pytest.raises(ValueError, match="big.csv: .*300 MB; export fewer pods"):
        History.load(tmp_path / "big.csv")
    for module, text in (usage_csv, wide({"a": A, "b": B})), (usage_json, matrix(*PODS)):
        monkeypatch.setattr(module, "MAX_VALUES", 300)
        monkeypatch.delattr(usage, "name_all", raising=False)
        with pytest.raises(ValueError, match="300 values; export fewer pods"):
            History.loads(text)


@pytest.mark.parametrize(
    ("call", "argument"),
    [
        (lambda: size_from_usage(None), "usage"),
        (lambda: size_from_usage("usage.csv"), "usage"),
        (lambda: size_from_usage("", unit=4), "unit"),
        (lambda: size_from_usage("", pods=[4]), "pods"),
        (lambda: History.loads(Path("usage.csv")), "text"),
        (lambda: History.load(3), "path"),
        (lambda: History([0], [1]), "pods"),
        (lambda: History.generate("daily", days="2"), "days"),
        (lambda: History([0], {"a": [1]}).waste("1m"), "request"),
        (lambda: History([0], {"a": [1]}).percentile("95"), "percent"),
    ],
)
def test_a_wrong_type_names_the_argument(call, argument):
    with pytest.raises(ValueError, match=f"{argument} (must|is)"):
        call()
