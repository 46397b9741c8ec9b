"""A learner's work in a folder of notebooks, under the keys that the book uses."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cfs_model.course.classroom.chapters import chapters, original
from cfs_model.course.saved import kept

PRIVATE = "manifests"  # the learner's own may hold Secrets, and are not a part of any exercise
DEFINITION = re.compile(r"^def (\w+)", re.MULTILINE)


def stubs_in(chapter: str) -> Iterator[tuple[str, str]]:
    """The key and the stub of each coding exercise."""
    for cell in original(chapter)["cells"]:
        if cell["cell_type"] == "code" and "# your code here" in cell["source"]:
            step = re.fullmatch(r"code-(\d)", cell["id"])
            name = f"project/{step[1]}" if step else DEFINITION.findall(cell["source"])[0]
            yield f"code/{name}", cell["source"]


def work_in_notebooks() -> dict[str, Any]:
    """An exercise's code is the last saved cell that defines each of its functions."""
    work = {key: value for key, value in kept("").items() if not key.startswith(PRIVATE)}
    for path in (Path(each.name) for each in chapters() if Path(each.name).exists()):
        try:
            cells = json.loads(path.read_bytes())["cells"]
            sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{path} could not be read, so nothing was exported.") from None
        defining = {name: source for source in sources for name in DEFINITION.findall(source)}
        for key, stub in stubs_in(path.stem):
            own = dict.fromkeys(defining[n] for n in DEFINITION.findall(stub) if n in defining)
            if own and list(own) != [stub]:
                work[key] = "\n\n".join(own)
    return work
