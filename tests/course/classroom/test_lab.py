"""Getting the chapters to a learner."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest

from cfs_model.__main__ import main
from cfs_model.course.classroom.chapters import course_files
from tests.support import CHAPTERS, NOTEBOOKS, ROOT


def test_a_learners_work_is_kept(tmp_path, capsys):
    mine = tmp_path / CHAPTERS[0].name
    mine.write_text("my notes")
    assert main(["lab", str(tmp_path), "--no-launch"]) == 0
    assert mine.read_text() == "my notes"
    assert capsys.readouterr().out.splitlines() == [
        f"Kept your {mine}, as it was.",
        f"Copied {len(NOTEBOOKS) - 1} notebooks to {tmp_path}.",
    ]


def test_without_solutions_keeps_the_exercises(tmp_path):
    main(["lab", str(tmp_path), "--no-launch", "--without-solutions"])
    for chapter in CHAPTERS:
        nbformat.validate(notebook := nbformat.read(tmp_path / chapter.name, as_version=4))
        text = "\n".join(cell.source for cell in notebook.cells)
        assert "<summary>Solution" not in text
        assert text.count("**Exercise ") == chapter.read_text("utf-8").count("**Exercise ")
        assert "## Key points" in text


def test_a_fresh_copy_has_not_run(tmp_path):
    main(["lab", str(tmp_path), "--no-launch"])
    cells = [c for p in tmp_path.rglob("*.ipynb") for c in nbformat.read(p, as_version=4).cells]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


@pytest.mark.parametrize("named", [[], ["mine"]])
@pytest.mark.parametrize("below", ["", "notes"])
def test_inside_a_course_the_same_command_nests_no_copy(tmp_path, monkeypatch, named, below):
    monkeypatch.chdir(tmp_path)
    main(["lab", *named, "--no-launch"])
    (inside := next(tmp_path.iterdir()) / below).mkdir(exist_ok=True)
    monkeypatch.chdir(inside)
    main(["lab", *named, "--no-launch"])
    assert len(list(tmp_path.rglob("[0-9]*.ipynb"))) == len(NOTEBOOKS)


def test_one_downloaded_chapter_does_not_make_a_course(tmp_path, monkeypatch):
    (tmp_path / CHAPTERS[0].name).touch()
    monkeypatch.chdir(tmp_path)
    main(["lab", "--no-launch"])
    assert {path.name for path in tmp_path.iterdir()} == {CHAPTERS[0].name, "cfs-course"}


def test_the_wheel_runs_a_chapter_in_a_clean_environment(tmp_path):
    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    programs = tmp_path / "env" / "bin"
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", programs.parent)
    pins, wheel = ROOT / "constraints.txt", next(tmp_path.glob("*.whl"))
    run(programs / "pip", "install", "--no-compile", "--constraint", pins, wheel)
    run(programs / "cfs-model", "lab", "course", "--no-launch")
    copied = {path.relative_to(tmp_path / "course") for path in tmp_path.glob("course/**/*.*")}
    assert copied == {Path(name) for name, _ in course_files()}
    chapter = tmp_path / "course" / "05_limits.ipynb"  # it reads a recording, too
    notebook = nbformat.read(chapter, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("import cfs_model; cfs_model.__file__"))
    nbformat.write(notebook, chapter)
    run("env", f"PATH={programs}", "jupyter-execute", "--inplace", chapter)
    last = nbformat.read(chapter, as_version=4).cells[-1].outputs[0]
    assert str(programs.parent) in last.data["text/plain"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    main(["lab", str(folder := tmp_path_factory.mktemp("course")), "--no-launch"])
    return folder


def text_of(path):
    cells = nbformat.read(path, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def broken_links(path):
    """JupyterLab finds a section by its heading's text, with hyphens for the spaces."""
    for link in re.findall(r'(?:\]\(|href=")(?!https?:)([^)"]+)', text_of(path)):
        name, _, section = link.partition("#")
        if not (target := path.parent / name if name else path).is_file():
            yield link
        elif section and target.suffix == ".ipynb":
            headings = re.findall(r"^#+ (.*)", text_of(target).replace("`", ""), re.M)
            if unquote(section) not in [heading.replace(" ", "-") for heading in headings]:
                yield link


def test_every_link_works_in_a_copy_and_in_a_clone(course):
    notebooks = [*course.rglob("*.ipynb"), *NOTEBOOKS]
    assert [(path.name, link) for path in notebooks for link in broken_links(path)] == []
    for path in NOTEBOOKS:  # and no link has lost its section
        assert text_of(course / path.name).count("#") == text_of(path).count("#")


def test_a_copied_page_is_plain_markdown_and_its_code_runs(course):
    for path in course.glob("pages/*.ipynb"):
        nbformat.validate(notebook := nbformat.read(path, as_version=4))
        assert not re.findall(r"```\{|:::|\{[\w-]+\}`.*`\n", text_of(path)), path.name
        names = {}
        for cell in notebook.cells:
            if cell.cell_type == "code":
                exec(cell.source, names)


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_a_prediction_takes_a_guess_and_holds_back_its_answer(course, chapter):
    cells = nbformat.read(course / chapter.name, as_version=4).cells
    assert "Run All Cells" in cells[1].source and "<!-- right" not in text_of(course / chapter.name)
    for place in (place for place, cell in enumerate(cells) if "**Predict:**" in cell.source):
        guess, *rest = cells[place + 1 :]
        name = re.fullmatch(r'(?:predict|scene)\((".*")\)', guess.source)[1]
        end = next(i for i, cell in enumerate(rest) if "<summary>Explanation" in cell.source)
        assert not any(cell.source.startswith("#") for cell in rest[:end])
        assert all(f"after_guess={name}" in cell.source for cell in rest[:end] if shows(cell))


def shows(cell):
    return cell.cell_type == "code" and re.search(
        r"^(explore|show|table|print)\(", cell.source, re.M
    )


def test_binder_gets_clean_notebooks_at_the_same_addresses(tmp_path):
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    subprocess.run([ROOT / "postBuild"], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    for source in NOTEBOOKS:
        cells = nbformat.read(copy := tmp_path / "notebooks" / source.name, as_version=4).cells
        assert not any(cell.get("outputs") for cell in cells) and not list(broken_links(copy))
