"""Showing a scene: a widget under a kernel, and markup in the book."""

import json
from html import escape

from cfs_model.course.display.present import present
from cfs_model.course.figures.scenes.scene import Scene
from cfs_model.course.saved import page


def scene(name: str) -> None:
    """Show one of the course's scenes, such as "budget". An unknown name lists them all."""
    from cfs_model.course.figures.scenes.catalogue import scene_named

    found, place = scene_named(name), f"{page()}/scene-{name}"
    start, keys = found.as_data() | {"name": place}, [f"guess/{place}", f"goals/{place}"]
    present("scene", start, found.sentence, lambda _: markup(name, found), keys)


def markup(name: str, found: Scene) -> str:
    """Without JavaScript, only the sentence shows. scene.js replaces it."""
    data = json.dumps(found.as_data(), separators=(",", ":")).replace("<", "\\u003c")
    return (
        f'<figure class="cfs cfs-figure" id="scene-{name}"{" data-asks" * bool(found.guess)}>'
        f'<script type="application/json">{data}</script>'
        f"<figcaption>{escape(found.sentence)}</figcaption></figure>"
    )
