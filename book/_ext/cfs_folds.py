"""What goes into the fold beneath each code cell of a chapter, and whether the page can run it."""

import ast
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import nbformat
import yaml
from cfs_statements import Import, Statement, needed_by, run_in_the_page, statements_of

SELF_CONTAINED = {
    "box",
    "paste_box",
    "playground",
    "practice",
    "predict",
    "scene",
    "show_source",
    "your_answer",
}
REMOVED = {"remove-input", "remove-cell"}


@dataclass(frozen=True)
class CodeCell:
    index: int  # among all the notebook's cells
    source: str
    tags: frozenset[str] = frozenset()
    id: str = ""  # the notebook's own, under which a reader's edit is saved
    anchors: tuple[str, ...] = ()  # the addresses that its pictures had in earlier editions


@dataclass(frozen=True)
class Fold:
    listing: str  # the code that can only be read, which comes first
    code: str = ""  # the code that can be edited and run
    setup: str = ""  # what must run before that
    key: str = ""  # under which an edit is kept
    left_out: tuple[str, ...] = ()  # the chapter's earlier names that the set-up lacks


def code_cells(notebook: Path) -> list[CodeCell]:
    return [
        CodeCell(
            index,
            cell.source.strip("\n"),
            frozenset(cell.metadata.get("tags", [])),
            cell.id,
            (*cell.metadata.get("anchors", []),),
        )
        for index, cell in enumerate(nbformat.read(notebook, as_version=4).cells)
        if cell.cell_type == "code"
    ]


def exercises_in(cells: Sequence[CodeCell]) -> list[tuple[CodeCell, CodeCell]]:
    """Each stub, with the cell that checks it."""
    return [(cells[place - 1], cell) for place, cell in enumerate(cells) if "check" in cell.tags]


def imports_in(cells: Iterable[CodeCell]) -> str:
    statements = statements_of(cell.source for cell in cells)
    return text_of(each for each in statements if isinstance(each.node, Import) and each.is_plain)


def manifests_in(cell: CodeCell) -> list[str]:
    """The string literals of several lines that are YAML mappings."""
    nodes = list(ast.walk(ast.parse(cell.source)))
    pieces = [piece for node in nodes if isinstance(node, ast.JoinedStr) for piece in node.values]
    literals = [node for node in nodes if isinstance(node, ast.Constant) and node not in pieces]
    texts = [dedent(str(node.value)).strip() for node in sorted(literals, key=lambda n: n.lineno)]
    return [text for text in texts if "\n" in text and is_manifest(text)]


def is_manifest(text: str) -> bool:
    try:
        return any(isinstance(document, dict) for document in yaml.safe_load_all(text))
    except yaml.YAMLError:
        return False


def shows_no_code(cell: CodeCell) -> bool:
    def is_self_contained(node: ast.stmt) -> bool:
        match node:
            case ast.Expr(ast.Call(ast.Name(name))):
                return name in SELF_CONTAINED
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("project")))):
                return True
        return False

    return bool(cell.tags & REMOVED) or all(map(is_self_contained, ast.parse(cell.source).body))


def folds_of(page: str, cells: Sequence[CodeCell], with_output: Collection[int]) -> dict[int, Fold]:
    """By the index of the cell that each stands beneath. A cell without output joins the next."""
    statements = statements_of(cell.source for cell in cells)
    in_exercises = {cell for pair in exercises_in(cells) for cell in pair}
    folds: dict[int, Fold] = {}
    waiting: list[int] = []
    for place, cell in enumerate(cells):
        if cell in in_exercises or shows_no_code(cell):
            continue
        waiting.append(place)
        if cell.index in with_output:
            folds[cell.index] = runnable(page, cells, waiting, statements) or Fold(
                joined(cells[each] for each in waiting if "show-input" not in cells[each].tags)
            )
            waiting = []
    if left := [cells[each] for each in waiting if "show-input" not in cells[each].tags]:
        folds[left[-1].index] = Fold(joined(left))
    return {index: fold for index, fold in folds.items() if fold.listing or fold.code}


def runnable(
    page: str,
    cells: Sequence[CodeCell],
    places: list[int],
    chapter: list[Statement],
) -> Fold | None:
    """A fold whose editor holds as many of these cells as it can, and always the last."""
    if "no-run" in cells[places[-1]].tags:
        return None
    for count, first in enumerate(places):
        stretch = [each for each in chapter if first <= each.cell <= places[-1]]
        own = [each for each in stretch if each.cell in places]
        if any(each.writes for each in stretch if each not in own):
            continue  # a hidden cell in between would run out of turn
        earlier = [each for each in chapter if each.cell < first]
        needed = needed_by(own, earlier)
        if run_in_the_page([*needed, *own]):
            code = joined(cells[each] for each in places[count:])
            listing = joined(cells[each] for each in places[:count])
            key = f"cell/{page}/{cells[places[-1]].id}"
            left_out = tuple(sorted(names_in(earlier) - names_in(needed)))
            return Fold(listing, code, text_of(needed), key, left_out)
    return None


def names_in(statements: Iterable[Statement]) -> set[str]:
    return {name for each in statements for name in each.replaces}


def joined(cells: Iterable[CodeCell]) -> str:
    return "\n\n".join(cell.source for cell in cells)


def text_of(statements: Iterable[Statement]) -> str:
    return "\n".join(ast.unparse(each.node) for each in statements)
