"""Marking, apart from its page: fresh cases, drills, and the gradebook."""

import csv
import io
import json
import sys
from functools import cache

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cfs_model.__main__ import main
from cfs_model.course.classroom.marking import code_tests
from cfs_model.course.classroom.marking.results import gradebook, mark_work
from cfs_model.course.classroom.notebook_work import work_in_notebooks
from cfs_model.course.exercises.drills import drills_of
from cfs_model.course.exercises.project.steps import steps
from cfs_model.course.saved import keep
from tests.support import CHAPTERS, REPAIRED, ROOT

sys.path.append(str(ROOT / "book" / "_ext"))
from cfs_marking import coding_exercises, questions  # noqa: E402

EXERCISES = [each for chapter in CHAPTERS for each in coding_exercises(chapter)]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=9),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["solved", "answers", "value", "error", "0"]), inner)
    ),
    max_leaves=8,
)


@cache
def drawn(seed):
    return code_tests.tests_for(EXERCISES, seed)


def fault(test, code):
    results = code_tests.run_cases(test["imports"], code, test["cases"], test["solutions"])
    return code_tests.fault_in(test, json.dumps({"value": results}))


@pytest.mark.parametrize("place", range(len(EXERCISES)), ids=lambda i: EXERCISES[i]["name"])
def test_code_that_knows_only_the_chapters_answers_fails(place):
    exercise, test = EXERCISES[place], drawn("7")[place]
    own = len(test["cases"]) - code_tests.FRESH_CASES
    known = dict(zip(test["cases"][:own], test["answers"], strict=False))
    name = exercise["name"]
    table = (
        f"def {name}(*args):\n"
        f"    call = '{name}(' + ', '.join(map(repr, args)) + ')'\n"
        f"    return {known!r}.get(call, {test['answers'][0]!r})"
    )
    assert fault(test, exercise["solution"]) == ""
    assert fault(test, table).split("\n")[0] in test["cases"][own:]
    assert test["cases"] != drawn("8")[place]["cases"]


@pytest.mark.parametrize("step", "12345")
def test_a_project_step_is_marked_on_its_own(step):
    test = drawn("7")[len(EXERCISES) + int(step) - 1]
    assert fault(test, steps()[step].solution) == "" != fault(test, steps()[step].stub)


def test_an_endless_loop_or_an_exit_fails_only_that_exercise():
    assert "never to end" in fault(drawn("7")[0], "while True:\n    x = 1")
    assert "SystemExit" in fault(drawn("7")[0], "raise SystemExit")


def test_drills_are_marked_again_and_older_ones_are_self_reported():
    drill = drills_of(5)[0]
    right = [p.written(p.answer) for p in map(drill.problem, range(4))]
    work = {
        f"drill/{drill.name}/0": {"solved": [0, 1, 2], "answers": {"0": right[0], "1": "7 ms"}},
        f"drill/{drill.name}/-1": {"solved": [1], "answers": {"1": right[0]}},  # the same problem
    }
    columns = mark_work(work, [], {}, {})["columns"]
    assert (columns["drills checked"], columns["drills self-reported"]) == (1, 1)


def test_no_stored_result_counts_and_the_worked_seed_does_not():
    work = {
        "solved/gaps": "x",
        "code/gaps": "x",
        "shop/0": REPAIRED,
        "shop/2": "a: [",
        "yaml-8": "",
    }
    columns = mark_work(work, drawn("7"), {}, {})["columns"]
    assert (columns["coding exercises"], columns["shop goals"], columns["YAML exercises"]) == (
        0,
    ) * 3
    assert mark_work(work | {"shop/1": REPAIRED}, [], {}, {})["columns"]["shop goals"] == 6


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["drill/frozen_time/0", "code/gaps", "answer/1.1", "shop/1", "yaml-9"]),
    JSON,
    JSON,
)
def test_anything_in_a_file_or_from_the_sandbox_is_marked_without_a_crash(key, value, reply):
    replies = {"code/gaps": json.dumps({"value": reply})}
    assert mark_work({key: value}, drawn("7"), replies, {})["columns"]["coding exercises"] == 0


def test_names_stay_text_in_the_csv():
    result, names = mark_work({}, [], {}, {}), ["=1+1", " @x", 'Zoë "Z", Jr.', "=1+1"]
    rows = [{"name": name, "file": "-a.json", "result": result} for name in names]
    rows.append(
        {
            "name": "",
            "file": "b",
            "result": {"columns": {}, "items": [], "written": {}, "notes": ["Bad."]},
        }
    )
    lines = list(csv.DictReader(io.StringIO(gradebook(rows, [], "7")["csv"])))
    assert [line["name"] for line in lines] == ["'=1+1", "' @x", 'Zoë "Z", Jr.', "'=1+1", ""]
    assert (lines[0]["file"], lines[-1]["notes"]) == ("'-a.json", "Bad.")
    assert "same name" in lines[0]["notes"]


def test_every_field_has_its_own_name_and_a_question():
    found = [each for chapter in CHAPTERS for each in questions(chapter)]
    assert len(dict(found)) == len(found) == 3 * len(CHAPTERS) + 1
    assert all(len(text) > 40 for _, text in found)


def test_notebooks_export_their_code_and_no_private_manifest(tmp_path, monkeypatch):
    main(["lab", str(tmp_path), "--no-launch"])
    monkeypatch.chdir(tmp_path)
    assert work_in_notebooks() == {}
    for name, code in [
        ("16_real_kernel", "def gaps(r): return []"),
        ("20_build_the_model", steps()["4"].solution),
    ]:
        notebook = nbformat.read(f"{name}.ipynb", as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(code))
        nbformat.write(notebook, f"{name}.ipynb")
    for key in "manifests", "answer/1.1":
        keep(key, "text")
    assert work_in_notebooks() == {
        "answer/1.1": "text",
        "code/gaps": "def gaps(r): return []",
        "code/project/4": steps()["4"].solution,
    }


def test_the_best_text_counts_but_its_stored_score_does_not():
    work = {"shop/1": "kind: Pod", "shop/1/best": {"goals": 1, "text": REPAIRED}}
    assert mark_work(work, [], {}, {})["columns"]["shop goals"] == 6
    work["shop/1/best"] = {"goals": 6, "text": ""}
    assert mark_work(work, [], {}, {})["columns"]["shop goals"] == 0
