"""What worksheets and exams share: their pages, and writing a set of files."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from cfs_model.tools.cli.files import write_whole

STYLE = """
body { max-width: 44rem; margin: 2rem auto; padding: 0 1rem; font: 10.5pt/1.3 sans-serif; }
h1 { font-size: 15pt; } section + section { break-before: page; }
li { margin-bottom: 0.8rem; break-inside: avoid; } p { margin: 0.3rem 0; }
.blank { margin-top: 2rem; text-align: right; } .traps { font-size: 9.5pt; }
.exhibits { display: flex; flex-wrap: wrap; gap: 0 2rem; font-size: 9pt; }
pre { margin: 0.1rem 0 0.4rem; white-space: pre-wrap; overflow-wrap: anywhere; }
.line { padding: 0.4rem 0 2.2rem; border-bottom: 1px solid #999; } .key { break-inside: avoid; }
@page { margin: 16mm; } @media print { body { margin: 0; max-width: none; } }
"""


def page(title: str, sections: Sequence[str]) -> str:
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f"<style>{STYLE}</style></head><body>\n{''.join(sections)}</body></html>\n"
    )


def numbered(blanks: Sequence[str]) -> dict[str, str]:
    """A file for each sheet, and one with them all."""
    width = max(len(str(len(blanks))), 2)
    files = {
        f"sheet-{n:0{width}}.html": page(f"Sheet {n}", [text]) for n, text in enumerate(blanks, 1)
    }
    return files | {"print-all.html": page("All sheets", blanks)}


def write_all(folder: Path, files: Mapping[str, str]) -> None:
    """Write all the files, or none if any of them exists or cannot be written."""
    paths = [folder / name for name in files]
    if taken := [path for path in paths if path.exists() or path.is_symlink()]:
        raise ValueError(f"{taken[0]} exists, so nothing was written; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as undo:
        for path in paths:
            path.touch(exist_ok=False)  # from here on it is ours to remove
            undo.callback(path.unlink)
            write_whole(path, files[path.name].encode())
        undo.pop_all()
