"""The boxes' Python side, and what a notebook keeps of them."""

import json

import pytest

from cfs_model import read_cpu_stat
from cfs_model.__main__ import main
from cfs_model.course import box, make, paste_box
from cfs_model.course.display.widgets import PageWidget
from cfs_model.course.exercises.boxes.answers import answer
from cfs_model.course.exercises.boxes.tools import TOOLS
from cfs_model.course.saved import keep, kept
from tests.support import box_cases


@pytest.mark.parametrize(("name", "command", "path", "options"), list(box_cases()))
def test_a_box_says_what_the_command_says(name, command, path, options, capsys):
    status = main(command)
    out, err = capsys.readouterr()
    found = answer(TOOLS[name], path.read_bytes(), options)
    if status == 2:
        assert found["refusal"].split(": ")[-1] == err.strip().split(": ")[-1]
    else:
        said = err.replace(f"warning: {path}", "Warning: your text") + out.replace(
            str(path), "your text"
        )
        assert found["report"].split() == said.split()


def test_a_small_file_comes_back_as_text_and_a_large_one_does_not():
    text = "nr_periods 8\nnr_throttled 2\n"
    assert answer(TOOLS["cpu.stat"], text.encode("utf-16"), {}, is_file=True)["text"] == text
    assert "text" not in answer(TOOLS["cpu.stat"], b"x" * 2_000_000, {}, is_file=True)


def test_a_report_that_is_cut_short_keeps_its_verdict():
    pods = "".join(json.dumps(make.pod(f"p{n}", "1", "2")) for n in range(1500)).encode()
    found = answer(TOOLS["manifests"], pods, {"namespace": "", "kubernetes": "", "more": "-v"})
    assert "too long for this box" in found["report"]
    assert found["verdict"].startswith("pass")


def test_a_box_leaves_the_wrapping_to_the_page():
    found = answer(TOOLS["manifests"], b"OOMKilled", {"namespace": "", "kubernetes": ""})
    assert found["report"].splitlines()[-1].startswith("  Raise the container's memory limit")
    assert found["report"].endswith(
        'See chapter 11, "Mechanism 1: a container reaches its memory limit".'
    )


@pytest.mark.parametrize("more", ["--nonsense", "--ignore", "--help", "--ignore nothing"])
def test_a_bad_option_in_a_box_gets_a_message(more):
    options = {"namespace": "", "kubernetes": "", "more": more}
    assert "could not be read" in answer(TOOLS["manifests"], b"OOMKilled", options)["refusal"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: box("nothing"), "must be one of"),
        (lambda: box("usage", seed=1), "no option 'seed'"),
        (lambda: box("shop", seed="x"), "whole number"),
        (lambda: paste_box(read_cpu_stat, "no counters", "Mine"), "no counters"),
    ],
)
def test_a_mistake_in_the_cell_fails_the_cell(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_files_of_format_1_are_read(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "saved-boxes").mkdir()
    (folder / "shop%2F7.json").write_text('{"format": 1, "key": "shop/7", "value": "mine"}')
    (folder / "shop%2F8.json").write_text('{"format": 1, "ke')
    keep("shop/9", "another")
    keep("usage", "not a shop's")
    assert kept("shop") == {"shop/7": "mine", "shop/9": "another"}
    assert "shop%2F8.json could not be read" in capsys.readouterr().out
    keep("shop/9", None)
    assert kept("shop") == {"shop/7": "mine"}


def test_a_widget_joins_the_parts_of_a_file_and_says_when_it_cannot_save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "saved-boxes").write_text("a file in the folder's way")
    widget, replies = PageWidget("box", {}, ["cpu.stat"], {}), []
    widget.send = lambda message: replies.append(json.loads(message["reply"]))
    for name, args, parts in [
        ("read", {"box": "cpu.stat", "options": {}}, [b"nr_periods 8 nr_", b"throttled 2"]),
        ("keep", {"key": "cpu.stat"}, [b'"text"']),
    ]:
        for part in parts:
            widget.receive(None, {"id": name}, [memoryview(part)])
        widget.receive(None, {"id": name, "request": {"name": name, "args": args}}, [])
    assert "2 of 8" in replies[0]["value"]["report"]
    assert replies[1] == {"error": "File exists"}
