import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from cfs_model import size_from_usage
from cfs_model.__main__ import main
from cfs_model.tools.size.from_usage import QUERY
from tests.support import ROOT

FILE = ROOT / "tests" / "cases" / "25-grafana-columns-healthy" / "usage.csv"
TARGET = ["--rate", "40", "--work", "8ms", "--threads", "4", "--p99"]


def test_it_prints_the_functions_report_and_ends_in_yaml(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILE.read_bytes())))
    assert main(["size", "-"]) == 0
    printed = capsys.readouterr().out
    assert printed == f"{size_from_usage(FILE)}\n"
    assert yaml.safe_load(printed.split("\n\n")[-1]) == {"resources": {"requests": {"cpu": "623m"}}}


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([*TARGET, "5ms"], 1, "No request or limit meets"),
        ([*TARGET, "0ms"], 2, "--p99 must"),
        ([*TARGET, "1s", "--linux", "new"], 2, "--linux must"),
        ([*TARGET, "1s", "--unit", "cores"], 2, "--unit is for a FILE"),
        ([*TARGET, "1s", "--gc", "50ms"], 2, "both --gc and --gc-every"),
        (TARGET[:4], 2, "needs --threads and --p99"),
        ([str(FILE), "--cpus", "4"], 2, "not both"),
        ([str(FILE), "--unit", "bogomips"], 2, "not known"),
        (["no\nsuch.csv"], 2, "no?such.csv: No such file"),
        ([], 2, QUERY),
    ],
    ids=range(10),
)
def test_exit_status(arguments, status, said, capsys):
    assert main(["size", *arguments]) == status
    assert said in "".join(capsys.readouterr())


def test_json_has_a_row_for_each_workload(capsys):
    assert main(["size", "--json", str(FILE.parents[1] / "25-grafana-columns" / "usage.csv")]) == 0
    found = json.loads(capsys.readouterr().out)
    rows = [(each["name"], each["request"], len(each["pods"])) for each in found["workloads"]]
    assert rows == [("limits", 2000, 1), ("requests", 1000, 1), ("web", 696, 2)]


def test_a_failed_plot_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    picture = tmp_path / "use.png"
    assert main(["size", str(FILE), "--plot", str(picture)]) == 0
    drawn = picture.read_bytes()
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert main(["size", str(FILE), "--plot", str(picture)]) == 2
    assert drawn.startswith(b"\x89PNG")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [drawn]


def test_only_the_plot_needs_more_than_the_standard_library(tmp_path):
    code = f"""
import sys
sys.modules["numpy"] = sys.modules["matplotlib"] = None
from cfs_model.__main__ import main
assert main(["size", {str(FILE)!r}]) == 0
assert main(["size", *{TARGET}, "100ms"]) == 0
assert main(["size", {str(FILE)!r}, "--plot", {str(tmp_path / "use.svg")!r}]) == 2
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0 and "--plot needs matplotlib" in done.stderr, done.stderr
