"""Drills on paper and in Moodle: numbered sheets, their key, and a GIFT question bank."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from html import escape

from cfs_model.course.classroom.sheets import numbered, page
from cfs_model.course.exercises.drills import drills_of
from cfs_model.course.exercises.drills.problem import Drill, Problem

Sheet = list[tuple[Drill, Problem]]


def worksheet_files(
    chapters: Sequence[int], copies: int, seed: int, short_key: bool
) -> dict[str, str]:
    drills = [drill for chapter in sorted(set(chapters)) for drill in drills_of(chapter)]
    sheets = dict(enumerate(draw_sheets(drills, copies, seed), 1))
    keys = [] if short_key else [key(number, sheet, seed) for number, sheet in sheets.items()]
    return numbered([blank(number, sheet) for number, sheet in sheets.items()]) | {
        "key.html": page("Answer key", [answer_list(sheets, seed), *keys]),
        "key.csv": key_table(sheets),
        "questions.gift": "\n\n".join(question_bank(sheets)) + "\n",
    }


def draw_sheets(drills: Sequence[Drill], copies: int, seed: int) -> Iterator[Sheet]:
    """A sheet that came out the same as an earlier one is drawn again."""
    seen = set()
    for number in range(1, copies + 1):
        for attempt in range(100):
            sheet = [(drill, drill.problem(f"sheet/{seed}/{number}/{attempt}")) for drill in drills]
            if (questions := tuple(problem.question for _, problem in sheet)) not in seen:
                break
        seen.add(questions)
        yield sheet


def blank(number: int, sheet: Sheet) -> str:
    items = "".join(
        f"<li><p><b>{escape(drill.title)}</b> (chapter {drill.chapter}). "
        f"{escape(problem.question)} {escape(problem.prompt)}</p>"
        f'<p class="blank">Answer: {"_" * 20}</p></li>\n'
        for drill, problem in sheet
    )
    heading = f"<h1>Kubernetes CPU: sheet {number}</h1><p>Name: {'_' * 40}</p>"
    return f"<section>{heading}<ol>\n{items}</ol></section>\n"


def answer_list(sheets: dict[int, Sheet], seed: int) -> str:
    """For marking: a line for each sheet."""

    def line(number: int, sheet: Sheet) -> str:
        answers = (f"({i}) {p.written(p.answer)}" for i, (_, p) in enumerate(sheet, 1))
        return f"<p><b>Sheet {number}.</b> {escape('; '.join(answers))}</p>\n"

    lines = "".join(line(number, sheet) for number, sheet in sheets.items())
    return f"<section><h1>All answers (seed {seed})</h1>\n{lines}</section>\n"


def key(number: int, sheet: Sheet, seed: int) -> str:
    def item(problem: Problem) -> str:
        hints = (f"If a learner answers {problem.written(a)}: {hint}" for a, hint in problem.traps)
        traps = "<br>".join(map(escape, hints))
        return (
            f"<li><p><b>{escape(problem.written(problem.answer))}</b></p>"
            f"<p><i>{escape(problem.question)}</i></p><p>{escape(problem.solution)}</p>"
            f'<p class="traps">{traps}</p></li>\n'
        )

    items = "".join(item(problem) for _, problem in sheet)
    heading = f"<h1>Answer key for sheet {number} (seed {seed})</h1>"
    return f"<section>{heading}<ol>\n{items}</ol></section>\n"


def key_table(sheets: dict[int, Sheet]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["sheet", "problem", "chapter", "drill", "question", "answer"])
    for number, sheet in sheets.items():
        for position, (drill, p) in enumerate(sheet, 1):
            writer.writerow(
                [number, position, drill.chapter, drill.name, p.question, p.written(p.answer)]
            )
    return text.getvalue()


def question_bank(sheets: dict[int, Sheet]) -> Iterator[str]:
    """A category for each drill, so that a quiz can take one question from each at random."""
    for position, (drill, _) in enumerate(sheets[1]):
        yield f"$CATEGORY: cfs-model/chapter-{drill.chapter:02}/{drill.name}"
        for number, sheet in sheets.items():
            yield gift_question(f"{drill.title} (sheet {number})", sheet[position][1])


def gift_question(title: str, problem: Problem) -> str:
    if problem.options:
        hints = {str(wrong): hint for wrong, hint in problem.traps}
        opening, text = "{", problem.question
        answers = [f"~{w}#{gift(hints[w])}" if w in hints else f"={w}" for w in problem.options]
    else:
        opening, text = "{#", f"{problem.question} {problem.unit.plain_prompt}"
        within = problem.unit.tolerance
        answers = [f"=%100%{float(problem.answer):.10g}:{within}"]
        answers += [
            f"=%0%{round(float(a), 2):.10g}:{within}#{gift(hint)}" for a, hint in problem.traps
        ]
    lines = [f"::{gift(title)}::[plain]{gift(text)} {opening}", *answers]
    return "\n".join([*lines, f"####{gift(problem.solution)}", "}"])


def gift(text: str) -> str:
    return re.sub(r"([~=#{}:\\])", r"\\\1", text)
