"""The code that confirms a solution: folded as a cell's is, so that it can be edited and run."""

import re
from pathlib import Path

import nbformat
from cfs_code import fold_for, raw, run_link_from
from cfs_folds import CodeCell, Fold, code_cells, runnable
from cfs_statements import statements_of
from docutils import nodes
from sphinx.application import Sphinx

NOTE = (  # It stands where a cell's output does, and a reader's own result takes its place.
    '<p class="cell_output cfs-code-note cfs-confirms">'
    "The code below checks this answer with the model. "
    "It prints nothing if the answer is right.</p>"
)


def confirmations(notebook: Path) -> dict[str, Fold]:
    """By their code. Each runs after the chapter's cells up to its own, as a learner's would."""
    cells, found = code_cells(notebook), dict[str, Fold]()
    for index, cell in enumerate(nbformat.read(notebook, as_version=4).cells):
        earlier = [each for each in cells if each.index < index]
        for code in re.findall(r"```python\n(.*?)\n```", cell.source, re.S):
            if "<summary>Solution" in cell.source and "check(" not in earlier[-1].source:
                run = [*earlier, CodeCell(index, code, id=cell.id)]
                statements = statements_of(each.source for each in run)
                fold = runnable(notebook.stem, run, [len(earlier)], statements)
                found[code] = fold or Fold(code)
    return found


def fold_confirmations(app: Sphinx, tree: nodes.document) -> None:
    path = Path(app.env.doc2path(app.env.docname))
    folds = confirmations(path) if path.suffix == ".ipynb" else {}
    for block in list(tree.findall(nodes.literal_block)):
        if fold := folds.get(block.astext().rstrip()):
            parts = [raw(NOTE), *fold_for(fold, run_link_from(app))]
            block.replace_self(nodes.container("", *parts, classes=["cell"]))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", fold_confirmations, priority=300)  # before cells get listings
    return {"parallel_read_safe": True}
