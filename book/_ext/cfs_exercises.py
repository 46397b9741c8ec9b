"""Coding exercises in the book: a stub and the cell that checks it become an editor."""

import ast
from html import escape

from cfs_code import cells_on_page, folded, listing, raw, take_remark
from cfs_folds import exercises_in, imports_in
from docutils import nodes
from sphinx.application import Sphinx

from cfs_model.course.figures.experiments.static import as_attribute


def add_editors(app: Sphinx, tree: nodes.document) -> None:
    """Work is kept under the name of the stub's function, which therefore never changes."""
    cells, shown = cells_on_page(app, tree)
    for stub, checking in exercises_in(cells):
        name = next(s.name for s in ast.parse(stub.source).body if isinstance(s, ast.FunctionDef))
        exercise = {"key": f"code/{name}", "imports": imports_in(cells[: cells.index(checking)])}
        exercise |= {"stub": stub.source, "checking": checking.source}
        editor = raw(
            f'<div class="cfs cfs-card cfs-exercise" data-exercise="{as_attribute(exercise)}">'
            f"<pre>{escape(stub.source)}</pre></div>"
        )
        cases = folded("The cases that it must pass", [listing(checking.source)])
        take_remark(shown[stub.index])  # the editor has a button for the check
        for cell, new in (stub, [editor]), (checking, cases):
            shown[cell.index].parent.replace(shown[cell.index], new)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", add_editors, priority=400)  # before the other cells are laid out
    return {"parallel_read_safe": True}
