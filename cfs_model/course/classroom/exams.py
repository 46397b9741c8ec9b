"""An exam on paper: incidents to diagnose, with points and a key."""

import csv
import io
from collections.abc import Sequence
from html import escape

from cfs_model.course.classroom.sheets import numbered, page
from cfs_model.course.exercises.incidents.incident import Incident, IncidentKind
from cfs_model.course.exercises.incidents.sets import KINDS, incidents, kinds_in

Paper = list[tuple[IncidentKind, Incident]]
QUESTIONS, LETTERS = 8, "ABCD"
CAUSE_POINTS, EVIDENCE_POINTS, FIX_POINTS = 2, 1, 2
POINTS = CAUSE_POINTS + EVIDENCE_POINTS + FIX_POINTS


def exam_files(chapters: Sequence[int], copies: int, seed: int, short_key: bool) -> dict[str, str]:
    if not kinds_in(chapters):
        taught = ", ".join(map(str, sorted({int(kind.chapter[:2]) for kind in KINDS})))
        raise ValueError(f"those chapters have no incidents; choose from {taught}")
    # Every paper has the same causes, so that all are equally hard. Their order and numbers differ.
    kinds = [kind for kind, _ in incidents(chapters, f"exam/{seed}", QUESTIONS)]
    papers = {
        number: [
            each
            for each in incidents(chapters, f"exam/{seed}/{number}", len(KINDS))
            if each[0] in kinds
        ]
        for number in range(1, copies + 1)
    }
    keys = [key(number, paper, seed, short_key) for number, paper in papers.items()]
    blanks = [blank(number, paper) for number, paper in papers.items()]
    return numbered(blanks) | {"key.html": page("Answer key", keys), "key.csv": key_table(papers)}


def blank(number: int, paper: Paper) -> str:
    def question(each: Incident) -> str:
        exhibits = "".join(
            f"<div><i>{escape(title)}</i><pre>{escape(text)}</pre></div>"
            for title, text in each.exhibits
        )
        fixes = "".join(
            f"<br>☐ {letter}. {escape(fix)}"
            for letter, fix in zip(LETTERS, each.fixes, strict=False)
        )
        return (
            f'<li><p>{escape(each.story)}</p><div class="exhibits">{exhibits}</div>'
            f'<p class="line">What is the cause? ({CAUSE_POINTS} points)</p>'
            f'<p class="line">Which evidence shows it? ({EVIDENCE_POINTS} point)</p>'
            f"<p>Which change fixes it? ({FIX_POINTS} points){fixes}</p></li>\n"
        )

    return (
        f"<section><h1>Kubernetes CPU: exam paper {number}</h1><p>Name: {'_' * 40}</p>"
        f"<p>There are {len(paper)} invented incidents, for {POINTS * len(paper)} points in all. "
        "In each, exactly one of the listed changes fixes the problem.</p>"
        f"<ol>\n{''.join(question(each) for _, each in paper)}</ol></section>\n"
    )


def key(number: int, paper: Paper, seed: int, is_short: bool) -> str:
    def answer(kind: IncidentKind, each: Incident) -> str:
        more = "" if is_short else f" {escape(each.fixes[each.fix])}<br>Reason: {escape(each.why)}"
        return f"<li><b>{escape(kind.cause)}.</b> Fix <b>{LETTERS[each.fix]}</b>.{more}</li>\n"

    return (
        f'<div class="key"><h1>Answer key for paper {number} (seed {seed})</h1>'
        f"<p>Give {CAUSE_POINTS} points for the cause, in any words, and {FIX_POINTS} for the "
        f"fix. Give {EVIDENCE_POINTS} if the learner points to a setting, number or message in "
        "the question that supports the right cause.</p>"
        f"<ol>\n{''.join(answer(*each) for each in paper)}</ol></div>\n"
    )


def key_table(papers: dict[int, Paper]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["sheet", "problem", "chapter", "cause", "fix", "points"])
    for number, paper in papers.items():
        for position, (kind, each) in enumerate(paper, 1):
            chapter = int(kind.chapter[:2])
            writer.writerow([number, position, chapter, kind.cause, LETTERS[each.fix], POINTS])
    return text.getvalue()
