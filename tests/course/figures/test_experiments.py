import json
import re
from html import escape

import pytest
from bs4 import BeautifulSoup
from ipywidgets import widget_serialization

from cfs_model.course import Choice, Slider, check, explore, plot, show, table
from cfs_model.course.figures.experiments import live, static
from cfs_model.course.figures.experiments.frames import Experiment
from cfs_model.course.figures.plots.canvas import export


def view(size, name="a"):
    return plot.bars({"bar": 6 / size}, "m", 10), f"{name} is {6 / size:g}"


@pytest.fixture
def frames(tmp_path, monkeypatch):
    monkeypatch.setenv(static.FOLDER_VARIABLE, str(tmp_path))
    return tmp_path


def test_the_book_gets_a_file_for_each_picture_and_shows_the_default(frames):
    controls = {"size": Slider("Size", [1, 2, 3], "m", 2), "name": Choice("Name", ["<b>", "c"])}
    output = static.output(Experiment(view, controls))
    assert len(list(frames.glob("*.svg"))) == 3 * 2  # wide and narrow
    assert output["text/plain"] == "<b> is 3"
    assert 'alt="&lt;b&gt; is 3"' in output["text/html"]
    assert "<b> is" not in output["text/html"]


def goals(met):
    rows = [{"goal": "<i>", "state": ("met", "good") if met else ("not tried", "untried")}]
    return table(rows * (met + 1), verdict=(f"{met} ms", "noted")), f"{met} met"


def test_a_view_may_give_tables_of_any_height(frames):
    html = static.output(Experiment(goals, {"met": Slider("Met", [0, 1, 2], default=1)}))
    page = BeautifulSoup(html["text/html"], "html.parser")
    assert [len(each.select("tbody tr")) for each in page.select("table")] == [2, 1, 3]
    listing = json.loads(page.div["data-frames"])["frames"]
    assert listing == {"0": [1, "0 met"], "1": [0, "1 met"], "2": [2, "2 met"]}
    assert not page.select("i, img")


@pytest.fixture
def widgets_of(monkeypatch, tmp_path):
    """Show an experiment, and give its widgets."""
    monkeypatch.chdir(tmp_path)
    shown = []
    monkeypatch.setattr(live, "display_widget", lambda model_id, text: shown.append(model_id))

    def display(experiment):
        live.display_experiment(experiment, None)
        return widget_serialization["from_json"](f"IPY_MODEL_{shown[-1]}", None).children

    return display


def test_a_live_view_may_give_tables(widgets_of):
    slider, shown = widgets_of(Experiment(goals, {"met": Slider("Met", [0, 1])}))
    assert "not tried" in shown.value
    slider.index = 1
    assert "✓" in shown.value and "not tried" not in shown.value


def test_show_takes_a_table(capsys):
    show(*goals(1))
    assert capsys.readouterr().out.splitlines()[-3:] == ["<i>   ✓ met", "→ 1 ms", "1 met"]


def test_each_tone_has_a_sign_of_its_own_and_other_pairs_stay_pairs():
    tones = ["good", "bad", "noted", "untried"]
    assert len({repr(table([{"a": ("x", tone)}])) for tone in ["", *tones]}) == 5
    assert repr(table([{"a": ("x", "y")}])) == "a\n('x', 'y')"


def test_an_error_at_any_grid_point_fails_the_build(frames):
    with pytest.raises(ZeroDivisionError) as caught:
        explore(view, size=[1, 2, 0])
    assert "'size': 0" in caught.value.__notes__[0]


def test_a_view_cannot_mix_figures_and_tables(frames):
    with pytest.raises(ValueError, match="at every setting"):
        explore(lambda n: view(1) if n else goals(1), n=[0, 1])


def test_the_page_keeps_room_for_the_tallest_frame(frames):
    def rows(n):
        return plot.bars(dict.fromkeys("abc"[:n], 1), "m", 2), ""

    html = static.output(Experiment(rows, {"n": Slider("Rows", [1, 3, 2])}))["text/html"]
    assert f"--wide: 620 / {rows(3)[0].get_figheight() * 100:.0f};" in html


def test_too_many_frames_are_refused(frames):
    with pytest.raises(ValueError, match="81 frames"):
        explore(view, size=range(1, 82))


def test_a_live_control_redraws_remembers_and_reports_errors(widgets_of):
    calls = []
    experiment = Experiment(
        lambda size: calls.append(size) or view(size), {"size": Slider("Size", [1, 2, 0])}
    )
    slider, picture = widgets_of(experiment)
    for index, text in [(1, "a is 3"), (0, "a is 6"), (2, "ZeroDivisionError"), (1, "a is 3")]:
        slider.index = index
        assert text in picture.value
    assert calls == [1, 2, 0]


@pytest.mark.parametrize("values", [[], [1, 1], [2, 3]])
def test_a_control_needs_distinct_values_that_include_its_default(values):
    with pytest.raises(ValueError, match="Size"):
        Slider("Size", values, default=1)


@pytest.mark.parametrize("name", ["<b>x</b>", "$x$", r"$\frac$"])
def test_names_stay_text(name):
    assert escape(name) in table([{"pod": name}])._repr_html_()
    svg = export(plot.bars({name: 1}, "m", 2), "svg").decode()
    assert escape(name) in re.findall(r">([^<]+)</text>", svg)


def test_check_reports_the_first_wrong_case(capsys):
    check(abs, [((1,), 1), ((-2,), -2)])
    assert capsys.readouterr().out == "Not yet: abs(-2) should give -2, but gives 2.\n"


def test_every_picture_is_listed_and_loads():
    assert set(plot.__all__) <= set(dir(plot))
    assert [getattr(plot, name).__name__ for name in plot.__all__] == plot.__all__
    assert not hasattr(plot, "pie")
