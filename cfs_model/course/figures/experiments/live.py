"""An experiment as ipywidgets."""

from base64 import b64encode
from functools import lru_cache
from html import escape
from typing import TYPE_CHECKING

from cfs_model.course.figures.controls import Choice, Control
from cfs_model.course.figures.experiments.frames import Experiment, Setting
from cfs_model.course.figures.experiments.output import display_widget
from cfs_model.course.figures.predictions import Question
from cfs_model.course.figures.tables import Table
from cfs_model.course.saved import WATCHERS, keep, kept, page

if TYPE_CHECKING:
    import ipywidgets as widgets
    from matplotlib.figure import Figure


def display_experiment(experiment: Experiment, question: Question | None) -> None:
    """The widget and, for nbval to compare, the sentence of the default setting."""
    import ipywidgets as widgets

    @lru_cache(maxsize=256)
    def frame_at(setting: Setting) -> tuple[str | Table, str]:
        return experiment.frame(setting, image_attributes)

    def markup(setting: Setting) -> str:
        shown, sentence = frame_at(setting)
        if isinstance(shown, Table):  # with the class that JupyterLab styles its own tables by
            body = f'<div class="jp-RenderedHTMLCommon">{shown._repr_html_()}</div>'
        else:
            body = f'<img {shown} alt="{escape(sentence)}">'
        return body + paragraph(sentence)

    # The first frame is drawn outside any callback, so that an error in it fails the cell.
    picture = widgets.HTML(markup(experiment.start))
    inputs = [widget(control) for control in experiment.controls.values()]
    key = f"sliders/{page()}/{experiment.view.__name__}"

    def redraw(change: object) -> None:
        # While the kernel is busy here, the browser holds back all but a control's latest value.
        setting = tuple(each.index for each in inputs)
        try:
            picture.value = markup(setting)
        except Exception as error:
            picture.value = paragraph(f"This setting failed. {type(error).__name__}: {error}")
        try:
            keep(key, experiment.as_saved(setting))
        except OSError as error:
            picture.value += paragraph(f"This setting is not being saved: {error.strerror}")

    if (setting := experiment.from_saved(kept(key).get(key))) != experiment.start:
        for each, place in zip(inputs, setting, strict=True):
            each.index = place
        redraw(None)
    for each in inputs:
        each.observe(redraw, "index")
    box = widgets.VBox([*inputs, picture])
    if question:
        wait_for_guess(box, question.key)
    display_widget(box.model_id, frame_at(experiment.start)[1])


def wait_for_guess(box: "widgets.VBox", key: str) -> None:
    import ipywidgets as widgets

    waiting = widgets.HTML(
        paragraph("The result appears here when you have made your guess above.")
    )
    result = box.children

    def update(guess: object) -> None:
        box.children = (waiting,) if guess is None else result

    update(kept(key).get(key))
    WATCHERS[key].append(update)


def image_attributes(figure: "Figure") -> str:
    """The picture brings its own white paper, which is legible in any theme of any editor."""
    from cfs_model.course.figures.plots.canvas import export

    address = f"data:image/svg+xml;base64,{b64encode(export(figure, 'svg')).decode()}"
    width, height = figure.get_size_inches() * 100
    return f'src="{address}" width="{width:.0f}" height="{height:.0f}"'


def paragraph(text: str) -> str:
    style = "max-width: 600px; line-height: 1.5; white-space: pre-wrap"
    return f'<p class="mathjax_ignore" role="status" style="{style}">{escape(text)}</p>'


def widget(control: Control) -> "widgets.Widget":
    import ipywidgets as widgets

    settings = {"options": control.texts, "index": control.start, "description": control.label}
    if isinstance(control, Choice):
        return widgets.ToggleButtons(**settings, style={"button_width": "auto"})
    layout = {"width": "600px", "max_width": "98%"}
    return widgets.SelectionSlider(**settings, layout=layout, style={"description_width": "190px"})
