"""Which of a chapter's earlier statements a cell needs, worked out without running any.

In doubt a statement is kept. tests/book/test_runnable_cells.py holds the result to the notebooks.
"""

import ast
import symtable
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from cfs_model import interface

IN_THE_PAGE = {*sys.stdlib_module_names, "cfs_model", "yaml"}
PLAIN_HELPERS = {
    "Choice",
    "Platform",
    "Shop",
    "Slider",
    "check",
    "make",
    "table",
}  # of cfs_model.course
MODEL_CLASSES = {name for name in interface.__all__ if name[0].isupper()}
ARRAYS = {"seconds", "pods"}  # the attributes of a History that need numpy
MUTATORS = {
    *(name for kind in (list, dict, set, deque, Random) for name in dir(kind)),
    *("apply", "delete", "resize", "restart"),  # of a Cluster
} - {name for kind in (tuple, frozenset, MappingProxyType) for name in dir(kind)}

Function = ast.FunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    cell: int
    reads: set[str]  # also through the functions that it calls
    writes: set[str]  # what it may assign, or change in place
    replaces: set[str]  # what it surely assigns
    is_plain: bool  # it needs nothing that the page's Python lacks


def statements_of(sources: Iterable[str]) -> list[Statement]:
    """The top-level statements of a chapter's code cells."""
    found = []
    functions: dict[str, ast.stmt] = {}
    links: list[set[str]] = []
    lacking: set[str] = set()
    for cell, source in enumerate(sources):
        for node in ast.parse(source).body:
            run = [] if isinstance(node, ast.FunctionDef) else reached(node, functions)
            reads = reads_of(node).union(*map(globals_of, run[1:]))
            links += aliases_in(node) if run else []
            changed = linked(changed_by(node, functions), links) if run else set()
            writes = assigned_by(node) | changed
            is_plain = not reads & lacking and all(map(imports_plainly, run))
            replaces = set() if hasattr(node, "orelse") else assigned_by(node)
            found.append(Statement(node, cell, reads, writes, replaces, is_plain))
            for name in assigned_by(node):
                functions.pop(name, None)
                if any(isinstance(each, Function | ast.Lambda) for each in ast.walk(node)):
                    functions[name] = node
            lacking = lacking - replaces | drawing_names(node)
    return found


def needed_by(wanted: Sequence[Statement], earlier: Sequence[Statement]) -> list[Statement]:
    """Every import that works in the page is kept, for the reader's own use."""
    kept, missing = [], set[str]()
    for each in reversed(wanted):
        missing = missing - each.replaces | each.reads
    for each in reversed(earlier):
        if each.writes & missing or (isinstance(each.node, Import) and each.is_plain):
            missing = missing - each.replaces | each.reads
            kept.append(each)
    return kept[::-1]


def run_in_the_page(statements: Sequence[Statement]) -> bool:
    has_history = any("History" in each.reads for each in statements)
    has_arrays = has_history and any(uses_arrays(each.node) for each in statements)
    return all(each.is_plain for each in statements) and not has_arrays


# Names


def scopes_of(node: ast.AST) -> Iterator[symtable.SymbolTable]:
    """The outermost is first."""
    waiting = [symtable.symtable(ast.unparse(node), "<cell>", "exec")]
    while waiting:
        yield (scope := waiting.pop())
        waiting += scope.get_children()


def globals_of(node: ast.AST) -> set[str]:
    symbols = [symbol for scope in scopes_of(node) for symbol in scope.get_symbols()]
    return {each.get_name() for each in symbols if each.is_global() and each.is_referenced()}


def assigned_by(node: ast.AST) -> set[str]:
    if isinstance(node, Function):
        return {node.name}
    if isinstance(node, Import):
        return {(each.asname or each.name).partition(".")[0] for each in node.names}
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Load) else {node.id}
    if isinstance(node, ast.comprehension | ast.Lambda):
        return set()
    return set[str]().union(*map(assigned_by, ast.iter_child_nodes(node)))


def reads_of(node: ast.stmt) -> set[str]:
    """The names that a statement may read before it has assigned them."""
    if isinstance(node, ast.FunctionDef):  # its body is read when it is called
        return globals_of(ast.Tuple([*node.decorator_list, *evaluated_in(node)], ast.Load()))
    if isinstance(node, ast.For) and not node.orelse:
        reads, known = globals_of(node.iter), assigned_by(node.target)
        for inner in node.body:
            reads |= reads_of(inner) - known
            known |= assigned_by(inner) if isinstance(inner, ast.Assign) else set()
        return reads
    updated = [each.target for each in ast.walk(node) if isinstance(each, ast.AugAssign)]
    deleted = node.targets if isinstance(node, ast.Delete) else []
    return globals_of(node).union(*map(roots_of, [*updated, *deleted]))


def evaluated_in(node: ast.FunctionDef) -> list[ast.expr]:
    hints = [each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg)]
    parts = [*node.args.defaults, *node.args.kw_defaults, *hints, node.returns]
    return [part for part in parts if part]


def reached(node: ast.stmt, functions: dict[str, ast.stmt]) -> list[ast.stmt]:
    """The statement, and then each of the chapter's functions that it may call."""
    found = [node]
    for each in found:
        found += {functions[name] for name in globals_of(each) & functions.keys()} - {*found}
    return found


# Changes in place


def roots_of(node: ast.AST) -> set[str]:
    """The variables whose objects a value may be, hold, or be a part of."""
    match node:
        case ast.Name(name):
            return {name}
        case ast.Call(ast.Attribute(owner, "get" | "items" | "values")):
            return roots_of(owner)
        case ast.Attribute(owner) | ast.Subscript(owner) | ast.Starred(owner):
            return roots_of(owner)
        case ast.List(parts) | ast.Tuple(parts) | ast.Dict(_, parts):
            return set[str]().union(*map(roots_of, parts))
    return set()


def aliases_in(node: ast.AST) -> Iterator[set[str]]:
    for each in ast.walk(node):
        if isinstance(each, ast.Assign):
            yield roots_of(each.value).union(*map(roots_of, each.targets))
        elif isinstance(each, ast.For | ast.comprehension):
            yield roots_of(each.iter) | roots_of(each.target)


def linked(names: set[str], links: Sequence[set[str]]) -> set[str]:
    wider = names.union(*(link for link in links if link & names))
    return names if wider == names else linked(wider, links)


def changed_by(node: ast.AST, functions: dict[str, ast.stmt]) -> set[str]:
    changed = set()
    for each in ast.walk(node):
        match each:
            case ast.Call(ast.Attribute(ast.Name(name))) if name in MODEL_CLASSES:
                pass  # like Traffic.random
            case ast.Call(ast.Attribute(owner, method)) if method in MUTATORS:
                changed |= roots_of(owner)
            case ast.Call(ast.Name("next" | "setattr"), [owner, *_]) | ast.AugAssign(owner):
                changed |= roots_of(owner)
            case ast.Attribute(owner, _, use) | ast.Subscript(owner, _, use):
                changed |= set() if isinstance(use, ast.Load) else roots_of(owner)
            case ast.Global(names):
                changed |= set(names)
            case ast.Call(ast.Name(name)) if name in functions:
                others = {key: value for key, value in functions.items() if key != name}
                changed |= changed_by_call(each, functions[name], others)
    return changed


def changed_by_call(call: ast.Call, function: ast.stmt, others: dict[str, ast.stmt]) -> set[str]:
    """What a function changes outside itself: its globals, and what it is given."""
    inside = linked(changed_by(function, others), list(aliases_in(function)))
    declared = {
        n for each in ast.walk(function) if isinstance(each, ast.Global) for n in each.names
    }
    changed = inside & globals_of(function) | declared
    if inside & {each.arg for each in ast.walk(function) if isinstance(each, ast.arg)}:
        return changed.union(*map(roots_of, [*call.args, *(k.value for k in call.keywords)]))
    return changed


# What the page lacks


def imports_plainly(node: ast.AST) -> bool:
    modules = [each.module or "" for each in ast.walk(node) if isinstance(each, ast.ImportFrom)]
    modules += [
        a.name for each in ast.walk(node) if isinstance(each, ast.Import) for a in each.names
    ]
    return all(module.partition(".")[0] in IN_THE_PAGE for module in modules)


def drawing_names(node: ast.stmt) -> set[str]:
    """The course's helpers that can be imported in the page, but not used there."""
    if isinstance(node, ast.ImportFrom) and node.module == "cfs_model.course":
        return {each.asname or each.name for each in node.names if each.name not in PLAIN_HELPERS}
    return set()


def uses_arrays(node: ast.AST) -> bool:
    called = [each.func for each in ast.walk(node) if isinstance(each, ast.Call)]
    attributes = [each for each in ast.walk(node) if isinstance(each, ast.Attribute)]
    return any(each.attr in ARRAYS and each not in called for each in attributes)
