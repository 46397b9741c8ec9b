"""Code cells in the book: the output first, and the code folded beneath it."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from cfs_folds import CodeCell, Fold, code_cells, folds_of, manifests_in
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from cfs_model.course.figures.experiments.static import as_attribute

LONGEST_RULE = 12  # lines


def cells_on_page(
    app: Sphinx, tree: nodes.document
) -> tuple[list[CodeCell], dict[int, nodes.Element]]:
    """The notebook's code cells, even those that the page leaves out, and the nodes by index."""
    path = Path(app.env.doc2path(app.env.docname))
    if path.suffix != ".ipynb":
        return [], {}
    found = [each for each in tree.findall(nodes.container) if is_a(each, "cell_code")]
    return code_cells(path), {each["cell_index"]: each for each in found}


def lay_out_cells(app: Sphinx, tree: nodes.document) -> None:
    cells, shown = cells_on_page(app, tree)
    outputs = {i: [n for n in shown[i].children if is_a(n, "cell_code_output")] for i in shown}
    folds = folds_of(Path(app.env.docname).name, cells, [i for i in outputs if outputs[i]])
    remarks: list[nodes.Node] = []
    for cell in cells:
        if (node := shown.get(cell.index)) is None:
            continue
        remarks += take_remark(node)
        parts = [*in_sight(cell, node), *map(as_result, outputs[cell.index])]
        parts[:0] = [raw(f'<span id="{anchor}"></span>') for anchor in cell.anchors]
        if cell.index in folds:
            parts += fold_for(folds[cell.index], run_link_from(app), remarks)
        if outputs[cell.index]:
            remarks = []
        node.attributes.pop("hide_mode", None)  # or myst-nb adds a fold of its own
        node[:] = parts
        if not parts:
            node.parent.remove(node)


def take_remark(cell: nodes.Element) -> list[nodes.Node]:
    """The text about a cell's code, which stands directly above the cell. It leaves that place."""
    above = cell.previous_sibling()
    if not (isinstance(above, nodes.container) and "about-code" in above["classes"]):
        return []
    cell.parent.remove(above)
    return [above]


def run_link_from(app: Sphinx) -> str:
    return "../" * app.env.docname.count("/") + "book/run.html"


def in_sight(cell: CodeCell, node: nodes.Element) -> list[nodes.Node]:
    warn = logging.getLogger(__name__).warning
    if "show-input" in cell.tags:
        if len(cell.source.splitlines()) > LONGEST_RULE:
            warn(f"a cell tagged show-input is over {LONGEST_RULE} lines long", location=node)
        return [listing(cell.source)]
    if "manifest" not in cell.tags:
        return []
    if not (manifests := manifests_in(cell)):
        warn("a cell tagged manifest has no YAML in a plain string literal", location=node)
    return [listing(text, "yaml") for text in manifests]


def as_result(output: nodes.Element) -> nodes.Element:
    """Printed text is no listing. book/scripts/cells.js makes it wrap under its indentation."""
    for block in list(output.findall(nodes.literal_block)):
        if "output" in block["classes"]:
            text = escape(block.astext().rstrip())
            block.parent.replace(block, raw(f'<pre class="cfs-printed">{text}</pre>'))
    return output


def fold_for(fold: Fold, run_link: str, remarks: Sequence[nodes.Node] = ()) -> list[nodes.Node]:
    """Only a script can run a cell, so it is the script that offers to."""
    parts = [*remarks, *(listing(code) for code in (fold.listing, fold.code) if code)]
    if not fold.code:
        note = f'To change this code, <a href="{run_link}">run the chapter as a notebook</a>.'
        return folded("Show the code", [*parts, raw(f'<p class="cfs-code-note">{note}</p>')])
    args = {"setup": fold.setup, "left_out": fold.left_out}
    data = as_attribute({"key": fold.key, "code": fold.code, "args": args})
    return folded("Show the code", parts, f' data-cell="{data}"')


def folded(title: str, parts: list[nodes.Node], attributes: str = "") -> list[nodes.Node]:
    opening = f'<details class="cfs-code"{attributes}><summary>{title}</summary>'
    return [raw(opening), *parts, raw("</details>")]


def listing(code: str, language: str = "python") -> nodes.literal_block:
    return nodes.literal_block(code, code, language=language)


def raw(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


def is_a(node: nodes.Node, kind: str) -> bool:
    return isinstance(node, nodes.Element) and node.get("nb_element") == kind


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", lay_out_cells)
    return {"parallel_read_safe": True}
