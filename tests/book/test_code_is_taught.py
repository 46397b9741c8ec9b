"""A notebook teaches its own code, and ends with an experiment that the learner changes."""

import ast
import re

import nbformat
import pytest

import cfs_model
import cfs_model.course
from tests.support import CHAPTERS, NOTEBOOKS

ONLY_DISPLAY = {"scene", "predict", "box", "practice", "project", "your_answer"}
PUBLIC = {*cfs_model.__all__, *cfs_model.course.__all__} - ONLY_DISPLAY
METHODS = {name for name in dir(cfs_model.Cluster) if name[0] != "_"}


def cells(path):
    return nbformat.read(path, as_version=4).cells


def calls_in(source):
    """Like simulate, make.pod, Traffic.random and .apply, which is a method of a Cluster."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name(name)) if name in PUBLIC:
                yield name
            case ast.Call(ast.Attribute(ast.Name(owner), name)) if owner in PUBLIC:
                yield f"{owner}.{name}"
            case ast.Call(ast.Attribute(_, name)) if name in METHODS:
                yield f".{name}"


def first_uses():
    """For each call, its first notebook and the text above the cell that makes it."""
    found = {}
    for path in NOTEBOOKS:
        text = ""
        for cell in cells(path):
            if cell.cell_type == "markdown":
                text += cell.source
            else:
                for call in calls_in(cell.source):
                    found.setdefault(call, (path, text))
    return found


FIRST_USES = first_uses()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_call_is_introduced_before_its_first_use(path):
    assert [
        call
        for call, (first, text) in FIRST_USES.items()
        if first == path and not re.search(rf"`\w*{re.escape(call)}[`(]", text)
    ] == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_helper_has_a_docstring(path):
    sources = [
        c.source for c in cells(path) if c.cell_type == "code" and "your code" not in c.source
    ]
    functions = [
        n for n in ast.walk(ast.parse("\n".join(sources))) if isinstance(n, ast.FunctionDef)
    ]
    assert [each.name for each in functions if not ast.get_docstring(each)] == []


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_remark_stands_directly_above_its_code(path):
    listed = cells(path)
    for cell, following in zip(listed, listed[1:], strict=False):
        if "about-code" in cell.metadata.get("tags", []):
            assert (cell.cell_type, following.cell_type) == ("markdown", "code")


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_ends_with_an_open_experiment(path):
    *_, text, experiment = cells(path)
    assert text.source.startswith("## Your own experiment")
    assert experiment.id == "own-experiment" and list(calls_in(experiment.source))
