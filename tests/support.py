"""What several test files share."""

import json
import os
import re
import shutil
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbformat
import pytest
import yaml
from bs4 import BeautifulSoup

from cfs_model.course import make

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CHAPTERS = NOTEBOOKS[1:20]  # without "Using the model" and the projects, which have other parts
RECORDINGS = ROOT / "tests" / "recordings"
SITE = ROOT / "_build" / "html"
SUB_PATH = "/a/course/"


def recorded(*families):
    """The control plane's recorded cases, as pytest parameters."""
    files = [RECORDINGS / f"{family}.jsonl" for family in families]
    cases = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    return [pytest.param(case, id=case["name"]) for case in cases]


def workload(kind, name="w", request="1", **spec):
    made = make.deployment(name, 1, request)["spec"]
    spec = {"selector": made["selector"], "template": made["template"], **spec}
    spec = {"jobTemplate": {"spec": spec}} if kind == "CronJob" else spec
    return make.manifest(kind, name, spec=spec)


def built_pages():
    """The built page of each entry in the table of contents."""
    names = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())
    return [pytest.param(SITE / f"{name}.html", id=name) for name in names]


@cache
def parsed(path):
    """A built page. Tests share it, so copy what you change."""
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def coding_exercise(chapter):
    """The chapter's imports, the solution, and the cell that checks it."""
    cells = nbformat.read(chapter, as_version=4).cells
    (place,) = [i for i, cell in enumerate(cells) if "check" in cell.metadata.get("tags", [])]
    solution = re.search(r"```python\n(.*?)```", cells[place + 1].source, re.S)[1]
    imports = next(cell.source for cell in cells if cell.cell_type == "code")
    return imports, solution, cells[place].source


needs_book = pytest.mark.skipif(not SITE.exists(), reason="the book is not built: run make book")
NODE_MODULES = ROOT / "node_modules"

# What a reader types for a drill's problem of seed 0, by how the reply begins. "|" parts answers.
REPLIES = {
    "pod_request": {  # 650m + 300m + 200m
        "Correct": '1150m|1.15| 1,15 Cores |1,150 millicores|"1150m".|1.15 vCPU|1 150 m|1150m CPU|'
        "cpu: 1150m|1150m (1.15 CPU)|1150m in total|"
        "about 1.15 CPUs|650 + 300 + 200 = 1150m|It's 1150m!|1150 milli-cores|\uff11.15",
        "A number with no m": "1150|1,150 CPU|950",
        "The m means millicores": "1.15m",
        "Not quite. You left out the third": "950m",
        "Not quite. Read the hint": "7|-1150m|\u22121150m|0",
        "Give an answer first": "| ",
        "That is not the right unit": "1150Mi|1150 ms|1constructor|it requests 1150 MiB in total",
        "That answer could not": "?|lots|650m + 500m|650m 500m|1.1.5|1/2|<b>",
    },
    "memory_units": {"Correct": "y|yes!|Accepted|It does.", "Not quite": "n|No|rejected"},
    "qos_class": {
        "Correct": "guaranteed.",
        "Not quite. A pod is not BestEffort": "Best-Effort|best effort",
        "That answer could not": "<b>|constructor",
    },
    "cpu_shares": {
        "Correct": "2944|2944 on cgroup v1|2,944 shares|2944 cpu.shares",
        "That is not the right unit": "2944 pods|2944m",
    },  # 2875m
    "cpu_max": {  # for a limit of 1750m
        "Correct": "175,000 \u00b5s|175000 \u03bcs|175 ms|175000 100000|175 000|175_000|175k",
        "Not quite. That is the quota in milliseconds": "175",
        "Not quite. That is the limit": "1750",
        "That is not the right unit": "175000 pods",
    },
    "virtual_runtime": {"Correct": "8 virtual ms|8 ms of virtual time|8 vms|8"},  # 32 ms at 4096
    "frozen_time": {  # 190 ms lasts 9.5 ms
        "Correct": "90.5|90,5 ms|0.0905s|~90.5ms|90.5 ms per period|90500 us",
        "That time is about a thousand times too short": "0.0905",
        "That is not the right unit": "90.5m|90.5%",
    },
    "job_latency": {  # 305 ms
        "Correct": "it takes 305 ms|The task finishes after 305 milli seconds.|305 ms of latency",
        "Not quite. Read the hint": "it takes 306 ms",
        "That is not the right unit": "it takes 305 hours|305 milli cores|305mss",
        "That answer could not": "it takes 305 ms or 400 ms|it isn't 305 ms|under 305 ms",
    },
    "limit_for_a_clump": {  # 14 × 20 ms in one period
        "Correct": "2800m limit|a limit of 2800m|2.8 CPU limit|2800m, or 2.8 CPUs|"
        "at least 2800m, so that it is not throttled|2 CPUs and 800m",
        "A number with no m": "2800 limit",
        "That is not the right unit": "2800 ms limit|a limit of 2800Mi",
        "That answer could not": "2800m limit, 500m request|2 to 800m|2 CPUs, or maybe 800m",
    },
    "replicas_that_fit": {  # 3 on each of 6 nodes
        "Correct": "18 pods|18 in total|6 x 3 = 18|18 pods can fit|18 can fit on the nodes|"
        "There is room for 18 replicas, I think.|18 - the limit does not matter",
        "Not quite. That is the number of pods on one node": "3|3 pods can fit",
        "That is not the right unit": "18 us|18 shares|18m|18 nodes can fit|18 more nodes",
        "That answer could not": "18 or 19|18 or nineteen|1 8|17-18|18 pods on 6 nodes|not 18|"
        "more than 18|<18|18 thousand|18 and a half|9 and 9|18 pods/node",
    },
    "room_in_a_class": {"Correct": "16 more|16 more critical pods"},  # 8 CPUs in pods of 500m
    "preemption_victim": {"Correct": "a|pod A", "Not quite. The new pod has": "no pod|None"},
    "oom_handicap": {
        "Correct": "960|+960|oom_score_adj is 960|960 for this pod",
        "That is not the right unit": "960 pods",
    },  # 1Gi of 25Gi
    "throttled_share": {  # 140 of 200
        "Correct": "70|70 %|70 per cent|70% of periods|140/200 = 70%",
        "That looks like a fraction": "0.7|.7|0,7",
    },
    "name_the_cause": {  # only the pod is throttled
        "Correct": "The pod-level limit|its pod's limit|Its pod\u2019s limit|"
        "pod limit|the limit of its pod",
        "Not quite. If the container's own": "its own limit|limit",
        "Not quite. The request is": "too small a request|its request",
        "Not quite. More threads": "too few threads",
    },
    "the_bad_night": {  # 16 × 70 s on 4 CPUs
        "Correct": "280|4m40s|4 min 40 s|4 minutes and 40 seconds|4:40|4.67 min",
        "A number with no unit means seconds": "4.67",
        "That answer could not": "40s4m",
    },
}
TYPED = [
    (name, typed, reply)
    for name, replies in REPLIES.items()
    for reply, answers in replies.items()
    for typed in answers.split("|")
]

REVEALED = "localStorage.setItem('cfs-course/2/reveal', 'true')"  # as after "Reveal all"
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find_browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


class SubPath(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(SUB_PATH)) if SUB_PATH in path else ""

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder=SITE):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SubPath, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()


def box_cases():
    """Each of tests/cases that has one file: its box, its command, the file, and the options."""
    boxes = {
        "explain": ("manifests", {"namespace": "", "kubernetes": ""}),
        "cpu-stat": ("cpu.stat", {}),
        "size": ("usage", {"unit": "", "pods": ""}),
    }
    for case in sorted((ROOT / "tests" / "cases").glob("*/case.json")):
        verb, *words = json.loads(case.read_bytes())["command"]
        files = [word for word in words if (case.parent / word).is_file()]
        rest = [word for word in words if word not in (*files, "--json")]
        if len(files) == 1:
            (name, options), path = boxes[verb], case.parent / files[0]
            if verb == "explain":
                options = options | {"more": " ".join(rest)}
            else:
                options = options | dict(
                    zip([flag[2:] for flag in rest[::2]], rest[1::2], strict=True)
                )
            yield pytest.param(name, [verb, *rest, str(path)], path, options, id=case.parent.name)


# A repair of shop 1: requests without limits, and one replica of reports fewer.
REPAIRED = yaml.safe_dump_all(
    make.deployment(name, 2, request)
    for name, request in [("web", "560m"), ("cart", "100m"), ("reports", "230m")]
)


def exported_from(page):
    """The file that the button Export gives."""
    field = page.get_by_label("Your name")
    field.fill(field.input_value() or "A Learner")
    with page.expect_download() as download:
        page.locator(".cfs-work").get_by_role("button", name="Export").click()
    found = json.loads(download.value.path().read_text("utf-8"))
    assert found["work"].pop("name") == found["name"]
    return found
