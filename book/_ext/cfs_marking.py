"""What the page "Mark hand-ins" must know of the chapters: their exercises and questions."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import nbformat
from cfs_folds import code_cells, exercises_in, imports_in
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from cfs_model.course.classroom.chapters import chapters
from cfs_model.course.figures.experiments.static import as_attribute


def coding_exercises(chapter: Path) -> Iterator[dict[str, str]]:
    cells, everything = code_cells(chapter), nbformat.read(chapter, as_version=4).cells
    for stub, checking in exercises_in(cells):
        [solution] = re.findall(r"```python\n(.*?)```", everything[checking.index + 1].source, re.S)
        yield {
            "name": re.findall(r"def (\w+)", stub.source)[0],
            "title": f"Chapter {int(chapter.name[:2])} code",
            "imports": imports_in(cells[: cells.index(checking)]),
            "checking": checking.source,
            "solution": solution,
        }


def questions(chapter: Path) -> Iterator[tuple[str, str]]:
    """The text above each field for a written answer."""
    for above, cell in pairwise(nbformat.read(chapter, as_version=4).cells):
        if found := re.match(r'your_answer\("(.*?)"', cell.source):
            text = re.sub(r"(?s).*\*\*Exercise.*?\*\* ", "", above.source)
            yield found[1], re.sub(r"[*`]|\]\(.*?\)|\[", "", text)


class MarkingDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        book = {
            "exercises": [each for chapter in chapters() for each in coding_exercises(chapter)],
            "questions": dict(each for chapter in chapters() for each in questions(chapter)),
        }
        markup = (
            f'<div class="cfs" data-marking="{as_attribute(book)}">This needs JavaScript.</div>'
        )
        return [nodes.raw("", markup, format="html")]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("marking", MarkingDirective)
    return {"parallel_read_safe": True}
