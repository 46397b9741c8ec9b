"""Joining JavaScript modules into one text.

A page opened from a file cannot load modules, and anywidget takes only one. The package is
installed without npm, so no bundler can do this. It knows the two forms that we use:
`import { a, b } from "./file.js";`, and `export` before a function, class or constant.
"""

import re
from pathlib import Path

WEB = Path(__file__).parent
IMPORT = re.compile(r'^import (\{[\w\s,]+\}) from "(\.[^"]+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
COMMENT = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n|^ *//[^\n]*\n", re.MULTILINE | re.DOTALL)


def joined(entry: Path) -> str:
    """An expression that runs a module after all that it imports, and gives its exports."""
    names: dict[Path, str] = {}
    parts = ['"use strict";']

    def add(path: Path) -> str:
        if path not in names:
            source = IMPORT.sub(
                lambda found: f"const {found[1]} = {add((path.parent / found[2]).resolve())};",
                COMMENT.sub("", path.read_text("utf-8")),
            )
            exports = ", ".join(name for _, name in EXPORT.findall(source))
            body, names[path] = EXPORT.sub(r"\1", source), f"module_{len(names)}_{path.stem}"
            parts.append(f"const {names[path]} = (() => {{\n{body}return {{ {exports} }};\n}})();")
        return names[path]

    parts.append(f"return {add(entry.resolve())};")
    return "(() => {\n" + "\n".join(parts) + "\n})()"


def as_module(entry: Path) -> str:
    return f"export default {joined(entry)};\n"


def styles() -> str:
    """The shared styles come first, so that a figure's own can override them."""
    paths = sorted(WEB.parent.rglob("*.css"), key=lambda path: (path.parent != WEB, path))
    return "".join(path.read_text("utf-8") for path in paths)
