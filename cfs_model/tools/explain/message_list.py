"""The page "Error messages", from the table with which `explain` reads a pasted message."""

from collections.abc import Iterator

from cfs_model.tools.explain.causes import CAUSES, SECTIONS
from cfs_model.tools.explain.messages import messages_in

MARKER = "<!-- the messages -->"


def entries() -> Iterator[str]:
    for id, cause in CAUSES.items():
        if "messages" in cause:
            yield f"({id})=\n## " + cause["title"].replace("<", "\\<")
            yield cause["says"]
            for example in (message["example"] for message in cause["messages"]):
                yield f"```text\n{example}\n```"
                yield " ".join(found.meaning for found in messages_in(example))
            yield f"**What to do.** {cause['fix']}"
            link = f'<a href="../{SECTIONS[id].address}">{SECTIONS[id].reference}</a>'
            yield f"To learn why, read {link}."


def with_messages(page: str) -> str:
    return page.replace(MARKER, "\n\n".join(entries())) if MARKER in page else page
