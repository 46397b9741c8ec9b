"""Marking one hand-in afresh, and the gradebook of a class. No stored result is trusted."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from cfs_model.client.text import one_line
from cfs_model.course.classroom.marking.code_tests import fault_in
from cfs_model.course.exercises.capstone import Shop
from cfs_model.course.exercises.drills import DRILLS
from cfs_model.course.exercises.drills.marking import CORRECT, mark
from cfs_model.course.exercises.platform.task import Platform
from cfs_model.course.exercises.scorecard import Scorecard
from cfs_model.course.exercises.yaml_exercises import EXERCISES
from cfs_model.tools.cli.text import listed

Data = dict[str, Any]
LONGEST_TEXT, MOST_SEEDS, MOST_PROBLEMS = 100_000, 5, 2000


def item(title: str, text: str, passed: bool, reply: str, goals: int = 0) -> Data:
    return {"title": title, "text": text, "passed": passed, "reply": reply, "goals": goals}


def scored(title: str, text: str, score: Callable[[str], Scorecard]) -> Data:
    try:
        if len(text) > LONGEST_TEXT:
            raise ValueError(f"it is over the limit of {LONGEST_TEXT:,} characters")
        card = score(text)
    except ValueError as error:
        return item(title, text[:LONGEST_TEXT], False, f"That could not be read: {one_line(error)}")
    return item(title, text, card.solved, str(card), sum(goal.met for goal in card.goals))


def best_of(work: Data, kind: str, task: Callable[[int], Any], notes: list[str]) -> Data | None:
    """The text with the most goals. A learner may have tried several seeds, and several ways."""
    texts: dict[int, set[str]] = {}
    for key, saved in work.items():
        text = saved.get("text") if isinstance(saved, dict) else saved
        found = re.fullmatch(rf"{kind}/(-?[1-9][0-9]{{0,29}})(/best)?", key)  # chapters solve 0
        if found and isinstance(text, str):
            texts.setdefault(int(found[1]), set()).add(text)
    if len(texts) > MOST_SEEDS:
        notes.append(f"Only {MOST_SEEDS} of its {len(texts)} {kind}s were marked.")
    results: list[Data] = []
    for seed in sorted(texts, reverse=True)[:MOST_SEEDS]:
        own = task(seed)
        for text in sorted(texts[seed]):
            result = scored(f"{kind.title()} {seed}", text, own.score)
            results.append(result | {"seed": seed, "reply": f"{result['reply']}\n\n{own}"})
    return max(results, key=lambda result: result["goals"], default=None)


def drill_answers(work: Data) -> Iterator[tuple[str, int, object]]:
    """Each problem that the learner counts as solved, with the answer that they gave, if any."""
    for key, saved in work.items():
        found = re.fullmatch(r"drill/(\w+)/(-?[0-9]{1,30})", key)
        if found and isinstance(saved, dict) and isinstance(saved.get("solved"), list):
            answers = saved["answers"] if isinstance(saved.get("answers"), dict) else {}
            for index in (index for index in saved["solved"] if isinstance(index, int)):
                yield found[1], int(found[2]) + index, answers.get(str(index))


def drill_counts(work: Data, notes: list[str]) -> tuple[int, int]:
    """The different problems with a right answer, and those that are only said to be solved."""
    drills, claimed = {drill.name: drill for drill in DRILLS}, list(drill_answers(work))
    if len(claimed) > MOST_PROBLEMS:
        notes.append(f"Only {MOST_PROBLEMS:,} of its drill problems were marked.")
    right, reported = set(), set()
    for name, seed, typed in claimed[:MOST_PROBLEMS]:
        if problem := name in drills and drills[name].problem(seed):
            if typed is None:
                reported.add(problem.question)
            elif mark(problem, str(typed)[:200]) == CORRECT:
                right.add(problem.question)
    return len(right), len(reported - right)


def mark_work(
    work: Data, tests: Sequence[Data], replies: Mapping[str, str], faults: Mapping[str, str]
) -> Data:
    """`replies` are the sandbox's, by key. `faults` say why it gave none for some code."""
    texts, notes = {key: text for key, text in work.items() if isinstance(text, str)}, list[str]()
    code = []
    for test in (test for test in tests if test["key"] in texts):
        fault = faults.get(test["key"]) or fault_in(test, replies.get(test["key"], ""))
        reply = fault or f"It passes all {len(test['cases'])} cases."
        code.append(item(test["title"], texts[test["key"]][:LONGEST_TEXT], not fault, reply))
    yaml = [
        scored(yaml_title(key), texts[key], exercise.score)
        for key, exercise in EXERCISES.items()
        if key in texts
    ]
    shop, platform = (
        best_of(work, "shop", Shop, notes),
        best_of(work, "platform", Platform, notes),
    )
    written = {
        key[7:]: text
        for key, text in texts.items()
        if re.fullmatch(r"answer/[0-9]{1,2}\.[0-9]", key) and text.strip()
    }
    checked, reported = drill_counts(work, notes)
    steps = [each["passed"] for each in code if each["title"].startswith("Chapter 20")]
    columns = {
        "platform goals": platform["goals"] if platform else 0,
        "platform seed": str(platform["seed"]) if platform else "",
        "written answers": len(written),
        "coding exercises": sum(each["passed"] for each in code) - sum(steps),
        "YAML exercises": sum(each["passed"] for each in yaml),
        "chapter 20 steps": sum(steps),
        "shop goals": shop["goals"] if shop else 0,
        "shop seed": str(shop["seed"]) if shop else "",
        "drills checked": checked,
        "drills self-reported": reported,
    }
    items = [each | {"seed": None} for each in (platform, shop, *yaml, *code) if each]
    return {"columns": columns, "items": items, "written": written, "notes": notes}


def yaml_title(key: str) -> str:
    return f"Chapter {key.removeprefix('yaml-')} YAML"


def as_text(cell: object) -> object:
    """A spreadsheet would run a text that begins like a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def notes_on(row: Data, rows: Sequence[Data]) -> str:
    """The row's own notes, and those that compare it with the other hand-ins."""
    result, others = row["result"], [other for other in rows if other is not row]
    notes, seed = list(result["notes"]), result["columns"].get("platform seed")
    if result["columns"] and not row["name"]:
        notes.append("The learner typed no name.")
    if row["name"] and any(other["name"].casefold() == row["name"].casefold() for other in others):
        notes.append(f"The same name is in several files. This one is {row['file']}.")
    sharing = [
        other["name"] or other["file"]
        for other in others
        if seed
        and other["name"] != row["name"]
        and other["result"]["columns"].get("platform seed") == seed
    ]
    return " ".join(notes + [f"Same platform seed as {listed(sharing, 3)}."] * bool(sharing))


def gradebook(rows: Sequence[Data], titles: Sequence[str], seed: str) -> Data:
    """The notes for each row, and the CSV. A row has a `name`, a `file` and a `result`."""
    asked = {name for row in rows for name in row["result"]["written"]}
    questions = sorted(asked, key=lambda name: [int(number) for number in name.split(".")])
    lines: list[Data] = []
    for row in rows:
        result = row["result"]
        passed = {each["title"]: int(each["passed"]) for each in result["items"]}
        lines.append(
            {"name": row["name"], "file": row["file"], **result["columns"]}
            | {"notes": notes_on(row, rows), "seed of the test cases": seed}
            | {f"answer {name}": result["written"].get(name, "") for name in questions}
            | {title: passed.get(title, "") for title in [*map(yaml_title, EXERCISES), *titles]}
        )
    text = io.StringIO()
    writer = csv.DictWriter(text, max((list(line) for line in lines), key=len))
    writer.writeheader()
    writer.writerows({key: as_text(cell) for key, cell in line.items()} for line in lines)
    return {"notes": [line["notes"] for line in lines], "csv": text.getvalue()}
