"""The address of a section, which the book and JupyterLab spell differently."""

import re
from urllib.parse import quote, unquote


def heading_id(heading: str) -> str:
    """JupyterLab's address for a Markdown heading. The chapters' links use this form.

    >>> heading_id("Read `cpu.stat` (twice)")
    'Read-cpu.stat-%28twice%29'
    """
    return quote(heading.replace("`", "").replace(" ", "-"), safe="',:")


def slug(heading: str) -> str:
    """The book's address for a heading, or for a `heading_id`.

    >>> slug("Read `cpu.stat` (twice)"), slug("Read-cpu.stat-%28twice%29")
    ('read-cpustat-twice', 'read-cpustat-twice')
    """
    return re.sub(r"[^\w-]", "", unquote(heading).lower().replace(" ", "-"))
