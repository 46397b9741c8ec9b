"""The book's prose pages as notebooks, so that a chapter's links work in a learner's copy."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent
from typing import Any

from cfs_model import __version__
from cfs_model.tools.explain.message_list import with_messages

Cell = dict[str, Any]
PACKAGE = Path(__file__).parents[2]
FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
DIRECTIVE = re.compile(r"^```\{([\w-]+)\} ?([^\n]*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
OPTION = re.compile(r"^:([\w-]+): ?(.*)\n?", re.MULTILINE)
DOWNLOADS = {
    "wheel": f"cfs_model-{__version__}-py3-none-any.whl",
    "zip": "chapters.zip",
    "pyz": "cfs-model.pyz",
}
ON_THE_WEB = "*The book's web page has a table or a chart here, made from the repository's files.*"


def markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text.strip()}


def code(text: str) -> Cell:
    return markdown(text) | {"cell_type": "code", "outputs": [], "execution_count": None}


def cells_of(page: str) -> list[Cell]:
    """A cell for each section's text, and for each figure, box or piece of code."""
    page = with_messages(FRONT_MATTER.sub("", page))
    page = re.sub(r"^(:::.*|\([\w-]+\)=)\n", "", page, flags=re.MULTILINE)
    page = re.sub(r"\{source\}`(.*?)`", lambda found: source_link(found[1]), page)
    page = re.sub(r"\{file-of\}`(.*?)`", lambda found: f"`{DOWNLOADS[found[1]]}`", page)
    can_run = "from comparisons" not in page  # that code is not in the package
    parts, cells = DIRECTIVE.split(page), list[Cell]()
    for at in range(0, len(parts), 4):
        cells += map(markdown, re.split(r"\n(?=## )", parts[at]))
        if directive := parts[at + 1 : at + 4]:
            cells += replace(*directive, can_run=can_run)
    return [cell | {"id": f"cell-{i}"} for i, cell in enumerate(cells) if cell["source"]]


def replace(name: str, argument: str, body: str, *, can_run: bool) -> Iterator[Cell]:
    options, body = dict(OPTION.findall(body)), OPTION.sub("", body)
    if name in ("box", "scene", "playground"):
        yield code(f"from cfs_model.course import {name}\n\n{name}({argument and repr(argument)})")
    elif name == "code-cell" and can_run:
        yield code(body)
    elif name == "code-cell":
        yield markdown(ON_THE_WEB * ("remove-cell" not in options["tags"]))
    elif name == "install":
        yield markdown(f"```bash\n{body.replace('WHEEL', DOWNLOADS['wheel'])}```")
    elif name == "stop":
        yield markdown(f"**Files to read:** {', '.join(map(source_link, argument.split()))}")
    elif name == "literalinclude":
        source = (PACKAGE / argument.partition("cfs_model/")[2]).read_text("utf-8")
        yield markdown(f"```python\n{excerpt(source, options).strip()}\n```")
    else:
        raise ValueError(f"a notebook has nothing in place of the directive {name}")


def source_link(path: str) -> str:
    return f"[`{path}`](source/{path})"


def excerpt(source: str, options: dict[str, str]) -> str:
    """What Sphinx's literalinclude shows for these options."""
    if "pyobject" not in options:
        start, end = (source.index(options[key].strip('"')) for key in ("start-at", "end-before"))
        return source[start:end]
    node: Any = ast.parse(source)
    for name in options["pyobject"].split("."):
        node = next(each for each in node.body if getattr(each, "name", "") == name)
    return dedent(ast.get_source_segment(source, node, padded=True) or "")
