"""What a box's script asks for, as plain data. boxes/box.js asks."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cfs_model.client.manifests.syntax import decode
from cfs_model.client.text import one_line
from cfs_model.course.exercises.boxes.tools import Tool
from cfs_model.course.exercises.scorecard import Scorecard
from cfs_model.course.figures.scenes.diagnosis_map import LAYERS
from cfs_model.tools.cli.progress import Progress, silent
from cfs_model.tools.cli.text import unwrapped

Data = dict[str, Any]
MOST_SHOWN = 200_000  # characters of a report
MOST_EDITED = 1_000_000  # bytes of a file that go into the box. More would make typing slow


def opening(tool: Tool, options: Mapping[str, str]) -> Data:
    """The box before the reader has touched it. An error in the example is the author's."""
    given = {option.key: options.get(option.key, option.default).strip() for option in tool.options}
    start = tool.start(**given)
    return start._asdict() | {
        "label": tool.label,
        "action": tool.action,
        "renews": tool.renews,
        "private": tool.private,
        "links": dict(tool.links),
        "mostBytes": tool.most_bytes,
        "mostEdited": MOST_EDITED,
        "options": [option._asdict() | {"value": given[option.key]} for option in tool.options],
        "source": tool.source and tool.source[0],
        "isBlank": tool.is_blank,
        **({"report": ""} if tool.is_blank else result(tool, start.example, given)),
    }


def from_source(tool: Tool) -> str:
    if not tool.source:
        raise ValueError("this box cannot make its own text")
    return tool.source[1]()


def answer(
    tool: Tool,
    data: bytes,
    options: Mapping[str, str],
    is_file: bool = False,
    progress: Progress = silent,
) -> Data:
    """The report or the refusal and, for a small file, its text to put in the box."""
    found: Data = {}
    if is_file and len(data) <= MOST_EDITED:
        with suppress(ValueError):  # the reader says why, below
            found["text"] = decode(data)
    given = {key: text.strip() for key, text in options.items()}
    try:
        return found | result(tool, data, given, progress)
    except ValueError as error:
        return found | {"refusal": f"That could not be read: {one_line(error)}"}


def result(
    tool: Tool, data: str | bytes, options: Mapping[str, str], progress: Progress = silent
) -> Data:
    """The report, the line of it that is the verdict, and any pictures."""
    with warnings.catch_warnings(record=True, action="always") as cautions, unwrapped():
        read = tool.read(data, **options, **({"progress": progress} if tool.is_slow else {}))
        found: Data
        text, found = str(read), {"map": tool.map(read) | {"layers": LAYERS}} if tool.map else {}
    last = text.strip().rpartition("\n")[2][:1000]  # it may be a verdict
    text = "".join(f"Warning: {one_line(caution.message)}\n\n" for caution in cautions or []) + text
    if len(text) > MOST_SHOWN:
        text = f"{text[:MOST_SHOWN]}\n\n(What follows is too long for this box.)\n\n{last}"
    verdict = "" if tool.verdict_line is None else text.strip().split("\n")[tool.verdict_line]
    budget = {"budget": tool.budget(data, **options)} if tool.budget else {}
    if isinstance(read, Scorecard):
        found = {"goals": sum(goal.met for goal in read.goals)}
    return found | budget | {"report": text.strip(), "verdict": verdict.removeprefix("VERDICT: ")}
