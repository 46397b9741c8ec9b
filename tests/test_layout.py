"""The direction of imports in the package, and the size of the rules."""

import ast
import re
import sys
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from cfs_model.client.manifests.objects import READERS
from cfs_model.rules.api.kinds import KINDS, WORKLOADS
from cfs_model.rules.cluster.controllers.loop import CONTROLLERS
from tests.support import ROOT

PACKAGE = ROOT / "cfs_model"
# From the bottom up. A file belongs to the longest path here that it is under. It may import from
# its own part, and from earlier lines. Parts on one line do not know each other.
LAYERS = [
    ["rules"],
    ["rules/api", "rules/kernel", "rules/scaling"],
    ["rules/kubelet"],
    ["rules/cluster"],
    ["client/arguments.py", "client/text.py", "client/wording.py"],
    ["client/manifests"],
    ["client"],
    ["tools"],
    ["tools/cli"],
    ["tools/explain", "tools/diagnose", "tools/size", "tools/measure"],
    ["interface.py"],
    ["__init__.py"],
    ["course/make.py", "course/saved.py", "course/data", "course/web"],
    ["course/figures"],
    ["course/exercises"],
    ["course/classroom"],
    ["course/display", "course/plot.py"],
    ["course/project.py"],
    ["course/__init__.py"],
    ["subcommands.py"],
    ["__main__.py"],
]
LAYER_OF = {part: number for number, parts in enumerate(LAYERS) for part in parts}
LIBRARIES = {
    "rules": set(),
    "client": {"yaml"},
    "tools": {"numpy"},
}  # numpy only for History's arrays


def file_of(module):
    path = ROOT.joinpath(*module.split("."))
    return next((p for p in (path.with_suffix(".py"), path / "__init__.py") if p.is_file()), None)


def imported_by(path):
    """Every module that a file imports, also inside a function or only for the type checker."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if file_of(submodule) else node.module


def files_imported_by(path):
    if path.suffix == ".js":
        found = re.findall(r'^(?:import .*|\}) from "(\..*)";', path.read_text("utf-8"), re.M)
        return {(path.parent / name).resolve() for name in found}
    return {file_of(name) for name in imported_by(path) if name.split(".")[0] == "cfs_model"}


IMPORTS = {
    path: files_imported_by(path) for path in [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.js")]
}


def part_of(path):
    parts = [part for part in LAYER_OF if path.is_relative_to(PACKAGE / part)]
    assert parts, f"give {path} a place in LAYERS"
    return max(parts, key=len)


def folders_in(folder):
    return {path.parent.name for path in (PACKAGE / folder).glob("*/__init__.py")}


def test_the_package_has_four_folders_and_each_of_their_folders_has_a_layer():
    assert folders_in("") == {"rules", "client", "tools", "course"}
    assert {f"{top}/{name}" for top in folders_in("") for name in folders_in(top)} <= set(LAYER_OF)


def test_a_file_imports_only_from_its_own_part_and_from_below():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {other.relative_to(PACKAGE)}"
        for path, others in IMPORTS.items()
        for other in others
        if part_of(other) != part_of(path) and LAYER_OF[part_of(other)] >= LAYER_OF[part_of(path)]
    ]
    assert upward == []


def test_there_is_no_import_cycle():
    """If there is one, the sorter's error lists it."""
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(IMPORTS)


@pytest.mark.parametrize("folder", LIBRARIES)
def test_the_lower_folders_need_almost_no_libraries(folder):
    paths = (PACKAGE / folder).rglob("*.py")
    libraries = {name.split(".")[0] for path in paths for name in imported_by(path)}
    assert libraries - {*sys.stdlib_module_names, "cfs_model"} <= LIBRARIES[folder]


def test_every_kind_has_a_reader_and_every_workload_a_controller():
    assert (set(READERS), set(CONTROLLERS)) == (set(KINDS), set(WORKLOADS))


def lines_in(files):
    return sum(len(file.read_text("utf-8").splitlines()) for file in files)


def test_the_rules_are_small():
    assert lines_in((PACKAGE / "rules").rglob("*.py")) < 4200


def test_the_guided_reading_fits_an_evening():
    stops = re.findall(r"\{stop\} (.*)", (ROOT / "book" / "reading.md").read_text("utf-8"))
    names = [name for stop in stops for name in stop.split()]
    assert {name.split("/")[1] for name in names} == {"api", "cluster", "kubelet", "kernel"}
    assert lines_in(PACKAGE / name for name in names) <= 1500


def test_no_page_imports_from_the_tests():
    pages = [*(ROOT / "book").rglob("*.md"), *(ROOT / "notebooks").glob("*.ipynb")]
    assert [
        p.name for p in pages if re.search(r"(from|import) tests\b", p.read_text("utf-8"))
    ] == []


def test_only_the_front_door_touches_the_store():
    outside = [path for top in ("tools", "course") for path in (PACKAGE / top).rglob("*.py")]
    assert [
        p.name for p in outside if re.search(r"\._?store\b(?! import)", p.read_text("utf-8"))
    ] == []


def test_no_two_classes_have_one_name():
    paths = [*PACKAGE.rglob("*.py"), *(ROOT / "book").rglob("*.py")]
    names = Counter(
        n for p in paths for n in re.findall(r"^class (\w+)", p.read_text("utf-8"), re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
