"""The way out of the book: the wheel, the chapters, and the lines that install them."""

import zipfile
from html import escape
from pathlib import Path

from cfs_bundle import write_bundle
from docutils import nodes
from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from cfs_model.course.classroom.chapters import as_bytes, course_files, fresh_copy
from cfs_model.course.classroom.pages import DOWNLOADS as FILES
from cfs_model.course.classroom.pages import code
from cfs_model.course.figures.experiments.static import as_attribute

FOLDER = "downloads"
FIRST_CELL = f"""\
# This chapter needs the course's package, and Python 3.11 or later. If this cell stops:
# 1. Put {FILES["wheel"]} in this notebook's folder. It is on the
#    book's page "Run it yourself", and in the zip of the chapters.
# 2. Run this in a new cell:  %pip install {FILES["wheel"]}
# 3. Restart the kernel, and reload the browser's page.
from importlib.util import find_spec

if not find_spec("cfs_model"):
    raise SystemExit("The package is not installed. Follow the three steps in this cell.")"""


def downloadable(chapter: str) -> bytes:
    notebook = fresh_copy(chapter)
    notebook["cells"].insert(0, code(FIRST_CELL) | {"id": "needs-the-package"})
    return as_bytes(notebook)


def add_downloads(app: Sphinx, error: Exception | None) -> None:
    """The theme's download button leads to `_sources`."""
    if error:
        return
    folder = Path(app.outdir, FOLDER)
    (wheel,) = WheelBuilder(str(app.srcdir)).build(directory=str(folder), versions=["standard"])
    write_bundle(folder / FILES["pyz"])
    with zipfile.ZipFile(folder / FILES["zip"], "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(wheel, f"cfs-course/{FILES['wheel']}")
        for name, content in course_files():
            if name[0].isdigit():
                content = downloadable(Path(name).stem)
                Path(app.outdir, "_sources", "notebooks", name).write_bytes(content)
            archive.writestr(f"cfs-course/{name}", content)


class Download(SphinxRole):
    """A link to one of the files, from a page or a chapter."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        name = FILES[self.text]
        link = f'<a href="../{FOLDER}/{name}" download>{name}</a>'
        return [nodes.raw("", link, format="html")], []


class Install(SphinxDirective):
    """A shell's lines, in which the page puts the wheel's address for the word WHEEL."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        line = "\n".join(self.content)
        data = as_attribute({"wheel": f"{FOLDER}/{FILES['wheel']}", "line": line})
        local = escape(line.replace("WHEEL", FILES["wheel"]))
        markup = f'<div class="highlight"><pre data-install="{data}">{local}</pre></div>'
        return [nodes.raw("", f'<div class="highlight-bash">{markup}</div>', format="html")]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_role("file-of", Download())
    app.add_directive("install", Install)
    app.connect("build-finished", add_downloads)
    return {"parallel_read_safe": True}
