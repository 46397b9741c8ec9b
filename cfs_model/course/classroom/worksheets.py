"""Drills on paper and in Moodle: numbered sheets, their key, and a GIFT question bank."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from html import escape
from pathlib import Path

from cfs_model.course.exercises.drills import drills_of
from cfs_model.course.exercises.drills.problem import Drill, Problem
from cfs_model.tools.cli.files import write_whole

Sheet = list[tuple[Drill, Problem]]
MAX_COPIES = 500
STYLE = """
body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem; font: 10.5pt/1.3 sans-serif; }
h1 { font-size: 15pt; } section + section { break-before: page; }
li { margin-bottom: 0.8rem; break-inside: avoid; } p { margin: 0.3rem 0; }
.blank { margin-top: 2rem; text-align: right; } .traps { font-size: 9.5pt; }
@page { margin: 16mm; } @media print { body { margin: 0; max-width: none; } }
"""


def write_worksheets(
    chapters: Sequence[int], copies: int, seed: int, folder: Path, short_key: bool = False
) -> list[Path]:
    """Write all the files, or none if any of them exists or cannot be written."""
    if not 1 <= copies <= MAX_COPIES:
        raise ValueError(f"copies must be from 1 to {MAX_COPIES}, not {copies}")
    drills = [drill for chapter in sorted(set(chapters)) for drill in drills_of(chapter)]
    width = max(len(str(copies)), 2)
    names = [f"sheet-{number:0{width}}.html" for number in range(1, copies + 1)]
    paths = [
        folder / n for n in [*names, "print-all.html", "key.html", "key.csv", "questions.gift"]
    ]
    if taken := [path for path in paths if path.exists() or path.is_symlink()]:
        raise ValueError(f"{taken[0]} exists, so nothing was written; choose another folder")
    sheets = dict(enumerate(draw_sheets(drills, copies, seed), 1))
    blanks = [blank(number, sheet) for number, sheet in sheets.items()]
    contents = [page(f"Sheet {number}", [text]) for number, text in enumerate(blanks, 1)]
    contents.append(page("All sheets", blanks))
    keys = [] if short_key else [key(number, sheet, seed) for number, sheet in sheets.items()]
    contents.append(page("Answer key", [answer_list(sheets, seed), *keys]))
    contents += [key_table(sheets), "\n\n".join(question_bank(sheets)) + "\n"]
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as undo:
        for path, content in zip(paths, contents, strict=True):
            path.touch(exist_ok=False)  # from here on it is ours to remove
            undo.callback(path.unlink)
            write_whole(path, content.encode())
        undo.pop_all()
    return paths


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


def page(title: str, sections: Sequence[str]) -> str:
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f"<style>{STYLE}</style></head><body>\n{''.join(sections)}</body></html>\n"
    )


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
