"""One call for an experiment: live widgets under a kernel, precomputed frames in the book."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from cfs_model.course.figures.controls import Control, Slider
from cfs_model.course.figures.experiments import live, static
from cfs_model.course.figures.experiments.frames import Experiment, View
from cfs_model.course.figures.predictions import question_named
from cfs_model.course.figures.tables import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def explore(view: View, /, *, after_guess: str = "", **controls: Control | Iterable[Any]) -> None:
    """Show an experiment. Each keyword is an argument of `view`: a Slider, a Choice or a list.

    `view` returns a figure or a `table`, and a sentence with its key numbers, which is also a
    figure's alt text. With `after_guess`, the experiment waits for a guess at that prediction.
    """
    from IPython.display import display

    experiment = Experiment(
        view,
        {
            name: given if isinstance(given, Control) else Slider(name.replace("_", " "), given)
            for name, given in controls.items()
        },
    )
    if static.folder():
        display(static.output(experiment), raw=True)
    else:
        live.display_experiment(experiment, question_named(after_guess) if after_guess else None)


def show(figure: "Figure | Table", sentence: str, *, after_guess: str = "") -> None:
    """Show a picture or a `table` without controls, and the sentence that describes it."""
    from IPython.display import display

    if static.folder() or after_guess:
        explore(lambda: (figure, sentence), after_guess=after_guess)
        return
    if isinstance(figure, Table):
        display(figure)
    else:
        from cfs_model.course.figures.plots.canvas import export

        picture = {"image/png": export(figure, "png"), "text/plain": "(a picture)"}
        about = {"alt": sentence, "width": round(figure.get_figwidth() * 100)}
        display(picture, metadata={"image/png": about}, raw=True)
    print(sentence)
