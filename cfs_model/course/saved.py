"""A learner's work in the notebooks, kept in files beside them.

A notebook does not store its widgets, so nothing else would outlive the kernel. Each file holds
{"format": 1, "key": ..., "value": ...}, with the same key and value as the book keeps in a browser.
"""

import json
import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cfs_model.tools.cli.files import write_whole

FOLDER, FORMAT = Path("saved-boxes"), 1
NOTEBOOK_VARIABLE = "JPY_SESSION_NAME"  # Jupyter's server gives each kernel its notebook's path
WATCHERS: dict[str, list[Callable[[Any], None]]] = defaultdict(list)  # by key, for each new value


def page() -> str:
    """The name of the running notebook, which is also the name of its page in the book."""
    return Path(os.environ.get(NOTEBOOK_VARIABLE, "notebook")).stem


def kept(prefix: str) -> dict[str, Any]:
    """The values whose keys begin with the prefix. A file that cannot be read is named."""
    values = {}
    for path in sorted(FOLDER.glob(f"{quote(prefix, safe='')}*.json")):
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] == FORMAT:
                values[stored["key"]] = stored["value"]
        except (OSError, ValueError, KeyError, TypeError):
            print(f"{path} could not be read, so the work in it was not restored.")
    return values


def keep(key: str, value: object) -> None:
    """None removes the file. The folder is private, since a manifest can hold Secrets."""
    for tell in WATCHERS[key]:
        tell(value)
    path = FOLDER / f"{quote(key, safe='')}.json"
    if value is None:
        path.unlink(missing_ok=True)
        return
    FOLDER.mkdir(mode=0o700, exist_ok=True)
    write_whole(path, json.dumps({"format": FORMAT, "key": key, "value": value}).encode())
