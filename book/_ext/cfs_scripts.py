"""The book's scripts and styles, and the directives for boxes, scenes and the playground."""

import json
from pathlib import Path
from typing import Any

from cfs_runtime import add_runtime
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from cfs_model.course.display import boxes, scenes
from cfs_model.course.display import playground as play
from cfs_model.course.exercises.boxes.answers import opening
from cfs_model.course.exercises.boxes.tools import TOOLS
from cfs_model.course.figures.scenes.catalogue import scene_named
from cfs_model.course.web import scripts

SCRIPTS = Path(__file__).parents[1] / "scripts"
OWN_SCRIPTS = {"book/playground": "playground_page.js", "book/marking": "marking_page.js"}


def write_scripts(app: Sphinx) -> None:
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    about = add_runtime(Path(app.outdir), SCRIPTS)
    about["format1"] = json.loads((SCRIPTS / "format_1.json").read_bytes())
    build = f"globalThis.cfsBuild = {json.dumps(about, separators=(',', ':'))};\n"
    for name in "page.js", *OWN_SCRIPTS.values():
        (static / name).write_text(f"{build}{scripts.joined(SCRIPTS / name)};\n", "utf-8")
    (static / "cfs.css").write_text(scripts.styles(), "utf-8")


def add_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    app.add_js_file(OWN_SCRIPTS.get(page, "page.js"))
    context["first_script"] = scripts.joined(SCRIPTS / "first.js")


class BoxDirective(SphinxDirective):
    """One of the course's boxes, by its name."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        start = {"name": self.arguments[0]} | opening(TOOLS[self.arguments[0]], {})
        return [nodes.raw("", boxes.markup(start), format="html")]


class SceneDirective(SphinxDirective):
    """One of the course's scenes, by its name."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        (name,) = self.arguments
        return [nodes.raw("", scenes.markup(name, scene_named(name)), format="html")]


class PlaygroundDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [nodes.raw("", play.markup(), format="html")]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("box", BoxDirective)
    app.add_directive("scene", SceneDirective)
    app.add_directive("playground", PlaygroundDirective)
    app.add_css_file("cfs.css")
    app.connect("builder-inited", write_scripts)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True}
