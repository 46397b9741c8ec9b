"""Copying the chapters, and the pages that they link to, into a learner's own folder."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from cfs_model.course.classroom.links import heading_id, slug
from cfs_model.course.classroom.pages import PACKAGE, Cell, cells_of, markdown
from cfs_model.tools.cli.files import write_whole

SOLUTION = re.compile(r"\s*<details>\s*<summary>Solution</summary>.*?</details>", re.DOTALL)
# In Markdown or HTML: a link's opening, its page's folder and name, and a section.
LINK = re.compile(r'(\]\(|href=")(?:([\w./]+/)?(\w+)\.(?:md|ipynb|html))?(?:#([^)"]*))?(?=[)"])')
START = markdown(
    "**To start, choose *Run All Cells* from the *Run* menu.** Do the same whenever you open this "
    "notebook again. Your guesses, settings and answers are saved as you work."
) | {"id": "how-to-start"}
HAND_IN = """\
# Hand in your work

1. Choose *Save All* from the *File* menu, because your code is read from the saved notebooks.
2. Run the cell below, type your name, and press *Export*.
3. Give the file to your instructor.

The file holds your answers, drills and settings from all the chapters in this folder. Of your code,
it holds the cells that define the exercises' functions, so put any helper function into the same
cell. It leaves out the text in the box for your own manifests.

```{code-cell}
from cfs_model.course import hand_in

hand_in()
```
"""


def shipped(folder: str) -> Path:
    """A wheel holds the notebooks and the pages inside the package; a checkout, beside it."""
    return PACKAGE / folder if (PACKAGE / folder).is_dir() else PACKAGE.parent / folder


def chapters() -> list[Path]:
    return sorted(shipped("notebooks").glob("[0-9]*.ipynb"))


def destination(named: Path | None) -> Path:
    """Inside a course folder, the same command means that folder, and not a new one within it."""
    here = Path.cwd()
    for folder in here, *here.parents:
        present = [(folder / chapter.name).exists() for chapter in chapters()]
        is_course = sum(present) > len(present) / 2  # and not one that was downloaded
        if is_course and (named is None or named == Path(folder.name) and not named.exists()):
            return Path(".") if folder == here else folder
    return named or Path("cfs-course")


def copy_chapters(folder: Path, solutions: bool) -> Iterator[tuple[Path, bool]]:
    """Each file's new path, and whether it was written. A file that exists is left alone."""
    if not chapters():
        raise ValueError('this copy holds no chapters: see "Run it yourself" in the book')
    for name, content in course_files(solutions):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            write_whole(folder / name, content, overwrite=False)
        except FileExistsError:
            yield folder / name, False
        else:
            yield folder / name, True


def course_files(solutions: bool = True) -> Iterator[tuple[str, bytes]]:
    """The chapters, and then whatever they link to, and whatever that links to."""
    for path in shipped("notebooks").glob("*.yaml"):
        yield path.name, path.read_bytes()
    yield "hand_in.ipynb", as_bytes(as_notebook(HAND_IN))
    names = [chapter.stem for chapter in chapters()]
    for name in names:
        if name.startswith("source/"):
            yield f"pages/{name}", (PACKAGE / name.removeprefix("source/")).read_bytes()
            continue
        notebook = fresh_copy(name, solutions)
        yield f"{'pages/' * is_page(name)}{name}.ipynb", as_bytes(notebook)
        text = "\n".join(cell["source"] for cell in notebook["cells"])
        linked = [found[3] for found in LINK.finditer(text) if found[3]]
        linked += re.findall(r"\]\((source/.*?)\)", text)
        names += [each for each in dict.fromkeys(linked) if each not in names]


def is_page(name: str) -> bool:
    return not name[0].isdigit()


def as_notebook(page: str) -> dict[str, Any]:
    metadata = {"kernelspec": original(chapters()[0].stem)["metadata"]["kernelspec"]}
    return {"cells": cells_of(page), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


@cache
def original(name: str) -> dict[str, Any]:
    """A chapter or a page, as a notebook with the book's links."""
    if is_page(name):
        page = (shipped("book") / f"{name}.md").read_text("utf-8")
        return as_notebook(page)
    notebook = json.loads((shipped("notebooks") / f"{name}.ipynb").read_bytes())
    cells = [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]
    return dict(notebook, cells=cells)


def fresh_copy(name: str, solutions: bool = True) -> dict[str, Any]:
    """A notebook that has not been run. The stored outputs are there only for the tests."""

    def fresh(cell: Cell) -> Cell:
        if cell["cell_type"] == "code":
            return cell | {"outputs": [], "execution_count": None}
        text = cell["source"] if solutions else SOLUTION.sub("", cell["source"]).strip()
        return cell | {"source": LINK.sub(lambda found: relinked(found, name), text)}

    cells = [cell for cell in map(fresh, original(name)["cells"]) if cell["source"]]
    if any(cell["cell_type"] == "code" for cell in cells):
        cells.insert(1, START)
    return original(name) | {"cells": cells}


def relinked(link: re.Match[str], here: str) -> str:
    """In a copy, the pages are notebooks in the folder `pages`."""
    opening, _, name, section = link.groups()
    folder = ["", "pages/", "../"][is_page(name or here) - is_page(here)]
    address = f"{folder}{name}.ipynb" if name else ""
    heading = section and sections_of(name or here).get(slug(section))
    return f"{opening}{address}#{heading}" if heading else opening + address


def sections_of(name: str) -> dict[str, str]:
    """JupyterLab's address for each of the book's, including those of renamed headings."""
    text = "\n".join(c["source"] for c in original(name)["cells"] if c["cell_type"] == "markdown")
    return {
        address: heading_id(heading)
        for heading, former in re.findall(r"^#+ (.*)((?:\n<!-- anchor: .*)*)", text, re.MULTILINE)
        for address in [slug(heading), *re.findall(r"anchor: (\S+)", former)]
    }


def as_bytes(notebook: dict[str, Any]) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"
