import csv
import json
import re
import subprocess
from html import unescape

import pytest

from cfs_model.__main__ import main
from cfs_model.course.exercises.drills import DRILLS, drills_of
from cfs_model.course.exercises.drills.marking import mark, reading
from cfs_model.course.exercises.drills.openings import opening
from tests.course.exercises.wrong_rules import NEARLY_RIGHT, WRONG_RULES
from tests.support import NODE_MODULES, TYPED

BY_NAME = {drill.name: drill for drill in DRILLS}
each_drill = pytest.mark.parametrize("drill", DRILLS, ids=BY_NAME)


def test_every_chapter_has_two_drills():
    assert all(len(drills_of(chapter)) >= 2 for chapter in {*range(1, 20)} - {15})


@each_drill
def test_200_seeds(drill):
    problems = [drill.problem(seed) for seed in range(200)]
    assert len({problem.question for problem in problems}) >= 50
    assert len({problem.answer for problem in problems}) >= 2
    for problem in problems:
        assert problem.question.endswith("?")
        assert not re.search(r"\.\d{4}|None|nan\b|\{", problem.question + problem.solution)
        assert problem.worked == pytest.approx(problem.answer, abs=1e-6)
        assert problem.options or (problem.answer > 0 and round(problem.worked * 4, 6) % 1 == 0)
        assert mark(problem, problem.written(problem.worked)) == "Correct."
        assert problem.traps
        for wrong, hint in problem.traps:
            assert mark(problem, problem.written(wrong)) == f"Not quite. {hint}"


@pytest.mark.parametrize(("name", "typed", "reply"), TYPED)
def test_answers_as_people_type_them(name, typed, reply):
    assert mark(BY_NAME[name].problem(0), typed).startswith(reply)


@each_drill
def test_a_drills_problems_are_all_read_alike(drill):
    """The page has one set of rules for a drill, and applies it to a saved problem too."""
    assert all(reading(drill.problem(seed)) == reading(drill.problem(0)) for seed in range(1, 6))


def failures(rule, problems):
    return sum(rule(problem.question) != problem.answer for problem in problems)


@each_drill
def test_a_wrong_rule_fails_half_of_the_first_six(drill):
    problems = [drill.problem(seed) for seed in opening(drill)]
    six = problems[:6]
    rules = {f"always {p.answer}": lambda _, p=p: p.answer for p in six}
    rules |= WRONG_RULES.get(drill.name, {})
    assert len({problem.question for problem in six}) == 6
    assert [name for name, rule in rules.items() if failures(rule, six) < 3] == []
    for name, rule in NEARLY_RIGHT.get(drill.name, {}).items():
        assert 0 < failures(rule, problems) < len(problems), name


def test_the_qos_drill_says_that_zero_is_unset():
    drill = BY_NAME["qos_class"]
    assert "request of 0" in drill.problem(1).question
    assert all(re.search("of 0.* unset", text) for text in (drill.hint, drill.problem(1).solution))


def worksheet(folder, chapters="4,5,9", copies=30, more=""):
    options = f"--chapters {chapters} --copies {copies} --seed 7 {more}"
    return main(["worksheet", *options.split(), "--out", str(folder)])


def key_rows(folder):
    with (folder / "key.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_sheets_differ_match_their_key_and_hold_no_answers(tmp_path):
    assert worksheet(tmp_path) == 0
    rows, questions = key_rows(tmp_path), set()
    for number in range(1, 31):
        own = [row for row in rows if row["sheet"] == str(number)]
        rest = unescape((tmp_path / f"sheet-{number:02}.html").read_text("utf-8")).partition(
            "<ol>"
        )[2]
        questions.add(tuple(row["question"] for row in own))
        listed = "; ".join(f"({row['problem']}) {row['answer']}" for row in own)
        assert f"Sheet {number}.</b> {listed}<" in (tmp_path / "key.html").read_text("utf-8")
        for row in own:
            assert row["question"] in rest
            rest = rest.replace(row["question"], "")
        assert not re.search(r"\d", re.sub(r"\(chapter \d+\)", "", rest))
        assert "The answer is" not in rest
    assert len(questions) == 30


def test_a_short_key_is_the_full_keys_list_of_answers(tmp_path):
    worksheet(tmp_path / "full", copies=2)
    worksheet(tmp_path / "short", copies=2, more="--short-key")
    full, short = (
        {path.name: path.read_text("utf-8") for path in (tmp_path / name).iterdir()}
        for name in ("full", "short")
    )
    sections = [
        re.findall("<section>.*?</section>", f.pop("key.html"), re.S) for f in (full, short)
    ]
    assert sections[1] == sections[0][:1]
    assert short == full


def test_nothing_is_written_if_one_file_exists(tmp_path, capsys):
    (tmp_path / "key.csv").write_text("mine")
    assert worksheet(tmp_path) == 2
    assert "key.csv exists" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(("chapters", "copies"), [("15", 1), ("99", 1), ("4", 0), ("4", 10**9)])
def test_impossible_worksheets(tmp_path, chapters, copies):
    assert worksheet(tmp_path / "out", chapters, copies) == 2
    assert not (tmp_path / "out").exists()


def test_an_independent_parser_reads_the_gift_file_as_the_key(tmp_path):
    worksheet(tmp_path, "1-18", 4)
    script = "console.log(JSON.stringify(require('gift-pegjs').parse(fs.readFileSync(0, 'utf8'))))"
    with (tmp_path / "questions.gift").open() as bank:
        parsed = subprocess.check_output(
            ["node", "-e", script], stdin=bank, cwd=NODE_MODULES.parent
        )
    questions = [item for item in json.loads(parsed) if item["type"] != "Category"]
    rows = sorted(key_rows(tmp_path), key=lambda row: int(row["problem"]))
    for question, row in zip(questions, rows, strict=True):
        assert question["stem"]["text"].startswith(row["question"])
        if question["type"] == "MC":
            right = [
                choice["text"]["text"] for choice in question["choices"] if choice["isCorrect"]
            ]
            assert right == [row["answer"]]
        else:
            right = [c["text"]["number"] for c in question["choices"] if c["weight"] == 100]
            assert right == [pytest.approx(float(row["answer"].rstrip("ms% ")))]
        assert "The answer is" in question["globalFeedback"]["text"]
