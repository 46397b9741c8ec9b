"""A box, drill, scene or the like in a notebook, drawn by the same scripts as in the book."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from cfs_model.course.display.calls import Functions, call
from cfs_model.course.figures.experiments.static import digest
from cfs_model.course.saved import FOLDER, keep, kept
from cfs_model.course.web import scripts


class PageWidget(anywidget.AnyWidget):
    """widget.js is the other end."""

    _esm = scripts.as_module(Path(__file__).with_name("widget.js"))
    _css = scripts.styles()
    kind = traitlets.Unicode().tag(sync=True)
    start = traitlets.Dict().tag(sync=True)
    saved = traitlets.Dict().tag(sync=True)
    prefixes = traitlets.List(traitlets.Unicode()).tag(sync=True)  # of the keys in `saved`
    folder = traitlets.Unicode().tag(sync=True)  # tells one learner's folder from another

    def __init__(
        self, kind: str, start: dict[str, Any], keys: Sequence[str], functions: Functions
    ) -> None:
        saved = {key: value for prefix in keys for key, value in kept(prefix).items()}
        folder = digest(bytes(FOLDER.resolve()))
        super().__init__(kind=kind, start=start, saved=saved, prefixes=[*keys], folder=folder)
        self.functions, self.parts = functions, dict[str, list[bytes]]()
        self.on_msg(self.receive)

    def receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """Jupyter drops a message of over 10 MB, so data comes in parts, and the request last."""
        self.parts.setdefault(message["id"], []).extend(map(bytes, buffers))
        if "request" in message:
            data, request = b"".join(self.parts.pop(message["id"])), message["request"]
            if request["name"] == "keep":
                reply = self.save(request["args"]["key"], json.loads(data))
            else:
                reply = call(json.dumps(request), data, own=self.functions)
            self.send({"id": message["id"], "reply": reply})

    def save(self, key: str, value: object) -> str:
        self.saved = self.saved | {key: value}  # for when the page is reloaded
        try:
            keep(key, value)
        except OSError as error:
            return json.dumps({"error": error.strerror})
        return json.dumps({"value": None})
