"""Closed pipes and full disks."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT

resource = pytest.importorskip("resource")
COMMAND = [sys.executable, "-m", "cfs_model"]
DOUBTFUL = "{kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, resource: {}}]}}"


def run(*arguments, text="", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([*COMMAND, *arguments], input=text, text=True, cwd=ROOT, **options)


def full_at(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("explain -", DOUBTFUL),
        ("explain -", ""),
        ("cpu-stat -", "nr_periods 8 nr_throttled 2"),
        ("lab {} --no-launch", ""),
        ("worksheet --chapters 1 --out {}", ""),
        ("--help", ""),
        ("nonsense", ""),
    ],
    ids=range(7),
)
def test_a_closed_pipe(tmp_path, stream, arguments, text):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(
        *[word.format(tmp_path) for word in arguments.split()], text=text, **{stream: writer}
    )
    os.close(writer)
    assert done.returncode in (0, 1, 2, 141)
    assert "Error" not in (done.stderr or "")


def test_closed_standard_input():
    done = run("cpu-stat", "-", preexec_fn=lambda: os.close(0))
    assert (done.returncode, "standard input is closed" in done.stderr) == (2, True)


def test_lab_leaves_no_half_chapter(tmp_path):
    done = run("lab", tmp_path, "--no-launch", preexec_fn=full_at(5000))
    assert (done.returncode, str(tmp_path) in done.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_a_failed_worksheet_leaves_nothing_in_the_way(tmp_path):
    arguments = ["worksheet", "--chapters", "1", "--copies", "20", "--out", tmp_path]
    done = run(*arguments, preexec_fn=full_at(10_000))
    assert (done.returncode, "print-all.html" in done.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []
    assert run(*arguments).returncode == 0


INTERRUPTED = """
import os, signal, sys
def hook(event, args):
    if event == {event!r} and {text!r} in str(args[:2]):
        os.kill(os.getpid(), signal.{signal})
sys.addaudithook(hook)
from cfs_model.__main__ import main
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("event", "text", "signal", "status"),
    [("os.rename", "sheet-03", "SIGTERM", 143), ("import", "cfs_model.rules", "SIGINT", 130)],
)
def test_a_signal_leaves_no_file_and_no_traceback(tmp_path, event, text, signal, status):
    program = INTERRUPTED.format(event=event, text=text, signal=signal)
    arguments = ["worksheet", "--chapters=1", "--copies=5", f"--out={tmp_path}"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (status, b"", [])
