"""What every chapter must hold to, and the code in its folded solutions."""

import ast
import re

import nbformat
import pytest

import cfs_model
import cfs_model.course
from tests.support import CHAPTERS

pytestmark = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
FRONT_DOOR = {"cfs_model": cfs_model.__all__, "cfs_model.course": cfs_model.course.__all__}


def cells(path):
    return nbformat.read(path, as_version=4).cells


def solution_code(cell):
    folded = re.findall(r"<details>.*?</details>", cell.source, re.S)
    return re.findall(r"```python\n(.*?)```", "".join(folded), re.S)


def ends(view, controls):
    """An experiment's sentence with every control at its first value, and then at its last."""
    return [view(**{name: c.values[end] for name, c in controls.items()})[1] for end in (0, -1)]


def test_solutions_pass_their_checks_and_experiments_outlive_them(path, capsys, monkeypatch):
    """After Run All, a slider calls its view with whatever the later cells have left."""
    namespace, unchecked, checked, before = {}, None, 0, {}

    def explore(view, after_guess="", **controls):
        before[view] = controls, ends(view, controls)

    monkeypatch.setattr(cfs_model.course, "explore", explore)
    for cell in cells(path):
        if cell.cell_type == "code":
            exec(cell.source, namespace)
            if "check" in cell.metadata.get("tags", []):
                assert "Not yet" in capsys.readouterr().out
                unchecked = cell.source
        for code in solution_code(cell):
            exec(code, namespace)
            if unchecked:
                capsys.readouterr()
                exec(unchecked, namespace)
                assert capsys.readouterr().out.startswith("Correct")
                unchecked, checked = None, checked + 1
    assert checked and not unchecked
    assert before
    for view, (controls, sentences) in before.items():
        assert ends(view, controls) == sentences, view.__name__


def test_only_the_front_door_is_imported(path):
    sources = [cell.source for cell in cells(path) if cell.cell_type == "code"]
    sources += [code for cell in cells(path) for code in solution_code(cell)]
    for node in ast.walk(ast.parse("\n".join(sources))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("cfs_model"):
            assert {alias.name for alias in node.names} <= set(FRONT_DOOR[node.module])
        elif isinstance(node, ast.Import):
            assert not any(alias.name.startswith("cfs_model") for alias in node.names)


def test_it_has_the_parts_of_a_chapter(path):
    text = "\n".join(cell.source for cell in cells(path))
    for part in "**In this chapter**", " minutes", "## On a real cluster", "## Key points":
        assert part in text
    experiments, scenes = text.count("\nexplore("), text.count("\nscene(")
    assert experiments >= 1 and experiments + scenes >= 2 and text.count("**Predict:**") >= 2
    assert text.count("<summary>Solution</summary>") == text.count("**Exercise ") >= 4


def test_only_text_outputs_are_stored(path):
    outputs = [output for cell in cells(path) for output in cell.get("outputs", [])]
    assert outputs
    assert all(kind.startswith("text/") for output in outputs for kind in output.get("data", {}))
